"""What is in the table?"""

from treeviz.ui.pages.registry import MENU

MENU.show("data")
