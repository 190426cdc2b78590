"""Tables with rules, real and made up. No new row may break one, whichever sampler makes it."""

import csv
import datetime
import math
import random

from harness import add_test, connect, equal, load_shared, main, on_both, shared_path
from harness.settings import HOSTS

METHODS = [
    ("smote", ""),
    ("smote", ", k => 60"),
    ("borderline_smote", ", kind => 2"),
    ("svm_smote", ""),
    ("gaussian_smote", ""),
    ("random_oversample", ", shrinkage => 1"),
]
QUICK_METHODS = METHODS[:2] + METHODS[4:]  # which search within the class alone


def make_new_rows(db, label, method="smote", options=""):
    db.execute("DROP TABLE IF EXISTS made")
    db.execute(
        f"CREATE TABLE made AS SELECT * FROM {method}(NULL::t, '{label}', "
        f"emit => 'synthetic'{options})"
    )
    assert db.value("SELECT count(*) FROM made") > 0


def count(db, table, condition):
    return db.value(f"SELECT count(*) FROM {table} AS r WHERE {condition}")


def share(db, table, condition, among="true"):
    return count(db, table, f"({condition}) AND {among}") / count(db, table, among)


def check_rules(db, label, breaches, fresh, methods=METHODS):
    """`breaches` are conditions that no real row meets. `fresh` is a column that no rule binds."""
    for breach in breaches:
        equal((breach, count(db, "t", breach)), (breach, 0))
    for method, options in methods:
        make_new_rows(db, label, method, options)
        for breach in breaches:
            equal((method, breach, count(db, "made", breach)), (method, breach, 0))
        novel = share(db, "made", f"{fresh} NOT IN (SELECT {fresh} FROM t)")
        assert novel > 0.5, f"{method}: only {novel:.0%} of {fresh} is new"
    make_new_rows(db, label, "smote", ", k => 60, rules => 'none'")
    assert any(count(db, "made", breach) for breach in breaches), "plain SMOTE breaks none of them"


def not_multiple(column, step):
    return f"abs({column} / {step} - round({column} / {step})) > 1e-6"


def no_such(*columns):
    same = " AND ".join(f"t.{column} = r.{column}" for column in columns)
    return f"NOT EXISTS (SELECT 1 FROM t WHERE {same})"


# Real tables.


@on_both
def insurance_claims(db):
    breaches = [
        "total_claim_amount <> injury_claim + property_claim + vehicle_claim",
        no_such("auto_model", "auto_make"),
        "policy_deductable NOT IN (500, 1000, 2000)",
        "(number_of_vehicles_involved > 1) <> (incident_type = 'Multi-vehicle Collision')",
        not_multiple("umbrella_limit", 1e6),
    ]
    check_rules(db, load_shared(db, "insurance_claims", "t"), breaches, "policy_annual_premium")


@on_both
def telco_churn(db):
    label = load_shared(db, "telco_churn", "imported")
    db.execute(
        f'CREATE TABLE t AS SELECT "{label}" AS churn, tenure, "MonthlyCharges" AS monthly, '
        """CAST(nullif(trim(CAST("TotalCharges" AS text)), '') AS float8) AS total, """
        '"PhoneService" AS phone, "MultipleLines" AS lines FROM imported WHERE tenure > 0'
    )
    breaches = [
        not_multiple("monthly", 0.01),
        not_multiple("total", 0.01),
        "total < monthly",
        "(lines = 'No phone service') <> (phone = 'No')",
    ]
    check_rules(db, "churn", breaches, "total + monthly / 1000", QUICK_METHODS)


@on_both
def stroke(db):
    label = load_shared(db, "stroke", "t")
    check_rules(db, label, ["age > 2 AND age <> round(age)"], "avg_glucose_level", METHODS[:2])


@on_both
def hypothyroid(db):
    make_new_rows(db, load_shared(db, "hypothyroid", "t"))
    for test in "TSH", "T3", "TT4", "T4U", "FTI", "TBG":
        equal(count(db, "made", f"""("{test}_measured" = 'n') <> ("{test}" = '?')"""), 0)


@on_both
def bank_additional(db):
    label = load_shared(db, "bank_additional", "t")
    fresh = "duration * 100 + age"
    check_rules(db, label, ["pdays <> 999 AND pdays >= 22"], fresh, QUICK_METHODS)


@on_both
def adult_sample(db):
    label = load_shared(db, "adult_sample", "t")
    check_rules(db, label, [no_such("education", "education_num")], "fnlwgt", METHODS[:2])
    make_new_rows(db, label)
    for heap in "capital_gain = 0", "hours_per_week = 40":
        real, made = share(db, "t", heap, "income = '>50K'"), share(db, "made", heap)
        assert abs(made - real) < 0.04, (heap, real, made)


