from datetime import date

import pytest
from pageless import PagelessVisit

from treeviz.workspace.store.database import FILE_NAME
from treeviz.workspace.visitors import Visitors


class Server:
    """This stands for the servers that are started on one data folder, one after another or side by side."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.file, self.today = folder, folder / FILE_NAME, date(2027, 1, 1)
        self._monkeypatch = monkeypatch
        self.start()

    def start(self, max_bytes=2**30, days=None):
        """Start a copy that remembers nothing. The visits that follow go to it."""
        self.visitors = Visitors(self.folder, max_bytes, days, lambda: self.today)
        self._monkeypatch.setattr("treeviz.workspace.session.VISITORS", self.visitors)
        return self

    def visit(self, link="/", key="teacher", **browser):
        return PagelessVisit(link, key, **browser)

    def names(self, key="teacher"):
        """Return the names of the uploads that a new copy finds."""
        return [upload.name for upload in self.start().visit(key=key).study.state.workspace.uploads.values()]

    def bytes_on_disk(self):
        return b"".join(path.read_bytes() for path in sorted(self.folder.iterdir()))


@pytest.fixture
def server(tmp_path, monkeypatch):
    return Server(tmp_path / "data", monkeypatch)
