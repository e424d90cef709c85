"""This module turns what `treeviz.show` is given into a workspace with one table, and any model of it."""

from dataclasses import replace
from typing import Any

import pandas as pd

from treeviz.api.datasets import Dataset, load
from treeviz.api.predicting import Predictor
from treeviz.api.trees import Tree
from treeviz.data.dataset import build
from treeviz.data.identifiers import is_identifier
from treeviz.data.roles import COUNT, Column, Roles, Treatment
from treeviz.data.rows import as_frame
from treeviz.data.schema import Schema
from treeviz.errors import TreevizError
from treeviz.export import saved, saved_ensembles
from treeviz.files.formats.frames import from_frame
from treeviz.files.formats.stored import as_parquet
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.importing.targets import as_target, compared_rows, fit_of
from treeviz.messages import Text, msg, quoted, tr
from treeviz.phrase.decision_path import PREDICTED
from treeviz.workspace.actions.saved_trees import treatment_of, with_model_matched, with_saved_tree_matched
from treeviz.workspace.derived.cache import private
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.values import Mine, own_name
from treeviz.workspace.state.view import View
from treeviz.workspace.state.workspace import Sheet, State, Upload, Work, Workspace


def _as_table(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "shape"):
        return as_frame(data).add_prefix("x")
    return (data if isinstance(data, Dataset) else load(data)).frame


def _with_blanks_as_missing(frame: pd.DataFrame) -> pd.DataFrame:
    """Read as numbers any column that pandas has left as text only because some of its cells are blank."""
    frame = frame.copy(deep=False)
    for name, cells in frame.select_dtypes("str").items():
        is_blank, numbers = cells.str.strip() == "", pd.to_numeric(cells, errors="coerce")
        if is_blank.any() and numbers.count() == cells.count() - is_blank.sum():
            frame[name] = numbers
    return frame


def _converted(model: Any, frame: pd.DataFrame, target: str | None) -> Predictor:
    """Convert a fitted model. If it has no names for its columns, they are all but the target, in their order."""
    from treeviz.estimators.importing import column_names, from_sklearn, unwrapped

    steps, last = unwrapped(model)
    first, X = steps[0] if steps else last, frame if steps else _with_blanks_as_missing(frame)
    if not column_names(first, X) and X.shape[1] != getattr(first, "n_features_in_", None):
        if target is None:
            raise TreevizError(
                msg(
                    "The model has no names for its columns, so say which is the target: {example}.", example="target=…"
                )
            )
        X = X.drop(columns=target)
    return from_sklearn(model, X)


def _target_of(model: Predictor, frame: pd.DataFrame) -> str | None:
    """Return the column that has the name of the model's target, or else one that it convincingly predicts.

    A model with weighted classes convinces less, so it is enough for it to follow the only column that is left.
    """
    schema = model._model.schema.original
    if schema.target.name in frame:
        return schema.target.name
    answers = model._model.answers(model._encoded(frame.iloc[compared_rows(len(frame))], {})[0])
    others = [name for name in frame if name not in schema.names]
    columns = {name: as_target(schema.target, name, frame[name], answers) for name in others}
    fits = {name: fit_of(column, answers) for name, column in columns.items() if column}
    is_last = bool(schema.classes) and sum(not is_identifier(frame, name) for name in others) == 1
    likely = [name for name, fit in fits.items() if fit.is_convincing or (is_last and fit.is_related)]
    return max(likely, key=lambda name: fits[name].r_squared, default=None)


def _about_guess(target: str | None) -> Text:
    if target is None:
        return msg("No column was recognised as the model's target. If one is, pass {example}.", example="target=…")
    sentence = msg("The model is taken to predict {column}. If it does not, pass {example}.")
    return sentence.given(column=quoted(target), example="target=…")


