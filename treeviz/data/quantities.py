"""Reading a column of text as numbers, dates or times, and noticing where it could be read in two ways."""

from dataclasses import replace

import pandas as pd

from treeviz.data.dtypes import whole_if_possible
from treeviz.data.feature import CellFormat
from treeviz.data.parsed import Parsed, Style
from treeviz.errors import Ambiguity, Interpretation
from treeviz.files.dates import Calendar, on_one_clock, read_dates
from treeviz.files.numerals import Doubt, Numbers, plain_numbers, read_numbers
from treeviz.files.times import offset_text, read_times
from treeviz.messages import Text, msg, quoted, sentences

_OTHER_MARK = {".": ",", ",": "."}


def _ambiguity(name: str, cell: str, argument: str, results: dict[object, str]) -> Ambiguity:
    question = msg("In {column}, {text} can be read in two ways.", column=quoted(name), text=quoted(cell))
    return Ambiguity(question, *(Interpretation(result, argument, value) for value, result in results.items()))


def _likely_marks(doubt: Doubt, separator: str, usual: CellFormat | None) -> set[str]:
    """Give the decimal marks that something speaks for: the training table, the kind of file, or the numbers."""
    marks = {usual.decimal} if usual else set()
    if separator == ";" and doubt.mark == ",":
        marks.add(",")
    elif separator != ";" and not usual:
        marks.add(".")
    if doubt.looks_grouped:
        marks.add(_OTHER_MARK[doubt.mark])
    return marks


def _notes_on_numbers(name: str, read: Numbers) -> tuple[Text, ...]:
    if not read.example:
        note = msg("Read {column} as numbers in {unit}.")
        return (note.given(column=quoted(name), unit=read.unit),) if read.unit else ()
    note = (
        msg("Read {column} as numbers in {unit}, so that {text} is {value}.")
        if read.unit
        else msg("Read {column} as numbers so that {text} is {value}.")
    )
    return (note.given(column=quoted(name), unit=read.unit, text=read.example[0], value=f"{read.example[1]:.15g}"),)


def as_numbers(name: str, cells: pd.Series, style: Style, usual: CellFormat | None) -> Parsed:
    unit, ambiguity = usual.unit if usual and usual.unit else None, None
    decimal = style.decimal or (usual.decimal if usual else None)
    is_settled = bool(style.decimal or (usual and not style.raw.separator))
    if style.raw.has_plain_numbers and plain_numbers(cells) is not None:
        decimal, is_settled = ".", True
    read = read_numbers(cells, decimal or ".", unit)
    if (doubt := read.doubt) and not is_settled:
        marks = _likely_marks(doubt, style.raw.separator, usual)
        if len(marks) != 1:
            results: dict[object, str] = {mark: f"{doubt.value(mark):.15g}" for mark in ".,"}
            ambiguity = _ambiguity(name, doubt.digits, "decimal", results)
        elif read.decimal not in marks:
            read = read_numbers(cells, marks.pop(), unit)
    cell_format = CellFormat(read.decimal, read.unit)
    return Parsed(whole_if_possible(read.values), cell_format, _notes_on_numbers(name, read), ambiguity=ambiguity)


def _around(calendar: Calendar, values: pd.Series) -> Calendar:
    """In a row to predict, a year of two digits is the one that is nearest to the middle of this column."""
    if calendar.first_year or not values.count():
        return calendar
    return replace(calendar, first_year=round((values.min().year + values.max().year) // 2 - 50, -1))


def as_dates(name: str, cells: pd.Series, style: Style, usual: CellFormat | None) -> Parsed:
    known = usual.calendar if usual else Calendar(style.declared(name).day_first)
    day_first = known.day_first if style.day_first is None else style.day_first
    read = read_dates(cells, Calendar(day_first, style.reading.first_year or known.first_year, known.zone))
    said, ambiguity = [msg("Read {column} as dates.", column=quoted(name))], None
    if read.example:
        text, day = read.example
        said.append(msg("The years have two digits, and {text} is taken as {date}.", text=text, date=day))
    if (zone := read.calendar.zone) is not None:
        said.append(msg("The times are given in UTC{offset}.", offset=offset_text(zone)))
    if doubt := read.doubt:
        ambiguity = _ambiguity(name, doubt.cell, doubt.option, {key: str(day) for key, day in doubt.dates.items()})
    cell_format = CellFormat(calendar=_around(read.calendar, read.values))
    return Parsed(read.values, cell_format, (sentences(*said),), ambiguity=ambiguity)


def of_typed_dates(column: pd.Series, usual: CellFormat | None) -> Parsed:
    """Take a column that pandas holds as dates, perhaps in a zone."""
    values, zone = column.dt.tz_localize(None), usual.calendar.zone if usual else None
    if column.dt.tz:
        offsets = (values - column.dt.tz_convert(None)).dt.total_seconds() / 60
        values, zone = on_one_clock(values, offsets, zone)
    return Parsed(values, CellFormat(calendar=_around(Calendar(zone=zone), values)))


def as_times(name: str, cells: pd.Series, style: Style, usual: CellFormat | None) -> Parsed:
    read = read_times(cells, usual.in_minutes if usual else None)
    note = msg("Read {column} as times of day or durations.", column=quoted(name))
    return Parsed(read.values, CellFormat(in_minutes=read.in_minutes), (note,))


READERS = {"number": as_numbers, "date": as_dates, "time": as_times}
