"""treeviz: its pages, and the server around them.

Nothing heavy is imported here, so that a browser can load the page while the server loads the rest.
"""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from treeviz.messages import msg, msg_as
from treeviz.ui import housekeeping
from treeviz.ui.cookie import WorkspaceCookie
from treeviz.ui.hosts import OwnHost
from treeviz.ui.workarounds.bundles import Bundles
from treeviz.ui.workarounds.ordering import OneAtATime
from treeviz.ui.workarounds.uploads import WithinBudget

PAGES = Path(__file__).parent / "pages"
MENU = (
    {"tree": msg_as("a page", "Tree")},
    {"data": msg("Data"), "criteria": msg("Criteria"), "compare": msg("Compare")},
    {"build": msg("Build"), "predict": msg("Predict")},
    {"evaluate": msg("Evaluate"), "prune": msg("Prune"), "forest": msg("Ensembles")},
    {"lessons": msg("Lessons"), "practice": msg("Practice")},
)


def main() -> None:
    from treeviz.ui import frame

    frame.show(MENU, PAGES)


app = st.App(
    main,
    lifespan=housekeeping.lifespan,
    middleware=[Middleware(each) for each in (OwnHost, Bundles, WorkspaceCookie, WithinBudget, OneAtATime)],
)

if __name__ == "__main__":
    app.run()