@on_both
def whole_floats(db):
    with open(shared_path("whole_floats", "inputs"), newline="") as file:
        names, *rows = csv.reader(file)
    db.load("t", ", ".join(f"{name} text" for name in names), rows)
    make_new_rows(db, "y")
    for kids, day, price, _ in db.rows("SELECT * FROM made"):
        assert float(kids).is_integer() and day.endswith(" 00:00:00"), (kids, day)
        equal(round(float(price), 2), float(price))


# Made-up tables. Each function gives the columns, a function for one row, and the breaches.


def typed(names, sql_type):
    return ", ".join(f"{name} {sql_type}" for name in names.split())


def cents(draw, least, most):
    return round(draw.uniform(least, most), 2)


def refunds(draw):
    def row():
        return [0 if draw.random() < 2 / 3 else cents(draw, 500, 2000)]

    return "refund float8", row, ["refund <> 0 AND refund < 500"]


def survey_codes(draw):
    def row():
        return [draw.choice([draw.randrange(18, 90)] * 8 + [998, 999])]

    return "age int", row, ["age BETWEEN 90 AND 997 OR age > 999"]


def signs(draw):
    return "sign int", lambda: [draw.choice([-1, 1])], ["sign NOT IN (-1, 1)"]


def card_payments(draw):
    codes = draw.sample(range(1000, 10_000), 25)
    merchants = [
        (id, draw.choice(codes), round(draw.uniform(25, 50), 4), round(draw.uniform(-120, -70), 4))
        for id in range(1, 201)
    ]
    columns = "merchant_id int, mcc int, lat float8, lon float8"
    return columns, lambda: draw.choice(merchants), [no_such("merchant_id", "mcc", "lat", "lon")]


def codes_alone(draw):
    codes = draw.sample(range(1000, 10_000), 15)
    return "tariff int", lambda: [draw.choice(codes)], [no_such("tariff")]


def towns(draw):
    def row():
        town = draw.randrange(12)
        return [f"town {town}", f"country {town // 3}", 40 + town * 3, draw.choice("abc")]

    columns = "town text, country text, altitude int, kind text"
    return columns, row, [no_such("town", "country", "altitude")]


def embeddings(draw):
    def row():
        vector = [draw.gauss(0, 1) for _ in range(8)]
        return [value / math.hypot(*vector) for value in vector]

    squares = " + ".join(f"e{i} * e{i}" for i in range(8))
    return ", ".join(f"e{i} float8" for i in range(8)), row, [f"abs({squares} - 1) > 1e-9"]


def ledger(draw):
    def row():
        before, paid_in = cents(draw, -500, 5000), cents(draw, 0, 900)
        paid_out = draw.choice([0, cents(draw, 0, 900)])
        return [round(before + paid_in - paid_out, 2), before, paid_in, paid_out]

    columns = "closing float8, opening float8, paid_in float8, paid_out float8"
    breaches = ["abs(closing - opening - paid_in + paid_out) > 1e-6", "paid_out < 0"]
    return columns, row, [*breaches, not_multiple("closing", 0.01)]


def invoices(draw):
    def row():
        parts = [cents(draw, 1, 300) for _ in range(5)]
        net, tax = round(sum(parts), 2), cents(draw, 1, 50)
        return [round(net + tax, 2), *parts[:2], net, tax, *parts[2:]]

    columns = typed("gross a b net tax c d e", "float8")
    breaches = ["abs(gross - net - tax) > 1e-6", "abs(net - a - b - c - d - e) > 1e-6"]
    return columns, row, [*breaches, not_multiple("gross", 0.01), not_multiple("a", 0.01)]


def sum_with_missing_total(draw):
    def row():
        parts = [draw.choice([None, *[draw.randrange(900)] * 4]) for _ in range(3)]
        return [*parts, None if None in parts else sum(parts)]

    breaches = ["total <> a + b + c", "(total IS NULL) <> (a + b + c IS NULL)"]
    return "a int, b int, c int, total int", row, breaches


def sum_with_missing_as_zero(draw):
    def row():
        fare, tip = cents(draw, 3, 80), draw.choice([None, cents(draw, 1, 9)])
        toll = draw.choice([None, cents(draw, 1, 9)])
        return [fare, tip, toll, round(fare + (tip or 0) + (toll or 0), 2)]

    breach = "abs(total - fare - coalesce(tip, 0) - coalesce(toll, 0)) > 1e-6"
    return "fare float8, tip float8, toll float8, total float8", row, [breach]


def shares(draw):
    def row():
        low, high = sorted(draw.randrange(101) for _ in range(2))
        return [low, high - low, 100 - high]

    breaches = ["sand + silt + clay <> 100", "sand < 0 OR silt < 0 OR clay < 0"]
    return "sand int, silt int, clay int", row, breaches


