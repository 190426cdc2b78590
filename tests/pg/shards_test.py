"""A source on three other servers, none of which has the extension."""

import atexit
import functools

from sharding import Cluster

from harness import equal, main, raises, test

ROWS = 60_000
SYNTHETIC = """SELECT data::text, base, neighbor, gap
FROM smote('{}', 'label', emit => 'synthetic', ratio => 0.05{})"""


@functools.cache
def cluster():
    made = Cluster(ROWS)
    atexit.register(made.close)
    return made


def share_moved(options="", db=None):
    """Of the table's size on disk, which is less than it takes to send."""
    local = cluster().db
    rows, moved = cluster().traffic(SYNTHETIC.format("sharded", options), db)
    assert rows
    equal(rows, local.rows(SYNTHETIC.format("whole", options)))
    return moved / local.value("SELECT pg_relation_size('whole')")


@test
def rows_equal_those_of_one_local_table():
    digest = (
        "SELECT count(*), sum(hashtext(r::text)) FROM {}(NULL::{}, 'label', filter => 'x0 < 0.2') r"
    )
    db = cluster().db
    for method in "smote", "adasyn", "random_undersample":
        equal(db.rows(digest.format(method, "sharded")), db.rows(digest.format(method, "whole")))


@test
def under_two_percent_of_the_table_crosses_the_wire():
    assert 0.005 < (share := share_moved()) < 0.02, share
    cluster().db.execute("ANALYZE sharded")  # statistics must not change the plans for the worse
    assert (share := share_moved()) < 0.02, share


@test
def a_filter_is_pushed_down():
    assert share_moved(", filter => 'x0 < 0.25'") < share_moved() / 2


@test
def a_filter_may_name_the_table_and_its_schema():
    db = cluster().db
    expected = db.rows(SYNTHETIC.format("whole", ", filter => 'x0 < 0.25'"))
    for name in "sharded", "public.sharded":
        equal(db.rows(SYNTHETIC.format("sharded", f", filter => '{name}.x0 < 0.25'")), expected)


@test
def counting_on_the_shards_passes_by_no_privilege_or_policy():
    db = cluster().db
    role = f"reader_of_{db.database}"
    db.execute(f"CREATE ROLE {role} LOGIN; GRANT SELECT ON part0, part1, part2 TO {role}")
    with db.another(user=role) as reader:
        with raises("permission denied for table sharded", "42501"):
            share_moved(db=reader)
        db.execute(f"GRANT SELECT ON sharded TO {role}")
        assert share_moved(db=reader) < 0.02

        db.execute(f"REVOKE SELECT ON part1 FROM {role}")
        assert share_moved(db=reader) > 0.02  # the parent still gives the right rows

        db.execute(f"""GRANT SELECT ON part1 TO {role};
                       ALTER TABLE sharded ENABLE ROW LEVEL SECURITY;
                       CREATE POLICY some_rows ON sharded USING (label = 'fraud' OR x0 < 0.5)""")
        allowed = SYNTHETIC.format("whole", ", filter => $$label = 'fraud' OR x0 < 0.5$$")
        equal(reader.rows(SYNTHETIC.format("sharded", "")), db.rows(allowed))


@test
def a_dying_shard_is_an_error():
    db, server, relay = cluster().db, cluster().servers[1], cluster().relays[1]
    for options in "{}", '{"emit": "synthetic"}', '{"emit": "synthetic", "filter": "x0 >= 0"}':
        relay.bytes = 0
        relay.on_traffic = lambda: relay.bytes > 10_000 and die(server)
        with raises("connection|server"):
            db.execute("SELECT smote_into('made', 'sharded', 'label', 'smote', ?)", options)
        assert not server.running
        equal(db.value("SELECT to_regclass('made')"), None)
        relay.on_traffic = lambda: None
        server.start()
    assert share_moved() < 0.02


def die(server):
    """What the shard had sent but the relay had not passed on is lost with it."""
    server.stop("immediate")
    raise ConnectionResetError


main()
