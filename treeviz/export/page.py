"""This module writes a tree as one HTML file, which needs no network and holds figures but never a row of data."""

import html
from dataclasses import replace
from typing import Any, assert_never

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from treeviz.assets import FOLDER, inlining
from treeviz.draw.fitting import READABLE, Fitting
from treeviz.draw.folding import fold
from treeviz.draw.lettering import FONT
from treeviz.draw.picture import Picture
from treeviz.draw.scenes import canvas
from treeviz.draw.scenes import leaves as table
from treeviz.draw.scenes.canvas import Offer
from treeviz.draw.slides import default_title
from treeviz.engine.routing import shares_of_missing
from treeviz.engine.splits import Intervals, Partition, Presence, Split, Threshold
from treeviz.engine.tree import Tree
from treeviz.explain.leaves import Leaves
from treeviz.export.programs import preferences
from treeviz.files.units import with_unit
from treeviz.messages import Text, current_language, joined, msg, msg_as, plural, tr
from treeviz.numerics import TOLERANCE
from treeviz.phrase import words
from treeviz.phrase.escape import printable
from treeviz.phrase.leaves import LeafWords
from treeviz.phrase.numbers import leaf_count, quantity
from treeviz.phrase.targets import prediction
from treeviz.templating import render

MAX_NODES = 255  # drawn, unless the caller's picture shows more. The form and the figures cover every node
MAX_READABLE_NODES = 80  # a picture with more is never readable as a whole
PICTURE_SIZE = (930, 520)  # in pixels, on a laptop
TOOLBAR_HEIGHT = 34
_INPUTS = {"number": "number", "date": "date", "datetime": "datetime-local", "time": "time"}


class PageToSend(str):
    """A `PageToSend` is HTML text that a notebook shows in a frame of its own."""

    def _repr_html_(self) -> str:
        look = 'sandbox="allow-scripts" allowfullscreen style="width: 100%; height: 760px; border: 0"'
        return f'<iframe {look} srcdoc="{html.escape(self)}"></iframe>'


def _offers(picture: Picture) -> list[Offer]:
    """Return the layouts to draw. A tree that is too large to read gets only an overview, which shows it as bands."""
    fitting = Fitting([picture])
    if len(picture.shown) <= MAX_READABLE_NODES and fitting.scale(fitting.best(PICTURE_SIZE), PICTURE_SIZE) >= READABLE:
        return canvas.offers(fitting, [PICTURE_SIZE])
    overview = fitting.overview(PICTURE_SIZE)
    return [Offer(overview, fitting.size(overview))]


def _question(split: Split) -> dict[str, Any]:
    """Return what the form needs to send a row down a split."""
    asked = {"feature": split.feature, "missing": split.missing}
    match split:
        case Threshold():
            return asked | {"bounds": [split.bound]}
        case Intervals():
            return asked | {"bounds": [cut.bound for cut in split.cuts]}
        case Partition():
            return asked | {"groups": split.groups, "hasRest": split.has_rest}
        case Presence():
            return asked | {"bounds": []}
        case _:
            assert_never(split)


def _node(wording: LeafWords, index: int, values: list[float]) -> dict[str, Any]:
    tree = wording.leaves.tree
    node, below = tree.nodes[index], tree.sizes[index] - 1
    answer = msg("Predicts {target} = {prediction}", target=tree.schema.target.name, prediction=prediction(tree, index))
    described = {
        "name": printable(wording.name(index)),
        "rule": list(map(printable, wording.way_to(index))),
        "answer": printable(answer),
        "lines": list(map(printable, wording.lines(index))),
        "parent": tree.parents[index],
        "children": node.children,
        "shares": shares_of_missing(tree, index) if node.split else [],
        "values": values,
    }
    if node.split:
        described["split"] = _question(node.split)
        if node.surrogates is not None:
            described["surrogates"] = [
                _question(each.split) | {"isReversed": each.is_reversed} for each in node.surrogates
            ]
        described["folded"] = str(plural("+ {count} node", "+ {count} nodes", below))
    return described


def _splits(tree: Tree) -> list[Split]:
    """List the tree's splits, and then their surrogates."""
    own = [node.split for node in tree.nodes if node.split]
    return [*own, *(each.split for node in tree.nodes for each in node.surrogates or ())]


def _options(tree: Tree, index: int) -> list[tuple[int, str]]:
    """Return the code and label of each category to offer. Of many categories, only those in a split are offered."""
    feature = tree.schema.features[index]
    named = {code for split in _splits(tree) if split.feature == index for group in split.groups for code in group}
    codes = sorted(named) if feature.has_many_values else range(len(feature.categories))
    others = [] if feature.edges else [(len(feature.categories), tr("any other"))]
    return [*((code, printable(feature.show(code))) for code in codes), *others]


