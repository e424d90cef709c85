"""These results read alike in a terminal and in a notebook."""

from treeviz.console import for_console
from treeviz.phrase.document import Block, as_html, as_text
from treeviz.phrase.notation import Locale


class Readable:
    """An object of this class shows as text in a terminal, and as HTML in a notebook."""

    _locale: Locale

    def _blocks(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        with self._locale.activated():
            return as_text(self._blocks())

    def __str__(self) -> str:
        return for_console(repr(self))

    def _repr_html_(self) -> str:
        with self._locale.activated():
            return str(as_html(self._blocks(), with_style=True))


class Explanation(Readable):
    """An explanation says why a node has its split, or why a row has its prediction.

    `explain` and `explain_row` make one.
    """

    def __init__(self, blocks: list[Block]) -> None:
        self._content, self._locale = blocks, Locale()

    def _blocks(self) -> list[Block]:
        return self._content
