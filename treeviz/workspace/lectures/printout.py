"""A lecture on paper has each slide's words, followed by the tree, the calculation or the charts of its view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from treeviz.errors import TreevizError
from treeviz.export import printed_charts, printing
from treeviz.export.printed_charts import Chart
from treeviz.messages import Text, joined, msg
from treeviz.phrase.document import Block, Bullets, Heading, Paragraph
from treeviz.teach.lectures import Lecture, Slide
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing


@dataclass(frozen=True)
class Printout:
    """A `Printout` holds a view on paper: some pieces of HTML, its charts, and the answers to any questions."""

    parts: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    answers: Sequence[Text] = ()  # These go to the key at the end.
    held_back: Sequence[str] = ()  # So do these pieces, which would answer what the classroom is asked.

    @classmethod
    def of(cls, *blocks: Block, charts: Sequence[Chart] = ()) -> "Printout":
        return cls([printing.blocks(blocks)], charts)


def lines_of(slide: Slide) -> list[Block]:
    """Return a slide's text and its task as paragraphs."""
    lines: list[Block] = [Paragraph(line) for line in str(slide.text).splitlines() if line.strip()]
    if slide.task:
        lines.append(Paragraph(msg("Try this: {task}", task=slide.task), "task"))
    return lines


def _printout(study: Study, print_view: Callable[[Study], Printout]) -> Printout:
    try:
        return print_view(study)
    except TreevizError as error:
        return Printout.of(Paragraph(error.message, "wrong"))


def as_html(study: Study, lecture: Lecture, print_view: Callable[[Study], Printout]) -> str:
    """Return the page to print. What the slide before has shown is not printed again, and the answers come last."""
    parts: list[str] = [printing.heading(lecture.title, "")]
    key: list[str] = []
    charts: list[Chart] = []
    before: list[str] = []
    for number, slide in enumerate(lecture.slides, 1):
        there = Study(lecturing.at_slide(study.state, slide), study.private)
        with there.locale.activated():
            printout = _printout(there, print_view)
            shown = [*printout.parts, *map(printed_charts.chart, printout.charts)]
            first, *others = [part for part in shown if part not in before] or [""]
            parts += [printing.section(joined([number, slide.title], ". "), lines_of(slide), first), *others]
            if printout.held_back:  # The next slide is likely to show the answer.
                parts.append(printing.NEW_PAGE)
            if printout.answers or printout.held_back:
                answers = [Bullets(printout.answers)] if printout.answers else []
                key += [printing.blocks([Heading(msg("Slide {number}", number=number)), *answers]), *printout.held_back]
        charts += printout.charts
        before = shown
    if key:
        parts += [] if parts[-1] is printing.NEW_PAGE else [printing.NEW_PAGE]
        parts += [printing.section(msg("Answer key"), []), *key]
    return printing.page(lecture.title, [*parts, printed_charts.scripts(charts)])
