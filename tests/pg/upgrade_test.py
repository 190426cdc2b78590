"""What users stored with an earlier release works before an update, after it, and once restored."""

import functools
import shutil
import subprocess

from harness import ROOT, Postgres, Server, add_test, equal, main, raises

RELEASES = sorted((ROOT / "tests/releases").glob("smote--*.sql"))

TABLES = """
CREATE TABLE t AS SELECT i AS id, sqrt(i) AS x, sin(i) AS y, i % 4 = 0 AS label
FROM generate_series(1, 120) i;
CREATE TABLE other AS SELECT -id AS id, x + 0.01 AS x, y + 0.01 AS y, label FROM t"""

ARGUMENTS = {
    "source text": "'public.t'",
    "source regclass": "'t'::regclass",
    "source anyelement": "NULL::t",
    "train text": "'public.t'",
    "original text": "'public.t'",
    "test text": "'public.other'",
    "released text": "'public.other'",
    "label_column text": "'label'",
    "seed bigint": "seed => 1",
    # Its default has changed. A stored call that leaves an option out follows the declaration.
    "methods text": """methods => '["none", "smote"]'""",
    "drop_closest double precision": "drop_closest => 0.1",
}

COMPARISON = """smote_compare('public.t', 'label', '["none", "smote"]')"""
# Each refers by number to a column that comes after those of a function that has since gained some.
NUMBERED = [
    f"SELECT * FROM {COMPARISON} WITH ORDINALITY",
    f"""SELECT c.method, id, (SELECT ordinality + 1) AS next
        FROM t JOIN {COMPARISON} WITH ORDINALITY AS c ON id = ordinality""",
    f"SELECT * FROM ROWS FROM ({COMPARISON}, generate_series(7, 9)) WITH ORDINALITY",
    """WITH names AS (SELECT 'label' AS name)
       SELECT seed, accuracy, ordinality FROM generate_series(1, 2) seed,
       smote_evaluate('public.t', 'public.other', (TABLE names), seed => seed) WITH ORDINALITY""",
]

FUNCTIONS = """
FROM pg_proc p JOIN pg_depend d ON (classid, objid, deptype) = (p.tableoid, p.oid, 'e')
JOIN pg_extension e ON e.oid = refobjid AND extname = 'smote'"""
DECLARATIONS = f"""
SELECT pg_get_functiondef(p.oid), obj_description(p.oid, 'pg_proc'), extversion,
    ARRAY(SELECT pg_describe_object(refclassid, refobjid, 0) FROM pg_depend
          WHERE (classid, objid) = (p.tableoid, p.oid) ORDER BY 1)
{FUNCTIONS} ORDER BY 1"""


@functools.cache
def server():
    server = Server()
    for script in RELEASES:
        shutil.copy(script, server.installed("sharedir") / "extension")
    return server


def calls(db):
    """One of each installed function that a view can hold."""
    query = f"""SELECT proname, pg_get_function_identity_arguments(p.oid) {FUNCTIONS}
                WHERE proname NOT IN ('smote_into', 'smote_planner_support')"""
    for name, parameters in db.rows(query):
        arguments = [ARGUMENTS[p] for p in parameters.split(", ") if p in ARGUMENTS]
        yield f"{name}({', '.join(arguments)})"


def store_objects(db):
    """Returns a query for each."""
    queries = []
    for i, select in enumerate([f"SELECT * FROM {call}" for call in calls(db)] + NUMBERED):
        db.execute(f"""
            CREATE VIEW v{i} AS {select};
            CREATE MATERIALIZED VIEW m{i} AS {select};
            CREATE FUNCTION f{i}() RETURNS SETOF v{i} BEGIN ATOMIC {select}; END""")
        queries += [f"SELECT r::text FROM {name} r" for name in (f"v{i}", f"m{i}", f"f{i}()")]
    db.execute("""CREATE FUNCTION nightly(name text) RETURNS bigint BEGIN ATOMIC
                  SELECT smote_into(name, 't', 'label', options => '{"ratio": 0.5}'); END""")
    return [*queries, "SELECT nightly('pg_temp.made' || txid_current())"]


def results(db, queries):
    for view in db.column("SELECT matviewname FROM pg_matviews"):
        db.execute(f"REFRESH MATERIALIZED VIEW {view}")
    return {query: db.rows(query) for query in queries}


def same_results(db, expected):
    for query, rows in results(db, expected).items():
        equal((query, rows), (query, expected[query]))


def restored(db):
    dump = subprocess.check_output(db.server.client("pg_dump", "-Fc", db.database))
    name = db.server.create_database(extension=False)
    subprocess.run(db.server.client("pg_restore", "-e", "-d", name), input=dump, check=True)
    return Postgres(db.server, name)


