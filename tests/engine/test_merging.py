import pandas as pd
import pytest
from helpers import mixed_data, outline

import treeviz
from treeviz.engine.merging import small_leaves, with_small_leaves_merged


def merged(tree):
    return treeviz.Tree(with_small_leaves_merged(tree._tree, tree._training))


@pytest.mark.parametrize(("algorithm", "classes"), [("id3", 3), ("cart", 3), ("cart", 0)])
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_no_small_leaf_is_left_and_no_row_is_lost(algorithm, classes, gaps):
    tree = treeviz.grow(mixed_data(0, 150, gaps, classes), algorithm)
    after = merged(tree)
    leaves = [node for node in after._tree.nodes if not node.children]
    assert small_leaves(tree._tree) and len(leaves) > 3
    assert all(node.rows == 0 or node.weight >= 5 for node in leaves)
    assert after._tree.nodes[0].reason == tree._tree.nodes[0].reason
    assert sum(node.weight for node in leaves) == pytest.approx(150)


def test_a_small_branch_joins_the_one_that_is_most_like_it():
    frame = pd.DataFrame({"x": list("aaaaabbbbbcc"), "y": list("pppppqqqqqqq")})
    assert outline(merged(treeviz.grow(treeviz.load(frame), "id3"))) == "x(a:p b|c:q)"
