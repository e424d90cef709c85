"""This module says in words what a model's scores on unseen rows mean."""

import pandas as pd

from treeviz.data.feature import UNSEEN
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.engine.evaluation import FoldScores
from treeviz.engine.recipes import Recipe
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.engine.tree import Tree
from treeviz.explain.error_curves import ErrorCurves, Rivals
from treeviz.explain.leaves import Leaves
from treeviz.explain.permutation import Permuted
from treeviz.explain.results import Results
from treeviz.explain.size_curves import SizeCurve
from treeviz.explain.thresholds import STEPS, Thresholds
from treeviz.messages import Message, Text, msg, msg_as, one_of, plural, sentences, shorten
from treeviz.numerics import TOLERANCE
from treeviz.phrase.document import Grid
from treeviz.phrase.numbers import leaf_count, percent, row_count, share
from treeviz.phrase.targets import wording
from treeviz.phrase.words import class_name

ON_OWN_ROWS = msg("These are the rows that the tree was grown on, so the scores flatter it.")

AXIS_TITLES = {"depth": msg("Max depth"), "leaves": msg("Max leaves"), "rows": msg("Number of training rows")}


def size_headline(curve: SizeCurve) -> Text:
    """Say which size of tree cross-validation chooses.

    The test rows play no part in the choice, so their error is a fair estimate.
    """
    phrases, best = wording(curve.schema), curve.best
    size = msg("depth {depth}", depth=curve.sizes[best]) if curve.axis == "depth" else leaf_count(curve.sizes[best])
    sentence = msg("Cross-validation chooses {size}: {measure} {error}.")
    if curve.test is not None:
        sentence = msg(
            "Cross-validation chooses {size}: {measure} {error} (test {test}).", test=phrases.error(curve.test[best])
        )
    sentence = sentence.given(size=size, measure=phrases.error_name, error=phrases.error(curve.validated[best]))
    return sentences(sentence, msg("Larger trees are clearly better only in training.") if curve.overfits else "")


def learning_headline(curve: SizeCurve) -> Text:
    phrases, size = wording(curve.schema), curve.sizes[curve.best]
    if size == curve.sizes[-1]:
        sentence = msg("With {rows} the cross-validated {measure} is {error} and still falling, so more rows may help.")
    else:
        sentence = msg(
            "With {rows} the cross-validated {measure} is {error}. Going on to {most} does not clearly lower it."
        )
    error = phrases.error(curve.validated[curve.best])
    return sentence.given(
        rows=row_count(size), measure=phrases.error_name, error=error, most=row_count(curve.sizes[-1])
    )


def curve_table(curve: SizeCurve, sample: int | None) -> pd.DataFrame:
    """Return the numbers of a curve as a table. `sample` is how many rows were cross-validated, or None for all."""
    columns = {
        AXIS_TITLES[curve.axis]: curve.sizes,
        msg("Training {measure}"): curve.training,
        msg("Test {measure}"): curve.test,
        msg("Cross-validated {measure}"): curve.validated,
        msg("Standard deviation over the folds"): curve.spread,
        msg("Rows sampled for cross-validation"): sample,
    }
    measure = wording(curve.schema).error_name
    return pd.DataFrame({str(name.given(measure=measure)): each for name, each in columns.items() if each is not None})


def auto_size(tree: Tree) -> Text:
    return msg(
        "This is {algorithm} on Auto, with {leaves}.", algorithm=tree.recipe.title, leaves=leaf_count(tree.leaves)
    )


def _label(schema: Schema, position: float) -> Text:
    return msg("“{text}”", text=schema.target.show(position))


def none_beats_guessing(training: Table) -> Text:
    schema = training.schema
    if not schema.classes:
        return msg("No tree of up to {count} leaves clearly beats always guessing the mean.", count=READABLE_LEAVES)
    guess = _label(schema, schema.target.best_constant(training.outcomes))
    return msg(
        "No tree of up to {count} leaves clearly beats always guessing {guess}.", count=READABLE_LEAVES, guess=guess
    )


def one_answer(tree: Tree) -> Text:
    leaf = next(index for index, node in enumerate(tree.nodes) if node.rows and not node.children)
    label = _label(tree.schema, tree.schema.target.decide(tree.answers[leaf]).item())
    return msg("Every leaf predicts {label}, so this tree does no better than guessing.", label=label)


def range_of_rates(leaves: Leaves) -> Text:
    """Say how far the leaves' training rates of the class of interest range. The text is empty if they are equal."""
    rates = leaves.training.levels[leaves.training.rows > 0]
    low, high = percent(rates.min()), percent(rates.max())
    if low == high or leaves.positive is None:
        return ""
    label = _label(leaves.tree.schema, leaves.positive)
    return msg("Its leaves run from {low} to {high} {label} in training.", low=low, high=high, label=label)


