"""Loads the smote extension into a sqlite3 connection."""

import sqlite3
from importlib import metadata
from pathlib import Path

__all__ = ["load", "loadable_path"]
__version__ = metadata.version("sqlite-smote")


def loadable_path() -> str:
    """The library's file, for other SQLite drivers and the shell's .load."""
    (library,) = Path(__file__).parent.glob("smote.*")
    return str(library)


def load(connection: sqlite3.Connection) -> None:
    """Adds smote's functions to the connection, and leaves loading of extensions switched off."""
    if not hasattr(connection, "enable_load_extension"):
        raise sqlite3.NotSupportedError(
            "this Python's sqlite3 module was built without loadable extensions; use Debian's, "
            "Homebrew's or conda-forge's Python, or build yours with "
            "--enable-loadable-sqlite-extensions"
        )
    connection.enable_load_extension(True)
    try:
        connection.load_extension(loadable_path())
    finally:
        connection.enable_load_extension(False)
