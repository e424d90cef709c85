"""These tests check the scenes, which hold the numbers that the browser looks up."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import mixed_data, report
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

import treeviz
from treeviz.data import drawing
from treeviz.data.dataset import build
from treeviz.data.roles import Roles
from treeviz.draw.scenes import film as film_scenes
from treeviz.draw.scenes import pruning, rows, scores, sketch
from treeviz.draw.scenes.plane import SIDE
from treeviz.engine.pruning.pessimistic import pessimistic
from treeviz.engine.pruning.validation import METHODS
from treeviz.engine.recipes import RECIPES
from treeviz.engine.tree import Reason
from treeviz.explain import listing
from treeviz.explain.film import MAX_SPLITS, Beat, Film
from treeviz.explain.pruning_walks import AlphaPath, Walk
from treeviz.files.reading import Reading
from treeviz.phrase import film as film_texts
from treeviz.phrase.document import as_html
from treeviz.phrase.report import arithmetic
from treeviz.workspace.derived.cache import private
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.values import BOOK_SPLIT
from treeviz.workspace.state.view import View
from treeviz.workspace.state.workspace import State

LOAN = treeviz.load("loan")


def film_of(tree):
    return Film.of(tree._training, tree._tree)


def test_the_bars_are_li_hangs_example_5_2():
    found = scores.bars(report(treeviz.grow(LOAN, "id3")))["bars"]
    expected = [("Owns a house", "0.420"), ("Credit rating", "0.363"), ("Has a job", "0.324"), ("Age", "0.083")]
    assert [(bar["name"], bar["text"]) for bar in found] == expected


def test_the_rows_of_each_branch_are_zhous():
    """Section 4.2.1 of Zhou's book lists the rows of each branch of Colour."""
    root = report(treeviz.grow(treeviz.load("watermelon"), "id3"))
    scene = rows.scene(root, root.node.split, rows.Purpose.TAUGHT)
    numbers, colour = np.array(scene["dots"]["numbers"]), scene["splits"][0]
    assert [numbers[np.equal(colour["dots"], k)].tolist() for k in range(3)] == [
        [1, 4, 6, 10, 13, 17],
        [2, 3, 7, 8, 9, 15],
        [5, 11, 12, 14, 16],
    ]
    assert colour["scores"][0] == "0.108"


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_every_share_in_a_calculation_counts_the_rows_that_it_lights(algorithm):
    root = report(treeviz.grow(mixed_data(1, 60, gaps=0.15), algorithm))
    for split in root.best_splits.values():
        scene = rows.scene(root, split, rows.Purpose.CALCULATION)
        branches, classes = np.array(scene["splits"][split.feature]["dots"]), np.array(scene["dots"]["inks"])

        def lit(name, branches=branches, classes=classes):
            branch, label = name.split(":")
            kinds = {"all": branches >= -1, "known": branches >= 0, "missing": branches < 0}
            takes = kinds[branch] if branch in kinds else branches == int(branch)
            return int((takes & (classes == int(label) if label else True)).sum())

        page = as_html(arithmetic(root, split), is_linked=True)
        shares = re.findall(r'data-counts="(\S+) (\S+)"><span>(\d+)</span><span>(\d+)<', page)
        cells = re.findall(r'<td class="tv-number" tabindex="0" data-counts="(\S+)">(\d+)<', page)
        assert len(shares) == page.count('class="tv-fraction" tabindex') > 5 and len(cells) >= 12
        assert all((lit(top), lit(bottom)) == (int(part), int(whole)) for top, bottom, part, whole in shares)
        assert all(lit(name) == int(count) for name, count in cells)


@pytest.mark.parametrize("algorithm", ["cart", "j48"])
@pytest.mark.parametrize("seed", range(3))
def test_a_dot_lies_on_its_own_side_of_the_line(algorithm, seed):
    root = report(treeviz.grow(mixed_data(seed, 200, gaps=0.1), algorithm))
    for split in (split for split in root.best_splits.values() if split.branches == 2):
        scene = rows.scene(root, split, rows.Purpose.CUT)
        axis, shown = scene["axes"][split.feature], scene["splits"][split.feature]
        (line,) = shown["lines"]
        for place, branch in zip(axis["dots"], shown["dots"], strict=True):
            assert (
                place > axis["end"] if branch < 0 else line - 1 <= place <= axis["end"] if branch else place <= line + 1
            )


