"""A file that stands for a huge table is refused, and the process that was given it lives on."""

import io
import re
import time
import zipfile

import pandas as pd
import pytest
from helpers import read, workbook

import treeviz
from treeviz.files import limits
from treeviz.files.unpacking.bounds import within_bounds


def changed_workbook(engine, part, old, new):
    source, changed = io.BytesIO(), io.BytesIO()
    pd.DataFrame({"a": [1]}).to_excel(source, engine=engine, index=False)
    with zipfile.ZipFile(source) as before, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as after:
        for name in before.namelist():
            after.writestr(name, re.sub(old, new, before.read(name)) if name == part else before.read(name))
    return changed.getvalue()


def repeats_in_an_ods():
    cell = b'<table:table-cell table:number-columns-repeated="90" office:value-type="float" office:value="1"/>'
    row = b'<table:table-row table:number-rows-repeated="1000000">' + cell + b"</table:table-row>"
    return changed_workbook("odf", "content.xml", rb"<table:table-row.*</table:table-row>", row)


def a_long_cell_merged_down_an_xlsx():
    cells = (
        b'<row><c t="inlineStr"><is><t>' + b"x" * 30_000 + b'</t></is></c></row><row r="999999"><c><v>1</v></c></row>'
    )
    merged = b'<mergeCells><mergeCell ref="A1:A999999"/></mergeCells>'
    sheet = b"<sheetData>" + cells + b"</sheetData>" + merged
    return changed_workbook("openpyxl", "xl/worksheets/sheet1.xml", rb"<sheetData>.*</sheetData>", sheet)


def repeats_in_parquet():
    return pd.DataFrame({"a": pd.Categorical(["x" * 5_000]).repeat(300_000), "y": 1}).to_parquet()


@pytest.mark.parametrize("make", [repeats_in_an_ods, a_long_cell_merged_down_an_xlsx, repeats_in_parquet])
def test_unpacking_is_bounded_in_memory(make, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKING_MEMORY", 200 * limits.MEGABYTE)
    content = make()
    assert len(content) < 10_000
    with pytest.raises(treeviz.TreevizError, match="too large to unpack"):
        read(content)


def test_unpacking_is_bounded_in_time(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKING_SECONDS", 0)
    with pytest.raises(treeviz.TreevizError, match="too large to unpack"):
        within_bounds(time.sleep, 3_600)


def test_a_refusal_from_the_child_process_is_in_the_readers_language():
    with pytest.raises(treeviz.TreevizError, match="工作簿"):
        read(b"PK\x03\x04" + bytes(99), language="zh")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"\n" * 5_000_001, "5,000,000 lines"),
        (lambda: b"ab " * 2_000_000, "5,000,000 characters"),
        (lambda: (b'"' + b"a" * 9_999 + b'\n",') * 600, "5,000,000 characters"),
        (lambda: b"@relation r\n@attribute a {" + b"x" * 10**6 + b"}\n@data\n" + b"{}\n" * 500, "Unpacked"),
    ],
)
def test_text_is_bounded(make, cause, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 5 * limits.MEGABYTE)
    with pytest.raises(treeviz.TreevizError, match=cause):
        read(make())


def test_a_file_past_the_limit_is_not_read(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 8)
    with pytest.raises(treeviz.TreevizError, match="over the limit"):
        read("a,y\n1,p\n2,q\n")


def test_a_child_process_runs_each_unpacker_and_passes_on_a_refusal():
    frame = pd.DataFrame({"a": [1.5, 2.5], "y": ["p", "q"]})
    frame.to_stata(stata := io.BytesIO(), write_index=False)
    sheets = workbook({"Sheet": [list(frame), *frame.to_numpy().tolist()]})
    for content in (sheets, frame.to_parquet(), frame.to_json(orient="records"), stata.getvalue()):
        pd.testing.assert_frame_equal(read(content).frame, frame)
    with pytest.raises(treeviz.TreevizError, match="The Parquet file is damaged"):
        read(b"PAR1" + bytes(99))
