"""The real tables as pandas reads them, each cut into a source and a holdout."""

import dataclasses
import functools

import numpy as np
import pandas as pd

from harness.data import ALL_LABELS, SEPARATORS, shared_path

MOST_ROWS = 3000
LEAST_CLASS = 10  # so that each half has five rows of it
IDENTIFIERS = [
    "PassengerId",
    "customerID",
    "id",
    "policy_number",
    "insured_zip",
    "incident_location",
]
DATES = "policy_bind_date", "incident_date"
CONTINUOUS = {"forestfires": lambda area: area > 0}  # how the judge makes classes of the label


@dataclasses.dataclass
class Halves:
    name: str
    label: str
    source: pd.DataFrame
    holdout: pd.DataFrame

    def classes(self, rows):
        return CONTINUOUS.get(self.name, lambda labels: labels)(rows[self.label]).to_numpy()

    def strata(self):
        """The source's rows class by class, or all at once if the label is continuous."""
        if self.name in CONTINUOUS:
            return [self.source]
        return [rows for _, rows in self.source.groupby(self.label)]


@functools.cache
def _read(name):
    table = pd.read_csv(
        shared_path(name),
        sep=SEPARATORS.get(name, ","),
        na_values=["", " ", "?", "N/A"],
        keep_default_na=False,
    )
    return table.drop(columns=IDENTIFIERS, errors="ignore")


def halves(name, seed):
    table, label = _read(name), ALL_LABELS[name]
    table = table.sample(min(len(table), MOST_ROWS), random_state=seed)
    if name not in CONTINUOUS:
        table = table[table.groupby(label)[label].transform("size") >= LEAST_CLASS]
        table = table.sort_values(label, kind="stable")
    return Halves(name, label, table.iloc[0::2], table.iloc[1::2])


def with_dates_as_days(rows):
    days = {
        column: (pd.to_datetime(rows[column]) - pd.Timestamp(0)) / np.timedelta64(1, "D")
        for column in DATES
        if column in rows
    }
    return rows.assign(**days)
