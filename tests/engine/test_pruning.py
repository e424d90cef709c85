from collections import Counter

import numpy as np
import pandas as pd
import pytest
from helpers import mixed_data, mixed_frame, nodes, outline
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.datasets import make_classification, make_regression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treeviz
from treeviz.engine.prediction import predict
from treeviz.engine.pruning.pessimistic import estimated_errors, pessimistic
from treeviz.engine.pruning.validation import METHODS
from treeviz.explain.pruning_walks import AlphaPath

ZHOU_VALIDATION = [3, 4, 7, 8, 10, 11, 12]


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_the_cost_complexity_path_is_scikit_learns(criterion):
    is_regression = criterion == "squared_error"
    x, y = (make_regression if is_regression else make_classification)(2000, 6, n_informative=4, random_state=2)
    frame, settings = (
        pd.DataFrame(x.astype(np.float32)),
        {"criterion": criterion, "max_depth": 4, "min_samples_leaf": 25},
    )
    peer = (DecisionTreeRegressor if is_regression else DecisionTreeClassifier)(**settings, random_state=0)
    data = treeviz.load(frame.assign(y=y))
    path = AlphaPath.of(treeviz.grow(data, **settings)._tree, by_errors=False)
    assert path.settings == approx(peer.cost_complexity_pruning_path(frame, y).ccp_alphas)
    for stop in range(len(path.leaves)):
        alpha = path.setting(stop)
        leaves = peer.set_params(ccp_alpha=alpha).fit(frame, y).get_n_leaves()
        assert treeviz.grow(data, ccp_alpha=alpha, **settings)._tree.leaves == leaves == path.leaves[stop]


@given(st.integers(0, 999), st.sampled_from([0, 0.02, 0.05, 0.2]))
def test_cp_keeps_the_smallest_subtree_of_least_cost(seed, cp):
    data = mixed_data(seed, rows=60)
    full = nodes(treeviz.grow(data))

    def errors(node):
        return round(node["weight"] * (1 - max(node["probabilities"])))

    def cheapest(node):
        below = [cheapest(full[child]) for child in node["children"]]
        as_leaf = round(errors(node) + cp * errors(full[0]), 9), 1
        return min(as_leaf, (round(sum(cost for cost, _ in below), 9), sum(n for _, n in below))) if below else as_leaf

    assert treeviz.grow(data, cp=cp)._tree.leaves == cheapest(full[0])[1]


def test_quinlans_upper_limits():
    """C4.5: Programs for Machine Learning, ch. 4. Weka approximates the last, which the book gives as 0.157."""
    rates = [estimated_errors(rows, errors, 0.25) / rows for rows, errors in ((6, 0), (9, 0), (1, 0), (16, 1))]
    assert rates[:3] == approx([0.206, 0.143, 0.750], abs=5e-4)
    assert rates[3] == approx(0.157, abs=3e-3)


def pruned_by_hand(node, rows):
    """C4.5's pruning on plain nested tuples of (test, children), for rows without missing values."""

    def parts(test, count):
        return [[row for row in rows if test(row) == branch] for branch in range(count)]

    def as_leaf(some):
        return estimated_errors(len(some), len(some) - max(Counter(r["y"] for r in some).values(), default=0), 0.25)

    def estimate(node, some):
        if node is None:
            return as_leaf(some)
        return sum(estimate(child, [r for r in some if node[0](r) == k]) for k, child in enumerate(node[1]))

    if node is None:
        return None
    test, children = node
    divided = parts(test, len(children))
    node = test, [pruned_by_hand(child, some) for child, some in zip(children, divided, strict=True)]
    heaviest = node[1][max(range(len(children)), key=lambda k: (len(divided[k]), k))]
    leaf, kept, raised = as_leaf(rows), estimate(node, rows), estimate(heaviest, rows)
    if leaf <= min(kept, raised) + 0.1:
        return None
    return pruned_by_hand(heaviest, rows) if raised <= kept + 0.1 else node


def nested(found, index=0):
    node = found[index]
    if not node["children"]:
        return None

    def test(row):
        value = row[node["feature"]]
        return int(value > node["threshold"]) if "threshold" in node else node["categories"].index([value])

    test.name = node["feature"], node.get("threshold")
    return test, [nested(found, child) for child in node["children"]]


def names(node):
    return node and (node[0].name, [names(child) for child in node[1]])


def test_pessimistic_pruning_matches_a_plain_recursion():
    raisings = 0
    for seed in range(25):
        data = mixed_data(seed, rows=80)
        full = treeviz.grow(data, "c45")
        expected = pruned_by_hand(nested(nodes(full)), data.frame.to_dict("records"))
        assert names(nested(nodes(treeviz.grow(data, "c45", prune="pessimistic")))) == names(expected)
        raisings += sum(step.is_raised for step in pessimistic(full._training, full._tree, 0.25).steps)
    assert raisings > 10


@pytest.mark.parametrize("algorithm", ["j48", "cart"])
def test_pruned_trees_keep_every_row(algorithm):
    for seed in range(10):
        data = mixed_data(seed, rows=80, gaps=0.15)
        found = nodes(treeviz.grow(data, algorithm, prune="pessimistic"))
        assert sum(node["weight"] for node in found if not node["children"]) == approx(80)


@pytest.mark.parametrize(
    ("method", "decisions", "shape"),
    [
        ("validation_pre", [(3, 5), (5, 4), (5, 5)], "Navel(hollow:yes shallow:yes flat:no)"),
        (
            "validation_post",
            [(4, 3), (4, 4), (4, 4), (5, 4), (3, 5)],
            "Navel(hollow:yes shallow:Stem(curled:no bent:Colour(green:yes dark:yes pale:yes) straight:yes) flat:no)",
        ),
    ],
)
def test_zhous_example(method, decisions, shape):
    data = treeviz.load("watermelon")
    held, settings = data.frame.loc[ZHOU_VALIDATION], {"rows": data.frame.index.drop(ZHOU_VALIDATION), "root": "Navel"}
    full = treeviz.grow(data, "id3", **settings)
    pruned = treeviz.grow(data, "id3", prune=method, validation=held, **settings)
    assert (full.score(held), pruned.score(held), outline(pruned)) == (approx(3 / 7), approx(5 / 7), shape)
    steps = METHODS[method](full._tree, data._loaded.table.take(np.array(ZHOU_VALIDATION))).steps
    assert [(7 - step.errors_as_leaf, 7 - step.errors_as_split) for step in steps] == decisions


@given(st.integers(0, 999), st.sampled_from([0, 3]))
def test_each_validation_step_reports_the_errors_of_its_tree(seed, classes):
    data = treeviz.load(mixed_frame(seed, 70, gaps=0.2, classes=classes), ignore=[])
    held = data._loaded.table.take(np.arange(40, 70))
    pruning = METHODS["validation_post"](treeviz.grow(data, rows=range(40), max_depth=3)._tree, held)
    for count, step in enumerate(pruning.steps):
        missed = predict(pruning.result(count), held.x) - held.y
        assert step.errors_as_split == approx(np.count_nonzero(missed) if classes else np.sum(missed**2))
