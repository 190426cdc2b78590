"""Reading only the classes that grow gives the rows that reading everything would."""

import json
import random

from harness import HostError, equal, main, on_postgres

TABLES = 100

# For each type, expressions of the row's number. A column takes one in each class.
DAY = "date '2020-01-01' + "
VALUES = {
    "int": ["NULL", "i", "i % 2", "i % 3", "i % 100", "i % 101", "i / 2", "least(i, 399)", "-i"],
    "float8": ["NULL", "'NaN'", "'inf'", "i", "i % 2", "i % 105", "i / 4.0", "(i % 2) * -0.0"],
    "numeric": ["NULL", "'NaN'", "i", "i % 2 * 1.00", "i % 105", "i / 4.0", "1e70 * i"],
    "text": [
        "NULL", "''", "'NA'", "'w' || i", "'w' || i % 3", "'w' || i % 101", "i", "' ' || i / 2",
        "i + 0.5", "i % 2 = 0", "(ARRAY['true', 'TRUE', 'False'])[i % 3 + 1]", f"{DAY} i",
        "'[' || i % 3 || ']'",
    ],
    "citext": ["'w' || i % 60", "'W' || i % 60", "'w' || i"],
    "char(6)": ["'w' || i % 3", "'w' || i", "''"],
    "boolean": ["NULL", "i % 2 = 0", "true"],
    "uuid": ["NULL", "md5(i::text)", "md5((i % 3)::text)", "md5((i / 2)::text)"],
    "date": ["NULL", f"{DAY} i", f"{DAY} i % 3", "'infinity'"],
    "interval": ["NULL", "i * interval '5 hours'"],
    "float8[]": ["NULL", "ARRAY[i, i % 7]", "'{NULL, 1}'"],
    "jsonb": ["NULL", "to_jsonb(i)"],
    "answer": ["NULL", "(enum_range(NULL::answer))[i % 3 + 1]", "'maybe'"],
    "code": ["'c' || i % 3", "'c' || i % 120"],
}  # fmt: skip
ROLES = {
    "int": ["category", "number", "key"],
    "float8": ["category", "integer"],
    "text": ["category", "carried", "number", "time"],
    "float8[]": ["number", "category"],
    "answer": ["category"],
}
LABELS = {
    "text": ["'few'", "'some'", "'many'", "''"],
    "int": ["1", "2", "3", "NULL"],
    "float8": ["(i % 2 - 0.5)::float8 * 0", "1", "2", "'NaN'"],
    "numeric": ["round(1, i % 2)", "2.5", "3", "'NaN'"],
    "citext": ["(ARRAY['a', 'A'])[i % 2 + 1]", "'b'", "'c'", "NULL"],
    "answer": ["'true'", "'False'", "'maybe'", "NULL"],
}


def prepare(db):
    codes = ", ".join(f"'c{i}'" for i in range(120))
    db.execute(f"""
        CREATE EXTENSION citext; CREATE EXTENSION postgres_fdw;
        CREATE TYPE answer AS ENUM ('true', 'False', 'TRUE', 'maybe');
        CREATE TYPE code AS ENUM ({codes});
        CREATE SERVER loopback FOREIGN DATA WRAPPER postgres_fdw
            OPTIONS (host '{db.server.socket}', dbname '{db.database}');
        CREATE USER MAPPING FOR CURRENT_USER SERVER loopback OPTIONS (user 'postgres')""")


def by_class(expressions, kind, small):
    few, some, many, missing = (f"({expression})::{kind}" for expression in expressions)
    return f"""CASE WHEN i <= {small} THEN {few} WHEN i <= {small + 3} THEN {some}
                    WHEN i % 50 > 0 THEN {many} ELSE {missing} END"""


def make_tables(db, draw):
    """Makes `t`, and `remote` of the same rows. Returns the roles to give."""
    small = draw.choice([5, 130])
    label = draw.choice(list(LABELS))
    columns = {
        "pk": ("int", "i"),
        "label": (label, by_class(LABELS[label], label, small)),
        **({"x": ("float8", "sin(i)")} if draw.random() < 0.9 else {}),
    }
    roles, comments = {}, {"pk": "primary key"}
    for number in range(draw.randint(1, 3)):
        kind = draw.choice(list(VALUES))
        name = f"c{number}" + draw.choice(["", "_id"])
        grown, other = draw.choices(VALUES[kind], k=2)
        columns[name] = kind, by_class([grown, grown, other, other], kind, small)
        if draw.random() < 0.2:
            roles[name] = draw.choice(ROLES.get(kind, ["category"]))
        elif draw.random() < 0.2:
            comments[name] = "foreign key"
    declared = ", ".join(f"{name} {kind}" for name, (kind, _) in columns.items())
    values = ", ".join(value for _, value in columns.values())
    sql = f"""DROP TABLE IF EXISTS t; DROP FOREIGN TABLE IF EXISTS remote;
              CREATE TABLE t ({declared});
              CREATE FOREIGN TABLE remote ({declared}) SERVER loopback OPTIONS (table_name 't');
              INSERT INTO t SELECT {values} FROM generate_series(1, 400) i;"""
    for name, comment in comments.items():
        for table in "t", "remote":
            sql += f"COMMENT ON COLUMN {table}.{name} IS 'smote: {comment}';"
    db.execute(sql)
    return json.dumps(roles), sql


def synthetic_rows(db, source, emit, roles):
    call = "SELECT r::text FROM smote(?, 'label', emit => ?, roles => ?) r WHERE synthetic"
    try:
        return db.column(call, source, emit, roles)
    except HostError as error:
        assert error.sqlstate.startswith("22"), error
        return None


@on_postgres
def the_narrowed_read_agrees_with_the_whole(db):
    prepare(db)
    compared = 0
    for seed in range(TABLES):
        roles, sql = make_tables(db, random.Random(seed))
        whole = synthetic_rows(db, "t", "all", roles)
        for source in "t", "remote":
            narrowed = synthetic_rows(db, source, "synthetic", roles)
            # A bad value in a row that is never read is no error.
            assert whole is None or narrowed == whole, f"seed {seed}, {source}, {roles}: {sql}"
        compared += bool(whole)
    assert compared > TABLES * 0.8


@on_postgres
def positions_are_those_of_the_whole_table(db):
    db.execute("""CREATE TABLE t AS SELECT i AS a, i AS b, sin(i) AS x, i % 10 = 0 AS label
                  FROM generate_series(1, 100) i; ALTER TABLE t ADD PRIMARY KEY (a, b)""")
    for roles in "{}", '{"a": "key"}':
        equal(synthetic_rows(db, "t", "synthetic", roles), synthetic_rows(db, "t", "all", roles))


@on_postgres
def an_index_on_the_label_is_used(db):
    db.execute("""CREATE TABLE t AS SELECT i AS id, sin(i) AS x, repeat('n', 100) || i AS note,
                      CASE WHEN i % 200 = 0 THEN 'fraud' ELSE 'fine' END::varchar(5) AS label
                  FROM generate_series(1, 30000) i;
                  ALTER TABLE t ADD PRIMARY KEY (id); CREATE INDEX ON t (label)""")
    db.execute("VACUUM ANALYZE t")
    with db.another() as fresh:
        fresh.execute("BEGIN")
        fresh.execute("SELECT count(*) FROM smote('t', 'label', emit => 'synthetic', ratio => 0.1)")
        read = (
            "SELECT seq_tup_read, idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 't'"
        )
        ((scanned, fetched),) = fresh.rows(read)
    assert scanned <= 30000, "one scan at most, to count"
    assert 150 <= fetched < 1000, fetched


main()
