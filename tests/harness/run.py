"""python -m harness.run [--verbose] RUN...: runs prove and pg_prove around a throwaway server."""

import fnmatch
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from .server import SUPERUSER, Server, pg_path
from .settings import HOSTS, ROOT, SQLITE_SHELL


def lend_pgtap(server):
    """pgTAP is plain SQL, so Debian's serves an installation that has none."""
    extensions = server.installed("sharedir") / "extension"
    if not (extensions / "pgtap.control").exists():
        control = max(Path("/usr/share/postgresql").glob("*/extension/pgtap.control"))
        for file in control.parent.glob("pgtap*"):
            shutil.copy(file, extensions)


def pg_prove(server, options, files):
    lend_pgtap(server)
    database = server.create_database()
    with server.open(database) as connection:
        connection.execute("CREATE EXTENSION pgtap")
    command = ["pg_prove", "--norc", "--psql-bin", pg_path("bindir") / "psql"]
    command += ["--host", server.socket, "--username", SUPERUSER, "--dbname", database]
    return subprocess.call([*command, *options, *files])


def prove(options, runs):
    jobs = 1 if options else len(os.sched_getaffinity(0))
    command = ["prove", "--norc", "--timer", "--directives", f"--jobs={jobs}"]
    return subprocess.call([*command, "--exec", "tests/harness/launch.sh", *options, *runs])


def main(arguments):
    options = [argument for argument in arguments if argument.startswith("--")]
    pgtap_files = fnmatch.filter(arguments, "tests/pg/*.sql")
    runs = [argument for argument in arguments if argument not in options + pgtap_files]
    if not runs + pgtap_files:
        return "there are no tests to run"

    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))  # so the server is stopped
    os.chdir(ROOT)
    os.environ["SMOTE_PYTHON"] = sys.executable
    if "sqlite" in HOSTS:
        version = subprocess.check_output([SQLITE_SHELL, "-version"], text=True).split()[0]
        print("SQLite", version, flush=True)
    if "postgres" in HOSTS:
        server = Server()
        os.environ["SMOTE_SERVER"] = str(server.directory)
        print(pg_path("version"), flush=True)

    failures = [
        runs and prove(options, runs),
        pgtap_files and pg_prove(server, options, pgtap_files),
    ]
    return any(failures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
