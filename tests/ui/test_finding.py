"""The Tree page's first line, against the books and scikit-learn."""

import pytest
from driver import Visit
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treeviz


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("/", "Who gets a loan? With 2 questions, the tree sorts all 15 applicants correctly."),
        # Of the nine without a house, the three with a job are approved.
        ("/?depth=1", "Who gets a loan? With 1 question, the tree sorts 12 of 15 applicants correctly."),
        ("/?min_split=20", "Who gets a loan? The tree asks nothing, and predicts yes for every row."),
        ("/?data=employees&depth=1", "of 165 employees correctly."),
        ("/?data=watermelon&test=book", "the tree sorts all 10 training rows correctly."),
        (
            "/?target=Has a job&depth=1",
            "What predicts Has a job? The tree sorts 15 applicants into 2 groups by Approved.",
        ),
    ],
)
def test_a_sample_is_told_in_its_own_words(link, expected):
    assert expected in Visit(link).text


def test_the_count_of_right_answers_is_scikit_learns():
    frame = treeviz.load("iris").frame
    x, y = frame.iloc[:, :-1], frame["species"]
    right = (DecisionTreeClassifier(max_depth=3).fit(x, y).predict(x) == y).sum()
    assert (
        f"With 4 questions, the tree sorts {right} of 150 flowers" in Visit("/?data=iris&algorithm=cart&depth=3").text
    )


def test_a_regression_names_the_feature_that_scikit_learn_asks_first():
    frame = treeviz.load("diabetes").frame
    peer = DecisionTreeRegressor(max_depth=3).fit(frame.iloc[:, :-1], frame["progression"])
    main = frame.columns[peer.tree_.feature[0]]
    said = f"progression? The tree sorts 442 patients into {peer.get_n_leaves()} groups, first by {main}."
    assert said in Visit("/?data=diabetes&depth=3").text


def test_an_upload_is_told_by_its_columns_as_text():
    visit = Visit().upload(b"<b>Sky</b>,Walk\nsun,go\nrain,stay\nsun,go\nrain,stay\n")
    assert "What predicts Walk? The tree sorts 4 rows into 2 groups by <b>Sky</b>." in visit.text


def test_a_room_that_is_asked_learns_neither_the_outcome_nor_the_regions():
    visit = Visit("/?data=moons&depth=2&room=shown")
    assert "correctly" not in visit.text and visit.rows["regions"] == {}
    assert "leaves" not in visit.text and "4 leaves" in Visit("/?data=moons&depth=2").text
