"""What analysis concludes about an advisory. Every page, chart and report is drawn from these."""

from dataclasses import dataclass
from typing import Literal

from perfadvisory.faults import Fault
from perfadvisory.model import Advisory, Mark, Metric, Reported, Sample, Scenario, Settings, Variant

Evidence = Literal["runs", "summary", "single", "reported"]
Verdict = Literal["regression", "improvement", "unchanged", "suspected", "inconclusive", "untested"]
Severity = Literal["high", "moderate", "low", "undetermined", "none"]
# A 95% interval. An upper end of None is unbounded.
Interval = tuple[float, float | None]


@dataclass(frozen=True, slots=True)
class Comparison:
    """One metric of one variant against the baseline."""

    scenario: Scenario
    variant: Variant
    baseline: Sample
    candidate: Sample
    evidence: Evidence
    change_pct: float | None  # None for a zero baseline, or when two bounds leave it open
    mark: Mark  # whether the change is approximate or a bound
    interval_pct: Interval | None
    interval_points: tuple[float, float] | None  # of the difference; only for an error rate
    p: float | None
    p_adjusted: float | None
    verdict: Verdict | None  # None for context
    # Which way the figures point, if by the threshold or more. It is no claim of significance.
    direction: Literal["worse", "better"] | None
    runs_needed: int | None = None  # on each side, to settle an inconclusive or suspected result
    errors_rose: bool = False  # at this point, so nothing here counts as an improvement

    @property
    def metric(self) -> Metric:
        return self.baseline.metric

    @property
    def settings(self) -> Settings:
        return self.baseline.settings

    @property
    def difference(self) -> float:
        return self.candidate.mean - self.baseline.mean

    @property
    def worse(self) -> bool:
        """Whether this counts as a worsening."""
        return self.direction == "worse" and self.verdict in ("regression", "suspected", "untested")

    @property
    def better(self) -> bool:
        """Whether this may be told as a gain."""
        return self.direction == "better" and self.verdict in ("improvement", "suspected", "untested")


@dataclass(frozen=True, slots=True)
class Statement:
    """A source's statement, checked against any measurements of the same thing."""

    scenario: Scenario
    variant: Variant
    reported: Reported
    change_pct: float | None  # the stated change at its worse end; None if "not significant"
    direction: Literal["worse", "better"] | None
    contradicted_by: tuple[Comparison, ...] = ()

    @property
    def metric(self) -> Metric:
        return self.reported.metric

    @property
    def verdict(self) -> Verdict:
        return "untested"

    @property
    def worse(self) -> bool:
        return self.direction == "worse"


Result = Comparison | Statement


Basis = Literal["throughput", "elapsed time", "cpu", "cpu per operation", "overhead"]
# "established": it gives node counts. "unsettled": its interval spans both no cost and a real one,
# or is unbounded. "lower bound": the true cost may be any higher. "other limit": CPU is not the limit.
Standing = Literal["established", "unsettled", "lower bound", "other limit"]


@dataclass(frozen=True, slots=True)
class Cost:
    """The capacity that a load needs after the change, over the capacity before."""

    scenario: Scenario
    variant: Variant
    settings: Settings  # the point at which the variant was measured
    basis: Basis
    evidence: Evidence
    ratio: float
    mark: Mark  # a reported range is given by its upper end, marked "<"
    interval: Interval | None  # a 95% interval, or a reported range
    planning: float | None
    standing: Standing
    safe_cpu_pct: float | None
    node_factor: float = 1.0  # nodes after over nodes before, already part of the ratio
    new_hardware: bool = False  # the ratio is new nodes for each old node
    runs_needed: int | None = None
    established_part: "Cost | None" = None  # if this is not established, the worst setting that is


GapReason = Literal[
    "latency only",
    "load unknown",
    "no cpu",
    "not significant",
    "errors rose",
    "stopped",
    "choose metric",
    "no usable figure",
]


@dataclass(frozen=True, slots=True)
class Gap:
    """Why a scenario has no cost ratio."""

    scenario: Scenario
    variant: Variant
    reason: GapReason
    metrics: tuple[str, ...] = ()  # those to choose from

    @property
    def blocks(self) -> bool:
        """Whether the change should wait, whatever other scenarios show."""
        return self.reason in ("errors rose", "stopped")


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


@dataclass(frozen=True, slots=True)
class Point:
    load: float
    sample: Sample


@dataclass(frozen=True, slots=True)
class Curve:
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


@dataclass(frozen=True, slots=True)
class NodeLimit:
    """A measured step up in nodes that brought no more throughput."""

    scenario: Scenario
    variant: Variant
    fewer: Point
    more: Point


@dataclass(frozen=True, slots=True)
class Capacity:
    """The highest measured throughput at which one variant meets the latency objective."""

    scenario: Scenario
    variant: Variant
    settings: Settings
    point: Point | None  # None if no load meets it
    met_at_highest_load: bool  # so the true capacity may be higher
    change_pct: float | None = None
    mark: Mark = ""  # the change is a bound if one side met the objective at its highest load
    worse: bool = False


@dataclass(frozen=True, slots=True)
class Caution:
    """A doubt about the data. It never stops a build."""

    code: str
    fault: Fault  # for the submitter and the reviewer: where it is, and what to do
    caveat: str | None = None  # one plain sentence for the page, if a reader needs it


@dataclass(frozen=True, slots=True)
class Findings:
    advisory: Advisory
    comparisons: tuple[Comparison, ...]
    statements: tuple[Statement, ...]
    severity: Severity | None  # None for one variant
    provisional: bool
    lead: Result | None  # the result that the headline tells
    costs: tuple[Cost, ...]
    gaps: tuple[Gap, ...]
    worst_cost: Cost | None
    curves: tuple[Curve, ...]
    node_limits: tuple[NodeLimit, ...]
    capacities: tuple[Capacity, ...]
    cautions: tuple[Caution, ...]

    @property
    def results(self) -> tuple[Result, ...]:
        return (*self.comparisons, *self.statements)

    @property
    def needs_capacity(self) -> bool:
        """Whether some cost is established, and past the threshold."""
        least = 1 + self.advisory.threshold / 100
        return any(cost.standing == "established" and cost.ratio >= least for cost in self.costs)

    @property
    def evidence(self) -> Evidence:
        """The grade of the headline."""
        if isinstance(self.lead, Statement):
            return "reported"
        if self.lead:
            return self.lead.evidence
        first = self.advisory.samples[0]
        return "single" if first.n == 1 else "runs" if first.values else "summary"
