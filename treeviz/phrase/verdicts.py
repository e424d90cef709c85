"""This module words a leaf's prediction so that it cannot be mistaken for the answer on an edge."""

from treeviz.data.schema import Schema
from treeviz.files.text import YES_OR_NO, folded
from treeviz.messages import Text, msg
from treeviz.phrase.document import width_of
from treeviz.phrase.numbers import percent

MAX_LEAD = 24  # in terminal columns; a longer name is left to the legend, and not repeated in every leaf
_ANSWERS = {word for pair in YES_OR_NO for word in pair}


def _are_classes_unmistakable(schema: Schema) -> bool:
    """Tell whether the classes are words, such as setosa or Died, that could not be the answer on an edge."""
    names = {folded(label) for label in schema.classes}
    categories = (folded(category) for feature in schema.features for category in feature.categories)
    are_words = all(name[:1].isalpha() and width_of(name) > 2 and name not in _ANSWERS for name in names)
    return bool(names) and are_words and not schema.target.edges and names.isdisjoint(categories)


def leaf_lead(schema: Schema) -> Text:
    """Return the words before a leaf's prediction, as in "Approved: yes", or nothing if the classes need none."""
    if _are_classes_unmistakable(schema):
        return ""
    return schema.target.name if width_of(schema.target.name) <= MAX_LEAD else msg("Prediction")


def whole_percent(share: float) -> str:
    """Format a share as a whole percentage, unless nearly all would then read as all."""
    return percent(round(share, 2) if share < 0.995 else share)
