"""Small pieces of sentences."""

from collections.abc import Iterable


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{amount(count)} {noun if amount(count) == '1' else plural or noun + 's'}"


def amount(value: float, decimals: int = 3) -> str:
    """A count, or a weight that may be a fraction."""
    rounded = f"{value:,.{decimals}f}".rstrip("0").rstrip(".")
    return f"{value:.2g}" if value and rounded == "0" else rounded


def shorten(text: str, most: int = 40) -> str:
    """From the middle, since similar names often differ only at their ends."""
    tail = most // 4
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[-tail:]}"


def quoted(value: object) -> str:
    return f"“{shorten(' '.join(str(value).split()), 60)}”"


def listed(items: Iterable[object], most: int = 5, last: str = "and") -> str:
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
