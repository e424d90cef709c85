"""A tree's vital figures, and the ways to take it along."""

from functools import partial

import streamlit as st

from treeviz.draw.picture import Picture
from treeviz.engine.tree import Reason, Tree
from treeviz.export.formats import EXPORTS
from treeviz.export.handouts import derivation
from treeviz.export.snippet import MOST_LISTED_ROWS, row_list, snippet
from treeviz.messages import Text, joined, msg, tr
from treeviz.phrase.numbers import leaf_count
from treeviz.phrase.targets import wording
from treeviz.ui import widgets
from treeviz.ui.study import Grown, Study


def is_cut_short(tree: Tree) -> bool:
    return any(node.reason == Reason.NODE_LIMIT for node in tree.nodes)


def figures(study: Study, tree: Tree) -> Text:
    parts, says = study.parts, wording(tree.schema)
    tables = {
        msg("training {measure} {score}", measure=says.score_name): parts.training,
        msg("validation {score}"): parts.validation,
        msg("test {score}"): parts.test,
    }
    scores = (name.given(score=says.score(study.score(tree, table))) for name, table in tables.items() if table)
    limit = [msg("growth stopped at the limit of {count:,} nodes", count=tree.recipe.max_nodes)] * is_cut_short(tree)
    return joined([leaf_count(tree.leaves), msg("depth {depth}", depth=tree.depth), *scores, *limit], " · ")


def _code(key: str, study: Study, grown: Grown) -> str:
    if grown.origin or study.edits or grown.tree.recipe.tie_choices or is_cut_short(grown.tree):
        return f'import treeviz\n\ntree = treeviz.open_tree("{key}.json")  # ' + tr("the JSON download above") + "\n"
    recipe, parts = grown.tree.recipe, study.parts
    source = study.upload.name if study.upload else study.view.data
    return snippet(source, study.language or "en", study.loaded, study.roles, recipe, parts.test, parts.validation)


def _parts(study: Study) -> None:
    for name, table in (("held_out", study.parts.test), ("validation", study.parts.validation)):
        if table and len(table) > MOST_LISTED_ROWS:
            widgets.download(widgets.label(f"{name}.txt"), partial(row_list, table), f"{name}.txt", "text/plain")


def menu(
    key: str, picture: Picture, study: Study | None = None, grown: Grown | None = None, is_small: bool = False
) -> None:
    """With the study and its rows, the handout and the code are offered too."""
    title, icon = (":material/download:", None) if is_small else (tr("Download"), ":material/download:")
    popover = st.popover(
        title, icon=icon, help=tr("Download") if is_small else None, key=f"{key}.downloads", on_change="rerun"
    )
    if not popover.open:
        return
    with popover, st.container(width=520):
        with st.container(horizontal=True):
            for extension, export in EXPORTS.items():
                widgets.download(export.title, partial(export.make, picture), f"{key}.{extension}", export.media_type)
        widgets.aside(msg("Pictures are folded as on screen. In the other files nothing is folded."))
        if study and grown:
            rows = study.rows(grown.training.table.positions)
            handout = partial(derivation, study.title, rows, grown.training, grown.tree)
            widgets.download(msg("Handout: every split worked out"), handout, f"{key}-handout.html", "text/html")
            st.code(_code(key, study, grown), wrap_lines=True)
            _parts(study)


def footer(key: str, study: Study, grown: Grown, picture: Picture) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.aside(figures(study, grown.tree))
        menu(key, picture, study, grown)
