"""Two or three trees on the same rows."""

from functools import partial

import numpy as np
import streamlit as st

from treeviz.data.samples import SAMPLES
from treeviz.data.vectorizing import decoded
from treeviz.draw import palette
from treeviz.draw.charts import evaluation
from treeviz.draw.marks import Marks, Note
from treeviz.engine.prediction import importances
from treeviz.engine.routing import rows_at
from treeviz.explain.comparison import whereabouts
from treeviz.messages import Text, amount, msg, tr
from treeviz.phrase import causes as why
from treeviz.phrase import comparison as texts
from treeviz.phrase import words
from treeviz.phrase.document import Paragraph
from treeviz.phrase.numbers import row_count
from treeviz.ui import actions, canvas, controls, framing, widgets
from treeviz.ui.actions import Action
from treeviz.ui.compared import DEPTHS, Compared, possible_rivals
from treeviz.ui.controls import pick
from treeviz.ui.framing import Framing, Room, Subject
from treeviz.ui.panels import downloads
from treeviz.ui.view import View

# Of the samples of numbers alone, only this one has the two criteria take different features at the root.
_ENTROPY_AGAINST_GINI = View(data="wine", algorithm="cart", criterion="entropy", depth=2, against=("cart",))
WIDTH, HEIGHTS = 1040, (420, 530)
MOST_DIFFERENCES = 30
BRANCHES_KEPT = 3


def _first_cause(compared: Compared) -> Text:
    """Two rivals may have two, which are told below the pictures."""
    causes = compared.causes(compared.found.differences[0]) if compared.found.differences else []
    verdicts = {why.verdict_on(found, [each.training.recipe for _, each in pair]) for found, *pair in causes}
    return verdicts.pop() if len(verdicts) == 1 else ""


def _other_count(compared: Compared) -> tuple[Text, str, tuple[str, ...]]:
    """The title and the icon of the button that adds or removes a third tree, and the rivals that it gives."""
    if len(compared.rivals) > 1:
        return msg("Only two"), "remove", (compared.rivals[0],)
    taken = (*compared.rivals, compared.study.recipe.algorithm)
    third = next((name for name in possible_rivals(compared.study) if name not in taken), "cart:2")
    return msg("Add a third"), "add", (*compared.rivals, third)


def headline(compared: Compared) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="compared"):
        widgets.lead(texts.headline([each.tree for each in compared.grown], compared.found, _first_cause(compared)))
        with st.container(width=165, key="offstage-examples"):
            hint = tr("On {table}, with all else equal", table=SAMPLES[_ENTROPY_AGAINST_GINI.data].title)
            example, (title, icon, rivals) = actions.open_example(_ENTROPY_AGAINST_GINI), _other_count(compared)
            controls.button(msg("Entropy against Gini"), example, help=hint, icon=":material/balance:", type="tertiary")
            controls.button(title, actions.change_view(against=rivals), icon=f":material/{icon}:", type="tertiary")


def _rival_controls(compared: Compared, position: int) -> None:
    chosen = compared.rivals  # alone, since the callbacks would keep the trees' rows in memory
    name, _, depth = chosen[position].partition(":")

    def change(name: str, depth: str) -> Action:
        rivals = list(chosen)
        rivals[position] = f"{name}:{depth}".removesuffix(":")
        return actions.change_view(against=tuple(rivals))

    letter = texts.LETTERS[position + 1]
    names = {
        key: words.titled(letter, words.recipe_name(recipe)) for key, recipe in possible_rivals(compared.study).items()
    }
    pick(
        msg("Criterion of {tree}", tree=letter), names, name, partial(change, depth=depth), label_visibility="collapsed"
    )
    pick(
        msg("Depth of {tree}", tree=letter),
        DEPTHS,
        depth,
        partial(change, name),
        label_visibility="collapsed",
        width=125,
    )


def _marks(compared: Compared, position: int) -> Marks:
    """Another tree's selection shows as the same node here or, failing that, as the ways that its rows take."""
    found, tree = compared.found, compared.grown[position].tree
    difference = [place[position] for place in found.differences]
    shown = compared.place[position] if compared.place else None
    if not compared.selected:
        return Marks(shown, difference=difference, muted=[place[position] for place in found.shared if difference])
    own, index = compared.selected
    twins = (place[position] for place in found.places if place[own] == index)
    if (twin := index if own == position else next(twins, None)) is not None:
        return Marks(twin, difference=difference)
    layer = compared.study.report(compared.grown[own], index).layer
    counts = whereabouts(layer, compared.study.parts.training, tree)
    ends = {k: count for k, count in counts.items() if not tree.nodes[k].children}
    leaves = {k: Note(msg("{count} of them", count=amount(count, 1)), "stressed") for k, count in ends.items()}
    return Marks(lit=counts, difference=difference, notes=leaves, focus=max(leaves, key=counts.__getitem__, default=0))


