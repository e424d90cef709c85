"""This module reads the text that LightGBM's `save_model` writes, without LightGBM.

The file is a header and then each tree, in blocks of `key=value` lines. A tree numbers its splits from 0, and its
leaves from −1 downwards. A number goes left if it is at most the threshold, as do the categories that it names.
"""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec

from treeviz.data.feature import Label
from treeviz.engine.ensembles.ensemble import Combination
from treeviz.engine.ensembles.fitted import Assembly
from treeviz.engine.ensembles.links import Link
from treeviz.engine.splits import Threshold
from treeviz.files import limits
from treeviz.importing.source import (
    Columns,
    Fork,
    Nodes,
    SourceModel,
    at_threshold,
    by_category,
    cannot_show,
    score_nodes,
)
from treeviz.messages import msg

TITLE = "LightGBM"
_LINKS = {
    **dict.fromkeys(["regression", "regression_l1", "huber", "fair", "quantile", "mape"], Link()),
    **dict.fromkeys(["lambdarank", "rank_xendcg", "custom"], Link()),
    **dict.fromkeys(["poisson", "gamma", "tweedie"], Link("log")),
    "cross_entropy": Link("logit"),
}
# A split's `decision_type` has two flags, and above those says which values are missing.
_IS_CATEGORICAL, _MISSING_GOES_LEFT = 1, 2
_NONE_IS_MISSING, _ZERO_IS_MISSING = 0, 1
_NEAR_ZERO = 1e-34  # LightGBM cuts on either side of 0 at less than this.

Block = Mapping[str, str]


def _block(text: str) -> Block:
    return {key: value for key, _, value in (line.partition("=") for line in text.split("\n"))}


def _whole_numbers(tree: Block, key: str) -> list[int]:
    return list(map(int, tree.get(key, "").split()))


def _threshold(column: int, value: float, decision: int) -> Threshold:
    """Return a threshold. If its column had no missing values in training, LightGBM takes them for 0."""
    missing = int(value < 0 if decision >> 2 == _NONE_IS_MISSING else not decision & _MISSING_GOES_LEFT)
    if abs(value) < _NEAR_ZERO:
        return Threshold(column, 0.0, 0.0, value, missing, is_strict=value < 0)
    return Threshold(column, value, value, 0.0, missing)


def _nodes(tree: Block, width: int) -> Nodes:
    if tree.get("is_linear", "0") != "0":
        raise cannot_show(TITLE, msg("linear leaves"))
    splits, scores = int(tree["num_leaves"]) - 1, list(map(float, tree["leaf_value"].split()))
    bounds, words = _whole_numbers(tree, "cat_boundaries"), _whole_numbers(tree, "cat_threshold")

    def fork(column: int, decision: int, left: int, right: int, value: float) -> Fork:
        if not 0 <= column < width or math.isnan(value) or max(left, right) >= splits:
            raise ValueError(column)
        left, right = (child if child >= 0 else splits - 1 - child for child in (left, right))
        if not decision & _IS_CATEGORICAL:
            return at_threshold(_threshold(column, value, decision), left, right)
        own = enumerate(words[bounds[int(value)] : bounds[int(value) + 1]])
        codes = [32 * place + bit for place, word in own if word for bit in range(32) if word >> bit & 1]
        return by_category(column, codes, left, right, missing_is_named=False)

    lists = (_whole_numbers(tree, key) for key in ("split_feature", "decision_type", "left_child", "right_child"))
    forks = [fork(*each) for each in zip(*lists, map(float, tree.get("threshold", "").split()), strict=True)]
    if len(forks) != splits or len(scores) != splits + 1:
        raise ValueError(splits)
    counts = _whole_numbers(tree, "leaf_count") if splits else [max([1, *_whole_numbers(tree, "leaf_count")])]
    return score_nodes(dict(enumerate(forks)), [0.0] * splits + scores, [0.0] * splits + list(map(float, counts)))


def _link(header: Block) -> Link:
    name, *options = header.get("objective", "custom").split()
    settings = {key: value for key, _, value in (option.partition(":") for option in options)}
    if name == "binary":
        return Link("logit", 2, (1,), float(settings["sigmoid"]))
    classes = int(header["num_tree_per_iteration"])
    if name == "multiclass" and 2 <= classes <= limits.CLASSES:
        return Link("logit", classes, tuple(range(classes)))
    if name not in _LINKS or "sqrt" in settings or classes != 1:
        raise cannot_show(TITLE, msg("the objective {name}", name=header.get("objective", name)[:40]))
    return _LINKS[name]


def _pandas_categories(text: str) -> list[list[Label]]:
    """Return the categories of each column that pandas held as categories. The file does not say which those were."""
    found = re.search(r"^pandas_categorical:(.*)$", text, re.MULTILINE)
    return msgspec.convert(json.loads(found[1]) or [], list[list[Label]]) if found else []


def _categories(header: Block, text: str) -> Mapping[int, Sequence[Label] | None]:
    """Match the lists of categories to the columns that LightGBM took as categorical, if they fit them."""
    stored, listed = _pandas_categories(text), re.search(r"^\[categorical_feature: ([\d,]+)\]$", text, re.MULTILINE)
    infos = header["feature_infos"].split()
    described = (k for k, info in enumerate(infos) if info != "none" and info[0] != "[")
    columns = sorted(set(map(int, listed[1].split(",")))) if listed else list(described)
    codes = ([int(code) for code in infos[k].split(":") if code != "none"] for k in columns if infos[k][0] != "[")
    if len(columns) == len(stored) and all(
        max(own, default=-1) < len(labels) for own, labels in zip(codes, stored, strict=False)
    ):
        return dict(zip(columns, stored, strict=True))
    return dict.fromkeys(columns or [0]) if stored else {}


def is_lightgbm(content: bytes) -> bool:
    return bool(re.match(rb"(\xef\xbb\xbf)?tree\r?\nversion=v", content))


def read(text: str) -> SourceModel:
    """Read a file's text. Raise a ValueError, a LookupError or an ArithmeticError if it is damaged."""
    text = text.replace("\r\n", "\n")
    body = text[: text.index("\nend of trees")]
    limits.check_model(trees=body.count("\nTree="))
    header, *trees = map(_block, body.split("\nTree="))
    limits.check_model(nodes=sum(2 * len(tree["leaf_value"].split()) - 1 for tree in trees))
    link, names = _link(header), header["feature_names"].split(" ")
    outputs = len(link.scored) or 1
    if len(trees) % outputs or len(trees) != len(header["tree_sizes"].split()):
        raise ValueError(len(trees))
    factor = outputs / len(trees) if "average_output" in header else 1.0
    columns = Columns(len(names), names, _categories(header, text))
    if any(each >> 2 == _ZERO_IS_MISSING for tree in trees for each in _whole_numbers(tree, "decision_type")):
        columns = replace(columns, missing_numbers=(0.0,), spares_codes=True)
    assembly = Assembly(Combination.SUM, (factor,) * len(trees), (0.0,) * outputs, link)
    return SourceModel(TITLE, columns, [_nodes(tree, len(names)) for tree in trees], assembly, link.classes)
