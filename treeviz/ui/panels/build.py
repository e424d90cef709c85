"""Growing a tree by hand."""

from dataclasses import dataclass

import streamlit as st

from treeviz.engine.editing import cut_back, finish, seedling, split_at
from treeviz.engine.splits import Split
from treeviz.engine.training import Training
from treeviz.engine.transplanting import transplanted
from treeviz.engine.tree import Reason, Tree
from treeviz.explain import building
from treeviz.explain.working import Working
from treeviz.render import formulas, words
from treeviz.render import working as texts
from treeviz.render.document import Paragraph
from treeviz.ui import canvas, state, widgets
from treeviz.ui.panels import downloads, node
from treeviz.ui.state import Grown, session
from treeviz.ui.study import Study
from treeviz.wording import counted

MOST_UNDOS = 100
MOST_CATEGORIES_OFFERED = 200


@dataclass
class Workbench:
    training: Training
    history: list[Grown]
    selected: int = 0

    @property
    def grown(self) -> Grown:
        return self.history[-1]

    @property
    def tree(self) -> Tree:
        return self.grown.tree

    @property
    def open_leaves(self) -> list[int]:
        return [index for index, each in enumerate(self.tree.nodes) if each.reason == Reason.OPEN]

    def select(self, index: int) -> None:
        self.selected = index

    def keep(self, tree: Tree, moves_on: bool = False) -> None:
        self.history = [*self.history[-MOST_UNDOS:], Grown(tree, self.training, "the tree you built")]
        stays = self.selected if self.selected < len(tree) else 0
        self.selected = next(iter(self.open_leaves), stays) if moves_on else stays

    def undo(self) -> None:
        self.history = self.history[:-1] or self.history
        self.selected = next(iter(self.open_leaves), 0)


def workbench(study: Study) -> Workbench:
    """The work outlasts a change of criterion or depth, but not one of the rows or their weights."""
    training = study.memory.recall(Training, study.parts.training, study.recipe.unpruned)
    bench: Workbench | None = session().scraps.get("workbench")
    is_same_rows = bench and bench.training.table.fingerprint == training.table.fingerprint
    if not bench or not is_same_rows or bench.training.recipe.class_weight != training.recipe.class_weight:
        bench = session().scraps["workbench"] = Workbench(training, [])
        bench.keep(seedling(training))
    elif bench.training.recipe != training.recipe:
        bench.training = training
        bench.history = [Grown(transplanted(each.tree, training), training, each.origin) for each in bench.history]
    return bench


def headline(study: Study, bench: Workbench) -> str:
    if not bench.tree.splits:
        return "Grow a tree yourself: choose the first question, and see its score before you commit."
    rival = _rival(study)
    yours, theirs = (words.quality(study.schema, study.score(t, study.parts.training)) for t in (bench.tree, rival))
    size = counted(bench.tree.leaves, "leaf", "leaves")
    measure = words.quality_name(study.schema)
    return f"Your tree has training {measure} {yours} with {size}. The algorithm's has {theirs} with {rival.leaves}."


def _rival(study: Study) -> Tree:
    return study.grow(study.recipe).tree


def picture(study: Study, bench: Workbench) -> None:
    drawn = canvas.show(
        "built-tree",
        bench.tree,
        canvas.Marks(bench.selected),
        bench.select,
        keep=bench.open_leaves[:1],
        width=560,
        height=520,
    )
    with st.container(horizontal=True):
        st.button("Undo", on_click=bench.undo, icon=":material/undo:", disabled=len(bench.history) < 2)
        if st.button("Finish from here", icon=":material/fast_forward:", disabled=not bench.open_leaves):
            bench.keep(study.memory.work("Growing the rest", finish, bench.training, bench.tree))
            st.rerun()
        is_in_use = study.state.pinned is bench.grown
        st.button(
            "In use" if is_in_use else "Use on other pages",
            "use",
            on_click=state.pin,
            args=(bench.grown,),
            disabled=is_in_use,
        )
        downloads.menu("built-tree", drawn, study, bench.grown)


def _choose_split(working: Working, context: str) -> Split | None:
    features = building.usable_features(working)
    if not features:
        widgets.aside("No feature has two values here, so this leaf cannot be split.")
        return None
    index = widgets.pick("Ask about", widgets.feature_names(features), key=f"build.feature.{context}")
    feature, key = working.tree.schema.features[index], f"build.{index}.{context}"
    if not feature.is_categorical:
        cuts = building.cuts(working, index)
        if len(cuts) == 1:
            return cuts[0]
        shown = lambda place: feature.show(cuts[place].shown)  # noqa: E731
        return cuts[st.select_slider("Threshold", range(len(cuts)), len(cuts) // 2, shown, key)]
    codes = building.values_present(working, index).astype(int).tolist()[:MOST_CATEGORIES_OFFERED]
    first = []
    if len(codes) > 2:
        first = st.multiselect(
            "Group these against the rest",
            codes,
            format_func=feature.show,
            placeholder="No grouping: a branch each",
            key=key,
        )
    split = building.grouping(working, index, first)
    if split is None:
        widgets.aside("Leave at least one category for the other branch.")
    return split


def _leaf(bench: Workbench, working: Working) -> None:
    context = f"{id(bench.tree)}.{working.index}"
    split = _choose_split(working, context)
    if split is None:
        return
    schema, found = working.tree.schema, working.calculation(split)
    score = words.score(working.scale, working.scale.of(found))
    better = "lower" if working.scale.is_remainder else "higher"
    widgets.show(
        Paragraph(
            f"{words.question(schema, split)} scores {score} ({better} is better).",
            "notice",
        )
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Make this split", type="primary", icon=":material/call_split:"):
            bench.keep(split_at(bench.training, bench.tree, working.index, split), moves_on=True)
            st.rerun()
        wants_hint = st.toggle("Hint", key=f"hint.{context}")
    if wants_hint:
        widgets.show(Paragraph(texts.hint(working)))
    widgets.show(*formulas.calculation(schema, bench.training.recipe, found))


def controls(study: Study, bench: Workbench) -> None:
    working = study.working(bench.grown, bench.selected)
    widgets.show(Paragraph(texts.whereabouts(bench.tree, bench.selected)))
    if working.is_mixed and not working.node.children:
        _leaf(bench, working)
        return
    widgets.show(Paragraph(texts.headline(working), "notice"))
    if working.node.children:
        st.button(
            "Cut back to a leaf",
            on_click=lambda: bench.keep(cut_back(bench.tree, bench.selected)),
            icon=":material/content_cut:",
        )
        node.tie_buttons(study, bench.grown, working, lambda grown: bench.keep(grown.tree))
    rows = [
        ["Yours", downloads.figures(study, bench.tree)],
        ["The algorithm's", downloads.figures(study, _rival(study))],
    ]
    widgets.show(*(Paragraph(f"{name}: {figures}", "aside") for name, figures in rows))
