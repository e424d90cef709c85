"""This package reads the models of other libraries, and restates them in the user's own columns."""
