"""Tables of cost ratios and node counts."""

from collections.abc import Sequence

from perfadvisory.analysis.nodes import Plan, plan
from perfadvisory.analysis.predictions import Prediction, predictions
from perfadvisory.analysis.scaling import nodes_for
from perfadvisory.findings import Cost, Findings
from perfadvisory.findings.record import Counted, Growth
from perfadvisory.reports.blocks import NOTHING, Cell, Table, build
from perfadvisory.wording import names, numbers, sizing

CPU_STEPS = (30, 40, 50, 60, 70, 80, 90)


def costs(findings: Findings, chosen: Sequence[Cost]) -> Table:
    rows = [
        {
            "Scenario": sizing.place(findings, cost),
            "Measured as": names.capital(sizing.basis(cost)),
            "Evidence": names.GRADES[cost.evidence].lower(),
            "Cost ratio": numbers.cost_ratio(cost),
            "95% interval": numbers.cost_interval(cost),
            "Planning ratio": names.STANDINGS.get(cost.standing) or numbers.ratio(cost.planning or 0),
            "Within target up to": f"{numbers.safe_percent(cost.safe_cpu_pct)} CPU"
            if cost.safe_cpu_pct
            else "",
        }
        for cost in chosen
    ]
    figures = ("Cost ratio", "95% interval", "Planning ratio", "Within target up to")
    return build(rows, figures, ("Measured as", "Evidence"))


def plans(chosen: Sequence[Plan], counted: Counted, first: str, labels: Sequence[str]) -> Table:
    """Counts, with `labels` in a first column named `first`."""

    def whole(count: int | None) -> str:
        return "" if count is None else numbers.number(count)

    def cpu(share: float | None) -> str:
        return "" if share is None else numbers.percent(share, signed=False)

    rows = [
        {
            first: label,
            "CPU after": cpu(each.cpu_after_pct),
            f"{names.capital(counted)}s needed": whole(each.nodes_needed) or NOTHING,
            "Added for the change": whole(each.nodes_for_change),
            "Already short": whole(each.nodes_already_short or None),
            "Could go": whole(each.nodes_spare or None),
            "Expected": whole(each.nodes_expected),
            "With one node failed": whole(each.nodes_one_failed if counted == "node" else None),
            "Worst-case CPU": cpu(each.worst_case_cpu_pct),
            f"Worst-case {counted}s": whole(each.worst_case_nodes),
        }
        for label, each in zip(labels, chosen, strict=True)
    ]
    return build(rows, list(rows[0])[1:])


def by_cpu(findings: Findings, cost: Cost) -> Table:
    """The example cluster or server at each level of peak CPU today."""
    target = findings.advisory.target
    steps = sorted({*CPU_STEPS, target})
    size, counted = sizing.example(findings, cost)
    chosen = [plan(cost, size, cpu, target, keep=sizing.wary(findings)) for cpu in steps]
    return plans(chosen, counted, "Peak CPU today", [numbers.stated_percent(cpu) for cpu in steps])


def nodes_by_throughput(sweep: Growth, targets: Sequence[float] = ()) -> Table:
    """The fewest nodes for each target; by default, for shares of the best measured throughput."""
    best = max(done or 0 for _, done in sweep.points)
    targets = targets or [float(f"{best * share:.2g}") for share in (0.25, 0.5, 0.75, 0.9, 1.2)]
    rows = [
        {
            "Target throughput": numbers.with_unit(numbers.number(target, 9), sweep.unit),
            "Nodes": f"{found[0]:,}" if found else NOTHING,
            "Basis": ("Measured" if found[1] else "Fitted curve") if found else "No measured size reaches it",
        }
        for target in dict.fromkeys(targets)
        for found in [nodes_for(sweep, target)]
    ]
    return build(rows, ("Nodes",))


def _source(prediction: Prediction) -> str:
    if isinstance(prediction.source, Cost):
        return f"The cost ratio at full load, {numbers.ratio(prediction.source.ratio)}"
    if prediction.source == "curve":
        return "The curve through the other loads"
    return f"A straight line from {numbers.settings(prediction.source.settings)}"


def prediction_rows(findings: Findings) -> list[dict[str, Cell]]:
    advisory = findings.advisory
    return [
        {
            "Advisory": advisory.id,
            "At": numbers.settings(each.measured.settings),
            "Predicted from": _source(each),
            "Predicted CPU": numbers.percent(each.predicted_pct, signed=False),
            "Measured CPU": numbers.percent(each.measured.candidate.mean, signed=False),
            "Miss": f"{numbers.points(each.predicted_pct - each.measured.candidate.mean, 1)} points",
        }
        for each in predictions(findings)
    ]
