"""Every kind of SQLite table and value, through all three forms."""

import json
import locale
import os
import sqlite3
import subprocess
import tempfile
from collections import Counter

from sources import count, create_source, database_file

from harness import Skip, SQLite, equal, main, on_sqlite, raises, test

ODD_VALUES = [
    *[None, 0, -(2**63), 2**63 - 1, 2**53 + 1],
    *[2.0, -0.0, 0.1 + 0.2, 5e-324, 1.7976931348623157e308, float("inf"), -float("inf")],
    *["", " 007 ", "1e3", "a\0b", "\ufeff\"é'\\\n😀", b"", b"\0\xff"],
]


def exactly(rows):
    """Tells 1 from 1.0, and 0.0 from -0.0."""
    return Counter(repr(tuple(row)) for row in rows)


def as_in_json(row):
    return ["\\x" + value.hex() if isinstance(value, bytes) else value for value in row]


def balance(db, source, **options):
    """Checks that the forms agree and keep the originals. Returns the new rows; leaves `made`."""
    texts = {name: json.dumps(value).strip('"') for name, value in options.items()}
    named = "".join(f", {name} => '{text}'" for name, text in texts.items())
    db.execute("DROP TABLE IF EXISTS made")
    db.execute("SELECT smote_into('made', ?, 'label', 'smote', ?)", source, json.dumps(options))
    rows = db.rows("SELECT * FROM made")
    equal(exactly(db.rows(f"SELECT * FROM smote(NULL::{source}, 'label'{named})")), exactly(rows))

    by_name = db.rows(f"SELECT data, synthetic FROM smote('{source}', 'label'{named})")
    equal(exactly(json.loads(data).values() for data, _ in by_name), exactly(map(as_in_json, rows)))

    originals = db.rows(f"SELECT * FROM {source}")
    equal(exactly(rows[: len(originals)]), exactly(originals))
    equal(sum(synthetic for _, synthetic in by_name), len(rows) - len(originals))
    assert len(rows) > len(originals)

    # A filter makes every row pass through the extension, where SQLite would copy the originals.
    filtered = json.dumps({**options, "filter": "1"})
    db.execute("SELECT smote_into('piped', ?, 'label', 'smote', ?)", source, filtered)
    equal(exactly(db.rows("SELECT * FROM piped")), exactly(rows))
    db.execute("DROP TABLE piped")
    return rows[len(originals) :]


def derive(db, definition, values):
    """Makes the table u from the rows of t."""
    if not count(db, "sqlite_master WHERE name = 't'"):
        create_source(db)
    db.raw.executescript(
        f"DROP TABLE IF EXISTS u; CREATE TABLE u {definition}; INSERT INTO u SELECT {values} FROM t"
    )


def roles(db, source):
    return dict(db.rows("SELECT column_name, role FROM smote_columns(?, 'label')", source))


def declared(db, table):
    return db.rows("SELECT name, type FROM pragma_table_xinfo(?)", table)


def load_odd_values(db, definition):
    db.execute(f"CREATE TABLE u {definition}")
    db.insert("u", [(i + 0.5, odd, "ab"[i % 3 == 0]) for i, odd in enumerate(ODD_VALUES)])


@test
def originals_come_back_bit_for_bit_in_every_encoding_and_affinity():
    for encoding in ["UTF-8", "UTF-16le", "UTF-16be"]:
        for affinity in ["", "TEXT", "REAL", "INTEGER", "NUMERIC"]:
            with SQLite() as db:
                db.execute(f"PRAGMA encoding = '{encoding}'")
                load_odd_values(db, f'(x REAL, "é" {affinity}, label)')
                balance(db, "u", roles={"é": "carried"})


@on_sqlite
def text_that_is_not_utf8_is_kept(db):
    derive(db, "(x, note, label)", "x, CAST(x'ff41c3' AS TEXT), label")
    db.execute("SELECT smote_into('made', 'u', 'label')")
    equal(db.rows("SELECT DISTINCT hex(note), typeof(note) FROM made"), [("FF41C3", "text")])


@on_sqlite
def integers_and_floats_mix_in_a_column_but_stray_text_does_not(db):
    derive(db, "(n INTEGER, label)", "x, label")
    equal(roles(db, "u")["n"], "number")
    assert any(n != round(n) for n, _ in balance(db, "u"))
    db.execute("UPDATE u SET n = '12abc' WHERE rowid = 9")
    with raises('"n".*"12abc"'):
        balance(db, "u")


