"""This module is the library's public interface. Whatever it offers must keep working."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.console import Printable, for_console
from treeviz.data import dataset
from treeviz.data.feature import Label
from treeviz.data.matching import Matcher, class_position
from treeviz.data.positions import with_training_names
from treeviz.data.roles import COUNT, Column, Roles, Treatment, treatment
from treeviz.data.rows import as_source
from treeviz.data.samples import SAMPLES
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.target import Task
from treeviz.data.vectorizing import decoded
from treeviz.draw.dot import as_dot
from treeviz.draw.folding import fold
from treeviz.draw.layouts import Direction, Layout
from treeviz.draw.picture import Picture
from treeviz.draw.slides import DIRECTIONS, SHAPES, arranged_for
from treeviz.engine import prediction
from treeviz.engine import tree as engine
from treeviz.engine.fitting import fit
from treeviz.engine.settings import make_recipe, require_choice
from treeviz.engine.training import Training
from treeviz.errors import TreevizError
from treeviz.explain.decision_path import DecisionPath, decision_path
from treeviz.explain.leaves import Leaves
from treeviz.explain.ranking import gain_table
from treeviz.explain.report import NodeReport
from treeviz.export import saved
from treeviz.export.formats import EXPORTS, Export, ExportSource
from treeviz.export.page import page
from treeviz.export.python_code import python_module
from treeviz.export.rules import outline, rules
from treeviz.export.sql import sql_case
from treeviz.files.encodings import UNCERTAIN_ENCODING
from treeviz.files.reading import Reading
from treeviz.files.sources import File, Source, content_of, read_source
from treeviz.messages import ENGLISH, Text, current_language, joined, msg, one_of, quoted, sentences
from treeviz.phrase.decision_path import headline, steps
from treeviz.phrase.document import Block, Bullets, Paragraph, as_html, as_text
from treeviz.phrase.leaves import LeafWords
from treeviz.phrase.notation import STANDARD, Locale
from treeviz.phrase.report import explanation
from treeviz.phrase.tables import data_summary, frame_grid

Rows: TypeAlias = "Source | Dataset | Mapping[str, Any] | Sequence[Any] | np.ndarray | pd.Series"

MAX_NODES = 255
NOTEBOOK = 760, 900  # the width and height for a picture in a notebook's cell, in points
_FILE_OPTIONS = ("encoding", "separator", "sheet", "header", "gaps", "decimal", "day_first", "first_year")
_SAVED = msg(
    "A saved tree has no rows, so it cannot explain its nodes or draw histograms. Grow it again from its table."
)


class _Readable:
    """An object of this class shows as text in a terminal, and as HTML in a notebook."""

    _locale: Locale

    def _blocks(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        with self._locale.activated():
            return as_text(self._blocks())

    def __str__(self) -> str:
        return for_console(repr(self))

    def _repr_html_(self) -> str:
        with self._locale.activated():
            return str(as_html(self._blocks(), with_style=True))


class Dataset(_Readable):
    """A dataset is a table that is ready to grow trees on. `load` makes one."""

    def __init__(self, loaded: dataset.Dataset) -> None:
        self._loaded, self._locale = loaded, Locale()

    @property
    def frame(self) -> pd.DataFrame:
        """Return the table as it was read, including its ignored columns. To use a changed copy, load that copy."""
        return self._loaded.frame.copy(deep=False)

    @property
    def target(self) -> str:
        return self._loaded.schema.target.name

    @property
    def task(self) -> Task:
        return self._loaded.schema.task

    @property
    def features(self) -> list[str]:
        return self._loaded.schema.names

    @property
    def notes(self) -> list[str]:
        """Return sentences that say what was decided while the table was read."""
        with self._locale.activated():
            return list(map(str, self._loaded.notes))

    def _blocks(self) -> list[Block]:
        head = frame_grid(self.frame, 5, [self._loaded.schema.target.name])
        return [Paragraph(data_summary(self._loaded)), head, Bullets(self._loaded.notes)]


class Explanation(_Readable):
    """An explanation says why a node has its split, or why a row has its prediction.

    `Tree.explain` and `Tree.explain_row` make one.
    """

    def __init__(self, blocks: list[Block]) -> None:
        self._content, self._locale = blocks, Locale()

    def _blocks(self) -> list[Block]:
        return self._content


class Tree:
    """A `Tree` predicts, explains itself and can be exported. `grow`, `open_tree` and `from_sklearn` make one."""

    def __init__(
        self,
        tree: engine.Tree,
        training: Training | Callable[[], Training] | Text = _SAVED,
        reading: Reading | None = None,
        counted: Table | None = None,
    ) -> None:
        """Wrap one of the engine's trees.

        training: the training rows; or, for a boosted tree, a function that computes them; or the reason why there are
        none.

        counted: the rows to count in the leaves, if the nodes' own numbers are not the means of their rows.
        """
        self._tree, self._training, self._reading, self._counted = tree, training, reading or Reading(), counted

    def _encoded(self, rows: Rows, options: Mapping[str, Any]) -> tuple[Floats, pd.Index]:
        matcher = _matcher(rows, self._tree.schema, self._reading, options)
        x = matcher.features(self._tree.schema, self._tree.features_used)
        matcher.warn()
        return x, rows.index if isinstance(rows, pd.DataFrame) else matcher.raw.frame.index

    def predict(self, frame: Rows, **options: Any) -> pd.Series:
        """Predict a class or a number for each row.

        frame: a table, a dict or a list of dicts, of which only the columns that the tree asks for are needed;
        or an array or list in the order of the features.
        Options for a file, as in `load`: encoding, separator, sheet, header, gaps, decimal, day_first and first_year.
        """
        x, index = self._encoded(frame, options)
        return decoded(self._tree.schema.target.original, prediction.predict(self._tree, x)).set_axis(index)

    def predict_proba(self, frame: Rows, **options: Any) -> pd.DataFrame:
        """Return each row's probabilities, with a column for each class."""
        if not self._tree.schema.classes:
            raise TreevizError(msg("A regression tree gives numbers, not probabilities. Use predict."))
        x, index = self._encoded(frame, options)
        classes = list(self._tree.schema.original.classes)
        return pd.DataFrame(prediction.answers(self._tree, x), index=index, columns=classes)

    def apply(self, rows: Rows, **options: Any) -> pd.Series:
        """Return the node in which each row ends. For a row that a missing value divides, its heaviest part counts."""
        x, index = self._encoded(rows, options)
        return pd.Series(prediction.end_nodes(self._tree, x), index, name="node")

    def score(self, frame: Rows, **options: Any) -> float:
        """Return the accuracy, or R² for regression, on the rows that have a target."""
        return prediction.score(self._tree, self._table(frame, options))

    def _table(self, rows: Rows, options: Mapping[str, Any]) -> Table:
        schema = self._tree.schema
        matcher = _matcher(rows, schema, self._reading, options)
        table = matcher.table(schema, self._tree.features_used)
        matcher.warn()
        return table

    def _leaves(self, positive: Label | None, test: "Rows | None" = None, **options: Any) -> Leaves:
        training = self._counted if isinstance(self._training, Text) else self._rows().table
        position = None if positive is None else class_position(self._tree.schema.target, positive)
        return Leaves.of(self._tree, position, training, None if test is None else self._table(test, options))

    def leaves(
        self, rows: "Rows | None" = None, positive: Label | None = None, *, language: str = ENGLISH, **options: Any
    ) -> pd.DataFrame:
        """Return a table with a line for each leaf, by node number, that gives its rule, rows and prediction.

        For classes it also has the rate, lift and captured share of `positive`, which is the rarer class unless it is
        given. For numbers it has the mean and the spread.
        rows: the rows to count in place of the training rows, each where `apply` puts it. They need the target.
        """
        with Locale.named(language).activated():
            found = self._leaves(positive, rows, **options)
            if found.is_by_weight and rows is None:
                raise TreevizError(
                    msg("This tree holds its rows' weights, and not their number. Give the rows to count.")
                )
            if not found.has_levels and rows is None:
                raise TreevizError(msg("This tree's numbers are not the means of its rows. Give the rows to count."))
            return LeafWords(replace(found, has_levels=True)).frame(found.tallies[-1])

    def _path(self, row: Rows) -> DecisionPath:
        x, _ = self._encoded(row, {})
        if x.shape[1] != 1:
            raise TreevizError(msg("Give one row, not {count:,}.", count=x.shape[1]))
        return decision_path(self._tree, x[:, 0])

    def explain_row(self, row: Rows, *, language: str = ENGLISH, notation: str = STANDARD.name) -> Explanation:
        """Explain one row's prediction, with each step of its path down the tree."""
        with Locale.named(language, notation).activated():
            path = self._path(row)
            return Explanation([Paragraph(headline(path)), steps(path, max_steps=None)])

    def explain(
        self, node: int = 0, feature: str | None = None, *, language: str = ENGLISH, notation: str = STANDARD.name
    ) -> Explanation:
        """Show a node's candidates, and the arithmetic of its split or of `feature`. `print(tree)` numbers the nodes.

        language: "en" or "zh".
        notation: "standard", or a book's symbols and terms: "lihang", "zhou", "mitchell" or "han".
        """
        with Locale.named(language, notation).activated():
            return self._explanation(node, feature)

    def _explanation(self, node: int, feature: str | None) -> Explanation:
        if not isinstance(node, Integral) or not 0 <= node < len(self._tree):
            raise TreevizError(
                msg("There is no node {node!r}. Choose one from 0 to {last}.", node=node, last=len(self._tree) - 1)
            )
        report = NodeReport(self._rows(), self._tree, int(node))
        best_splits = {self._tree.schema.names[position]: split for position, split in report.best_splits.items()}
        if feature is not None and feature not in best_splits:
            others = (
                msg("Choose {features}.", features=one_of(map(quoted, best_splits), 12))
                if best_splits
                else msg("No feature does.")
            )
            raise TreevizError(
                sentences(msg("{feature} offers no split at node {node}.", feature=quoted(feature), node=node), others)
            )
        return Explanation(
            explanation(report, list(best_splits.values())[:1] if feature is None else [best_splits[feature]])
        )

    def _rows(self) -> Training:
        if isinstance(self._training, Text):
            raise TreevizError(self._training)
        return self._training() if callable(self._training) else self._training

    def _histogram_rows(self, detailed: bool | None) -> Training | None:
        """Return the training rows for the histograms. If they are unknown, that is an error only with `detailed`."""
        if detailed is not None:
            return self._rows() if detailed else None
        with suppress(TreevizError):
            return self._rows()
        return None

    def _picture(
        self, max_nodes: int | None = MAX_NODES, detailed: bool | None = None, row: "Rows | None" = None
    ) -> Picture:
        if max_nodes is not None and (not isinstance(max_nodes, Integral) or max_nodes < 1):
            raise TreevizError(
                msg("max_nodes must be a whole number of 1 or more, or None, not {value!r}.", value=max_nodes)
            )
        lit = () if row is None else self._path(row).parts
        return Picture(self._tree, fold(self._tree, max_nodes, lit), self._histogram_rows(detailed), lit=lit)

    def to_dot(
        self,
        max_nodes: int | None = MAX_NODES,
        *,
        detailed: bool | None = None,
        row: "Rows | None" = None,
        language: str = ENGLISH,
        notation: str = STANDARD.name,
    ) -> str:
        """Return Graphviz source, folded past `max_nodes`. `detailed` adds histograms, and `row` lights its path."""
        with Locale.named(language, notation).activated():
            return as_dot(self._picture(max_nodes, bool(detailed), row))

    def to_svg(
        self,
        max_nodes: int | None = MAX_NODES,
        *,
        detailed: bool | None = None,
        row: "Rows | None" = None,
        language: str = ENGLISH,
        notation: str = STANDARD.name,
    ) -> str:
        """Return the tree's picture. It has histograms if the rows are known, unless `detailed` is False."""
        with Locale.named(language, notation).activated():
            return self._picture(max_nodes, detailed, row).svg

    def to_html(self, *, positive: Label | None = None, test: "Rows | None" = None, language: str = ENGLISH) -> str:
        """Return the interactive page that `export` writes as html. A notebook shows it, ready to use."""
        with Locale.named(language).activated():
            leaves = self._leaves(positive, test)
            return page(replace(self._picture(), leaves=None if positive is None and test is None else leaves), leaves)

    def to_rules(self, *, language: str = ENGLISH) -> str:
        """Return one if-then line for each leaf."""
        with Locale.named(language).activated():
            return Printable(rules(self._tree))

    def to_python(self, *, language: str = ENGLISH) -> str:
        """Return the source of a Python module, whose `predict(row)` takes a dict."""
        with Locale.named(language).activated():
            return python_module(self._tree)

    def to_sql(self, *, dialect: str = "standard", language: str = ENGLISH) -> str:
        """Return a CASE expression for "postgresql", "sqlite", both of them ("standard"), "mysql" or "mariadb"."""
        with Locale.named(language).activated():
            return sql_case(self._tree, dialect)

    def to_dict(self) -> dict[str, Any]:
        """Return the data that `save` writes."""
        return saved.to_dict(self._tree)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the tree as JSON, which `open_tree` reads."""
        _write(Path(path), saved.to_json(self._tree).encode())

    def export(
        self,
        path: str | os.PathLike[str],
        max_nodes: int | None = MAX_NODES,
        *,
        detailed: bool | None = None,
        row: "Rows | None" = None,
        language: str = ENGLISH,
        notation: str = STANDARD.name,
        shape: str | None = None,
        direction: str | None = None,
        positive: Label | None = None,
        test: "Rows | None" = None,
        title: str = "",
    ) -> None:
        """Write the format that the extension names: svg, png, pdf, html, dot, txt (rules), py, sql, mysql.sql or json.

        shape: "slide" (16:9) or "page" (A4). The tree is folded if it must be, to stay readable.
        direction: "down" or "right". On a slide or a page, the default is whichever fits better.
        positive, test: with either, the leaves show their rates or means, and a slide or a page lists the top three.
        title: the heading of a slide, a page or the html.
        """
        with Locale.named(language, notation).activated():
            require_choice(msg("shape"), shape, (None, *SHAPES))
            require_choice(msg("direction"), direction, (None, *DIRECTIONS))
            leaves = cache(lambda: self._leaves(positive, test))
            picture = replace(
                self._picture(max_nodes, detailed, row),
                layout=Layout(Direction[(direction or "down").upper()]),
                leaves=None if positive is None and test is None else leaves(),
            )
            _write(Path(path), _export_for(Path(path)).make(ExportSource(picture, leaves, shape, direction, title)))

    def __repr__(self) -> str:
        return outline(self._tree)

    def __str__(self) -> str:
        return for_console(repr(self))

    def _repr_svg_(self) -> str:
        return arranged_for(self._picture(63), NOTEBOOK).svg


def _export_for(path: Path) -> Export:
    endings = ("".join(path.suffixes[-count:])[1:].lower() for count in (2, 1))
    export = next((EXPORTS[ending] for ending in endings if ending in EXPORTS), None)
    if export is None:
        fault = msg("Cannot tell a format from {path}. End it in one of: {endings}.")
        raise TreevizError(fault.given(path=quoted(path), endings=joined(EXPORTS)))
    return export


def _write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise TreevizError(
            msg("Cannot write {path}: {reason}. Choose another path.", path=quoted(path), reason=error.strerror)
        ) from None


def _matcher(rows: Rows, schema: Schema, training: Reading, options: Mapping[str, Any]) -> Matcher:
    for name in options:
        require_choice(msg("option"), name, _FILE_OPTIONS)
    schema = schema.original
    own = Reading(**{**options, "gaps": _markers(options.get("gaps"))}, language=training.language)
    reading = training.for_another_file(schema.columns, own)
    raw = read_source(rows.frame if isinstance(rows, Dataset) else as_source(rows, schema.names), reading)
    if raw.doubtful_encoding:  # a prediction has no notes, so this is a warning
        warnings.warn(str(UNCERTAIN_ENCODING.given(encoding=raw.doubtful_encoding)), UnicodeWarning, stacklevel=4)
    return Matcher(with_training_names(raw, schema), reading)


def _markers(gaps: object) -> tuple[str, ...] | None:
    return None if gaps is None else tuple(map(str, _as_tuple(gaps)))


def _as_tuple(items: object) -> tuple[Any, ...]:
    """Return the items as a tuple. A string or any other single value becomes a tuple of one."""
    return tuple(items) if isinstance(items, Iterable) and not isinstance(items, str) else (items,)


def _positions(rows: Iterable[int], count: int) -> Ints:
    positions = np.array(_as_tuple(rows))
    if positions.dtype.kind not in "iu" or not 0 <= positions.min() <= positions.max() < count:
        raise TreevizError(msg("rows must list positions from 0 to {last}.", last=count - 1))
    return positions


def _unwrapped(data: Dataset) -> dataset.Dataset:
    if not isinstance(data, Dataset):
        raise TreevizError(
            msg("Expected what treeviz.load returns, not a {kind}. Load the table first.", kind=type(data).__name__)
        )
    return data._loaded


def load(
    source: Source,
    target: Column | None = None,
    task: Task | None = None,
    categorical: Iterable[Column] = (),
    ignore: Iterable[Column] | None = None,
    *,
    count: Column | None = None,
    types: Mapping[Column, str | int | Sequence[Label] | Mapping[str, Sequence[float]]] | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    header: bool | int | None = None,
    gaps: Iterable[str] | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    first_year: int | None = None,
    merge_spellings: bool | None = None,
    language: str = ENGLISH,
) -> Dataset:
    """Read a sample (by name), a path, a binary file or a DataFrame. What is left out is guessed, and noted.

    target: a column's name or position.
    ignore: None ignores the columns that name a record; a list ignores exactly those columns.
    count: the column that says how many rows each line stands for.
    types: for any column, "number", "date", "time", "category", a number of bins, their edges as {"edges": [5, 10]},
    or its categories in their order.
    header: whether the file has one, or its line number.
    gaps: the cells that mean "no value", besides empty ones.
    first_year: the earliest that a year of two digits may be.
    language: the language of the notes and errors. "zh" also takes text that is not Unicode as GB18030, and gives a
    sample its Chinese labels.
    """
    with Locale.named(language).activated():
        layout = encoding, separator, sheet, header
        reading = Reading(
            *layout, _markers(gaps), decimal, day_first, merge_spellings, current_language(), (), first_year
        )
        if not isinstance(types, Mapping | None):
            raise TreevizError(
                msg("types must map columns to types, such as {example}.", example='{"zip": "category"}')
            )
        kinds: dict[Column, Treatment] = dict.fromkeys(_as_tuple(categorical), "category")
        kinds |= {column: treatment(kind) for column, kind in (types or {}).items()}
        if count is not None:
            kinds[count] = COUNT
        roles = Roles(target, task, None if ignore is None else _as_tuple(ignore), kinds)
        if isinstance(source, str) and source in SAMPLES:
            sample = SAMPLES[source]
            source = sample.frame(language)
            roles = sample.roles(roles, list(source.columns), language)
        raw = read_source(source, reading)
        roles.check_positions(list(raw.frame.columns))
        return Dataset(dataset.build(raw, reading, roles))


def gains(data: Dataset) -> pd.DataFrame:
    """Score each feature at the root, with a branch for each category."""
    return gain_table(_unwrapped(data).table)


def grow(
    data: Dataset,
    algorithm: str = "cart",
    *,
    rows: Iterable[int] | None = None,
    validation: Source | Dataset | None = None,
    **settings: Any,
) -> Tree:
    """Grow a tree by "id3", "c45", "cart", "j48" or "rpart".

    rows: the positions in `data.frame` to grow on, if not all.
    Settings: criterion, categories, max_depth, max_leaf_nodes, min_samples_split, min_samples_leaf,
    min_weight_fraction_leaf, min_gain, class_weight, above_average, root, and prune with ccp_alpha, cp, confidence or
    validation.
    """
    loaded = _unwrapped(data)
    table = loaded.table if rows is None else loaded.table.take(_positions(rows, len(loaded.table)))
    training = Training(table, make_recipe(table.schema, algorithm, **settings))
    checks = None if validation is None else _matcher(validation, table.schema, loaded.reading, {}).table(table.schema)
    return Tree(fit(training, checks), training, loaded.reading)


def open_tree(path: File) -> Tree:
    """Open what `Tree.save` wrote. It draws and predicts, but has no rows to explain its nodes with."""
    return Tree(saved.from_json(content_of(path)))
