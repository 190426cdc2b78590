"""python -m bench [GROUP...]: runs benchmarks and prints Markdown.

A group is a module in this directory with a function run(). Its docstring is its heading, and
`BY_DEFAULT = False` makes it run only when named.
"""

import importlib
import importlib.metadata
import os
import re
import sqlite3
import sys
import time
import traceback
from pathlib import Path

from harness.server import pg_path

from .kit import report, timing
from .kit.neighbors import CORES
from .kit.tables import SCALE

GROUPS = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))


def describe_run():
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    peers = ", ".join(
        f"{name} {importlib.metadata.version(name)}"
        for name in ("imbalanced-learn", "scikit-learn", "faiss")
    )
    print(
        f"{CORES} cores of {cpu[1] if cpu else os.uname().machine}; "
        f"SQLite {sqlite3.sqlite_version}, {pg_path('version')}, neither syncing to disk; {peers}. "
        f"Times are seconds, the best of {timing.RUNS} runs; "
        f"one marked {timing.ONCE} took over {timing.LONG_RUN} s and ran once."
    )
    if SCALE != 1:
        print(f"\n**Rows are scaled by {SCALE}. The goals are set for full size.**")


def main(chosen):
    if unknown := set(chosen) - set(GROUPS):
        return f"no such group: {', '.join(unknown)}; there are {', '.join(GROUPS)}"
    sys.stdout.reconfigure(line_buffering=True)
    describe_run()
    for name in chosen or GROUPS:
        group = importlib.import_module(f"bench.{name}")
        if not chosen and not getattr(group, "BY_DEFAULT", True):
            print(f"\nLeft out for its length: `make bench ONLY={name}`.")
            continue
        print(f"\n## {group.__doc__.splitlines()[0].rstrip('.')}")
        start = time.monotonic()
        try:
            group.run()
        except Exception:
            report.tally["failed"] += 1
            traceback.print_exc()
        print(f"\n`make bench ONLY={name}` took {time.monotonic() - start:.0f} s.")
    print("\n{met} goals met, {missed} missed; {failed} cases failed.".format_map(report.tally))
    return report.tally["failed"] > 0


if __name__ == "__main__":
    sys.exit(main(" ".join(sys.argv[1:]).replace(",", " ").split()))
