"""Running the generated Python and SQL, and the tables on which every database must answer as the tree does."""

import io
import sqlite3
from functools import partial

import numpy as np
import pandas as pd
from helpers import ODD_TEXTS, mixed_frame, read
from sklearn.tree import DecisionTreeClassifier

import treeviz


def by_python(tree, frame):
    module = {}
    exec(tree.to_python(), module)
    return [module["predict"](row) for row in frame.to_dict("records")]


def by_sql(tree, frame, dialect="standard"):
    with sqlite3.connect(":memory:") as database:
        frame.to_sql("t", database, index=False)
        return [answer for (answer,) in database.execute(f"SELECT {tree.to_sql(dialect=dialect)} FROM t")]


def varied_frame(seed, classes):
    frame, random = mixed_frame(seed, 120, classes=classes), np.random.default_rng(seed)
    extra = {
        "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 9, 120), "D"),
        "flag": random.random(120) < 0.5,
        "code": random.integers(1, 5, 120),
    }
    return pd.concat([pd.DataFrame(extra), frame], axis=1)


def new_rows(algorithm, classes, **settings):
    data = treeviz.load(varied_frame(0, classes), categorical=["code"], types={"a": 3})
    tree, rows = treeviz.grow(data, algorithm, **settings), varied_frame(1, classes)
    rows.loc[::5, "b"], rows.loc[::7, "code"] = "never seen", 99
    return tree, rows, list(tree.predict(rows))


def with_gaps(algorithm, classes, seed=0, share=0.4, **settings):
    """New rows that lack a share of their cells, spell some in their own way, and have categories never seen."""
    random, (grown_on, rows) = np.random.default_rng(seed), (varied_frame(seed + k, classes) for k in (0, 1))
    grown_on.loc[3, "b"], grown_on.loc[4, "d"] = grown_on["b"][3].upper(), "n/a"
    grown_on.loc[random.random(120) < 0.1, "c"] = None
    types = {"code": "category"} | ({"a": 3} if seed % 2 else {})
    tree = treeviz.grow(treeviz.load(grown_on, types=types), algorithm, **settings)
    rows.loc[::5, "b"], rows.loc[::7, "code"], rows.loc[::9, "d"] = "never seen", 99, "n/a"
    rows.loc[1::5, "b"] = rows["b"].str.upper() + " "
    rows = rows.astype({"flag": "boolean"}).mask(random.random(rows.shape) < share)
    return tree, rows, list(tree.predict(rows))


def cells_as_typed():
    lines = [f"{20 + k},{6 + k % 2 * 10:02}:{k:02}:00,{'pq'[k % 2]}" for k in range(40)]
    text = "\n".join(["age,at,y", *lines, "90+,06:00:00,r", "90+,16:00:00,r", "unknown,16:00:00,q", "30,NA,p"])
    tree, rows = treeviz.grow(read(text)), pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)
    return tree, rows, list(tree.predict(rows))


def odd_names(text):
    frame = pd.DataFrame({text: [f"{text}1", f"{text}2"] * 2, "y": [f"{text}A", f"{text}B"] * 2})
    return treeviz.grow(treeviz.load(frame, "y"), "id3"), frame, list(frame["y"])


def labels_that_a_collation_would_join():
    x, y = pd.DataFrame({"v": ["Aa", "AA", "aa", "e", "é", "e "]}), list("pqrstu")
    return treeviz.TreeClassifier("id3").fit(x, y).tree_, x, y


def true_and_false(grown_on, held_as):
    def table(true, false):
        return pd.DataFrame({"windy": [true, false] * 3, "y": ["p", "q"] * 3})

    return treeviz.grow(treeviz.load(table(*grown_on))), table(*held_as), ["p", "q"] * 3


def markers_of_a_missing_value():
    """Five of the eight rows are q, so a row without a value is too."""
    text = "x,kind,y\n" + "1,a,p\n" * 3 + "9,b,q\n" * 3 + "9,c,q\n-200,-200,q\n"
    tree = treeviz.grow(read(text, gaps=["-200"]), max_depth=1)
    return tree, pd.DataFrame({"x": [1, -200, 9, None]}), list("pqqq")


def imported_with_missing_values():
    frame = mixed_frame(0, 200, gaps=0.2)
    x, rows = frame[["a", "c"]], mixed_frame(1, 200, gaps=0.3)[["a", "c"]]
    model = DecisionTreeClassifier(random_state=0).fit(x, frame["y"])
    return treeviz.from_sklearn(model, x, frame["y"]), rows, list(model.predict(rows))


def numbers_with_a_unit():
    text = "rate,y\n" + "".join(f"{rate}%,{'pq'[rate > 12]}\n" for rate in range(2, 30, 3))
    rows = pd.read_csv(io.StringIO(text.replace("%", "")))
    return treeviz.grow(read(text)), rows, list(rows["y"])


LENIENT_CHAID = {"significance": 1, "min_samples_split": 10, "min_samples_leaf": 3}
COSTS = {("k0", "k1"): 5}
TRUTHS = [(True, False), ("TRUE", "FALSE"), ("true", "false")]
# Each gives a tree, some rows and their right answers.
CASES = {
    "id3": partial(new_rows, "id3", 3),
    "j48": partial(new_rows, "j48", 3),
    "cart": partial(new_rows, "cart", 3),
    "one against the rest": partial(new_rows, "cart", 2, categories="one_vs_rest"),
    "regression": partial(new_rows, "cart", 0),
    "gaps in id3": partial(with_gaps, "id3", 3, 1),
    "gaps in cart": partial(with_gaps, "cart", 2),
    "gaps in a regression": partial(with_gaps, "cart", 0),
    "surrogates": partial(with_gaps, "rpart", 3),
    "gaps in chaid": partial(with_gaps, "chaid", 2, **LENIENT_CHAID),
    "costs": partial(with_gaps, "cart", 3, max_depth=4, costs=COSTS),
    "cells as typed": cells_as_typed,
    "a single leaf": partial(new_rows, "cart", 3, max_depth=0),
    **{f"named {text!r}": partial(odd_names, text) for text in [*ODD_TEXTS, 'x"\n-- y', '"""', "a`b", "\\' OR 1"]},
    **{f"{a[0]!r} held as {b[0]!r}": partial(true_and_false, a, b) for a in TRUTHS for b in [*TRUTHS, (1, 0)]},
    "collation": labels_that_a_collation_would_join,
    "markers": markers_of_a_missing_value,
    "imported": imported_with_missing_values,
    "unit": numbers_with_a_unit,
}
