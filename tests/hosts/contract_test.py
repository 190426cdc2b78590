"""What every sampler promises. The samplers and their options come from the catalogue."""

import collections
import contextlib
import datetime
import functools
import itertools
import json
import math
import os
import random
from unittest import mock

from harness import HOSTS, Postgres, Server, add_test, connect, equal, main, on_both, raises

COLUMNS = (
    "id bigint PRIMARY KEY, x float8, y float8, n bigint, big bigint, day text, flag boolean, "
    "colour text, note text, label text"
)
SIZES = {"common": 300, "middling": 130, "rare": 60, "scarce": 40, None: 10, "": 5}
CLASS_SIZES = {label: size for label, size in SIZES.items() if label}
TABLE_NUMBERS = itertools.count()
Bag = collections.Counter


def every_role():
    """Overlapping classes, with missing values, and rows that differ in their id alone."""
    draw = random.Random(1)
    rows = []
    for place, (label, size) in enumerate(SIZES.items()):
        for _ in range(size):
            row = (
                draw.gauss(place * 2.5, 1),
                draw.choice([None, 0.0, 1e-3, *[draw.expovariate(0.01)] * 7]),
                draw.randrange(5) + place,
                2**62 + draw.randrange(1000),
                str(datetime.date(2024, 1, 1) + datetime.timedelta(draw.randrange(400))),
                draw.random() < 0.3,
                draw.choice(["red", "red ", "grün", "", None]),
                f'note "{draw.randrange(500)}"',
            )
            twin = draw.choice(rows)[1:-1] if rows and draw.random() < 0.02 else None
            rows.append((len(rows) * 3 + 1, *(twin or row), label))
    return rows


def enough_for_threads():
    """Whole numbers, so that many distances tie."""
    draw = random.Random(2)
    for key in range(12000):
        small = key % 8 < 3
        numbers = draw.choices(range(small, 6 + small), k=WIDTH)
        yield key, *numbers, draw.randrange(9) ** 4, draw.choice("pqr"), "ab"[small]


def repairs():
    """Cents, multiples, a sum, a special value, and a column that another determines."""
    draw = random.Random(3)
    for key in range(1500):
        rare, shop = key % 4 == 0, draw.randrange(12)
        parts, labour = round(draw.lognormvariate(4, 1.3), 2), 25 * draw.randrange(1, 40)
        days = 999 if draw.random() < 0.3 else draw.randrange(30)
        total = round(parts + labour, 2)
        yield key, parts, labour, total, days, f"s{shop}", shop % 3, "ab"[rare]


def extremes():
    draw = random.Random(4)
    for i in range(80):
        large, whole = draw.uniform(-1, 1) * 1.79e308, draw.randrange(-(2**63), 2**63)
        yield large, draw.random() * 1e-300, whole, draw.randrange(9) ** 8, "ab"[i % 4 == 0]


ROWS = every_role()
WIDTH = 24
SLOW = "svm_smote", "cluster_centroids", "instance_hardness"  # few rows keep their threads busy
COMBINATIONS = "smote_enn", "smote_tomek"  # which clean after they meet a count
VARIANTS = {"random_oversample": {"shrinkage": 0.5}, "cluster_centroids": {"voting": "hard"}}


def catalogue(db):
    """Each sampler's options and their defaults."""
    rows = db.rows("SELECT method, CAST(options AS text) FROM smote_methods()")
    return {method: json.loads(options) for method, options in rows}


@functools.cache
def remembered(db, query):
    """Many promises compare with the same plain call."""
    return db.rows(query)


