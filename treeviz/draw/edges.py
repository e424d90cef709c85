"""The words on a picture's edges, and the footnotes for what they cannot hold. They are the same in every layout."""

from dataclasses import dataclass, field

from treeviz.draw.folding import Shown
from treeviz.engine.tree import Tree
from treeviz.messages import msg, shorten, shorten_among, tr
from treeviz.phrase import words
from treeviz.phrase.answers import answer

MAX_LIST = 80  # characters of a list of categories. A longer one goes into a footnote
MAX_LABEL, MAX_TEXT = 120, 6_000  # characters on an edge, and in a footnote or a hover


@dataclass(frozen=True)
class Wording:
    answers: dict[int, str] = field(default_factory=dict)  # on the edge into each node, in full
    labels: dict[int, str] = field(default_factory=dict)  # the same or, for a long list, the name of its footnote
    footnotes: list[tuple[int, str]] = field(default_factory=list)  # each with the first node that calls for it


def _has_shared_rows(tree: Tree, index: int) -> bool:
    return sum(tree.nodes[child].rows for child in tree.nodes[index].children) > tree.nodes[index].rows


def word_edges(tree: Tree, shown: Shown, counts_whole_rows: bool) -> Wording:
    """Unless the picture `counts_whole_rows`, a footnote also explains its fractions of rows."""
    said, groups = Wording(), dict[tuple[int, str], str]()
    for parent, children in sorted(shown.items()):
        found, split = {child: answer(tree, child) for child in children}, tree.nodes[parent].split
        for child, own in found.items():
            said.answers[child] = shorten(own.text, MAX_TEXT)
            said.labels[child] = shorten_among(own.text, (each.text for each in found.values()), MAX_LABEL)
            if split and own.categories > 1 and len(own.text) > MAX_LIST:
                if (listed := (split.feature, own.text)) not in groups:
                    groups[listed] = tr("group {number}", number=len(groups) + 1)
                    title = msg("{feature}, {group}", feature=tree.schema.names[split.feature], group=groups[listed])
                    said.footnotes.append((child, str(words.titled(title, said.answers[child]))))
                said.labels[child] = groups[listed]
    parts = [child for parent in sorted(shown) if _has_shared_rows(tree, parent) for child in shown[parent]]
    if parts and not counts_whole_rows:
        on_parts = tr("A row with a missing value is shared among the branches, so counts can be fractions.")
        said.footnotes.append((parts[0], on_parts))
    return said
