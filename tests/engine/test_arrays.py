import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from treeviz.arrays import dense_ranks

FINITE = st.floats(allow_nan=False, allow_infinity=False)
NEIGHBOURS = st.integers(-9, 9).map(lambda steps: 1.5 + steps * np.spacing(1.5))


@given(st.lists(FINITE | NEIGHBOURS | NEIGHBOURS.map(np.negative) | st.sampled_from([0.0, -0.0, 5e-324])))
def test_ranks_match_scipy(values):
    assert list(dense_ranks(np.array(values, dtype=np.float64)) + 1) == list(rankdata(values, "dense"))
