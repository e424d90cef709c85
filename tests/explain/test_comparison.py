import numpy as np
from pytest import approx

import treeviz
from treeviz.explain.comparison import compare
from treeviz.explain.decision_path import decision_path
from treeviz.phrase import comparison
from treeviz.phrase.decision_path import steps
from treeviz.phrase.document import as_text


def compared(name, *recipes, **settings):
    data = treeviz.load(name)
    trees = [treeviz.grow(data, recipe, **settings) for recipe in recipes]
    return trees, compare([tree._tree for tree in trees], data._loaded.table, data._loaded.table)


def test_the_loan_trees_are_the_same():
    _, found = compared("loan", "id3", "c45", "cart")
    assert (len(found.shared), found.differences, found.differs.any()) == (5, [], False)


def test_one_changed_cell_moves_the_root():
    data = treeviz.load("loan")
    frame = data.frame
    frame.loc[11, "Owns a house"] = "no"
    before, after = (treeviz.grow(each, "id3")._tree for each in (data, treeviz.load(frame)))
    assert str(comparison.what_changed(before, after)).startswith("At the root, the tree now splits on Credit rating")
    assert data.frame.loc[11, "Owns a house"] == "yes"


def test_reordering_the_rows_changes_nothing():
    data = treeviz.load("tennis")
    before, after = (treeviz.grow(each, "id3")._tree for each in (data, treeviz.load(data.frame[::-1])))
    assert "the same splits" in str(comparison.what_changed(before, after))


def test_a_path_divides_at_a_gap_and_stops_at_a_new_category():
    tree = treeviz.grow(treeviz.load("tennis"), "id3")._tree
    divided = decision_path(tree, np.array([np.nan, 0, 0, 1]))
    assert [divided.parts[child] for child in tree.nodes[0].children] == approx([5 / 14, 4 / 14, 5 / 14])
    assert "35.7% to “Sunny”" in as_text([steps(divided)])
    stopped = decision_path(tree, np.array([-1.0, 0, 0, 1]))
    assert stopped.ends == [0]
    assert "has no branch here" in as_text([steps(stopped)])


def test_each_step_names_the_branch_that_the_row_takes():
    data = treeviz.load("tennis")
    rainy_and_windy = data._loaded.table.x[:, 5]  # Quinlan's day 6
    text = as_text([steps(decision_path(treeviz.grow(data, "id3")._tree, rainy_and_windy))])
    assert "Outlook is Rain, so it takes the branch “Rain”" in text
    assert "Wind is Strong, so it takes the branch “Strong”" in text
