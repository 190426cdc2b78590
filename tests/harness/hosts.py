"""A connection to either host, behind one interface."""

import contextlib
import itertools
import re
import sqlite3

import psycopg
from psycopg.adapt import Loader
from psycopg.types.string import TextLoader

from .dialect import number_parameters, percent_parameters, quote_name, to_sqlite
from .server import shared_server
from .settings import EXTENSION, ON_WINDOWS, WINDOWS_EXTENSION, require_host
from .windows import WindowsConnection


class HostError(Exception):
    """An error from the database: its message, then any detail and hint."""

    def __init__(self, text, sqlstate=None):
        super().__init__(text)
        self.sqlstate = sqlstate


class Connection(contextlib.AbstractContextManager):
    """Commits each statement. `raw` is the driver's own connection."""

    def rows(self, sql, *parameters):
        """Runs one statement in PostgreSQL's spelling, with ? for parameters. Returns tuples."""
        with self._host_errors():
            return self._run(sql, parameters)

    execute = rows

    def column(self, sql, *parameters):
        return [value for (value,) in self.rows(sql, *parameters)]

    def value(self, sql, *parameters):
        (value,) = self.column(sql, *parameters)
        return value

    def load(self, table, columns, rows):
        """Creates `table (columns)` and fills it."""
        self.execute(f"CREATE TABLE {table} ({columns})")
        self.insert(table, rows)

    def insert(self, table, rows):
        with self._host_errors():
            self._insert(table, rows)

    def close(self):
        self.raw.close()

    def __exit__(self, *error):
        self.close()


class SQLite(Connection):
    host = "sqlite"

    def __init__(self, path=":memory:", extension=EXTENSION):
        require_host(self.host)
        self.raw = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._call_numbers = itertools.count(1)
        if extension:
            self.raw.enable_load_extension(True)
            self.raw.load_extension(str(extension))

    def set(self, setting, value):
        self.execute("SELECT smote_config(?, ?)", setting, value)

    @contextlib.contextmanager
    def _host_errors(self):
        try:
            yield
        except (sqlite3.Error, MemoryError) as error:
            raise HostError(str(error) or "out of memory") from None

    def argument_names(self, function):
        query = "SELECT name FROM pragma_table_xinfo(?) WHERE hidden = 1 ORDER BY cid"
        return [name for (name,) in self.raw.execute(query, [function])]

    def _run(self, sql, parameters):
        with contextlib.ExitStack() as afterwards:

            def virtual_table(call):
                name = f"temp.call_{next(self._call_numbers)}"
                self.raw.execute(f"CREATE VIRTUAL TABLE {name} USING {call}")
                if not re.match(r"(?i)\s*CREATE\s+TEMP\w*\s+VIEW", sql):
                    afterwards.callback(self.raw.execute, f"DROP TABLE IF EXISTS {name}")
                return name

            numbered = number_parameters(sql) if parameters else sql
            statement = to_sqlite(numbered, self.argument_names, virtual_table)
            return self.raw.execute(statement, parameters).fetchall()

    def _insert(self, table, rows):
        width = len(self.raw.execute(f"SELECT * FROM {table} LIMIT 0").description)
        self.raw.execute("SAVEPOINT filling")
        try:
            self.raw.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * width)})", rows)
        finally:
            self.raw.execute("RELEASE filling")


class WindowsSQLite(SQLite):
    def __init__(self):
        self.raw = WindowsConnection(WINDOWS_EXTENSION)
        self._call_numbers = itertools.count(1)


class _NumericLoader(Loader):
    def load(self, data):
        text = bytes(data)
        return int(text) if text.lstrip(b"-").isdigit() else float(text)


class Postgres(Connection):
    """Connects to `database`, or to a new one. Further options are libpq's, such as `user`."""

    host = "postgres"
    _SPELLED_AS_TEXT = "json jsonb date time timetz timestamp timestamptz interval uuid"

    def __init__(self, server=None, database=None, **options):
        self.server = server or shared_server()
        self._owns_database = database is None
        self.database = database or self.server.create_database()
        self.raw = self.server.open(self.database, **options)
        self.notices = []
        self.raw.add_notice_handler(lambda notice: self.notices.append(notice.message_primary))
        # Values come back as they would from SQLite.
        self.raw.adapters.register_loader("numeric", _NumericLoader)
        for name in self._SPELLED_AS_TEXT.split():
            self.raw.adapters.register_loader(name, TextLoader)

    def set(self, setting, value):
        self.execute("SELECT set_config(?, ?, false)", f"smote.{setting}", str(value))

    def another(self, **options):
        """A second connection to the same database."""
        return Postgres(self.server, self.database, **options)

    def close(self):
        super().close()
        if self._owns_database and self.server.running:
            with self.server.open("postgres") as admin:
                admin.execute(f"DROP DATABASE IF EXISTS {quote_name(self.database)} WITH (FORCE)")

    @contextlib.contextmanager
    def _host_errors(self):
        try:
            yield
        except psycopg.Error as error:
            if not error.sqlstate:
                raise HostError(f"{error}\n{self.server.log()[-1000:]}", "08006") from None
            parts = error.diag.message_primary, error.diag.message_detail, error.diag.message_hint
            raise HostError("\n".join(filter(None, parts)), error.sqlstate) from None

    def _run(self, sql, parameters):
        statement = percent_parameters(sql) if parameters else sql
        cursor = self.raw.execute(statement, parameters or None, prepare=False)
        return cursor.fetchall() if cursor.description is not None else []

    def _insert(self, table, rows):
        with self.raw.cursor().copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def connect(host):
    """A connection to an empty database with the extension in it."""
    return {"sqlite": WindowsSQLite if ON_WINDOWS else SQLite, "postgres": Postgres}[host]()
