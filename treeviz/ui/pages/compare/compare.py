"""The Compare page shows two or three trees that were grown on the same rows."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from treeviz.data.samples import SAMPLES
from treeviz.data.vectorizing import decoded
from treeviz.draw import palette, ranking
from treeviz.draw.charts import evaluation
from treeviz.draw.charts.base import Figure
from treeviz.draw.marks import Marks, Note
from treeviz.engine.prediction import importances
from treeviz.engine.routing import rows_reaching
from treeviz.explain.comparison import rows_passing
from treeviz.export import printing
from treeviz.messages import Text, amount, joined, msg, tr
from treeviz.phrase import causes as why
from treeviz.phrase import comparison as texts
from treeviz.phrase import words
from treeviz.phrase.comparison import LETTERS
from treeviz.phrase.document import Heading, Paragraph
from treeviz.phrase.numbers import row_count
from treeviz.ui.pages import entries
from treeviz.ui.pages.entries import Page
from treeviz.ui.widgets import canvas, controls, display, downloads
from treeviz.workspace.actions import table_actions, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived import framing
from treeviz.workspace.derived.compared import DEPTHS, Compared, Pair, Twins, compared_trees, rival_titles
from treeviz.workspace.derived.framing import Space, TreeToDraw
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.state.url import to_query
from treeviz.workspace.state.view import View

# Among the all-numeric samples, only this one makes the two criteria choose different features at the root.
_ENTROPY_AGAINST_GINI = View(data="wine", algorithm="cart", criterion="entropy", depth=2, against=("cart",))
# Here each criterion gives another tree, and all three are small enough to stand side by side.
_DISAGREEMENT = View(data="watermelon3", depth=2, against=("c45", "cart"))
WIDTH, HEIGHT = 1040, 420
MAX_RANKED, MAX_LISTED, MAX_BRANCHES_KEPT = 4, 30, 3


def _go_to_difference(difference: int) -> Action:
    return view_actions.change_view(step=difference, node=None)


def _pair_title(pair: Pair, sign: str = "≠") -> str:
    return f" {sign} ".join(LETTERS[position] for position in pair)


def _pair_buttons(compared: Compared) -> None:
    """Draw a button for each pair of trees that names the cause of their first difference and goes to it."""
    for pair, comparison in compared.pairs.items():
        title, twins = _pair_title(pair, "="), compared.first_difference(pair)
        if twins:
            title = str(words.titled(_pair_title(pair), why.name_of(compared.cause(twins, pair))))
        go_to, hint = (
            _go_to_difference(compared.differences.index(twins) if twins else 0),
            str(texts.disagreement(comparison)),
        )
        controls.button(title, go_to, type="tertiary", disabled=not twins, help=hint if twins else None)


def _headline(compared: Compared) -> None:
    study, rivals, differences = compared.study, compared.rivals, compared.differences
    cause = why.verdict_on(compared.cause(differences[0], (0, 1))) if differences and len(rivals) == 1 else ""
    with st.container(horizontal=True, vertical_alignment="center", key="compared"):
        with st.container(key="verdicts"):
            display.lead(texts.headline(study.tree, compared.comparison, cause))
            if differences and len(rivals) > 1:
                with st.container(horizontal=True):
                    _pair_buttons(compared)
        if not differences:
            display.offer_example(msg("Criteria do not always agree."), _DISAGREEMENT)
        with st.container(width=165, key="offstage-examples"):
            if not (study.view.lesson or to_query(_ENTROPY_AGAINST_GINI).items() <= to_query(study.view).items()):
                hint = tr("On {table}, with all else equal", table=SAMPLES[_ENTROPY_AGAINST_GINI.data].title)
                title, example = msg("Entropy against Gini"), table_actions.open_example(_ENTROPY_AGAINST_GINI)
                controls.button(title, example, help=hint, icon=":material/balance:", type="tertiary")
            title, icon, against = msg("Only two"), ":material/remove:", rivals[1:]
            if len(rivals) == 1:  # The third tree goes between the two, where its ranking already is.
                title, icon, against = msg("Add a third"), ":material/add:", [compared.third, *rivals]
            controls.button(title, view_actions.change_view(against=tuple(against)), icon=icon, type="tertiary")


def _rankings(compared: Compared) -> None:
    with st.container(key="ranked"):
        display.show(texts.ranked_at(compared.report(compared.focus), MAX_RANKED))
        st.html(ranking.as_html(compared.rankings(), MAX_RANKED))


def _rival_controls(compared: Compared, position: int) -> None:
    # The callbacks must not refer to `compared`, which would keep the trees' rows in memory.
    chosen, letter = compared.rivals, LETTERS[position + 1]
    name, _, depth = chosen[position].partition(":")

    def change(name: str, depth: str) -> Action:
        rival = f"{name}:{depth}".removesuffix(":")
        return view_actions.change_view(against=(*chosen[:position], rival, *chosen[position + 1 :]))

    pick = partial(controls.pick, label_visibility="collapsed")
    names = {key: words.titled(letter, title) for key, title in rival_titles(compared.study).items()}
    pick(msg("Criterion of {tree}", tree=letter), names, name, partial(change, depth=depth))
    pick(msg("Depth of {tree}", tree=letter), DEPTHS, depth, partial(change, name), width=125)


def _marks(compared: Compared, position: int) -> Marks:
    """Return the marks of the tree at this position: its differences from the others, and the selection.

    A node selected in another tree shows as the same node here or, if this tree has no such node, as the paths that its
    rows take.
    """
    tree = compared.grown[position].tree
    unlike: dict[int, list[str]] = {}  # For each node, this lists the letters of the trees that differ there.
    for pair, comparison in compared.pairs.items():
        if position in pair:
            side = pair.index(position)
            for place in comparison.differences:
                unlike.setdefault(place[side], []).append(LETTERS[pair[1 - side]])
    notes = {k: Note(joined(["≠", joined(letters)], " ")) for k, letters in unlike.items() if len(compared.grown) > 2}
    marks = Marks(compared.difference.get(position), difference=list(unlike), notes=notes)
    if not compared.selected:
        return replace(marks, muted=[place[position] for place in compared.comparison.shared if unlike])
    if position in compared.focus:
        return replace(marks, selected=compared.focus[position])
    counts = rows_passing(compared.report(compared.focus).frontier, compared.study.parts.training, tree)
    ends = {k: count for k, count in counts.items() if not tree.nodes[k].children}
    notes |= {k: Note(msg("{count} of them", count=amount(count, 1)), "stressed") for k, count in ends.items()}
    return Marks(lit=counts, difference=list(unlike), notes=notes, focus=max(ends, key=counts.__getitem__, default=0))


def _select(start: int, index: int) -> Action:
    return view_actions.change_view(node=start + index)


def _subject(compared: Compared, position: int) -> TreeToDraw:
    """Describe one tree for framing, so that its first difference from each other tree stays in view."""
    grown = compared.grown[position]
    firsts = [compared.first_difference(pair).get(position, 0) for pair in compared.pairs if position in pair]
    keep = (k for first in firsts for k in (first, *grown.tree.nodes[first].children[:MAX_BRANCHES_KEPT]))
    subject = canvas.subject(grown.tree, grown.training, keep)
    return subject._replace(twins=tuple(place[position] for place in compared.comparison.places))


def _pictures(compared: Compared) -> None:
    if not compared.study.view.lesson:  # A slide's text takes this space, so `reasons` then shows the rankings.
        _rankings(compared)
    subjects = [_subject(compared, position) for position in range(len(compared.grown))]
    space, columns = Space(WIDTH // len(subjects), HEIGHT), st.columns(len(subjects), gap="xsmall")
    framed = framing.frame(compared.study.cache, space, *subjects)
    for position, (grown, column) in enumerate(zip(compared.grown, columns, strict=True)):
        top = column.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False)
        key, select = f"tree-{LETTERS[position]}", partial(_select, compared.starts[position])
        with column:
            picture = canvas.show(
                key,
                grown.tree,
                space,
                _marks(compared, position),
                select,
                details=grown.training,
                keep=framed.keeps[position],
                slot=position,
                framed=framed,
            )
        with top:
            if position:
                _rival_controls(compared, position - 1)
            else:
                display.show(Paragraph(compared.names[0]))
            downloads.menu(key, picture, compared.study, grown, is_small=True)


def _difference_title(compared: Compared, twins: Twins) -> Text:
    here, pairs = compared.report(twins), joined(map(_pair_title, compared.differing_pairs(twins)))
    return msg("{pairs} {place} (node {k})", pairs=pairs, place=words.place(here.tree, here.index), k=here.index)


def reasons(study: Study) -> None:
    """Explain why the trees differ at the chosen node."""
    compared = compared_trees(study)
    twins, differences = compared.difference, compared.differences
    if compared.study.view.lesson:
        _rankings(compared)
    if not twins:
        display.aside(msg("They have the same splits and divide the rows alike, so there is nothing to explain."))
        return
    if len(differences) > 1:
        shown = differences.index(twins)
        names = {
            k: _difference_title(compared, each) for k, each in enumerate(differences) if k < MAX_LISTED or k == shown
        }
        controls.pick(msg("Where they differ"), names, shown, _go_to_difference, label_visibility="collapsed")
    for pair in compared.differing_pairs(twins):
        first, second = ((LETTERS[position], compared.report(twins, position)) for position in pair)
        display.show(Heading(_pair_title(pair)), *why.explanation(compared.cause(twins, pair), first, second))


def scoreboard(study: Study) -> None:
    """Show each tree's training and cross-validated scores."""
    compared = compared_trees(study)
    trees = [each.tree for each in compared.grown]
    folds = [None if study.is_by_hand and not k else study.folds(tree.recipe) for k, tree in enumerate(trees)]
    training = [study.score(tree, study.parts.training) for tree in trees]
    display.show(texts.scoreboard(compared.names, trees, training, folds), Paragraph(texts.conclusion(folds)))
    display.aside(msg("Cross-validation uses five folds. ± is the standard deviation between them."))
    display.sampling_note()


