"""For each line of its input, this program starts a process that saves work until it is killed.

The process prints its id, and then the number of each action once that is confirmed. "ended" follows its death.
"""

import os
import random
import sys

from pageless import PagelessVisit, act

from treeviz.workspace.actions.action import Action, with_workspace
from treeviz.workspace.state.workspace import Upload


def rows_of(number):
    return Upload("rows.csv", random.Random(number).randbytes(300_000))


def next_number(study):
    number = int(study.state.workspace.student or 0) + 1
    return with_workspace(study.state, student=str(number), to_predict=rows_of(number))


def write_until_killed():
    os.write(1, b"%d\n" % os.getpid())
    visit = PagelessVisit(key="teacher")
    while not act(visit, Action("", next_number)).session.visitor.fault:
        os.write(1, visit.study.state.workspace.student.encode() + b"\n")


if __name__ == "__main__":
    for _ in sys.stdin:
        if os.fork() == 0:
            write_until_killed()
            os._exit(1)
        os.wait()
        os.write(1, b"ended\n")
