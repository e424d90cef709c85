"""This module defines a student's actions on the questions on screen.

The answers to a shared quiz are in the state's seat, and all others in the workspace. Undo takes back neither.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from treeviz.engine.tree import Tree
from treeviz.engine.tree_edits import TreeEdits
from treeviz.errors import TreevizError
from treeviz.messages import msg
from treeviz.teach import prompts, solutions
from treeviz.teach.marking import mark
from treeviz.teach.progress import Answer, Seen, Try
from treeviz.teach.questions import Question, Topic
from treeviz.teach.quizzes import Quiz
from treeviz.teach.whole_tree import Judgement, wrong_nodes
from treeviz.workspace.actions.action import Action, with_view, with_workspace
from treeviz.workspace.derived.quizzing import quiz_of
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.changes import with_defaults
from treeviz.workspace.state.shares import Reveal, Share
from treeviz.workspace.state.values import Help
from treeviz.workspace.state.workspace import State, UndoStep, with_latest

MAX_ANSWER_LENGTH = 60
MAX_QUIZZES = 3  # A student who comes back is offered this many.


def stored_answers(state: State, quiz: Quiz) -> list[Answer | None]:
    """Return the visitor's answer to each question of a quiz, or None where they have not touched it."""
    if student := state.seated_student:
        return [student.answers.get(place) for place in range(len(quiz.questions))]
    return [state.workspace.answers.get(question.key) for question in quiz.questions]


def with_blanks(quiz: Quiz, answers: Sequence[Answer | None]) -> list[Answer]:
    """Return the answers to a quiz, with an empty one for each question that has none."""
    pairs = zip(quiz.questions, answers, strict=True)
    return [answer or Answer(quiz.title, prompts.prompt(question)) for question, answer in pairs]


def on_record(study: Study) -> tuple[dict[Quiz, list[Answer]], list[Answer]]:
    """Return the quiz on screen and the latest others, each with all its answers, and the answers that are left."""
    state, quizzes = study.state, [quiz_of(study)]
    for view in reversed(list(state.workspace.quizzes.values())):
        is_present = view.sheet or not view.is_own or view.data in state.workspace.uploads
        if view.quiz_name != study.view.quiz_name and is_present:
            with suppress(TreevizError, KeyError):  # Its table or its tree is no longer as it was.
                quizzes.append(quiz_of(Study(replace(state, view=view), study.private)))
    listed = {question.key for quiz in quizzes for question in quiz.questions}
    others = [answer for key, answer in state.workspace.answers.items() if answer.tries and key not in listed]
    return {quiz: with_blanks(quiz, stored_answers(state, quiz)) for quiz in quizzes}, others


def _student_key(state: State) -> str | None:
    return state.seated_student.key if state.seated_student else None


