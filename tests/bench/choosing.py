"""What each sampler does for LightGBM, on the tables whose smaller class is under a fifth."""

import numpy as np

from harness import SQLite

from .kit import Report
from .ranking import RARE_AS_THEY_COME, cross_validate, mean_and_error

BY_DEFAULT = False
NOT_FOR_CLASSES = "smoter", "stratified_split", "synthesize"
FOLDS = 3


def run():
    with SQLite() as db:
        listed = db.column("SELECT method FROM smote_methods()")
        methods = ["class_weight", *(name for name in listed if name not in NOT_FOR_CLASSES)]
        gains = [cross_validate(db, name, methods, FOLDS, 1)[1:] for name in RARE_AS_THEY_COME]
    report = Report(
        f"Gains over no resampling, in points: the mean of {len(gains)} tables in {FOLDS} folds, "
        "and its standard error. Balanced accuracy is at a score of 0.5.",
        *("Method", "AUC", "Average precision", "Balanced accuracy"),
    )
    for method, by_measure in zip(methods, np.transpose(gains, (1, 2, 0)), strict=True):
        report.row(f"`{method}`", *map(mean_and_error, by_measure))
