"""What was decided for the visitor, above their tree: the target, the size and the ignored columns."""

import streamlit as st

from treeviz.data.identifiers import identifiers_note
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.explain.results import Results
from treeviz.messages import Text, listed, msg, quoted, sentences, shorten
from treeviz.phrase import scores as texts
from treeviz.phrase.document import Paragraph
from treeviz.phrase.numbers import leaf_count
from treeviz.phrase.targets import wording
from treeviz.ui import actions, controls, widgets
from treeviz.ui.panels import dataset
from treeviz.ui.study import Study
from treeviz.ui.view import AUTO, NO_LIMIT

MOST_BUTTONS = 4
SIZE_LINE, COLUMNS_LINE, COUNT_LINE = 48, 30, 64  # pixels
_FULL_TREE = actions.for_this_table(msg("show the full tree"), depth=NO_LIMIT, leaves=None, prune=None)


def _score(study: Study) -> Text:
    parts = study.parts
    if parts.test:
        return wording(study.schema).test_score(study.memory.recall(Results.of, study.tree, parts.training, parts.test))
    folds = study.folds(study.recipe) if study.recipe == study.recipe.unguided else None
    return texts.cross_validated_score(study.schema, folds) if folds else ""


def _size(study: Study) -> None:
    is_guess = study.upload and study.roles.target is None and not study.original.with_role("target")
    guess = msg("This column is a guess.") if is_guess else ""
    if study.is_auto and not study.made:
        if study.view.tab == "growth":  # the picture is not yet the tree that was scored
            widgets.aside(
                sentences(guess, msg("On Auto, growth ends at {leaves}.", leaves=leaf_count(study.tree.leaves)))
            )
        else:
            widgets.aside(sentences(guess, texts.auto_size(study.tree, study.is_large), _score(study)))
        controls.button(msg("Show the full tree"), _FULL_TREE)
    elif study.tree.leaves > READABLE_LEAVES and not study.made:
        too_many = msg("Your settings give {leaves}, too many to see at once. Auto finds a tree that fits the screen.")
        widgets.aside(too_many.given(leaves=leaf_count(study.tree.leaves)))
        controls.button(msg("Use Auto"), actions.for_this_table(msg("use Auto"), leaves=AUTO))
    elif guess:
        widgets.aside(sentences(guess, msg("Choose another if you want to predict something else.")))


def _columns(study: Study) -> bool:
    """Warns of a column that nearly names its rows, or else says which are ignored. Returns whether it said either."""
    ignored = study.loaded.ignored
    used = (study.schema.features[index] for index in sorted(study.tree.features_used))
    many = next((feature for feature in used if feature.has_many_values), None)
    if not many and not (ignored and study.upload):
        return False
    with st.container(horizontal=True, vertical_alignment="center", key="columns"):
        if many:
            warning = msg(
                "⚠ {feature} has {count:,} different values, so the tree may be overfitting.",
                feature=shorten(many.name),
                count=len(many.categories),
            )
            widgets.show(Paragraph(warning, "aside"), width="content")
            action, is_last = actions.ignore_columns([many.name], True), len(study.schema.features) < 2
            controls.button(msg("Ignore it"), action, type="tertiary", disabled=is_last)
        if ignored and study.upload:
            is_guess = study.roles.ignore is None and not study.original.with_role("feature")
            note = (
                identifiers_note(ignored)
                if is_guess
                else msg("Ignored {columns}.", columns=listed(map(quoted, ignored), MOST_BUTTONS))
            )
            widgets.show(Paragraph(note, "aside"), width="content")
            _ways_back(ignored)
    return True


def _ways_back(ignored: list[str]) -> None:
    groups = {msg("Use {column}", column=widgets.label(name, 18)): [name] for name in ignored}
    for title, group in (groups if len(groups) == len(ignored) <= MOST_BUTTONS else {msg("Use them"): ignored}).items():
        controls.button(title, actions.ignore_columns(group, False), type="tertiary")


def show(study: Study) -> int:
    """Returns the height that it takes."""
    has_size_line = bool(study.upload) or (study.is_auto and not study.made)
    if has_size_line:
        with st.container(horizontal=True, vertical_alignment="center", key="opening"):
            if study.upload:
                dataset.target(study, msg("Predict:"), key="predicted", width=300)
            _size(study)
    return SIZE_LINE * has_size_line + COLUMNS_LINE * _columns(study) + COUNT_LINE * dataset.guessed_count(study)
