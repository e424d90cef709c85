"""Can you grow a better tree? This is Tree, started empty."""

from treeviz.ui.pages.registry import MENU

MENU.show("build")
