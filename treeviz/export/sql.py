"""This module writes a tree as one SQL CASE expression. It hardly nests, since databases limit how deep one may."""

from collections.abc import Iterator
from typing import NamedTuple

from treeviz.engine.routing import shares_of_missing
from treeviz.engine.settings import require_choice
from treeviz.engine.splits import NO_BRANCH, Membership
from treeviz.engine.surrogates import larger_side
from treeviz.engine.tree import Node, Tree
from treeviz.explain.conditions import Rule, every_rule, narrowed
from treeviz.export.dialects import DIALECTS, Standard
from treeviz.export.programs import about_missing, preferences, with_original_names
from treeviz.export.sql_columns import SqlColumn
from treeviz.files.times import offset_text
from treeviz.messages import Text, msg, sentences
from treeviz.phrase.escape import lines_of_comment, printable

_TYPES = msg(
    "Numbers must be plain, dates must read YYYY-MM-DD HH:MM:SS, and times HH:MM:SS. A missing value is NULL, or a "
    "marker that the training table had."
)
_TERMS_IN_A_SUM = 100  # SQLite nests each addition within the one before, up to a depth of 1,000
_MAX_NESTED = 7  # CASEs within one another; SQLite cannot parse many more than a dozen
_STEPS = 10**10  # a probability is rounded to one of these steps, so that rounding errors do not break a tie


class _End(NamedTuple):
    """An end is a place where a row can stop: a leaf, or a split at which a category has no branch."""

    node: int
    rule: Rule
    shares: dict[int, float]  # by feature: how much of a row that lacks its value gets this far


def _ends(tree: Tree) -> Iterator[_End]:
    rules, shares = every_rule(tree), {0: dict[int, float]()}
    for index in tree.depth_first():
        node, own = tree.nodes[index], shares.pop(index)
        if not (split := node.split):
            yield _End(index, rules[index], own)
            continue
        for child, share in zip(node.children, shares_of_missing(tree, index), strict=True):
            shares[child] = own | {split.feature: own.get(split.feature, 1.0) * share}
        if split.unmatched and not tree.has_surrogates:
            rule = narrowed(rules[index], split.feature, split.unmatched)
            if rule[split.feature] != Membership(frozenset()):
                yield _End(index, rule, own | {split.feature: 0.0})


def _share_reaching(columns: dict[int, SqlColumn], end: _End) -> str:
    """Write an expression for the share of a row that reaches an end."""
    factors = []
    for feature, condition in end.rule.items():
        column, share = columns[feature], end.shares[feature]
        if_missing = f"WHEN {column.value} IS NULL THEN {share!r} " if share else ""
        factors.append(f"CASE {if_missing}WHEN {column.test(condition)} THEN 1 ELSE 0 END")
    return " * ".join(factors)


def _sum(terms: list[str]) -> str:
    while len(terms) > _TERMS_IN_A_SUM:
        terms = [f"({_sum(terms[start : start + _TERMS_IN_A_SUM])})" for start in range(0, len(terms), _TERMS_IN_A_SUM)]
    return "\n      + ".join(terms)


def _blend(sql: Standard, tree: Tree, columns: dict[int, SqlColumn], ends: list[_End]) -> str:
    """Write the weighted average of the ends' answers or, for classes, the first class that is best in it."""
    classes = tree.schema.classes
    if not classes:
        return _sum([f"{tree.prediction(end.node)!r} * {_share_reaching(columns, end)}" for end in ends])
    place = f"treeviz_classes.{sql.name('treeviz class')}"

    liking = preferences(tree).tolist()

    def probability(end: _End) -> str:
        shares = enumerate(liking[end.node])
        return f"CASE {place} {''.join(f'WHEN {k} THEN {share!r} ' for k, share in shares if share)}ELSE 0 END"

    blend, count = _sum([f"{probability(end)} * {_share_reaching(columns, end)}" for end in ends]), len(classes)
    places = " UNION ALL ".join([f"SELECT 0 AS {sql.name('treeviz class')}", *(f"SELECT {k}" for k in range(1, count))])
    labels = "".join(f"WHEN {count - 1 - k} THEN {sql.literal(label)} " for k, label in enumerate(classes))
    # One number holds a class's probability in its high digits and its place in the low ones, so MAX finds both.
    best = f"MAX(ROUND({_STEPS} * (\n        {blend}\n    )) * {count} + {count - 1} - {place})"
    return f"CASE (\n    SELECT {best} % {count}\n    FROM ({places}) AS treeviz_classes\n  ) {labels}END"


