"""This program is the `treeviz` command with one addition, which lets tests share a page that is already loaded.

Loading Streamlit and Plotly costs a browser as much as eight clicks. So a URL with the key `reset` ends the session
and draws nothing, which removes every widget and component. The next URL then opens as it would in a new tab.
`reset=workspace` also empties the workspace, as if the tab belonged to a new visitor.
"""

from dataclasses import replace

import streamlit as st

from treeviz.cli import main

navigation = st.navigation


def navigation_or_reset(*arguments, **options):
    page = navigation(*arguments, **options)
    if "reset" not in st.query_params:
        return page

    from treeviz.ui.server import session
    from treeviz.ui.server.patches import ordering

    ended = session.own()
    if st.query_params["reset"] == "workspace":
        ended.visitor.erase()
        ended.visitor.state = replace(ended.visitor.state, language=None)
    st.session_state.clear()
    # The page's scripts remember the cells and strokes that they have sent, and would show them until confirmed.
    session.begin_run().typed_serial = ended.typed_serial
    with ordering.admitting_next():
        return st.stop()


if __name__ == "__main__":
    st.navigation = navigation_or_reset
    main()
