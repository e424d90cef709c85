"""Forests and boosting, which grow many trees with the one grower."""
