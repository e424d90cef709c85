"""This module defines `Drawing`, which is anything that is made of shapes and can be saved as SVG, PNG or PDF."""

from abc import ABC, abstractmethod

from treeviz.draw import painting
from treeviz.draw.shapes import ShapeGroup
from treeviz.draw.svg import as_svg
from treeviz.errors import TreevizError
from treeviz.lazy import cached_property
from treeviz.messages import msg

MAX_PNG_SIDE = 8_000  # in pixels
NO_FONT = msg(
    "The computer that runs treeviz has no font for some characters of this picture, which would come out as boxes. "
    "Use SVG, or install a font there: on Debian or Ubuntu, {command} gives Chinese.",
    command="apt-get install fonts-noto-cjk",
)


class Drawing(ABC):
    @property
    @abstractmethod
    def shapes(self) -> ShapeGroup: ...

    @cached_property
    def svg(self) -> str:
        return as_svg(self.shapes)

    @property
    def png_scale(self) -> float:
        """Return the number of pixels per point in the PNG."""
        return min(2.5, MAX_PNG_SIDE / max(self.shapes.size))

    @cached_property
    def lacks_font(self) -> bool:
        """Tell whether this machine lacks a font for some character of the drawing.

        That matters only for PNG and PDF. SVG keeps its text as text, which the reader's own fonts draw.
        """
        return not painting.has_glyphs(self.shapes)

    def _painted(self, kind: str, scale: float = 1) -> bytes:
        if self.lacks_font:
            raise TreevizError(NO_FONT)
        return painting.painted(self.shapes, kind, scale)

    def png(self) -> bytes:
        return self._painted("png", self.png_scale)

    def pdf(self) -> bytes:
        return self._painted("pdf")
