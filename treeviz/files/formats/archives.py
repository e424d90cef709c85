"""This module extracts the one table in a .gz or .zip file."""

import gzip
import io
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import IO

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.unpacking.sheets import ZIP
from treeviz.messages import listed, msg, quoted

_GZIP = b"\x1f\x8b"
_COMPANIONS = ("readme", "license", "licence", "index")  # files that often come with a table


def is_archive(content: bytes) -> bool:
    return content.startswith((ZIP, _GZIP))


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    """Open a member that can be unpacked a bounded piece at a time, which Python can do for only two methods."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError
    return archive.open(member)


def _member(archive: zipfile.ZipFile) -> IO[bytes]:
    paths = {PurePosixPath(member.filename.lower()): member for member in archive.infolist() if not member.is_dir()}
    files = {path: member for path, member in paths.items() if not path.name.startswith(".")}
    tables = [member for path, member in files.items() if path.stem not in _COMPANIONS and path.suffix != ".names"]
    if len(members := tables or list(files.values())) != 1:
        fault = msg("The archive must hold one table, but it has {files}. Unpack it, and choose one.")
        raise TreevizError(fault.given(files=listed(quoted(member.filename) for member in members) or msg("nothing")))
    return open_member(archive, members[0])


def only_file(content: bytes) -> bytes:
    """Return the bytes of an archive's only table. Refuse it as soon as it unpacks to more than a file's limit."""
    packed = io.BytesIO(content)
    try:
        with gzip.GzipFile(fileobj=packed) if content.startswith(_GZIP) else _member(zipfile.ZipFile(packed)) as file:
            inner = file.read(limits.FILE_BYTES + 1)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        fault = msg("The archive is damaged, has a password or is packed in an unusual way. Unpack it first.")
        raise TreevizError(fault) from None
    limits.check_file(len(inner))
    return inner
