"""Why does the tree ask this?"""

from treeviz.ui.pages.registry import MENU

MENU.show("tree")
