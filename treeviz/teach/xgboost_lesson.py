"""This lesson works through XGBoost by hand."""

from treeviz.messages import msg
from treeviz.teach.lectures import YOUR_TURN, Slide

_NUMBERS = "ensemble=xgboost&tree_depth=2&from_zero=0"
_CLASSES = "ensemble=xgboost&rounds=3&tree_depth=2&from_zero=1&min_child_weight=0.0"

SLIDES = (
    Slide(
        f"/forest?data=residuals&tab=member&{_NUMBERS}",
        msg("XGBoost by hand"),
        msg(
            "Each row has a gradient g, here its fit less its y, and a Hessian h, here 1. A node adds them up to G and "
            "H, and scores G²/(H + λ). The cut at 6.5 raises that score by 14.14, which is its gain."
        ),
        msg("Move λ to 0, and then to 10. Watch the leaves shrink, and the splits go."),
    ),
    Slide(
        f"/forest?data=residuals&tab=member&node=2&{_NUMBERS}&reg_lambda=0.0&gamma=1.0",
        msg("Each further leaf costs γ"),
        msg(
            "With λ = 0, this node's best split gains only 0.0506. That is less than γ = 1, so it is pruned. Its "
            "neighbour gains more, and stays."
        ),
        msg("Raise γ until one split is left."),
    ),
    Slide(
        f"/forest?data=loan&tab=member&{_CLASSES}",
        msg("For classes, h is the doubt"),
        msg(
            "Under the log loss g = p − y and h = p(1 − p). At even odds each row has h = ¼, so the six house "
            "owners have G = −3 and H = 1.5. Their leaf is 3/(1.5 + 1) = 1.2."
        ),
        msg("Go on to the next rounds. H falls as the model grows sure."),
    ),
    Slide(
        f"/forest?data=watermelon_gaps&tab=member&{_CLASSES}",
        msg("Missing values learn their side"),
        msg(
            "Two melons have no texture. XGBoost tries them in each branch, and finds a gain of 4.875 against 4.797. "
            "Any later melon without a texture goes the same way."
        ),
    ),
    Slide(
        "/practice?data=loan&ask=hessian.2.3,structure_score.2.3,xgboost_gain.2,leaf_weight.2.3",
        YOUR_TURN,
        msg("Work out the second round: a Hessian, a structure score, the gain and a leaf."),
    ),
)
