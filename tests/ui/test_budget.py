import gc
import weakref
from unittest.mock import patch

import pytest
import streamlit as st
from driver import Visit


@pytest.mark.parametrize("is_stopped", [False, True])
def test_an_open_page_lets_its_table_go_and_loses_nothing(is_stopped):
    visit = Visit().upload(b"sky,walk\nsun,go\nrain,stay\n")
    session, text = visit.app.session_state.session, visit.text
    if is_stopped:
        with patch("treeviz.ui.frame.sidebar.show", st.stop):
            assert visit.run().text != text
    table = weakref.ref(visit.study.varied().loaded.table)
    session.cache.forget_all()
    gc.collect()
    assert table() is None
    assert visit.run().text == text
