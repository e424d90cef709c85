"""This module writes a table, with all the work on it, as plain data. The store and lecture files both use it.

A record names a file by its position in a list of uploads, which each kind of document writes in its own way.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Annotated, Any, TypeVar
from weakref import WeakKeyDictionary

import msgspec
from msgspec import Meta, Struct

from treeviz.data.edits import Edits
from treeviz.data.renaming import Renaming
from treeviz.data.roles import Roles, as_given, treatment
from treeviz.data.target import Task
from treeviz.engine.tree import Tree
from treeviz.export import saved
from treeviz.files.reading import Reading
from treeviz.messages import Record, Text, Translations
from treeviz.teach.lectures import Slide
from treeviz.workspace.state.captions import Captions
from treeviz.workspace.state.changes import values_of
from treeviz.workspace.state.url import from_link, from_query, to_link
from treeviz.workspace.state.values import Mine
from treeviz.workspace.state.view import DEFAULT_VIEW, SETTINGS
from treeviz.workspace.state.workspace import (
    Override,
    Shape,
    Sheet,
    SlideWithTable,
    StartTree,
    TypedRow,
    Upload,
    Work,
)

MAX_DRAWN_BYTES = 100_000

Item = TypeVar("Item")
Index = Annotated[int, Meta(ge=0)]
Words = str | dict[str, str]  # the user's own text, or a sentence of treeviz's in each language

# A large tree takes a twentieth of a second to encode, and is written again whenever its workspace changes.
_encoded_trees: WeakKeyDictionary[Tree, msgspec.Raw] = WeakKeyDictionary()


class _SheetRecord(Struct, omit_defaults=True):
    name: str
    columns: int
    target: int | None = None
    task: Task | None = None
    ignore: tuple[int, ...] | None = None
    types: dict[int, str | int | tuple[str | int | float | bool, ...] | dict[str, list[float]]] = {}
    typed: tuple[tuple[tuple[Annotated[int, Meta(le=2**53)], int], str], ...] = ()
    deleted: tuple[int, ...] = ()
    renamed: dict[int, Renaming] = {}


class TreeRecord(Struct, omit_defaults=True):
    saved: msgspec.Raw
    origin: Words
    rows: str = ""
    max_nodes: int | None = None  # the app's bound on growth, which a saved tree leaves out


class TableRecord(Struct, omit_defaults=True):
    file: Index | None = None  # A sample has none.
    reading: Reading = Reading()
    sheets: tuple[_SheetRecord, ...] = ()
    drawing: Task | None = None
    trees: dict[str, TreeRecord] = {}
    typed_row: TypedRow | None = None
    test_file: Index | None = None
    test_reading: Reading = Reading()
    captions: dict[str, Captions] = {}
    headers: dict[str, bool | int | None] = {}
    last_trees: dict[str, str] = {}  # Each view is written as its link.
    in_use: frozenset[Mine] = frozenset()
    settings: str | None = None
    overrides: dict[str, tuple[str | None, str | None]] = {}  # Each value is spelled as in a link.
    model: Index | None = None
    lent_from: "TableRecord | None" = None


def index_in(items: list[Item], item: Item) -> int:
    """Return an item's index in a list, after appending it if it is new, so that each item is written once."""
    if item not in items:
        items.append(item)
    return items.index(item)


def as_words(text: Text) -> Words:
    """Return a text as plain data. A message is written out, so that it outlasts a change of its English wording."""
    return text.in_every_language if isinstance(text, Record) else str(text)


def as_text(words: Words) -> Text:
    return words if isinstance(words, str) else Translations.of(words)


def _sheet_record(shape: Shape, sheet: Sheet) -> _SheetRecord:
    types = {column: as_given(kind) for column, kind in sheet.roles.types.items()}
    roles: dict[str, Any] = {**vars(sheet.roles), "types": types}
    typed, deleted = sheet.edits.typed, tuple(sorted(sheet.edits.deleted))
    return _SheetRecord(*shape, **roles, typed=typed, deleted=deleted, renamed=dict(sheet.renamings))


def _sheet(record: _SheetRecord) -> Sheet:
    types: dict[Any, Any] = {column: treatment(kind) for column, kind in record.types.items()}
    roles = Roles(record.target, record.task, record.ignore, types)
    return Sheet(roles, Edits(record.typed, frozenset(record.deleted)), record.renamed)


