"""The Overfitting page shows how large the tree should be, and whether more rows would help."""

from treeviz.ui.pages.registry import MENU

MENU.show("prune")
