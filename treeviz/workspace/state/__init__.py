"""This package defines the immutable state of a visit: the view with its URL, the workspace, and the Undo history."""
