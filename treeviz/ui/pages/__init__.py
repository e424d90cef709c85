"""Each entry of the menu has a folder here, and `registry.py` lists their pages and tabs.

No folder imports another: what two pages share belongs in `ui/widgets/`.
"""