def install(release, as_superuser):
    """Returns connections as the superuser and as the extension's owner."""
    admin = Postgres(server(), server().create_database(extension=False))
    owner = f"owner_of_{admin.database}"
    admin.execute(f"""CREATE ROLE {owner} LOGIN {"SUPERUSER" * as_superuser};
                      ALTER DATABASE {admin.database} OWNER TO {owner}""")
    db = admin.another(user=owner)
    db.execute(f"CREATE EXTENSION smote VERSION '{release}'; {TABLES}")
    return admin, db


def stored_objects_last(release, as_superuser):
    admin, db = install(release, as_superuser)
    with admin, db, Postgres(server()) as fresh:
        before = results(db, store_objects(db))
        assert sum(map(bool, before.values())) == len(before), "a call gives no rows"
        db.execute("PREPARE early AS SELECT count(*) FROM smote('t', 'label'); EXECUTE early")

        db.execute("ALTER EXTENSION smote UPDATE")
        equal(db.rows(DECLARATIONS), fresh.rows(DECLARATIONS))
        equal(db.value("EXECUTE early"), 180)
        with admin.another() as later:
            same_results(later, before)
        with restored(db) as copy:
            same_results(copy, before)
        db.execute("DROP EXTENSION smote CASCADE")
        equal(db.column("SELECT proname FROM pg_proc WHERE probin = '$libdir/smote'"), [])


def grants_last(release):
    admin, db = install(release, as_superuser=False)
    with admin, db:
        trusted, other = f"trusted_in_{db.database}", f"other_in_{db.database}"
        admin.execute(f"""CREATE ROLE {trusted}; CREATE ROLE {other};
            REVOKE EXECUTE ON FUNCTION smote_into, smote_compare FROM PUBLIC;
            GRANT EXECUTE ON FUNCTION smote_into, smote_compare TO {trusted}""")
        db.execute("ALTER EXTENSION smote UPDATE")
        query = """SELECT DISTINCT proname, has_function_privilege(?, oid, 'EXECUTE'),
                       has_function_privilege(?, oid, 'EXECUTE')
                   FROM pg_proc WHERE proname IN ('smote', 'smote_compare', 'smote_into')
                   ORDER BY 1"""
        wanted = [
            ("smote", True, True),
            ("smote_compare", True, False),
            ("smote_into", True, False),
        ]
        equal(db.rows(query, trusted, other), wanted)
        with restored(db) as copy:
            equal(copy.rows(query, trusted, other), wanted)
        admin.execute(f"DROP OWNED BY {trusted}")
        equal(db.rows(query, trusted, other)[2], ("smote_into", False, False))


def omitted_options_follow_the_declaration(release):
    admin, db = install(release, as_superuser=False)
    with admin, db:
        call = "SELECT method FROM smote_compare('t', 'label')"
        db.execute(f"CREATE VIEW compared AS {call}")
        equal(len(db.column("TABLE compared")), 5)
        db.execute("ALTER EXTENSION smote UPDATE")
        equal(db.column("TABLE compared"), db.column(call))


def the_update_runs_nothing_from_the_extensions_schema(release):
    admin, db = install(release, as_superuser=False)
    with admin, db:
        db.execute("""CREATE FUNCTION format(text, regprocedure, text) RETURNS text LANGUAGE plpgsql
                      AS $$ BEGIN RAISE 'the wrong format()'; END $$;
                      CREATE SCHEMA "Other place" """)
        admin.execute("ALTER FUNCTION smote_classes RENAME TO classes")
        with raises("has no function classes"):
            db.execute("ALTER EXTENSION smote UPDATE")
        admin.execute("""ALTER FUNCTION classes RENAME TO smote_classes;
                         ALTER FUNCTION format(text, regprocedure, text) SET SCHEMA "Other place";
                         ALTER EXTENSION smote SET SCHEMA "Other place" """)
        db.execute("ALTER EXTENSION smote UPDATE")
        assert db.rows('SELECT * FROM "Other place".smote_methods()')


for script in RELEASES:
    release = script.stem.removeprefix("smote--")
    add_test(f"{release}: objects last, for a superuser", stored_objects_last, release, True)
    add_test(f"{release}: objects last, for an ordinary owner", stored_objects_last, release, False)
    for check in (
        grants_last,
        omitted_options_follow_the_declaration,
        the_update_runs_nothing_from_the_extensions_schema,
    ):
        add_test(f"{release}: {check.__name__.replace('_', ' ')}", check, release)

main()
