"""Synthetic tables: usefulness and privacy.

Distances are computed here, apart from the extension, so that they also check it.
"""

import json

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors

from harness import SHARED_LABELS, SQLite, load_shared

from .kit import Report, verdict

SPLITS = 20
GENERATORS = "smote", "blend"
THIRTEEN = sorted(set(SHARED_LABELS) - {"titanic_raw"})  # the passengers count once
CROWD = 5
COPY_DISTANCE = 0.001


def make(db, target, source, label, method, **options):
    db.execute(f"DROP TABLE IF EXISTS {target}")
    arguments = target, source, label, method, json.dumps(options)
    db.execute("SELECT smote_into(?, ?, ?, ?, ?)", *arguments)


def load(db, name):
    """Without any class that would be too small to synthesize in half of the table."""
    label = load_shared(db, name, "source")
    db.execute(
        f'DELETE FROM source WHERE "{label}" IN '
        f'(SELECT "{label}" FROM source GROUP BY 1 HAVING count(*) < {2 * CROWD})'
    )
    return label


def split(db, label, test_size, seed):
    for part in "train", "test":
        options = {"part": part, "test_size": test_size, "seed": seed}
        make(db, part, "source", label, "stratified_split", **options)


def encoder(db, label, roles=("number", "integer", "category")):
    """Returns encode(table, where): points in the distance that the training part defines."""
    columns = db.rows("SELECT column_name, role FROM smote_columns('train', ?)", label)
    terms = []
    for name, role in columns:
        if role in roles and role == "category":
            levels = db.column(f'SELECT DISTINCT quote("{name}") FROM source')
            terms += [f'("{name}" IS {level}) * {0.5**0.5}' for level in levels]
        elif role in roles:
            values = np.array(db.column(f'SELECT "{name}" FROM train'), float)
            mean, deviation = np.nanmean(values), np.nanstd(values)
            if deviation > 0:
                terms.append(f'coalesce(("{name}" - {mean:.17e}) / {deviation:.17e}, 0)')

    def encode(table, where="true"):
        query = f"SELECT {', '.join(['0', *terms])} FROM {table} WHERE {where}"
        return np.array(db.raw.execute(query).fetchall(), float)[:, 1:]

    return encode


def distances(queries, references):
    """Rounded, so that ties survive the arithmetic of the search."""
    return NearestNeighbors(n_neighbors=1).fit(references).kneighbors(queries)[0][:, 0].round(5)


def leakage(members, outsiders, release):
    """The AUC of guessing membership by nearness, and the share of rows nearer to a member."""
    nearness = -np.concatenate([distances(members, release), distances(outsiders, release)])
    membership = roc_auc_score(np.arange(len(nearness)) < len(members), nearness)
    lead = distances(release, outsiders) - distances(release, members)
    return membership, np.mean(np.sign(lead) + 1) / 2


def crossings(rows, partners=4, reach=12):
    """The points where a line through two nearby rows meets another such line."""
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
        meet = np.linalg.norm(along * first - back * second - offset, axis=3) < 1e-7
        found.append((rows[:, None, None] + along * first)[meet])
    return np.vstack(found)


def recovered(real, guesses):
    """The share of the rows that fewer than a crowd share, on which a guess falls."""
    rows, counts = np.unique(real, axis=0, return_counts=True)
    rare = rows[counts < CROWD]
    return np.mean(distances(rare, guesses) <= COPY_DISTANCE) if len(guesses) else 0


def line_attack(db, label, generator, size, seed):
    """On the smallest class's fractional columns: the shares of members and outsiders found."""
    smallest, rows = db.rows(
        f'SELECT "{label}", count(*) FROM train GROUP BY 1 ORDER BY 2, 1 LIMIT 1'
    )[0]
    counts = dict.fromkeys(db.column(f'SELECT DISTINCT "{label}" FROM train'), 0)
    counts[smallest] = size * rows
    make(db, "release", "train", label, "synthesize", generator=generator, counts=counts, seed=seed)
    encode = encoder(db, label, roles=["number"])
    guesses = crossings(encode("release"))
    in_class = f'"{label}" IN (SELECT "{label}" FROM release)'
    return [recovered(encode(part, in_class), guesses) for part in ("train", "test")]


