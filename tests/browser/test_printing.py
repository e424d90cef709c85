"""Pages to print are made into PDF files, as a browser prints them, and read back page by page."""

import io
import re
from itertools import groupby
from zipfile import ZipFile

import numpy as np
import pypdfium2
import pytest
from browsing import watch
from driver import printed
from pageless import PagelessVisit, act

from treeviz.export import handouts, worksheets
from treeviz.teach.lectures import Lecture, Slide
from treeviz.workspace.actions import role_actions
from treeviz.workspace.derived import quizzing


@pytest.fixture(scope="module")
def pages_of(browser):
    """Return a function that prints a page, and gives the text of each page of paper."""
    page, faults = watch(browser.new_context(offline=True).new_page()), []
    page.on("pageerror", lambda error: faults.append(error))

    def print_it(html):
        page.goto("about:blank")
        page.set_content(html)
        document = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
        assert faults == []
        return [" ".join(each.get_textpage().get_text_range().split()) for each in document]

    yield print_it
    page.context.close()


@pytest.mark.parametrize("link", ["/practice?data=loan&ask=entropy,gain", "/practice?sheet=7"])
def test_every_page_of_a_class_set_has_its_sheets_number_and_each_sheet_starts_a_leaf(pages_of, link):
    sheets = list(quizzing.class_set(PagelessVisit(link).study, 3).values())
    pages = pages_of(ZipFile(io.BytesIO(worksheets.class_set(sheets))).read("worksheets.html").decode())
    headers = [re.match(r"(.+?) · (\d) / (\d)", page).groups() for page in pages]
    by_sheet = {title: [place for _, *place in own] for title, own in groupby(headers, lambda each: each[0])}
    assert list(by_sheet) == [str(sheet.title) for sheet in sheets]
    for places in by_sheet.values():
        assert places == [[str(k + 1), str(len(places))] for k in range(len(places))] and len(places) % 2 == 0
    assert sum(page.count("Question ") for page in pages) == 3 * len(sheets[0].questions)


@pytest.mark.parametrize("rows", [28, 60])
def test_a_handout_starts_its_table_under_the_title_and_has_the_target(pages_of, rows):
    """As in the Hitters data, the target is neither among the first columns nor the last."""
    cells = np.random.default_rng(0).integers(0, 9, (rows, 20))
    names = [*(f"Column{k}" for k in range(18)), "Salary", "League"]
    content = "\n".join(",".join(map(str, row)) for row in (names, *cells)).encode()
    study = act(PagelessVisit("/?depth=1").upload(content), role_actions.assign_roles(target="Salary")).study
    pages = pages_of(handouts.derivation("Players", study.loaded.frame, study.grown.training, study.tree))
    table = " ".join(pages).partition("The tree")[0]
    assert (
        "Row Column0" in pages[0]
        and "Salary" in table
        and study.schema.names[study.tree.nodes[0].split.feature] in table
    )


def lecture_on_paper(*links):
    return printed(PagelessVisit().study, Lecture("Trees", tuple(Slide(link, "A slide") for link in links)))


@pytest.mark.parametrize(
    ("link", "question", "answer"),
    [
        ("/?room=ask", "Which feature", "0.420"),
        ("/?room=ask&tab=working&node=1", "Which feature", "Has a job (no | yes)"),
        ("/?room=ask&tab=growth", "Which feature", "Owns a house is no"),
        ("/prune?data=watermelon&test=book&root=4&tab=pruning&method=validation_post&room=ask", "a leaf?", "57.1%"),
    ],
)
def test_a_printed_lecture_keeps_what_the_room_is_asked_for_its_key(pages_of, link, question, answer):
    asked, following, *key = pages_of(lecture_on_paper(link, "/criteria?tab=ranking&data=tennis"))
    assert question in asked and answer not in asked and "2. A slide" in following
    assert key[0].startswith("Answer key") and answer in " ".join(key)


def test_a_printed_lecture_has_its_charts(pages_of):
    """Each of these words stands only in a chart: on an axis, in a legend or as its title."""
    words = {
        "/?data=loan": "Share of rows with Approved",
        "/criteria?tab=chord": "Chord between the branches",
        "/prune?data=iris&depth=2": "Cross-validated ± spread",
        "/evaluate?data=iris&test=25": "Predicted",
        "/evaluate?data=imbalanced&depth=2&tab=threshold": "False positive rate",
        "/forest?data=adaboost&ensemble=adaboost&tab=regions&step=2": "Round 2: the weights, the tree",
    }
    text = " ".join(pages_of(lecture_on_paper(*words)))
    assert [each for each in words.values() if each not in text] == []
