"""Sentences as data: a message is a record, and becomes text only where it is shown, in the reader's language.

Write each as one whole sentence or label, in a literal that Babel can find, and give it its values by name:

    msg("{feature} wins with {score}.", feature=name, score=best)
    plural("Left out {count} row.", "Left out {count} rows.", missing)

Never build one from pieces, or change its letter case: another language has another order, and may have no capitals.
"""

import gettext
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TypeAlias, overload

ENGLISH = "en"
DOMAIN = "treeviz"
LOCALE = Path(__file__).parent / "locale"

_language = ContextVar("language", default=ENGLISH)  # of one thread's work, so never shared between visitors


def current_language() -> str:
    return _language.get()


@contextmanager
def in_language(language: str) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, LOCALE, [language], fallback=True)


@dataclass(frozen=True)
class Message:
    english: str  # also its key in a catalogue
    values: tuple[tuple[str, object], ...] = ()
    english_plural: str = ""
    count: int = 1

    def given(self, **values: object) -> "Message":
        """For a message that is written before its values are known."""
        return replace(self, values=(*self.values, *values.items()))

    def __str__(self) -> str:
        catalogue = _catalogue(current_language())
        if self.english_plural:
            template = catalogue.ngettext(self.english, self.english_plural, self.count)
        else:
            template = catalogue.gettext(self.english)
        return template.format_map(dict(self.values))


@dataclass(frozen=True)
class _Joined:
    parts: tuple[object, ...]
    separator: "Text"

    def __str__(self) -> str:
        return str(self.separator).join(map(str, self.parts))


@dataclass(frozen=True)
class _Shortened:
    text: "Text"
    most: int

    def __str__(self) -> str:
        return shorten(str(self.text), self.most)


Text: TypeAlias = str | Message | _Joined | _Shortened  # a plain str is the user's own text, a number or a symbol


def msg(english: str, /, **values: object) -> Message:
    return Message(english, tuple(values.items()))


def plural(one: str, many: str, count: float, /, **values: object) -> Message:
    """`count` is one of the values. gettext counts in whole numbers, so a fraction takes the form of two."""
    rounded = round(float(count), 3)
    return Message(one, (("count", amount(count)), *values.items()), many, int(rounded) if rounded % 1 == 0 else 2)


def tr(english: str, /, **values: object) -> str:
    """A message as text at once, for a widget that is being drawn. Never keep one: that would fix its language."""
    return str(msg(english, **values))


def amount(value: float, decimals: int = 3) -> str:
    """A count, or a weight that may be a fraction."""
    rounded = f"{value:,.{decimals}f}".rstrip("0").rstrip(".")
    return f"{value:.2g}" if value and rounded == "0" else rounded


@overload
def shorten(text: str, most: int = 40) -> str: ...
@overload
def shorten(text: Text, most: int = 40) -> Text: ...
def shorten(text: Text, most: int = 40) -> Text:
    """From the middle, since similar names often differ only at their ends."""
    if not isinstance(text, str):
        return _Shortened(text, most)
    tail = most // 4
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[-tail:]}"


def quoted(value: object) -> Text:
    return msg("“{text}”", text=shorten(" ".join(str(value).split()), 60))


def joined(parts: Iterable[object], separator: Text | None = None) -> Text:
    """With the language's own comma, unless another separator is given."""
    kept = tuple(parts)
    return _Joined(kept, msg(", ") if separator is None else separator) if kept else ""


def sentences(*parts: Text) -> Text:
    """One after another, without the empty ones."""
    # Translators: what stands between two sentences.
    return joined(filter(None, parts), msg(" "))


def _series(items: Iterable[object], most: int, ending: Message) -> Text:
    parts = list(items)
    if len(parts) > most:
        parts = [*parts[: most - 1], msg("{count:,} more", count=len(parts) - most + 1)]
    return ending.given(others=joined(parts[:-1]), last=parts[-1]) if len(parts) > 1 else joined(parts)


def listed(items: Iterable[object], most: int = 5) -> Text:
    return _series(items, most, msg("{others} and {last}"))


def one_of(items: Iterable[object], most: int = 5) -> Text:
    return _series(items, most, msg("{others} or {last}"))
