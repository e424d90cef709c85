"""This tab predicts every row of an uploaded table."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from treeviz.engine.ensembles.ensemble import Ensemble
from treeviz.errors import TreevizError
from treeviz.files.reading import Reading
from treeviz.messages import Text, listed, msg, quoted, shorten
from treeviz.phrase.decision_path import with_predictions
from treeviz.phrase.document import Bullets
from treeviz.phrase.numbers import row_count
from treeviz.ui.widgets import controls, display, file_options
from treeviz.workspace.actions import prediction_actions
from treeviz.workspace.derived.predictor import Predictor
from treeviz.workspace.derived.second_file import SecondFile
from treeviz.workspace.derived.study import Study

TAB = "batch"
LISTED_ROWS, LISTED_COLUMNS = 15, 20


class _Predicted(NamedTuple):
    frame: pd.DataFrame
    added: int  # This many columns of predictions were added at the end of the frame.
    notes: Sequence[Text]
    warning: Text
    has_decimal_commas: bool


def _predict(model: Ensemble, file: SecondFile) -> _Predicted:
    matcher, schema = file.matched()
    x, given = matcher.features(schema, model.features_used, model.features_read), matcher.raw.frame
    frame = with_predictions(given, schema, model.answers(x))
    return _Predicted(
        frame, frame.shape[1] - given.shape[1], matcher.notes, matcher.warning, matcher.style.has_decimal_commas
    )


def _file(predictor: Predictor) -> SecondFile | None:
    study, workspace = predictor.study, predictor.study.state.workspace
    if workspace.to_predict is None:
        return None
    training = Reading() if predictor.rows is None else study.loaded.reading
    return SecondFile.read(
        study.private, workspace.to_predict, workspace.to_predict_reading, training, predictor.schemas
    )


def _predicted(predictor: Predictor, file: SecondFile) -> _Predicted:
    return predictor.study.private.render(_predict, predictor.model, file, is_large=True)


def _needed_columns(predictor: Predictor) -> None:
    names = [quoted(predictor.schema.original.names[feature]) for feature in sorted(predictor.model.features_used)]
    if names:
        display.aside(msg("It needs {columns}, in any order.", columns=listed(names, LISTED_COLUMNS)))


def show(study: Study) -> Text:
    predictor, workspace = Predictor(study), study.state.workspace
    controls.uploader(msg("A table with the same column names"), "to_predict", prediction_actions.bring_rows)
    if predictor.schema != predictor.schema.original:
        display.aside(msg("The table and its predictions use the original names and values of the columns."))
    if not (file := _file(predictor)):
        _needed_columns(predictor)
        return msg("Upload a table to predict all of its rows.")
    name = shorten(file.upload.name)
    file_options.of_second_file("rows", file, workspace.to_predict_reading, prediction_actions.change_rows_reading)
    try:
        predicted = _predicted(predictor, file)
    except TreevizError as error:
        file_options.second_file_fault("rows", file, error, prediction_actions.change_rows_reading)
        return msg("{file} cannot be predicted with this tree.", file=name)
    display.warning(predicted.warning)
    display.show(Bullets(predicted.notes))
    return msg("Predicted {rows} of {file}.", rows=row_count(len(predicted.frame)), file=name)


def list_predictions(predictor: Predictor) -> bool:
    """List the uploaded rows with their predictions, and tell whether there are any."""
    if not (file := _file(predictor)):
        return False
    try:
        frame, added, _, _, commas = _predicted(predictor, file)
    except TreevizError:  # The tab says what is wrong with the file.
        return False
    display.rows(frame, "predictions", LISTED_ROWS, last_first=added, has_decimal_commas=commas)
    return True
