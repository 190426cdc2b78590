"""python -m harness.sql_file HOST FILE: runs a file of the SQL suite and prints TAP."""

import dataclasses
import re
import sqlite3
import sys
from pathlib import Path

from . import tap
from .data import load_shared
from .dialect import tokenize
from .hosts import connect
from .settings import Skip

DIRECTIVE = re.compile(r"--(>|!| test:| load:| only:) ?(.*)")
LOAD = re.compile(r"(\w+)( text)?(?: as (\w+))?")
ERROR = re.compile(r"([0-9][0-9A-Z]{4}|[A-Z]{1,2}[0-9]{3,4}) (.+)")
NO_ROWS = "(no rows)"


@dataclasses.dataclass
class Step:
    line: int
    sql: str = ""
    load: str = ""
    only: str = ""
    rows: list = dataclasses.field(default_factory=list)
    error: str = ""


def parse(text):
    """Returns (name, steps) pairs. Steps before the first test make one named "set-up"."""
    tests = [("set-up", [])]
    line, sql, only = 1, "", ""
    for token in tokenize(text):
        steps = tests[-1][1]
        if directive := DIRECTIVE.match(token):
            kind, value = directive[1].strip(), directive[2].rstrip()
            if sql or (kind in ">!" and not steps):
                raise ValueError(f"line {line}: {token} must follow a finished statement")
            if kind == ">":
                steps[-1].rows.append(value)
            elif kind == "!":
                steps[-1].error = value
            elif kind == "test:":
                tests.append((value, []))
            elif kind == "load:":
                steps.append(Step(line, load=value))
            elif value in ("sqlite", "postgres"):
                only = value
            else:
                raise ValueError(f"line {line}: the hosts are sqlite and postgres")
        elif sql or not (token.isspace() or token.startswith(("--", "/*"))):
            sql += token
            if token == ";" and _is_complete(sql):
                steps.append(Step(line - sql.count("\n"), sql=sql, only=only))
                sql = only = ""
        line += token.count("\n")
    if sql:
        raise ValueError("the last statement lacks its semicolon")
    for name, steps in tests[1:]:
        if not any(step.rows or step.error for step in steps):
            raise ValueError(f'the test "{name}" expects nothing')
    return [(name, steps) for name, steps in tests if steps]


def _is_complete(sql):
    """The body of a trigger in SQLite has semicolons of its own."""
    is_trigger = re.match(r"(?is)CREATE\s+(TEMP\w*\s+)?TRIGGER.*\bBEGIN\b", sql)
    return not is_trigger or sqlite3.complete_statement(sql)


def show(value):
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, float):
        return f"{value + 0.0:.15g}"
    if isinstance(value, bytes):
        return "\\x" + value.hex()
    return str(value)


def run_step(db, step):
    if step.load:
        name, as_text, table = LOAD.fullmatch(step.load).groups()
        load_shared(db, name, table, typed=not as_text)
    elif step.error:
        coded = ERROR.fullmatch(step.error)
        with tap.raises(*((coded[2], coded[1]) if coded else (step.error,))):
            db.execute(step.sql)
    else:
        got = [" | ".join(map(show, row)).rstrip() for row in db.rows(step.sql)] or [NO_ROWS]
        if step.rows and got != step.rows:
            listing = ["expected", *map("--> {}".format, step.rows)]
            listing += ["but got", *map("--> {}".format, got[:40])]
            raise AssertionError("\n".join(listing))


def main(host, path):
    skips = []

    def run_test(db, steps):
        # Later tests may need the table that could not be loaded.
        if skips:
            raise skips[0]
        steps = [step for step in steps if step.only in ("", host)]
        if not steps:
            raise Skip("for the other host")
        for step in steps:
            try:
                run_step(db, step)
            except Skip as skip:
                skips.append(skip)
                raise
            except Exception as error:
                raise AssertionError(f"{path}:{step.line}, on {host}: {error}") from None

    with connect(host) as db:
        for name, steps in parse(Path(path).read_text(encoding="utf-8")):
            tap.add_test(name, run_test, db, steps)
        tap.main(explain=lambda: str(sys.exc_info()[1]))


if __name__ == "__main__":
    main(*sys.argv[1:])
