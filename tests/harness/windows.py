"""A sqlite3 connection in Windows' Python, under Wine. Run as a program, this is that end."""

import os
import pickle
import sqlite3
import subprocess
import sys
from pathlib import Path


def windows_python(*arguments):
    """The command and the environment that run it."""
    cache = Path(os.environ["SMOTE_CACHE"])
    environment = {
        **os.environ,
        "WINEPREFIX": str(cache / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "winedbg.exe=d",  # a crash ends the program, and opens no debugger
    }
    command = ["wine", cache / "python-windows/python.exe", "-I", *arguments]
    return {"args": command, "env": environment}


class Rows(list):
    def fetchall(self):
        return list(self)


class WindowsConnection:
    """As much of sqlite3.Connection as the harness uses."""

    def __init__(self, library):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(**windows_python(__file__, f"Z:{library}"), **pipes)

    def _ask(self, *request):
        pickle.dump(request, self.process.stdin)
        self.process.stdin.flush()
        answer = pickle.load(self.process.stdout)
        if isinstance(answer, Exception):
            raise answer
        rows = Rows(answer[0])
        rows.description = answer[1]
        return rows

    def execute(self, sql, parameters=()):
        return self._ask("execute", sql, parameters)

    def executemany(self, sql, rows):
        return self._ask("executemany", sql, list(rows))

    def close(self):
        self.process.stdin.close()
        assert self.process.wait() == 0, "Windows' Python did not end cleanly"


def serve(library):
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.enable_load_extension(True)
    connection.load_extension(library)
    while sys.stdin.buffer.peek(1):
        method, *arguments = pickle.load(sys.stdin.buffer)
        try:
            cursor = getattr(connection, method)(*arguments)
            answer = cursor.fetchall(), cursor.description
        except (sqlite3.Error, MemoryError) as error:
            answer = error
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    connection.close()


if __name__ == "__main__":
    serve(sys.argv[1])
