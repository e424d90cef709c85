"""The Tree page shows the tree and explains each of its splits."""

from treeviz.ui.pages.registry import MENU

MENU.show("tree")
