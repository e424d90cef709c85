"""A slow grower in plain loops, written from the books. It shares no code with treeviz."""

from collections import Counter
from itertools import combinations, pairwise
from math import log2

import pandas as pd

NEAR = 1e-9


def weight(rows):
    return sum(part for _, part in rows)


def entropy(sizes):
    return -sum(size / sum(sizes) * log2(size / sum(sizes)) for size in sizes if size > 0)


def class_weights(rows):
    counts = Counter()
    for row, part in rows:
        counts[row["y"]] += part
    return counts


def mean(rows):
    return sum(row["y"] * part for row, part in rows) / weight(rows)


def impurity(rows, criterion):
    if criterion == "squared_error":
        centre = mean(rows)
        return sum(part * (row["y"] - centre) ** 2 for row, part in rows) / weight(rows)
    shares = [count / weight(rows) for count in class_weights(rows).values()]
    return {"entropy": entropy(shares), "gini": 1 - sum(p * p for p in shares), "misclassification": 1 - max(shares)}[
        criterion
    ]


def divisions(rows, feature, categories):
    """Every way to divide the rows that have a value, lowest cut first."""
    values = list(dict.fromkeys(row[feature] for row, _ in rows))
    if len(values) < 2:
        return
    if not isinstance(values[0], str):
        for low, _ in pairwise(sorted(values)):
            yield [[r for r in rows if r[0][feature] <= low], [r for r in rows if r[0][feature] > low]]
    elif categories == "multiway":
        yield [[r for r in rows if r[0][feature] == value] for value in values]
    else:
        for size in range(1, 2 if categories == "one_vs_rest" else len(values)):
            for chosen in combinations(values, size):
                yield [[r for r in rows if r[0][feature] in chosen], [r for r in rows if r[0][feature] not in chosen]]


def best_division(rows, feature, criterion, categories, least=1, min_weight=0):
    """The gain, the gain ratio and the branches, or None."""
    known = [r for r in rows if not pd.isna(r[0][feature])]
    best = None
    for branches in divisions(known, feature, categories):
        lightest = min(map(weight, branches)) * weight(rows) / weight(known)  # with its part of the missing values
        if min(map(len, branches)) >= least and lightest >= min_weight - NEAR:
            after = sum(weight(branch) * impurity(branch, criterion) for branch in branches) / weight(known)
            gain = weight(known) / weight(rows) * (impurity(known, criterion) - after)
            if best is None or gain > best[0] + NEAR:
                best = gain, gain / entropy([*map(weight, branches), weight(rows) - weight(known)]), branches
    return best


def grow(rows, features, criterion, by_ratio, depth, least=1, min_weight=0):
    """With a branch for each category. A node is its feature, its weight and its branches that hold rows."""
    leaf = None, weight(rows), []
    if depth == 0 or len({row["y"] for row, _ in rows}) == 1 or weight(rows) < max(1, len(rows) / 50) - NEAR:
        return leaf
    offers = {f: found for f in features if (found := best_division(rows, f, criterion, "multiway", least, min_weight))}
    if by_ratio and offers:
        average = sum(gain for gain, _, _ in offers.values()) / len(offers)
        offers = {f: found for f, found in offers.items() if found[0] >= average - NEAR}
    if not offers:
        return leaf
    top = max(found[by_ratio] for found in offers.values())
    if criterion == "misclassification" and top < NEAR:
        return leaf
    feature = next(f for f, found in offers.items() if found[by_ratio] >= top - NEAR)
    branches = offers[feature][2]
    gaps, known = [r for r in rows if pd.isna(r[0][feature])], sum(map(weight, branches))
    below = [branch + [(row, part * weight(branch) / known) for row, part in gaps] for branch in branches]
    return (
        feature,
        weight(rows),
        [grow(branch, features, criterion, by_ratio, depth - 1, least, min_weight) for branch in below],
    )


def rows_of(frame):
    return [(row, 1.0) for row in frame.to_dict("records")]
