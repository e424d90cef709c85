"""This module shows several rankings of the same features side by side, as HTML.

A line joins the places of each feature.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from treeviz.draw import palette
from treeviz.engine.criteria import ENTROPY, GAIN_RATIO, GINI, SQUARED_ERROR
from treeviz.engine.splits import Split
from treeviz.explain.ranking import ranks
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, joined, msg
from treeviz.phrase import words
from treeviz.phrase.escape import for_html
from treeviz.phrase.numbers import number
from treeviz.phrase.report import verdict
from treeviz.phrase.tables import RANKED_BY, score_title


@dataclass(frozen=True)
class Ranking:
    title: Text
    colour: str
    scores: pd.Series  # by the feature's name
    is_lower_better: bool
    notes: Mapping[str, Text] = field(default_factory=dict)
    chosen: Collection[str] = ()  # features that are shown however low they rank


def of_table(scores: pd.DataFrame) -> list[Ranking]:
    """Return a ranking for each of the main scores in a `gain_table`."""
    if "gain_ratio" not in scores:
        return [Ranking(score_title(scores, "gain"), SQUARED_ERROR.colour, scores["gain"], False)]
    titles = msg("{score}, bits", score=ENTROPY.gain.title), GAIN_RATIO.title, GINI.remainder.title
    colours = ENTROPY.colour, palette.RATIO, GINI.colour
    return [
        Ranking(words.which_is_better(title, is_lower), colour, scores[name], is_lower)
        for (name, is_lower), title, colour in zip(RANKED_BY.items(), titles, colours, strict=True)
    ]


def of_search(report: NodeReport, trees: Mapping[str, Split | None]) -> Ranking:
    """Rank the features as the search at a node does.

    `trees` maps the letter of each tree that searches in this way to the split that it makes at this node.
    """
    names, scale = report.tree.schema.names, report.scale
    scores = pd.Series({names[each.feature]: each.score for each in report.candidates}, names, float)
    places = ranks(scores, scale.is_remainder).tolist()
    barred = (
        each for each in report.candidates if report.winner and places[each.feature] < places[report.winner.feature]
    )
    notes = {names[each.feature]: verdict(report, each) for each in barred}
    chosen = {letter: names[split.feature] for letter, split in trees.items() if split}
    for name in chosen.values():
        notes[name] = msg("chosen by {trees}", trees=joined(letter for letter in chosen if chosen[letter] == name))
    title = words.titled(joined(trees), words.axis_title(scale)) if trees else words.axis_title(scale)
    colour = palette.criterion_colour(scale.criterion, scale.by_ratio)
    return Ranking(title, colour, scores, scale.is_remainder, notes, chosen.values())


def as_html(rankings: Sequence[Ranking], max_features: int) -> str:
    """Show the features that lead in any of the rankings, each with its place among all the features."""
    places = [ranks(each.scores, each.is_lower_better).to_dict() for each in rankings]
    chosen = {name for each in rankings for name in each.chosen}
    leading = sorted(places[0], key=lambda name: (name not in chosen, sorted(own[name] for own in places)))
    orders = [
        sorted(leading[:max_features], key=lambda name: (own[name], name not in each.chosen))
        for own, each in zip(places, rankings, strict=True)
    ]

    def row(column: int, name: str) -> str:
        score, place, note = rankings[column].scores[name], places[column][name], rankings[column].notes.get(name, "")
        looks = {"tv-first": place == 1 and pd.notna(score), "tv-moved": column and place != places[column - 1][name]}
        line = f'<u style="--from: {orders[column - 1].index(name)}; --to: {orders[column].index(name)}"></u>'
        return (
            f'<li class="{" ".join(filter(looks.get, looks))}">{line if column else ""}'
            f'<b>{place if pd.notna(score) else "–"}</b> <span title="{for_html(name)}">{for_html(name)}</span> '
            f'<em title="{for_html(note)}">{for_html(note)}</em> <data>{number(score)}</data></li>'
        )

    columns = (
        f'<section style="--colour: {each.colour}"><header>{for_html(each.title)}</header>'
        f"<ol>{''.join(row(column, name) for name in orders[column])}</ol></section>"
        for column, each in enumerate(rankings)
    )
    return f'<div class="tv-rankings">{"".join(columns)}</div>'
