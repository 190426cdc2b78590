"""A frame that pandas writes with to_sql()'s default arguments gets the roles that it should."""

import uuid

import numpy as np
import pandas as pd

from harness import equal, main, on_sqlite

ROWS = 300


def frame():
    random = np.random.default_rng(0)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(300, size=ROWS), "D")
    gaps = random.random(ROWS) < 0.1
    columns = {
        ("amount", "number"): np.where(gaps, np.nan, random.random(ROWS)),
        ("kids", "integer"): np.where(gaps, np.nan, random.integers(5, size=ROWS)),
        ("visits", "integer"): pd.array(random.integers(9, size=ROWS), dtype="Int64"),
        ("member", "category"): random.random(ROWS) < 0.5,
        ("size", "category"): pd.Categorical(random.choice(["S", "M", "L"], ROWS)),
        ("band", "category"): pd.cut(random.random(ROWS), 3).astype(str),
        ("opened", "time"): days.where(~gaps),
        ("zoned", "time"): days.tz_localize("Europe/Paris"),
        ("born", "time"): days.date,
        ("at", "time"): (days + pd.to_timedelta(random.integers(80000, size=ROWS), "s")).time,
        ("ymd", "time"): np.where(gaps, np.nan, days.strftime("%Y%m%d").astype(int)),
        ("price", "number"): [str(v) for v in np.where(gaps, None, random.random(ROWS).round(2))],
        ("customer_id", "group"): np.where(gaps, np.nan, random.integers(40, size=ROWS)),
        ("token", "key"): [str(uuid.UUID(bytes=random.bytes(16))) for _ in range(ROWS)],
        ("y", "label"): random.random(ROWS) < 0.2,
    }
    return pd.DataFrame({name: v for (name, _), v in columns.items()}), [
        role for _, role in columns
    ]


@on_sqlite
def each_type_and_index_gets_its_role(db):
    table, roles = frame()
    for index_roles, variant in [
        (["key"], table),
        (["key"], table.sample(frac=0.8, random_state=0)),
        (["key", "key"], table.sample(frac=0.8, random_state=0).reset_index()),
        (["carried"], pd.concat([table[:150], table[150:].reset_index(drop=True)])),
    ]:
        variant.to_sql("t", db.raw, if_exists="replace")
        equal(db.column("SELECT role FROM smote_columns('t', 'y')"), index_roles + roles)


@on_sqlite
def pandas_reads_the_new_rows_back(db):
    table, _ = frame()
    table.to_sql("t", db.raw)
    db.execute("""SELECT smote_into('made', 't', 'y', 'smote', '{"emit": "synthetic"}')""")
    made = pd.read_sql("SELECT * FROM made", db.raw)
    assert made["index"].isna().all()
    opened = pd.to_datetime(made["opened"].dropna(), format="%Y-%m-%d %H:%M:%S")
    assert opened.between(table["opened"].min(), table["opened"].max()).all()
    pd.to_datetime(made["ymd"].dropna().astype(int), format="%Y%m%d")
    assert made["customer_id"].isin(table["customer_id"]).all()


main()
