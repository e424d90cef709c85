"""This module gives a table's downloads a title and its segments names, and finds the leaves that have those names."""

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


class _EndNodes:
    """`_EndNodes` records the nodes at which each row of a table ends, whether or not the row is held out.

    A row that is divided among branches by a missing value belongs to every node that it ends at, since the node that
    gets most of it depends on the rest of the tree.
    """

    def __init__(self, tree: Tree, dataset: Dataset, edits: Edits, rows_in_file: int) -> None:
        self.numbers = edits.rows(rows_in_file)  # the rows' numbers, after the edits
        levels = [
            (frontier.nodes[frontier.owner[ends]], frontier.rows[ends])
            for frontier, ends in descend(tree, dataset.table.x)
        ]
        self.nodes, lines = map(np.concatenate, zip(*levels, strict=True))
        self.rows = dataset.kept.to_numpy()[lines]  # as positions in `numbers`

    def rows_at(self, node: int) -> Ints:
        return self.rows[self.nodes == node]

    def node_of(self, segment: Segment) -> int | None:
        """Find the node that has the segment's rows and no others."""
        is_member = segment.has(self.numbers)
        sizes, members = np.bincount(self.nodes), np.bincount(self.nodes, is_member[self.rows])
        matches = np.flatnonzero((sizes > 0) & (sizes == members) & (sizes == is_member.sum()))
        return matches.item(0) if len(matches) else None


def _end_nodes(source: Source, tree: Tree) -> _EndNodes:
    return source.private.pin(_EndNodes, tree, source.loaded, source.edits, len(source.original.frame))


def captions_of(source: Source) -> Captions:
    return source.state.work.captions.get(source.original.sheet, Captions())


def _names(ends: _EndNodes, segments: tuple[Segment, ...]) -> dict[int, str]:
    """Return the name of each node that has exactly the rows of a segment."""
    return {node: segment.name for segment in segments if (node := ends.node_of(segment)) is not None}


def _named(leaves: Leaves, ends: _EndNodes, segments: tuple[Segment, ...]) -> Leaves:
    return replace(leaves, names=names) if (names := _names(ends, segments)) else leaves


def with_names(source: Source, leaves: Leaves) -> Leaves:
    """Return the leaves with the names that the visitor gave to their rows."""
    if not (segments := captions_of(source).segments):
        return leaves
    return source.private.pin(_named, leaves, _end_nodes(source, leaves.tree), segments)


@FieldsOf(Captions).after_one
def _with_captions(source: Source, /, **changes: Any) -> State:
    captions = {**source.state.work.captions, source.original.sheet: replace(captions_of(source), **changes)}
    return source.state.with_work(captions={sheet: each for sheet, each in captions.items() if each != Captions()})


def _titles(source: Source) -> dict[str, str]:
    """Return the title for each target. The targets of a sample are named in its current labels."""
    return {source.words.get(target, target): title for target, title in captions_of(source).titles}


def title_of(source: Source) -> str:
    return _titles(source).get(source.schema.target.original.name, "")


def with_title(source: Source, text: str) -> State:
    titles = _titles(source) | {source.schema.target.original.name: as_caption(text, MAX_TITLE_LENGTH)}
    return _with_captions(source, titles=tuple((target, title) for target, title in titles.items() if title))


def segment_at(source: Source, tree: Tree, node: int, text: str) -> Segment:
    """Return the rows that end at a node, as a segment with this name."""
    ends = _end_nodes(source, tree)
    return Segment.of(as_caption(text, MAX_NAME_LENGTH), ends.numbers[ends.rows_at(node)])


def with_segment(source: Source, segment: Segment) -> State:
    """Store a segment in place of any that has the same rows. An empty name only removes that one."""
    rows = source.edits.rows(len(source.original.frame))
    members = segment.has(rows)
    others = tuple(each for each in captions_of(source).segments if (each.has(rows) != members).any())
    return _with_captions(source, segments=(*others, segment) if segment.name else others)


def captions_to_send(source: Source, tree: Tree, edits: Edits) -> Captions:
    """Return the captions for a copy of the table in which `edits` are kept apart, and any other edits are applied.

    Only this tree's segments are included, since the rows of another could give away a column that is now ignored.
    """
    captions, ends = captions_of(source), _end_nodes(source, tree)
    numbers = ends.numbers if edits else np.arange(-len(ends.numbers), 0)
    names = _names(ends, captions.segments)
    titles = ((source.schema.target.original.name, title_of(source)),) if title_of(source) else ()
    return Captions(titles, tuple(Segment.of(name, numbers[ends.rows_at(k)]) for k, name in names.items()))
