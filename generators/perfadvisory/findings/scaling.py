"""Throughput along a sweep."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from perfadvisory.model import Mark, Metric, Sample, Scenario, Settings, Variant


@dataclass(frozen=True, slots=True)
class Fit:
    """The Universal Scalability Law, fitted to a sweep."""

    sigma: float
    kappa: float
    lambda_: float
    r_squared: float
    peak_load: float | None  # None if there is none within 1.5 times the highest measured load

    def throughput(self, load: float) -> float:
        return self.lambda_ * load / (1 + self.sigma * (load - 1) + self.kappa * load * (load - 1))


class Point(NamedTuple):
    load: float
    sample: Sample


class Curve(NamedTuple):
    """One variant's throughput along a sweep."""

    scenario: Scenario
    variant: Variant
    settings: Settings  # those that split the sweep
    sweep: str
    points: tuple[Point, ...]  # by load
    best: Point
    knee: Point  # the least load that reaches 90% of the best
    falls: Point | None  # the first load past the best at which throughput is clearly lower
    still_rising: bool
    fit: Fit | None
    no_fit: Literal["fixed load", "too few points", "poor fit"] | None
    r_squared: float | None  # also of a fit that was rejected
    best_change_pct: float | None = None  # this variant's best against the baseline's best
    errors_rose: bool = False  # so it shows no gain and gives no node count

    @property
    def shows_capacity(self) -> bool:
        """Under a fixed load, throughput only repeats what was offered."""
        return self.no_fit != "fixed load"

    @property
    def sizes_nodes(self) -> bool:
        return self.sweep == "nodes" and self.shows_capacity and not self.errors_rose

    @property
    def metric(self) -> Metric:
        return self.best.sample.metric


class NodeLimit(NamedTuple):
    """A measured step up in nodes that brought no more throughput."""

    scenario: Scenario
    variant: Variant
    fewer: Point
    more: Point


class Capacity(NamedTuple):
    """The highest measured throughput at which one variant meets the latency objective."""

    scenario: Scenario
    variant: Variant
    settings: Settings
    point: Point | None  # None if no load meets it
    met_at_highest_load: bool  # so the true capacity may be higher
    change_pct: float | None = None
    mark: Mark = ""  # the change is a bound if one side met the objective at its highest load
    worse: bool = False