def _field(tree: Tree, index: int) -> dict[str, Any]:
    """Return the form's field for a feature."""
    feature = tree.schema.features[index]
    name: Text = msg("{name} ({unit})", name=feature.name, unit=feature.unit) if feature.unit else feature.name
    kind = {"options": _options(tree, index)} if feature.is_categorical else {"type": _INPUTS[feature.kind]}
    wanted = (
        msg("Without {feature}, the row follows a surrogate here, or else the larger side.")
        if tree.has_surrogates
        else msg("Without {feature}, the row takes every branch here.")
    )
    return {
        "feature": index,
        "name": printable(name),
        "wanted": printable(wanted.given(feature=feature.name)),
        **kind,
    }


def _outcomes(tree: Tree) -> dict[str, Any]:
    """Return the words for a row that ends in several leaves: a sentence for each class, or one around a number."""
    target, sentence = tree.schema.target, msg("Predicts {target} = {prediction}")
    if classes := tree.schema.classes:
        texts = (sentence.given(target=target.name, prediction=target.show(code)) for code in range(len(classes)))
        return {"classes": list(map(printable, texts)), "tolerance": TOLERANCE}
    before, _, after = str(sentence.given(target=target.name, prediction=with_unit("0", target.unit))).rpartition("0")
    spread = tree.nodes[0].spread
    decimals = max(len(quantity(node.answer[0], spread).partition(".")[2]) for node in tree.nodes)
    return {"around": [printable(before), printable(after)], "decimals": min(decimals, 20)}


def _script_data(picture: Picture, wording: LeafWords, drawings: list[dict[str, Any]], is_overview: bool) -> Markup:
    """Return the JSON that page.js reads. It omits the first drawing's SVG, which is in the page's body already."""
    tree = picture.tree
    scene = canvas.scene(picture, {"fold": canvas.folding_tool()}) | {
        "height": PICTURE_SIZE[1] + TOOLBAR_HEIGHT,
        "isOverview": is_overview,
        "drawings": [drawings[0] | {"svg": ""}, *drawings[1:]],
    }
    used_features = dict.fromkeys(split.feature for split in _splits(tree))
    data = {
        "canvas": scene,
        "styles": {name: inlining.stylesheet(FOLDER / f"{name}.css") for name in ("canvas", "leaves")},
        "frame": (FOLDER / "canvas.html").read_text("utf-8"),
        "leaves": table.scene(wording.leaves),
        "nodes": [_node(wording, index, values) for index, values in enumerate(preferences(tree).tolist())],
        "fields": [_field(tree, index) for index in used_features],
        "outcomes": _outcomes(tree),
        "words": {"unfold": tr("Unfold"), "stops": tr("No branch has that value, so the row stops here.")},
    }
    return htmlsafe_json_dumps(data, ensure_ascii=False, separators=(",", ":"))


def page(given: Picture, leaves: Leaves, title: str = "") -> PageToSend:
    """Return the page for a picture of a tree and the table of its leaves.

    The page's picture shows rates only if the given picture does. Without them, the table of a tree with three or more
    classes lists no rates either.
    """
    if given.leaves is None and len(leaves.tree.schema.classes) > 2:
        leaves = replace(leaves, has_levels=False)
    wording, tree = LeafWords(leaves), leaves.tree
    picture = replace(given, shown=fold(tree, max(MAX_NODES, len(given.shown)), leaves.top), has_legend=False)
    offers = _offers(picture)
    drawings = canvas.drawings(picture, offers)
    about = [words.recipe_name(tree.recipe), leaf_count(tree.leaves), msg("depth {depth}", depth=tree.depth)]
    text = render(
        "page.html",
        language=current_language(),
        title=printable(title or default_title(picture)),
        about=printable(joined(about, " · ")),
        headline=printable(wording.headline),
        form_title=msg("Try a row"),
        clear=msg("Clear"),
        leaves_title=msg_as("a table", "Leaves"),
        svg=Markup(drawings[0]["svg"]),
        font=Markup(FONT),
        stylesheet=Markup(inlining.stylesheet(FOLDER / "page.css")),
        modules=inlining.module_urls(FOLDER / "page.js"),
        data=_script_data(picture, wording, drawings, is_overview=offers[0].layout.magnification > 1),
    )
    return PageToSend(text)
