"""This module sums up a tree's size and scores, and draws the menu that downloads the tree."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treeviz.data.labels import into
from treeviz.draw.backend import NoGraphviz
from treeviz.draw.drawing import NO_FONT, Drawing
from treeviz.draw.picture import Picture
from treeviz.draw.slides import DIRECTIONS, SHAPES, default_title
from treeviz.engine.merging import PRIVATE_ROWS, small_leaves
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.leaves import Leaves
from treeviz.export import printing
from treeviz.export.formats import EXPORTS, ExportSource
from treeviz.export.handouts import derivation
from treeviz.export.report import report
from treeviz.export.rules import rules_to_read
from treeviz.export.snippet import MAX_LISTED_ROWS, row_list, snippet
from treeviz.messages import ENGLISH, Text, joined, msg, plural, tr
from treeviz.phrase import words
from treeviz.phrase.document import Paragraph
from treeviz.phrase.leaves import LeafWords
from treeviz.phrase.numbers import leaf_count
from treeviz.phrase.targets import wording
from treeviz.ui.server import session
from treeviz.ui.widgets import components, controls, display
from treeviz.ui.widgets.controls import setter
from treeviz.workspace.actions import table_actions, tree_editing, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived import captioning, reporting
from treeviz.workspace.derived.study import YOUR_TREE, Grown, Study
from treeviz.workspace.state.captions import MAX_TITLE_LENGTH
from treeviz.workspace.state.values import AS_ON_SCREEN
from treeviz.workspace.state.view import View

WIDTH = 736  # pixels
PREVIEW_COLUMNS = (3, 1)  # These are the widths of the preview and of the button beside it.
GROUP_COLUMNS = (1, 5)  # Under More, these are the widths of a group's title and of its buttons.
PREVIEW_LENGTH = 2_000  # characters of the rules
_DOWNLOAD = msg("Download {format}")
_MAIN_BUTTON: dict[str, Any] = {"type": "primary", "width": "stretch"}


def is_cut_short(tree: Tree) -> bool:
    """Tell whether the tree stopped growing because it reached the limit on nodes."""
    return any(node.reason == Reason.NODE_LIMIT for node in tree.nodes)


def figures(study: Study, tree: Tree) -> Text:
    """Return one line with the tree's leaves, depth and scores."""
    parts, target_words = study.parts, wording(tree.schema)
    tables = {
        msg("training {measure} {score}", measure=target_words.score_name): parts.training,
        msg("validation {score}"): parts.validation,
        msg("test {score}"): parts.test,
    }
    scores = (name.given(score=target_words.score(study.score(tree, table))) for name, table in tables.items() if table)
    clauses: list[Text] = [leaf_count(tree.leaves), msg("depth {depth}", depth=tree.depth), *scores]
    if is_cut_short(tree):
        clauses.append(msg("growth stopped at the limit of {count:,} nodes", count=tree.recipe.max_nodes))
    return joined(clauses, " · ")


def _may_divide_counted_lines(study: Study) -> bool:
    """Tell whether rows are held out of a table that has a column of counts.

    Only some of the rows that one line stands for may then be held out, which a list of line numbers cannot express.
    """
    return bool(study.schema.count and (study.own_test or study.parts.validation))


def _code(key: str, study: Study, grown: Grown) -> str:
    """Return Python code that grows this tree again, or that opens its JSON download if no call can grow it."""
    recipe, parts = grown.tree.recipe, study.parts
    view = study.view
    has_only_a_root = grown.origin == YOUR_TREE and not (view.start or view.cuts or view.ties)  # `grow` allows that.
    is_by_hand = study.edits or (grown.origin and not has_only_a_root)
    is_bounded = is_cut_short(grown.tree) or grown.training.has_too_many_branches.any()  # `grow` has no node limit.
    if is_by_hand or is_bounded or _may_divide_counted_lines(study) or study.loaded.reading.is_whole:
        return f'import treeviz\n\ntree = treeviz.open_tree("{key}.json")  # ' + tr("the JSON download above") + "\n"
    source = study.upload.name if study.upload else study.view.data
    language = study.state.labels if study.sample else study.loaded.reading.language
    labels = {} if study.sample else into(ENGLISH, study.chinese)
    return snippet(source, language, labels, study.loaded, study.roles, recipe, study.own_test, parts.validation)


def _row_list_downloads(study: Study) -> None:
    """Offer the test and validation rows as files, where they are too many for the code to list."""
    for name, table in (("test", study.own_test), ("validation", study.parts.validation)):
        if table and len(table) > MAX_LISTED_ROWS and not _may_divide_counted_lines(study):
            display.download(display.label(f"{name}.txt"), partial(row_list, table), f"{name}.txt", "text/plain")


def _copy_button(key: str, code: str) -> None:
    """Draw a button that copies the code. Streamlit's own is switched off, along with its export of tables."""
    with st.container(width="content"):
        components.mount("copy", f"copy.{key}", {"code": code, "title": tr("Copy the code"), "done": tr("Copied")})


