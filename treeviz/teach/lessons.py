"""A lesson is a question, a few sentences, one thing to try, and the address that it opens.

tests/teach/test_lessons.py checks each one's claims against the engine.
"""

from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from treeviz.messages import Message, msg


@dataclass(frozen=True)
class Lesson:
    name: str
    question: Message
    text: Message
    task: Message
    link: str

    @property
    def page(self) -> str:
        return urlsplit(self.link).path.strip("/") or "tree"

    @property
    def address(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.link).query))


_LESSONS = (
    Lesson(
        "entropy",
        msg("What does entropy measure?"),
        msg(
            "How many yes-or-no questions it takes, on average, to learn an outcome. A fair coin takes 1 bit, a guess "
            "among four options 2 bits and a die 2.585. A coin that lands heads nine times in ten is nearly known "
            "already: 0.469."
        ),
        msg("Press Biased coin, Four options and Die. Then find a mix with an entropy of 0."),
        "/criteria?data=loan&mix=1,1",
    ),
    Lesson(
        "id3",
        msg("How does ID3 grow a tree?"),
        msg(
            "It splits on whichever feature removes the most uncertainty, then does the same in each branch. On the "
            "loan table, owning a house gains 0.420 of the 0.971 bits. Among those without one, a job gains all the "
            "remaining 0.918."
        ),
        msg("Press Play. Then open Calculation to check the sums."),
        "/?data=loan&algorithm=id3&tab=growth",
    ),
    Lesson(
        "identifier",
        msg("Can an ID column fool the tree?"),
        msg(
            "Day names each row, so it gains all 0.940 bits and predicts nothing. Gain ratio divides by the split "
            "information, which cuts Day to 0.247. That narrows its lead but does not end it: Outlook has 0.156."
        ),
        msg("Switch the criterion to gain ratio. Then ignore Day on the Data page, under Columns."),
        "/?data=tennis&algorithm=id3&ignore=[]",
    ),
    Lesson(
        "gini",
        msg("Do Gini and entropy ever disagree?"),
        msg(
            "Gini is the chance that two rows drawn at random differ in class: 0.480 on the loan table. It nearly "
            "always picks the split that entropy picks, as it does there. On wine they differ at the root, over "
            "flavanoids and proline."
        ),
        msg("Read why they differ. Then open Which is better, and see whether it matters."),
        "/compare?data=wine&algorithm=cart&criterion=entropy&depth=2&against=cart",
    ),
    Lesson(
        "misclassification",
        msg("Why not just count the errors?"),
        msg(
            "The error count ignores any progress that leaves the majorities alone. Split a node into halves with p = "
            "0.1 and p = 0.4: Gini falls by 0.045, but the error rate falls by 0.000. A tree guided by it stalls."
        ),
        msg("Set p in the second branch to 0.4, and compare the three measures."),
        "/criteria?data=loan&tab=chord",
    ),
    Lesson(
        "threshold",
        msg("Where does a threshold come from?"),
        msg(
            "Every midpoint between neighbouring values is tried, and petal length ≤ 2.45 gains 0.918 bits. Treated as "
            "categories, the same lengths seem to gain 1.446. But that takes 43 tiny branches, and a new length has "
            "none."
        ),
        msg("Drag the cut along the curve. Then treat petal length as categories on the Data page, under Columns."),
        "/?data=iris&algorithm=id3&depth=2",
    ),
    Lesson(
        "xor",
        msg("What if no split gains anything?"),
        msg(
            "In XOR, the class says whether two numbers have the same sign. Either number alone tells nothing, so "
            "every first split gains 0.000. The tree gets to 100%, but only because it splits anyway."
        ),
        msg("Under More settings, set Min gain to split to 0.01."),
        "/?data=xor&algorithm=id3",
    ),
    Lesson(
        "gaps",
        msg("What happens to a row with a missing value?"),
        msg(
            "It takes every branch, each with a part of its weight. Two melons have no Texture, so each divides as the "
            "other 15 do: 7/15, 5/15 and 3/15. Texture's gain is scaled by the share that is known, which leaves "
            "0.424 bits."
        ),
        msg("Click the nodes below the root, and look for rows that weigh less than 1."),
        "/?data=watermelon_gaps&algorithm=id3&tab=rows&node=1",
    ),
    Lesson(
        "overfitting",
        msg("Is a deeper tree a better tree?"),
        msg(
            "On its own rows it always is: on two moons it reaches 100%. On unseen rows it stops improving at depth 5, "
            "with 88%, because the later splits fit noise. Pruning removes them."
        ),
        msg("Click the last point, then the one at depth 2. Then open Pruning, step by step."),
        "/prune?data=moons&algorithm=cart&depth=all",
    ),
    Lesson(
        "instability",
        msg("Can one cell change the whole tree?"),
        msg(
            "Take away the house in row 12 of the loan table, and the root splits on Credit rating. Close scores "
            "make a tree unstable. A forest averages many trees, so one cell hardly moves its answers."
        ),
        msg("In row 12, change Owns a house to no. Then look at the Forest page."),
        "/data?data=loan&algorithm=id3&tab=edit",
    ),
    Lesson(
        "rare",
        msg("Why does a rare class vanish?"),
        msg(
            "Few of these machines are faulty (5%), so this tree calls them all sound and has an accuracy of 95%. It "
            "finds 0 of the 10 faults in the test set. With the classes balanced it finds 9, at the price of false "
            "alarms."
        ),
        msg("Turn on Balance the classes, and watch recall and precision."),
        "/evaluate?data=imbalanced&algorithm=cart&depth=1&test=50",
    ),
    Lesson(
        "staircase",
        msg("What shape is a regression tree?"),
        msg(
            "A staircase: each leaf predicts the mean of its rows, so depth 3 gives 8 steps. Beyond the data it "
            "stays on its last step for ever. A tree cannot extrapolate."
        ),
        msg("Press Play, and watch the two ends of the line."),
        "/?data=sine&algorithm=cart&depth=3&tab=growth",
    ),
)
LESSONS = {lesson.name: lesson for lesson in _LESSONS}
