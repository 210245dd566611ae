"""What a change costs in capacity, or why that is not known."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from perfadvisory.findings.results import Evidence, Interval
from perfadvisory.model import Mark, Scenario, Settings, Variant

Basis = Literal["throughput", "elapsed time", "cpu", "cpu per operation", "overhead"]
# "established": it gives node counts. "unsettled": its interval spans both no cost and a real one,
# or is unbounded. "lower bound": the true cost may be any higher. "other limit": CPU is not the limit.
Standing = Literal["established", "unsettled", "lower bound", "other limit"]


@dataclass(frozen=True, slots=True)
class LoadFit:
    """CPU = a × load^exponent, between the least and the most CPU that was measured."""

    exponent: float
    least_cpu_pct: float
    most_cpu_pct: float

    def reaches(self, cpu: float) -> bool:
        return self.least_cpu_pct <= cpu <= self.most_cpu_pct


class Cost(NamedTuple):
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
    # The scenarios of a mix, whose own `scenario` then stands for them all. Empty for a single test.
    mix: tuple[str, ...] = ()
    load_fit: LoadFit | None = None
    part: bool = False  # a test or a group within a mix; the mix speaks for the whole load
    rounded: bool = False  # planned as none only because the figures are one last digit apart

    @property
    def adds(self) -> bool:
        """Whether it is established that the same load needs more capacity."""
        return self.standing == "established" and (self.planning or 0) > 1

    @property
    def free(self) -> bool:
        """Whether it is established that it does not."""
        return self.standing == "established" and not self.adds


GapReason = Literal[
    "latency only",
    "load unknown",
    "no cpu",
    "cpu over 100",
    "not significant",
    "errors rose",
    "stopped",
    "failed",
    "not measured",
    "choose metric",
    "no usable figure",
]


class Gap(NamedTuple):
    """Why a scenario has no cost ratio."""

    scenario: Scenario
    variant: Variant
    reason: GapReason
    metrics: tuple[str, ...] = ()  # those to choose from

    @property
    def blocks(self) -> bool:
        """Whether the change should wait, whatever other scenarios show."""
        return self.reason in ("errors rose", "stopped", "failed")


class Action(NamedTuple):
    """What the advice opens with.

    "hold": `gap` blocks the change. "size": follow `cost`, whatever its standing. "accept": a worsening
    sets the severity though CPU needs no more capacity. "repeat": a test too bad to be noise sets it,
    and gives no count. "measure": there is no cost ratio, for the reason in `gap`. "none": nothing is rated.
    """

    kind: Literal["hold", "size", "accept", "repeat", "measure", "none"]
    cost: Cost | None = None
    gap: Gap | None = None
