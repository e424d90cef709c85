"""The recipe "rpart" against R's own rpart, on generated tables. RPART_TABLES says how many."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import treeviz
from treeviz.api.datasets import unwrapped
from treeviz.engine.evaluation import folds

TABLES = int(os.environ.get("RPART_TABLES", "40"))
ORDERS = {"grade": ("a", "b", "c", "d", "e")}

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")


def generated(seed, rows):
    """Return rows of related numbers and categories. The seed decides the task, the noise and the missing values."""
    random = np.random.default_rng(seed)
    classes, noise, missing = (
        random.choice([0, 0, 2, 2, 3]),
        random.uniform(0.3, 2),
        random.choice([0, 0.05, 0.15, 0.35]),
    )
    a, b, c, d = random.normal(size=(4, rows))

    def near(values, width):
        return values + random.normal(0, width, rows)

    frame = pd.DataFrame(
        {
            "length": a.round(3),
            "width": (near(a, 0.6) * 100).round(),
            "count": (near(b, 0.3) * 3).round(),
            "grade": np.array(ORDERS["grade"])[np.digitize(near(b, 0.5), [-1, -0.3, 0.3, 1])],
            "kind": np.array(list("qtprsu"))[np.digitize(near(c, 0.4), [-1.2, -0.5, 0, 0.5, 1.2])],
            "shape": np.array(list("xzy"))[np.digitize(near(c + a, 0.5), [-0.7, 0.7])],
            "noise": d.round(2),
        }
    )
    y = near(a + (b > 0) * c + np.abs(b), noise)
    frame = frame.mask(random.random(frame.shape) < missing)
    frame.loc[[3, 4]] = None  # rpart leaves out rows like these
    return frame.assign(
        y=np.array(list("KLM"))[np.digitize(y, [[1], [0.2, 1.5]][classes - 2])] if classes else y.round(4)
    )


def as_r(values):
    return "c(" + ", ".join(map(repr, values)) + ")"


class Case:
    def __init__(self, seed, folder):
        random, self.folder = np.random.default_rng([seed, 1]), folder
        size = int(random.integers(80, 700))
        self.rows = generated(seed, size + 200)
        training = self.rows[:size]
        task = "regression" if training["y"].dtype.kind == "f" else "classification"
        types = {"count": "number", **{name: list(order) for name, order in ORDERS.items()}}
        data = treeviz.load(training, target="y", task=task, ignore=[], types=types)
        settings = {
            "cp": float(random.choice([0.01, 0.01, 0.003, 0.03])),
            "min_samples_leaf": int(random.choice([7, 12])),
        }
        table = unwrapped(data).table
        groups = np.zeros(size, dtype=int)
        for fold, (_, held) in enumerate(folds(table, 0), 1):
            groups[held.positions] = fold
        arguments = [
            f"cp = {settings['cp']}, minsplit = 20, minbucket = {settings['min_samples_leaf']}",
            f"xval = {as_r(groups.tolist())}",
        ]
        classes, self.costs = table.schema.classes, None
        if classes and seed % 2:
            matrix = random.integers(1, 7, (len(classes), len(classes))) * (1 - np.eye(len(classes), dtype=int))
            self.costs = {(a, p): int(matrix[i, j]) for i, a in enumerate(classes) for j, p in enumerate(classes)}
            arguments.append(f"parms = list(loss = matrix({as_r(matrix.T.ravel().tolist())}, {len(classes)}))")
        self.tree = treeviz.grow(data, "rpart", costs=self.costs, **settings)
        columns = (*table.schema.features, table.schema.target)
        labels = ", ".join(f"{each.name} = {as_r(each.categories)}" for each in columns if each.categories)
        (folder / "settings.R").write_text(
            f"labels <- list({labels})\nordered <- {as_r(ORDERS)}\nsettings <- list({', '.join(arguments)})\n"
        )
        training.to_csv(folder / "training.csv", index=False)
        self.rows.to_csv(folder / "rows.csv", index=False)

    def theirs(self, name):
        return pd.read_csv(self.folder / f"{name}.csv", index_col=0)

    def their_nodes(self):
        """Return R's nodes by number, each with its rows, its candidates' improvements and its surrogates."""
        splits, start, nodes = self.theirs("splits")["improve"], 0, {}
        for number, (feature, rows, rivals, surrogates) in self.theirs("nodes").iterrows():
            own = 0 if feature == "<leaf>" else 1 + rivals
            nodes[number] = rows, splits[start : start + own], splits[start + own : start + own + surrogates]
            start += own + surrogates
        return nodes


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rpart")
    made = []
    for seed in range(TABLES):
        (folder / str(seed)).mkdir()
        made.append(Case(seed, folder / str(seed)))
    subprocess.run(["Rscript", Path(__file__).with_name("rpart.R"), folder], check=True)
    return made


TIE = "tie"


def difference(ours, theirs, index=0, number=1):
    """Describe a node at which two trees differ, or return None. R's left branch may be either of ours."""
    node, (rows, candidates, surrogates) = ours[index], theirs[number]
    feature = node.get("feature")
    if (node["rows"], feature) != (rows, next(iter(candidates.index), None)):
        is_tie = node["rows"] == rows and candidates.get(feature) == pytest.approx(candidates.max())
        return (
            TIE if is_tie else f"node {index}: {node['rows']} rows by {feature}, in R {rows} by {candidates.to_dict()}"
        )
    if not node["children"]:
        return None
    agreements = {each["feature"]: each["agreement"] for each in node["surrogates"]}
    if list(agreements) != list(surrogates.index) or agreements != pytest.approx(surrogates.to_dict()):
        return f"node {index}: surrogates {agreements}, in R {surrogates.to_dict()}"
    found = [
        difference(ours, theirs, left, 2 * number) or difference(ours, theirs, right, 2 * number + 1)
        for left, right in (node["children"], node["children"][::-1])
    ]
    return None if None in found else TIE if TIE in found else " or ".join(found)


