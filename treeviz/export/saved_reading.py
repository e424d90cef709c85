"""This module builds a tree from its saved form, and refuses one that is damaged.

msgspec checks the type and range of each value. The functions here check that the values agree with one another. Every
refusal names the place of the fault as a path into the JSON, such as `nodes[3].weight`.
"""

import json
import re
from dataclasses import replace
from typing import Any, TypeVar

import msgspec
import numpy as np

from treeviz.data.costs import checked_costs
from treeviz.data.feature import EPOCH, CellFormat, Feature
from treeviz.data.schema import Schema
from treeviz.data.target import Target
from treeviz.engine.recipes import Recipe, recipes_for
from treeviz.engine.settings import SETTINGS, make_recipe
from treeviz.engine.splits import Intervals, Partition, Presence, Split, Threshold
from treeviz.engine.surrogates import Surrogate
from treeviz.engine.tree import Node, Tree
from treeviz.errors import TreevizError
from treeviz.export.programs import with_names_of
from treeviz.export.saved_format import (
    MAX_NUMBER,
    Category,
    ColumnRecord,
    EnsembleRecord,
    MemberRecord,
    NodeRecord,
    Number,
    SurrogateRecord,
    TreeRecord,
)
from treeviz.files.dates import Calendar
from treeviz.messages import Text, msg, quoted, sentences

Value = TypeVar("Value")
AnyFeature = TypeVar("AnyFeature", bound=Feature)

_MIN_SECONDS, _MAX_SECONDS = (EPOCH.min - EPOCH).total_seconds(), (EPOCH.max - EPOCH).total_seconds() - 1
_WEIGHT_TOLERANCE = 1e-6

_MISSING = msg("A value is missing there.")
INVALID = msg("The value there has the wrong type, or is not allowed.")
_UNEVEN_WEIGHTS = msg("The weights of its children do not add up to its own.")
_SAME_NAME = msg("Two features have the same name.")


def _damaged(place: str, fault: Text) -> TreevizError:
    where = msg("The saved tree is damaged at {place}.", place=place)
    return TreevizError(sentences(where, fault, msg("Save the tree again.")))


def require(condition: bool, place: str, fault: Text) -> None:
    if not condition:
        raise _damaged(place, fault)


def _required(value: Value | None, place: str) -> Value:
    if value is None:
        raise _damaged(place, _MISSING)
    return value


def _refusal(error: msgspec.ValidationError) -> TreevizError:
    """Reword msgspec's error, which is in English and gives the place of the fault only within its text."""
    path = re.search(r"`\$\.([^`]*)`$", str(error))
    place = path[1].removesuffix("[...]") if path else ""
    missing = re.match(r"Object.*required field `(\w+)`", str(error))
    if missing:
        return _damaged(f"{place}.{missing[1]}".removeprefix("."), _MISSING)
    return _damaged(place, INVALID)


def _migrate_strays(column: ColumnRecord) -> None:
    """Migrate a column of format 3 or 4. Its `strays` were cells that were taken as missing, as its `gaps` are."""
    if column.strays:
        column.gaps = [*(column.gaps or []), *column.strays]


def _cell_format(record: ColumnRecord) -> CellFormat:
    return CellFormat(
        decimal=record.decimal or ".",
        unit=record.unit or "",
        calendar=Calendar(record.day_first, record.first_year, record.zone),
        in_minutes=record.in_minutes,
        gaps=None if record.gaps is None else tuple(record.gaps),
        markers=tuple(record.markers),
        open_ends=tuple(record.open_ends.items()),
        spellings=tuple(record.spellings.items()),
        drops_text=record.drops_text,
        is_verbatim=record.verbatim,
        takes_booleans=record.booleans,
    )


def _feature(record: ColumnRecord, place: str) -> Feature:
    labels, edges = record.categories or [], record.edges or []
    if labels:
        require(record.kind == "category", f"{place}.kind", msg("A column of this type has no categories."))
        require(all(isinstance(k, str) or abs(k) <= MAX_NUMBER for k in labels), f"{place}.categories", INVALID)
        require(len(set(labels)) == len(labels), f"{place}.categories", msg("A category is listed twice."))
    if edges:
        do_fit = len(edges) == len(labels) - 1 and edges == sorted(edges)
        require(do_fit, f"{place}.edges", msg("The edges do not fit the bins."))
    return Feature(
        name=record.name,
        kind=record.kind,
        categories=tuple(labels),
        edges=tuple(edges),
        cell_format=_cell_format(record),
        names_missing=record.names_missing,
        span=(record.span[0], record.span[1]) if record.span else None,
        is_ordinal=record.ordered,
        whole=(record.whole[0], record.whole[1]) if record.whole and record.kind == "number" else None,
    )


def _with_costs(target: Target, costs: list[list[float]]) -> Target:
    require({len(costs), *map(len, costs)} == {len(target.categories)}, "target.costs", INVALID)
    try:
        return target.with_costs(checked_costs(target, np.array(costs)))
    except TreevizError as error:
        raise _damaged("target.costs", error.message) from None


