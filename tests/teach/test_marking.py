import math
import re

import pytest
from helpers import mixed_data, read
from pytest import approx
from students import typings, worked_out

import treeviz
from treeviz.data.samples import SAMPLES
from treeviz.engine.editing import finish, root_only, split_at
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.resolving import resolve
from treeviz.phrase.document import as_text
from treeviz.teach import prompts, solutions
from treeviz.teach.asking import EVERY_KIND, Material, questions
from treeviz.teach.marking import Grade, mark, read_answer
from treeviz.teach.questions import Decision, Mistake, Topic
from treeviz.teach.whole_tree import Judgement, judged
from treeviz.workspace.derived.cache import private
from treeviz.workspace.derived.quizzing import quiz_of
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.url import from_query
from treeviz.workspace.state.workspace import State

BOOK = "data=watermelon&test=book&root=4"


def asked(query):
    view = from_query(dict(part.split("=") for part in query.split("&")))
    (question,) = quiz_of(Study(State(view), private())).questions
    return question


def words(question):
    return f"{prompts.prompt(question)}\n{as_text(prompts.givens(question))}"


def every_kind(data, algorithm, seed=0, **settings):
    tree = treeviz.grow(data, algorithm, **settings)
    return list(questions(Material(tree._training, tree._tree), EVERY_KIND, seed).values())


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("0.42", [0.42]),
        (" 0,42 ", [0.42]),
        ("3/7", [3 / 7]),
        ("３ ／ ７", [3 / 7]),
        ("½", [0.5]),
        ("４２％", [0.42]),
        (".5", [0.5]),
        ("0。42", [0.42]),
        ("−0.5", [-0.5]),
        ("0.42 bits", [0.42]),
        ("0.42比特", [0.42]),
        ("2,621,009", [2621009]),
        ("2，621，009.5", [2621009.5]),
        ("2.621.009,5", [2621009.5]),
        ("2 621 009", [2621009]),
        ("2.6e6", [2.6e6]),
        ("1,585", [1585, 1.585]),
        ("H(D) = 0.42", [0.42]),
        ("≈0.42", [0.42]),
    ],
)
def test_answers_as_people_type_them(typed, values):
    assert [each.value for each in read_answer(typed)] == approx(values)


@pytest.mark.parametrize("typed", ["", "half", "1/0", "nan", "1/2/3", "2**9", "2²", "1e999", "1e" + "9" * 50, "1,2,3"])
def test_other_answers_are_refused(typed):
    with pytest.raises(treeviz.TreevizError, match="Type a number"):
        read_answer(typed)


