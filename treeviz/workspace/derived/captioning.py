"""Giving a table's downloads a title and its segments names, and finding the leaves that those names belong to."""

from dataclasses import replace
from typing import Any

import numpy as np

from treeviz.arrays import Ints
from treeviz.data.dataset import Dataset
from treeviz.data.edits import Edits
from treeviz.engine.routing import descend
from treeviz.engine.tree import Tree
from treeviz.explain.leaves import Leaves
from treeviz.workspace.derived.source import Source
from treeviz.workspace.state.captions import MAX_NAME_LENGTH, MAX_TITLE_LENGTH, Captions, Segment, as_caption
from treeviz.workspace.state.keywords import FieldsOf
from treeviz.workspace.state.workspace import State


class _Ends:
    """The nodes at which each row of a table ends, held out or not.

    A row that a missing value divides is in all of them, since where most of it goes depends on the rest of the tree.
    """

    def __init__(self, tree: Tree, dataset: Dataset, edits: Edits, rows_in_file: int) -> None:
        self.numbers = edits.rows(rows_in_file)  # of the rows after the edits
        found = [
            (frontier.nodes[frontier.owner[ends]], frontier.rows[ends])
            for frontier, ends in descend(tree, dataset.table.x)
        ]
        self.nodes, lines = map(np.concatenate, zip(*found, strict=True))
        self.rows = dataset.kept.to_numpy()[lines]  # as positions in `numbers`

    def rows_at(self, node: int) -> Ints:
        return self.rows[self.nodes == node]

    def node_of(self, segment: Segment) -> int | None:
        """Find the node that has the segment's rows and no others."""
        is_member = segment.has(self.numbers)
        sizes, members = np.bincount(self.nodes), np.bincount(self.nodes, is_member[self.rows])
        found = np.flatnonzero((sizes > 0) & (sizes == members) & (sizes == is_member.sum()))
        return found.item(0) if len(found) else None


def _ends(source: Source, tree: Tree) -> _Ends:
    return source.private.pin(_Ends, tree, source.loaded, source.edits, len(source.original.frame))


def captions_of(source: Source) -> Captions:
    return source.state.work.captions.get(source.original.sheet, Captions())


def _names(ends: _Ends, segments: tuple[Segment, ...]) -> dict[int, str]:
    return {node: segment.name for segment in segments if (node := ends.node_of(segment)) is not None}


def _named(leaves: Leaves, ends: _Ends, segments: tuple[Segment, ...]) -> Leaves:
    return replace(leaves, names=names) if (names := _names(ends, segments)) else leaves


def with_names(source: Source, leaves: Leaves) -> Leaves:
    if not (segments := captions_of(source).segments):
        return leaves
    return source.private.pin(_named, leaves, _ends(source, leaves.tree), segments)


@FieldsOf(Captions).after_one
def _keeping(source: Source, /, **changes: Any) -> State:
    captions = {**source.state.work.captions, source.original.sheet: replace(captions_of(source), **changes)}
    return source.state.with_work(captions={sheet: each for sheet, each in captions.items() if each != Captions()})


def _titles(source: Source) -> dict[str, str]:
    """A title speaks of one target, so each has its own. A sample's targets are named as its labels are now."""
    return {source.words.get(target, target): title for target, title in captions_of(source).titles}


def title_of(source: Source) -> str:
    return _titles(source).get(source.schema.target.original.name, "")


def with_title(source: Source, text: str) -> State:
    titles = _titles(source) | {source.schema.target.original.name: as_caption(text, MAX_TITLE_LENGTH)}
    return _keeping(source, titles=tuple((target, title) for target, title in titles.items() if title))


def segment_at(source: Source, tree: Tree, node: int, text: str) -> Segment:
    """Give the rows that end at a node, with a name."""
    ends = _ends(source, tree)
    return Segment.of(as_caption(text, MAX_NAME_LENGTH), ends.numbers[ends.rows_at(node)])


def with_segment(source: Source, segment: Segment) -> State:
    """Keep a name in place of any that the same rows had. An empty one only takes that away."""
    rows = source.edits.rows(len(source.original.frame))
    members = segment.has(rows)
    others = tuple(each for each in captions_of(source).segments if (each.has(rows) != members).any())
    return _keeping(source, segments=(*others, segment) if segment.name else others)


def to_send(source: Source, tree: Tree, edits: Edits) -> Captions:
    """Give the captions for a copy of the table that has these `edits` still apart, and any others worked in.

    Only those of this tree go along: the rows of another's segment could give away a column that is now ignored.
    """
    captions, ends = captions_of(source), _ends(source, tree)
    numbers = ends.numbers if edits else np.arange(-len(ends.numbers), 0)
    names = _names(ends, captions.segments)
    titles = ((source.schema.target.original.name, title_of(source)),) if title_of(source) else ()
    return Captions(titles, tuple(Segment.of(name, numbers[ends.rows_at(k)]) for k, name in names.items()))
