"""From an estimate of a cost to the ratio to plan with, and whether it is established."""

from collections.abc import Sequence
from typing import NamedTuple

from perfadvisory import averages
from perfadvisory.analysis import statistics
from perfadvisory.analysis.estimates import Estimate
from perfadvisory.analysis.ratios import percent, reaches
from perfadvisory.findings import Comparison, Cost, Direction, Overall, Standing
from perfadvisory.model import Advisory, Kind, Sample, Scenario, Settings, Variant
from perfadvisory.ordering import grouped


class Unit(NamedTuple):
    """One test's estimate: a scenario at one setting, with a sweep taken as a whole."""

    scenario: Scenario
    variant: Variant
    estimate: Estimate

    @property
    def settings(self) -> Settings:
        return self.estimate.settings


class Planner:
    """A cost is established only by results that count, so that advice and verdicts agree."""

    def __init__(
        self, advisory: Advisory, comparisons: Sequence[Comparison], overall: Sequence[Overall]
    ) -> None:
        self.advisory = advisory
        self.tests = max(1, sum(each.p is not None for each in comparisons))
        self._judged = grouped(((e.scenario.id, e.settings, e.variant.id), e) for e in comparisons)
        self._claims = {
            (figure.variant.id, figure.scenario.id, figure.metric.name): figure.direction
            for figure in overall
            if figure.worse or figure.better
        }

    def behind(self, unit: Unit) -> list[Comparison]:
        """The comparisons of the figures that a unit was taken from."""
        terms: Sequence[Sample] = unit.estimate.terms or []
        per_operation = unit.estimate.basis == "cpu per operation"
        return [
            each
            for settings in dict.fromkeys(term.settings for term in terms)
            for each in self._judged[unit.scenario.id, settings, unit.variant.id]
            if each.metric.name == terms[0].metric.name
            or (per_operation and each.metric.kind is Kind.THROUGHPUT)
        ]

    def node_factor(self, unit: Unit) -> float:
        before, after = self.advisory.nodes(unit.scenario, unit.variant)
        return after / before if before and after else 1.0

    def cost(self, unit: Unit, *, part: bool = False, members: Sequence[Unit] = ()) -> Cost:
        """Of one test, or of a mix of `members`. `part` says that a wider mix holds it."""
        advisory, (scenario, variant, estimate) = self.advisory, unit
        limit, factor = advisory.threshold / 100, self.node_factor(unit)
        value, mark, interval = estimate.ratio
        value *= factor
        interval = interval and (interval[0] * factor, interval[1] and interval[1] * factor)
        low, high = interval or (value, value)
        behind = [each for member in members or [unit] for each in self.behind(member)]
        explained = set() if members else {each.explained_by for each in behind}
        rounded = "rounding" in explained and factor == 1 and not any(each.direction for each in behind)
        way: Direction = "worse" if value > 1 else "better"
        shown = self._passes_alone(unit, behind) or any(
            self._claims.get((variant.id, scenario.id, each.metric.name)) == way
            or (each.direction == way and _counts(each, mix=bool(members), part=part))
            for each in behind
        )
        if way == "better" and any(map(self._stalls_less, behind)):
            shown = False  # a stalled server is not a busy one, so the time that it wins back frees no CPU

        planning: float | None
        standing: Standing = "established"
        if estimate.standing or mark == ">":
            planning, standing = None, estimate.standing or "lower bound"
        elif "drift" in explained:
            planning, standing = high, "unsettled"
        elif estimate.evidence == "reported" or not interval:
            # Without an interval, the threshold applies to the change as its own metric measures it.
            change = percent(1 / value if estimate.basis == "throughput" else value)
            if rounded or not reaches(abs(change), advisory.threshold):
                planning = 1.0
            elif shown or estimate.evidence == "reported":
                planning = high
            else:
                planning, standing = (high, "unsettled") if way == "worse" else (1.0, standing)
        elif high is not None and high <= 1 + limit:
            planning = high if shown and high < 1 and low < 1 - limit else 1.0
        elif rounded:
            planning = 1.0
        elif high is None or low <= 1 or not shown:
            planning, standing = high, "unsettled"
        else:
            planning = high if reaches(value, 1 + limit) else 1.0

        runs = None
        if standing == "unsettled" and estimate.tested and not any(each.explained_by for each in behind):
            before, after = estimate.tested.sides
            scaled = averages.Summary(after.mean * factor, after.sd * factor, after.n)
            runs = statistics.runs_to_settle(before, scaled, before.mean * limit, self.tests)
        safe_cpu = min(100.0, advisory.target / planning) if planning else None
        return Cost(
            scenario=scenario,
            variant=variant,
            settings=estimate.settings,
            basis=estimate.basis,
            evidence=estimate.evidence,
            ratio=value,
            mark=mark,
            interval=interval,
            planning=planning,
            standing=standing,
            safe_cpu_pct=safe_cpu if standing == "established" else None,
            node_factor=factor,
            new_hardware=(variant.hardware or scenario.hardware)
            != (advisory.baseline.hardware or scenario.hardware),
            runs_needed=runs,
            mix=tuple(dict.fromkeys(member.scenario.id for member in members)),
            part=part,
            rounded=rounded and value > 1,
        )

    def _stalls_less(self, point: Comparison) -> bool:
        beside = self._judged[point.scenario.id, point.settings, point.variant.id]
        return any(each.metric.kind is Kind.STALLED and each.direction == "better" for each in beside)

    def _passes_alone(self, unit: Unit, behind: Sequence[Comparison]) -> bool:
        """No comparison speaks for a change in nodes or in CPU for each operation, so it has its own test."""
        estimate = unit.estimate
        if self.node_factor(unit) == 1:
            if estimate.basis != "cpu per operation":
                return False
            if estimate.tested:
                return estimate.tested.p * self.tests < statistics.ALPHA
        return bool(estimate.ratio.interval) or all(each.role == "own" for each in behind)


def _counts(point: Comparison, *, mix: bool, part: bool) -> bool:
    """Whether a point's change can establish the cost of its test, or of a mix that it is in."""
    if point.role == "own" and (point.worse or point.better):
        return True
    if mix:
        return point.backed
    if point.role == "provisional":
        return bool(point.scenario.sweep) and not part  # any but a sweep's peak is a test to repeat
    return point.backed or point.verdict == "regression"
