"""How soon a cancel takes effect."""

import collections
import re
import sqlite3
import threading
import time

import psycopg

from .kit import Report, clusters, databases, scaled, verdict

BY_DEFAULT = False
GOAL_MILLISECONDS = 100
CANCELS = 8
LONGEST_WAIT = 4

CALLS = [
    "smote_into('result', 'source', 'label')",
    "smote_into('result', 'source', 'label', 'smote', '{\"emit\": \"synthetic\"}')",
    "smote_into('result', 'source', 'label', 'adasyn')",
    "smote_into('result', 'source', 'label', 'synthesize')",
    "count(*) FROM stratified_split('source', 'label')",
    "count(*) FROM smote_compare('source', 'label', '[\"none\"]')",
    "count(*) FROM smote_compare('source', 'label', '[\"none\"]', 'boosting')",
    "length(smote_plot('source', 'label'))",
]


def cancel_after(db, sql, seconds):
    """The phase, and the milliseconds until the error came back. None if the call ended first."""
    sent = []

    def cancel():
        sent.append(time.perf_counter())
        db.raw.interrupt() if db.host == "sqlite" else db.raw.cancel()

    timer = threading.Timer(seconds, cancel)
    timer.start()
    try:
        db.raw.execute(sql).fetchall()
    except (sqlite3.OperationalError, psycopg.errors.QueryCanceled) as error:
        assert sent, error
        phase = re.search(r"smote: ([a-z ]+)", str(error))
        return phase[1] if phase else "", (time.perf_counter() - sent[0]) * 1000
    finally:
        timer.cancel()
        timer.join()
    return None


def sweep(db, sql):
    """Cancels at moments spread over the call, or over its first few seconds."""
    start = time.perf_counter()
    cancel_after(db, sql, LONGEST_WAIT)
    length = min(time.perf_counter() - start, LONGEST_WAIT)
    for step in range(CANCELS):
        db.execute("DROP TABLE IF EXISTS result")
        if outcome := cancel_after(db, sql, length * ((step + 0.5) / CANCELS) ** 1.5):
            yield outcome
    db.execute("DROP TABLE IF EXISTS result")


def run():
    table = clusters(scaled(1_000_000), 16)
    report = Report(
        f"Milliseconds from the request to the error, clean-up included, at {table.name}. "
        "PostgreSQL's error names the phase; SQLite's cancels are listed by call.",
        *["Host", "Phase or call", "Cancels", "Median", "Worst", "Goal"],
    )
    for db in databases(table):
        delays = collections.defaultdict(list)
        for call in CALLS:
            for phase, delay in sweep(db, f"SELECT {call}"):
                delays[phase or f"`{call}`"].append(delay)
        for name, times in delays.items():
            times.sort()
            goal = verdict(GOAL_MILLISECONDS, times[-1] <= GOAL_MILLISECONDS)
            median, worst = times[len(times) // 2], times[-1]
            report.row(db.host, name, len(times), f"{median:.0f}", f"{worst:.0f}", goal)
