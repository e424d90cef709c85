"""The table, the criterion and the depth, with the other settings folded below."""

import streamlit as st

from treeviz.data.samples import SAMPLES
from treeviz.engine.recipes import RECIPES, REGRESSION_ALGORITHMS
from treeviz.explain.curves import MEASURES
from treeviz.render import words
from treeviz.render.document import Paragraph
from treeviz.render.pruning import METHODS
from treeviz.ui import state, widgets
from treeviz.ui.study import Study, current
from treeviz.ui.view import BOOK_SPLIT, MOST_HELD_OUT, MOST_ROW_LIMIT, MOST_SEED, NO_LIMIT, OWN
from treeviz.ui.widgets import bound, held, pick

_DEPTHS = range(1, 13)
_CATEGORY_SPLITS = {"subset": "Best two groups", "one_vs_rest": "One against the rest", "multiway": "A branch each"}


def _take_upload() -> None:
    if file := st.session_state.upload:
        state.use_upload(state.Upload(file.name, file.getvalue()))


def _table(study: Study) -> None:
    own = {OWN: study.state.upload.name} if study.state.upload else {}
    pick("Table", own | {name: sample.title for name, sample in SAMPLES.items()}, **bound("data", study.view.data))
    if study.sample:
        widgets.aside("You have edited this table." if study.state.edit else study.sample.teaches)
    if study.sample and study.sample.has_chinese:
        switch = held("labels", study.view.labels == "zh", lambda is_on: state.update(labels="zh" if is_on else "en"))
        st.toggle("中文 labels", **switch)
    st.file_uploader(
        "Or upload your own",
        key="upload",
        on_change=_take_upload,
        help="CSV or other text, Excel, ODS, ARFF or Parquet",
    )
    if study.upload or study.view.target:
        names = {name: name for name in study.loaded.frame.columns}
        pick("Column to predict", names, **bound("target", study.schema.target.name))


def _criterion(study: Study) -> None:
    recipe, is_regression = study.recipe, study.schema.is_regression
    measure = recipe.criterion if recipe.algorithm == "cart" or is_regression else "gini"
    names = {name: words.recipe_name(name, measure) for name in (REGRESSION_ALGORITHMS if is_regression else RECIPES)}
    pick("Criterion", names, st.radio, **bound("algorithm", recipe.algorithm))
    if recipe.algorithm == "rpart" and study.parts.training.has_gaps.any():
        widgets.aside("This table has gaps. rpart would use surrogate splits for them, so its tree may differ.")
    depth = NO_LIMIT if recipe.max_depth is None else recipe.max_depth
    depths = [*sorted({*_DEPTHS, depth} - {NO_LIMIT}), NO_LIMIT]
    st.select_slider(
        "Greatest depth", depths, format_func=lambda d: "any" if d == NO_LIMIT else str(d), **bound("depth", depth)
    )


def _splitting(study: Study) -> None:
    recipe, schema = study.recipe, study.schema
    if RECIPES[recipe.algorithm].categories != "multiway":
        if not schema.is_regression:
            measures = {name: words.MEASURES[name] for name in MEASURES}
            pick("Impurity", measures, **bound("criterion", recipe.criterion))
        if study.loaded.table.is_categorical.any():
            pick("Split categories into", _CATEGORY_SPLITS, **bound("categories", recipe.categories))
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
    first = held("view.root", study.view.root if recipe.root else -1, lambda k: state.update(root=None if k < 0 else k))
    pick("First question", {-1: "The best one"} | dict(enumerate(schema.names)), **first)


def _pruning(study: Study) -> None:
    recipe = study.recipe
    pick(
        "Pruning",
        {"none": "None"} | {name: METHODS[name] for name in study.prunings},
        **bound("prune", recipe.prune or "none"),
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
        pick("Rows held out for testing", names, **bound("test", study.held_out))
    st.number_input(
        "Seed", 0, MOST_SEED, help="For held-out rows, folds and forests.", **bound("seed", study.view.seed)
    )


def show() -> None:
    study = current()
    with st.sidebar:
        _table(study)
        _criterion(study)
        more = st.expander("More settings", key="more", on_change="rerun")
        if more.open:
            with more:
                _splitting(study)
                _pruning(study)
                _holding_out(study)
        with st.container():
            if study.state.pinned:
                widgets.show(Paragraph(f"In use: {study.state.pinned.origin}.", "notice"))
                st.button("Back to the grown tree", on_click=state.pin, args=(None,), icon=":material/undo:")
            elif not more.open and (others := study.other_settings):
                widgets.aside(f"Also set: {others}.")
