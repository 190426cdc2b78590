"""The SQL suite's runner fails what it should, so that the suite's passes mean something."""

import subprocess
import sys
import tempfile

from harness import HOSTS, equal, main, test
from harness.dialect import to_sqlite


def verdicts(host, sql):
    with tempfile.NamedTemporaryFile("w", suffix=".sql") as file:
        file.write(sql)
        file.flush()
        command = [sys.executable, "-m", "harness.sql_file", host, file.name]
        done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, [line.startswith("ok") for line in done.stdout.splitlines()[1:]]


@test
def only_the_expected_result_passes():
    for host in HOSTS:
        cases = {
            "SELECT 1 = 1, 2.50, NULL, 'a;b';\n--> 1 | 2.5 | NULL | a;b": True,
            "SELECT 1;\n--> 2": False,
            "SELECT 1;\n--> 1\n--> 1": False,
            "SELECT 1;\n--> (no rows)": False,
            "SELECT 1 FROM generate_series(1, 0) AS i;\n--> (no rows)": True,
            "SELECT 1;\n--! anything": False,
            "SELECT * FROM absent;\n--! 42P01 absent": True,
            "SELECT * FROM absent;\n--! other words": False,
            "SELECT * FROM absent;\n--! 22023 absent": host == "sqlite",
            "SELECT * FROM absent;\nSELECT 1;\n--> 1": False,
        }
        sql = "".join(f"-- test: a case\n{case}\n" for case in cases)
        equal(verdicts(host, sql), (1, list(cases.values())))


@test
def a_test_that_expects_nothing_is_refused():
    equal(verdicts(HOSTS[0], "-- test: idle\nSELECT 1;\n"), (1, []))


@test
def calls_are_respelled_and_text_is_not():
    def respell(sql):
        return to_sqlite(sql, lambda _: ["a", "b", "c", "d"], lambda call: f"<{call}>")

    equal(
        respell("SELECT 'f(c => 1)' FROM f(1, c => g(2))"),
        "SELECT 'f(c => 1)' FROM f(1,NULL, g(2))",
    )
    equal(respell("SELECT * FROM f(NULL::t, c => 2) s"), "SELECT * FROM <f('t', c => 2)> s")


main()
