"""An advisory's tables and sentences, arranged once for the page and the terminal report."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from perfadvisory.analysis.costs import ranked
from perfadvisory.analysis.nodes import plan
from perfadvisory.findings import Comparison, Cost, Findings
from perfadvisory.model import Kind, Scenario
from perfadvisory.pages import sizing_tables, tables
from perfadvisory.pages.tables import Block
from perfadvisory.wording import advice, names, numbers, results, scaling

# Beyond these, one table says more than a heading or a paragraph for each.
MOST_SCENARIOS = 8
MOST_TOLD = 4
_Item = TypeVar("_Item")


@dataclass(slots=True)
class Section:
    title: str
    level: int
    blocks: list[Block] = field(default_factory=list)
    anchor: str | None = None  # names a fixed section
    scenario: str | None = None  # the scenario whose charts belong here


def sections(findings: Findings) -> list[Section]:
    return [*_results(findings), *_scaling(findings), *_sizing(findings)]


def _grouped(items: Iterable[tuple[str, _Item]], together: bool) -> dict[str, list[_Item]]:
    groups = defaultdict(list)
    for scenario, item in items:
        groups["" if together else scenario].append(item)
    return groups


def _results(findings: Findings) -> Iterator[Section]:
    advisory = findings.advisory
    many = len(advisory.scenarios) > MOST_SCENARIOS
    together = many or len(advisory.scenarios) == 1
    compared = _grouped(((each.scenario.id, each) for each in findings.comparisons), together)
    stated = _grouped(((each.scenario.id, each) for each in findings.statements), together)
    alone = _grouped(((s.scenario, s) for s in advisory.samples if len(advisory.variants) == 1), together)

    def blocks(key: str) -> Iterator[Block]:
        errors = [each for each in compared[key] if each.metric.kind.counts_errors]
        clean = bool(errors) and not any(each.baseline.mean or each.candidate.mean for each in errors)
        shown = [each for each in compared[key] if not (clean and each.metric.kind.counts_errors)]
        for latency in (False, True):
            if chosen := [each for each in shown if (each.metric.kind is Kind.LATENCY) == latency]:
                yield tables.comparisons(findings, chosen, scenarios=many)
        if clean:
            yield "No variant recorded any errors."
        if alone[key]:
            yield tables.samples(findings, alone[key], scenarios=many)
        if stated[key]:
            yield tables.statements(findings, stated[key], scenarios=many)
            yield from (results.contradiction(each) for each in stated[key] if each.contradicted_by)

    if together:
        yield Section("Results", 2, [*blocks("")], "results")
    else:
        yield Section("Results", 2, [], "results")
        for scenario in advisory.scenarios:
            yield Section(
                scenario.label, 3, [*_setting(scenario), *blocks(scenario.id)], scenario=scenario.id
            )
    if key := _key(findings):
        yield Section("How to read the tables", 3, [key], "how-to-read")


def _setting(scenario: Scenario) -> list[str]:
    parts = [
        scenario.hardware.name if scenario.hardware else "",
        numbers.count(scenario.nodes, "node") if scenario.nodes else "",
        names.LOADS[scenario.load].lower() if scenario.load else "",
    ]
    return [names.capital(" · ".join(filter(None, parts)))] if any(parts) else []


def _key(findings: Findings) -> list[str]:
    """What the words in this advisory's tables mean, and no others."""
    limit = numbers.stated_percent(findings.advisory.threshold)
    meanings = {
        "regression": f"Regression: worse by {limit} or more, and beyond noise.",
        "improvement": f"Improvement: better by {limit} or more, and beyond noise.",
        "unchanged": f"Unchanged: the whole interval lies within {limit}.",
        "suspected": "Suspected: significant alone, but not after allowing for the number of comparisons.",
        "inconclusive": "Inconclusive: the runs neither show a change nor rule one out."
        + _runs(findings.comparisons),
        "untested": "Untested: there is no spread of runs to test the change against.",
        None: "Context: shown to describe the load, and not judged.",
    }
    verdicts = {result.verdict for result in findings.results}
    key = [meaning for verdict, meaning in meanings.items() if verdict in verdicts]
    samples = findings.advisory.samples
    if any(each.errors_rose for each in findings.comparisons):
        key.append("Where errors rose, no result counts as an improvement.")
    if any(each.interval_pct and each.interval_pct[1] is None for each in findings.comparisons):
        key.append("Unbounded: the baseline varies so much that the interval has no upper end.")
    if any(sample.n > 1 and sample.metric.statistic.startswith("p") for sample in samples):
        key.append("A percentile is the mean of each run's percentile, not the percentile of all requests.")
    if any(sample.mark for sample in samples):
        key.append("The sign ~ marks an approximate value, and > or < marks a bound.")
    return key