def _change_direction(chosen: Any) -> Action:
    return view_actions.change_view(direction=None if chosen == "best" else chosen)


def _shape_controls(view: View) -> None:
    shapes = {name: shape.title for name, shape in SHAPES.items()} | {AS_ON_SCREEN: msg("As on screen")}
    options: dict[str, Any] = {"label_visibility": "collapsed"}
    controls.segments(msg("Shape"), shapes, view.shape, setter("shape"), "shape", **options)
    if view.shape != AS_ON_SCREEN:
        directions = {"best": msg("Best fit"), **DIRECTIONS}
        controls.segments(
            msg("Direction"), directions, view.direction or "best", _change_direction, "direction", **options
        )


def _change_title(data: str, text: str) -> Action:
    return table_actions.on_table(
        data, Action(msg("change the title"), lambda study: captioning.with_title(study, text))
    )


@dataclass(frozen=True)
class _Downloads:
    """This record holds what one download menu exports.

    A tree that was not grown on the current table has no study, and so no title, handout or code.
    """

    key: str
    subject: ExportSource
    study: Study | None

    def button(self, extension: str, title: Text | None = None, **options: Any) -> None:
        export = EXPORTS[extension]
        make = partial(export.make, self.subject)
        display.download(title or export.title, make, f"{self.key}.{extension}", export.media_type, **options)

    def preview(self, description: Text, **content: str) -> DeltaGenerator:
        """Show an `svg`, a `page` or a `text` with a description, and return the container for its button."""
        main, side = st.columns(PREVIEW_COLUMNS, vertical_alignment="bottom")
        with main:
            components.mount("snapshot", f"preview.{self.key}", {"label": tr("Preview"), **content})
        with side:
            display.aside(description)
        return side

    def title_field(self, finding: Text = "") -> None:
        if self.study:
            default = str(finding or default_title(self.subject.picture))
            change = partial(_change_title, self.study.view.data)
            arguments = controls.controlled(f"{self.key}.title", self.subject.title, change, options=default)
            st.text_input(tr("Title"), max_chars=MAX_TITLE_LENGTH, placeholder=default, **arguments)


def _png_from_browser(key: str, drawing: Drawing) -> None:
    """Draw a button with which the browser makes the PNG, for when the server lacks a font.

    Like any download, a press waits for a run of the script, so that a title that was just typed is included.
    """
    asked = f"snapshot.{key}.asked"
    data = {"title": str(_DOWNLOAD.given(format="PNG")), "name": f"{key}.png", "answered": st.session_state.get(asked)}
    picture = {"svg": drawing.svg, "scale": drawing.png_scale}
    components.mount("snapshot", f"snapshot.{key}", data | picture, asked=partial(st.session_state.__setitem__, asked))


def _picture(downloads: _Downloads) -> None:
    shape, drawing, leaves = downloads.subject.shape, downloads.subject.drawing, downloads.subject.picture.leaves
    if shape:
        downloads.title_field(LeafWords(leaves).headline if leaves else "")
    size = SHAPES[shape].title if shape else msg("As on screen")
    with downloads.preview(msg("{shape}. Other shapes and formats are under More.", shape=size), svg=drawing.svg):
        if drawing.lacks_font:
            _png_from_browser(downloads.key, drawing)
        else:
            downloads.button("png", _DOWNLOAD.given(format="PNG"), **_MAIN_BUTTON)


def _web_page(downloads: _Downloads) -> None:
    downloads.title_field()
    description = msg("One file that opens offline, with the leaves and a form. It holds no rows.")
    with downloads.preview(description, page=EXPORTS["html"].make(downloads.subject).decode()):
        downloads.button("html", _DOWNLOAD.given(format="HTML"), **_MAIN_BUTTON)


def report_menu(study: Study) -> None:
    """Draw the menu that shows the report on the tree in use, and downloads it."""
    popover = st.popover(tr("Report"), icon=":material/description:", key="report", on_change="rerun")
    if not popover.open:
        return
    found = reporting.findings(study, study.grown)
    description = msg("For a manager: the tree, its segments and errors, and how it was made. It prints on A4.")
    with popover, st.container(width=WIDTH), _needing_graphviz():
        downloads = _Downloads("report", ExportSource(found.picture, lambda: found.leaves, title=found.title), study)
        _offer_to_merge(study, study.grown)
        downloads.title_field()
        text = report(found)
        with downloads.preview(description, page=text):
            display.download(_DOWNLOAD.given(format="HTML"), lambda: text, "report.html", "text/html", **_MAIN_BUTTON)


