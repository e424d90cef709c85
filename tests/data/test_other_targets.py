"""These tests check which columns are offered beside a guessed target."""

import pandas as pd
import pytest

from treeviz.data.guesses import other_targets

SHOPS = pd.DataFrame(
    {
        "opened": pd.date_range("2020-01-01", periods=6),
        "sales": [9.5, 11.2, 10.1, 7.4, 4.2, 10.8],
        "urban": ["yes", "no"] * 3,
        "shelf": ["bad", "good", "medium"] * 2,
        "price": [120, 83, 80, 97, 128, 72],
        "chain": ["same"] * 6,
        "region": ["north", "south", "east"] * 2,
    }
)


@pytest.mark.parametrize(
    ("names", "guessed", "others"),
    [
        ({}, "region", ["sales", "price", "urban"]),
        ({"shelf": "final grade"}, "region", ["final grade", "sales", "price"]),
        ({"urban": "churn"}, "churn", []),
        ({"urban": "churn", "shelf": "class"}, "churn", ["class"]),
    ],
)
def test_names_come_first_then_the_ends_and_then_yes_or_no(names, guessed, others):
    assert other_targets(SHOPS.rename(columns=names), guessed) == others
