"""How large should the tree be, and would more rows help?"""

from treeviz.ui.pages.registry import MENU

MENU.show("prune")
