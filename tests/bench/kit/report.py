"""Markdown tables, printed a row at a time."""

import collections
import contextlib

from harness import HostError

tally = collections.Counter()


def verdict(goal, met):
    """The cell that states a goal, and whether it was met."""
    tally["met" if met else "missed"] += 1
    return goal if met else f"**{goal}: missed**"


class Report:
    def __init__(self, caption, *headings):
        print(f"\n{caption}\n")
        self.row(*headings)
        print("|---" * len(headings) + "|")

    @classmethod
    def of_ratios(cls, caption, *headings, peer="Peer"):
        """A table for ratio(), whose rows begin with cells under `headings`."""
        return cls(caption, *headings, "Ours", peer, "Times as fast", "Goal")

    def row(self, *cells):
        print("| " + " | ".join(map(str, cells)) + " |")

    def ratio(self, cells, ours, peer, goal=None, floors=dict):
        """If the goal is missed, `floors()` names and times what the host costs without us."""
        times = peer.seconds / ours.seconds
        outcome = verdict(goal, times >= goal) if goal else ""
        if goal and times < goal:
            for name, floor in floors().items():
                outcome += f"; {name} alone: {peer.seconds / floor.seconds:.2f}"
        self.row(*cells, ours, peer, f"{times:.2f}", outcome)

    @contextlib.contextmanager
    def case(self, *cells):
        """An error or a wrong result takes the case's row, and fails the run at its end."""
        try:
            yield
        except (AssertionError, HostError) as error:
            tally["failed"] += 1
            self.row(*cells, f"**failed**: {' '.join(str(error).split())[:200]}")
