"""This module words the edges of a tree's picture, with footnotes for what is too long for an edge.

The words are the same in every layout.
"""

from dataclasses import dataclass, field

from treeviz.draw.folding import Shown
from treeviz.engine.tree import Tree
from treeviz.messages import msg, shorten, shorten_among, tr
from treeviz.phrase import words
from treeviz.phrase.answers import answer

MAX_LIST = 80  # in characters; a longer list of categories goes into a footnote
MAX_LABEL, MAX_TEXT = 120, 6_000  # characters on an edge, and in a footnote or a hover


@dataclass(frozen=True)
class EdgeWording:
    answers: dict[int, str] = field(default_factory=dict)  # the full text on the edge into each node
    labels: dict[int, str] = field(default_factory=dict)  # the shortened text, or the name of its footnote
    footnotes: list[tuple[int, str]] = field(default_factory=list)  # each with the first node that needs it


def _has_shared_rows(tree: Tree, index: int) -> bool:
    return sum(tree.nodes[child].rows for child in tree.nodes[index].children) > tree.nodes[index].rows


def word_edges(tree: Tree, shown: Shown, counts_whole_rows: bool) -> EdgeWording:
    """Word the edges into the nodes that are shown.

    Where rows with missing values are shared among branches, a footnote explains the fractions of rows, unless the
    picture `counts_whole_rows`.
    """
    wording, groups = EdgeWording(), dict[tuple[int, str], str]()
    for parent, children in sorted(shown.items()):
        answers, split = {child: answer(tree, child) for child in children}, tree.nodes[parent].split
        for child, own in answers.items():
            wording.answers[child] = shorten(own.text, MAX_TEXT)
            wording.labels[child] = shorten_among(own.text, (each.text for each in answers.values()), MAX_LABEL)
            if split and own.categories > 1 and len(own.text) > MAX_LIST:
                listed = split.feature, own.text
                if listed not in groups:
                    groups[listed] = tr("group {number}", number=len(groups) + 1)
                    title = msg("{feature}, {group}", feature=tree.schema.names[split.feature], group=groups[listed])
                    wording.footnotes.append((child, str(words.titled(title, wording.answers[child]))))
                wording.labels[child] = groups[listed]
    parts = [child for parent in sorted(shown) if _has_shared_rows(tree, parent) for child in shown[parent]]
    if parts and not counts_whole_rows:
        on_parts = tr("A row with a missing value is shared among the branches, so counts can be fractions.")
        wording.footnotes.append((parts[0], on_parts))
    return wording
