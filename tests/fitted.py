"""Tables for the tests of fitted models, with all that real ones have: categories, missing values and repeats."""

import numpy as np
import pandas as pd

PLANS = ["月付", "one year", "two years", "trial", "family"]


def customers(rows=400, seed=0):
    """Return the features, and a number that depends on all of them."""
    random = np.random.default_rng(seed)
    x = pd.DataFrame(
        {
            "months held": random.integers(0, 40, rows) * 2,
            "plan": pd.Categorical(random.choice(PLANS, rows), sorted(PLANS)),
            "fee": random.normal(0, 30, rows).round(2),
            "region": pd.Categorical(random.choice([10, 30, 20], rows), [30, 10, 20]),
            "calls": random.poisson(1, rows).astype(float),
            "paperless": random.random(rows) < 0.4,
        }
    )
    x = x.assign(**{name: x[name].mask(random.random(rows) < 0.12) for name in ("plan", "fee")})
    y = 3 * x["plan"].isin(PLANS[::3]) - x["months held"] / 20 + x["fee"].fillna(40) / 20 + x["calls"] * x["paperless"]
    return x, (y + 2 * x["plan"].isna() + (x["region"] == 20) + random.normal(0, 1, rows)).rename("risk")


def numbers(x):
    return x.select_dtypes("number")


def classes(y, count):
    return pd.Series(pd.qcut(y, count, labels=False), name=y.name) if count else y


def own_answers(model, x):
    return model.predict_proba(x) if hasattr(model, "predict_proba") else model.predict(x)


def answers(opened, model, x):
    return (opened.predict_proba(x) if hasattr(model, "predict_proba") else opened.predict(x)).to_numpy()
