"""A gradebook sets the students of a shared quiz against its questions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from treeviz.errors import TreevizError
from treeviz.files.formulas import kept_as_typed
from treeviz.files.text import unique_names
from treeviz.lazy import cached_property
from treeviz.messages import Text, msg, msg_as, plural, quoted, tr
from treeviz.phrase.document import Grid
from treeviz.teach.marking import read_answer
from treeviz.teach.progress import Answer, Student, Try

RIGHT = msg_as("answers", "Right")
MIN_ALIKE = 2  # students who give one wrong answer, for it to count as a mistake though it has no name


def _value_of(wrong: Try) -> str:
    """Return a try in one spelling, so that 0.20 and 0,2 count as the same."""
    try:
        return f"{read_answer(wrong.given)[0].value:.10g}" if isinstance(wrong.given, str) else str(wrong.text)
    except TreevizError:  # A threshold may have its sign.
        return str(wrong.text).strip()


@dataclass(frozen=True, eq=False)
class Gradebook:
    questions: Sequence[Text]
    students: Sequence[Student]  # in the order of joining
    sheets: Sequence[int]  # has the number of each student's sheet, or 0 if all have the same

    @cached_property
    def names(self) -> list[str]:
        """Return the students' names. A later student with the same name gets a number after it."""
        return unique_names(student.name for student in self.students)[0]

    @property
    def order(self) -> list[int]:
        """Return the students' positions in the order of their names."""
        return sorted(range(len(self.students)), key=lambda place: self.names[place].casefold())

    def answers_of(self, student: Student) -> list[Answer]:
        return [student.answers.get(place) or Answer("", question) for place, question in enumerate(self.questions)]

    def answers_to(self, question: int) -> list[Answer]:
        """Return the answers of the students who have tried a question."""
        return [answer for each in self.students if (answer := each.answers.get(question)) and answer.tries]

    @property
    def headline(self) -> Text:
        if not self.students:
            return msg("Nobody has joined yet.")
        answers = [answer for place in range(len(self.questions)) for answer in self.answers_to(place)]
        return plural(
            "{count} student has joined, with {right:,} of {given:,} answers right.",
            "{count} students have joined, with {right:,} of {given:,} answers right.",
            len(self.students),
            right=sum(answer.is_right for answer in answers),
            given=len(answers),
        )

    def commonest_mistake(self, question: int) -> Text:
        """Name the mistake that most students have made on a question, in any of their tries.

        One that has no name is told by its wrong answer, if all the students have the same sheet.
        """
        named, unnamed = Counter[str](), Counter[str]()
        for answer in self.answers_to(question):
            wrong = [each for each in answer.tries if not each.is_right]
            named.update({str(each.advice): 1 for each in wrong if each.advice})
            unnamed.update({_value_of(each): 1 for each in wrong if not (each.advice or any(self.sheets))})
        (advice, made), (text, given) = ((counts.most_common(1) or [("", 0)])[0] for counts in (named, unnamed))
        if given > made and given >= MIN_ALIKE:
            return msg("{count} students answered {answer}.", count=given, answer=quoted(text))
        if not made:
            return ""
        return plural(
            "{count} student was told: “{advice}”", "{count} students were told: “{advice}”", made, advice=advice
        )

    def summary(self) -> Grid:
        """Tabulate each question with how many have it right, and its commonest mistake."""
        rows: list[list[Text]] = []
        for place, question in enumerate(self.questions):
            answers = self.answers_to(place)
            right = f"{sum(answer.is_right for answer in answers)}/{len(answers)}" if answers else "–"
            rows.append([str(place + 1), question, right, self.commonest_mistake(place)])
        return Grid(["", msg("Question"), RIGHT, msg("Commonest mistake")], rows, (2,), is_prose=True)

    def frame(self) -> pd.DataFrame:
        """Return the marks for a spreadsheet: the totals, a 1 or a 0 for each question tried, and then the details."""
        rows = [self.answers_of(student) for student in self.students]
        columns = {tr("Student"): kept_as_typed(pd.Series(self.names, dtype="str"))}
        if any(self.sheets):
            columns[tr("Sheet number")] = pd.Series(self.sheets)
        columns[str(RIGHT)] = pd.Series([sum(each.is_right for each in row) for row in rows])
        columns[tr("Out of")] = pd.Series([len(row) for row in rows])
        columns[tr("Right at the first try")] = pd.Series([sum(each.is_right_at_once for each in row) for row in rows])
        helped = [sum(each.is_right for each in row if each.seen) for row in rows]
        columns[tr("Right after seeing the answer")] = pd.Series(helped)
        by_question = {number: [row[number - 1] for row in rows] for number in range(1, len(self.questions) + 1)}
        for number, answers in by_question.items():
            marks = [int(each.is_right) if each.tries else None for each in answers]
            columns[tr("Q{number}", number=number)] = pd.Series(marks, dtype="Int64")
        for number, answers in by_question.items():
            last = pd.Series([str(each.tries[-1].text) if each.tries else "" for each in answers], dtype="str")
            columns[tr("Q{number} tries", number=number)] = pd.Series([len(each.tries) for each in answers])
            columns[tr("Q{number} last answer", number=number)] = kept_as_typed(last).where(
                last.str.contains("/"), last
            )
        return pd.DataFrame(columns).iloc[self.order]
