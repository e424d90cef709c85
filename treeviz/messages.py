"""Sentences are data here: a message is a record, and becomes text only where it is shown, in the reader's language.

Write each as one whole sentence or label, in a literal that Babel can find, and give it its values by name:

    msg("{feature} wins with {score}.", feature=name, score=best)
    plural("Left out {count} row.", "Left out {count} rows.", missing)

Never build one from pieces, or change its letter case: another language has another order, and may have no capitals.
"""

import gettext
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, reduce
from os.path import commonprefix
from pathlib import Path
from string import Formatter
from typing import TypeAlias, overload

from treeviz.lazy import cached_property

ENGLISH, CHINESE = "en", "zh"
LANGUAGES = {ENGLISH: "English", CHINESE: "中文"}  # each is named in its own language
DOMAIN = "treeviz"
LOCALE = Path(__file__).parent / "locale"

Terms = tuple[tuple[str, str], ...]  # each pair is a default term, and a book's term for the same thing

# A context variable belongs to one thread, so visitors never share a language.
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
    """Fill a template as `format` does, but add a space where Chinese text meets a number or a Latin name."""
    if template.isascii():
        return template.format_map(values)
    text = ""
    for literal, name, style, conversion in _FORMATTER.parse(template):
        value = "" if name is None else format(_FORMATTER.convert_field(values[name], conversion), style or "")
        for piece in (literal, value):
            text += " " + piece if _SCRIPTS_MEET.fullmatch(text[-1:] + piece[:1]) else piece
    return text


class Record(ABC):
    """A record becomes text only where it is shown, in the language that is current there."""

    @abstractmethod
    def __str__(self) -> str: ...

    @cached_property
    def in_every_language(self) -> dict[str, str]:
        texts = {}
        for language in LANGUAGES:
            with in_language(language):
                texts[language] = str(self)
        return texts


@dataclass(frozen=True)
class Translations(Record):
    """`Translations` hold a sentence that was stored as finished text in each language."""

    texts: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, texts: Mapping[str, str]) -> "Translations":
        """Raise a KeyError if there is no English, which stands in for any language that is added later."""
        return cls(tuple((language, texts.get(language, texts[ENGLISH])) for language in LANGUAGES))

    def __str__(self) -> str:
        return dict(self.texts)[current_language()]


@dataclass(frozen=True)
class Message(Record):
    english: str  # also its key in a catalogue
    values: tuple[tuple[str, object], ...] = ()
    english_plural: str = ""
    count: int = 1
    context: str = ""

    def given(self, **values: object) -> "Message":
        """Return the message with more values. This serves a message that is written before its values are known."""
        return replace(self, values=(*self.values, *values.items()))

    def _template(self, catalogue: gettext.NullTranslations) -> str:
        if self.english_plural:
            return catalogue.ngettext(self.english, self.english_plural, self.count)
        return catalogue.pgettext(self.context, self.english) if self.context else catalogue.gettext(self.english)

    def __str__(self) -> str:
        language, terms = _language.get()
        template = self._template(_catalogue(language))
        for default, own in terms:  # before the values go in, which may be a user's text
            template = template.replace(default, own)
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
    max_length: int

    def __str__(self) -> str:
        return shorten(str(self.text), self.max_length)


Text: TypeAlias = str | Record  # a plain str is the user's own text, a number or a symbol


def msg(english: str, /, **values: object) -> Message:
    return Message(english, tuple(values.items()))


def msg_as(context: str, english: str, /) -> Message:
    """Make a message for a label that has several meanings. The context lets another language tell them apart."""
    return Message(english, context=context)


def plural(one: str, many: str, count: float, /, **values: object) -> Message:
    """Make a message whose form depends on `count`. gettext takes only whole numbers, so a fraction counts as two."""
    rounded = round(float(count), 3)
    return Message(one, (("count", amount(count)), *values.items()), many, int(rounded) if rounded % 1 == 0 else 2)


