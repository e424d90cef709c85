"""This module describes a fitted model as a whole."""

from collections import Counter

from treeviz.engine.ensembles.ensemble import Combination, Ensemble
from treeviz.engine.ensembles.fitted import FittedEnsemble
from treeviz.messages import Text, msg, plural, shorten
from treeviz.phrase import words
from treeviz.phrase.document import Grid

MAX_FEATURES = 8
_SUMMARIES = {
    Combination.MEAN: msg("{title} predicts {target} by the mean of {trees}, of depth {depth} at most."),
    Combination.VOTE: msg("{title} predicts {target} by the vote of {trees}, of depth {depth} at most."),
    Combination.SUM: msg("{title} predicts {target} by the sum of {trees}, of depth {depth} at most."),
}


def summary(model: FittedEnsemble) -> Text:
    return _SUMMARIES[model.combination].given(
        title=shorten(model.title),
        target=shorten(model.schema.target.name),
        trees=plural("{count} tree", "{count} trees", len(model.trees)),
        depth=max(tree.depth for tree in model.trees),
    )


def feature_grid(model: Ensemble) -> Grid:
    """List the features that the model asks about most often."""
    counts = Counter(node.split.feature for tree in model.trees for node in tree.nodes if node.split)
    rows = [
        [words.feature_name(model.schema, feature), f"{count:,}"] for feature, count in counts.most_common(MAX_FEATURES)
    ]
    return Grid([msg("Asked about most"), msg("Splits")], rows, [1])
