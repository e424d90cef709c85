"""A `View` says what is on screen. Each of its settings is declared here once, and is a key of the page's URL."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Literal

from treeviz.data.roles import Roles, Treatment
from treeviz.data.samples import SAMPLES
from treeviz.data.schema import Schema
from treeviz.draw.slides import DIRECTIONS, SHAPES
from treeviz.engine.criteria import CRITERIA
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.recipes import CART, RECIPES, Recipe, TieChoice
from treeviz.engine.settings import CATEGORY_SPLITS, PRUNINGS
from treeviz.engine.tree_edits import EMPTY, TreeEdits, from_the_root
from treeviz.explain.impurity_curves import MAX_CLASSES, UNITS, measures
from treeviz.messages import LANGUAGES, msg
from treeviz.phrase.notation import NOTATIONS
from treeviz.teach.questions import Ask
from treeviz.workspace.state import codecs, values
from treeviz.workspace.state.codecs import POSITION, SWITCH, TEXT, Codec, integer, number, one_of, or_word, several
from treeviz.workspace.state.keywords import FieldsOf
from treeviz.workspace.state.settings import Change, Choice, Group, Keys, NumberBox, Setting, Toggle, setting
from treeviz.workspace.state.shares import read_code
from treeviz.workspace.state.values import Asking, Depth, Folds, HeldOut, Help, LeafCount, Method, Mine

_PRUNING_METHODS = [method for method in PRUNINGS if method]
_OWN_TREE = Group.OWN_TREE, Group.PER_TABLE
_SIZE = msg("change the size")
_LIMIT = msg("change a limit on growth")
_TREE = msg("change the tree")
_PRUNING = msg("change the pruning")
_ENSEMBLE = msg("change the ensemble")


def _edits_still_valid(before: "View", after: "View") -> TreeEdits:
    """Drop the edits below any split that the algorithm chose, if splits are now scored in another way."""
    return from_the_root(before.cuts) if differ(before, after, Group.SCORING) and not before.start else before.cuts


def _alpha_if_same_unit(before: "View", after: "View") -> float | None:
    """Drop `alpha` when the algorithm changes between one that reads it as `cp` and one that does not."""
    old, new = (RECIPES[view.algorithm or values.DEFAULT_ALGORITHM] for view in (before, after))
    return before.alpha if old.cp == new.cp else None


def _hidden_for_new_question(before: "View", after: "View") -> Asking | None:
    """Hide the split from the classroom again when the table, the tree or the selected node changes."""
    return Asking.HIDDEN if before.room and differ(before, after, "data", "node", Group.GROWTH) else before.room


@dataclass(frozen=True)
class View:
    """A `View` holds the value of every setting, and docs/links.md says what each means as a key of a link.

    A setting that is None has not been chosen by the visitor, so the data and the algorithm decide it.
    """

    # The table, and its columns
    data: str = setting("loan", codecs.TABLE_NAME, Group.SOURCE)
    labels: str | None = setting(None, one_of(LANGUAGES), Group.READER)
    notation: str | None = setting(None, one_of(NOTATIONS), Group.READER)
    mine: frozenset[Mine] = setting(frozenset(), codecs.MINE, Group.SOURCE)
    # `setup` names an upload's file options and column roles, which themselves stay out of the URL.
    setup: str | None = setting(None, TEXT, Group.SOURCE)
    target: str | None = setting(None, TEXT, Group.ROLES, resets_with=("data",))
    task: str | None = setting(None, one_of(["classification", "regression"]), Group.ROLES, resets_with=("data",))
    ignore: tuple[str, ...] | None = setting(None, codecs.COLUMN_NAMES, Group.ROLES, resets_with=("data",))
    types: tuple[tuple[str, Treatment], ...] = setting((), codecs.COLUMN_TYPES, Group.ROLES, resets_with=("data",))

    # How the tree grows
    algorithm: str | None = setting(
        None, one_of(RECIPES), Group.GROWTH, Group.SCORING, undo=msg("change the criterion")
    )
    criterion: str | None = setting(
        None, one_of(CRITERIA), Group.GROWTH, Group.SCORING, undo=msg("change the impurity")
    )
    categories: str | None = setting(
        None,
        one_of(CATEGORY_SPLITS),
        Group.GROWTH,
        Group.SCORING,
        undo=msg("change how categories split"),
        argument="categories",
        applies=lambda recipe: recipe.is_binary,
        control=Choice(
            msg("Split categories into"),
            {
                "subset": msg("Best two subsets"),
                "one_vs_rest": msg("One against the rest"),
                "multiway": msg("A branch each"),
            },
            suits=lambda schema: any(feature.is_categorical for feature in schema.features),
        ),
    )
    depth: Depth | None = setting(
        None, or_word(integer(0, values.MAX_DEPTH), values.NO_LIMIT), Group.GROWTH, undo=_SIZE
    )
    # `leaves` takes the place of `depth` when it is set.
    leaves: LeafCount | None = setting(
        None, or_word(integer(2, values.MAX_LEAVES), values.AUTO), Group.GROWTH, undo=_SIZE
    )
    average: bool | None = setting(
        None,
        SWITCH,
        Group.GROWTH,
        Group.SCORING,
        undo=msg("change the filter by average gain"),
        argument="above_average",
        applies=lambda recipe: recipe.by_ratio,
        control=Toggle(
            msg("Filter by average gain"), help=msg("Only features with at least the average gain compete by ratio.")
        ),
    )
    balanced: bool = setting(
        False,
        SWITCH,
        Group.GROWTH,
        Group.SCORING,
        undo=msg("change the class weights"),
        control=Toggle(
            msg("Balance the classes"),
            help=msg("Weigh the training rows so that each class counts the same."),
            suits=lambda schema: bool(schema.classes),
        ),
    )
    min_split: int | None = setting(
        None,
        integer(2, values.MAX_ROW_LIMIT),
        Group.GROWTH,
        undo=_LIMIT,
        argument="min_samples_split",
        control=NumberBox(msg("Min rows to split")),
    )
    min_leaf: int | None = setting(
        None,
        integer(1, values.MAX_ROW_LIMIT),
        Group.GROWTH,
        undo=_LIMIT,
        argument="min_samples_leaf",
        control=NumberBox(msg("Min rows in a leaf")),
    )
    min_gain: float | None = setting(
        None,
        number(0),
        Group.GROWTH,
        undo=_LIMIT,
        argument="min_gain",
        control=NumberBox(msg("Min gain to split"), 0.01),
    )

    significance: float | None = setting(
        None,
        number(values.MIN_SIGNIFICANCE, 1),
        Group.GROWTH,
        undo=msg("change the significance level"),
        argument="significance",
        applies=lambda recipe: recipe.tests_significance,
        control=NumberBox(
            msg("Significance level"), 0.01, help=msg("A split needs a p under this. Lower gives a smaller tree.")
        ),
    )
    # `costs` is a matrix of actual by predicted classes, row after row. Its classes are in the order of the alphabet,
    # which an edited cell does not change, and their names stay out of the URL.
    costs: tuple[float, ...] = setting(
        (),
        several(codecs.COST, 4, values.MAX_PRICED_CLASSES**2),
        Group.GROWTH,
        Group.SCORING,
        Group.PER_TABLE,
        resets_with=(Change.TARGET,),
        undo=msg("change the costs"),
    )

    # What the visitor has done to the tree
    root: int | None = setting(None, POSITION, *_OWN_TREE, Group.GROWTH, resets_with=(Change.COLUMNS,), undo=_TREE)
    ties: tuple[TieChoice, ...] = setting(
        (),
        several(codecs.TIE, 1, values.MAX_TREE_EDITS),
        *_OWN_TREE,
        Group.GROWTH,
        resets_with=(Change.COLUMNS,),
        undo=msg("change the choice at a tie"),
    )
    # `start` names a tree of the workspace that stands in for the algorithm's tree.
    start: str | None = setting(None, TEXT, *_OWN_TREE, Group.GROWTH, resets_with=(Change.COLUMNS,), undo=_TREE)
    # `cuts` lists the visitor's edits in order: manual splits, nodes made into leaves, and nodes grown further.
    cuts: TreeEdits = setting(
        (),
        several(codecs.TREE_EDIT, 1, values.MAX_TREE_EDITS),
        *_OWN_TREE,
        Group.GROWTH,
        resets_with=(Change.COLUMNS,),
        adapt=_edits_still_valid,
        undo=_TREE,
    )
    # `unseen` is a digest of the rows that were held out while the tree was made. Only those can test it fairly.
    unseen: str | None = setting(None, codecs.DIGEST, *_OWN_TREE, resets_with=(Change.COLUMNS,))
    # `validation` keeps the rows that pruned the tree out of training, though the sidebar no longer prunes by them.
    validation: bool = setting(False, SWITCH, *_OWN_TREE, resets_with=(Change.COLUMNS,))
    # `pruned` says that the pruning is a step that the visitor took, and not part of the algorithm.
    pruned: bool = setting(False, SWITCH, *_OWN_TREE, resets_with=(Change.COLUMNS, Group.PRUNING))

    # Pruning and testing
    prune: str | None = setting(None, one_of(["none", *_PRUNING_METHODS]), Group.GROWTH, Group.PRUNING, undo=_PRUNING)
    alpha: float | None = setting(
        None,
        number(0),
        Group.GROWTH,
        Group.PRUNING,
        Group.PER_TABLE,
        resets_with=(Change.TARGET,),
        adapt=_alpha_if_same_unit,
        undo=_PRUNING,
    )
    confidence: float | None = setting(None, number(0.01, 0.5), Group.GROWTH, Group.PRUNING, undo=_PRUNING)
    test: HeldOut | None = setting(
        None,
        or_word(integer(0, values.MAX_HELD_OUT), values.BOOK_SPLIT, values.TEST_FILE),
        Group.GROWTH,
        Group.PER_TABLE,
        resets_with=("data",),
        undo=msg("change the test set"),
    )
    seed: int = setting(0, integer(0, values.MAX_SEED), Group.GROWTH, undo=msg("change the seed"))

    # The visitor's place on each page
    tab: str = setting("", TEXT, Group.PLACE)
    node: int | None = setting(
        None,
        POSITION,
        Group.PLACE,
        resets_with=(Change.ROWS, Change.COLUMNS, "algorithm", "answering"),
        resets_here_with=("against", Group.MEMBERS),
    )
    step: int | None = setting(
        None,
        POSITION,
        Group.PLACE,
        resets_with=(Change.ROWS, Change.COLUMNS, Group.GROWTH),
        resets_here_with=("method", "raising", "sheet", "against", "ensemble"),
    )
    # `frame` counts the frames of a film within the step.
    frame: int | None = setting(None, POSITION, Group.PLACE, part_of="step")
    # `folds` has one entry for each picture on the page.
    folds: tuple[Folds, ...] = setting(
        (),
        several(codecs.FOLDS, 1, 3),
        Group.PLACE,
        resets_with=(Change.ROWS, Change.COLUMNS, Group.GROWTH, "answering"),
        resets_here_with=("method", "raising", "sheet", "against", Group.MEMBERS),
    )

    # Tree
    feature: int | None = setting(None, POSITION, resets_with=(Change.COLUMNS, "node"))
    # `trials` holds the splits that have been tried at the selected node, at most one for each feature.
    trials: tuple[ManualSplit, ...] = setting(
        (),
        several(codecs.MANUAL_SPLIT, 1, values.MAX_TREE_EDITS),
        resets_with=(Change.COLUMNS, "node", "start", "cuts", "answering"),
    )
    # `chance` adds a test of significance to a split's calculation.
    chance: bool = setting(False, SWITCH)
    hint: bool = setting(False, SWITCH, resets_with=("node", "start", "cuts", "answering"))
    axes: tuple[int, ...] = setting((), several(POSITION, 1, 2), resets_with=(Change.COLUMNS,))
    y_axis: int | None = setting(None, Codec(int), resets_with=(Change.COLUMNS,))
    # `sort` is a column of the table of leaves, counted from 1. A negative number puts the highest values first.
    sort: int = setting(0, Codec(int), resets_with=(Change.COLUMNS,))

    # Compare
    against: tuple[str, ...] = setting((), codecs.RIVALS)
    mix: tuple[int, ...] | None = setting(
        None, several(integer(0, values.MAX_ROW_LIMIT), 2, MAX_CLASSES), resets_with=("data",)
    )
    base: str = setting("2", one_of(UNITS))
    scaled: bool = setting(False, SWITCH)
    measure: str = setting("entropy", Codec(lambda name: measures()[name].name))
    chord: tuple[float, ...] = setting((0.1, 0.8, 0.5), several(number(0, 1), 3, 3))

    # Predict
    row: int = setting(1, integer(1, values.MAX_ROW_LIMIT), Group.PER_TABLE, resets_with=("data",))
    # `typed` holds the cells that were typed over that row of a sample. Those of an upload stay out of the URL.
    typed: tuple[tuple[str, str | None], ...] = setting((), codecs.CELLS, Group.PER_TABLE, resets_with=("data", "row"))
    # `together` has Predict and Evaluate use the trees of the Ensembles page in place of the tree in use.
    together: bool = setting(False, SWITCH)
    # `bar` is the feature whose contribution is looked into.
    bar: int | None = setting(None, POSITION, Group.PLACE, resets_with=(Change.COLUMNS, "mine", "together"))
    all_bars: bool = setting(False, SWITCH, resets_with=("data",))

    # Data
    column: int | None = setting(None, POSITION, resets_with=("data",))
    # `corner` is the first row and the first column that the cell editor shows.
    corner: tuple[int, ...] = setting((1, 1), several(integer(1), 2, 2), resets_with=("data",))
    file_options: bool = setting(False, SWITCH, resets_with=("tab",))

    # Overfitting
    by: Literal["depth", "leaves"] | None = setting(None, one_of(["depth", "leaves"]))
    method: str = setting("cost_complexity", one_of(_PRUNING_METHODS))
    raising: bool = setting(True, SWITCH)

    # Ensembles
    trees: int = setting(50, one_of(values.FOREST_SIZES), undo=_ENSEMBLE)
    max_features: int | None = setting(None, integer(1), Group.MEMBERS, resets_with=(Change.COLUMNS,), undo=_ENSEMBLE)
    ensemble: Method | None = setting(None, Codec(Method), Group.MEMBERS, Group.BOOSTING, undo=_ENSEMBLE)
    rounds: int | None = setting(None, integer(1, values.MAX_ROUNDS), Group.BOOSTING, undo=_ENSEMBLE)
    rate: float | None = setting(
        None,
        number(values.MIN_RATE, values.MAX_RATE),
        Group.MEMBERS,
        Group.BOOSTING,
        resets_with=("ensemble",),
        undo=_ENSEMBLE,
    )
    rival_rate: float | None = setting(
        None, number(values.MIN_RATE, values.MAX_RATE), Group.BOOSTING, resets_with=("ensemble",)
    )
    tree_depth: int | None = setting(
        None,
        integer(1, values.MAX_TREE_DEPTH),
        Group.MEMBERS,
        Group.BOOSTING,
        resets_with=("ensemble",),
        undo=_ENSEMBLE,
    )
    from_zero: bool | None = setting(None, SWITCH, Group.MEMBERS, Group.BOOSTING, undo=_ENSEMBLE)
    reg_lambda: float | None = setting(None, number(0), Group.MEMBERS, Group.BOOSTING, undo=_ENSEMBLE)
    gamma: float | None = setting(
        None, number(0), Group.MEMBERS, Group.BOOSTING, resets_with=(Change.TARGET,), undo=_ENSEMBLE
    )
    min_child_weight: float | None = setting(None, number(0), Group.MEMBERS, Group.BOOSTING, undo=_ENSEMBLE)

    # Practice
    # `sheet` is the number of a worksheet, whose table is generated from that number.
    sheet: int | None = setting(None, integer(1, values.MAX_SEED), Group.QUIZ, resets_with=("data",))
    ask: tuple[Ask, ...] = setting(
        (),
        several(codecs.ASK, 1, values.MAX_ASKS),
        Group.QUIZ,
        Group.PER_TABLE,
        resets_with=(Change.COLUMNS,),
        undo=msg("change the questions"),
    )
    help: Help | None = setting(
        None, Codec(Help), Group.PLACE, resets_with=("data", Group.QUIZ, Group.GROWTH), resets_here_with=("step",)
    )
    # `answering` is the number, from 1, of the question that the tree on screen answers.
    answering: int | None = setting(None, integer(1, values.MAX_ASKS), resets_with=("data",))

    # Lectures
    lesson: str = setting("", TEXT)
    slide: int = setting(1, integer(1))
    present: bool = setting(False, codecs.FLAG, Group.READER)
    # `room` is set while a teacher asks the classroom for the next split.
    room: Asking | None = setting(None, Codec(Asking), adapt=_hidden_for_new_question)

    # Shares
    code: str = setting("", Codec(read_code), Group.PLACE)
    # `votes` is the code under which the classroom votes. Neither a slide nor Undo changes it.
    votes: str = setting("", Codec(read_code), Group.READER)

    # Scores
    # `positive` is the position of the class of interest.
    positive: int | None = setting(None, POSITION, Group.PER_TABLE, resets_with=(Change.TARGET,))
    threshold: float | None = setting(None, number(0, 1), resets_with=(Change.TARGET, "positive", "costs"))
    # `cell` is the selected cell of a confusion matrix.
    cell: tuple[int, ...] = setting((), several(POSITION, 2, 2), resets_with=(Change.TARGET, "positive", "tab"))
    by_contribution: bool = setting(False, SWITCH)
    on_training: bool = setting(False, SWITCH, resets_with=("test",))

    # Downloads
    shape: str = setting("slide", one_of([*SHAPES, values.AS_ON_SCREEN]))
    direction: str | None = setting(None, one_of(DIRECTIONS))

    # These two fields are not settings. `page` is the URL's path. `elsewhere` is in no URL: it remembers the
    # settings of `Group.PLACE` for the pages that are not open.
    page: str = "tree"
    elsewhere: Mapping[str, "View"] = field(default_factory=dict, compare=False)

    @property
    def is_own(self) -> bool:
        """Tell whether the table is one that the visitor brought or made."""
        return self.data not in SAMPLES

    @property
    def shows_generated_table(self) -> bool:
        """Tell whether a generated table stands in for the sidebar's."""
        return bool(self.sheet) and self.is_practising

    @property
    def is_practising(self) -> bool:
        return self.page == "practice" or bool(self.answering)

    @property
    def is_beyond_the_books(self) -> bool:
        """Tell whether there is a setting that Practice leaves out."""
        return bool(self.costs) or RECIPES[self.algorithm or values.DEFAULT_ALGORITHM].merges

    @property
    def quiz_name(self) -> str:
        """Return a name for the questions that Practice asks in this view: those of a sheet, or else of the table."""
        return f"quiz {self.sheet or self.data}"

    @property
    def names_own_tree(self) -> bool:
        """Tell whether any setting makes the tree the visitor's own."""
        return differ(self, DEFAULT_VIEW, Group.OWN_TREE)

    @property
    def is_started_empty(self) -> bool:
        """Tell whether the visitor builds the tree by hand from a single leaf."""
        return self.cuts[:1] == EMPTY and not self.start

    @property
    def is_editing(self) -> bool:
        """Tell whether the tree editor is on screen."""
        is_asked_for = self.tab == "edit" or (self.is_started_empty and not self.tab)
        return (self.page == "tree" and is_asked_for) or bool(self.answering)

    @property
    def roles(self) -> Roles:
        return Roles(self.target, self.task, self.ignore, dict(self.types))

    def algorithm_for(self, schema: Schema) -> str:
        """Return the chosen algorithm, or CART if that cannot do the table's task, or is no matter for Practice."""
        recipe = RECIPES[self.algorithm or values.DEFAULT_ALGORITHM]
        suits = schema.task in recipe.tasks and not (recipe.merges and self.is_practising)
        return recipe.algorithm if suits else CART.algorithm

    def criterion_for(self, recipe: Recipe) -> str:
        """Return the chosen criterion, or the recipe's own if the recipe does not allow the chosen one."""
        return self.criterion if self.criterion and self.criterion in recipe.criteria else recipe.criterion


DEFAULT_VIEW = View()
VIEW_FIELDS = FieldsOf(View)
SETTINGS: dict[str, Setting] = {each.name: each.metadata[Setting] for each in fields(View) if each.metadata}


@cache
def keys_of(*keys: Keys) -> tuple[str, ...]:
    """Return the names of these settings and of those in these groups."""
    if unknown := [key for key in keys if isinstance(key, str) and key not in SETTINGS]:
        raise KeyError(unknown)
    return tuple(name for name, each in SETTINGS.items() if name in keys or set(each.groups).intersection(keys))


def differ(first: View, second: View, *keys: Keys) -> bool:
    """Tell whether two views differ in any of these settings or groups."""
    return any(getattr(first, name) != getattr(second, name) for name in keys_of(*keys))
