"""treeviz: navigation, and the sidebar that every page shares."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from treeviz.ui import courtesy, frame, housekeeping, ordering, sidebar
from treeviz.ui.visitors import WorkspaceCookie

PAGES = Path(__file__).parent / "pages"
MENU = {
    "": {"tree": "account_tree"},
    "Explore": {"data": "table", "criteria": "functions", "compare": "compare"},
    "Try": {"build": "construction", "predict": "route"},
    "Improve": {"prune": "content_cut", "forest": "forest"},
    "Learn": {"lessons": "school", "practice": "edit_note"},
}


def main() -> None:
    st.set_page_config(page_title="treeviz", page_icon=frame.ICON, layout="wide", initial_sidebar_state=270)
    pages = {
        name: st.Page(PAGES / f"{name}.py", title=name.title(), icon=f":material/{icon}:", default=name == "tree")
        for group in MENU.values()
        for name, icon in group.items()
    }
    page = st.navigation({title: [pages[name] for name in group] for title, group in MENU.items()}, position="top")
    with courtesy.drawing_a_page(), frame.around(pages, page):
        sidebar.show()
        page.run()


app = st.App(
    main, lifespan=housekeeping.lifespan, middleware=[Middleware(WorkspaceCookie), Middleware(ordering.OneAtATime)]
)
