"""What surrounds every page: the menu, the toolbar, the notices and the sidebar."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from treeviz import assets
from treeviz.messages import Text, in_language, tr
from treeviz.ui.frame import deck, lecture_bar, sidebar, teaching, toolbar
from treeviz.ui.server import housekeeping, session
from treeviz.ui.server.patches import ordering, runtime
from treeviz.ui.server.patches.page import amend
from treeviz.ui.widgets import components, display, outbox, reading, tree_in_use
from treeviz.workspace.actions import saved_trees
from treeviz.workspace.actions.actions import go_to
from treeviz.workspace.derived import scheduling
from treeviz.workspace.state.url import MOVED, path_of
from treeviz.workspace.state.view import DEFAULT_VIEW, PLACE_KEYS

Menu = Mapping[Text, Mapping[str, Text]]  # by its title, each entry's views and their own titles

ICON = (assets.FOLDER / "icon.svg").read_text(encoding="utf-8")


def _menu(menu: Menu, pages: Mapping[str, Any], current: str) -> None:
    def link(title: Text, name: str, is_current: bool) -> dict[str, object]:
        return {"title": str(title), "page": name, "path": pages[name].url_path, "isCurrent": is_current}

    views = next(views for views in menu.values() if current in views)
    data = {
        "pages": [link(title, next(iter(each)), each is views) for title, each in menu.items()],
        "views": [link(title, name, name == current) for name, title in views.items() if title],
        "current": current,
        "labels": [tr("Pages"), tr("Views")],
        "placeKeys": PLACE_KEYS,
    }

    def follow(name: str) -> None:
        if name in pages:
            session.perform(go_to(name))

    components.mount("menu", "pages-menu", data, action=follow)


def _page(menu: Menu, folder: Path) -> None:
    pages = {
        name: st.Page(folder / f"{name}.py", title=str(title or entry), default=name == DEFAULT_VIEW.page)
        for entry, views in menu.items()
        for name, title in views.items()
    }
    page, query = st.navigation(list(pages.values()), position="hidden"), st.query_params.to_dict()
    name = page.url_path or DEFAULT_VIEW.page
    st.set_page_config(f"{page.title} · treeviz", ICON, layout="wide", initial_sidebar_state=270)
    if moved := MOVED.get((name, query.pop("tab", ""))):
        st.switch_page(pages[moved], query_params=query)
    amend()
    outbox.mount()
    _menu(menu, pages, name)
    with st.container(key="settling"):  # or a progress bar would move all that follows, and have it built anew
        session.settle(name)
    study = session.current()
    # An action may have led elsewhere, or a late message have come from the page that was left.
    if (path := path_of(study.view)) != name:
        st.switch_page(pages[path], query_params=session.own().query)
    with ordering.admitting_next(), study.locale.speaking():
        toolbar.toolbar(partial(teaching.menu, study, page.title))
        with st.container(key="notices"):
            reading.refusal()
            reading.doubt(study)
            toolbar.notices()
            lecture_bar.banner(study)
        with st.container(key="stagehands"):
            if study.view.present:
                deck.show(study)
        with display.catching():
            sidebar.show()
            with st.container(key="reminders"):
                tree_in_use.reminder(study)
            if saved_trees.stands_alone(study):
                tree_in_use.saved_alone(study)
            else:
                page.run()


def show(menu: Menu, folder: Path) -> None:
    """The page that the address names, from its script in the folder."""
    own = session.own()  # now, since a run that has been stopped can no longer reach it
    try:
        with scheduling.drawing_a_page(), runtime.sending_together(), in_language(session.language()):
            _page(menu, folder)
    finally:
        own.let_go()
    housekeeping.after_first_page()