class Sampler:
    def __init__(self, name, options, **given):
        self.name = name
        self.options = options
        self.given = given | ({"seed": 7} if "seed" in options else {})
        self.title = " ".join([name, *(f"{option}={value}" for option, value in given.items())])
        self.label = "y" if "above" in options else "label"  # a quantity, or a class
        self.extrapolates = name in ("svm_smote", "gaussian_smote") or "shrinkage" in given
        self.moves_numbers = name != "random_oversample" or "shrinkage" in given
        self.stands_in = "size" in self.options  # returns no row of the source

    def call(self, source="'t'", **options):
        named = "".join(f", {name} => {value!r}" for name, value in (self.given | options).items())
        return f"{self.name}({source}, '{self.label}'{named})"

    def rows(self, db, table="t", **options):
        return Bag(remembered(db, f"SELECT * FROM {self.call(f'NULL::{table}', **options)}"))

    def lineage(self, db, table="t", **options):
        label = "label" if self.label == "label" else "CAST(label AS float8)"
        query = f"SELECT {label}, synthetic, CAST(base AS int), CAST(neighbor AS int), gap FROM "
        return Bag(remembered(db, query + self.call(repr(table), **options)))

    def digest(self, db, **options):
        """Of the large table's rows, which take longer to fetch than to make."""
        mixed = " + ".join(f"x{i} * {i * i + 1}" for i in range(WIDTH))
        if self.name in SLOW:
            options = {"filter": "id < 2000"} | options
        call = self.call("NULL::large", **options)
        return db.rows(f"SELECT count(*), sum(id), sum(({mixed}) * ({mixed}) % 9973) FROM {call}")

    def outcome(self, db, table="t"):
        return self.rows(db, table), self.lineage(db, table)

    def sizes(self, db, where="true", **options):
        query = f"SELECT label, count(*) FROM {self.call(**options)} WHERE label <> '' AND {where}"
        return Bag(dict(db.rows(f"{query} GROUP BY label")))


def same(got, expected):
    equal((got - expected, expected - got), ({}, {}))


def same_outcome(got, expected):
    for one, other in zip(got, expected, strict=True):
        same(one, other)


closing = contextlib.ExitStack()


def filled(db):
    closing.enter_context(db)
    db.load("t", COLUMNS, ROWS)
    db.load("shuffled", COLUMNS, random.Random(2).sample(ROWS, len(ROWS)))
    for name, table in ("keyless", "t"), ("keyless_shuffled", "shuffled"):
        coarse = "round(x) AS x, round(y / 50) AS y, colour, label"
        db.execute(f"CREATE TABLE {name} AS SELECT {coarse} FROM {table}")
    numbers = ", ".join(f"x{i} int" for i in range(WIDTH))
    db.load(
        "large", f"id int PRIMARY KEY, {numbers}, y int, c text, label text", enough_for_threads()
    )
    money = "parts float8, labour int, y float8, days int, shop text, town int, label text"
    db.load("repairs", f"id int PRIMARY KEY, {money}", repairs())
    crowd = [(i % 7 + i / 64, i % 9, "a") for i in range(40)]
    db.load("lone", "x float8, y int, label text", [*crowd, (99, 5000, "lone")])
    db.load(
        "constant", "x float8, c text, label text", [(1.5, "c", label) for label in "aaaab" * 6]
    )
    db.load("extreme", "x float8, tiny float8, n bigint, y int, label text", extremes())
    db.execute(f"CREATE TABLE empty ({COLUMNS})")
    return db


@functools.cache
def database(host):
    return filled(connect(host))


@functools.cache
def portable_postgres():
    server = closing.enter_context(Server(environment={"SMOTE_KERNEL": "portable"}))
    return filled(Postgres(server))


def counts_are_exact(sampler, db):
    if sampler.stands_in:
        equal(sampler.sizes(db), CLASS_SIZES)
        equal(sampler.sizes(db, counts='{"rare": 77}')["rare"], 77)
        return
    if sampler.sizes(db, "synthetic")["scarce"]:
        wanted = [("ratio", 0.302, {"rare": 91, "scarce": 91})]
        wanted += [("counts", '{"rare": 200, "common": 5}', {"rare": 200})]
        # A sampler that cleans afterwards meets the count before it does.
        emits = "all", "removed"
    else:
        wanted = [("ratio", 0.35, {"common": 114, "middling": 114})]
        wanted += [("counts", '{"rare": 200, "common": 5}', {"common": 5})]
        emits = ("all",)
    for option, value, changed in wanted:
        parts = [sampler.sizes(db, emit=emit, **{option: value}) for emit in emits]
        equal(sum(parts, Bag()), CLASS_SIZES | changed)


def originals_are_untouched(sampler, db):
    source = Bag(db.rows("SELECT * FROM t"))
    rows = sampler.rows(db)
    originals = Bag({row: n for row, n in rows.items() if row[0] is not None})
    equal(originals.total(), db.value(f"SELECT count(*) FROM {sampler.call()} WHERE NOT synthetic"))
    equal(originals - source, {})
    equal(bool(originals), not sampler.stands_in)
    if "emit" in sampler.options:
        same(sampler.rows(db, emit="synthetic"), rows - originals)
        removed = sampler.rows(db, emit="removed")
        same(originals + (removed & source), source)
        equal([row for row in removed if not row[-1]], [])
    same(Bag(db.rows("SELECT * FROM t")), source)