def test_each_dot_lies_in_a_region_of_the_class_that_scikit_learn_gives_it():
    moons = treeviz.load("moons")
    x, y = moons.frame[["x1", "x2"]], moons.frame["moon"]
    root = report(treeviz.grow(moons, max_depth=2))
    scene = rows.scene(root, root.node.split, rows.Purpose.SCORES)
    colours = {ink["name"]: ink["colour"] for ink in scene["inks"]}
    predicted = DecisionTreeClassifier(max_depth=2).fit(x, y).predict(x)
    for across, up, label in zip(scene["axes"][0]["dots"], scene["axes"][1]["dots"], predicted, strict=True):
        boxes = ((each["colour"], box) for each in scene["regions"]["0 1"] for box in each["boxes"])
        assert {colour for colour, (a, b, c, d) in boxes if a <= across <= b and c <= up <= d} == {colours[label]}


def test_two_axes_get_no_regions_of_a_tree_that_asks_about_three_features():
    root = report(treeviz.grow(treeviz.load("wine"), max_depth=3))
    assert rows.scene(root, root.node.split, rows.Purpose.SCORES)["regions"] == {}


@pytest.mark.parametrize(
    "values", [[-1.7e308, 0, 1e308, 1.7e308], [1e-320, 2e-320, 3e-320, 5e-320], [1e15, 1e15 + 1, 1e15 + 2, 1e15 + 4]]
)
@pytest.mark.parametrize("y", [list("ppqq"), [1e300, 1e300, -1e300, 2.5]])
def test_extreme_numbers_give_a_scene_that_a_browser_can_read(values, y):
    task = "classification" if y[0] == "p" else "regression"
    tree = treeviz.grow(treeviz.load(pd.DataFrame({"x": values, "y": y}), "y", task, ignore=[]))
    root = report(tree)
    scene = rows.scene(root, root.node.split, rows.Purpose.SCORES)
    json.dumps(
        [scene, rows.control(root, root.node.split, True), film_scenes.scene(film_of(tree), (0,))], allow_nan=False
    )
    assert scene["axes"][0]["dots"] == sorted(set(scene["axes"][0]["dots"]))


def test_the_counts_of_a_branch_add_up_however_many_classes_there_are():
    root = report(treeviz.grow(mixed_data(0, 200, classes=8), max_depth=1))
    for cut in rows.control(root, root.best_splits[0], True)["sweep"]["cuts"]:
        assert [sum(map(int, each["counts"])) for each in cut["branches"]] == [
            int(each["text"].split()[0]) for each in cut["branches"]
        ]


def test_the_loan_film_takes_the_books_steps():
    film = film_of(treeviz.grow(LOAN, "id3"))
    lines = listing.listing_of(film.tree.recipe).lines
    seen = [(frame.node, lines[film_texts.lines_at_work(film, frame)[0]].split()[:2]) for frame in film.frames]
    split, pure = [["splits", "="], ["split", "="], ["return", "split.feature,"]], ["if", "is_pure(D):"]
    assert seen[1:] == [*((0, each) for each in split), *((1, each) for each in split), (3, pure), (4, pure), (2, pure)]
    marks = film_scenes.marks(film)
    assert (marks[3].pending, marks[3].hidden, marks[9].pending) == ({1, 2}, {3, 4}, set())
    assert sorted(marks[3].runners) == [(1, 0)] * 6 + [(1, 1)] * 3 + [(2, 1)] * 6


@pytest.mark.parametrize("algorithm", [name for name, recipe in RECIPES.items() if not recipe.merges])
def test_every_algorithm_of_the_books_has_a_line_for_each_beat(algorithm):
    found = listing.listing_of(RECIPES[algorithm])
    stops = (listing.STOPS[reason] for reason in (Reason.PURE, Reason.DEPTH, Reason.NO_SPLIT))
    firsts = [
        found.at_work(start)[0] for start in (listing.START, *stops, listing.SCORE, listing.CHOOSE, listing.DIVIDE)
    ]
    assert len(set(firsts)) == len(firsts) and found.at_work(listing.START) == [0]


def test_a_film_goes_depth_first_or_best_first():
    wine = treeviz.load("wine")
    deep, best = (film_of(treeviz.grow(wine, **size)) for size in ({"max_depth": 3}, {"max_leaf_nodes": 6}))
    assert [frame.node for frame in deep.frames if frame.beat is Beat.DIVIDE] == [0, 1, 3, 4, 2, 5, 6]
    for step in range(1, 6):
        assert best.so_far(step).fingerprint == treeviz.grow(wine, max_leaf_nodes=step + 1)._tree.fingerprint


