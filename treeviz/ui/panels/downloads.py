"""A tree's vital figures, and the ways to take it along."""

from functools import partial

import streamlit as st

from treeviz.data.labels import into
from treeviz.draw.drawing import NoGraphviz
from treeviz.draw.picture import NO_FONT, Picture
from treeviz.engine.tree import Reason, Tree
from treeviz.export.formats import EXPORTS
from treeviz.export.handouts import derivation
from treeviz.export.snippet import MOST_LISTED_ROWS, row_list, snippet
from treeviz.messages import ENGLISH, Text, joined, msg, tr
from treeviz.phrase import words
from treeviz.phrase.numbers import leaf_count
from treeviz.phrase.targets import wording
from treeviz.ui import components, widgets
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
    recipe, parts = grown.tree.recipe, study.parts
    if grown.origin or study.edits or recipe.tie_choices or recipe.cuts or is_cut_short(grown.tree):
        return f'import treeviz\n\ntree = treeviz.open_tree("{key}.json")  # ' + tr("the JSON download above") + "\n"
    source = study.upload.name if study.upload else study.view.data
    language = study.sample.library_labels(study.state.labels) if study.sample else ENGLISH
    return snippet(
        source, language, into(language, study.chinese), study.loaded, study.roles, recipe, parts.test, parts.validation
    )


def _parts(study: Study) -> None:
    for name, table in (("test", study.parts.test), ("validation", study.parts.validation)):
        if table and len(table) > MOST_LISTED_ROWS:
            widgets.download(widgets.label(f"{name}.txt"), partial(row_list, table), f"{name}.txt", "text/plain")


def _copy_button(key: str, code: str) -> None:
    """Streamlit's own is switched off, along with its export of tables."""
    with st.container(width="content"):
        components.mount("copy", f"copy.{key}", {"code": code, "title": tr("Copy the code"), "done": tr("Copied")})


def _formats(key: str, picture: Picture) -> None:
    """Where the server lacks a font, the browser paints the PNG with its own."""
    try:
        lacks_font = picture.lacks_font
    except NoGraphviz:
        lacks_font = False
    with st.container(horizontal=True):
        for extension, export in EXPORTS.items():
            name, is_barred = f"{key}.{extension}", lacks_font and export.needs_fonts
            if is_barred and extension == "png":
                data = {"title": str(export.title), "name": name, "svg": picture.svg, "scale": picture.png_scale}
                with st.container(width="content"):
                    components.mount("snapshot", f"snapshot.{name}", data)
            else:
                make = partial(export.make, picture)
                widgets.download(export.title, make, name, export.media_type, disabled=is_barred)
    if lacks_font:
        widgets.aside(words.titled(EXPORTS["pdf"].title, NO_FONT))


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
        _formats(key, picture)
        widgets.aside(msg("Pictures are folded as on screen. In the other files nothing is folded."))
        if study and grown:
            rows = study.rows(grown.training.table.positions)
            handout = partial(derivation, study.title, rows, grown.training, grown.tree)
            widgets.download(msg("Handout: every split worked out"), handout, f"{key}-handout.html", "text/html")
            code = _code(key, study, grown)
            st.code(code, wrap_lines=True)
            with st.container(horizontal=True):
                _copy_button(key, code)
                _parts(study)


def footer(key: str, study: Study, grown: Grown, picture: Picture) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.aside(figures(study, grown.tree))
        menu(key, picture, study, grown)
