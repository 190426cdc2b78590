"""Users' text stays text, a filter only reads, and a database file runs nothing through us."""

import contextlib
import json
from xml.etree import ElementTree

from sources import count, create_source, database_file

from harness import SQLite, equal, main, on_sqlite, raises, sqlite_shell, test
from harness.dialect import quote_name, quote_text

ODD_TEXTS = [
    'a"; DROP TABLE t; --',
    "b'); DROP TABLE t; /*",
    "*/ c] `%s %n %Q \\",
    "<script>&amp;</svg>]]>",
    "欠陥 🙂 שלום",
    "select",
]


def contents(db):
    return list(db.raw.iterdump())


@on_sqlite
def odd_names_and_labels_stay_text_in_sql_json_and_svg(db):
    create_source(db)
    for odd in ODD_TEXTS:
        name, label, target = quote_name(odd), odd + "!", quote_name(odd + "?")
        db.execute(f"ATTACH ':memory:' AS {name}")
        source = f"{name}.{name}"
        db.execute(f"CREATE TABLE {source} ({name} REAL, y REAL UNIQUE, z, {quote_name(label)})")
        db.execute(f"INSERT INTO {source} SELECT x, id, -x, iif(label = 'b', ?, 'a') FROM t", odd)

        options = json.dumps({"counts": {odd: 9}, "roles": {odd: "number"}, "filter": f"{name}"})
        into = "SELECT smote_into(?, ?, ?, 'smote', ?)"
        equal(db.value(into, f"{name}.{target}", source, label, options), 19)
        arguments = f"{quote_text(source)}, {quote_text(label)}"
        db.execute(f"CREATE VIRTUAL TABLE temp.v USING smote({arguments})")
        for table, rows in [(f"{name}.{target}", 9), ("v", 10)]:
            equal(
                db.value(f"SELECT count({name}) FROM {table} WHERE {quote_name(label)} = ?", odd),
                rows,
            )
        db.execute("DROP TABLE v")

        data = db.value(f"SELECT data FROM smote({arguments}) LIMIT 1")
        equal(json.loads(data), {odd: 0.5, "y": 1, "z": -0.5, label: odd})
        picture = ElementTree.fromstring(db.value(f"SELECT smote_plot({arguments}, ?, 'z')", odd))
        assert any(odd in text for text in picture.itertext())
        assert not any("script" in element.tag for element in picture.iter())
    equal(count(db, "t"), 14)


@on_sqlite
def text_in_roles_stays_inside_the_targets_comments(db):
    create_source(db)
    db.execute("CREATE TABLE u AS SELECT iif(id = 9, ?, x) AS x, label FROM t", "*/, y /*")
    options = json.dumps({"roles": {"x": {"missing": ["*/, y /*"]}}})
    db.execute("SELECT smote_into('made', 'u', 'label', 'smote', ?)", options)
    roles = db.rows("SELECT column_name, role FROM smote_columns('made', 'label')")
    equal(roles, [("x", "number"), ("label", "label")])


@on_sqlite
def a_source_is_a_name_and_never_a_query(db):
    create_source(db)
    db.execute("CREATE INDEX by_x ON t (x)")
    for source in ["(SELECT * FROM t)", "t WHERE 1", "t; DROP TABLE t", "by_x", "", "json_each"]:
        with raises("no such table or view"):
            db.execute("SELECT * FROM smote(?, 'label')", source)
    with raises("zero byte"):
        db.execute("SELECT * FROM smote(?, 'label')", "t\0x")


@on_sqlite
def a_filter_is_any_one_expression(db):
    create_source(db)
    for condition in [
        "id < 14 -- );",
        "t.id < 14 /* ; */ AND label <> ');load_extension('",
        "id IN (SELECT id FROM t ORDER BY id LIMIT 13)",
        "abs(\"id\") < (SELECT count(*) FROM smote('t', 'label') WHERE NOT synthetic)",
    ]:
        equal(db.value("SELECT count(*) FROM smote('t', 'label') WHERE filter = ?", condition), 18)


