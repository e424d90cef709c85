"""The Ensembles page shows how many trees add up, and whether they do better than one."""

from treeviz.ui.pages.registry import MENU

MENU.show("forest")