def new_values_are_valid(sampler, db):
    made = [row for row in db.rows(f"SELECT * FROM {sampler.call('NULL::t')}") if row[0] is None]
    equal(len(made), db.value(f"SELECT count(*) FROM {sampler.call()} WHERE synthetic"))
    for column in range(len(ROWS[0])):
        present = [row[column] for row in ROWS if row[column] is not None]
        new = {row[column] for row in made} - {None}
        if made and column in range(1, 6):
            assert min(new) < max(new), column
            assert sampler.extrapolates or min(present) <= min(new) < max(new) <= max(present)
            equal({type(value) for value in new}, {type(present[0])})
        else:
            equal(new - set(present), set())
    assert all(datetime.date.fromisoformat(row[5]) for row in made)
    assert all(row[-1] if sampler.label == "label" else row[2] is not None for row in made)


def order_does_not_matter(sampler, db):
    same_outcome(sampler.outcome(db, "shuffled"), sampler.outcome(db))
    same(sampler.rows(db, "keyless_shuffled"), sampler.rows(db, "keyless"))


def threads_do_not_matter(sampler, db):
    outcomes = []
    for threads in 1, 4:
        if db.host == "postgres":
            db.execute("SET max_parallel_workers_per_gather = 8")
        db.set("threads", threads)
        outcomes.append(sampler.digest(db))
    equal(*outcomes)


def the_kernel_does_not_matter(sampler, db):
    rows, digest = sampler.rows(db), sampler.digest(db, filter="id < 1500")
    portable = portable_postgres() if db.host == "postgres" else db
    with mock.patch.dict(os.environ, SMOTE_KERNEL="portable"):
        same(Bag(portable.rows(f"SELECT * FROM {sampler.call('NULL::t')}")), rows)
        equal(sampler.digest(portable, filter="id < 1500"), digest)


def from_json(data):
    key, x, y, *rest = json.loads(data).values()
    return key, *(None if value is None else float(value) for value in (x, y)), *rest


def the_three_forms_agree(sampler, db):
    expected = sampler.rows(db)
    same(Bag(map(from_json, db.column(f"SELECT data FROM {sampler.call()}"))), expected)
    target = f"rows_{next(TABLE_NUMBERS)}"
    arguments = target, sampler.label, sampler.name, json.dumps(sampler.given)
    written = db.value("SELECT smote_into(?, 't', ?, ?, ?)", *arguments)
    equal(written, expected.total())
    same(Bag(db.rows(f"SELECT * FROM {target}")), expected)


def the_listed_defaults_are_the_defaults(sampler, db):
    listed = {name: value for name, value in sampler.options.items() if value is not None}
    same(sampler.rows(db, **listed | sampler.given), sampler.rows(db))


def the_seed_matters(sampler, db):
    assert sampler.rows(db, seed=8) != sampler.rows(db)


def a_filter_is_a_smaller_source(sampler, db):
    table = f"part_{next(TABLE_NUMBERS)}"
    db.load(table, COLUMNS, [row for row in ROWS if row[3] != 3])
    same(sampler.rows(db, filter="n <> 3"), sampler.rows(db, table))


def an_empty_source_gives_no_rows(sampler, db):
    equal(sampler.rows(db, "empty"), {})


def the_rules_of_the_table_hold(sampler, db):
    query = f"SELECT parts, labour, y, days, shop, town FROM {sampler.call('NULL::repairs')}"
    made = db.rows(f"{query} WHERE id IS NULL")
    for parts, labour, total, days, shop, town in made:
        assert parts >= 0 and round(parts, 2) == parts and labour % 25 == 0, (parts, labour)
        assert abs(parts + labour - total) < 1e-9, (parts, labour, total)
        assert days == 999 or 0 <= days <= 60, days
        equal(town, int(shop[1:]) % 3)
    if len(made) > db.value("SELECT count(*) FROM repairs") / 10 and sampler.moves_numbers:
        assert len({row[0] for row in made} - set(db.column("SELECT parts FROM repairs"))) > 20


