"""What is on screen: the table, the settings, and each page's own place."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from secrets import token_hex
from typing import Any, Literal

from treeviz.data.roles import Roles, Treatment
from treeviz.data.samples import SAMPLES
from treeviz.data.schema import Schema
from treeviz.engine.cuts import ManualSplit
from treeviz.engine.recipes import CART, ID3, RECIPES, Recipe, TieChoice, recipes_for
from treeviz.engine.tree_edits import EMPTY, TreeEdits, from_the_root
from treeviz.messages import msg
from treeviz.teach.questions import Ask

OWN = "own"  # begins the name of a table or a lecture of the visitor's own
CARRIED = f"{OWN}-0"  # in a slide's link, the table that the slide carries
NO_LIMIT = AUTO = BOOK_SPLIT = -1
TEST_FILE = -2  # in place of a share to hold out
AS_ON_SCREEN = "screen"  # in place of a shape
DEFAULT_ALGORITHM, DEFAULT_DEPTH, DEFAULT_LEAF_COST = ID3.algorithm, 5, 0.01
MAX_DEPTH = MAX_LEAVES = 100
MAX_HELD_OUT = 50
MAX_ROW_LIMIT = 1_000_000
MAX_SEED = 999_999
MAX_OPENED = 25
MAX_ASKS = 30
MAX_TREE_EDITS = 500  # or a link would be too long
LEAF_COUNTS = (*range(2, 13), 16, 20, 30, 50, MAX_LEAVES)  # that the controls offer
FOREST_SIZES = (10, 25, 50, 100, 200)
MAX_ROUNDS, MAX_TREE_DEPTH = 200, 8
MIN_RATE, MAX_RATE = 0.001, 1.0


def own_name() -> str:
    """Give a name that no other table or lecture has, in this workspace or in anyone else's."""
    return f"{OWN}-{token_hex(6)}"


class Mine(StrEnum):
    """What a view can take from the workspace. A link that does not ask for it draws the same for everyone."""

    EDITS = "edits"
    SAVED = "saved"  # a saved tree whose rows are not on screen


class Asking(StrEnum):
    """While a teacher asks the room."""

    HIDDEN = "ask"
    REVEALED = "shown"


class Help(StrEnum):
    """How much of a question's calculation is shown."""

    START = "start"
    ALL = "all"


class Method(StrEnum):
    """Of making an ensemble."""

    BAGGING = "bagging"
    FOREST = "forest"
    ADABOOST = "adaboost"
    GRADIENT = "gradient"


@dataclass(frozen=True)
class Folds:
    """What the visitor opened and closed in one picture."""

    opened: tuple[int, ...] = ()
    closed: frozenset[int] = frozenset()
    is_unfolded: bool = False

    def opening(self, node: int) -> "Folds":
        """A stub opens a dozen branches at a time, so a node may be listed more than once."""
        if node in self.closed:
            return replace(self, closed=self.closed - {node})
        return replace(self, opened=(*self.opened, node)[-MAX_OPENED:])

    def closing(self, node: int) -> "Folds":
        return replace(self, closed=self.closed | {node})