def _runs(comparisons: Sequence[Comparison]) -> str:
    needed = [each.runs_needed for each in comparisons if each.runs_needed and each.verdict == "inconclusive"]
    if not needed:
        return ""
    span = " to ".join(dict.fromkeys(f"{runs:,}" for runs in (min(needed), max(needed))))
    return f" Settling one would take about {span} runs a side."


def _scaling(findings: Findings) -> Iterator[Section]:
    curves = [curve for curve in findings.curves if curve.shows_capacity]
    if curves:
        blocks: list[Block] = [scaling.story(findings, curve) for curve in curves if len(curves) <= MOST_TOLD]
        blocks.append(tables.curves(findings, curves))
        if any(curve.fit for curve in curves):
            blocks.append(scaling.LAW)
        blocks += [scaling.node_limit(findings, limit) for limit in findings.node_limits[:MOST_TOLD]]
        for curve in [curve for curve in curves if curve.sizes_nodes][:MOST_TOLD]:
            blocks.append(names.placed(scaling.place(findings, curve), "the nodes that a throughput needs"))
            blocks.append(sizing_tables.nodes_by_throughput(curve))
        yield Section("Scaling", 2, blocks, "scaling")
    if findings.capacities and (objective := findings.advisory.objective):
        told = f'The highest measured throughput that meets "{objective.text}":'
        yield Section("Latency objective", 2, [told, tables.capacities(findings)], "objective")


def _sizing(findings: Findings) -> Iterator[Section]:
    if findings.severity is None or findings.advisory.status == "withdrawn":
        return
    blocks: list[Block] = [sizing_tables.costs(findings)] if findings.costs else []
    by_reason = _grouped(
        ((advice.gap_reason(gap), advice.place(findings, gap)) for gap in findings.gaps), False
    )
    blocks += [names.placed(names.listing(places), reason) for reason, places in by_reason.items()]
    blocks += [scaling.node_limit(findings, limit) for limit in findings.node_limits[:MOST_TOLD]]
    yield Section("Sizing", 2, blocks, "sizing")
    told = ranked(findings.costs)[:MOST_TOLD]
    for cost in told:
        place = advice.place(findings, cost)
        yield Section(f"Nodes: {place}" if place else "Nodes", 3, _cost(findings, cost))
    if any(cost.safe_cpu_pct for cost in findings.costs):
        yield Section("Formula and assumptions", 3, [advice.FORMULA, list(advice.ASSUMPTIONS)], "formula")


def _cost(findings: Findings, cost: Cost) -> list[Block]:
    target, nodes = findings.advisory.target, advice.example_nodes(cost)
    example = plan(cost, nodes, target, target)
    told = str(advice.for_cost(findings, cost, placed=False))
    cluster = f"{numbers.count(nodes, 'node')} and a target of {numbers.stated_percent(target)} CPU"
    if example.worst_case_nodes:
        worst = f"{numbers.count(nodes, 'node')} at {numbers.stated_percent(target)} CPU"
        return [told, f"The worst case, which is not advice: {worst} would need {example.worst_case_nodes}."]
    if not example.nodes_same_headroom:
        return [told]
    headroom = numbers.count(example.nodes_same_headroom, "new node" if cost.new_hardware else "node")
    lead_in = f"The table is for {cluster}. Keeping today's headroom takes {headroom} at any load."
    return [told, lead_in, sizing_tables.by_cpu(findings, cost)]
