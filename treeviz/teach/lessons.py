"""The lessons in lessons.toml."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class Lesson:
    name: str
    question: str
    text: str
    task: str
    link: str

    @property
    def page(self) -> str:
        return urlsplit(self.link).path.strip("/") or "tree"

    @property
    def address(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.link).query))


_SOURCE = (files("treeviz.teach") / "lessons.toml").read_text(encoding="utf-8")
LESSONS = {name: Lesson(name, **fields) for name, fields in tomllib.loads(_SOURCE).items()}
