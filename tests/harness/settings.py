"""What the Makefile chose for this run."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SMOTE_BUILD", ROOT / "build"))
EXTENSION = BUILD / "smote.so"
WINDOWS_EXTENSION = BUILD / "libraries/win32-x64/smote.dll"
ON_WINDOWS = bool(os.environ.get("SMOTE_ON_WINDOWS"))  # the SQL suite runs that one, under Wine
STAGE = BUILD / "stage"  # holds the PostgreSQL extension, installed with DESTDIR
HOSTS = os.environ.get("SMOTE_HOSTS", "sqlite postgres").split()
PG_CONFIG = os.environ.get("SMOTE_PG_CONFIG", "pg_config")
SQLITE_PREFIX = os.environ.get("SMOTE_SQLITE")
SQLITE_SHELL = f"{SQLITE_PREFIX}/bin/sqlite3" if SQLITE_PREFIX else "sqlite3"
SANITIZED = bool(os.environ.get("SMOTE_PRELOAD"))  # ASan is in this process
IN_CI = os.environ.get("CI") == "true"

# The caller's libpq settings must not steer a test toward a real server.
for name in [name for name in os.environ if name.startswith("PG")]:
    del os.environ[name]


class Skip(Exception):
    """Ends a test as skipped, for the reason given."""


def require_host(host):
    if host not in HOSTS:
        raise Skip(f"{host} is not among this run's hosts")
