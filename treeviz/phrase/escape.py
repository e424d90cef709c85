"""These functions escape users' text for each language that it is written into."""

import html
import re
import textwrap

DIRECTION_MARK = "\u200e"
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_RIGHT_TO_LEFT = re.compile(
    "([\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+(?: [\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+)*)"
)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def printable(text: object) -> str:
    """Return a text on one line, without control characters.

    Right-to-left words get direction marks around them, or they would turn "name ≤ 4" around.
    """
    return _RIGHT_TO_LEFT.sub(lambda words: DIRECTION_MARK + words[0] + DIRECTION_MARK, _CONTROLS.sub(" ", str(text)))


def for_html(text: object) -> str:
    return html.escape(printable(text))


def for_plotly(text: object) -> str:
    return html.escape(printable(text), quote=False).replace("%{", "%&#123;")


def for_graphviz(text: object) -> str:
    """Escape text for an HTML-like label. There a backslash starts a substitution, and empty text blanks the node."""
    return for_html(text).replace("\\", "\\\\") or " "


def for_markdown(text: object) -> str:
    """Escape text for Markdown. Streamlit makes arrows, emoji and links even of escaped text, which a word joiner
    stops.
    """
    joined = re.sub(r"(?<=[-<>:@~])(?=\S)|(?<=www)(?=\.)", "\u2060", printable(text))
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def lines_of_comment(text: object, prefix: str = "") -> str:
    """Wrap a text as the lines of a comment in a generated program. Users' text must go through `printable` first."""
    return "\n".join(
        textwrap.fill(line, 117, initial_indent=prefix, subsequent_indent=prefix) for line in str(text).split("\n")
    )
