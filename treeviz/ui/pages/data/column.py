"""This panel edits one column of the table: its name, how it is treated, and the names of its values."""

from functools import partial

import streamlit as st

from treeviz.data import bins
from treeviz.data.dataset import Dataset
from treeviz.data.dtypes import is_number
from treeviz.data.feature import MANY_CATEGORIES, Feature
from treeviz.data.guesses import MAX_WHOLE_CLASSES
from treeviz.data.roles import COUNT, MAX_BINS, Edges, Order, Treatment
from treeviz.files.text import cell_text
from treeviz.messages import msg, tr
from treeviz.ui.widgets import controls, display
from treeviz.ui.widgets.controls import controlled, pick
from treeviz.workspace.actions import column_actions, role_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.study import Study

MAX_VALUES_IN_VIEW = 5  # A longer list scrolls.
MAX_VALUES_LISTED = 5_000

_TREATMENTS = {
    "guess": msg("As guessed"),
    "number": msg("Numbers"),
    "date": msg("Dates"),
    "time": msg("Times or durations"),
    "category": msg("Categories"),
    "order": msg("Ordered categories"),
    "bins": msg("Bins of equal size"),
    "edges": msg("Bins with your edges"),
    COUNT: msg("Counts of rows"),
}
_KINDS: dict[type, str] = {int: "bins", Edges: "edges", tuple: "order"}
_FIRST_VALUES: dict[str, Treatment | None] = {"guess": None, "bins": 3}


def selected(study: Study) -> str:
    """Return the file's name for the selected column, which is the target until the visitor selects another."""
    dataset, names = study.before_renaming, dict[int | None, str](enumerate(study.columns))
    column = names.get(study.view.column, "")
    return column if column in dataset.frame else dataset.schema.target.name


def _key(study: Study, column: str, part: object) -> str:
    """Return the key of a column's widget.

    Each column has its own widgets, so that a text that arrives late cannot change the next column selected.
    """
    return f"column-field.{study.view.data}.{study.columns.index(column)}.{part}"


def _name(study: Study, column: str) -> None:
    name = study.schema.new_names.get(column, column)
    title = tr("Column name") if name == column else tr("Name for {original}", original=display.label(column))
    st.text_input(title, **controlled(_key(study, column, "name"), name, partial(column_actions.rename_column, column)))


def _as_ordered(column: str) -> Action:
    return role_actions.treat_column(column, lambda study: study.before_renaming.first_order(column))


def _treatment(study: Study, column: str, kind: Treatment) -> None:
    treat = partial(role_actions.treat_column, column)

    def choose(chosen: str) -> Action:
        if chosen == "order":
            return _as_ordered(column)
        if chosen == "edges":
            return treat(lambda now: now.before_renaming.first_edges(column))
        return treat(_FIRST_VALUES.get(chosen, chosen))

    pick(msg("Treat as"), _TREATMENTS, _KINDS.get(type(kind), kind), choose, key=_key(study, column, "kind"))
    if isinstance(kind, int):
        st.number_input(tr("Number of bins"), 2, MAX_BINS, **controlled(_key(study, column, "bins"), kind, treat))


def _edges(study: Study, column: str, edges: tuple[float, ...]) -> None:
    text = bins.as_typed(edges, study.before_renaming.cell_formats[column])
    st.text_input(
        tr("Threshold or bin edges"),
        placeholder=tr("such as 8, or 5, 10"),
        help=tr("8 makes two groups: at most 8, and above 8. Clear it to have the numbers back."),
        **controlled(_key(study, column, "edges"), text, partial(column_actions.cut_into_bins, column)),
    )


def _order(column: str, order: Order, names: dict[str, str]) -> None:
    titles = [names.get(cell_text(label), str(label)) for label in order]
    hint = msg("From the lowest to the highest. A split in two keeps to this order.")
    display.order("order", titles, hint, partial(role_actions.move_category, column, order))


def _value(study: Study, feature: Feature, code: int) -> None:
    """Draw the input that renames one category. Once it is renamed, the input's label shows the original name."""
    column, value = feature.original.name, str(feature.original.categories[code])
    rename = partial(column_actions.rename_value, column, value)
    st.text_input(
        tr("Name for {original}", original=display.label(value, 80)),
        label_visibility="visible" if value in dict(study.renaming(column).values) else "collapsed",
        **controlled(_key(study, column, hash(value)), str(feature.categories[code]), rename),
    )


def _values(study: Study, feature: Feature) -> None:
    count = len(feature.categories)
    if count > MANY_CATEGORIES:
        listed = dict(enumerate(map(str, feature.original.categories[:MAX_VALUES_LISTED])))
        _value(
            study,
            feature,
            controls.local_choice(msg("Rename a value"), listed, _key(study, feature.original.name, "value")),
        )
        return
    display.aside(msg("Names of its bins") if feature.edges else msg("Names of its values"))
    with st.container(height=210 if count > MAX_VALUES_IN_VIEW else "content", border=False, gap="xsmall"):
        for code in range(count):
            _value(study, feature, code)


def _has_few_whole_numbers(dataset: Dataset, column: str) -> bool:
    values = dataset.frame[column].dropna().unique()
    return len(values) <= MAX_WHOLE_CLASSES and not (values % 1).any()


def _offer_to_name(study: Study, column: str) -> None:
    """Offer to turn a column of a few whole numbers into categories, which can be named.

    This is a separate step because it can change the tree, which renaming never does.
    """
    if study.cache.get(_has_few_whole_numbers, study.before_renaming, column):
        hint = tr("The numbers become ordered categories, which can have names. This may change the tree.")
        controls.button(msg("Name its values"), _as_ordered(column), icon=":material/label:", help=hint)


def show(study: Study) -> None:
    column = selected(study)
    feature, kind = study.schema.column(column), study.orders.get(column) or study.types.get(column, "guess")
    _name(study, column)
    _treatment(study, column, kind)
    if is_number(study.before_renaming.frame[column]) and column != study.schema.original.count:
        if isinstance(kind, Edges):
            _edges(study, column, kind.edges)
        else:
            _edges(study, column, feature.edges if feature else ())
    if feature and feature.is_categorical:
        _values(study, feature)
    elif feature and feature.kind == "number":
        _offer_to_name(study, column)
    if isinstance(kind, tuple):
        _order(column, kind, feature.new_labels if feature else {})
    if column in study.renamings:
        restore = column_actions.restore_names(column)
        controls.button(msg("Restore the original names"), restore, type="tertiary", icon=":material/restart_alt:")