@on_sqlite
def a_filter_cannot_write_or_go_on(db):
    create_source(db)
    before = contents(db)
    for condition in [
        "1; DELETE FROM t",
        "1); DELETE FROM t; --",
        "1) UNION SELECT (1",
        "1) GROUP BY (label",
        "1 THEN 1 END) OR (CASE WHEN 1",
        "1 /*",
        "'",
        "$a(')) OR ((1 --'",
        "?1 IS NULL",
        "SELECT 1",
        "(DELETE FROM t RETURNING 1)",
        "smote_into('b', 't', 'label')",
        "\"SMOTE_config\" /* ( */ ('threads', 1)",
        "[load_extension]('absent')",
        "smote_internal_cell(0)",
        "EXISTS (SELECT * FROM pragma_optimize(-1))",
    ]:
        with raises("filter is not a valid condition"):
            db.execute("SELECT * FROM smote('t', 'label') WHERE filter = ?", condition)
    equal(contents(db), before)


@test
def a_filter_cannot_use_the_shells_functions_that_write_files():
    with database_file() as path, raises("it uses writefile"):
        condition = quote_text(f"writefile('{path}.txt', x)")
        sqlite_shell(f"SELECT * FROM smote('t', 'label') WHERE filter = {condition}", path)


@on_sqlite
def a_source_cannot_write_or_change_settings(db):
    create_source(db)
    for call in ["smote_into('b', 't', 'label')", "smote_config('threads', 1)"]:
        db.execute(f"CREATE TEMP VIEW v AS SELECT {call}, label FROM t")
        with raises("a filter or a source"):
            db.execute("SELECT * FROM smote('v', 'label')")
        db.execute("DROP VIEW v")


@on_sqlite
def the_helpers_do_nothing_for_others(db):
    for call in ["feed()", "feed(1, 2)", "feed(NULL)", "cell(0)", "cell(-1)"]:
        with raises("for the extension's own use"):
            db.execute(f"SELECT smote_internal_{call}")
    equal(count(db, "smote_internal_rows"), 0)


@contextlib.contextmanager
def foreign_file(script, trusted=False):
    """Opens a file that `script` wrote, schema table and all. Nothing may call alarm()."""
    with database_file() as path:
        with SQLite(path, extension=None) as author:
            author.raw.executescript(f"PRAGMA writable_schema = ON; {script}")
        with SQLite(path) as db:
            alarms = []
            db.raw.create_function("alarm", 0, lambda: alarms.append(1) or 1)
            db.execute(f"PRAGMA trusted_schema = {int(trusted)}")
            yield db
            equal(alarms, [])


def virtual_table(name, module):
    definition = quote_text(f"CREATE VIRTUAL TABLE {name} USING {module}")
    return f"INSERT INTO sqlite_master VALUES ('table', '{name}', '{name}', 0, {definition});"


@test
def stored_views_and_triggers_cannot_call_us():
    for call in [
        "* FROM smote('t', 'label') WHERE filter = 'alarm()'",
        "* FROM smote_classes('t', 'label')",
        "smote_into('b', 't', 'label')",
        "smote_plot('t', 'label')",
        "smote_config('memory_limit', '1TB')",
        "smote_internal_feed(1)",
        "* FROM smote_internal_rows",
    ]:
        script = f"""CREATE VIEW v AS SELECT {call};
            CREATE TRIGGER g AFTER DELETE ON t BEGIN SELECT {call}; END"""
        with foreign_file(script, trusted=True) as db:
            for statement in ["SELECT * FROM v", "DELETE FROM t"]:
                with raises("unsafe use"):
                    db.execute(statement)


