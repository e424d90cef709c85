"""This module turns a view into the page's URL and back. The keys are public, so links must keep working."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlencode

from treeviz.engine.tree_edits import EMPTY
from treeviz.messages import LANGUAGES
from treeviz.teach.lectures import Slide
from treeviz.workspace.state.settings import Group
from treeviz.workspace.state.values import JOIN
from treeviz.workspace.state.view import DEFAULT_VIEW, SETTINGS, View, keys_of

LANGUAGE_KEY = "lang"  # belongs to the browser's tab, so it is not a setting of the view
SECRET_KEY = "key"  # of a private link. It is used once, and no URL is written with it.
EMPTY_TREE_PATH = "build"
# A student's URL can say where they are among the questions, and nothing about what is asked or shown.
JOIN_KEYS = ("code", "step", "help", "answering", "node", "feature", "trials", "folds", "y_axis")
# A generated table is the same for everyone, so its URL leaves out the keys that describe an upload.
UPLOAD_KEYS = [key for key in keys_of(Group.SOURCE, Group.ROLES, Group.PER_TABLE) if key not in keys_of(Group.QUIZ)]


def language_of(tag: str | None) -> str | None:
    """Return the language that a link or a browser names, such as zh or zh-CN, if treeviz has it."""
    language = (tag or "").lower().replace("_", "-").partition("-")[0]
    return language if language in LANGUAGES else None


def from_query(query: Mapping[str, str], path: str = DEFAULT_VIEW.page) -> View:
    """Return the view that a URL names. A value that cannot be read falls back to the default."""
    values = {}
    for key, text in query.items():
        try:
            values[key] = SETTINGS[key].codec.parse(text)
        except (KeyError, ValueError, TypeError, RecursionError):
            continue
    if path == JOIN:
        return View(page=JOIN, **{key: value for key, value in values.items() if key in JOIN_KEYS})
    view = View(**values)
    if path != EMPTY_TREE_PATH:
        return replace(view, page=path, answering=None)
    if view.answering or view.start or view.is_started_empty:
        return view
    return replace(view, cuts=EMPTY + view.cuts)  # the path stands for this first edit


def path_of(view: View) -> str:
    """Return the path of the view's page. The Tree page is at `build` while its tree is built from a single leaf."""
    return EMPTY_TREE_PATH if view.page == "tree" and (view.is_started_empty or view.answering) else view.page


def to_query(view: View) -> dict[str, str]:
    """Return the query of the view's URL: its table, and every setting that differs from the default."""
    if path_of(view) == EMPTY_TREE_PATH and view.cuts == EMPTY and not view.answering:
        view = replace(view, cuts=())  # the path says it already
    left_out = UPLOAD_KEYS if view.is_own and view.shows_generated_table else []
    if view.page == JOIN:
        left_out = [key for key in SETTINGS if key not in JOIN_KEYS]
    return {
        key: setting.codec.spell(getattr(view, key))
        for key, setting in SETTINGS.items()
        if key not in left_out and (key == "data" or getattr(view, key) != getattr(DEFAULT_VIEW, key))
    }


def link_to(path: str, query: Mapping[str, str]) -> str:
    """Return a link in the form that a slide stores. The path of the first page is a single slash."""
    return f"/{'' if path == DEFAULT_VIEW.page else path}?{urlencode(query)}"


def to_link(view: View) -> str:
    return link_to(path_of(view), to_query(view))


def from_link(link: str) -> View:
    slide = Slide(link, "")
    return from_query(slide.query, slide.page)
