"""This module finds what a teacher can share from the screen, says what it would carry, and makes its content."""

from dataclasses import dataclass, replace

from treeviz.errors import TreevizError
from treeviz.messages import Text, listed, msg, quoted, sentences, shorten
from treeviz.phrase.numbers import row_count
from treeviz.teach import prompts
from treeviz.teach.asking import KINDS
from treeviz.teach.lectures import Lecture, Slide
from treeviz.workspace.derived import quizzing
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.lectures.capturing import slide_of
from treeviz.workspace.lectures.lecture_tables import columns_in_use, shows_cell_editor, study_of, trimmed_table
from treeviz.workspace.lectures.screen import ScreenOf
from treeviz.workspace.state.changes import on_page, with_defaults
from treeviz.workspace.state.settings import Group
from treeviz.workspace.state.shares import Content, ShareKind
from treeviz.workspace.state.workspace import SlideWithTable

MAX_NAMED = 20  # columns, in the sentence that says what is carried


@dataclass(frozen=True)
class Subject:
    """A `Subject` is something that a teacher is about to share. Its slides still have their whole tables."""

    kind: ShareKind
    lecture: Lecture
    lesson: str = ""  # names a built-in lecture


def view_on_screen(study: Study, title: Text, screen_of: ScreenOf) -> Subject:
    if not (screen := screen_of(study)).can_be_slide:
        raise TreevizError(
            msg("A link cannot carry an opened model, a saved tree without its rows, or a table to predict.")
        )
    return Subject(ShareKind.VIEW, Lecture(title, (slide_of(study, screen, title),)))


def quiz_on_screen(study: Study, screen_of: ScreenOf) -> Subject:
    view = with_defaults(on_page(study.view, "practice"), Group.PLACE, "room")
    asking = Study(replace(study.state, view=view), study.private)
    if not (quiz := quizzing.quiz_of(asking)).questions:
        raise TreevizError(msg("There are no questions to share."))
    return replace(view_on_screen(asking, quiz.title, screen_of), kind=ShareKind.QUIZ)


def lecture(study: Study, name: str) -> Subject:
    if name in lecturing.SHIPPED:
        return Subject(ShareKind.LECTURE, Lecture(lecturing.SHIPPED[name].title), name)
    return Subject(ShareKind.LECTURE, study.state.workspace.lectures[name])


def _carried_table(slide: SlideWithTable, cache: Cache) -> Text:
    study = study_of(slide.table, cache)
    assert study.upload
    used, rows = columns_in_use(study), row_count(len(study.edited.raw.frame))
    table = msg("It carries {rows} of {file}, with the columns {columns}.", rows=rows, file=quoted(study.upload.name))
    parts = [table.given(columns=listed(map(shorten, used), MAX_NAMED))]
    if others := [name for name in study.columns if name not in used]:
        parts.append(msg("It leaves out {columns}.", columns=listed(map(shorten, others), MAX_NAMED)))
    if study.test_file:
        parts.append(msg("It has the same columns of {file}.", file=quoted(study.test_file.file.upload.name)))
    if study.renamings_of(used):
        parts.append(msg("What you have renamed keeps its old name too."))
    if study.edits and shows_cell_editor(slide):
        parts.append(msg("It also has the cells that you have changed and the rows that you have deleted."))
    return sentences(*parts)


def carried(subject: Subject, cache: Cache) -> list[Text]:
    """Say which of the teacher's data would go to whoever has the link, in a paragraph for each table."""
    slides = (slide for slide in subject.lecture.slides if isinstance(slide, SlideWithTable))
    paragraphs = dict.fromkeys(str(_carried_table(slide, cache)) for slide in slides)
    return list(paragraphs) or [msg("It carries none of your tables.")]


def _trimmed(slide: Slide, cache: Cache) -> Slide:
    return replace(slide, table=trimmed_table(slide, cache)) if isinstance(slide, SlideWithTable) else slide


def content_of(subject: Subject, study: Study, sheets: int = 0) -> Content:
    """Return what is stored of a subject. A quiz gets this many different sheets, or with 0 one for everyone."""
    slides = tuple(_trimmed(slide, study.private) for slide in subject.lecture.slides)
    content = Content(replace(subject.lecture, slides=slides), subject.lesson)
    if subject.kind is not ShareKind.QUIZ:
        return content
    shared = quizzing.shared_study(content, study.state.labels)
    if not sheets:
        return replace(content, questions=tuple(map(prompts.prompt, quizzing.quiz_of(shared).questions)))
    class_set = quizzing.class_set(shared, sheets)
    first = next(iter(class_set.values()))
    return replace(
        content, questions=tuple(KINDS[each.topic].title for each in first.questions), sheets=tuple(class_set)
    )