def test_the_film_of_a_large_tree_says_where_it_ends():
    film = film_of(treeviz.grow(treeviz.load("diabetes")))
    assert f"The film ends after {MAX_SPLITS} splits." in str(film_texts.caption(film, film.frames[-1]))


def assert_regions_predict(tree, regions, axes, points):
    colours = [ink["colour"] for ink in rows.inks(tree._tree.schema)]
    for x, y, label in zip(*axes, tree.predict(points), strict=True):
        found = [each["colour"] for each in regions for x0, x1, y0, y1 in each["boxes"] if x0 < x < x1 and y0 < y < y1]
        assert found == [colours[tree._tree.schema.classes.index(label)]]


@pytest.mark.parametrize(("sample", "features"), [("xor", (0, 1)), ("loan", (1, 2))])
def test_each_dot_ends_in_the_region_of_its_prediction(sample, features):
    data = treeviz.load(sample)
    tree = treeviz.grow(data)
    scene = film_scenes.scene(film_of(tree), features)
    regions = [scene["regions"][number] for number in scene["frames"][-1]["regions"]]
    assert_regions_predict(tree, regions, [scene["axes"][feature]["dots"] for feature in features], data)


def test_a_split_on_a_third_feature_turns_the_axes_to_it():
    film = film_of(treeviz.grow(treeviz.load("wine"), max_depth=3))
    for frame, shown in zip(film.frames, film_scenes.scene(film, (11, 12))["frames"], strict=True):
        assert frame.beat is not Beat.DIVIDE or film.tree.nodes[frame.node].split.feature in shown["axes"]


def test_a_drawings_regions_are_its_trees_predictions():
    random = np.random.default_rng(0)
    points = [[*random.uniform(0, 10, 2).round(2).tolist(), label] for label in "CB" * 20]
    raw = drawing.read(drawing.as_file("classification", points), "classification")
    assert drawing.points_of(raw.frame) == points
    data = treeviz.Dataset(build(raw, Reading(), Roles()))
    tree, probes = treeviz.grow(data), random.uniform(0, 10, (200, 2))
    assert tree._tree.schema.classes == ("A", "B", "C")
    regions = sketch.regions(tree._tree, "classification")
    assert_regions_predict(tree, regions, probes.T * SIDE / 10, pd.DataFrame(probes, columns=["x1", "x2"]))


@pytest.mark.parametrize(
    ("method", "expected"),
    [  # Zhou's figures 4.6 and 4.7
        ("validation_pre", ["42.9% → 71.4% ✓", "71.4% → 57.1% ✂", "71.4% → 71.4% ✂"]),
        (
            "validation_post",
            ["42.9% → 57.1% ✂", "57.1% → 57.1% ✓", "57.1% → 57.1% ✓", "57.1% → 71.4% ✂", "71.4% → 42.9% ✓"],
        ),
    ],
)
def test_each_node_carries_its_validation_accuracy(method, expected):
    study = Study(State(View("watermelon", test=BOOK_SPLIT, root=4, prune=method)), private())
    full, validation = study.grow(study.recipe.unpruned).tree, study.parts.validation
    walk = Walk.step_by_step(METHODS[method](replace(full, recipe=study.recipe), validation))
    _, marks = pruning.marks(walk, 1, None, len(validation))
    assert [str(note.text) for note in marks[walk.last].notes.values()] == expected


def test_the_weakest_link_on_each_picture_is_scikit_learns_next_alpha():
    data = treeviz.load("iris")
    path = AlphaPath.of(treeviz.grow(data)._tree, False)
    peer = DecisionTreeClassifier(random_state=0).cost_complexity_pruning_path(
        data.frame[data.features], data.frame[data.target]
    )
    _, marks = pruning.marks(path.walk, 0, path, 0)
    for stop, alpha in enumerate(peer.ccp_alphas[1:]):
        inner = {note: float(note.text.split()[-1]) for note in marks[stop].notes.values() if note.tone != "faint"}
        assert min(inner.values()) == approx(alpha, rel=1e-3)
        assert [g for note, g in inner.items() if note.tone == "stressed"] == [min(inner.values())]


def test_a_large_tree_has_notes_only_on_the_splits_that_are_drawn():
    tree = treeviz.grow(treeviz.load("moons"))
    walk = Walk.step_by_step(pessimistic(tree._training, tree._tree, 0.25, False))
    drawn, marks = pruning.marks(walk, walk.last, None, 0)
    assert set(marks[walk.last].notes) == set(drawn.splits) < set(tree._tree.splits)
