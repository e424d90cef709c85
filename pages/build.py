"""This is the Tree page started from an empty tree, for the visitor to grow by hand."""

from treeviz.ui.pages.registry import MENU

MENU.show("build")
