"""This package draws the picture of a tree, the charts, and the scenes that the browser makes interactive."""
