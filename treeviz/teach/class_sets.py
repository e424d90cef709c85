"""This module makes a worksheet for each student of a class. No two have the same rows, or the same answers."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from treeviz.data.table import Table
from treeviz.engine.progress import Progress, part_of, silent, watched
from treeviz.errors import TreevizError
from treeviz.explain.regions import features_to_plot
from treeviz.messages import Text, msg, shorten
from treeviz.teach import solutions
from treeviz.teach.asking import Material
from treeviz.teach.questions import Question
from treeviz.teach.quizzes import SPLITS, Quiz, plain_material, topics_only

DEFAULT_STUDENTS, MAX_STUDENTS = 30, 300
SAMPLE_ROWS, LEFT_OUT, MIN_ROWS = 12, 3, 9
SAMPLE_FEATURES = 4
TREES_A_STUDENT, QUIZZES_A_STUDENT = 10, 3  # are tried, of which the best are kept
MAX_REPEATS = 200  # samples in a row that are not new
MAX_REPEATED_SHEETS = 40  # generated sheets in a row whose answers are not new
FEW_STUDENTS = 8  # Fewer sheets than this may share the answer to a question by chance.

_TOO_SMALL = msg(
    "This table is too small for that: with these questions, it gives {count} sheets whose answers differ."
)
_SAME_ANSWER = msg("This table is too small or too plain: question {number} would have one answer on every sheet.")
_TOO_FEW_QUESTIONS = msg("These questions give only {count} sheets whose answers differ. Ask more questions.")


@dataclass(frozen=True)
class Draw:
    """A `Draw` is all that it takes to make one student's sheet again."""

    seed: int  # of its questions. For a generated sheet, this is the sheet's number.
    rows: tuple[int, ...] = ()  # of a sample, among the rows that `_narrowed` leaves


def _answer(question: Question) -> str:
    """Return the answer as a neighbour would copy it. Scores that agree in two digits count as the same."""
    return f"{question.value:.2g}" if question.is_score else str(solutions.answer(question))


def _answers(quiz: Quiz) -> tuple[str, ...]:
    return tuple(map(_answer, quiz.questions))


def generated_sheets(sheets: Iterator[tuple[int, Quiz]], count: int, progress: Progress = silent) -> dict[Draw, Quiz]:
    """Take `count` of these numbered sheets. Each has the first one's kinds of question, and answers of its own."""
    found: dict[tuple[str, ...], tuple[Draw, Quiz]] = {}
    asked = None
    for _ in watched(range(count), progress):
        for number, quiz in islice(sheets, MAX_REPEATED_SHEETS):
            asked = asked or tuple(quiz.by_ask)
            if tuple(quiz.by_ask) == asked and (answers := _answers(quiz)) not in found:
                found[answers] = Draw(number), quiz
                break
        else:
            raise TreevizError(_TOO_FEW_QUESTIONS.given(count=len(found)))
    return dict(found.values())


def _narrowed(material: Material) -> Table:
    """Return the table with the tree's most important features and, if there are enough, only its complete rows."""
    narrow = material.training.table.with_features(sorted(features_to_plot(material.tree)[:SAMPLE_FEATURES]))
    complete = narrow.take(np.flatnonzero(~np.isnan(narrow.x).any(axis=0)))
    return complete if complete.size >= SAMPLE_ROWS + LEFT_OUT else narrow


