"""Throwaway PostgreSQL servers, each on a private socket.

PostgreSQL finds its libraries and scripts relative to its own binary. So a server runs a copy of
that binary in a scratch tree, which holds our extension and links to the rest of the installation.
"""

import atexit
import contextlib
import functools
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg

from .dialect import quote_text
from .settings import PG_CONFIG, STAGE, require_host

SUPERUSER = "postgres"
SETTINGS = {"listen_addresses": "", "fsync": "off", "timezone": "UTC", "max_connections": "60"}
EXTENSION_DIRECTORIES = "sharedir", "pkglibdir"
STOP_SIGNALS = {"fast": signal.SIGINT, "immediate": signal.SIGQUIT}


@functools.cache
def pg_path(kind):
    """One of pg_config's directories, such as "bindir"."""
    return Path(subprocess.check_output([PG_CONFIG, f"--{kind}"], text=True).strip())


def _account():
    """Arguments for subprocess. PostgreSQL will not run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _link_missing(source, target):
    target.mkdir(parents=True, exist_ok=True)
    for entry in source.iterdir():
        twin = target / entry.name
        if not os.path.lexists(twin):
            twin.symlink_to(entry)
        elif twin.is_dir() and not twin.is_symlink():
            _link_missing(entry, twin)


class ServerAddress:
    """What a client needs of a server, which another process may own."""

    running = True

    def __init__(self, directory):
        self.directory = self.socket = Path(directory)

    def open(self, database, user=SUPERUSER, **options):
        """A bare psycopg connection."""
        return psycopg.connect(
            host=str(self.socket), dbname=database, user=user, autocommit=True, **options
        )

    def create_database(self, options="", extension=True):
        """Returns its name. `options` end the CREATE DATABASE statement."""
        name = f"test_{uuid.uuid4().hex[:12]}"
        with self.open("postgres") as admin:
            admin.execute(f"CREATE DATABASE {name} TEMPLATE template0 {options}")
        if extension:
            with self.open(name) as connection:
                connection.execute("CREATE EXTENSION smote")
        return name

    def client(self, program, *arguments):
        """The command line of one of PostgreSQL's client programs, aimed at this server."""
        return [str(pg_path("bindir") / program), f"-h{self.socket}", f"-U{SUPERUSER}", *arguments]

    def log(self):
        return (self.directory / "log").read_text(errors="replace")


class Server(ServerAddress, contextlib.AbstractContextManager):
    """Starts at once. `stage` is a DESTDIR that holds the extension, or None for a bare server."""

    def __init__(self, settings=None, stage=STAGE, standby_of=None, environment=None):
        require_host("postgres")
        super().__init__(tempfile.mkdtemp(prefix="smote-pg-"))
        self.data = self.directory / "data"
        self.process = None
        self._environment = os.environ | (environment or {})
        atexit.register(self.close)
        self._install(stage)
        self._make_cluster(standby_of)
        chosen = SETTINGS | {"unix_socket_directories": self.socket} | (settings or {})
        with open(self.data / "postgresql.conf", "a") as file:
            file.writelines(f"{name} = {quote_text(str(v))}\n" for name, v in chosen.items())
        self.start()

    def installed(self, kind):
        """This server's own copy of one of pg_config's directories."""
        return self.directory / "root" / pg_path(kind).relative_to("/")

    def _install(self, stage):
        if stage:
            shutil.copytree(stage, self.directory / "root")
        self._copy_binary()
        (self.installed("sharedir") / "extension").mkdir(parents=True, exist_ok=True)
        if account := _account():
            for path in [self.directory, *self.directory.rglob("*")]:
                os.chown(path, account["user"], account["group"])
        for kind in EXTENSION_DIRECTORIES:
            _link_missing(pg_path(kind), self.installed(kind))

    def _copy_binary(self):
        # conda's builds ignore where they are. They pad their built-in paths, to be overwritten.
        binary = (pg_path("bindir") / "postgres").read_bytes()
        for kind in EXTENSION_DIRECTORIES:
            path = bytes(self.installed(kind)) + b"\0"
            binary = binary.replace(bytes(pg_path(kind)).ljust(len(path), b"\0"), path)
        copy = self.installed("bindir") / "postgres"
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(binary)
        copy.chmod(0o755)

    def _make_cluster(self, primary):
        if primary:
            command = primary.client("pg_basebackup", "--write-recovery-conf", "--checkpoint=fast")
        else:
            command = [pg_path("bindir") / "initdb", f"-U{SUPERUSER}", "--auth=trust"]
            command += ["--encoding=UTF8", "--locale=C"]
        subprocess.run(
            [*command, "--no-sync", "-D", self.data],
            check=True,
            stdout=subprocess.DEVNULL,
            cwd=self.directory,
            **_account(),
        )

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def start(self):
        with open(self.directory / "log", "a") as log:
            self.process = subprocess.Popen(
                [self.installed("bindir") / "postgres", "-D", self.data],
                stdout=log,
                stderr=log,
                cwd=self.directory,
                env=self._environment,
                **_account(),
            )
        self.wait_until_ready()

    def wait_until_ready(self):
        deadline = time.monotonic() + 60
        while self.running and time.monotonic() < deadline:
            with contextlib.suppress(psycopg.OperationalError), self.open("postgres"):
                return
            time.sleep(0.02)
        raise RuntimeError(f"the server did not start:\n{self.log()}")

    def stop(self, mode="fast"):
        """The mode "immediate" is as a crash."""
        if self.running:
            self.process.send_signal(STOP_SIGNALS[mode])
            self.process.wait()

    def close(self):
        self.stop("immediate")
        shutil.rmtree(self.directory, ignore_errors=True)

    def __exit__(self, *error):
        self.close()


@functools.cache
def shared_server():
    """The server that the runner started for all test files, or else one for this process."""
    require_host("postgres")
    directory = os.environ.get("SMOTE_SERVER")
    return ServerAddress(directory) if directory else Server()
