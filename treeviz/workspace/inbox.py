"""`treeviz.show` leaves a workspace's file in a private folder for the server that it has started.

The file's name is a secret, which only the link that opens it holds. Any other server has no such folder.
"""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from treeviz.workspace.state.workspace import Upload

FOLDER_VARIABLE, OPEN_KEY = "TREEVIZ_INBOX", "open"


def find(query: Mapping[str, str]) -> Upload | None:
    """Return the file that a link names, if it names one that is there."""
    folder, name = os.environ.get(FOLDER_VARIABLE), query.get(OPEN_KEY, "")
    if not (folder and re.fullmatch(r"[0-9a-f]{32}", name) and (path := Path(folder, name)).is_file()):
        return None
    return Upload("treeviz.show", path.read_bytes())
