"""The peer's trip out of the database and back, timed apart from its call."""

import weakref

import numpy as np

from .databases import drop_result, fetch, fill
from .timing import best_of

_timed = weakref.WeakKeyDictionary()


def _once(db, leg, time_it):
    legs = _timed.setdefault(db, {})
    if leg not in legs:
        legs[leg] = time_it()
    return legs[leg]


def trip_out(db, table):
    def time_it():
        timing = best_of(lambda: fetch(db, table).shape)
        assert timing.result == (len(table), len(table.types))
        return timing

    return _once(db, "out", time_it)


def trip_back(db, table, count):
    """Writes `count` rows like the table's, rounded down to two figures so that cases can share."""
    count -= count % 10 ** max(len(str(count)) - 2, 0)

    def time_it():
        rows = table.take(np.arange(count) % len(table))
        rows = rows.but(rows.name, number_type="float8")
        return best_of(lambda: fill(db, "result", rows), before=lambda: drop_result(db))

    return _once(db, count, time_it)


def with_trip(db, table, call):
    """`call` is the timing of the peer in memory, whose result is a count of rows."""
    return call + trip_out(db, table) + trip_back(db, table, call.result)
