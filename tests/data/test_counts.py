"""A table with a column of counts gives exactly what the repeated table gives."""

import io
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from helpers import mixed_frame, nodes, outline, read
from pytest import approx

import treeviz
from treeviz.engine.evaluation import cross_validate, hold_out
from treeviz.engine.recipes import RECIPES

CREW = "Class,Sex,Survived,Freq\n1st,M,No,118\n1st,F,No,4\n3rd,M,No,422\n3rd,F,No,0\n1st,F,Yes,141\n3rd,F,Yes,90\n"


def both(seed, missing_share=0.0, classes=3):
    frame = mixed_frame(seed, 30, missing_share, classes)
    counts = np.random.default_rng(seed).integers(1, 6, len(frame))
    task = "classification" if classes else "regression"
    counted = treeviz.load(frame.assign(n=counts), "y", task, ignore=[], count="n")
    return counted, treeviz.load(frame.loc[frame.index.repeat(counts)], "y", task, ignore=[])


def test_han_and_kambers_gains():
    data = treeviz.load("employees")
    assert list(treeviz.gains(data)["gain"]) == approx([0.048607, 0.424735, 0.537518], abs=1e-6)
    assert "165 rows" in repr(data)


@pytest.mark.parametrize(
    ("algorithm", "missing_share", "classes"),
    [
        (algorithm, missing_share, classes)
        for algorithm, recipe in RECIPES.items()
        for missing_share, classes in [(0, 3), (0.15, 2), (0, 0), (0.15, 0)]
        if classes or "regression" in recipe.tasks
    ],
)
def test_trees_and_their_arithmetic(algorithm, missing_share, classes):
    for seed, settings in enumerate([{}, {"min_samples_leaf": 6}, {"min_samples_split": 20}, {"max_leaf_nodes": 5}]):
        counted, repeated = (treeviz.grow(data, algorithm, **settings) for data in both(seed, missing_share, classes))
        assert repr(counted) == repr(repeated)
        assert [node["rows"] for node in nodes(counted)] == [node["rows"] for node in nodes(repeated)]
        assert repr(counted.explain()) == repr(repeated.explain())


@pytest.mark.parametrize("settings", [{"class_weight": "balanced"}, {"prune": "pessimistic"}, {"ccp_alpha": 0.02}])
def test_weights_and_pruning(settings):
    counted, repeated = (treeviz.grow(data, **settings) for data in both(5))
    assert repr(counted) == repr(repeated)


@pytest.mark.parametrize("classes", [3, 0])
def test_the_test_set_and_the_folds(classes):
    counted, repeated = (data._loaded.table for data in both(1, classes=classes))
    for ours, theirs in zip(hold_out(counted, 0.25, 7), hold_out(repeated, 0.25, 7), strict=True):
        assert np.array_equal(ours.written_out().x, theirs.x) and np.array_equal(ours.written_out().y, theirs.y)
    recipe = RECIPES["cart"] if classes else treeviz.grow(both(1, classes=0)[0])._tree.recipe
    assert cross_validate(counted, recipe, 0).values == approx(cross_validate(repeated, recipe, 0).values)


def test_a_score_counts_the_rows_too():
    counted, repeated = both(2)
    tree = treeviz.grow(counted, max_depth=1)
    assert tree.score(counted) == approx((tree.predict(repeated) == repeated.frame["y"]).mean())
    assert tree.score(repeated) == approx(tree.score(counted))


def test_nothing_is_repeated_in_memory():
    frame = pd.DataFrame({"x": list("abab"), "y": list("ppqq"), "n": [4e8, 1e8, 1e8, 3e8]})
    tracemalloc.start()
    data = treeviz.load(frame, "y", count="n")
    rest, held = hold_out(data._loaded.table, 0.25, 0)
    tree, peak = treeviz.grow(data), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (rest.size, held.size, outline(tree)) == (675_000_000, 225_000_000, "x(a:p b:q)")
    assert peak < 50_000_000


def test_a_likely_count_counts_unless_it_is_given_another_role():
    data = read(CREW)
    assert (data.target, data.features) == ("Survived", ["Class", "Sex"])
    assert nodes(treeviz.grow(data))[0]["rows"] == nodes(treeviz.grow(read(CREW, ignore=[])))[0]["rows"] == 775
    assert nodes(treeviz.grow(read(CREW, ignore=["Freq"])))[0]["rows"] == len(CREW.splitlines()) - 1
    assert read(CREW, target="Freq").target == "Freq"
    assert read(CREW, types={"Freq": "number"}, target="Survived").features == ["Class", "Sex", "Freq"]


def test_an_amount_that_is_called_count_is_left_alone():
    assert read("temperature,rain,count\n" + "".join(f"{k}.5,{k % 2},{k * 7}\n" for k in range(40))).target == "count"


def test_lines_that_count_nothing_are_left_out():
    data = read(CREW, count="Freq")
    assert len(data.frame) == 5 and nodes(treeviz.grow(data))[0]["rows"] == 775


@pytest.mark.parametrize("cell", ["-1", "2.5", "many"])
def test_a_count_must_be_whole(cell):
    with pytest.raises(treeviz.TreevizError, match=f"“{cell}”"):
        read(CREW.replace("118", cell), count="Freq")


def test_a_saved_tree_still_knows_its_count(tmp_path):
    data = read(CREW, count="Freq")
    treeviz.grow(data).save(tmp_path / "tree.json")
    assert treeviz.open_tree(tmp_path / "tree.json").score(io.BytesIO(CREW.encode())) == approx(771 / 775)
