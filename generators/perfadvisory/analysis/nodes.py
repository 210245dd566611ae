"""Counts of nodes, or of one server's vCPUs. static/js/sums.js does the same sums in the browser."""

import math
from typing import NamedTuple

from perfadvisory.findings import Cost, LoadFit
from perfadvisory.findings.record import Rate


class Plan(NamedTuple):
    """The counts are None unless the cost is established. For one server, read vCPUs for nodes."""

    cpu_after_pct: float | None = None
    nodes_expected: int | None = None
    nodes_needed: int | None = None
    nodes_one_failed: int | None = None
    nodes_same_headroom: int | None = None
    nodes_for_change: int | None = None  # negative where a gain makes up for a part of what is lacking
    nodes_already_short: int | None = None  # what the cluster lacks today
    nodes_spare: int | None = None  # how many could go after an improvement
    worst_case_cpu_pct: float | None = None  # of an unsettled cost; never advice
    worst_case_nodes: int | None = None

    @property
    def added(self) -> int | None:
        if self.nodes_for_change is None:
            return None
        return self.nodes_for_change + (self.nodes_already_short or 0)


def _count(nodes: int, busy: float, target: float, fit: LoadFit | None) -> int:
    """The whole nodes that bring CPU from `busy` to `target`. A fit only ever adds nodes."""
    growth = busy / target
    if fit and fit.reaches(target) and growth > 1:
        growth **= 1 / fit.exponent
    return ceiling(nodes * growth)


def ceiling(amount: float) -> int:
    """Whole nodes. The allowance keeps an exact value from rounding up through binary error."""
    return max(1, math.ceil(amount * (1 - 1e-12)))


def plan(cost: Cost | Rate, nodes: int, cpu: float, target: float, *, keep: bool = False) -> Plan:
    """With `keep`, no node is offered for removal: something else about the change got worse."""
    ratio, fit = cost.planning, cost.load_fit
    if ratio is None:
        return Plan()
    least = _count(nodes, cpu * ratio, target, fit)
    # On new hardware no node is kept, so today's count is no floor.
    kept = 0 if cost.new_hardware else nodes
    needed = max(kept, least)
    if cost.standing != "established":
        return Plan(worst_case_cpu_pct=cpu * ratio, worst_case_nodes=needed)
    short = max(0, _count(nodes, cpu, target, fit) - kept) if kept else 0
    return Plan(
        cpu_after_pct=cpu * ratio,
        nodes_expected=max(kept, _count(nodes, cpu * min(cost.ratio, ratio), target, fit)),
        nodes_needed=needed,
        nodes_one_failed=max(kept, least + 1),
        nodes_same_headroom=max(kept if keep else 0, _count(nodes, cpu * ratio, cpu, fit)),
        nodes_for_change=needed - kept - short,
        nodes_already_short=short,
        nodes_spare=max(0, kept - least) if ratio < 1 and not keep else 0,
    )
