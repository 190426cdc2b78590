"""For `make demo CSV=`: turns what a spreadsheet saves into the CSV that sqlite3 imports."""

import codecs
import csv
import io
import itertools
import sys

SEPARATORS = ",;\t|"
SAMPLED_LINES = 100


def decode(data: bytes) -> str:
    """Excel saves UTF-16 with a byte order mark, UTF-8, or Windows' western code page."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def filled_cells(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def main() -> None:
    table = io.StringIO(decode(sys.stdin.buffer.read()), newline=None)
    sample = "".join(itertools.islice(table, SAMPLED_LINES))
    try:
        separator = csv.Sniffer().sniff(sample, SEPARATORS).delimiter
    except csv.Error:
        sys.exit("The file's lines are not evenly divided by commas, semicolons, tabs or bars.")
    table.seek(0)
    csv.field_size_limit(1 << 30)
    rows = (row for row in csv.reader(table, delimiter=separator) if filled_cells(row))
    below_title = itertools.dropwhile(lambda row: filled_cells(row) == 1, rows)
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="") as output:
        csv.writer(output).writerows(below_title)


if __name__ == "__main__":
    main()
