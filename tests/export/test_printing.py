"""The templates escape whatever they are given, unless it is markup that treeviz has made."""

from treeviz.export import printing
from treeviz.phrase.document import Bullets, Equation, Fraction, Grid, Heading, Paragraph

NAME = "<x>&\"'"
ESCAPED = "&lt;x&gt;&amp;&#34;&#39;"


def test_every_text_of_a_page_is_escaped_once():
    blocks = [
        Heading(NAME),
        Paragraph(NAME),
        Bullets([NAME]),
        Grid([NAME], [[NAME], [NAME + "." * 60]]),  # a long cell is also its own tooltip
        Equation(NAME, [[NAME, Fraction(NAME, NAME)]], NAME, NAME),
    ]
    parts = [printing.heading(NAME, NAME), printing.together(printing.section(NAME, blocks))]
    page = printing.page(NAME, [*parts, printing.answer_space(20, NAME)])
    assert "<x>" not in page and page.count(ESCAPED) == 18


def test_a_plain_string_is_not_taken_for_markup():
    page = printing.page("", [NAME, printing.together(NAME), printing.section("", [], NAME)])
    assert "<x>" not in page and page.count(ESCAPED) == 3
