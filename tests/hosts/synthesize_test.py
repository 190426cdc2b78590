"""A synthetic table is valid, useful and repeatable, and holds no one's row."""

import collections
import itertools
import json
import math
import random
import statistics

from harness import (
    HOSTS,
    add_test,
    connect,
    equal,
    load_shared,
    main,
    on_both,
    on_postgres,
    read_shared,
    test,
)


def make(db, target, source, label, method="synthesize", **options):
    arguments = target, source, label, method, json.dumps({"seed": 1, **options})
    return db.value("SELECT smote_into(?, ?, ?, ?, ?)", *arguments)


def release(db, source, label, size=1, generator="blend"):
    """The rows as dictionaries, in their order."""
    query = (
        "SELECT CAST(data AS text) FROM synthesize(?, ?, size => CAST(? AS float8), "
        "generator => ?, seed => 1)"
    )
    return list(map(json.loads, db.column(query, source, label, size, generator)))


def real_rows(name):
    names, _, rows = read_shared(name)
    return [dict(zip(names, row, strict=True)) for row in rows]


def audit(db, *arguments):
    query = f"SELECT * FROM smote_audit({', '.join('?' * len(arguments))})"
    return {
        (metric, column) if column else metric: value
        for metric, column, value in db.rows(query, *arguments)
    }


def split(db, source, label, test_size):
    for part in "train", "test":
        make(db, part, source, label, "stratified_split", part=part, test_size=test_size)


def assert_no_rare_row(rows, real, columns):
    counts = collections.Counter(tuple(row[c] for c in columns) for row in real)
    copied = {counts[tuple(row[c] for c in columns)] for row in rows}
    equal(copied & {1, 2, 3, 4}, set())


def release_titanic(host, name):
    """The steps of sql/examples/synthetic_release.sql."""
    with connect(host) as db:
        label = load_shared(db, name)
        split(db, name, label, 0.3)
        equal(make(db, "released", "train", label, avoid="test"), 623)
        query = "SELECT count(*), count(nearest_key) FROM smote_nearest_real('released', ?, ?)"
        equal(db.rows(query, "train", label), [(623, 623)])
        figures = audit(db, "released", "train", label, "test")
        equal(figures["rare_copies"], 0)
        assert abs(figures["missing_drift", "Age"]) < 0.04, figures
        query = "SELECT roc_auc FROM smote_evaluate(?, 'test', ?)"
        real, synthetic = (db.value(query, table, label) for table in ("train", "released"))
        assert synthetic > max(real - 0.03, 0.75), (real, synthetic)
        svg = db.value("""SELECT smote_plot_roc(?, ?, '["none", "synthesize"]')""", name, label)
        assert ">synthesize<" in svg and ">none<" in svg


for each in itertools.product(HOSTS, ["titanic_processed", "titanic_raw"]):
    add_test("a release of {1} trains as well ({0})".format(*each), release_titanic, *each)


@on_both
def integers_flags_and_one_hot_groups_are_valid(db):
    label = load_shared(db, "titanic_processed")
    real = real_rows("titanic_processed")
    columns = [column for column in real[0] if column != "PassengerId"]
    for generator in "blend", "smote":
        rows = release(db, "titanic_processed", label, 5, generator)
        assert_no_rare_row(rows, real, columns)
        for column in columns:
            values, real_values = ({row[column] for row in table} for table in (rows, real))
            assert min(real_values) <= min(values) <= max(values) <= max(real_values), column
            assert column in ("Age", "Fare") or all(value % 1 == 0 for value in values), column
        for group in "Embarked_", "CabinLetter_":
            equal({sum(row[c] for c in columns if c.startswith(group)) for row in rows}, {1})
        for rare in "Embarked_missing", "CabinLetter_G", "CabinLetter_T":
            equal({row[rare] for row in rows}, {0})


