"""What does the tree say about this row?"""

from treeviz.ui.pages.registry import MENU

MENU.show("predict")
