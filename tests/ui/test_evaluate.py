"""Which rows Evaluate scores, and what it says of them."""

import pytest
from driver import Visit, act

from treeviz.ui.actions import change_view
from treeviz.ui.panels.leaves import rows_with_leaf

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
