"""This module saves a lecture and its tables as one JSON file, and opens it. docs/teaching.md describes the format."""

import json
from collections.abc import Collection
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from treeviz.data.edits import Edits
from treeviz.data.renaming import Renaming
from treeviz.data.roles import Roles, as_given, treatment
from treeviz.data.target import Task
from treeviz.errors import TreevizError
from treeviz.export import saved
from treeviz.files.reading import Reading
from treeviz.messages import msg, shorten
from treeviz.teach.lectures import MAX_SLIDES, MAX_TASK_LENGTH, MAX_TEXT_LENGTH, MAX_TITLE_LENGTH, Lecture, Slide
from treeviz.workspace.actions.action import Action, name_for_opening
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import format_1
from treeviz.workspace.lectures.lecture_tables import trimmed_table
from treeviz.workspace.lectures.lecturing import at_slide, start_lecture
from treeviz.workspace.state.captions import Captions
from treeviz.workspace.state.url import from_query
from treeviz.workspace.state.workspace import Shape, Sheet, SlideWithTable, StartTree, State, TypedRow, Upload, Work

FORMAT = 2
MAX_LINK_LENGTH = 20_000
MAX_DRAWN_BYTES = 100_000

Item = TypeVar("Item")
Index = Annotated[int, Meta(ge=0)]
Title = Annotated[str, Meta(max_length=MAX_TITLE_LENGTH)]


class _Version(Struct):
    lecture_format: Annotated[int, Meta(ge=1)]


class _FileRecord(Struct):
    name: Annotated[str, Meta(max_length=1_000)]
    content: bytes


class _SheetRecord(Struct, omit_defaults=True):
    name: str
    columns: int
    target: int | None = None
    task: Task | None = None
    ignore: tuple[int, ...] | None = None
    types: dict[int, str | int | tuple[str | int | float | bool, ...] | dict[str, list[float]]] = {}
    typed: tuple[tuple[tuple[Annotated[int, Meta(le=2**53)], int], str], ...] = ()
    deleted: frozenset[int] = frozenset()
    renamed: dict[int, Renaming] = {}


class _TreeRecord(Struct):
    saved: dict[str, Any]
    origin: Title
    unseen: str | None = None


class _TableRecord(Struct, omit_defaults=True):
    file: Index
    reading: Reading
    sheets: tuple[_SheetRecord, ...] = ()
    drawing: Task | None = None
    trees: dict[str, _TreeRecord] = {}
    typed_row: TypedRow | None = None
    test_file: Index | None = None
    test_reading: Reading | None = None
    captions: dict[str, Captions] = {}
    # Only format 1 has these two trees.
    built: _TreeRecord | None = None
    chosen: _TreeRecord | None = None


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
    tables: Annotated[list[_TableRecord], Meta(max_length=MAX_SLIDES)]
    files: list[_FileRecord]


def _index_in(items: list[Item], item: Item) -> int:
    """Return an item's index in a list, after appending it if it is new, so that each item is stored once."""
    if item not in items:
        items.append(item)
    return items.index(item)


def _sheet_record(shape: Shape, sheet: Sheet) -> _SheetRecord:
    types = {column: as_given(kind) for column, kind in sheet.roles.types.items()}
    fields: dict[str, Any] = {**vars(sheet.roles), **vars(sheet.edits), "types": types}
    return _SheetRecord(*shape, **fields, renamed=dict(sheet.renamings))


def _table_record(work: Work, files: list[_FileRecord]) -> _TableRecord:
    def file(upload: Upload) -> int:
        return _index_in(files, _FileRecord(upload.name, upload.content))

    assert work.upload
    return _TableRecord(
        file(work.upload),
        work.reading,
        tuple(_sheet_record(shape, sheet) for shape, sheet in work.sheets.items()),
        work.drawing,
        {name: _TreeRecord(saved.to_dict(each.tree), str(each.origin)) for name, each in work.trees.items()},
        work.typed_row if work.typed_row.cells else None,
        file(work.test_file) if work.test_file else None,
        work.test_reading if work.test_file else None,
        dict(work.captions),
    )


