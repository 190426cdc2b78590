"""Builds the wheel for pip (PEP 517). It only zips what make builds, so it downloads nothing."""

import base64
import hashlib
import io
import os
import platform
import re
import struct
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = (ROOT / "VERSION").read_text().strip()
STEM = f"sqlite_smote-{VERSION}"

METADATA = (
    f"""\
Metadata-Version: 2.2
Name: sqlite-smote
Version: {VERSION}
Summary: Rebalance and synthesise training data inside SQLite
Requires-Python: >=3.9
Description-Content-Type: text/markdown

""".encode()
    + (ROOT / "README.md").read_bytes()
)

ENTRY_POINTS = b"""\
[sqlite_utils]
smote = sqlite_smote.sqlite_utils_plugin

[datasette]
smote = sqlite_smote.datasette_plugin
"""


def linux_tag(library: bytes) -> str:
    (machine,) = struct.unpack_from("<H", library, 18)
    processor = {62: "x86_64", 183: "aarch64"}.get(machine, platform.machine())
    glibc_needed = [int(minor) for minor in re.findall(rb"GLIBC_2\.(\d+)", library)]
    return f"manylinux_2_{max(glibc_needed)}_{processor}" if glibc_needed else f"linux_{processor}"


def macos_tag(library: bytes) -> str:
    arm64, build_version = 0x0100000C, 0x32
    (processor,) = struct.unpack_from("<I", library, 4)
    offset = 32  # of the first load command
    while True:
        command, size, _, oldest = struct.unpack_from("<4I", library, offset)
        if command == build_version:
            return f"macosx_{oldest >> 16}_0_{'arm64' if processor == arm64 else 'x86_64'}"
        offset += size


def wheel_tag(library: Path) -> str:
    """Read from the library, which uses nothing of Python's and so serves every version."""
    if library.suffix == ".dll":
        return "py3-none-win_amd64"
    read_tag = macos_tag if library.suffix == ".dylib" else linux_tag
    return "py3-none-" + read_tag(library.read_bytes())


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(directory: str, library: Path) -> str:
    tag = wheel_tag(library)
    wheel_info = f"Wheel-Version: 1.0\nGenerator: smote\nRoot-Is-Purelib: false\nTag: {tag}\n"
    sources = [*sorted(ROOT.glob("packaging/sqlite_smote/*.py")), library]
    files = {f"sqlite_smote/{path.name}": path.read_bytes() for path in sources} | {
        "sqlite_smote/py.typed": b"",
        f"{STEM}.dist-info/METADATA": METADATA,
        f"{STEM}.dist-info/WHEEL": wheel_info.encode(),
        f"{STEM}.dist-info/entry_points.txt": ENTRY_POINTS,
    }
    record = f"{STEM}.dist-info/RECORD"
    files[record] = ("".join(map(record_line, files, files.values())) + f"{record},,\n").encode()
    name = f"{STEM}-{tag}.whl"
    with zipfile.ZipFile(Path(directory, name), "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)
    return name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    with tempfile.TemporaryDirectory() as build:
        command = [
            "make",
            f"-j{os.cpu_count()}",
            "sqlite",
            f"BUILD={Path(build).as_posix()}",
            "CFLAGS=-O2",
        ]
        subprocess.run(command, cwd=ROOT, check=True)
        (library,) = Path(build).glob("smote.*")
        return write_wheel(wheel_directory, library)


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
    for built in sys.argv[2:]:
        write_wheel(sys.argv[1], Path(built))