def _importances(study: Study) -> Figure:
    compared = compared_trees(study)
    series = {}
    for name, grown in zip(compared.names, compared.grown, strict=True):
        colour = palette.criterion_colour(grown.tree.recipe.measure, grown.tree.recipe.by_ratio)
        series[name] = compared.study.cache.get(importances, grown.tree), colour
    return evaluation.importances(compared.study.schema, series)


def importance(study: Study) -> None:
    display.plot(_importances(study), "importances")


def disagreements(study: Study) -> None:
    """List the rows for which the trees predict differently."""
    compared = compared_trees(study)
    differs = np.flatnonzero(compared.comparison.differs)
    if not len(differs):
        display.aside(msg("The trees make the same prediction for every row."))
        return
    if compared.selected:
        position, index = compared.selected
        tree = compared.grown[position].tree
        differs = np.intersect1d(differs, rows_reaching(tree, study.loaded.table.x, index).rows)
        rows = row_count(compared.comparison.copies[differs].sum())
        sentence = msg("{place} in {tree}, they disagree on {rows}.", tree=LETTERS[position], rows=rows)
        with st.container(horizontal=True, vertical_alignment="center"):
            display.aside(sentence.given(place=words.place_title(tree, index, 120)))
            controls.button(msg("Show all"), view_actions.change_view(node=None), type="tertiary")
    frame = study.loaded.frame.iloc[differs]
    for position, predicted in enumerate(compared.comparison.predictions):
        title = " " + tr("{tree} predicts", tree=LETTERS[position])
        frame.insert(position, title, decoded(study.schema.target, predicted[differs]).array)
    if len(frame):
        display.rows(frame, "disagreements")


def layout(study: Study, page: Page) -> None:
    compared = compared_trees(study)
    _headline(compared)
    _pictures(compared)
    with st.container(key="below-trees"):
        entries.under_headline(study, page)


def print_trees(study: Study) -> Printout:
    compared = compared_trees(study)
    titles = [printing.blocks([Heading(name)]) for name in compared.names]
    figures = [downloads.printed_tree(study, grown.tree) for grown in compared.grown]
    return Printout(list(map(printing.together, titles, figures)))


def print_importance(study: Study) -> Printout:
    return Printout(print_trees(study).parts, [_importances(study)])
