"""The scripts and styles of the app's components, and of the page that a tree is sent as."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
_IMPORT = re.compile(r'^(?:import .* from |@?import )"\./(.+)";\n', re.MULTILINE)
_DEFAULT_EXPORT = re.compile(r"^export default .*;\n", re.MULTILINE)


def _with_imports(path: Path) -> list[Path]:
    """Each once, and after those that it imports."""
    imported = (each for name in _IMPORT.findall(path.read_text("utf-8")) for each in _with_imports(path.parent / name))
    return [*dict.fromkeys(imported), path]


@cache
def source(path: Path) -> str:
    """As one text, with the files that it imports put before it."""
    *imported, own = (_IMPORT.sub("", each.read_text("utf-8")) for each in _with_imports(path))
    return _DEFAULT_EXPORT.sub("", "".join(imported)) + own
