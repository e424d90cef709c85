"""The user's own names for columns and values, and their own bins."""

import re

import pytest
from driver import TABS, Visit, act
from renaming import FILE, FRAME, RENAMINGS, opened

from treeviz.ui.pages.tree.leaves import rows_with_leaf
from treeviz.workspace.actions import prediction_actions, view_actions
from treeviz.workspace.actions.column_actions import cut_into_bins


def test_a_test_file_is_read_in_the_files_words_and_shown_in_the_users():
    study = opened(*RENAMINGS, prediction_actions.bring_test_file(FILE))
    assert study.score(study.tree, study.parts.test) == 1
    rows = rows_with_leaf(study)
    assert len(rows) == 2 * len(FRAME) and rows["Fate"].tolist() == rows["Prediction"].tolist()
    assert set(rows["Gender"]) == {"Man", "Woman"}


def test_a_samples_names_outlast_a_reload_and_a_change_of_language_and_stay_out_of_the_link():
    visit = Visit("/data?tab=columns").set("text_input", "Name for yes", "Granted")
    visit = visit.set("text_input", "Column name", "Loan").reloaded()
    assert visit.app.session_state.session.query == {"data": "loan", "tab": "columns"}
    assert Visit("/data?tab=columns").study.schema.classes == ("no", "yes")
    target = visit.go("data", lang="zh").study.schema.target
    assert (target.name, target.categories, target.original.categories) == ("Loan", ("否", "Granted"), ("否", "是"))
    assert act(visit, view_actions.UNDO).study.schema.target.name == "类别"


def test_a_samples_edges_are_in_its_link_and_named_in_its_language():
    visit = act(Visit("/data?data=iris"), cut_into_bins("sepal length", "5"))
    assert visit.reloaded().study.schema.features[0].categories == ("at most 5", "above 5")
    assert visit.go("data", **visit.app.session_state.session.query, lang="zh").study.schema.features[0].categories == (
        "不超过 5",
        "超过 5",
    )


def test_the_form_speaks_the_users_words_and_a_file_to_predict_its_own():
    visit = act(Visit("/predict?depth=3&algorithm=cart").upload(FILE.content), *RENAMINGS)
    visit.set("text_input", "fare", "5")
    assert visit.widget("selectbox", "Gender").options[:2] == list(visit.study.schema.features[0].categories)
    assert "Fate = Died" in visit.set("selectbox", "Gender", "mm").text
    assert "Fate = Lived" in visit.set("selectbox", "Gender", "ff").text
    act(visit, prediction_actions.bring_rows(FILE), view_actions.change_view(tab="batch"))
    assert visit.app.dataframe[0].value["Predicted srv"].tolist() == FRAME["srv"].tolist()


@pytest.mark.parametrize("page", ["tree", "compare", "build", "evaluate", "prune", "forest", "practice"])
def test_no_page_shows_a_word_that_was_renamed(page):
    visit = act(Visit(f"/{page}?depth=2&trees=10").upload(FILE.content), *RENAMINGS)
    for tab in TABS[page]:
        act(visit, view_actions.change_view(tab=tab))
        parts = [each.proto.bytes.decode() for each in visit.app.get("bidi_component")]
        shown = " ".join([visit.text, *parts, *(each.value.to_csv() for each in visit.app.dataframe)])
        assert not re.search(r"\b(srv|sx|ff|mm)\b", shown), tab
