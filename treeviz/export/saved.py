"""A saved tree: plain JSON, with no training rows. docs/library.md describes its formats."""

import json
import math
from dataclasses import asdict, replace
from typing import Any, TypeVar, get_args

from treeviz.data.feature import EPOCH, CellFormat, Feature, Kind
from treeviz.data.schema import Schema
from treeviz.data.target import Target
from treeviz.engine.settings import SETTINGS, make_recipe
from treeviz.engine.splits import Partition, Presence, Split, Threshold
from treeviz.engine.tree import Node, Reason, Statistic, Tree
from treeviz.errors import TreevizError
from treeviz.export.programs import in_file_words, in_words_of
from treeviz.files import limits
from treeviz.files.dates import Calendar
from treeviz.messages import Text, msg

FORMAT = 5
_DATE_RANGE = ((EPOCH.min - EPOCH).total_seconds(), (EPOCH.max - EPOCH).total_seconds() - 1)

Column = TypeVar("Column", bound=Feature)


def _given(**entries: object) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value is not None}


def _own_words(feature: Feature, has_categories: bool = True) -> dict[str, Any]:
    """Give the entry that holds the user's words, if they are not the file's."""
    name = feature.name if feature.name != feature.original.name else None
    are_renamed = has_categories and feature.categories != feature.original.categories
    return _given(renamed=_given(name=name, categories=list(feature.categories) if are_renamed else None) or None)


def _feature_record(shown: Feature) -> dict[str, Any]:
    feature, cells = shown.original, shown.cell_format
    return _given(
        name=feature.name,
        kind=feature.kind,
        categories=list(feature.categories),
        edges=list(feature.edges),
        decimal=cells.decimal,
        unit=cells.unit,
        **asdict(cells.calendar),
        in_minutes=cells.in_minutes or None,
        gaps=None if cells.gaps is None else list(cells.gaps),
        markers=list(cells.markers) or None,
        open_ends=dict(cells.open_ends) or None,
        spellings=dict(cells.spellings) or None,
        drops_text=cells.drops_text or None,
        verbatim=cells.is_verbatim or None,
        names_missing=feature.names_missing or None,
        span=feature.span and list(feature.span),
        ordered=feature.is_ordinal or None,
        whole=feature.whole and list(feature.whole),
        **_own_words(shown),
    )


def _split_record(schema: Schema, split: Split) -> dict[str, Any]:
    feature = schema.features[split.feature]
    common = _given(feature=feature.name, missing=split.missing)
    if isinstance(split, Presence):
        return common | {"presence": True}
    if isinstance(split, Threshold):
        return common | {"threshold": split.value, "shown": split.shown, "slack": split.slack}
    groups = list(split.groups)
    if split.has_rest:
        groups.append(tuple(sorted(set(range(len(feature.categories))).difference(*groups))))
    labels = [[feature.categories[code] for code in group] for group in groups]
    return common | {"categories": labels, "rest": split.has_rest}


def to_dict(tree: Tree) -> dict[str, Any]:
    """All is in the file's own words, but for each column's `renamed`."""
    shown, tree = tree.schema, in_file_words(tree)
    schema, nodes, names = tree.schema, [], tree.schema.names
    for index, node in enumerate(tree.nodes):
        record: dict[str, Any] = {"rows": node.rows, "weight": node.weight, "prediction": tree.prediction(index)}
        record |= {"probabilities": list(node.answer)} if schema.classes else {"spread": node.spread}
        record |= {"reason": node.reason.value, "children": list(node.children)}
        if node.split:
            record |= _split_record(schema, node.split) | {"ties": [names[feature] for feature in node.ties]}
        nodes.append(record)
    settings = {name: getattr(tree.recipe, name) for name in SETTINGS}
    if isinstance(weights := tree.recipe.class_weight, tuple):
        settings["class_weight"] = [list(pair) for pair in weights]
    # Of a column that no split asks about, only the name is kept: it gives a row without names its order.
    features = [
        _feature_record(feature)
        if index in tree.features_used
        else {"name": names[index], "kind": feature.kind, **_own_words(feature, has_categories=False)}
        for index, feature in enumerate(shown.features)
    ]
    return _given(
        format=FORMAT,
        algorithm=tree.recipe.algorithm,
        settings=settings,
        target=_feature_record(shown.target),
        features=features,
        nodes=nodes,
        fractional_weights=tree.has_fractional_weights or None,
        statistic=None if tree.statistic == "mean" else tree.statistic,
        width=schema.width or None,
        count=schema.count,
    )


