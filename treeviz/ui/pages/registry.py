"""Every page and tab of the app is declared here, once. The menu, links, lectures and tests all read this."""

from functools import partial

from treeviz.messages import msg, msg_as
from treeviz.ui.pages.compare import compare, criteria
from treeviz.ui.pages.data import cells, dataset, new_table
from treeviz.ui.pages.ensembles import instability, members, opened, rounds, scores, settings
from treeviz.ui.pages.entries import Menu, Page, Tab, never, tab_alone, under_headline
from treeviz.ui.pages.evaluate import importance, prune, results, size
from treeviz.ui.pages.learn import assignments, join, lessons, own_lectures, practice, questions, shared
from treeviz.ui.pages.predict import batch, predict, why
from treeviz.ui.pages.tree import editor, growth, leaves, node_scores, on_paper, tree
from treeviz.ui.widgets import downloads
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.lectures.screen import Pace
from treeviz.workspace.state.url import EMPTY_TREE_PATH
from treeviz.workspace.state.values import JOIN, SHARED_PAGE


def _is_grown(study: Study) -> bool:
    return study.opened_model is None


def _is_boosted(study: Study) -> bool:
    return _is_grown(study) and Ensembles(study).is_boosted


def _is_bagged(study: Study) -> bool:
    return _is_grown(study) and not Ensembles(study).is_boosted


def _predicts_by_boosting(study: Study) -> bool:
    return study.view.together and not study.saved_tree and _is_boosted(study)


def _has_rows(study: Study) -> bool:
    return not study.saved_tree


def _print_editor(study: Study) -> Printout:
    """Print the edited tree, or the practice questions if that tree is an answer to one of them."""
    if study.view.answering:
        return practice.print_questions(study)
    return Printout([downloads.printed_tree(study, study.tree)])


TREE = Page(
    "tree",
    "",
    tree.layout,
    [
        Tab("scores", msg("Scores"), node_scores.show, on_paper.scores, pace=Pace.NODES),
        Tab("working", msg("Calculation"), tree.calculation, on_paper.calculation, pace=Pace.LINES),
        Tab("rows", msg("Rows"), tree.rows, on_paper.rows, pace=Pace.NODES),
        # The leaves would give the answer away while the classroom is being asked.
        Tab(
            "leaves",
            msg_as("a table", "Leaves"),
            leaves.show,
            leaves.print_segments,
            offered=lambda study: not study.view.room,
            pace=Pace.PAUSED,
        ),
        Tab(growth.TAB, "", growth.show, on_paper.growth, fills_page=True, pace=Pace.PAUSED),
        Tab("edit", "", editor.show, _print_editor, fills_page=True),
        Tab(opened.MEMBER_TAB, "", opened.whole_page, offered=opened.is_open, fills_page=True),
    ],
    other_paths=(EMPTY_TREE_PATH,),
    needs_rows=True,
    takes_model=True,
    preferred_tabs=lambda study: [opened.MEMBER_TAB] if opened.is_open(study) else tree.preferred_tabs(study),
)

DATA = Page(
    "data",
    "",
    dataset.layout,
    [
        Tab("table", msg("Table"), dataset.overview, dataset.print_table),
        Tab("columns", msg("Columns"), dataset.roles, dataset.print_table),
        Tab("edit", msg("Edit"), cells.edit, dataset.print_table),
        Tab("new", new_table.TITLE, new_table.typed, dataset.print_table, shows_table=never),
        Tab(
            "draw",
            "",
            new_table.drawn,
            dataset.print_table,
            under="new",
            shows_table=lambda study: bool(study.state.work.drawing),
        ),
    ],
)

COMPARE = Page(
    "compare",
    msg_as("a view", "Trees"),
    compare.layout,
    [
        Tab("why", msg("Why they differ"), compare.reasons, compare.print_trees),
        Tab("quality", msg("Which is better"), compare.scoreboard, compare.print_trees),
        Tab("importance", msg("Feature importance"), compare.importance, compare.print_importance),
        Tab("differences", msg("Rows that differ"), compare.disagreements, compare.print_trees),
    ],
    needs_rows=True,
)

CRITERIA = Page(
    "criteria",
    msg("Criteria"),
    criteria.layout,
    [
        Tab("curves", msg("Curves"), criteria.curves, criteria.print_mix, shows_table=never),
        Tab("chord", msg("Why a split gains"), criteria.chord, criteria.print_chord, shows_table=never),
        Tab("ranking", msg("This table"), criteria.rankings, criteria.print_rankings),
        Tab("glossary", msg("Glossary"), criteria.glossary, criteria.print_glossary, shows_table=never),
    ],
)

