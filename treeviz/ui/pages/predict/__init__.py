"""The Predict page sends rows down the tree."""
