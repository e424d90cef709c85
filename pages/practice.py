"""Can you work it out yourself?"""

from treeviz.ui.pages.registry import MENU

MENU.show("practice")
