"""A `Study` derives everything that follows from a table and the settings: the parts, the recipe and the tree."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from treeviz.data.table import Table
from treeviz.engine import sizing
from treeviz.engine.editing import edited, root_only
from treeviz.engine.ensembles.fitted import FittedEnsemble
from treeviz.engine.evaluation import MIN_ROWS_TO_DIVIDE, VALIDATION_SHARE, FoldScores, cross_validate, hold_out
from treeviz.engine.fitting import fit
from treeviz.engine.prediction import score
from treeviz.engine.recipes import CART, RECIPES, ManualSplitChoice, Recipe
from treeviz.engine.refitting import refitted
from treeviz.engine.settings import make_recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.engine.tree_edits import TreeEdits, divided
from treeviz.explain.impurity_curves import MAX_CLASSES
from treeviz.explain.leaves import Leaves, rarer_class
from treeviz.explain.report import NodeReport
from treeviz.lazy import cached_property
from treeviz.messages import Text, msg
from treeviz.workspace.derived import opened
from treeviz.workspace.derived.arguments import arguments_of_grow
from treeviz.workspace.derived.captioning import with_names
from treeviz.workspace.derived.second_file import SecondFile, TestFile, as_read, as_test_set
from treeviz.workspace.derived.source import Source
from treeviz.workspace.state.changes import changed
from treeviz.workspace.state.values import AUTO, BOOK_SPLIT, TEST_FILE, HeldOut, Mine
from treeviz.workspace.state.view import VIEW_FIELDS, View
from treeviz.workspace.state.workspace import StartTree, Upload

# These constants limit the work of one request.
MAX_NODES = 4_000
MAX_REPEATED_CELLS = 200_000  # for work that grows many trees
MIN_REPEATED_ROWS, MAX_REPEATED_ROWS = 200, 10_000
LARGE_TABLE, DEFAULT_HELD_OUT = 500, 25
YOUR_TREE = msg("your tree")


@dataclass(frozen=True)
class Parts:
    """`Parts` holds a table's rows, divided into a training set, a validation set and a test set."""

    training: Table
    validation: Table | None  # chooses the pruning, so it is never reported as a test
    test: Table | None


@dataclass(frozen=True)
class Grown:
    """A `Grown` pairs a tree with the training rows and the recipe that explain it."""

    tree: Tree
    training: Training
    origin: Text = ""  # how it was made, if not by the sidebar's settings alone


def _parts(table: Table, test: HeldOut | Table, book_rows: tuple[int, ...], needs_validation: bool, seed: int) -> Parts:
    """Divide a table into its parts. `test` is a percentage to hold out, `BOOK_SPLIT`, or another file's rows."""
    if test == BOOK_SPLIT:
        is_held = np.isin(table.positions + 1, book_rows)
        rest, held = table.take(np.flatnonzero(~is_held)), table.take(np.flatnonzero(is_held))
        return Parts(rest, held, None) if needs_validation else Parts(rest, None, held)
    rest, tested = table, test if isinstance(test, Table) else None
    if isinstance(test, int) and test:
        rest, tested = hold_out(table, test / 100, seed)
    return Parts(*hold_out(rest, VALIDATION_SHARE, seed), tested) if needs_validation else Parts(rest, None, tested)


def _digest_of_rows(test: Table | None) -> str:
    return hashlib.sha256(np.stack([test.positions, test.copies]).tobytes()).hexdigest()[:16] if test else ""


def _recounted(start: StartTree, training: Training, word_pairs: tuple[tuple[str, str], ...]) -> Tree:
    """Return a start tree in the current labels, counted again if the rows or the settings have changed."""
    words, is_same_rows = dict(word_pairs), start.rows == training.table.fingerprint
    schema = training.schema if is_same_rows else start.tree.schema.reworded(words)
    tree = replace(start.tree, schema=schema, recipe=start.tree.recipe.reworded(words))
    is_same = is_same_rows and tree.recipe.unpruned.unguided == training.recipe.unpruned.unguided
    return tree if is_same else refitted(tree, training)


