"""This package searches for the best split of each node. Its entry point is `best_splits.py`."""
