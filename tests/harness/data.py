"""The real tables in ../shared/data, which are not part of the repository."""

import contextlib
import csv

from .dialect import quote_name
from .settings import IN_CI, ROOT, Skip

SHARED_LABELS = {
    "abalone": "rings",
    "adult_sample": "income",
    "german_credit": "risk",
    "glass": "type",
    "ionosphere": "class",
    "mammography": "calcification",
    "oil_spill": "spill",
    "phoneme": "class",
    "pima": "diabetes",
    "satimage": "damp_grey_soil",
    "titanic_processed": "Survived",
    "titanic_raw": "Survived",
    "vehicle": "van",
    "vowel": "class",
}
# With the tables that are as their owners saved them. The label of forestfires is continuous.
ALL_LABELS = SHARED_LABELS | {
    "bank_additional": "y",
    "forestfires": "area",
    "hypothyroid": "class",
    "insurance_claims": "fraud_reported",
    "stroke": "stroke",
    "telco_churn": "Churn",
}
SEPARATORS = {"bank_additional": ";"}


def shared_path(name, folder="data"):
    path = ROOT.parent / "shared" / folder / f"{name}.csv"
    if not path.exists():
        raise (FileNotFoundError if IN_CI else Skip)(f"{path} is absent")
    return path


def _typed(values):
    for sql_type, convert in ("bigint", int), ("float8", float):
        with contextlib.suppress(ValueError):
            return sql_type, [convert(value) if value else None for value in values]
    return "text", [value or None for value in values]


def read_shared(name, typed=True):
    """Returns names, SQL types and rows. Typed, a blank is NULL; otherwise all is text."""
    with open(shared_path(name), newline="", encoding="utf-8") as file:
        lines = csv.reader(file, delimiter=SEPARATORS.get(name, ","))
        names, *rows = (cells for cells in lines if "".join(cells).strip())
    if not typed:
        return names, ["text"] * len(names), rows
    types, columns = zip(*map(_typed, zip(*rows, strict=True)), strict=True)
    return names, types, list(zip(*columns, strict=True))


def load_shared(db, name, table=None, typed=True):
    """Returns the name of the label column."""
    names, types, rows = read_shared(name, typed)
    columns = ", ".join(f"{quote_name(n)} {t}" for n, t in zip(names, types, strict=True))
    db.load(table or name, columns, rows)
    return ALL_LABELS[name]
