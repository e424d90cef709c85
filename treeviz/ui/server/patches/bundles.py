"""Scripts, styles and fonts, compressed once and served from memory.

Streamlit sends its own uncompressed, and sends a component's whole script again whenever its data change.
"""

import asyncio
import gzip
import re
import zlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.file_util import get_static_dir

from treeviz import assets

PLOTLY = "plotly.min.js"
_OURS = "treeviz"  # a folder beside Streamlit's js, css and media
_REQUEST = re.compile(r"/static/(\w+/[^/]+)$")
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}
_OWN_FOLDERS = (assets.FOLDER, Path(__file__).parent)
# Every address names a version of its file.
_HEADERS = {"cache-control": "public, immutable, max-age=31536000", "vary": "accept-encoding"}

_STAND_IN = Path(__file__).with_name("stand_in.js").read_text("utf-8")
_OPENING = Path(__file__).with_name("opening.css").read_bytes()


@cache
def _files() -> dict[str, Path]:
    """By the end of their address. Nothing else is ever read."""
    plotly = find_spec("plotly")
    assert plotly and plotly.origin
    ours = [path for folder in _OWN_FOLDERS for path in folder.glob("*.js")]
    ours.append(Path(plotly.origin).parent / "package_data" / PLOTLY)
    theirs = (path for path in Path(get_static_dir()).glob("static/*/*") if path.suffix in _MEDIA_TYPES)
    return {f"{_OURS}/{path.name}": path for path in ours} | {
        f"{path.parent.name}/{path.name}": path for path in theirs
    }


def _content(path: Path) -> bytes:
    if path.parent in _OWN_FOLDERS:
        return assets.source(path).encode()
    is_first_stylesheet = path.match("css/index.*.css")  # the only one that is there before anything is drawn
    return path.read_bytes() + (_OPENING if is_first_stylesheet else b"")


@cache
def link(name: str) -> str:
    """From one of our scripts to another, or to Plotly's."""
    return f"{name}?v={zlib.crc32(_content(_files()[f'{_OURS}/{name}'])):x}"


def importing(name: str) -> str:
    """A few lines that stand in for a component's script, and fetch it."""
    return _STAND_IN.replace("SCRIPT", f"{_OURS}/{link(name)}")


def _compressed(path: Path) -> bytes:
    return gzip.compress(_content(path), compresslevel=5)


class Bundles:
    """Middleware that answers for these files, and passes all else on."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._compressed: dict[Path, asyncio.Future[bytes]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        asked = scope.get("method") == "GET" and _REQUEST.search(scope["path"])
        if not (path := asked and _files().get(asked[1])):
            return await self.app(scope, receive, send)
        if path not in self._compressed:  # once, though a whole class asks at the same moment
            self._compressed[path] = asyncio.get_running_loop().run_in_executor(None, _compressed, path)
        body = await asyncio.shield(self._compressed[path])
        if "gzip" in Headers(scope=scope).get("accept-encoding", ""):
            response = Response(
                body, headers=_HEADERS | {"content-encoding": "gzip"}, media_type=_MEDIA_TYPES[path.suffix]
            )
        else:
            response = Response(gzip.decompress(body), headers=_HEADERS, media_type=_MEDIA_TYPES[path.suffix])
        return await response(scope, receive, send)
