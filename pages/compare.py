"""Where do the criteria part, and does it matter?"""

from treeviz.ui.pages.registry import MENU

MENU.show("compare")
