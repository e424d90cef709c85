"""The sessions, the middleware and the housekeeping of the server."""