@dataclass(frozen=True)
class View:
    """None means that the visitor has not chosen, and takes the usual value for the data and the algorithm."""

    data: str = "loan"
    labels: str | None = None  # a language
    notation: str | None = None
    mine: frozenset[Mine] = frozenset()
    setup: str | None = None  # names how an upload is read and its columns' roles, which stay out of the address
    target: str | None = None
    task: str | None = None
    ignore: tuple[str, ...] | None = None
    types: tuple[tuple[str, Treatment], ...] = ()

    algorithm: str | None = None
    criterion: str | None = None
    categories: str | None = None
    depth: int | None = None
    leaves: int | None = None  # stands in for the depth
    min_split: int | None = None
    min_leaf: int | None = None
    min_gain: float | None = None
    average: bool | None = None
    balanced: bool = False
    root: int | None = None
    ties: tuple[TieChoice, ...] = ()
    start: str | None = None  # names a tree of the workspace that stands in for the algorithm's
    cuts: TreeEdits = ()
    unseen: str | None = None  # a digest of the rows that were held out while the tree was made
    validation: bool = False  # rows stay apart that have pruned the tree, though the sidebar does not prune by them
    pruned: bool = False  # the pruning is a step that the visitor took, and no part of the algorithm
    prune: str | None = None  # a method, or "none"
    alpha: float | None = None
    confidence: float | None = None
    test: int | None = None
    seed: int = 0

    tab: str = ""
    node: int | None = None
    step: int | None = None
    frame: int | None = None  # of a film, among those of its step
    folds: tuple[Folds, ...] = ()  # of each picture on the page

    feature: int | None = None
    trials: tuple[ManualSplit, ...] = ()  # at the selected node, one for each feature that was tried
    hint: bool = False
    axes: tuple[int, ...] = ()
    y_axis: int | None = None  # of a node's rows
    sort: int = 0  # the leaves' column from 1, with a minus for the highest first
    against: tuple[str, ...] = ()
    mix: tuple[int, ...] | None = None
    base: str = "2"
    scaled: bool = False
    measure: str = "entropy"
    chord: tuple[float, ...] = (0.1, 0.8, 0.5)
    row: int = 1
    typed: tuple[tuple[str, str | None], ...] = ()  # over that row of a sample. An upload's stay out of the address
    by: Literal["depth", "leaves"] | None = None  # the size that errors are plotted against
    column: int | None = None  # that Data has in hand, by position
    corner: tuple[int, ...] = (1, 1)  # the first row and column of the editor's page
    method: str = "cost_complexity"
    raising: bool = True
    ensemble: Method | None = None
    trees: int = 50
    max_features: int | None = None
    rounds: int | None = None
    rate: float | None = None
    rival_rate: float | None = None  # to compare with
    tree_depth: int | None = None  # of a boosted tree
    from_zero: bool | None = None
    quiz: int | None = None
    sheet: int | None = None  # stands in for the quiz
    ask: tuple[Ask, ...] = ()
    help: Help | None = None
    answering: int | None = None  # the question that the tree on screen answers, from 1
    lesson: str = ""  # a lecture: one that comes with treeviz, or the visitor's own
    slide: int = 1
    present: bool = False
    room: Asking | None = None
    positive: int | None = None  # the class of interest, by position
    threshold: float | None = None
    cell: tuple[int, ...] = ()  # of a confusion matrix
    on_training: bool = False  # the rows to score, though there is a test set
    shape: str = "slide"
    direction: str | None = None

    page: str = "tree"
    elsewhere: Mapping[str, "View"] = field(default_factory=dict, compare=False)  # the other pages' PLACE_KEYS

    @property
    def is_own(self) -> bool:
        return self.data not in SAMPLES

    @property
    def shows_generated_table(self) -> bool:
        """In place of the sidebar's."""
        return bool(self.sheet or self.quiz) and (self.page == "practice" or bool(self.answering))

    @property
    def is_started_empty(self) -> bool:
        return self.cuts[:1] == EMPTY and not self.start

    @property
    def is_editing(self) -> bool:
        is_asked_for = self.tab == "edit" or (self.is_started_empty and not self.tab)
        return self.page == "tree" and (is_asked_for or bool(self.answering))

    @property
    def roles(self) -> Roles:
        return Roles(self.target, self.task, self.ignore, dict(self.types))

    def algorithm_for(self, schema: Schema) -> str:
        algorithm = self.algorithm or DEFAULT_ALGORITHM
        return algorithm if schema.task in RECIPES[algorithm].tasks else CART.algorithm

    def criterion_for(self, recipe: Recipe) -> str:
        return self.criterion if self.criterion and self.criterion in recipe.criteria else recipe.criterion

    def settings(self, schema: Schema) -> dict[str, Any]:
        """The arguments of `grow`, without those that do not apply. Auto has no number of leaves yet."""
        default = recipes_for(schema.task)[self.algorithm_for(schema)]

        prune = default.prune if self.prune is None else self.prune
        chosen = {
            "criterion": self.criterion_for(default),
            "categories": self.categories if default.is_binary else None,
            "max_leaf_nodes": None if self.leaves == AUTO else self.leaves,
            "min_samples_split": self.min_split,
            "min_samples_leaf": self.min_leaf,
            "min_gain": self.min_gain,
            "above_average": self.average if default.by_ratio else None,
            "class_weight": "balanced" if self.balanced and schema.classes else None,
            "root": schema.names[self.root] if self.root is not None and self.root < len(schema.names) else None,
            "confidence": self.confidence if prune == "pessimistic" else None,
        }
        if prune == "cost_complexity":
            chosen["cp" if default.cp else "ccp_alpha"] = (
                (default.cp or default.ccp_alpha or DEFAULT_LEAF_COST) if self.alpha is None else self.alpha
            )
        settings: dict[str, Any] = {name: value for name, value in chosen.items() if value is not None}

        depth = (default.max_depth if default.limits_itself else DEFAULT_DEPTH) if self.depth is None else self.depth
        depth = default.max_depth if self.leaves else None if depth == NO_LIMIT else depth
        settings |= {"max_depth": depth, "prune": None if prune == "none" else prune}
        return {name: value for name, value in settings.items() if value != getattr(default, name)}


