"""What takes more than one transaction to show: installing, dumps, standbys, encodings, leaks."""

import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from watching import pid_of, wait_until

from harness import (
    Postgres,
    Server,
    add_test,
    equal,
    main,
    on_postgres,
    raises,
    shared_server,
    test,
)

TABLE = """CREATE TABLE t AS
SELECT i AS id, sqrt(i) AS x, i::numeric AS n, ARRAY[i, 1] AS a, 'w' || i % 3 AS w, i <= 4 AS label
FROM generate_series(1, 12) i"""


@on_postgres
def a_call_can_be_the_first_statement(db):
    db.execute(TABLE)
    for source in "'t'", "'t'::regclass", "NULL::t":
        with db.another() as fresh:
            equal(len(fresh.rows(f"SELECT * FROM smote({source},'label',k=>5)")), 16)


@on_postgres
def every_function_has_a_comment_and_no_rights_of_its_own(db):
    functions = db.rows("""
        SELECT p.oid::regprocedure::text, obj_description(p.oid, 'pg_proc'), prosecdef
        FROM pg_proc p JOIN pg_depend ON objid = p.oid AND deptype = 'e'
        JOIN pg_extension e ON e.oid = refobjid AND extname = 'smote'""")
    assert functions
    equal([name for name, comment, definer in functions if definer or not comment], [])


@on_postgres
def the_extension_is_trusted_and_relocatable(db):
    owner = f"owner_of_{db.database}"
    db.execute(f"""DROP EXTENSION smote; CREATE ROLE {owner} LOGIN;
                   GRANT CREATE ON DATABASE {db.database} TO {owner}""")
    with db.another(user=owner) as user:
        user.execute(f"CREATE SCHEMA {owner}; CREATE SCHEMA first; CREATE SCHEMA second; {TABLE}")
        user.execute("CREATE EXTENSION smote SCHEMA first")
        equal(user.value("SELECT first.smote_into('a', 't', 'label')"), 16)
        db.execute("ALTER EXTENSION smote SET SCHEMA second")
        equal(user.value("SELECT second.smote_into('b', 't', 'label')"), 16)
        user.execute("DROP EXTENSION smote")


@on_postgres
def only_a_superuser_raises_the_limits(db):
    user = f"user_of_{db.database}"
    db.execute(f"""CREATE ROLE {user} LOGIN; ALTER ROLE {user} SET smote.memory_limit = '1MB';
                   CREATE VIEW big AS SELECT random() AS x, i % 3 = 0 AS label
                   FROM generate_series(1, 100000) i; GRANT SELECT ON big TO {user}""")
    call = "SELECT count(*) FROM smote('big', 'label')"
    with db.another(user=user) as limited:
        limited.execute("SET smote.memory_limit = '1GB'")  # the library is not loaded yet
        with raises("memory limit of 1 MB", "53400"):
            limited.execute(call)
        for setting in "memory_limit", "threads":
            with raises("permission denied", "42501"):
                limited.set(setting, 100)
    equal(db.value(call), 133334)


@on_postgres
def views_survive_dump_and_restore(db):
    db.execute(f"""{TABLE};
        CREATE VIEW by_name AS SELECT data::text FROM smote('t', 'label', k => 2);
        CREATE VIEW by_oid AS SELECT data::text FROM adasyn('t'::regclass, 'label');
        CREATE VIEW typed AS SELECT * FROM smote(NULL::t, 'label', filter => 'x > 1');
        CREATE VIEW report AS SELECT * FROM smote_classes('t', 'label');
        CREATE MATERIALIZED VIEW stored AS SELECT * FROM smote(NULL::t, 'label');
        CREATE MATERIALIZED VIEW counted AS SELECT * FROM smote_classes('t'::regclass, 'label');
        ALTER TABLE t ADD PRIMARY KEY (n);
        SELECT smote_into('made', 't', 'label');
        REFRESH MATERIALIZED VIEW stored;
        CREATE VIEW roles AS SELECT * FROM smote_columns('made', 'label')""")
    dump = subprocess.check_output(db.server.client("pg_dump", "-Fc", db.database))
    name = db.server.create_database(extension=False)
    subprocess.run(db.server.client("pg_restore", "-e", "-d", name), input=dump, check=True)
    with Postgres(db.server, name) as restored:
        for view in "by_name", "by_oid", "typed", "report", "stored", "counted", "roles":
            equal(restored.rows(f"TABLE {view}"), db.rows(f"TABLE {view}"))


@on_postgres
def a_name_that_the_search_path_hides_is_told_of_regclass(db):
    db.execute(f"""{TABLE}; CREATE VIEW by_name AS SELECT * FROM smote_classes('t', 'label');
                   SET search_path = ''""")
    with raises("no such table.*::regclass", "42P01"):
        db.execute("TABLE public.by_name")


