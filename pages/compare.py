"""The Compare page shows where the trees of different criteria differ, and whether that matters."""

from treeviz.ui.pages.registry import MENU

MENU.show("compare")
