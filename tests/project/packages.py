"""Installs each package outside the checkout and runs the main job; `make test-packages`.

What is cloned is the last commit, not the working tree.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BUILD, ROOT, Server, equal, main, psql, sqlite_shell, test
from harness.settings import PG_CONFIG

VERSION = (ROOT / "VERSION").read_text().strip()
JOB = """
CREATE TABLE t (x float8, label text);
INSERT INTO t VALUES (1.5, 'a'), (2.5, 'a'), (3.5, 'a'), (4.5, 'a'), (8.5, 'b'), (9.5, 'b');
SELECT smote_into('balanced', 't', 'label');
"""
CHECK = "SELECT count(*), min(x), max(x) FROM balanced WHERE label = 'b'"
PRINTED = "8\n4|8.5|9.5\n"

workspace = tempfile.TemporaryDirectory()
# A user's shell has none of our make's variables.
ENVIRONMENT = {name: os.environ[name] for name in ("PATH", "HOME")}


def scratch():
    return Path(tempfile.mkdtemp(dir=workspace.name))


def run(*command, cwd=workspace.name):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def make(directory, *arguments):
    run("make", f"-j{os.cpu_count()}", *arguments, cwd=directory)


def package(pattern):
    (path,) = (BUILD / "dist").glob(pattern)
    return path


def unpack_deb(pattern):
    root = scratch()
    equal(run("dpkg-deb", "--field", package(pattern), "Version").strip(), VERSION)
    run("dpkg-deb", "--extract", package(pattern), root)
    return root


def check_sqlite(root):
    (library,) = root.rglob("smote.so")
    equal(sqlite_shell(f"{JOB}{CHECK};", extension=library, cwd=root), PRINTED)


def check_postgres(root):
    assert list(root.rglob("smote.control")), "nothing was installed"
    with Server(stage=root) as server:
        equal(psql(JOB + CHECK, server=server), PRINTED)


def check_pip(requirement):
    target = scratch()
    run(sys.executable, "-m", "pip", "install", "--no-index", "--target", target, requirement)
    program = f"""
import sqlite3, sqlite_smote
db = sqlite3.connect(":memory:")
sqlite_smote.load(db)
db.executescript({JOB!r})
print(db.execute({CHECK!r}).fetchall())
"""
    equal(run(sys.executable, "-c", program, cwd=target), "[(4, 8.5, 9.5)]\n")


@test
def the_source_archive_installs_as_pgxn_would():
    directory, root = scratch(), scratch()
    run("tar", "xf", package("smote-*.tar.gz"), cwd=directory)
    source = directory / f"smote-{VERSION}"
    meta = json.loads((source / "META.json").read_text())
    equal(meta["version"], VERSION)
    assert "@" in meta["maintainer"] and (source / meta["provides"]["smote"]["file"]).exists()
    for target in "all", "install":
        make(source, target, f"PG_CONFIG={PG_CONFIG}", f"DESTDIR={root}")
    check_postgres(root)


@test
def the_debian_package_for_sqlite_works():
    check_sqlite(unpack_deb("libsqlite3-mod-smote_*.deb"))


@test
def the_debian_package_for_postgres_works():
    check_postgres(unpack_deb("postgresql-*-smote_*.deb"))


@test
def the_wheel_works():
    check_pip(package("sqlite_smote-*.whl"))


@test
def pip_installs_from_git():
    check_pip(f"git+{ROOT.as_uri()}")


@test
def a_clone_installs_on_both_hosts():
    clone, prefix, root = scratch(), scratch(), scratch()
    run("git", "clone", ROOT, clone)
    make(clone, "install", f"PREFIX={prefix}")
    make(clone, "install-pg", f"PG_CONFIG={PG_CONFIG}", f"DESTDIR={root}")
    make(clone, "clean")
    check_sqlite(prefix)
    check_postgres(root)


main()
