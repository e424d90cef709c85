"""A tree as one HTML file to send. It needs no network, and holds figures about the rows but never a row."""

import html
import json
from dataclasses import replace
from typing import Any, assert_never

from treeviz.assets import FOLDER, source
from treeviz.draw.fitting import READABLE, Fitting
from treeviz.draw.folding import fold
from treeviz.draw.lettering import FONT
from treeviz.draw.picture import Picture
from treeviz.draw.scenes import canvas
from treeviz.draw.scenes import leaves as table
from treeviz.draw.scenes.canvas import Offer
from treeviz.draw.slides import default_title
from treeviz.engine.routing import shares_of_missing
from treeviz.engine.splits import Partition, Presence, Split, Threshold
from treeviz.engine.tree import Tree
from treeviz.explain.leaves import Leaves
from treeviz.files.units import with_unit
from treeviz.messages import Text, current_language, joined, msg, msg_as, plural, tr
from treeviz.numerics import TOLERANCE
from treeviz.phrase import words
from treeviz.phrase.escape import for_html, printable
from treeviz.phrase.leaves import LeafWords
from treeviz.phrase.numbers import leaf_count, quantity
from treeviz.phrase.targets import prediction

MAX_NODES = 255  # that are drawn, unless more were asked for. The form and the figures know them all
MAX_READ_NODES = 80  # that could ever be read at once
ROOM, BAR = (930, 520), 34  # of the picture on a laptop, and the height of its tools, in pixels
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_INPUTS = {"number": "number", "date": "date", "datetime": "datetime-local", "time": "time"}


class Page(str):
    """HTML that a notebook shows in a frame of its own."""

    def _repr_html_(self) -> str:
        look = 'sandbox="allow-scripts" allowfullscreen style="width: 100%; height: 760px; border: 0"'
        return f'<iframe {look} srcdoc="{html.escape(self)}"></iframe>'


def _offers(picture: Picture) -> list[Offer]:
    """A tree that is too large to read is seen whole as bands."""
    fitting = Fitting([picture])
    if len(picture.shown) <= MAX_READ_NODES and fitting.scale(fitting.best(ROOM), ROOM) >= READABLE:
        return canvas.offers(fitting, [ROOM])
    overview = fitting.overview(ROOM)
    return [Offer(overview, fitting.size(overview))]


def _question(split: Split) -> dict[str, Any]:
    asked = {"feature": split.feature, "missing": split.missing}
    match split:
        case Threshold():
            return asked | {"bound": split.bound}
        case Partition():
            return asked | {"groups": split.groups, "hasRest": split.has_rest}
        case Presence():
            return asked | {"bound": None}
        case _:
            assert_never(split)


def _node(says: LeafWords, index: int) -> dict[str, Any]:
    tree = says.leaves.tree
    node, below = tree.nodes[index], tree.sizes[index] - 1
    answer = msg("Predicts {target} = {prediction}", target=tree.schema.target.name, prediction=prediction(tree, index))
    found = {
        "name": printable(says.name(index)),
        "rule": list(map(printable, says.way_to(index))),
        "answer": printable(answer),
        "lines": list(map(printable, says.lines(index))),
        "parent": tree.parents[index],
        "children": node.children,
        "shares": shares_of_missing(tree, index) if node.split else [],
        "values": node.answer,
    }
    folded = str(plural("+ {count} node", "+ {count} nodes", below))
    return found | ({"split": _question(node.split), "folded": folded} if node.split else {})


def _options(tree: Tree, index: int) -> list[tuple[int, str]]:
    """Of a feature with many values, only those that a split names."""
    feature = tree.schema.features[index]
    splits = (node.split for node in tree.nodes if node.split and node.split.feature == index)
    named = {code for split in splits for group in split.groups for code in group}
    codes = sorted(named) if feature.has_many_values else range(len(feature.categories))
    others = [] if feature.edges else [(len(feature.categories), tr("any other"))]
    return [*((code, printable(feature.show(code))) for code in codes), *others]