DEFAULT_VIEW = View()
ROLE_KEYS = ("target", "task", "ignore", "types")
QUIZ_KEYS = ("quiz", "sheet", "answering")
CLASS_KEYS = ("positive", "threshold", "cell")
TREE_KEYS = ("start", "root", "ties", "cuts", "unseen", "validation", "pruned")  # they make the tree the visitor's
TABLE_KEYS = (*TREE_KEYS, "row", "typed", "test", "alpha", "positive", "ask")  # they stay with their one table
SOURCE_KEYS = ("data", "mine", "setup", *ROLE_KEYS, *(key for key in TABLE_KEYS if key != "ask"))
BOOSTING_KEYS = ("rounds", "rate", "rival_rate", "tree_depth", "from_zero")
READER_KEYS = ("labels", "notation", "present")  # they suit the reader, so neither Undo nor an example changes them
PLACE_KEYS = ("tab", "node", "step", "frame", "folds", "help")  # each page has its own
_RESHAPING_KEYS = {"algorithm", "criterion", "categories", "average", "balanced"}
# The keys that decide the tree, as Undo names them.
SETTINGS = {
    "algorithm": msg("change the criterion"),
    **dict.fromkeys(("depth", "leaves"), msg("change the size")),
    **dict.fromkeys(("prune", "alpha", "confidence"), msg("change the pruning")),
    "criterion": msg("change the impurity"),
    "categories": msg("change how categories split"),
    **dict.fromkeys(("min_split", "min_leaf", "min_gain"), msg("change a limit on growth")),
    "average": msg("change the filter by average gain"),
    "balanced": msg("change the class weights"),
    "ties": msg("change the choice at a tie"),
    **dict.fromkeys(("start", "root", "cuts"), msg("change the tree")),
    "test": msg("change the test set"),
    "seed": msg("change the seed"),
}


def with_defaults(view: View, *keys: str) -> View:
    return with_values_of(DEFAULT_VIEW, view, *keys)


def with_values_of(source: View, view: View, *keys: str) -> View:
    keys += ("frame",) if "step" in keys else ()  # which means nothing without its step
    return replace(view, **{key: getattr(source, key) for key in keys})


def in_place_of(old: View, new: View) -> View:
    return with_values_of(old, new, *READER_KEYS)


def on_page(view: View, page: str) -> View:
    """With the tab, selection, step and folds that this page had when it was left."""
    if page == view.page:
        return view
    left = with_values_of(view, DEFAULT_VIEW, *PLACE_KEYS)
    view = with_values_of(view.elsewhere.get(page, DEFAULT_VIEW), view, *PLACE_KEYS)
    return replace(view, page=page, answering=None, elsewhere={**view.elsewhere, view.page: left})


def on_every_page(view: View, *keys: str) -> View:
    """With the usual values of some PLACE_KEYS."""
    elsewhere = {page: with_defaults(place, *keys) for page, place in view.elsewhere.items()}
    return replace(with_defaults(view, *keys), elsewhere=elsewhere)


def with_other_columns(view: View) -> View:
    """Without whatever counts the features or the nodes."""
    view = with_defaults(view, *TREE_KEYS, "feature", "trials", "axes", "y_axis", "sort", "max_features", "ask")
    return on_every_page(view, "node", "step", "folds")


def changed(view: View, **changes: Any) -> View:
    """With the changes, and without the choices that they leave meaningless."""
    differs = {key for key, value in changes.items() if value != getattr(view, key)}
    if "data" in differs:
        view = with_defaults(with_other_columns(view), *ROLE_KEYS, *TABLE_KEYS, *CLASS_KEYS, *QUIZ_KEYS)
        view = with_defaults(view, "column", "corner", "mix")
    if differs & {"prune", "alpha", "confidence"}:
        view = with_defaults(view, "pruned")
    if "row" in differs:
        view = with_defaults(view, "typed")
    if "algorithm" in differs:
        is_other_unit = (
            len({RECIPES[name or DEFAULT_ALGORITHM].cp for name in (view.algorithm, changes["algorithm"])}) > 1
        )
        view = on_every_page(with_defaults(view, *["alpha"] * is_other_unit), "node")
    if differs & _RESHAPING_KEYS and not view.start:
        view = replace(view, cuts=from_the_root(view.cuts))
    if differs & SETTINGS.keys():
        view = on_every_page(view, "step", "folds")
    if differs & {"method", "raising", "quiz", "sheet", "against"}:
        view = with_defaults(view, "step", "folds", *["node"] * ("against" in differs))
    if "ensemble" in differs:  # each has its own usual rate and depth
        view = with_defaults(view, "rate", "rival_rate", "tree_depth", "step")
    if differs & {"ensemble", "max_features", "rate", "tree_depth", "from_zero"}:
        view = with_defaults(view, "node", "folds")
    if differs & {"data", "quiz", "sheet", "ask", *SETTINGS}:
        view = on_every_page(view, "help")
    if "step" in differs:
        view = with_defaults(view, "help")
    if "positive" in differs:
        view = with_defaults(view, *CLASS_KEYS)
    if "tab" in differs:
        view = with_defaults(view, "cell")
    if "test" in differs:
        view = with_defaults(view, "on_training")
    if "answering" in differs:
        view = on_every_page(view, "node", "folds")
    if view.room and differs & {"data", "node", *SETTINGS}:
        view = replace(view, room=Asking.HIDDEN)
    if "step" in changes:
        view = with_defaults(view, "frame")
    if "node" in differs:
        view = with_defaults(view, "feature")
    if differs & {"node", "start", "cuts", "answering"}:
        view = with_defaults(view, "trials", "hint")
    return replace(view, **changes)
