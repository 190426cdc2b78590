"""On random schemas and statements, each shortcut gives the rows of the server's ordinary path.

The ordinary path is a function scan of a view, which is neither narrowed nor scanned twice.
"""

import random

from harness import add_test, connect, equal, main

SEEDS = range(14)
SECOND_SCAN_VALUES = 600_000  # smote_into holds all the rows of a smaller table
COLUMNS = [
    ("float8", "random() * 100"),
    ("float4", "random() - 0.5"),
    ("int2", "random() * 900"),
    ("int8", "random() * 1e15"),
    ("numeric(9, 3)", "random() * 2000 - 1000"),
    ("numeric", "round((random() * 50)::numeric, i % 4)"),
    ("money", "(random() * 99)::numeric"),
    ("boolean", "random() < 0.3"),
    ("date", "date '2020-01-01' + (random() * 999)::int"),
    ("timestamptz(0)", "timestamptz '2020-01-01' + random() * interval '999 days'"),
    ("interval", "random() * interval '9 hours'"),
    ("char(4)", "'c' || i % 3"),
    ('text COLLATE "C"', "'w' || (random() * 5)::int"),
    ("text", "repeat(md5(random()::text), CASE WHEN i % 50 = 0 THEN 900 ELSE i % 6 END)"),
    ("uuid", "md5(random()::text)::uuid"),
    ("jsonb", "jsonb_build_object('i', i)"),
    ("float8[]", "ARRAY[random(), random()]"),
    ("mood", "(enum_range(NULL::mood))[i % 3 + 1]"),
    ("positive", "1 + random()"),
]
LAYOUTS = [
    "CREATE TABLE t ({})",
    "CREATE TEMP TABLE t ({}); CREATE INDEX ON t (label)",
    "CREATE UNLOGGED TABLE t ({}); CREATE INDEX ON t (x); CREATE INDEX ON t (label, x)",
    """CREATE TABLE t ({}) PARTITION BY RANGE (x);
       CREATE TABLE low PARTITION OF t FOR VALUES FROM (MINVALUE) TO (0.5);
       CREATE TABLE high PARTITION OF t DEFAULT""",
]
METHODS = ["smote", "smote", "random_oversample", "adasyn", "tomek_links", "random_undersample"]
# Each gives the same rows, in some order, whether {rows} is a call or a table of that call's rows.
STATEMENTS = [
    "SELECT {columns} FROM {rows} r",
    "SELECT r FROM {rows} r WHERE x > 0.5",
    "SELECT label, count(*), max(x) FROM {rows} r GROUP BY ROLLUP (label)",
    "SELECT {columns} FROM {rows} r ORDER BY x, label LIMIT 7 OFFSET 3",
    "SELECT n, x FROM generate_series(0, 3) n LEFT JOIN {rows} r ON x * 300 < n",
    "SELECT n, one FROM generate_series(0, 3) n FULL JOIN (SELECT label, 1 AS one FROM {rows} r) s"
    " ON label = n",
    "SELECT n, (SELECT count(*) FROM {rows} r WHERE label = n) FROM generate_series(0, 3) n",
    "SELECT n FROM generate_series(0, 5) n WHERE EXISTS (SELECT FROM {rows} r WHERE label = n)",
    "SELECT n FROM generate_series(0, 5) n WHERE n NOT IN (SELECT label FROM {rows} r)",
    "SELECT x FROM {rows} a UNION ALL SELECT -x FROM {rows} b",
    "SELECT count(*) FROM {rows} a JOIN {rows} b USING (x)",
    "WITH c AS MATERIALIZED (SELECT * FROM {rows} r) SELECT {columns} FROM c",
    "WITH RECURSIVE c (n) AS (SELECT 0 UNION SELECT n + 1 FROM c, {rows} r WHERE label = n)"
    " TABLE c",
    "SELECT x, rank() OVER (PARTITION BY label ORDER BY x) FROM {rows} r",
    "UPDATE t SET x = t.x FROM {rows} r WHERE r.x < 0.5 AND t.label = r.label AND t.x < 0.12"
    " RETURNING t.x",
]


def make_source(db, chance, layout, values):
    """Returns the names of its columns."""
    chosen = chance.sample(COLUMNS, chance.randint(1, 7))
    columns = {f"c{i}": column for i, column in enumerate(chosen)}
    for name, (kind, value) in columns.items():
        if chance.random() < 0.3:
            columns[name] = kind, f"CASE WHEN random() > 0.2 THEN {value} END"
    columns["x"] = "float8", "random()"
    columns["label"] = "int", "CASE WHEN i % 23 = 0 THEN 1 WHEN i % 31 = 0 THEN 2 ELSE 0 END"
    columns["gone"] = "text", "'g'"
    names = chance.sample(list(columns), len(columns))
    db.execute(f"""
        CREATE TYPE mood AS ENUM ('low', 'fair', 'high');
        CREATE DOMAIN positive AS float8 CHECK (VALUE > 0);
        {layout.format(", ".join(f"{name} {columns[name][0]}" for name in names))};
        SELECT setseed({chance.random()});
        INSERT INTO t SELECT {", ".join(columns[name][1] for name in names)}
        FROM generate_series(1, {values // (len(names) - 1)}) i;
        ALTER TABLE t DROP gone;
        CREATE VIEW v AS TABLE t""")
    return [name for name in names if name != "gone"]


def digest(db, statement):
    db.execute("BEGIN")
    rows = db.rows(f"WITH q AS ({statement}) SELECT count(*), sum(hashtext(q::text)) FROM q")
    db.execute("ROLLBACK")
    return rows


def same_rows(db, statement, expected):
    equal((statement, digest(db, statement)), (statement, digest(db, expected)))


def shortcuts_agree(seed, is_large):
    chance = random.Random(seed)
    with connect("postgres") as db:
        layout = LAYOUTS[0 if is_large else seed % len(LAYOUTS)]
        names = make_source(db, chance, layout, SECOND_SCAN_VALUES if is_large else 6000)
        method = "smote" if is_large else chance.choice(METHODS)
        condition = None if is_large else chance.choice([None, None, "x > 0.1"])
        for emit in ["all", "synthetic"] if method in METHODS[:4] and not is_large else ["all"]:
            options = f"'label', emit => '{emit}', filter => {condition!r}".replace("None", "NULL")
            db.execute(f"""DROP TABLE IF EXISTS expected, made, filled;
                CREATE TEMP TABLE expected AS
                    SELECT {", ".join(names)} FROM {method}(NULL::v, {options}) WITH ORDINALITY;
                CREATE TEMP TABLE filled (LIKE expected)""")
            assert db.value("SELECT count(*) FROM expected") > 0
            for target in ["made"] if is_large else ["made", "filled"]:
                db.execute(
                    """SELECT smote_into(?, 't', 'label', ?, jsonb_build_object(
                        'emit', ?::text, 'filter', ?::text, 'if_exists', 'replace'))""",
                    *(target, method, emit, condition),
                )
                same_rows(db, f"TABLE {target}", "TABLE expected")
            for statement in [] if is_large else chance.sample(STATEMENTS, 6):
                columns = ", ".join(chance.choices(names, k=3))
                call, table = (
                    statement.format(rows=rows, columns=columns)
                    for rows in (f"{method}(NULL::t, {options})", "expected")
                )
                same_rows(db, call, table)


for seed in SEEDS:
    add_test(f"shortcuts agree with seed {seed}", shortcuts_agree, seed, False)
add_test("the second scan agrees", shortcuts_agree, 3, True)

main()
