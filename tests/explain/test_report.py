import pandas as pd
import pytest
from helpers import mixed_data, outline, report
from pytest import approx

import treeviz
from treeviz.engine.editing import cut_back, finish, root_only, split_at
from treeviz.engine.ensembles.forest import grow_forest
from treeviz.engine.settings import make_recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason
from treeviz.explain.report import NodeReport
from treeviz.phrase.document import as_text
from treeviz.phrase.report import explanation, headline

RECIPES = [
    ("id3", 3, {}),
    ("id3", 2, {"min_gain": 0.04, "min_samples_leaf": 2}),
    ("c45", 3, {}),
    ("c45", 3, {"categories": "subset", "above_average": False}),
    ("c45", 3, {"categories": "one_vs_rest", "prune": "pessimistic"}),
    ("cart", 3, {"class_weight": "balanced"}),
    ("cart", 2, {"criterion": "misclassification"}),
    ("cart", 0, {"max_depth": 4}),
    ("j48", 3, {}),
    ("j48", 2, {"prune": None}),
    ("rpart", 3, {"min_samples_split": 6, "min_samples_leaf": 2}),
    ("rpart", 0, {}),
]


def replay(training, tree):
    """Every searched node's working names the tree's split, and its arithmetic gives the search's score."""
    searched = 0
    for index, node in enumerate(tree.nodes):
        found = NodeReport(training, tree, index)
        assert found.whole.weight == approx(node.weight)
        assert as_text(explanation(found, list(found.best_splits.values())[:1]))
        if node.reason == Reason.SEARCH:
            searched += 1
            assert found.winner.split == node.split
            assert tuple(tie.feature for tie in found.ties) == node.ties
            for candidate in (c for c in found.candidates if c.split):
                assert found.scale.of(found.calculation(candidate.split)) == approx(candidate.score, abs=1e-8)
    return searched


@pytest.mark.parametrize(("algorithm", "classes", "settings"), RECIPES)
@pytest.mark.parametrize(("seed", "gaps"), [(0, 0), (1, 0.15)])
def test_the_working_names_the_split_that_the_tree_has(algorithm, classes, settings, seed, gaps):
    tree = treeviz.grow(mixed_data(seed, 60, gaps, classes), algorithm, **settings)
    assert replay(tree._training, tree._tree) > 0


def test_a_forests_trees_explain_themselves():
    table = mixed_data(0, 60, 0.1)._loaded.table
    forest = grow_forest(Training(table, make_recipe(table.schema, "cart")), 2, 1, seed=0)
    assert all(replay(forest.training(member), tree) for member, tree in enumerate(forest.trees))


@pytest.mark.parametrize(
    ("sample", "algorithm", "node", "feature", "lines"),
    [
        ("loan", "id3", 0, None, ["−(6/15) log₂ (6/15) − (9/15) log₂ (9/15) = 0.971", "0.971 − 0.551 = 0.420 bits"]),
        ("loan", "id3", 1, "Credit rating", ["0.918 − 0.444 = 0.474 bits", "One value left"]),
        ("loan", "c45", 0, None, ["(0.420/0.971) = 0.433", "Gain is below the average"]),
        ("loan", "cart", 0, None, ["(9/15) × 0.444 + (6/15) × 0.000 = 0.267"]),
        ("watermelon3", "id3", 0, "Density", ["Density ≤ 0.3815", "= 0.262 bits"]),
        ("watermelon3", "id3", 2, None, ["tied with Density", "≤ 0.56"]),
        ("watermelon_gaps", "id3", 0, "Colour", ["ρ = (14/17)", "= 0.985", "= 0.252 bits"]),
        ("watermelon_gaps", "id3", 1, None, ["7.93 rows", "Stem wins with 0.388 bits"]),
        ("steps", "cart", 0, None, ["= 27.632", "1.058 + 2.301 = 3.359"]),
        ("iris", "j48", 0, None, ["Corrected gain = 0.918 − (log₂ 20/150)"]),
        ("iris", "cart", 3, None, ["petal length wins"]),
        ("loan", "id3", 2, None, ["all its rows have the same class"]),
    ],
)
def test_the_working_reads_like_the_book(sample, algorithm, node, feature, lines):
    text = str(treeviz.grow(treeviz.load(sample), algorithm).explain(node, feature))
    assert [line for line in lines if line not in text] == []


def test_each_branch_stands_beside_its_own_counts():
    """Li Hang, example 5.2."""
    text = str(treeviz.grow(treeviz.load("loan"), "id3").explain(feature="Age"))
    rows = [line.split()[1:4] for line in text.splitlines() if line.startswith(("D₁:", "D₂:", "D₃:"))]
    assert rows == [["young", "3", "2"], ["middle-aged", "2", "3"], ["old", "1", "4"]]


def test_a_split_whose_children_agree_is_explained():
    assert "Every branch still predicts sound" in str(treeviz.grow(treeviz.load("imbalanced"), max_depth=1).explain())


def test_forty_branches_stay_short():
    tree = treeviz.grow(treeviz.load("iris", categorical=["petal length"]), "id3")
    text = str(tree.explain())
    assert "35 more branches" in text
    assert len(text.splitlines()) < 35 and max(map(len, text.splitlines())) < 200


def test_building_by_hand_reaches_zhous_figure_4_5():
    data = treeviz.load("watermelon")
    grown = treeviz.grow(data, "id3", rows=[0, 1, 2, 5, 6, 9, 13, 14, 15, 16])
    training, (navel,) = grown._training, report(grown).ties
    built = finish(training, split_at(training, root_only(training), 0, navel.split))
    assert outline(treeviz.Tree(built)) == (
        "Navel(hollow:Colour(green:yes dark:yes pale:no) shallow:Stem(curled:no "
        "bent:Colour(green:yes dark:Texture(clear:no faint:yes blurred:yes) pale:yes) straight:yes) flat:no)"
    )
    assert "was your choice" in str(headline(NodeReport(training, built, 0)))
    assert outline(treeviz.Tree(finish(training, cut_back(built, 0)))) == outline(grown)


def test_a_lead_too_small_for_three_decimals_is_spelled_out():
    """Of 10,000 rows of each class, a is wrong on 1,000 and 1,000, and b on 1,000 and 1,001."""
    a, b = ([1] * 1000 + [0] * (9000 + wrong) + [1] * (10_000 - wrong) for wrong in (1000, 1001))
    frame = pd.DataFrame({"a": a, "b": b, "y": [0] * 10_000 + [1] * 10_000})
    gini_b = 2 * (9000 * 1001 / 10_001 + 1000 * 8999 / 9999) / 20_000
    text = str(treeviz.grow(treeviz.load(frame), "cart").explain())
    assert f"a Gini index of 0.180, ahead of b by only {gini_b - 0.18:.5f}." in text
