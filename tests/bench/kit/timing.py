"""One way to time, for us and for the peer."""

import contextlib
import dataclasses
import gc
import time

RUNS = 3
LONG_RUN = 5
ONCE = "†"

_uncounted = 0.0


@dataclasses.dataclass
class Timing:
    seconds: float
    result: object = None
    once: bool = False

    def __add__(self, other):
        return Timing(self.seconds + other.seconds, self.result, self.once or other.once)

    def __str__(self):
        return f"{self.seconds:.3g}" + ONCE * self.once


@contextlib.contextmanager
def off_the_clock():
    global _uncounted
    start = time.perf_counter()
    yield
    _uncounted += time.perf_counter() - start


def _clock():
    return time.perf_counter() - _uncounted


def best_of(action, before=lambda: None):
    """Times `action`, and keeps its last result. `before` readies each run, untimed."""
    times = []
    while len(times) < RUNS and min(times, default=0) <= LONG_RUN:
        before()
        gc.disable()  # it would charge the peer for scanning our tables
        try:
            start = _clock()
            result = action()
            times.append(_clock() - start)
        finally:
            gc.enable()
    return Timing(min(times), result, once=len(times) == 1)