@on_both
def one_hot_groups_survive_odd_layouts(db):
    """With 12 more flags, no combination is common and every group is drawn apart."""
    draw = random.Random(1)
    names = ["is_other", "a", "b", "c", "d", "k_1", "m_1", "k_2", "m_2", "k_3"]
    names += [f"flag{i}" for i in range(12)]
    rows = []
    for i in range(600):
        ones = {draw.choice("abcd"), f"k_{draw.randrange(4)}", f"m_{draw.randrange(3)}"}
        ones |= {"is_other"} if ones & {"c", "d"} else set()
        ones |= {name for name in names[10:] if draw.random() < 0.5}
        rows.append([draw.random(), *(int(name in ones) for name in names), i % 2])
    db.load("t", f"x float8, {' integer, '.join(names)} integer, label integer", rows)
    made = release(db, "t", "label", 3)
    equal({row["a"] + row["b"] + row["c"] + row["d"] for row in made}, {1})
    equal({row["k_1"] + row["k_2"] + row["k_3"] for row in made}, {0, 1})
    equal({row["m_1"] + row["m_2"] for row in made}, {0, 1})


@on_both
def no_passenger_is_named_or_copied(db):
    label = load_shared(db, "titanic_raw")
    rows, real = release(db, "titanic_raw", label, 5), real_rows("titanic_raw")
    equal({row[c] for row in rows for c in ("PassengerId", "Name", "Ticket", "Cabin")}, {None})
    assert_no_rare_row(rows, real, ["Pclass", "Sex", "Age", "SibSp", "Parch", "Fare", "Embarked"])
    assert max(row["Fare"] for row in rows) < max(row["Fare"] for row in real)
    assert abs(statistics.mean(row["Age"] is None for row in rows) - 177 / 891) < 0.03


@on_both
def the_order_reveals_nothing(db):
    real = [(i / 3, i * 37 % 101, int(i >= 1000)) for i in range(2000)]
    db.load("t", "x float8, y float8, label integer", real)
    rows = release(db, "t", "label")
    for column in "x", "label":
        values = [row[column] for row in rows]
        assert abs(statistics.correlation(values, range(len(values)))) < 0.08
        assert abs(statistics.correlation(values[1:], values[:-1])) < 0.08


@on_both
def identical_rows_do_not_skew_the_means(db):
    label = load_shared(db, "mammography")
    rows, real = release(db, "mammography", label), real_rows("mammography")
    for column in set(real[0]) - {label}:
        values = [row[column] for row in real]
        drift = statistics.fmean(row[column] for row in rows) - statistics.fmean(values)
        assert abs(drift) < 0.1 * statistics.pstdev(values), column


@on_both
def a_table_of_categories_gives_new_or_common_rows(db):
    label = load_shared(db, "german_credit")
    names, types, _ = read_shared("german_credit")
    columns = [n for n, kind in zip(names, types, strict=True) if kind == "text" or n == label]
    db.execute(f"CREATE VIEW answers AS SELECT {', '.join(columns)} FROM german_credit")
    rows = release(db, "answers", label)
    equal(len(rows), 1000)
    assert_no_rare_row(rows, real_rows("german_credit"), columns)


@on_both
def plain_rows_lie_between_two_real_rows(db):
    draw = random.Random(1)
    real = [(draw.random(), draw.random(), draw.random()) for _ in range(24)]
    rows = [(*point, i % 2) for i, point in enumerate(real)]
    db.load("t", "x float8, y float8, z float8, label integer", rows)

    def on_a_line(row):
        point = row["x"], row["y"], row["z"]
        return any(
            math.dist(a, point) + math.dist(point, b) - math.dist(a, b) < 1e-12
            for a, b in itertools.combinations(real[row["label"] :: 2], 2)
        )

    equal({on_a_line(row) for row in release(db, "t", "label", 5, "smote")}, {True})
    equal({on_a_line(row) for row in release(db, "t", "label", 5, "blend")}, {False})


