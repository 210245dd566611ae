"""Sizing a whole inventory. static/js/fleet.js does the same in the browser."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from perfadvisory.analysis.matching import match, span_of
from perfadvisory.analysis.nodes import Plan, plan
from perfadvisory.analysis.stacking import Stack, stack
from perfadvisory.findings.record import Counted, SizingRecord
from perfadvisory.model import Cluster
from perfadvisory.ordering import grouped


@dataclass(frozen=True, slots=True)
class Choice:
    """Changes that are made together. With none, each advisory is planned on its own."""

    advisories: Collection[str] = ()
    versions: Mapping[str, str] = field(default_factory=dict)  # by the database's name, in lower case

    def __bool__(self) -> bool:
        return bool(self.advisories or self.versions)


class FleetLine(NamedTuple):
    """One cluster under one advisory, or under changes that are made together."""

    cluster: Cluster
    stack: Stack
    unit: Counted
    plan: Plan
    added: int | None  # in `unit`; on new hardware, every node
    retired: int  # the nodes that new hardware replaces
    added_cost: float | None

    @property
    def in_doubt(self) -> bool:
        """Whether the evidence points to a cost that no count here covers."""
        unsized = self.added is None and any(each.has_cost or each.hold for each in self.stack.options)
        return unsized or self.stack.in_doubt


class Total(NamedTuple):
    """One change across the fleet. Each cluster counts once."""

    change: str
    clusters: int
    clusters_without_count: int
    clusters_at_minimum: int  # counted, though some evidence points to a further cost
    clusters_unmatched: int  # counted, though their version or hardware is not known to be what was tested
    nodes_to_add: int | None  # None if no cluster has a count
    nodes_for_change: int
    nodes_already_short: int
    added_cost: float | None  # None unless all that is added has a price
    clusters_not_stated: int  # of the unmatched, those in which nothing is known to differ
    clusters_unaffected: int
    nodes_retired: int
    vcpus_to_add: int | None


def _stacks(
    cluster: Cluster, records: Sequence[SizingRecord], choice: Choice, target: float | None
) -> list[Stack]:
    version = cluster.version
    if not choice:
        alone = [[match(record, cluster)] for record in records] or [[]]
        return [stack(matches, version, None, target) for matches in alone]
    asked = choice.versions.get(cluster.database.lower())
    to = asked if asked and span_of(version).low < span_of(asked).low else None
    matches = [match(record, cluster, to, chosen=record.id in choice.advisories) for record in records]
    kept = [each for each in matches if each.affected or each.record.id in choice.advisories]
    together = stack(kept, version, to, target)
    return [together._replace(unaffected=True) if asked and not to and not kept else together]


def _line(cluster: Cluster, planned: Stack) -> FleetLine:
    rate, price = planned.rate, cluster.price
    moves = rate is not None and rate.new_hardware
    # A ratio of new machines to old says nothing of their vCPUs.
    vcpus = None if moves else cluster.vcpus
    wary = planned.in_doubt or bool(planned.warnings)
    sized = plan(rate, vcpus or cluster.nodes, cluster.cpu_pct, planned.target, keep=wary) if rate else Plan()
    added = 0 if planned.unaffected else sized.added
    retired = cluster.nodes if moves and added else 0
    cost = 0.0 if added == 0 else None
    if added and price is not None:
        cost = added * price / (vcpus or 1)
        if rate and moves:
            new_price = price * (rate.price_ratio or 1) if cluster.new_price is None else cluster.new_price
            cost = added * new_price - retired * price
    return FleetLine(cluster, planned, "vCPU" if vcpus else "node", sized, added, retired, cost)


def lines(
    clusters: Sequence[Cluster], records: Sequence[SizingRecord], choice: Choice, target: float | None
) -> list[FleetLine]:
    by_database = grouped((r.database.lower(), r) for r in sorted(records, key=lambda r: r.id) if r.changes)
    known: dict[tuple[str | None, ...], list[Stack]] = {}
    found = []
    for cluster in clusters:
        kind = (cluster.database, cluster.version, cluster.hardware, cluster.scenario)
        if kind not in known:
            known[kind] = _stacks(cluster, by_database[cluster.database.lower()], choice, target)
        found += [_line(cluster, each) for each in known[kind]]
    return found


def totals(every: Sequence[FleetLine], name: str | None) -> list[Total]:
    """A total for each advisory, since their changes are unrelated, or one under the name of a change.

    Several advisories on one topic measure the same change, so a cluster counts at its worst.
    """
    changes: dict[str, dict[str, list[FleetLine]]] = defaultdict(lambda: defaultdict(list))
    for line in every:
        if change := name or next((each.record.id for each in line.stack.matches), None):
            changes[change][line.cluster.name].append(line)
    return [_total(change, list(changes[change].values())) for change in sorted(changes)]


def _total(change: str, clusters: list[list[FleetLine]]) -> Total:
    counted, in_part, unaffected = [], 0, 0
    for every in clusters:
        lines = [line for line in every if not line.stack.unaffected]
        unaffected += not lines
        sized = (line for line in lines if line.added is not None)
        top = max(sized, key=lambda line: line.added or 0, default=None)
        doubt = any(line.in_doubt for line in lines)
        # Beside a doubt, a count is only a minimum, and a minimum of 0 says nothing.
        if top and (top.added or not doubt):
            counted.append(top)
            in_part += doubt
    known = bool(counted) or unaffected == len(clusters)
    costs = [line.added_cost for line in counted]
    nodes = [line for line in counted if line.unit == "node"]
    closeness = [{line.stack.version, line.stack.hardware} - {"match"} for line in counted]
    return Total(
        change=change,
        clusters=len(clusters),
        clusters_without_count=len(clusters) - len(counted) - unaffected,
        clusters_at_minimum=in_part,
        clusters_unmatched=sum(map(bool, closeness)),
        nodes_to_add=sum(line.added or 0 for line in nodes) if known else None,
        nodes_for_change=sum(line.plan.nodes_for_change or 0 for line in nodes),
        nodes_already_short=sum(line.plan.nodes_already_short or 0 for line in nodes),
        added_cost=sum(filter(None, costs)) if known and None not in costs else None,
        clusters_not_stated=closeness.count({"not stated"}),
        clusters_unaffected=unaffected,
        nodes_retired=sum(line.retired for line in nodes),
        vcpus_to_add=sum(line.added or 0 for line in counted if line.unit == "vCPU") if known else None,
    )
