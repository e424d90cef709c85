"""A tree's vital figures, and the ways to take it along."""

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
from treeviz.export.formats import EXPORTS, Subject
from treeviz.export.handouts import derivation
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
from treeviz.ui.widgets.controls import setting
from treeviz.workspace.actions import actions, tree_editing
from treeviz.workspace.actions.actions import Action
from treeviz.workspace.derived import captioning
from treeviz.workspace.derived.study import YOUR_TREE, Grown, Study
from treeviz.workspace.state.captions import MAX_TITLE_LENGTH
from treeviz.workspace.state.values import AS_ON_SCREEN
from treeviz.workspace.state.view import View

WIDTH = 736  # pixels
PREVIEW_COLUMNS = (3, 1)  # the preview, and its button beside it
GROUP_COLUMNS = (1, 5)  # under More: what some formats are for, and their buttons
PREVIEW_LENGTH = 2_000  # characters of the rules
_DOWNLOAD = msg("Download {format}")
_MAIN: dict[str, Any] = {"type": "primary", "width": "stretch"}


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
    has_only_a_root = grown.origin == YOUR_TREE and not (study.view.cuts or study.view.ties)  # which `grow` takes
    is_by_hand = study.edits or (grown.origin and not has_only_a_root)
    if is_by_hand or is_cut_short(grown.tree) or _divides_lines(study) or study.loaded.reading.is_whole:
        return f'import treeviz\n\ntree = treeviz.open_tree("{key}.json")  # ' + tr("the JSON download above") + "\n"
    source = study.upload.name if study.upload else study.view.data
    language = study.sample.library_labels(study.state.labels) if study.sample else ENGLISH
    labels = into(language, study.chinese)
    return snippet(source, language, labels, study.loaded, study.roles, recipe, study.own_test, parts.validation)


def _parts(study: Study) -> None:
    for name, table in (("test", study.own_test), ("validation", study.parts.validation)):
        if table and len(table) > MAX_LISTED_ROWS and not _divides_lines(study):
            display.download(display.label(f"{name}.txt"), partial(row_list, table), f"{name}.txt", "text/plain")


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


def _titling(data: str, text: str) -> Action:
    return actions.on_table(data, Action(msg("change the title"), lambda study: captioning.with_title(study, text)))


@dataclass(frozen=True)
class _Offer:
    """What one menu offers. A tree of another table has no study, and so no title, handout or code."""

    key: str
    subject: Subject
    study: Study | None

    def button(self, extension: str, title: Text | None = None, **options: Any) -> None:
        export = EXPORTS[extension]
        make = partial(export.make, self.subject)
        display.download(title or export.title, make, f"{self.key}.{extension}", export.media_type, **options)

    def preview(self, meaning: Text, **content: str) -> DeltaGenerator:
        """Show an `svg`, a `page` or a `text`, and return the place beside it for the button."""
        sheet, side = st.columns(PREVIEW_COLUMNS, vertical_alignment="bottom")
        with sheet:
            components.mount("snapshot", f"preview.{self.key}", {"label": tr("Preview"), **content})
        with side:
            display.aside(meaning)
        return side

    def title_field(self, finding: Text = "") -> None:
        if self.study:
            default, typed = (
                str(finding or default_title(self.subject.picture)),
                partial(_titling, self.study.view.data),
            )
            arguments = controls.held(f"{self.key}.title", self.subject.title, typed, options=default)
            st.text_input(tr("Title"), max_chars=MAX_TITLE_LENGTH, placeholder=default, **arguments)


def _painted_by_the_browser(key: str, drawing: Drawing) -> None:
    """Its press waits for a run, as any download's does, or a title that was just typed would be missed."""
    asked = f"snapshot.{key}.asked"
    data = {"title": str(_DOWNLOAD.given(format="PNG")), "name": f"{key}.png", "answered": st.session_state.get(asked)}
    picture = {"svg": drawing.svg, "scale": drawing.png_scale}
    components.mount("snapshot", f"snapshot.{key}", data | picture, asked=partial(st.session_state.__setitem__, asked))


def _picture(offer: _Offer) -> None:
    shape, drawing, leaves = offer.subject.shape, offer.subject.drawing, offer.subject.picture.leaves
    if shape:
        offer.title_field(LeafWords(leaves).headline if leaves else "")
    size = SHAPES[shape].title if shape else msg("As on screen")
    with offer.preview(msg("{shape}. Other shapes and formats are under More.", shape=size), svg=drawing.svg):
        if drawing.lacks_font:
            _painted_by_the_browser(offer.key, drawing)
        else:
            offer.button("png", _DOWNLOAD.given(format="PNG"), **_MAIN)


