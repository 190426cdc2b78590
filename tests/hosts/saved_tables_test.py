"""Tables as people really save them get the roles that their owners would give."""

import csv
import datetime
import random
import re

from harness import (
    equal,
    load_shared,
    main,
    on_both,
    raises,
    read_shared,
    shared_path,
    sqlite_shell,
    test,
)
from harness.dialect import quote_name


def read_input(name, separator=","):
    with open(shared_path(name, "inputs"), newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter=separator))


def load_lines(db, lines, types=None):
    """Names blanks in the header as sqlite3 does."""
    names = [name or f"?_{place}" for place, name in enumerate(lines[0], 1)]
    columns = (f"{quote_name(name[:60])} {(types or {}).get(name, 'text')}" for name in names)
    db.execute("DROP TABLE IF EXISTS t")
    db.load("t", ", ".join(columns), lines[1:])


def roles_of(db, label, table="t"):
    return dict(db.rows("SELECT column_name, role FROM smote_columns(?, ?)", table, label))


def new_rows(db):
    db.execute("DROP TABLE IF EXISTS made")
    db.execute("""SELECT smote_into('made', 't', 'y', 'smote', '{"emit": "synthetic"}')""")
    rows = db.rows("SELECT * FROM made")
    assert rows
    return rows


def auc(db, label):
    query = """SELECT roc_auc FROM smote_compare('t', ?, '["none"]')"""
    return db.value(query, label)


@on_both
def small_files_get_their_roles(db):
    for name, expected in {
        "row_number": "key number",
        "half_typed": "number number",
        "paid": "integer number",
        "dates": "time time number",
        "units": "number number number",
        "codes": "category carried time integer number",
        "excel_na": "number number",
        "category_case": "category number",
    }.items():
        load_lines(db, read_input(name), {"weight": "float8"} if name == "half_typed" else None)
        equal(list(roles_of(db, "y").values()), [*expected.split(), "label"])


@on_both
def new_values_are_spelled_as_the_old(db):
    for name, patterns in {
        "dates": [r"2024/\d\d/\d\d", r"\d\d [A-Z][a-z]{2} 2024"],
        "units": [r"\d+\.\d kg", r"USD \d+\.\d\d"],
        "half_typed": [r"\$\d+\.\d\d"],
        "paid": [r"\d{4}"],
    }.items():
        load_lines(db, read_input(name))
        for row in new_rows(db):
            assert all(map(re.fullmatch, patterns, row)), row


@on_both
def codes_and_dates_are_real(db):
    lines = read_input("codes")
    load_lines(db, lines)
    for zip_code, phone, date, *_ in new_rows(db):
        assert [zip_code, phone] in [line[:2] for line in lines]
        datetime.date.fromisoformat(date)


@on_both
def a_label_of_na_names_the_remedy(db):
    load_lines(db, read_input("na_label"))
    with raises(r'has "NA".*\{"y": \{"missing": \["NA"\]\}\}', "22000"):
        new_rows(db)


@on_both
def an_index_or_a_typed_column_changes_no_score(db):
    names, _, rows = read_shared("pima", typed=False)
    rows.sort(key=lambda row: row[-1])
    load_lines(
        db, [["index", *names], *([i, *row] for i, row in enumerate(rows))], {"index": "int"}
    )
    assert 0.81 < auc(db, "diabetes") < 0.85
    load_lines(db, [names, *rows])
    db.execute("ALTER TABLE t ADD COLUMN weight real")
    assert 0.81 < auc(db, "diabetes") < 0.85


@on_both
def a_category_of_many_values_reaches_the_models(db):
    draw = random.Random(0)
    for count in 101, 2000:
        values = [i % count for i in range(10 * count)]
        rows = [[f"v{value}", draw.random(), str(value % 5 == 0)] for value in values]
        load_lines(db, [["c", "x", "y"], *rows], {"x": "float8"})
        assert auc(db, "y") > 0.99


@on_both
def whole_floats_stay_integers_in_a_part(db):
    load_lines(db, [["x", "y"], *([i % 17, str(i % 4 == 0)] for i in range(130))], {"x": "float8"})
    db.execute("SELECT smote_into('part', 't', 'y', 'stratified_split')")
    assert db.value("SELECT count(*) FROM part") < 100
    equal(roles_of(db, "y", "part"), {"x": "integer", "y": "label"})


# For each table, the roles of the columns that are neither categories nor integers.
REAL_ROLES = {
    "bank_additional": {
        "number": "emp.var.rate cons.price.idx cons.conf.idx euribor3m nr.employed",
    },
    "forestfires": {"number": "FFMC DMC DC ISI temp wind rain area"},
    "hypothyroid": {"number": "TSH T3 TT4 T4U FTI TBG"},
    "insurance_claims": {
        "key": "policy_number",
        "time": "policy_bind_date incident_date",
        "number": "policy_annual_premium",
        "carried": "insured_zip incident_location",
    },
    "stroke": {"key": "id", "number": "age avg_glucose_level bmi"},
    "telco_churn": {"key": "customerID", "number": "MonthlyCharges TotalCharges"},
    "titanic_processed": {"key": "PassengerId", "number": "Age Fare"},
}


@on_both
def real_tables_get_their_roles_typed_or_not(db):
    for name, expected in REAL_ROLES.items():
        label = load_shared(db, name)
        load_shared(db, name, f"{name}_text", typed=False)
        roles = roles_of(db, label, name)
        equal(roles_of(db, label, f"{name}_text"), roles)
        equal(
            {c: role for c, role in roles.items() if role not in {"category", "integer", "label"}},
            {column: role for role, columns in expected.items() for column in columns.split()},
        )
    equal(roles["CabinNumber"], "integer")


@on_both
def a_stray_row_is_named(db):
    header, *rows = read_input("semicolons", ";")
    total = ["Total", "", "", "90210.55", "300", "", "", "", ""]
    for lines, cause in [
        ([header, *rows, total], "row of totals"),
        ([header[2:], *(row[2:] for row in rows), ["Total", *total[3:]]], "row of totals"),
        ([header, header, *rows], "the header, imported as a row"),
        (read_input("title"), "title row.*--skip 2"),
        (read_input("semicolons"), "semicolons.*separator"),
    ]:
        load_lines(db, lines)
        with raises(cause):
            db.execute("SELECT * FROM smote('t', 'returned')")


@test
def an_import_that_went_wrong_is_named():
    for name, label, cause in [
        ("semicolons", "returned", "semicolons"),
        ("title", "returned", "title row"),
        ("cr_label_not_last", "y", "line ends"),
        ("cr_label_not_last", "x", "line ends"),
    ]:
        with raises(cause):
            path = shared_path(name, "inputs")
            sqlite_shell(f".import --csv '{path}' t\nSELECT * FROM smote('t', '{label}');")
    with raises("tells Excel the separator"):
        sqlite_shell("""CREATE TABLE t ("sep=", "?"); SELECT * FROM smote('t', 'y');""")


main()
