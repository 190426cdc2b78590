"""Installs each package outside the checkout and runs the main job; `make test-packages`.

What is cloned is the last commit, not the working tree.
"""

import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from harness import BUILD, ROOT, Server, equal, main, psql, sqlite_shell, test
from harness.settings import PG_CONFIG
from harness.windows import windows_python

VERSION = (ROOT / "VERSION").read_text().strip()
CACHE = Path(os.environ["SMOTE_CACHE"])
TOOLS = CACHE / "python-tools/bin"
JOB = """
CREATE TABLE t (x float8, label text);
INSERT INTO t VALUES (1.5, 'a'), (2.5, 'a'), (3.5, 'a'), (4.5, 'a'), (8.5, 'b'), (9.5, 'b');
SELECT smote_into('balanced', 't', 'label');
"""
CHECK = "SELECT count(*), min(x), max(x) FROM balanced WHERE label = 'b'"
PRINTED = "8\n4|8.5|9.5\n"

workspace = tempfile.TemporaryDirectory()
# A user's shell has none of our make's variables. Three installs compile the whole library, which
# takes far less time without optimisation; the built packages have it.
ENVIRONMENT = {name: os.environ[name] for name in ("PATH", "HOME")} | {"COPT": "-O0"}


def scratch():
    return Path(tempfile.mkdtemp(dir=workspace.name))


def run(*command, cwd=workspace.name, **variables):
    done = subprocess.run(
        command, cwd=cwd, env=ENVIRONMENT | variables, capture_output=True, text=True
    )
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


def pip_install(requirement, *options):
    target = scratch()
    pip = [sys.executable, "-m", "pip", "install", "--no-index"]
    run(*pip, "--target", target, *options, requirement)
    return target


def wheel_for(platform):
    """pip refuses a wheel whose tag does not suit the platform that it is told of."""
    options = ["--only-binary=:all:", f"--find-links={BUILD / 'dist'}"]
    return pip_install("sqlite-smote", *options, *(f"--platform={tag}" for tag in platform.split()))


PYTHON_JOB = f"""
import sys; sys.path.insert(0, ".")
import sqlite3, sqlite_smote
db = sqlite3.connect(":memory:")
sqlite_smote.load(db)
db.executescript({JOB!r})
print(sqlite_smote.__version__, db.execute({CHECK!r}).fetchall())
"""
PYTHON_PRINTED = f"{VERSION} [(4, 8.5, 9.5)]\n"


def native_wheel():
    return pip_install("sqlite-smote", f"--find-links={BUILD / 'dist'}")


def npm_install(requirement):
    """Beside a better-sqlite3 that is already compiled."""
    project = scratch() / "project"
    project.mkdir()
    run("npm", "install", "--prefix", project, "--no-audit", requirement)
    (project.parent / "node_modules").symlink_to(CACHE / "node/node_modules")
    return project


def check_node(project):
    program = f"""
import Database from "better-sqlite3";
import {{ load }} from "sqlite-smote";
const db = new Database(":memory:");
load(db);
db.prepare("SELECT smote_config('threads', ?)").get(2);
db.exec({json.dumps(JOB)});
console.log(db.prepare({json.dumps(CHECK)}).raw().all().join());
"""
    (project / "job.mts").write_text(program)
    tsc = CACHE / "node/node_modules/.bin/tsc"
    run(tsc, "--strict", "--module", "nodenext", "job.mts", cwd=project)
    equal(run("node", "job.mjs", cwd=project), "4,8.5,9.5\n")


def recipes(language):
    """Each such block of the recipes, with the output that follows it."""
    page = (ROOT / "docs/recipes.md").read_text()
    found = re.findall(rf"```{language}\n(.*?)```\s+```text\n(.*?)```", page, re.DOTALL)
    assert found
    return found


@test
def the_source_archive_installs_as_pgxn_would_and_for_sqlite():
    directory, root, prefix = scratch(), scratch(), scratch()
    run("tar", "xf", package("smote-*.tar.gz"), cwd=directory)
    source = directory / f"smote-{VERSION}"
    meta = json.loads((source / "META.json").read_text())
    equal(meta["version"], VERSION)
    assert "@" in meta["maintainer"] and (source / meta["provides"]["smote"]["file"]).exists()
    for target in "all", "install":
        make(source, target, f"PG_CONFIG={PG_CONFIG}", f"DESTDIR={root}")
    make(source, "install", f"PREFIX={prefix}")
    make(source, "clean")
    check_postgres(root)
    check_sqlite(prefix)