def _field(tree: Tree, index: int) -> dict[str, Any]:
    feature = tree.schema.features[index]
    name: Text = msg("{name} ({unit})", name=feature.name, unit=feature.unit) if feature.unit else feature.name
    kind = {"options": _options(tree, index)} if feature.is_categorical else {"type": _INPUTS[feature.kind]}
    return {
        "feature": index,
        "name": printable(name),
        "wanted": printable(msg("Without {feature}, the row takes every branch here.", feature=feature.name)),
        **kind,
    }


def _outcomes(tree: Tree) -> dict[str, Any]:
    """Give the sentence for each class, or one with a place for a number, for a row that ends in several leaves."""
    target, said = tree.schema.target, msg("Predicts {target} = {prediction}")
    if classes := tree.schema.classes:
        texts = (said.given(target=target.name, prediction=target.show(code)) for code in range(len(classes)))
        return {"classes": list(map(printable, texts)), "tolerance": TOLERANCE}
    before, _, after = str(said.given(target=target.name, prediction=with_unit("0", target.unit))).rpartition("0")
    spread = tree.nodes[0].spread
    decimals = max(len(quantity(node.answer[0], spread).partition(".")[2]) for node in tree.nodes)
    return {"around": [printable(before), printable(after)], "decimals": min(decimals, 20)}


def _data(picture: Picture, says: LeafWords, drawings: list[dict[str, Any]], is_overview: bool) -> str:
    """The first drawing is already in the page, where it shows without a script."""
    tree = picture.tree
    data = {
        "canvas": canvas.scene(picture, {"fold": canvas.folding_tool()})
        | {"height": ROOM[1] + BAR, "isOverview": is_overview, "drawings": [drawings[0] | {"svg": ""}, *drawings[1:]]},
        "styles": {name: source(FOLDER / f"{name}.css") for name in ("canvas", "leaves")},
        "frame": source(FOLDER / "canvas.html"),
        "leaves": table.scene(says.leaves),
        "nodes": [_node(says, index) for index in range(len(tree))],
        "fields": [_field(tree, index) for index in dict.fromkeys(n.split.feature for n in tree.nodes if n.split)],
        "outcomes": _outcomes(tree),
        "words": {"unfold": tr("Unfold"), "stops": tr("No branch has that value, so the row stops here.")},
    }
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def page(given: Picture, leaves: Leaves, title: str = "") -> Page:
    """It shows rates in the picture only if the given one does. Of three classes or more, it then lists none."""
    if given.leaves is None and len(leaves.tree.schema.classes) > 2:
        leaves = replace(leaves, has_levels=False)
    says, tree = LeafWords(leaves), leaves.tree
    picture = replace(given, shown=fold(tree, max(MAX_NODES, len(given.shown)), leaves.top), has_legend=False)
    offers = _offers(picture)
    drawings, title = canvas.drawings(picture, offers), for_html(title or default_title(picture))
    about = joined(
        [words.recipe_name(tree.recipe), leaf_count(tree.leaves), msg("depth {depth}", depth=tree.depth)], " · "
    )
    form, clear, listing = map(for_html, [msg("Try a row"), msg("Clear"), msg_as("a table", "Leaves")])
    return Page(f"""<!doctype html>
<html lang="{current_language()}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{title}</title><style>:root {{ --st-font: {FONT}; }}
{source(FOLDER / "page.css")}</style></head>
<body><header><h1>{title}</h1><span class="aside">{for_html(about)}</span><p>{for_html(says.headline)}</p></header>
<main><div id="canvas">{drawings[0]["svg"]}</div>
<aside><section id="node" aria-live="polite"></section>
<form id="row"><h2>{form}</h2><div id="fields"></div>
<p><button type="reset">{clear}</button></p></form></aside></main>
<h2>{listing}</h2><div id="leaves"></div>
<script type="application/json" id="data">{_data(picture, says, drawings, offers[0].layout.magnification > 1)}</script>
<script type="module">{source(FOLDER / "page.js")}</script></body></html>
""")