def _tree_record(start: StartTree) -> TreeRecord:
    if start.tree not in _encoded_trees:
        _encoded_trees[start.tree] = msgspec.Raw(msgspec.json.encode(saved.to_dict(start.tree)))
    return TreeRecord(_encoded_trees[start.tree], as_words(start.origin), start.rows, start.tree.recipe.max_nodes)


def _start_tree(record: TreeRecord) -> StartTree:
    tree = saved.from_json(bytes(record.saved))
    tree = replace(tree, recipe=replace(tree.recipe, max_nodes=record.max_nodes))
    _encoded_trees[tree] = record.saved.copy()
    return StartTree(tree, record.rows, as_text(record.origin))


def _spelled(name: str, value: object) -> str | None:
    return None if value is None else SETTINGS[name].codec.spell(value)


def _parsed(name: str, text: str | None) -> object:
    """Read a setting as a link would. A saved tree can bring a value beyond a link's range, which gives the default."""
    return None if text is None else values_of(from_query({name: text}), name)[name]


def table_record(work: Work, uploads: list[Upload]) -> TableRecord:
    """Return the record of a table, and add its files to `uploads`."""
    return TableRecord(
        file=index_in(uploads, work.upload) if work.upload else None,
        reading=work.reading,
        sheets=tuple(_sheet_record(shape, sheet) for shape, sheet in work.sheets.items()),
        drawing=work.drawing,
        trees={name: _tree_record(start) for name, start in work.trees.items()},
        typed_row=None if work.typed_row == TypedRow() else work.typed_row,
        test_file=index_in(uploads, work.test_file) if work.test_file else None,
        test_reading=work.test_reading,
        model=index_in(uploads, work.model) if work.model else None,
        captions=dict(work.captions),
        headers=dict(work.headers),
        last_trees={numbering: to_link(view) for numbering, view in work.last_trees.items()},
        in_use=work.in_use,
        settings=None if work.settings == DEFAULT_VIEW else to_link(work.settings),
        overrides={
            name: (_spelled(name, each.here), _spelled(name, each.on_other_tables))
            for name, each in work.overrides.items()
        },
        lent_from=table_record(work.lent_from, uploads) if work.lent_from else None,
    )


def work_of(record: TableRecord, uploads: Sequence[Upload]) -> Work:
    """Return the table that a record describes. Raise a ValueError or a LookupError if the record makes no sense."""
    upload = None if record.file is None else uploads[record.file]
    if record.drawing and not (upload and len(upload.content) <= MAX_DRAWN_BYTES):
        raise ValueError(record.file)
    return Work(
        upload=upload,
        reading=record.reading,
        sheets={(each.name, each.columns): _sheet(each) for each in record.sheets},
        drawing=record.drawing,
        trees={name: _start_tree(tree) for name, tree in record.trees.items()},
        typed_row=record.typed_row or TypedRow(),
        test_file=None if record.test_file is None else uploads[record.test_file],
        test_reading=record.test_reading,
        model=None if record.model is None else uploads[record.model],
        captions=record.captions,
        headers=record.headers,
        last_trees={numbering: from_link(link) for numbering, link in record.last_trees.items()},
        in_use=record.in_use,
        settings=from_link(record.settings) if record.settings else DEFAULT_VIEW,
        overrides={name: Override(*(_parsed(name, text) for text in each)) for name, each in record.overrides.items()},
        lent_from=work_of(record.lent_from, uploads) if record.lent_from else None,
    )


def with_table(slide: Slide, table: Work | None) -> Slide:
    """Return the slide with the table that it carries, if any."""
    return SlideWithTable(slide.link, slide.title, slide.text, slide.task, table=table) if table else slide


def check_slide(slide: Slide, paths: Collection[str]) -> None:
    """Raise a ValueError if a slide from a file leads to none of `paths`, or needs a table or a tree that it lacks."""
    view, table = from_query(slide.query), slide.table if isinstance(slide, SlideWithTable) else None
    lacks_table = not table.upload if table else view.is_own or view.mine
    lacks_tree = view.start and view.start not in (table.trees if table else ())
    if slide.page not in paths or lacks_table or lacks_tree:
        raise ValueError(slide.link)
