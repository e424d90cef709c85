"""This module derives the quiz on screen: the visitor's own, or the one that a teacher has shared with them."""

from functools import partial
from itertools import chain

from treeviz.engine.progress import Progress
from treeviz.messages import msg
from treeviz.teach import class_sets, quizzes
from treeviz.teach.asking import DEFAULT_ASKS, ROUND_ASKS, Material
from treeviz.teach.class_sets import Draw, Sampler
from treeviz.teach.questions import Ask
from treeviz.teach.quizzes import Quiz
from treeviz.workspace.derived.cache import SHARED
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.shares import Content
from treeviz.workspace.state.url import from_link
from treeviz.workspace.state.values import CARRIED, DEFAULT_ALGORITHM, MAX_SEED, Method
from treeviz.workspace.state.workspace import SlideWithTable, State, Workspace

MAKING_SHEETS = msg("Making the worksheets")


def shared_study(content: Content, language: str) -> Study:
    """Return a study of a shared quiz's table and settings. All its students use one cache."""
    (slide,) = content.lecture.slides
    tables = {CARRIED: slide.table} if isinstance(slide, SlideWithTable) else {}
    return Study(State(from_link(slide.link), Workspace(tables), language=language), SHARED)


def _shared_quiz(content: Content, sheet: int, language: str) -> Quiz:
    study = shared_study(content, language)
    if not sheet:
        return quiz_of(study)
    draw = content.sheets[sheet - 1]
    if study.view.sheet:
        return quiz_of(study.varied(sheet=draw.seed))
    return SHARED.get(Sampler, quiz_of(study)).sheet(draw, sheet)


def shared_quiz(content: Content, sheet: int, language: str) -> Quiz:
    """Return the sheet with this number from 1, or with 0 the quiz that all students have."""
    return SHARED.get(_shared_quiz, content, sheet, language)


def quiz_of(study: Study) -> Quiz:
    view, labels, cache, seat = study.view, study.state.labels, study.cache, study.state.seat
    if seat and seat.student:
        return shared_quiz(seat.content, seat.content.sheet_of(seat.student), labels)
    if view.sheet:
        return cache.get(quizzes.sheet, view.sheet, view.algorithm or DEFAULT_ALGORITHM, labels, view.ask)
    ensembles = Ensembles(study)
    boosting = ensembles.chosen_for(Method.GRADIENT)
    default = ROUND_ASKS[study.schema.task] if ensembles.book_rounds else DEFAULT_ASKS
    material = cache.get(Material, study.grown.training, study.tree, study.parts.validation, boosting)
    return cache.get(Quiz.of, study.title, material, view.ask or default, view.seed)


def _generated_sheets(
    first: int, count: int, algorithm: str, labels: str, asks: tuple[Ask, ...], progress: Progress
) -> dict[Draw, Quiz]:
    numbers = chain(range(first, MAX_SEED + 1), range(1, first))
    sheets = ((number, SHARED.get(quizzes.sheet, number, algorithm, labels, asks)) for number in numbers)
    return class_sets.generated_sheets(sheets, count, progress)


def class_set(study: Study, count: int) -> dict[Draw, Quiz]:
    """Return a quiz for each student: the worksheets from this one on, or samples of the sidebar's table."""
    view, work = study.view, partial(study.cache.work, MAKING_SHEETS, is_large=True)
    if view.sheet:
        algorithm = view.algorithm or DEFAULT_ALGORITHM
        return work(_generated_sheets, view.sheet, count, algorithm, study.state.labels, view.ask)
    return work(class_sets.sampled_sheets, quiz_of(study), count, view.seed)
