"""Making, saving, opening and presenting lectures."""

import json

import pageless
import pytest
from driver import TABS, Visit, act, printed
from helpers import ODD_TEXTS, ROOT

from treeviz.ui.pages.registry import MENU
from treeviz.workspace.actions import cell_actions, prediction_actions, role_actions, table_actions
from treeviz.workspace.lectures import lecture_file, lecturing, presenting
from treeviz.workspace.state.workspace import Upload

pytestmark = pytest.mark.usefixtures("unpacking_here")

WALKS = (
    b"Sky;Wind;Walk\nsun;0,5;go\nsun;7,5;stay\nrain;1,5;stay\nrain;9,5;stay\nsun;2,5;go\ncloud;3,5;go\ncloud;8,5;go\n"
)
FIXTURE = ROOT / "tests" / "fixtures" / "lecture-1.json"


def add(visit, title="", text=""):
    return act(
        visit,
        lecturing.draft_slide(0, title),
        lecturing.draft_slide(1, text),
        lecturing.add_slide("A view", MENU.screen),
    )


def saved(visit):
    return lecture_file.as_file(visit.lecture, visit.study.private)


def opened(content):
    return Visit("/lessons?tab=own").upload(content, "lecture.json", "Open a saved lecture")


def typing(row, column, text):
    return cell_actions.edit_cells(lambda study: study.edits.typing({(row, column): text}, lambda _: None))


def seen(visit):
    """What a slide must bring back."""
    study = visit.study
    bodies = visit.markup
    lead = "".join(body for body in bodies if 'class="tv-lead"' in body or "<h4>Why " in body)
    return (
        study.view.page,
        study.tree.fingerprint,
        study.schema.names,
        lead.replace(" (lecture)", ""),
    )


def prepared():
    """A slide for each thing that a view can take from the workspace, and how each looked."""
    visit, looks = Visit(), []

    def slide(title):
        looks.append(seen(add(visit, title)))

    visit.go("tree", data="iris", depth="2", tab="working")
    slide("A sample")
    visit.go("tree", data="loan", depth="5", tab="scores")
    act(visit, typing(-4, 2, "no"))
    slide("An edited sample")
    visit.upload(WALKS, "walks.csv")
    slide("My table")
    act(visit, role_actions.ignore_columns(["Sky"], True), typing(-1, 2, "stay"))
    slide("Without a column")
    visit.go("build", tab="edit").click("Make this split")
    slide("Half built")
    visit.go("predict").set("text_input", "Wind", "9")
    slide("A typed row")
    act(
        visit.go("evaluate"),
        prediction_actions.bring_test_file(Upload("more.csv", b"Sky;Wind;Walk\nsun;9,0;go\nrain;1,0;stay\n")),
    )
    slide("A test file")
    act(
        visit.go("tree"),
        table_actions.draw(
            visit.study.state.next_table, "classification", [[1, 1, "A"], [2, 7, "A"], [8, 8, "B"]], True
        ),
    )
    slide("A drawing")
    return visit, looks


def played(visit):
    looks = [seen(visit.click("Read"))]
    while not visit.widget("button", "Next").disabled:
        looks.append(seen(visit.click("Next")))
    return looks


def test_every_slide_looks_as_it_did_here_and_in_another_workspace():
    visit, looks = prepared()
    tables = visit.study.state.workspace.tables
    assert len({look[-1] for look in looks}) == len(looks) == 8
    assert played(opened(saved(visit))) == played(visit.go("lessons", tab="own")) == looks
    now = visit.study.state.workspace.tables
    assert all(
        (now[data].sheets, now[data].last_trees) == (work.sheets, work.last_trees) for data, work in tables.items()
    )


@pytest.mark.parametrize("name", ["lecture-1.json", "lecture-2.json"])
def test_a_lecture_of_each_format_opens_whole(name):
    visit = opened(FIXTURE.with_name(name).read_bytes())
    slides = json.loads(FIXTURE.read_bytes())["slides"]
    assert [slide.title for slide in visit.lecture.slides] == [slide["title"] for slide in slides]
    again, looks = opened(saved(visit)), played(visit)
    assert played(again) == looks
    leads = [look[-1] for look in looks]
    assert (
        "Credit rating wins with 0.363" in leads[1]
        and "Your tree has training accuracy" in leads[4]
        and looks[4][1] == looks[5][1] == looks[6][1] != looks[3][1]  # the tree that was built
        and "Walk = stay" in leads[5]
        and "On 2 rows of more.csv" in leads[6]
    )


