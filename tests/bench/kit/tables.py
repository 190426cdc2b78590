"""The tables that we time, in memory."""

import dataclasses
import functools
import os

import numpy as np

from harness import SHARED_LABELS, read_shared

SCALE = float(os.environ.get("SMOTE_BENCH_SCALE") or 1)
MOST_LEVELS = 100  # text with more is carried along, and is no feature
CLUSTERS_PER_CLASS = 4


def scaled(rows):
    return max(round(rows * SCALE), min(rows, 1000))


@dataclasses.dataclass(eq=False)
class Table:
    """`numbers` may hold NaN, and `texts` None, for NULL. Columns are x0…, t0… and label."""

    name: str
    numbers: np.ndarray
    labels: np.ndarray
    texts: list = dataclasses.field(default_factory=list)
    number_type: str = "float8"
    has_ties: bool = False

    def __len__(self):
        return len(self.labels)

    @functools.cached_property
    def types(self):
        return {
            **{f"x{i}": self.number_type for i in range(self.numbers.shape[1])},
            **{f"t{i}": "text" for i in range(len(self.texts))},
            "label": "text" if self.number_type == "text" else "int8",
        }

    @functools.cached_property
    def is_matrix(self):
        return not self.texts and not np.isnan(self.numbers).any()

    @functools.cached_property
    def categories(self):
        return [text for text in self.texts if len(set(text)) <= MOST_LEVELS]

    @functools.cached_property
    def class_sizes(self):
        return np.unique(self.labels, return_counts=True)[1]

    def but(self, name, **changes):
        return dataclasses.replace(self, name=name, **changes)

    def take(self, rows):
        return self.but(
            self.name,
            numbers=self.numbers[rows],
            labels=self.labels[rows],
            texts=[text[rows] for text in self.texts],
        )


def clusters(rows, width, minority=0.1, labels=None, seed=0):
    """Overlapping Gaussian clusters in no order. From 30 wide, the columns are correlated."""
    random = np.random.default_rng(seed)
    name = f"{rows:,} × {width}"
    if labels is None:
        small = max(round(rows * minority), 20)
        labels = random.permutation(np.arange(rows) < small).astype(np.int64)
        name += f", {100 * small / rows:.2g}%"
    # Centres lie about three deviations apart at any width, so the classes overlap.
    shape = (labels.max() + 1) * CLUSTERS_PER_CLASS, width
    centres = random.normal(scale=2 / width**0.5, size=shape)
    numbers = random.standard_normal((rows, width))
    numbers += centres[labels * CLUSTERS_PER_CLASS + random.integers(CLUSTERS_PER_CLASS, size=rows)]
    if width >= 30:
        numbers = numbers @ random.normal(scale=width**-0.5, size=(width, width))
    return Table(name, numbers, labels)


def mixed(rows, numbers=10, categories=10, text_length=40, missing=0.05):
    """Numbers, categories of 2 to 20 levels that lean with the label, and free text."""
    random = np.random.default_rng(1)
    table = clusters(rows, max(numbers, 1))
    values = table.numbers[:, :numbers].copy()
    values[random.random(values.shape) < missing] = np.nan
    texts = []
    for levels in range(2, 2 * categories + 1, 2):
        codes = (random.binomial(levels - 1, 0.4, rows) + table.labels) % levels
        texts.append(np.array([f"level {code}" for code in codes], dtype=object))
        texts[-1][random.random(rows) < missing] = None
    if text_length:
        notes = [f"note {random.bytes(text_length // 2).hex()}" for _ in range(rows)]
        texts.append(np.array(notes, dtype=object))
    name = f"{rows:,} × {numbers} numbers, {categories} categories"
    return table.but(name, numbers=values, texts=texts, has_ties=categories > 0)


def prose(rows, length):
    """Numbers, and text that compresses about as English does, unlike that of mixed()."""
    random = np.random.default_rng(2)
    letters = np.array(list("etaoinshrdlu"))
    words = np.array(["".join(random.choice(letters, 2 + rank % 8)) for rank in range(5000)])
    corpus = " ".join(words[random.zipf(1.3, 100 * length) % len(words)])
    starts = random.integers(len(corpus) - length, size=rows)
    notes = np.array([corpus[start : start + length] for start in starts], dtype=object)
    return clusters(rows, 10).but(f"{rows:,} rows with {length // 1000} kB of prose", texts=[notes])


def real(name):
    """One of the shared tables, without its key, and with its classes numbered."""
    names, types, rows = read_shared(name)
    columns = dict(zip(names, np.array(rows, dtype=object).T, strict=True))
    labels = np.unique(columns.pop(SHARED_LABELS[name]), return_inverse=True)[1]
    columns.pop("PassengerId", None)
    is_text = {name: kind == "text" for name, kind in zip(names, types, strict=True)}
    numbers = [values.astype(float) for name, values in columns.items() if not is_text[name]]
    texts = [values for name, values in columns.items() if is_text[name]]
    return Table(name, np.column_stack(numbers), labels, texts, has_ties=True)
