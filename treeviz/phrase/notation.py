"""This module holds each book's symbols and terms.

A formula is written once, as `Maths` in the standard notation, and takes the reader's symbols where it is shown.
"""

import html
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from treeviz.errors import TreevizError
from treeviz.messages import LANGUAGES, Message, Record, Terms, Text, current_language, in_language, joined, msg

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True, eq=False)
class Notation:
    """A `Notation` lists what a book writes in place of the standard symbols and terms.

    In a symbol, _[R] stands for a subscript that Unicode lacks.
    """

    name: str  # as the library and links spell it
    title: Message
    letters: Mapping[str, str] = field(default_factory=dict)  # replaced wherever they stand in a formula
    symbols: Mapping[str, str] = field(default_factory=dict)
    terms: Terms = ()
    threshold: str = ""  # the book's letter for a threshold, if it has one
    brackets_entropy: bool = False  # −(a + b), and not −a − b


STANDARD = Notation("standard", msg("Standard"))
_BOOKS = (
    Notation(
        "lihang",
        msg("Li Hang"),
        letters={"R": "C"},
        symbols={"Gain(D, A)": "g(D, A)", "SplitInfo(D, A)": "H_[A](D)", "GainRatio(D, A)": "g_[R](D, A)"},
        terms=(
            ("信息熵", "经验熵"),
            ("条件熵", "经验条件熵"),
            ("分裂信息", "特征取值的熵"),
            ("增益率", "信息增益比"),
            ("基尼值", "基尼指数"),
            ("阈值", "切分点"),
        ),
        threshold="s",
    ),
    Notation(
        "zhou",
        msg("Zhou Zhihua"),
        letters={"A": "a", "ᵢ": "ᵛ", **dict(zip("₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹", strict=True))},
        symbols={
            "H(D)": "Ent(D)",
            "H(D|A)": "Σ |Dᵛ|/|D| Ent(Dᵛ)",
            "SplitInfo(D, A)": "IV(a)",
            "GainRatio(D, A)": "Gain_ratio(D, a)",
            "Gini(D, A)": "Gini_index(D, a)",
        },
        terms=(
            ("特征", "属性"),
            ("分裂信息", "固有值"),
            ("阈值", "划分点"),
            ("精确率", "查准率"),
            ("召回率", "查全率"),
            ("Split information", "Intrinsic value"),
            ("split information", "intrinsic value"),
        ),
        threshold="t",
        brackets_entropy=True,
    ),
    Notation(
        "mitchell",
        msg("Mitchell"),
        letters={"D": "S", "ᵢ": "ᵥ"},
        symbols={
            "H(D)": "Entropy(S)",
            "H(D|A)": "Σ |Sᵥ|/|S| Entropy(Sᵥ)",
            "SplitInfo(D, A)": "SplitInformation(S, A)",
        },
    ),
    Notation(
        "han",
        msg("Han and Kamber"),
        letters={"ᵢ": "ⱼ"},
        symbols={
            "H(D)": "Info(D)",
            "H(D|A)": "Info_[A](D)",
            "Gain(D, A)": "Gain(A)",
            "SplitInfo(D, A)": "SplitInfo_[A](D)",
            "GainRatio(D, A)": "GainRatio(A)",
            "Gini(D, A)": "Gini_[A](D)",
            "ΔGini(D, A)": "ΔGini(A)",
        },
    ),
)
NOTATIONS = {notation.name: notation for notation in (STANDARD, *_BOOKS)}

_notation = ContextVar("notation", default=STANDARD)


def current_notation() -> Notation:
    return _notation.get()


@dataclass(frozen=True)
class Locale:
    """A `Locale` is a language and a notation, which default to the current ones.

    Store a locale with anything that will be drawn later.
    """

    language: str = field(default_factory=current_language)
    notation: Notation = field(default_factory=current_notation)

    @classmethod
    def named(cls, language: str, notation: str = STANDARD.name) -> "Locale":
        if language not in tuple(LANGUAGES):  # a tuple, since the argument may be unhashable
            raise TreevizError(msg('Unknown language {language!r}. Choose "en" or "zh".', language=language))
        if notation not in tuple(NOTATIONS):
            with in_language(language):
                fault = msg("Unknown notation {notation!r}. Choose from: {choices}.")
                raise TreevizError(fault.given(notation=notation, choices=joined(NOTATIONS)))
        return cls(language, NOTATIONS[notation])

    @contextmanager
    def activated(self) -> Iterator[None]:
        """Make this locale the current one inside a `with` block."""
        token = _notation.set(self.notation)
        try:
            with in_language(self.language, self.notation.terms):
                yield
        finally:
            _notation.reset(token)


_ROWS = "D\u0303?[ᵢ₀-₉]*"  # a node's rows, those with a value, or those of a branch
_LETTER = rf"(?<![A-Za-z])(?:{_ROWS}|[AR])(?![A-Za-z])"
_SYMBOL = re.compile(rf"(?P<name>[^\W_]+)\((?P<rows>{_ROWS})(?P<rest>(?:, |\|)A)?\)|{_LETTER}")
_SUBSCRIPT = re.compile(r"_\[(\w+)\]")
_SHARE = re.compile(r"(\|[^| ]+\|)/(\|[^| ]+\|)")


def _in_notation(match: re.Match[str]) -> str:
    notation = current_notation()
    letters = str.maketrans(dict(notation.letters))
    if not match["name"]:
        return match[0].translate(letters)
    name, rows, rest = match["name"], match["rows"], match["rest"] or ""
    own = notation.symbols.get(f"{name}(D{rest})", "")
    own, places = re.subn(rf"(?<![A-Za-z]){'D'.translate(letters)}(?![A-Za-z])", rows.translate(letters), own)
    # A symbol such as Gain(A) has no place to say that it is over other rows.
    return own if places or (own and rows == "D") else f"{name}({(rows + rest).translate(letters)})"


@dataclass(frozen=True)
class Maths(Record):
    """`Maths` is a formula in the app's own symbols, and never holds a user's text.

    Where D is a function's first argument, it is replaced by `rows`.
    """

    formula: Text
    rows: str = "D"

    @property
    def _marked(self) -> str:
        return _SYMBOL.sub(_in_notation, str(self.formula).replace("(D", f"({self.rows}"))

    @property
    def name(self) -> str:
        """Return the name of the formula's function, such as H for H(D)."""
        return str(self).partition("(")[0]

    @property
    def html(self) -> str:
        marked = _SUBSCRIPT.sub(r"<sub>\1</sub>", html.escape(self._marked))
        return _SHARE.sub(stacked(r"\1", r"\2"), marked)

    def __str__(self) -> str:
        return _SUBSCRIPT.sub(r"_\1", self._marked)


def stacked(top: str, bottom: str, attributes: str = "") -> str:
    """Return HTML that sets one piece of HTML over another as a fraction."""
    return f'<span class="tv-fraction"{attributes}><span>{top}</span><span>{bottom}</span></span>'
