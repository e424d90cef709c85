"""Each slide's claims, worked out by the engine on its view."""

import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from driver import printed
from helpers import nodes
from scipy.stats import chi2_contingency
from xgboost import XGBRegressor

import treeviz
from treeviz.engine.progress import silent
from treeviz.explain.impurity_curves import Chord, Curves
from treeviz.explain.results import Results
from treeviz.explain.size_curves import size_curve
from treeviz.phrase.document import as_text
from treeviz.phrase.report import explanation
from treeviz.teach.lectures import Lecture
from treeviz.teach.lessons import LESSONS
from treeviz.workspace.derived.cache import private
from treeviz.workspace.derived.quizzing import quiz_of
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import covers, lecturing
from treeviz.workspace.state.url import to_query
from treeviz.workspace.state.workspace import State


def opened(study):
    data = treeviz.Dataset(study.loaded)
    return data, treeviz.grow(data, study.recipe.algorithm, rows=study.parts.training.positions, **study.arguments)


def intro(study):
    data, tree = opened(study)
    counts, applicant = (
        data.frame[data.target].value_counts(),
        data.frame.iloc[[at(LESSONS["intro"].slides[1]).view.row - 1]],
    )
    assert applicant[["Owns a house", "Has a job"]].to_numpy().tolist() == [["no", "yes"]] and tree.score(data) == 1
    assert [tree.predict(applicant.assign(**{"Has a job": job})).item() for job in ("yes", "no")] == ["yes", "no"]
    return [f"{counts['yes']} got one and {counts['no']} did not", f"Just {len(tree._tree.splits)} questions"]


def entropy(study):
    bits = [float(Curves().impurity("entropy", mix)) for mix in (study.view.mix, [1] * 4, [1] * 6, (9, 1))]
    return [f"takes {bits[0]:g} bit", f"options {bits[1]:g} bits", f"die {bits[2]:.3f}", f"already: {bits[3]:.3f}"]


def id3(study):
    data, tree = opened(study)
    assert [node["feature"] for node in nodes(tree)[:2]] == ["Owns a house", "Has a job"] and tree.score(data) == 1
    gain = treeviz.gains(data)["gain"].max()
    return [f"gains {gain:.3f} of the {tree._tree.impurity(0):.3f}", f"remaining {tree._tree.impurity(1):.3f}"]


def identifier(study):
    data, tree = opened(study)
    assert nodes(tree)[0]["feature"] == nodes(treeviz.grow(data, "c45"))[0]["feature"] == "Day"
    gain, ratio = (treeviz.gains(data)[column] for column in ("gain", "gain_ratio"))
    return [f"all {gain['Day']:.3f}", f"Day to {ratio['Day']:.3f}", f"Outlook has {ratio['Outlook']:.3f}"]


def gini(study):
    data, tree = opened(study)
    loan = treeviz.load("loan")
    labels = loan.frame[loan.target].to_numpy()
    assert str(treeviz.grow(loan, "id3")) == str(treeviz.grow(loan, "cart"))
    roots = nodes(tree)[0]["feature"], nodes(treeviz.grow(data, *study.view.against))[0]["feature"]
    return [f"{np.mean(labels[:, None] != labels):.3f} on the loan", " and ".join(roots)]


def misclassification(_):
    by_gini, by_error = (Chord(measure, 0.1, 0.4, 0.5).gain for measure in ("gini", "misclassification"))
    return [f"Gini falls by {by_gini:.3f}", f"rate falls by {by_error:.3f}"]


def threshold(study):
    data, tree = opened(study)
    root, as_categories = nodes(tree)[0], treeviz.load("iris", categorical=["petal length"])
    gains = [treeviz.gains(each).at["petal length", "gain"] for each in (data, as_categories)]
    branches = len(nodes(treeviz.grow(as_categories, "id3"))[0]["children"])
    return [f"{root['feature']} ≤ {root['threshold']} gains {gains[0]:.3f}", f"gain {gains[1]:.3f}", f"{branches} tiny"]


def xor(study):
    data, tree = opened(study)
    assert len(nodes(treeviz.grow(data, "id3", min_gain=0.01))) == 1
    return [f"gains {treeviz.gains(data)['gain'].max():.3f}", f"gets to {tree.score(data):.0%}"]


def gaps(study):
    data, tree = opened(study)
    shares = [f"{node['weight'] / 17 * 15:.0f}/15" for node in nodes(tree)[1:4]]
    assert data.frame["Texture"].isna().sum() == 2
    return ["{}, {} and {}".format(*shares), f"leaves {treeviz.gains(data).at['Texture', 'gain']:.3f}"]


def overfitting(study):
    curve = size_curve("depth", study.recipe, study.parts.training, study.repeatable, None, study.view.seed, silent)
    assert list(curve.training) == sorted(curve.training, reverse=True)
    return [f"falls to {curve.training[-1]:.0%}", f"depth {curve.best}, with {curve.validated[curve.best]:.0%}"]


