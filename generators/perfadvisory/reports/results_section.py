"""The tables of results, and the key to their words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from perfadvisory.analysis.suites import LEAST_POINTS
from perfadvisory.findings import Comparison, Findings
from perfadvisory.model import Kind, Scenario
from perfadvisory.ordering import grouped
from perfadvisory.reports import tables
from perfadvisory.reports.blocks import Block, Section
from perfadvisory.wording import names, numbers, results

# Beyond this many, one table says more than a heading for each.
MOST_SCENARIOS = 8
_EXPLAINED = {
    "rounding": "Within rounding: all the values lie within one last digit of each other.",
    "drift": "Within drift: the runs move steadily one way in both variants, enough to explain it.",
    "chance": "Within chance: so few errors can differ by that much at one rate.",
}


def by_scenario(findings: Findings) -> bool:
    """Whether each scenario has a heading of its own."""
    return len(findings.advisory.scenarios) > 1 and not _many(findings)


def _many(findings: Findings) -> bool:
    return len(findings.advisory.scenarios) > MOST_SCENARIOS or any(
        len({point.scenario.id for point in each.points}) >= LEAST_POINTS for each in findings.overall
    )


def sections(findings: Findings) -> Iterator[Section]:
    advisory = findings.advisory
    if advisory.study == "hardware":
        return
    # Where runs are steady, p5 and stalled time stand only in the section on time.
    steady = advisory.context - findings.inputs.context
    kept = tuple(each for each in findings.comparisons if each.metric.name not in steady)
    findings = replace(findings, comparisons=kept)
    many, together = _many(findings), not by_scenario(findings)
    compared = grouped(("" if together else e.scenario.id, e) for e in findings.own(findings.comparisons))
    stated = grouped(("" if together else each.scenario.id, each) for each in findings.statements)
    samples = advisory.samples if len(advisory.variants) == 1 else ()
    alone = grouped(("" if together else each.scenario, each) for each in samples)

    def blocks(key: str) -> Iterator[Block]:
        shown = _tabled(compared[key])
        for latency in (False, True):
            if chosen := [each for each in shown if (each.metric.kind is Kind.LATENCY) == latency]:
                yield tables.comparisons(findings, chosen, scenarios=many)
        if len(shown) < len(compared[key]):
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


def _tabled(comparisons: Sequence[Comparison]) -> Sequence[Comparison]:
    """Errors get rows only where there were some."""
    some = any(e.metric.kind.counts_errors and (e.baseline.mean or e.candidate.mean) for e in comparisons)
    return [each for each in comparisons if some or not each.metric.kind.counts_errors]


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
        "suspected": "Suspected: likely, but not certain after allowing for the number of comparisons.",
        "inconclusive": "Inconclusive: the runs neither show a change nor rule one out."
        + _runs(findings.comparisons),
        "untested": f"{names.capital(names.UNTESTED)}: no spread of runs shows how much it varies.",
        None: "Context: shown to describe the load, and not judged.",
    }
    told = replace(findings, comparisons=tuple(_tabled(findings.comparisons))).results
    verdicts = {result.verdict for result in told}
    key = [meaning for verdict, meaning in meanings.items() if verdict in verdicts]
    samples = findings.advisory.samples
    explained = {each.explained_by for each in findings.comparisons}
    key += [meaning for cause, meaning in _EXPLAINED.items() if cause in explained]
    if findings.advisory.paired:
        key.append("Runs were taken in pairs, and each change is the geometric mean over the pairs.")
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