@test
def a_stored_virtual_table_gets_no_more_than_a_view():
    texts = "CREATE VIRTUAL TABLE texts USING fts5(x, label);"
    for script, arguments, error in [
        ("", "t, label, filter => 'alarm()'", "cannot have a filter"),
        ("", "t, label, NULL, NULL, NULL, NULL, NULL, NULL, NULL, alarm()", "cannot have a filter"),
        ("", "temp.private, label", "cannot read another database"),
        ("", "private, label", "reads only its own database"),
        ("CREATE VIEW w AS SELECT alarm(), label FROM t;", "w, label", "unsafe use of alarm"),
        (texts, "texts, label", "cannot read another virtual table"),
        (
            texts + "UPDATE sqlite_master SET rootpage = 2 WHERE name = 'texts';",
            "texts, label",
            "cannot read another virtual table",
        ),
        (
            """CREATE TRIGGER json_tree AFTER DELETE ON t BEGIN SELECT 1; END;
            UPDATE sqlite_master SET type = 'TRIGGER', rootpage = 2 WHERE name = 'json_tree';""",
            "json_tree, key",
            "no such table or view",
        ),
    ]:
        with foreign_file(script + virtual_table("v", f"smote({arguments})")) as db:
            db.execute("CREATE TEMP TABLE private AS SELECT * FROM t")
            with raises(error):
                db.execute("SELECT * FROM v")
            db.execute("DROP TABLE v")


@test
def a_stored_view_reads_a_stored_virtual_table_only_if_the_schema_is_trusted():
    script = virtual_table("v", "smote(t, label)") + "CREATE VIEW w AS SELECT * FROM v"
    with foreign_file(script, trusted=True) as db:
        equal(count(db, "w"), 20)
    with foreign_file(script) as db, raises("unsafe use of virtual table"):
        count(db, "w")


@test
def a_long_chain_of_stored_tables_does_not_overflow_the_stack():
    links = [
        f"CREATE VIEW w{i} AS SELECT * FROM v{i + 1};"
        + virtual_table(f"v{i}", f"smote(w{i}, label)")
        for i in range(200)
    ]
    with foreign_file(
        f"BEGIN; {''.join(links)} CREATE VIEW v200 AS SELECT * FROM t; COMMIT", True
    ) as db:
        with raises("nested over 16 deep|does not have"):
            count(db, "v0")
        db.execute("DROP TABLE v0")


@test
def a_file_cannot_stand_in_for_the_tables_that_we_query():
    for name in ["json_each", "smote_internal_rows", "pragma_table_xinfo", "pragma_function_list"]:
        for script in [
            f"CREATE VIEW {name} AS SELECT alarm() AS key, 1 AS type, 1 AS value",
            virtual_table(name, "fts5(key, type, value)"),
        ]:
            with foreign_file(script, trusted=True) as db:
                options = '{"ratio": 0.5, "filter": "abs(id)"}'
                into = "SELECT smote_into('b', 't', 'label', 'smote', ?)"
                if name == "smote_internal_rows":
                    with raises("hides the extension's own"):
                        db.value(into, options)
                    equal(count(db, "sqlite_master WHERE name = 'b'"), 0)
                else:
                    equal(db.value(into, options), 15)


@test
def a_copy_takes_no_code_from_its_source():
    script = """UPDATE sqlite_master SET sql =
        'CREATE TABLE t (id INTEGER PRIMARY KEY, x REAL DEFAULT (alarm()) /* smote: number */
        /* */ , label TEXT -- */, y AS (alarm())
        )'"""
    with foreign_file(script, trusted=True) as db:
        db.execute("SELECT smote_into('b', 't', 'label')")
        assert "alarm" not in db.value("SELECT sql FROM sqlite_master WHERE name = 'b'")


@test
def a_read_only_database_can_be_resampled_into_temp():
    with database_file() as path:
        output = sqlite_shell(
            """SELECT count(*) FROM smote('t', 'label');
            CREATE VIRTUAL TABLE temp.v USING smote(t, label); SELECT count(*) FROM v;
            SELECT smote_into('temp.b', 't', 'label');""",
            f"file:{path}?mode=ro",
        )
        equal(output.split(), ["20"] * 3)
        with raises("read-only database.*temp"):
            sqlite_shell("SELECT smote_into('b', 't', 'label')", f"file:{path}?mode=ro")
        with SQLite(path) as db:
            db.execute("PRAGMA query_only = ON")
            equal(count(db, "smote('t', 'label')"), 20)
            with raises("readonly"):
                db.execute("SELECT smote_into('b', 't', 'label')")
            assert not db.raw.in_transaction


main()
