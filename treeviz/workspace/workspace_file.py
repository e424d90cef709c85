"""This module downloads a whole workspace as one ZIP file, and opens such a file. docs/formats.md describes it."""

import io
import zlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from treeviz.errors import TreevizError
from treeviz.files.formats.archives import open_member
from treeviz.files.limits import FILE_BYTES, MEGABYTE
from treeviz.messages import msg
from treeviz.workspace.actions.action import Action, name_for_opening
from treeviz.workspace.actions.table_actions import with_table_closed, with_table_opened
from treeviz.workspace.derived.budget import BUDGET
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.lecturing import check_count
from treeviz.workspace.state import history
from treeviz.workspace.state.changes import for_same_reader
from treeviz.workspace.state.url import from_link, to_link
from treeviz.workspace.state.view import View
from treeviz.workspace.state.workspace import State, Upload, Workspace
from treeviz.workspace.store.document import Packed, pack, unpack
from treeviz.workspace.store.merging import merged
from treeviz.workspace.store.tables import check_slide

FILE_NAME = "treeviz-workspace.zip"
DOCUMENT, LATEST, FILES = "workspace.json", "latest.txt", "files/"
MAX_DOCUMENT_BYTES = history.WORKSPACE_BYTES // 8  # JSON takes several times its size once it is read.

_NOT_A_WORKSPACE = msg("The file is not a workspace that treeviz has saved, or it is damaged.")


def as_file(state: State) -> bytes:
    packed, file = pack(state.workspace), io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(DOCUMENT, packed.document)
        archive.writestr(LATEST, to_link(state.latest) if state.latest else "")
        for digest, content in packed.files.items():
            archive.writestr(FILES + digest, content)
    return file.getvalue()


def is_workspace(upload: Upload) -> bool:
    """Tell whether a file is a ZIP file with a workspace's document."""
    with suppress(BadZipFile, ValueError, RuntimeError), ZipFile(io.BytesIO(upload.content)) as archive:
        return DOCUMENT in archive.namelist()
    return False


def may_be_too_large(workspace: Workspace) -> bool:
    """Tell whether the download may pass the limit on an upload. It is seldom larger than its files."""
    return sum(map(len, workspace.files)) > FILE_BYTES


def _members(content: bytes) -> dict[str, bytes]:
    """Return the contents of a ZIP file by name. No member is read beyond the size that it declares."""
    with ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        document_size = archive.getinfo(DOCUMENT).file_size
        if document_size > MAX_DOCUMENT_BYTES or size - document_size > history.WORKSPACE_BYTES + MEGABYTE:
            raise ValueError(size)
        with BUDGET.arriving(size, ""), BUDGET.reading(size):  # A small file may unpack to a large one.
            return {each.filename: open_member(archive, each).read(each.file_size) for each in archive.infolist()}


def _read(content: bytes, paths: Collection[str]) -> tuple[Workspace, View | None]:
    """Return the workspace in a file, and the view of its latest work."""
    try:
        members = _members(content)
        files = {name.removeprefix(FILES): each for name, each in members.items()}
        workspace = unpack(Packed(members[DOCUMENT], files))
        for lecture in workspace.lectures.values():
            for slide in lecture.slides:
                check_slide(slide, paths)
        if any(view.page not in paths for view in workspace.quizzes.values()):
            raise ValueError(workspace.quizzes)
        latest = from_link(members[LATEST].decode()) if members[LATEST] else None
    except TreevizError:
        raise
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError):
        raise TreevizError(_NOT_A_WORKSPACE) from None
    return workspace, latest if latest and latest.page in paths else None


def open_file(paths: Collection[str], upload: Upload) -> Action:
    """Add the work in a file to the workspace, and go to its latest view. Its links must lead to the app's `paths`."""

    def apply(study: Study) -> State:
        added, latest = _read(upload.content, paths)
        state = with_table_closed(study.state) if latest else study.state
        workspace, names = merged(state.workspace, added, state.labels)
        check_count(workspace.lectures)
        if latest is None:
            return replace(state, workspace=workspace)
        view = for_same_reader(state.view, replace(latest, lesson=names.get(latest.lesson, latest.lesson)))
        state, data = replace(state, workspace=workspace, view=view), names.get(view.data, view.data)
        return state if data == view.data else with_table_opened(state, data)

    return Action(name_for_opening(upload), apply)
