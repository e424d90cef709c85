"""What the address holds. Its keys are public: links made with them must keep working."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from treeviz.data.options import Roles
from treeviz.data.samples import LANGUAGES, SAMPLES
from treeviz.data.schema import Schema
from treeviz.engine.criteria import CRITERIA
from treeviz.engine.recipes import CATEGORY_SPLITS, PRUNINGS, RECIPES, REGRESSION_ALGORITHMS

OWN = "own"  # the visitor's own table, which no link can reach
NO_LIMIT = -1
BOOK_SPLIT = -1
USUAL_DEPTH = 5
MOST_DEPTH = 100
MOST_HELD_OUT = 50
MOST_ROW_LIMIT = 1_000_000
MOST_SEED = 999_999


@dataclass(frozen=True)
class View:
    """None means the usual value for the data and the algorithm."""

    data: str = "loan"
    labels: str = "en"
    target: str | None = None
    task: str | None = None
    ignore: tuple[str, ...] | None = None
    types: tuple[tuple[str, str | int], ...] = ()

    algorithm: str = "id3"
    criterion: str | None = None
    categories: str | None = None
    depth: int | None = None
    min_split: int | None = None
    min_leaf: int | None = None
    min_gain: float = 0.0
    average: bool = True
    balanced: bool = False
    root: int | None = None
    prune: str | None = None  # a method, or "none"
    alpha: float | None = None
    confidence: float = 0.25
    test: int | None = None
    seed: int = 0

    node: int = 0
    detail: bool = False
    tab: str = ""
    against: tuple[str, ...] = ()
    mix: tuple[int, ...] = (6, 9)
    method: str = "cost_complexity"
    quiz: int | None = None
    lesson: str = ""

    @property
    def roles(self) -> Roles:
        return Roles(self.target, self.task, self.ignore, dict(self.types))

    def algorithm_for(self, schema: Schema) -> str:
        return "cart" if schema.is_regression and self.algorithm not in REGRESSION_ALGORITHMS else self.algorithm

    def settings(self, schema: Schema) -> dict[str, Any]:
        """The arguments of `grow`, without those that do not apply."""
        usual, has_classes = RECIPES[self.algorithm_for(schema)], not schema.is_regression
        is_binary = usual.categories != "multiway"
        prune = usual.prune if self.prune is None else self.prune
        chosen = {
            "criterion": self.criterion if is_binary and has_classes else None,
            "categories": self.categories if is_binary else None,
            "min_samples_split": self.min_split,
            "min_samples_leaf": self.min_leaf,
            "min_gain": self.min_gain,
            "above_average": self.average if usual.by_ratio else None,
            "class_weight": "balanced" if self.balanced and has_classes else None,
            "root": schema.names[self.root] if self.root is not None and self.root < len(schema.names) else None,
            "confidence": self.confidence if prune == "pessimistic" else None,
        }
        if prune == "cost_complexity":
            chosen["cp" if usual.cp else "ccp_alpha"] = 0.01 if self.alpha is None else self.alpha
        settings: dict[str, Any] = {name: value for name, value in chosen.items() if value is not None}
        # A recipe that prunes by itself needs no depth to keep it readable.
        depth = (usual.max_depth if usual.prune else USUAL_DEPTH) if self.depth is None else self.depth
        settings |= {"max_depth": None if depth == NO_LIMIT else depth, "prune": None if prune == "none" else prune}
        return {name: value for name, value in settings.items() if value != getattr(usual, name)}


USUAL = View()
ROLE_KEYS = ("target", "task", "ignore", "types")
_ALGORITHM_KEYS = ("criterion", "categories", "min_split", "min_leaf", "prune", "alpha")
_DISPLAY_KEYS = ("node", "detail", "tab", "against", "mix", "method", "quiz", "lesson")
_WORDS = {("depth", NO_LIMIT): "all", ("test", BOOK_SPLIT): "book"}


def with_usual(view: View, *keys: str) -> View:
    return replace(view, **{key: getattr(USUAL, key) for key in keys})


def grows_alike(one: View, other: View) -> bool:
    return with_usual(one, *_DISPLAY_KEYS) == with_usual(other, *_DISPLAY_KEYS)


def changed(view: View, **changes: Any) -> View:
    """With the changes, and without the choices that they leave meaningless."""
    differs = {key for key, value in changes.items() if value != getattr(view, key)}
    if "data" in differs:
        view = with_usual(view, *ROLE_KEYS, "root", "test", "alpha", "node", "quiz", "lesson")
    if "labels" in differs:
        view = with_usual(view, *ROLE_KEYS)
    if "target" in differs:
        view = with_usual(view, "task", "alpha")
    if differs & set(ROLE_KEYS):
        view = with_usual(view, "root", "node")
    if "algorithm" in differs:
        view = with_usual(view, *_ALGORITHM_KEYS, "node")
    return replace(view, **changes)


def _one_of(*choices: object) -> Callable[[str], str]:
    return lambda text: dict.fromkeys(choices, text)[text]


def _within(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        if not low <= kind(text) <= high:
            raise ValueError(text)
        return kind(text)

    return parse


def _switch(text: str) -> bool:
    return {"0": False, "1": True}[text]


def _mix(text: str) -> tuple[float, ...]:
    counts = tuple(map(_within(int, 0, 20), text.split(",")))
    if not 2 <= len(counts) <= 6:
        raise ValueError(text)
    return counts


def _types(text: str) -> tuple[tuple[str, str | int], ...]:
    types = dict(json.loads(text))
    return tuple((str(name), kind) for name, kind in Roles(types=types).types.items())


_PARSERS: dict[str, Callable[[str], Any]] = {
    "data": _one_of(*SAMPLES),
    "labels": _one_of(*LANGUAGES),
    "target": str,
    "task": _one_of("classification", "regression"),
    "ignore": lambda text: tuple(map(str, json.loads(text))),
    "types": _types,
    "algorithm": _one_of(*RECIPES),
    "criterion": _one_of(*(name for name, measure in CRITERIA.items() if not measure.for_regression)),
    "categories": _one_of(*CATEGORY_SPLITS),
    "depth": _within(int, NO_LIMIT, MOST_DEPTH),
    "min_split": _within(int, 2, MOST_ROW_LIMIT),
    "min_leaf": _within(int, 1, MOST_ROW_LIMIT),
    "min_gain": _within(float, 0, 1e300),
    "average": _switch,
    "balanced": _switch,
    "root": _within(int, 0, math.inf),
    "prune": _one_of("none", *PRUNINGS),
    "alpha": _within(float, 0, 1e300),
    "confidence": _within(float, 0.01, 0.5),
    "test": _within(int, BOOK_SPLIT, MOST_HELD_OUT),
    "seed": _within(int, 0, MOST_SEED),
    "node": _within(int, 0, math.inf),
    "detail": _switch,
    "tab": str,
    "against": lambda text: tuple(text.split(",")[:2]),
    "mix": _mix,
    "method": _one_of(*PRUNINGS),
    "quiz": _within(int, 1, MOST_SEED),
    "lesson": str,
}


def from_address(address: Mapping[str, str]) -> View:
    """A value that cannot be understood falls back to the usual one."""
    numbers = {(key, word): str(number) for (key, number), word in _WORDS.items()}
    values = {}
    for key, text in address.items():
        try:
            values[key] = _PARSERS[key](numbers.get((key, text), text))
        except (KeyError, ValueError, TypeError, RecursionError):
            continue
    return View(**values)


def _spelled(key: str, value: Any) -> str:
    if key in ("ignore", "types"):
        return json.dumps(dict(value) if key == "types" else value, ensure_ascii=False, separators=(",", ":"))
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return _WORDS.get((key, value), str(int(value) if isinstance(value, bool) else value))


def to_address(view: View) -> dict[str, str]:
    """The names of a visitor's own columns stay out of it."""
    view = with_usual(view, *ROLE_KEYS) if view.data == OWN else view
    values = {field.name: getattr(view, field.name) for field in fields(view)}
    return {key: _spelled(key, value) for key, value in values.items() if key == "data" or value != getattr(USUAL, key)}
