"""The Criteria page shows what each splitting criterion measures."""

from treeviz.ui.pages.registry import MENU

MENU.show("criteria")
