"""These tests follow links to an upload as it was set up, without drawing a page."""

import io

import pandas as pd
import pytest
from pageless import PagelessVisit, act

from treeviz.workspace.actions import table_actions

pytestmark = pytest.mark.usefixtures("unpacking_here")


def test_back_gives_the_other_sheet_of_a_workbook():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for name in ("first", "second"):
            pd.DataFrame({name: [1, 2, 3], "y": list("pqq")}).to_excel(writer, sheet_name=name, index=False)
    visit = PagelessVisit().upload(book.getvalue())
    link = visit.link
    assert act(visit, table_actions.change_reading(sheet="second")).back_to(link).study.schema.names == ["first"]
