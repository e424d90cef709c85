"""A code leads to this page, where a student answers or votes."""

from treeviz.ui.pages.registry import MENU

MENU.show("join")
