"""The Tree page shows the tree in use and explains each split."""
