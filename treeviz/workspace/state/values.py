"""This module defines the kinds of value that the settings of a view take, with their limits and defaults."""

from dataclasses import dataclass, replace
from enum import StrEnum
from secrets import token_hex
from typing import Final, Literal

from treeviz.engine.recipes import ID3

OWN = "own-"  # begins the name of a table or a lecture that the visitor brought or made
CARRIED = f"{OWN}0"  # stands in a slide's link for the table that the slide carries

JOIN, SHARED_PAGE = "join", "shared"  # the paths of a share's pages, for its students and for its teacher

NO_LIMIT: Final = "all"
AUTO: Final = "auto"
BOOK_SPLIT: Final = "book"
TEST_FILE: Final = "file"
AS_ON_SCREEN: Final = "screen"  # is given in place of a shape, to download the picture as it is on screen

Depth = int | Literal["all"]
LeafCount = int | Literal["auto"]
HeldOut = int | Literal["book", "file"]  # a percentage of the rows, the book's test rows, or a second file

DEFAULT_ALGORITHM, DEFAULT_DEPTH, DEFAULT_LEAF_COST = ID3.algorithm, 5, 0.01
MAX_DEPTH = MAX_LEAVES = 100
MAX_HELD_OUT = 50
MAX_PRICED_CLASSES = 10  # for the matrix of costs
MIN_SIGNIFICANCE = 1e-6
MAX_ROW_LIMIT = 1_000_000
MAX_SEED = 999_999
MAX_OPENED = 25  # nodes that `Folds` remembers as opened
MAX_ASKS = 30
MAX_TREE_EDITS = 500  # keeps a link from growing too long
LEAF_COUNTS = (*range(2, 13), 16, 20, 30, 50, MAX_LEAVES)  # the sizes that the controls offer
FOREST_SIZES = (10, 25, 50, 100, 200)
MAX_ROUNDS, MAX_TREE_DEPTH = 200, 8
MIN_RATE, MAX_RATE = 0.001, 1.0


def own_name() -> str:
    """Return a name that no other table or lecture has, in this workspace or in anyone else's."""
    return OWN + token_hex(6)


class Mine(StrEnum):
    """`Mine` lists what a view can take from the workspace. A link that asks for none looks the same to everyone."""

    EDITS = "edits"
    SAVED = "saved"  # a saved tree or a model whose rows are not on screen
    MODEL = "model"  # the table's own fitted model


class Asking(StrEnum):
    """While a teacher asks the classroom, the next split is either hidden or revealed."""

    HIDDEN = "ask"
    REVEALED = "shown"


class Help(StrEnum):
    """A student can see the start of a question's calculation, or all of it."""

    START = "start"
    ALL = "all"


class Method(StrEnum):
    """An ensemble is made by one of these methods."""

    BAGGING = "bagging"
    FOREST = "forest"
    ADABOOST = "adaboost"
    GRADIENT = "gradient"
    XGBOOST = "xgboost"


@dataclass(frozen=True)
class Folds:
    """`Folds` lists the nodes that the visitor has opened and closed in one picture."""

    opened: tuple[int, ...] = ()
    closed: frozenset[int] = frozenset()
    is_unfolded: bool = False  # whether the whole tree is shown

    def with_opened(self, node: int) -> "Folds":
        """Return the folds with a node opened.

        Each opening shows a dozen more branches, so a node may be listed more than once.
        """
        if node in self.closed:
            return replace(self, closed=self.closed - {node})
        return replace(self, opened=(*self.opened, node)[-MAX_OPENED:])

    def with_closed(self, node: int) -> "Folds":
        return replace(self, closed=self.closed | {node})