def cross_validated_score(table: Table, folds: FoldScores) -> Text:
    phrases, target = wording(table.schema), table.schema.target
    score = phrases.score(float(folds.mean))
    if not table.schema.classes or target.costs:
        return msg("Its cross-validated {measure} is {score}.", measure=phrases.score_name, score=score)
    guess = target.best_constant(table.outcomes)
    baseline = phrases.score(table.outcomes.mean_of(table.y == guess))
    sentence = msg("Its cross-validated {measure} is {score}; always guessing {guess} gets {baseline}.")
    return sentence.given(measure=phrases.score_name, score=score, guess=target.show(guess), baseline=baseline)


# The keys say whether there are test rows, and whether the last round is the best.
_BOOSTED = {
    (True, False): msg("The test {measure} is lowest after round {best}, at {least}, and ends at {last}."),
    (True, True): msg("The test {measure} is still falling after round {best}, at {least}."),
    (False, False): msg("The cross-validated {measure} is lowest after round {best}, at {least}, and ends at {last}."),
    (False, True): msg("The cross-validated {measure} is still falling after round {best}, at {least}."),
}


def boosting_headline(schema: Schema, curves: ErrorCurves, rivals: Rivals) -> Text:
    phrases = wording(schema)
    sentence = _BOOSTED[rivals.is_tested, 1 < curves.best == len(curves.unseen)]
    lowest, last = phrases.error(curves.unseen.min()), phrases.error(curves.unseen[-1])
    others = msg(
        "One tree has {tree}, and a forest {forest}.",
        tree=phrases.error(rivals.tree),
        forest=phrases.error(rivals.forest),
    )
    return sentences(sentence.given(measure=phrases.error_name, best=curves.best, least=lowest, last=last), others)


def left_out(sentence: Message, used: Recipe, in_use: Recipe, origin: Text) -> Text:
    """Fill in a sentence with what the tree in use has that is {missing} from trees grown by the recipe `used`.

    The text is empty if nothing is missing.
    """
    missing = {
        origin: origin,
        msg("the sidebar's size"): (in_use.max_depth, in_use.max_leaf_nodes) != (used.max_depth, used.max_leaf_nodes),
        msg("the sidebar's pruning"): in_use.prune != used.prune,
    }
    names = [name for name, is_missing in missing.items() if is_missing]
    return sentence.given(missing=one_of(names)) if names else ""


def class_grid(results: Results) -> Grid:
    scores = zip(results.table.schema.classes, results.by_class.itertuples(), strict=True)
    rows = [[str(name), f"{row.rows:,}", share(row.precision), share(row.recall)] for name, row in scores]
    return Grid([msg("Class"), msg_as("a count", "Rows"), msg("Precision"), msg("Recall")], rows, [1, 2, 3])


def actual_names(results: Results) -> list[Text]:
    """Name the rows of the confusion matrix, which are the actual classes."""
    classes = results.table.schema.classes
    return [msg("another class") if code == UNSEEN else str(classes[code]) for code in results.actual_classes]


def positive_name(thresholds: Thresholds) -> str:
    return class_name(thresholds.table.schema, thresholds.positive, 24)


def side_names(thresholds: Thresholds) -> list[Text]:
    """Name the two rows of a threshold's confusion matrix. Its columns have the same names."""
    classes = thresholds.table.schema.classes
    return [str(classes[0]), str(classes[1])] if len(classes) == 2 else [positive_name(thresholds), msg("any other")]


def cell_title(rows: int, actual: Text, predicted: Text) -> Text:
    sentence = msg("{rows} of {actual}, predicted as {predicted}")
    return sentence.given(rows=row_count(rows), actual=shorten(actual), predicted=shorten(predicted))


def at_threshold(thresholds: Thresholds, threshold: int, rows: Text) -> Text:
    place, label = thresholds.place(threshold), positive_name(thresholds)
    if not thresholds.called[place]:
        sentence = msg("On {rows}, a threshold of {threshold} predicts {label} for none.")
    else:
        sentence = msg(
            "On {rows}, a threshold of {threshold} finds {recall} of class {label}, with a precision of {precision}."
        )
    figures = {"recall": share(thresholds.recall[place]), "precision": share(thresholds.precision[place])}
    return sentence.given(rows=rows, threshold=percent(threshold / STEPS), label=label, **figures)


def importance(schema: Schema, permuted: Permuted, rows: Text) -> Text:
    phrases, first = wording(schema), int(permuted.drops.argmax())
    if permuted.drops[first] <= TOLERANCE:
        return msg(
            "On {rows}, shuffling any one feature leaves the {measure} no lower.", rows=rows, measure=phrases.score_name
        )
    return msg(
        "On {rows}, the tree leans most on {feature}: shuffled, it lowers the {measure} by {drop}.",
        rows=rows,
        feature=shorten(schema.names[first]),
        measure=phrases.score_name,
        drop=phrases.score_change(permuted.drops[first]),
    )


def scored_rows(count: int, are_test_rows: bool) -> Text:
    if are_test_rows:
        return plural("{count} test row", "{count} test rows", count)
    return plural("{count} training row", "{count} training rows", count)
