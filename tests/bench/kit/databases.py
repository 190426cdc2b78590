"""Both hosts with a table loaded, and the fastest ways for Python to move rows in and out."""

import contextlib
import functools
import itertools
import json
import os
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np

from harness import HOSTS, Postgres, Server, SQLite
from harness.dialect import quote_text

from .timing import best_of

FORMS = "into", "typed", "json"
# Checkpoints and vacuums would land on whichever side happened to be running.
SERVER_SETTINGS = {"max_wal_size": "8GB", "checkpoint_timeout": "1d", "autovacuum": "off"}
COPY_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
COPY_TRAILER = b"\xff\xff"
BATCH_VALUES = 1 << 16


@functools.cache
def _server(kernel):
    return Server(SERVER_SETTINGS, environment={"SMOTE_KERNEL": kernel} if kernel else {})


@contextlib.contextmanager
def _open(host, kernel):
    if host == "postgres":
        with Postgres(_server(kernel)) as db:
            yield db
        return
    with (
        mock.patch.dict(os.environ, {"SMOTE_KERNEL": kernel} if kernel else {}),
        tempfile.TemporaryDirectory() as scratch,
        SQLite(Path(scratch, "bench.db")) as db,
    ):
        db.execute("PRAGMA synchronous = OFF")
        yield db


def databases(table=None, kernel=None):
    """Yields a connection to each host in turn, with `table` loaded as "source"."""
    for host in HOSTS:
        with _open(host, kernel) as db:
            if table is not None:
                fill(db, "source", table)
                if host == "postgres":
                    db.execute("VACUUM ANALYZE source")
            yield db


def _copy_record(width):
    field = [("size", ">i4"), ("value", ">f8")]
    return np.dtype([("fields", ">i2"), ("x", field, (width,)), ("size", ">i4"), ("label", ">i8")])


def _batches(table):
    size = BATCH_VALUES // len(table.types)
    return (slice(start, start + size) for start in range(0, len(table), size))


def _tuples(table):
    def batch(rows):
        numbers, labels = table.numbers[rows].T, table.labels[rows]
        if table.number_type == "text":
            numbers, labels = numbers.astype(str), labels.astype(str)
        elif not table.is_matrix:
            numbers = np.where(np.isnan(numbers), None, numbers)
        texts = [text[rows] for text in table.texts]
        return zip(*numbers.tolist(), *texts, labels.tolist(), strict=True)

    return itertools.chain.from_iterable(map(batch, _batches(table)))


def _copy_matrix(copy, table):
    copy.write(COPY_HEADER)
    for rows in _batches(table):
        records = np.empty(len(table.labels[rows]), _copy_record(table.numbers.shape[1]))
        records["fields"] = len(table.types)
        records["x"]["size"] = records["size"] = 8
        records["x"]["value"] = table.numbers[rows]
        records["label"] = table.labels[rows]
        copy.write(records.tobytes())
    copy.write(COPY_TRAILER)


def fill(db, name, table):
    """Creates a table, with executemany or binary COPY."""
    db.execute(f"CREATE TABLE {name} ({', '.join(map(' '.join, table.types.items()))})")
    if db.host == "sqlite":
        db.insert(name, _tuples(table))
        return
    with db.raw.cursor().copy(f"COPY {name} FROM STDIN (FORMAT binary)") as copy:
        if table.is_matrix and table.number_type == "float8":
            _copy_matrix(copy, table)
        else:
            copy.set_types(list(table.types.values()))
            for row in _tuples(table):
                copy.write_row(row)


def fetch(db, table):
    """Reads "source" into an array, with the label last."""
    if not table.is_matrix:
        cursor = db.raw.cursor(binary=True) if db.host == "postgres" else db.raw.cursor()
        return np.array(cursor.execute("SELECT * FROM source").fetchall(), dtype=object)
    width = table.numbers.shape[1]
    columns = "*"
    if table.number_type == "text":
        casts = [f"CAST(x{i} AS float8)" for i in range(width)]
        columns = ", ".join([*casts, "CAST(label AS int8)"])
    query = f"SELECT {columns} FROM source"
    if db.host == "sqlite":
        values = itertools.chain.from_iterable(db.raw.execute(query))
        return np.fromiter(values, float).reshape(-1, width + 1)
    with db.raw.cursor().copy(f"COPY ({query}) TO STDOUT (FORMAT binary)") as copy:
        data = memoryview(b"".join(copy))[len(COPY_HEADER) : -len(COPY_TRAILER)]
    records = np.frombuffer(data, _copy_record(width))
    return np.column_stack([records["x"]["value"], records["label"]])


def call(form, method, options):
    """A sampler's call on "source", in one of FORMS."""
    if form == "into":
        return f"smote_into('result', 'source', 'label', '{method}', '{json.dumps(options)}')"
    named = "".join(
        f", {name} => {quote_text(value) if isinstance(value, str) else value}"
        for name, value in options.items()
    )
    source = "NULL::source" if form == "typed" else "'source'"
    return f"{method}({source}, 'label'{named})"


def drop_result(db):
    db.execute("DROP TABLE IF EXISTS result")


def time_statement(db, sql):
    """Times a statement that creates "result". The timing's result is its count of rows."""
    timing = best_of(lambda: db.execute(sql), before=lambda: drop_result(db))
    timing.result = db.value("SELECT count(*) FROM result")
    return timing
