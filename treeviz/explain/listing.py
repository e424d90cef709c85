"""This module picks the lines of `engine/textbook.py` that grow a recipe's tree, to be shown beside its growth."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from treeviz.engine import textbook
from treeviz.engine.recipes import Recipe
from treeviz.engine.tree import Reason

# Each pattern matches the start of the line that does one step. The lines indented below it belong to that step.
START, SCORE, CHOOSE, DIVIDE = "def ", "splits =", "(average|good|split) =", r"return split\.feature"
STOPS = {
    Reason.PURE: "if is_pure",
    Reason.DEPTH: "if depth",
    Reason.NO_SPLIT: "if not",
    Reason.LOW_GAIN: "if gain",
    Reason.EMPTY: "branch: ",
}


@dataclass(frozen=True)
class Listing:
    lines: tuple[str, ...]

    def at_work(self, start: str | None) -> list[int]:
        """Return the numbers of the lines of the step that a pattern matches.

        With None for a pattern, there are none.
        """
        lit, depth = [], None
        for number, line in enumerate(self.lines):
            indent = len(line) - len(line.lstrip())
            if start and re.match(start, line.lstrip()):
                depth = indent or None
            elif depth is None or indent <= depth:
                depth = None
                continue
            lit.append(number)
        return lit


@cache
def _listing(learner: Callable[..., object]) -> Listing:
    """Return a learner's source without its annotations, docstring and comments, which are only in English."""
    name, (_, *body) = learner.__name__, inspect.getsource(learner).splitlines()
    code = (line.partition("  # ")[0].replace("    ", "  ") for line in body if '"""' not in line)
    return Listing((f"def {name}({', '.join(inspect.signature(learner).parameters)}):", *code))


def listing_of(recipe: Recipe) -> Listing:
    if recipe.merges:  # the books have no lines for CHAID
        return Listing(())
    if recipe.by_ratio:
        return _listing(textbook.c45)
    return _listing(textbook.cart if recipe.is_binary else textbook.id3)