def _rules(downloads: _Downloads) -> None:
    downloads.title_field()
    subject = downloads.subject
    text = rules_to_read(subject.leaves(), subject.title or default_title(subject.picture))
    with downloads.preview(msg("The rule of every leaf, as plain text to paste anywhere."), text=text[:PREVIEW_LENGTH]):
        display.download(
            _DOWNLOAD.given(format="TXT"), lambda: text, f"{downloads.key}.txt", "text/plain", **_MAIN_BUTTON
        )


def _group(title: Text, horizontal: bool = True) -> DeltaGenerator:
    """Start a line of the More tab, and return the container for its buttons."""
    name, buttons = st.columns(GROUP_COLUMNS)
    with name:
        display.aside(title)
    return buttons.container(horizontal=horizontal, gap="xsmall")


def _other_pictures(downloads: _Downloads) -> None:
    lacks_font = downloads.subject.drawing.lacks_font
    with _group(msg("Shape")):
        _shape_controls(session.current().view)
    with _group(msg("Picture")):
        downloads.button("svg")
        downloads.button("pdf", disabled=lacks_font)
        downloads.button("dot")
    if lacks_font:
        display.aside(words.titled(EXPORTS["pdf"].title, NO_FONT))


def _more(downloads: _Downloads, grown: Grown | None) -> None:
    key, study = downloads.key, downloads.study
    with _needing_graphviz():
        _other_pictures(downloads)
    with _group(msg("To predict with")):
        for extension in ("py", "sql", "mysql.sql", "json"):
            downloads.button(extension)
    if study and grown:
        rows = study.loaded.rows_of(grown.training.table).drop(columns=study.loaded.ignored)
        handout, code = partial(derivation, study.title, rows, grown.training, grown.tree), _code(key, study, grown)
        with _group(msg("For a manager")):
            display.download(
                msg("Report"), lambda: report(reporting.findings(study, grown)), "report.html", "text/html"
            )
        with _group(msg("For a class")):
            display.download(msg("Handout: every split worked out"), handout, f"{key}-handout.html", "text/html")
        with _group(msg("To grow it again"), horizontal=False):
            st.code(code, wrap_lines=True)
            with st.container(horizontal=True, gap="xsmall"):
                _copy_button(key, code)
                _row_list_downloads(study)


@contextmanager
def _needing_graphviz() -> Iterator[None]:
    """Show a remark in place of the block if Graphviz is not installed."""
    try:
        yield
    except NoGraphviz as error:
        display.aside(error.message)


def _offer_to_merge(study: Study, grown: Grown) -> None:
    """Offer to merge the small leaves of an uploaded table's tree, since a reader could recognise their rows."""
    if not study.upload or study.state.work.drawing or not (small := small_leaves(grown.tree)):
        return
    sentence = plural(
        "{count} leaf has under {least} rows, so whoever gets this tree may recognise them.",
        "{count} leaves have under {least} rows, so whoever gets this tree may recognise them.",
        len(small),
        least=PRIVATE_ROWS,
    )
    with display.notice(sentence):
        controls.button(msg("Merge small leaves"), tree_editing.merge_small_leaves(grown), "tree")


def menu(
    key: str,
    picture: Picture,
    study: Study | None = None,
    grown: Grown | None = None,
    is_small: bool = False,
    is_member: bool = False,
) -> None:
    """Draw the download menu, with tabs for the picture, the web page, the rules and all other formats."""
    title, icon = (":material/download:", None) if is_small else (tr("Download"), ":material/download:")
    popover = st.popover(
        title, icon=icon, help=tr("Download") if is_small else None, key=f"{key}.downloads", on_change="rerun"
    )
    if not popover.open:
        return
    view, own_study = session.current().view, study if grown else None
    leaves = partial(study.leaves, grown) if study and grown else partial(Leaves.of, picture.tree, None, None)
    shape = None if view.shape == AS_ON_SCREEN else view.shape
    typed_title = captioning.title_of(own_study) if own_study else ""
    downloads = _Downloads(key, ExportSource(picture, leaves, shape, view.direction, typed_title), own_study)
    with popover, st.container(width=WIDTH):
        if study and grown:
            _offer_to_merge(study, grown)
        if is_member:
            display.aside(msg("Each download holds this one tree, and not the whole ensemble."))
        tabs = {msg("Picture"): _picture, msg("Web page"): _web_page, msg("Rules"): _rules}
        *first, last = st.tabs([*map(str, tabs), tr("More")], key=f"{key}.downloads.tab", on_change="rerun")
        for tab, show in zip(first, tabs.values(), strict=True):
            if tab.open:
                with tab, _needing_graphviz():
                    show(downloads)
        if last.open:
            with last:
                _more(downloads, grown)


def printed_tree(study: Study, tree: Tree, lit: Collection[int] = (), keep: Collection[int] = ()) -> str:
    """Return the tree's picture for printing, with its size and scores as the caption."""
    caption = printing.blocks([Paragraph(figures(study, tree), "aside")])
    return printing.together(printing.figure(printing.fitted(tree, keep, lit)), caption)
