"""The Practice page asks questions to work out by hand, and marks the answers."""

from treeviz.ui.pages.registry import MENU

MENU.show("practice")
