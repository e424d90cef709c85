"""Each run begins here. It takes the waiting actions, draws the menu, toolbar and sidebar, and runs a page's script."""

from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from treeviz import assets
from treeviz.messages import Text, in_language, tr
from treeviz.ui.frame import deck, lecture_bar, notices, sidebar, styling, teaching, toolbar, welcome
from treeviz.ui.pages.entries import Page
from treeviz.ui.pages.registry import MENU
from treeviz.ui.server import housekeeping, scheduling, session
from treeviz.ui.server.cookie import COOKIE, new_key
from treeviz.ui.server.patches import ordering
from treeviz.ui.server.patches.page import amend
from treeviz.ui.server.progress_bar import progress_bar
from treeviz.ui.widgets import components, display, file_options, models, outbox, preferences, tree_in_use
from treeviz.ui.widgets.component_data import SpareKeyData
from treeviz.workspace.actions.view_actions import go_to
from treeviz.workspace.derived.progress import watched_by
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.settings import Group
from treeviz.workspace.state.url import path_of
from treeviz.workspace.state.values import JOIN, SHARED_PAGE
from treeviz.workspace.state.view import DEFAULT_VIEW, keys_of

ICON = (assets.FOLDER / "icon.svg").read_text(encoding="utf-8")


def _menu(scripts: Mapping[str, Any], path: str) -> None:
    """Draw the menu's entries, and the pages of the current entry."""

    def link(title: Text, page: Page, is_current: bool) -> dict[str, object]:
        return {"title": str(title), "page": page.path, "path": scripts[page.path].url_path, "isCurrent": is_current}

    current = MENU.page_at(path)
    siblings = next((pages for pages in MENU.entries.values() if current in pages), ())
    data = {
        "pages": [link(title, pages[0], pages is siblings) for title, pages in MENU.entries.items()],
        "views": [link(page.title, page, page is current) for page in siblings if page.title],
        "current": path,
        "labels": [tr("Pages"), tr("Views")],
        "placeKeys": keys_of(Group.PLACE),
    }

    def follow(name: str) -> None:
        if name in MENU.pages:
            session.perform(go_to(name))

    components.mount("menu", "pages-menu", data, action=follow)


def _ask_for_key() -> None:
    """Draw nothing but the component that sends the key. A link may lead to work that only that key opens."""
    with ordering.admitting_next():
        data = SpareKeyData(name=COOKIE, offered=new_key())
        components.mount("spare_key", "spare-key", data, found=session.take_key)


def _with_controls(study: Study, script: Any) -> None:
    toolbar.toolbar(partial(teaching.menu, study, script.title))
    with st.container(key="notices"):
        file_options.refusal()
        file_options.doubt(study)
        notices.show()
        welcome.show()
        lecture_bar.banner(study)
    with st.container(key="stagehands"):
        if study.view.present:
            deck.show(study)
    with display.catching():
        if study.view.page != SHARED_PAGE:  # No setting can change what has been shared.
            sidebar.show()
            with st.container(key="reminders"):
                tree_in_use.reminder(study)
        script.run()


def _for_student(script: Any) -> None:
    """Run a student's page, with no control around it but the language."""
    own = session.own()
    with st.container(width="content", key="toolbar"):
        preferences.language()
    with st.container(key="notices"):
        if own.problem:
            display.problem(own.problem)
    with display.catching():
        script.run()
    own.dismiss()


def _page(folder: Path) -> None:
    scripts = {
        path: st.Page(folder / f"{path}.py", title=str(page.title or entry), default=path == DEFAULT_VIEW.page)
        for entry, pages in (*MENU.entries.items(), ("", MENU.unlisted))
        for page in pages
        for path in (page.path, *page.other_paths)
    }
    script = st.navigation(list(scripts.values()), position="hidden")
    name = script.url_path or DEFAULT_VIEW.page
    st.set_page_config(f"{script.title} · treeviz", ICON, layout="wide", initial_sidebar_state=270)
    if session.awaits_key():
        _ask_for_key()
        return
    styling.style_page(has_sidebar=name not in (JOIN, SHARED_PAGE))
    amend()
    if name == JOIN:
        styling.style_for_student()
    else:
        outbox.mount()
        _menu(scripts, name)
    # Outside a container, a progress bar would move every later element, and the browser would build those anew.
    with st.container(key="settling"):
        session.settle(name)
        study = session.current()
        models.wait_for_model(study)
    # An action may have led elsewhere, or a late message have come from the page that was left.
    if (path := path_of(study.view)) != name:
        st.switch_page(scripts[path], query_params=session.own().query)
    with ordering.admitting_next(), study.locale.activated():
        if name == JOIN:
            _for_student(script)
        else:
            _with_controls(study, script)


def show(folder: Path) -> None:
    """Draw the page that the URL names, from its script in the folder."""
    own = session.begin_run()  # A run that has been stopped can no longer look it up.
    try:
        with (
            scheduling.bringing_a_file() if own.brings_a_file else nullcontext(),
            scheduling.drawing_a_page(),
            watched_by(progress_bar),
            in_language(session.language()),
        ):
            _page(folder)
    finally:
        own.release()
    housekeeping.after_first_page()
