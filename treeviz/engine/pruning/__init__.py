"""This package holds the pruning methods. Each returns a series of decisions that a user can step through."""
