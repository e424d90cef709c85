"""This package holds random forests and boosting, which grow many trees with the same grower."""