@dataclass(frozen=True)
class Attempt:
    """An `Attempt` pairs a question with the visitor's answer so far, and makes the actions on that answer."""

    quiz: Quiz
    question: Question
    answer: Answer
    share: Share | None = None  # if a teacher has set the question
    student_key: str | None = None  # says whose answer it then is
    waits_for: int | None = None  # the position of a question to try first, which this one's tree would give away

    @classmethod
    def of(cls, state: State, quiz: Quiz, question: Question) -> "Attempt":
        answers, share = stored_answers(state, quiz), state.seat.share if state.seat else None
        answer = answers[quiz.questions.index(question)] or Answer(quiz.title, prompts.prompt(question))
        attempt = cls(quiz, question, answer, share, _student_key(state))
        if not (share and share.is_open and share.calculation is not Reveal.AT_ONCE):
            return attempt
        untried = (place for place, each in enumerate(answers) if not (each and each.tries))
        shown = prompts.how_much_tree_shows(question)
        waits_for = next(
            (place for place in untried if prompts.how_much_tree_shows(quiz.questions[place]) < shown), None
        )
        return replace(attempt, waits_for=waits_for)

    @property
    def may_see_calculation(self) -> bool:
        return self.share is None or self.share.reveals(self.answer)

    @property
    def is_settled(self) -> bool:
        """Tell whether a shared question takes no more tries, because it is closed or the answer is right."""
        return self.share is not None and (self.answer.is_right or not self.share.is_open)

    def _changed(self, state: State, change: Callable[[Answer], Answer]) -> State:
        """Change the answer as this state has it. An action may arrive once another quiz or student has the page."""
        if self.student_key != _student_key(state):
            return state
        before = Attempt.of(state, self.quiz, self.question).answer
        if (answer := change(before)) == before:
            return state
        if state.seat:
            return replace(state, seat=state.seat.with_answer(self.quiz.questions.index(self.question), answer))
        past, future = (tuple(self._in_step(step, change) for step in steps) for steps in (state.past, state.future))
        answers = {**state.workspace.answers, self.question.key: answer}
        return with_workspace(replace(state, past=past, future=future), answers=answers)

    def _in_step(self, step: UndoStep, change: Callable[[Answer], Answer]) -> UndoStep:
        """Make a change in a workspace that Undo or Redo leads to as well, except to the student's tree."""
        answers, key = step.workspace.answers, self.question.key
        before = answers.get(key) or Answer(self.answer.quiz, self.answer.prompt)
        after = replace(change(before), edits=before.edits)
        return replace(step, workspace=replace(step.workspace, answers={**answers, key: after}))

    def _worked_on(self, state: State, change: Callable[[Answer], Answer]) -> State:
        """Change the answer, and keep the visitor's own quiz among those that they can come back to."""
        state, view = self._changed(state, change), with_defaults(state.view, "help", "setup", "present", "votes")
        quizzes = with_latest(state.workspace.quizzes, view.quiz_name, view, MAX_QUIZZES)
        return state if self.share else with_workspace(state, quizzes=quizzes)

    def give_answer(self, given: str | int) -> Action:
        """Give an answer, which is typed text or the position of a choice.

        Text that cannot be read as a number is kept, but does not count as a try.
        """
        given = given[:MAX_ANSWER_LENGTH] if isinstance(given, str) else given
        text = given if isinstance(given, str) else prompts.choice_name(self.question, given)

        try:
            grade = mark(self.question, given)
            new = Try(given, text, grade.is_right, grade.mistake.value if grade.mistake else "")
        except TreevizError:
            new = None

        def change(answer: Answer) -> Answer:
            answer = replace(answer, typed=given) if isinstance(given, str) else answer
            return answer.trying(new) if new else answer

        return Action("", lambda study: self._worked_on(study.state, change))

    def keep_draft(self, typed: str) -> Action:
        """Keep a text in the answer's box, without counting it as a try."""
        draft = typed[:MAX_ANSWER_LENGTH]
        return Action("", lambda study: self._changed(study.state, lambda answer: replace(answer, typed=draft)))

    def with_answer_seen(self, state: State, how: Seen) -> State:
        return self._changed(state, lambda answer: answer.seeing(how))

    def with_edits(self, study: Study, edits: TreeEdits) -> State:
        """Return the state with these edits as the student's tree."""
        return with_view(self._worked_on(study.state, lambda answer: replace(answer, edits=edits)), help=None)

    def submit_tree(self, tree: Tree, judgements: list[Judgement]) -> Action:
        """Submit a whole tree as the answer, and select its first wrong node."""
        wrong = wrong_nodes(judgements)
        new = Try(tree.fingerprint, solutions.tally(judgements), not wrong, judgements[wrong[0]].value if wrong else "")

        def apply(study: Study) -> State:
            return with_view(
                self._worked_on(study.state, lambda answer: answer.trying(new)), node=min(wrong, default=0)
            )

        return Action("", apply)


def attempts(study: Study) -> list[Attempt]:
    quiz = quiz_of(study)
    return [Attempt.of(study.state, quiz, question) for question in quiz.questions]


def open_attempt(study: Study) -> Attempt | None:
    """Return the attempt at the question that is open in the list, or None if there are no questions."""
    quiz = quiz_of(study)
    questions = quiz.questions
    return Attempt.of(study.state, quiz, questions[study.step(len(questions) - 1)]) if questions else None


def tree_attempt(study: Study) -> Attempt | None:
    """Find the question that the tree on screen is an answer to."""
    if not (number := study.view.answering):
        return None
    quiz = quiz_of(study)
    later = (Attempt.of(study.state, quiz, each) for each in quiz.questions[number - 1 :] if each.topic is Topic.TREE)
    return next((attempt for attempt in later if attempt.waits_for is None), None)


def with_shown_answer_noted(study: Study) -> State:
    """Note on the record that the view shows a question's answer, however the visitor came to that view."""
    state, view = study.state, study.view
    is_asked = view.page == "practice" or view.answering or state.seated_student
    is_presented = view.present and view.page == "practice"
    if is_asked and (is_presented or view.help is Help.ALL):
        with suppress(TreevizError):  # The page itself says why nothing can be asked.
            attempt = tree_attempt(study) if view.answering else open_attempt(study)
            if attempt and attempt.may_see_calculation and attempt.waits_for is None:
                return attempt.with_answer_seen(state, Seen.PRESENT if is_presented else Seen.CALCULATION)
    return state


def see_all_answers(shown: Sequence[Attempt], how: Seen) -> Action:
    """Note on the record that the answers to all these questions have been seen."""

    def apply(study: Study) -> State:
        state = study.state
        for attempt in shown:
            state = attempt.with_answer_seen(state, how)
        return state

    return Action("", apply)


def sign(student: str) -> Action:
    """Set the name on the student's record."""
    return Action(msg("type your name"), lambda study: with_workspace(study.state, student=student))
