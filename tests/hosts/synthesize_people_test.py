"""A release holds nothing of fewer than five people, and the audit finds what is planted."""

import collections
import datetime
import itertools
import random
import statistics

from harness import equal, main, on_both, raises

FIRST_NAMES = ["Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jun"]
SURNAMES = ["Abara", "Brandt", "Costa", "Dubois", "Eze", "Fujita"]
NAMES = [" ".join(each) for each in itertools.product(FIRST_NAMES, SURNAMES)]


def release(db, source="t", label="y", **options):
    """Makes the table "released" afresh, and returns its count of rows."""
    named = ", ".join(f'"{name}": "{value}"' for name, value in {"seed": 1, **options}.items())
    db.execute("DROP TABLE IF EXISTS released")
    query = "SELECT smote_into('released', ?, CAST(? AS text), 'synthesize', ?)"
    return db.value(query, source, label, f"{{{named}}}")


def audit(db, metric, group_by=None):
    query = """SELECT column_name, value
               FROM smote_audit('released', 't', 'y', group_by => CAST(? AS text))
               WHERE metric = ?"""
    return dict(db.rows(query, group_by, metric))


def identifying(db, group_by=None):
    return audit(db, "identifying_values", group_by)[None]


def rare_pairs_released(db, columns, person):
    found = set()
    for pair in map(", ".join, itertools.combinations(columns, 2)):
        query = f"SELECT {pair} FROM t GROUP BY {pair} HAVING count(DISTINCT {person}) < 5"
        found |= set(db.rows(query)) & set(db.rows(f"SELECT {pair} FROM released"))
    return found


def load_customers(db, person="customer_id", customers=500, rows_each=30):
    draw = random.Random(1)
    rows = []
    for customer in range(customers):
        born = datetime.date(1950, 1, 1) + datetime.timedelta(draw.randrange(18000))
        home = round(draw.gauss(52, 1), 5), round(draw.gauss(5, 1), 5)
        profile = 1000 + 7 * customer, str(born), 100 * draw.randrange(200, 1200), *home
        for _ in range(rows_each):
            rows.append((*profile, round(draw.expovariate(0.02), 2), int(draw.random() < 0.2)))
    columns = "born date, salary integer, lat float8, lon float8, amount float8, y integer"
    db.load("t", f"{person} integer, {columns}", rows)


@on_both
def no_customers_profile_is_released(db):
    load_customers(db)
    profile = "born", "salary", "lat", "lon"
    for generator in "smote", "blend":
        equal(release(db, generator=generator), 15000)
        equal(rare_pairs_released(db, profile, "customer_id"), set())
    equal(db.value("SELECT count(customer_id) FROM released"), 0)
    equal(db.value("SELECT count(DISTINCT lat) > 5000 FROM released"), 1)
    assert max(audit(db, "distribution_drift").values()) < 0.04
    equal(identifying(db), 0)
    db.execute(
        """INSERT INTO released SELECT DISTINCT CAST(NULL AS integer), born, salary, 0.0, 0.0, 1, 0
           FROM t WHERE customer_id < 1021"""
    )
    equal(identifying(db), 3)


@on_both
def group_by_says_who_is_who(db):
    load_customers(db, "household", customers=100, rows_each=10)
    db.execute("UPDATE t SET household = household * household")
    release(db, roles='{\\"household\\": \\"integer\\"}', group_by="")
    assert rare_pairs_released(db, ["lat", "lon"], "household"), "ten rows are ten people"
    assert identifying(db, "household") > 100
    release(db, group_by="household")
    equal(rare_pairs_released(db, ["born", "salary", "lat", "lon"], "household"), set())
    equal(db.value("SELECT count(household) FROM released"), 0)
    equal(identifying(db, "household"), 0)
    with raises("group_by cannot be the label", "22023"):
        release(db, group_by="y")
    with raises("nobody"):
        release(db, group_by="nobody")