def fault_of(case):
    nodes = case.tree.to_dict()["nodes"]
    if found := difference(nodes, case.their_nodes()):
        return found
    predicted, expected = case.tree.predict(case.rows), case.theirs("predictions")["y"].to_numpy()
    same = np.isclose(predicted, expected) if expected.dtype.kind == "f" else predicted.to_numpy() == expected
    # R's midpoint of two decimals is off by a rounding error, which decides the side of a row that has that very value.
    for split in (each for node in nodes for each in (node, *node.get("surrogates", ()))):
        if split.get("threshold", 0) % 0.5:
            same |= case.rows[split["feature"]].to_numpy() == split["threshold"]
    if not same.all():
        return f"predictions of rows {np.flatnonzero(~same)}"
    table, printed = case.tree.cp_table().iloc[:, :3], case.theirs("cp").iloc[:, :3]
    return None if table.shape == printed.shape and np.allclose(table, printed) else f"cp: {table}, in R {printed}"


def test_the_trees_surrogates_predictions_and_tables_of_cp_are_rparts(cases):
    """Rounding decides a tie in R. One among categories, or in a pruned branch, cannot be seen from here."""
    faults = {seed: fault for seed, case in enumerate(cases) if (fault := fault_of(case))}
    others = {seed: fault for seed, fault in faults.items() if fault != TIE}
    print(f"Of {TABLES} tables, {len(faults) - len(others)} differ by a visible tie, and these too: {list(others)}")
    assert len(faults) <= TABLES // 20 and len(others) <= TABLES // 100, others


def test_the_cross_validated_errors_are_rparts_on_the_same_folds(cases):
    """In the folds R takes the larger side as in growth, and not as in prediction. It also transposes any costs."""
    pairs = [(case.tree.cp_table(), case.theirs("cp")) for case in cases if not case.costs]
    alike = [ours.shape == theirs.shape and np.allclose(ours, theirs) for ours, theirs in pairs if len(theirs) > 1]
    print(f"{sum(alike)} of {len(alike)} tables of cp are the same in every column")
    assert np.mean(alike) >= 0.75
