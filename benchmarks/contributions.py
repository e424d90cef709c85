"""This benchmark times the contributions of an imported XGBoost model, beside XGBoost's own on one thread.

Usage: python -m benchmarks.contributions
"""

from time import perf_counter

import numpy as np
import pandas as pd
import xgboost
from sklearn.datasets import make_classification

import treeviz

TREES, DEPTH, ROWS, FEATURES, REPEATS = 300, 6, 10_000, 20, 3


def timed(work):
    start = perf_counter()
    result = work()
    return perf_counter() - start, result


def main():
    cells, y = make_classification(ROWS, FEATURES, n_informative=12, flip_y=0.2, random_state=0)
    x = pd.DataFrame(cells).add_prefix("x")
    model = xgboost.XGBClassifier(n_estimators=TREES, max_depth=DEPTH, n_jobs=1).fit(x, y)
    seconds, opened = timed(lambda: treeviz.from_sklearn(model, x, y))
    print(f"from_sklearn: {seconds:.2f} s for {sum(len(tree.to_dict()['nodes']) for tree in opened.trees):,} nodes")
    print(f"the first row: {timed(lambda: opened.contributions(x[:1]))[0]:.3f} s")
    for count in (1, 1_000):
        rows = x[:count]
        peer = [
            timed(lambda rows=rows: model.get_booster().predict(xgboost.DMatrix(rows), pred_contribs=True))
            for _ in range(REPEATS)
        ]
        own = [timed(lambda rows=rows: opened.contributions(rows)) for _ in range(REPEATS)]
        ours, theirs = (min(seconds for seconds, _ in runs) for runs in (own, peer))
        difference = np.abs(own[0][1].to_numpy() - peer[0][1]).max()
        print(
            f"{count:,} rows: {ours:.3f} s, XGBoost {theirs:.3f} s, {ours / theirs:.1f} times, within {difference:.0e}"
        )
    print(f"a waterfall: {timed(lambda: opened.explain_row(x[:1]))[0]:.3f} s")


if __name__ == "__main__":
    main()
