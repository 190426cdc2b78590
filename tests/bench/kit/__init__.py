"""What a group of benchmarks is written with; docs/testing.md has an example."""

from .databases import FORMS, databases, fill, time_statement
from .floors import floors, time_hosts_json, time_scan, time_selecting
from .neighbors import fastest_search
from .report import Report, verdict
from .samplers import SAMPLERS, race, race_report, time_ours, time_peer
from .tables import Table, clusters, mixed, prose, real, scaled
from .timing import Timing, best_of
from .trips import trip_back, trip_out, with_trip

__all__ = [
    "FORMS",
    "SAMPLERS",
    "Report",
    "Table",
    "Timing",
    "best_of",
    "clusters",
    "databases",
    "fastest_search",
    "fill",
    "floors",
    "mixed",
    "prose",
    "race",
    "race_report",
    "real",
    "scaled",
    "time_hosts_json",
    "time_ours",
    "time_peer",
    "time_scan",
    "time_selecting",
    "time_statement",
    "trip_back",
    "trip_out",
    "verdict",
    "with_trip",
]
