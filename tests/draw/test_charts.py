"""These tests check that each number in a chart stands beside its own name."""

import pandas as pd
import pytest
from helpers import report

import treeviz
from treeviz.draw.charts import evaluation, impurity, targets
from treeviz.draw.charts.path import probabilities
from treeviz.engine.prediction import importances
from treeviz.explain.decision_path import decision_path

LOAN = treeviz.load("loan")
GAINS = {"Age": 0.083, "Has a job": 0.324, "Owns a house": 0.420, "Credit rating": 0.363}  # Li Hang, example 5.2


def bars(figure):
    return pytest.approx(dict(zip(figure.layout["yaxis"]["ticktext"], figure.data[0]["x"], strict=True)), abs=0.001)


@pytest.mark.parametrize(("index", "entropy", "gini"), [(0, "1.585", "0.667"), (2, "1.000", "0.500")])
def test_a_node_of_three_classes_stands_at_its_own_impurity(index, entropy, gini):
    figure = impurity.node_on_curves(report(treeviz.grow(treeviz.load("iris")), index))
    assert [f"{trace['y'][0]:.3f}" for trace in figure.data[2:4]] == [entropy, gini]
    assert [trace["text"][0] for trace in figure.data[4:]] == [f"Entropy {entropy}", f"Gini {gini}"]


def test_at_a_pure_node_the_curves_are_named_at_their_peaks():
    figure = impurity.node_on_curves(report(treeviz.grow(treeviz.load("loan"), "id3"), 2))
    names = {trace["text"][0]: (trace["x"][0], trace["y"][0]) for trace in figure.data[4:]}
    assert names == {"Entropy": (0.5, 1), "Gini": (0.5, 0.5), "Entropy 0.000 · Gini 0.000": (1, 1)}


def test_the_classes_of_a_table():
    assert bars(targets.class_balance(LOAN._loaded.table)) == {"no": 6, "yes": 9}


def test_a_rows_probabilities():
    stump = treeviz.grow(LOAN, "id3", max_depth=1)._tree
    without_a_house = LOAN._loaded.table.x[:, 0]
    assert bars(probabilities(decision_path(stump, without_a_house))) == {"no": 6 / 9, "yes": 3 / 9}


def test_importances():
    tree = treeviz.grow(LOAN, "id3")._tree
    figure = evaluation.importances(tree.schema, {"": (importances(tree), "#000000")})
    assert bars(figure) == {"Owns a house": 0.420 / 0.971, "Has a job": 0.551 / 0.971}


@pytest.mark.parametrize("classes", [("yes", "no"), ("No", "Yes"), ("是", "否"), (1, -1), (0, 1), (True, False)])
def test_a_yes_is_blue_whichever_class_comes_first(classes):
    table = treeviz.load(pd.DataFrame({"x": ["u", "v"], "y": classes}), ignore=[])._loaded.table
    colours = dict(
        zip(map(str, table.schema.classes), targets.class_balance(table).data[0]["marker"]["color"], strict=True)
    )
    assert [label for label, colour in colours.items() if colour == "#0072b2"] in (
        ["yes"],
        ["Yes"],
        ["是"],
        ["1"],
        ["True"],
    )
