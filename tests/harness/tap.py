"""Collects test functions and reports them as TAP."""

import contextlib
import re
import sys
import traceback

from .hosts import HostError, connect
from .settings import HOSTS, Skip

_tests = []


def add_test(name, function, *arguments):
    _tests.append((name, function, arguments))


def test(function):
    """Marks a test that takes no arguments. Its name, with spaces, is the test's."""
    add_test(_title(function), function)
    return function


def _title(function):
    return function.__name__.replace("_", " ")


def _on(*hosts):
    def run(function, host):
        with connect(host) as db:
            function(db)

    def mark(function):
        for host in hosts:
            if host in HOSTS:
                add_test(f"{_title(function)} ({host})", run, function, host)
        return function

    return mark


# Each marks a test that takes a connection to an empty database.
on_sqlite = _on("sqlite")
on_postgres = _on("postgres")
on_both = _on("sqlite", "postgres")


def equal(got, expected):
    assert got == expected, f"\n     got: {got!r:.2000}\nexpected: {expected!r:.2000}"


@contextlib.contextmanager
def raises(pattern, sqlstate=None):
    """The block must fail in the database. The SQLSTATE is checked where the host has one."""
    try:
        yield
    except HostError as error:
        assert re.search(pattern, str(error), re.DOTALL), f"/{pattern}/ is not in: {error}"
        if sqlstate and error.sqlstate:
            assert error.sqlstate == sqlstate, f"SQLSTATE {error.sqlstate}, not {sqlstate}: {error}"
    else:
        raise AssertionError(f"no error, where /{pattern}/ was expected")


def main(explain=traceback.format_exc):
    """Runs the tests in order, and exits."""
    if not _tests and len(HOSTS) > 1:
        sys.exit("this file has no tests")
    print(f"1..{len(_tests)}" if _tests else "1..0 # SKIP for the other host", flush=True)
    failed = False
    for number, (name, function, arguments) in enumerate(_tests, 1):
        line = f"{number} - " + name.replace("#", r"\#")
        try:
            function(*arguments)
        except Skip as reason:
            print(f"ok {line} # SKIP {reason}", flush=True)
        except Exception:
            failed = True
            print(f"not ok {line}", flush=True)
            report = f"Failed: {name}\n{explain()}".rstrip()
            print("\n" + re.sub("(?m)^", "# ", report), file=sys.stderr, flush=True)
        else:
            print(f"ok {line}", flush=True)
    sys.exit(failed)