def partitions_stay_apart(sampler, db):
    call = sampler.call("'repairs'", partition_by="town")
    parents = (
        "JOIN repairs a ON a.id = CAST(base AS int) JOIN repairs b ON b.id = CAST(neighbor AS int)"
    )
    equal(db.value(f"SELECT count(*) FROM {call} {parents} WHERE a.town <> b.town"), 0)
    if "ratio" in sampler.options and sampler.name not in COMBINATIONS:
        calls = [sampler.call("'repairs'", filter=f"town = {i}") for i in range(3)]
        apart = sum(db.value(f"SELECT count(*) FROM {part}") for part in calls)
        equal(db.value(f"SELECT count(*) FROM {call}"), apart)


def a_lone_row_is_refused_copied_or_skipped(sampler, db):
    if not sampler.moves_numbers:
        return  # a copy needs only one row
    lone = {"above": 1000} if sampler.label == "y" else {}
    with raises("only one row.*small_classes", "22000"):
        sampler.rows(db, "lone", **lone)
    for choice, copies in ("skip", 1), ("copy", 40):
        rows = sampler.rows(db, "lone", small_classes=choice, **lone)
        equal(rows[(99, 5000, "lone")], copies)


def equal_rows_still_meet_the_count(sampler, db):
    if sampler.name in COMBINATIONS or sampler.stands_in:
        return  # these would keep none of them
    query = f"SELECT count(*) FROM {sampler.call(repr('constant'))} GROUP BY label"
    assert db.column(query) in ([6, 6], [24, 24])


def extreme_numbers_give_finite_rows(sampler, db):
    if sampler.name in COMBINATIONS or sampler.stands_in:
        return
    rows = sampler.rows(db, "extreme")
    assert len(rows) > 10 and all(math.isfinite(row[0]) for row in rows), rows


def the_hosts_agree(sampler):
    outcomes = [sampler.outcome(database(host)) for host in ("sqlite", "postgres")]
    same_outcome(*outcomes)


PROMISES = [
    counts_are_exact,
    originals_are_untouched,
    new_values_are_valid,
    order_does_not_matter,
    threads_do_not_matter,
    the_kernel_does_not_matter,
    the_three_forms_agree,
    the_listed_defaults_are_the_defaults,
    the_seed_matters,
    a_filter_is_a_smaller_source,
    an_empty_source_gives_no_rows,
    the_rules_of_the_table_hold,
    partitions_stay_apart,
    a_lone_row_is_refused_copied_or_skipped,
    equal_rows_still_meet_the_count,
    extreme_numbers_give_finite_rows,
]
NEEDS_AN_OPTION = {
    counts_are_exact: "counts",
    the_seed_matters: "seed",
    the_rules_of_the_table_hold: "rules",
    partitions_stay_apart: "partition_by",
    a_lone_row_is_refused_copied_or_skipped: "small_classes",
    equal_rows_still_meet_the_count: "counts",
    extreme_numbers_give_finite_rows: "ratio",
}
# These depend on the core alone, so the samplers take turns on the hosts.
ON_ONE_HOST = {
    order_does_not_matter,
    threads_do_not_matter,
    the_kernel_does_not_matter,
    the_seed_matters,
    the_rules_of_the_table_hold,
    partitions_stay_apart,
}


def check(promise, sampler, host):
    promise(sampler, database(host))


with connect(HOSTS[0]) as lister:
    CATALOGUE = catalogue(lister)
SAMPLERS = [Sampler(name, options) for name, options in CATALOGUE.items()]
SAMPLERS += [Sampler(name, CATALOGUE[name], **given) for name, given in VARIANTS.items()]


@on_both
def the_catalogue_lists_samplers_with_their_defaults(db):
    listed = catalogue(db)
    equal(listed, CATALOGUE)
    assert {"smote", "tomek_links", "synthesize"} <= listed.keys() and "smote_into" not in listed
    defaults = {"k": 5, "ratio": 1, "emit": "all", "counts": None}
    equal({option: listed["smote"][option] for option in defaults}, defaults)
    equal(db.value("SELECT count(DISTINCT nullif(summary, '')) FROM smote_methods()"), len(listed))


for sampler, turn in zip(SAMPLERS, itertools.cycle(HOSTS)):
    for promise in PROMISES:
        if promise in NEEDS_AN_OPTION and NEEDS_AN_OPTION[promise] not in sampler.options:
            continue
        for host in [turn] if promise in ON_ONE_HOST else HOSTS:
            title = promise.__name__.replace("_", " ")
            add_test(f"{sampler.title}: {title} ({host})", check, promise, sampler, host)
    add_test(f"{sampler.title}: the hosts agree", the_hosts_agree, sampler)

with closing:
    main()
