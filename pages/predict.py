"""The Predict page shows what the tree predicts for a row or a table."""

from treeviz.ui.pages.registry import MENU

MENU.show("predict")
