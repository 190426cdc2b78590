"""A real table, respelled column by column, gives the clean table's rows in its own spelling."""

import collections
import dataclasses
import datetime
import json
import random
import re
from decimal import Decimal

from harness import HOSTS, add_test, connect, equal, main, read_shared
from harness.data import ALL_LABELS
from harness.dialect import quote_name

TABLES = [
    "adult_sample",
    "insurance_claims",
    "pima",
    "telco_churn",
    "titanic_raw",
    "bank_additional",
]
ROWS = 400
RESPELLINGS = 4
METHODS = ["smote", "adasyn", "random_undersample", "stratified_split"]

MARKERS = ["", " ", "NA", "#N/A", "None", "<NA>", "\\N", "-", "NULL", "nan"]
MARKS = [(".", ""), (".", ","), (",", ""), (",", "."), (",", "\u00a0"), (".", "'")]
UNITS = ["{}", "{}", "${}", "{} €", "USD {}", "{}%", "{} kg", "{}km"]
DATES = [
    "%Y/%m/%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d %b %Y",
    "%B %d, %Y",
    "%Y%m%d",
    "%d-%b-%y",
]


@dataclasses.dataclass
class Spelling:
    """`write` and `read` are for values that are not missing."""

    sql_type: str
    write: object = lambda value: value
    read: object = lambda value: value
    marker: object = None
    setting: object = None  # settles the column, should its values not
    exact: bool = True  # whether each value has only one spelling


def number_spelling(draw, values):
    decimals = max(-Decimal(str(value)).normalize().as_tuple().exponent for value in values)
    decimals = max(decimals, 0)
    point, group = draw.choice(MARKS)
    # A point is decimal unless a value shows otherwise, and a whole number may not.
    group = "" if group == "." and decimals in {0, 3} else group
    unit = draw.choice(UNITS)

    def write(value):
        digits = f"{abs(value):,.{decimals}f}".translate({ord(","): group, ord("."): point})
        return "-" * (value < 0) + unit.format(digits)

    def read(text):
        return float(re.sub(f"[^-0-9{point}]", "", text).replace(point, "."))

    return Spelling("text", write, read, draw.choice(MARKERS), {"decimal": point})


def date_spelling(draw, host):
    form = draw.choice(DATES + ["integer"] + ["date"] * (host == "postgres"))
    if form == "date":
        return Spelling("date", read=str, exact=False)
    is_integer, form = form == "integer", form.replace("integer", "%Y%m%d")

    def write(value):
        text = datetime.date.fromisoformat(value).strftime(form)
        return int(text) if is_integer else text

    def read(text):
        return datetime.datetime.strptime(str(text), form).date().isoformat()

    if is_integer:
        return Spelling("int", write, read)
    return Spelling("text", write, read, draw.choice(MARKERS), {"format": form})


def text_spelling(draw):
    def write(value):
        cased = draw.choice([str.upper, str.lower, str.title, str])(value)
        return draw.choice(["", " "]) + cased + draw.choice(["", " ", "\u00a0"])

    return Spelling("text", write, lambda text: text.strip().lower(), "", exact=False)


def choose_spelling(draw, host, sql_type, role, values):
    if role == "time":
        return date_spelling(draw, host)
    if role in {"number", "integer"} and draw.random() < 0.8:
        return number_spelling(draw, [value for value in values if value is not None])
    if sql_type == "text" and role != "label":
        return text_spelling(draw)
    if sql_type == "bigint" and draw.random() < 0.5:
        return Spelling("text", str, int, "")
    return Spelling(sql_type)


def respell(rows, spellings):
    return [
        [s.marker if v is None else s.write(v) for s, v in zip(spellings, row, strict=True)]
        for row in rows
    ]


def load(db, table, names, spellings, rows):
    columns = (f"{quote_name(n)} {s.sql_type}" for n, s in zip(names, spellings, strict=True))
    db.execute(f"DROP TABLE IF EXISTS {table}")
    db.load(table, ", ".join(columns), respell(rows, spellings))


def resample(db, table, label, method, roles):
    db.execute("DROP TABLE IF EXISTS made")
    options = json.dumps({"roles": roles, "seed": 3})
    db.execute("SELECT smote_into('made', ?, ?, ?, ?)", table, label, method, options)
    return db.rows("SELECT * FROM made")


def meaning(spelling, value):
    if value in {None, spelling.marker}:
        return None
    clean = spelling.read(value)
    assert not spelling.exact or spelling.write(clean) == value, f"{value} is spelled otherwise"
    return clean


def assert_respelled(expected, found, spellings):
    """In any order, since PostgreSQL puts a short row wherever it has room."""
    wanted, got = (
        collections.Counter(tuple(map(meaning, spellings, row)) for row in rows)
        for rows in (respell(expected, spellings), found)
    )
    assert wanted == got, (list(wanted - got)[:1], list(got - wanted)[:1])


def respelling_changes_nothing(host, table):
    names, types, rows = read_shared(table)
    rows, label = rows[:ROWS], ALL_LABELS[table]
    if table == "telco_churn":  # its blanks are spaces, so the reader of the file saw text
        place = names.index("TotalCharges")
        types = [*types[:place], "float8", *types[place + 1 :]]
        rows = [[*r[:place], float(r[place].strip() or 0), *r[place + 1 :]] for r in rows]
    with connect(host) as db:
        load(db, "clean", names, [Spelling(sql_type) for sql_type in types], rows)
        roles = db.column("SELECT role FROM smote_columns('clean', ?)", label)
        for seed in range(RESPELLINGS):
            draw = random.Random(f"{host} {table} {seed}")
            spellings = [
                choose_spelling(draw, host, *column)
                for column in zip(types, roles, zip(*rows, strict=True), strict=True)
            ]
            load(db, "t", names, spellings, rows)
            found = db.column("SELECT role FROM smote_columns('t', ?)", label)
            settings = {
                name: spelling.setting
                for name, spelling, role in zip(names, spellings, found, strict=True)
                if role == "ambiguous"
            }
            query = "SELECT role FROM smote_columns('t', ?, roles => ?)"
            equal(db.column(query, label, json.dumps(settings)), roles)
            for method in {"smote", METHODS[seed]}:
                expected = resample(db, "clean", label, method, {})
                assert_respelled(expected, resample(db, "t", label, method, settings), spellings)


for each_host in HOSTS:
    for each in TABLES:
        add_test(f"{each} ({each_host})", respelling_changes_nothing, each_host, each)

main()
