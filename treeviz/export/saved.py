"""A saved tree: plain JSON, with no training rows. docs/library.md describes its formats."""

import json
import math
from dataclasses import asdict
from typing import Any, get_args

from treeviz.data.feature import EPOCH, CellFormat, Feature, Kind
from treeviz.data.schema import Schema
from treeviz.data.target import Target
from treeviz.engine.settings import SETTINGS, make_recipe
from treeviz.engine.splits import Partition, Split, Threshold
from treeviz.engine.tree import Node, Reason, Tree
from treeviz.errors import TreevizError
from treeviz.messages import Text, msg

FORMAT = 2
_DATE_RANGE = ((EPOCH.min - EPOCH).total_seconds(), (EPOCH.max - EPOCH).total_seconds() - 1)


def _feature_record(feature: Feature) -> dict[str, Any]:
    lists = {"categories": list(feature.categories), "edges": list(feature.edges)}
    return {"name": feature.name, "kind": feature.kind, **lists, **asdict(feature.cell_format)}


def _split_record(schema: Schema, split: Split) -> dict[str, Any]:
    feature = schema.features[split.feature]
    if isinstance(split, Threshold):
        return {"feature": feature.name, "threshold": split.value, "shown": split.shown, "slack": split.slack}
    groups = list(split.groups)
    if split.has_rest:
        groups.append(tuple(sorted(set(range(len(feature.categories))).difference(*groups))))
    labels = [[feature.categories[code] for code in group] for group in groups]
    return {"feature": feature.name, "categories": labels, "rest": split.has_rest}


def to_dict(tree: Tree) -> dict[str, Any]:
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
    # Format 2 adds only the limit on leaves, so a tree without one stays open to every release.
    has_limit = tree.recipe.max_leaf_nodes is not None or any(n.reason == Reason.LEAF_LIMIT for n in tree.nodes)
    if not has_limit:
        del settings["max_leaf_nodes"]
    return {
        "format": FORMAT if has_limit else 1,
        "algorithm": tree.recipe.algorithm,
        "settings": settings,
        "target": _feature_record(schema.target),
        "features": [_feature_record(feature) for feature in schema.features],
        "nodes": nodes,
        # It changes only a word in the picture, so a release that does not know it may pass over it.
        **({"fractional_weights": True} if tree.has_fractional_weights else {}),
    }


def to_json(tree: Tree) -> str:
    return json.dumps(to_dict(tree), ensure_ascii=False, indent=1, allow_nan=False) + "\n"


def _require(holds: object, fault: Text) -> None:
    if not holds:
        raise ValueError(fault)


def _number(value: Any, least: float = -math.inf) -> float:
    _require(type(value) in (int, float) and math.isfinite(value) and value >= least, msg("a number is not valid"))
    return float(value)


def _read_feature(record: dict[str, Any]) -> Feature:
    name, kind, labels = record["name"], record["kind"], tuple(record["categories"])
    edges = tuple(map(_number, record["edges"]))
    _require(isinstance(name, str) and kind in get_args(Kind), msg("a column has no name or type"))
    _require(
        all(isinstance(label, str | bool) or math.isfinite(label) for label in labels), msg("a category is not valid")
    )
    _require(len(set(labels)) == len(labels), msg("a category is listed twice"))
    _require(not edges or (len(edges) == len(labels) - 1 and list(edges) == sorted(edges)), msg("bins do not fit"))
    _require(record["decimal"] in (".", ","), msg("a decimal mark is not valid"))
    return Feature(
        name, kind, labels, edges, CellFormat(record["decimal"], str(record["unit"]), bool(record["day_first"]))
    )


class _NodeReader:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.positions = {name: position for position, name in enumerate(schema.names)}
        self.codes = [{label: code for code, label in enumerate(f.categories)} for f in schema.features]

    def split(self, record: dict[str, Any]) -> Split:
        position = self.positions[record["feature"]]
        feature = self.schema.features[position]
        if not feature.is_categorical:
            cut = Threshold(position, *(_number(record[key]) for key in ("threshold", "shown", "slack")))
            low, high = _DATE_RANGE if feature.is_date else (-math.inf, math.inf)
            _require(all(low < value < high for value in (cut.bound, cut.shown)), msg("a threshold is out of range"))
            return cut
        groups = [tuple(self.codes[position][label] for label in group) for group in record["categories"]]
        named = groups[:-1] if record["rest"] else groups
        _require(named and all(named) and len(set().union(*groups)) == sum(map(len, groups)), msg("branches overlap"))
        return Partition(position, tuple(named), bool(record["rest"]))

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
    schema = Schema(tuple(map(_read_feature, record["features"])), Target.of(_read_feature(record["target"])))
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
    return Tree(
        schema, make_recipe(schema, record["algorithm"], **settings), nodes, bool(record.get("fractional_weights"))
    )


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