class Sampler:
    """A `Sampler` makes sheets on a dozen rows each of a quiz's table, with the same kinds of question."""

    def __init__(self, quiz: Quiz) -> None:
        self.quiz, self.table = quiz, _narrowed(quiz.material)
        self.recipe = replace(quiz.material.training.recipe.plain, max_depth=3 if self.table.schema.classes else 2)

    def _sample(self, draw: Draw) -> Table:
        sample = self.table.part(self.table.tally(self.table.lines_of(np.array(draw.rows)))).written_out()
        return Table(replace(sample.schema, count=None), sample.x, sample.y, np.arange(len(sample)))

    def material(self, draw: Draw) -> Material:
        return replace(plain_material(self._sample(draw), self.recipe), boosting=self.quiz.material.boosting)

    def title(self, number: int) -> Text:
        return msg("{table}, sheet {number}", table=shorten(self.quiz.title), number=number)

    def sheet(self, draw: Draw, number: int) -> Quiz:
        return Quiz.of(self.title(number), self.material(draw), topics_only(self.quiz.asks), draw.seed)

    def draws(self, seed: int) -> Iterator[Draw]:
        """Yield samples that differ in more than the order of their rows, until no new one turns up."""
        random, size = np.random.default_rng(seed), self.table.size
        seen, repeats = set[tuple[bytes, ...]](), 0
        while repeats < MAX_REPEATS:
            rows = random.choice(size, min(SAMPLE_ROWS, size - LEFT_OUT), replace=False)
            draw = Draw(seed + len(seen), tuple(sorted(rows.tolist())))
            sample = self._sample(draw)
            content = tuple(sorted(row.tobytes() for row in np.vstack([sample.x, sample.y]).T))
            repeats = repeats + 1 if content in seen else 0
            seen.add(content)
            if not repeats:
                yield draw


def _of_like_size(sampler: Sampler, count: int, seed: int, progress: Progress) -> list[Draw]:
    """Return samples whose trees are nearest to the wanted size, which is that of a generated sheet or one less."""
    draws = list(islice(sampler.draws(seed), count * TREES_A_STUDENT))
    sizes = {draw: len(sampler.material(draw).tree.splits) for draw in watched(draws, progress)}
    distances = {draw: max(0, size - SPLITS, SPLITS - 1 - size) for draw, size in sizes.items() if size}
    nearest = sorted(distances, key=distances.__getitem__)[: count * QUIZZES_A_STUDENT]
    needed = max((distances[draw] for draw in nearest[: 2 * count]), default=0)
    return [draw for draw in nearest if distances[draw] <= needed]


def _most_varied(offered: dict[Draw, Quiz], count: int) -> list[Draw]:
    """Choose sheets in turn, each time the one whose answers have come up least. An unclear one comes later."""
    answers = {draw: _answers(quiz) for draw, quiz in offered.items()}
    waiting = {each: draw for draw, each in answers.items()}  # One sheet stands for all that have the same answers.
    if len(waiting) < count:
        raise TreevizError(_TOO_SMALL.given(count=len(waiting)))
    unclarity = {each: offered[draw].unclarity for each, draw in waiting.items()}
    chosen: list[Draw] = []
    seen = Counter[tuple[int, str]]()
    while len(chosen) < count:
        best = min(
            waiting, key=lambda each: sum(seen[pair] for pair in enumerate(each)) + unclarity[each] * len(chosen)
        )
        seen.update(enumerate(best))
        chosen.append(waiting.pop(best))
    if count >= FEW_STUDENTS and (same := [place for (place, _), sheets in seen.items() if sheets == count]):
        raise TreevizError(_SAME_ANSWER.given(number=same[0] + 1))
    return chosen


def sampled_sheets(quiz: Quiz, count: int, seed: int, progress: Progress = silent) -> dict[Draw, Quiz]:
    """Return sheets on samples of a quiz's table. All have the same kinds of question, and trees of like size."""
    if quiz.table.size < MIN_ROWS:
        raise TreevizError(msg("A class set needs a table of {count} rows. Use generated sheets.", count=MIN_ROWS))
    sampler = Sampler(quiz)
    draws = _of_like_size(sampler, count, seed, part_of(progress, 0, 2))
    offered = {draw: sampler.sheet(draw, 0) for draw in watched(draws, part_of(progress, 1, 2))}
    asked = Counter(tuple(each.by_ask) for each in offered.values() if each.questions)
    fullest = max(asked, key=lambda asks: (min(asked[asks], count), len(asks), asked[asks]), default=None)
    chosen = _most_varied({draw: each for draw, each in offered.items() if tuple(each.by_ask) == fullest}, count)
    return {draw: replace(offered[draw], title=sampler.title(number)) for number, draw in enumerate(chosen, 1)}
