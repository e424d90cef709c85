"""These helpers share something as a teacher, and join and answer as a student, without a page."""

from pageless import act

from treeviz.ui.pages.registry import MENU
from treeviz.workspace.actions import answering
from treeviz.workspace.sharing import contents

# Li Hang's loan table, under other names and beside a column that must not leave the teacher's computer
CLASS = b"""Pupil,Age,Job,House,Credit,Loan
""" + b"".join(
    f"secret-{number},{row}\n".encode()
    for number, row in enumerate(
        [
            "young,no,no,fair,no",
            "young,no,no,good,no",
            "young,yes,no,good,yes",
            "young,yes,yes,fair,yes",
            "young,no,no,fair,no",
            "middle,no,no,fair,no",
            "middle,no,no,good,no",
            "middle,yes,yes,good,yes",
            "middle,no,yes,top,yes",
            "middle,no,yes,top,yes",
            "old,no,yes,top,yes",
            "old,no,yes,good,yes",
            "old,yes,no,good,yes",
            "old,yes,no,top,yes",
            "old,no,no,fair,no",
        ]
    )
)


def shared(visit, subject, **options):
    """Share a subject, and return its code."""
    act(visit, visit.session.teacher.make(subject, **options))
    assert visit.session.problem == ""
    return visit.study.view.code


def shared_quiz(visit, **options):
    return shared(visit, contents.quiz_on_screen(visit.study, MENU.screen), **options)


def joined(visit, name):
    return act(visit, visit.session.guest.join(name))


def hand_in(visit, number, given):
    visit.session.refresh()
    return act(visit, answering.attempts(visit.study)[number].give_answer(given))


def tries_of(visit):
    visit.session.refresh()
    return [[each.given for each in attempt.answer.tries] for attempt in answering.attempts(visit.study)]