def original_schema(record: TreeRecord | EnsembleRecord) -> Schema:
    """Return the columns under the names that their file has."""
    features = tuple(_feature(column, f"features[{k}]") for k, column in enumerate(record.features))
    target = Target.from_feature(_feature(record.target, "target"))
    require(bool(target.categories) or not target.is_categorical, "target.categories", _MISSING)
    schema = Schema(features, _with_costs(target, record.target.costs) if record.target.costs else target)
    require(len(set(schema.names)) == len(features), "features", _SAME_NAME)
    return schema


def _renamed(feature: AnyFeature, record: ColumnRecord, place: str) -> AnyFeature:
    if record.renamed is None:
        return feature
    name = feature.name if record.renamed.name is None else record.renamed.name
    labels = feature.categories if record.renamed.categories is None else tuple(record.renamed.categories)
    do_fit = len(set(labels)) == len(labels) == len(feature.categories)
    require(do_fit, f"{place}.renamed.categories", msg("The new names do not fit the column's categories."))
    return feature.renamed(name, labels)


def renamed_schema(original: Schema, record: TreeRecord | EnsembleRecord) -> Schema:
    """Return the columns under the user's own names."""
    features = tuple(_renamed(each, record.features[k], f"features[{k}]") for k, each in enumerate(original.features))
    schema = replace(original, features=features, target=_renamed(original.target, record.target, "target"))
    require(len(set(schema.names)) == len(features), "features", _SAME_NAME)
    return schema


