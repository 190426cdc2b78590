"""Whether keeping rules costs accuracy."""

import json
import statistics

from harness import Skip, connect, load_shared
from harness.data import ALL_LABELS

from .kit import Report

BY_DEFAULT = False
METHODS = json.dumps([{"method": "smote"}, {"method": "smote", "rules": "none"}])
MEASURES = "roc_auc", "average_precision", "balanced_accuracy"
SEEDS = range(3)
TABLES = [name for name in ALL_LABELS if name != "forestfires"]  # whose label is a quantity


def gains(db, name, label, model):
    """For each measure, the mean over the seeds of what the rules add."""
    query = f"SELECT {', '.join(MEASURES)} FROM smote_compare(?, ?, ?, ?, seed => ?)"
    runs = [db.rows(query, name, label, METHODS, model, seed) for seed in SEEDS]
    return [
        statistics.fmean(kept[i] - plain[i] for kept, plain in runs) for i in range(len(MEASURES))
    ]


def run():
    report = Report(
        f"`smote` with rules less `smote` without, in points, over {len(TABLES)} real tables: "
        "the mean, its standard error and the worst table.",
        "Model",
        *MEASURES,
    )
    with connect("sqlite") as db:
        try:
            labels = {name: load_shared(db, name) for name in TABLES}
        except Skip as reason:
            report.row(f"skipped: {reason}")
            return
        for model in "logistic", "forest":
            by_table = [gains(db, name, label, model) for name, label in labels.items()]
            cells = []
            for measure in zip(*by_table, strict=True):
                points = [100 * gain for gain in measure]
                error = statistics.stdev(points) / len(points) ** 0.5
                cells.append(f"{statistics.fmean(points):+.2f} ± {error:.2f} ({min(points):+.1f})")
            report.row(model, *cells)
