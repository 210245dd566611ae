"""Latency by percentile, for one operation at one point."""

from collections.abc import Iterable, Iterator

from perfadvisory.charts.description import Chart, Line, Lines, Spot
from perfadvisory.charts.kinds import common
from perfadvisory.findings import Comparison, Findings
from perfadvisory.model import Kind
from perfadvisory.ordering import grouped
from perfadvisory.wording import names, numbers

FEWEST, MOST = 3, 7


def operations(compared: Iterable[Comparison]) -> list[list[Comparison]]:
    """The percentiles of each operation at each point, where there are enough in one unit."""
    found = grouped(
        ((each.key.where, each.metric.operation, each.metric.unit), each)
        for each in compared
        if each.metric.kind is Kind.LATENCY and each.metric.statistic.startswith("p")
    )
    return [group for group in found.values() if len({each.metric for each in group}) >= FEWEST]


def percentiles(findings: Findings) -> Iterator[Chart]:
    """Of the lead's scenario. None unless an operation has enough percentiles in one unit."""
    advisory = findings.advisory
    compared = [
        c for c in findings.comparisons if findings.lead and c.scenario.id == findings.lead.scenario.id
    ]
    full = operations(common.deciding(findings, compared))
    if not full:
        return
    lead = common.lead_of([each for group in full for each in group])
    group = next(group for group in full if any(each is lead for each in group))
    ranks = sorted({each.metric.statistic for each in group}, key=lambda statistic: float(statistic[1:]))
    kept = common.foremost(ranks, MOST, lambda rank: (rank == lead.metric.statistic, float(rank[1:])))
    ordered = sorted(group, key=lambda each: ranks.index(each.metric.statistic))
    sides = grouped((each.variant.id, each) for each in ordered if each.metric.statistic in kept)
    shown = common.foremost(
        list(sides.values()),
        common.MOST_LINES - 1,
        lambda side: (lead in side, *max(map(common.weight, side))),
    )
    drawn = [(advisory.baseline, [each.baseline for each in shown[0]])]
    drawn += [(side[0].variant, [each.candidate for each in side]) for side in shown]
    keys = common.line_series([variant.label for variant, _ in drawn], group)
    lines = tuple(
        Line(
            series,
            tuple(
                Spot(
                    kept.index(sample.metric.statistic),
                    sample.mean,
                    (lead.scenario.label, variant.label, numbers.settings(lead.settings), sample.metric.name),
                    numbers.quantity(sample),
                    sample.mark,
                    label=numbers.value(sample) if len(drawn) == 2 or sample is samples[-1] else "",
                )
                for sample in samples
            ),
        )
        for series, (variant, samples) in zip(keys, drawn, strict=True)
    )
    name = names.operation(lead.metric)
    title = common.finding(lead) + (f" with {lead.variant.label}" if len(sides) > 1 else "")
    yield common.chart(
        findings,
        name="percentiles",
        title=title if common.tone(lead) != "unsure" else f"No {name} percentile shows a clear change",
        subtitle=[
            names.where(advisory, lead.scenario, None, lead.settings),
            common.measure(f"percentiles of {name}", lead.metric),
        ],
        plot=Lines(lines, "Percentile", common.axis_name(name, lead.metric), tuple(kept)),
        note=[
            common.grade(sample for _, samples in drawn for sample in samples),
            "These average each run's percentiles, and do not pool requests" if lead.baseline.n > 1 else "",
            common.left_out(len(shown) * len(kept), len(group), "comparisons"),
        ],
        scenario=lead.scenario.id,
    )
