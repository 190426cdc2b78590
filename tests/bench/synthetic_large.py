"""Synthetic tables: a million rows beside release 0.1.0, and ten million."""

import multiprocessing
import sqlite3
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import SQLite
from harness.settings import EXTENSION

from .kit import Report, clusters, fill, scaled, verdict
from .kit.databases import call, drop_result
from .kit.released import released_library
from .memory import watch

BY_DEFAULT = False


def release(path, extension):
    with SQLite(path, extension) as db:
        db.execute("PRAGMA synchronous = OFF")
        drop_result(db)
        start = time.perf_counter()
        rows, megabytes = watch(db, "self", f"SELECT {call('into', 'synthesize', {'seed': 1})}")
        return rows, time.perf_counter() - start, megabytes


def measure(count, extensions):
    """Seconds and megabytes for each library, in a process of its own."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "bench.db")
        with SQLite(path) as db:
            fill(db, "source", clusters(count, 16))
        for extension in extensions:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                rows, *figures = pool.submit(release, path, extension).result()
            assert rows == count, f"{rows} rows"
            yield figures


def run():
    report = Report(
        f"`synthesize` into a table of SQLite {sqlite3.sqlite_version}, run once. Memory is the "
        "peak private memory in MB.",
        *("Table", "Release", "Seconds", "Memory", "Goal"),
    )

    def add_row(count, name, figures, goal=""):
        report.row(f"{count:,} × 16", name, f"{figures[0]:.3g}", f"{figures[1]:.0f}", goal)

    count = scaled(1_000_000)
    ours, old = measure(count, [EXTENSION, released_library()])
    add_row(count, "This one", ours)
    times = old[0] / ours[0]
    add_row(count, "0.1.0", old, verdict(f"{times:.1f} times as long; at least 8", times >= 8))
    (tenfold,) = measure(10 * count, [EXTENSION])
    times = tenfold[0] / ours[0]
    goal = verdict(f"{times:.1f} times as long; at most 12", times <= 12)
    add_row(10 * count, "This one", tenfold, goal)
