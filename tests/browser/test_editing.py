"""Typing into a table that is larger than a page of the grid."""

import io
import re

import pandas as pd
from browsing import PASTE, all_at_once, answered, click, download, fill, press, says, upload, visit
from playwright.sync_api import expect

TABLE = pd.DataFrame({f"c{k}": [row % (k + 2) for row in range(600)] for k in range(44)}).assign(y=["p", "q"] * 300)


def cell(page, row, column=1):
    """By the number that its row shows."""
    number = page.locator("th", has_text=re.compile(rf"^{re.escape(str(row))}×$"))
    return page.locator(".grid tr", has=number).first.locator("td").nth(column - 1)


def open_table(page, table=TABLE):
    visit(page, "/data?tab=edit&algorithm=cart&depth=1")
    upload(page, table.to_csv(index=False).encode())


def downloaded(page):
    return pd.read_csv(io.BytesIO(download(page, "Download as CSV")))


def test_cells_land_in_their_rows_while_the_page_turns(page):
    open_table(page)

    def type_past_the_end():
        cell(page, 99).click()
        page.keyboard.type("11\n12\n13\n14\n")

    all_at_once(page, page.locator("button[aria-label='Delete row 2']").click, type_past_the_end)
    expect(page).to_have_url(re.compile("corner=101"))
    next_columns = page.locator("button[aria-label='Columns: Next']")  # A search by role is slow among 4,000 cells.
    # The next page arrives while a cell of this one is half typed.
    all_at_once(page, lambda: (next_columns.click(), cell(page, 110).click(), page.keyboard.type("1")))
    page.keyboard.type("5\n")
    expect(page.locator(".grid thead")).to_contain_text("c43")
    with answered(page):
        cell(page, 200, 2).evaluate(PASTE, "77\n" * 50)
    click(page, page.locator(".pagers > button", has_text="Add a row"))
    expect(cell(page, "+")).to_be_focused()
    page.keyboard.type("16\n")
    says(page, "to 600 of 600")

    expected = TABLE.drop(index=1).reset_index(drop=True).reindex(range(600))
    expected.loc[[98, 99, 100, 101, 109, 599], "c0"] = [11, 12, 13, 14, 15, 16]
    expected.loc[199:248, "c41"] = 77
    pd.testing.assert_frame_equal(downloaded(page), expected, check_dtype=False)


def test_a_fault_and_an_undone_edit_are_found_from_another_page(page):
    open_table(page, TABLE[["c0", "c1", "c2", "y"]])
    fill(page, "Rows", "301")
    with answered(page):
        cell(page, 380, 3).click()
        page.keyboard.type("abc\n")
    fill(page, "Rows", "1")
    press(page, "Show it")
    expect(page.locator(".grid .fault")).to_be_focused()
    fill(page, "Rows", "1")
    press(page, "Undo")
    expect(cell(page, 380, 3)).to_be_in_viewport()
    expect(cell(page, 380, 3)).to_have_text("3")
