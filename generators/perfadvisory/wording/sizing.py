"""Words for one cost, one cluster, and why a scenario has no count."""

from typing import NamedTuple

from perfadvisory.analysis.estimates import CPU_BOUND
from perfadvisory.analysis.nodes import Plan, plan
from perfadvisory.findings import Basis, Cost, Findings, Gap, GapReason, LoadFit
from perfadvisory.findings.record import Counted, Rate
from perfadvisory.model import Where
from perfadvisory.wording import names, numbers

EXAMPLE_NODES, EXAMPLE_VCPUS = 10, 16
WIDE = 1.25  # a planning ratio this many times the cost ratio is mostly doubt
_BASES: dict[Basis, str] = {
    "throughput": "throughput, before ÷ after",
    "elapsed time": "elapsed time for the same work, after ÷ before",
    "cpu": "CPU use at the same load, after ÷ before",
    "cpu per operation": "CPU for each operation, after ÷ before",
    "overhead": "1 + the reported overhead",
}
FORMULA = (
    "For N nodes at peak CPU U, with a target T and the planning ratio r, CPU after the change is U × r. "
    "The nodes needed are N × U × r ÷ T, rounded up, and never fewer than N. "
    "The planning ratio is the upper end of what the evidence allows. "
    "The expected count uses the cost ratio instead. For one server, N is its vCPUs."
)
ASSUMPTIONS = (
    "CPU is what limits your cluster.",
    "Load spreads evenly over the nodes, and added nodes take their full share.",
    "Your workload is like the one that was measured.",
    "A lightly loaded node is less efficient, so treat each count as a minimum.",
)
SERVER_ASSUMPTIONS = (
    "CPU is what limits your server.",
    "The work spreads over added vCPUs. One busy thread gains nothing, and past about 48 each may add less.",
    "Your workload is like the one that was measured.",
    "Machines come in steps, so take the next size up.",
)
_NO_COST = "No extra capacity is needed."
_MEASURE = "Measure throughput at full load, or server CPU at a fixed load."
_GAPS: dict[GapReason, tuple[str, str]] = {
    "latency only": ("latency alone does not show the cost in capacity", _MEASURE),
    "load unknown": (
        "it is not known whether the load was fixed or as high as possible",
        'State that as load = "max" or "fixed", or measure CPU and throughput together.',
    ),
    "no cpu": ("at a fixed load only CPU shows the cost in capacity", _MEASURE),
    "cpu over 100": (
        "CPU is over 100%, so it is a sum over an unknown number of cores",
        'Give that number in its unit, as in "cpu (% of 8 cores)".',
    ),
    "not significant": (
        "the source found no significant change and gives no figure",
        "The results of each run would put a bound on the cost.",
    ),
    "errors rose": (
        "errors rose, and requests that fail can look fast",
        "Find their cause, then measure again.",
    ),
    "stopped": ("throughput fell to zero", "Find the cause, then measure again."),
    "failed": ("a test that used to run now fails or times out", "Find the cause, then measure again."),
    "not measured": ("it was not measured on both sides", "Measure the side that is missing."),
    "choose metric": ("several metrics could show the cost", "Name one as the metric under [sizing]."),
    "no usable figure": ("no figure here shows the cost in capacity", _MEASURE),
}


class Advice(NamedTuple):
    action: str  # one short sentence
    detail: str

    def __str__(self) -> str:
        return f"{self.action} {self.detail}".strip()


def example_nodes(cost: Cost) -> int:
    """The tested cluster's size, unless that was one node."""
    nodes = cost.scenario.nodes or 1
    return nodes if nodes > 1 else EXAMPLE_NODES


def unit(findings: Findings, cost: Cost) -> Counted:
    """One server does not grow by adding nodes, so vCPUs lead unless a cluster was measured."""
    sizes = findings.advisory.nodes(cost.scenario, cost.variant)
    cluster = any((size or 1) > 1 for size in (*sizes, Where(settings=cost.settings).nodes))
    return "node" if cluster or cost.new_hardware or cost.scenario.sweep == "nodes" else "vCPU"


