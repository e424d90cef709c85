"""How good is the tree on rows that it has not seen?"""

from treeviz.ui.pages.registry import MENU

MENU.show("evaluate")
