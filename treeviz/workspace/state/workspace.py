"""A `Workspace` holds everything that a visitor brought or made. It is immutable, and an action makes the next one."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, TypeVar

from treeviz.data.edits import Edits
from treeviz.data.renaming import Renaming
from treeviz.data.roles import Roles
from treeviz.data.samples import SAMPLES
from treeviz.data.target import Task
from treeviz.engine.tree import Tree
from treeviz.files.reading import Reading
from treeviz.lazy import cached_property
from treeviz.messages import ENGLISH, Text, msg
from treeviz.teach.lectures import Lecture, Slide
from treeviz.teach.progress import Answer, Student
from treeviz.workspace.state.captions import Captions
from treeviz.workspace.state.keywords import FieldsOf
from treeviz.workspace.state.shares import Seat
from treeviz.workspace.state.values import Mine, own_name
from treeviz.workspace.state.view import DEFAULT_VIEW, View

Shape = tuple[str, int]  # a sheet's name and number of columns; while these stay, so does a column's position
Key = TypeVar("Key")
Value = TypeVar("Value")


def with_latest(entries: Mapping[Key, Value], key: Key, value: Value, limit: int) -> dict[Key, Value]:
    """Return the entries with this one put last, and without the oldest ones beyond the limit."""
    others = [entry for entry in entries.items() if entry[0] != key]
    return dict([*others, (key, value)][-limit:])


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


@dataclass(frozen=True)
class Sheet:
    """A `Sheet` holds the visitor's roles, edits and new names for one sheet of a table.

    Columns are identified by position, since another encoding, header or language renames them.
    """

    roles: Roles = field(default_factory=Roles)
    edits: Edits = field(default_factory=Edits)
    renamings: Mapping[int, Renaming] = field(default_factory=dict)


@dataclass(frozen=True)
class StartTree:
    """A `StartTree` is a tree that no settings produce, such as a saved tree or a step of pruning."""

    tree: Tree
    rows: str  # the fingerprint of the rows that the tree was counted on
    origin: Text


@dataclass(frozen=True)
class Setup:
    """A `Setup` holds an upload's file options and column roles. Back and Forward find it by its `name` in the URL."""

    reading: Reading
    roles: Mapping[Shape, Roles]

    @property
    def name(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class TypedRow:
    """A `TypedRow` holds the values that the visitor typed over a row of an upload, to have it predicted."""

    start: int = 0  # the row of the table that the other values come from
    cells: Mapping[str, str | None] = field(default_factory=dict)  # by the file's names, before any renaming


@dataclass(frozen=True)
class Override:
    """An `Override` records a setting that a button changed for one table: its value here, and for other tables."""

    here: Any
    on_other_tables: Any


@dataclass(frozen=True)
class Work:
    """A `Work` holds all that the visitor has done with one table, which is a sample or an upload."""

    upload: Upload | None = None
    drawing: Task | None = None  # the task, if the upload holds points that were drawn
    reading: Reading = field(default_factory=Reading)
    sheets: Mapping[Shape, Sheet] = field(default_factory=dict)
    headers: Mapping[str, bool | int | None] = field(default_factory=dict)  # the header option chosen for each sheet
    trees: Mapping[str, StartTree] = field(default_factory=dict)  # by the `start` of the URL, the latest last
    last_trees: Mapping[str, View] = field(default_factory=dict)  # by the `Source.numbering` that their edits assume
    in_use: frozenset[Mine] = frozenset()  # what the view's `mine` held when the table was last on screen
    settings: View = DEFAULT_VIEW  # has the settings of `Group.PER_TABLE` as the table was left
    overrides: Mapping[str, Override] = field(default_factory=dict)  # by the name of the setting
    typed_row: TypedRow = TypedRow()
    test_file: Upload | None = None
    test_reading: Reading = field(default_factory=Reading)
    model: Upload | None = None  # the file of a fitted model that takes this table's columns
    captions: Mapping[str, Captions] = field(default_factory=dict)  # by the name of the sheet
    lent_from: "Work | None" = None  # the slide's table, if this one began as a copy of it

    @property
    def setup(self) -> Setup:
        roles = {shape: sheet.roles for shape, sheet in sorted(self.sheets.items()) if sheet.roles != Roles()}
        return Setup(self.reading, roles)

    def with_setup(self, setup: Setup) -> "Work":
        """Return this work with the file options and column roles of a setup."""
        sheets = {shape: self.sheets.get(shape, Sheet()) for shape in (*self.sheets, *setup.roles)}
        sheets = {shape: replace(sheet, roles=setup.roles.get(shape, Roles())) for shape, sheet in sheets.items()}
        return replace(self, reading=setup.reading, sheets={k: each for k, each in sheets.items() if each != Sheet()})


@dataclass(frozen=True)
class SlideWithTable(Slide):
    """A `SlideWithTable` is a slide that carries the visitor's own table."""

    table: Work = field(kw_only=True)  # as it was when the slide was made


@dataclass(frozen=True)
class Draft:
    """A `Draft` is a new table that the visitor is typing or pasting, and has not used yet."""

    pasted: str = ""
    names: Text = msg("Weather, Weekend, Walk")
    cells: Edits = field(default_factory=Edits)


@dataclass(frozen=True)
class Workspace:
    tables: Mapping[str, Work] = field(default_factory=dict)  # by the `data` of the URL
    draft: Draft = Draft()
    saved_tree: Upload | None = None  # or a whole model, until a table with its columns is open
    saved_tree_row: Mapping[str, str | None] = field(default_factory=dict)  # the row that was typed for the saved tree
    to_predict: Upload | None = None
    to_predict_reading: Reading = field(default_factory=Reading)
    answers: Mapping[str, Answer] = field(default_factory=dict)  # by the key of their question
    quizzes: Mapping[str, View] = field(default_factory=dict)  # the views of the quizzes answered last, by `quiz_name`
    student: str = ""  # the name on the student's record
    lectures: Mapping[str, Lecture] = field(default_factory=dict)  # by the `lesson` of the URL, the latest last
    slide_draft: tuple[str, str] = ("", "")  # a title and a few lines

    @property
    def uploads(self) -> dict[str, Upload]:
        """Return the visitor's own tables, the latest last."""
        return {data: work.upload for data, work in self.tables.items() if work.upload}

    def work(self, data: str) -> Work:
        return self.tables.get(data) or Work()

    def title_of(self, data: str) -> Text:
        """Return the name of an upload, or the title of a sample."""
        upload = self.work(data).upload
        return upload.name if upload else SAMPLES[data].title

    def with_table(self, data: str, work: Work) -> "Workspace":
        """Return the workspace with this work on a table. An empty `Work` is not stored."""
        return replace(self, tables={k: each for k, each in {**self.tables, data: work}.items() if each != Work()})

    def with_free_name(self, upload: Upload) -> Upload:
        """Return the upload under a name that no table has yet. If its own is taken, it gets a number."""
        taken = {each.name for each in self.uploads.values()}
        names = (upload.name if number == 1 else f"{upload.name} ({number})" for number in count(1))
        return replace(upload, name=next(name for name in names if name not in taken))

    @property
    def files(self) -> set[bytes]:
        """Return the content of every file. Files make up nearly all of a large workspace."""
        slides = (slide for lecture in self.lectures.values() for slide in lecture.slides)
        works = [*self.tables.values(), *(slide.table for slide in slides if isinstance(slide, SlideWithTable))]
        of_tables = (file for work in works for file in (work.upload, work.test_file, work.model))
        return {file.content for file in (*of_tables, self.saved_tree, self.to_predict) if file}


@dataclass(frozen=True)
class UndoStep:
    """A `UndoStep` holds the workspace and view that Undo or Redo leads to, and the name of the action in between."""

    action: Text
    workspace: Workspace
    view: View


@dataclass(frozen=True)
class State:
    """A `State` holds the view, the workspace and the Undo history. Each action turns one state into the next."""

    view: View = field(default_factory=View)
    workspace: Workspace = field(default_factory=Workspace)
    past: tuple[UndoStep, ...] = ()
    future: tuple[UndoStep, ...] = ()
    next_table: str = field(default_factory=own_name, compare=False)  # the `data` that the next upload will get
    setups: Mapping[tuple[str, str | None], Setup] = field(default_factory=dict)  # by the `data` and `setup` of a URL
    language: str | None = None  # if the visitor or their browser has asked for one
    latest: View | None = field(default=None, compare=False)  # the last view of the visitor's own work, to come back to
    seat: Seat | None = None  # the share that a student's page is open on

    @property
    def labels(self) -> str:
        """Return the language of the samples' cells."""
        return self.view.labels or self.language or ENGLISH

    @property
    def seated_student(self) -> Student | None:
        """Return the student who has joined the shared quiz on screen."""
        return self.seat.student if self.seat else None

    @property
    def work(self) -> Work:
        """Return the work on the table on screen."""
        return self.workspace.work(self.view.data)

    @property
    def workspaces(self) -> list[Workspace]:
        """Return the current workspace, and those that Undo and Redo can bring back."""
        return [self.workspace, *(step.workspace for step in (*self.past, *self.future))]

    @FieldsOf(Work).after_one
    def with_work(self, /, **changes: Any) -> "State":
        return replace(self, workspace=self.workspace.with_table(self.view.data, replace(self.work, **changes)))
