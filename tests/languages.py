"""The product's messages as Babel finds them, the Chinese catalogue, and a machine without Chinese fonts."""

import subprocess
from functools import cache

from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po
from helpers import ROOT

SOURCES = [*(ROOT / "treeviz").rglob("*.py"), *(ROOT / "pages").glob("*.py"), ROOT / "app.py"]
KEYWORDS = {"msg": None, "tr": None, "plural": (1, 2), "msg_as": ((1, "c"), 2)}
CATALOGUE = ROOT / "treeviz" / "locale" / "zh" / "LC_MESSAGES" / "treeviz.po"


@cache
def extracted():
    """Each with its context."""
    return {(found[1], found[3]) for path in SOURCES for found in extract_from_file("python", path, KEYWORDS)}


@cache
def catalogue():
    with CATALOGUE.open("rb") as file:
        return read_po(file)


def translations():
    """The English and the Chinese of each message, in the plural if it has one."""
    forms = ((each.id, each.string) for each in catalogue() if each.id)
    return [(english, chinese) if isinstance(english, str) else (english[1], chinese[0]) for english, chinese in forms]


def without_chinese_fonts(folder):
    """The environment of a process that knows only this machine's DejaVu fonts."""
    found = subprocess.run(["fc-list", "-f", "%{file}\n", "DejaVu Sans"], capture_output=True, text=True, check=True)
    for number, path in enumerate(found.stdout.splitlines()):
        (folder / f"{number}.ttf").symlink_to(path)
    settings = folder / "fonts.conf"
    settings.write_text(f"<fontconfig><dir>{folder}</dir><cachedir>{folder}/cache</cachedir></fontconfig>")
    return {"FONTCONFIG_FILE": str(settings)}
