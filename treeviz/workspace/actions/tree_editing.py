"""These actions edit the tree in use: they split a node, make it a leaf or grow it further, or start another tree."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from treeviz.engine import tree_edits
from treeviz.engine.editing import is_moved
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.merging import with_small_leaves_merged
from treeviz.engine.resolving import resolve
from treeviz.engine.splits import Split
from treeviz.engine.tree import Reason, Tree
from treeviz.engine.tree_edits import EMPTY, EditMark, NodePath, TreeEdit, TreeEdits, is_within
from treeviz.errors import TreevizError
from treeviz.explain import building
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, msg
from treeviz.workspace.actions.action import Action, with_view
from treeviz.workspace.actions.answering import Attempt, tree_attempt
from treeviz.workspace.actions.start_trees import has_own_tree, with_start_tree, with_tree_remembered
from treeviz.workspace.actions.view_actions import with_overrides
from treeviz.workspace.derived.study import Grown, Study
from treeviz.workspace.state.changes import values_of, with_defaults_on_every_page
from treeviz.workspace.state.settings import Group, Keys
from treeviz.workspace.state.values import MAX_TREE_EDITS, Mine
from treeviz.workspace.state.view import DEFAULT_VIEW, SETTINGS, View, differ
from treeviz.workspace.state.workspace import State


def open_leaves(tree: Tree) -> list[int]:
    """Return the leaves that are waiting for the visitor to split them."""
    return [index for index, node in enumerate(tree.nodes) if node.reason == Reason.OPEN]


@dataclass(frozen=True)
class Workbench:
    """A `Workbench` holds the tree that is being edited: the tree in use, or a student's answer to a question.

    Each editing method returns a new workbench.
    """

    study: Study
    grown: Grown
    edits: TreeEdits
    attempt: Attempt | None = None

    @classmethod
    def of(cls, study: Study) -> "Workbench":
        if not (attempt := tree_attempt(study)):
            return cls(study, study.grown, study.view.cuts)
        root, edits = study.bare_root(attempt.question.report.training), attempt.answer.edits
        return cls(study, replace(root, tree=study.edited_tree(root, edits)), edits, attempt)

    @property
    def tree(self) -> Tree:
        return self.grown.tree

    @property
    def selected(self) -> int:
        """Return the selected node, which by default is the first leaf that is waiting for a split."""
        return self.study.selected(self.tree, next(iter(open_leaves(self.tree)), 0))

    def report(self, path: NodePath) -> NodeReport:
        return self.study.report(self.grown, self.tree.node_at(path))

    def is_decided_by_search(self, path: NodePath) -> bool:
        """Tell whether the search still decides at a node, so that a setting can guide it."""
        return not (self.attempt or self.study.view.start or tree_edits.is_marked(self.edits, path))

    def with_edits(self, edits: TreeEdits, guidance: View | None = None) -> "Workbench":
        """Replace the edits. The start, the forced root and the choices at ties come from `guidance` if it is given."""
        study = self.study
        if len(edits) > MAX_TREE_EDITS:
            fault = msg("A tree holds {count} changes. Save it as JSON and open that file to go on.")
            raise TreevizError(fault.given(count=MAX_TREE_EDITS))
        if self.attempt:
            return Workbench.of(Study(self.attempt.with_edits(study, edits), study.private))
        unseen = study.unseen if study.view.start or edits not in ((), EMPTY) else None
        view = guidance or study.view
        return Workbench.of(study.varied(cuts=edits, unseen=unseen, start=view.start, root=view.root, ties=view.ties))

    def guided(
        self, path: NodePath, tie: int | None = None, manual: ManualSplit | None = None, below: TreeEdits = ()
    ) -> "Workbench":
        """Guide the search at a node by a choice at a tie, a manual split, or neither.

        This choice and the edits in `below` replace all earlier choices and edits at the node and under it.
        """
        view = self.study.view
        ties = [choice for choice in view.ties if not is_within(choice[0], path)]
        if tie is not None:
            ties.append((path, tie))
        edits = tree_edits.apart_from(self.edits, path)
        if manual:
            edits = (*edits, (path, manual))
        guidance = replace(view, ties=tuple(ties[-MAX_TREE_EDITS:]), root=view.root if path else None)
        return self.with_edits(edits + below, guidance)

    def _steered(self, path: NodePath, manual: ManualSplit, split: Split) -> "Workbench | None":
        """Make the search take a split, or return None if pruning would then remove it.

        When only a threshold moves, the manual splits that follow directly below it are kept.
        """
        report, below = self.report(path), tuple[TreeEdit, ...]()
        if split.as_threshold and is_moved(report.node.split, split):
            kept = tree_edits.from_the_root(((path, manual), *self.edits), path)
            below = tuple(edit for edit in kept if edit[0] != path and is_within(edit[0], path))
        best = report.winner.split if report.winner else None
        # One category against the rest comes back from the browser as two groups.
        is_best = best and split in (
            best,
            resolve(self.grown.training, ManualSplit.from_split(best), report.frontier),
        )
        after = self.guided(path, manual=None if is_best else manual, below=below)
        return after if after.report(path).node.split == (best if is_best else split) else None

    def split(self, path: NodePath, manual: ManualSplit) -> "Workbench":
        """Split a node.

        If the feature changes, the algorithm grows the branches again, unless the visitor had built all of them.
        """
        report, edits = self.report(path), self.edits
        split, own = resolve(self.grown.training, manual, report.frontier), report.node.split
        if split is None or split == own:
            return self
        if own and self.is_decided_by_search(path):
            if steered := self._steered(path, manual, split):
                return steered
        elif is_moved(own, split):
            is_again = (
                isinstance(manual.at, float)
                and edits
                and edits[-1][0] == path
                and isinstance(edits[-1][1], ManualSplit)
            )
            return self.with_edits((*(edits[:-1] if is_again else edits), (path, manual)))
        if own or not tree_edits.is_marked(edits, path):
            edits = tree_edits.with_leaf(edits, path)
        below = (self.tree.nodes[index] for index in self.tree.below(report.index))
        was_grown = any(node.children and node.reason != Reason.USER for node in below)
        return self.with_edits(
            (*edits, (path, manual), (path, EditMark.GROW)) if was_grown else (*edits, (path, manual))
        )

    def grown_below(self, path: NodePath) -> "Workbench":
        """Let the algorithm grow the tree below a node.

        A leaf at which the sidebar's settings stop growth still gets its best split.
        """
        after, report = self.with_edits((*self.edits, (path, EditMark.GROW))), self.report(path)
        if len(after.tree) > len(self.tree):
            return after
        if report.node.children or not (report.winner and report.winner.split):
            raise TreevizError(
                msg("The sidebar's settings let nothing more grow here. Select a leaf to split it all the same.")
            )
        return self.split(path, ManualSplit.from_split(report.winner.split))

    def trial(self, report: NodeReport) -> ManualSplit | None:
        """Return the split that the editor shows at a node: the one that was last tried, or else one to begin with."""
        view, own, features = self.study.view, report.node.split, building.usable_features(report)
        if not features:
            return None
        feature = view.feature if view.feature in features else own.feature if own else features[0]
        assert feature is not None
        for manual in view.trials:
            if manual.feature == feature and resolve(report.training, manual, report.frontier):
                return manual
        if own and (own.feature == feature or not self.attempt) and feature in report.best_splits:
            return ManualSplit.from_split(report.best_splits[feature])
        return building.starting_split(report, feature, report.training.recipe.is_binary)


def _at_node(name: Text, path: NodePath, change: Callable[[Workbench], Workbench]) -> Action:
    """Return an action that edits one node.

    The node stays selected, unless it was a leaf and another leaf is waiting for its split.
    """

    def apply(study: Study) -> State:
        before = Workbench.of(study)
        after = change(before)
        was_leaf, node = not before.report(path).node.children, after.tree.node_at(path)
        if was_leaf and after.tree.nodes[node].children:
            node = next(iter(open_leaves(after.tree)), node)
        is_default_node = study.view.node is None and not (node or study.view.is_editing)
        tab = "edit" if study.view.is_editing else study.view.tab or ("scores" if after.edits[:1] == EMPTY else "")
        return with_view(
            with_tree_remembered(after.study), node=None if is_default_node else node, feature=None, trials=(), tab=tab
        )

    return Action(name, apply)


def apply_split(path: NodePath, manual: ManualSplit) -> Action:
    """Give a node this manual split."""
    return _at_node(msg("move a cut"), path, lambda bench: bench.split(path, manual))


def make_split(path: NodePath) -> Action:
    """Give a node the split that is being tried, which may have been typed a moment ago."""

    def change(bench: Workbench) -> Workbench:
        manual = bench.trial(bench.report(path))
        return bench.split(path, manual) if manual else bench

    return _at_node(msg("make a split"), path, change)


def break_tie(path: NodePath, split: Split) -> Action:
    """Choose one of the splits that tie at a node."""

    def change(bench: Workbench) -> Workbench:
        winner = bench.report(path).winner
        if not bench.is_decided_by_search(path):
            return bench.split(path, ManualSplit.from_split(split))
        return bench.guided(path, tie=None if winner and winner.feature == split.feature else split.feature)

    return _at_node(SETTINGS["ties"].undo, path, change)


def make_leaf(path: NodePath) -> Action:
    def change(bench: Workbench) -> Workbench:
        return bench.with_edits(tree_edits.with_leaf(bench.edits, path), None if path else DEFAULT_VIEW)

    return _at_node(msg("make a leaf"), path, change)


def grow_below(path: NodePath) -> Action:
    """Let the algorithm grow the tree below a node."""
    return _at_node(msg("grow the tree"), path, lambda bench: bench.grown_below(path))


def try_split(manual: ManualSplit) -> Action:
    """Show a manual split in the editor, without changing the tree."""

    def apply(study: Study) -> State:
        others = (each for each in study.view.trials if each.feature != manual.feature)
        return with_view(study.state, feature=manual.feature, trials=(*others, manual))

    return Action("", apply)


def _other_last_tree(study: Study) -> View | None:
    """Return the tree that the visitor edited last on this table, unless it is in use.

    An old link or tab may show an earlier tree of theirs, which must not take its place.
    """
    trees = study.state.work.last_trees
    last = trees.get(study.numbering) if trees else None
    is_in_use = last and has_own_tree(study) and not differ(last, study.view, "root", "ties", "start", "cuts")
    return None if is_in_use else last


def _switch_tree(name: Text, start: View, *keys: Keys) -> Action:
    """Switch to the tree of another view, with these of its settings, and close any saved tree.

    A step of pruning takes its settings away with it.
    """

    def apply(study: Study) -> State:
        pruning = ("prune", "alpha") if study.view.pruned else ()
        kept = study.state if _other_last_tree(study) else with_tree_remembered(study)
        state = with_view(kept, mine=study.view.mine - {Mine.SAVED}, feature=None)
        state = with_overrides(state, **values_of(start, Group.OWN_TREE, *pruning, *keys))
        return replace(state, view=with_defaults_on_every_page(state.view, "node"))

    return Action(name, apply)


START_EMPTY = _switch_tree(msg("start an empty tree"), View(cuts=EMPTY))
TO_THE_ALGORITHM = _switch_tree(msg("go back to the algorithm's tree"), DEFAULT_VIEW)


def last_tree(study: Study) -> Action | None:
    """Return the action that restores the tree that the visitor edited last on this table, unless it is in use."""
    last = None if study.saved_tree or study.opened_model else _other_last_tree(study)
    return _switch_tree(msg("go back to your tree"), last, Group.GROWTH) if last else None


def start_from(grown: Grown, validation: bool) -> Action:
    """Put a finished tree to use. `validation` keeps the rows that pruned it out of the training rows."""

    def apply(study: Study) -> State:
        there = study.varied(validation=validation)
        return with_tree_remembered(Study(with_start_tree(there.state, grown, there.unseen), study.private))

    return Action(msg("use {tree}", tree=grown.origin), apply)


def merge_small_leaves(grown: Grown) -> Action:
    def apply(study: Study) -> State:
        tree = with_small_leaves_merged(grown.tree, grown.training)
        merged = Grown(tree, grown.training, msg("the tree without small leaves"))
        has_fewer_rows = grown.training.table.size < study.parts.training.size  # as under a pruning that holds rows out
        return start_from(merged, validation=study.view.validation or has_fewer_rows).apply(study)

    return Action(msg("merge small leaves"), apply)