# The answers are the books', and so are the scores behind each wrong choice.
CASES = [
    ("data=loan&ask=entropy.0", "0.971", {"0.673": "NATURAL_LOG", "0.292": "COMMON_LOG", "-0.97": "NO_MINUS"}),
    ("data=iris&ask=entropy.0", "1,585", {"1,099": "NATURAL_LOG"}),
    ("data=loan&ask=gain.0.3", "0.36", {"0.608": "CONDITIONAL_ENTROPY", "0.424": "UNWEIGHTED", "0.35": None}),
    ("data=tennis&ask=gain.0.1", "0.029", {"0.020": "NATURAL_LOG", "0.03": "TOO_FEW_DIGITS"}),
    ("data=tennis&ask=gain.0.3", "0.048", {"0.043": "ROUNDED_EARLY", "0.053": "ROUNDED_EARLY"}),
    ("data=watermelon_gaps&ask=gain.0.0", "0.252", {"0.306": "KNOWN_SHARE"}),
    ("data=loan&ask=gain_ratio.0.3", "0.232", {"0.374": "DIVIDED_BY_ENTROPY", "0.363": "UNDIVIDED"}),
    ("data=watermelon_gaps&ask=gain_ratio.0.2", "0.082", {"0.103": "MISSING_LEFT_OUT"}),
    ("data=loan&ask=gini.0", "12/25", {"0.52": "SUM_OF_SQUARES"}),
    ("data=loan&algorithm=cart&ask=gini_index.0.2", "0.27", {"0.213": "GINI_DECREASE", "0.222": "UNWEIGHTED"}),
    ("data=steps&ask=squared_error.0", "27.63", {"2.763": "MEAN_NOT_SUM"}),
    ("data=diabetes&ask=squared_error.0", "2,621,009", {"5,930": "MEAN_NOT_SUM"}),
    ("data=steps&ask=split_error.0.0.4", "3.36", {"24.27": "DROP_NOT_REST", "0.336": "MEAN_NOT_SUM"}),
    ("data=steps&ask=threshold.0.0", "5", {"6": "UPPER_VALUE", "1.5": "WORST", "4.5": None}),
    ("data=watermelon3&ask=threshold.0.6", "0.381", {"0.403": "UPPER_VALUE"}),
    ("data=loan&algorithm=cart&ask=winner.0", 2, {0: "WORST", 1: None}),
    ("data=watermelon&algorithm=c45&ask=winner.1", 5, {1: "GAIN_NOT_RATIO"}),
    ("data=tennis&ask=row.0.1", 0, {1: "OTHER_BRANCH"}),
    ("data=steps&depth=1&ask=row.0.1", 1, {2: "OTHER_BRANCH", 0: "STOPPED_EARLY"}),
    # Li Hang's second split saves 9 × 0.918 bits of 15 rows, for one leaf more.
    ("data=loan&ask=link.1", "0.551", {"0.275": "ALL_LEAVES", "0.918": "OWN_ROWS"}),
    ("data=loan&prune=cost_complexity&alpha=0.6&ask=pruning.1", Decision.PRUNE, {Decision.KEEP: "KEPT"}),
    ("data=loan&prune=cost_complexity&alpha=0.5&ask=pruning.1", Decision.KEEP, {Decision.PRUNE: "PRUNED"}),
    (f"{BOOK}&prune=validation_post&ask=pruning.1", Decision.PRUNE, {Decision.KEEP: "KEPT"}),
    (f"{BOOK}&prune=validation_pre&ask=pruning.0", Decision.KEEP, {Decision.PRUNE: "PRUNED"}),
    ("data=tennis&algorithm=j48&ask=pruning.0", Decision.KEEP, {Decision.PRUNE: "PRUNED"}),
    ("data=adaboost&ask=weighted_error.2", "3/14", {"0.3": "COUNTED_ROWS", "0.786": "RIGHT_ROWS"}),
    ("data=adaboost&ask=alpha.2", "0.6496", {"1.299": "NO_HALF", "0.282": "DECIMAL_LOG", "0.937": "BINARY_LOG"}),
    ("data=adaboost&ask=alpha.3", "0.7514", {"-0.752": "UPSIDE_DOWN"}),
    # A stump names two of three equal classes, so e = 1/3.
    ("data=iris&ask=alpha.1", "0.693", {"0.347": "TWO_CLASSES"}),
    (
        "data=adaboost&ask=new_weight.2.7",
        "0.1060",
        {"0.087": "NOT_NORMALISED", "0.389": "OTHER_WAY", "0.11": "TOO_FEW_DIGITS"},
    ),
    ("data=residuals&ask=residual.2.1", "-0.68", {"0.68": "REVERSED"}),
    # Nine of fifteen are approved: f₀ = ln 1.5 and p = 0.6. The six owners have Σ r = 2.4 and Σ p(1 − p) = 1.44.
    ("data=loan&ask=residual.1.4", "0.4", {"0.595": "RAW_SCORE"}),
    ("data=loan&ask=leaf_value.1.4", "5/3", {"0.4": "NO_NEWTON_STEP"}),
    ("data=loan&ask=new_fit.1.4", "0.572", {"2.072": "NO_RATE", "0.239": "SUBTRACTED", "0.167": "STEP_ALONE"}),
    ("data=residuals&ask=leaf_value.2.4", "0.22", {"7.986": "MEAN_OF_TARGET", "1.54": "SUM_NOT_MEAN"}),
    ("data=residuals&ask=leaf_value.2.1", "-0.52", {"-0.5": None}),
    ("data=residuals&ask=new_fit.2.4", "6.46", {"6.237": None}),
    ("data=residuals&ask=residual.2.7", "-0.01", {"0.0125": "REVERSED"}),
    ("data=residuals&ask=residual.6.4", "-0.114", {"-0.11": "TOO_FEW_DIGITS"}),
    # The six owners have G = −2.4 and H = 1.44, and the nine others G = 2.4 and H = 2.16.
    ("data=loan&ask=hessian.1.4", "0.24", {"-0.4": "GRADIENT"}),
    ("data=loan&ask=structure_score.1.4", "2.361", {"4": "NO_LAMBDA", "0.823": "ROWS_FOR_HESSIAN", "1.18": "HALVED"}),
    ("data=loan&ask=leaf_weight.1.4", "0.984", {"-0.984": "NO_MINUS_BEFORE_G"}),
    ("data=loan&ask=xgboost_gain.1", "4.183", {"2.092": "HALVED"}),
    # After a whole step, the split on having a job scores 2.284 + 0.908 − 0.057.
    ("data=loan&rate=1&ask=xgboost_gain.2", "3.135", {"3.192": "NODE_NOT_SUBTRACTED"}),
]


