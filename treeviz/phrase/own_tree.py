"""This module says in words how the tree in use differs from the one that the algorithm grows."""

from functools import partial

from treeviz.engine.splits import Split
from treeviz.engine.tree import Tree
from treeviz.explain.comparison import changes
from treeviz.messages import Text, msg, plural, sentences, shorten
from treeviz.phrase import words


def difference(own: Tree, theirs: Tree) -> Text:
    """Describe the first place where the user's tree differs from the algorithm's.

    Where the user's tree stops, the algorithm's split is not named, so that the user can still find it.
    """

    def name(split: Split) -> Text:
        return words.feature_name(own.schema, split.feature)

    if not (places := changes(theirs, own)):
        return msg("It is the same as the algorithm's.")
    (there, here), *others = places
    split, other = own.nodes[here].split, theirs.nodes[there].split
    if split and other and split.feature == other.feature and not split.as_threshold:
        sentence = msg("{place}, it groups the values of {split} in another way.", split=name(split))
    elif split and other:
        tell = name if split.feature != other.feature else partial(words.question, own.schema)
        sentence = msg(
            "{place}, it splits on {split}, and the algorithm's on {other}.", split=tell(split), other=tell(other)
        )
    elif split:
        sentence = msg("{place}, it splits on {split}, where the algorithm's stops.", split=name(split))
    elif other:
        sentence = msg("{place}, it stops, where the algorithm's goes on.")
    else:
        sentence = msg("{place}, it predicts {prediction}.", prediction=shorten(str(own.prediction(here))))
    more = plural("It differs in {count} other place too.", "It differs in {count} other places too.", len(others))
    return sentences(sentence.given(place=words.place_title(own, here, 60)), more if others else "")
