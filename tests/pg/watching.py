"""Running a statement on one connection while another looks on."""

import time
from concurrent.futures import ThreadPoolExecutor

PATIENCE = 120


def wait_until(condition, running=None):
    """Returns the condition's value. `running` is a statement that must not end first."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert not (running and running.done()), f"it ended too soon: {running.exception()}"
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return value


def start(db, sql):
    """Returns a future of the statement's rows."""
    pool = ThreadPoolExecutor(1)
    running = pool.submit(db.rows, sql)
    pool.shutdown(wait=False)
    return running


def pid_of(db):
    return db.raw.info.backend_pid


def waits_for_lock(watcher, pid):
    return watcher.value("SELECT cardinality(pg_blocking_pids(?)) > 0", pid)
