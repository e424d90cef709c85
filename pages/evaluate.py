"""The Scores page shows how well the tree does on rows that it has not seen."""

from treeviz.ui.pages.registry import MENU

MENU.show("evaluate")
