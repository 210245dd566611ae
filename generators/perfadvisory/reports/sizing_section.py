"""The section on cost ratios and counts."""

from collections.abc import Callable, Iterator
from functools import partial

from perfadvisory.analysis.nodes import plan
from perfadvisory.findings import Cost, Findings
from perfadvisory.reports import sizing_tables
from perfadvisory.reports.blocks import MOST_TOLD, Block, Section
from perfadvisory.reports.budget import unsized
from perfadvisory.wording import names, numbers, record, scaling, sizing

MOST_COSTS, MOST_OPTIONS = 30, 300


def sections(findings: Findings) -> Iterator[Section]:
    if findings.severity is None or findings.advisory.status == "withdrawn":
        return
    costs, change = record.telling_costs(findings), record.change(findings)
    blocks: list[Block] = [sizing_tables.costs(findings, costs[:MOST_COSTS])] if costs else []
    if rest := sum(each.has_cost for each in change.options) - len(costs[:MOST_COSTS]):
        blocks.append(f"The size command gives {rest:,} more, each by its scenario and variant.")
    blocks += unsized(change.options)
    blocks += [scaling.node_limit(findings, limit) for limit in findings.node_limits[:MOST_TOLD]]
    counts = any(each.standing == "established" for each in change.options)
    # A history has its calculator beside the choice of releases.
    widgets = calculator(findings) if counts and not findings.steps else {}
    yield Section("Sizing", 2, blocks, "sizing", widgets=widgets, advises=True)
    told = costs[:MOST_TOLD]
    for cost in told:
        place, title = sizing.place(findings, cost), f"{names.capital(sizing.unit(findings, cost))}s"
        yield Section(f"{title}: {place}" if place else title, 3, _cost(findings, cost), advises=True)
    if counts:
        curves = dict.fromkeys(sizing.curve(cost.load_fit) for cost in told if cost.load_fit)
        assumed = list(sizing.SERVER_ASSUMPTIONS if change.whole.unit == "vCPU" else sizing.ASSUMPTIONS)
        blocks = [sizing.FORMULA, *curves, assumed]
        yield Section("Formula and assumptions", 3, blocks, "formula", advises=True)


def calculator(findings: Findings) -> dict[str, Callable[[], object]]:
    """The widget, if there is a cost to size by."""
    cost = findings.worst_cost
    return {"calculator": partial(_calculator, findings, cost)} if cost else {}


def _calculator(findings: Findings, cost: Cost) -> dict[str, object]:
    """What static/js/calculator.js needs."""
    change = record.change(findings)
    return {
        "nodes": sizing.example_nodes(cost),
        "vcpus": sizing.EXAMPLE_VCPUS,
        "target": findings.advisory.target,
        "change": record.for_page(change, change.ranked(change.options)[:MOST_OPTIONS]),
    }


def _cost(findings: Findings, cost: Cost) -> list[Block]:
    target, (size, counted) = findings.advisory.target, sizing.example(findings, cost)
    example = plan(cost, size, target, target, keep=sizing.wary(findings))
    said = sizing.for_cost(findings, cost, placed=False)
    told = said.detail if cost.free and not cost.new_hardware and sizing.wary(findings) else str(said)
    yours, goal = sizing.system(size, counted), f"{numbers.stated_percent(target)} CPU"
    if worst := example.worst_case_nodes:
        return [told, f"The worst case, which is not advice: {yours} at {goal} would need {worst:,}."]
    if not example.nodes_needed:
        return [told]
    lead_in = f"The table is for {yours} and a target of {goal}."
    if not cost.load_fit:
        headroom = numbers.count(
            example.nodes_same_headroom or 0, "new node" if cost.new_hardware else counted
        )
        lead_in += f" Keeping today's headroom takes {headroom} at any load."
    return [told, lead_in, sizing_tables.by_cpu(findings, cost)]
