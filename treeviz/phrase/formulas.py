"""A calculation with its numbers put in, as the books write it."""

from collections.abc import Sequence
from dataclasses import replace

from treeviz.data.schema import Schema
from treeviz.engine.recipes import Recipe
from treeviz.explain.calculation import Calculation, Group
from treeviz.explain.curves import MEASURES, UNITS, Chord, Curves
from treeviz.phrase import words
from treeviz.phrase.document import Block, Equation, Expression, Fraction, Grid, Paragraph
from treeviz.phrase.words import number
from treeviz.wording import amount, counted, shorten

MOST_ROWS = 8
MOST_TERMS = 5
MOST_CLASSES = 6
_SYMBOLS = {"entropy": "H", "gini": "Gini", "misclassification": "Error", "squared_error": "SSE"}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_CAPTIONS = {
    "entropy": ("Entropy", "Conditional entropy", "Information gain"),
    "gini": ("Gini impurity", "Gini index", "Gini decrease"),
    "misclassification": ("Error rate", "Error rate after the split", "Drop in error rate"),
}


def _part(position: int) -> str:
    return f"D{position + 1}".translate(_SUBSCRIPTS)


def _share(part: float, whole: float) -> Fraction:
    return Fraction(amount(part), amount(whole))


def _joined(terms: Sequence[Expression], sign: str) -> list[str | Fraction]:
    if len(terms) > MOST_TERMS:
        terms = [*terms[: MOST_TERMS - 1], [f"… ({len(terms) - MOST_TERMS + 1:,} more)"]]
    return [piece for term in terms for piece in (f" {sign} ", *term)][1:]


def _entropy_terms(parts: Sequence[float], whole: float, base: str = "2") -> Expression:
    log = " ln " if base == "e" else f" log{base.translate(_SUBSCRIPTS)} "
    return ["−", *_joined([[_share(part, whole), log, _share(part, whole)] for part in parts], "−")]


def impurity(criterion: str, group: Group, rows: str = "D", caption: str = "") -> Equation:
    name, present = f"{_SYMBOLS[criterion]}({rows})", [count for count in group.counts if count]
    steps: list[Expression]
    if criterion == "squared_error":
        less_mean = f"{'+' if group.mean < 0 else '−'} {words.quantity(abs(group.mean), group.impurity**0.5)}"
        steps = [[f"Σ (y {less_mean})² over {counted(group.weight, 'row')}"]]
        return Equation(name, steps, number(group.loss), caption)
    if criterion == "entropy":
        steps = [_entropy_terms(present, group.weight)]
    elif criterion == "gini":
        steps = [["1 − ", *_joined([["(", _share(count, group.weight), ")²"] for count in present], "−")]]
    else:
        steps = [["1 − ", _share(max(present, default=0), group.weight)]]
    return Equation(name, steps, number(group.impurity), caption)


def of_mix(curves: Curves, counts: Sequence[int]) -> list[Equation]:
    """Every measure of one mix of classes."""
    unscaled = Curves(curves.base)
    groups = {m: Group(sum(counts), tuple(counts), 0.0, float(unscaled.impurity(m, counts))) for m in MEASURES}
    entropy, *others = (impurity(measure, group) for measure, group in groups.items())
    terms = _entropy_terms([count for count in counts if count], sum(counts), curves.base)
    return [replace(entropy, steps=[terms], result=f"{entropy.result} {UNITS[curves.base]}"), *others]


def of_chord(split: Chord) -> Equation:
    left, right = map(number, split.ends.tolist())
    after = f"{split.left_part:.2f} × {left} + {1 - split.left_part:.2f} × {right}"
    return Equation("Gain", [[f"{number(split.before)} − ({after})"]], number(split.gain))


def _filled(found: Calculation) -> list[int]:
    """The branches that hold rows: in order if they are few, or else the heaviest first."""
    filled = [position for position, branch in enumerate(found.branches) if branch.weight]
    return (
        filled if len(filled) <= MOST_TERMS else sorted(filled, key=lambda position: -found.branches[position].weight)
    )


