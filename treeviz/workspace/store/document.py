"""This module writes a whole workspace as one JSON document and the files that it names, and reads it back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from treeviz.data.edits import Edits
from treeviz.data.samples import SAMPLES
from treeviz.errors import TreevizError
from treeviz.files.reading import Reading
from treeviz.messages import msg
from treeviz.teach.lectures import Lecture, Slide
from treeviz.teach.progress import Answer, Seen, Try
from treeviz.workspace.state.codecs import TABLE_NAME, TREE_EDIT
from treeviz.workspace.state.url import from_link, to_link
from treeviz.workspace.state.workspace import Draft, SlideWithTable, Upload, Work, Workspace
from treeviz.workspace.store.tables import (
    Index,
    TableRecord,
    Words,
    as_text,
    as_words,
    index_in,
    table_record,
    with_table,
    work_of,
)

FORMAT = 2


def _with_how_seen(document: dict[str, Any]) -> dict[str, Any]:
    """Format 1 knew of one way to see an answer, which was its calculation."""
    for answer in document["answers"].values():
        answer["seen"] = Seen.CALCULATION if answer.pop("was_helped") else None
    return document


# Each entry turns the parsed JSON of one format into that of the next. A new format adds an entry and a fixture.
MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {1: _with_how_seen}


class NewerFormat(TreevizError):
    """A later release of treeviz wrote the document."""


@dataclass(frozen=True)
class Packed:
    """`Packed` holds a workspace as it is stored."""

    document: bytes
    files: Mapping[str, bytes]  # by their digests


class _Version(Struct):
    workspace_format: Annotated[int, Meta(ge=1)]


class _FileRecord(Struct):
    name: str
    digest: str


class _SlideRecord(Struct, omit_defaults=True):
    link: str
    title: Words
    text: Words = ""
    task: Words = ""
    table: Index | None = None  # a position in `slide_tables`


class _LectureRecord(Struct):
    title: Words
    slides: list[_SlideRecord]


class _TryRecord(Struct):
    given: str | int
    text: Words
    is_right: bool
    advice: Words = ""


class _AnswerRecord(Struct):
    quiz: Words
    prompt: Words
    tries: list[_TryRecord]
    typed: str
    edits: list[str]  # Each is spelled as in a link's `cuts`.
    seen: Seen | None


class _DraftRecord(Struct):
    pasted: str
    names: Words | None  # None stands for the suggested names.
    cells: Edits


class _WorkspaceRecord(Struct):
    workspace_format: int
    tables: dict[str, TableRecord]
    draft: _DraftRecord
    saved_tree: Index | None
    saved_tree_row: dict[str, str | None]
    to_predict: Index | None
    to_predict_reading: Reading
    answers: dict[str, _AnswerRecord]
    quizzes: dict[str, str]  # Each view is written as its link.
    student: str
    lectures: dict[str, _LectureRecord]
    slide_draft: tuple[str, str]
    slide_tables: list[TableRecord]
    files: list[_FileRecord]


def _lecture_record(lecture: Lecture, carried: list[Work]) -> _LectureRecord:
    """Return the record of a lecture, and add the tables of its slides to `carried`."""
    slides = []
    for slide in lecture.slides:
        table = index_in(carried, slide.table) if isinstance(slide, SlideWithTable) else None
        words = as_words(slide.title), as_words(slide.text), as_words(slide.task)
        slides.append(_SlideRecord(slide.link, *words, table))
    return _LectureRecord(as_words(lecture.title), slides)


def _lecture(record: _LectureRecord, carried: list[Work]) -> Lecture:
    slides = []
    for each in record.slides:
        slide = Slide(each.link, as_text(each.title), as_text(each.text), as_text(each.task))
        slides.append(with_table(slide, None if each.table is None else carried[each.table]))
    return Lecture(as_text(record.title), tuple(slides))


def _answer_record(answer: Answer) -> _AnswerRecord:
    tries = [
        _TryRecord(each.given, as_words(each.text), bool(each.is_right), as_words(each.advice)) for each in answer.tries
    ]
    edits = [TREE_EDIT.spell(edit) for edit in answer.edits]
    return _AnswerRecord(as_words(answer.quiz), as_words(answer.prompt), tries, answer.typed, edits, answer.seen)


def _answer(record: _AnswerRecord) -> Answer:
    tries = tuple(Try(each.given, as_text(each.text), each.is_right, as_text(each.advice)) for each in record.tries)
    edits = tuple(TREE_EDIT.parse(edit) for edit in record.edits)
    return Answer(as_text(record.quiz), as_text(record.prompt), tries, record.typed, edits, record.seen)


def pack_answer(answer: Answer) -> bytes:
    return msgspec.json.encode(_answer_record(answer))


def unpack_answer(packed: bytes) -> Answer:
    return _answer(msgspec.json.decode(packed, type=_AnswerRecord))


def _draft_record(draft: Draft) -> _DraftRecord:
    return _DraftRecord(draft.pasted, None if draft.names == Draft.names else as_words(draft.names), draft.cells)


def _draft(record: _DraftRecord) -> Draft:
    return Draft(record.pasted, Draft.names if record.names is None else as_text(record.names), record.cells)


def pack(workspace: Workspace) -> Packed:
    uploads: list[Upload] = []
    carried: list[Work] = []
    record = _WorkspaceRecord(
        workspace_format=FORMAT,
        tables={data: table_record(work, uploads) for data, work in workspace.tables.items()},
        draft=_draft_record(workspace.draft),
        saved_tree=index_in(uploads, workspace.saved_tree) if workspace.saved_tree else None,
        saved_tree_row=dict(workspace.saved_tree_row),
        to_predict=index_in(uploads, workspace.to_predict) if workspace.to_predict else None,
        to_predict_reading=workspace.to_predict_reading,
        answers={key: _answer_record(answer) for key, answer in workspace.answers.items()},
        quizzes={name: to_link(view) for name, view in workspace.quizzes.items()},
        student=workspace.student,
        lectures={name: _lecture_record(lecture, carried) for name, lecture in workspace.lectures.items()},
        slide_draft=workspace.slide_draft,
        # These two come last, since the fields above fill their lists.
        slide_tables=[table_record(work, uploads) for work in carried],
        files=[_FileRecord(upload.name, upload.digest) for upload in uploads],
    )
    return Packed(msgspec.json.encode(record), {upload.digest: upload.content for upload in uploads})


def _in_current_format(document: bytes) -> bytes:
    version = msgspec.json.decode(document, type=_Version).workspace_format
    if version > FORMAT:
        fault = msg("The workspace is saved in format {version}, which is newer than this treeviz. Upgrade treeviz.")
        raise NewerFormat(fault.given(version=version))
    for old in range(version, FORMAT):
        document = msgspec.json.encode(MIGRATIONS[old](msgspec.json.decode(document)))
    return document


def _upload(record: _FileRecord, files: Mapping[str, bytes]) -> Upload:
    upload = Upload(record.name, files[record.digest])
    if upload.digest != record.digest:  # SQLite would not notice that a byte has changed.
        raise ValueError(record.digest)
    return upload


def _table(data: str, record: TableRecord, uploads: list[Upload]) -> Work:
    if (TABLE_NAME.parse(data) in SAMPLES) != (record.file is None):
        raise ValueError(data)
    return work_of(record, uploads)


def _unpack(packed: Packed) -> Workspace:
    record = msgspec.json.decode(_in_current_format(packed.document), type=_WorkspaceRecord)
    uploads = [_upload(file, packed.files) for file in record.files]
    carried = [work_of(table, uploads) for table in record.slide_tables]
    return Workspace(
        tables={data: _table(data, table, uploads) for data, table in record.tables.items()},
        draft=_draft(record.draft),
        saved_tree=None if record.saved_tree is None else uploads[record.saved_tree],
        saved_tree_row=record.saved_tree_row,
        to_predict=None if record.to_predict is None else uploads[record.to_predict],
        to_predict_reading=record.to_predict_reading,
        answers={key: _answer(answer) for key, answer in record.answers.items()},
        quizzes={name: from_link(link) for name, link in record.quizzes.items()},
        student=record.student,
        lectures={name: _lecture(lecture, carried) for name, lecture in record.lectures.items()},
        slide_draft=record.slide_draft,
    )


def unpack(packed: Packed) -> Workspace:
    """Read a workspace of this format or an earlier one. Raise `NewerFormat`, or a ValueError if it is damaged."""
    try:
        return _unpack(packed)
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(error) from error
