"""Everything that follows from a visitor's choices: the table, its parts, the recipe and the tree."""

import io
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import streamlit as st

from treeviz.data.dataset import Loaded, build
from treeviz.data.formats.frames import from_frame
from treeviz.data.options import Reading
from treeviz.data.raw import Raw
from treeviz.data.samples import SAMPLES, Sample
from treeviz.data.schema import Schema
from treeviz.data.sources import read_source
from treeviz.data.table import Table
from treeviz.engine.evaluation import VALIDATION_SHARE, FoldScores, cross_validate, hold_out
from treeviz.engine.fitting import fit
from treeviz.engine.prediction import score
from treeviz.engine.recipes import Recipe, make_recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.working import Working
from treeviz.lazy import cached_property
from treeviz.ui.memory import SHARED, Memory, Result, private
from treeviz.ui.state import Edit, Grown, State, Upload, session
from treeviz.ui.view import BOOK_SPLIT, OWN, ROLE_KEYS, View, changed

# Bounds on the work of one request.
MOST_NODES = 4_000
MOST_REPEATED_CELLS = 200_000  # for work that grows many trees
LEAST_REPEATED_ROWS, MOST_REPEATED_ROWS = 200, 10_000
LEAST_ROWS_TO_DIVIDE = 6
LARGE_TABLE, USUAL_HELD_OUT = 500, 25


@dataclass(frozen=True)
class Parts:
    training: Table
    validation: Table | None  # chooses the pruning, so it is never reported as a test
    test: Table | None


def read_upload(upload: Upload) -> Raw:
    return read_source(io.BytesIO(upload.content), upload.reading)


def _read_sample(name: str, language: str) -> Raw:
    return from_frame(SAMPLES[name].frame(language))


def _read_edit(edit: Edit) -> Raw:
    return Raw(edit.cells)


def _load(raw: Raw, reading: Reading, roles: View) -> Loaded:
    return build(raw, reading, roles.roles)


def _parts(table: Table, test: int, book_rows: tuple[int, ...], needs_validation: bool, seed: int) -> Parts:
    if test == BOOK_SPLIT:
        is_held = np.isin(table.positions + 1, book_rows)
        rest, held = table.take(np.flatnonzero(~is_held)), table.take(np.flatnonzero(is_held))
        return Parts(rest, held, None) if needs_validation else Parts(rest, None, held)
    rest, tested = hold_out(table, test / 100, seed) if test else (table, None)
    return Parts(*hold_out(rest, VALIDATION_SHARE, seed), tested) if needs_validation else Parts(rest, None, tested)


