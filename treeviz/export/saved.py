"""This module saves a tree as JSON, without its training rows, and opens such a file again."""

import json
from collections.abc import Container
from typing import Any, assert_never

import msgspec
import numpy as np
from msgspec.structs import asdict, replace

from treeviz.data.feature import Feature
from treeviz.data.schema import Schema
from treeviz.engine.settings import SETTINGS
from treeviz.engine.splits import Intervals, Partition, Presence, Split, Threshold
from treeviz.engine.surrogates import Surrogate
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.export.programs import with_original_names
from treeviz.export.saved_format import (
    FORMAT,
    ColumnRecord,
    MemberRecord,
    NodeRecord,
    RenamingRecord,
    SurrogateRecord,
    TreeRecord,
)
from treeviz.export.saved_reading import read_tree
from treeviz.messages import msg


def _renaming_record(column: Feature, with_categories: bool) -> RenamingRecord | None:
    """Return the user's names for a column, or None if they are the same as the file's."""
    record = RenamingRecord()
    if column.name != column.original.name:
        record.name = column.name
    if with_categories and column.categories != column.original.categories:
        record.categories = list(map(str, column.categories))
    return None if record == RenamingRecord() else record


def _column_record(column: Feature) -> ColumnRecord:
    original, cells = column.original, column.cell_format
    return ColumnRecord(
        name=original.name,
        kind=original.kind,
        categories=list(original.categories),
        edges=list(original.edges),
        decimal="," if cells.decimal == "," else ".",
        unit=cells.unit,
        day_first=cells.calendar.day_first,
        first_year=cells.calendar.first_year,
        zone=cells.calendar.zone,
        in_minutes=bool(cells.in_minutes),
        gaps=None if cells.gaps is None else list(cells.gaps),
        markers=list(cells.markers),
        open_ends=dict(cells.open_ends),
        spellings=dict(cells.spellings),
        drops_text=bool(cells.drops_text),
        verbatim=bool(cells.is_verbatim),
        booleans=bool(cells.takes_booleans),
        names_missing=bool(original.names_missing),
        span=list(original.span) if original.span else None,
        ordered=bool(original.is_ordinal),
        whole=list(original.whole) if original.whole else None,
        renamed=_renaming_record(column, with_categories=True),
    )


def _unused_column_record(column: Feature) -> ColumnRecord:
    """Store only the name and type of a column that no split uses. They place the values of a row without names."""
    return ColumnRecord(column.original.name, column.kind, renamed=_renaming_record(column, with_categories=False))


def _split_fields(schema: Schema, split: Split) -> dict[str, Any]:
    """Return the keys that hold a split, in a node's record or a surrogate's."""
    feature = schema.features[split.feature]
    fields = {"feature": feature.name}
    match split:
        case Presence():
            return fields | {"presence": True}
        case Threshold():
            return fields | {
                "threshold": split.value,
                "shown": split.shown,
                "slack": split.slack,
                "strict": split.is_strict,
            }
        case Intervals():
            return fields | {"thresholds": [cut.value for cut in split.cuts]}
        case Partition():
            groups = list(split.groups)
            if split.has_rest:
                groups.append(tuple(sorted(set(range(len(feature.categories))).difference(*groups))))
            labels = [[feature.categories[code] for code in group] for group in groups]
            return fields | {"categories": labels, "rest": split.has_rest}
        case _:
            assert_never(split)


def _surrogate_record(schema: Schema, surrogate: Surrogate) -> SurrogateRecord:
    split, is_reversed, agreement, adjusted = surrogate
    return SurrogateRecord(agreement=agreement, adjusted=adjusted, reversed=is_reversed, **_split_fields(schema, split))


def _node_record(tree: Tree, index: int) -> NodeRecord:
    node, schema = tree.nodes[index], tree.schema
    record = NodeRecord(
        rows=node.rows,
        weight=node.weight,
        prediction=tree.prediction(index),
        probabilities=list(node.answer) if schema.classes else None,
        spread=None if schema.classes else node.spread,
        reason=node.reason,
        children=list(node.children),
    )
    if node.split is None:
        return record
    record.ties = [schema.features[feature].name for feature in node.ties]
    if node.surrogates is not None:
        record.surrogates = [_surrogate_record(schema, each) for each in node.surrogates]
    return replace(record, missing=node.split.missing, **_split_fields(schema, node.split))


def column_records(schema: Schema, used: Container[int]) -> tuple[ColumnRecord, list[ColumnRecord]]:
    """Return the records of the target and of the features."""
    features = enumerate(schema.features)
    target = replace(_column_record(schema.target), costs=[*map(list, schema.target.costs)] or None)
    return target, [
        _column_record(feature) if index in used else _unused_column_record(feature) for index, feature in features
    ]


def member_record(tree: Tree) -> MemberRecord:
    """Return the record of a tree without its columns."""
    original = with_original_names(tree)
    settings = {name: getattr(original.recipe, name) for name in SETTINGS}
    if isinstance(original.recipe.class_weight, tuple):
        settings["class_weight"] = [list(pair) for pair in original.recipe.class_weight]
    nodes = [_node_record(original, index) for index in range(len(tree))]
    return MemberRecord(tree.recipe.algorithm, settings, nodes, bool(tree.has_fractional_weights), tree.statistic)


def _tree_record(tree: Tree) -> TreeRecord:
    target, features = column_records(tree.schema, tree.features_read)
    original, own = tree.schema.original, asdict(member_record(tree))
    return TreeRecord(
        format=FORMAT, target=target, features=features, width=original.width, count=original.count, **own
    )


def _plain_value(value: object) -> object:
    """Convert a value that msgspec does not know: a NumPy scalar, or a label whose type derives from `str`."""
    return value.item() if isinstance(value, np.generic) else str(value)


def as_builtins(record: msgspec.Struct) -> dict[str, Any]:
    return msgspec.to_builtins(record, enc_hook=_plain_value)


def to_dict(tree: Tree) -> dict[str, Any]:
    """Return the saved form of a tree. Every name in it is the file's, except under a column's `renamed`."""
    return as_builtins(_tree_record(tree))


def to_json(tree: Tree) -> str:
    # Unlike msgspec's encoder, which would write null, the json module refuses a number that is not finite.
    return json.dumps(to_dict(tree), ensure_ascii=False, indent=1, allow_nan=False) + "\n"


def parsed(content: bytes) -> object:
    try:
        document = json.loads(content)  # unlike msgspec's decoder, it accepts a byte order mark and UTF-16
        msgspec.json.encode(document)  # refuses half of a surrogate pair, which is no text, though `loads` takes it
    except (ValueError, RecursionError):
        raise TreevizError(
            msg("The file is not a saved tree or model, or it is damaged: it is not valid JSON.")
        ) from None
    return document


def of_known_format(document: object) -> dict[str, Any]:
    """Return a parsed file, if it has the current format or any earlier one."""
    if not isinstance(document, dict) or type(version := document.get("format")) is not int or version < 1:
        raise TreevizError(msg("The file is not a saved tree or model: it has no format number."))
    if version > FORMAT:
        fault = msg("The tree is saved in format {version}, which is newer than this treeviz. Upgrade treeviz.")
        raise TreevizError(fault.given(version=version))
    return document


def from_json(content: bytes) -> Tree:
    return read_tree(of_known_format(parsed(content)))
