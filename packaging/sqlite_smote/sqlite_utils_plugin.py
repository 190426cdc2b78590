"""Loads smote into each connection that sqlite-utils opens."""

import sqlite3

from sqlite_utils import hookimpl

from . import load


@hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    load(conn)
