"""`make demo`, as a new user runs it."""

import csv
import re
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from harness import BUILD, ROOT, equal, main, test
from harness.settings import require_host


def demo(*variables):
    require_host("sqlite")
    command = ["env", "-u", "MAKEFLAGS", "make", "demo", f"BUILD={BUILD}", *variables]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def counts(output, heading):
    """The row_count column of the box under a heading."""
    box = output.split(heading)[1].split("\n\n")[0]
    return sorted(int(count) for count in re.findall(r"(?m)^│[^│]+│ +(\d+) ", box))


@test
def it_balances_compares_and_draws():
    picture = BUILD / "demo.svg"
    picture.unlink(missing_ok=True)
    done = demo()
    equal((done.returncode, done.stderr), (0, ""))
    equal(counts(done.stdout, "before:"), [80, 1920])
    equal(counts(done.stdout, "after:"), [1920, 1920])
    assert "adasyn" in done.stdout, done.stdout
    equal(ElementTree.parse(picture).getroot().tag, "{http://www.w3.org/2000/svg}svg")


def balances_a_file(label, encoding="utf-8", title=(), **dialect):
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, f"{label}.csv")
        with open(path, "w", newline="", encoding=encoding) as file:
            rows = [(i / 7, i * i % 11, "no" if i % 4 else "yes, sí") for i in range(60)]
            csv.writer(file, **dialect).writerows([*title, ("x", "y", label), *rows])
        done = demo(f"CSV={path}", f"LABEL={label}")
    equal((done.returncode, done.stderr), (0, ""))
    equal(counts(done.stdout, "after:"), [45, 45])
    assert "yes, sí" in done.stdout, done.stdout


@test
def odd_names_of_files_and_columns_stay_text():
    balances_a_file("""it's "odd"; $(x) `y` é""")


@test
def it_takes_semicolons_and_tabs_as_spreadsheets_save_them():
    balances_a_file("label", "utf-8-sig", delimiter=";")
    balances_a_file("net, in €", "cp1252", delimiter=";", lineterminator="\r")
    balances_a_file("label", title=[["Orders", "", ""], []], delimiter=";")
    balances_a_file("label", "utf-16", delimiter="\t")


@test
def a_file_without_a_label_is_refused():
    done = demo("CSV=table.csv")
    assert done.returncode != 0 and "LABEL=column" in done.stderr, done.stderr


main()
