"""A view as the address of the page. Its keys are public: links made with them must keep working."""

import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import msgspec

from treeviz.data.roles import Roles, Treatment, as_given, treatment
from treeviz.data.samples import SAMPLES
from treeviz.draw.slides import DIRECTIONS, SHAPES
from treeviz.engine.criteria import CRITERIA
from treeviz.engine.cuts import ManualSplit
from treeviz.engine.recipes import RECIPES, TieChoice
from treeviz.engine.settings import CATEGORY_SPLITS, PRUNINGS
from treeviz.engine.tree_edits import EMPTY, Mark, TreeEdit
from treeviz.explain.curves import MAX_CLASSES, UNITS, measures
from treeviz.messages import LANGUAGES
from treeviz.phrase.notation import NOTATIONS
from treeviz.teach.questions import Ask, Topic
from treeviz.workspace.state import view as views
from treeviz.workspace.state.view import (
    AUTO,
    BOOK_SPLIT,
    DEFAULT_VIEW,
    NO_LIMIT,
    OWN,
    TEST_FILE,
    Asking,
    Folds,
    Help,
    Method,
    Mine,
    View,
)

PAGES = (
    "tree",
    "data",
    "criteria",
    "compare",
    "build",
    "predict",
    "evaluate",
    "prune",
    "forest",
    "lessons",
    "practice",
)
LANGUAGE_KEY = "lang"  # of the tab, and so no part of a view
Parser = Callable[[str], Any]

_WORDS = {
    ("depth", NO_LIMIT): "all",
    ("leaves", AUTO): "auto",
    ("test", BOOK_SPLIT): "book",
    ("test", TEST_FILE): "file",
    ("unseen", ""): "none",
}
# Tabs that have become pages, each by its old page and name.
MOVED = {("prune", "results"): "evaluate"}


def _one_of(*choices: object) -> Parser:
    return {str(choice): choice for choice in choices}.__getitem__


def _within(kind: Callable[[str], float], low: float, high: float) -> Parser:
    def parse(text: str) -> float:
        if not low <= kind(text) <= high:
            raise ValueError(text)
        return kind(text)

    return parse


def _several(parse: Parser, least: int, most: int, separator: str = ",") -> Parser:
    def parse_all(text: str) -> tuple[Any, ...]:
        values = tuple(map(parse, text.split(separator)))
        if not least <= len(values) <= most:
            raise ValueError(text)
        return values

    return parse_all


_position = _within(int, 0, math.inf)
_switch = {"0": False, "1": True}.__getitem__


def _data(text: str) -> str:
    return text if re.fullmatch(rf"{OWN}(-\w{{1,20}})?", text) else _one_of(*SAMPLES)(text)


def _types(text: str) -> tuple[tuple[str, Treatment], ...]:
    types = {name: treatment(kind) for name, kind in dict(json.loads(text)).items()}
    return tuple((str(name), kind) for name, kind in Roles(types=types).types.items())


def _tie(text: str) -> TieChoice:
    *branches, feature = map(_position, text.split("."))
    return tuple(branches), feature


def _positions(text: str) -> tuple[int, ...]:
    return tuple(int(_position(word)) for word in text.split(".") if word)


def _edit(text: str) -> TreeEdit:
    place, sign, at = re.split("([:=~])", text)
    if at in tuple(Mark):
        return _positions(place), Mark(at)
    *branches, feature = _positions(place)
    value = _positions(at) if sign == "~" else _within(float, -math.inf, math.inf)(at)
    return tuple(branches), ManualSplit(feature, value, is_exact=sign == "=")


def _cut(text: str) -> ManualSplit:
    if not isinstance(cut := _edit(text)[1], ManualSplit):
        raise ValueError(text)
    return cut


def _ask(text: str) -> Ask:
    topic, _, named = text.partition(".")
    return Ask(Topic(topic), *_positions(named))


def _folds(text: str) -> Folds:
    words = list(filter(None, text.split(".")))
    nodes = [int(word) for word in words if word != "all"]
    opened = tuple(node for node in nodes if node >= 0)[-views.MAX_OPENED :]
    return Folds(opened, frozenset(-node for node in nodes if node < 0), "all" in words)


