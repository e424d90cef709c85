"""This module writes the report for a manager: one small HTML file with no script, to print or to send."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeviz.data.dataset import Dataset
from treeviz.data.table import Table
from treeviz.draw import palette
from treeviz.draw.picture import Picture
from treeviz.draw.slides import default_title
from treeviz.engine.prediction import importances
from treeviz.engine.tree import Tree
from treeviz.explain.leaves import Leaves
from treeviz.explain.results import Results
from treeviz.explain.thresholds import Thresholds
from treeviz.export import printing
from treeviz.lazy import cached_property
from treeviz.messages import Text, msg
from treeviz.phrase import findings, scores
from treeviz.phrase.document import Block, Bullets, Paragraph
from treeviz.phrase.escape import printable
from treeviz.phrase.leaves import LeafWords
from treeviz.phrase.numbers import percent
from treeviz.phrase.targets import wording
from treeviz.phrase.words import feature_name
from treeviz.templating import macros

MAX_FEATURES = 10
_TEMPLATE = "print/report.html"


@dataclass(frozen=True)
class Findings:
    """`Findings` holds all that a report is written from."""

    leaves: Leaves
    training: Table
    test: Table | None
    dataset: Dataset | None  # as it was read, if that is known
    title: str = ""
    source: Text = ""  # names the table
    division: Sequence[Text] = ()  # says where the test rows, and any validation rows, came from

    @cached_property
    def picture(self) -> Picture:
        return printing.fitted(self.leaves.tree, self.leaves.top, leaves=self.leaves)


def _segments(leaves: Leaves) -> str:
    said, notes = LeafWords(leaves), printing.blocks([Paragraph(findings.segment_notes(leaves), "aside")])
    table = macros(_TEMPLATE).segments(findings.segment_titles(leaves), said.sets, findings.segments(leaves))
    return printing.section(msg("Segments"), [Paragraph(said.headline)], table + notes, is_unbroken=False)


def _gains(results: Results, positive: int | None) -> str:
    if positive is None or not (thresholds := Thresholds.of(results, positive)):
        return ""
    words = {
        "x": msg("Share of rows, the likeliest first"),
        "y": msg("Share of {label} captured", label=scores.positive_name(thresholds)),
        "chance": msg("at random"),
    }
    points = np.column_stack([thresholds.called, thresholds.recall]).tolist()
    colour = palette.class_colours(results.table.schema)[positive]
    curve = macros(_TEMPLATE).gains(points, colour, {name: printable(text) for name, text in words.items()})
    return printing.section(msg("Cumulative gains"), [Paragraph(findings.gains(thresholds))], curve)


def _importance(tree: Tree) -> str:
    shares = importances(tree)
    order = [feature for feature in (-shares).argsort(kind="stable")[:MAX_FEATURES].tolist() if shares[feature]]
    if not order:
        return ""
    bars = [(printable(feature_name(tree.schema, k)), shares[k] / shares.max(), percent(shares[k])) for k in order]
    meaning = Paragraph(msg("Each feature's share of what the tree's questions achieve on the training rows."))
    return printing.section(msg("Feature importance"), [meaning], macros(_TEMPLATE).bars(bars, palette.ACCENT))


def _summary(results: Results, is_tested: bool) -> list[Block]:
    schema, rows = results.table.schema, scores.scored_rows(results.table.size, is_tested)
    warning = [] if is_tested else [Paragraph(scores.ON_OWN_ROWS, "wrong")]
    rule = [Paragraph(findings.cost_rule(schema))] if schema.target.costs else []
    return [Paragraph(wording(schema).results(results, rows), "lead"), *rule, *warning]


def report(found: Findings) -> str:
    leaves, tree, rows = found.leaves, found.leaves.tree, found.training
    results = Results.of(tree, rows, rows if found.test is None else found.test)
    title = found.title or default_title(found.picture)
    method = [
        *(findings.how_read(found.dataset) if found.dataset else ()),
        *found.division,
        findings.how_grown(tree, rows.size),
    ]
    parts = [
        printing.heading(title, found.source),
        printing.blocks(_summary(results, found.test is not None)),
        printing.figure(found.picture),
        _segments(leaves),
        printing.section(msg("Errors"), findings.errors(results)) if tree.schema.classes else "",
        macros(_TEMPLATE).pair([_gains(results, leaves.positive), _importance(tree)]),
        printing.section(msg("How the table was read and split"), [Bullets(method)]),
    ]
    return printing.page(title, parts)
