"""A seed gives the same rows on Windows as on Linux; `make test-windows` runs this."""

import random

from harness import SQLite, WindowsSQLite, equal, load_shared, main, test


def load_mixed(db):
    """Large enough for the workers and the search's kernels to take part."""
    draw = random.Random(1)
    db.load(
        "mixed",
        "id INTEGER PRIMARY KEY, a REAL, b REAL, c REAL, n INT, price TEXT, day, kind, label",
        [
            (
                *(i, draw.gauss(i % 6 == 0, 1), draw.expovariate(1e-9), draw.random() * 1e-12),
                draw.randrange(-(2**40), 2**40),
                f"{draw.uniform(1, 999):.2f}",
                f"{draw.randrange(1900, 2100)}-{draw.randrange(1, 13):02}-15",
                draw.choice(["é", "b", None]),
                "common" if i % 6 else "rare",
            )
            for i in range(3000)
        ],
    )
    return "mixed", "label", "b"


def load_titanic(db):
    return "titanic_raw", load_shared(db, "titanic_raw", typed=False), "Fare"


def every_sampler_agrees(load):
    with SQLite() as linux, WindowsSQLite() as windows:
        source, label, number = load(linux)
        load(windows)
        for method in linux.column("SELECT DISTINCT method FROM smote_methods()"):
            query = f"SELECT data, base, neighbor, gap FROM {method}(?, ?)"
            query += " WHERE seed = 7" * ("seed" in linux.argument_names(method))
            arguments = source, number if method == "smoter" else label
            expected, got = linux.rows(query, *arguments), windows.rows(query, *arguments)
            assert expected, method
            differing = [pair for pair in zip(got, expected, strict=False) if pair[0] != pair[1]]
            equal((method, len(got), differing[:1]), (method, len(expected), []))


@test
def on_a_table_of_every_kind_of_column():
    every_sampler_agrees(load_mixed)


@test
def on_an_import():
    every_sampler_agrees(load_titanic)


main()
