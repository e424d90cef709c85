"""This module holds what the ensembles' calculations share, such as numbered symbols, sums and one-line trees."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.data.table import Table
from treeviz.engine.tree import Tree
from treeviz.explain.conditions import rule_of
from treeviz.messages import Text, joined, listed, msg, plural
from treeviz.phrase import words
from treeviz.phrase.document import Block, Equation, Expression, Paragraph
from treeviz.phrase.notation import SUBSCRIPTS

MAX_LISTED = 20  # the rows in a vector or a table
MAX_SUMMED = 8
MAX_CASES = 4  # the leaves of a tree that is written on one line
MISSING_VALUES = msg("A missing value takes every branch, so the tree gives the blend of its leaves.")


def sub(symbol: str, number: int) -> str:
    return symbol + str(number).translate(SUBSCRIPTS)


def bracketed(figure: str) -> str:
    return f"({figure})" if figure.startswith("−") else figure


def summed(terms: Sequence[str]) -> Expression:
    """Write terms as a sum, in which a negative term is subtracted. A long sum shows its first terms and its last."""
    shown = terms if len(terms) <= MAX_SUMMED else [*terms[: MAX_SUMMED - 2], "…", terms[-1]]
    return [" + ".join(shown).replace("+ −", "− ") or "0"]


def vector(name: str, table: Table, values: Floats, show: Callable[[float], str], caption: Text) -> list[Block]:
    """Write a value for each row as a vector. The list is empty if the table is large or has a column of counts."""
    if len(table) > MAX_LISTED or table.counts is not None:
        return []
    return [Equation(name, [], f"({', '.join(map(show, values.tolist()))})", caption)]


def leaf_rule(tree: Tree, leaf: int, max_length: int | None = 70) -> Text:
    return words.rule(tree.schema, rule_of(tree, leaf), max_length=max_length) or msg("any row")


def cases(tree: Tree, value_of: Callable[[int], Text], max_length: int | None = 70) -> Text:
    each = (
        msg("{value} if {rule}", value=value_of(leaf), rule=leaf_rule(tree, leaf, max_length))
        for leaf in tree.leaves_in_order()
    )
    return joined(each, msg("; ")) if tree.splits else value_of(0)


def tree_in_a_line(name: str, tree: Tree, value_of: Callable[[int], Text], caption: Text) -> Block:
    if tree.leaves > MAX_CASES:
        return Equation(name, [], msg("a tree with {count:,} leaves", count=tree.leaves), caption)
    return Equation(name, [], cases(tree, value_of), caption)


def row_number(table: Table, line: int) -> int:
    return table.positions.item(line) + 1


def row_numbers(table: Table, lines: Iterable[int], max_rows: int = MAX_LISTED) -> Text:
    return listed((str(row_number(table, line)) for line in lines), max_rows)


def greatest(values: Floats) -> Ints:
    """Return the lines of a table to show: all of a small table in order, or else those with the greatest values."""
    return (
        np.arange(len(values)) if len(values) <= MAX_LISTED else np.argsort(-values, kind="stable")[: MAX_LISTED // 2]
    )


def mistakes(count: float, table: Table) -> Text:
    return plural("{count} of {total:,} rows is wrong", "{count} of {total:,} rows are wrong", count, total=table.size)


def aside(text: Text) -> Paragraph:
    return Paragraph(text, "aside")
