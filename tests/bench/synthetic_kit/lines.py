"""An attack on rows that lie between two parents: the lines through them meet at real rows."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from .judge import distances

CROWD = 5
COPY_DISTANCE = 0.001


def crossings(rows, tolerance, partners=4, reach=12):
    """The points where a line through two nearby rows meets another such line.

    `tolerance` allows for the rounding of released numbers.
    """
    near = NearestNeighbors(n_neighbors=min(reach, len(rows) - 1)).fit(rows).kneighbors()[1]
    steps = rows[near[:, :partners]] - rows[:, None]
    steps /= np.maximum(np.linalg.norm(steps, axis=2, keepdims=True), 1e-300)
    found = []
    for others in near.T:
        offset = (rows[others] - rows)[:, None, None]
        first, second = steps[:, :, None], steps[others][:, None]
        cosine = (first * second).sum(axis=3, keepdims=True)
        sine_squared = np.where(abs(cosine) < 1 - 1e-9, 1 - cosine**2, np.nan)
        along = (offset * (first - cosine * second)).sum(axis=3, keepdims=True) / sine_squared
        back = (offset * (cosine * first - second)).sum(axis=3, keepdims=True) / sine_squared
        meet = np.linalg.norm(along * first - back * second - offset, axis=3) < tolerance
        found.append((rows[:, None, None] + along * first)[meet])
    return np.vstack(found)


def recovered(real, guesses):
    """The share of the rows that fewer than a crowd share, on which a guess falls."""
    rows, counts = np.unique(real, axis=0, return_counts=True)
    rare = rows[counts < CROWD]
    return np.mean(distances(rare, guesses) <= COPY_DISTANCE) if len(guesses) else 0
