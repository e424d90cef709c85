"""The public interface. Whatever is offered here must keep working."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.data import dataset
from treeviz.data.matching import Matcher
from treeviz.data.roles import Column, Roles
from treeviz.data.samples import SAMPLES
from treeviz.data.schema import Schema
from treeviz.data.target import Task
from treeviz.data.vectorizing import decoded
from treeviz.draw.folding import fold
from treeviz.draw.picture import Picture
from treeviz.engine import prediction
from treeviz.engine import tree as engine
from treeviz.engine.fitting import fit
from treeviz.engine.settings import make_recipe
from treeviz.engine.training import Training
from treeviz.errors import TreevizError
from treeviz.explain.ranking import gain_table
from treeviz.explain.report import NodeReport
from treeviz.export import saved
from treeviz.export.formats import EXPORTS, Export
from treeviz.export.python_code import python_module
from treeviz.export.rules import outline, rules
from treeviz.export.sql import sql_case
from treeviz.files.reading import Reading
from treeviz.files.sources import File, Source, content_of, read_source
from treeviz.messages import ENGLISH, Text, joined, msg, one_of, quoted, sentences
from treeviz.phrase.document import Block, Bullets, Paragraph, as_html, as_text
from treeviz.phrase.notation import STANDARD, Voice
from treeviz.phrase.report import explanation
from treeviz.phrase.tables import data_summary, frame_grid

MAX_NODES = 255
_CANNOT_EXPLAIN = msg("A saved tree has no rows, so it cannot explain its nodes. Grow it again from its table.")
_CANNOT_DETAIL = msg("A saved tree has no rows, so it cannot draw histograms. Grow it again from its table.")


class _Readable:
    """Shows as text in a terminal and as HTML in a notebook."""

    _voice: Voice

    def _blocks(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        with self._voice.speaking():
            return as_text(self._blocks())

    def _repr_html_(self) -> str:
        with self._voice.speaking():
            return as_html(self._blocks(), with_style=True)


class Dataset(_Readable):
    """A table that is ready to grow trees on. `load` makes one."""

    def __init__(self, loaded: dataset.Dataset) -> None:
        self._loaded, self._voice = loaded, Voice()

    @property
    def frame(self) -> pd.DataFrame:
        """The table as read, with the columns that are ignored. To use a changed copy, load it."""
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
        """What the reader decided, in sentences."""
        with self._voice.speaking():
            return list(map(str, self._loaded.notes))

    def _blocks(self) -> list[Block]:
        return [Paragraph(data_summary(self._loaded)), frame_grid(self.frame, 5), Bullets(self._loaded.notes)]


class Explanation(_Readable):
    """Why a node has its split, or none. `Tree.explain` makes one."""

    def __init__(self, blocks: list[Block]) -> None:
        self._content, self._voice = blocks, Voice()

    def _blocks(self) -> list[Block]:
        return self._content


class Tree:
    """A grown tree. `grow`, `open_tree` and `from_sklearn` make one."""

    def __init__(self, tree: engine.Tree, training: Training | None = None, reading: Reading | None = None) -> None:
        self._tree, self._training, self._reading = tree, training, reading or Reading()

    def _answers(self, rows: Source | Dataset) -> tuple[Floats, pd.Index]:
        matcher = _matcher(rows, self._tree.schema, self._reading)
        blend = prediction.answers(self._tree, matcher.features(self._tree.schema, self._tree.features_used))
        return blend, rows.index if isinstance(rows, pd.DataFrame) else matcher.raw.frame.index

    def predict(self, frame: Source | Dataset) -> pd.Series:
        """A class or a number for each row. Columns match by name, and only those that the tree asks for are needed."""
        blend, index = self._answers(frame)
        schema = self._tree.schema
        return decoded(schema.target, schema.target.decide(blend)).set_axis(index)

    def predict_proba(self, frame: Source | Dataset) -> pd.DataFrame:
        """A column for each class."""
        if not self._tree.schema.classes:
            raise TreevizError(msg("A regression tree gives numbers, not probabilities. Use predict."))
        blend, index = self._answers(frame)
        return pd.DataFrame(blend, index=index, columns=list(self._tree.schema.classes))

    def score(self, frame: Source | Dataset) -> float:
        """Accuracy, or R² for regression, on the rows that have a target."""
        schema = self._tree.schema
        table = _matcher(frame, schema, self._reading).table(schema, self._tree.features_used)
        return prediction.score(self._tree, table)

    def explain(
        self, node: int = 0, feature: str | None = None, *, language: str = ENGLISH, notation: str = STANDARD.name
    ) -> Explanation:
        """A node's candidates, and the arithmetic of its split or of `feature`. `print(tree)` numbers the nodes.

        language: "en" or "zh".
        notation: "standard", or a book's symbols and terms: "lihang", "zhou", "mitchell" or "han".
        """
        with Voice.named(language, notation).speaking():
            return self._explanation(node, feature)

    def _explanation(self, node: int, feature: str | None) -> Explanation:
        if not isinstance(node, Integral) or not 0 <= node < len(self._tree):
            raise TreevizError(
                msg("There is no node {node!r}. Choose one from 0 to {last}.", node=node, last=len(self._tree) - 1)
            )
        report = NodeReport(self._rows(_CANNOT_EXPLAIN), self._tree, int(node))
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

    def _rows(self, refusal: Text) -> Training:
        if self._training is None:
            raise TreevizError(refusal)
        return self._training

    def _picture(self, max_nodes: int | None = MAX_NODES, detailed: bool = False) -> Picture:
        if max_nodes is not None and (not isinstance(max_nodes, Integral) or max_nodes < 1):
            raise TreevizError(
                msg("max_nodes must be a whole number of 1 or more, or None, not {value!r}.", value=max_nodes)
            )
        return Picture(self._tree, fold(self._tree, max_nodes), self._rows(_CANNOT_DETAIL) if detailed else None)

    def to_dot(
        self,
        max_nodes: int | None = MAX_NODES,
        *,
        detailed: bool = False,
        language: str = ENGLISH,
        notation: str = STANDARD.name,
    ) -> str:
        """Graphviz source, folded past `max_nodes`. `detailed` adds a histogram to each split."""
        with Voice.named(language, notation).speaking():
            return self._picture(max_nodes, detailed).dot

    def to_svg(
        self,
        max_nodes: int | None = MAX_NODES,
        *,
        detailed: bool = False,
        language: str = ENGLISH,
        notation: str = STANDARD.name,
    ) -> str:
        """The picture of `to_dot`."""
        with Voice.named(language, notation).speaking():
            return self._picture(max_nodes, detailed).svg

    def to_rules(self, *, language: str = ENGLISH) -> str:
        """One if-then line a leaf."""
        with Voice.named(language).speaking():
            return rules(self._tree)

    def to_python(self, *, language: str = ENGLISH) -> str:
        """A module with `predict(row)` for a dict."""
        with Voice.named(language).speaking():
            return python_module(self._tree)

    def to_sql(self, *, language: str = ENGLISH) -> str:
        """A CASE expression over the column names."""
        with Voice.named(language).speaking():
            return sql_case(self._tree)

    def to_dict(self) -> dict[str, Any]:
        """What `save` writes."""
        return saved.to_dict(self._tree)

    def save(self, path: str | os.PathLike[str]) -> None:
        """As JSON, for `open_tree`."""
        _write(Path(path), saved.to_json(self._tree).encode())

    def export(
        self,
        path: str | os.PathLike[str],
        max_nodes: int | None = MAX_NODES,
        *,
        detailed: bool = False,
        language: str = ENGLISH,
        notation: str = STANDARD.name,
    ) -> None:
        """In the format that the extension names: svg, png, pdf, dot, txt (rules), py, sql or json."""
        with Voice.named(language, notation).speaking():
            _write(Path(path), _export_for(Path(path)).make(self._picture(max_nodes, detailed)))

    def __repr__(self) -> str:
        return outline(self._tree)

    def _repr_svg_(self) -> str:
        return self._picture(63).svg


def _export_for(path: Path) -> Export:
    export = EXPORTS.get(path.suffix[1:].lower())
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


def _matcher(rows: Source | Dataset, schema: Schema, reading: Reading) -> Matcher:
    reading = reading.for_another_file(schema.columns)
    return Matcher(read_source(rows.frame if isinstance(rows, Dataset) else rows, reading), reading)


def _several(items: object) -> tuple[Any, ...]:
    return tuple(items) if isinstance(items, Iterable) and not isinstance(items, str) else (items,)


def _positions(rows: Iterable[int], count: int) -> Ints:
    positions = np.array(_several(rows))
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
    types: Mapping[Column, str | int] | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    header: bool | int | None = None,
    gaps: Iterable[str] | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    merge_spellings: bool | None = None,
    language: str = ENGLISH,
) -> Dataset:
    """Read a sample (by name), a path, a binary file or a DataFrame. What is left out is guessed, and noted.

    target: a column's name or position.
    ignore: None ignores the columns that name a record; a list ignores exactly those columns.
    types: for any column, "number", "date", "category" or a number of bins.
    header: whether the file has one, or its line number.
    gaps: the cells that mean "no value", besides empty ones.
    language: of the notes and errors. "zh" also gives the Chinese textbooks' samples their original labels.
    """
    with Voice.named(language).speaking():
        markers = None if gaps is None else tuple(map(str, _several(gaps)))
        reading = Reading(encoding, separator, sheet, header, markers, decimal, day_first, merge_spellings)
        if not isinstance(types, Mapping | None):
            raise TreevizError(
                msg("types must map columns to types, such as {example}.", example='{"zip": "category"}')
            )
        kinds: dict[Column, str | int] = {**dict.fromkeys(_several(categorical), "category"), **(types or {})}
        roles = Roles(target, task, None if ignore is None else _several(ignore), kinds)
        if isinstance(source, str) and source in SAMPLES:
            sample = SAMPLES[source]
            source = sample.frame(sample.library_labels(language))
            roles = replace(roles, target=-1 if target is None else target)
        return Dataset(dataset.build(read_source(source, reading), reading, roles))


def gains(data: Dataset) -> pd.DataFrame:
    """Each feature's scores at the root, with a branch for each category."""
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
    Settings: criterion, categories, max_depth, max_leaf_nodes, min_samples_split, min_samples_leaf, min_gain,
    class_weight, above_average, root, and prune with ccp_alpha, cp, confidence or validation.
    """
    loaded = _unwrapped(data)
    table = loaded.table if rows is None else loaded.table.take(_positions(rows, len(loaded.table)))
    training = Training(table, make_recipe(table.schema, algorithm, **settings))
    checks = None if validation is None else _matcher(validation, table.schema, loaded.reading).table(table.schema)
    return Tree(fit(training, checks), training, loaded.reading)


def open_tree(path: File) -> Tree:
    """Open what `Tree.save` wrote. It draws and predicts, but has no rows to explain its nodes with."""
    return Tree(saved.from_json(content_of(path)))
