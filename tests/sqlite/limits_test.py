"""Input past a limit is refused, by a shell that is killed if it takes much memory or time."""

import resource
import subprocess

from sources import CREATE_SOURCE

from harness import EXTENSION, SANITIZED, add_test, main
from harness.settings import SQLITE_SHELL

PROCESSOR_SECONDS = 60 if SANITIZED else 10
BYTES = 256 << 20


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))
    resource.setrlimit(resource.RLIMIT_FSIZE, (BYTES, BYTES))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES))


def refuses(script, error):
    shell = [SQLITE_SHELL, "-init", "/dev/null", "-cmd", f".load '{EXTENSION}'"]
    setup = f"{CREATE_SOURCE} SELECT smote_config('threads', 2);"
    done = subprocess.run(
        shell,
        input=f"{setup}\n{script};\nSELECT 'then', count(*) FROM smote('t', 'label');",
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    assert error in done.stderr, f"exit status {done.returncode}: {done.stderr}"
    assert done.stdout.endswith("then|20\n"), done.stdout


def view(columns, rows=-1):
    """Endless, unless `rows` is given."""
    return f"""CREATE VIEW v AS WITH RECURSIVE series(i) AS
        (SELECT 1 UNION ALL SELECT i + 1 FROM series LIMIT {rows}) SELECT {columns} FROM series;"""


READ_VIEW = "SELECT count(*) FROM smote('v', 'label')"
SMALL_MEMORY = "SELECT smote_config('memory_limit', '16MB');"
LIMITS = {
    "neighbours": ("SELECT * FROM smote('t', 'label', 1001)", "from 1 to 1000"),
    "classes": (view("i AS x, i AS label") + READ_VIEW, "limit of 10000 classes"),
    "classes under a collation": (
        view("i AS x, ('c' || i) COLLATE NOCASE AS label", 15000) + READ_VIEW,
        "limit of 10000 classes",
    ),
    "rows made": (
        """SELECT smote_into('b', 't', 'label', 'smote', '{"counts": {"b": 2e9}}')""",
        "limit of 1000000000",
    ),
    "entries in an option": (
        view("i", 50000) + "SELECT * FROM smote('t', 'label') "
        "WHERE counts = (SELECT json_group_object('c' || i, 1) FROM v)",
        "limit of 40000 entries",
    ),
    "memory, while reading an endless source": (
        SMALL_MEMORY + view("i * 0.5 AS x, i % 9 = 0 AS label") + READ_VIEW,
        "memory limit of 16 MB while reading rows",
    ),
    "memory, for the neighbours": (
        SMALL_MEMORY
        + view("i * 0.5 AS x, i % 3 = 0 AS label", 30000)
        + "SELECT count(*) FROM smote('v', 'label', 1000)",
        "memory limit of 16 MB",
    ),
    "memory, for rows made and then cleaned": (
        SMALL_MEMORY + """SELECT * FROM smote_enn('t', 'label') WHERE counts = '{"b": 9e8}'""",
        "memory limit of 16 MB",
    ),
    "memory, for calls that are open at once": (
        SMALL_MEMORY
        + view("i * 0.5 AS x, i % 9 = 0 AS label", 100000)
        + "SELECT 1 FROM "
        + ", ".join(["smote('v', 'label')"] * 20)
        + " LIMIT 1",
        "other open calls on this connection hold",
    ),
    "a filter of a million quotes": (
        "SELECT * FROM smote('t', 'label') WHERE filter = printf('%.1000000c', '[')",
        "filter is not a valid condition",
    ),
}

for name, case in LIMITS.items():
    add_test(name, refuses, *case)

main()
