"""The life of a virtual table, and of the extension in a connection."""

import tempfile

from sources import CREATE_SOURCE, count, create_source, database_file

from harness import EXTENSION, SQLite, equal, main, on_sqlite, raises, sqlite_shell, test


@on_sqlite
def arguments_are_literals_or_bare_words(db):
    create_source(db)
    spellings = [
        "'t', 'label', 2, 0.5",
        't, "label", k => 2, ratio=>.5',
        "main.t, [label], NULL, /* half */ `ratio` /* or */ = '0.5' -- the end\n",
        "label_column => label, source => '\"t\"', RATIO => 5e-1, seed => -7",
    ]
    for arguments in spellings:
        db.raw.execute(f"CREATE VIRTUAL TABLE temp.v USING smote({arguments})")
        equal(count(db, "v"), 15)
        db.execute("DROP TABLE v")


@on_sqlite
def a_bad_table_is_refused_when_it_is_created(db):
    create_source(db)
    for arguments, error in {
        "": "source is missing",
        "absent, label": "no such table or view",
        "t, absent": "does not have",
        "t, label, k => 0": "k cannot be",
        "t, label, kk => 1": "unknown option",
        "t, label, 3, k => 3": "given twice",
        "'t' || '', label": "not a plain value",
        "t, label, filter => 'absent > 1'": "no such column",
        "v, label": "no such table|recursively",
    }.items():
        with raises(error):
            db.execute(f"create virtual /* new */ TABLE temp.v USING smote({arguments})")
    equal(count(db, "temp.sqlite_master"), 0)


@on_sqlite
def a_report_can_be_a_virtual_table(db):
    create_source(db)
    db.execute("CREATE VIRTUAL TABLE v USING smote_classes(t, label)")
    equal(db.rows("SELECT * FROM v"), db.rows("SELECT * FROM smote_classes('t', 'label')"))
    db.execute("CREATE VIRTUAL TABLE w USING borderline_categories(t, label)")
    equal(db.value("SELECT json_type(json_array(data), '$[0]') FROM w LIMIT 1"), "object")


@on_sqlite
def it_follows_the_rows_and_is_read_only(db):
    create_source(db)
    db.execute("CREATE VIRTUAL TABLE v USING smote(t, label)")
    db.execute("DELETE FROM t WHERE id > 10")
    equal(count(db, "v"), 12)
    with raises("may not be modified"):
        db.execute("DELETE FROM v")


@on_sqlite
def it_follows_an_altered_source(db):
    create_source(db)
    db.execute("CREATE VIRTUAL TABLE temp.v USING smote(t, label)")
    db.execute("ALTER TABLE t ADD extra DEFAULT 7")
    db.execute("ALTER TABLE t RENAME x TO y")
    equal(db.rows("SELECT count(y), sum(extra) FROM v"), [(20, 140)])
    db.execute("ALTER TABLE v RENAME TO w")
    equal(count(db, "w"), 20)
    db.execute("ALTER TABLE t RENAME TO u")
    with raises('no such table or view: "t"'):
        db.execute("SELECT * FROM w")
    db.execute("DROP TABLE w")


@on_sqlite
def a_source_made_again_must_have_the_same_columns(db):
    create_source(db)
    db.execute("CREATE VIRTUAL TABLE v USING smote(t, label)")
    db.execute("DROP TABLE t")
    with raises("no such table or view"):
        db.execute("SELECT * FROM v")
    create_source(db)
    equal(count(db, "v"), 20)
    db.execute("DROP TABLE t")
    db.execute("CREATE TABLE t (label)")
    with raises("columns have changed"):
        db.execute("SELECT * FROM v")


@test
def one_whose_source_is_gone_or_circular_can_be_dropped():
    for view in ["", "CREATE VIEW t AS SELECT * FROM v", "CREATE VIEW t AS SELECT * FROM gone"]:
        for first_read in ["", "t", "v"]:
            with database_file() as path:
                with SQLite(path) as db:
                    db.execute("CREATE VIRTUAL TABLE v USING smote(t, label)")
                    db.raw.executescript(f"DROP TABLE t; {view}")
                with SQLite(path) as db:
                    if first_read:
                        with raises("no such table|circularly|recursively"):
                            db.execute(f"SELECT * FROM {first_read}")
                    db.execute("DROP TABLE v")
                    equal(count(db, "sqlite_master WHERE name = 'v'"), 0)


@test
def stored_tables_and_their_views_survive_reopening_and_a_dump():
    with database_file() as path, tempfile.NamedTemporaryFile() as copy:
        with SQLite(path) as db:
            db.execute("CREATE VIRTUAL TABLE v USING adasyn('t', 'label', k => 2, seed => 7)")
            db.execute("CREATE VIEW w AS SELECT * FROM v")
            db.execute("SELECT smote_into('made', 't', 'label')")
            queries = ["SELECT * FROM w", "SELECT * FROM smote_columns('made', 'label')"]
            expected = [db.rows(query) for query in queries]
        sqlite_shell(sqlite_shell(".dump", path), copy.name)
        for file in [path, copy.name]:
            with SQLite(file) as db:
                equal([db.rows(query) for query in queries], expected)


@test
def a_stored_table_reads_its_own_file_under_any_name():
    with database_file() as path, SQLite() as db:
        with SQLite(path) as owner:
            owner.execute("CREATE VIRTUAL TABLE v USING smote(t, label)")
        db.execute("CREATE TEMP TABLE t (other)")
        db.execute("ATTACH ? AS elsewhere", path)
        equal(count(db, "elsewhere.v"), 20)


@test
def temporary_views_work_until_the_connection_closes():
    with database_file() as path:
        for _ in range(2):
            with SQLite(path) as db:
                db.execute("PRAGMA trusted_schema = OFF")
                db.execute("CREATE TEMP VIEW v AS SELECT * FROM smote('t', 'label') WHERE k = 2")
                equal(count(db, "v"), 20)
        assert "smote" not in sqlite_shell(".dump", path)


@on_sqlite
def loading_again_changes_nothing(db):
    create_source(db)
    db.set("threads", 3)
    db.execute("CREATE VIRTUAL TABLE v USING smote(t, label)")
    db.raw.load_extension(str(EXTENSION))
    db.execute("SELECT load_extension(?) FROM v", str(EXTENSION))
    equal(db.rows("SELECT count(*), smote_config('threads') FROM v"), [(20, 3)])


@test
def it_loads_from_sql_and_outlasts_other_connections():
    with SQLite(extension=None) as db:
        db.raw.enable_load_extension(True)
        with SQLite() as other:
            other.set("threads", 201)
            db.execute("SELECT load_extension(?)", str(EXTENSION))
        create_source(db)
        equal(db.value("SELECT smote_into('made', 't', 'label')"), 20)
        assert db.value("SELECT smote_config('threads')") != 201


@test
def the_shell_can_close_a_connection_and_load_again():
    once = f"""{CREATE_SOURCE}
        CREATE VIRTUAL TABLE v USING smote(t, label); SELECT count(*) FROM v;"""
    equal(sqlite_shell(f"{once}\n.open :memory:\n.load '{EXTENSION}'\n{once}"), "20\n20\n")


@test
def a_load_that_fails_halfway_says_why_and_leaves_a_sound_connection():
    with SQLite(extension=None) as db:
        db.raw.enable_load_extension(True)
        db.raw.create_function("smote_version", -1, lambda: "the application's own")
        with raises("active statements"):
            db.execute("SELECT load_extension(?)", str(EXTENSION))
        create_source(db)
        equal(count(db, "smote('t', 'label')"), 20)


main()
