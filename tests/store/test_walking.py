"""In a seeded walk through tables, trees, tabs and restarts, each table opens with the last tree made of it."""

import os
import random

import pytest
from pageless import act
from storing import WALKS, plain, typing

from treeviz.engine.manual_splits import ManualSplit
from treeviz.workspace.actions import column_actions, table_actions, tree_editing, view_actions
from treeviz.workspace.actions.start_trees import has_own_tree

SETTINGS = [{"algorithm": "cart"}, {"algorithm": "c45"}, {"depth": 1}, {"depth": 3}, {"min_leaf": 2}, {"test": 20}]


def some_change(chance, study):
    categorical = [index for index, feature in enumerate(study.schema.features) if feature.is_categorical]
    return chance.choice(
        [
            tree_editing.apply_split((), ManualSplit(chance.choice(categorical), (0,))),
            tree_editing.make_leaf((0,) if study.tree.splits else ()),
            view_actions.change_view(**chance.choice(SETTINGS)),
            typing(-1, 0, chance.choice(["fog", "hail", "mist"])),
            column_actions.rename_column(study.columns[0], chance.choice("XYZ")),
            tree_editing.last_tree(study) or tree_editing.TO_THE_ALGORITHM,
        ]
    )


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 3))))
def test_each_table_opens_with_the_tree_that_was_made_of_it_last(server, seed):
    chance, visit = random.Random(seed), server.visit().upload(WALKS)
    tables, trees = ["loan", "tennis", visit.study.view.data], {}
    for _ in range(40):
        if chance.random() < 0.3:
            workspace = plain(visit.study.state.workspace)
            visit = server.start().visit()
            assert plain(visit.study.state.workspace) == workspace
            act(visit, table_actions.choose_table("iris"))
        data = chance.choice(tables)
        study = act(visit, table_actions.choose_table(data)).study
        assert study.tree.nodes == trees.pop(data, study.tree.nodes)
        study = act(visit, some_change(chance, study)).study
        if has_own_tree(study):
            trees[data] = study.tree.nodes
