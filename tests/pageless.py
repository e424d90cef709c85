"""This driver takes actions in a session as `driver.py` does, but needs no Streamlit and draws no page."""

from urllib.parse import parse_qsl, urlsplit

from treeviz.files.reading import Reading
from treeviz.workspace.actions import table_actions
from treeviz.workspace.session import Session
from treeviz.workspace.state.url import link_to, path_of
from treeviz.workspace.state.values import own_name
from treeviz.workspace.state.workspace import Upload
from treeviz.workspace.visitors import Browser


class PagelessVisit:
    """A visit opens a link in a new workspace, or in the one with the given key."""

    def __init__(self, link="/", key=None, **browser):
        self.session = Session.open(Browser(key or own_name(), **browser))
        self.back_to(link)

    def back_to(self, link):
        parts = urlsplit(link)
        self.session.follow(parts.path.strip("/") or "tree", dict(parse_qsl(parts.query)))
        return act(self)

    def reloaded(self, link=None):
        """Open a new session on this workspace, at this visit's link or another."""
        return PagelessVisit(link or self.link, self.session.visitor.browser.key)

    def upload(self, content, name="table.csv"):
        return act(self, table_actions.bring_table(Upload(name, content), Reading(language=self.study.locale.language)))

    @property
    def link(self):
        return link_to(path_of(self.study.view), self.session.query)

    @property
    def study(self):
        return self.session.study


def act(visit, *taken):
    visit.session.pending.extend(taken)
    visit.session.take_waiting()
    return visit