def _branch_taken(tree: Tree, columns: dict[int, SqlColumn], node: Node) -> str:
    """Write an expression for the branch that a row takes at a node with surrogates."""
    assert node.split
    splits = [(node.split, False), *((each.split, each.is_reversed) for each in node.surrogates or ())]
    cases = (
        f"WHEN {columns[split.feature].test(split.condition(branch))} THEN {branch ^ is_reversed} "
        for split, is_reversed in splits
        for branch in range(split.branches)
    )
    return f"CASE {''.join(cases)}ELSE {larger_side([tree.nodes[child].weight for child in node.children])} END"


def _by_surrogates(sql: Standard, tree: Tree, columns: dict[int, SqlColumn]) -> Iterator[str]:
    """Yield the lines of the cases that ask each split in turn. A row that takes no branch stops at the split.

    A node's largest subtree goes on in the same CASE, and only the smaller ones nest, so even a deep tree nests little.
    Where no more may nest, each case repeats the tests that are `given` above it.
    """

    def when(tests: tuple[str, ...]) -> str:
        return f"  WHEN {' AND '.join(tests)} THEN"

    def cases(index: int, given: tuple[str, ...], may_nest: int) -> Iterator[str]:
        while children := tree.nodes[index].children:
            taken, largest = _branch_taken(tree, columns, tree.nodes[index]), max(children, key=tree.sizes.__getitem__)
            if larger_side([tree.nodes[child].weight for child in children]) == NO_BRANCH:
                yield f"{when((*given, f'{taken} = {NO_BRANCH}'))} {sql.literal(tree.prediction(index))}"
            for branch, child in enumerate(children):
                tests = (*given, f"{taken} = {branch}")
                if child != largest and may_nest and tree.nodes[child].children:
                    yield from (
                        f"{when(tests)} CASE",
                        *(f"  {line}" for line in cases(child, (), may_nest - 1)),
                        "  END",
                    )
                elif child != largest:
                    yield from cases(child, tests, 0)
            index = largest
        yield f"{when(given) if given else '  ELSE'} {sql.literal(tree.prediction(index))}"

    return cases(0, (), _MAX_NESTED)


def _comments(sql: Standard, tree: Tree) -> str:
    paragraphs: list[Text] = [sql.about, sentences(_TYPES, about_missing(tree))]
    for each in (*(tree.schema.features[index] for index in sorted(tree.features_read)), tree.schema.target):
        if each.unit and not each.edges:
            note = msg("{column} is in {unit}: {example} is 12.", unit=each.unit, example=each.show(12))
            paragraphs.append(printable(note.given(column=each.name)))
        if (zone := each.cell_format.calendar.zone) is not None:
            paragraphs.append(printable(msg("{column} is in UTC{offset}.", column=each.name, offset=offset_text(zone))))
    return "\n".join(lines_of_comment(text, "-- ") for text in paragraphs)


def sql_case(tree: Tree, dialect: str = "standard") -> str:
    require_choice("dialect", dialect, DIALECTS)
    sql, tree = DIALECTS[dialect], with_original_names(tree)
    if len(tree) == 1:
        return f"{_comments(sql, tree)}\n{sql.literal(tree.prediction(0))}\n"
    columns = {index: SqlColumn(sql, tree.schema.features[index]) for index in sorted(tree.features_read)}
    ends, lines = list(_ends(tree)), [_comments(sql, tree), "CASE"]
    if faults := [fault for column in columns.values() for fault in column.faults()]:
        lines.append(lines_of_comment(msg("No answer where a column is absent, or a cell cannot be read:"), "  -- "))
        lines += [f"  WHEN {fault} THEN NULL" for fault in faults]
    lines.append(lines_of_comment(msg("Rows that end in one node:"), "  -- "))
    for end in ends:
        tests = " AND ".join(columns[feature].test(condition) for feature, condition in end.rule.items())
        lines.append(f"  WHEN {tests} THEN {sql.literal(tree.prediction(end.node))}")
    if tree.has_surrogates:
        lines.append(lines_of_comment(msg("Rows that follow a surrogate, or the larger side:"), "  -- "))
        lines += _by_surrogates(sql, tree, columns)
    elif any(node.split.missing is None for node in tree.nodes if node.split):
        lines.append(lines_of_comment(msg("Rows that a missing value divides:"), "  -- "))
        lines.append(f"  ELSE {_blend(sql, tree, columns, ends)}")
    return "\n".join([*lines, "END\n"])
