"""Costs reach the splits as scikit-learn's class weights do, and every answer is the cheapest."""

import numpy as np
import pandas as pd
import pytest
from helpers import mixed_data, mixed_frame, nodes, outline
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

import treeviz
from treeviz.data.costs import implied_costs, implied_threshold
from treeviz.engine.prediction import importances
from treeviz.engine.recipes import RECIPES

COSTS = {("k0", "k1"): 6, ("k0", "k2"): 2, ("k2", "k1"): 3}
MATRIX = pd.DataFrame([[0, 6, 2], [1, 0, 1], [1, 3, 0]], ["k0", "k1", "k2"], ["k0", "k1", "k2"])


def loans():
    """Return 100 loans. Of the 50 new ones 30% go bad, and of the old ones 10%."""
    rows = [("new", "bad", 15), ("new", "good", 35), ("old", "bad", 5), ("old", "good", 45)]
    return treeviz.load(pd.DataFrame(rows, columns=["client", "loan", "Freq"]), "loan")


def test_a_leaf_says_bad_at_30_percent_and_says_why():
    tree = treeviz.grow(loans(), costs={("bad", "good"): 5})
    new = pd.DataFrame({"client": ["new"]})
    assert outline(tree) == "client(new:bad old:good)" and tree.predict_proba(new)["bad"].item() == approx(0.3)
    assert (tree.cost(loans()), tree.score(loans())) == approx((35 + 5 * 5, 0.6))
    for said in str(tree.explain(1)), str(tree.explain_row(new)):
        assert "is only 30%" in said and "0.700 × 1 = 0.700" in said and "0.300 × 5 = 1.500" in said


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_the_splits_are_those_of_classes_that_weigh_what_their_errors_cost(criterion):
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.normal(size=(400, 3)).astype("float32").astype(float)).add_prefix("x")
    y = pd.qcut(x["x0"] + x["x1"] * x["x2"] + random.normal(size=400), 3, MATRIX.index).astype(str)
    peer = DecisionTreeClassifier(criterion=criterion, max_depth=3, class_weight=MATRIX.sum(axis=1).to_dict()).fit(x, y)
    tree = treeviz.grow(treeviz.load(x.assign(y=y)), criterion=criterion, max_depth=3, costs=COSTS)
    assert pd.crosstab(tree.apply(x), peer.apply(x)).astype(bool).sum().tolist() == [1] * peer.get_n_leaves()
    assert importances(tree._tree) == approx(peer.feature_importances_)
    shares = y.groupby(tree.apply(x)).transform(lambda own: (own == "k0").mean())
    assert tree.predict_proba(x)["k0"].to_numpy() == approx(shares.to_numpy(dtype=float))


@pytest.mark.parametrize("algorithm", RECIPES)
def test_every_algorithm_gives_a_row_its_cheapest_class(algorithm):
    tree, rows = treeviz.grow(mixed_data(0, 400, 0.1), algorithm, max_depth=3, costs=COSTS), mixed_frame(1, 200, 0.2)
    expected = tree.predict_proba(rows)[MATRIX.index] @ MATRIX
    predicted = tree.predict(rows)
    assert [expected.at[each] for each in predicted.items()] == approx(expected.min(axis=1).tolist())
    assert (predicted != tree.predict_proba(rows).idxmax(axis=1)).any()
    assert tree.cost(rows) == sum(MATRIX.at[pair] for pair in zip(rows["y"], predicted, strict=True))


@pytest.mark.parametrize("algorithm", RECIPES)
def test_the_unit_of_the_costs_does_not_matter(algorithm):
    def grown(unit):
        costs = {pair: cost * unit for pair, cost in MATRIX.stack().items()}
        return outline(treeviz.grow(mixed_data(1, 300, 0.1), algorithm, max_depth=4, costs=costs))

    assert grown(1) == grown(0.01) == grown(1000)


@pytest.mark.parametrize("settings", [{"algorithm": "rpart"}, {"algorithm": "j48"}, {"cp": 0.01}])
def test_pruning_keeps_a_split_that_saves_cost_but_no_error(settings):
    assert outline(treeviz.grow(loans(), **settings)) == "good"
    assert outline(treeviz.grow(loans(), costs={("bad", "good"): 5}, **settings)) == "client(new:bad old:good)"


@pytest.mark.parametrize("prune", ["validation_pre", "validation_post"])
def test_validation_rows_judge_by_cost(prune):
    rows = loans().frame
    rows = rows.loc[rows.index.repeat(rows["Freq"])].assign(Freq=1)
    assert len(nodes(treeviz.grow(loans(), prune=prune, validation=rows, costs={("bad", "good"): 5}))) == 3
    assert len(nodes(treeviz.grow(loans(), prune="validation_pre", validation=rows))) == 1


def test_the_estimator_takes_costs():
    frame = mixed_frame(0, 200)
    x, model = frame.drop(columns="y"), treeviz.TreeClassifier(max_depth=3, costs=COSTS)
    expected = treeviz.grow(treeviz.load(frame, ignore=[]), max_depth=3, costs=COSTS).predict(frame).tolist()
    assert model.fit(x, frame["y"]).predict(x).tolist() == expected
    assert model.set_params(costs=None).fit(x, frame["y"]).predict(x).tolist() != expected


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("threshold", [0.01, 0.2, 0.37, 0.5, 0.9])
def test_a_threshold_and_its_costs_make_the_same_decisions(threshold, positive):
    target = loans()._loaded.schema.target.with_costs(implied_costs(threshold, positive))
    assert implied_threshold(target, positive) == approx(threshold, rel=1e-3)
    chances = threshold * np.array([0.99, 1.01])
    shares = np.column_stack([1 - chances, chances] if positive else [chances, 1 - chances])
    assert target.decide(shares).tolist() == [1 - positive, positive]


@pytest.mark.parametrize(
    ("costs", "cause"),
    [
        ([[0, 5], [1, 0]], "must map"),
        ({"bad": 5}, "must map"),
        ({("bad", "good"): "5"}, "must map"),
        ({("bad", "fine"): 5}, "fine"),
        ({("bad", "bad"): 1}, "A right answer costs nothing"),
        ({("bad", "good"): 0}, "No error on “bad” costs anything"),
        *[({("bad", "good"): cost}, "A cost must be") for cost in (-1, 1e9, float("nan"))],
    ],
)
def test_costs_that_make_no_sense_are_refused(costs, cause):
    with pytest.raises(treeviz.TreevizError, match=cause):
        treeviz.grow(loans(), costs=costs)


def test_numbers_have_no_costs():
    data = treeviz.load("sine")
    with pytest.raises(treeviz.TreevizError, match="needs classes"):
        treeviz.grow(data, costs={})
    with pytest.raises(treeviz.TreevizError, match="Use score"):
        treeviz.grow(data, max_depth=1).cost(data)