def example(findings: Findings, cost: Cost) -> tuple[int, Counted]:
    counted = unit(findings, cost)
    return EXAMPLE_VCPUS if counted == "vCPU" else example_nodes(cost), counted


def wary(findings: Findings) -> bool:
    """Whether something got worse, so that no gain elsewhere may be offered as capacity to remove."""
    return findings.worsens or findings.action.kind == "hold"


def too_coarse(findings: Findings, cost: Cost) -> bool:
    """Whether rounding may hide a cost, and no finer figure speaks in its place."""
    return cost.rounded and findings.severity == "undetermined"


def system(size: int, counted: Counted) -> str:
    """Such as "4 nodes", or "a server with 16 vCPUs"."""
    amount = numbers.count(size, counted)
    return f"a server with {amount}" if counted == "vCPU" else amount


def curve(fit: LoadFit) -> str:
    exponent = numbers.number(fit.exponent, 3)
    least, most = (numbers.percent(each, signed=False) for each in (fit.least_cpu_pct, fit.most_cpu_pct))
    return (
        f"CPU grew as load^{exponent} here, so spreading a load frees less than its share. "
        f"For a target from {least} to {most}, a count that grows is N × (U × r ÷ T)^(1 ÷ {exponent})."
    )


def place(findings: Findings, outcome: Cost | Gap) -> str:
    settings = outcome.settings if isinstance(outcome, Cost) else ()
    # The advice of a history is for its latest release, which the headline names.
    understood = findings.advisory.study == "history" and outcome.variant.id in findings.deciding
    return names.where(findings.advisory, outcome.scenario, None if understood else outcome.variant, settings)


def basis(cost: Cost) -> str:
    nodes = f", × {numbers.number(cost.node_factor)} for the nodes" if cost.node_factor != 1 else ""
    return _BASES[cost.basis] + nodes + (", as new nodes for each old node" if cost.new_hardware else "")


def gap_reason(gap: Gap) -> str:
    """A clause: why there is no node count, and which measurement would give one."""
    reason, remedy = _GAPS[gap.reason]
    return f"there is no node count, because {reason}. {remedy}".removesuffix(".")


def for_cost(findings: Findings, cost: Cost, *, placed: bool = True) -> Advice:
    """The advice for one scenario and variant."""
    if cost.planning is None or cost.safe_cpu_pct is None:
        action, clause = _without_count(findings, cost)
    else:
        action, clause = _with_count(findings, cost, cost.planning, cost.safe_cpu_pct)
    return Advice(action, names.placed(place(findings, cost) if placed else "", clause))


def _without_count(findings: Findings, cost: Cost) -> tuple[str, str]:
    if cost.standing == "other limit":
        lost = 1 - cost.node_factor / cost.ratio
        loss = f"is {numbers.percent(lost * 100, signed=False)} {'lower' if lost > 0 else 'higher'}"
        if cost.interval and cost.interval[0] <= cost.node_factor <= (cost.interval[1] or cost.node_factor):
            loss = "shows no clear change"
        clause = f"throughput {loss}, with CPU below {CPU_BOUND:.0f}%. "
        clause += "Something else is the limit, so there is no node count"
        return "Find what limits throughput before you add nodes.", clause
    if cost.standing == "lower bound":
        saturated = cost.basis == "cpu" and cost.evidence != "reported"
        how = "Saturated CPU hides cost: measure at a lower load" if saturated else "Measure an exact figure"
        clause = f"the cost ratio is {numbers.cost_ratio(cost)}, and may be any higher. {how}"
        return "Measure again before you plan capacity.", clause
    clause = _not_established(cost)
    if cost.runs_needed:
        clause += f". About {cost.runs_needed:,} {names.runs(findings.advisory)} would settle that"
    return "Measure more runs before you change capacity.", clause


