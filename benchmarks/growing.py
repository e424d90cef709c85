"""This benchmark times loading a DataFrame and growing a tree, against scikit-learn's fit in the same run.

It then times some jobs against a tenth of their size. With `scaling`, it times only those.

Usage: python -m benchmarks.growing [scaling]
"""

import sys
import time
import tracemalloc
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from sklearn import ensemble
from sklearn.datasets import make_classification, make_regression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treeviz

# rows, features, criterion, depth
WORK = [
    (1_000, "numbers", "gini", None),
    (10_000, "numbers", "entropy", 5),
    (100_000, "numbers", "gini", 8),
    (100_000, "numbers", "entropy", 8),
    (100_000, "numbers", "squared_error", 8),
    (100_000, "numbers", "gini", None),
    (100_000, "categories", "gini", 8),
    (100_000, "missing", "gini", 8),
    (1_000_000, "numbers", "gini", 8),
]
BOOSTERS = ["AdaBoostClassifier", "GradientBoostingRegressor", "GradientBoostingClassifier"]


def table(rows, features="numbers", criterion="gini", seed=0):
    """Return a DataFrame of twenty features, and its X and y for scikit-learn, which gets categories as codes."""
    if criterion == "squared_error":
        x, y = make_regression(rows, 20, n_informative=10, noise=10, random_state=seed)
    else:
        x, y = make_classification(rows, 20, n_informative=10, n_classes=3, random_state=seed)
    if features == "missing":
        x[np.random.default_rng(seed).random(x.shape) < 0.1] = np.nan
    if features == "categories":
        x = np.digitize(x, np.arange(-3, 4))
    frame = pd.DataFrame(np.array(list("abcdefgh"))[x] if features == "categories" else x)
    return frame.add_prefix("x").assign(y=y), x, y


def seconds(work, *arguments, **options):
    start = time.process_time()
    work(*arguments, **options)
    return time.process_time() - start


def load_and_grow(frame, **settings):
    return treeviz.grow(treeviz.load(frame, target="y"), **settings)


def race(rows, features, criterion, depth):
    settings = {"criterion": criterion, "max_depth": depth}
    peer = (DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier)(**settings)
    times = []
    for seed in range(1 if rows > 100_000 else 3):
        frame, x, y = table(rows, features, criterion, seed)
        times.append((seconds(load_and_grow, frame, **settings), seconds(peer.fit, x, y)))
    return np.min(times, axis=0)


def report(name, ours, theirs):
    print(f"{name:<52} {ours:7.3f} s  scikit-learn {theirs:7.3f} s  {theirs / ours:5.2f}x", flush=True)


def half_missing(rows):
    """Return a table of ten numbers and three classes, in which every cell of a feature is as likely missing as not."""
    x, y = make_classification(rows, 10, n_informative=8, n_classes=3, random_state=0)
    return pd.DataFrame(x).add_prefix("x").mask(np.random.default_rng(0).random(x.shape) < 0.5).assign(y=y)


def shops(count, missing=0.0, is_ordered=False):
    """Return a table with four rows for each shop, whose class depends on the shop and on a price."""
    random = np.random.default_rng(0)
    codes, price = random.permutation(count * 4) // 4, random.normal(size=count * 4)
    known = np.where(random.random(len(codes)) < missing, -1, codes)
    shop = pd.Categorical.from_codes(known, [f"shop {code}" for code in range(count)], is_ordered)
    return pd.DataFrame({"shop": shop, "price": price, "y": random.normal(size=count)[codes] > price})


def growing(frame, **settings):
    return partial(load_and_grow, frame, **settings)


def forest_of(frame):
    return partial(treeviz.ForestClassifier(10, random_state=0).fit, frame.drop(columns="y"), frame["y"])


# Each job has its smaller size, and a function that prepares the work for a size.
SCALING = {
    "Rows, half the cells missing": (1_000, lambda rows: growing(half_missing(rows))),
    "Rows, half the cells missing, a forest of 10": (1_000, lambda rows: forest_of(half_missing(rows))),
    "Categories, a tenth missing, ID3": (1_000, lambda count: growing(shops(count, 0.1), algorithm="id3")),
    "Categories, to_python": (300, lambda count: load_and_grow(shops(count)).to_python),
    "Categories in order, to_python": (300, lambda count: load_and_grow(shops(count, is_ordered=True)).to_python),
    "Categories, to_sql, ID3": (300, lambda count: load_and_grow(shops(count), algorithm="id3").to_sql),
    "Categories, to_sql, rpart": (300, lambda count: load_and_grow(shops(count), algorithm="rpart", cp=0).to_sql),
}


def megabytes(work):
    """Return the most memory that some work holds at once."""
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def report_scaling():
    for name, (size, prepare) in SCALING.items():
        works = prepare(size), prepare(10 * size)
        small, large = (min(seconds(work) for _ in range(3)) for work in works)
        less, more = map(megabytes, works)
        print(
            f"{name:<45} {size:,} to {10 * size:,}: {large:.3f} s, {large / small:.1f} times; "
            f"{more:.0f} MB, {more / less:.1f} times",
            flush=True,
        )


def report_races():
    for work in WORK:
        report("{:,} rows, {}, {}, depth {}".format(*work), *race(*work))
    frame = table(100_000, "missing")[0]
    for fraction in (0, 0.0001, 0.001):
        start, tree = time.process_time(), load_and_grow(frame, min_weight_fraction_leaf=fraction)
        took, count = time.process_time() - start, len(tree.to_dict()["nodes"])
        print(
            f"100,000 rows, missing, min_weight_fraction_leaf {fraction}: {count:,} nodes in {took:.1f} s", flush=True
        )
    _, x, y = table(1_000)
    forests = treeviz.ForestClassifier(random_state=0), ensemble.RandomForestClassifier(random_state=0)
    report("Forest of 100 trees, 1,000 rows", *(min(seconds(model.fit, x, y) for _ in range(3)) for model in forests))
    for name, rows in product(BOOSTERS, (1_000, 10_000)):
        _, x, y = table(rows)
        models = (getattr(module, name)(n_estimators=100) for module in (treeviz, ensemble))
        report(
            f"{name}, 100 rounds, {rows:,} rows", *(min(seconds(each.fit, x, y) for _ in range(3)) for each in models)
        )
    tree = load_and_grow(table(5_000)[0], max_depth=5)
    drawing = min(seconds(tree.to_svg, detailed=True) for _ in range(3))
    print(f"Drawing {len(tree.to_dict()['nodes'])} nodes with histograms: {drawing:.3f} s")


if __name__ == "__main__":
    if "scaling" not in sys.argv:
        report_races()
    report_scaling()