def to_json(tree: Tree) -> str:
    return json.dumps(to_dict(tree), ensure_ascii=False, indent=1, allow_nan=False) + "\n"


def _require(holds: object, fault: Text) -> None:
    if not holds:
        raise ValueError(fault)


def _number(value: Any, least: float = -math.inf) -> float:
    _require(type(value) in (int, float) and math.isfinite(value) and value >= least, msg("a number is not valid"))
    return float(value)


def _whole(value: Any, allowed: range) -> int | None:
    _require(value is None or (type(value) is int and value in allowed), msg("a number is not valid"))
    return value


def _read_cell_format(record: dict[str, Any]) -> CellFormat:
    decimal, day_first = record.get("decimal", "."), record.get("day_first")
    _require(decimal in (".", ","), msg("a decimal mark is not valid"))
    year, zone = _whole(record.get("first_year"), range(-99, 9999)), _whole(record.get("zone"), range(-1439, 1440))
    # Formats 3 and 4 list the odd cells that were taken as missing, which is what markers are.
    gaps = [*record.get("gaps", ()), *record.get("strays", ())]
    return CellFormat(
        decimal=decimal,
        unit=str(record.get("unit", "")),
        calendar=Calendar(None if day_first is None else bool(day_first), year, zone),
        in_minutes=bool(record.get("in_minutes")),
        gaps=tuple(map(str, gaps)) if gaps or "gaps" in record else None,
        markers=tuple(map(str, record.get("markers", ()))),
        open_ends=tuple((text, _number(value)) for text, value in record.get("open_ends", {}).items()),
        spellings=tuple((text, str(label)) for text, label in record.get("spellings", {}).items()),
        drops_text=bool(record.get("drops_text")),
        is_verbatim=bool(record.get("verbatim")),
    )


def _read_feature(record: dict[str, Any]) -> Feature:
    name, kind, labels = record["name"], record["kind"], tuple(record.get("categories", ()))
    edges, cells = tuple(map(_number, record.get("edges", ()))), _read_cell_format(record)
    _require(isinstance(name, str) and kind in get_args(Kind), msg("a column has no name or type"))
    _require(
        all(isinstance(label, str | bool) or math.isfinite(label) for label in labels), msg("a category is not valid")
    )
    _require(len(set(labels)) == len(labels), msg("a category is listed twice"))
    _require(not edges or (len(edges) == len(labels) - 1 and list(edges) == sorted(edges)), msg("bins do not fit"))
    span = (_number(record["span"][0]), _number(record["span"][1])) if "span" in record else None
    ends = [_whole(end, range(-(10**15), 10**15)) for end in record.get("whole", ())]
    whole = (ends[0], ends[1]) if ends and kind == "number" else None
    return Feature(
        name, kind, labels, edges, cells, bool(record.get("names_missing")), span, bool(record.get("ordered")), whole
    )


def _with_own_words(feature: Column, record: dict[str, Any]) -> Column:
    words = record.get("renamed", {})
    name, labels = words.get("name", feature.name), tuple(words.get("categories", feature.categories))
    are_texts = all(isinstance(each, str) for each in (name, *words.get("categories", ())))
    _require(are_texts and len(set(labels)) == len(labels) == len(feature.categories), msg("new names do not fit"))
    return feature.renamed(name, labels)


