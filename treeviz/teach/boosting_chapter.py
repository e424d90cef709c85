"""This lecture on boosting follows Li Hang's chapter 8."""

from treeviz.messages import msg
from treeviz.teach.lectures import YOUR_TURN, Slide

SLIDES = (
    Slide(
        "/?data=adaboost&algorithm=cart&criterion=misclassification&depth=1",
        msg("One stump is not enough"),
        msg(
            "A stump is a tree with one split. On these ten points, the best one still gets three wrong. Boosting "
            "grows such weak trees one after another, each for what the others miss."
        ),
        msg("Drag the cut, and try to get fewer than three wrong."),
    ),
    Slide(
        "/forest?data=adaboost&algorithm=cart&criterion=misclassification&step=1",
        msg("AdaBoost: weigh, grow, vote"),
        msg(
            "All rows start with the same weight. The stump's error of 0.3 sets its vote, α = 0.4236, and the rows "
            "that it gets wrong grow heavier. This is example 8.1."
        ),
        msg("Go through the three rounds. Which dots swell, and where does the next cut fall?"),
    ),
    Slide(
        "/forest?data=adaboost&algorithm=cart&criterion=misclassification&tab=row&row=4",
        msg("Two stumps outvote the third"),
        msg(
            "Each stump adds its α with the sign of its class. For x = 3 the second is wrong, but the sum is −0.526, "
            "so the vote is right. After three rounds that holds for every row."
        ),
        msg("Try the last row. Which stump is outvoted there?"),
    ),
    Slide(
        "/practice?data=adaboost&ask=weighted_error.2,alpha.2,new_weight.2.7",
        YOUR_TURN,
        msg("Work out the second round without looking back: the error, the vote and one new weight."),
    ),
    Slide(
        "/forest?data=moons&algorithm=cart&step=1&ensemble=adaboost&rounds=10",
        msg("Straight cuts add up to a curve"),
        msg(
            "No stump can follow these moons, but their vote can. The weight gathers on the rows near the border, "
            "and on those that lie among the other class."
        ),
        msg("Press Play, and watch the regions below."),
    ),
    Slide(
        "/forest?data=residuals&step=1",
        msg("A boosting tree fits what is left"),
        msg(
            "For numbers, each stump is grown on the residuals, and added to the fit. The first cuts at 6.5 and "
            "leaves a squared error of 1.930. This is example 8.2."
        ),
        msg("Go through the six rounds, and watch the residuals shrink."),
    ),
    Slide(
        "/forest?data=residuals&tab=member&step=2",
        msg("Each member is a plain regression tree"),
        msg(
            "Only its target is new. On the first residuals, the cut at 3.5 takes the squared error from 1.930 to "
            "0.801."
        ),
    ),
    Slide(
        "/practice?data=residuals&ask=residual.2.4,leaf_value.2.4,new_fit.2.4",
        YOUR_TURN,
        msg("Take one row through the second round: its residual, its leaf and its new fit."),
    ),
    Slide(
        "/forest?data=sine&step=1&ensemble=gradient&rounds=10&rate=0.3&tree_depth=2",
        msg("The learning rate shortens each step"),
        msg(
            "A residual is the slope of the squared error, downhill: hence the name gradient boosting. Here the fit "
            "takes only 0.3 of each tree, and leaves the rest to later ones."
        ),
        msg("Go through the rounds. Then set the learning rate to 1."),
    ),
    Slide(
        "/forest?data=diabetes&test=25&tab=forest&ensemble=gradient&rounds=100&rival_rate=0.5",
        msg("Boosting can overfit"),
        msg(
            "The training error falls for as long as there are rounds. The test error turns, and it turns sooner "
            "and higher with the larger learning rate."
        ),
        msg("Set the depth to 1. Where is the lowest test error now?"),
    ),
    Slide(
        "/forest?data=moons&step=1&ensemble=gradient&rounds=6&rate=0.5&tree_depth=2",
        msg("The same for classes"),
        msg(
            "The trees now add up to a score, which gives a probability. Under the log loss, a residual is 1 or 0 "
            "less that probability, and each leaf takes one Newton step."
        ),
    ),
    Slide(
        "/forest?data=moons&algorithm=cart&tab=regions&step=1&trees=10",
        msg("A forest needs no order"),
        msg(
            "Boosting corrects small trees one after another. Bagging grows large ones side by side, each on rows "
            "drawn at random, and averages their accidents away. A random forest also draws the features."
        ),
        msg("Press Play, and watch the border on the right grow smooth."),
    ),
    Slide(
        "/practice?data=loan&ask=weighted_error.2,alpha.2,new_weight.2.3,residual.2.3,new_fit.2.3",
        YOUR_TURN,
        msg("Boost the loan table, in both ways."),
    ),
)
