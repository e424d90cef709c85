"""A seeded visitor does one thing after another, on every page."""

import os
import random
from dataclasses import replace

import pytest
from driver import TABS, Visit
from helpers import ODD_TABLES, as_file
from storing import plain

from treeviz.data.samples import SAMPLES
from treeviz.engine.fitting import fit
from treeviz.engine.training import Training
from treeviz.errors import TreevizError
from treeviz.teach.questions import Topic
from treeviz.workspace.actions import cell_actions, column_actions
from treeviz.workspace.lectures.lecturing import SHIPPED
from treeviz.workspace.state.url import to_query
from treeviz.workspace.store.document import pack, unpack

SETTINGS = {
    "prune": ["none", "pessimistic", "validation_post", "cost_complexity", "chi_squared"],
    "test": ["0", "30", "book"],
    "depth": ["1", "3", "all"],
    "leaves": ["2", "7", "auto", "x"],
    "ties": ["0.5", "1,0.2"],
    "cuts": ["0:1.2", "1~0", "0~,0.2:0.5", "2:0.3,1.1~0.2", "0:leaf", ":leaf,1=0.4,:grow", "1:grow"],
    "balanced": ["0", "1"],
    "algorithm": ["id3", "c45", "cart", "j48", "rpart", "chaid"],
    "method": ["pessimistic", "validation_pre", "chi_squared"],
    "costs": ["0,5,1,0", "0,1,9,2,0,1,0,1,0", "0,0,0,0"],
    "chance": ["1"],
    "root": ["0", "1"],
    "categories": ["one_vs_rest"],
    "ask": [",".join(Topic), "tree"],
    "answering": ["1"],
    "sheet": ["2"],
    "room": ["ask", "shown"],
    "ensemble": ["bagging", "forest", "adaboost", "gradient"],
    "step": ["0", "2", "99"],
    "positive": ["0", "2"],
    "threshold": ["0.2"],
    "lesson": list(SHIPPED),
}
SMALL_ENSEMBLES = {"trees": "10", "rounds": "3"}


def follow(visit, page, **address):
    return visit.go(page, **{"data": visit.study.view.data} | SMALL_ENSEMBLES | address)


def open_a_page(visit, chance):
    page = chance.choice(list(TABS))
    return follow(visit, page, tab=chance.choice(TABS[page]), node=str(chance.randrange(6)))


def set_something(visit, chance):
    key = chance.choice(list(SETTINGS))
    return follow(visit, visit.study.view.page, **{key: chance.choice(SETTINGS[key])})


def upload(visit, chance):
    content = as_file(chance.choice(list(ODD_TABLES.values())))
    return visit.upload(content, f"{chance.random()}.csv", visit.app.sidebar.file_uploader[0].label)


def pick_a_sample(visit, chance):
    return visit.set(
        "selectbox", visit.app.sidebar.selectbox[0].label, chance.choice(sorted({*SAMPLES} - {"diabetes"}))
    )


def type_a_cell(visit, chance):
    cells = {(-chance.randint(1, 2), chance.randrange(2)): chance.choice(["7", "u", "", "2024-05-06"])}
    visit.app.session_state.session.pending.append(
        cell_actions.edit_cells(lambda study: study.edits.typing(cells, lambda _: None))
    )
    return visit.run()


def change_a_column(visit, chance):
    schema = visit.study.schema.original
    column, word = chance.choice([*schema.features, schema.target]), chance.choice(["u", "7", "*b* <i>", "年龄", ""])
    if chance.random() < 0.4:
        action = column_actions.rename_column(column.name, word)
    elif column.categories:
        action = column_actions.rename_value(column.name, str(chance.choice(column.categories)), word)
    else:
        action = column_actions.cut_into_bins(column.name, chance.choice(["0.5", "3", "1, 5"]))
    visit.app.session_state.session.pending.append(action)
    return visit.run()


def press(visit, chance):
    chance.choice([button for button in visit.app.button if not button.disabled]).click()
    return visit.run()


def toggle(visit, chance):
    for each in chance.sample(list(visit.app.toggle), min(1, len(visit.app.toggle))):
        each.set_value(not each.value)
    return visit.run()


def undo(visit, chance):
    """And as often as not Redo, which must bring back all of it."""
    before = visit.study.state
    if before.past:
        visit.app.button("undo").click()
        assert visit.run().study.state.workspace == before.past[-1].workspace
        if chance.random() < 0.5:
            visit.app.button("redo").click()
            after = visit.run().study.state
            assert (after.workspace, to_query(after.view)) == (before.workspace, to_query(before.view))
    return visit


def reload(visit, _):
    before, again = visit.study.state, visit.reloaded()
    after = again.study.state
    assert (after.workspace, after.past, after.language) == (before.workspace, before.past, before.language)
    assert (after.view.page, to_query(after.view)) == (before.view.page, to_query(before.view))
    return again


def switch_language(visit, _):
    def shape(tree):
        return [(node.children, node.rows, node.split and node.split.feature) for node in tree.nodes]

    before = visit.study
    visit.app.button("language").click()
    after = visit.run().study
    assert after.locale.language != before.locale.language
    assert replace(after.state, language=None) == replace(before.state, language=None)
    assert shape(after.tree) == shape(before.tree)
    return visit


HOW_OFTEN = {open_a_page: 8, press: 8, set_something: 5, change_a_column: 3, undo: 2, reload: 2, switch_language: 2}
HOW_OFTEN |= dict.fromkeys((upload, pick_a_sample, type_a_cell, toggle), 1.5)


@pytest.mark.parametrize("seed", range(int(os.environ.get("WANDERS", 2))))
def test_wandering_meets_no_exception_no_stale_tree_and_no_lost_work(seed):
    chance, visit = random.Random(seed), Visit("/build").click("Make this split")
    for act in chance.choices(list(HOW_OFTEN), list(HOW_OFTEN.values()), k=70):
        visit = act(visit, chance)
        if visit.study.view.page == "join":  # which has no controls
            visit.go("lessons")
        if visit.study.view.present:  # which hides the controls
            follow(visit, visit.study.view.page, present="0")
        study = visit.study
        assert plain(unpack(pack(study.state.workspace))) == plain(study.state.workspace)
        try:
            grown, parts = study.grown, study.parts
        except TreevizError as error:  # a link may ask for a root that cannot split
            assert study.view.root is not None and study.recipe.root in str(error)
            continue
        assert (grown.tree.schema, grown.training.table.fingerprint) == (study.schema, parts.training.fingerprint)
        if not study.is_shaped_by_hand:
            assert (
                grown.tree.nodes
                == fit(
                    Training(parts.training, study.recipe), parts.validation if study.recipe.needs_validation else None
                ).nodes
            )
