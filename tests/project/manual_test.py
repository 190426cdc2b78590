"""Runs the SQL of the README, the manual and the examples in the real shells."""

import re
import tempfile
from pathlib import Path

from harness import (
    EXTENSION,
    ROOT,
    HostError,
    Skip,
    add_test,
    equal,
    main,
    psql,
    shared_server,
    sqlite_shell,
    test,
)

BLOCK = re.compile(r"^ *(?:```sql\b(.*?)\n(.*?)^ *```|<!-- sql\b(.*?)\n(.*?)-->)", re.M | re.S)
HOSTS = ["sqlite", "postgres"]


def run_in_shell(host, script):
    """Works in a scratch directory that looks like a built checkout."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "build").mkdir()
        Path(scratch, "build", EXTENSION.name).symlink_to(EXTENSION)
        Path(scratch, "sql").symlink_to(ROOT / "sql")
        if host == "sqlite":
            return sqlite_shell(script, cwd=scratch)
        creates_it = re.search(r"(?i)CREATE EXTENSION smote\b", script)
        return psql(script, shared_server().create_database(extension=not creates_it), cwd=scratch)


def must_fail(host, script):
    try:
        run_in_shell(host, script)
    except HostError:
        return
    raise AssertionError("the block is marked `error`, but it ran")


def untested():
    raise Skip("marked untested")


def blocks(text):
    """Each SQL block's line, marks and text."""
    for block in BLOCK.finditer(text):
        marks, sql = (part for part in block.groups() if part is not None)
        yield text.count("\n", 0, block.start()) + 1, set(marks.split()), sql


def add_page(page, host):
    text = page.read_text(encoding="utf-8")
    name = page.relative_to(ROOT)
    script = ""
    for line, marks, sql in blocks(text):
        assert marks <= {*HOSTS, "error", "untested"}, f"{name}:{line} has an unknown mark"
        if marks.intersection(HOSTS) and host not in marks:
            continue
        if "untested" in marks:
            add_test(f"{name}:{line} ({host})", untested)
        elif "error" in marks:
            add_test(f"{name}:{line} fails ({host})", must_fail, host, script + sql)
        else:
            # With the padding, a shell's error gives the line in the page.
            script += "\n" * (line - script.count("\n")) + sql
    if script:
        add_test(f"{name} ({host})", run_in_shell, host, script)


@test
def the_readme_shows_what_its_statements_print():
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    script = "".join(sql for _, marks, sql in blocks(text) if "postgres" not in marks)
    printed = [line.split() for line in run_in_shell("sqlite", script).splitlines()]
    shown = "".join(re.findall(r"(?ms)^```text\n(.*?)^```", text)).splitlines()
    assert shown
    equal([line for line in shown if line.split() not in printed], [])


for host in HOSTS:
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        add_page(page, host)
    for example in sorted(ROOT.glob("sql/examples/*.sql")):
        if example.name != "demo.sql":  # it takes parameters, and demo_test.py runs it
            add_test(f"{example.name} ({host})", run_in_shell, host, example.read_text("utf-8"))

main()
