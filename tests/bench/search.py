"""The search alone."""

import ctypes
import functools

import numpy as np

from harness import BUILD

from .kit import Report, best_of, clusters, scaled
from .kit.neighbors import CORES, with_faiss, with_sklearn

K = 5
CHECKED_QUERIES = 20


@functools.cache
def bench_search():
    function = ctypes.CDLL(BUILD / "bench_search.so").bench_search
    matrix = functools.partial(np.ctypeslib.ndpointer, ndim=2, flags="C")
    points, size = [matrix(np.float64), ctypes.c_size_t], ctypes.c_size_t
    function.argtypes = [*points, *points, size, size, ctypes.c_int, matrix(np.uint32)]
    return function


def time_search(points):
    """The neighbours of every point. Some are checked against all the distances."""
    count, width = points.shape
    positions = np.zeros((count, K), np.uint32)
    timing = best_of(
        lambda: bench_search()(points, count, points, count, width, K, CORES, positions)
    )
    assert timing.result == 0, "the search failed"
    for query in range(0, count, count // CHECKED_QUERIES):
        distances = ((points - points[query]) ** 2).sum(axis=1)
        distances[query] = np.inf
        found, nearest = distances[positions[query]], np.sort(distances)[:K]
        assert np.allclose(found, nearest, rtol=1e-12, atol=0), f"wrong neighbours for row {query}"
    return timing


def time_engine(engine, points):
    return best_of(lambda: engine(points)(points, K + 1))


def against_peers():
    report = Report.of_ratios(f"The {K} nearest neighbours of every row.", "Table", "Peer's search")
    points = clusters(scaled(100_000), 16).numbers
    name = f"{len(points):,} × 16"
    with report.case(name):
        ours = time_search(points)
        for peer, engine in ("scikit-learn", with_sklearn), ("faiss", with_faiss):
            report.ratio([name, peer], ours, time_engine(engine, points), 5)


def on_awkward_points():
    points = clusters(scaled(30_000), 16).numbers
    random = np.random.default_rng(0)
    far_centres = random.normal(scale=1e6, size=(3, 16))[random.integers(3, size=len(points))]
    cases = {
        "tight clusters far apart": far_centres + points * 1e-3,
        "one huge outlier": np.vstack([points[1:], np.full(16, 1e12)]),
        "ties: only 0 and 1": (points > 0).astype(float),
        "all rows equal": np.ones_like(points),
    }
    report = Report.of_ratios(
        f"{len(points):,} × 16 that defeat low precision, or tie. The scan is scikit-learn's.",
        "Points",
        peer="Plain scan in doubles",
    )
    scan = functools.partial(with_sklearn, algorithm="brute")
    for name, awkward in cases.items():
        with report.case(name):
            report.ratio([name], time_search(awkward), time_engine(scan, awkward), 1)


def growth():
    report = Report(
        "Growth with ten times the rows: time goes as rows to this exponent.",
        *("Columns", "Rows", "Seconds", "Rows", "Seconds", "Exponent"),
    )
    for width, rows in (4, 100_000), (16, 20_000), (128, 5_000):
        with report.case(width):
            sizes = scaled(rows), 10 * scaled(rows)
            few, many = (time_search(clusters(size, width).numbers) for size in sizes)
            exponent = np.log10(many.seconds / few.seconds)
            report.row(width, f"{sizes[0]:,}", few, f"{sizes[1]:,}", many, f"{exponent:.2f}")


def run():
    against_peers()
    on_awkward_points()
    growth()
