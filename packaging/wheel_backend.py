"""Builds the wheel for pip (PEP 517). It only zips what make builds, so it downloads nothing."""

import base64
import hashlib
import io
import os
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = (ROOT / "VERSION").read_text().strip()
STEM = f"sqlite_smote-{VERSION}"
# The library uses nothing of Python's, so one wheel serves every version.
TAG = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")

METADATA = (
    f"""\
Metadata-Version: 2.1
Name: sqlite-smote
Version: {VERSION}
Summary: Rebalance and synthesise training data inside SQLite
Requires-Python: >=3.9
Description-Content-Type: text/markdown

""".encode()
    + (ROOT / "README.md").read_bytes()
)

WHEEL = f"Wheel-Version: 1.0\nGenerator: smote\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(directory: str, library: Path) -> str:
    files = {
        "sqlite_smote/__init__.py": (ROOT / "packaging/sqlite_smote/__init__.py").read_bytes(),
        "sqlite_smote/py.typed": b"",
        "sqlite_smote/smote.so": library.read_bytes(),
        f"{STEM}.dist-info/METADATA": METADATA,
        f"{STEM}.dist-info/WHEEL": WHEEL,
    }
    record = f"{STEM}.dist-info/RECORD"
    files[record] = ("".join(map(record_line, files, files.values())) + f"{record},,\n").encode()
    name = f"{STEM}-{TAG}.whl"
    with zipfile.ZipFile(Path(directory, name), "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)
    return name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    with tempfile.TemporaryDirectory() as build:
        command = ["make", f"-j{os.cpu_count()}", "sqlite", f"BUILD={build}", "LDFLAGS=-s"]
        subprocess.run(command, cwd=ROOT, check=True)
        return write_wheel(wheel_directory, Path(build, "smote.so"))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"{STEM}.tar.gz"
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for path in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
            archive.add(ROOT / path, f"{STEM}/{path}")
        entry = tarfile.TarInfo(f"{STEM}/PKG-INFO")
        entry.size = len(METADATA)
        archive.addfile(entry, io.BytesIO(METADATA))
    return name


if __name__ == "__main__":
    write_wheel(sys.argv[1], Path(sys.argv[2]))
