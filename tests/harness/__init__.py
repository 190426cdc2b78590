"""What Python tests import; docs/testing.md is the guide."""

from .data import ALL_LABELS, SHARED_LABELS, load_shared, read_shared, shared_path
from .hosts import Connection, HostError, Postgres, SQLite, WindowsSQLite, connect
from .server import Server, shared_server
from .settings import BUILD, EXTENSION, HOSTS, ROOT, SANITIZED, Skip
from .shells import psql, sqlite_shell
from .tap import add_test, equal, main, on_both, on_postgres, on_sqlite, raises, test

__all__ = [
    "ALL_LABELS",
    "BUILD",
    "EXTENSION",
    "HOSTS",
    "ROOT",
    "SANITIZED",
    "SHARED_LABELS",
    "Connection",
    "HostError",
    "Postgres",
    "SQLite",
    "Server",
    "Skip",
    "WindowsSQLite",
    "add_test",
    "connect",
    "equal",
    "load_shared",
    "main",
    "on_both",
    "on_postgres",
    "on_sqlite",
    "psql",
    "raises",
    "read_shared",
    "shared_path",
    "shared_server",
    "sqlite_shell",
    "test",
]
