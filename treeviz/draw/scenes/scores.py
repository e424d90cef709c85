"""This module shows every feature's score at a node as a bar."""

import numpy as np

from treeviz.draw import palette
from treeviz.draw.scenes.plane import Scene
from treeviz.explain.report import Candidate, NodeReport, Scale, Verdict
from treeviz.messages import Text, msg
from treeviz.phrase import words
from treeviz.phrase.escape import printable
from treeviz.phrase.numbers import number

MAX_BARS = 30
MAX_NAME_LENGTH = 80  # in characters; a long name wraps
_MARKS = {
    Verdict.WON: msg("★ best"),
    Verdict.TIED: msg("★ tie"),
    Verdict.BELOW_AVERAGE: msg("low gain"),
    Verdict.LOW_GAIN: msg("low gain"),
    Verdict.CHANCE: msg("may be chance"),
    Verdict.PENALISED: msg("no gain"),
    Verdict.NOT_DRAWN: msg("not drawn"),
    Verdict.MANY_BRANCHES: msg("too many branches"),
    Verdict.FEW_ROWS: msg("too few rows"),
    Verdict.LOW_WEIGHT: msg("too little weight"),
    Verdict.ONE_VALUE: msg("one value left"),
}


def _meaning(scale: Scale) -> Text:
    """Look up a score in the glossary. A score that has no entry is explained by the entry of its impurity."""
    if scale.by_significance:
        return msg("p is the chance of so large a difference if the feature did not matter. 2 here is a p of 0.01.")
    terms, name = scale.criterion.glossary, scale.quantity().title.english
    term = next((each for each in terms if each.name.english == name), terms[0])
    return words.titled(term.name, term.meaning)


def bars(report: NodeReport, max_bars: int = MAX_BARS) -> Scene:
    """Return a bar for the score of each feature, best first."""
    scale, schema, shown = report.scale, report.tree.schema, report.candidates[:max_bars]
    lengths = np.nan_to_num([candidate.score for candidate in shown], posinf=0).clip(0)

    def bar(candidate: Candidate, share: float) -> Scene:
        return {
            "feature": candidate.feature,
            "name": printable(words.feature_name(schema, candidate.feature, MAX_NAME_LENGTH)),
            "share": round(share, 3),
            "text": number(candidate.score) if candidate.split else "",
            "label": str(_MARKS.get(candidate.verdict, "")),
            "rank": candidate.rank,
        }

    title, total = words.axis_title(scale), len(report.candidates)
    if report.node.is_manual_split:
        title = msg("{title}, at each feature's best cut", title=title)
    elif len(shown) < total:
        title = msg("{title}, the best {count} of {total:,}", title=title, count=len(shown), total=total)
    return {
        "title": str(title),
        "meaning": str(_meaning(scale)),
        "colour": palette.criterion_colour(scale.criterion, scale.by_ratio),
        "bars": list(map(bar, shown, (lengths / (lengths.max(initial=0) or 1)).tolist())),
    }
