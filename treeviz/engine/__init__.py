"""This package grows, prunes and scores decision trees. Start with `textbook.py`, then read `growth.py`."""