def count_of_flags(draw):
    def row():
        flags = [draw.randrange(2) for _ in range(6)]
        hot = draw.randrange(3)
        return [*flags, sum(flags), *(int(hot == i) for i in range(3))]

    columns = typed("a b c d e f services red green blue", "int")
    return columns, row, ["services <> a + b + c + d + e + f", "red + green + blue <> 1"]


def stays(draw):
    def row():
        arrive = datetime.date(2024, 1, 1) + datetime.timedelta(draw.randrange(365))
        nights = draw.randrange(1, 15)
        booked = arrive - datetime.timedelta(draw.randrange(30))
        return [str(booked), str(arrive), str(arrive + datetime.timedelta(nights)), nights]

    breaches = ["booked > arrive", "arrive >= depart", "{days(depart)} - {days(arrive)} <> nights"]
    return "booked date, arrive date, depart date, nights int", row, breaches


def limits(draw):
    def row():
        limit = 25 * draw.randrange(4, 200)
        return [limit, min(limit, cents(draw, 0, 5000)), round(draw.uniform(0, 100), 1)]

    breaches = [not_multiple("ceiling", 25.0), "used > ceiling", "pct < 0 OR pct > 100"]
    return "ceiling int, used float8, pct float8", row, breaches


def price_tags(draw):
    return (
        "price float8",
        lambda: [draw.randrange(1, 900) + 0.99],
        [not_multiple("(price + 0.01)", 1)],
    )


def bands(draw):
    def row():
        bmi = draw.uniform(15, 40)
        return [bmi, "low" if bmi < 20 else "fine" if bmi < 30 else "high", draw.randrange(4000)]

    band = "CASE WHEN bmi < 20 THEN 'low' WHEN bmi < 30 THEN 'fine' ELSE 'high' END"
    return "bmi float8, band text, steps int", row, [f"band <> {band}"]


def unrounded_profit(draw):
    def row():
        revenue, cost = cents(draw, 500, 900), cents(draw, 1, 499)
        return [revenue, cost, revenue - cost]

    breaches = ["profit <> revenue - cost", not_multiple("cost", 0.01)]
    return "revenue float8, cost float8, profit float8", row, breaches


def unrounded_total(draw):
    def row():
        parts = [cents(draw, 1, 500) for _ in range(2)]
        return [*parts, parts[0] + parts[1]]

    return "a float8, b float8, total float8", row, ["total <> a + b", not_multiple("a", 0.01)]


def children(draw):
    def row():
        home = draw.choice(["alone", "couple", "family", "family", "one parent", "one parent"])
        children = draw.choice([1, 1, 2, 3]) if home in ("family", "one parent") else 0
        visits = draw.randrange(5)
        return [home, children, visits, cents(draw, 9, 99) if visits else None]

    breaches = [
        "(children = 0) <> (home IN ('alone', 'couple'))",
        "(visits = 0) <> (last_bill IS NULL)",
    ]
    return "home text, children int, visits int, last_bill float8", row, breaches


def months(draw):
    def row():
        year, month = draw.choice([2023, 2024]), draw.randrange(1, 13)
        return [
            str(datetime.date(year, month, 1)),
            draw.choice([202300, 202400]) + draw.randrange(1, 13),
        ]

    return "billed date, period int", row, [no_such("billed"), "period % 100 NOT BETWEEN 1 AND 12"]


def order_lines(draw):
    def row():
        quantity, price = draw.randrange(1, 12), cents(draw, 1, 90)
        discount = draw.choice([0, 0, 5, 10, 25])
        net = round(quantity * price * (1 - discount / 100), 2)
        tax = round(net * 0.0825, 2)
        postage = 0 if net >= 100 else draw.choice([4.95, 7.95])
        return [quantity, price, discount, net, tax, postage, round(net + tax + postage, 2)]

    breaches = [
        "abs(net - quantity * price * (1 - discount / 100)) > 0.00501",
        "abs(tax - net * 0.0825) > 0.00501",
        "abs(total - net - tax - postage) > 1e-6",
        "(postage = 0) <> (net >= 100)",
    ]
    return typed("quantity price discount net tax postage total", "float8"), row, breaches


def hotel_bills(draw):
    def row():
        nights, rate = draw.randrange(1, 9), draw.choice([99, 129, 189, 249])
        extras = draw.choice([0, cents(draw, 5, 90)])
        return [nights, rate, extras, round(nights * rate + extras, 2)]

    breaches = ["abs(total - nights * rate - extras) > 1e-6"]
    return typed("nights rate extras total", "float8"), row, breaches


