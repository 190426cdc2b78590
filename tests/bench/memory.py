"""Memory, at ten times the sizes."""

import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from pathlib import Path

from harness import SQLite

from .kit import FORMS, SAMPLERS, Report, clusters, databases, scaled, verdict
from .kit.databases import call, drop_result
from .kit.samplers import check_rows

BY_DEFAULT = False
MEGABYTE = 1 << 20


def megabytes(process, field):
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+)", status)[1]) / 1024


def watch(db, process, sql):
    """The statement's value, and the most private memory that it added to the process."""
    before = peak = megabytes(process, "RssAnon")
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(db.value, sql)
        while wait([running], timeout=0.001).not_done:
            peak = max(peak, megabytes(process, "RssAnon"))
    return running.result(), peak - before


def watch_sqlite(path, sql):
    with SQLite(path) as db:
        return watch(db, "self", sql)


def measure(db, sql):
    """In a new process, since an old one would reuse memory that it had freed."""
    drop_result(db)
    if db.host == "postgres":
        with db.another() as fresh:
            return watch(fresh, fresh.value("SELECT pg_backend_pid()"), sql)
    path = db.value("SELECT file FROM pragma_database_list WHERE name = 'main'")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(watch_sqlite, path, sql).result()


def whole_table_limit(table, rows):
    return 2 * rows * table.numbers[0].nbytes / MEGABYTE + 64


def check_peak(report, db, table, sampler, form, limit):
    invocation = call(form, sampler.method, sampler.options)
    column = "data" if form == "json" else "x0"
    sql = f"SELECT {invocation}" if form == "into" else f"SELECT count({column}) FROM {invocation}"
    cells = table.name, sampler, form, db.host
    with report.case(*cells):
        rows, peak = measure(db, sql)
        if sampler.cleans:
            assert 0.5 < rows / sampler.rows(table.class_sizes) <= 1, f"{rows} rows"
        else:
            check_rows(table, sampler, rows, None)
        goals = [verdict(f"under {limit:.0f}", peak < limit)]
        if sampler.cleans and (searched := sampler.rows(table.class_sizes)) > len(table):
            limit = whole_table_limit(table, searched)
            goals.append(verdict(f"by the grown table, under {limit:.0f}", peak < limit))
        report.row(*cells, f"{peak:.0f}", "; ".join(goals))


def run():
    report = Report(
        "Peak private memory in MB, sampled every millisecond. Shared buffers are left out.",
        *("Table", "Function", "Form", "Host", "Peak", "Goal"),
    )
    table = clusters(scaled(10_000_000), 16, 0.005)
    for db in databases(table):
        for form in FORMS:
            check_peak(report, db, table, SAMPLERS["smote"], form, 256)

    adasyn = [SAMPLERS["adasyn"]]
    whole_table = [sampler for sampler in SAMPLERS.values() if sampler.searches_all]
    for rows, width, minority, samplers in [
        (10_000_000, 4, 0.1, adasyn),
        (5_000_000, 16, 0.05, adasyn),
        (1_000_000, 128, 0.1, adasyn),
        (2_000_000, 4, 0.1, whole_table),
    ]:
        table = clusters(scaled(rows), width, minority)
        limit = whole_table_limit(table, len(table))
        for db in databases(table):
            for sampler in samplers:
                check_peak(report, db, table, sampler, "into", limit)
