"""Node counts for a reader's own cluster. static/js/calculator.js does the same sums in the browser."""

import math
from dataclasses import dataclass

from perfadvisory.findings import Cost


@dataclass(frozen=True, slots=True)
class Plan:
    """The counts are None unless the cost is established."""

    cost: Cost
    nodes: int
    cpu_pct: float
    target_pct: float
    cpu_after_pct: float | None = None
    nodes_expected: int | None = None
    nodes_needed: int | None = None
    nodes_one_failed: int | None = None
    nodes_same_headroom: int | None = None
    nodes_for_change: int | None = None  # the part of the added nodes that the change costs
    nodes_already_short: int | None = None  # the part that the cluster lacks with or without it
    nodes_spare: int | None = None  # how many could go after an improvement
    worst_case_cpu_pct: float | None = None  # of an unsettled cost; never advice
    worst_case_nodes: int | None = None


def ceiling(count: float) -> int:
    """Whole nodes. The allowance keeps an exact value from rounding up through binary error."""
    return max(1, math.ceil(count * (1 - 1e-12)))


def plan(cost: Cost, nodes: int, cpu: float, target: float) -> Plan:
    ratio = cost.planning
    if ratio is None:
        return Plan(cost, nodes, cpu, target)
    load = nodes * cpu / target
    least = ceiling(load * ratio)
    # On new hardware no node is kept, so today's count is no floor.
    kept = 0 if cost.new_hardware else nodes
    needed = max(kept, least)
    if cost.standing != "established":
        return Plan(cost, nodes, cpu, target, worst_case_cpu_pct=cpu * ratio, worst_case_nodes=needed)
    short = min(needed, max(kept, ceiling(load))) - kept if kept else 0
    return Plan(
        cost,
        nodes,
        cpu,
        target,
        cpu_after_pct=cpu * ratio,
        nodes_expected=max(kept, ceiling(load * cost.ratio)),
        nodes_needed=needed,
        nodes_one_failed=max(kept, least + 1),
        nodes_same_headroom=ceiling(nodes * ratio),
        nodes_for_change=needed - kept - short,
        nodes_already_short=short,
        nodes_spare=max(0, kept - least) if ratio < 1 else 0,
    )
