"""This package writes workspaces and shares as plain data, and keeps them in SQLite, as docs/storage.md describes."""
