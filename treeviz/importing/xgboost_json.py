"""This module reads the JSON that XGBoost's `save_model` writes, without XGBoost.

A number is rounded to 32 bits, and goes left if it is below the threshold. The categories that a split names go right.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from treeviz.data.feature import Label
from treeviz.engine.ensembles.ensemble import Combination
from treeviz.engine.ensembles.fitted import Assembly, XGBoostOrigin
from treeviz.engine.ensembles.links import Link
from treeviz.files import limits
from treeviz.importing.source import (
    ONE_CLASS,
    Columns,
    Fork,
    Nodes,
    SourceModel,
    at_threshold,
    by_category,
    cannot_show,
    in_32_bits,
    score_nodes,
)
from treeviz.messages import msg

TITLE = "XGBoost"
_LINKS = {
    **dict.fromkeys(["reg:squarederror", "reg:linear", "reg:squaredlogerror", "reg:pseudohubererror"], Link()),
    **dict.fromkeys(["reg:absoluteerror", "reg:quantileerror", "rank:pairwise", "rank:ndcg", "rank:map"], Link()),
    **dict.fromkeys(["count:poisson", "reg:gamma", "reg:tweedie"], Link("log")),
    "reg:logistic": Link("logit"),
    "binary:logistic": Link("logit", 2, (1,)),
}
_COUNTS_BYTES_SINCE = [3, 4]  # Before this version, XGBoost cuts off categories whose letters take several bytes.


class _Tree(Struct):
    left_children: list[int]
    right_children: list[int]
    split_indices: list[int]
    split_conditions: list[float | None]  # A leaf has its value here.
    default_left: list[int | bool]
    sum_hessian: list[float]
    tree_param: dict[str, str]
    categories: list[int] = []
    categories_nodes: list[int] = []
    categories_segments: list[int] = []
    categories_sizes: list[int] = []


class _Categories(Struct):
    values: list[int]  # whole numbers or, with `offsets`, the bytes of all the names
    offsets: list[int] | None = None


class _Encodings(Struct):
    enc: list[_Categories] = []


class _Trees(Struct):
    trees: list[_Tree]
    tree_info: list[int]  # the output of each tree
    gbtree_model_param: dict[str, str]
    cats: _Encodings = msgspec.field(default_factory=_Encodings)


class _Booster(Struct):
    name: str
    model: dict[str, Any] = {}
    gbtree: "_Booster | None" = None  # holds the trees of a DART model
    weight_drop: list[float] = []


class _Learner(Struct):
    gradient_booster: _Booster
    learner_model_param: dict[str, str]
    objective: dict[str, Any]
    attributes: dict[str, str] = {}
    feature_names: list[str] = []
    feature_types: list[str] = []


class _File(Struct):
    learner: _Learner
    version: list[int]


def _nodes(tree: _Tree, width: int) -> Nodes:
    with np.errstate(over="ignore"):
        values = np.array(tree.split_conditions, dtype=np.float32).tolist()
    spans = zip(tree.categories_nodes, tree.categories_segments, tree.categories_sizes, strict=True)
    named = {node: set(tree.categories[start : start + size]) for node, start, size in spans}

    def fork(index: int, left: int, right: int) -> Fork:
        column, missing = tree.split_indices[index], int(not tree.default_left[index])
        if not 0 <= column < width or (index not in named and math.isnan(values[index])):
            raise ValueError(index)
        if index in named:
            return by_category(column, named[index], right, left, missing_is_named=bool(missing))
        return at_threshold(in_32_bits(column, values[index], missing, is_strict=True), left, right)

    # A node that pruning has deleted keeps its place, with a column beyond any table's.
    pairs = enumerate(zip(tree.left_children, tree.right_children, strict=True))
    forks = {k: fork(k, *pair) for k, pair in pairs if pair[0] != -1 and tree.split_indices[k] < 2**31 - 1}
    return score_nodes(forks, values, tree.sum_hessian)


def _labels(stored: _Categories, version: list[int]) -> Sequence[Label] | None:
    if stored.offsets is None:
        return stored.values
    text = bytes(value % 256 for value in stored.values)
    if not stored.offsets or (version < _COUNTS_BYTES_SINCE and not text.isascii()):
        return None
    return [text[start:stop].decode() for start, stop in pairwise(stored.offsets)]


def _columns(file: _File, trees: _Trees) -> Columns:
    learner, stored = file.learner, trees.cats.enc
    categorical = [column for column, kind in enumerate(learner.feature_types) if kind == "c"]
    categories = {column: _labels(stored[column], file.version) if stored else None for column in categorical}
    return Columns(int(learner.learner_model_param["num_feature"]), learner.feature_names, categories, False)


def _link(learner: _Learner) -> Link:
    objective, parameters = str(learner.objective["name"]), learner.learner_model_param
    if int(parameters.get("num_target", 1)) > 1:
        raise cannot_show(TITLE, msg("several targets"))
    if objective in ("multi:softmax", "multi:softprob"):
        classes = int(parameters["num_class"])
        if not 2 <= classes <= limits.CLASSES:
            raise cannot_show(TITLE, msg("{count:,} classes", count=classes))
        return Link("logit", classes, tuple(range(classes)))
    if objective not in _LINKS:
        raise cannot_show(TITLE, msg("the objective {name}", name=objective[:40]))
    return _LINKS[objective]


def _start(learner: _Learner, link: Link) -> tuple[float, ...]:
    """Return the base score before the link. XGBoost keeps it after the link, except for softmax."""
    outputs, text = len(link.scored) or 1, learner.learner_model_param["base_score"]
    given = np.broadcast_to(np.array(text.strip("[]").split(","), dtype=np.float32), outputs).tolist()
    if link.function == "logit" and outputs == 1 and given[0] in (0, 1):
        raise cannot_show(TITLE, ONE_CLASS)
    if link.function == "log":
        return (math.log(given[0]),)
    return (math.log(given[0] / (1 - given[0])),) if link.function == "logit" and outputs == 1 else tuple(given)


def _in_rounds(trees: _Trees, outputs: int, iterations: int | None) -> list[int]:
    """Return the positions of the trees in use, with one for each output in turn.

    XGBoost's forests grow several trees for one output before they go on to the next.
    """
    count = None if iterations is None else iterations * int(trees.gbtree_model_param.get("num_parallel_tree", 1))
    by_output = ([k for k, own in enumerate(trees.tree_info) if own == output][:count] for output in range(outputs))
    return [place for round_ in zip(*by_output, strict=True) for place in round_]


def could_be_stored(document: object, column: int, labels: Sequence[Label]) -> bool:
    """Tell whether some categories agree with what is left of those that XGBoost has cut off, if it kept any."""
    booster = msgspec.convert(document, _File).learner.gradient_booster
    encodings = msgspec.convert((booster.gbtree or booster).model, _Trees).cats.enc
    if not (encodings and encodings[column].offsets):
        return True
    names, stored = list(map(str, labels)), encodings[column]
    starts_alike = "".join(names).encode().startswith(bytes(value % 256 for value in stored.values))
    in_letters, in_bytes = ([0, *accumulate(map(len, each))] for each in (names, [name.encode() for name in names]))
    return starts_alike and stored.offsets in (in_letters, in_bytes)


def is_xgboost(document: object) -> bool:
    return isinstance(document, dict) and "learner" in document


def read(document: object, stops_early: bool | None = None) -> SourceModel:
    """Read a parsed file. Raise a ValueError, a LookupError or an ArithmeticError if it is damaged.

    After early stopping, XGBoost's estimators leave out the later trees, and its boosters do not. Unless `stops_early`
    says which this is, the file does.
    """
    file = msgspec.convert(document, _File)
    learner, booster = file.learner, file.learner.gradient_booster
    if booster.name not in ("gbtree", "dart"):
        raise cannot_show(TITLE, msg("a linear booster"))
    trees, link = msgspec.convert((booster.gbtree or booster).model, _Trees), _link(learner)
    if any(int(tree.tree_param.get("size_leaf_vector", 1)) > 1 for tree in trees.trees):
        raise cannot_show(TITLE, msg("a vector in each leaf"))
    limits.check_model(len(trees.trees), sum(len(tree.left_children) for tree in trees.trees))
    start, columns, best = _start(learner, link), _columns(file, trees), learner.attributes.get("best_iteration")
    stops_early = "scikit_learn" in learner.attributes if stops_early is None else stops_early
    places = _in_rounds(trees, len(start), int(best) + 1 if best and stops_early else None)
    drops = booster.weight_drop or msgspec.convert(booster.model.get("weight_drop", []), list[float])
    assembly = Assembly(Combination.SUM, tuple(drops[k] if drops else 1.0 for k in places), start, link)
    settings = msgspec.convert(learner.objective.get("reg_loss_param", {}), dict[str, str])
    origin = XGBoostOrigin(float(settings.get("scale_pos_weight", 1)))
    nodes = [_nodes(trees.trees[place], columns.width) for place in places]
    return SourceModel(TITLE, columns, nodes, assembly, link.classes, origin)
