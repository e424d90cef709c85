"""Students who work a question out in plain Python, rightly or with one known mistake."""

import math
from collections import Counter, defaultdict

from treeviz.engine.splits import Threshold
from treeviz.teach.marking import decimals_needed
from treeviz.teach.questions import Mistake, Topic


def branch(split, value):
    if isinstance(split, Threshold):
        return int(value > split.bound)
    return next((k for k, group in enumerate(split.groups) if value in group), len(split.groups))


def rows_at(question, node=None):
    """As (features, target, weight). No row has a missing value on the way there."""
    training, tree = question.report.training, question.report.tree
    table = training.table
    rows = list(zip(table.x.T.tolist(), table.y.tolist(), table.copies.tolist(), strict=True))
    if training.recipe.class_weight and not question.boosting:
        sizes = totals(rows)
        rows = [(x, y, n * table.size / len(sizes) / sizes[y]) for x, y, n in rows]
    path = tree.path_to(question.report.index if node is None else node)
    for above, below in zip(path, path[1:], strict=False):  # noqa: RUF007
        split, children = tree.nodes[above].split, tree.nodes[above].children
        rows = [row for row in rows if children[branch(split, row[0][split.feature])] == below]
    return rows


def totals(rows):
    found = Counter()
    for _, y, weight in rows:
        found[y] += weight
    return found


def size(rows):
    return sum(weight for *_, weight in rows)


def entropy_of(sizes, log=math.log2):
    return -sum(each / sum(sizes) * log(each / sum(sizes)) for each in sizes if each)


def entropy(rows, log=math.log2):
    return entropy_of(totals(rows).values(), log)


def gini(rows):
    return 1 - sum((each / size(rows)) ** 2 for each in totals(rows).values())


def variance(rows):
    mean = sum(y * weight for _, y, weight in rows) / size(rows)
    return sum(weight * (y - mean) ** 2 for _, y, weight in rows) / size(rows)


def _of_split(topic, rows, split):
    known, groups = [row for row in rows if not math.isnan(row[0][split.feature])], defaultdict(list)
    for row in known:
        groups[branch(split, row[0][split.feature])].append(row)
    share, parts = size(known) / size(rows), list(groups.values())

    def weighted(measure):
        return sum(size(part) * measure(part) for part in parts) / size(known)

    def plain(measure):
        return sum(map(measure, parts)) / len(parts)

    def gain(log=math.log2):
        return share * (entropy(known, log) - weighted(lambda part: entropy(part, log)))

    if topic is Topic.GINI_INDEX:
        return weighted(gini), {Mistake.GINI_DECREASE: gini(known) - weighted(gini), Mistake.UNWEIGHTED: plain(gini)}
    if topic is Topic.SPLIT_ERROR:
        left = size(known) * weighted(variance)
        drop = size(known) * variance(known) - left
        return left, {Mistake.DROP_NOT_REST: drop, Mistake.MEAN_NOT_SUM: weighted(variance)}
    unweighted = share * (entropy(known) - plain(entropy))
    if topic is Topic.GAIN:
        wrong = {Mistake.NATURAL_LOG: gain(math.log), Mistake.COMMON_LOG: gain(math.log10)}
        wrong |= {Mistake.UNWEIGHTED: unweighted, Mistake.CONDITIONAL_ENTROPY: weighted(entropy)}
        return gain(), wrong | ({Mistake.KNOWN_SHARE: gain() / share} if share < 1 else {})
    information = entropy_of([*map(size, parts), max(0, size(rows) - size(known))])
    wrong = {Mistake.UNDIVIDED: gain(), Mistake.DIVIDED_BY_ENTROPY: gain() / entropy(rows)}
    wrong |= {Mistake.MISSING_LEFT_OUT: gain() / entropy_of(list(map(size, parts)))} if share < 1 else {}
    return gain() / information, wrong | {Mistake.UNWEIGHTED: unweighted / information}


def _of_link(question):
    tree, node = question.report.tree, question.report.index
    measure = {"entropy": entropy, "gini": gini, "squared_error": variance}[tree.recipe.criterion]
    leaves = [rows_at(question, each) for each in tree.below(node) if not tree.nodes[each].children]
    rows, everyone = rows_at(question), size(rows_at(question, 0))
    saved = size(rows) * measure(rows) - sum(size(leaf) * measure(leaf) for leaf in leaves if leaf)
    wrong = {Mistake.ALL_LEAVES: saved / everyone / len(leaves)}
    wrong |= {Mistake.OWN_ROWS: saved / size(rows) / (len(leaves) - 1)} if node else {}
    return saved / everyone / (len(leaves) - 1), wrong


