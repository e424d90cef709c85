"""This package writes a workspace as plain data, and keeps it in SQLite. docs/storage.md describes both formats."""
