"""A release keeps the rules that its source follows."""

import datetime
import itertools
import math
import random
import statistics

from harness import HOSTS, add_test, connect, equal, load_shared, main, on_both, on_postgres

ONLY_TWO_DECIMALS = 'abs("{0}" * 100 - round(CAST("{0}" * 100 AS numeric))) < 1e-6'
MEASURED = "TSH", "T3", "TT4", "T4U", "FTI", "TBG"

# What holds of every row, which pairs of columns have no new combinations, and what holds of the
# same share of rows.
REAL_TABLES = {
    "insurance_claims": (
        [
            "total_claim_amount = injury_claim + property_claim + vehicle_claim",
            "policy_deductable IN (500, 1000, 2000)",
            "(number_of_vehicles_involved > 1) = (incident_type = 'Multi-vehicle Collision')",
        ],
        ["auto_model, auto_make"],
        ["capital_gains = 0"],
    ),
    "telco_churn": (
        [
            ONLY_TWO_DECIMALS.format("MonthlyCharges"),
            """trim("TotalCharges") = '' OR "TotalCharges" NOT LIKE '%.___%'""",
            """CAST(nullif(trim("TotalCharges"), '') AS float8) >= "MonthlyCharges"
               OR trim("TotalCharges") = ''""",
            """("MultipleLines" = 'No phone service') = ("PhoneService" = 'No')""",
        ],
        ['"InternetService", "TechSupport"'],
        ["""trim("TotalCharges") = ''"""],
    ),
    "stroke": (["age <= 2 OR age = round(age)"], [], ["bmi = 'N/A'", "age < 2"]),
    "hypothyroid": (
        [f"""("{name}_measured" = 'y') = ("{name}" <> '?')""" for name in MEASURED],
        [],
        [""""TSH" = '?' AND "T3" = '?'"""],
    ),
    "bank_additional": (["pdays = 999 OR pdays < 22"], [], ["pdays = 999"]),
    "adult_sample": ([], ["education, education_num"], ["capital_gain = 0", "hours_per_week = 40"]),
}


def release(db, source="t", label="y"):
    query = """SELECT smote_into('released', ?, ?, 'synthesize', '{"seed": 1}')"""
    equal(db.value(query, source, label), db.value(f"SELECT count(*) FROM {source}"))


def share(db, table, condition):
    return db.value(f"SELECT avg(CASE WHEN {condition} THEN 1.0 ELSE 0.0 END) FROM {table}")


def assert_holds(db, condition, source="t"):
    equal(
        (condition, share(db, source, condition), share(db, "released", condition)),
        (condition, 1, 1),
    )


def assert_no_new_pairs(db, columns, source="t"):
    equal(db.rows(f"SELECT {columns} FROM released EXCEPT SELECT {columns} FROM {source}"), [])


def assert_same_share(db, condition, source="t"):
    real, made = (share(db, table, condition) for table in (source, "released"))
    assert abs(made - real) < 0.025, (condition, real, made)


def broken_rules(db, source="t", label="y"):
    query = "SELECT value FROM smote_audit('released', ?, ?) WHERE metric = 'broken_rules'"
    return db.value(query, source, label)


def release_real_table(host, name):
    conditions, pairs, shares = REAL_TABLES[name]
    with connect(host) as db:
        release(db, name, load_shared(db, name))
        for condition in conditions:
            assert_holds(db, condition, name)
        for columns in pairs:
            assert_no_new_pairs(db, columns, name)
        for condition in shares:
            assert_same_share(db, condition, name)


for each in itertools.product(HOSTS, REAL_TABLES):
    add_test("a release of {1} keeps its rules ({0})".format(*each), release_real_table, *each)


@on_both
def short_stays_stay_short(db):
    draw = random.Random(1)
    rows = []
    for i in range(500):
        arrive = datetime.date(2021, 1, 1) + datetime.timedelta(draw.randrange(1100))
        depart = arrive + datetime.timedelta(draw.randint(1, 5))
        rows.append((str(arrive), str(depart), draw.random(), i % 2))
    db.load("t", "arrive date, depart date, x float8, y integer, CHECK (arrive <= depart)", rows)
    release(db)
    days = db.rows("SELECT CAST(arrive AS text), CAST(depart AS text) FROM released")
    stays = [datetime.date.fromisoformat(b) - datetime.date.fromisoformat(a) for a, b in days]
    equal({stay.days for stay in stays}, {1, 2, 3, 4, 5})


@on_both
def opening_hours_and_working_days_are_kept(db):
    draw = random.Random(1)
    rows = []
    for i in range(800):
        days, hours = 7 * draw.randrange(150) + draw.randrange(5), draw.uniform(9, 13) + i % 2 * 4
        seen = datetime.datetime(2021, 1, 4) + datetime.timedelta(days, int(hours * 3600))
        rows.append((str(seen), draw.random(), i % 2))
    db.load("t", "seen timestamp, x float8, y integer", rows)
    release(db)
    made = db.rows("SELECT CAST(seen AS text), y FROM released")
    made = [(datetime.datetime.fromisoformat(seen), y) for seen, y in made]
    equal({seen.weekday() for seen, _ in made}, {0, 1, 2, 3, 4})
    assert statistics.fmean(9 <= seen.hour - 4 * y < 13 for seen, y in made) > 0.98


