"""This module derives the table on screen: it reads a sample or an upload, and applies edits, roles and new names.

`loaded` and `schema` use the names that the visitor gave to columns and values. Everything that leads up to them, such
as `columns`, `roles` and `edits`, uses the names in the file.
"""

import hashlib
import io
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from treeviz.arrays import Ints
from treeviz.data import drawing, labels
from treeviz.data.costs import checked_costs, with_costs
from treeviz.data.dataset import Dataset, build
from treeviz.data.dtypes import is_number
from treeviz.data.edits import Edited, Edits, edited
from treeviz.data.renaming import Renaming, renamed
from treeviz.data.roles import COUNT, Column, Order, Roles, Treatment, read_as
from treeviz.data.samples import SAMPLES, Sample
from treeviz.data.schema import Schema
from treeviz.data.target import Costs, Target
from treeviz.errors import TreevizError
from treeviz.files.formats.frames import from_frame
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.files.sources import read_source, unpacked
from treeviz.files.text import numbered_in_chinese
from treeviz.lazy import cached_property
from treeviz.messages import CHINESE, ENGLISH, LANGUAGES, Text, msg
from treeviz.phrase.notation import NOTATIONS, STANDARD, Locale
from treeviz.workspace.derived.budget import BUDGET
from treeviz.workspace.derived.cache import SHARED, Cache, Result
from treeviz.workspace.state.url import from_link
from treeviz.workspace.state.values import TEST_FILE, Mine
from treeviz.workspace.state.view import View
from treeviz.workspace.state.workspace import Shape, Sheet, State, Upload


def read_upload(upload: Upload, reading: Reading) -> Raw:
    content = unpacked(upload.content)  # the budget needs the unpacked size
    with BUDGET.reading(len(content)):
        return read_source(io.BytesIO(content), reading)


def try_upload(upload: Upload, reading: Reading) -> tuple[Raw | None, Text]:
    """Return the table, or the reason why it cannot be read.

    The reason is returned rather than raised so that it is cached too, since a refusal may take seconds.
    """
    try:
        return read_upload(upload, reading), ""
    except TreevizError as error:
        return None, error.message


def _read_sample(name: str, language: str) -> Raw:
    return from_frame(SAMPLES[name].frame(language))


def _with_chinese_column_numbers(raw: Raw) -> Raw:
    return replace(raw, frame=raw.frame.rename(columns=numbered_in_chinese(raw.frame.columns)))


def _priced(dataset: Dataset, costs: Costs) -> Dataset:
    return replace(dataset, table=with_costs(dataset.table, costs))


def _with_guesses(roles: Roles, guessed: Dataset) -> Roles:
    """Return the roles with what was guessed before the edits filled in, so that an edit cannot change the target."""
    target, count = guessed.schema.target.name, guessed.schema.count
    if count and roles.count is None and count not in (roles.target, *(roles.ignore or ())):
        roles = replace(roles, types={**roles.types, count: COUNT})
    if roles.target not in (None, target):
        return replace(roles, ignore=tuple(guessed.ignored) if roles.ignore is None else roles.ignore)
    task = roles.task or (guessed.schema.task if is_number(guessed.frame[target]) else None)
    return Roles(target, task, tuple(guessed.ignored) if roles.ignore is None else roles.ignore, roles.types)


