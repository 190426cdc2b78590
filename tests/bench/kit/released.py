"""The SQLite library of an earlier release, to be timed beside this one."""

import functools
import subprocess

from harness import BUILD, ROOT

from .neighbors import CORES

RELEASE_0_1_0 = "687f76f"


@functools.cache
def released_library():
    """Builds 0.1.0 from the repository's history."""
    folder = BUILD / "release-0.1.0"
    if not (folder / "Makefile").exists():
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE_0_1_0])
        folder.mkdir(exist_ok=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    command = ["make", "-s", f"-j{CORES}", "-C", folder, "BUILD=build", "sqlite"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return folder / "build" / "smote.so"
