"""A tree's vital figures, and the ways to take it along."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from treeviz.data.labels import into
from treeviz.draw.backend import NoGraphviz
from treeviz.draw.drawing import NO_FONT
from treeviz.draw.picture import Picture
from treeviz.draw.slides import DIRECTIONS, SHAPES
from treeviz.engine.merging import PRIVATE_ROWS, small_leaves
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.leaves import Leaves
from treeviz.export.formats import EXPORTS, Subject
from treeviz.export.handouts import derivation
from treeviz.export.snippet import MOST_LISTED_ROWS, row_list, snippet
from treeviz.messages import ENGLISH, Text, joined, msg, plural, tr
from treeviz.phrase import words
from treeviz.phrase.numbers import leaf_count
from treeviz.phrase.targets import wording
from treeviz.ui import actions, components, controls, session, widgets
from treeviz.ui.controls import setting
from treeviz.ui.study import Grown, Study
from treeviz.ui.view import AS_ON_SCREEN, View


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


def _divides_lines(study: Study) -> bool:
    """Some rows of a counted line may be held out, which no list of lines can say."""
    return bool(study.schema.count and (study.own_test or study.parts.validation))


def _code(key: str, study: Study, grown: Grown) -> str:
    recipe, parts = grown.tree.recipe, study.parts
    is_by_hand = grown.origin or study.edits or recipe.tie_choices or recipe.cuts
    if is_by_hand or is_cut_short(grown.tree) or _divides_lines(study) or study.loaded.reading.is_whole:
        return f'import treeviz\n\ntree = treeviz.open_tree("{key}.json")  # ' + tr("the JSON download above") + "\n"
    source = study.upload.name if study.upload else study.view.data
    language = study.sample.library_labels(study.state.labels) if study.sample else ENGLISH
    return snippet(
        source,
        language,
        into(language, study.chinese),
        study.loaded,
        study.roles,
        recipe,
        study.own_test,
        parts.validation,
    )


def _parts(study: Study) -> None:
    for name, table in (("test", study.own_test), ("validation", study.parts.validation)):
        if table and len(table) > MOST_LISTED_ROWS and not _divides_lines(study):
            widgets.download(widgets.label(f"{name}.txt"), partial(row_list, table), f"{name}.txt", "text/plain")


def _copy_button(key: str, code: str) -> None:
    """Streamlit's own is switched off, along with its export of tables."""
    with st.container(width="content"):
        components.mount("copy", f"copy.{key}", {"code": code, "title": tr("Copy the code"), "done": tr("Copied")})


def _shape(view: View) -> None:
    shapes = {name: shape.title for name, shape in SHAPES.items()} | {AS_ON_SCREEN: msg("As on screen")}
    look: dict[str, Any] = {"label_visibility": "collapsed"}
    controls.segments(msg("Shape"), shapes, view.shape, setting("shape"), "shape", **look)
    if view.shape != AS_ON_SCREEN:
        directions = {"best": msg("Best fit"), **DIRECTIONS}
        turn = lambda chosen: actions.change_view(direction=None if chosen == "best" else chosen)  # noqa: E731
        controls.segments(msg("Direction"), directions, view.direction or "best", turn, "direction", **look)


def _offer(key: str, extension: str, subject: Subject, **options: Any) -> None:
    export = EXPORTS[extension]
    widgets.download(export.title, partial(export.make, subject), f"{key}.{extension}", export.media_type, **options)


def _pictures(key: str, subject: Subject) -> None:
    """Where the server lacks a font, the browser paints the PNG with its own."""
    try:
        drawing, lacks_font = subject.drawing, subject.drawing.lacks_font
    except NoGraphviz as error:
        widgets.aside(error.message)
        return
    with st.container(horizontal=True):
        for extension, export in EXPORTS.items():
            is_barred = lacks_font and export.needs_fonts
            if is_barred and extension == "png":
                data = {
                    "title": str(export.title),
                    "name": f"{key}.png",
                    "svg": drawing.svg,
                    "scale": drawing.png_scale,
                }
                with st.container(width="content"):
                    components.mount("snapshot", f"snapshot.{key}.png", data)
            elif export.is_picture:
                _offer(key, extension, subject, disabled=is_barred)
        _offer(
            key, "html", subject, help=tr("One file that opens offline, with the leaves and a form. It holds no rows.")
        )
    if lacks_font:
        widgets.aside(words.titled(EXPORTS["pdf"].title, NO_FONT))


def _formats(key: str, picture: Picture, leaves: Callable[[], Leaves]) -> None:
    view = session.current().view
    subject = Subject(picture, leaves, None if view.shape == AS_ON_SCREEN else view.shape, view.direction)
    _shape(view)
    _pictures(key, subject)
    widgets.aside(
        msg("Pictures are folded as on screen, or further to stay readable. Rules and programs hold the whole tree.")
    )
    with st.container(horizontal=True):
        for extension in (name for name, export in EXPORTS.items() if not export.is_picture and name != "html"):
            _offer(key, extension, subject)


def _offer_to_merge(study: Study, grown: Grown) -> None:
    """Whoever gets a tree of the visitor's own table could tell a small leaf's rows from it."""
    if not study.upload or study.state.work.drawing or not (small := small_leaves(grown.tree)):
        return
    said = plural(
        "{count} leaf has under {least} rows, so whoever gets this tree may recognise them.",
        "{count} leaves have under {least} rows, so whoever gets this tree may recognise them.",
        len(small),
        least=PRIVATE_ROWS,
    )
    with widgets.notice(said):
        controls.button(msg("Merge small leaves"), actions.merge_small_leaves(grown), "tree", type="primary")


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
    with popover, st.container(width=570):
        leaves = partial(study.leaves, grown) if study and grown else partial(Leaves.of, picture.tree, None, None)
        if study and grown:
            _offer_to_merge(study, grown)
        _formats(key, picture, leaves)
        if study and grown:
            rows = study.loaded.rows_of(grown.training.table).drop(columns=study.loaded.ignored)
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
