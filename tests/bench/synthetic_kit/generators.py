"""Each generator takes Halves, a size and a seed, and returns a release of the source."""

import json

import numpy as np
import pandas as pd
from pandas.api.types import is_integer_dtype, is_numeric_dtype
from scipy.stats import norm
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from harness import SQLite

from .halves import with_dates_as_days


def ours(halves, size, seed, **options):
    with SQLite() as db:
        halves.source.to_sql("source", db.raw, index=False)
        options = json.dumps({"size": size, "seed": seed, **options})
        db.execute("SELECT smote_into('made', 'source', ?, 'synthesize', ?)", halves.label, options)
        made = pd.read_sql("SELECT * FROM made", db.raw)
    return made.astype({c: float for c in made if is_numeric_dtype(halves.source[c])})


def _codes(column):
    """Numbers for a tree to split on. A gap is below them all."""
    if is_numeric_dtype(column):
        return column.fillna(column.min() - 1).to_numpy(float)
    return pd.factorize(column, sort=True)[0].astype(float)


def sequential_trees(halves, size, seed):
    """As in synthpop: a tree predicts each column from those before it, with leaves of 5, and the
    value is that of a random real row in the leaf."""
    random = np.random.default_rng(seed)
    source = with_dates_as_days(halves.source)
    order = [halves.label, *source.columns.drop(halves.label)]
    real = np.column_stack([_codes(source[column]) for column in order])
    donors = [np.tile(np.arange(len(real)), size)]
    made = real[donors[0]]
    for i, column in enumerate(order[1:], 1):
        kind = DecisionTreeRegressor if is_numeric_dtype(source[column]) else DecisionTreeClassifier
        tree = kind(min_samples_leaf=5, random_state=seed).fit(real[:, :i], real[:, i])
        real_leaves, leaves = tree.apply(real[:, :i]), tree.apply(made[:, :i])
        by_leaf = np.argsort(real_leaves)
        ends = (np.searchsorted(real_leaves[by_leaf], leaves, side) for side in ("left", "right"))
        donors.append(by_leaf[random.integers(*ends)])
        made[:, i] = real[donors[i], i]
    return pd.DataFrame({c: source[c].to_numpy()[d] for c, d in zip(order, donors, strict=True)})


def _copula(rows, count, random):
    codes = np.column_stack([_codes(rows[column]) for column in rows])
    order = np.lexsort((random.random(codes.shape), codes), axis=0)
    scores = norm.ppf((order.argsort(axis=0) + 0.5) / len(rows))
    draws = random.multivariate_normal(np.zeros(codes.shape[1]), np.corrcoef(scores.T), count)
    made = {}
    for column, ranked, share in zip(rows, order.T, norm.cdf(draws).T, strict=True):
        values = rows[column].to_numpy()[ranked]
        made[column] = values[np.minimum(share * len(rows), len(rows) - 1).astype(int)]
        if is_numeric_dtype(rows[column]):
            between = np.interp(share * len(rows) - 0.5, np.arange(len(rows)), values)
            made[column] = between.round() if is_integer_dtype(rows[column]) else between
    return pd.DataFrame(made)


def gaussian_copula(halves, size, seed):
    """As in SDV, but for each class apart, and with each column's own quantiles."""
    random = np.random.default_rng(seed)
    parts = [with_dates_as_days(rows) for rows in halves.strata()]
    return pd.concat(_copula(rows, size * len(rows), random) for rows in parts)
