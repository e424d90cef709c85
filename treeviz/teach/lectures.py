"""A lecture is a list of views, each with a title and a few lines."""

from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from treeviz.messages import Text, msg

MOST_SLIDES = 100
LONGEST_TITLE, LONGEST_TEXT, LONGEST_TASK = 120, 1_000, 300
YOUR_TURN = msg("Your turn")


@dataclass(frozen=True)
class Slide:
    link: str  # as docs/classroom.md describes it
    title: Text
    text: Text = ""
    task: Text = ""  # something for the reader to do

    @property
    def page(self) -> str:
        return urlsplit(self.link).path.strip("/") or "tree"

    @property
    def address(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.link).query))


@dataclass(frozen=True)
class Lecture:
    title: Text
    slides: tuple[Slide, ...] = ()