def usefulness(db, label, seed):
    """Logistic AUC on real test rows: trained on real rows, then on each generator's."""
    split(db, label, 0.3, seed)
    query = "SELECT roc_auc FROM smote_evaluate(?, 'test', ?)"
    areas = [db.value(query, "train", label)]
    for generator in GENERATORS:
        options = {"generator": generator, "avoid": "test", "seed": seed}
        make(db, "release", "train", label, "synthesize", **options)
        areas.append(db.value(query, "release", label))
    return areas


def privacy(db, label, seed):
    """The holdout is not avoided, which would make it differ from the members by design."""
    split(db, label, 0.5, seed)
    encode = encoder(db, label)
    members, outsiders = encode("train"), encode("test")
    figures = []
    for generator in GENERATORS:
        make(db, "release", "train", label, "synthesize", generator=generator, seed=seed)
        figures.append(leakage(members, outsiders, encode("release")))
    return np.ravel(figures, order="F")


def measure_table(name):
    with SQLite() as db:
        label = load(db, name)
        runs = [[*usefulness(db, label, s), *privacy(db, label, s)] for s in range(SPLITS)]
    return np.mean(runs, axis=0)


def attack_table(name, size):
    """None if the table has too few fractional columns for lines to miss one another."""
    with SQLite() as db:
        label = load(db, name)
        query = "SELECT count(*) FROM smote_columns('source', ?) WHERE role = 'number'"
        if db.value(query, label) < 3:
            return None
        runs = []
        for seed in range(SPLITS):
            split(db, label, 0.5, seed)
            runs.append([line_attack(db, label, each, size, seed) for each in GENERATORS])
    return np.mean(runs, axis=0)


def run():
    report = Report(
        f"Means over {SPLITS} splits. Pairs are `'smote'` → `'blend'`.",
        "Table",
        "AUC, real rows",
        "AUC, synthetic rows",
        "Membership AUC",
        "Closer to the source",
    )

    def add_row(name, figures):
        cells = "{:.3f}|{:.3f} → {:.3f}|{:.2f} → {:.2f}|{:.0%} → {:.0%}".format(*figures)
        report.row(name, *cells.split("|"))

    tables = {}
    for name in THIRTEEN:
        tables[name] = measure_table(name)
        add_row(name, tables[name])
    means = np.mean(list(tables.values()), axis=0)
    add_row("**Mean**", means)

    report = Report("The goals.", "Measure", "`'smote'`", "`'blend'`", "Goal")
    real, plain, blend = tables["titanic_processed"][:3]
    goal = verdict(f"within 0.015 of {real:.3f}", real - blend <= 0.015)
    report.row("Titanic logistic AUC", f"{plain:.3f}", f"{blend:.3f}", goal)
    goal = verdict("at most 0.67", means[4] <= 0.67)
    report.row("Membership AUC", f"{means[3]:.3f}", f"{means[4]:.3f}", goal)
    goal = verdict("at most 81%", means[6] <= 0.81)
    report.row("Closer to the source", f"{means[5]:.1%}", f"{means[6]:.1%}", goal)
    for size in 1, 10:
        attacks = [a for name in THIRTEEN if (a := attack_table(name, size)) is not None]
        (plain, _), (blend, chance) = np.mean(attacks, axis=0)
        goal = verdict(f"chance ({chance:.2%}), to 0.1 point", blend <= chance + 0.001)
        measure = f"Rows recovered from lines, {len(attacks)} tables, size {size}"
        report.row(measure, f"{plain:.2%}", f"{blend:.2%}", goal)
