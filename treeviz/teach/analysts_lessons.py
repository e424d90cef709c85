"""These two lessons are about what an error costs, and whether a split is real."""

from treeviz.messages import msg
from treeviz.teach.lectures import YOUR_TURN, Slide

_MACHINES = "data=imbalanced&algorithm=cart&depth=2"

COSTS = (
    Slide(
        f"/evaluate?{_MACHINES}&costs=0,10,1,0&test=50",
        msg("What if one error costs more?"),
        msg(
            "Say that a missed fault costs 10, and a false alarm 1. Calling every machine sound has an accuracy of "
            "95%, and costs 100. This tree's accuracy is only 78.5%, but it costs 61."
        ),
        msg("Lower the cost of a missed fault to 2, and watch the false alarms go."),
    ),
    Slide(
        f"/?{_MACHINES}&costs=0,10,1,0&test=50&node=6",
        msg("A leaf says what is cheapest"),
        msg(
            "Only 7 of these 37 machines are faulty. But to call one sound costs 1.892 on average, and to call it "
            "faulty 0.811. So the leaf says faulty."
        ),
        msg("Click the other leaves, and compare the two costs in each."),
    ),
    Slide(
        f"/evaluate?{_MACHINES}&min_leaf=20&test=50&tab=threshold&threshold=0.2",
        msg("A threshold is a cost"),
        msg("To raise the alarm from a chance of one in five is to say that a miss costs four false alarms."),
        msg("Drag the threshold and read the costs that it implies. Then keep them."),
    ),
    Slide(
        "/practice?data=imbalanced&algorithm=cart&depth=1&balanced=1&ask=gini.1",
        YOUR_TURN,
        msg("Costs reach the splits as weights. Here a fault weighs as much as 19 sound machines."),
    ),
)

CHANCE = (
    Slide(
        "/?data=restaurant&algorithm=id3&tab=working&chance=1",
        msg("Could a split be chance?"),
        msg(
            "If Patrons did not matter, half of each branch would wait. χ² adds up how far the counts are from that: "
            "6.667. Chance alone gives as much with a probability of 0.036."
        ),
        msg("Scroll down to the test. Then calculate for Type, whose counts are just as expected."),
    ),
    Slide(
        "/prune?data=restaurant&algorithm=id3&tab=pruning&method=chi_squared",
        msg("Prune what chance explains"),
        msg(
            "The lowest split parts two rows perfectly, but a coin could do that: its p is 0.157. χ² pruning tests "
            "the splits from the leaves up, and only Patrons stays."
        ),
        msg("Press Play. Then lower the significance level to 0.01."),
    ),
    Slide(
        "/?data=penguins&algorithm=chaid&tab=working",
        msg("A search must pay for its tries"),
        msg(
            "The best of many splits looks better than it is. CHAID merges the categories that are alike, and then "
            "multiplies p by the number of ways in which they could have merged."
        ),
        msg("Follow the merging, and find Bonferroni's factor below it."),
    ),
    Slide(
        "/practice?data=restaurant&algorithm=id3&ask=gain.0.8",
        YOUR_TURN,
        msg("Every type of restaurant has the counts that chance expects. See what that does to the gain."),
    ),
)
