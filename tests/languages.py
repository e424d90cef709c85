"""The product's messages as Babel finds them, and a made-up language that has no Latin letter."""

import re
from functools import cache

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from helpers import ROOT

from treeviz import messages

MADE_UP = "ka"
SOURCES = [*(ROOT / "treeviz").rglob("*.py"), *(ROOT / "pages").glob("*.py"), ROOT / "app.py"]
KEYWORDS = {"msg": None, "tr": None, "plural": (1, 2)}


@cache
def extracted():
    return {found[1] for path in SOURCES for found in extract_from_file("python", path, KEYWORDS)}


def made_up(english):
    """A Georgian letter for each Latin one, except in the names of values and in markup."""
    return re.sub(r"(\{.*?\}|<br>)|[A-Za-z]", lambda m: m[1] or chr(ord("ა") + ord(m[0].lower()) - ord("a")), english)


def install(folder, monkeypatch, translate=made_up, language=MADE_UP):
    catalogue = Catalog(language)
    for english in extracted():
        catalogue.add(english, tuple(map(translate, english)) if isinstance(english, tuple) else translate(english))
    path = folder / language / "LC_MESSAGES" / f"{messages.DOMAIN}.mo"
    path.parent.mkdir(parents=True)
    with path.open("wb") as file:
        write_mo(file, catalogue)
    monkeypatch.setattr(messages, "LOCALE", folder)
    monkeypatch.setattr(messages, "_catalogue", cache(messages._catalogue.__wrapped__))
