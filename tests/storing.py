"""These helpers fill a workspace, and compare it with what comes back from the store."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace

from pageless import act

import treeviz
from treeviz.data.edits import Edits
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.tree import Tree
from treeviz.messages import LANGUAGES, Record, in_language, msg
from treeviz.ui.pages.registry import MENU
from treeviz.workspace import returning
from treeviz.workspace.actions import (
    answering,
    cell_actions,
    column_actions,
    prediction_actions,
    saved_trees,
    table_actions,
    tree_editing,
    view_actions,
)
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived import captioning
from treeviz.workspace.derived.quizzing import quiz_of
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.state.view import View
from treeviz.workspace.state.workspace import Upload

WALKS = b"Sky,Wind,Walk\nsun,1,go\nsun,8,stay\nrain,2,stay\nrain,9,stay\ncloud,1,go\ncloud,7,go\n"
MORE = Upload("more.csv", b"Sky;Wind;Walk\nsun;9,0;go\nrain;1,0;stay\n")


def _said_in(language, text):
    with in_language(language):
        return str(text)


def plain(value):
    """Return a value as nested lists, in which a sentence is its text in each language and a tree is its nodes."""
    if isinstance(value, Record):
        return [_said_in(language, value) for language in LANGUAGES]
    if isinstance(value, Tree):
        return value.nodes, value.recipe.unpruned.unguided, value.schema.names
    if is_dataclass(value) and not isinstance(value, View):
        return {each.name: plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, Mapping):
        return [(key, plain(each)) for key, each in value.items()]
    return [plain(each) for each in value] if isinstance(value, tuple) else value


def typing(row, column, text):
    return cell_actions.edit_cells(lambda study: study.edits.typing({(row, column): text}, lambda _: None))


def answer(visit, number, given):
    quiz = quiz_of(visit.study)
    return act(visit, answering.Attempt.of(visit.study.state, quiz, quiz.questions[number]).give_answer(given))


def offered(visit):
    return [str(offer.title) for offer in returning.offers(visit.study.state)]


def take_offer(visit, number=0):
    return act(visit, returning.offers(visit.study.state)[number].action)


def with_every_kind_of_work(visit):
    """Fill every field of a workspace, and end on the upload's tree made by hand."""
    act(visit.back_to("/?data=tennis"), typing(-1, 0, "sunny"), view_actions.for_this_table("", depth=2, leaves=None))
    act(
        visit,
        view_actions.change_view(row=3),
        lecturing.draft_slide(0, "Tennis <b>"),
        lecturing.add_slide("", MENU.screen),
    )
    act(visit, table_actions.choose_table("loan"))
    act(visit, lecturing.start_lecture(lecturing.SHIPPED["xor"], "copy"), lecturing.draft_slide(1, "A draft"))
    answer(answer(visit.back_to("/practice?data=loan"), 0, "0.5"), 0, "0.971")
    act(visit, answering.sign("学生"), cell_actions.write_draft(pasted="a,b", cells=Edits((((0, 0), "x"),))))
    act(visit, table_actions.draw("own-1", "classification", [[1, 1, "A"], [2, 7, "A"], [8, 8, "B"]], True))
    act(visit, lecturing.open_lecture(next(iter(visit.study.state.workspace.lectures))), lecturing.CLOSE)
    visit.back_to("/?data=loan").upload(WALKS, "walks.csv")
    act(visit, table_actions.change_reading(header=True), table_actions.change_reading(sheet=None), typing(-1, 1, "3"))
    act(visit, column_actions.rename_column("Sky", "天气"), prediction_actions.type_value(1, "Wind", "9"))
    act(visit, prediction_actions.bring_rows(MORE), prediction_actions.change_rows_reading(separator=";"))
    act(visit, prediction_actions.bring_test_file(MORE), prediction_actions.change_test_reading(decimal=","))
    model = treeviz.XGBClassifier(n_estimators=1).fit(
        visit.study.before_renaming.frame[["Sky"]], visit.study.loaded.table.labels
    )
    act(
        visit,
        saved_trees.open_file(Upload("model.json", json.dumps(model.ensemble_.to_dict()).encode())),
        saved_trees.use_model(False),
    )
    tree = Upload("tree.json", json.dumps(treeviz.grow(treeviz.load("iris"), max_depth=1).to_dict()).encode())
    act(visit, saved_trees.open_file(tree), prediction_actions.type_value(1, "petal length", "2"))
    act(visit, Action("title", lambda study: captioning.with_title(study, "Who walks?")))
    act(visit, tree_editing.start_from(replace(visit.study.grown, origin=msg("your tree")), validation=False))
    return act(visit, tree_editing.apply_split((), ManualSplit(1, 4.5)))