@pytest.mark.parametrize(("query", "right", "wrong"), CASES, ids=[case[0] for case in CASES])
def test_the_right_answer_passes_and_each_known_mistake_is_named(query, right, wrong):
    question = asked(query)
    assert mark(question, right) == Grade(True)
    assert {given: mark(question, given) for given in wrong} == {
        given: Grade(False, name and Mistake[name]) for given, name in wrong.items()
    }


def test_a_high_ratio_on_a_low_gain_is_named():
    """Rare parts one row from nine: a gain of 0.108 over 0.469. Even gains 0.200 over 2.322."""
    rows = zip("aabbccddee", "xyyyyyyyyy", "pppqpqpqqq", strict=True)
    data = read("Even,Rare,y\n" + "".join(",".join(row) + "\n" for row in rows), ignore=[])
    winner = next(each for each in every_kind(data, "c45") if each.topic is Topic.WINNER)
    assert [mark(winner, feature) for feature in (0, 1)] == [Grade(True), Grade(False, Mistake.BELOW_AVERAGE)]


def test_the_cases_cover_every_kind_and_every_mistake():
    topics = {re.search(r"ask=(\w+)", query)[1] for query, *_ in CASES}
    mistakes = {name for *_, wrong in CASES for name in wrong.values() if name}
    assert set(Topic) - topics == {Topic.TREE} and set(Mistake.__members__) - mistakes == {"BELOW_AVERAGE"}


@pytest.mark.parametrize(
    ("name", "algorithm", "settings"),
    [
        *((name, "cart", {"max_depth": 3}) for name in SAMPLES if name not in ("watermelon_gaps", "penguins")),
        ("watermelon", "c45", {"class_weight": "balanced"}),
        ("imbalanced", "id3", {"class_weight": "balanced", "max_depth": 2}),
    ],
)
def test_scores_agree_with_a_students_own_arithmetic(name, algorithm, settings):
    for question in (each for each in every_kind(treeviz.load(name), algorithm, **settings) if each.is_score):
        right, wrong = worked_out(question)
        assert all(mark(question, typed).is_right for typed in typings(question, right))
        assert mark(question, str(solutions.answer(question))).is_right
        for value in (each for each in wrong.values() if not math.isclose(each, right, abs_tol=1e-5)):
            assert not any(mark(question, typed).is_right for typed in typings(question, value))


def test_where_a_mistake_comes_near_the_question_asks_for_more_digits():
    assert "Give 3 decimals" in words(asked("data=tennis&ask=gain.0.1"))
    assert "decimals" not in words(asked("data=tennis&ask=gain.0.0"))


def test_an_answer_is_held_to_the_decimals_that_it_gives():
    """Mitchell's Wind gains 0.940 − 0.892."""
    question = asked("data=tennis&ask=gain.0.3")
    assert [each for each in range(40, 57) if mark(question, f"0.0{each}").is_right] == [47, 48, 49]
    assert mark(question, "0.05").is_right and mark(question, "4.8%").is_right and not mark(question, "4.3%").is_right


@pytest.mark.parametrize(
    ("typed", "is_right"),
    [
        *(
            (each, True)
            for each in ("≤ 5", "<=5", "x ≤ 5,5", "＞５", "5 or less", "5 及以下", "t = 5.5", "< 6", "x >= 6")
        ),
        *(
            (each, True)
            for each in ("≥5.5", "6 or more", "6及以上", "=<5", "=>6", "5以下", "大于5", "小于6", "小于等于5")
        ),
        *(
            (each, False)
            for each in ("≤ 6", "> 6", "< 5", ">= 5", "5 or more", "=<6", "不大于6", "不小于5", "大于等于5")
        ),
    ],
)
def test_a_threshold_may_be_typed_as_either_branch(typed, is_right):
    """Li Hang's first split parts x = 1 to 5 from x = 6 to 10."""
    assert mark(asked("data=steps&ask=threshold.0.0"), typed).is_right == is_right


def test_any_tied_feature_and_any_equal_threshold_is_right():
    winner, cut = asked("data=iris&ask=winner.0"), asked("data=iris&ask=threshold.0.2")
    assert [mark(winner, feature).is_right for feature in range(4)] == [False, False, True, True]
    assert [mark(cut, typed).is_right for typed in ("1.8", "1.9", "2.45", "3")] == [False, True, True, False]