PARSERS: dict[str, Parser] = {
    "data": _data,
    "labels": _one_of(*LANGUAGES),
    "notation": _one_of(*NOTATIONS),
    "mine": lambda text: frozenset(kind for kind in Mine if kind in text.split(",")),
    "setup": str,
    "target": str,
    "task": _one_of("classification", "regression"),
    "ignore": lambda text: tuple(map(str, json.loads(text))),
    "types": _types,
    "algorithm": lambda text: RECIPES[text].algorithm,
    "criterion": lambda text: CRITERIA[text].name,
    "categories": _one_of(*CATEGORY_SPLITS),
    "depth": _within(int, NO_LIMIT, views.MAX_DEPTH),
    "leaves": _one_of(AUTO, *range(2, views.MAX_LEAVES + 1)),
    "min_split": _within(int, 2, views.MAX_ROW_LIMIT),
    "min_leaf": _within(int, 1, views.MAX_ROW_LIMIT),
    "min_gain": _within(float, 0, 1e300),
    "average": _switch,
    "balanced": _switch,
    "root": _position,
    "ties": _several(_tie, 1, views.MAX_TREE_EDITS),
    "start": str,
    "cuts": _several(_edit, 1, views.MAX_TREE_EDITS),
    "unseen": str,
    "validation": _switch,
    "pruned": _switch,
    "prune": _one_of("none", *filter(None, PRUNINGS)),
    "alpha": _within(float, 0, 1e300),
    "confidence": _within(float, 0.01, 0.5),
    "test": _within(int, TEST_FILE, views.MAX_HELD_OUT),
    "seed": _within(int, 0, views.MAX_SEED),
    "tab": str,
    "node": _position,
    "step": _position,
    "frame": _position,
    "folds": _several(_folds, 1, 3),
    "feature": _position,
    "trials": _several(_cut, 1, views.MAX_TREE_EDITS),
    "hint": _switch,
    "axes": _several(_position, 1, 2),
    "y_axis": int,
    "sort": int,
    "against": lambda text: tuple(text.split(",")[:2]),
    "mix": _several(_within(int, 0, views.MAX_ROW_LIMIT), 2, MAX_CLASSES),
    "base": _one_of(*UNITS),
    "scaled": _switch,
    "measure": lambda text: measures()[text].name,
    "chord": _several(_within(float, 0, 1), 3, 3),
    "row": _within(int, 1, views.MAX_ROW_LIMIT),
    "typed": lambda text: tuple(msgspec.json.decode(text, type=dict[str, str | None]).items()),
    "by": _one_of("depth", "leaves"),
    "column": _position,
    "corner": _several(_within(int, 1, math.inf), 2, 2),
    "method": _one_of(*filter(None, PRUNINGS)),
    "raising": _switch,
    "trees": _one_of(*views.FOREST_SIZES),
    "max_features": _within(int, 1, math.inf),
    "ensemble": Method,
    "rounds": _within(int, 1, views.MAX_ROUNDS),
    "rate": _within(float, views.MIN_RATE, views.MAX_RATE),
    "rival_rate": _within(float, views.MIN_RATE, views.MAX_RATE),
    "tree_depth": _within(int, 1, views.MAX_TREE_DEPTH),
    "from_zero": _switch,
    "quiz": _within(int, 1, views.MAX_SEED),
    "sheet": _within(int, 1, views.MAX_SEED),
    "ask": _several(_ask, 1, views.MAX_ASKS),
    "help": Help,
    "answering": _within(int, 1, views.MAX_ASKS),
    "lesson": str,
    "slide": _within(int, 1, math.inf),
    "present": {"": True, "0": False, "1": True}.__getitem__,
    "room": Asking,
    "positive": _position,
    "threshold": _within(float, 0, 1),
    "cell": _several(_position, 2, 2),
    "on_training": _switch,
    "shape": _one_of(*SHAPES, views.AS_ON_SCREEN),
    "direction": _one_of(*DIRECTIONS),
}


def language_of(tag: str | None) -> str | None:
    """Of a link or a browser, such as zh or zh-CN."""
    language = (tag or "").lower().replace("_", "-").partition("-")[0]
    return language if language in LANGUAGES else None


def from_query(query: Mapping[str, str], path: str = DEFAULT_VIEW.page) -> View:
    """A value that cannot be understood falls back to the usual one."""
    numbers = {(key, word): str(number) for (key, number), word in _WORDS.items()}
    values = {}
    for key, text in query.items():
        try:
            values[key] = PARSERS[key](numbers.get((key, text), text))
        except (KeyError, ValueError, TypeError, RecursionError):
            continue
    if path != "build":
        return replace(View(**values), page=path, answering=None)
    view = View(**values)
    return view if view.answering or view.start or view.is_started_empty else replace(view, cuts=EMPTY + view.cuts)


def path_of(view: View) -> str:
    """Name the view's page in the address. Tree is at `build` while it has been started empty."""
    return "build" if view.page == "tree" and (view.is_started_empty or view.answering) else view.page


def _dotted(*parts: object) -> str:
    return ".".join(map(str, parts))


def _spelled_edit(branches: tuple[int, ...], edit: ManualSplit | Mark) -> str:
    if isinstance(edit, Mark):
        return f"{_dotted(*branches)}:{edit}"
    at = "~" + _dotted(*edit.at) if isinstance(edit.at, tuple) else f"{'=' if edit.is_exact else ':'}{edit.at}"
    return _dotted(*branches, edit.feature) + at


def _spelled(key: str, value: Any) -> str:
    if key in ("ignore", "types", "typed"):
        value = dict(value) if key == "typed" else value
        value = {name: as_given(kind) for name, kind in value} if key == "types" else value
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if key == "ties":
        value = tuple(_dotted(*branches, feature) for branches, feature in value)
    if key == "cuts":
        value = tuple(_spelled_edit(*edit) for edit in value)
    if key == "trials":
        value = tuple(_spelled_edit((), cut) for cut in value)
    if key == "ask":
        value = tuple(_dotted(*(part for part in vars(ask).values() if part is not None)) for ask in value)
    if key == "folds":
        value = tuple(_dotted(*["all"] * f.is_unfolded, *f.opened, *sorted(-k for k in f.closed)) for f in value)
    if isinstance(value, tuple | frozenset):
        return ",".join(map(str, value if isinstance(value, tuple) else sorted(value)))
    return _WORDS.get((key, value), str(int(value) if isinstance(value, bool) else value))


def to_query(view: View) -> dict[str, str]:
    """A generated table is the same for everyone, so its address names no upload."""
    unnamed = views.SOURCE_KEYS if view.is_own and view.shows_generated_table else ()
    values = {key: getattr(view, key) for key in PARSERS if key not in unnamed}
    if path_of(view) == "build" and view.cuts == EMPTY and not view.answering:  # the path says so
        values["cuts"] = ()
    return {
        key: _spelled(key, value)
        for key, value in values.items()
        if key == "data" or value != getattr(DEFAULT_VIEW, key)
    }
