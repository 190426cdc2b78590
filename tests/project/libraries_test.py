"""What the two libraries need and export."""

import re
import subprocess

from harness import BUILD, EXTENSION, ROOT, equal, main, on_both, on_postgres, on_sqlite


def library_of(db):
    return EXTENSION if db.host == "sqlite" else next((BUILD / "stage").rglob("smote.so"))


def exports(db):
    command = ["nm", "--dynamic", "--defined-only", "--format=just-symbols", library_of(db)]
    return set(subprocess.check_output(command, text=True).split())


@on_both
def the_library_needs_only_libc_libm_and_pthreads(db):
    listing = subprocess.check_output(["objdump", "-p", library_of(db)], text=True)
    needed = set(re.findall(r"NEEDED\s+(\S+)\.so", listing))
    assert "libc" in needed, listing
    # The dynamic loader is part of libc.
    others = {name for name in needed if not name.startswith("ld-linux")}
    equal(others - {"libc", "libm", "libpthread"}, set())


@on_sqlite
def the_library_exports_only_its_entry_point(db):
    equal(exports(db), {"sqlite3_smote_init"})


@on_postgres
def the_library_exports_only_its_entry_points(db):
    functions = set(db.column("SELECT prosrc FROM pg_proc WHERE probin = '$libdir/smote'"))
    functions.add("smote_keep_columns")  # for the update script
    records = {f"pg_finfo_{name}" for name in functions}
    equal(exports(db), {"Pg_magic_func", "_PG_init"} | functions | records)


@on_both
def the_version_is_that_of_the_VERSION_file(db):
    version = (ROOT / "VERSION").read_text().strip()
    equal(db.value("SELECT smote_version()"), version)
    if db.host == "postgres":
        equal(db.value("SELECT extversion FROM pg_extension WHERE extname = 'smote'"), version)


main()
