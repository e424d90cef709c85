"""The tests of significance against SciPy's, and χ² pruning against Russell and Norvig's restaurant."""

from math import log

import numpy as np
import pandas as pd
import pytest
from helpers import mixed_frame, outline, report
from pytest import approx
from scipy import integrate, stats

import treeviz
from treeviz.engine.pruning.chi_squared import chi_squared
from treeviz.engine.significance import GroupTest, wilson_interval


def root_test(frame, **settings):
    tree = treeviz.grow(treeviz.load(frame, "y", ignore=[]), root="b", **settings)
    return report(tree).test(tree._tree.nodes[0].split)


@pytest.mark.parametrize("seed", range(4))
def test_chi_squared_counts_the_rows_that_have_a_value(seed):
    frame = mixed_frame(seed, 150, gaps=0.1)
    ours = root_test(frame, algorithm="id3")
    theirs = stats.chi2_contingency(pd.crosstab(frame["b"], frame["y"]), correction=False)
    assert (ours.statistic, *ours.degrees, np.exp(ours.log_p)) == approx((theirs.statistic, theirs.dof, theirs.pvalue))
    assert np.sort(ours.expected, axis=None) == approx(np.sort(theirs.expected_freq, axis=None))


@pytest.mark.parametrize("offset", [0, 1e9])
def test_f_is_that_of_a_one_way_analysis_of_variance(offset):
    frame = mixed_frame(0, 150, classes=0)
    ours = root_test(frame.assign(y=frame["y"] + offset), categories="multiway")
    theirs = stats.f_oneway(*(rows["y"] for _, rows in frame.groupby("b")))
    assert (ours.statistic, ours.log_p, ours.degrees) == (
        approx(theirs.statistic),
        approx(log(theirs.pvalue)),
        (3, 146),
    )


@pytest.mark.parametrize("settings", [{"class_weight": "balanced"}, {"costs": {("k0", "k1"): 9}}])
def test_weights_and_costs_make_no_evidence(settings):
    frame = mixed_frame(0, 150)
    assert root_test(frame, algorithm="id3", **settings).log_p == approx(root_test(frame, algorithm="id3").log_p)


def log_tail(density, start):
    """Integrate a density from a point on, relative to its height there, so that nothing underflows."""
    height = density.logpdf(start)
    return height + log(integrate.quad(lambda x: np.exp(density.logpdf(x) - height), start, 3 * start)[0])


def test_a_p_too_small_for_a_float_keeps_its_logarithm():
    classes = GroupTest(np.array([[9000.0, 1000], [5000, 5000], [1000, 9000]]), True)
    assert classes.log_p == approx(log_tail(stats.chi2(2), classes.statistic), abs=0.01) and classes.log_p < -1000
    numbers = GroupTest(np.array([[5000.0, -2500, 5000], [5000, 0, 5000], [5000, 2500, 5000]]), False)
    assert numbers.log_p == approx(log_tail(stats.f(2, 14997), numbers.statistic), abs=0.01) and numbers.log_p < -1000


@pytest.mark.parametrize(("hits", "rows"), [(0, 7), (3, 10), (30, 30), (412, 5000)])
def test_the_interval_of_a_rate_is_wilsons(hits, rows):
    assert wilson_interval(hits / rows, rows, 0.025) == approx(
        stats.binomtest(hits, rows).proportion_ci(method="wilson")
    )


def test_each_leaf_has_the_interval_of_its_own_rows():
    for _, leaf in treeviz.grow(treeviz.load("imbalanced"), max_depth=2).leaves().iterrows():
        test = stats.binomtest(round(leaf["rate"] * leaf["rows"]), round(leaf["rows"]))
        assert (leaf["low"], leaf["high"]) == approx(test.proportion_ci(method="wilson"))


def test_the_restaurant_has_the_books_gains_and_keeps_only_patrons():
    data = treeviz.load("restaurant")
    tree = treeviz.grow(data, "id3")
    said = str(tree.explain(0, test=True))
    assert "Patrons wins with 0.541 bits" in said
    assert "= 6.667\np = 0.036" in said and "makes p look smaller" in said
    assert "= 0.000\np = 1.000" in str(tree.explain(0, "Type", test=True))
    assert outline(treeviz.grow(data, "id3", prune="chi_squared")) == "Patrons(some:yes full:no none:no)"
    assert outline(treeviz.grow(data, "id3", prune="chi_squared", significance=0.01)) == "yes"


def test_a_split_above_a_significant_one_stays_untested():
    """This is why the book prunes, and does not stop early: neither input of an exclusive or matters alone."""
    frame = pd.DataFrame({"a": list("uuvv") * 10, "b": list("uvuv") * 10, "y": list("pqqp") * 10})
    tree = treeviz.grow(treeviz.load(frame), "id3", prune="chi_squared")
    assert tree.score(frame) == 1
    assert [step.node for step in chi_squared(tree._training, tree._tree).steps] == [1, 2]


@pytest.mark.parametrize(
    ("table", "settings", "cause"),
    [("sine", {"prune": "chi_squared"}, "needs classes"), ("loan", {"significance": 0}, "above 0 and at most 1")],
)
def test_a_setting_that_cannot_apply_is_refused(table, settings, cause):
    with pytest.raises(treeviz.TreevizError, match=cause):
        treeviz.grow(treeviz.load(table), **settings)
