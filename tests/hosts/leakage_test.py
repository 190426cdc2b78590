"""With no option given, rows that resemble each other are not both trained on and tested on."""

import collections
import json
import random

from harness import HOSTS, connect, equal, load_shared, main, on_both, raises, test

FEATURES = "x float8, y float8, z float8"


def noise(count, seed=1):
    """Three numbers and a label that has nothing to do with them."""
    draw = random.Random(seed)
    return [(*(draw.gauss(0, 1) for _ in range(3)), int(draw.random() < 0.3)) for _ in range(count)]


def customers(count=400):
    """Ten near-identical rows for each."""
    draw = random.Random(2)
    return [
        (1000 + 7 * customer, *(value + draw.gauss(0, 0.01) for value in values), label)
        for customer, (*values, label) in enumerate(noise(count))
        for _ in range(10)
    ]


def numbered(rows, first=1):
    return [(first + i, *row) for i, row in enumerate(rows)]


def forest_on(db, table):
    query = """SELECT roc_auc, validation FROM smote_compare(?, 'label', '["none"]', 'forest')"""
    return db.rows(query, table)[0]


def assert_chance(db, table, validation):
    area, dealt = forest_on(db, table)
    equal(dealt, validation)
    assert abs(area - 0.5) < 0.08, area


def split(db, table, label="label", **options):
    """Writes the tables train and test."""
    for part in "train", "test":
        db.execute(f"DROP TABLE IF EXISTS {part}")
        text = json.dumps({"part": part, **options})
        db.execute("SELECT smote_into(?, ?, ?, 'stratified_split', ?)", part, table, label, text)


@on_both
def a_customers_rows_stay_together(db):
    db.load("t", f"customer_id bigint, {FEATURES}, label bigint", customers())
    assert_chance(db, "t", "5 folds, grouped by customer_id")
    query = (
        """SELECT roc_auc FROM smote_compare('t', 'label', '["none"]', 'forest', group_by => '')"""
    )
    assert db.value(query) > 0.99
    split(db, "t")
    equal(db.value("SELECT count(*) FROM train JOIN test USING (customer_id)"), 0)
    area = db.value("SELECT roc_auc FROM smote_evaluate('train', 'test', 'label', 'forest')")
    assert abs(area - 0.5) < 0.12, area


@on_both
def the_group_whose_rows_are_most_alike_is_chosen_or_one_that_contains_it(db):
    draw = random.Random(3)
    rows = [(draw.randrange(50), *row, draw.randrange(900)) for row in customers(200)]
    db.load(
        "t", f"clerk_id bigint, customer_id bigint, {FEATURES}, label bigint, shop_id bigint", rows
    )
    equal(forest_on(db, "t")[1], "5 folds, grouped by customer_id")
    db.execute("CREATE TABLE homes AS SELECT *, customer_id / 21 AS household_id FROM t")
    equal(forest_on(db, "homes")[1], "5 folds, grouped by household_id")


def visits():
    """Six for each of 250 patients, who keep their number, sex, height and outcome."""
    draw = random.Random(9)
    patients = [
        (number, draw.choice("FM"), draw.randrange(150, 200), int(draw.random() < 0.3))
        for number in draw.sample(range(26**3), 250)
    ]
    return [
        (number, visit, sex, height, draw.gauss(70, 9), label)
        for number, sex, height, label in patients
        for visit in range(6)
    ]


