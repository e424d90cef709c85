"""This module writes out the calculation of a split's score with its numbers put in, as the books write it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from treeviz.data.schema import Schema
from treeviz.engine.criteria import ENTROPY, GAIN_RATIO, SPLIT_INFO
from treeviz.engine.criterion_types import Criterion, Formula
from treeviz.engine.splits import Split
from treeviz.explain.calculation import Calculation, RowGroup
from treeviz.explain.impurity_curves import UNITS, Chord, Curves, measures
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, amount, joined, msg, msg_as, plural
from treeviz.phrase import words
from treeviz.phrase.document import Block, Counted, Equation, Expression, Fraction, Grid, Paragraph, Stage
from treeviz.phrase.notation import SUBSCRIPTS, Maths, current_notation
from treeviz.phrase.numbers import number, quantity

MAX_ROWS = 8
MAX_TERMS = 5
MAX_CLASSES = 6
KNOWN = "D̃"  # the rows that have a value
_ALL, _WITH_VALUE = Counted("all"), Counted("known")


def _branch(rows: str, position: int) -> str:
    return f"{rows}{position + 1}".translate(SUBSCRIPTS)


def _scored_rows(calculation: Calculation) -> str:
    return KNOWN if calculation.unknown else "D"


def _share(part: float, whole: float, *counted: Counted) -> Fraction:
    return Fraction(amount(part), amount(whole), counted)


def with_signs(terms: Sequence[Expression], sign: str) -> list[Text | Fraction]:
    if len(terms) > MAX_TERMS:
        terms = [*terms[: MAX_TERMS - 1], [msg("… ({count:,} more)", count=len(terms) - MAX_TERMS + 1)]]
    return [piece for term in terms for piece in (f" {sign} ", *term)][1:]


def _filled_in(
    formula: Formula, parts: Mapping[Counted, float], rows: Counted, whole: float, base: str = "2"
) -> Expression:
    if formula is ENTROPY.formula and current_notation().brackets_entropy:
        formula = replace(formula, start="−(", sign="+", end=")")
    log = "ln" if base == "e" else f"log{base.translate(SUBSCRIPTS)}"
    first, *others = formula.term.replace("{log}", log).split("{p}")
    kept = [max(parts, key=parts.__getitem__)] if formula.of_largest else [part for part in parts if parts[part]]
    shares = (_share(parts[part], whole, part, rows) for part in kept)
    terms: list[Expression] = [[first, *(piece for after in others for piece in (share, after))] for share in shares]
    return [formula.start, *with_signs(terms, formula.sign), formula.end]


def _entropy_of_sizes(calculation: Calculation) -> Expression:
    assert ENTROPY.formula
    parts = {Counted(position): branch.weight for position, branch in enumerate(calculation.branches)}
    return _filled_in(
        ENTROPY.formula, parts | {Counted("missing"): calculation.unknown}, _ALL, calculation.whole.weight
    )


def impurity(
    criterion: Criterion,
    group: RowGroup,
    rows: str = "D",
    caption: Text = "",
    base: str = "2",
    counted: Counted = _WITH_VALUE,
    symbol: str = "y",
) -> Equation:
    name = Maths(criterion.symbol, rows)
    if criterion.formula:
        parts = {replace(counted, label=label): count for label, count in enumerate(group.counts)}
        steps = [_filled_in(criterion.formula, parts, counted, group.weight, base)]
        return Equation(name, steps, number(group.impurity), caption, (counted,), Stage.IMPURITY)
    square = f"({symbol} {'+' if group.mean < 0 else '−'} {quantity(abs(group.mean), group.impurity**0.5)})²"
    total = plural("Σ {term} over {count} row", "Σ {term} over {count} rows", group.weight, term=square)
    return Equation(name, [[total]], number(group.loss), caption, (counted,), Stage.IMPURITY)


def of_mix(curves: Curves, counts: Sequence[int]) -> list[Equation]:
    """Work out every impurity measure for one mix of classes."""

    def equation(criterion: Criterion) -> Equation:
        value = float(Curves(curves.base).impurity(criterion.name, counts))
        worked = impurity(criterion, RowGroup(sum(counts), tuple(counts), 0.0, value), base=curves.base)
        return (
            replace(worked, result=joined([worked.result, UNITS[curves.base]], " ")) if criterion.is_in_bits else worked
        )

    return [equation(criterion) for criterion in measures().values()]


def of_chord(split: Chord) -> Equation:
    left, right = map(number, split.ends.tolist())
    after = f"{split.left_part:.2f} × {left} + {1 - split.left_part:.2f} × {right}"
    return Equation(msg("Gain"), [[f"{number(split.before)} − ({after})"]], number(split.gain))


def _filled(calculation: Calculation) -> list[int]:
    """Return the positions of the branches that hold rows: in order if they are few, or else the heaviest first."""
    filled = [position for position, branch in enumerate(calculation.branches) if branch.weight]
    return (
        filled
        if len(filled) <= MAX_TERMS
        else sorted(filled, key=lambda position: -calculation.branches[position].weight)
    )


def _split_title(schema: Schema, split: Split) -> Text:
    feature, letter = schema.features[split.feature], current_notation().threshold
    cut = [f"{letter} = {words.threshold(feature, split.as_threshold)}"] if letter and split.as_threshold else []
    return joined([joined([Maths("A"), words.feature_name(schema, split.feature)], " = "), *cut], ", ")


def count_table(report: NodeReport, calculation: Calculation, is_exercise: bool = False) -> Grid:
    """Tabulate the rows in each branch of a split. For an exercise, the table has every class and no impurities."""
    schema, filled = report.tree.schema, _filled(calculation)
    size = msg("Weight") if report.is_weighted else msg_as("a count", "Rows")
    classes, has_others = calculation.known.commonest(None if is_exercise else MAX_CLASSES)
    names: list[Text] = [words.class_name(schema, position, 14) for position in classes]
    if has_others:
        names.append(msg("others"))

    def cells(group: RowGroup) -> list[str]:
        if not schema.classes:
            return [amount(group.weight), quantity(group.mean, calculation.whole.impurity**0.5), number(group.loss)]
        shown = [group.counts[position] for position in classes]
        others = [group.weight - sum(shown)] if has_others else []
        return [*map(amount, [*shown, *others, group.weight]), number(group.impurity)]

    titles = [*names, size] if schema.classes else [size, msg("Mean")]
    header = [_split_title(schema, calculation.split), *titles, Maths(report.scale.criterion.symbol).name]
    scored = _scored_rows(calculation)
    rows: list[list[Text]] = [
        [
            words.titled(Maths(_branch(scored, p)), words.branch(schema, calculation.split, p)),
            *cells(calculation.branches[p]),
        ]
        for p in filled[:MAX_ROWS]
    ]
    if (more := len(filled) - MAX_ROWS) > 0:
        rows.append([plural("… {count} more branch", "… {count} more branches", more), *[""] * (len(header) - 1)])
    which = msg("rows with a value") if calculation.unknown else msg("all")
    rows.append([words.titled(Maths(scored), which), *cells(calculation.known)])
    end = -1 if is_exercise else None
    lines = dict(enumerate(map(Counted, filled[:MAX_ROWS]))) | {len(rows) - 1: _WITH_VALUE}
    labels = {0: None, **dict(enumerate(classes, 1)), **dict.fromkeys(range(1 + len(names), len(header)))}
    counted = {(row, k): replace(line, label=label) for row, line in lines.items() for k, label in labels.items()}
    return Grid(header[:end], [row[:end] for row in rows], range(1, len(header)), [len(rows) - 1], counted=counted)


def _gain(criterion: Criterion, calculation: Calculation, rows: str) -> list[Block]:
    """Work out a split's gain.

    If values are missing, the gain is computed on the rows that have a value, and then scaled by their share.
    """
    gain, title = Maths(criterion.gain.symbol), criterion.gain.title
    result = msg("{value} bits", value=number(calculation.gain)) if criterion.is_in_bits else number(calculation.gain)
    drop: list[Expression] = [
        [Maths(criterion.symbol, rows), " − ", Maths(criterion.remainder.symbol, rows)],
        [f"{number(calculation.known.impurity)} − {number(calculation.after)}"],
    ]
    if not calculation.unknown:
        return [Equation(gain, drop, result, title, stage=Stage.GAIN)]
    known_gain = replace(gain, rows=rows)
    share = _share(calculation.known.weight, calculation.whole.weight, _WITH_VALUE, _ALL)
    return [
        Equation(
            known_gain, drop, number(calculation.known_gain), msg("{gain} among the rows with a value", gain=title)
        ),
        Equation("ρ", [[share]], number(calculation.known_share), msg("The share of the rows that have a value")),
        Equation(
            gain,
            [["ρ × ", known_gain], [share, f" × {number(calculation.known_gain)}"]],
            result,
            title,
            stage=Stage.GAIN,
        ),
    ]


def _for_classes(criterion: Criterion, calculation: Calculation, rows: str) -> list[Block]:
    known, filled = calculation.known, _filled(calculation)
    blocks = [impurity(criterion, known, rows, msg("{impurity} before the split", impurity=criterion.impurity_title))]
    for place, p in enumerate([p for p in filled if calculation.branches[p].impurity > 0][:3]):
        caption = "" if place else msg("In each impure branch")
        blocks.append(impurity(criterion, calculation.branches[p], _branch(rows, p), caption, counted=Counted(p)))
    terms: list[Expression] = [
        [
            _share(calculation.branches[p].weight, known.weight, Counted(p), _WITH_VALUE),
            f" × {number(calculation.branches[p].impurity)}",
        ]
        for p in filled
    ]
    caption = msg("{remainder}: the branches, weighted by size", remainder=criterion.remainder.title)
    name = Maths(criterion.remainder.symbol, rows)
    after = Equation(name, [with_signs(terms, "+")], number(calculation.after), caption, stage=Stage.REMAINDER)
    return [*blocks, after, *_gain(criterion, calculation, rows)]


def _for_numbers(criterion: Criterion, calculation: Calculation, rows: str, symbol: str) -> list[Block]:
    missing = plural(
        "{count} row with a missing value cannot lower the error, and counts for nothing here.",
        "{count} rows with a missing value cannot lower the error, and count for nothing here.",
        calculation.unknown,
    )
    terms = with_signs([[number(calculation.branches[position].loss)] for position in _filled(calculation)], "+")
    drop = f"{number(calculation.known.loss)} − {number(calculation.loss_after)}"
    left, saved = criterion.remainder, criterion.gain
    remark = [Paragraph(missing, "aside")] if calculation.unknown else []
    return [
        *remark,
        impurity(criterion, calculation.known, rows, criterion.impurity_title, symbol=symbol),
        Equation(Maths(left.symbol, rows), [terms], number(calculation.loss_after), left.title, stage=Stage.REMAINDER),
        Equation(Maths(saved.symbol), [[drop]], number(calculation.loss_saved), saved.title, stage=Stage.GAIN),
    ]


def _ratio(calculation: Calculation) -> list[Block]:
    gain: Text = Maths(ENTROPY.gain.symbol)
    split_info, blocks = Maths(SPLIT_INFO), list[Block]()
    if calculation.cuts:
        gain = msg("Corrected gain")
        cost: Expression = [
            f"{number(calculation.gain)} − ",
            Fraction(f"log₂ {calculation.cuts}", amount(calculation.whole.weight)),
        ]
        caption = plural(
            "Less the cost of choosing among {count} threshold",
            "Less the cost of choosing among {count} thresholds",
            calculation.cuts,
        )
        blocks.append(Equation(gain, [cost], number(calculation.net_gain), caption))
    caption = (
        msg("Split information: the entropy of the branch sizes, with the missing values as one more")
        if calculation.unknown
        else msg("Split information: the entropy of the branch sizes")
    )
    quotients = [[Fraction(gain, split_info)], [Fraction(number(calculation.net_gain), number(calculation.split_info))]]
    return [
        *blocks,
        Equation(
            split_info,
            [_entropy_of_sizes(calculation)],
            number(calculation.split_info),
            caption,
            stage=Stage.SPLIT_INFO,
        ),
        Equation(Maths(GAIN_RATIO.symbol), quotients, number(calculation.ratio), GAIN_RATIO.title, stage=Stage.RATIO),
    ]


def calculation(report: NodeReport, split: Split) -> list[Block]:
    worked, scale = report.calculation(split), report.scale
    if not worked.known.weight:
        return [Paragraph(msg("No row here has a value for this feature."))]
    schema = report.tree.schema
    steps = _for_classes if schema.classes else partial(_for_numbers, symbol=schema.target.symbol)
    return [
        count_table(report, worked),
        *steps(scale.criterion, worked, _scored_rows(worked)),
        *(_ratio(worked) if scale.by_ratio else []),
    ]
