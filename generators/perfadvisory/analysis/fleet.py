"""Sizing a whole inventory against the advisories for each cluster's database."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from perfadvisory.analysis.costs import uncovered, worst
from perfadvisory.analysis.nodes import Plan, plan
from perfadvisory.findings import Cost, Findings, Gap
from perfadvisory.model import Cluster


@dataclass(frozen=True, slots=True)
class Line:
    """One advisory applied to one cluster. Without findings, no advisory covers the cluster."""

    cluster: Cluster
    findings: Findings | None = None
    outcome: Cost | Gap | None = None  # None if the advisory lacks the cluster's scenario
    plan: Plan | None = None
    version_match: bool = False
    hardware_match: bool = False
    uncovered: tuple[str, ...] = ()  # scenarios that got worse, and that the count does not allow for
    misses_objective: bool = False

    @property
    def added(self) -> int | None:
        if not self.plan or self.plan.nodes_for_change is None:
            return None
        return self.plan.nodes_for_change + (self.plan.nodes_already_short or 0)

    @property
    def in_doubt(self) -> bool:
        """Whether the evidence points to a cost that no count here covers."""
        harmless = isinstance(self.outcome, Gap) and not self.outcome.blocks
        unsized = self.outcome is not None and self.added is None and not harmless
        return unsized or bool(self.uncovered) or self.misses_objective

    @property
    def added_cost(self) -> float | None:
        if self.added == 0:
            return 0.0
        return None if self.added is None or self.cluster.price is None else self.added * self.cluster.price


@dataclass(frozen=True, slots=True)
class Total:
    """One change across the fleet. Each cluster counts once."""

    change: str
    clusters: int
    clusters_without_count: int
    clusters_at_minimum: int  # counted, though some evidence points to a further cost
    clusters_unmatched: int  # counted, though their version or hardware differs from what was tested
    nodes_to_add: int | None  # None if no cluster has a count
    nodes_for_change: int
    nodes_already_short: int
    added_cost: float | None  # None unless every added node has a price


def _same(first: str | None, *others: str | None) -> bool:
    """Unknown is no match."""
    return first is not None and first.casefold() in (other.casefold() for other in others if other)


def lines(clusters: Sequence[Cluster], advisories: Sequence[Findings], target: float | None) -> list[Line]:
    by_database = defaultdict(list)
    for findings in advisories:
        if findings.advisory.status == "published" and findings.severity is not None:
            by_database[(findings.advisory.database or "").casefold()].append(findings)
    return [
        line
        for cluster in clusters
        for line in [_line(cluster, each, target) for each in by_database[cluster.database.casefold()]]
        or [Line(cluster)]
    ]


def _line(cluster: Cluster, findings: Findings, target: float | None) -> Line:
    advisory = findings.advisory
    named = {
        s.id for s in advisory.scenarios if not cluster.scenario or _same(cluster.scenario, s.id, s.label)
    }
    gaps = [gap for gap in findings.gaps if gap.scenario.id in named]
    failing = next((gap for gap in gaps if gap.blocks), None)
    outcome = failing or worst(c for c in findings.costs if c.scenario.id in named) or next(iter(gaps), None)
    hardware = advisory.baseline.hardware or (outcome.scenario.hardware if outcome else None)
    sized = isinstance(outcome, Cost) and plan(
        outcome, cluster.nodes, cluster.cpu_pct, target or advisory.target
    )
    return Line(
        cluster,
        findings,
        outcome,
        sized or None,
        version_match=_same(cluster.version, advisory.baseline.version or advisory.version),
        hardware_match=hardware is not None and _same(cluster.hardware, hardware.id, hardware.name),
        uncovered=tuple(dict.fromkeys(e.scenario.id for e in uncovered(findings) if e.scenario.id in named)),
        misses_objective=any(each.worse and each.scenario.id in named for each in findings.capacities),
    )


def totals(every: Sequence[Line], topic: str | None) -> list[Total]:
    """A total for each advisory, since their changes are unrelated, or one for a chosen topic.

    Several advisories on one topic measure the same change, so a cluster counts at its worst.
    """
    changes: dict[str, dict[str, list[Line]]] = defaultdict(lambda: defaultdict(list))
    for line in every:
        if change := topic or (line.findings and line.findings.advisory.id):
            changes[change][line.cluster.name].append(line)
    return [_total(change, list(changes[change].values())) for change in sorted(changes)]


def _total(change: str, clusters: list[list[Line]]) -> Total:
    counted, in_part = [], 0
    for lines in clusters:
        top = max(
            (line for line in lines if line.added is not None), key=lambda line: line.added or 0, default=None
        )
        doubt = any(line.in_doubt for line in lines)
        # Beside a doubt, a count is only a minimum, and a minimum of 0 says nothing.
        if top and (top.added or not doubt):
            counted.append(top)
            in_part += doubt
    costs = [line.added_cost for line in counted]
    plans = [line.plan for line in counted if line.plan]
    return Total(
        change=change,
        clusters=len(clusters),
        clusters_without_count=len(clusters) - len(counted),
        clusters_at_minimum=in_part,
        clusters_unmatched=sum(not (line.version_match and line.hardware_match) for line in counted),
        nodes_to_add=sum(line.added or 0 for line in counted) if counted else None,
        nodes_for_change=sum(each.nodes_for_change or 0 for each in plans),
        nodes_already_short=sum(each.nodes_already_short or 0 for each in plans),
        added_cost=None if None in costs or not costs else sum(filter(None, costs)),
    )
