import subprocess
import sys
from dataclasses import fields

import pytest
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st

from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.settings import SETTINGS as ARGUMENTS_OF_GROW
from treeviz.workspace.actions import view_actions
from treeviz.workspace.state.changes import changed, on_page, reset_after
from treeviz.workspace.state.settings import Change
from treeviz.workspace.state.url import from_query, to_query
from treeviz.workspace.state.values import Folds, Mine
from treeviz.workspace.state.view import SETTINGS, View, keys_of


def test_the_workspace_needs_no_streamlit():
    code = """
import pkgutil, sys, treeviz.workspace
for module in pkgutil.walk_packages(treeviz.workspace.__path__, "treeviz.workspace."):
    __import__(module.name)
print("treeviz.workspace.session" in sys.modules, "streamlit" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["True", "False"]


def test_a_url_holds_the_whole_view():
    settings = {"depth": "all", "leaves": "auto", "test": "book", "alpha": 0.5, "average": False}
    settings["ties"] = ((), 2), ((0, 1), 3)
    settings["cuts"] = ((), ManualSplit(1, -2.5e-7)), ((0, 1), ManualSplit(3, (0, 2))), ((1,), ManualSplit(0, ()))
    looks = {"against": ("c45:2",), "folds": (Folds(), Folds((0, 0, 4), frozenset({2}), True)), "chord": (0, 0.25, 1)}
    view = View("iris", mine=frozenset(Mine), ignore=("a,b",), types=(("é", 3),), **settings, **looks)
    assert from_query(to_query(view)) == view


@given(st.dictionaries(st.sampled_from(list(SETTINGS)), st.text('01-.,[]{}":nanull', max_size=8)))
def test_any_url_gives_a_view_that_reads_back(query):
    view = from_query(query)
    assert from_query(to_query(view)) == view


@pytest.mark.parametrize("query", [{"data": "own"}, {"quiz": "7"}, {"depth": "-1"}, {"test": "-2"}, {"alpha": "inf"}])
def test_a_value_that_means_nothing_gives_the_default(query):
    assert from_query(query) == View()


def test_every_field_is_a_setting_and_names_only_what_exists():
    assert set(SETTINGS) == {each.name for each in fields(View)} - {"page", "elsewhere"}
    for setting in SETTINGS.values():
        causes = (*setting.resets_with, *setting.resets_here_with, setting.part_of)
        assert {cause for cause in causes if isinstance(cause, str)} <= {"", *SETTINGS}
        assert setting.argument in ("", *ARGUMENTS_OF_GROW)
    with pytest.raises(KeyError):
        keys_of("dept")


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("target=x&row=3&test=20&depth=2&node=1&positive=1", {"data": "iris"}, "data=iris&depth=2"),
        ("node=2&step=3&frame=1&folds=4", {"depth": 2}, "depth=2&node=2"),
        ("node=2&step=3", {"depth": None}, "node=2&step=3"),
        ("step=3&frame=1", {"step": 3}, "step=3"),
        ("node=2&feature=1&hint=1&room=shown", {"node": 3}, "node=3&room=ask"),
        ("cuts=0:1.5,0.1.2:3.5", {"criterion": "gini"}, "criterion=gini&cuts=0:1.5"),
        ("algorithm=cart&alpha=0.1", {"algorithm": "id3"}, "algorithm=id3&alpha=0.1"),
        ("algorithm=cart&alpha=0.1", {"algorithm": "rpart"}, "algorithm=rpart"),
        ("rate=0.5&rounds=6&step=2", {"ensemble": "gradient"}, "ensemble=gradient&rounds=6"),
    ],
)
def test_a_change_resets_what_it_leaves_meaningless(before, changes, after):
    before, after = (from_query(dict(pair.split("=") for pair in text.split("&"))) for text in (before, after))
    assert changed(before, **changes) == after


def test_a_reset_reaches_other_pages_only_where_their_tree_has_changed():
    view = on_page(View(node=2, tab="rows"), "forest")
    assert on_page(changed(view, tree_depth=2), "tree").node == 2
    assert on_page(changed(view, algorithm="cart"), "tree").node is None
    assert on_page(reset_after(view, Change.ROWS), "tree") == View(tab="rows")


def test_a_setting_can_be_undone_but_looking_around_is_not():
    assert str(view_actions.change_view(node=1, min_gain=0.1).name) == "change a limit on growth"
    assert view_actions.change_view(node=1, tab="rows").name == ""


def test_the_manual_lists_every_key():
    manual = (ROOT / "docs" / "links.md").read_text("utf-8")
    assert [key for key in SETTINGS if f"`{key}`" not in manual] == []
