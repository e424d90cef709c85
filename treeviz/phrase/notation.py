"""Each book's symbols and terms.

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
    """What a book writes in place of the standard. In a symbol, _[R] is a subscript that Unicode lacks."""

    name: str  # in the library and in links
    title: Message
    letters: Mapping[str, str] = field(default_factory=dict)  # wherever they stand
    symbols: Mapping[str, str] = field(default_factory=dict)
    terms: Terms = ()
    threshold: str = ""  # its letter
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
    """A language and a notation. Without arguments, those in force: keep it with whatever is drawn later."""

    language: str = field(default_factory=current_language)
    notation: Notation = field(default_factory=current_notation)

    @classmethod
    def named(cls, language: str, notation: str = STANDARD.name) -> "Locale":
        if language not in tuple(LANGUAGES):  # it may be unhashable
            raise TreevizError(msg('Unknown language {language!r}. Choose "en" or "zh".', language=language))
        if notation not in tuple(NOTATIONS):
            with in_language(language):
                fault = msg("Unknown notation {notation!r}. Choose from: {choices}.")
                raise TreevizError(fault.given(notation=notation, choices=joined(NOTATIONS)))
        return cls(language, NOTATIONS[notation])

    @contextmanager
    def speaking(self) -> Iterator[None]:
        token = _notation.set(self.notation)
        try:
            with in_language(self.language, self.notation.terms):
                yield
        finally:
            _notation.reset(token)


_ROWS = "D\u0303?[ᵢ₀-₉]*"  # all of a node's, or only those with a value, or those of a branch
_LETTER = rf"(?<![A-Za-z])(?:{_ROWS}|[AR])(?![A-Za-z])"
_SYMBOL = re.compile(rf"(?P<name>[^\W_]+)\((?P<rows>{_ROWS})(?P<rest>(?:, |\|)A)?\)|{_LETTER}")
_SUBSCRIPT = re.compile(r"_\[(\w+)\]")
_SHARE = re.compile(r"(\|[^| ]+\|)/(\|[^| ]+\|)")


def _in_notation(found: re.Match[str]) -> str:
    notation = current_notation()
    letters = str.maketrans(dict(notation.letters))
    if not found["name"]:
        return found[0].translate(letters)
    name, rows, rest = found["name"], found["rows"], found["rest"] or ""
    own = notation.symbols.get(f"{name}(D{rest})", "")
    own, places = re.subn(rf"(?<![A-Za-z]){'D'.translate(letters)}(?![A-Za-z])", rows.translate(letters), own)
    # A symbol such as Gain(A) has no place to say that it is over other rows.
    return own if places or (own and rows == "D") else f"{name}({(rows + rest).translate(letters)})"


@dataclass(frozen=True)
class Maths(Record):
    """Our own symbols, never a user's text. D stands for `rows`."""

    formula: Text
    rows: str = "D"

    @property
    def _marked(self) -> str:
        return _SYMBOL.sub(_in_notation, str(self.formula).replace("(D", f"({self.rows}"))

    @property
    def name(self) -> str:
        """Of a function, as H is of H(D)."""
        return str(self).partition("(")[0]

    @property
    def html(self) -> str:
        marked = _SUBSCRIPT.sub(r"<sub>\1</sub>", html.escape(self._marked))
        return _SHARE.sub(stacked(r"\1", r"\2"), marked)

    def __str__(self) -> str:
        return _SUBSCRIPT.sub(r"_\1", self._marked)


def stacked(top: str, bottom: str, attributes: str = "") -> str:
    """A fraction of two pieces of HTML."""
    return f'<span class="tv-fraction"{attributes}><span>{top}</span><span>{bottom}</span></span>'
