"""The tree's picture, and the charts."""