class NodeReader:
    """A saved node names its features and categories. This reader turns those names into positions in a schema."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.positions = {name: position for position, name in enumerate(schema.names)}
        self.codes = [{label: code for code, label in enumerate(each.categories)} for each in schema.features]

    def _position(self, name: str, place: str) -> int:
        if name not in self.positions:
            raise _damaged(place, msg("The tree has no feature {name}.", name=quoted(name)))
        return self.positions[name]

    def _code(self, position: int, label: Category, place: str) -> int:
        if label not in self.codes[position]:
            as_written = label if isinstance(label, str) else json.dumps(label)
            raise _damaged(place, msg("The feature has no category {name}.", name=quoted(as_written)))
        return self.codes[position][label]

    def _threshold(self, record: NodeRecord | SurrogateRecord, position: int, place: str) -> Threshold:
        value = _required(record.threshold, f"{place}.threshold")
        shown, slack = _required(record.shown, f"{place}.shown"), _required(record.slack, f"{place}.slack")
        split = Threshold(position, value, shown, slack, is_strict=record.strict)
        self._check_range(position, split.bound, f"{place}.threshold")
        self._check_range(position, shown, f"{place}.shown")
        return split

    def _check_range(self, position: int, value: float, place: str) -> None:
        is_date = self.schema.features[position].is_date
        low, high = (_MIN_SECONDS, _MAX_SECONDS) if is_date else (-MAX_NUMBER, MAX_NUMBER)
        require(low <= value <= high, place, INVALID)

    def _intervals(self, values: list[float], position: int, place: str) -> Intervals:
        require(values == sorted(set(values)), place, INVALID)
        for value in values:
            self._check_range(position, value, place)
        return Intervals(position, tuple(Threshold(position, value, value) for value in values))

    def _partition(
        self, record: NodeRecord | SurrogateRecord, position: int, place: str, missing: int | None
    ) -> Partition:
        has_rest, at_groups = _required(record.rest, f"{place}.rest"), f"{place}.categories"
        labels = _required(record.categories, at_groups)
        groups = [tuple(self._code(position, label, at_groups) for label in group) for group in labels]
        named = groups[:-1] if has_rest else groups
        require(any(named) and all(group or k == missing for k, group in enumerate(named)), at_groups, _MISSING)
        require(len(set().union(*groups)) == sum(map(len, groups)), at_groups, msg("A category is listed twice."))
        return Partition(position, tuple(named), has_rest, missing)

    def _split(self, record: NodeRecord, place: str) -> Split:
        position = self._position(_required(record.feature, f"{place}.feature"), f"{place}.feature")
        require(record.missing is None or record.missing < len(record.children), f"{place}.missing", INVALID)
        if record.presence:
            return Presence(position)
        if self.schema.features[position].is_categorical:
            return self._partition(record, position, place, record.missing)
        if record.thresholds:
            require((record.missing or 0) <= len(record.thresholds) + 1, f"{place}.missing", INVALID)
            return replace(self._intervals(record.thresholds, position, f"{place}.thresholds"), missing=record.missing)
        return replace(self._threshold(record, position, place), missing=record.missing)

    def _surrogate(self, record: SurrogateRecord, branches: int, place: str) -> Surrogate:
        position = self._position(record.feature, f"{place}.feature")
        is_categorical = self.schema.features[position].is_categorical
        split = (
            self._partition(record, position, place, None)
            if is_categorical
            else self._threshold(record, position, place)
        )
        require(split.branches == branches == 2, place, INVALID)
        return Surrogate(split, record.reversed, record.agreement, record.adjusted)

    def _answer_and_spread(self, record: NodeRecord, place: str) -> tuple[tuple[float, ...], float]:
        if self.schema.classes:
            shares = _required(record.probabilities, f"{place}.probabilities")
            do_fit = len(shares) == len(self.schema.classes) and abs(sum(shares) - 1) < _WEIGHT_TOLERANCE
            require(do_fit, f"{place}.probabilities", msg("Each class needs a probability, and their sum must be 1."))
            return tuple(shares), 0.0
        if isinstance(record.prediction, str | bool) or abs(record.prediction) > MAX_NUMBER:
            raise _damaged(f"{place}.prediction", INVALID)
        return (float(record.prediction),), _required(record.spread, f"{place}.spread")

    def node(self, record: NodeRecord, place: str) -> Node:
        answer, spread = self._answer_and_spread(record, place)
        if not record.children:
            return Node(record.rows, record.weight, answer, spread, record.reason)
        split, children = self._split(record, place), tuple(record.children)
        require(split.branches == len(children), f"{place}.children", msg("Each branch needs exactly one child."))
        ties = tuple(self._position(name, f"{place}.ties") for name in _required(record.ties, f"{place}.ties"))
        node = Node(record.rows, record.weight, answer, spread, record.reason, split, children, ties)
        if record.surrogates is None:
            return node
        listed = enumerate(record.surrogates)
        return node._replace(
            surrogates=tuple(self._surrogate(each, split.branches, f"{place}.surrogates[{k}]") for k, each in listed)
        )


def _check_structure(nodes: tuple[Node, ...], place: str) -> None:
    """Check that each node but the root has exactly one parent, which comes before it, and that the weights agree."""
    no_tree, orphans = msg("The nodes do not form a tree."), set(range(1, len(nodes)))
    require(nodes[0].weight > 0, f"{place}[0].weight", msg("The root has no rows."))
    for index, node in enumerate(nodes):
        for child in node.children:
            require(child > index and child in orphans, f"{place}[{index}].children", no_tree)
            orphans.remove(child)
        if node.children:
            require((node.surrogates is None) == (nodes[0].surrogates is None), f"{place}[{index}].surrogates", INVALID)
            total = sum(nodes[child].weight for child in node.children)
            require(0 < total <= node.weight * (1 + _WEIGHT_TOLERANCE), f"{place}[{index}]", _UNEVEN_WEIGHTS)
    if orphans:
        raise _damaged(f"{place}[{min(orphans)}]", no_tree)


def _recipe_if_valid(schema: Schema, algorithm: str, settings: dict[str, Any]) -> Recipe | None:
    try:
        if isinstance(settings.get("class_weight"), list):
            pairs = msgspec.convert(settings["class_weight"], list[tuple[Category, Number]])
            settings = settings | {"class_weight": dict(pairs)}
        return make_recipe(schema, algorithm, **settings)
    except (TreevizError, msgspec.ValidationError, OverflowError):
        return None


def _recipe(schema: Schema, record: TreeRecord | MemberRecord, place: str) -> Recipe:
    require(record.algorithm in recipes_for(schema.task), f"{place}algorithm", INVALID)
    require(all(name in SETTINGS for name in record.settings), f"{place}settings", INVALID)
    recipe = _recipe_if_valid(schema, record.algorithm, record.settings)
    if recipe:
        return recipe
    # The engine's refusals speak of Python's arguments. The setting at fault is the one without which the rest hold.
    for suspect in record.settings:
        others = {name: value for name, value in record.settings.items() if name != suspect}
        if _recipe_if_valid(schema, record.algorithm, others):
            raise _damaged(f"{place}settings.{suspect}", INVALID)
    raise _damaged(f"{place}settings", INVALID)


def converted(document: dict[str, Any], kind: type[Value]) -> Value:
    try:
        return msgspec.convert(document, kind)
    except msgspec.ValidationError as error:
        raise _refusal(error) from None


def read_nodes(reader: NodeReader, record: TreeRecord | MemberRecord, place: str = "") -> Tree:
    """Build a tree under the names of its file. `place` is the path to the record, with a dot after it."""
    nodes = tuple(reader.node(node, f"{place}nodes[{index}]") for index, node in enumerate(record.nodes))
    _check_structure(nodes, f"{place}nodes")
    recipe = _recipe(reader.schema, record, place)
    return Tree(reader.schema, recipe, nodes, record.fractional_weights, record.statistic)


def read_tree(document: dict[str, Any]) -> Tree:
    """Build the tree that a parsed JSON document describes."""
    record = converted(document, TreeRecord)
    for column in (record.target, *record.features):
        _migrate_strays(column)
    schema = replace(original_schema(record), width=record.width, count=record.count)
    tree = read_nodes(NodeReader(schema), record)
    return with_names_of(renamed_schema(schema, record), tree)
