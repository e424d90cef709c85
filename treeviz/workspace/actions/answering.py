"""This module finds the quiz on screen, and defines a student's actions on its questions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from treeviz.engine.progress import Progress, watched
from treeviz.engine.tree import Tree
from treeviz.engine.tree_edits import TreeEdits
from treeviz.errors import TreevizError
from treeviz.messages import Text, msg
from treeviz.teach import prompts, quizzes, solutions
from treeviz.teach.asking import DEFAULT_ASKS, ROUND_ASKS, Material
from treeviz.teach.marking import mark
from treeviz.teach.progress import Answer, Try
from treeviz.teach.questions import Ask, Question, Topic
from treeviz.teach.quizzes import Quiz
from treeviz.teach.whole_tree import Judgement, wrong_nodes
from treeviz.workspace.actions.action import Action, with_view, with_workspace
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.changes import with_defaults
from treeviz.workspace.state.values import DEFAULT_ALGORITHM, MAX_SEED, Help, Method
from treeviz.workspace.state.workspace import State, with_latest

MAX_ANSWER_LENGTH = 60
MAX_QUIZZES = 3  # A student who comes back is offered this many.


def quiz_of(study: Study) -> Quiz:
    view, labels, cache = study.view, study.state.labels, study.cache
    if view.sheet:
        return cache.get(quizzes.sheet, view.sheet, view.algorithm or DEFAULT_ALGORITHM, labels, view.ask)
    ensembles = Ensembles(study)
    boosting = ensembles.chosen_for(Method.GRADIENT)
    default = ROUND_ASKS[study.schema.task] if ensembles.book_rounds else DEFAULT_ASKS
    material = cache.get(Material, study.grown.training, study.tree, study.parts.validation, boosting)
    return cache.get(Quiz.of, study.title, material, view.ask or default, view.seed)


def _sheets(
    first: int, count: int, algorithm: str, labels: str, asks: tuple[Ask, ...], progress: Progress
) -> list[Quiz]:
    numbers = [(first + place - 1) % MAX_SEED + 1 for place in range(count)]
    return [quizzes.sheet(number, algorithm, labels, asks) for number in watched(numbers, progress)]


def class_quizzes(study: Study, quiz: Quiz, count: int) -> list[Quiz]:
    """Return a quiz for each student: the worksheets from this one on, or samples of the sidebar's table."""
    view, work = study.view, partial(study.cache.work, msg("Making the worksheets"), is_large=True)
    if view.sheet:
        return work(_sheets, view.sheet, count, view.algorithm or DEFAULT_ALGORITHM, study.state.labels, view.ask)
    return work(quizzes.sampled_sheets, quiz, count, view.seed)


@dataclass(frozen=True)
class Attempt:
    """An `Attempt` pairs a question with the visitor's answer so far, and makes the actions on that answer."""

    quiz: Quiz
    question: Question
    answer: Answer

    @classmethod
    def of(cls, state: State, quiz: Quiz, question: Question) -> "Attempt":
        return cls(
            quiz, question, state.workspace.answers.get(question.key) or Answer(quiz.title, prompts.prompt(question))
        )

    def _change_answer(self, name: Text, change: Callable[[Answer], Answer]) -> Action:
        """Return an action that changes the answer as it is stored when the action is taken."""

        def apply(study: Study) -> State:
            workspace, answer = study.state.workspace, change(Attempt.of(study.state, self.quiz, self.question).answer)
            view = with_defaults(study.view, "help", "setup", "present")
            return with_workspace(
                study.state,
                answers={**workspace.answers, self.question.key: answer},
                quizzes=with_latest(workspace.quizzes, view.quiz_name, view, MAX_QUIZZES),
            )

        return Action(name, apply)

    def give_answer(self, given: str | int) -> Action:
        """Give an answer, which is typed text or the position of a choice.

        Text that cannot be read as a number is kept, but does not count as a try.
        """
        text = given if isinstance(given, str) else prompts.choice_name(self.question, given)

        def change(answer: Answer) -> Answer:
            answer = replace(answer, typed=given[:MAX_ANSWER_LENGTH]) if isinstance(given, str) else answer
            try:
                return answer.trying(Try(given, text, mark(self.question, given).is_right))
            except TreevizError:
                return answer

        give, look = self._change_answer(msg("answer a question"), change), self.record_help()

        def apply(study: Study) -> State:
            # A link can open with the whole calculation shown, which counts as help.
            return give.apply(Study(look.apply(study), study.private) if study.view.help is Help.ALL else study)

        return Action(give.name, apply)

    def record_help(self) -> Action:
        """Record that the student saw the solution, unless the answer was already right."""
        return self._change_answer(
            "", lambda answer: replace(answer, was_helped=answer.was_helped or not answer.is_right)
        )

    def show_help(self, shown: Help | None) -> Action:
        """Show the start of the calculation, all of it, or none."""
        look = self.record_help()
        return Action("", lambda study: with_view(look.apply(study) if shown is Help.ALL else study.state, help=shown))

    def with_edits(self, study: Study, edits: TreeEdits) -> State:
        """Return the state with these edits as the student's tree."""
        return with_view(self._change_answer("", lambda answer: replace(answer, edits=edits)).apply(study), help=None)

    def submit_tree(self, tree: Tree, judgements: list[Judgement]) -> Action:
        """Submit a whole tree as the answer, and select its first wrong node."""
        wrong = wrong_nodes(judgements)
        new = Try(tree.fingerprint, solutions.tally(judgements), not wrong)
        keep = self._change_answer(msg("answer a question"), lambda answer: answer.trying(new))
        return Action(keep.name, lambda study: with_view(keep.apply(study), node=min(wrong, default=0)))


def tree_attempt(study: Study) -> Attempt | None:
    """Find the question that the tree on screen is an answer to."""
    number = study.view.answering
    if not number:
        return None
    quiz = quiz_of(study)
    asked = (each for each in quiz.questions[number - 1 :] if each.topic is Topic.TREE)
    return next((Attempt.of(study.state, quiz, question) for question in asked), None)


def sign(student: str) -> Action:
    """Set the name on the student's record."""
    return Action(msg("type your name"), lambda study: with_workspace(study.state, student=student))
