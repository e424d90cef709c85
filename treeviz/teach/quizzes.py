"""This module makes quizzes: on a given table, or on a generated one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from treeviz.data.table import Table
from treeviz.engine.fitting import grow
from treeviz.engine.recipes import RECIPES, Recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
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


def plain_material(table: Table, recipe: Recipe) -> Material:
    training = Training(table, recipe)
    return Material(training, grow(training))


def topics_only(asks: Iterable[Ask]) -> list[Ask]:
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
    materials = (plain_material(table, recipe) for table in practice_tables.random_tables(number, labels))
    quizzes = (Quiz.of(title, each, SHEET_ASKS, number) for each in materials if _is_clean(each.tree))
    found = next(quiz for quiz in quizzes if len(quiz.questions) == len(SHEET_ASKS) and not quiz.unclarity)
    return Quiz.of(title, found.material, topics_only(asks), number) if asks else found
