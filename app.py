"""treeviz: navigation, and the sidebar that every page shares."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from treeviz.messages import Text, in_language, msg, msg_as
from treeviz.ui import frame, housekeeping, scheduling, session, sidebar
from treeviz.ui.visitors import WorkspaceCookie
from treeviz.ui.workarounds import ordering

PAGES = Path(__file__).parent / "pages"
MENU: dict[Text, dict[str, tuple[Text, str]]] = {
    "": {"tree": (msg_as("a page", "Tree"), "account_tree")},
    msg("Explore"): {
        "data": (msg("Data"), "table"),
        "criteria": (msg("Criteria"), "functions"),
        "compare": (msg("Compare"), "compare"),
    },
    msg("Try"): {"build": (msg("Build"), "construction"), "predict": (msg("Predict"), "route")},
    msg("Improve"): {
        "evaluate": (msg("Evaluate"), "fact_check"),
        "prune": (msg("Prune"), "content_cut"),
        "forest": (msg("Ensembles"), "forest"),
    },
    msg("Learn"): {"lessons": (msg("Lessons"), "school"), "practice": (msg("Practice"), "edit_note")},
}


def _show_page() -> None:
    pages = {
        name: st.Page(PAGES / f"{name}.py", title=str(title), icon=f":material/{icon}:", default=name == "tree")
        for group in MENU.values()
        for name, (title, icon) in group.items()
    }
    groups = {str(title): [pages[name] for name in group] for title, group in MENU.items()}
    page = st.navigation(groups, position="top")
    with frame.around(pages, page):
        sidebar.show()
        page.run()


def main() -> None:
    st.set_page_config(page_title="treeviz", page_icon=frame.ICON, layout="wide", initial_sidebar_state=270)
    with scheduling.drawing_a_page(), in_language(session.language()):
        _show_page()


app = st.App(
    main, lifespan=housekeeping.lifespan, middleware=[Middleware(WorkspaceCookie), Middleware(ordering.OneAtATime)]
)

if __name__ == "__main__":
    app.run()