@on_both
def dates_of_birth_tell_people_apart_where_nothing_else_does(db):
    load_customers(db, customers=100, rows_each=10)
    db.execute("ALTER TABLE t ADD COLUMN alias text")
    db.execute("UPDATE t SET alias = 'alias ' || customer_id")
    db.execute("ALTER TABLE t DROP COLUMN customer_id")
    release(db)
    equal(rare_pairs_released(db, ["born", "salary", "lat", "lon"], "alias"), set())
    equal((db.value("SELECT count(alias) FROM released"), identifying(db)), (0, 0))
    db.execute("INSERT INTO released (born, lat, y) SELECT born, lat, y FROM t LIMIT 1")
    equal(identifying(db), 1)


@on_both
def a_few_doctors_are_withheld_but_are_not_the_patients(db):
    draw = random.Random(1)
    rows = [
        (f"Patient {i} Doe", NAMES[i % 4], "aabc"[i % 4], draw.random(), i // 4 % 2)
        for i in range(200)
    ]
    db.load("t", "name text, doctor_name text, ward text, x float8, y integer", rows)
    release(db)
    equal(db.rows("SELECT count(doctor_name), count(DISTINCT ward) FROM released"), [(0, 3)])


@on_both
def group_by_holds_for_a_few_names_beside_a_date_of_birth(db):
    draw = random.Random(1)
    people = [(NAMES[i], f"19{50 + i}-03-0{i + 1}", f"town {i}") for i in range(8)]
    rows = [(*people[i % 8], draw.random(), i // 8 % 2) for i in range(320)]
    db.load("t", "name text, dob date, town text, x float8, y integer", rows)
    release(db, group_by="name")
    equal(db.value("SELECT count(town) FROM released"), 0)
    db.execute("UPDATE released SET town = 'town 3'")
    equal(audit(db, "identifying_in_column", "name")["town"], 320)


@on_both
def one_vast_salary_does_not_show_through_the_averages(db):
    draw = random.Random(1)
    rows = [(draw.gauss(50e3, 5e3) if i else 4.2e6, draw.random(), i % 2) for i in range(100)]
    db.load("t", "salary float8, x float8, y integer", rows)
    release(db, size=10)
    assert db.value("SELECT max(salary) FROM released") < 100e3


@on_both
def a_common_text_does_not_stand_for_a_majority_of_rare_ones(db):
    draw = random.Random(1)
    causes = ["fall" if i < 20 else f"cause {i // 3}" if i < 200 else None for i in range(600)]
    rows = [(cause, int(bool(cause)), draw.random(), i % 2) for i, cause in enumerate(causes)]
    db.load("t", "cause text, injured integer, x float8, y integer", rows)
    release(db)
    equal(set(db.column("SELECT cause FROM released")), {"fall", None})
    falls, injured = db.rows("SELECT count(cause), sum(injured) FROM released")[0]
    assert falls < 40 and 170 < injured < 230, (falls, injured)
    assert audit(db, "detection_auc")[None] < 0.6, "withheld text is not held against a release"


@on_both
def a_profile_of_small_whole_numbers_leaves_room(db):
    """Nearly every candidate matches someone in two of the six."""
    draw = random.Random(1)
    people = [[round(draw.gauss(100, 8)) for _ in range(6)] for _ in range(400)]
    rows = [(i, *each, draw.random(), i % 2) for i, each in enumerate(people) for _ in range(3)]
    db.load(
        "t", f"patient_id integer, {' integer, '.join('abcdef')} integer, x float8, y integer", rows
    )
    equal(release(db), 1200)
    equal(rare_pairs_released(db, "abcdef", "patient_id"), set())
    assert max(map(abs, audit(db, "mean_drift").values())) < 0.15


@on_both
def no_email_address_is_released(db):
    draw = random.Random(1)
    for addresses in 60, 12:
        db.execute("DROP TABLE IF EXISTS t")
        rows = [(f"u{i % addresses}@example.org", draw.random(), i // 7 % 2) for i in range(480)]
        db.load("t", "contact text, total float8, y integer", rows)
        equal(release(db), 480)
        equal((db.value("SELECT count(contact) FROM released"), identifying(db)), (0, 0))
        db.execute("INSERT INTO released VALUES ('u3@example.org', 0.5, 0)")
        equal(audit(db, "identifying_in_column"), {"contact": 1})


@on_both
def copies_of_a_row_are_one_person(db):
    draw = random.Random(1)
    people = [(name, 20 + i % 47, draw.randrange(9000), i % 2) for i, name in enumerate(NAMES)]
    # As a group column, the name also makes the two numbers a profile.
    for column, breaches in ("name", 3), ("who", 2):
        db.execute("DROP TABLE IF EXISTS t")
        db.load("t", f"{column} text, age integer, balance integer, y integer", people * 10)
        equal(release(db), 600)
        equal(db.value(f"SELECT count({column}) FROM released"), 0)
        made = db.rows("SELECT age, balance FROM released")
        equal(set(made) & {person[1:3] for person in people}, set())
        equal(identifying(db), 0)
        db.insert("released", people[:1])
        equal((identifying(db), audit(db, "rare_copies")[None]), (breaches, 1))


@on_both
def names_are_withheld_though_many_rows_have_each(db):
    draw = random.Random(1)
    rows = [(NAMES[i % 60], f"item {i % 7}", draw.random(), i // 60 % 2) for i in range(900)]
    db.load("t", "customer_name text, product_name text, x float8, y integer", rows)
    release(db)
    query = "SELECT count(customer_name), count(DISTINCT product_name) FROM released"
    equal(db.rows(query), [(0, 7)])


@on_both
def a_category_needs_five_groups_of_every_group_column(db):
    draw = random.Random(1)
    rows = []
    for i in range(2000):
        customer, shop = draw.randrange(100), draw.randrange(40)
        job = "judge" if customer < 4 else "nurse" if customer < 9 else "clerk"
        rows.append((customer, shop, job, "rare" if shop < 4 else "usual", draw.random(), i % 2))
    columns = "customer_id integer, shop_id integer, job text, chain text, x float8, y integer"
    db.load("t", columns, rows)

    def released_values(**options):
        release(db, size=3, **options)
        return set(db.column("SELECT job FROM released UNION SELECT chain FROM released"))

    common = {"nurse", "clerk", "usual"}
    equal(released_values(), common)
    equal(released_values(generator="smote"), common)
    equal(released_values(group_by="customer_id"), common | {"rare"})
    equal(released_values(group_by=""), common | {"rare", "judge"})
    judges = db.value("SELECT count(*) FROM released WHERE job = 'judge'")
    equal(audit(db, "identifying_in_column", "customer_id"), {"job": judges})


@on_both
def a_class_needs_five_groups(db):
    rows = [(i % 30, i * 0.37 % 5, "few" if i % 30 < 4 else "many") for i in range(600)]
    db.load("t", "user_id integer, x float8, y text", rows)
    with raises('class "few" has fewer than 5 groups of "user_id", too few to hide anyone in'):
        release(db)
    equal(release(db, group_by=""), 600)


@on_both
def products_are_released_with_their_prices(db):
    draw = random.Random(1)
    prices = [draw.uniform(5, 500) for _ in range(120)]
    products = [*range(120)] * 9 + draw.choices(range(120), k=3000 - 9 * 120)
    rows = [(f"item {i}", prices[i] * draw.gauss(1, 0.02), draw.randrange(2)) for i in products]
    db.load("t", "product text, paid float8, y integer", rows)
    equal(release(db), 3000)
    made = db.rows("SELECT product, paid FROM released")
    assert len(collections.Counter(product for product, _ in made)) > 115
    errors = [abs(paid / prices[int(product[5:])] - 1) for product, paid in made]
    assert statistics.median(errors) < 0.05, statistics.median(errors)


@on_both
def shops_at_clustered_coordinates_are_released(db):
    """Nearly every point of a cluster is within 0.001 deviations of a real one."""
    draw = random.Random(1)
    cities = (52.37, 4.9), (-33.87, 151.2), (40.71, -74.0)
    rows = [
        (draw.gauss(lat, 0.005), draw.gauss(lon, 0.005), draw.randrange(2))
        for lat, lon in cities * 300
    ]
    db.load("t", "lat float8, lon float8, y integer", rows)
    equal(release(db), 900)
    made = db.rows("SELECT lat, lon FROM released")
    equal(set(made) & {row[:2] for row in rows}, set())
    in_town = sum(
        abs(lat - city[0]) + abs(lon - city[1]) < 0.05 for lat, lon in made for city in cities
    )
    assert in_town > 0.97 * 900, in_town


main()
