"""A lecture on paper has each slide's words, followed by the tree, the table or the calculation of its view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from treeviz.errors import TreevizError
from treeviz.export import printing
from treeviz.messages import Text, joined, msg
from treeviz.phrase.document import Block, Bullets, Paragraph
from treeviz.teach.lectures import Lecture, Slide
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing


@dataclass(frozen=True)
class Printout:
    """A `Printout` holds a view on paper: some pieces of HTML, and the answers to any questions in them."""

    parts: Sequence[str] = ()
    answers: Sequence[Text] = ()

    @classmethod
    def of(cls, *blocks: Block) -> "Printout":
        return cls([printing.blocks(blocks)])


def lines_of(slide: Slide) -> list[Block]:
    """Return a slide's text and its task as paragraphs."""
    lines: list[Block] = [Paragraph(line) for line in str(slide.text).splitlines() if line.strip()]
    if slide.task:
        lines.append(Paragraph(msg("Try this: {task}", task=slide.task), "task"))
    return lines


def as_html(study: Study, lecture: Lecture, print_view: Callable[[Study], Printout]) -> str:
    """Return the page to print. What the slide before has shown is not printed again, and the answers come last."""
    parts: list[str] = [printing.heading(lecture.title, "")]
    answers: list[Text] = []
    before = Printout()
    for number, slide in enumerate(lecture.slides, 1):
        there = Study(lecturing.at_slide(study.state, slide), study.private)
        with there.locale.activated():
            try:
                printout = print_view(there)
            except TreevizError as error:
                printout = Printout.of(Paragraph(error.message, "wrong"))
            first, *others = [part for part in printout.parts if part not in before.parts] or [""]
            parts += [printing.section(joined([number, slide.title], ". "), lines_of(slide), first), *others]
        answers += [joined([msg("Slide {number}", number=number), answer]) for answer in printout.answers]
        before = printout
    if answers:
        parts += [printing.NEW_PAGE, printing.section(msg("Answer key"), [Bullets(answers)], is_unbroken=False)]
    return printing.page(lecture.title, parts)