def _with_count(findings: Findings, cost: Cost, planning: float, safe_cpu: float) -> tuple[str, str]:
    target, threshold = findings.advisory.target, findings.advisory.threshold
    size, counted = example(findings, cost)
    sized = plan(cost, size, target, target, keep=wary(findings))
    yours = f"{system(size, counted)} at {numbers.stated_percent(target)} CPU"
    if cost.new_hardware:
        becomes = numbers.count(sized.nodes_same_headroom or 0, "new node")
        clause = f"{yours} on the old hardware become {becomes} at no more than that"
        return f"Plan {numbers.ratio(planning)} new nodes for each old node.", clause
    if cost.rounded:
        finer = "Measure with more digits before you change capacity."
        clause = "the figures are one last digit apart, so they show no cost"
        return finer if too_coarse(findings, cost) else _NO_COST, clause
    if planning == 1:
        hope = "the change may free some, and " if cost.ratio < 1 - threshold / 100 else ""
        whole = " to the mix as a whole" if cost.mix else ""
        return _NO_COST, f"{hope}any cost{whole} is within {numbers.stated_percent(threshold)}"
    share = numbers.percent((planning - 1) * 100, signed=False).replace(".0%", "%")
    if planning < 1:
        bound = "at least " if cost.interval or cost.mark == "<" else numbers.MARK_WORDS[cost.mark]
        clause = f"the change frees {bound}{share} of capacity"
        if sized.nodes_spare and counted == "vCPU":
            clause += f". On {yours}, {numbers.count(sized.nodes_spare, counted)} could go"
        elif sized.nodes_spare:
            clause += f". Of {yours}, {sized.nodes_spare} could go"
        return _NO_COST, clause
    bound = "up to " if cost.interval else numbers.MARK_WORDS[cost.mark]
    clause = f"the same load needs {bound}{share} more capacity. To stay within the target, {yours} "
    if counted == "vCPU":
        nodes = plan(cost, EXAMPLE_NODES, target, target).nodes_needed
        clause += f"needs {sized.nodes_needed:,}, and {EXAMPLE_NODES} nodes need to grow to {nodes:,}"
    else:
        clause += f"need to grow to {sized.nodes_needed:,}"
    if cost.evidence in ("runs", "summary") and planning > WIDE * cost.ratio:
        measured = numbers.percent((cost.ratio - 1) * 100, signed=False)
        clause += f". The measured cost is {measured}; the rest is a margin that more runs would narrow"
    return f"Apply below {numbers.safe_percent(safe_cpu)} peak CPU; above that, add capacity first.", clause


def _not_established(cost: Cost) -> str:
    ratio, interval = numbers.cost_ratio(cost), numbers.cost_interval(cost)
    if not cost.interval:
        return f"a single value gives a cost ratio of {ratio}, which may be noise"
    if cost.interval == (0, None):
        return f"the cost ratio of {ratio} is not established, as the figures put no bound on it"
    if cost.interval[0] > 1 and cost.interval[1]:
        return f"the cost ratio of {ratio} ({interval}) is not established, as its results may be noise"
    return f"the cost is not established, as its ratio could be anywhere from {interval}"


def for_plan(cost: Cost | Rate, sized: Plan, counted: Counted) -> str:
    """A clause for the reader's own cluster or server, when the cost is established."""
    needed, short, change = sized.nodes_needed or 0, sized.nodes_already_short, sized.nodes_for_change or 0
    yours = "server" if counted == "vCPU" else "cluster"
    clause = f"the {yours} stays within the CPU target"
    if cost.new_hardware:
        clause = f"use {numbers.count(needed, 'node')} of the new hardware"
    elif sized.added:
        clause = f"add {numbers.count(sized.added, counted)} first, for {needed:,} in all"
    if short:
        clause += f". The {yours} already lacks {short:,}; the change "
        clause += f"saves {-change:,}" if change < 0 else f"costs {change:,}"
    if sized.nodes_spare:
        clause += f". {numbers.count(sized.nodes_spare, counted)} could go"
    headroom = numbers.count(sized.nodes_same_headroom or 0, counted)
    return f"{clause}. Keeping today's headroom takes {headroom}"
