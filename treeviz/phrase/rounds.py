"""This module describes a round of boosting, whether it is AdaBoost, gradient boosting or XGBoost."""

from treeviz.explain.report import NodeReport
from treeviz.explain.rounds import AdaBoostRound, Round, XGBoostRound
from treeviz.messages import Text
from treeviz.phrase import adaboost, gradient_boosting, xgboost
from treeviz.phrase.document import Block
from treeviz.phrase.report import alternatives
from treeviz.phrase.sums import sub


def headline(round_: Round) -> Text:
    return adaboost.headline(round_) if isinstance(round_, AdaBoostRound) else gradient_boosting.headline(round_)


def calculation(round_: Round, line: int) -> list[Block]:
    """Write out the calculation of a round, with one `line` of the table as its example."""
    if isinstance(round_, AdaBoostRound):
        return adaboost.calculation(round_, line)
    if isinstance(round_, XGBoostRound):
        return xgboost.calculation(round_, line)
    return gradient_boosting.calculation(round_, line)


def row_table(round_: Round) -> list[Block]:
    if isinstance(round_, AdaBoostRound):
        return adaboost.row_table(round_)
    if isinstance(round_, XGBoostRound):
        return gradient_boosting.row_table(round_, {"g": round_.gradients, "h": round_.hessians})
    return gradient_boosting.row_table(round_, {sub("r", round_.number): round_.residuals})


def other_stumps(round_: Round, root: NodeReport) -> list[Block]:
    """Tabulate the stumps on the feature that the round's tree splits on.

    The list is empty unless the round's tree is a stump. For XGBoost, it has each feature's best split at the root.
    """
    if isinstance(round_, XGBoostRound):
        return xgboost.candidates(round_.report(0))
    if root.node.split is None or root.tree.recipe.max_depth != 1:
        return []
    errors = adaboost.error_column(round_) if isinstance(round_, AdaBoostRound) else {}
    return alternatives(root, root.node.split.feature, errors)