def word(number):
    return "".join(chr(ord("a") + number // 26**place % 26) for place in range(3))


VISIT = "visit bigint, sex text, height bigint, pulse float8, label bigint"


@on_both
def an_entity_is_found_under_any_name(db):
    db.load("worded", f"who text, {VISIT}", [(word(row[0]), *row[1:]) for row in visits()])
    assert_chance(db, "worded", "5 folds, grouped by who")
    split(db, "worded")
    equal(db.value("SELECT count(*) FROM train JOIN test USING (who)"), 0)
    scores = "SELECT score FROM smote_scores('train', ?, 'label', 'forest', roles => ?)"
    db.execute("CREATE TABLE turned AS SELECT label, pulse, sex, height, visit, who FROM test")
    without_who = sorted(db.column(scores, "test", '{"who": "carried"}'))
    equal(sorted(db.column(scores, "turned", None)), without_who)
    db.load("numbered", f"who bigint, {VISIT}", visits())
    assert_chance(db, "numbered", "5 folds, grouped by who")
    db.execute("""CREATE TABLE by_class AS SELECT visit, sex, height, pulse, label,
        dense_rank() OVER (ORDER BY label, who) AS who FROM numbered""")
    assert_chance(db, "by_class", "5 folds, grouped by who")
    db.load("keyed", f"who bigint, {VISIT}, PRIMARY KEY (who, visit)", visits())
    assert_chance(db, "keyed", "5 folds, grouped by who")


@on_both
def an_entity_goes_before_a_group_only_if_it_leaks_more(db):
    draw = random.Random(10)
    rows = [(draw.randrange(40), word(row[0]), *row[1:]) for row in visits()]
    db.load("t", f"clerk_id bigint, who text, {VISIT}", rows)
    equal(forest_on(db, "t")[1], "5 folds, grouped by who")
    db.execute("CREATE TABLE named AS SELECT *, who AS patient_id FROM t")
    equal(forest_on(db, "named")[1], "5 folds, grouped by patient_id")


@on_both
def reloaded_rows_stay_together_though_their_file_is_recorded(db):
    rows = noise(1000)
    rows = [("first", *row) for row in rows] + [("second", *row) for row in rows[:300]]
    db.load("t", f"file text, {FEATURES}, label bigint", rows)
    assert_chance(db, "t", "5 folds, grouped by x")


@on_both
def a_column_that_decides_the_label_is_no_entity(db):
    draw = random.Random(11)
    towns = [draw.randrange(120) for _ in range(1500)]
    rows = [
        (word(t), word(t // 3), word(t // 9), *(draw.gauss(t % 2 * 5, 1) for _ in "xyz"), t % 2)
        for t in towns
    ]
    db.load("towns", f"town text, county text, state text, {FEATURES}, label bigint", rows)
    rows = [(age, age**2, 2000 - age, draw.random(), int(age > 90)) for age in towns]
    db.load("ages", "age bigint, square bigint, born bigint, x float8, label bigint", rows)
    for table in "towns", "ages":
        area, dealt = forest_on(db, table)
        equal(dealt, "5 folds")
        assert area > 0.99, area


@on_both
def rows_that_were_loaded_three_times_stay_together(db):
    db.load("t", f"{FEATURES}, label bigint", noise(1000) * 3)
    assert_chance(db, "t", "5 folds, copies kept together")
    db.load("keyed", f"id bigint PRIMARY KEY, {FEATURES}, label bigint", numbered(noise(1000) * 3))
    assert_chance(db, "keyed", "5 folds, copies kept together")


@on_both
def copies_of_rows_that_chance_also_repeats_stay_together(db):
    draw = random.Random(4)
    rows = [(*draw.choices("abcd", k=5), draw.randrange(2)) for _ in range(1500)]
    columns = "a text, b text, c text, d text, e text, label bigint"
    db.load("once", columns, rows)
    assert_chance(db, "once", "5 folds")
    db.load("thrice", columns, rows * 3)
    assert_chance(db, "thrice", "5 folds, copies kept together")


@on_both
def a_few_copies_stay_together(db):
    rows = noise(1000)
    db.load("t", f"{FEATURES}, label bigint", rows + rows[:20])
    split(db, "t")
    equal(db.value("SELECT count(*) FROM train JOIN test USING (x)"), 0)
    equal(db.value("SELECT count(*) FROM test"), 306)


@on_both
def repeats_among_columns_that_depend_on_each_other_are_no_copies(db):
    draw = random.Random(5)
    products = [draw.randrange(150) for _ in range(3000)]
    rows = [
        (f"p{p}", p * 1.37, p % 29, int(draw.random() < 0.15 + 0.6 * (p % 2))) for p in products
    ]
    db.load("t", "product text, price float8, weight bigint, label bigint", rows)
    area, dealt = forest_on(db, "t")
    equal(dealt, "5 folds")
    assert area > 0.75, area
    split(db, "t")
    assert db.value("SELECT roc_auc FROM smote_evaluate('train', 'test', 'label')") > 0.75


@on_both
def a_heap_of_identical_rows_leaves_the_folds_even(db):
    label = load_shared(db, "mammography")
    query = """SELECT train_rows_sd FROM smote_compare('mammography', ?, '["none"]')"""
    assert db.value(query, label) < 1
    split(db, "mammography", label)
    equal(db.value("SELECT count(*) FROM test"), 3355)
    assert db.value("SELECT roc_auc FROM smote_evaluate('train', 'test', ?)", label) > 0.85


@on_both
def in_a_table_with_a_key_new_features_move_no_row(db):
    draw = random.Random(6)
    rows = [(draw.randrange(300), draw.randrange(300), draw.randrange(2)) for _ in range(10_000)]
    db.load("t", "id bigint PRIMARY KEY, a bigint, b bigint, label bigint", numbered(rows))
    query = "SELECT base FROM stratified_split('t', 'label', 'test')"
    before = set(db.column(query))
    equal(len(before), 3000)
    db.execute("ALTER TABLE t ADD COLUMN c float8")
    db.execute("UPDATE t SET c = id * 37 % 10007 + 0.5, a = a + 1")
    equal(set(db.column(query)), before)

    db.execute("UPDATE t SET a = 0, b = 0, c = 0.125 + id % 10 WHERE id <= 30")
    assert all(int(base) <= 30 for base in set(db.column(query)) ^ before)


@on_both
def every_class_is_on_both_sides_wherever_the_groups_allow(db):
    """Each class is at two neighbouring sites, so the sites must alternate."""
    for classes in 4, 15:
        rows = [
            (f"site {i % classes + i // classes % 2}", i / 8, i % classes)
            for i in range(15 * classes)
        ]
        db.load(f"t{classes}", "site text, x float8, label bigint", rows)
        query = """SELECT count(DISTINCT label)
            FROM stratified_split(?, 'label', ?, 0.5, 'site', ?)"""
        for seed in range(50):
            for part in "train", "test":
                equal(db.value(query, f"t{classes}", part, seed), classes)


@test
def groups_and_copies_are_dealt_alike_on_each_host_in_any_order():
    draw = random.Random(7)
    rows = numbered([(draw.choice([None, *range(60)]), *row) for row in noise(200)] * 2)
    results = collections.defaultdict(set)
    for host in HOSTS * 2:
        draw.shuffle(rows)
        with connect(host) as db:
            db.load("t", f"id bigint, user_id bigint, {FEATURES}, label bigint", rows)
            for group_by in None, "":
                split(db, "t", group_by=group_by)
                equal(db.value("SELECT count(*) FROM train JOIN test USING (x)"), 0)
                results[group_by].add(frozenset(db.column("SELECT id FROM test")))
    equal([len(sides) for sides in results.values()], [1, 1])


@on_both
def folds_in_time_learn_only_from_earlier_rows(db):
    """The rule flips in each period, which only a model that has seen that period can know."""
    rows = [
        (i // 6, x, int((x > 0) == (i // 200 % 2 == 0))) for i, (x, *_) in enumerate(noise(1200))
    ]
    db.load("t", "day bigint, x float8, label bigint", rows)
    query = """SELECT roc_auc, train_rows, validation
        FROM smote_compare('t', 'label', '["none"]', 'boosting', order_by => ?)"""
    assert db.rows(query, None)[0][0] > 0.95
    ((area, train_rows, dealt),) = db.rows(query, "day")
    assert area < 0.3 and abs(train_rows - 600) < 3, (area, train_rows)
    equal(dealt, "5 folds, ordered by day")


@on_both
def a_fold_without_the_rare_class_is_not_scored(db):
    rows = [(i % 30, *row[:3], int(i % 30 < 3)) for i, row in enumerate(noise(300))]
    db.load("t", f"user_id bigint, {FEATURES}, label bigint", rows)
    equal(forest_on(db, "t")[1], "3 of 5 folds, grouped by user_id")
    db.execute("UPDATE t SET label = 0 WHERE user_id > 0")
    with raises('grouped by "user_id", no fold has rows of class "1".*group_by \'\'', "22000"):
        forest_on(db, "t")


@on_both
def average_precision_shows_what_the_area_under_the_roc_curve_hides(db):
    """Frauds of two kinds, with many honest payments between them for SMOTE to fill."""
    draw = random.Random(8)
    rows = []
    for i in range(20_000):
        fraud = i % 1000 < 3
        size = draw.gauss(3.6 if i // 1000 % 2 else 1, 0.3) if fraud else draw.gauss(0, 1)
        rows.append((i // 50, size, draw.gauss(2 * fraud, 1), int(fraud)))
    db.load("t", "day bigint, size float8, distance float8, label bigint", rows)
    query = """SELECT roc_auc, average_precision
        FROM smote_compare('t', 'label', '["none", "smote"]', 'forest', 2,
                           roles => '{"day": "carried"}', order_by => 'day')"""
    (plain_area, plain_precision), (area, precision) = db.rows(query)
    assert area > plain_area and precision < plain_precision, db.rows(query)


@on_both
def an_oversampled_table_is_neither_split_nor_tested_on(db):
    db.load("t", f"{FEATURES}, label bigint", noise(600))
    db.load("other", f"{FEATURES}, label bigint", noise(100, seed=2))
    db.execute("SELECT smote_into('grown', 't', 'label')")
    for call in (
        "* FROM smote_compare('grown', 'label')",
        "* FROM stratified_split('grown', 'label')",
        "smote_into('part', 'grown', 'label', 'stratified_split')",
        "smote_plot_roc('grown', 'label')",
        "smote_plot_pr('grown', 'label')",
        "* FROM smote_evaluate('other', 'grown', 'label')",
        "* FROM smote_scores('other', 'grown', 'label')",
    ):
        with raises('"grown" was over-sampled.*Split first.*view', "22000"):
            db.rows(f"SELECT {call}")
    equal(db.value("SELECT count(*) FROM smote_evaluate('grown', 'other', 'label')"), 1)
    db.execute("CREATE VIEW meant AS SELECT * FROM grown")
    assert forest_on(db, "meant")[0] > 0.6


@on_both
def a_test_table_may_not_share_rows_with_the_training_table(db):
    rows, fresh = noise(500), noise(200, seed=2)
    plain, keyed = f"{FEATURES}, label bigint", f"id bigint PRIMARY KEY, {FEATURES}, label bigint"
    db.load("train", plain, rows)
    db.load("keyed_train", keyed, numbered(rows))
    db.load("test", plain, fresh + rows[:1])
    db.load("keyed_test", keyed, numbered(fresh, 1000) + numbered(rows[:2]))
    db.load("renumbered", keyed, numbered(fresh))
    db.load("renumbered_with_copy", keyed, numbered(fresh + rows[:3]))
    db.load("other_keys", keyed, numbered(rows, 1000))
    db.execute("SELECT smote_into('grown', 'train', 'label')")
    db.load("narrow", "n bigint, label bigint", [(i * i, i % 2) for i in range(40)])
    for train, tested, shared in (
        ("narrow", "narrow", "40 of the 40"),
        ("train", "train", "500 of the 500"),
        ("train", "test", "1 of the 201"),
        ("grown", "test", "1 of the 201"),
        ("keyed_train", "keyed_test", "2 of the 202"),
        ("keyed_train", "renumbered_with_copy", "3 of the 203"),
    ):
        for function in "smote_evaluate", "smote_roc", "smote_scores":
            with raises(f"{shared} rows of test table.*Split first", "22000"):
                db.rows(f"SELECT * FROM {function}(?, ?, 'label')", train, tested)
    for tested in "renumbered", "other_keys":
        equal(db.value("SELECT count(*) FROM smote_evaluate('keyed_train', ?, 'label')", tested), 1)


@on_both
def our_own_split_is_accepted_however_its_training_part_is_resampled(db):
    for name in "titanic_processed", "adult_sample", "glass", "phoneme":
        label = load_shared(db, name)
        if name.startswith("titanic"):
            db.execute(f'ALTER TABLE {name} DROP COLUMN "PassengerId"')
        split(db, name, label)
        for method in "smote", "random_oversample", "random_undersample":
            db.execute("SELECT smote_into(?, 'train', ?, ?)", f"{name}_{method}", label, method)
            query = "SELECT roc_auc FROM smote_evaluate(?, 'test', ?)"
            assert db.value(query, f"{name}_{method}", label) > 0.7
        with raises("rows of test table"):
            db.rows("SELECT * FROM smote_evaluate(?, 'test', ?)", name, label)


main()
