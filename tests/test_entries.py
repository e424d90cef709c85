"""Every criterion and recipe goes through every layer, and so does a new one of each that no other file knows."""

import math
import re
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from driver import TABS, Visit
from helpers import drawn_text, mixed_data, nodes

import treeviz
from treeviz.cli import main
from treeviz.engine.criteria import CRITERIA, criteria_for
from treeviz.engine.criterion_types import Criterion, Formula, Quantity, Term
from treeviz.engine.recipes import RECIPES, Recipe
from treeviz.export.formats import EXPORTS
from treeviz.messages import msg

# Kearns and Mansour's impurity, summed over the classes.
ROOTS = Criterion(
    "roots",
    "classification",
    lambda counts: np.sqrt(counts * np.maximum(counts.sum(axis=0) - counts, 0.0)).sum(axis=0),
    title=msg("Square roots"),
    symbol="KM(D)",
    formula=Formula("", "√({p} × (1 − {p}))", sign="+"),
    impurity_title=msg("Root impurity"),
    remainder=Quantity(msg("Root index"), "KM(D, A)", msg("a root index of {value}")),
    gain=Quantity(msg("Root decrease"), "ΔKM(D, A)", msg("a root decrease of {value}")),
    glossary=(Term(msg("Root impurity"), "KM(D) = Σ √(pₖ (1 − pₖ))", msg("It favours a pure branch.")),),
    colour="#123456",
    dash="longdash",
)
SAPLING = Recipe("sapling", "Sapling", "roots", "one_vs_rest", max_depth=2, min_samples_leaf=3, min_gain=0.002)

GROWERS = [("cart", name) for name in (*CRITERIA, "roots")] + [(name, None) for name in (*RECIPES, "sapling")]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(CRITERIA, ROOTS.name, ROOTS)
    monkeypatch.setitem(RECIPES, SAPLING.algorithm, SAPLING)


def grown(algorithm, criterion, missing=0.0):
    task = CRITERIA[criterion or RECIPES[algorithm].criterion].task
    data = mixed_data(3, 90, missing, classes=3 * (task == "classification"))
    lenient = {"min_samples_split": 20, "min_samples_leaf": 5, "significance": 0.9} if RECIPES[algorithm].merges else {}
    return data, treeviz.grow(data, algorithm, criterion=criterion, **lenient)


def by_hand(labels):
    return sum(math.sqrt(share * (1 - share)) for share in np.unique(labels, return_counts=True)[1] / len(labels))


def test_the_new_entries_grow_the_tree_that_their_formula_gives():
    data = treeviz.load("wine")
    frame, labels = data.frame, data.frame[data.target].to_numpy(dtype=str)

    def left_after(is_low):
        return is_low.mean() * by_hand(labels[is_low]) + (~is_low).mean() * by_hand(labels[~is_low])

    cuts = [frame[name].to_numpy() <= value for name in data.features for value in frame[name].unique()]
    best = min(left_after(is_low) for is_low in cuts if 3 <= is_low.sum() <= len(frame) - 3)
    root, gini_root = (nodes(treeviz.grow(data, algorithm))[0] for algorithm in ("sapling", "cart"))
    assert left_after(frame[root["feature"]] <= root["threshold"]) == pytest.approx(best)
    assert root["feature"] != gini_root["feature"]
    assert f"Square roots {by_hand(labels):.3f}" in drawn_text(treeviz.grow(data, "sapling").to_svg())
    assert nodes(treeviz.TreeClassifier("sapling").fit(frame[data.features], labels).tree_)[0] == root


def worked(side):
    """The value of one side of an equation, or None if it has symbols in place of numbers."""
    side = side.removesuffix(" bits").replace(") log₂", ") × log₂")
    if re.search(r"[A-Za-z]", side.replace("log₂", "")):
        return None
    side = re.sub(r"log₂ (\d+)", r"log₂ (\1)", side).replace("log₂", "log2")
    side = side.translate(str.maketrans({"−": "-", "×": "*", "²": "**2", "√": "sqrt", ",": ""}))
    return eval(side, {"log2": math.log2, "sqrt": math.sqrt})


