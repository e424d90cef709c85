"""This module sets up the server of treeviz. The pages are declared in `treeviz/ui/pages/registry.py`.

Nothing heavy is imported here, so that a browser can load the page while the server loads the rest.
"""

from functools import partial
from importlib import import_module
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware

from treeviz.ui.server import housekeeping, look_ahead, static
from treeviz.ui.server.cookie import WorkspaceCookie
from treeviz.ui.server.downloads import OwnDownloads
from treeviz.ui.server.hosts import OwnHost, OwnPages
from treeviz.ui.server.kept_files import KeptFiles
from treeviz.ui.server.patches.ordering import OneAtATime
from treeviz.ui.server.uploads import WithinBudget

PAGES = Path(__file__).parent / "pages"


def main() -> None:
    from treeviz.ui.frame import shell

    shell.show(PAGES)


def load_first_page() -> None:
    import_module("treeviz.ui.frame.shell")


app = st.App(
    main,
    lifespan=partial(housekeeping.lifespan, load_first_page),
    routes=[*static.ROUTES, look_ahead.ROUTE],
    middleware=[
        Middleware(OwnHost),
        Middleware(OwnPages),
        Middleware(KeptFiles),
        Middleware(GZipMiddleware, compresslevel=5),  # Streamlit sends its own scripts uncompressed.
        Middleware(WorkspaceCookie),
        Middleware(OwnDownloads),
        Middleware(WithinBudget),
        Middleware(OneAtATime),
    ],
)

if __name__ == "__main__":
    app.run()