@on_postgres
def a_filter_leaves_the_progress_of_a_copy(db):
    db.execute(TABLE)
    query = """COPY (SELECT (SELECT count(*) FROM pg_stat_progress_copy
                             WHERE pid = pg_backend_pid() AND command = 'COPY TO' AND x > 0)
                     FROM smote(NULL::t, 'label', filter => 'x > 0') LIMIT 1) TO STDOUT"""
    with db.raw.cursor().copy(query) as copy:
        equal(list(copy.rows()), [("1",)])


@test
def a_standby_resamples_but_does_not_write():
    with Server() as primary, Postgres(primary) as db:
        db.execute(TABLE)
        with Server(standby_of=primary) as standby, Postgres(standby, db.database) as replica:
            assert replica.value("SELECT pg_is_in_recovery()")
            for options in "", ", filter => 'x > 1'", ", emit => 'synthetic'":
                call = f"SELECT * FROM smote(NULL::t, 'label'{options})"
                equal(replica.rows(call), db.rows(call))
            with raises("read-only transaction", "25006"):
                replica.execute("SELECT smote_into('made', 't', 'label')")
            db.execute("SELECT smote_into('made', 't', 'label')")
            wait_until(lambda: replica.value("SELECT to_regclass('made')"))
            equal(replica.rows("TABLE made"), db.rows("TABLE made"))


def text_survives(encoding, word):
    name = shared_server().create_database(f"ENCODING '{encoding}'")
    with Postgres(database=name, client_encoding="UTF8") as db:
        # Messages and pictures cut these short, one of them in the middle of a character.
        for number, label in enumerate([word * 200, "a" + word * 200]):
            table = f"{word}{number}"
            db.execute(f'''CREATE TABLE "{table}" AS SELECT sqrt(i) AS x, i + 0.5 AS "{word}x",
                CASE WHEN i <= 4 THEN '{label}' ELSE '{word}' END AS "{word}"
                FROM generate_series(1, 12) i''')
            made = "SELECT label, data ->> ? FROM smote(?, ?, emit => 'synthetic', counts => ?)"
            equal(db.rows(made, word, table, word, f'{{"{label}": 5}}'), [(label, label)])
            equal(db.value("SELECT smote_into(?, ?, ?)", f"{table}_made", table, word), 16)
            picture = ElementTree.fromstring(db.value("SELECT smote_plot(?, ?)", table, word))
            assert word in "".join(picture.itertext())
            with raises(f"only one class.*{word}", "22000"):
                db.execute("SELECT smote(?, ?, filter => 'x <= 2')", table, word)


for encoding, word in ("UTF8", "顧客"), ("LATIN1", "çé"), ("WIN1251", "юг"), ("EUC_JP", "あ客"):
    add_test(f"text survives in {encoding}", text_survives, encoding, word)


GOOD_CALLS = [
    "smote('t', 'label')",
    "smote(NULL::t, 'label', emit => 'synthetic', filter => 'x > 0')",
    """adasyn('t'::regclass, 'label', roles => '{"n": "category"}')""",
    "smote_classes('t', 'label')",
    "smote_evaluate('t', 'other', 'label')",
]
BAD_CALLS = [
    "smote('absent', 'label')",
    "smote('t', 'label', k => 0)",
    "smote('t', 'x')",
    "smote('t', 'label', filter => '1 / (id - 9) < 5')",
    "smote_into('t', 't', 'label')",
]


def private_kilobytes(db):
    status = Path(f"/proc/{pid_of(db)}/status").read_text()
    return int(re.search(r"RssAnon:\s*(\d+)", status)[1])


@on_postgres
def ten_thousand_calls_do_not_grow_a_backend(db):
    db.execute(f"{TABLE}; CREATE TABLE other AS TABLE t; UPDATE other SET id = -id, x = -x")
    good = "".join(f"PERFORM count(*) FROM {call};" for call in GOOD_CALLS)
    bad = "".join(
        f"BEGIN PERFORM {call}; ASSERT false; EXCEPTION WHEN OTHERS THEN END;" for call in BAD_CALLS
    )
    db.execute(f"""CREATE PROCEDURE calls(rounds int) LANGUAGE plpgsql AS $$ BEGIN
                   FOR i IN 1..rounds LOOP {good} {bad} END LOOP; END $$""")

    def work(rounds):
        for _ in range(rounds // 10):
            db.execute("SELECT smote_into('made', 't', 'label'); DROP TABLE made")
            for call in BAD_CALLS:
                with raises("."):
                    db.execute(f"SELECT {call}")
        db.execute(f"BEGIN; CALL calls({rounds})")  # a commit would hide a leak
        size = private_kilobytes(db)
        db.execute("COMMIT")
        return size

    before = work(100)
    growth = work(1000) - before
    assert growth < 300, f"it grew by {growth} kB"


main()
