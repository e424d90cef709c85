"""Screening puts a ceiling on each numeric feature's gain.

It uses a coarse histogram, and costs far less than a search.

Any cut lies within some bin. Its first branch holds the bins below that one, its second the bins above, and the bin's
own rows go either way:

    bins    | 0 | 1 | 2 | 3 | 4 | 5 |
            |   below   | ? | above |

A loss is concave and scales with the weights, so dividing a set of rows never raises it. Take the bin's rows out of
both branches, and give each a leaf of its own. No cut within the bin can leave less than that:

    L(first) + L(second)  ≥  L(below) + L(above) + Σ L(row)

So a feature whose ceiling is under another's gain can neither win nor tie, and growth need not sort it. Limits only
forbid cuts, which leaves a ceiling true.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from treeviz.arrays import Bools, Floats
from treeviz.data.sums import Sums
from treeviz.engine.routing import Frontier
from treeviz.engine.search.counting import worth_counting
from treeviz.engine.search.histograms import histograms
from treeviz.engine.training import Training

# A ceiling is too high by about one bin's share of the node's impurity, and a bin costs as much as several entries.
BINS = (32, 128, 512)
MIN_BIN_SIZE = 4  # entries, on average
# Both count entries × features. A smaller node has too little to rule out; a smaller total does not pay for the calls.
MIN_AT_NODE, MIN_SCREENED = 3_000, 50_000


@dataclass(frozen=True)
class Screening:
    """A `Screening` holds bounds on the gains, in arrays of nodes by features."""

    estimates: Floats  # the best gain of a cut between two bins; -inf where the pair was not screened
    ceilings: Floats  # no cut gains more; inf where the pair was not screened


def screen(training: Training, frontier: Frontier, sums: Sums, wanted: Bools) -> Screening | None:
    """Bound the gains of those wanted (node, feature) pairs for which it pays. Return None if there are none."""
    if len(frontier.rows) * wanted.shape[1] < MIN_SCREENED:
        return None
    is_sorted = ~training.table.is_categorical & ~worth_counting(training, frontier, sums, wanted)
    resolutions = _resolutions(frontier, wanted & is_sorted)
    if not resolutions:
        return None
    screening = Screening(np.full(wanted.shape, -np.inf), np.full(wanted.shape, np.inf))
    loss = training.recipe.measure.loss
    lone_losses = sums.lone_losses(loss)
    batches = (histograms(training.table, frontier, sums, pairs, bins) for bins, pairs in resolutions.items())
    for counted in chain.from_iterable(batches):
        # Place k holds the bins before bin k, and the last place all of them.
        before = np.zeros((sums.width, counted.sums.shape[1], counted.bins + 1), dtype=np.int64)
        counted.sums.cumsum(axis=2, out=before[..., 1:])
        below, above = (loss(sums.measurable(each)) for each in (before, before[..., -1:] - before))
        floors = below[:, :-1] + above[:, 1:]
        if lone_losses is not None:
            floors += counted.totals(lone_losses.take)
        known, totals = below[:, -1], sums.totals[counted.pairs[0]]
        screening.estimates[counted.pairs] = (known - (below + above).min(axis=1)) / totals
        screening.ceilings[counted.pairs] = (known - floors.min(axis=1)) / totals
    return screening


def _resolutions(frontier: Frontier, wanted: Bools) -> dict[int, Bools]:
    """Group the pairs to screen by their number of bins. Each node gets as many bins as it can fill."""
    work = frontier.sizes * wanted.sum(axis=1)
    fitting = np.searchsorted(BINS, frontier.sizes // MIN_BIN_SIZE, "right") - 1
    nodes = {bins: (fitting == place) & (work >= MIN_AT_NODE) for place, bins in enumerate(BINS)}
    return {bins: wanted & some[:, None] for bins, some in nodes.items() if work[some].sum() >= MIN_SCREENED}
