"""What the ensembles' calculations share: numbered symbols, lists and sums of figures, and a tree in a line."""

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

MAX_LISTED = 20  # rows, in a vector or a table
MAX_SUMMED = 8
MAX_CASES = 4  # leaves, of a tree that is written in a line
MISSING_VALUES = msg("A missing value takes every branch, so the tree gives the blend of its leaves.")


def sub(symbol: str, number: int) -> str:
    return symbol + str(number).translate(SUBSCRIPTS)


def bracketed(figure: str) -> str:
    return f"({figure})" if figure.startswith("−") else figure


def summed(terms: Sequence[str]) -> Expression:
    """A negative term is subtracted. Of many, the first ones and the last."""
    shown = terms if len(terms) <= MAX_SUMMED else [*terms[: MAX_SUMMED - 2], "…", terms[-1]]
    return [" + ".join(shown).replace("+ −", "− ") or "0"]


def vector(name: str, table: Table, values: Floats, show: Callable[[float], str], caption: Text) -> list[Block]:
    """Only of a small table."""
    if len(table) > MAX_LISTED or table.counts is not None:
        return []
    return [Equation(name, [], f"({', '.join(map(show, values.tolist()))})", caption)]


def leaf_rule(tree: Tree, leaf: int, longest: int | None = 70) -> Text:
    return words.rule(tree.schema, rule_of(tree, leaf), longest=longest) or msg("any row")


def cases(tree: Tree, says: Callable[[int], Text], longest: int | None = 70) -> Text:
    each = (
        msg("{value} if {rule}", value=says(leaf), rule=leaf_rule(tree, leaf, longest))
        for leaf in tree.leaves_in_order()
    )
    return joined(each, msg("; ")) if tree.splits else says(0)


def tree_in_a_line(name: str, tree: Tree, says: Callable[[int], Text], caption: Text) -> Block:
    if tree.leaves > MAX_CASES:
        return Equation(name, [], msg("a tree with {count:,} leaves", count=tree.leaves), caption)
    return Equation(name, [], cases(tree, says), caption)


def row_number(table: Table, line: int) -> int:
    return table.positions.item(line) + 1


def row_numbers(table: Table, lines: Iterable[int], most: int = MAX_LISTED) -> Text:
    return listed((str(row_number(table, line)) for line in lines), most)


def greatest(values: Floats) -> Ints:
    """The lines of a table to show: all of a small one, in order."""
    return (
        np.arange(len(values)) if len(values) <= MAX_LISTED else np.argsort(-values, kind="stable")[: MAX_LISTED // 2]
    )


def mistakes(count: float, table: Table) -> Text:
    return plural("{count} of {total:,} rows is wrong", "{count} of {total:,} rows are wrong", count, total=table.size)


def aside(text: Text) -> Paragraph:
    return Paragraph(text, "aside")
