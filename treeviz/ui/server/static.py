"""These routes serve the scripts and stylesheets of treeviz, and Plotly's script.

Every URL holds a hash of the files. So a browser may keep a file for good, and never runs an old one after an upgrade.
Streamlit's own `asset_dir` cannot promise that, because its URLs have no version. It also gives each component a copy
of every shared module, and cannot reach Plotly's package.
"""

import hashlib
from importlib.metadata import version
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

import treeviz
from treeviz.assets import plotly_script

PACKAGE = Path(treeviz.__file__).parent
# These are given because the registry of Windows can name another type for a script, which browsers then refuse.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
_KEEP_FOR_GOOD = {"cache-control": "public, immutable, max-age=31536000"}


def version_of(folder: Path) -> str:
    """Return a hash that changes with any script or stylesheet in a folder, and with the release of Plotly."""
    digest = hashlib.sha256(version("plotly").encode())
    for path in sorted(path for suffix in _MEDIA_TYPES for path in folder.rglob(f"*{suffix}")):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:12]


_PREFIX = f"treeviz-{version_of(PACKAGE)}"
PLOTLY_URL = f"{_PREFIX}/plotly.min.js"


def url_of(file: Path) -> str:
    """Return the URL of a file in the package. It is relative to the page, so it also holds behind a proxy."""
    return f"{_PREFIX}/{file.relative_to(PACKAGE).as_posix()}"


class _BrowserFiles(StaticFiles):
    """This app serves the scripts and stylesheets in a folder, and none of its other files."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        media_type = _MEDIA_TYPES.get(Path(path).suffix)
        if media_type is None:
            raise HTTPException(404)
        response = await super().get_response(path, scope)
        response.headers.update(_KEEP_FOR_GOOD | {"content-type": f"{media_type}; charset=utf-8"})
        return response


def _plotly(request: Request) -> Response:
    return FileResponse(plotly_script(), headers=_KEEP_FOR_GOOD, media_type=_MEDIA_TYPES[".js"])


# Streamlit does not put `server.baseUrlPath` before an app's own routes, so these accept any base.
ROUTES = [
    Route(f"/{{base:path}}{PLOTLY_URL}", _plotly),
    Mount(f"/{{base:path}}{_PREFIX}", _BrowserFiles(directory=PACKAGE)),
]
