"""The search alone, and the cleaners that are little else."""

import ctypes
import functools

import numpy as np

from harness import BUILD, SQLite

from .kit import Report, Table, best_of, clusters, fill, scaled
from .kit.neighbors import CORES, with_faiss, with_sklearn
from .kit.released import released_library

K = 5
CHECKED_QUERIES = 20


@functools.cache
def bench_search():
    function = ctypes.CDLL(BUILD / "bench_search.so").bench_search
    matrix = functools.partial(np.ctypeslib.ndpointer, ndim=2, flags="C")
    numbers, codes, size = matrix(np.float64), matrix(np.uint32), ctypes.c_size_t
    function.argtypes = [numbers, size, codes, size, size, size, ctypes.c_int, codes]
    return function


def time_search(points, codes=None):
    """The neighbours of every point. Some are checked against all the distances."""
    count, width = points.shape
    codes = np.zeros((count, 0), np.uint32) if codes is None else codes.astype(np.uint32)
    positions = np.zeros((count, K), np.uint32)
    timing = best_of(
        lambda: bench_search()(points, width, codes, codes.shape[1], count, K, CORES, positions)
    )
    assert timing.result == 0, "the search failed"
    for query in range(0, count, count // CHECKED_QUERIES):
        distances = ((points - points[query]) ** 2).sum(axis=1)
        distances += (codes != codes[query]).sum(axis=1)
        distances[query] = np.inf
        found, nearest = distances[positions[query]], np.sort(distances)[:K]
        assert np.allclose(found, nearest, rtol=1e-12, atol=0), f"wrong neighbours for row {query}"
    return timing


def time_engine(engine, points, k=K):
    return best_of(lambda: engine(points)(points, k + 1))


def embeddings(rows, width):
    """Unit vectors in 200 clusters, which are as wide as their centres are spread.

    Along their principal axes, which are not the columns, the variance falls as 1 / rank.
    """
    random = np.random.default_rng(0)
    points = random.normal(size=(200, width))[random.integers(200, size=rows)]
    points += random.normal(size=(rows, width))
    points /= np.sqrt(np.arange(1, width + 1))
    points = points @ np.linalg.qr(random.normal(size=(width, width)))[0]
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def against_faiss():
    report = Report.of_ratios(f"The {K} nearest neighbours of every row.", "Points", peer="faiss")
    for kind, points, goal in (
        ("Gaussian clusters", clusters(scaled(50_000), 16).numbers, 5),
        ("embeddings", embeddings(scaled(20_000), 768), 4),
        ("embeddings", embeddings(scaled(30_000), 384), 6),
    ):
        name = f"{len(points):,} × {points.shape[1]}, {kind}"
        with report.case(name):
            report.ratio([name], time_search(points), time_engine(with_faiss, points), goal)


def time_cleaner(table, method, **connection):
    """In SQLite, with the reading of the table. The result is the number of rows removed."""
    with SQLite(**connection) as db:
        fill(db, "source", table)
        query = f"SELECT count(*) FROM {method}(NULL::source, 'label', emit => 'removed')"
        return best_of(lambda: db.value(query))


def with_labels(name, numbers, texts=()):
    labels = np.random.default_rng(1).random(len(numbers)) < 0.1
    return Table(f"{len(numbers):,} × {name}", numbers, labels.astype(np.int64), list(texts))


def against_release(table, method, goal):
    report = Report.of_ratios(f"`{method}` in SQLite.", "Table", peer="0.1.0")
    with report.case(table.name):
        ours = time_cleaner(table, method)
        released = time_cleaner(table, method, extension=released_library())
        # In 0.1.0 a tie with a row's own class did not break a Tomek link.
        least = 1 if method == "tomek_links" else released.result
        assert least <= ours.result <= released.result, f"{ours.result} rows were removed"
        report.ratio([table.name], ours, released, goal)


def tomek_links_on_categories():
    codes = np.random.default_rng(0).integers(90, size=(8, scaled(50_000)))
    texts = np.char.add("value ", codes.astype(str)).astype(object)
    table = with_labels("8 categories of 90 values", np.empty((codes.shape[1], 0)), texts)
    against_release(table, "tomek_links", 10)


def tomek_links_on_tight_clusters():
    report = Report.of_ratios(
        "`tomek_links` in SQLite on 5 tight clusters far apart.",
        *("Table", "Width over distance"),
        peer="scikit-learn's search alone",
    )
    random, rows = np.random.default_rng(0), scaled(50_000)
    for width, tightness in (8, 1e-7), (16, 1e-3), (2, 1e-4):
        points = random.normal(size=(5, width))[random.integers(5, size=rows)]
        points += tightness * random.normal(size=points.shape)
        table = with_labels(width, points)
        with report.case(table.name):
            ours, peer = time_cleaner(table, "tomek_links"), time_engine(with_sklearn, points, 1)
            report.ratio([table.name, tightness], ours, peer, 10)


def edited_nn_on_a_million_rows():
    against_release(clusters(scaled(1_000_000), 16), "edited_nn", 3)


def growth():
    report = Report(
        "Growth with ten times the rows: time goes as rows to this exponent.",
        *("Columns", "Rows", "Seconds", "Rows", "Seconds", "Exponent"),
    )
    random = np.random.default_rng(0)
    for numbers, categories, values in (4, 0, 1), (16, 0, 1), (2, 1, 3000), (0, 3, 3000):
        name = f"{numbers} numbers" + f", {categories} of {values:,} values" * (categories > 0)
        with report.case(name):
            sizes = scaled(10_000), 10 * scaled(10_000)
            few, many = (
                time_search(
                    random.normal(size=(size, numbers)),
                    random.integers(values, size=(size, categories)),
                )
                for size in sizes
            )
            exponent = np.log10(many.seconds / few.seconds)
            report.row(name, f"{sizes[0]:,}", few, f"{sizes[1]:,}", many, f"{exponent:.2f}")


def run():
    against_faiss()
    tomek_links_on_categories()
    tomek_links_on_tight_clusters()
    edited_nn_on_a_million_rows()
    growth()
