"""The worked examples of Li Hang (ch. 5), Zhou Zhihua (ch. 4) and Mitchell (ch. 3), with exact values."""

import pandas as pd
import pytest
from helpers import nodes, outline, report
from pytest import approx

import treeviz

GAINS = {
    "loan": [0.083007, 0.323650, 0.419973, 0.362990],
    "tennis": [0.246750, 0.029223, 0.151836, 0.048127],
    "watermelon": [0.108125, 0.142675, 0.140781, 0.380592, 0.289159, 0.006046],
    "watermelon3": [0.108125, 0.142675, 0.140781, 0.380592, 0.289159, 0.006046, 0.262439, 0.349294],
    "watermelon_gaps": [0.251966, 0.171178, 0.144803, 0.423560, 0.288825, 0.005713],
}


@pytest.mark.parametrize("name", GAINS)
def test_gains(name):
    assert list(treeviz.gains(treeviz.load(name))["gain"]) == approx(GAINS[name], abs=1e-6)


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("loan", "gain_ratio", [0.052372, 0.352447, 0.432538, 0.231854]),
        ("tennis", "split_info", [1.577406, 1.556657, 1.0, 0.985228]),
        ("watermelon", "gini_index", [0.427451, 0.422269, 0.423529, 0.277124, 0.344538, 0.494118]),
        ("steps", "squared_error", [3.358720]),
        ("steps", "threshold", [5.5]),
    ],
)
def test_other_scores(name, column, expected):
    assert list(treeviz.gains(treeviz.load(name))[column]) == approx(expected, abs=1e-6)


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_loan_tree(algorithm):
    tree = treeviz.grow(treeviz.load("loan", language="zh"), algorithm)
    assert outline(tree) == "有自己的房子(否:有工作(否:否 是:是) 是:是)"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "watermelon",
            "纹理(清晰:根蒂(蜷缩:是 稍蜷:色泽(青绿:是 乌黑:触感(硬滑:是 软粘:否) 浅白:是) 硬挺:否)"
            " 稍糊:触感(硬滑:否 软粘:是) 模糊:否)",
        ),
        ("watermelon3", "纹理(清晰:密度<=0.3815(否 是) 稍糊:触感(硬滑:否 软粘:是) 模糊:否)"),
        (
            "watermelon_gaps",
            "纹理(清晰:根蒂(蜷缩:是 稍蜷:色泽(乌黑:触感(硬滑:是 软粘:否) 青绿:是 浅白:是) 硬挺:否)"
            " 稍糊:敲声(浊响:脐部(凹陷:否 稍凹:是 平坦:是) 沉闷:否 清脆:否) 模糊:色泽(乌黑:是 青绿:否 浅白:否))",
        ),
    ],
)
def test_zhous_figures(name, expected):
    assert outline(treeviz.grow(treeviz.load(name, language="zh"), "id3")) == expected


def test_gain_ratio_without_the_average_filter():
    tree = treeviz.grow(treeviz.load("watermelon"), "c45", above_average=False)
    assert outline(tree).startswith("Texture(clear:Touch(hard:yes soft:Colour(green:Stem(")


def test_ties_are_recorded():
    clear = nodes(treeviz.grow(treeviz.load("watermelon"), "id3"))[1]
    assert (clear["feature"], clear["ties"]) == ("Stem", ["Navel", "Touch"])


def test_gini_of_one_value_against_the_rest():
    root = report(treeviz.grow(treeviz.load("loan"), "cart", categories="one_vs_rest"))
    scores = [score for feature in range(4) for _, score in root.every_split(feature)]
    assert scores == approx([0.44, 0.48, 0.44, 0.32, 0.266667, 0.32, 0.474074, 0.363636], abs=1e-6)


def test_squared_error_at_every_threshold():
    scores = [score for _, score in report(treeviz.grow(treeviz.load("steps"))).every_split(0)]
    expected = [22.648, 17.702238, 12.193486, 7.3787, 3.35872, 5.073958, 10.052467, 15.1778, 21.328]
    assert scores == approx(expected, abs=1e-6)


def test_predicting_with_a_gap_or_a_new_category():
    tree = treeviz.grow(treeviz.load("tennis"), "id3")
    rows = pd.DataFrame({"Wind": "Strong", "Humidity": "High", "Outlook": [None, "Snow"]})
    assert list(tree.predict_proba(rows)["Yes"]) == approx([4 / 14, 9 / 14])


def test_weka_on_the_numeric_weather_table():
    """Witten and Frank print this tree."""
    frame = treeviz.load("tennis").frame.assign(
        Temperature=[85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71],
        Humidity=[85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91],
    )
    expected = "Outlook(Sunny:Humidity<=75(Yes No) Overcast:Yes Rain:Wind(Weak:Yes Strong:No))"
    assert outline(treeviz.grow(treeviz.load(frame), "j48")) == expected


@pytest.mark.parametrize(
    ("algorithm", "expected"),
    [
        (
            "j48",
            "petal width<=0.6(setosa petal width<=1.7("
            "petal length<=4.9(versicolor petal width<=1.5(virginica versicolor)) virginica))",
        ),
        ("rpart", "petal length<=2.45(setosa petal width<=1.75(versicolor virginica))"),
    ],
)
def test_the_trees_that_weka_and_rpart_grow_on_iris(algorithm, expected):
    assert outline(treeviz.grow(treeviz.load("iris"), algorithm)) == expected
