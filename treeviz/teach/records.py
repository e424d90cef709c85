"""This module words the record of one student's answers."""

from collections.abc import Sequence

from treeviz.engine.editing import edited, root_only
from treeviz.engine.tree import Tree
from treeviz.messages import Text, joined, msg
from treeviz.phrase.document import Grid
from treeviz.teach.progress import Answer, Seen
from treeviz.teach.questions import Question, Topic

_RIGHT_AFTER = {
    None: msg("Right."),
    Seen.CALCULATION: msg("Right, after seeing the calculation."),
    Seen.KEY: msg("Right, after downloading the answer key."),
    Seen.PRESENT: msg("Right, after the question was presented with its answer."),
    Seen.TABLE: msg("Right, after exploring the table's tree."),
}


def result(answer: Answer) -> Text:
    if answer.is_right:
        return _RIGHT_AFTER[answer.seen]
    return msg("Not yet.") if answer.tries else msg("Not answered.")


def tries(answer: Answer) -> Text:
    return joined((each.text for each in answer.tries), " → ")


def score(answers: Sequence[Answer]) -> Text:
    """Sum up the answers to a whole quiz, which has one for each question whether or not it was tried."""
    right, helped = sum(each.is_right for each in answers), sum(each.is_right for each in answers if each.seen)
    if helped:
        sentence = msg("{right} of {total} right, {helped} of them after the answer was shown.", helped=helped)
    else:
        sentence = msg("{right} of {total} right.")
    return sentence.given(right=right, total=len(answers))


def grid(answers: Sequence[Answer]) -> Grid:
    rows = [[str(number), each.prompt, tries(each), result(each)] for number, each in enumerate(answers, 1)]
    return Grid(["", msg("Question"), msg("Answers given"), msg("Result")], rows, is_prose=True)


def own_tree(question: Question, answer: Answer) -> tuple[Tree, Text] | None:
    """Return the tree that the student has grown for a question, if any, and its caption."""
    if question.topic is not Topic.TREE:
        return None
    training = question.report.training
    tree = edited(training, root_only(training), answer.edits)
    if answer.given == tree.fingerprint:
        return tree, msg("The student's tree, as it was marked")
    return (tree, msg("The student's tree, which has not been marked as it now is")) if tree.splits else None
