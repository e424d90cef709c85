"""What do the criteria measure?"""

from treeviz.ui.pages.registry import MENU

MENU.show("criteria")
