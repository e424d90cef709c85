"""The notes above the tree say what was decided for the visitor: the target, the columns and the size."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
import streamlit as st

from treeviz.data.dataset import Dataset
from treeviz.data.guesses import other_targets
from treeviz.engine.sizing import READABLE_LEAVES, Finding, has_one_answer
from treeviz.explain.results import Results
from treeviz.messages import Text, joined, msg, plural, sentences
from treeviz.phrase import scores as texts
from treeviz.phrase.document import Paragraph, width_of
from treeviz.phrase.escape import for_markdown
from treeviz.phrase.numbers import leaf_count
from treeviz.phrase.report import passed_over
from treeviz.phrase.targets import wording
from treeviz.ui.widgets import column_roles, controls, display
from treeviz.workspace.actions import role_actions, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.values import AUTO, NO_LIMIT

MAX_LINKS = 4
LINE_HEIGHT, GAP = 21, 6  # pixels
LINE_LENGTH, COUNT_NOTE_LENGTH = 170, 85  # These count Latin characters on a projector.


@dataclass(frozen=True)
class Remark:
    """A `Remark` is a sentence about a decision, with links that change that decision."""

    text: Text
    links: Sequence[tuple[Text, Action]] = ()
    style: str = "aside"


def _other_targets(loaded: Dataset) -> list[str]:
    in_use = [name for name in loaded.frame if name in loaded.schema.columns]
    return other_targets(loaded.frame[in_use], loaded.schema.target.name)


def _target(study: Study) -> Remark | None:
    if study.roles.target is not None or study.original.with_role("target"):
        return None
    if not (others := study.cache.get(_other_targets, study.loaded)):
        return None
    target = msg("“{text}”", text=study.schema.target.name)  # `quoted` would shorten the name.
    sentence = msg("The target {column} is a guess. Predict instead:", column=target)
    return Remark(sentence, [(name, role_actions.assign_roles(target=name)) for name in others])


def _ignored(study: Study) -> Remark | None:
    if not (ignored := study.loaded.ignored):
        return None
    count = len(ignored)
    if study.roles.ignore is None and not study.original.with_role("feature"):
        sentence = plural(
            "Ignored {count} column that looks like an ID.", "Ignored {count} columns that look like IDs.", count
        )
    else:
        sentence = plural("Ignored {count} column.", "Ignored {count} columns.", count)
    if count > MAX_LINKS:
        return Remark(sentence, [(msg("Use them"), role_actions.ignore_columns(ignored, False))])
    return Remark(
        sentence, [(msg("Use {column}", column=name), role_actions.ignore_columns([name], False)) for name in ignored]
    )


def _many_values(study: Study) -> Remark | None:
    """Warn if the tree splits on a feature with so many values that it nearly identifies the rows."""
    used = (study.schema.features[index] for index in sorted(study.tree.features_used))
    if not (many := next((feature for feature in used if feature.has_many_values), None)):
        return None
    warning = msg("⚠ {feature} has {count:,} different values, so the tree may be overfitting.")
    links = []
    if len(study.schema.features) > 1:
        links.append((msg("Ignore it"), role_actions.ignore_columns([many.name], True)))
    return Remark(warning.given(feature=many.name, count=len(many.categories)), links)


def _passed_over(study: Study) -> Remark | None:
    """Name the first feature that the search cannot use, since it would have too many branches."""
    training = study.grown.training
    features = set(np.flatnonzero(training.has_too_many_branches).tolist()) - study.tree.features_used
    return Remark(passed_over(training, min(features))) if features else None


def _test_results(study: Study) -> Results | None:
    parts = study.parts
    return study.cache.get(Results.of, study.tree, parts.training, parts.test) if parts.test else None


def _score(study: Study) -> Text:
    if results := _test_results(study):
        return wording(study.schema).test_score(results)
    folds = None if study.is_by_hand else study.folds(study.recipe)
    return texts.cross_validated_score(study.repeatable, folds) if folds else ""


def _rates(study: Study) -> Text:
    return texts.range_of_rates(study.leaves(study.grown))


def _on_auto(study: Study, finding: Finding | None, is_film: bool) -> list[Remark]:
    """Return the notes on the size that Auto chose, and on how well that tree predicts."""
    full_tree = view_actions.for_this_table(msg("show the full tree"), depth=NO_LIMIT, leaves=None, prune=None)
    links = [(msg("Show the full tree"), full_tree)]
    if is_film:  # The picture does not yet show the tree that was scored.
        return [Remark(msg("On Auto, growth ends at {leaves}.", leaves=leaf_count(study.tree.leaves)), links)]
    if finding in (Finding.RATES_DIFFER, Finding.NOTHING):
        verdict = texts.none_beats_guessing(study.parts.training)
        rest = _rates(study) if finding is Finding.RATES_DIFFER else msg("What this one shows may be chance.")
        return [Remark(verdict, style="task"), Remark(rest, links)]
    if (results := _test_results(study)) and study.schema.classes and results.score < results.baseline_score:
        verdict = msg("On the test rows, this tree does worse than always guessing.")
        return [Remark(verdict, style="task"), Remark(sentences(_score(study), _rates(study)), links)]
    rates = _rates(study) if finding is Finding.TELLS_APART else ""
    return [Remark(sentences(texts.auto_size(study.tree), _score(study), rates), links)]


def _size(study: Study, is_film: bool) -> list[Remark]:
    if study.is_shaped_by_hand:
        return []
    if study.auto_size:
        return _on_auto(study, study.auto_size.finding, is_film)
    if not study.upload:
        return []
    if study.tree.leaves > READABLE_LEAVES:
        too_many = msg("Your settings give {leaves}, too many to see at once. Auto finds a tree that fits the screen.")
        auto = msg("Use Auto"), view_actions.for_this_table(msg("use Auto"), leaves=AUTO)
        return [Remark(too_many.given(leaves=leaf_count(study.tree.leaves)), [auto])]
    if study.schema.classes and study.tree.splits and has_one_answer(study.tree) and not is_film:
        return [Remark(texts.one_answer(study.tree), style="task"), Remark(_rates(study))]
    return []


def _about_columns(study: Study) -> list[Remark]:
    guesses = [_target(study), _ignored(study)] if study.upload else []
    return [note for note in (*guesses, _many_values(study), _passed_over(study)) if note]


def _show_notes(notes: list[Remark]) -> None:
    """Show the notes, which the style sheet joins into one paragraph."""
    for note in notes:
        display.show(Paragraph(note.text, note.style))
        for place, (title, action) in enumerate(note.links):
            controls.button(for_markdown(title), action, type="tertiary", key=f"opening.{note.text}.{place}.{title}")


def _length(notes: list[Remark]) -> int:
    """Return the length of the notes' paragraph in Latin characters."""
    parts = (part for note in notes for part in (note.text, *(title for title, _ in note.links)))
    return width_of(str(joined(parts, "   ")))


def show(study: Study, is_film: bool) -> int:
    """Show the notes, and return an estimate of their height in pixels."""
    about_columns, about_size = _about_columns(study), _size(study, is_film)
    with st.container(key="opening-columns"):
        _show_notes(about_columns)
        column_roles.count_notice(study)
    with st.container(key="opening-size"):
        _show_notes(about_size)
    count_note = COUNT_NOTE_LENGTH if column_roles.has_guessed_count(study) else 0
    lengths = _length(about_columns) + count_note, _length(about_size)
    lines = sum(ceil(length / LINE_LENGTH) for length in lengths)
    return LINE_HEIGHT * lines + GAP if lines else 0
