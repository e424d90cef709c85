"""What is there to learn, and what will you teach?"""

from treeviz.ui.pages.registry import MENU

MENU.show("lessons")
