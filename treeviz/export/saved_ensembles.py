"""This module saves an ensemble as JSON, without its rows, and opens such a file again."""

import json
from dataclasses import asdict, replace
from typing import Any

from msgspec.structs import astuple

from treeviz.data.schema import Schema
from treeviz.engine.ensembles.ensemble import Combination
from treeviz.engine.ensembles.fitted import Assembly, FittedEnsemble, XGBoostOrigin
from treeviz.engine.ensembles.gradient_boosting import RESIDUAL
from treeviz.engine.ensembles.links import Link
from treeviz.export.saved import as_builtins, column_records, member_record
from treeviz.export.saved_format import FORMAT, EnsembleRecord, LinkRecord, XGBoostRecord
from treeviz.export.saved_reading import (
    INVALID,
    NodeReader,
    converted,
    original_schema,
    read_nodes,
    renamed_schema,
    require,
)
from treeviz.files import limits


def to_dict(model: FittedEnsemble) -> dict[str, Any]:
    (target, features), link = column_records(model.schema, model.features_read), model.link
    record = EnsembleRecord(
        format=FORMAT,
        title=model.title,
        target=target,
        features=features,
        combination=model.combination,
        start=model.start.tolist(),
        link=LinkRecord(link.function, list(link.scored), link.scale),
        factors=list(model.factors),
        trees=list(map(member_record, model.trees)),
        score=model.trees[0].schema.target.name if model.combination is Combination.SUM else None,
        xgboost=XGBoostRecord(**asdict(model.xgboost)) if model.xgboost else None,
    )
    return as_builtins(record)


def to_json(model: FittedEnsemble) -> bytes:
    """Return the content of an ensemble's file, or refuse a model that could not be opened again."""
    limits.check_model(len(model.trees), sum(map(len, model.trees)), max(tree.depth for tree in model.trees))
    content = json.dumps(to_dict(model), ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode()
    limits.check_model(size=len(content))
    return content


def _assembly(record: EnsembleRecord, schema: Schema) -> Assembly:
    """Return how the trees add up, after checking that this suits the target."""
    classes, outputs, function = len(schema.classes), len(record.start), record.link.function
    link = Link(function, classes if function != "identity" else 0, tuple(record.link.scored), record.link.scale)
    if record.combination is Combination.SUM:
        scorings = [(0,), (1,), (0, 1)] if classes == 2 else [tuple(range(classes))]
        require(function == "logit" if classes else function != "samme", "link.function", INVALID)
        require(link.scored in scorings, "link.scored", INVALID)
        require(outputs == (len(link.scored) or 1) and not len(record.trees) % outputs, "start", INVALID)
    else:
        is_vote = record.combination is Combination.VOTE
        require(bool(classes) or not is_vote, "combination", INVALID)
        require(function == "identity" or (is_vote and function == "samme"), "link.function", INVALID)
        require(record.start == [0] * (classes or 1), "start", INVALID)
        require(all(factor >= 0 for factor in record.factors), "factors", INVALID)
    require(len(record.factors) == len(record.trees), "factors", INVALID)
    return Assembly(record.combination, tuple(record.factors), tuple(record.start), link)


def read(document: dict[str, Any]) -> FittedEnsemble:
    """Build the ensemble that a parsed JSON document describes."""
    record = converted(document, EnsembleRecord)
    limits.check_model(len(record.trees), sum(len(tree.nodes) for tree in record.trees))
    schema = original_schema(record)
    assembly, score = _assembly(record, schema), replace(RESIDUAL, name=record.score or RESIDUAL.name)
    reader = NodeReader(replace(schema, target=score) if record.combination is Combination.SUM else schema)
    trees = tuple(read_nodes(reader, tree, f"trees[{k}].") for k, tree in enumerate(record.trees))
    limits.check_model(depth=max(tree.depth for tree in trees))
    origin = XGBoostOrigin(*astuple(record.xgboost)) if record.xgboost else None
    return FittedEnsemble(trees, schema, assembly, record.title, origin).with_schema(renamed_schema(schema, record))
