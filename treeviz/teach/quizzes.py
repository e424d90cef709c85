"""This module makes quizzes: on a given table, on a generated one, or one for each student of a class."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from treeviz.data.table import Table
from treeviz.engine.fitting import grow
from treeviz.engine.progress import Progress, part_of, silent, watched
from treeviz.engine.recipes import RECIPES, Recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
from treeviz.errors import TreevizError
from treeviz.explain.regions import features_to_plot
from treeviz.messages import Text, msg
from treeviz.teach import practice_tables
from treeviz.teach.asking import Material, questions
from treeviz.teach.marking import unclarity
from treeviz.teach.questions import Ask, Question, Topic

# A sheet's table depends on these, so a new kind of question must not join them.
_SHEET_TOPICS = (
    *(Topic.ENTROPY, Topic.GAIN, Topic.GAIN_RATIO, Topic.GINI, Topic.GINI_INDEX, Topic.THRESHOLD),
    *(Topic.WINNER, Topic.TREE, Topic.ROW, Topic.LINK, Topic.PRUNING),
)
SHEET_ASKS = tuple(map(Ask, _SHEET_TOPICS))
SPLITS = 3  # in a sheet's tree
SAMPLE_ROWS, LEFT_OUT, MIN_ROWS = 12, 3, 9
SAMPLE_FEATURES = 4
SAMPLES_A_STUDENT = 10  # tried, of which the best are kept
MAX_REPEATS = 200
MAX_STUDENTS = 100


@dataclass(frozen=True, eq=False)
class Quiz:
    """A quiz holds the questions that were made for a list of asks, on one table and its tree."""

    title: Text
    material: Material
    asks: tuple[Ask, ...]
    by_ask: Mapping[int, Question]  # by the position of the ask. An ask that does not suit the table has no entry

    @classmethod
    def of(cls, title: Text, material: Material, asks: Sequence[Ask], seed: int) -> "Quiz":
        return cls(title, material, tuple(asks), questions(material, asks, seed))

    @property
    def table(self) -> Table:
        return self.material.training.table

    @property
    def questions(self) -> list[Question]:
        return list(self.by_ask.values())

    @property
    def unclarity(self) -> int:
        return sum(map(unclarity, self.questions))


def _material(table: Table, recipe: Recipe) -> Material:
    training = Training(table, recipe)
    return Material(training, grow(training))


def _topics_only(asks: Iterable[Ask]) -> list[Ask]:
    """Keep only the topics of the asks, since their nodes and features mean nothing on a new table."""
    return [Ask(ask.topic) for ask in asks]


def _is_clean(tree: Tree) -> bool:
    """Tell whether a tree suits a sheet: it is the only right answer, and as much work as any other sheet's."""
    ends = all(node.reason in (Reason.PURE, Reason.EMPTY) for node in tree.nodes if not node.children)
    cuts = [node for node in tree.nodes if node.split and node.split.as_threshold]
    return ends and len(tree.splits) == SPLITS and len(cuts) == 1 and not any(node.ties for node in tree.nodes)


def sheet(number: int, algorithm: str, labels: str, asks: Sequence[Ask] = ()) -> Quiz:
    """Make the quiz of a sheet's number. Tables are drawn until every known mistake can be told from the answer."""
    recipe = RECIPES[algorithm].plain
    title = msg("Sheet {number} ({algorithm})", number=number, algorithm=recipe.title)
    materials = (_material(table, recipe) for table in practice_tables.random_tables(number, labels))
    quizzes = (Quiz.of(title, each, SHEET_ASKS, number) for each in materials if _is_clean(each.tree))
    found = next(quiz for quiz in quizzes if len(quiz.questions) == len(SHEET_ASKS) and not quiz.unclarity)
    return Quiz.of(title, found.material, _topics_only(asks), number) if asks else found


def _narrowed(material: Material) -> Table:
    """Return the table with the tree's most important features and, if there are enough, only its complete rows."""
    narrow = material.training.table.with_features(sorted(features_to_plot(material.tree)[:SAMPLE_FEATURES]))
    complete = narrow.take(np.flatnonzero(~np.isnan(narrow.x).any(axis=0)))
    return complete if complete.size >= SAMPLE_ROWS + LEFT_OUT else narrow


def _row_samples(table: Table, seed: int) -> Iterator[Table]:
    """Yield different samples of a table's rows, until no new one turns up."""
    random, seen, repeats = np.random.default_rng(seed), set[str](), 0
    while repeats < MAX_REPEATS:
        rows = random.choice(table.size, min(SAMPLE_ROWS, table.size - LEFT_OUT), replace=False)
        sample = table.part(table.tally(table.lines_of(rows))).written_out()
        repeats = repeats + 1 if sample.fingerprint in seen else 0
        seen.add(sample.fingerprint)
        if not repeats:
            yield Table(replace(sample.schema, count=None), sample.x, sample.y, np.arange(len(sample)))


def sampled_sheets(quiz: Quiz, count: int, seed: int, progress: Progress = silent) -> list[Quiz]:
    """Make quizzes on a dozen rows each of a quiz's table, with the same kinds of question and trees of like size."""
    if quiz.table.size < MIN_ROWS:
        raise TreevizError(msg("A class set needs a table of {count} rows. Use generated sheets.", count=MIN_ROWS))
    table, asks = _narrowed(quiz.material), _topics_only(quiz.asks)
    recipe = replace(quiz.material.training.recipe.plain, max_depth=3 if table.schema.classes else 2)
    samples = list(islice(_row_samples(table, seed), count * SAMPLES_A_STUDENT))
    pool = [_material(each, recipe) for each in watched(samples, part_of(progress, 0, 2))]
    pool = sorted((each for each in pool if each.tree.splits), key=lambda each: abs(len(each.tree.splits) - SPLITS))
    if len(pool) < count:
        raise TreevizError(msg("This table gives only {count} different worksheets.", count=len(pool)))
    offered = [Quiz.of("", each, asks, seed) for each in watched(pool[: 2 * count], part_of(progress, 1, 2))]
    offered.sort(key=lambda each: (-len(each.questions), abs(len(each.material.tree.splits) - SPLITS), each.unclarity))
    title = msg("{table}, sheet {number}", table=quiz.title)
    return [replace(each, title=title.given(number=number)) for number, each in enumerate(offered[:count], 1)]