def test_a_lecture_leaves_its_readers_own_work_alone():
    visit = act(Visit(), typing(-1, 0, "young")).upload(b"a,y\nu,p\nv,q\n")
    before = visit.study.state.workspace.tables
    played(visit.go("lessons", tab="own").upload(FIXTURE.read_bytes(), "lecture.json", "Open a saved lecture"))
    assert {data: visit.study.state.workspace.tables[data] for data in before} == before


def test_back_to_a_slide_brings_its_own_table_back():
    visit = opened(FIXTURE.read_bytes()).click("Read").click("Next").click("Next")
    address = dict(visit.app.session_state.session.query)
    assert visit.click("Next").study.schema.names == ["Wind"]
    assert visit.go("tree", **address).study.schema.names == ["Sky", "Wind"]


def test_own_lectures_are_listed_by_number_and_title():
    visit = Visit("/lessons?tab=own").click("New lecture").click("New lecture")
    assert visit.widget("selectbox", "Lecture").options == ["1. My lecture", "2. My lecture"]


def test_a_slides_words_stay_text():
    visit = Visit()
    for text in ODD_TEXTS:
        add(visit, text[:100], text[:900] + "\n<script>alert(1)</script>")
    visit = opened(saved(visit)).click("Read")
    lecture = visit.lecture
    assert [slide.text.partition("\n<script>")[0] for slide in lecture.slides] == [text[:900] for text in ODD_TEXTS]
    assert "<script>alert(1)</script>" in visit.text
    assert "<script" not in "".join(visit.markup)
    assert "<script>alert" not in printed(visit.study, lecture)  # It has scripts of its own, for its charts.


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["lecture-1.json", "lecture-2.json"])
def test_a_lecture_opens_as_notepad_saves_it(name, encoding):
    text = (ROOT / "tests" / "fixtures" / name).read_text("utf-8")
    visit = pageless.act(
        pageless.PagelessVisit(), lecture_file.open_file(MENU.pages, Upload(name, text.encode(encoding)))
    )
    (lecture,) = visit.study.state.workspace.lectures.values()
    assert [slide.title for slide in lecture.slides] == [slide["title"] for slide in json.loads(text)["slides"]]


def changed(path, value):
    record = part = json.loads(FIXTURE.read_bytes())
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    return json.dumps(record).encode()


