"""This module holds a lecture for the chapter on trees in each of three textbooks, and lists all the chapters."""

from treeviz.messages import msg
from treeviz.teach import boosting_chapter
from treeviz.teach.lectures import YOUR_TURN, Lecture, Slide

_LIHANG = (
    Slide(
        "/data?data=loan",
        msg("Fifteen loan applications"),
        msg(
            "Each row has four features and a class: approved or not. We want a few questions that reproduce these "
            "decisions, and carry over to new applicants. The chapter takes three steps: choose features, grow a "
            "tree, prune it."
        ),
        msg("Look for a feature that settles some rows by itself."),
    ),
    Slide(
        "/?data=loan&algorithm=id3&room=ask",
        msg("Which feature comes first?"),
        msg("The best one leaves the least uncertainty. Guess from the rows before you see the scores."),
    ),
    Slide(
        "/criteria?data=loan",
        msg("Entropy measures uncertainty"),
        msg(
            "It is 0 when all rows have one class, and greatest when the classes are even. With 9 approvals among 15, "
            "H(D) = 0.971 bits."
        ),
        msg("Make the classes even, and then make one vanish."),
    ),
    Slide(
        "/?data=loan&algorithm=id3&tab=working&feature=0&room=shown",
        msg("Information gain"),
        msg(
            "Knowing a feature leaves less uncertainty: the entropies of its branches, weighted by size. Age leaves "
            "0.888 of the 0.971 bits, so it gains only 0.083. This is example 5.2."
        ),
        msg("Point at a fraction to see the rows that it counts."),
    ),
    Slide(
        "/practice?data=loan&algorithm=id3&ask=gain.0.1",
        YOUR_TURN,
        msg("Do the same for another feature. A pure branch has an entropy of 0."),
    ),
    Slide(
        "/?data=loan&algorithm=id3&node=1&room=ask",
        msg("And among those without a house?"),
        msg(
            "The six owners are all approved, so they form a leaf. The other nine are a smaller table with the same "
            "problem. This is example 5.3."
        ),
    ),
    Slide(
        "/?data=loan&algorithm=id3&tab=growth",
        msg("ID3 from start to end"),
        msg(
            "Score, choose, divide, and repeat in each branch. A branch stops when it is pure, has no feature left, "
            "or gains less than a chosen ε."
        ),
        msg("Go through the steps, and follow the lit line of the algorithm."),
    ),
    Slide(
        "/?data=loan&algorithm=id3&tab=leaves&positive=1",
        msg("A tree is a set of rules"),
        msg(
            "Each way from the root to a leaf is one if-then rule. Every applicant meets exactly one of them, and its "
            "leaf's class shares estimate the probability of approval."
        ),
        msg("Click a rule, and find its leaf."),
    ),
    Slide(
        "/?data=loan&algorithm=c45&tab=working",
        msg("C4.5 divides by the split information"),
        msg(
            "Gain favours features with many values. The gain ratio divides it by the entropy of the branch sizes. "
            "Owning a house still wins, with 0.420 / 0.971 = 0.433."
        ),
        msg("Work out Credit rating, and see what its three branches cost it."),
    ),
    Slide(
        "/prune?data=loan&algorithm=id3&tab=pruning&step=1",
        msg("Pruning puts a price on leaves"),
        msg(
            "A tree's loss is the entropy left in its leaves, plus α for each leaf. A subtree becomes a leaf when "
            "that does not raise the loss. The higher α is, the smaller the tree."
        ),
    ),
    Slide(
        "/?data=steps&algorithm=cart&depth=1",
        msg("CART for numbers: least squares"),
        msg(
            "A leaf predicts the mean of its rows, and a cut is scored by the squared error that it leaves. The best "
            "lies between 5 and 6, and leaves 3.359. The book names it by 5, and we by the midpoint."
        ),
        msg("Drag the cut to each of the other places."),
    ),
    Slide(
        "/?data=loan&algorithm=cart&categories=one_vs_rest&tab=working",
        msg("CART for classes: the Gini index"),
        msg(
            "Every split has two branches: one value against the rest. The lowest Gini index wins, here owning a "
            "house with 0.267. The tree turns out to be ID3's. This is example 5.4."
        ),
        msg("Work out Age, and find its two cuts that tie."),
    ),
    Slide(
        "/practice?data=loan&algorithm=cart&categories=one_vs_rest&ask=gini_index.0.3.0",
        YOUR_TURN,
        msg("Set one credit rating against the other two."),
    ),
    Slide(
        "/prune?data=steps&algorithm=cart&depth=3&tab=pruning&step=0",
        msg("CART prunes the weakest link"),
        msg(
            "g(t) is the α at which a subtree and a single leaf cost the same. Cutting the smallest g(t), again and "
            "again, gives T₀, T₁, … down to the root. Rows that were held out choose among them."
        ),
        msg("Go through the sequence, and name each cut before it comes."),
    ),
    Slide(
        "/practice?data=loan&algorithm=c45&ask=gain_ratio.0.3,tree,link.1",
        YOUR_TURN,
        msg("Grow the tree by gain ratio, as in exercise 5.1, and then price one of its links."),
    ),
)
_ZHOU = (
    Slide(
        "/data?data=watermelon",
        msg("Is it a good melon?"),
        msg(
            "Seventeen melons, six features, and eight that were good. A tree decides as a shopper would: by one test "
            "after another, each chosen in the light of the last."
        ),
        msg("Choose the feature that you would look at first."),
    ),
    Slide(
        "/?data=watermelon&algorithm=id3&room=ask",
        msg("Which feature takes the root?"),
        msg("Look for the one whose values come nearest to parting good from bad."),
    ),
    Slide(
        "/?data=watermelon&algorithm=id3&tab=working&feature=0&room=shown",
        msg("Entropy and information gain"),
        msg(
            "The root has an entropy of 0.998 bits. Colour makes three branches that are hardly purer, and gains "
            "0.108. The book rounds on the way, so its last digit is one higher."
        ),
    ),
    Slide(
        "/practice?data=watermelon&algorithm=id3&ask=gain.0.1",
        YOUR_TURN,
        msg("Count the good and the bad melons in each branch first."),
    ),
    Slide(
        "/?data=watermelon&algorithm=id3&node=1",
        msg("A three-way tie"),
        msg(
            "Among the clear melons, Stem, Navel and Touch each gain 0.458 bits. Any of them is right, and each leads "
            "to another tree. Figure 4.4 takes the first."
        ),
        msg("Take Touch instead, and count the leaves."),
    ),
    Slide(
        "/?data=watermelon&algorithm=id3&tab=growth",
        msg("Divide and conquer"),
        msg(
            "Choose a feature, give each value a branch, and start again in each. A branch ends in one of three ways: "
            "its rows have one class, they cannot be told apart, or it has none and follows its parent."
        ),
        msg("Go through the steps, and find the leaf that has no rows."),
    ),
    Slide(
        "/?data=watermelon&algorithm=c45&tab=working",
        msg("Gain ratio"),
        msg(
            "A column of serial numbers would gain everything and predict nothing. C4.5 divides by the split "
            "information, which grows with the number of branches. That favours few branches, so only features of at "
            "least average gain compete."
        ),
    ),
    Slide(
        "/?data=watermelon&algorithm=cart&categories=multiway&tab=working",
        msg("The Gini index"),
        msg(
            "Draw two melons at random: Gini is the chance that they differ in class. The split that leaves the least "
            "of it wins. That is Texture again, with 0.277."
        ),
    ),
    Slide(
        "/prune?data=watermelon&algorithm=id3&root=4&test=book&tab=pruning&step=0&method=validation_pre&room=ask",
        msg("Pre-pruning"),
        msg(
            "Ten melons grow the tree, and seven are kept to validate it. A split is made only if it gets more of the "
            "seven right. That is quick, but it may stop just before a split that would pay."
        ),
        msg("Call each decision before you go on to it."),
    ),
    Slide(
        "/prune?data=watermelon&algorithm=id3&root=4&test=book&tab=pruning&step=0&method=validation_post",
        msg("Post-pruning"),
        msg(
            "Grow the whole tree, then try each node as a leaf, from the bottom up. Accuracy on the validation set "
            "rises from 3/7 to 5/7, and more branches survive than under pre-pruning."
        ),
        msg("Go through the decisions, and find the two that tie."),
    ),
    Slide(
        "/practice?data=watermelon&algorithm=id3&root=4&test=book&prune=validation_post&ask=pruning.1",
        YOUR_TURN,
        msg("Send the validation melons down the tree, with the split and without it."),
    ),
    Slide(
        "/?data=watermelon3&algorithm=id3&feature=6",
        msg("Continuous values"),
        msg(
            "Sort the values, and try a cut at each midpoint. Density does best at 0.3815, where it gains 0.262 bits. "
            "Unlike a category, a number can be asked about again further down."
        ),
        msg("Drag the cut along the curve."),
    ),
    Slide(
        "/?data=watermelon_gaps&algorithm=id3&tab=working&feature=0",
        msg("Missing values"),
        msg(
            "Score a feature on the rows that have it, and scale by their share: for Colour, 14/17 × 0.306 = 0.252. A "
            "row without the value goes down every branch, with a part of its weight."
        ),
        msg("Click the nodes below the root, and look for fractions of rows."),
    ),
    Slide(
        "/?data=moons&algorithm=cart&leaves=8&tab=growth",
        msg("Boundaries run along the axes"),
        msg(
            "Each split asks about one feature, so a slanted or curved boundary becomes a staircase. A multivariate "
            "tree asks about a weighted sum instead, and can cut at any angle. treeviz does not grow those."
        ),
        msg("Press Play, and watch the regions."),
    ),
    Slide(
        "/practice?data=watermelon3&algorithm=id3&ask=threshold.0.7,tree",
        YOUR_TURN,
        msg("Find a threshold, and then grow the tree of figure 4.8."),
    ),
)
_MITCHELL = (
    Slide(
        "/data?data=tennis",
        msg("A good day for tennis?"),
        msg(
            "Fourteen days, described by four features with a few values each. Trees suit such problems: the answer "
            "is a class, the rule may have several cases, and the data may have errors or missing values."
        ),
        msg("Find an Outlook on which the answer is always the same."),
    ),
    Slide(
        "/?data=tennis&algorithm=id3&room=ask",
        msg("Which is the best classifier?"),
        msg("ID3 scores all four on all the days, and puts the best at the root."),
    ),
    Slide(
        "/criteria?data=tennis",
        msg("Entropy"),
        msg(
            "Nine days of play and five without have an entropy of 0.940: the fewest bits that name a day's class, on "
            "average. It falls to 0 as either class takes over."
        ),
        msg("Move the sliders to find where it peaks."),
    ),
    Slide(
        "/?data=tennis&algorithm=id3&tab=working&feature=3&room=shown",
        msg("The gain of a feature"),
        msg(
            "Gain is the drop in entropy to expect from knowing a feature. Weak wind leaves 0.811 bits and strong "
            "wind 1.000. Weighted by their days, that saves only 0.048."
        ),
    ),
    Slide(
        "/practice?data=tennis&algorithm=id3&ask=gain.0.1",
        YOUR_TURN,
        msg("Is Temperature a better first question than Wind?"),
    ),
    Slide(
        "/?data=tennis&algorithm=id3&node=1&room=ask",
        msg("And on sunny days?"),
        msg("Only the five sunny days count here, so the scores are not those of the root."),
    ),
    Slide(
        "/predict?data=tennis&algorithm=id3",
        msg("How a tree classifies"),
        msg(
            "Start at the root, and follow the branch for the day's value until you reach a leaf. One path is an AND "
            "of tests. The tree says Yes for the OR of its Yes paths."
        ),
        msg("Change one value so that the answer changes."),
    ),
    Slide(
        "/?data=tennis&algorithm=id3&tab=growth",
        msg("A greedy search, with a bias"),
        msg(
            "Some tree fits any consistent table, so the bias lies in the search. ID3 goes from simple to complex, "
            "keeps one tree, and never goes back. It prefers short trees with high gains near the root: Occam's "
            "razor."
        ),
        msg("Go through the steps. No split is ever undone."),
    ),
    Slide(
        "/prune?data=moons&algorithm=id3&depth=all",
        msg("Overfitting"),
        msg(
            "On noisy data, a growing tree keeps improving on its training rows after it has stopped improving on new "
            "ones. Its last splits rest on a few rows, and fit their accidents."
        ),
        msg("Find the depth at which the two curves part."),
    ),
    Slide(
        "/prune?data=moons&algorithm=id3&leaves=12&tab=pruning&step=0&method=validation_post",
        msg("Reduced-error pruning"),
        msg(
            "Hold some rows back, and replace a subtree by a leaf where that helps on them. The book also prunes at a "
            "tie, and takes the most helpful cut first. Here the nodes are tried from the bottom up, and a tie keeps "
            "its split."
        ),
        msg("Go through the decisions, and watch the validation score."),
    ),
    Slide(
        "/?data=tennis&algorithm=id3&tab=leaves",
        msg("From a tree to rules"),
        msg(
            "Each leaf is a rule. Rule post-pruning then drops any condition that does not help its own rule, even "
            "the root's. These are the rules before that."
        ),
        msg("Choose a rule, and count its errors with one condition less."),
    ),
    Slide(
        "/?data=iris&algorithm=id3&depth=2",
        msg("Features that are numbers"),
        msg(
            "A threshold turns a number into a yes-or-no feature. The candidates lie between neighbouring values, and "
            "the best of them competes like any other feature."
        ),
        msg("Drag the cut, and watch its gain."),
    ),
    Slide(
        "/?data=tennis&ignore=[]&algorithm=c45&tab=working",
        msg("Features with many values"),
        msg(
            "Day parts the rows perfectly, gains all 0.940 bits, and says nothing of tomorrow. Its split information "
            "of 3.807 cuts that to a ratio of 0.247. On so few rows, that still wins."
        ),
    ),
    Slide(
        "/practice?data=tennis&algorithm=id3&ask=gain_ratio.0.0,tree,row",
        YOUR_TURN,
        msg("Work out a gain ratio, grow the tree without looking back, and use it."),
    ),
)
CHAPTERS = {
    "lihang": Lecture(msg("Li Hang, chapter 5"), _LIHANG),
    "zhou": Lecture(msg("Zhou Zhihua, chapter 4"), _ZHOU),
    "mitchell": Lecture(msg("Mitchell, chapter 3"), _MITCHELL),
    "boosting": Lecture(msg("Boosting: Li Hang, chapter 8"), boosting_chapter.SLIDES),
}
