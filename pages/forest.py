"""Do many trees do better than one, and how do they add up?"""

from treeviz.ui.pages.registry import MENU

MENU.show("forest")