@pytest.mark.parametrize(
    ("make", "sentence"),
    [
        (lambda: WALKS, "not a lecture"),
        (lambda: b"[" * 100_000, "not a lecture"),
        (lambda: FIXTURE.read_bytes()[:-200], "cut short"),
        (lambda: (FIXTURE.parent / "iris-format-2.json").read_bytes(), "not a lecture"),
        (lambda: changed(["lecture_format"], 3), "which is newer"),
        (lambda: changed(["slides", 0, "link"], "/../app"), "damaged"),
        (lambda: changed(["slides", 0, "link"], "/?data=own-1"), "damaged"),
        (lambda: changed(["slides", 0, "text"], "x" * 5_000), "damaged"),
        (lambda: changed(["slides", 1, "table"], 99), "damaged"),
        (lambda: changed(["slides"], [{"link": "/", "title": ""}] * 101), "damaged"),
        (lambda: changed(["tables", 0, "drawing"], "regression"), "is empty"),
        (lambda: changed(["tables", 0, "sheets", 0, "target"], 77), "no column"),
        (lambda: changed(["files", 0, "content"], ""), "empty"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(make, sentence):
    visit = opened(make())
    assert sentence in visit.app.error[0].value and not visit.study.state.workspace.lectures


def test_slides_are_reworded_removed_and_brought_back():
    visit = add(add(Visit(), "One"), "Two").go("lessons", tab="own")
    visit.set("selectbox", "Slide", 1).set("text_input", "Title", "Second").set("selectbox", "Slide", 0)
    visit.app.button(key="remove-slide").click()
    assert [slide["title"] for slide in json.loads(saved(visit.run()))["slides"]] == ["Second"]
    assert [slide["title"] for slide in json.loads(saved(visit.click("Undo")))["slides"]] == ["One", "Second"]


def test_a_slide_is_added_after_the_open_one():
    visit = add(add(Visit(), "One"), "Three").go("lessons", tab="own").click("Read")
    assert [slide["title"] for slide in json.loads(saved(add(visit, "Two")))["slides"]] == ["One", "Two", "Three"]
    assert "2 / 3: Two" in visit.text


def test_a_lessons_words_follow_the_reader_everywhere():
    visit = Visit("/?lesson=lihang&slide=4")
    assert (visit.study.view.tab, visit.study.view.feature) == ("working", 0)
    visit.go("compare").set("selectbox", "Dataset", "iris").upload(WALKS)
    assert "Age leaves 0.888" in visit.text
    assert "Calculate for Age" in visit.click("Show this slide").widget("selectbox", "Feature to calculate for").options


def test_a_released_lesson_link_keeps_its_view():
    visit = Visit("/?data=iris&algorithm=id3&depth=2&tab=working&lesson=threshold")
    assert "Where does a threshold come from?" in visit.text and visit.study.view.tab == "working"


def test_a_link_to_anothers_lecture_says_so():
    assert "lecture that is not in your workspace" in Visit("/?lesson=own-1&slide=2").text


@pytest.mark.parametrize("name", lecturing.SHIPPED)
def test_every_lecture_can_be_presented_to_its_end(name):
    visit, slides = Visit(f"/?lesson={name}&present=1"), lecturing.SHIPPED[name].slides
    for number, slide in enumerate(slides, 1):
        assert (visit.study.view.slide, visit.study.view.page) == (number, slide.page)
        assert str(slide.text)[:40] in visit.text and not visit.app.error and not visit.app.sidebar.selectbox
        act(visit, lecturing.move_by(1))


def test_the_room_is_asked_before_each_split_is_shown():
    visit, said = Visit("/?present&room=ask"), []
    for _ in range(4):
        said.append(seen(visit)[-1])
        sent = str(visit.rows)
        assert ("0.420" in sent or "0.474" in sent) == ("wins" in said[-1])
        act(visit, presenting.advance(visit.study.view, 1, MENU.screen))
    expected = ["Which feature", "Owns a house wins", "Which feature", "Has a job wins"]
    assert all(each in lead for each, lead in zip(expected, said, strict=True))


def test_while_the_room_is_asked_the_tree_ends_at_its_node():
    tree = Visit().study.tree
    marks = [presenting.marks(tree, node, presenting.Asking(room)) for node in (0, 1) for room in ("ask", "shown")]
    assert [(each.pending, each.hidden) for each in marks] == [
        ({0}, {1, 2, 3, 4}),
        ({1}, {3, 4}),
        ({1}, {3, 4}),
        (set(), set()),
    ]


def test_a_lecture_can_lead_to_every_page_and_print_it():
    visit = pageless.PagelessVisit()
    for page, tabs in TABS.items():
        for tab in (tab for tab in tabs if tab != "batch"):
            visit.back_to(f"/{page}?data=watermelon_gaps&test=25&trees=10&tab={tab}")
            pageless.act(visit, lecturing.add_slide(f"{page} {tab}", MENU.screen))
    (lecture,) = visit.study.state.workspace.lectures.values()
    paper = printed(visit.study, lecture)
    assert len(lecture.slides) == sum(map(len, TABS.values())) - 1
    assert all(f". {slide.title}</h2>" in paper for slide in lecture.slides) and 'tv-wrong"' not in paper


@pytest.mark.parametrize("method", ["validation_pre", "validation_post", "pessimistic", "cost_complexity"])
def test_the_room_can_be_asked_at_every_pruning_decision(method):
    visit = Visit(f"/prune?data=watermelon_gaps&tab=pruning&method={method}&present=1&room=ask")
    assert "?" in seen(visit)[-1]
    for step in range(1, 9):
        assert not visit.go("prune", step=str(step)).app.error
    assert "?" not in seen(visit)[-1]


def test_work_on_a_borrowed_table_outlasts_the_next_reading():
    visit = opened(FIXTURE.read_bytes()).click("Read").click("Next").click("Next").click("Close")
    edits, borrowed = act(visit, typing(-1, 0, "fog")).study.edits, visit.study.view.data
    visit.go("lessons", tab="own").set("selectbox", "Slide", 1).click("Show this slide")
    assert "Credit rating wins" in visit.text and visit.go("tree", data=borrowed).study.edits == edits
