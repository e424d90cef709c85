"""This module keeps what comes back to a share: its students, their answers, and votes."""

import secrets
import sqlite3
from collections import Counter, defaultdict
from dataclasses import replace

from treeviz.errors import TreevizError
from treeviz.messages import msg
from treeviz.teach.progress import Answer, Student
from treeviz.workspace.state.shares import Share
from treeviz.workspace.store.document import pack_answer, unpack_answer
from treeviz.workspace.store.shares import Shares, decoding

MAX_STUDENTS = 1_000  # of one quiz, and voters in one poll
ROW_BYTES = 300  # A student or a vote counts for this much space.

CLOSED = msg("Your teacher has closed this link.")
_FULL = msg("This link is full: it takes {count:,} students.", count=MAX_STUDENTS)
_REMOVED = msg("Your teacher has removed you from this quiz. You can join it again.")
_TOO_LATE = msg("That vote came too late: the question has ended.")


def _check_open(share: Share) -> None:
    if not share.is_open:
        raise TreevizError(CLOSED)


def _number_at(connection: sqlite3.Connection, code: str, owner: str) -> int | None:
    row = connection.execute("SELECT number FROM seats WHERE owner = ? AND code = ?", (owner, code)).fetchone()
    return row[0] if row else None


def _students(connection: sqlite3.Connection, condition: str, *values: object) -> list[Student]:
    answers = defaultdict[int, dict[int, Answer]](dict)
    query = f"SELECT number, question, answer FROM answers WHERE {condition}"
    with decoding():
        for number, question, packed in connection.execute(query, values):
            answers[number][question] = unpack_answer(packed)
    rows = connection.execute(f"SELECT number, name, key FROM students WHERE {condition} ORDER BY number", values)
    return [Student(number, name, key, answers[number]) for number, name, key in rows]


def _combined(stored: Answer, before: Answer | None, after: Answer) -> Answer:
    """Apply the change from `before` to `after` to the stored answer, to which another device may have added a try."""
    if stored.is_right:  # An old tab must not spoil it.
        return stored
    answer = replace(stored.seeing(after.seen), typed=after.typed, edits=after.edits)
    is_new_try = after.tries != (before.tries if before else ())
    return answer.trying(after.tries[-1]) if is_new_try else answer


class Responses:
    """`Responses` reads and writes the students and votes of one store's shares. An owner stands for a browser."""

    def __init__(self, shares: Shares) -> None:
        self._shares, self._database, self._store = shares, shares.database, shares.store

    def students(self, code: str) -> list[Student]:
        with self._database.reading() as connection:
            return _students(connection, "code = ?", code)

    def count(self, code: str) -> int:
        with self._database.reading() as connection:
            return connection.execute("SELECT count(*) FROM students WHERE code = ?", (code,)).fetchone()[0]

    def student_at(self, code: str, owner: str) -> Student | None:
        with self._database.reading() as connection:
            number = _number_at(connection, code, owner)
            return _students(connection, "code = ? AND number = ?", code, number)[0] if number else None

    def join(self, code: str, owner: str, name: str) -> None:
        """Seat a new student at a browser or, if one sits there already, change their name."""
        with self._shares.changing(code) as (connection, share):
            _check_open(share)
            if number := _number_at(connection, code, owner):
                connection.execute("UPDATE students SET name = ? WHERE code = ? AND number = ?", (name, code, number))
                return
            query = "SELECT count(*), coalesce(max(number), 0) + 1 FROM students WHERE code = ?"
            count, number = connection.execute(query, (code,)).fetchone()
            if count >= MAX_STUDENTS:
                raise TreevizError(_FULL)
            self._store.add_to_size(connection, code, ROW_BYTES)
            connection.execute(
                "INSERT INTO students VALUES (?, ?, ?, ?)", (code, number, name, secrets.token_urlsafe(16))
            )
            connection.execute("INSERT INTO seats VALUES (?, ?, ?)", (owner, code, number))

    def sit_again(self, code: str, owner: str, key: str) -> bool:
        """Seat the student who has this key at a browser, and tell whether there is one."""
        query = "INSERT OR REPLACE INTO seats SELECT ?, code, number FROM students WHERE code = ? AND key = ?"
        with self._database.writing() as connection:
            return connection.execute(query, (owner, code, key)).rowcount > 0

    def stand_up(self, code: str, owner: str) -> None:
        """Free a browser for another student. The answers stay with the teacher."""
        with self._database.writing() as connection:
            connection.execute("DELETE FROM seats WHERE owner = ? AND code = ?", (owner, code))

    def remove(self, code: str, key: str) -> None:
        """Delete the student who has this key, with their answers."""
        with self._shares.changing(code) as (connection, _):
            connection.execute("DELETE FROM students WHERE code = ? AND key = ?", (code, key))

    def hand_in(self, code: str, student: Student, question: int, answer: Answer) -> None:
        """Store a change to one of a student's answers. A closed quiz notes only that an answer was seen."""
        before, place = student.answers.get(question), (code, student.number, question)
        with self._shares.changing(code) as (connection, share):
            if not connection.execute(
                "SELECT 1 FROM students WHERE code = ? AND key = ?", (code, student.key)
            ).fetchone():
                raise TreevizError(_REMOVED)
            query = "SELECT answer FROM answers WHERE code = ? AND number = ? AND question = ?"
            (old,) = connection.execute(query, place).fetchone() or (b"",)
            with decoding():
                stored = unpack_answer(old) if old else Answer(answer.quiz, answer.prompt)
            combined = _combined(stored, before, answer)
            if not share.is_open and combined != stored.seeing(answer.seen):
                raise TreevizError(msg("That answer came too late, and was not taken."))
            packed = pack_answer(combined)
            self._store.add_to_size(connection, code, len(packed) - len(old))
            connection.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", (*place, packed))

    def vote(self, code: str, poll: str, owner: str, choice: int) -> None:
        """Cast a browser's one vote in a poll, or change it, as long as the split is not revealed."""
        with self._shares.changing(code) as (connection, share):
            _check_open(share)
            if not share.poll or share.poll.name != poll or share.poll.winners:
                raise TreevizError(_TOO_LATE)
            query = "SELECT count(*), total(owner = ?) FROM votes WHERE code = ? AND poll = ?"
            count, has_voted = connection.execute(query, (owner, code, poll)).fetchone()
            if count >= MAX_STUDENTS and not has_voted:
                raise TreevizError(_FULL)
            self._store.add_to_size(connection, code, 0 if has_voted else ROW_BYTES)
            connection.execute("INSERT OR REPLACE INTO votes VALUES (?, ?, ?, ?)", (code, poll, owner, choice))

    def vote_of(self, code: str, poll: str, owner: str) -> int | None:
        query = "SELECT choice FROM votes WHERE code = ? AND poll = ? AND owner = ?"
        with self._database.reading() as connection:
            row = connection.execute(query, (code, poll, owner)).fetchone()
        return row[0] if row else None

    def tally(self, code: str, poll: str) -> Counter[int]:
        query = "SELECT choice, count(*) FROM votes WHERE code = ? AND poll = ? GROUP BY choice"
        with self._database.reading() as connection:
            return Counter(dict(connection.execute(query, (code, poll))))
