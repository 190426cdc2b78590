"""smote_into's target in SQLite: its mark, and ways to read an existing one."""

from sources import count, create_source, database_file

from harness import SQLite, equal, main, on_sqlite, raises, sqlite_shell, test

REPLACE = """SELECT smote_into(?, ?, 'label', 'smote', '{"if_exists": "replace"}')"""


@on_sqlite
def replace_sees_a_read_through_an_index_or_one_of_our_virtual_tables(db):
    create_source(db)
    db.raw.executescript(
        """ALTER TABLE t ADD padding TEXT; CREATE INDEX covering ON t (x, label);
        CREATE VIEW by_index AS SELECT x, label FROM t INDEXED BY covering;
        CREATE VIRTUAL TABLE temp.live USING random_oversample(by_index, label);
        CREATE TEMP VIEW above AS SELECT * FROM live"""
    )
    for source in ["by_index", "live", "above"]:
        with raises("the source reads it"):
            db.execute(REPLACE, "t", source)
    equal((count(db, "t"), count(db, "above")), (14, 20))


@test
def replace_sees_one_file_under_two_names():
    with database_file() as path, SQLite(path) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("ATTACH ? AS again", path)
        with raises("the source reads it"):
            db.execute(REPLACE, "again.t", "main.t")


@on_sqlite
def an_existing_target_is_found_as_any_table_is_and_must_be_one(db):
    create_source(db)
    db.raw.executescript(
        """CREATE TABLE main.made (id, x, label); CREATE TABLE temp.made (ID, X, LABEL);
        CREATE VIEW v AS SELECT * FROM made; CREATE INDEX i ON t (x)"""
    )
    db.execute(REPLACE, "made", "t")
    equal((count(db, "main.made"), count(db, "temp.made")), (0, 20))
    for target in "vi":
        with raises("not an ordinary table"):
            db.execute(REPLACE, target, "t")


@on_sqlite
def a_late_refusal_leaves_the_old_rows_and_the_callers_transaction(db):
    create_source(db)
    db.raw.executescript(
        """PRAGMA foreign_keys = ON; CREATE TABLE labels (name PRIMARY KEY);
        INSERT INTO labels VALUES ('a');
        CREATE TABLE deferring (id, x, label REFERENCES labels DEFERRABLE INITIALLY DEFERRED);
        CREATE TABLE failing (id NOT NULL ON CONFLICT FAIL, x, label);
        INSERT INTO deferring VALUES (1, 1, 'a'); INSERT INTO failing VALUES (1, 1, 'a')"""
    )
    with raises("FOREIGN KEY"):
        db.execute(REPLACE, "deferring", "t")
    assert not db.raw.in_transaction
    db.execute("BEGIN")
    with raises("NOT NULL.*failing.id.*default"):
        db.execute(REPLACE, "failing", "t")
    db.execute("COMMIT")
    equal((count(db, "deferring"), count(db, "failing")), (1, 1))


@on_sqlite
def a_new_row_never_deletes_a_real_one_and_triggers_keep_their_conflict_clauses(db):
    create_source(db)
    db.raw.executescript(
        """CREATE TABLE daily (day INT, x REAL, label, UNIQUE (day, label) ON CONFLICT REPLACE);
        CREATE TABLE watched (x REAL, label NOT NULL ON CONFLICT REPLACE DEFAULT 'a');
        CREATE TABLE seen (label PRIMARY KEY);
        CREATE TRIGGER note AFTER INSERT ON watched
        BEGIN INSERT OR IGNORE INTO seen VALUES (new.label); END;
        INSERT INTO daily SELECT * FROM t; INSERT INTO watched SELECT x, label FROM t"""
    )
    append = """SELECT smote_into(?, ?, 'label', 'smote',
        '{"if_exists": "append", "emit": "synthetic"}')"""
    with raises("UNIQUE.*daily.day.*a new row repeats"):
        db.execute(append, "daily", "daily")
    equal(db.rows("SELECT * FROM daily"), db.rows("SELECT * FROM t"))
    equal(db.value(append, "watched", "watched"), 6)


@test
def the_over_sampled_mark_survives_renaming_vacuum_and_a_dump():
    with database_file() as path:
        sqlite_shell(
            """SELECT smote_into('made', 't', 'label');
            SELECT smote_into('thinned', 't', 'label', 'random_undersample');
            ALTER TABLE made RENAME TO kept; ALTER TABLE kept ADD extra; VACUUM""",
            path,
        )
        dump = sqlite_shell(".dump", path)
    with SQLite() as db:
        db.raw.executescript(dump)
        db.execute("CREATE VIRTUAL TABLE live USING smote(t, label)")
        db.execute("CREATE VIEW meant AS SELECT * FROM kept")
        for source, marked in [
            ("kept", True),
            ("live", True),
            ("thinned", False),
            ("meant", False),
        ]:
            db.execute(
                "SELECT smote_into(?, ?, 'label', 'random_undersample')", f"of {source}", source
            )
            definition = db.value("SELECT sql FROM sqlite_master WHERE name = ?", f"of {source}")
            equal("smote: over-sampled" in definition, marked)


main()
