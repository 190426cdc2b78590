"""The sampler family."""

from .kit import SAMPLERS, clusters, race, race_report, scaled
from .kit.samplers import SAMPLERS_BY_ROWS

ROWS = 200_000
FEWER_ROWS = {"near_miss version=2": 20_000, "smote_tomek": 40_000, "smote_enn": 40_000}


def goal(sampler):
    return 5 if sampler.searches_all else 2


def run():
    report = race_report(
        "Each sampler into a new table. NearMiss 2 gets fewer rows since the peer holds all its "
        "pairs, and the combinations since it takes minutes (`ONLY=combinations` has them in full)."
    )
    for rows in ROWS, *sorted(set(FEWER_ROWS.values())):
        samplers = [s for name, s in SAMPLERS.items() if FEWER_ROWS.get(name, ROWS) == rows]
        race(report, clusters(scaled(rows), 16), samplers, goal)

    report = race_report(
        "The other samplers, at sizes that their peers can finish. imbalanced-learn has neither "
        "`gaussian_smote`, whose peer is the method in NumPy, nor `smoter`, whose peer is SMOTE."
    )
    for rows, samplers in SAMPLERS_BY_ROWS.items():
        race(report, clusters(scaled(rows), 16), samplers, lambda sampler: 5)