def as_file(lecture: Lecture, cache: Cache) -> bytes:
    """Return a lecture as JSON. Any of treeviz's own sentences in it are saved in the language of the page."""
    record = _LectureRecord(FORMAT, shorten(str(lecture.title), MAX_TITLE_LENGTH), [], [], [])
    for slide in lecture.slides:
        carried = (
            _table_record(trimmed_table(slide, cache), record.files) if isinstance(slide, SlideWithTable) else None
        )
        words = shorten(str(slide.title), MAX_TITLE_LENGTH), str(slide.text), str(slide.task)
        record.slides.append(_SlideRecord(slide.link, *words, _index_in(record.tables, carried) if carried else None))
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"


def _start_tree(record: _TreeRecord) -> StartTree:
    return StartTree(saved.from_json(json.dumps(record.saved).encode()), "", record.origin)


def _work(table: _TableRecord, uploads: list[Upload]) -> Work:
    trees = {"built": table.built, "chosen": table.chosen, **table.trees}
    if table.drawing and len(uploads[table.file].content) > MAX_DRAWN_BYTES:
        raise ValueError(table.file)
    sheets = {
        (each.name, each.columns): Sheet(
            Roles(each.target, each.task, each.ignore, {k: treatment(kind) for k, kind in each.types.items()}),
            Edits(each.typed, each.deleted),
            each.renamed,
        )
        for each in table.sheets
    }
    return Work(
        uploads[table.file],
        table.drawing,
        table.reading,
        sheets,
        trees={name: _start_tree(tree) for name, tree in trees.items() if tree},
        typed_row=table.typed_row or TypedRow(),
        test_file=None if table.test_file is None else uploads[table.test_file],
        test_reading=table.test_reading or Reading(),
        captions=table.captions,
    )


def _with_migrated_link(record: _SlideRecord, table: _TableRecord | None) -> _SlideRecord:
    """Migrate the link of a slide in format 1."""
    trees = {"built": table.built, "chosen": table.chosen} if table else {}
    unseen = {name: tree.unseen for name, tree in trees.items() if tree}
    return msgspec.structs.replace(record, link=format_1.migrated_link(record.link, unseen))


def _slide(record: _SlideRecord, works: list[Work], paths: Collection[str]) -> Slide:
    """Return a record's slide. Raise a ValueError if its link needs a page, table or tree that is absent."""
    words = record.link, record.title, record.text, record.task
    work = None if record.table is None else works[record.table]
    slide = SlideWithTable(*words, table=work) if work else Slide(*words)
    view = from_query(slide.query)
    lacks_tree = view.start and view.start not in (work.trees if work else ())
    if slide.page not in paths or lacks_tree or (work is None and (view.is_own or view.mine)):
        raise ValueError(record.link)
    return slide


def _version(content: bytes) -> int:
    try:
        return msgspec.json.decode(content, type=_Version).lecture_format
    except (ValueError, RecursionError):
        raise TreevizError(msg("The file is not a lecture that treeviz has saved, or it is cut short.")) from None


def _read(content: bytes, study: Study, paths: Collection[str]) -> Lecture:
    """Read a lecture from JSON. Each of its tables is loaded now, so that none fails in front of the class."""
    if (version := _version(content)) > FORMAT:
        fault = msg("The lecture is saved in format {version}, which is newer than this treeviz. Upgrade treeviz.")
        raise TreevizError(fault.given(version=version))
    try:
        record = msgspec.json.decode(content, type=_LectureRecord)
        uploads = [Upload(file.name, file.content) for file in record.files]
        works = [_work(table, uploads) for table in record.tables]
        if version == 1:
            works = [format_1.migrated_table(work, study.private) for work in works]
            record.slides = [
                _with_migrated_link(each, None if each.table is None else record.tables[each.table])
                for each in record.slides
            ]
        slides = tuple(_slide(each, works, paths) for each in record.slides)
        slide_by_table = {each.table: slide for each, slide in zip(record.slides, slides, strict=True)}
        for slide in slide_by_table.values():
            _ = Study(at_slide(State(language=study.state.language), slide), study.private).loaded
    except TreevizError:
        raise
    except (ValueError, LookupError, RecursionError):
        raise TreevizError(msg("The lecture is damaged. Save it again from the workspace that made it.")) from None
    return Lecture(record.title, slides)


def open_file(paths: Collection[str], upload: Upload) -> Action:
    """Open a saved lecture. Each of its slides must lead to one of the app's `paths`."""
    name = name_for_opening(upload)
    return Action(name, lambda study: start_lecture(_read(upload.content, study, paths), name).apply(study))