@dataclass(frozen=True, eq=False)
class Study:
    state: State
    private: Memory

    @property
    def view(self) -> View:
        return self.state.view

    @property
    def memory(self) -> Memory:
        return self.private if self.state.is_private else SHARED

    def _keep(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """For tables: a sample is small, but a visitor's own may be huge."""
        return (self.memory.hold if self.state.is_private else self.memory.recall)(function, *arguments)

    def varied(self, **changes: object) -> "Study":
        """The same table under other settings."""
        return Study(replace(self.state, view=changed(self.view, **changes), pinned=None), self.private)

    @property
    def sample(self) -> Sample | None:
        return SAMPLES.get(self.view.data)

    @property
    def upload(self) -> Upload | None:
        return self.state.upload if self.view.data == OWN else None

    @property
    def title(self) -> str:
        name = self.upload.name if self.upload else SAMPLES[self.view.data].title
        return name + " (edited)" * bool(self.state.edit)

    @cached_property
    def raw(self) -> Raw:
        if self.state.edit:
            return self.memory.hold(_read_edit, self.state.edit)
        if self.upload:
            return self.memory.hold(read_upload, self.upload)
        return self.memory.recall(_read_sample, self.view.data, self.view.labels)

    @cached_property
    def loaded(self) -> Loaded:
        roles = View(**{key: getattr(self.view, key) for key in ROLE_KEYS})
        if self.sample and roles.target is None:
            roles = replace(roles, target=self.raw.frame.columns[-1])
        reading = self.upload.reading if self.upload else Reading()
        if self.state.edit:  # its cells were read once already, and written out plainly
            reading = Reading(gaps=reading.gaps, decimal=".", merge_spellings=reading.merge_spellings)
        return self._keep(_load, self.raw, reading, roles)

    @property
    def schema(self) -> Schema:
        return self.loaded.schema

    @property
    def can_divide(self) -> bool:
        return len(self.loaded.table) >= LEAST_ROWS_TO_DIVIDE

    @property
    def book_rows(self) -> tuple[int, ...]:
        """The rows that the book holds out, if the table is still the book's."""
        is_intact = self.sample and not self.state.edit and len(self.loaded.frame) == len(self.raw.frame)
        return self.sample.book_validation if self.sample and is_intact else ()

    @property
    def held_out(self) -> int:
        test = self.view.test
        if test is None or (test == BOOK_SPLIT and not self.book_rows):
            test = USUAL_HELD_OUT if len(self.loaded.table) >= LARGE_TABLE else 0
        return test if self.can_divide else 0

    @property
    def prunings(self) -> list[str]:
        """The methods that suit the table."""
        validation = ["validation_pre", "validation_post"] * self.can_divide
        return ["cost_complexity", *["pessimistic"] * (not self.schema.is_regression), *validation]

    @cached_property
    def settings(self) -> dict[str, object]:
        prune = self.view.prune if self.view.prune in ("none", *self.prunings) else None
        return replace(self.view, prune=prune).settings(self.schema)

    @property
    def other_settings(self) -> str:
        """What is in force besides the criterion and the depth."""
        chosen = [f"{name} = {value}" for name, value in self.settings.items() if name != "max_depth"]
        held = "the book's rows" if self.held_out == BOOK_SPLIT else f"{self.held_out}%"
        return ", ".join(chosen + [f"{held} held out"] * bool(self.held_out))

    @cached_property
    def recipe(self) -> Recipe:
        return replace(
            make_recipe(self.schema, self.view.algorithm_for(self.schema), **self.settings), max_nodes=MOST_NODES
        )

    @cached_property
    def parts(self) -> Parts:
        arguments = self.loaded.table, self.held_out, self.book_rows, self.recipe.needs_validation, self.view.seed
        return self._keep(_parts, *arguments)

    def grow(self, recipe: Recipe, table: Table | None = None) -> Grown:
        training = self.memory.recall(Training, self.parts.training if table is None else table, recipe)
        validation = self.parts.validation if recipe.needs_validation else None
        return Grown(self.memory.work("Growing the tree", fit, training, validation), training)

    @cached_property
    def grown(self) -> Grown:
        return self.state.pinned or self.grow(self.recipe)

    @property
    def tree(self) -> Tree:
        return self.grown.tree

    @property
    def node(self) -> int:
        return self.view.node if self.view.node < len(self.tree) else 0

    def working(self, grown: Grown, node: int) -> Working:
        return self.memory.recall(Working, grown.training, grown.tree, node)

    def score(self, tree: Tree, table: Table) -> float:
        return self.memory.recall(score, tree, table)

    @cached_property
    def repeatable(self) -> Table:
        """The training rows or, if there are too many to grow tree after tree on, a sample of them."""
        cells_a_row = max(len(self.schema.features), self.parts.training.fan_out / 2)
        most = min(MOST_REPEATED_ROWS, max(LEAST_REPEATED_ROWS, int(MOST_REPEATED_CELLS / cells_a_row)))
        return self._keep(Table.at_most, self.parts.training, most)

    def folds(self, recipe: Recipe) -> FoldScores | None:
        if len(self.repeatable) < LEAST_ROWS_TO_DIVIDE:
            return None
        return self.memory.work("Cross-validating", cross_validate, self.repeatable, recipe, self.view.seed)

    def rows(self, positions: np.ndarray) -> pd.DataFrame:
        return self.loaded.frame.iloc[positions]


def current() -> Study:
    return session().scraps["study"]


def settle() -> None:
    """Read the table that the visitor has chosen. If it cannot be used, keep the last one that could, and say why."""
    own = session()
    is_new_file = own.state.upload is not own.sound.upload
    study = Study(own.state, private() if is_new_file else own.memory)
    try:
        with st.spinner("Reading the table…"):
            _ = study.loaded
    except TreevizError as error:
        own.problem, own.refused, own.state = str(error), own.state, own.sound
        study = Study(own.state, own.memory)
    if (own.state.upload, own.state.view.data) != (own.sound.upload, own.sound.view.data):
        own.scraps.clear()
    earlier = own.scraps.get("study")
    if earlier and earlier.parts is not study.parts:
        study.private.forget_small()  # or its entries would keep every earlier version of a large table alive
    own.sound, own.memory, own.scraps["study"] = own.state, study.private, study