@pytest.mark.parametrize("missing", [0.0, 0.15])
@pytest.mark.parametrize(("algorithm", "criterion"), [each for each in GROWERS if each[0] != "chaid"])  # test_chaid.py
def test_every_equation_gives_its_own_result(algorithm, criterion, missing):
    _, tree = grown(algorithm, criterion, missing)
    symbol, checked = tree._tree.recipe.measure.symbol, []
    for line in (line for feature in "abd" for line in str(tree.explain(0, feature)).splitlines()):
        if not line.startswith("A = "):
            values = [value for value in map(worked, line.split(" = ")[1:]) if value is not None]
            assert values == pytest.approx(values[-1:] * len(values), abs=0.003), line
            checked += [line] * (len(values) > 1)
    assert len(checked) >= 6 and any(line.startswith(str(symbol)[:-1]) for line in checked)


@pytest.mark.parametrize(("algorithm", "criterion"), GROWERS)
def test_every_export_holds_the_tree(algorithm, criterion, tmp_path):
    data, tree = grown(algorithm, criterion)
    # Painting is slow, and has the same shapes to work on as the SVG. So it is tried with the new algorithm alone.
    for extension in EXPORTS if algorithm == SAPLING.algorithm else set(EXPORTS) - {"png", "pdf"}:
        tree.export(tmp_path / f"tree.{extension}")
    expected, module = tree.predict(data).tolist(), {}
    assert len(set(expected)) > 1
    exec((tmp_path / "tree.py").read_text("utf-8"), module)
    assert [module["predict"](row) for row in data.frame.to_dict("records")] == expected
    with closing(sqlite3.connect(":memory:")) as database:
        data.frame.to_sql("rows", database)
        assert [answer for (answer,) in database.execute(f"SELECT {tree.to_sql()} FROM rows")] == pytest.approx(
            expected
        )
    assert treeviz.open_tree(tmp_path / "tree.json").to_dict() == tree.to_dict()
    assert len(tree.to_rules().splitlines()) == sum(not node["children"] for node in nodes(tree))


def test_the_command_knows_the_new_entries(capsys):
    assert main(["grow", "wine", "--algorithm", "sapling"]) == 0
    assert capsys.readouterr().out.strip() == str(treeviz.grow(treeviz.load("wine"), "sapling"))
    with pytest.raises(SystemExit):
        main(["grow", "--help"])
    assert {"sapling", "roots"} <= set(re.findall(r"\w+", capsys.readouterr().out))


@pytest.mark.parametrize(("algorithm", "criterion"), GROWERS)
def test_the_first_page_works_every_entry_out(algorithm, criterion):
    entry = CRITERIA[criterion or RECIPES[algorithm].criterion]
    table = "iris" if entry.name in criteria_for("classification") else "sine"
    visit = Visit(f"/?data={table}&algorithm={algorithm}&criterion={entry.name}&tab=working")
    symbol = "χ²" if RECIPES[algorithm].merges else str(entry.symbol)
    assert visit.study.recipe.measure is entry and symbol in visit.text


def test_every_page_shows_the_new_entries():
    visit = Visit("/?data=penguins")
    assert "Root index (Sapling)" in visit.widget("radio", "Criterion").options
    visit.set("radio", "Criterion", "sapling")
    assert visit.study.tree.fingerprint == treeviz.grow(treeviz.load("penguins"), "sapling")._tree.fingerprint
    assert (visit.study.recipe.min_gain, visit.study.recipe.max_depth) == (0.002, 2)
    seen = {}
    for page, tabs in TABS.items():
        for tab in tabs:
            visit.go(page, data="penguins", algorithm="sapling", tab=tab, trees="10", test="25", against="roots")
            assert not visit.app.error, (page, tab)
            seen[page, tab] = visit.text + "".join(map(str, visit.charts))
    assert "wins with a root decrease of" in seen["tree", "scores"] and "#123456" in seen["tree", "scores"]
    assert "KM(D)" in seen["criteria", "curves"] and "Square roots" in seen["criteria", "curves"]
    assert "It favours a pure branch." in seen["criteria", "glossary"]
    assert "B: Square roots (CART)" in seen["compare", "quality"]
    assert "KM(D)" in seen["build", ""] and "KM(D)" in seen["forest", "member"]
