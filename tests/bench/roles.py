"""Mixed tables and imports."""

from .kit import SAMPLERS, clusters, mixed, race, race_report, scaled


def run():
    report = race_report(
        "The mixed table also has free text and 5% missing, and its peer is SMOTENC."
    )
    smote = [SAMPLERS["smote"]]
    race(report, mixed(scaled(50_000)), smote, goal=lambda _: 10)
    table = clusters(scaled(100_000), 16, 0.05)
    as_text = table.but(
        f"{table.name}, all text", numbers=table.numbers.round(6), number_type="text"
    )
    race(report, as_text, smote, goal=lambda _: 4)
