"""Machines to choose between."""

from dataclasses import dataclass
from typing import NamedTuple

from perfadvisory.model import Metric, Sample, Scenario, Settings, Variant


class Contest(NamedTuple):
    """What machines are ranked on: one metric of one scenario, or of a whole suite."""

    scenario: Scenario
    settings: Settings  # those that split the sweep
    metric: Metric
    machines: int
    priced: int  # how many have a rank by work for the money
    currency: str
    named: bool  # whether another contest differs from it only in its metric


class Contender(NamedTuple):
    """One machine's place in one contest."""

    contest: Contest
    variant: Variant
    nodes: int
    price: float | None  # of all its nodes, for an hour
    # Every load that ran cleanly, rising: the contest's metric first, and then the latencies.
    loads: tuple[tuple[Sample, ...], ...]
    best: Sample | None  # None if no load ran cleanly within the objective
    capacity: float | None = None  # the best throughput, or for an elapsed time the runs in an hour
    at_least: bool = False  # its limit was not reached
    work_per_price: float | None = None  # operations, bytes or runs for one unit of money
    rank: int | None = None  # by the metric alone, from 1
    value_rank: int | None = None
    unbeaten: bool | None = None  # None without a price or a result
    beaten_by: Variant | None = None  # the cheapest machine that costs no more and does no worse

    @property
    def scenario(self) -> Scenario:
        return self.contest.scenario

    @property
    def latencies(self) -> tuple[Sample, ...]:
        """Those measured beside its best result."""
        return next((load[1:] for load in self.loads if load[0] is self.best), ())


@dataclass(frozen=True, slots=True)
class Purchase:
    """Enough machines of one type to carry a load."""

    machine: Contender
    count: int
    carries: float  # all of them together, within the CPU target

    @property
    def price(self) -> float | None:
        return None if self.machine.price is None else self.machine.price * self.count
