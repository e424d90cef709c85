"""The search for the best split of each node. `best_splits.py` is its entry."""
