"""The table, the criterion and the size, with the other settings folded below."""

from functools import partial
from typing import Any

import streamlit as st

from treeviz.data.samples import SAMPLES
from treeviz.engine.recipes import RECIPES, recipes_for
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.explain.curves import MEASURES
from treeviz.files.reading import Reading
from treeviz.phrase import words
from treeviz.phrase.document import Paragraph
from treeviz.phrase.pruning import METHODS
from treeviz.ui import actions, controls, history, widgets
from treeviz.ui.controls import bound, held, pick, setting
from treeviz.ui.panels import dataset
from treeviz.ui.session import current
from treeviz.ui.study import Study
from treeviz.ui.view import (
    AUTO,
    BOOK_SPLIT,
    LEAF_COUNTS,
    MOST_HELD_OUT,
    MOST_ROW_LIMIT,
    MOST_SEED,
    NO_LIMIT,
    USUAL_DEPTH,
    Mine,
)
from treeviz.wording import counted

USUAL_LEAVES = 8
_DEPTHS = range(1, 13)
_CATEGORY_SPLITS = {"subset": "Best two groups", "one_vs_rest": "One against the rest", "multiway": "A branch each"}


def _table(study: Study) -> None:
    own = {data: upload.name for data, upload in reversed(study.state.workspace.uploads.items())}
    names = own | {name: sample.title for name, sample in SAMPLES.items()}
    pick("Dataset", names, study.view.data, actions.choose_table)
    if study.sample:
        widgets.aside(study.sample.teaches)
    elif study.edits:
        widgets.aside(f"With {counted(len(study.edits), 'edit')} of yours.")
    if study.language:
        switch = held("labels", study.language == "zh", lambda is_on: actions.choose_labels("zh" if is_on else "en"))
        st.toggle("中文 labels", **switch)
    if study.sample and study.sheet.edits:
        st.toggle("Use my edits", **_switch(study, Mine.EDITS))
    if faults := len(study.edited.faults):
        widgets.show(Paragraph(f"Not in use: {counted(faults, 'typed cell')}, marked on Data, under Edit.", "wrong"))
    finished = {"tab": ""} if study.view.tab == "growth" else {}  # or the new table would open as a bare root
    controls.uploader(
        "Or upload your own",
        "upload",
        lambda upload: actions.bring_table(upload, Reading(), None, **finished),
        help="CSV or other text, Excel, ODS, ARFF or Parquet",
    )
    # The Tree page asks for the target of an upload itself.
    if study.view.target or (study.upload and study.view.page != "tree"):
        dataset.target(study, "Column to predict", key="sidebar.target")


def _switch(study: Study, kind: Mine) -> dict[str, Any]:
    return held(f"mine.{kind}", kind in study.view.mine, partial(actions.use, kind))


def _criterion(study: Study) -> None:
    recipe, is_regression = study.chosen_recipe, study.schema.is_regression
    measure = recipe.criterion if is_regression else study.view.criterion or "gini"
    names = {
        name: words.recipe_name(name, measure) for name in (recipes_for("regression") if is_regression else RECIPES)
    }
    pick("Criterion", names, recipe.algorithm, setting("algorithm"), st.radio)
    if recipe.algorithm == "rpart" and study.parts.training.has_gaps.any():
        widgets.aside("This table has gaps. rpart would use surrogate splits for them, so its tree may differ.")


def _size(study: Study) -> None:
    recipe = study.chosen_recipe
    depth = NO_LIMIT if recipe.max_depth is None else recipe.max_depth
    kind = "Auto" if study.is_auto else "Leaves" if recipe.max_leaf_nodes else "Depth"
    changes: dict[str, dict[str, int | None]] = {
        "Depth": {"leaves": None, "depth": USUAL_DEPTH if study.view.depth is None else study.view.depth},
        "Leaves": {"leaves": history.last_leaves(study.state) or USUAL_LEAVES},
        "Auto": {"leaves": AUTO},
    }
    switch = held("size", kind, lambda chosen: actions.change_view(**changes[chosen]), "default")
    st.segmented_control("Size", list(changes), required=True, width="stretch", **switch)
    if kind == "Depth":
        depths = [*sorted({*_DEPTHS, depth} - {NO_LIMIT}), NO_LIMIT]
        shown = lambda each: "any" if each == NO_LIMIT else str(each)  # noqa: E731
        st.select_slider("Max depth", depths, format_func=shown, **bound("depth", depth))
    elif recipe.max_leaf_nodes:
        leaves = sorted({*LEAF_COUNTS, recipe.max_leaf_nodes})
        st.select_slider("Max leaves", leaves, **bound("leaves", recipe.max_leaf_nodes))
    else:
        widgets.aside(f"The smallest tree that cross-validates as well as any of up to {READABLE_LEAVES} leaves.")