@test
def the_debian_package_for_sqlite_works():
    check_sqlite(unpack_deb("libsqlite3-mod-smote_*.deb"))


@test
def the_debian_package_for_postgres_works():
    check_postgres(unpack_deb("postgresql-*-smote_*.deb"))


@test
def the_wheel_works_and_so_do_the_python_recipes():
    target = native_wheel()
    equal(run(sys.executable, "-c", PYTHON_JOB, cwd=target), PYTHON_PRINTED)
    for program, printed in recipes("python"):
        equal(run(TOOLS / "python", "-c", program, cwd=target), printed)


@test
def sqlite_utils_and_datasette_find_the_wheel():
    path = {"PYTHONPATH": str(native_wheel())}
    database = scratch() / "data.db"
    sqlite_shell(JOB.split("SELECT")[0], database, extension=None)
    run(TOOLS / "sqlite-utils", database, "SELECT smote_into('balanced', 't', 'label')", **path)
    equal(sqlite_shell(CHECK, database), "4|8.5|9.5\n")
    query = "/data.csv?sql=SELECT+count(*)+AS+n+FROM+smote('t','label')"
    equal(run(TOOLS / "datasette", database, "--get", query, **path).split(), ["n", "8"])


@test
def the_wheel_for_windows_works_under_wine():
    program = windows_python("-c", PYTHON_JOB)
    printed = subprocess.check_output(**program, cwd=wheel_for("win_amd64"), text=True)
    equal(printed, PYTHON_PRINTED)


@test
def the_wheel_for_arm_gives_the_same_rows_under_qemu():
    glibcs = " ".join(f"manylinux_2_{minor}_aarch64" for minor in range(17, 50))
    library, arm = wheel_for(glibcs) / "sqlite_smote/smote.so", CACHE / "sqlite-arm64"
    script = f"{JOB} SELECT data FROM smote('t', 'label'); SELECT data FROM adasyn('t', 'label');"
    libraries = f"LD_LIBRARY_PATH={arm}/usr/lib/aarch64-linux-gnu:{arm}/lib/aarch64-linux-gnu"
    qemu = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-E", libraries]
    printed = run(*qemu, arm / "usr/bin/sqlite3", ":memory:", f".load {library}", script)
    equal(printed, sqlite_shell(script))


@test
def the_wheels_for_macos_hold_its_libraries():
    for platform, processor in [("macosx_11_0_arm64", 0x0C), ("macosx_11_0_x86_64", 0x07)]:
        library = (wheel_for(platform) / "sqlite_smote/smote.dylib").read_bytes()
        equal(library[:8], bytes([0xCF, 0xFA, 0xED, 0xFE, processor, 0, 0, 1]))
        assert b"sqlite3_smote_init" in library


@test
def pip_installs_from_git():
    target = pip_install(f"git+{ROOT.as_uri()}")
    equal(run(sys.executable, "-c", PYTHON_JOB, cwd=target), PYTHON_PRINTED)


@test
def pips_source_distribution_has_current_metadata_and_the_sources():
    directory = scratch()
    build = f"import wheel_backend; print(wheel_backend.build_sdist({str(directory)!r}))"
    name = run(sys.executable, "-B", "-c", build, cwd=ROOT / "packaging").strip()
    with tarfile.open(directory / name) as archive:
        metadata = archive.extractfile(f"sqlite_smote-{VERSION}/PKG-INFO").read()
        assert f"sqlite_smote-{VERSION}/sqlite_ext/extension.c" in archive.getnames()
    assert metadata.startswith(b"Metadata-Version: 2.2\n")


@test
def the_npm_package_works_and_so_does_the_node_recipe():
    project = npm_install(package(f"sqlite-smote-{VERSION}.tgz"))
    libraries = project.glob("node_modules/sqlite-smote/build/libraries/*/smote.*")
    equal(
        sorted(library.parent.name for library in libraries),
        ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64"],
    )
    check_node(project)
    for program, printed in recipes("js"):
        equal(run("node", "--input-type=module", "--eval", program, cwd=project), printed)


@test
def npm_installs_from_git():
    check_node(npm_install(f"git+{ROOT.as_uri()}"))


main()
