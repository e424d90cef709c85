"""Sentences as data: a message is a record, and becomes text only where it is shown, in the reader's language.

Write each as one whole sentence or label, in a literal that Babel can find, and give it its values by name:

    msg("{feature} wins with {score}.", feature=name, score=best)
    plural("Left out {count} row.", "Left out {count} rows.", missing)

Never build one from pieces, or change its letter case: another language has another order, and may have no capitals.
"""

import gettext
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, reduce
from os.path import commonprefix
from pathlib import Path
from string import Formatter
from typing import TypeAlias, overload

ENGLISH, CHINESE = "en", "zh"
LANGUAGES = {ENGLISH: "English", CHINESE: "中文"}  # each by its own name for itself
DOMAIN = "treeviz"
LOCALE = Path(__file__).parent / "locale"

Terms = tuple[tuple[str, str], ...]  # words of the messages, each with the one that a book has for it

# Of one thread's work, so never shared between visitors.
_language = ContextVar[tuple[str, Terms]]("language", default=(ENGLISH, ()))

_HAN = r"[\u4e00-\u9fff]"
_LATIN = rf"(?!{_HAN})[\w%−-]"
_SCRIPTS_MEET = re.compile(f"{_HAN}{_LATIN}|{_LATIN}{_HAN}")
_FORMATTER = Formatter()


def current_language() -> str:
    return _language.get()[0]


@contextmanager
def in_language(language: str, terms: Terms = ()) -> Iterator[None]:
    token = _language.set((language, terms))
    try:
        yield
    finally:
        _language.reset(token)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, LOCALE, [language], fallback=True)


def _filled(template: str, values: dict[str, object]) -> str:
    """As `format` fills it, but with a space where a Chinese sentence meets a number or a Latin name."""
    if template.isascii():
        return template.format_map(values)
    text = ""
    for literal, name, style, conversion in _FORMATTER.parse(template):
        value = "" if name is None else format(_FORMATTER.convert_field(values[name], conversion), style or "")
        for piece in (literal, value):
            text += " " + piece if _SCRIPTS_MEET.fullmatch(text[-1:] + piece[:1]) else piece
    return text


class Record(ABC):
    """Whatever becomes text only where it is shown."""

    @abstractmethod
    def __str__(self) -> str: ...


@dataclass(frozen=True)
class Message(Record):
    english: str  # also its key in a catalogue
    values: tuple[tuple[str, object], ...] = ()
    english_plural: str = ""
    count: int = 1
    context: str = ""

    def given(self, **values: object) -> "Message":
        """For a message that is written before its values are known."""
        return replace(self, values=(*self.values, *values.items()))

    def _template(self, catalogue: gettext.NullTranslations) -> str:
        if self.english_plural:
            return catalogue.ngettext(self.english, self.english_plural, self.count)
        return catalogue.pgettext(self.context, self.english) if self.context else catalogue.gettext(self.english)

    def __str__(self) -> str:
        language, terms = _language.get()
        template = self._template(_catalogue(language))
        for usual, own in terms:  # before the values go in, which may be a user's text
            template = template.replace(usual, own)
        return _filled(template, dict(self.values))


@dataclass(frozen=True)
class _Joined(Record):
    parts: tuple[object, ...]
    separator: "Text"

    def __str__(self) -> str:
        return str(self.separator).join(map(str, self.parts))


@dataclass(frozen=True)
class _Shortened(Record):
    text: "Text"
    most: int

    def __str__(self) -> str:
        return shorten(str(self.text), self.most)


Text: TypeAlias = str | Record  # a plain str is the user's own text, a number or a symbol


def msg(english: str, /, **values: object) -> Message:
    return Message(english, tuple(values.items()))


def msg_as(context: str, english: str, /) -> Message:
    """For a label that has several meanings, which another language may tell apart."""
    return Message(english, context=context)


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


def shorten_among(text: str, others: Iterable[object], most: int = 40) -> str:
    """Where it would be cut to the same as one of the others, it keeps the words at which it parts from them."""
    short = shorten(text, most)
    twins = () if short == text else (each for each in map(str, others) if shorten(each, most) == short)
    partings = sorted({len(commonprefix([text, twin])) for twin in twins if twin != text})  # noqa: RUF071
    if not partings:
        return short
    reach = max(8, most // (len(partings) + 1))
    stretches = [(0, 0, most // 3)]
    for parting in partings:
        start = max(text.rfind(" ", 0, parting) + 1, parting - reach // 2)
        stretches.append((start, parting, start + reach))
    kept = set[int]()
    for start, needed, end in stretches:
        space = text.rfind(" ", needed + 1, end + 1)  # to end with a whole word
        kept.update(range(start, end if space < 0 or end >= len(text) else space))
    last = min(len(text), max(kept) + 2)
    return "".join(text[k] if k in kept or {k - 1, k + 1} <= kept else "…" * (k - 1 in kept) for k in range(last))


def quoted(value: object) -> Text:
    return msg("“{text}”", text=shorten(" ".join(str(value).split()), 60))


def named(name: object) -> Text:
    """A user's word in a list within a sentence. Without spaces around it, Chinese needs quotation marks."""
    return msg_as("a name", "{name}").given(name=name)


def joined(parts: Iterable[object], separator: Text | None = None) -> Text:
    """With the language's own comma, unless another separator is given."""
    kept = tuple(parts)
    return _Joined(kept, msg(", ") if separator is None else separator) if kept else ""


def sentences(*parts: Text) -> Text:
    """One after another, without the empty ones."""
    said = [*filter(None, parts)]
    # Translators: two sentences, one after the other.
    return reduce(lambda first, second: msg("{first} {second}", first=first, second=second), said) if said else ""


def _series(items: Iterable[object], most: int, ending: Message) -> Text:
    parts = list(items)
    if len(parts) > most:
        parts = [*parts[: most - 1], msg("{count:,} more", count=len(parts) - most + 1)]
    return ending.given(others=joined(parts[:-1]), last=parts[-1]) if len(parts) > 1 else joined(parts)


def listed(items: Iterable[object], most: int = 5) -> Text:
    return _series(items, most, msg("{others} and {last}"))


def one_of(items: Iterable[object], most: int = 5) -> Text:
    return _series(items, most, msg("{others} or {last}"))