def _web_page(offer: _Offer) -> None:
    offer.title_field()
    meaning = msg("One file that opens offline, with the leaves and a form. It holds no rows.")
    with offer.preview(meaning, page=EXPORTS["html"].make(offer.subject).decode()):
        offer.button("html", _DOWNLOAD.given(format="HTML"), **_MAIN)


def _rules(offer: _Offer) -> None:
    offer.title_field()
    subject = offer.subject
    text = rules_to_read(subject.leaves(), subject.title or default_title(subject.picture))
    with offer.preview(msg("The rule of every leaf, as plain text to paste anywhere."), text=text[:PREVIEW_LENGTH]):
        display.download(_DOWNLOAD.given(format="TXT"), lambda: text, f"{offer.key}.txt", "text/plain", **_MAIN)


def _group(title: Text, horizontal: bool = True) -> DeltaGenerator:
    """Start a line of the last tab, and return the place for its buttons."""
    name, buttons = st.columns(GROUP_COLUMNS)
    with name:
        display.aside(title)
    return buttons.container(horizontal=horizontal, gap="xsmall")


def _other_pictures(offer: _Offer) -> None:
    lacks_font = offer.subject.drawing.lacks_font
    with _group(msg("Shape")):
        _shape(session.current().view)
    with _group(msg("Picture")):
        offer.button("svg")
        offer.button("pdf", disabled=lacks_font)
        offer.button("dot")
    if lacks_font:
        display.aside(words.titled(EXPORTS["pdf"].title, NO_FONT))


def _more(offer: _Offer, grown: Grown | None) -> None:
    key, study = offer.key, offer.study
    with _needing_graphviz():
        _other_pictures(offer)
    with _group(msg("To predict with")):
        for extension in ("py", "sql", "mysql.sql", "json"):
            offer.button(extension)
    if study and grown:
        rows = study.loaded.rows_of(grown.training.table).drop(columns=study.loaded.ignored)
        handout, code = partial(derivation, study.title, rows, grown.training, grown.tree), _code(key, study, grown)
        with _group(msg("For a class")):
            display.download(msg("Handout: every split worked out"), handout, f"{key}-handout.html", "text/html")
        with _group(msg("To grow it again"), horizontal=False):
            st.code(code, wrap_lines=True)
            with st.container(horizontal=True, gap="xsmall"):
                _copy_button(key, code)
                _parts(study)


@contextmanager
def _needing_graphviz() -> Iterator[None]:
    try:
        yield
    except NoGraphviz as error:
        display.aside(error.message)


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
    with display.notice(said):
        controls.button(msg("Merge small leaves"), tree_editing.merge_small_leaves(grown), "tree")


def menu(
    key: str, picture: Picture, study: Study | None = None, grown: Grown | None = None, is_small: bool = False
) -> None:
    """Offer the picture, the web page and the rules, each with a preview, and all else on one more tab."""
    title, icon = (":material/download:", None) if is_small else (tr("Download"), ":material/download:")
    popover = st.popover(
        title, icon=icon, help=tr("Download") if is_small else None, key=f"{key}.downloads", on_change="rerun"
    )
    if not popover.open:
        return
    view, own = session.current().view, study if grown else None
    leaves = partial(study.leaves, grown) if study and grown else partial(Leaves.of, picture.tree, None, None)
    shape, typed = None if view.shape == AS_ON_SCREEN else view.shape, captioning.title_of(own) if own else ""
    offer = _Offer(key, Subject(picture, leaves, shape, view.direction, typed), own)
    with popover, st.container(width=WIDTH):
        if study and grown:
            _offer_to_merge(study, grown)
        tabs = {msg("Picture"): _picture, msg("Web page"): _web_page, msg("Rules"): _rules}
        *first, last = st.tabs([*map(str, tabs), tr("More")], key=f"{key}.downloads.tab", on_change="rerun")
        for tab, show in zip(first, tabs.values(), strict=True):
            if tab.open:
                with tab, _needing_graphviz():
                    show(offer)
        if last.open:
            with last:
                _more(offer, grown)


def printed_tree(study: Study, tree: Tree, lit: Collection[int] = (), keep: Collection[int] = ()) -> str:
    """Return the tree's picture for paper, with its figures as the caption."""
    caption = printing.blocks([Paragraph(figures(study, tree), "aside")])
    return printing.together(printing.figure(printing.fitted(tree, keep, lit)), caption)