@dataclass(frozen=True, eq=False)
class Source:
    """A `Source` computes the table of one state on demand. `private` is the cache of that state's visitor."""

    state: State
    private: Cache

    @property
    def view(self) -> View:
        return self.state.view

    @property
    def sample(self) -> Sample | None:
        return SAMPLES.get(self.view.data)

    @property
    def upload(self) -> Upload | None:
        return self.state.work.upload

    @property
    def is_private(self) -> bool:
        """Tell whether results depend on the visitor's own work, and so must stay out of the shared cache."""
        if self.view.is_own or self.view.test == TEST_FILE:
            return True
        return bool(Mine.EDITS in self.view.mine or self.view.start or self.sheet.renamings)

    @property
    def cache(self) -> Cache:
        return self.private if self.is_private else SHARED

    def _cached_table(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """Return a cached table. A sample counts as a small result, but a visitor's own table may be huge."""
        return (self.cache.pin if self.is_private else self.cache.get)(function, *arguments)

    @property
    def title(self) -> Text:
        name = self.state.workspace.title_of(self.view.data)
        return msg("{table} (edited)", table=name) if self.edits else name

    @property
    def locale(self) -> Locale:
        """Return the language and the notation. A book's sample has the book's notation, unless another is chosen."""
        slides = self.state.seat.content.lecture.slides if self.state.seat else ()
        view = from_link(slides[0].link) if slides else self.view  # A shared quiz has its teacher's notation.
        sample = None if view.shows_generated_table else SAMPLES.get(view.data)
        notation = view.notation or (sample.notation if sample else None) or STANDARD.name
        return Locale(self.state.language or ENGLISH, NOTATIONS[notation])

    @property
    def _as_read(self) -> Raw:
        if self.upload and (task := self.state.work.drawing):
            return self.private.pin(drawing.read, self.upload.content, task)
        if self.upload:
            return self.private.pin(read_upload, self.upload, self.state.work.reading)
        return SHARED.get(_read_sample, self.view.data, self.state.labels)

    @cached_property
    def chinese(self) -> labels.Words:
        """Return the Chinese for the labels that treeviz gave the table: a sample's, or those of unnamed columns."""
        return self.sample.chinese if self.sample else numbered_in_chinese(self._as_read.frame.columns)

    @property
    def labels_language(self) -> str:
        return self.state.labels if self.sample else self.locale.language

    @property
    def words(self) -> labels.Words:
        """Return the translation into the current labels, for what was made or linked to in the other language."""
        return labels.into(self.labels_language, self.chinese)

    def spellings(self, schema: Schema) -> tuple[Schema, ...]:
        """Return the schema and, for a sample, its versions in each language, since a second file may use either."""
        languages = LANGUAGES if self.sample else ()
        return schema, *(schema.reworded(labels.into(each, self.chinese)) for each in languages)

    @cached_property
    def original(self) -> Raw:
        """Return the table as it was read, before edits, roles and new names."""
        is_renumbered = self.upload and self.labels_language == CHINESE and self.chinese
        return self.private.pin(_with_chinese_column_numbers, self._as_read) if is_renumbered else self._as_read

    @property
    def columns(self) -> list[str]:
        return list(self.original.frame.columns)

    @property
    def shape(self) -> Shape:
        return self.original.sheet, len(self.columns)

    @property
    def sheet(self) -> Sheet:
        return self.state.work.sheets.get(self.shape, Sheet())

    @cached_property
    def edits(self) -> Edits:
        is_in_use = self.view.is_own or Mine.EDITS in self.view.mine
        return self.sheet.edits.reworded(self.words) if is_in_use else Edits()

    @property
    def roles(self) -> Roles:
        """Return the roles of the columns.

        A sample's are in the URL. An upload's are in the workspace, which keeps the names of its columns out of the
        URL.
        """
        return self.sheet.roles.by_name(self.columns) if self.view.is_own else self.view.roles.reworded(self.words)

    @property
    def types(self) -> Mapping[Column, Treatment]:
        """Return the treatments that the visitor chose and those that a sample comes with, by column name."""
        roles = self.roles.by_name(self.columns)
        return (self.sample.roles(roles, self.columns, self.state.labels) if self.sample else roles).types

    def _load(self, raw: Raw, roles: Roles) -> Dataset:
        roles = self.sample.roles(roles, self.columns, self.state.labels) if self.sample else roles
        return self._cached_table(build, raw, self.state.work.reading, roles)

    @property
    def _guessed(self) -> Dataset:
        """Return the dataset before the edits, with its target and its ignored columns guessed."""
        return self._load(self.original, Roles(types=self.roles.types))

    @cached_property
    def edited(self) -> Edited:
        if not self.edits:
            return Edited(self.original, {})
        categorical = tuple(name for name, kind in self.types.items() if read_as(kind) == "category")
        return self.private.pin(edited, self.original, self._guessed, categorical, self.edits)

    @property
    def given_orders(self) -> dict[str, Order]:
        """Return the order of each column whose categories the visitor or the file has put in order."""
        kinds: dict[Column, Treatment] = {name: each.order for name, each in self.original.declared.items()}
        kinds.update(self.types)
        return {str(name): kind for name, kind in kinds.items() if kind and isinstance(kind, tuple)}

    @cached_property
    def orders(self) -> dict[Column, Order]:
        """Return the `given_orders` after the edits. A category that was typed in comes last, until it is moved."""
        return {name: self.edits.extending(each, self.columns.index(name)) for name, each in self.given_orders.items()}

    @cached_property
    def before_renaming(self) -> Dataset:
        if not self.edits:
            return self._load(self.original, self.roles)
        roles = _with_guesses(self.roles.by_name(self.columns), self._guessed)
        return self._load(self.edited.raw, replace(roles, types={**roles.types, **self.orders}))

    @cached_property
    def renamings(self) -> dict[str, Renaming]:
        kept = self.sheet.renamings
        return {name: kept[place].reworded(self.words) for place, name in enumerate(self.columns) if place in kept}

    def renaming(self, column: str) -> Renaming:
        return self.renamings.get(column, Renaming())

    def renamings_of(self, columns: list[str]) -> dict[int, Renaming]:
        """Return the renamings by position, for a table that has only these columns."""
        return {place: self.renamings[name] for place, name in enumerate(columns) if name in self.renamings}

    @cached_property
    def _renamed(self) -> Dataset:
        dataset = self.before_renaming
        has_bins = any(each.edges for each in (*dataset.schema.features, dataset.schema.target))
        if not (self.renamings or has_bins):
            return dataset
        language = self.labels_language if has_bins else ENGLISH  # else a new language would regrow the tree
        return self._cached_table(renamed, dataset, tuple(self.renamings.items()), language)

    def _alphabetical(self, target: Target) -> Ints:
        """Return the positions of a target's classes in the order of their names in the file, in either language."""
        names = target.reworded(labels.into(ENGLISH, self.chinese)).categories
        return np.argsort([str(name) for name in names], kind="stable")

    def as_setting(self, target: Target) -> tuple[float, ...]:
        """Return a target's costs as the view holds them."""
        order = self._alphabetical(target)
        return tuple(target.cost_matrix[np.ix_(order, order)].ravel().tolist()) if target.costs else ()

    @property
    def _costs(self) -> Costs:
        """Return the view's costs in the order of the table's classes, if they suit those.

        They do not apply to a model that was fitted elsewhere, nor to Practice, which asks what the books do.
        """
        target, view = self._renamed.schema.target, self.view
        count = len(target.categories)
        if not view.costs or len(view.costs) != count**2 or view.is_practising or Mine.MODEL in view.mine:
            return ()
        places = self._alphabetical(target).argsort()
        with suppress(TreevizError):  # A link may hold anything.
            return checked_costs(target, np.reshape(view.costs, (count, count))[np.ix_(places, places)])
        return ()

    @cached_property
    def loaded(self) -> Dataset:
        """Return the finished dataset, with the edits, the roles, the new names and the costs."""
        return self._cached_table(_priced, self._renamed, costs) if (costs := self._costs) else self._renamed

    @cached_property
    def numbering(self) -> str:
        """Return a digest of the order of the features and their categories, which is the same in either language."""
        schema = self.schema.original.reworded(labels.into(ENGLISH, self.chinese))
        columns = [(each.name, each.kind, each.categories) for each in (*schema.features, schema.target)]
        return hashlib.sha256(repr(columns).encode()).hexdigest()[:16]

    def typed_over(self, row: int) -> dict[str, str | None]:
        """Return the values that were typed over a row to predict, in the current labels."""
        own = self.state.work.typed_row
        cells = {**(own.cells if own.start == row else {}), **dict(self.view.typed)}
        return {self.words.get(name, name): text and self.words.get(text, text) for name, text in cells.items()}

    def original_name(self, name: str) -> str:
        """Return the name in the file of a column that has this name on screen."""
        return next((old for old, new in self.schema.new_names.items() if new == name), name)

    @property
    def new_labels(self) -> dict[int, dict[str, str]]:
        """Return the visitor's names for the values of each column, by the column's position."""
        features = (*self.schema.features, self.schema.target)
        return {self.columns.index(each.original.name): each.new_labels for each in features if each.has_renamed_cells}

    @property
    def schema(self) -> Schema:
        return self.loaded.schema
