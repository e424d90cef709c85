"""This module defines `Tab`, `Page` and `Menu`, with which `registry.py` declares the app's pages."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import chain

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treeviz.messages import Text, msg
from treeviz.ui.server import session
from treeviz.ui.widgets import controls, display, tree_in_use
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.lectures.screen import Pace, Screen

Condition = Callable[[Study], bool]


def always(study: Study) -> bool:
    return True


def never(study: Study) -> bool:
    return False


@dataclass(frozen=True)
class Tab:
    """A `Tab` declares one view of a page: how it is drawn, printed and presented, and when it is offered."""

    key: str  # This is the value of `tab` in the URL.
    title: Text  # The bar of tabs shows this. A tab without a title is opened by a button.
    show: Callable[[Study], Text | None]  # It draws the tab's body, and may return a headline for the page.
    print: Callable[[Study], Printout] = lambda study: Printout()  # It prints the tab for a lecture's handout.
    _: KW_ONLY
    offered: Condition = always  # The tab can be opened only while this is true.
    under: str = ""  # The tab with this key stays selected in the bar while this one is open.
    fills_page: bool = False  # It draws the whole page, in place of the page's layout.
    pace: Pace = Pace.WHOLE  # This says how a presentation steps through the tab.
    # A slide of this tab must carry the visitor's table while `shows_table` is true.
    shows_table: Condition = lambda study: not study.view.shows_generated_table
    can_be_slide: Condition = always


@dataclass(frozen=True)
class Page:
    """A `Page` declares one path of the app, with its tabs and the layout around them."""

    path: str  # This is the path of the page's URL, and the name of its script in `pages/`.
    title: Text  # Pages that share an entry of the menu are told apart by this.
    layout: Callable[[Study, "Page"], None]  # It draws what the tabs have in common, and the open tab within that.
    tabs: Sequence[Tab]
    _: KW_ONLY
    other_paths: tuple[str, ...] = ()  # These paths open the same page.
    needs_rows: bool = False  # The page needs the tree's training rows, which a saved tree may lack.
    takes_model: bool = False  # The page shows an opened model in place of the app's own trees.
    boosts: Condition = never  # While this is true, every tree on the page is a boosted one, with a depth of its own.
    # The first of these keys that names a tab on offer is opened, or else the page's first tab.
    preferred_tabs: Callable[[Study], Iterable[str]] = lambda study: [study.view.tab]

    def _offered(self, study: Study) -> dict[str, Tab]:
        return {tab.key: tab for tab in self.tabs if tab.offered(study)}

    def open_tab(self, study: Study) -> Tab:
        """Return the tab that is open for this study."""
        offered = self._offered(study)
        return next(offered[key] for key in chain(self.preferred_tabs(study), offered) if key in offered)

    def tab_bar(self, study: Study) -> DeltaGenerator:
        """Draw the bar of tabs, and return the container for the open tab's body."""
        tab = self.open_tab(study)
        titles = {key: each.title for key, each in self._offered(study).items() if each.title}
        return controls.tabs(titles, tab.under or tab.key)

    def lacks_rows(self, study: Study) -> bool:
        """Tell whether the page needs the tree's rows while a saved tree is open without them."""
        return self.needs_rows and study.saved_tree is not None and not study.view.shows_generated_table

    def shows_model(self, study: Study) -> bool:
        return self.takes_model and study.opened_model is not None and not study.view.answering

    def show(self, study: Study) -> None:
        if self.lacks_rows(study):
            tree_in_use.saved_alone(study)
            return
        with st.container(key="settling-tab"):  # Choosing the tab may grow the tree, with a progress bar.
            tab = self.open_tab(study)
        if self.needs_rows and study.opened_model and not (self.takes_model or study.view.shows_generated_table):
            display.aside(
                msg("This page grows trees of its own. Tree, Evaluate, Predict and Ensembles show the model.")
            )
        if tab.fills_page:
            tab.show(study)
        else:
            self.layout(study, self)


def under_headline(study: Study, page: Page, shared: Callable[[Study], None] | None = None) -> None:
    """Lay a page out as the open tab's headline, then what is `shared` by all its tabs, and then the tabs."""
    first_line = st.empty()
    if shared:
        with st.container():
            shared(study)
    with page.tab_bar(study):
        headline = page.open_tab(study).show(study)
    if headline:
        with first_line:
            display.lead(headline)


def tab_alone(study: Study, page: Page) -> None:
    """Lay a page out as nothing but its open tab."""
    page.open_tab(study).show(study)


@dataclass(frozen=True)
class Menu:
    """The `Menu` lists every page, and finds the page and the tab that a view has open."""

    entries: Mapping[Text, Sequence[Page]]  # Each title in the menu leads to one or more pages.
    unlisted: Sequence[Page] = ()  # Only a link or a button leads to these.

    @property
    def pages(self) -> dict[str, Page]:
        """Return the menu's page at each path. A slide may lead to any of these."""
        return {path: page for page in chain(*self.entries.values()) for path in (page.path, *page.other_paths)}

    def page_at(self, path: str) -> Page:
        return self.pages.get(path) or next(page for page in self.unlisted if page.path == path)

    def show(self, path: str) -> None:
        """Draw the page at this path. Each script in `pages/` calls this."""
        self.page_at(path).show(session.current())

    def screen(self, study: Study) -> Screen:
        """Describe the open tab for the code that presents and captures slides."""
        page = self.page_at(study.view.page)
        tab = page.open_tab(study)
        needs_file = page.lacks_rows(study) or page.shows_model(study)
        return Screen(tab.pace, tab.shows_table(study), tab.can_be_slide(study) and not needs_file)

    def printout(self, study: Study) -> Printout:
        """Return the printed form of the open tab."""
        return self.pages[study.view.page].open_tab(study).print(study)