@pytest.mark.parametrize(
    ("query", "given"),
    [
        ("data=loan&balanced=1&ask=entropy.0", "(no: 1.25, yes: 0.833333)"),
        ("data=imbalanced&balanced=1&ask=gain.0.0", "sums of weights"),
        ("data=employees&ask=entropy.0", "senior: 52, junior: 113"),
        ("data=diabetes&ask=squared_error.0", "5,929.885"),
        ("data=watermelon_gaps&ask=entropy.1", "yes: 6.467"),
        ("data=watermelon_gaps&ask=gini_index.0.0", "Leave out the rows with a missing value"),
        ("data=watermelon_gaps&ask=gain_ratio.0.2", "count as one more branch"),
        ("data=watermelon&ask=link.1", "Leaf 6"),
        ("data=wine&algorithm=c45&ask=winner.0", "at least the average gain: 0."),
        ("data=iris&ask=threshold.0.2", "≤ 2.45"),
        ("data=loan&algorithm=cart&categories=one_vs_rest&depth=1&ask=tree", "against the rest. Stop at depth 1."),
    ],
)
def test_a_question_gives_what_it_takes_to_answer_it(query, given):
    assert given in words(asked(query))


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_nothing_is_written_as_zero(algorithm):
    found = every_kind(treeviz.load("xor"), algorithm)
    text = as_text(block for question in found for block in solutions.solution(question))
    assert "0.000" in text and not re.search(r"\de-\d", text)


def test_a_mistake_opens_the_calculation_as_far_as_its_line():
    question = asked("data=loan&ask=gain.0.3")
    lines = {each: as_text(solutions.up_to(question, each)).splitlines() for each in Mistake}
    assert lines[Mistake.NATURAL_LOG][-1].startswith("H(D) =") and lines[Mistake.UNWEIGHTED][-1].endswith("= 0.608")
    assert not any("0.363" in line for each in lines.values() for line in each)
    assert as_text(solutions.up_to(asked("data=loan&ask=gini.0"), Mistake.SUM_OF_SQUARES)).endswith("= ?")


@pytest.mark.parametrize(("classes", "algorithm"), [(0, "cart"), (0, "rpart"), (3, "c45"), (3, "j48"), (2, "rpart")])
def test_every_kind_can_be_asked_of_a_table_with_missing_values(classes, algorithm):
    found = every_kind(mixed_data(0, 120, 0.1, classes), algorithm, max_depth=3)
    assert len(found) == (21 if classes else 14)
    for question in found:
        assert "?" in words(question) and str(solutions.answer(question)) in as_text(solutions.solution(question))
        if question.topic is Topic.TREE:
            assert set(judged(question.report.training, question.report.tree)) == {Judgement.RIGHT}
        else:
            assert mark(question, question.right[0] if question.choices else repr(question.value)).is_right


def built(query, *cuts, is_finished=False):
    """Each cut has the branches that lead to its node."""
    training = asked(query + "&ask=tree").report.training
    tree = root_only(training)
    for way, cut in cuts:
        node = tree.node_at(way)
        tree = split_at(training, tree, node, resolve(training, cut, training.rows_at(tree, node)))
    tree = finish(training, tree) if is_finished else tree
    return {
        tree.branches_to(k): each.name for k, each in enumerate(judged(training, tree)) if each is not Judgement.RIGHT
    }


def test_a_whole_tree_is_marked_node_by_node():
    house, job, age = (ManualSplit(feature, ()) for feature in (2, 1, 0))
    assert built("data=loan", ((), house), ((0,), job)) == {}
    assert built("data=loan", ((), house)) == {(0,): "SHOULD_SPLIT"}
    assert built("data=loan", ((), age), is_finished=True) == {(): "OTHER_FEATURE"}
    assert built("data=loan&depth=1", ((), house), ((0,), job)) == {(0,): "SHOULD_STOP"}
    assert built("data=steps&depth=1", ((), ManualSplit(0, 5.0))) == {}
    assert built("data=steps&depth=1", ((), ManualSplit(0, 6.0))) == {(): "OTHER_CUT"}
    assert built("data=watermelon&algorithm=cart&depth=1", ((), ManualSplit(3, ()))) == {(): "OTHER_BRANCHES"}


@pytest.mark.parametrize(("feature", "is_right"), [(0, False), (1, True), (2, False), (4, True), (5, True)])
def test_each_of_zhous_three_tied_features_is_right(feature, is_right):
    wrong = built("data=watermelon", ((), ManualSplit(3, ())), ((0,), ManualSplit(feature, ())), is_finished=True)
    assert wrong == ({} if is_right else {(0,): "OTHER_FEATURE"})


def test_a_pure_leaf_of_weighted_rows_has_no_errors():
    tree = treeviz.grow(mixed_data(0, 300, 0, 3), "cart", class_weight="balanced")._tree
    assert {tree.errors(node) for node in tree.nodes if node.reason == "pure"} == {0}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_squared_error_too_large_to_hold_is_not_asked_for():
    found = every_kind(read("a,y\n1,1.5e200\n2,3.5e200\n3,9.1e200\n4,1.1e200\n", ignore=[]), "cart")
    assert found and not {each.topic for each in found} & {Topic.SQUARED_ERROR, Topic.SPLIT_ERROR, Topic.LINK}
