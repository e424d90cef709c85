"""A lecture is a list of views, each with a title and a few lines."""

from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from treeviz.messages import Text, msg

MAX_SLIDES = 100
MAX_TITLE_LENGTH, MAX_TEXT_LENGTH, MAX_TASK_LENGTH = 120, 1_000, 300
YOUR_TURN = msg("Your turn")


@dataclass(frozen=True)
class Slide:
    link: str  # as docs/links.md describes it
    title: Text
    text: Text = ""
    task: Text = ""  # something for the reader to do

    @property
    def page(self) -> str:
        return urlsplit(self.link).path.strip("/") or "tree"

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.link).query))


@dataclass(frozen=True)
class Lecture:
    title: Text
    slides: tuple[Slide, ...] = ()
