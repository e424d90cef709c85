"""Users' text, made inert for each language that it passes through."""

import html
import re
import textwrap

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_RIGHT_TO_LEFT = re.compile(
    "([\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+(?: [\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+)*)"
)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def printable(text: object) -> str:
    """On one line. Right-to-left words are fenced in, or they would turn "name ≤ 4" around."""
    return _RIGHT_TO_LEFT.sub(lambda words: f"\u200e{words[0]}\u200e", _CONTROLS.sub(" ", str(text)))


def for_html(text: object) -> str:
    return html.escape(printable(text))


def for_plotly(text: object) -> str:
    return html.escape(printable(text), quote=False).replace("%{", "%&#123;")


def for_graphviz(text: object) -> str:
    """Inside an HTML-like label, where a backslash starts a substitution and an empty element blanks the node."""
    return for_html(text).replace("\\", "\\\\") or " "


def for_markdown(text: object) -> str:
    """Streamlit makes arrows, emoji and links of plain text even when it is escaped, so a word joiner breaks those."""
    joined = re.sub(r"(?<=[-<>:@~])(?=\S)|(?<=www)(?=\.)", "\u2060", printable(text))
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def lines_of_comment(text: object, prefix: str = "") -> str:
    """Our own words, for a generated program."""
    return "\n".join(
        textwrap.fill(line, 117, initial_indent=prefix, subsequent_indent=prefix) for line in str(text).split("\n")
    )
