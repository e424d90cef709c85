"""This package opens a table or a model from a notebook in the app."""