SCORES = Page(
    "evaluate",
    msg_as("a view", "Scores"),
    results.layout,
    [
        Tab("errors", msg("Errors"), results.mistakes, results.print_mistakes, offered=results.can_score),
        Tab(
            "threshold",
            msg("Threshold and ROC"),
            results.threshold,
            results.print_threshold,
            offered=results.has_classes,
        ),
        Tab("importance", msg("Feature importance"), importance.show, importance.print_importance),
        Tab("test", msg("Test set"), results.test_set, results.print_score, offered=results.can_score),
    ],
    needs_rows=True,
    takes_model=True,
    boosts=_predicts_by_boosting,
)

OVERFITTING = Page(
    "prune",
    msg("Overfitting"),
    under_headline,
    [
        Tab("depth", msg("Error against size"), size.by_size, size.print_by_size),
        Tab("learning", msg("Learning curve"), size.by_rows, size.print_by_rows),
        Tab("pruning", msg("Pruning, step by step"), prune.walk_through, prune.print_decisions, pace=Pace.PAUSED),
    ],
    needs_rows=True,
)

PREDICT = Page(
    "predict",
    "",
    predict.layout,
    [
        Tab(
            "row",
            msg("One row"),
            predict.one_row,
            predict.print_path,
            offered=predict.is_one_tree,
            can_be_slide=_has_rows,
        ),
        Tab(why.TAB, msg("Why this row"), why.show, why.print_waterfall, can_be_slide=_has_rows),
        Tab(batch.TAB, msg("A whole table"), batch.show, can_be_slide=never),
    ],
    takes_model=True,
    boosts=_predicts_by_boosting,
)

ENSEMBLES = Page(
    "forest",
    "",
    partial(under_headline, shared=settings.show),
    [
        Tab("regions", msg("Round by round"), rounds.boosting, rounds.print_rounds, offered=_is_boosted),
        Tab("forest", msg("Error by round"), scores.show, scores.print_curves, offered=_is_boosted),
        Tab("forest", msg("Forest against one tree"), scores.show, scores.print_curves, offered=_is_bagged),
        Tab(instability.TAB, "", instability.show, instability.print_roots, offered=_is_bagged, under="forest"),
        Tab("regions", msg("Tree by tree"), rounds.bagging, rounds.print_draws, offered=_is_bagged),
        Tab("row", msg("One row"), members.one_row, members.print_row, offered=_is_grown),
        Tab("member", msg("Inside a tree"), members.one_tree, members.print_tree, offered=_is_grown),
        Tab("row", msg("One row"), opened.one_row, offered=opened.has_rows),
        Tab(opened.MEMBER_TAB, msg("Inside a tree"), opened.one_tree, offered=opened.is_open),
        Tab("forest", msg("Error by round"), opened.errors, offered=opened.has_target),
    ],
    takes_model=True,
    boosts=lambda study: _is_boosted(study) and study.view.tab != "forest",  # That tab scores the sidebar's tree too.
)

LESSONS = Page(
    "lessons",
    msg("Lessons"),
    tab_alone,
    [
        # A lecture's slides can show any page, so these two tabs need the menu.
        Tab("lessons", "", lambda study: lessons.catalogue(study, MENU), shows_table=never),
        Tab("own", "", lambda study: own_lectures.show(study, MENU), shows_table=never),
    ],
)

PRACTICE = Page(
    "practice",
    msg("Practice"),
    practice.layout,
    [
        Tab("question", "", questions.question, practice.print_questions, pace=Pace.QUESTIONS),
        Tab(assignments.TAB, "", assignments.chooser, practice.print_questions, pace=Pace.QUESTIONS),
    ],
    needs_rows=True,
)

JOINING = Page(
    JOIN,
    msg("Join"),
    tab_alone,
    [
        Tab("vote", "", join.vote, offered=join.is_vote),
        Tab("tree", "", editor.show, offered=join.is_growing_tree),
        Tab("answer", "", join.answer, offered=join.is_student),
        Tab("enter", "", join.enter),
    ],
    preferred_tabs=lambda study: (),
)

SHARING = Page(
    SHARED_PAGE,
    msg("Your links"),
    shared.layout,
    [
        Tab("link", msg("Link"), shared.link),
        Tab("marks", msg("Marks"), shared.marks, offered=shared.is_quiz),
        Tab("student", msg("One student"), shared.one_student, offered=shared.is_quiz),
    ],
)

MENU: Menu = Menu(
    {
        msg_as("a page", "Tree"): [TREE],
        msg("Data"): [DATA],
        msg("Compare"): [COMPARE, CRITERIA],
        msg("Evaluate"): [SCORES, OVERFITTING],
        msg("Predict"): [PREDICT],
        msg("Ensembles"): [ENSEMBLES],
        msg("Learn"): [LESSONS, PRACTICE],
    },
    unlisted=[JOINING, SHARING],
)