def count_table(schema: Schema, recipe: Recipe, found: Calculation, is_exercise: bool = False) -> Grid:
    """For an exercise, it has every class and no impurities."""
    present = [position for position, count in enumerate(found.known.counts) if count]
    classes = sorted(
        sorted(present, key=lambda position: -found.known.counts[position])[: None if is_exercise else MOST_CLASSES]
    )
    has_others = len(present) > len(classes)
    spread = found.whole.impurity**0.5

    def cells(label: str, group: Group) -> list[str]:
        if schema.is_regression:
            return [label, amount(group.weight), words.quantity(group.mean, spread), number(group.loss)]
        shown = [group.counts[position] for position in classes]
        others = [group.weight - sum(shown)] * has_others
        return [label, *map(amount, [*shown, *others, group.weight]), number(group.impurity)]

    filled = _filled(found)
    rows = [cells(f"{_part(p)}: {words.branch(schema, found.split, p)}", found.branches[p]) for p in filled[:MOST_ROWS]]
    total = cells("D̃: rows with a value" if found.unknown else "D: all", found.known)
    if len(filled) > MOST_ROWS:
        rows.append([f"… {len(filled) - MOST_ROWS:,} more branches", *[""] * (len(total) - 1)])
    size = "Weight" if recipe.class_weight else "Rows"
    labels = [shorten(str(schema.classes[position]), 14) for position in classes] + ["others"] * has_others
    middle = [size, "Mean"] if schema.is_regression else [*labels, size]
    header = [f"A = {schema.features[found.split.feature].name}", *middle, _SYMBOLS[recipe.criterion]]
    end = -1 if is_exercise else None
    return Grid(header[:end], [row[:end] for row in (*rows, total)], range(1, len(header)), [len(rows)])


def _for_classes(recipe: Recipe, found: Calculation, rows: str) -> list[Block]:
    criterion, known, filled = recipe.criterion, found.known, _filled(found)
    symbol, (before_name, after_name, gain_name) = _SYMBOLS[criterion], _CAPTIONS[criterion]
    after = f"H({rows}|A)" if criterion == "entropy" else f"{symbol}({rows}, A)"
    gain = "Gain(D, A)" if criterion == "entropy" else "Decrease"
    terms: list[Expression] = [
        [_share(found.branches[p].weight, known.weight), f" × {number(found.branches[p].impurity)}"] for p in filled
    ]
    drop = f"{number(known.impurity)} − {number(found.after)}"
    steps: list[Expression] = [[f"{symbol}(D) − {after}"], [drop]]
    if found.unknown:
        steps = [[f"ρ × ({symbol}({rows}) − {after})"], [_share(known.weight, found.whole.weight), f" × ({drop})"]]
    mixed = [p for p in filled if found.branches[p].impurity > 0][:3]
    blocks: list[Block] = [
        impurity(criterion, known, rows, f"{before_name} before the split"),
        *(impurity(criterion, found.branches[p], _part(p), "In each mixed branch" * (p == mixed[0])) for p in mixed),
        Equation(after, [_joined(terms, "+")], number(found.after), f"{after_name}: the branches, weighted by size"),
        Equation(gain, steps, number(found.gain) + " bits" * (criterion == "entropy"), gain_name),
    ]
    return blocks + (_ratio(found) if recipe.by_ratio else [])


def _ratio(found: Calculation) -> list[Block]:
    blocks: list[Block] = []
    if found.cuts:
        steps: list[Expression] = [
            [f"{number(found.gain)} − ", Fraction(f"log₂ {found.cuts}", amount(found.whole.weight))]
        ]
        caption = f"Less the cost of choosing among {counted(found.cuts, 'threshold')}"
        blocks.append(Equation("Corrected gain", steps, number(found.net_gain), caption))
    caption = "Split information: the entropy of the branch sizes" + ", with the gaps as one more" * bool(found.unknown)
    terms = _entropy_terms(found.parts, found.whole.weight)
    quotient = Fraction(number(found.net_gain), number(found.split_info))
    return [
        *blocks,
        Equation("SplitInfo(D, A)", [terms], number(found.split_info), caption),
        Equation("GainRatio(D, A)", [[quotient]], number(found.ratio), "Gain ratio: gain over split information"),
    ]


def _for_amounts(found: Calculation, rows: str) -> list[Block]:
    terms = _joined([[number(found.branches[position].loss)] for position in _filled(found)], "+")
    drop = f"{number(found.known.loss)} − {number(found.loss_after)}"
    return [
        impurity("squared_error", found.known, rows, "Squared error around the mean, before the split"),
        Equation(f"SSE({rows}, A)", [terms], number(found.loss_after), "Squared error around each branch's own mean"),
        Equation("Drop", [[drop]], number(found.loss_saved), "Drop in squared error"),
    ]


def calculation(schema: Schema, recipe: Recipe, found: Calculation) -> list[Block]:
    if not found.known.weight:
        return [Paragraph("No row here has a value for this feature.")]
    rows = "D̃" if found.unknown else "D"
    blocks: list[Block] = [count_table(schema, recipe, found)]
    if schema.is_regression:
        gaps = f"{counted(found.unknown, 'row')} with a gap cannot lower the error, and count for nothing here."
        return blocks + [Paragraph(gaps, "aside")] * bool(found.unknown) + _for_amounts(found, rows)
    if found.unknown:
        share = _share(found.known.weight, found.whole.weight)
        caption = "Known share: only rows with a value are scored, and the gain shrinks to their share"
        blocks.append(Equation("ρ", [[share]], number(found.known_share), caption))
    return blocks + _for_classes(recipe, found, rows)
