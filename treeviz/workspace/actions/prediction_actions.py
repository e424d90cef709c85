"""These actions supply the rows that a tree predicts: a file to predict, a test file, or one typed row."""

from typing import Any

from treeviz.files.reading import Reading
from treeviz.messages import msg
from treeviz.workspace.actions.action import Action, name_for_opening, with_view, with_workspace
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.keywords import FieldsOf
from treeviz.workspace.state.values import TEST_FILE
from treeviz.workspace.state.workspace import State, TypedRow, Upload


def bring_rows(upload: Upload) -> Action:
    """Open a file of rows to predict."""

    def apply(study: Study) -> State:
        return with_workspace(
            study.state, to_predict=upload, to_predict_reading=Reading(language=study.locale.language)
        )

    return Action(name_for_opening(upload), apply)


@FieldsOf(Reading).alone
def change_rows_reading(**changes: Any) -> Action:
    """Change the file options of the rows to predict."""

    def apply(study: Study) -> State:
        return with_workspace(
            study.state, to_predict_reading=study.state.workspace.to_predict_reading.changed(**changes)
        )

    return Action(msg("change a file option"), apply)


def bring_test_file(upload: Upload) -> Action:
    def apply(study: Study) -> State:
        state = study.state.with_work(test_file=upload, test_reading=Reading(language=study.locale.language))
        return with_view(state, test=TEST_FILE, on_training=False)

    return Action(name_for_opening(upload), apply)


@FieldsOf(Reading).alone
def change_test_reading(**changes: Any) -> Action:
    """Change the file options of the test file."""

    def apply(study: Study) -> State:
        return study.state.with_work(test_reading=study.state.work.test_reading.changed(**changes))

    return Action(msg("change a file option"), apply)


def type_value(start: int, name: str, text: str | None) -> Action:
    """Set one value of the row to predict, whose other values come from row `start` of the table."""

    def apply(study: Study) -> State:
        state = study.state
        if study.saved_tree or (study.opened_model and study.opened_model.rows is None):
            return with_workspace(state, saved_tree_row={**state.workspace.saved_tree_row, name: text})
        cells = {**study.typed_over(start), name: text}
        if study.sample:
            return with_view(state, typed=tuple(cells.items()))
        return with_view(state.with_work(typed_row=TypedRow(start, cells)), typed=())

    return Action(msg("change the row to predict"), apply)
