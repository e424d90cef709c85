"""This module saves a lecture and its tables as one JSON file, and opens it. docs/formats.md describes the format."""

import json
from collections.abc import Collection
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from treeviz.errors import TreevizError
from treeviz.messages import msg, shorten
from treeviz.teach.lectures import MAX_SLIDES, MAX_TASK_LENGTH, MAX_TEXT_LENGTH, MAX_TITLE_LENGTH, Lecture, Slide
from treeviz.workspace.actions.action import Action, name_for_opening
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import format_1
from treeviz.workspace.lectures.lecture_tables import trimmed_table
from treeviz.workspace.lectures.lecturing import at_slide, start_lecture
from treeviz.workspace.state.workspace import SlideWithTable, State, Upload, Work
from treeviz.workspace.store.tables import Index, TableRecord, check_slide, index_in, table_record, with_table, work_of

FORMAT = 2
MAX_LINK_LENGTH = 20_000

Title = Annotated[str, Meta(max_length=MAX_TITLE_LENGTH)]


class _Version(Struct):
    lecture_format: Annotated[int, Meta(ge=1)]


class _FileRecord(Struct):
    name: Annotated[str, Meta(max_length=1_000)]
    content: bytes


class _SlideRecord(Struct, omit_defaults=True):
    link: Annotated[str, Meta(max_length=MAX_LINK_LENGTH)]
    title: Title
    text: Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)] = ""
    task: Annotated[str, Meta(max_length=MAX_TASK_LENGTH)] = ""
    table: Index | None = None


class _LectureRecord(Struct):
    lecture_format: int
    title: Title
    slides: Annotated[list[_SlideRecord], Meta(max_length=MAX_SLIDES)]
    tables: Annotated[list[TableRecord], Meta(max_length=MAX_SLIDES)]
    files: list[_FileRecord]


def as_file(lecture: Lecture, cache: Cache) -> bytes:
    """Return a lecture as JSON. Any of treeviz's own sentences on its slides are saved in the language of the page."""
    slides, tables, uploads = [], list[TableRecord](), list[Upload]()
    for slide in lecture.slides:
        carried = table_record(trimmed_table(slide, cache), uploads) if isinstance(slide, SlideWithTable) else None
        words = shorten(str(slide.title), MAX_TITLE_LENGTH), str(slide.text), str(slide.task)
        slides.append(_SlideRecord(slide.link, *words, index_in(tables, carried) if carried else None))
    files = [_FileRecord(upload.name, upload.content) for upload in uploads]
    record = _LectureRecord(FORMAT, shorten(str(lecture.title), MAX_TITLE_LENGTH), slides, tables, files)
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"


def _slide(record: _SlideRecord, works: list[Work]) -> Slide:
    slide = Slide(record.link, record.title, record.text, record.task)
    return with_table(slide, None if record.table is None else works[record.table])


def _document(content: bytes) -> tuple[str, int]:
    """Return a file's text, which an editor may have saved with a byte-order mark or as UTF-16, and its format."""
    try:
        text = content.decode(json.detect_encoding(content))
        return text, msgspec.json.decode(text, type=_Version).lecture_format
    except (ValueError, RecursionError):
        raise TreevizError(msg("The file is not a lecture that treeviz has saved, or it is cut short.")) from None


def _read(content: bytes, study: Study, paths: Collection[str]) -> Lecture:
    """Read a lecture from JSON. Each of its tables is loaded now, so that none fails in front of the class."""
    text, version = _document(content)
    if version > FORMAT:
        fault = msg("The lecture is saved in format {version}, which is newer than this treeviz. Upgrade treeviz.")
        raise TreevizError(fault.given(version=version))
    try:
        record = msgspec.json.decode(format_1.migrated(text) if version == 1 else text, type=_LectureRecord)
        uploads = [Upload(file.name, file.content) for file in record.files]
        works = [work_of(table, uploads) for table in record.tables]
        if not all(work.upload for work in works):
            raise ValueError(record.tables)
        if version == 1:
            works = [format_1.migrated_table(work, study.private) for work in works]
        slides = tuple(_slide(each, works) for each in record.slides)
        for slide in slides:
            check_slide(slide, paths)
        slide_by_table = {each.table: slide for each, slide in zip(record.slides, slides, strict=True)}
        for slide in slide_by_table.values():
            _ = Study(at_slide(State(language=study.state.language), slide), study.private).loaded
    except TreevizError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError):
        raise TreevizError(msg("The lecture is damaged. Save it again from the workspace that made it.")) from None
    return Lecture(record.title, slides)


def open_file(paths: Collection[str], upload: Upload) -> Action:
    """Open a saved lecture. Each of its slides must lead to one of the app's `paths`."""
    name = name_for_opening(upload)
    return Action(name, lambda study: start_lecture(_read(upload.content, study, paths), name).apply(study))
