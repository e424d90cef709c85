"""Each lesson is a short lecture on one idea. Released links use their names and the views of their first slides.

tests/teach/test_lectures.py checks their claims against the engine.
"""

from treeviz.messages import msg
from treeviz.teach import analysts_lessons, xgboost_lesson
from treeviz.teach.lectures import YOUR_TURN, Lecture, Slide


def _lesson(*slides: Slide) -> Lecture:
    return Lecture(slides[0].title, slides)


FIRST_LESSON = "intro"

LESSONS = {
    FIRST_LESSON: _lesson(
        Slide(
            "/?data=loan&algorithm=id3&tab=rows",
            msg("What is a decision tree?"),
            msg(
                "A chain of simple questions that ends in an answer. Each dot is someone who asked for a loan: 9 got "
                "one and 6 did not. Just 2 questions tell them apart."
            ),
            msg("Read the tree from the top. Then click a box, to see which applicants reach it."),
        ),
        Slide(
            "/predict?data=loan&algorithm=id3&row=3",
            msg("Follow one applicant"),
            msg(
                "Start at the top, and take the branch with your answer. This applicant has no house but has a job. "
                "The last box is called a leaf, and it gives the prediction: yes."
            ),
            msg("Change Has a job to no, and watch the path end in another leaf."),
        ),
        Slide(
            "/?data=loan&algorithm=id3&tab=growth",
            msg("Nobody wrote these questions"),
            msg(
                "The tree learns them from the table. It tries every question, and keeps the one that best parts yes "
                "from no. Then it does the same for any group that is still mixed. The numbers that you see only "
                "measure how mixed a group is, and the lesson on entropy explains them."
            ),
            msg("Press Play, and watch the dots until each leaf has one colour."),
        ),
        Slide(
            "/practice?data=tennis&algorithm=id3&ask=row",
            YOUR_TURN,
            msg("This tree has learned when someone plays tennis. Follow one day from the top to its leaf."),
        ),
    ),
    "entropy": _lesson(
        Slide(
            "/criteria?data=loan&mix=1,1",
            msg("What does entropy measure?"),
            msg(
                "How many yes-or-no questions it takes, on average, to learn an outcome. A fair coin takes 1 bit, a "
                "guess among four options 2 bits and a die 2.585. A coin that lands heads nine times in ten is nearly "
                "known already: 0.469."
            ),
            msg("Press Biased coin, Four options and Die. Then find a mix with an entropy of 0."),
        ),
        Slide(
            "/criteria?data=loan",
            msg("From coins to a table"),
            msg(
                "A node's classes are a biased coin too. The loan table has 6 refusals and 9 approvals, so naming one "
                "row's class takes 0.971 bits."
            ),
            msg("Move the sliders until the entropy is under 0.5."),
        ),
        Slide(
            "/practice?data=tennis&ask=entropy.0",
            YOUR_TURN,
            msg("Count the two classes, and put their shares into the formula."),
        ),
    ),
    "id3": _lesson(
        Slide(
            "/?data=loan&algorithm=id3&tab=growth",
            msg("How does ID3 grow a tree?"),
            msg(
                "It splits on whichever feature removes the most uncertainty, then does the same in each branch. On "
                "the loan table, owning a house gains 0.420 of the 0.971 bits. Among those without one, a job gains "
                "all the remaining 0.918."
            ),
            msg("Press Play. Then open Calculation to check the sums."),
        ),
        Slide(
            "/?data=loan&algorithm=id3&tab=working&node=1",
            msg("The same again, one level down"),
            msg(
                "Each branch is a smaller table, and gets the same search. A branch whose rows all have one class "
                "becomes a leaf."
            ),
            msg("Work out Credit rating in place of Has a job, and compare the gains."),
        ),
        Slide(
            "/practice?data=tennis&algorithm=id3&ask=winner.0,tree",
            YOUR_TURN,
            msg("Find the first split of another table, and then grow its whole tree."),
        ),
    ),
    "identifier": _lesson(
        Slide(
            "/?data=tennis&algorithm=id3&ignore=[]",
            msg("Can an ID column fool the tree?"),
            msg(
                "Day names each row, so it gains all 0.940 bits and predicts nothing. Gain ratio divides by the split "
                "information, which cuts Day to 0.247. That narrows its lead but does not end it: Outlook has 0.156."
            ),
            msg("Switch the criterion to gain ratio. Then ignore Day on the Data page, under Columns."),
        ),
        Slide(
            "/?data=tennis&algorithm=id3",
            msg("Without the ID column"),
            msg(
                "Now Outlook wins with 0.247 bits, and the tree has something to say about a day that it has never "
                "seen."
            ),
            msg("Click each leaf, and count the days that support it."),
        ),
        Slide(
            "/practice?data=tennis&algorithm=c45&ask=gain_ratio.0.1",
            YOUR_TURN,
            msg("Divide the gain by the entropy of the branch sizes."),
        ),
    ),
    "gini": _lesson(
        Slide(
            "/compare?data=wine&algorithm=cart&criterion=entropy&depth=2&against=cart",
            msg("Do Gini and entropy ever disagree?"),
            msg(
                "Gini is the chance that two rows drawn at random differ in class: 0.480 on the loan table. It nearly "
                "always picks the split that entropy picks, as it does there. On wine they differ at the root, over "
                "flavanoids and proline."
            ),
            msg("Read why they differ. Then open Which is better, and see whether it matters."),
        ),
        Slide(
            "/criteria?data=loan&scaled=1",
            msg("Two curves of nearly one shape"),
            msg(
                "Scaled to the same peak, entropy lies a little above Gini, most of all near the ends. Only a close "
                "contest is decided by that gap."
            ),
            msg("Move the sliders, and find where the curves are furthest apart."),
        ),
        Slide(
            "/practice?data=loan&ask=gini_index.0.3",
            YOUR_TURN,
            msg("Take each branch's Gini impurity, and weight it by its share of the rows."),
        ),
    ),
    "misclassification": _lesson(
        Slide(
            "/criteria?data=loan&tab=chord",
            msg("Why not just count the errors?"),
            msg(
                "The error count ignores any progress that leaves the majorities alone. Split a node into halves with "
                "p = 0.1 and p = 0.4: Gini falls by 0.045, but the error rate falls by 0.000. A tree guided by it "
                "stalls."
            ),
            msg("Set p in the second branch to 0.4, and compare the three measures."),
        ),
        Slide(
            "/criteria?data=loan&tab=chord&measure=misclassification&chord=0.1,0.4,0.5",
            msg("A straight line gains nothing"),
            msg(
                "Both branches lie on the same straight side, so the chord between them lies on the curve, and no gap "
                "is left to gain."
            ),
            msg("Move the second branch past 0.5, and watch the gain appear."),
        ),
        Slide(
            "/practice?data=tennis&ask=gini.0,gini_index.0.1",
            YOUR_TURN,
            msg("Temperature saves no error at the root. See whether it lowers Gini."),
        ),
    ),
    "threshold": _lesson(
        Slide(
            "/?data=iris&algorithm=id3&depth=2",
            msg("Where does a threshold come from?"),
            msg(
                "Every midpoint between neighbouring values is tried, and petal length ≤ 2.45 gains 0.918 bits. "
                "Treated as categories, the same lengths seem to gain 1.446. But that takes 43 tiny branches, and a "
                "new length has none."
            ),
            msg("Drag the cut along the curve. Then treat petal length as categories on the Data page, under Columns."),
        ),
        Slide(
            "/?data=watermelon3&algorithm=id3&tab=working&feature=6",
            msg("Few enough to try by hand"),
            msg(
                "Seventeen densities have sixteen midpoints. The best of them, 0.3815, gains 0.262 bits, and only "
                "that one competes with the other features."
            ),
            msg("Scroll down to the splits that were tried, and find the runner-up."),
        ),
        Slide(
            "/practice?data=watermelon3&ask=threshold.0.7",
            YOUR_TURN,
            msg("Sort the rows by the feature. The best cut always lies where the class changes."),
        ),
    ),
    "xor": _lesson(
        Slide(
            "/?data=xor&algorithm=id3",
            msg("XOR: what if no split gains anything?"),
            msg(
                "In XOR, the class says whether two numbers have the same sign. Either number alone tells nothing, so "
                "every first split gains 0.000. The tree gets to 100%, but only because it splits anyway."
            ),
            msg("Under More settings, set Min gain to split to 0.01."),
        ),
        Slide(
            "/?data=xor&algorithm=id3&tab=growth",
            msg("A later split does the work"),
            msg(
                "Once one number's sign is known, the other decides the class. A greedy search looks only one split "
                "ahead, so it cannot see this coming."
            ),
            msg("Press Play, and watch for the first bar above zero."),
        ),
        Slide(
            "/practice?data=xor&algorithm=id3&ask=gain.0.0",
            YOUR_TURN,
            msg("Look at the counts before you reach for a calculator."),
        ),
    ),
    "gaps": _lesson(
        Slide(
            "/?data=watermelon_gaps&algorithm=id3&tab=rows&node=1",
            msg("What happens to a row with a missing value?"),
            msg(
                "It takes every branch, each with a part of its weight. Two melons have no Texture, so each divides "
                "as the other 15 do: 7/15, 5/15 and 3/15. Texture's gain is scaled by the share that is known, which "
                "leaves 0.424 bits."
            ),
            msg("Click the nodes below the root, and look for rows that weigh less than 1."),
        ),
        Slide(
            "/?data=watermelon_gaps&algorithm=id3&tab=working",
            msg("The gain, scaled by ρ"),
            msg(
                "The gain is worked out on the rows that have a value. Multiplying by their share, ρ, marks down a "
                "feature that is often missing."
            ),
            msg("Point at the fraction for ρ, and see which rows it counts."),
        ),
        Slide(
            "/practice?data=watermelon_gaps&ask=gain.0.1",
            YOUR_TURN,
            msg("Leave out the rows without a value, and remember ρ at the end."),
        ),
    ),
    "overfitting": _lesson(
        Slide(
            "/prune?data=moons&algorithm=cart&depth=all",
            msg("Is a deeper tree a better tree?"),
            msg(
                "On its own rows it always is: on two moons its error falls to 0%. On unseen rows it stops improving "
                "at depth 5, with 12%, because the later splits fit noise. Pruning removes them."
            ),
            msg("Click the last point, then the one at depth 2. Then open Pruning, step by step."),
        ),
        Slide(
            "/prune?data=moons&algorithm=cart&depth=all&tab=pruning",
            msg("Grow first, then cut back"),
            msg(
                "Cost-complexity pruning cuts the split that saves least for each leaf, again and again. "
                "Cross-validation then chooses among the trees on the way."
            ),
            msg("Press One standard error, and count the leaves that are left."),
        ),
        Slide(
            "/practice?data=moons&algorithm=cart&depth=4&ask=link,pruning",
            YOUR_TURN,
            msg("Weigh what a split saves against what its leaves cost."),
        ),
    ),
    "instability": _lesson(
        Slide(
            "/data?data=loan&algorithm=id3&tab=edit",
            msg("Can one cell change the whole tree?"),
            msg(
                "Take away the house in row 12 of the loan table, and the root splits on Credit rating. Close scores "
                "make a tree unstable. A forest averages many trees, so one cell hardly moves its answers."
            ),
            msg("In row 12, change Owns a house to no. Then look at the Ensembles page."),
        ),
        Slide(
            "/forest?data=loan&algorithm=id3&tab=instability",
            msg("Many samples, many roots"),
            msg("Draw the rows again at random, and the root often changes. A forest lets all these trees vote."),
            msg("Move the slider from sample to sample, and watch the root."),
        ),
        Slide(
            "/practice?data=loan&ask=gain.0.2,gain.0.3",
            YOUR_TURN,
            msg("Work out both gains, and see how small the lead is."),
        ),
    ),
    "rare": _lesson(
        Slide(
            "/evaluate?data=imbalanced&algorithm=cart&depth=1&test=50",
            msg("Why does a rare class vanish?"),
            msg(
                "Few of these machines are faulty (5%), so this tree calls them all sound and has an accuracy of 95%. "
                "It finds 0 of the 10 faults in the test set. With the classes balanced it finds 9, at the price of "
                "false alarms."
            ),
            msg("Turn on Balance the classes, and watch recall and precision."),
        ),
        Slide(
            "/evaluate?data=imbalanced&algorithm=cart&depth=3&test=50&tab=threshold",
            msg("Or lower the threshold"),
            msg(
                "A leaf need not have a majority of faults to be worth an alarm. A lower threshold finds more faults, "
                "and raises more false alarms."
            ),
            msg("Drag the threshold until half the faults are found."),
        ),
        Slide(
            "/practice?data=imbalanced&algorithm=cart&depth=1&ask=entropy.0",
            YOUR_TURN,
            msg("A rare class leaves little uncertainty to remove. Work out how little."),
        ),
    ),
    "costs": _lesson(*analysts_lessons.COSTS),
    "chance": _lesson(*analysts_lessons.CHANCE),
    "staircase": _lesson(
        Slide(
            "/?data=sine&algorithm=cart&depth=3&tab=growth",
            msg("What shape is a regression tree?"),
            msg(
                "A staircase: each leaf predicts the mean of its rows, so depth 3 gives 8 steps. Beyond the data it "
                "stays on its last step for ever. A tree cannot extrapolate."
            ),
            msg("Press Play, and watch the two ends of the line."),
        ),
        Slide(
            "/?data=steps&algorithm=cart&depth=1",
            msg("One step, by least squares"),
            msg("Each cut leaves two means, and squared errors around them. Cutting at 5.5 leaves the least: 3.359."),
            msg("Drag the cut, and watch the error rise on either side."),
        ),
        Slide(
            "/practice?data=steps&algorithm=cart&ask=split_error.0.0.2",
            YOUR_TURN,
            msg("Take each side's mean, and add up the squared errors of both."),
        ),
    ),
    "xgboost": _lesson(*xgboost_lesson.SLIDES),
}
