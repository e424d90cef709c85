"""The Evaluate pages score the tree on unseen rows, and show how it overfits."""
