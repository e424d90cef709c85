"""The books' boxes of pseudocode and the fast grower give the same trees."""

import pytest
from helpers import mixed_frame, nodes
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import treeviz
from treeviz.engine import textbook

SEEDS, ROWS, CLASSES = st.integers(0, 10_000), st.integers(2, 40), st.integers(2, 4)
DEPTHS = st.sampled_from([1, 2, 99])


def by_the_book(learner, data, **options):
    frame = data.frame
    rows = list(zip(frame[data.features].to_dict("records"), frame[data.target], strict=True))
    features = {name: None if frame[name].dtype.kind in "if" else list(frame[name].unique()) for name in data.features}
    classes = list(frame[data.target].unique()) if data.task == "classification" else []
    if learner is not textbook.cart:
        return learner(rows, features, classes, **options)
    if classes:
        return learner(rows, features, textbook.gini, lambda D: textbook.majority(D, classes), **options)
    return learner(rows, features, textbook.mean_squared_error, textbook.mean, **options)


def as_the_book_has_it(tree):
    found = nodes(tree)

    def convert(node):
        if not node["children"]:
            return approx(node["prediction"]) if "spread" in node else node["prediction"]
        if "threshold" in node:
            branches = [("≤", round(node["threshold"], 9)), "else"]
        elif node["rest"]:
            branches = [("=", node["categories"][0][0]), "else"]
        else:
            branches = [value for (value,) in node["categories"]]
        return node["feature"], {b: convert(found[k]) for b, k in zip(branches, node["children"], strict=True)}

    return convert(found[0])


def rounded(tree):
    if not isinstance(tree, tuple):
        return tree
    return tree[0], {("≤", round(b[1], 9)) if b[0] == "≤" else b: rounded(below) for b, below in tree[1].items()}


def table(seed, rows, classes):
    return treeviz.load(
        mixed_frame(seed, rows, classes=classes), "y", "classification" if classes else "regression", ignore=[]
    )


@given(SEEDS, ROWS, CLASSES, st.sampled_from([0, 0.3]))
def test_id3(seed, rows, classes, epsilon):
    frame = mixed_frame(seed, rows, classes=classes).assign(
        a=lambda f: "a" + f["a"].astype(str), c=lambda f: (f["c"] > 0).map({True: "high", False: "low"})
    )
    data = treeviz.load(frame, "y", ignore=[])
    assert by_the_book(textbook.id3, data, epsilon=epsilon) == as_the_book_has_it(
        treeviz.grow(data, "id3", min_gain=epsilon)
    )


@given(SEEDS, ROWS, CLASSES, st.sampled_from(["id3", "c45"]), DEPTHS)
def test_id3_and_c45_with_numbers(seed, rows, classes, name, depth):
    data = table(seed, rows, classes)
    book = by_the_book(getattr(textbook, name), data, depth=depth)
    assert rounded(book) == as_the_book_has_it(treeviz.grow(data, name, max_depth=depth))


@given(SEEDS, ROWS, st.sampled_from([0, 2, 3]), DEPTHS)
def test_cart(seed, rows, classes, depth):
    data = table(seed, rows, classes)
    assert rounded(by_the_book(textbook.cart, data, depth=depth)) == as_the_book_has_it(
        treeviz.grow(data, categories="one_vs_rest", max_depth=depth)
    )


def test_li_hangs_example_5_3():
    job = "Has a job", {"no": "no", "yes": "yes"}
    assert by_the_book(textbook.id3, treeviz.load("loan")) == ("Owns a house", {"no": job, "yes": "yes"})


@pytest.mark.parametrize(
    ("sample", "learner"), [("watermelon", "id3"), ("tennis", "id3"), ("watermelon3", "c45"), ("iris", "c45")]
)
def test_the_books_own_tables(sample, learner):
    data = treeviz.load(sample)
    assert rounded(by_the_book(getattr(textbook, learner), data)) == as_the_book_has_it(treeviz.grow(data, learner))
