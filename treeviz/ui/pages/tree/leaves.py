"""This tab lists the leaves in a table beside the tree, and offers their rows for download."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from treeviz.data.table import Table
from treeviz.data.vectorizing import decoded
from treeviz.draw.scenes.leaves import scene
from treeviz.engine.prediction import end_nodes, predict
from treeviz.engine.tree import Tree
from treeviz.explain.leaves import TOP, Leaves, recipe_for_top
from treeviz.export import printing
from treeviz.files.text import unique_names
from treeviz.files.writing import as_csv
from treeviz.messages import Text, joined, msg, tr
from treeviz.phrase.document import Block, Bullets, Heading, Paragraph
from treeviz.phrase.leaves import LeafWords
from treeviz.ui.pages.tree import picture
from treeviz.ui.server import session
from treeviz.ui.widgets import column_roles, components, controls, display, downloads, holdout
from treeviz.workspace.actions import table_actions, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived import captioning
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.state.captions import MAX_NAME_LENGTH
from treeviz.workspace.state.workspace import State

CONTROLS_HEIGHT, BUTTONS_HEIGHT = 48, 64  # pixels
MAX_PRINTED = 12


def rows_with_leaf(study: Study, below: int = 0) -> pd.DataFrame:
    """Return the rows that pass the node `below`, each with its end node, prediction, set and any segment name."""
    tree, parts, segments = study.tree, study.parts, study.leaves(study.grown).names
    added_titles = [tr("Node"), tr("Prediction"), tr("Set")]
    if segments:
        added_titles.append(tr("Segment"))
    titles = unique_names([*study.loaded.frame.columns, *added_titles])[0][-len(added_titles) :]

    def piece(rows: pd.DataFrame, part: Table, name: Text) -> pd.DataFrame:
        ends, predicted = end_nodes(tree, part.x), decoded(tree.schema.target, predict(tree, part.x))
        columns = ends, predicted.array, str(name), pd.Series(ends).map(segments).array
        added = dict(zip(titles, columns, strict=False))
        return rows.assign(**added)[np.isin(ends, tree.below(below))]

    sets = {msg("Training"): parts.training, msg("Validation"): parts.validation, msg("Test"): study.own_test}
    table_rows = pd.concat(piece(study.loaded.rows_of(part), part, name) for name, part in sets.items() if part)
    table_rows, file = table_rows.sort_index(kind="stable"), study.test_file
    if not (file and file.table):
        return table_rows
    tested = study.rows_of_test_file(file.table)
    tested = tested.loc[:, tested.columns.isin(study.loaded.frame.columns)]
    return pd.concat([table_rows, piece(tested, file.table, msg("Test"))], ignore_index=True)


def _downloads(study: Study, leaves: Leaves, selected: int) -> None:
    offer = partial(display.download, media_type="text/csv", type="tertiary")
    with st.container(horizontal=True, gap="small"):
        offer(msg("Table of leaves"), lambda: as_csv(LeafWords(leaves).spreadsheet()), "leaves.csv")
        offer(
            msg("Selected rows"),
            lambda: as_csv(rows_with_leaf(study, selected)),
            f"node-{selected}-rows.csv",
            disabled=not selected,
            help=tr("The rows of the leaf that you select, or of all the leaves below a split."),
        )
        offer(msg("All rows with their leaf"), lambda: as_csv(rows_with_leaf(study)), "rows-with-leaf.csv")


def _offer_more_leaves(study: Study, leaves: Leaves) -> None:
    """Offer a larger tree if Auto's, the smallest that predicts well, has too few segments to choose among."""
    if len(leaves.top) == TOP or not study.is_auto or study.is_shaped_by_hand or study.recipe != study.recipe.unpruned:
        return
    if recipe := study.cache.get(recipe_for_top, study.grown.training, study.positive):
        size, min_rows = recipe.max_leaf_nodes, recipe.min_samples_leaf
        title = msg(
            "Grow {size} leaves of {least} rows or more, for a top {count}", size=size, least=min_rows, count=TOP
        )
        controls.button(title, view_actions.for_this_table(msg("change the size"), leaves=size, min_leaf=min_rows))


def _name_segment(study: Study, tree: Tree, node: int, name: str) -> Action:
    """Return the action that names a leaf of the tree on screen, even if the tree changes before it is taken."""

    def apply(now: Study) -> State:
        return captioning.with_segment(now, captioning.segment_at(study, tree, node, name))

    return table_actions.on_table(study.view.data, Action(msg("name a segment"), apply))


def show(study: Study) -> None:
    leaves, selected, height = study.leaves(study.grown), study.selected(study.tree), picture.height(study)
    tree, ends = leaves.tree, leaves.ends

    def select(event: dict[str, int]) -> None:
        if event.get("node") in ends:
            session.update(node=event["node"])

    def name(event: dict[str, Any]) -> None:
        if event.get("tree") == tree.fingerprint and event.get("node") in ends:
            session.perform(_name_segment(study, tree, event["node"], str(event.get("name", ""))))

    with st.container(horizontal=True, vertical_alignment="center", key="inline"):
        column_roles.class_of_interest(study.schema, study.positive, width=270)
        holdout.offer(study)
    data = study.cache.render(scene, leaves) | {
        "selected": selected,
        "height": height - CONTROLS_HEIGHT - BUTTONS_HEIGHT,
    }
    naming = {"add": tr("Name it"), "change": tr("Rename"), "label": tr("Segment name"), "maxLength": MAX_NAME_LENGTH}
    data["naming"] = None if study.view.present else naming
    data["sort"] = study.view.sort
    components.mount("leaves", "leaves", data, action=select, named=name, sorted=lambda by: session.update(sort=by))
    with st.container():
        if not study.view.present:  # In a presentation, the table takes all the height.
            _offer_more_leaves(study, leaves)
    _downloads(study, leaves, selected)


def print_segments(study: Study) -> Printout:
    """Print the tree, the title and the finding, and then the highest leaves with their names, rules and figures."""
    words, title = LeafWords(study.leaves(study.grown)), captioning.title_of(study)
    blocks: list[Block] = [Heading(title)] if title else []
    blocks.append(Paragraph(words.headline))
    listed = list(dict.fromkeys([*words.leaves.top, *words.leaves.ranked]))
    for leaf in listed[:MAX_PRINTED]:
        name = words.name(leaf) or msg("Node {number}", number=leaf)
        blocks += [Heading(joined(filter(None, [words.rank(leaf), name]), " ")), Bullets(words.conditions(leaf))]
        blocks += [Paragraph(line, "aside") for line in words.lines(leaf)]
    if len(listed) > MAX_PRINTED:
        more = msg("Showing the highest {count:,} of {total:,} leaves.", count=MAX_PRINTED, total=len(listed))
        blocks.append(Paragraph(more, "aside"))
    figure = downloads.printed_tree(study, study.tree, keep=[study.selected(study.tree)])
    return Printout([figure, printing.blocks(blocks)])
