"""This package holds the server's sessions, routes, middleware and housekeeping."""