def instability(study):
    before, after = opened(study)[0].frame, opened(study)[0].frame
    after.loc[11, "Owns a house"] = "no"
    x = before.iloc[:, :-1].drop_duplicates()
    every_applicant = (
        pd.MultiIndex.from_product([x[name].unique() for name in x]).to_frame(index=False).set_axis(x.columns, axis=1)
    )

    def movement(model):
        old, new = (model.fit(f.iloc[:, :-1], f.iloc[:, -1]).predict_proba(every_applicant) for f in (before, after))
        return np.abs(new - old).max()

    assert (
        movement(treeviz.ForestClassifier(algorithm="id3", random_state=0))
        < movement(treeviz.TreeClassifier("id3")) / 2
    )
    return [f"splits on {nodes(treeviz.grow(treeviz.load(after), 'id3'))[0]['feature']}"]


def rare(study):
    plain, balanced = (
        Results.of(opened(each)[1]._tree, each.parts.training, each.parts.test)
        for each in (study, study.varied(balanced=True))
    )
    assert not plain.predicted.any() and balanced.confusion[0, 1] > 0
    found, faults = plain.confusion[1, 1], plain.confusion[1].sum()
    share = f"faulty ({study.loaded.table.y.mean():.0%})"
    return [
        share,
        f"accuracy of {plain.score:.0%}",
        f"finds {found} of the {faults}",
        f"finds {balanced.confusion[1, 1]},",
    ]


def costs(study):
    data, test = opened(study)[0], study.loaded.rows_of(study.parts.test)
    tree = treeviz.grow(data, max_depth=2, rows=study.parts.training.positions, costs={("faulty", "sound"): 10})
    wrong = test["state"][tree.predict(test) != test["state"]]
    faults = (test["state"] == "faulty").sum()
    return [
        f"an accuracy of {1 - faults / len(test):.0%}, and costs {10 * faults}.",
        f"only {1 - len(wrong) / len(test):.1%}, but it costs {wrong.map({'faulty': 10, 'sound': 1}).sum()}.",
    ]


def chance(study):
    data, _ = opened(study)
    found = chi2_contingency(pd.crosstab(data.frame["Patrons"], data.frame[data.target]))
    assert [node.get("feature") for node in nodes(treeviz.grow(data, "id3", prune="chi_squared"))] == [
        "Patrons",
        *[None] * 3,
    ]
    return [f"from that: {found.statistic:.3f}", f"probability of {found.pvalue:.3f}"]


def staircase(study):
    data, tree = opened(study)
    assert tree.predict(pd.DataFrame({"x": [data.frame["x"].max(), 10, 1000]})).nunique() == 1
    return [f"depth {tree._tree.depth} gives {tree.predict(data).nunique()} steps"]


def xgboost(study):
    frame = study.loaded.frame
    peer = XGBRegressor(n_estimators=1, tree_method="exact").fit(frame[["x"]], frame["y"])
    root = json.loads(peer.get_booster().save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"][0]
    return [f"The cut at {root['split_conditions'][0]:g} raises that score by {root['loss_changes'][0]:.2f}"]


def at(slide):
    return Study(lecturing.at_slide(State(), slide), private())


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_opens_with_what_the_engine_finds(name):
    first = LESSONS[name].slides[0]
    assert [claim for claim in globals()[name](at(first)) if claim not in str(first.text)] == []


@pytest.mark.parametrize("name", lecturing.SHIPPED)
def test_every_figure_of_a_slide_is_in_its_view_and_every_question_can_be_asked(name):
    slides = lecturing.SHIPPED[name].slides
    assert len(slides) > 2 and any(each.task for each in slides) and slides[-1].page == "practice"
    for slide in slides[name in LESSONS :]:
        study = at(slide)
        assert slide.query == to_query(study.view)
        if slide.page == "practice":
            assert len(quiz_of(study).questions) == len(study.view.ask)
        shown = printed(study, Lecture("", (replace(slide, text="", task=""),)))
        shown += as_text(explanation(report := study.report(study.grown, 0), list(report.best_splits.values())))
        assert 'tv-wrong"' not in shown
        figures = re.findall(r"\d+[./]\d+", re.sub(r"(?i)(example |exercise |figure |C)\d\.\d", "", str(slide.text)))
        assert [each for each in figures if each not in shown] == [], slide.title


def test_every_card_has_a_light_picture_of_its_own_without_words():
    pictures = [covers.pictures(name) for name in lecturing.SHIPPED]
    assert len(set(map(tuple, pictures))) == len(pictures)
    every = [svg for each in pictures for svg in each]
    assert sum(map(len, every)) < 150_000 and not any("nan" in svg for svg in every)
    assert all(len(root) and not "".join(root.itertext()).strip() for root in map(ElementTree.fromstring, every))


def test_the_dots_on_the_card_of_boosting_have_the_weights_of_li_hangs_example():
    (svg,) = covers.pictures("boosting")
    areas = np.array([float(dot.get("width")) ** 2 for dot in ElementTree.fromstring(svg).findall(".//{*}rect")])
    assert areas[10:20] / areas[10:20].sum() == pytest.approx([0.07143] * 6 + [0.16667] * 3 + [0.07143], abs=0.002)
