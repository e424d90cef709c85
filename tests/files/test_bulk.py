"""Lines that are split in bulk give what the csv module gives, a row at a time."""

import csv
import io
import random

import pytest

import treeviz
from treeviz.files.formats import bulk, delimited
from treeviz.files.reading import Reading
from treeviz.files.sources import read_source

PLAIN = [
    "1",
    "-2.5",
    "red",
    "dark blue",
    " padded ",
    "青绿",
    "",
    "?",
    '"a{0}b"',
    '"say ""hi"""',
    '""',
    '5" nail',
    "it's",
]
AWKWARD = [
    *('" x"', ' "a{0}b"', '"a"b', '"a" ', '"two\nlines"', '"two\r\nlines"x', '"open', '"', '"""', "'a{0}b'", "'a\\'b'"),
    *("\0", "a long cell with a \0 in it", "\ufeffa", "\x1a", "\xa0", "\x0c", "\u2028", " ", "---", "#", "\\", "{0}"),
]
ODD_LINES = ["", " ", "{0}{0}", "---{0}:-:{0}===", "-{0}-{0}-", "# remark", "a{0}b{0}c", "1{0}2", "1{0}2{0}3{0} ", "\r"]


def awkward_text(chance, separator):
    """Return a text of mostly plain lines, so that plain and irregular stretches alternate."""
    oddness, ends = chance.choice([0, 0.01, 0.1]), chance.choice([["\n"], ["\r\n"], ["\n", "\r\n", "\r"]])
    header, width = chance.choice([("a{0}b{0}c", 3)] * 4 + [("a{0}b", 3), ("a{0}b{0}c{0}d", 3), ("a", 1), ("a{0}b", 2)])
    cells, tail = chance.sample(PLAIN, 5), chance.choice(["", "", "{0}"])

    def line():
        if chance.random() < oddness:
            return chance.choice(ODD_LINES)
        return "{0}".join(chance.choice(AWKWARD if chance.random() < oddness else cells) for _ in range(width)) + tail

    text = "".join(each + chance.choice(ends) for each in [header, *(line() for _ in range(40))]).format(separator)
    return chance.choice([text, text.rstrip(), text.replace('"', "'")])


def outcome(text, reading):
    try:
        raw = read_source(io.BytesIO(text.encode()), reading)
    except treeviz.TreevizError as error:
        return str(error)
    return raw.frame.to_dict("split"), raw.notes


@pytest.fixture
def short_stretches(monkeypatch):
    monkeypatch.setattr(delimited, "_MIN_STRETCH_LENGTH", 32)


@pytest.mark.parametrize("separator", bulk.SEPARATORS)
def test_a_file_reads_the_same_without_bulk(separator, short_stretches, monkeypatch):
    chance = random.Random(separator)
    for _ in range(50):
        text = awkward_text(chance, separator)
        reading = Reading("utf-8", separator, known_columns=chance.choice([(), ("a", "b")]))
        with monkeypatch.context() as patch:
            patch.setattr(bulk, "SEPARATORS", "")
            expected = outcome(text, reading)
        assert outcome(text, reading) == expected, repr(text)


def test_any_lines_are_split_as_the_csv_module_does_or_not_at_all():
    chance, accepted = random.Random(0), 0
    for _ in range(5_000):
        lines = "".join(chance.choices('aaaaé,,,""" \n\r\0\ufeff', k=chance.randint(1, 9))) + "\n"
        expected = list(csv.reader(io.StringIO(lines, newline=""), skipinitialspace=True))
        if block := bulk.split(lines, ",", '"', max(1, len(expected[0]))):
            assert (block.head(99), len(block)) == (expected, len(lines.splitlines())), repr(lines)
            accepted += 1
    assert accepted > 500


@pytest.mark.parametrize("line", ["1,2,3\n", "1, a b, \r\n", ',"a, ""b""",青\n'])
def test_ordinary_lines_are_split_in_bulk(line):
    assert len(bulk.split(line * 9, ",", '"', 3)) == 9


def test_a_long_cell_is_refused_wherever_it_stands():
    rows = "1,p\n2,q\n" * 100_000
    with pytest.raises(treeviz.TreevizError, match=r"Line 200002 .* over 131,072 characters"):
        read_source(io.BytesIO(f"a,y\n{rows}{'x' * 131_073},p\n{rows}".encode()), Reading())