def _framed(compared: Compared, subjects: list[Subject]) -> tuple[Room, Framing]:
    """The lower room leaves the reasons in view. The taller is for trees that need it to show their counts."""
    low, tall = (Room(WIDTH // len(subjects), height) for height in HEIGHTS)

    def frame(room: Room) -> Framing:
        return framing.frame(compared.study.memory, room, *subjects)

    def holds(room: Room) -> bool:
        framed = frame(room)
        return framed.budget is None and framed.layout.density.has_count and not framed.layout.is_list

    room = low if holds(tall) and holds(low) else tall  # so that large trees, which take long, are framed only once
    return room, frame(room)


def _select(start: int, index: int) -> Action:
    return actions.change_view(node=start + index)


def _subject(compared: Compared, position: int) -> Subject:
    """Keep the first difference in view, with the branches that show it."""
    found, grown = compared.found, compared.grown[position]
    first = found.differences[0][position] if found.differences else 0
    subject = canvas.subject(grown.tree, grown.training, (first, *grown.tree.nodes[first].children[:BRANCHES_KEPT]))
    return subject._replace(twins=tuple(place[position] for place in found.places))


def pictures(compared: Compared) -> None:
    subjects = [_subject(compared, position) for position in range(len(compared.grown))]
    (room, framed), columns = _framed(compared, subjects), st.columns(len(subjects), gap="xsmall")
    for position, (grown, column) in enumerate(zip(compared.grown, columns, strict=True)):
        top = column.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False)
        key, select = f"tree-{texts.LETTERS[position]}", partial(_select, compared.starts[position])
        marks, keep = _marks(compared, position), framed.keeps[position]
        with column:
            picture = canvas.show(
                key, grown.tree, room, marks, select, details=grown.training, keep=keep, slot=position, framed=framed
            )
        with top:
            if position:
                _rival_controls(compared, position - 1)
            else:
                widgets.show(Paragraph(compared.names[0]))
            downloads.menu(key, picture, compared.study, grown, is_small=True)


def reasons(compared: Compared) -> None:
    place, tree = compared.place, compared.grown[0].tree
    if place is None:
        widgets.aside(msg("They have the same splits and divide the rows alike, so there is nothing to explain."))
        return
    causes, scores = st.columns([3, 2], gap="medium")
    with causes:
        widgets.show(*(block for each in compared.causes(place) for block in why.explanation(*each)))
    with scores:
        names = {
            k: msg("≠ {place} (node {number})", place=words.place(tree, each[0]), number=each[0])
            for k, each in enumerate(compared.found.differences)
            if k < MOST_DIFFERENCES or each == place
        }
        if len(names) > 1:
            shown, go_to = compared.found.differences.index(place), lambda k: actions.change_view(step=k, node=None)
            pick(msg("Where they differ"), names, shown, go_to, label_visibility="collapsed")
        widgets.show(*why.cross_scores(compared.reports(place)))


def scoreboard(compared: Compared) -> None:
    study, trees = compared.study, [each.tree for each in compared.grown]
    is_chosen = [each.origin or each.tree.recipe != each.tree.recipe.unguided for each in compared.grown]
    folds = [None if chosen else study.folds(tree.recipe) for chosen, tree in zip(is_chosen, trees, strict=True)]
    training = [study.score(tree, study.parts.training) for tree in trees]
    widgets.show(
        texts.scoreboard(compared.names, trees, training, folds), Paragraph(texts.conclusion(folds, compared.found))
    )
    widgets.aside(msg("Cross-validation uses five folds. ± is the standard deviation between them."))
    widgets.sampling_note()


def importance(compared: Compared) -> None:
    series = {
        name: (
            compared.study.memory.recall(importances, each.tree),
            palette.criterion_colour(each.tree.recipe.measure, each.tree.recipe.by_ratio),
        )
        for name, each in zip(compared.names, compared.grown, strict=True)
    }
    widgets.plot(evaluation.importances(compared.study.schema, series), "importances")


def disagreements(compared: Compared) -> None:
    study, differs = compared.study, np.flatnonzero(compared.found.differs)
    if not len(differs):
        widgets.aside(msg("The trees make the same prediction for every row."))
        return
    if compared.selected:
        position, index = compared.selected
        tree = compared.grown[position].tree
        differs = np.intersect1d(differs, rows_at(tree, study.loaded.table.x, index).rows)
        rows = row_count(compared.found.copies[differs].sum())
        said = msg("{place} in {tree}, they disagree on {rows}.", tree=texts.LETTERS[position], rows=rows)
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.aside(said.given(place=words.place_title(tree, index, 120)))
            controls.button(msg("Show all"), actions.change_view(node=None), type="tertiary")
    frame = study.loaded.frame.iloc[differs]
    for position, predicted in enumerate(compared.found.predictions):
        frame.insert(
            position,
            " " + tr("{tree} predicts", tree=texts.LETTERS[position]),
            decoded(study.schema.target, predicted[differs]).array,
        )
    if len(frame):
        widgets.rows(frame, "disagreements")
