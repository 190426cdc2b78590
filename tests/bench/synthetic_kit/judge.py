"""Measures of a release, by scikit-learn, on the columns as they are in the file."""

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy.stats import ks_2samp
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors

from .halves import DATES, with_dates_as_days

TREES = 100


def _as_judged(rows):
    is_text = any(not is_numeric_dtype(rows[column]) for column in DATES if column in rows)
    return with_dates_as_days(rows) if is_text else rows


def distances(queries, references, k=1):
    """To the kth nearest. Rounded, so that ties survive the arithmetic of the search."""
    return NearestNeighbors(n_neighbors=k).fit(references).kneighbors(queries)[0][:, -1].round(5)


class Judge:
    def __init__(self, halves, seed):
        self.halves, self.seed = halves, seed
        self.source, self.holdout = _as_judged(halves.source), _as_judged(halves.holdout)
        self.real = pd.concat([self.source, self.holdout])
        self.is_member = np.arange(len(self.real)) < len(self.source)

    def points(self, rows):
        """Numbers in the source's deviations. Other categories, or a gap, are 1 apart."""
        rows, terms = _as_judged(rows), []
        for name, real in self.real.drop(columns=self.halves.label).items():
            if is_numeric_dtype(real):
                source = self.source[name]
                terms.append(((rows[name] - source.mean()) / (source.std(ddof=0) or 1)).fillna(0))
                terms += [rows[name].isna()] if real.hasnans else []
            else:
                values = rows[name].fillna("").to_numpy()
                terms += [(values == level) * 0.5**0.5 for level in real.fillna("").unique()]
        return np.column_stack(terms).astype(float)

    def privacy(self, release):
        """The AUC of guessing membership by nearness, and the share of rows nearer the source."""
        real, made = self.points(self.real), self.points(release)
        lead = distances(made, real[~self.is_member]) - distances(made, real[self.is_member])
        return {
            "membership": roc_auc_score(self.is_member, -distances(real, made)),
            "closer": np.mean(np.sign(lead) + 1) / 2,
        }

    def sharper_membership(self, release):
        """By the distance to the release's rows of the class, over that to the third real row."""
        real, made = self.points(self.real), self.points(release)
        classes, made_classes = self.halves.classes(self.real), self.halves.classes(release)
        to_release = np.empty(len(real))
        for each in np.unique(classes):
            own = classes == each
            to_release[own] = distances(real[own], made[made_classes == each])
        ratio = (to_release + 1e-5) / (distances(real, real, k=4) + 1e-5)
        return roc_auc_score(self.is_member, -ratio)

    def drift(self, release):
        """The mean Kolmogorov-Smirnov or total variation distance of the columns."""
        release, gaps = _as_judged(release), []
        for name, real in self.source.items():
            if not is_numeric_dtype(real):
                shares = [each.fillna("").value_counts(True) for each in (real, release[name])]
                gaps.append(shares[0].sub(shares[1], fill_value=0).abs().sum() / 2)
            else:
                sides = [each.fillna(-np.inf) for each in (real, release[name])]
                gaps.append(ks_2samp(*sides, method="asymp").statistic)
        return np.mean(gaps)

    def detection(self, release):
        """The out-of-bag AUC of a forest that tells the release from the holdout."""
        both = pd.concat([_as_judged(release), self.holdout])
        points = np.column_stack([self.points(both), pd.factorize(self.halves.classes(both))[0]])
        is_made = np.arange(len(both)) < len(release)
        forest = RandomForestClassifier(
            TREES, min_samples_leaf=3, oob_score=True, random_state=self.seed
        ).fit(points, is_made)
        return roc_auc_score(is_made, forest.oob_decision_function_[:, 1])

    def auc(self, model, rows):
        """On the holdout, of a "logistic" or "forest" model that is trained on `rows`."""
        model = {
            "logistic": LogisticRegression(max_iter=1000),
            "forest": RandomForestClassifier(TREES, random_state=self.seed),
        }[model].fit(self.points(rows), self.halves.classes(rows))
        scores = model.predict_proba(self.points(self.holdout))
        scores = scores[:, 1] if len(model.classes_) == 2 else scores
        return roc_auc_score(self.halves.classes(self.holdout), scores, multi_class="ovr")