def _splitting(study: Study) -> None:
    recipe, schema = study.chosen_recipe, study.schema
    if RECIPES[recipe.algorithm].categories != "multiway":
        if not schema.is_regression:
            measures = {name: words.MEASURES[name] for name in MEASURES}
            pick("Impurity", measures, recipe.criterion, setting("criterion"))
        if study.loaded.table.is_categorical.any():
            pick("Split categories into", _CATEGORY_SPLITS, recipe.categories, setting("categories"))
    if recipe.by_ratio:
        st.toggle(
            "Need the average gain",
            help="Only such features compete by ratio.",
            **bound("average", recipe.above_average),
        )
    if not schema.is_regression:
        st.toggle(
            "Balance the classes",
            help="Weigh rows so that each class counts the same.",
            **bound("balanced", study.view.balanced),
        )
    st.number_input("Rows needed to split", 2, MOST_ROW_LIMIT, **bound("min_split", recipe.min_samples_split))
    st.number_input("Rows needed in a leaf", 1, MOST_ROW_LIMIT, **bound("min_leaf", recipe.min_samples_leaf))
    st.number_input("Gain needed to split", 0.0, step=0.01, format="%g", **bound("min_gain", recipe.min_gain))
    first, names = study.view.root if recipe.root else -1, {-1: "The best one"} | dict(enumerate(schema.names))
    pick("First question", names, first, lambda k: actions.change_view(root=None if k < 0 else k))


def _pruning(study: Study) -> None:
    recipe = study.chosen_recipe
    pick(
        "Pruning",
        {"none": "None"} | {name: METHODS[name] for name in study.prunings},
        recipe.prune or "none",
        setting("prune"),
    )
    if recipe.prune == "cost_complexity":
        title, value = ("ccp_alpha", recipe.ccp_alpha) if recipe.cp is None else ("cp", recipe.cp)
        st.number_input(
            f"Cost of a leaf ({widgets.label(title)})", 0.0, step=0.005, format="%g", **bound("alpha", value)
        )
    if recipe.prune == "pessimistic":
        st.slider("Confidence", 0.01, 0.5, help="Lower prunes more.", **bound("confidence", recipe.confidence))


def _holding_out(study: Study) -> None:
    if study.can_divide:
        shares = sorted({*range(0, MOST_HELD_OUT + 1, 5), study.held_out, *[BOOK_SPLIT] * bool(study.book_rows)})
        names = {share: "The book's rows" if share == BOOK_SPLIT else f"{share}%" for share in shares}
        pick("Rows held out for testing", names, study.held_out, setting("test"))
    st.number_input(
        "Seed", 0, MOST_SEED, help="For held-out rows, folds and forests.", **bound("seed", study.view.seed)
    )


def _made_tree(study: Study) -> None:
    if chosen := study.state.work.chosen:
        st.toggle(f"Use {chosen.origin}", **_switch(study, Mine.TREE))
    if study.made:
        widgets.show(
            Paragraph("While it is in use, the settings below change its scores but not its splits.", "notice")
        )


def show() -> None:
    study = current()
    with st.sidebar:
        with st.container():
            _table(study)
            _made_tree(study)
        with st.container():
            _criterion(study)
            _size(study)
        more = st.expander("More settings", key="more", on_change="rerun")
        if more.open:
            with more:
                _splitting(study)
                _pruning(study)
                _holding_out(study)
        elif others := study.other_settings:
            widgets.aside(f"Also set: {others}.")