@on_both
def numbers_that_others_nearly_settle_stay_consistent(db):
    draw = random.Random(1)
    rows = []
    for i in range(800):
        seen = datetime.date(2021, 1, 1) + datetime.timedelta(draw.randrange(2000))
        days = draw.randrange(7000, 30000)
        height, weight = round(draw.gauss(1.7, 0.1), 2), round(draw.gauss(80, 12), 1)
        dates = str(seen - datetime.timedelta(days)), str(seen)
        rows.append((*dates, int(days / 365.25), height, weight, weight / height**2, i % 2))
    columns = "born date, seen date, age integer, height float8, weight float8, bmi float8"
    db.load("t", f"{columns}, y integer", rows)
    release(db)
    assert share(db, "released", "abs(bmi - weight / height / height) < 0.2") > 0.98
    made = db.rows("SELECT CAST(born AS text), CAST(seen AS text), age FROM released")
    day = datetime.date.fromisoformat
    right = [int((day(seen) - day(born)).days / 365.25) == age for born, seen, age in made]
    assert statistics.fmean(right) > 0.95, statistics.fmean(right)


@on_both
def rows_can_be_inserted_where_a_check_and_a_generated_column_stand(db):
    draw = random.Random(1)
    columns = """a numeric(8, 2), b numeric(8, 2), total numeric(8, 2), y integer,
                 size float8 GENERATED ALWAYS AS (ln(total)) STORED,
                 CHECK (abs(total - a - b) < 0.001), CHECK (a * b < 5000)"""
    db.execute(f"CREATE TABLE t ({columns})")
    cents = [(draw.randrange(100, 9999), draw.randrange(100, 9999)) for _ in range(2000)]
    rows = [(a / 100, b / 100, (a + b) / 100, a % 2) for a, b in cents if a * b < 5e7]
    db.load("given", "a float8, b float8, total float8, y integer", rows)
    db.execute("INSERT INTO t (a, b, total, y) SELECT * FROM given")
    release(db)
    assert_holds(db, "abs(size - ln(total)) < 1e-12")
    equal(broken_rules(db), 0)
    db.execute("INSERT INTO t (a, b, total, y) SELECT a, b, total, y FROM released")
    db.execute("INSERT INTO released (a, b, total, y, size) VALUES (90, 90, 180, 0, ln(180))")
    equal(broken_rules(db), 1)


@on_both
def a_town_keeps_its_country(db):
    draw = random.Random(1)
    rows = [
        (f"town {i % 12}", f"country {i % 4}", draw.choice("abc"), draw.choice("xyzw"))
        + (draw.random(), draw.randrange(2))
        for i in range(600)
    ]
    db.load("t", "town text, country text, p text, q text, x float8, y integer", rows)
    release(db)
    assert_no_new_pairs(db, "town, country")
    equal(broken_rules(db), 0)
    db.execute("INSERT INTO released VALUES ('town 1', 'country 2', 'a', 'x', 0.5, 0)")
    equal(broken_rules(db), 1)


@on_both
def gaps_between_values_stay_empty(db):
    draw = random.Random(1)
    rows = [
        (draw.uniform(500, 2000) * (i % 3 == 0), draw.choice([-1, 1]))
        + (999 if i % 40 == 0 else draw.uniform(0, 20), i % 2)
        for i in range(1000)
    ]
    db.load("t", "refund float8, side integer, wait float8, y integer", rows)
    release(db)
    assert_holds(db, "(refund = 0 OR refund BETWEEN 500 AND 2000) AND side IN (-1, 1)")
    assert_holds(db, "wait = 999 OR wait <= 20")
    assert_same_share(db, "refund = 0")


@on_both
def precision_is_kept(db):
    draw = random.Random(1)
    rows = [
        (float(draw.randrange(30)), f"2024-{1 + i % 12:02}-{draw.randint(10, 28)} 00:00:00")
        + (draw.randrange(99999) / 100, 25 * draw.randrange(400), i % 2)
        for i in range(400)
    ]
    db.load("t", "visits float8, day timestamp, price float8, quota integer, y integer", rows)
    release(db)
    assert_holds(db, "visits = round(visits) AND quota % 25 = 0")
    assert_holds(db, "CAST(day AS text) LIKE '% 00:00:00'")
    assert_holds(db, ONLY_TWO_DECIMALS.format("price"))


@on_postgres
def embeddings_keep_their_length(db):
    draw = random.Random(1)
    db.execute("CREATE TABLE t (embedding float8[], y integer)")
    vectors = [[draw.gauss(i % 2, 1) for _ in range(24)] for i in range(300)]
    rows = [([x / math.hypot(*each) for x in each], i % 2) for i, each in enumerate(vectors)]
    db.insert("t", rows)
    release(db)
    made = db.rows("SELECT embedding, y FROM released")
    assert all(abs(math.hypot(*each) - 1) < 1e-9 for each, _ in made)
    means = [statistics.fmean(sum(each) for each, y in table if y) for table in (rows, made)]
    assert abs(means[0] - means[1]) < 0.1, means


main()
