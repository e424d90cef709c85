"""A tree as one SQL CASE expression. It is flat, since databases limit how deep a CASE may nest."""

from datetime import timedelta

from treeviz.data.feature import EPOCH, Feature, Label
from treeviz.engine.tree import Tree
from treeviz.explain.conditions import Condition, Interval, every_rule
from treeviz.messages import msg
from treeviz.phrase.escape import lines_of_comment

_ABOUT = msg(
    "A decision tree, written by treeviz in standard SQL. In MySQL, set the modes ANSI_QUOTES and "
    "NO_BACKSLASH_ESCAPES.\nA NULL, or a category that has no branch, stops the row at that split with the "
    "prediction for all the training rows there. treeviz itself blends the branches for a missing value. Dates held "
    "as text must read YYYY-MM-DD HH:MM:SS."
)


def moment(seconds: float) -> str:
    return (EPOCH + timedelta(seconds=seconds)).isoformat(" ")


def _literal(value: Label) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''").replace("\0", "' || char(0) || '") + "'"
    return str(value).upper() if isinstance(value, bool) else repr(value)


def _between(column: str, above: Label | None, up_to: Label | None) -> str:
    sides = ((">", above), ("<=", up_to))
    return " AND ".join(f"{column} {sign} {_literal(value)}" for sign, value in sides if value is not None)


def _test(feature: Feature, condition: Condition) -> str:
    column = '"' + feature.name.replace('"', '""') + '"'
    if isinstance(condition, Interval):
        cuts = (condition.above, condition.up_to)
        return _between(column, *(None if c is None else moment(c.bound) if feature.is_date else c.bound for c in cuts))
    codes, negation = sorted(condition.codes), "NOT " * condition.is_excluded
    if not codes:
        return "1 = 0"
    if feature.edges:
        edges = [None, *feature.edges, None]
        return f"{negation}({' OR '.join(_between(column, edges[code], edges[code + 1]) for code in codes)})"
    labels = [_literal(feature.categories[code]) for code in codes]
    if len(labels) == 1:
        return f"{column} {'<>' if condition.is_excluded else '='} {labels[0]}"
    return f"{column} {negation}IN ({', '.join(labels)})"


def sql_case(tree: Tree) -> str:
    rules, order = every_rule(tree), list(tree.depth_first())[1:]
    leaves = [index for index in order if not tree.nodes[index].children]
    # A row that reaches no leaf takes the deepest question that it did reach.
    stops = [
        k for k in reversed(order) if tree.nodes[k].children and tree.prediction(k) != tree.prediction(tree.parents[k])
    ]

    def when(index: int) -> str:
        tests = " AND ".join(_test(tree.schema.features[feature], each) for feature, each in rules[index].items())
        return f"  WHEN {tests} THEN {_literal(tree.prediction(index))}\n"

    otherwise = _literal(tree.prediction(0))
    about, stopped = lines_of_comment(_ABOUT, "-- "), lines_of_comment(msg("Rows that reach no leaf:"), "  -- ")
    lines = [*map(when, leaves), *[f"{stopped}\n"] * bool(stops), *map(when, stops)]
    return f"{about}\nCASE\n{''.join(lines)}  ELSE {otherwise}\nEND\n" if leaves else f"{about}\n{otherwise}\n"