def _of_adaboost(question):
    """Only the stumps are the product's."""
    rows, case = rows_at(question, 0), question.boosting
    weights, classes = [1 / size(rows)] * len(rows), len(totals(rows))
    for tree in case.round.model.trees:
        wrong = [tree.predicted_class(_leaf(tree, x)) != y for x, y, _ in rows]
        error = sum(w * n for w, (*_, n), is_wrong in zip(weights, rows, wrong, strict=True) if is_wrong)
        alpha = math.log((1 - error) / error * (classes - 1)) / 2
        scaled = [w * math.exp(alpha if is_wrong else -alpha) for w, is_wrong in zip(weights, wrong, strict=True)]
        total = sum(w * n for w, (*_, n) in zip(scaled, rows, strict=True))
        weights = [w / total for w in scaled]
    return {
        Topic.WEIGHTED_ERROR: (error, {Mistake.RIGHT_ROWS: 1 - error}),
        Topic.ALPHA: (alpha, {Mistake.NO_HALF: 2 * alpha, Mistake.BINARY_LOG: alpha / math.log(2)}),
        Topic.NEW_WEIGHT: (weights[case.line], {Mistake.NOT_NORMALISED: scaled[case.line]}),
    }[question.topic]


def _leaf(stump, x):
    root = stump.nodes[0]
    return root.children[branch(root.split, x[root.split.feature])] if root.split else 0


def _of_gradient_boosting(question):
    """From the scores before the round, which the question gives."""
    rows, (round_, line) = rows_at(question, 0), vars(question.boosting).values()
    scores, label, classes = round_.update.before.tolist(), round_.scored_class, len(totals(rows))
    fits = [each[0] for each in scores]
    if classes == 2:
        fits = [1 / (1 + math.exp(-score)) for score in fits]
    elif label is not None:
        fits = [math.exp(each[0]) / sum(map(math.exp, each)) for each in scores]
    residuals = [(y if label is None else y == label) - fit for (_, y, _), fit in zip(rows, fits, strict=True)]
    mates = [k for k, (x, *_) in enumerate(rows) if _leaf(round_.tree, x) == _leaf(round_.tree, rows[line][0])]
    below = sum(rows[k][2] * (1 if label is None else fits[k] * (1 - fits[k])) for k in mates)
    value = sum(rows[k][2] * residuals[k] for k in mates) / below
    value *= (classes - 1) / classes if label is not None and classes > 2 else 1
    return {
        Topic.RESIDUAL: (residuals[line], {Mistake.REVERSED: -residuals[line]}),
        Topic.LEAF_VALUE: (value, {}),
        Topic.NEW_FIT: (scores[line][0] + 0.1 * value, {Mistake.NO_RATE: scores[line][0] + value}),
    }[question.topic]


def _of_xgboost(question):
    """From the scores before the round, with λ = 1."""
    rows, (round_, line) = rows_at(question, 0), vars(question.boosting).values()
    scores, label, sums = round_.update.before.tolist(), round_.scored_class, {}
    for k, ((x, y, count), own) in enumerate(zip(rows, scores, strict=True)):
        g, h = own[0] - y, 1
        if label is not None:
            p = math.exp(own[0]) / (sum(map(math.exp, own)) + (len(own) == 1))
            g, h = p - (y == label), p * (1 - p) * min(2, len(own))
        if k == line:
            hessian, leaf = h, _leaf(round_.tree, x)
        for node in (0, _leaf(round_.tree, x)):
            sums[node] = [total + count * each for total, each in zip(sums.get(node, (0, 0)), (g, h), strict=True)]
    score = {node: g * g / (h + 1) for node, (g, h) in sums.items()}
    (g, h), gain = sums[leaf], score[1] + score[2] - score[0]
    return {
        Topic.HESSIAN: (hessian, {}),
        Topic.STRUCTURE_SCORE: (score[leaf], {Mistake.NO_LAMBDA: g * g / h, Mistake.HALVED: score[leaf] / 2}),
        Topic.XGBOOST_GAIN: (gain, {Mistake.HALVED: gain / 2}),
        Topic.LEAF_WEIGHT: (-g / (h + 1), {Mistake.NO_MINUS_BEFORE_G: g / (h + 1), Mistake.NO_LAMBDA: -g / h}),
    }[question.topic]


def worked_out(question):
    """The right number, and the one that each mistake leads to."""
    rows, topic = rows_at(question), question.topic
    if topic in (Topic.HESSIAN, Topic.STRUCTURE_SCORE, Topic.XGBOOST_GAIN, Topic.LEAF_WEIGHT):
        return _of_xgboost(question)
    if question.boosting:
        is_adaboost = topic in (Topic.WEIGHTED_ERROR, Topic.ALPHA, Topic.NEW_WEIGHT)
        return _of_adaboost(question) if is_adaboost else _of_gradient_boosting(question)
    if topic is Topic.ENTROPY:
        wrong = {Mistake.NATURAL_LOG: entropy(rows, math.log), Mistake.COMMON_LOG: entropy(rows, math.log10)}
        return entropy(rows), wrong | {Mistake.NO_MINUS: -entropy(rows)}
    if topic is Topic.GINI:
        return gini(rows), {Mistake.SUM_OF_SQUARES: 1 - gini(rows)}
    if topic is Topic.SQUARED_ERROR:
        return size(rows) * variance(rows), {Mistake.MEAN_NOT_SUM: variance(rows)}
    return _of_link(question) if topic is Topic.LINK else _of_split(topic, rows, question.split)


def typings(question, value):
    """To as many decimals as the question asks for, and to more."""
    least = decimals_needed(question) or 2
    return [f"{value:.{decimals}f}" for decimals in (least, least + 1, least + 6)]
