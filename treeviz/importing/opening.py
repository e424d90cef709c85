"""This module opens a model's file: a saved tree or ensemble, XGBoost's JSON or LightGBM's text."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import astuple, replace

import numpy as np
import pandas as pd

from treeviz.data.feature import Feature
from treeviz.data.schema import Schema
from treeviz.engine.ensembles.fitted import FittedEnsemble, XGBoostOrigin
from treeviz.engine.ensembles.gradient_boosting import REGRESSION_TREE, Residual
from treeviz.engine.tree import Tree, with_scores
from treeviz.errors import TreevizError
from treeviz.export import saved, saved_ensembles
from treeviz.export.saved_reading import read_tree
from treeviz.files import limits
from treeviz.importing import lightgbm_text, xgboost_json
from treeviz.importing.origins import Origin
from treeviz.importing.probing import Prober
from treeviz.importing.source import Nodes, SourceModel
from treeviz.importing.targets import unnamed_target
from treeviz.messages import msg, quoted

SCORE = Residual("f", "number")  # the target of an imported booster's trees, with a name that serves every language
_PICKLES = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
_UBJSON = (b"{L\x00", b"{i\x07", b"binf")
# Without their spaces, these begin XGBoost's file, one of treeviz's, and the dumps of XGBoost and LightGBM.
_JSON_STARTS = (
    rb'\{"learner":\{"attributes"|\{"format":\d+,"(algorithm|title)"|\[\{"nodeid":0,|\{"name":"tree","version"'
)


def score_trees(trees: Sequence[Nodes], features: tuple[Feature, ...]) -> tuple[Tree, ...]:
    """Return a booster's trees. A weight that is not a whole number is no count of rows."""
    schema, is_weighted = Schema(features, SCORE), any(node.weight % 1 > 1e-9 for nodes in trees for node in nodes)
    made = (Tree(schema, REGRESSION_TREE, tuple(nodes), is_weighted) for nodes in trees)
    return tuple(with_scores(tree, tree.answers[:, 0]) for tree in made)


def _without_rows(source: SourceModel) -> FittedEnsemble:
    columns, assembly = source.columns, source.assembly
    limits.check_shape(0, columns.width)
    names = list(columns.names) or [f"x{k}" for k in range(columns.width)]
    numbers = *assembly.factors, *assembly.start, assembly.link.scale, *astuple(source.xgboost or XGBoostOrigin())
    if not (source.trees and all(map(math.isfinite, numbers))) or len(names) != columns.width:
        raise ValueError(names)
    if unknown := [names[column] for column, labels in columns.categories.items() if labels is None]:
        fault = msg("The file does not say what the categories of {column} are. Give the model and its rows to {call}.")
        raise TreevizError(fault.given(column=quoted(unknown[0]), call="treeviz.from_sklearn"))
    if any(len(set(labels or ())) != len(labels or ()) for labels in columns.categories.values()):
        raise ValueError(columns)
    frame = pd.DataFrame(np.empty((0, len(names))), columns=names)
    prober = Prober(source.trees, columns, [], list(map(Origin, range(len(names)))), frame, True)
    features = tuple(
        replace(each, cell_format=replace(each.cell_format, takes_booleans=not each.is_categorical))
        for each in prober.encoded[0]
    )
    schema = Schema(features, unnamed_target(source.classes))
    return FittedEnsemble(score_trees(prober.restated(), features), schema, assembly, source.title, source.xgboost)


def _of_library(title: str, read: Callable[[], SourceModel]) -> FittedEnsemble:
    try:
        return _without_rows(read())
    except TreevizError:
        raise
    except (ValueError, LookupError, ArithmeticError, RecursionError):
        raise TreevizError(msg("The {library} model in this file is damaged. Save it again.", library=title)) from None


def is_model(content: bytes) -> bool:
    """Tell from its first bytes whether a file is meant as a model, and not as a table."""
    is_json = re.match(_JSON_STARTS, b"".join(content[:200].split()))
    return bool(is_json) or content.startswith((*_PICKLES, *_UBJSON)) or lightgbm_text.is_lightgbm(content)


def open_model(content: bytes) -> Tree | FittedEnsemble:
    if content.startswith(_PICKLES):
        fault = msg("The file is a pickle, which could run any program, so it is not opened. Give the model to {call}.")
        raise TreevizError(fault.given(call="treeviz.show"))
    if content.startswith(_UBJSON):
        raise TreevizError(
            msg("The file is in XGBoost's binary format. Save the model under a name that ends in .json.")
        )
    if lightgbm_text.is_lightgbm(content):
        return _of_library(lightgbm_text.TITLE, lambda: lightgbm_text.read(content.decode("utf-8-sig")))
    document = saved.parsed(content)
    if xgboost_json.is_xgboost(document):
        return _of_library(xgboost_json.TITLE, lambda: xgboost_json.read(document))
    if isinstance(document, list) or (isinstance(document, dict) and "tree_info" in document):
        raise TreevizError(msg("The file is not a saved model. XGBoost and LightGBM write one with save_model."))
    document = saved.of_known_format(document)
    return saved_ensembles.read(document) if "trees" in document else read_tree(document)
