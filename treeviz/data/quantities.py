"""This module reads a text column as numbers, dates or times, and notices when it could be read in two ways."""

from dataclasses import replace

import pandas as pd

from treeviz.data.dtypes import whole_if_possible
from treeviz.data.feature import CellFormat
from treeviz.data.parsed import Parsed, Style
from treeviz.errors import Ambiguity, Interpretation
from treeviz.files.dates import Calendar, on_one_clock, read_dates
from treeviz.files.numerals import AmbiguousNumber, Numbers, plain_numbers, read_numbers
from treeviz.files.times import offset_text, read_times
from treeviz.messages import Text, msg, quoted, sentences

_OTHER_MARK = {".": ",", ",": "."}


def _ambiguity(name: str, cell: str, argument: str, results: dict[object, str]) -> Ambiguity:
    question = msg("In {column}, {text} can be read in two ways.", column=quoted(name), text=quoted(cell))
    return Ambiguity(question, *(Interpretation(result, argument, value) for value, result in results.items()))


def _likely_marks(doubt: AmbiguousNumber, separator: str, training_format: CellFormat | None) -> set[str]:
    """Return the decimal marks that the training table, the file's separator or the numbers themselves suggest."""
    marks = {training_format.decimal} if training_format else set()
    if separator == ";" and doubt.mark == ",":
        marks.add(",")
    elif separator != ";" and not training_format:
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


def as_numbers(name: str, cells: pd.Series, style: Style, training_format: CellFormat | None) -> Parsed:
    unit = training_format.unit if training_format and training_format.unit else None
    ambiguity = None
    decimal = style.decimal or (training_format.decimal if training_format else None)
    is_settled = bool(style.decimal or (training_format and not style.raw.separator))
    if style.raw.has_plain_numbers and plain_numbers(cells) is not None:
        decimal, is_settled = ".", True
    read = read_numbers(cells, decimal or ".", unit)
    if (doubt := read.doubt) and not is_settled:
        marks = _likely_marks(doubt, style.raw.separator, training_format)
        if len(marks) != 1:
            results: dict[object, str] = {mark: f"{doubt.value(mark):.15g}" for mark in ".,"}
            ambiguity = _ambiguity(name, doubt.digits, "decimal", results)
        elif read.decimal not in marks:
            read = read_numbers(cells, marks.pop(), unit)
    cell_format = CellFormat(read.decimal, read.unit)
    return Parsed(whole_if_possible(read.values), cell_format, _notes_on_numbers(name, read), ambiguity=ambiguity)


def _with_first_year(calendar: Calendar, values: pd.Series) -> Calendar:
    """Return the calendar with a `first_year`, if it has none, about 50 years before the middle of these dates.

    A two-digit year in a row to predict is then read as the year nearest to the training dates.
    """
    if calendar.first_year or not values.count():
        return calendar
    return replace(calendar, first_year=round((values.min().year + values.max().year) // 2 - 50, -1))


def as_dates(name: str, cells: pd.Series, style: Style, training_format: CellFormat | None) -> Parsed:
    known = training_format.calendar if training_format else Calendar(style.declared(name).day_first)
    day_first = known.day_first if style.day_first is None else style.day_first
    read = read_dates(cells, Calendar(day_first, style.reading.first_year or known.first_year, known.zone))
    notes, ambiguity = [msg("Read {column} as dates.", column=quoted(name))], None
    if read.example:
        text, day = read.example
        notes.append(msg("The years have two digits, and {text} is taken as {date}.", text=text, date=day))
    if (zone := read.calendar.zone) is not None:
        notes.append(msg("The times are given in UTC{offset}.", offset=offset_text(zone)))
    if doubt := read.doubt:
        ambiguity = _ambiguity(name, doubt.cell, doubt.option, {key: str(day) for key, day in doubt.dates.items()})
    cell_format = CellFormat(calendar=_with_first_year(read.calendar, read.values))
    return Parsed(read.values, cell_format, (sentences(*notes),), ambiguity=ambiguity)


def of_typed_dates(column: pd.Series, training_format: CellFormat | None) -> Parsed:
    """Read a column that pandas already holds as dates, which may have a time zone."""
    values, zone = column.dt.tz_localize(None), training_format.calendar.zone if training_format else None
    if column.dt.tz:
        offsets = (values - column.dt.tz_convert(None)).dt.total_seconds() / 60
        values, zone = on_one_clock(values, offsets, zone)
    return Parsed(values, CellFormat(calendar=_with_first_year(Calendar(zone=zone), values)))


def as_times(name: str, cells: pd.Series, style: Style, training_format: CellFormat | None) -> Parsed:
    read = read_times(cells, training_format.in_minutes if training_format else None)
    note = msg("Read {column} as times of day or durations.", column=quoted(name))
    return Parsed(read.values, CellFormat(in_minutes=read.in_minutes), (note,))


READERS = {"number": as_numbers, "date": as_dates, "time": as_times}
