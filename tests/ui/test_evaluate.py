"""Which rows Evaluate scores, and what it says of them."""

import io

import pandas as pd
import pytest
from driver import Visit, act
from pytest import approx

from treeviz.ui.pages.tree.leaves import rows_with_leaf
from treeviz.workspace.actions.view_actions import change_view
from treeviz.workspace.derived import study as studies

SECOND = "Or a second file, with the same columns"
TRAINING = b"size,colour,sold\n" + b"1,red,no\n2,blue,no\n3,red,no\n8,blue,yes\n9,red,yes\n" * 4
FLATTERS = "the scores flatter it"


def with_test_file(content):
    return Visit().upload(TRAINING).go("evaluate", tab="test").upload(content, "later.csv", SECOND)


def test_it_warns_of_the_training_rows_and_offers_a_test_set():
    visit = Visit("/evaluate?data=iris")
    assert "On 150 training rows" in visit.text and FLATTERS in visit.text
    assert "test rows" in visit.click("Hold out 25% as a test set").text and FLATTERS not in visit.text
    assert FLATTERS in visit.go("evaluate", on_training="1").text


@pytest.mark.parametrize(
    "content",
    [
        b"size,colour,sold\n1,red,no\n9,red,no\n9,red,yes\n8,red,yes\n",
        b"Later\n\nSOLD;Size;Colour\nNo;1;red\nno;9;red\nYES;9;red\n\nyes;8;red\n",
    ],
)
def test_a_second_file_is_the_test_set_on_every_page(content):
    visit = with_test_file(content)
    assert "On 4 rows of later.csv, the tree gets 75% right. Always guessing no gets 50%." in visit.text
    assert visit.study.parts.training.size == 20
    assert "75% on test rows" in visit.go("tree").text
    for page in ("compare", "prune", "forest", "predict"):
        assert visit.go(page).study.parts.test.size == 4
    assert visit.click("Undo").study.parts.test is None


def test_a_class_that_only_the_test_file_has_counts_as_wrong():
    visit = with_test_file(b"size,colour,sold\n1,red,no\n9,red,returned\n")
    assert "the tree gets 50% right" in visit.text
    assert "1 row of another class, predicted as yes" in visit.go("evaluate", tab="errors", cell="2,1").text


@pytest.mark.parametrize(
    "content, cause", [(b"size,colour\n1,red\n2,red\n", "sold"), (b"colour,sold\nred,no\nred,yes\n", "size")]
)
def test_a_test_file_that_cannot_be_scored_is_named_and_not_used(content, cause):
    visit = with_test_file(content)
    assert "later.csv is not in use" in visit.text and f"“{cause}”" in visit.app.error[0].value
    assert "On 20 training rows" in visit.text


def test_the_training_table_as_a_test_file_is_noticed():
    assert "same rows as the training table" in with_test_file(TRAINING).text


def main_buttons(visit):
    return [each.label for each in visit.app.button if each.proto.type == "primary"]


def lines(visit):
    """Give each named line of the chart as its points."""
    traces = (each for each in visit.charts[0]["data"] if each["name"])
    return {each["name"]: list(zip(each["x"], each["y"], strict=True)) for each in traces}


def own_errors(study):
    return [1 - study.score(study.tree, rows) for rows in (study.parts.training, study.parts.test)]


@pytest.mark.parametrize(
    ("link", "point"),
    [
        ("/evaluate", "Predicted wrongly"),
        ("/prune", "better only in training"),
        ("/prune?tab=learning", "still falling"),
    ],
)
def test_a_table_that_cannot_make_the_point_offers_one_that_does(link, point):
    visit = Visit(link)
    (offer,) = main_buttons(visit)
    assert point in visit.click(offer).text and visit.study.parts.test
    assert not main_buttons(visit)


@pytest.mark.parametrize("link", ["/evaluate?data=iris", "/prune?data=moons", "/prune?data=moons&tab=learning"])
def test_a_table_that_can_make_the_point_is_offered_a_test_set(link):
    assert main_buttons(Visit(link)) == ["Hold out 25% as a test set"]


@pytest.mark.parametrize(("setting", "size"), [("depth=3", 3), ("leaves=6", 6)])
def test_the_curve_has_the_errors_of_the_tree_in_use_though_cross_validation_samples(setting, size, monkeypatch):
    monkeypatch.setattr(studies, "MAX_REPEATED_ROWS", 100)
    visit = Visit(f"/prune?data=moons&algorithm=cart&test=30&{setting}")
    assert [dict(lines(visit)[name])[size] for name in ("Training", "Test")] == approx(own_errors(visit.study))
    assert "Cross-validation uses 100 of the 210 training rows." in visit.text


def test_the_axis_is_in_the_link_and_leaves_the_tree_alone():
    visit = Visit("/prune?data=moons&depth=3")
    tree = visit.study.tree.fingerprint
    visit = act(visit, change_view(by="leaves")).reloaded()
    assert visit.charts[0]["layout"]["xaxis"]["title"]["text"] == "Max leaves"
    assert visit.study.tree.fingerprint == tree


@pytest.mark.parametrize(
    ("setting", "said"), [("root=0", "not yours"), ("prune=validation_post", "The tree in use is pruned")]
)
def test_a_tree_that_is_not_on_the_curve_is_drawn_and_marked(setting, said):
    visit = Visit(f"/prune?data=moons&algorithm=cart&test=30&{setting}")
    sizes, errors = zip(*lines(visit)["Tree in use"], strict=True)
    assert said in visit.text and f"{visit.study.tree.leaves} leaves · depth {sizes[0]}" in visit.text
    assert errors == approx(own_errors(visit.study)) and errors[0] != approx(dict(lines(visit)["Training"])[sizes[0]])


@pytest.mark.parametrize(("tab", "size"), [("depth", "Max depth"), ("learning", "Number of training rows")])
def test_a_curve_downloads_as_it_is_drawn(tab, size):
    visit = Visit(f"/prune?data=sine&test=25&tab={tab}")
    table = pd.read_csv(io.BytesIO(visit.download("CSV")), index_col=size)
    drawn = lines(visit)
    for column, name in [("Training", "Training"), ("Test", "Test"), ("Cross-validated", "Cross-validated ± spread")]:
        assert table[f"{column} RMSE"].to_dict() == approx(dict(drawn[name]), rel=1e-13)


def test_all_rows_come_with_their_leaf_and_their_set():
    study = Visit("/?data=iris&algorithm=cart&depth=1&test=20&tab=leaves").study
    rows = rows_with_leaf(study)
    assert rows.iloc[:, :5].equals(study.loaded.frame)
    assert list(rows["Node"] == 1) == list(rows["species"] == "setosa")
    assert rows["Set"].value_counts().to_dict() == {"Training": 120, "Test": 30}
    assert set(rows_with_leaf(study, 1)["Prediction"]) == {"setosa"}


def test_a_small_tree_on_auto_offers_one_with_a_full_top():
    noisy_step = "x,y\n" + "".join(f"{x},{(x >= 100) * 100 + x * 7919 % 23 / 2}\n" for x in range(200))
    visit = Visit("/?leaves=auto&tab=leaves").upload(noisy_step.encode())
    assert "The top leaf holds" in visit.text
    assert not [each for each in act(visit, change_view(present=True)).app.button if "for a top" in each.label]
    act(visit, change_view(present=False))
    visit.click(next(each.label for each in visit.app.button if "for a top" in each.label))
    assert "The top 3 leaves hold" in visit.text
    assert min(node.weight for node in visit.study.tree.nodes) >= 30
