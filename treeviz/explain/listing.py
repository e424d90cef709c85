"""The lines of `engine/textbook.py` that grow a recipe's tree, to be shown beside its growth."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from treeviz.engine import textbook
from treeviz.engine.recipes import Recipe
from treeviz.engine.tree import Reason

# How the line that does a thing starts. It is at work together with those that are indented below it.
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
        """None where the book has no line for it."""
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
    """Without its annotations, and without the comments, which are in one language."""
    name, (_, *body) = learner.__name__, inspect.getsource(learner).splitlines()
    code = (line.partition("  # ")[0].replace("    ", "  ") for line in body if '"""' not in line)
    return Listing((f"def {name}({', '.join(inspect.signature(learner).parameters)}):", *code))


def listing_of(recipe: Recipe) -> Listing:
    return _listing(textbook.c45 if recipe.by_ratio else textbook.cart if recipe.is_binary else textbook.id3)
