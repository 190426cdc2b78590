"""The real sqlite3 and psql shells. Each stops at the first error, and raises it."""

import subprocess

from .hosts import HostError
from .server import shared_server
from .settings import EXTENSION, SQLITE_SHELL, require_host


def _run(command, script, cwd):
    done = subprocess.run(command, input=script, cwd=cwd, capture_output=True, text=True)
    if done.returncode < 0:
        raise RuntimeError(f"{command[0]} died of signal {-done.returncode}: {done.stderr}")
    if done.returncode:
        raise HostError(done.stderr)
    return done.stdout


def sqlite_shell(script, database=":memory:", extension=EXTENSION, cwd=None):
    """Returns what the script prints."""
    require_host("sqlite")
    load = ["-cmd", f".load '{extension}'"] if extension else []
    command = [SQLITE_SHELL, "-batch", "-bail", "-init", "/dev/null", *load, str(database)]
    return _run(command, script, cwd)


def psql(script, database=None, server=None, cwd=None):
    """Returns what the script prints, in sqlite3's layout. The default database is a new one."""
    server = server or shared_server()
    options = ["-XAtq", "--set=ON_ERROR_STOP=1", database or server.create_database()]
    return _run(server.client("psql", *options), script, cwd)
