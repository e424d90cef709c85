"""The Lessons page lists the built-in lectures and the visitor's own."""

from treeviz.ui.pages.registry import MENU

MENU.show("lessons")
