"""This module lists the pages of treeviz, and sets up the server around them.

Nothing heavy is imported here, so that a browser can load the page while the server loads the rest.
"""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware

from treeviz.messages import msg, msg_as
from treeviz.ui.server import housekeeping, static
from treeviz.ui.server.cookie import WorkspaceCookie
from treeviz.ui.server.hosts import OwnHost
from treeviz.ui.server.patches.ordering import OneAtATime
from treeviz.ui.server.uploads import WithinBudget

if TYPE_CHECKING:
    from treeviz.ui.frame.shell import Menu

PAGES = Path(__file__).parent / "pages"
# Each entry has its views, by their addresses. Those that have a title of their own can be switched between.
MENU: "Menu" = {
    msg_as("a page", "Tree"): {"tree": "", "build": ""},
    msg("Data"): {"data": ""},
    msg("Compare"): {"compare": msg_as("a view", "Trees"), "criteria": msg("Criteria")},
    msg("Evaluate"): {"evaluate": msg_as("a view", "Scores"), "prune": msg("Overfitting")},
    msg("Predict"): {"predict": ""},
    msg("Ensembles"): {"forest": ""},
    msg("Learn"): {"lessons": msg("Lessons"), "practice": msg("Practice")},
}


def main() -> None:
    from treeviz.ui.frame import shell

    shell.show(MENU, PAGES)


def load_first_page() -> None:
    import_module("treeviz.ui.frame.shell")
    import_module("treeviz.ui.pages.tree.tree")


app = st.App(
    main,
    lifespan=partial(housekeeping.lifespan, load_first_page),
    routes=static.ROUTES,
    middleware=[
        Middleware(OwnHost),
        # Streamlit sends its own scripts uncompressed. They are compressed for each visitor, so at the quickest level.
        Middleware(GZipMiddleware, compresslevel=1),
        Middleware(WorkspaceCookie),
        Middleware(WithinBudget),
        Middleware(OneAtATime),
    ],
)

if __name__ == "__main__":
    app.run()
