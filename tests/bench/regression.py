"""What smoter does to a regressor's error, on the rare tails and on the rest."""

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.model_selection import RepeatedKFold

from harness import SQLite

from .kit import Report
from .ranking import read_frame, resampled

BY_DEFAULT = False
# The last two are tables of classes, of which we predict a skewed column instead.
TARGETS = {"forestfires": "area", "german_credit": "credit_amount", "pima": "insulin"}
MODELS = {
    "forest": RandomForestRegressor(50, min_samples_leaf=3, max_features=0.5, random_state=0),
    "boosting": HistGradientBoostingRegressor(max_iter=50, random_state=0),
}
REPEATS = 2


def predictions(model, train, test, label):
    train, test = (pd.get_dummies(part) for part in (train, test))
    return model.fit(train.drop(columns=label), train[label]).predict(test.drop(columns=label))


def run():
    report = Report(
        f"Mean absolute error of scikit-learn's models, in 5 folds repeated {REPEATS} times. The "
        "tails are the test rows beyond the whole table's Tukey fences.",
        *("Table", "Model", "Rows in tails", "Tails", "With smoter", "The rest", "With smoter"),
    )
    for name, label in TARGETS.items():
        table = read_frame(name)
        table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
        first, third = table[label].quantile([0.25, 0.75])
        rare = ~table[label].between(first - 1.5 * (third - first), third + 1.5 * (third - first))
        errors = {model: np.zeros((2, len(table))) for model in MODELS}
        folds = RepeatedKFold(n_splits=5, n_repeats=REPEATS, random_state=0).split(table)
        with SQLite() as db:
            for seed, (training, testing) in enumerate(folds):
                train, test = table.iloc[training], table.iloc[testing]
                trains = train, resampled(db, train, label, "smoter", seed=seed)
                for title, model in MODELS.items():
                    found = np.array([predictions(model, rows, test, label) for rows in trains])
                    errors[title][:, testing] += abs(found - test[label].to_numpy()) / REPEATS
        for title, error in errors.items():
            means = *error[:, rare].mean(axis=1), *error[:, ~rare].mean(axis=1)
            share = f"{rare.sum()} of {len(table)}"
            report.row(f"{name}: {label}", title, share, *(f"{mean:.1f}" for mean in means))