class Study(Source):
    """A `Study` computes on demand whatever a page shows of one state. It never changes that state."""

    @VIEW_FIELDS.after_one
    def varied(self, /, **changes: Any) -> "Study":
        """Return a study of the same workspace under other settings."""
        return Study(replace(self.state, view=changed(self.view, **changes)), self.private)

    @property
    def can_divide(self) -> bool:
        """Tell whether the table has enough rows to hold some out."""
        return self.loaded.table.size >= MIN_ROWS_TO_DIVIDE

    @property
    def book_rows(self) -> tuple[int, ...]:
        """Return the rows that the book holds out, if the table is still the book's."""
        is_intact = self.sample and not self.edits and len(self.loaded.frame) == len(self.original.frame)
        return self.sample.book_validation if self.sample and is_intact else ()

    @cached_property
    def test_file(self) -> TestFile | None:
        """Return the test file, if one has been uploaded and is chosen. It may not suit the table."""
        work = self.state.work
        if not (work.test_file and self.view.test == TEST_FILE):
            return None
        readings = work.test_reading, self.loaded.reading
        file = SecondFile.read(self.private, work.test_file, *readings, self.spellings(self.schema))
        return self.private.pin(as_test_set, file)

    def rows_of_test_file(self, part: Table) -> pd.DataFrame:
        assert self.test_file
        return self.private.pin(as_read, self.test_file.file).iloc[part.positions]

    @property
    def chosen_test(self) -> HeldOut:
        """Return the test set that the visitor chose, or the default if they chose none or theirs is not available."""
        test = self.view.test
        if self.test_file and self.test_file.table:
            return TEST_FILE
        if test in (None, TEST_FILE) or (test == BOOK_SPLIT and not self.book_rows):
            test = DEFAULT_HELD_OUT if self.loaded.table.size >= LARGE_TABLE else 0
        return test if test and self.can_divide else 0

    def has_seen(self, test: HeldOut) -> bool:
        """Tell whether this test set is unfair, because the visitor made their tree with other rows held out."""
        if self.view.unseen is None or not (self.view.cuts or self.view.start) or test in (0, TEST_FILE):
            return False
        parts = self._parts_for(test)
        return parts.test is not None and _digest_of_rows(parts.test) != self.view.unseen

    @property
    def lacks_fair_test(self) -> bool:
        """Tell whether the chosen test set cannot be used, because the visitor's tree has seen its rows."""
        return self.has_seen(self.chosen_test)

    @cached_property
    def held_out(self) -> HeldOut:
        """Return the test set in use: a percentage, `BOOK_SPLIT` or `TEST_FILE`.

        It is 0 if the chosen one is unfair.
        """
        return 0 if self.lacks_fair_test else self.chosen_test

    @property
    def prunings(self) -> list[str]:
        """Return the methods of pruning that suit the table."""
        methods = ["cost_complexity"]
        if self.schema.classes:
            methods += ["pessimistic", "chi_squared"]
        if self.can_divide:
            methods += ["validation_pre", "validation_post"]
        return methods

    @cached_property
    def is_large(self) -> bool:
        """Tell whether the algorithm's full tree has too many leaves to read, whatever the other settings are."""
        recipe = make_recipe(self.schema, self.view.algorithm_for(self.schema))
        return not self.cache.work(msg("Growing the tree"), sizing.is_small, self.loaded.table, recipe)

    @cached_property
    def choices(self) -> View:
        """Return the view with the defaults that depend on the table filled in.

        An upload whose full tree is large gets CART and the size Auto, unless the visitor has chosen otherwise.
        """
        view = replace(self.view, prune=self.view.prune if self.view.prune in ("none", *self.prunings) else None)
        needs_size = (
            view.depth is None and view.leaves is None and not RECIPES[view.algorithm_for(self.schema)].limits_itself
        )
        is_file = view.is_own and not self.state.work.drawing  # a drawing's settings must not change under the brush
        if is_file and (needs_size or view.algorithm is None) and self.is_large:
            return replace(view, algorithm=view.algorithm or CART.algorithm, leaves=AUTO if needs_size else view.leaves)
        return view

    @property
    def is_auto(self) -> bool:
        return self.choices.leaves == AUTO

    @cached_property
    def arguments(self) -> dict[str, object]:
        """Return the arguments that `grow` would need for the sidebar's tree."""
        return arguments_of_grow(self.choices, self.schema)

    @cached_property
    def chosen_recipe(self) -> Recipe:
        """Return the recipe as the sidebar shows it, before Auto has chosen a size."""
        recipe = make_recipe(self.schema, self.choices.algorithm_for(self.schema), **self.arguments)
        return replace(recipe, max_nodes=MAX_NODES, tie_choices=self.view.ties, manual_splits=self._guiding_splits)

    @cached_property
    def auto_size(self) -> sizing.AutoSize | None:
        """Return the size that cross-validation chooses, or None if the size is not Auto."""
        if not self.is_auto:
            return None
        uncut = replace(self.chosen_recipe.unpruned, manual_splits=())  # so that the size stays while a cut is moved
        arguments = self.parts.training, self.repeatable, uncut, self.view.seed
        return self.cache.work(msg("Choosing the size"), sizing.auto_size, *arguments)

    @cached_property
    def recipe(self) -> Recipe:
        """Return the recipe of the sidebar's tree, with the size that Auto has chosen."""
        size = self.auto_size
        return replace(self.chosen_recipe, max_leaf_nodes=size.leaves) if size else self.chosen_recipe

    @property
    def opens_on_rates(self) -> bool:
        """Tell whether the Tree page should begin with the class rates of the leaves.

        It does so for an upload whose first tree predicts no better than guessing, or predicts one class everywhere.
        """
        is_file_with_classes = self.upload and self.schema.classes and not self.state.work.drawing
        if not is_file_with_classes or self.is_shaped_by_hand or self.view.room:
            return False
        if self.auto_size and self.auto_size.finding:
            return self.auto_size.is_no_better_than_guessing
        is_size_open = self.is_auto or (self.view.depth is None and self.view.leaves is None)
        return is_size_open and bool(self.tree.splits) and sizing.has_one_answer(self.tree)

    def _parts_for(self, test: HeldOut | Table) -> Parts:
        needs_validation = self.chosen_recipe.needs_validation or (self.view.validation and self.can_divide)
        return self._cached_table(_parts, self.loaded.table, test, self.book_rows, needs_validation, self.view.seed)

    @cached_property
    def parts(self) -> Parts:
        if self.test_file and self.test_file.table:
            return self._parts_for(self.test_file.table)
        return self._parts_for(self.held_out)

    @property
    def own_test(self) -> Table | None:
        """Return the test rows, unless they come from another file."""
        return None if self.held_out == TEST_FILE else self.parts.test

    @property
    def unseen(self) -> str:
        """Return a digest of the held-out rows, to store with a tree that the visitor makes now."""
        return _digest_of_rows(self.own_test)

    def training(self, recipe: Recipe, table: Table | None = None) -> Training:
        return self.cache.get(Training, self.parts.training if table is None else table, recipe)

    def grow(self, recipe: Recipe, table: Table | None = None) -> Grown:
        training = self.training(recipe, table)
        validation = self.parts.validation if recipe.needs_validation else None
        return Grown(self.cache.work(msg("Growing the tree"), fit, training, validation), training)

    def recounted(self, start: StartTree) -> Grown:
        """Return a stored tree as it stands on the current training rows."""
        training = self.training(self.recipe)
        return Grown(self.private.get(_recounted, start, training, tuple(self.words.items())), training, start.origin)

    def edited_tree(self, grown: Grown, edits: TreeEdits) -> Tree:
        arguments = grown.training, grown.tree, edits, self.parts.validation
        return self.cache.work(msg("Growing the tree"), edited, *arguments) if edits else grown.tree

    def bare_root(self, training: Training) -> Grown:
        return Grown(self.cache.get(root_only, training), training)

    @cached_property
    def _guiding_splits(self) -> tuple[ManualSplitChoice, ...]:
        """Return the manual splits that the search takes in place of its own winners."""
        return () if self.view.start else divided(self.view.cuts)[0]

    @cached_property
    def _later_edits(self) -> TreeEdits:
        """Return the edits that are made after the tree has grown."""
        return self.view.cuts if self.view.start else divided(self.view.cuts)[1]

    @property
    def is_shaped_by_hand(self) -> bool:
        """Tell whether the tree in use ends where the visitor decided, and not only by the sidebar's limits."""
        return bool(self.view.start or self._later_edits)

    @property
    def is_by_hand(self) -> bool:
        """Tell whether the tree in use comes from more than the sidebar's settings."""
        return self.is_shaped_by_hand or self.recipe != self.recipe.unguided

    @property
    def differs_from_algorithm(self) -> bool:
        """Tell whether the visitor has changed the algorithm's tree, by hand or by taking a step of pruning."""
        return self.is_by_hand or self.view.pruned

    @cached_property
    def grown(self) -> Grown:
        """Return the tree in use: the algorithm's, a single leaf or a stored tree, with the visitor's edits."""
        if self.view.start:
            start = self.recounted(self.state.work.trees[self.view.start])
        elif self.view.is_started_empty:
            start = self.bare_root(self.training(self.recipe))
        else:
            start = self.grow(self.recipe)
        origin = YOUR_TREE if self.is_by_hand and (self.view.cuts or not start.origin) else start.origin
        return Grown(self.edited_tree(start, self._later_edits), start.training, origin)

    @property
    def algorithms_recipe(self) -> Recipe:
        """Return the recipe of the algorithm's own tree, which the visitor's tree is compared with."""
        recipe, default = self.recipe.unguided, RECIPES[self.recipe.algorithm]
        if self.view.pruned:
            return replace(recipe, prune=default.prune, ccp_alpha=default.ccp_alpha, cp=default.cp)
        return recipe

    @property
    def _open_alone(self) -> Tree | FittedEnsemble | None:
        file = self.state.workspace.saved_tree
        return self.private.pin(opened.read_model, file.content) if file and Mine.SAVED in self.view.mine else None

    @property
    def saved_tree(self) -> Tree | None:
        """Return the saved tree that is open without its rows, if any. Pages show it in place of the tree in use."""
        return self._open_alone if isinstance(self._open_alone, Tree) else None

    def model_on_table(self, file: Upload) -> opened.OpenedModel:
        found = self.private.pin(opened.read_model, file.content)
        table = self.edited.raw, self.before_renaming, self.schema
        return self.private.pin(opened.on_table, file.name, found, *table, self.roles.target is not None)

    @cached_property
    def opened_model(self) -> opened.OpenedModel | None:
        """Return the fitted model in use, if any: one that waits for its table, or else the table's own."""
        if Mine.SAVED in self.view.mine:
            file = None if self.saved_tree else self.state.workspace.saved_tree
        else:
            file = self.state.work.model if Mine.MODEL in self.view.mine else None
        return self.model_on_table(file) if file else None

    @property
    def tree(self) -> Tree:
        return self.grown.tree

    @property
    def positive(self) -> int | None:
        """Return the position of the class of interest: the chosen one, or else the rarer one."""
        chosen = self.view.positive
        return chosen if chosen is not None and chosen < len(self.schema.classes) else rarer_class(self.loaded.table)

    @property
    def class_mix(self) -> tuple[int, ...]:
        """Return the size of each class in the training rows, or nothing if the curves cannot show that many."""
        return tuple(self.parts.training.class_sizes.tolist()) if 2 <= len(self.schema.classes) <= MAX_CLASSES else ()

    def leaves(self, grown: Grown) -> Leaves:
        leaves = self.cache.get(Leaves.of, grown.tree, self.positive, grown.training.table, self.parts.test)
        return with_names(self, leaves)

    def selected(self, tree: Tree, default: int = 0) -> int:
        """Return the selected node, or `default` if this tree has no such node."""
        return default if self.view.node is None or self.view.node >= len(tree) else self.view.node

    def step(self, last: int, default: int = 0) -> int:
        """Return the view's step, limited to `last`."""
        return default if self.view.step is None else min(self.view.step, last)

    def report(self, grown: Grown, node: int) -> NodeReport:
        return self.cache.get(NodeReport, grown.training, grown.tree, node)

    @property
    def selected_report(self) -> NodeReport:
        return self.report(self.grown, self.selected(self.tree))

    def score(self, tree: Tree, table: Table) -> float:
        return self.cache.get(score, tree, table)

    @cached_property
    def repeatable(self) -> Table:
        """Return the training rows, or a sample of them if there are too many to grow many trees on."""
        cells_per_row = max(len(self.schema.features), self.parts.training.fan_out / 2)
        max_rows = min(MAX_REPEATED_ROWS, max(MIN_REPEATED_ROWS, int(MAX_REPEATED_CELLS / cells_per_row)))
        return self._cached_table(Table.at_most, self.parts.training, max_rows)

    def folds(self, recipe: Recipe) -> FoldScores | None:
        """Cross-validate a recipe, or return None if there are too few rows."""
        if self.repeatable.size < MIN_ROWS_TO_DIVIDE:
            return None
        return self.cache.work(msg("Cross-validating"), cross_validate, self.repeatable, recipe, self.view.seed)