@on_sqlite
def the_labels_1_and_1_point_0_are_one_class(db):
    derive(db, "(x, label)", "x, iif(label = 'a', 0, iif(id % 2, 1, 1.0))")
    equal(db.column("SELECT row_count FROM smote_classes('u', 'label') ORDER BY 1"), [4, 10])


@on_sqlite
def a_strict_table_gives_a_strict_copy(db):
    load_odd_values(db, "(x REAL, odd ANY, label TEXT) STRICT")
    balance(db, "u", roles={"odd": "carried"})
    equal(db.value("SELECT strict FROM pragma_table_list('made')"), 1)
    db.execute(
        "SELECT smote_into('traced', 'u', 'label', 'random_oversample', ?)",
        '{"provenance": true, "roles": {"odd": "carried"}}',
    )
    equal(count(db, "traced WHERE smote_synthetic AND smote_base > 0"), 5)
    db.execute("CREATE VIEW v AS SELECT * FROM u")
    balance(db, "v", roles={"odd": "carried"})


@on_sqlite
def strict_columns_get_values_of_their_type(db):
    derive(db, "(n INT, r REAL, s TEXT, label TEXT) STRICT", "id * 3, id, id * 3, label")
    for role in ["number", "integer"]:
        for row in balance(db, "u", roles=dict.fromkeys("nrs", role)):
            equal([type(value) for value in row], [int, float, str, str])


@on_sqlite
def without_a_rowid_base_is_the_key_or_the_position(db):
    bases = "SELECT base FROM smote('u', 'label') LIMIT 2"
    derive(db, "(code TEXT PRIMARY KEY, x, label) WITHOUT ROWID", "char(96 + id), x, label")
    equal({code for code, _, _ in balance(db, "u")}, {None})
    equal(db.column(bases), ["a", "b"])
    derive(db, "(a, b, label, PRIMARY KEY (a, b)) WITHOUT ROWID", "id * 10, x, label")
    balance(db, "u")
    equal(db.column(bases), [1, 2])


@on_sqlite
def an_index_does_not_reorder_the_rows(db):
    derive(db, "(x REAL, label TEXT)", "-x, label")
    db.execute("CREATE INDEX covering ON u (x, label)")
    equal(db.column("SELECT base FROM smote('u', 'label') WHERE NOT synthetic"), [*range(1, 15)])


@on_sqlite
def generated_and_added_columns_are_copied_as_plain_ones(db):
    derive(db, "(x REAL, twice REAL AS (2 * x), y REAL AS (-x) STORED, label)", "x, label")
    db.execute("ALTER TABLE u ADD later INT DEFAULT 7")
    for x, twice, y, _, later in balance(db, "u"):
        equal((twice, y, later), (2 * x, -x, 7))
    equal(declared(db, "made"), declared(db, "u"))


@on_sqlite
def a_compound_view_keeps_values_that_its_declared_type_would_convert(db):
    for affinity in ["TEXT", "REAL", "INTEGER"]:
        derive(db, f"(x REAL, odd {affinity}, label)", "x, id, label")
        for value in ["2.0", "-0.0", "9007199254740993", "'007'"]:
            db.raw.executescript(
                f"""DROP VIEW IF EXISTS v;
                CREATE VIEW v AS SELECT * FROM u UNION ALL SELECT 0.25, {value}, 'b'"""
            )
            balance(db, "v", roles={"odd": "carried"})


