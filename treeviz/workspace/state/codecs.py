"""A codec reads a setting's value from a URL and writes it back. docs/links.md gives the spellings."""

import json
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from treeviz.data.costs import MAX_COST
from treeviz.data.roles import Roles, Treatment, as_given, treatment
from treeviz.data.samples import SAMPLES
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.recipes import TieChoice
from treeviz.engine.tree_edits import EditMark, TreeEdit
from treeviz.teach.questions import Ask, Topic
from treeviz.workspace.state.values import MAX_OPENED, OWN, Folds, Mine

_LARGEST = 1e300  # keeps infinity out of a number that has no upper bound


@dataclass(frozen=True)
class Codec:
    """A `Codec` has a function that reads a value from text, and one that writes it.

    `parse` raises a ValueError, KeyError or TypeError for a text that it cannot read.
    """

    parse: Callable[[str], Any]
    spell: Callable[[Any], str] = str
    bounds: tuple[Any, Any] = (None, None)  # the minimum and maximum of a number, for its control


def one_of(choices: Collection[object]) -> Codec:
    """Return a codec for one of the choices.

    The choices are looked up each time that a link is read, so a registry such as `CRITERIA` may still grow.
    """
    return Codec(lambda text: {str(choice): choice for choice in choices}[text])


def _bounded(kind: Callable[[str], float], low: float, high: float | None) -> Codec:
    def parse(text: str) -> float:
        value = kind(text)
        if not low <= value <= (_LARGEST if high is None else high):
            raise ValueError(text)
        return value

    return Codec(parse, bounds=(low, high))


def integer(low: int, high: int | None = None) -> Codec:
    return _bounded(int, low, high)


def number(low: float, high: float | None = None) -> Codec:
    return _bounded(float, float(low), None if high is None else float(high))


def or_word(codec: Codec, *words: str) -> Codec:
    """Return a codec that also accepts these words, and keeps them as text."""
    return replace(codec, parse=lambda text: text if text in words else codec.parse(text))


def several(codec: Codec, min_count: int, max_count: int) -> Codec:
    """Return a codec for a tuple of values that are separated by commas."""

    def parse(text: str) -> tuple[Any, ...]:
        values = tuple(map(codec.parse, text.split(",")))
        if not min_count <= len(values) <= max_count:
            raise ValueError(text)
        return values

    return Codec(parse, lambda values: ",".join(map(codec.spell, values)))


TEXT = Codec(str)
POSITION = integer(0)
COST = replace(number(0, MAX_COST), spell=lambda cost: repr(cost).removesuffix(".0"))
SWITCH = Codec(lambda text: {"0": False, "1": True}[text], lambda is_on: "1" if is_on else "0")
FLAG = replace(SWITCH, parse=lambda text: SWITCH.parse(text or "1"))  # the bare key switches it on
DIGEST = Codec(lambda text: "" if text == "none" else text, lambda digest: digest or "none")
RIVALS = Codec(lambda text: tuple(text.split(",")[:2]), ",".join)
MINE = Codec(
    lambda text: frozenset(kind for kind in Mine if kind in text.split(",")), lambda kinds: ",".join(sorted(kinds))
)


def _parse_table_name(text: str) -> str:
    if text not in SAMPLES and not re.fullmatch(rf"{OWN}\w{{1,20}}", text):
        raise ValueError(text)
    return text


TABLE_NAME = Codec(_parse_table_name)


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _parse_types(text: str) -> tuple[tuple[str, Treatment], ...]:
    types = {name: treatment(kind) for name, kind in dict(json.loads(text)).items()}
    return tuple((str(name), kind) for name, kind in Roles(types=types).types.items())


COLUMN_NAMES = Codec(lambda text: tuple(map(str, json.loads(text))), _as_json)
COLUMN_TYPES = Codec(_parse_types, lambda types: _as_json({name: as_given(kind) for name, kind in types}))
CELLS = Codec(
    lambda text: tuple(msgspec.json.decode(text, type=dict[str, str | None]).items()),
    lambda cells: _as_json(dict(cells)),
)


def _dotted(*parts: object) -> str:
    return ".".join(map(str, parts))


def _parse_positions(text: str) -> tuple[int, ...]:
    return tuple(POSITION.parse(word) for word in text.split(".") if word)


def _parse_tie(text: str) -> TieChoice:
    """Read the branches from the root and then the chosen feature, as in `0.5`."""
    *branches, feature = map(POSITION.parse, text.split("."))
    return tuple(branches), feature


TIE = Codec(_parse_tie, lambda tie: _dotted(*tie[0], tie[1]))


def _parse_edit(text: str) -> TreeEdit:
    """Read an edit such as `0.1:leaf`, `2:4.75`, `2=4.75` (an exact threshold) or `1.3~0.2` (categories)."""
    place, sign, at = re.split("([:=~])", text)
    if at in tuple(EditMark):
        return _parse_positions(place), EditMark(at)
    *branches, feature = _parse_positions(place)
    value = _parse_positions(at) if sign == "~" else number(-float("inf"), float("inf")).parse(at)
    return tuple(branches), ManualSplit(feature, value, is_exact=sign == "=")


def _spell_edit(edit: TreeEdit) -> str:
    branches, change = edit
    if isinstance(change, EditMark):
        return f"{_dotted(*branches)}:{change}"
    place = _dotted(*branches, change.feature)
    if isinstance(change.at, tuple):
        return f"{place}~{_dotted(*change.at)}"
    return f"{place}{'=' if change.is_exact else ':'}{change.at}"


def _parse_manual_split(text: str) -> ManualSplit:
    _, change = _parse_edit(text)
    if not isinstance(change, ManualSplit):
        raise ValueError(text)
    return change


TREE_EDIT = Codec(_parse_edit, _spell_edit)
MANUAL_SPLIT = Codec(_parse_manual_split, lambda split: _spell_edit(((), split)))


def _parse_ask(text: str) -> Ask:
    topic, _, positions = text.partition(".")
    return Ask(Topic(topic), *_parse_positions(positions))


ASK = Codec(_parse_ask, lambda ask: _dotted(*(part for part in vars(ask).values() if part is not None)))


def _parse_folds(text: str) -> Folds:
    """Read folds such as `3.7.-2`, in which a closed node has a minus."""
    words = [word for word in text.split(".") if word]
    nodes = [int(word) for word in words if word != "all"]
    opened = tuple(node for node in nodes if node >= 0)[-MAX_OPENED:]
    return Folds(opened, frozenset(-node for node in nodes if node < 0), "all" in words)


def _spell_folds(folds: Folds) -> str:
    nodes = [*folds.opened, *sorted(-node for node in folds.closed)]
    return _dotted("all", *nodes) if folds.is_unfolded else _dotted(*nodes)


FOLDS = Codec(_parse_folds, _spell_folds)