def tr(english: str, /, **values: object) -> str:
    """Translate a message at once, for a widget that is being drawn. Never keep the result, whose language is fixed."""
    return str(msg(english, **values))


def amount(value: float, decimals: int = 3) -> str:
    """Format a count, or a weight that may be a fraction, without trailing zeros."""
    rounded = f"{value:,.{decimals}f}".rstrip("0").rstrip(".")
    return f"{value:.2g}" if value and rounded == "0" else rounded


@overload
def shorten(text: str, max_length: int = 40) -> str: ...
@overload
def shorten(text: Text, max_length: int = 40) -> Text: ...
def shorten(text: Text, max_length: int = 40) -> Text:
    """Shorten a text by cutting out its middle, since similar names often differ only at their ends."""
    if not isinstance(text, str):
        return _Shortened(text, max_length)
    tail = max_length // 4
    return text if len(text) <= max_length else f"{text[: max_length - tail - 1]}…{text[-tail:]}"


def shorten_among(text: str, others: Iterable[object], max_length: int = 40) -> str:
    """Shorten a text. If one of the others would be shortened to the same, keep the words where the two differ."""
    short = shorten(text, max_length)
    twins = () if short == text else (each for each in map(str, others) if shorten(each, max_length) == short)
    differences = sorted({len(commonprefix([text, twin])) for twin in twins if twin != text})  # noqa: RUF071
    if not differences:
        return short
    reach = max(8, max_length // (len(differences) + 1))
    stretches = [(0, 0, max_length // 3)]
    for difference in differences:
        start = max(text.rfind(" ", 0, difference) + 1, difference - reach // 2)
        stretches.append((start, difference, start + reach))
    kept = set[int]()
    for start, needed, end in stretches:
        space = text.rfind(" ", needed + 1, end + 1)  # to end with a whole word
        kept.update(range(start, end if space < 0 or end >= len(text) else space))
    last = min(len(text), max(kept) + 2)
    letters = []
    for k in range(last):
        if k in kept or {k - 1, k + 1} <= kept:  # an ellipsis would be no shorter than one letter
            letters.append(text[k])
        elif k - 1 in kept:
            letters.append("…")
    return "".join(letters)


def quoted(value: object) -> Text:
    return msg("“{text}”", text=shorten(" ".join(str(value).split()), 60))


def named(name: object) -> Text:
    """Wrap a user's word for a list within a sentence. Chinese has no spaces around it, and so adds quotation marks."""
    return msg_as("a name", "{name}").given(name=name)


def joined(parts: Iterable[object], separator: Text | None = None) -> Text:
    """Join the parts with the language's own comma, unless another separator is given."""
    kept = tuple(parts)
    return _Joined(kept, msg(", ") if separator is None else separator) if kept else ""


def sentences(*parts: Text) -> Text:
    """Join sentences into one text, and skip the empty ones."""
    texts = [part for part in parts if part]
    # Translators: two sentences, one after the other.
    return reduce(lambda first, second: msg("{first} {second}", first=first, second=second), texts) if texts else ""


def _series(items: Iterable[object], max_items: int, ending: Message) -> Text:
    parts = list(items)
    if len(parts) > max_items:
        parts = [*parts[: max_items - 1], msg("{count:,} more", count=len(parts) - max_items + 1)]
    return ending.given(others=joined(parts[:-1]), last=parts[-1]) if len(parts) > 1 else joined(parts)


def listed(items: Iterable[object], max_items: int = 5) -> Text:
    """Write a list such as “a, b and c”. A list that is too long ends with the number of items that are left out."""
    return _series(items, max_items, msg("{others} and {last}"))


def one_of(items: Iterable[object], max_items: int = 5) -> Text:
    """Write a list such as “a, b or c”. A list that is too long ends with the number of items that are left out."""
    return _series(items, max_items, msg("{others} or {last}"))
