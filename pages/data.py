"""The Data page shows and edits the table."""

from treeviz.ui.pages.registry import MENU

MENU.show("data")
