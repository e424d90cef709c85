"""This page shows a teacher the links that they have shared, and their marks."""

from treeviz.ui.pages.registry import MENU

MENU.show("shared")
