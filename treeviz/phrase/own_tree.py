"""How the tree in use differs from the algorithm's, in words."""

from treeviz.engine.tree import Tree
from treeviz.explain.comparison import changes
from treeviz.messages import Text, msg, plural, sentences, shorten
from treeviz.phrase import words


def difference(own: Tree, theirs: Tree) -> Text:
    """Where the user's tree stops, the algorithm's split is left for them to find."""
    if not (places := changes(theirs, own)):
        return msg("It is the same as the algorithm's.")
    (there, here), *others = places
    split, other = own.nodes[here].split, theirs.nodes[there].split
    if split and other:
        said = msg("{place}, it splits on {split}, and the algorithm's on {other}.")
        is_same_feature = split.feature == other.feature
        first, second = (
            words.question(own.schema, each) if is_same_feature else words.feature_name(own.schema, each.feature)
            for each in (split, other)
        )
        said = said.given(split=first, other=second)
    elif split:
        said = msg("{place}, it splits on {split}, where the algorithm's stops.")
        said = said.given(split=words.feature_name(own.schema, split.feature))
    elif other:
        said = msg("{place}, it stops, where the algorithm's goes on.")
    else:
        said = msg("{place}, it predicts {prediction}.", prediction=shorten(str(own.prediction(here))))
    more = plural("It differs in {count} other place too.", "It differs in {count} other places too.", len(others))
    return sentences(said.given(place=words.place_title(own, here, 60)), more if others else "")