@on_sqlite
def a_views_column_loses_its_type_only_if_sqlite_would_convert_its_text(db):
    texts = [
        "7",
        " -7. ",
        "+.5e-3\t",
        "1E999",
        "",
        ".",
        "-",
        "1e",
        "e5",
        "1e+",
        "0x1",
        "1 2",
        "1-1",
    ]
    columns = ", ".join(f"c{i}" for i in range(len(texts)))
    derive(db, f"({columns.replace(',', ' REAL,')} REAL, label)", "x, " * len(texts) + "label")
    row = ", ".join(f"'{text}'" for text in texts) + ", 'a'"
    db.execute(f"CREATE VIEW v AS SELECT * FROM u UNION ALL SELECT {row}")
    roles = json.dumps({f"c{i}": "carried" for i in range(len(texts))})
    into = "SELECT smote_into('made', 'v', 'label', 'random_oversample', json_object('roles', ?))"
    db.execute(into, roles)
    equal(exactly(db.rows("SELECT * FROM made LIMIT 15")), exactly(db.rows("SELECT * FROM v")))
    db.execute(f"INSERT INTO u VALUES ({row})")
    stored = db.rows(f"SELECT {columns} FROM u WHERE rowid = 15")[0]
    types = "SELECT type FROM pragma_table_info(?) WHERE name <> 'label'"
    for value, viewed, made in zip(
        stored, db.column(types, "v"), db.column(types, "made"), strict=True
    ):
        # Later versions of SQLite see for themselves that the arms differ, and declare BLOB.
        converts = viewed == "REAL" and not isinstance(value, str)
        equal((value, made), (value, "" if converts else viewed))


@on_sqlite
def a_view_is_read_once_and_in_its_order(db):
    create_source(db)
    seen = []
    db.raw.create_function("watched", 1, lambda x: seen.append(x) or x)
    db.execute(
        """CREATE TEMP VIEW v AS WITH kept AS MATERIALIZED (SELECT watched(x) AS x, label FROM t)
        SELECT x, x, label COLLATE NOCASE AS label FROM kept ORDER BY 1 DESC"""
    )
    db.execute("SELECT smote_into('made', 'v', 'label')")
    equal(len(seen), 14)
    equal(db.rows('SELECT x, "x:1" FROM made LIMIT 2'), [(7, 7), (6.5, 6.5)])


@on_sqlite
def a_virtual_table_is_a_source(db):
    create_source(db)
    db.execute("CREATE VIRTUAL TABLE temp.v USING stratified_split(t, label)")
    balance(db, "v")
    db.execute("CREATE VIRTUAL TABLE texts USING fts5(x, label)")
    db.execute("INSERT INTO texts SELECT x, label FROM t")
    equal({len(row) for row in balance(db, "texts")}, {2})


@test
def names_resolve_as_in_sqlite_across_attached_databases():
    with database_file() as path, SQLite() as db:
        db.execute('ATTACH ? AS "my file"', path)
        balance(db, '"my file".t')
        equal(db.value("SELECT smote_into('[my file].`a.b`', 'T', 'LABEL')"), 20)
        equal(count(db, '"my file"."a.b"'), 20)
        for schema, last in [("main", 13), ("temp", 12)]:
            db.execute(f'CREATE TABLE {schema}.t AS SELECT * FROM "my file".t WHERE id <= {last}')
            equal(count(db, "smote('t', 'label') WHERE NOT synthetic"), last)
        with raises("not the name of a table in an open database"):
            db.execute("SELECT smote_into('nowhere.b', 't', 'label')")


@on_sqlite
def columns_may_be_named_like_options_fields_or_the_rowid(db):
    names = ["k", "K2", "seed", "data", "source", "gap", "rowid", "oid"]
    for taken in [names, [*names, "_rowid_"]]:
        derive(db, f"({', '.join(taken)}, label)", "x + 0.1, " * len(taken) + "label")
        db.execute("DELETE FROM u WHERE k < 1")
        balance(db, "u")
        first = db.value("SELECT base FROM smote('u', 'label') WHERE k = 2 AND seed = 1 LIMIT 1")
        equal(first, 1 if "_rowid_" in taken else 2)


@on_sqlite
def labels_compare_under_their_collation_in_tables_views_and_copies(db):
    db.raw.create_collation(
        "folded", lambda a, b: (a.lower() > b.lower()) - (a.lower() < b.lower())
    )
    for collation, other in [("NOCASE", "éB"), ("RTRIM", "éb  "), ("folded", "ÉB")]:
        label = f"iif(label = 'a', 'a', iif(id % 2, 'éb', '{other}'))"
        derive(db, f"(x, label TEXT COLLATE {collation})", f"x, {label}")
        db.raw.executescript("DROP VIEW IF EXISTS v; CREATE VIEW v AS SELECT * FROM u")
        for source in ["v", "u"]:
            equal(len(balance(db, source)), 6)
        equal(count(db, "made WHERE label = 'éb'"), 10)