def ratios(draw):
    def row():
        height, weight = draw.randrange(150, 200), round(draw.uniform(50, 120), 1)
        views, clicks = draw.randrange(500, 9000), draw.randrange(200)
        return [
            height,
            weight,
            round(weight / (height / 100) ** 2, 1),
            views,
            clicks,
            clicks / views,
        ]

    breaches = [
        "abs(bmi - 10000 * weight / height / height) > 0.0501",
        "abs(click_rate - clicks / views) > 1e-12",
    ]
    return typed("height weight bmi views clicks click_rate", "float8"), row, breaches


def rounded_shares(draw):
    def row():
        weights = [draw.random() for _ in range(5)]
        return [round(100 * weight / sum(weights), 1) for weight in weights]

    return (
        typed("a b c d e", "float8"),
        row,
        ["abs(a + b + c + d + e - 100) > 0.251", not_multiple("e", 0.1)],
    )


def balance_sheets(draw):
    def row():
        cash, loans, bills, capital, retained = (draw.randrange(90_000) for _ in range(5))
        debts, equity = loans + bills, capital + retained
        assets = debts + equity
        return [cash, assets - cash, assets, loans, bills, debts, capital, retained, equity]

    breaches = [
        *("assets <> cash + stock", "debts <> loans + bills", "equity <> capital + retained"),
        "assets <> debts + equity",
    ]
    columns = typed("cash stock assets loans bills debts capital retained equity", "int")
    return columns, row, breaches


def weekdays(draw):
    def row():
        day = datetime.date(2024, 1, 1) + datetime.timedelta(draw.randrange(3000))
        return [str(day), str(day.replace(year=2024, month=1, day=1 + day.weekday())), day.month]

    breaches = [
        "month <> CAST(substr(CAST(arrive AS text), 6, 2) AS int)",
        "CAST({days(arrive)} - {days(depart)} AS int) % 7 <> 0",
    ]
    return "arrive date, depart date, month int", row, breaches


def tickets(draw):
    def row():
        ticket = draw.choice(["single", "group", "family"])
        return [ticket, 1 if ticket == "single" else draw.randrange(9), cents(draw, 1, 90)]

    breaches = ["ticket = 'single' AND seats <> 1", not_multiple("fare", 0.01)]
    return "ticket text, seats int, fare float8", row, breaches


def check_made_up(host, table, minority):
    draw = random.Random(table.__name__)
    columns, row, breaches = table(draw)
    rows = [[*row(), draw.gauss(0, 1), "b" if i < minority else "a"] for i in range(500)]
    for column in "arrive", "depart":
        days = f"julianday({column})" if host == "sqlite" else column
        breaches = [breach.replace(f"{{days({column})}}", days) for breach in breaches]
    with connect(host) as db:
        db.load("t", f"{columns}, free float8, label text", rows)
        check_rules(db, "label", breaches, "free", METHODS if minority > 50 else METHODS[:2])


for host in HOSTS:
    for table in (
        *(refunds, signs, card_payments, codes_alone, towns, embeddings, ledger, invoices),
        *(sum_with_missing_total, sum_with_missing_as_zero, shares, count_of_flags, stays),
        *(limits, price_tags, bands, survey_codes, unrounded_profit, unrounded_total),
        *(children, months, order_lines, hotel_bills, ratios, rounded_shares, balance_sheets),
        *(weekdays, tickets),
    ):
        add_test(f"{table.__name__} ({host})", check_made_up, host, table, 100)
    for table in refunds, signs, embeddings, ledger, stays, price_tags, ratios:
        add_test(f"{table.__name__}, in a small class ({host})", check_made_up, host, table, 12)
    add_test(f"ledger, in a class of four ({host})", check_made_up, host, ledger, 4)


@on_both
def a_heap_keeps_its_share(db):
    draw = random.Random(1)
    _, row, _ = refunds(draw)
    rows = [[*row(), draw.gauss(0, 1), "b" if i < 200 else "a"] for i in range(2000)]
    db.load("t", "refund float8, free float8, label text", rows)
    make_new_rows(db, "label")
    real, made = share(db, "t", "refund = 0", "label = 'b'"), share(db, "made", "refund = 0")
    assert abs(made - real) < 0.02, (real, made)
    assert share(db, "made", "refund NOT IN (SELECT refund FROM t)", "refund > 0") > 0.9


@on_both
def a_heap_does_not_freeze_its_column(db):
    draw = random.Random(1)
    debts = [draw.choice([0, cents(draw, 1, 900)]) for _ in range(1000)]
    rows = [(due, "open" if due else "paid", "ab"[i < 100]) for i, due in enumerate(debts)]
    db.load("t", "due float8, status text, label text", rows)
    make_new_rows(db, "label")
    equal(count(db, "made", "(due = 0) <> (status = 'paid')"), 0)
    assert share(db, "made", "due NOT IN (SELECT due FROM t)", "due > 0") > 0.9


main()