def _roles(schema: Schema, columns: list[str], target: str) -> Roles:
    """Return the roles under which the app's own trees take the columns that a model or a dataset does."""
    features = (each for each in schema.original.features if each.name in columns)
    types: dict[Column, Treatment] = {each.name: treatment_of(each) for each in features if each.categories}
    if schema.target.edges or schema.target.is_ordinal:
        types[target] = treatment_of(schema.target)
    if schema.count in columns:
        types[str(schema.count)] = COUNT
    ignore = tuple(name for name in columns if name not in (*schema.original.names, target, schema.count))
    return Roles(target, schema.task, ignore, types)


def _with_table(raw: Raw, name: str, roles: Roles) -> State:
    build(raw, Reading(), roles)  # A table that the app could not read is refused here, where it can be mended.
    data, columns = own_name(), list(raw.frame.columns)
    sheets = {(raw.sheet, len(columns)): Sheet(roles.by_position(columns))} if roles != Roles() else {}
    return State(View(data), Workspace({data: Work(Upload(name, as_parquet(raw)), sheets=sheets)}))


def _of_table(table: Any, target: str | None) -> State:
    raw = from_frame(_as_table(table))
    is_as_loaded = isinstance(table, Dataset) and target in (None, table.target)
    roles = _roles(table._loaded.schema, list(raw.frame.columns), table.target) if is_as_loaded else Roles(target)
    return _with_table(raw, tr("Table from Python"), roles)


def _of_model(thing: Any, data: Any, target: str | None) -> tuple[State, Text]:
    given = getattr(thing, "_frame", None) if data is None and isinstance(thing, Predictor) else None
    if data is None and given is None:
        raise TreevizError(msg("Give the model's table too, as in {example}.", example="treeviz.show(model, frame)"))
    frame = _as_table(data) if given is None else given
    if target is not None and target not in frame:
        raise TreevizError(msg("The table has no column {column}.", column=quoted(target)))
    model = thing if isinstance(thing, Predictor) else _converted(thing, frame, target)
    schema, frame = model._model.schema, from_frame(frame).frame
    is_named = target is not None or schema.target.original.name in frame
    target = _target_of(model, frame) if target is None else str(target)
    remark = "" if is_named else _about_guess(target)
    if target is None:  # Every table of the app has a target, so the predictions stand in.
        target = str(PREDICTED.given(target=schema.target.name))
        frame = frame.assign(**{target: model.predict(frame)})
    title = model._model.title if thing is model else type(thing).__name__
    state = _with_table(
        from_frame(frame), tr("Table of {model}", model=title), _roles(schema, list(frame.columns), target)
    )
    if not isinstance(model, Tree):
        state = state.with_work(
            model=Upload(title, saved_ensembles.to_json(model._model)), in_use=frozenset({Mine.MODEL})
        )
        return replace(state, view=replace(state.view, mine=state.work.in_use, page="predict")), remark
    return _with_tree(state, model, title, target), remark


def _with_tree(state: State, tree: Tree, title: str, target: str) -> State:
    """Put a tree to use: as the tree of every page if the table has its very rows, and otherwise as a model."""
    own, cache = tree._tree, private()
    named = replace(own, schema=replace(own.schema, target=replace(own.schema.target.original, name=target)))
    workspace = replace(state.workspace, saved_tree=Upload(title, saved.to_json(named).encode()))
    state = State(replace(state.view, mine=frozenset({Mine.SAVED})), workspace)
    state = with_saved_tree_matched(Study(state, cache), is_new_table=False)
    state = with_model_matched(Study(state, cache)) if Mine.SAVED in state.view.mine else state
    return replace(state, workspace=replace(state.workspace, saved_tree=None))


def state_of(thing: Any, data: Any, target: str | None) -> tuple[State, Text]:
    """Return a workspace with the thing in use and the view to open it on, and a remark on any guess."""
    is_model = isinstance(thing, Predictor) or hasattr(thing, "predict")
    if not is_model and data is not None:
        raise TreevizError(msg("Give the model first, as in {example}.", example="treeviz.show(model, frame)"))
    state, remark = _of_model(thing, data, target) if is_model else (_of_table(thing, target), "")
    return replace(state, latest=state.view), remark