@on_sqlite
def two_thousand_columns(db):
    names = [f"c{i}" for i in range(1999)]
    values = [f"x + {i}" if i % 7 else f"label || {i}" for i in range(1999)]
    derive(db, f"({', '.join(names)}, label)", f"{', '.join(values)}, label")
    equal(len(balance(db, "u", rules="none")), 6)
    with raises("too many columns"):
        db.execute("""SELECT smote_into('b', 'u', 'label', 'smote', '{"provenance": true}')""")


@on_sqlite
def a_connection_may_allow_few_arguments(db):
    derive(db, f"({', '.join('abcdefghijkl')}, label)", "x, 'a' || id % 2, " * 6 + "label")
    expected = balance(db, "u")
    db.raw.setlimit(sqlite3.SQLITE_LIMIT_FUNCTION_ARG, 8)
    equal(balance(db, "u"), expected)


@on_sqlite
def odd_declared_types_are_copied_and_do_nothing(db):
    for odd in [
        "UNSIGNED BIG INT",
        "DECIMAL(10, 2)",
        "NUMERIC( +5 , -999999999999999999999 )",
        "DEC(5, 400)",
        "hidden",
        "REAL HIDDEN",
        "ANY",
        "größe",
        '"INT PRIMARY KEY"',
        '"REAL NOT NULL CHECK (0)"',
        "'REAL, extra DEFAULT (load_extension(1))'",
        '"a""b); DROP TABLE t; --"',
        "[REAL /*]",
    ]:
        derive(db, f"(x {odd}, label)", "x, label")
        balance(db, "u")
        equal(declared(db, "made"), declared(db, "u"))


@on_sqlite
def a_column_of_words_is_a_category_whatever_its_type_contains(db):
    derive(db, "(x, a POINT, b INTERVAL, c STRING, label)", "x, 'N 1 E 2', '1 day', 'w', label")
    equal({row[1:] for row in balance(db, "u")}, {("N 1 E 2", "1 day", "w", "b")})


@on_sqlite
def roles_travel_in_comments_and_survive_alter_table(db):
    derive(
        db,
        "(ref INT PRIMARY KEY, spare DEFAULT ',(', serial UNIQUE, shop REFERENCES t, grade, label,"
        " CHECK (ref IN (ref, 0)))",
        "id * 3, x, id * 5, id % 4, id % 5, label",
    )
    options = '{"roles": {"grade": "category"}}'
    db.execute("SELECT smote_into('train', 'u', 'label', 'stratified_split', ?)", options)
    db.execute("SELECT smote_into('made', 'train', 'label')")
    expected = {"ref": "key", "serial": "key", "shop": "category", "grade": "category"}
    equal(roles(db, "made"), {**expected, "spare": "number", "label": "label"})
    db.raw.executescript(
        """ALTER TABLE made DROP spare; ALTER TABLE made ADD last DEFAULT 1.5;
        ALTER TABLE made DROP last; ALTER TABLE made ADD n DEFAULT 2.5;
        ALTER TABLE made RENAME ref TO "a, (b"; ALTER TABLE made RENAME TO "c (d"; VACUUM"""
    )
    expected["a, (b"] = expected.pop("ref")
    equal(roles(db, "c (d"), {**expected, "label": "label", "n": "number"})


@on_sqlite
def a_locale_with_decimal_commas_changes_nothing(db):
    derive(db, "(x TEXT, label)", "x || '1', label")
    queries = ["SELECT * FROM smote('u', 'label', 3, '0.8')", "SELECT smote_plot('t', 'label')"]
    expected = balance(db, "u", ratio=0.8), [db.rows(query) for query in queries]
    if not os.path.exists("/usr/share/i18n/locales/de_DE"):
        raise Skip("the package locales is not installed")
    with tempfile.TemporaryDirectory() as os.environ["LOCPATH"]:
        german = os.environ["LOCPATH"] + "/commas"
        subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", german], check=True)
        locale.setlocale(locale.LC_NUMERIC, "commas")
    try:
        equal(locale.str(0.5), "0,5")
        equal((balance(db, "u", ratio=0.8), [db.rows(query) for query in queries]), expected)
        with raises(r"ratio cannot be 1\.5"):
            db.execute("SELECT * FROM smote('u', 'label', 3, 1.5)")
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")


main()
