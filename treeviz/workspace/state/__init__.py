"""The immutable state of a visit: the view with its URL, the workspace, and the steps that Undo leads back to."""
