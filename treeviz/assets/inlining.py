"""This module packs scripts and stylesheets into `data:` URLs, for a page that must be a single file.

Each file stays a module or a stylesheet of its own, and the browser links them. Only the relative paths in a file are
replaced, because a `data:` URL has no folder that they could start from.
"""

import os
import re
from pathlib import Path
from urllib.parse import quote

# A quoted relative path, such as "./kit.js". The statement around the path may take any form.
_RELATIVE_PATH = re.compile(r"""(?<=["'])\.\.?/[^"'\n]+\.(?:js|css)(?=["'])""")


def _data_url(media_type: str, text: str) -> str:
    # Base64 would be no shorter, and would hide the script from whoever inspects an attachment.
    return f"data:{media_type};charset=utf-8,{quote(text, safe=' !$()*+,/:;=@[]{|}')}"


def module_urls(entry: Path) -> dict[str, str]:
    """Return the entries of an import map for a module and for all the modules that it needs.

    A module's name in the map is its path from the folder of `entry`, after "treeviz/".
    """
    entry = entry.resolve()
    urls: dict[str, str] = {}

    def add(module: Path) -> str:
        def add_imported(path: re.Match[str]) -> str:
            imported = (module.parent / path[0]).resolve()
            return add(imported) if imported.is_file() else path[0]

        name = "treeviz/" + Path(os.path.relpath(module, entry.parent)).as_posix()
        if name not in urls:
            urls[name] = ""  # so that modules which import each other are visited once
            urls[name] = _data_url("text/javascript", _RELATIVE_PATH.sub(add_imported, module.read_text("utf-8")))
        return name

    add(entry)
    return urls


def stylesheet(file: Path) -> str:
    """Return the text of a stylesheet, with a `data:` URL in place of the path of each stylesheet that it imports."""

    def as_url(path: re.Match[str]) -> str:
        imported = file.parent / path[0]
        return _data_url("text/css", stylesheet(imported)) if imported.is_file() else path[0]

    return _RELATIVE_PATH.sub(as_url, file.read_text("utf-8"))
