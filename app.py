"""treeviz: its pages, and the server around them.

Nothing heavy is imported here, so that a browser can load the page while the server loads the rest.
"""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from treeviz.ui.server import housekeeping
from treeviz.ui.server.cookie import WorkspaceCookie
from treeviz.ui.server.hosts import OwnHost
from treeviz.ui.server.patches.bundles import Bundles
from treeviz.ui.server.patches.ordering import OneAtATime
from treeviz.ui.server.patches.uploads import WithinBudget

PAGES = Path(__file__).parent / "pages"


def main() -> None:
    from treeviz.ui.frame import shell

    shell.show(PAGES)


app = st.App(
    main,
    lifespan=housekeeping.lifespan,
    middleware=[Middleware(each) for each in (OwnHost, Bundles, WorkspaceCookie, WithinBudget, OneAtATime)],
)

if __name__ == "__main__":
    app.run()