@on_both
def drop_closest_removes_that_share(db):
    label = load_shared(db, "pima")
    query = "SELECT distance FROM smote_nearest_real(?, 'pima', ?)"
    counts = {"0": 3000, "1": 0}
    distances = []
    for name, share in ("whole", 0), ("thinned", 0.3):
        make(db, name, "pima", label, drop_closest=share, counts=counts)
        distances.append(db.column(query, name, label))
    below = statistics.fmean(each < min(distances[1]) for each in distances[0])
    assert abs(below - 0.3) < 0.03, below


@on_both
def the_audit_finds_copies_and_the_leakier_generator(db):
    label = load_shared(db, "pima")
    split(db, "pima", label, 0.5)
    figures = {}
    for generator in "blend", "smote":
        make(db, generator, "train", label, generator=generator)
        figures[generator] = audit(db, generator, "train", label, "test")
        equal(figures[generator]["exact_copies"], 0)
    assert figures["smote"]["closer_to_original"] > figures["blend"]["closer_to_original"] + 0.05
    assert figures["smote"]["distance_p05"] < figures["blend"]["distance_p05"] / 2
    db.execute("INSERT INTO blend SELECT * FROM train LIMIT 7")
    equal(audit(db, "blend", "train", label)["exact_copies"], 7)


@test
def the_rows_depend_on_content_and_seed_alone():
    releases = []
    for host in HOSTS:
        with connect(host) as db:
            label = load_shared(db, "titanic_raw", "typed")
            load_shared(db, "titanic_raw", "imported", typed=False)
            db.execute('CREATE TABLE reordered AS SELECT * FROM typed ORDER BY "Name"')
            for source, threads in ("typed", 1), ("reordered", 2), ("imported", 3):
                db.set("threads", threads)
                rows = release(db, source, label, 10)
                releases.append([list(map(meaning, row.values())) for row in rows])
    for other in releases[1:]:
        assert other == releases[0]


def meaning(value):
    if value in ("", None):
        return None
    return value if isinstance(value, str) and value.isalpha() else float(value)


@on_both
def a_formula_may_underflow_in_one_row(db):
    numbers = [1 + i * 0.0137 for i in range(1, 2001)] + [1e-200]
    db.load("t", "x float8, y float8", [(x, x * x) for x in numbers])
    make(db, "released", "t", None)
    equal(db.value("SELECT count(y) FROM released"), 2001)


@on_postgres
def arrays_times_and_decimals_fit_their_types(db):
    db.execute(
        """CREATE TABLE t AS SELECT
             ARRAY[i % 17, CASE WHEN i > 1 THEN i % 23 END, i]::integer[] AS counts,
             (date '2024-01-01' + i * 7 % 300) AS day,
             (timestamp '2024-01-01' + i * interval '1001 s')::timestamp(0) AS seen,
             least(i * 0.37, 99.99)::numeric(4, 2) AS price,
             least(i * 4e27, 1e30 - 1)::numeric(30) AS vast,
             (i * 1.25)::numeric::money AS paid, (i / 7.0)::real AS ratio, i % 2 = 0 AS label
           FROM generate_series(1, 300) AS i"""
    )
    make(db, "released", "t", "label", size=5)
    for column in "counts[2]", "counts[3]", "day", "seen", "price", "vast", "paid", "ratio":
        query = f"""SELECT count({column}), count(DISTINCT {column}) > 20,
                           min({column}) >= (SELECT min({column}) FROM t),
                           max({column}) <= (SELECT max({column}) FROM t) FROM released"""
        equal((column, *db.rows(query)[0]), (column, 1500, True, True, True))
    equal(db.value("SELECT count(*) FROM released WHERE seen <> seen::timestamp(0)"), 0)
    figures = audit(db, "released", "t", "label")
    for column in "counts", "day", "seen", "price", "vast", "paid", "ratio":
        assert abs(figures["mean_drift", column]) < 0.15, column


main()
