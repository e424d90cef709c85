"""This module draws an ensemble as a line of small trees, each with its output for one row, and then their total."""

from treeviz.draw.backend import NoGraphviz
from treeviz.draw.scenes import terms
from treeviz.draw.thumbnail import as_image, thumbnail
from treeviz.engine.ensembles.ensemble import Combination
from treeviz.engine.tree import Tree
from treeviz.explain.row_sum import RowSum
from treeviz.messages import Text, joined, msg, shorten
from treeviz.phrase import row_sum, words
from treeviz.phrase.document import Equation
from treeviz.phrase.escape import for_html
from treeviz.phrase.sums import row_number


def _card(kind: str, title: Text, picture: str, text: Text) -> str:
    return f'<div class="{kind}"><span>{for_html(title)}</span>{picture}<b>{for_html(text)}</b></div>'


def _picture(tree: Tree, leaf: int) -> str:
    try:
        return as_image(thumbnail(tree, tree.path_to(leaf)))
    except NoGraphviz:  # the card is still useful without its picture
        return ""


def _title(tree: Tree, number: int) -> Text:
    """Name a tree by its number and by what its root asks about."""
    title, split = msg("Tree {number}", number=number), tree.nodes[0].split
    if split and split.as_threshold:
        return words.titled(title, words.question(tree.schema, split))
    return words.titled(title, words.feature_name(tree.schema, split.feature)) if split else title


def _outcome(one_row: RowSum, output: int) -> Text:
    schema = one_row.model.schema
    total = next(block for block in row_sum.calculation(one_row, output) if isinstance(block, Equation))
    if one_row.model.trees_a_round > 1:  # these trees add up to the score of one class, which need not win
        return joined([total.name, total.result], " = ")
    prediction = words.titled(shorten(schema.target.name), row_sum.prediction(one_row))
    return joined([total.result, prediction], " → ") if schema.classes else prediction


def gallery(one_row: RowSum, output: int, shown: range, chosen: int | None) -> str:
    """Return HTML with a card for each round that is `shown`, and a last card that has a dot for every round."""
    model, lines, cards = one_row.model, terms.scene(one_row, output)["lines"], []
    for k in shown:
        tree, (_, text, _) = model.trees_of(k)[output], lines[k]["cells"]
        kind = "tv-member tv-chosen" if k == chosen else "tv-member"
        cards.append(_card(kind, _title(tree, k + 1), _picture(tree, lines[k]["leaf"]), text))

    dots = "".join(f'<i style="background: {line["colour"]}"></i>' for line in lines)
    is_mean = model.combination is Combination.MEAN and not model.schema.classes
    title = msg("Mean of {count}, for row {row}") if is_mean else msg("All {count}, for row {row}")
    title = title.given(count=len(model), row=row_number(one_row.row, 0))
    together = _card("tv-total", title, f"<p>{dots}</p>", _outcome(one_row, output))
    before, after = "… +" if shown.start else "", "+ … →" if shown.stop < len(model) else "→"
    return f'<div class="tv-gallery">{before}{"+".join(cards)}<span>{after}</span>{together}</div>'
