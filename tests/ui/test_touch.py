"""What cuts and strokes do to the workspace and the view."""

import json
from unittest.mock import patch

import pytest
from driver import TABS, Visit

from treeviz.draw.scenes import rows as scenes
from treeviz.engine.manual_splits import ManualSplit
from treeviz.templating import as_json
from treeviz.workspace.actions import table_actions
from treeviz.workspace.actions.tree_editing import apply_split

POINTS = [[1.0, 1.0, "A"], [2.0, 8.0, "A"], [8.0, 2.0, "B"], [9.0, 9.0, "B"]]


def do(visit, action):
    visit.app.session_state.session.pending.append(action)
    return visit.run()


def stroke(visit, points, is_new=True, task="classification"):
    state = visit.study.state
    return do(visit, table_actions.draw(next(iter(state.workspace.uploads), state.next_table), task, points, is_new))


def test_a_cut_is_a_setting_that_the_size_still_applies_to():
    visit = do(Visit("/?data=iris&algorithm=cart&depth=2"), apply_split((), ManualSplit(0, 5.75)))
    assert "sepal length ≤ 5.75 was your choice" in visit.text and visit.app.query_params["cuts"] == "0:5.75"
    assert visit.set("select_slider", "Max depth", 4).study.tree.depth == 4
    assert visit.study.tree.nodes[0].split.value == 5.75
    assert "petal length wins" in visit.click("Back to the algorithm's tree").text
    assert "was your choice" in visit.click("Undo").text


def test_a_cut_that_is_put_back_is_the_searchs_again():
    visit = do(Visit("/?data=iris&algorithm=cart&cuts=2:4.75,1.0.3:1.75"), apply_split((), ManualSplit(2, 2.45)))
    assert visit.study.view.cuts == () and "petal length wins" in visit.text


def test_another_criterion_keeps_only_the_cuts_that_meet_the_same_rows():
    visit = Visit("/?data=iris&algorithm=cart&cuts=2:4.75,1.0:6.5,0.1.3:1.2").set("radio", "Criterion", "id3")
    assert visit.app.query_params["cuts"] == "2:4.75,1.0:6.5"


def test_cuts_stay_with_their_table():
    visit = Visit("/?data=iris&cuts=2:4.75").set("selectbox", "Dataset", "wine")
    assert visit.study.view.cuts == ()
    assert "≤ 4.75 was your choice" in visit.set("selectbox", "Dataset", "iris").text


def test_the_figures_of_every_cut_outlast_a_change_of_size():
    visit = Visit("/?data=moons&depth=1")
    with patch.object(scenes, "control", side_effect=AssertionError):
        rows = visit.set("select_slider", "Max depth", 5).rows
    assert visit.study.tree.depth == 5 and len(rows["control"]["sweep"]["cuts"]) > 100


def test_the_figures_of_every_cut_follow_whatever_else_changes():
    """Each time the cut on show is the same one, so only its circumstances tell the cache to compute again."""
    changes = ["", "min_leaf=30", "criterion=entropy", "test=25", "test=25&seed=1", "test=25&balanced=1", "lang=zh"]
    links = [f"cuts=2:4.75&{change}" for change in changes]
    links += [f"cuts=2:{root},1.3:1.75&node=2" for root in (2.45, 3.95)]
    seen = set()
    for link in links:
        visit = Visit(f"/?data=iris&algorithm=cart&{link}")
        study, rows = visit.study, visit.rows
        report = study.report(study.grown, study.tree.nodes[0].children[1] if "node" in link else 0)
        with study.locale.activated():
            afresh = as_json(scenes.control(report, report.node.split, True))
        assert rows["control"] == json.loads(afresh), link
        seen.add(afresh)
    assert len(seen) == len(links)


@pytest.mark.parametrize(
    ("task", "points"),
    [
        ("classification", POINTS),
        ("classification", [[1, 1, "C"]]),
        ("regression", [[1, 1], [2, 1], [3, 4]]),
        ("regression", [[1, 1]]),
    ],
)
def test_a_drawing_is_a_table_on_every_page(task, points):
    visit = stroke(Visit("/data?tab=draw"), points, task=task)
    for page, tabs in TABS.items():
        for tab in tabs:
            assert not visit.go(page, tab=tab).app.error
    assert (visit.study.schema.task, len(visit.study.loaded.table), str(visit.study.title)) == (
        task,
        len(points),
        "Drawing",
    )


def test_a_whole_stroke_is_undone_at_once():
    visit = stroke(Visit("/data?tab=draw"), POINTS)
    for place, is_new in ((7.0, True), (4.0, False), (0.5, False)):
        stroke(visit, [*POINTS[:3], [place, 9.0, "B"]], is_new)
    assert "Before, it split on x1 ≤ 5" in visit.text
    assert visit.click("Undo").study.loaded.frame.to_numpy().tolist() == POINTS


def test_clearing_a_drawing_can_be_undone():
    visit = stroke(stroke(Visit("/data?tab=draw"), POINTS), [])
    assert visit.study.state.workspace.uploads == {} and "Paint some points" in visit.text
    assert len(visit.click("Undo").study.loaded.table) == 4


def test_a_stroke_never_replaces_a_file():
    visit = stroke(Visit().upload(b"a,y\nu,p\nv,q\n"), POINTS)
    assert visit.app.error and visit.study.schema.names == ["a"]


def test_a_stroke_that_arrives_late_goes_to_its_own_drawing():
    visit = stroke(Visit(), POINTS).set("selectbox", "Dataset", "iris")
    assert stroke(visit, POINTS[1:]).study.view.data == "iris"
    assert len(visit.set("selectbox", "Dataset", visit.first_upload).study.loaded.table) == 3


def test_a_drawing_keeps_the_usual_settings_however_large_its_tree():
    study = stroke(Visit(), [[k / 4, 5.0, "AB"[k % 2]] for k in range(40)]).study
    assert study.is_large and (study.recipe.algorithm, study.recipe.max_depth) == ("id3", 5)


@pytest.mark.parametrize(
    ("query", "caption"),
    [
        ("step=1", "The rows go down the 2 branches."),
        ("step=0&frame=2", "Owns a house wins with 0.420 bits"),  # Li Hang's example 5.2
        ("step=0&frame=99", "Owns a house wins with 0.420 bits"),
        ("step=2&frame=0", "The rows go down the 2 branches."),
        ("step=2", "This leaf predicts yes"),
    ],
)
def test_a_step_counts_splits_and_a_frame_stays_within_it(query, caption):
    (film,) = Visit(f"/?tab=growth&{query}").components("film")
    assert film["frames"][film["reel"]["at"]]["text"].startswith(caption)


@pytest.mark.parametrize(
    ("link", "is_offered"),
    [("/?data=iris", True), ("/?data=moons&depth=12", False), ("/?present=1", False), ("/?room=shown", False)],
)
def test_panels_are_offered_ahead_only_for_a_small_tree_that_no_class_is_guessing(link, is_offered):
    (scores,) = Visit(link).components("scores")
    assert bool(scores["lookAhead"]) == is_offered