class _NodeReader:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.positions = {name: position for position, name in enumerate(schema.names)}
        self.codes = [{label: code for code, label in enumerate(f.categories)} for f in schema.features]

    def split(self, record: dict[str, Any]) -> Split:
        position = self.positions[record["feature"]]
        feature, missing = self.schema.features[position], record.get("missing")
        is_branch = type(missing) is int and 0 <= missing < len(record["children"])
        _require(missing is None or is_branch, msg("a child is not a position"))
        if record.get("presence"):
            return Presence(position)
        if not feature.is_categorical:
            value, shown, slack = (_number(record[key]) for key in ("threshold", "shown", "slack"))
            cut = Threshold(position, value, shown, slack, missing)
            low, high = _DATE_RANGE if feature.is_date else (-math.inf, math.inf)
            _require(all(low < value < high for value in (cut.bound, cut.shown)), msg("a threshold is out of range"))
            return cut
        groups = [tuple(self.codes[position][label] for label in group) for group in record["categories"]]
        named = groups[:-1] if record["rest"] else groups
        _require(named and all(named) and len(set().union(*groups)) == sum(map(len, groups)), msg("branches overlap"))
        return Partition(position, tuple(named), bool(record["rest"]), missing)

    def node(self, record: dict[str, Any]) -> Node:
        children = tuple(record["children"])
        split = self.split(record) if children else None
        _require(split is None or split.branches == len(children), msg("a split and its children differ"))
        _require(all(type(child) is int for child in children), msg("a child is not a position"))
        if not self.schema.target.is_categorical:
            answer, spread = [_number(record["prediction"])], _number(record["spread"], 0)
        else:
            answer, spread = [_number(share, 0) for share in record["probabilities"]], 0.0
            _require(
                len(answer) == len(self.schema.classes) and abs(sum(answer) - 1) < 1e-6, msg("probabilities do not fit")
            )
        rows, weight = int(_number(record["rows"], 0)), _number(record["weight"], 0)
        ties = tuple(self.positions[name] for name in record["ties"]) if children else ()
        return Node(rows, weight, tuple(answer), spread, Reason(record["reason"]), split, children, ties)


def _read_tree(record: dict[str, Any]) -> Tree:
    width, statistic = int(_number(record.get("width", 0), 0)), record.get("statistic", "mean")
    _require(width <= limits.COLUMNS and statistic in get_args(Statistic), msg("a number is not valid"))
    features, target = tuple(map(_read_feature, record["features"])), Target.of(_read_feature(record["target"]))
    schema = Schema(features, target, width, str(record["count"]) if "count" in record else None)
    _require(len(set(schema.names)) == len(schema.names) > 0, msg("the features do not have a name each"))
    settings = dict(record["settings"])
    if isinstance(settings.get("class_weight"), list):
        settings["class_weight"] = dict(settings["class_weight"])
    nodes = tuple(map(_NodeReader(schema).node, record["nodes"]))
    children = sorted(child for node in nodes for child in node.children)
    is_ordered = all(child > index for index, node in enumerate(nodes) for child in node.children)
    _require(nodes and is_ordered and children == list(range(1, len(nodes))), msg("the nodes do not form a tree"))
    for node in (node for node in nodes if node.children):
        _require(
            0 < sum(nodes[c].weight for c in node.children) <= node.weight * (1 + 1e-6), msg("weights do not add up")
        )
    _require(nodes[0].weight > 0, msg("the root has no rows"))
    recipe = make_recipe(schema, record["algorithm"], **settings)
    tree = Tree(schema, recipe, nodes, bool(record.get("fractional_weights")), statistic)
    features = tuple(map(_with_own_words, features, record["features"]))
    shown = replace(schema, features=features, target=_with_own_words(target, record["target"]))
    _require(len(set(shown.names)) == len(features), msg("the features do not have a name each"))
    return in_words_of(shown, tree)


def from_json(content: bytes) -> Tree:
    try:
        record = json.loads(content)
    except (ValueError, RecursionError):
        raise TreevizError(msg("The file is not a saved tree, or it is damaged: it is not valid JSON.")) from None
    version = record.get("format") if isinstance(record, dict) else None
    if type(version) is not int or version < 1:
        raise TreevizError(msg("The file is not a saved tree: it has no format number."))
    if version > FORMAT:
        raise TreevizError(
            msg(
                "The tree is saved in format {version}, which is newer than this treeviz. Upgrade treeviz.",
                version=version,
            )
        )
    try:
        return _read_tree(record)
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        fault = msg("{key} is missing or unknown", key=error) if isinstance(error, KeyError) else str(error).rstrip(".")
        raise TreevizError(msg("The saved tree is damaged: {fault}. Save it again.", fault=fault)) from None
