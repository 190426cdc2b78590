"""SMOTE and a cleaner, at full size."""

from .family import ROWS, goal
from .kit import SAMPLERS, clusters, race, race_report, scaled

BY_DEFAULT = False


def run():
    samplers = [SAMPLERS["smote_tomek"], SAMPLERS["smote_enn"]]
    race(race_report("Into a new table."), clusters(scaled(ROWS), 16), samplers, goal)
