"""A table whose partitions are on other servers, each behind a relay that counts bytes."""

import contextlib
import select
import shutil
import socket
import tempfile
import threading
from pathlib import Path

from harness import Postgres, Server

SOCKET = ".s.PGSQL.5432"
SHARDS = 3
FEATURES = [f"x{i}" for i in range(16)]
COLUMNS = f"id bigint, {', '.join(f'{x} float8' for x in FEATURES)}, channel channel, label text"
CHANNEL = "CREATE TYPE channel AS ENUM ('web', 'shop', 'phone')"


class Relay:
    """Stands between two Unix sockets. `on_traffic` is called after each piece."""

    def __init__(self, server):
        self.target = str(server.socket / SOCKET)
        self.directory = Path(tempfile.mkdtemp(prefix="smote-relay-"))
        self.bytes = 0
        self.on_traffic = lambda: None
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(str(self.directory / SOCKET))
        self.listener.listen()
        if (owner := server.directory.stat()).st_uid != self.directory.stat().st_uid:
            for path in self.directory, self.directory / SOCKET:
                shutil.chown(path, owner.st_uid)
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while client := self.listener.accept()[0]:
                threading.Thread(target=self._carry, args=[client], daemon=True).start()

    def _carry(self, client):
        with contextlib.suppress(OSError), client, socket.socket(socket.AF_UNIX) as server:
            server.connect(self.target)
            opposite = {client: server, server: client}
            while piece := (ready := select.select(list(opposite), [], [])[0][0]).recv(1 << 16):
                self.bytes += len(piece)
                self.on_traffic()
                opposite[ready].sendall(piece)

    def close(self):
        self.listener.close()
        shutil.rmtree(self.directory)


class Cluster(contextlib.ExitStack):
    """`db` has the table twice: as `whole`, and as `sharded`. One row in 200 is a fraud."""

    def __init__(self, rows):
        super().__init__()
        self.db = self.enter_context(Postgres())
        self.servers = [self.enter_context(Server(stage=None)) for _ in range(SHARDS)]
        self.relays = [Relay(server) for server in self.servers]
        self.db.execute(f"""
            CREATE EXTENSION postgres_fdw; {CHANNEL};
            CREATE TABLE whole ({COLUMNS});
            CREATE TABLE sharded ({COLUMNS}) PARTITION BY HASH (id);
            SELECT setseed(0);
            INSERT INTO whole SELECT i, {", ".join("random()" for _ in FEATURES)},
                (enum_range(NULL::channel))[i % 3 + 1],
                CASE WHEN i % 200 = 0 THEN 'fraud' ELSE 'fine' END
            FROM generate_series(1, {rows}) i""")
        for number, relay in enumerate(self.relays):
            self.callback(relay.close)
            self._add_shard(number, relay)

    def _add_shard(self, number, relay):
        self.db.execute(f"""
            CREATE SERVER shard{number} FOREIGN DATA WRAPPER postgres_fdw OPTIONS
                (host '{relay.directory}', dbname 'postgres', fetch_size '10000',
                 async_capable 'true');
            CREATE USER MAPPING FOR PUBLIC SERVER shard{number}
                OPTIONS (user 'postgres', password_required 'false');
            CREATE FOREIGN TABLE part{number} PARTITION OF sharded
                FOR VALUES WITH (MODULUS {SHARDS}, REMAINDER {number})
                SERVER shard{number} OPTIONS (table_name 'part')""")
        own = f"satisfies_hash_partition('sharded'::regclass, {SHARDS}, {number}, id)"
        with self.servers[number].open("postgres") as shard:
            shard.execute(f"{CHANNEL}; CREATE TABLE part ({COLUMNS})")
            with (
                self.db.raw.cursor().copy(
                    f"COPY (SELECT * FROM whole WHERE {own}) TO STDOUT (FORMAT binary)"
                ) as rows,
                shard.cursor().copy("COPY part FROM STDIN (FORMAT binary)") as copy,
            ):
                copy.write(b"".join(rows))
            shard.execute("CREATE INDEX ON part (label); ANALYZE part")

    def traffic(self, sql, db=None):
        """The statement's rows, and the bytes that crossed the wire in both directions."""
        before = sum(relay.bytes for relay in self.relays)
        rows = (db or self.db).rows(sql)
        return rows, sum(relay.bytes for relay in self.relays) - before
