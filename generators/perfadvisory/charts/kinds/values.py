"""Measured values in one scenario: as bars, and as a dot for each run."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from perfadvisory.charts.description import Chart, Row, Rows, Series
from perfadvisory.charts.kinds import common
from perfadvisory.findings import Comparison, Findings
from perfadvisory.model import Advisory, Kind, Metric, Sample, Scenario, Variant
from perfadvisory.wording import effects, names, numbers

MOST_PAIRS = 8
MOST_BARS = 12
MOST_STRIPS = 4
FEWEST_RUNS, MOST_RUNS = 3, 60


class _Bar(NamedTuple):
    scenario: Scenario
    variant: Variant
    sample: Sample
    result: Comparison | None  # None for the baseline


def before_after(findings: Findings, compared: Sequence[Comparison]) -> Chart:
    """The lead metric of a scenario along its sweep, or else with the metrics that can share its axis."""
    advisory, lead = findings.advisory, common.lead_of(common.deciding(findings, compared))
    along = len({each.settings for each in compared}) > 1
    related = [c for c in compared if (c.metric == lead.metric if along else _alike(c.metric, lead.metric))]
    shown = related
    if len(advisory.variants) > 2 and len(related) > MOST_PAIRS:
        shown = [c for c in related if c.metric == lead.metric and c.settings == lead.settings]
    elif along and len(related) > MOST_PAIRS:
        spread = related[:: -(-len(related) // (MOST_PAIRS - 1))]
        shown = [each for each in related if each is lead or any(each is kept for kept in spread)]
    most = MOST_PAIRS if len(advisory.variants) == 2 else MOST_BARS
    shown = common.foremost(shown, most, lambda each: (each is lead, *common.weight(each)))
    bars = _bars(advisory, shown)
    rows, _ = _rows(advisory, bars)
    # One test's finding must not pass for the whole advisory's.
    scenario = lead.scenario.label if len(advisory.scenarios) > 1 else ""
    title = names.placed(scenario, effects.effect(lead)).removesuffix(".")
    place = "" if along else numbers.settings(lead.settings)
    if len(advisory.variants) > 2 or along:
        where = numbers.settings(lead.settings) if along else ""
        title += f" with {lead.variant.label}" if len(advisory.variants) > 2 else ""
        title += f" at {where}" if where else ""
    return common.chart(
        findings,
        name=common.named("before-after", lead.scenario),
        title=title,
        subtitle=[place, _measure([bar.sample.metric for bar in bars])],
        plot=Rows("bars", common.headed(rows), lead.metric.unit),
        note=[
            common.grade(bar.sample for bar in bars),
            "Whiskers are the 95% interval of the change" if any(each.interval_pct for each in shown) else "",
            _suspected(shown),
            common.left_out(len(shown), len(related), "comparisons"),
        ],
        scenario=lead.scenario.id,
    )


def values(findings: Findings, scenario: Scenario, samples: Sequence[Sample]) -> Chart:
    """For a scenario in which nothing is compared."""
    advisory, metric = findings.advisory, samples[0].metric
    along = len({sample.settings for sample in samples}) > 1
    related = [s for s in samples if (s.metric == metric if along else _alike(s.metric, metric))]
    shown = common.foremost(related, MOST_BARS, lambda sample: (sample.mean,))
    variants = {variant.id: variant for variant in advisory.variants}
    bars = [_Bar(scenario, variants[sample.variant], sample, None) for sample in shown]
    rows, place = _rows(advisory, bars)
    top = max(shown, key=lambda sample: sample.mean)
    at = f" at {numbers.settings(top.settings)}" if along else ""
    return common.chart(
        findings,
        name=common.named("values", scenario),
        title=f"{names.capital(names.metric(top.metric))} is {numbers.quantity(top)}{at}",
        subtitle=[place, _measure([sample.metric for sample in shown])],
        plot=Rows("bars", common.headed(rows), metric.unit),
        note=[common.grade(shown), common.left_out(len(shown), len(related), "values")],
        scenario=scenario.id,
    )


def runs(findings: Findings) -> Iterator[Chart]:
    """Each run of the lead metric, so that a reader sees the noise beside the change."""
    advisory, lead = findings.advisory, findings.lead
    if not isinstance(lead, Comparison) or not has_runs(lead):
        return
    related = [each for each in findings.comparisons if each.metric == lead.metric and has_runs(each)]
    shown = common.foremost(related, MOST_STRIPS, lambda each: (each is lead, *common.weight(each)))
    bars = _bars(advisory, shown)
    rows, place = _rows(advisory, bars)
    strips = [
        (heading, row._replace(interval=None, change="", runs=bar.sample.values))
        for bar, (heading, row) in zip(bars, rows, strict=True)
    ]
    before, after = lead.baseline.values, lead.candidate.values
    name = names.metric(lead.metric)
    clause = f"the runs overlap in {name}"
    if min(after) > max(before) or max(after) < min(before):
        side = "higher" if after[0] > before[0] else "lower"
        clause = f"{name} is {side} in every run than in any baseline run"
    elif lead.verdict == "inconclusive":
        clause = f"{name} varies too much from run to run to settle the change"
    elif common.tone(lead) != "unsure":
        clause = f"the runs overlap, but on average {effects.effect(lead)}"
    spans = len({each.scenario.id for each in shown}) > 1
    yield common.chart(
        findings,
        name="runs",
        title=names.placed(effects.place(findings, lead) if len(shown) > 1 else "", clause)[:-1],
        subtitle=[place, common.measure(name, lead.metric)],
        plot=Rows("runs", common.headed(strips), lead.metric.unit),
        note=[
            "A dot for each run; the line and the figure are the mean",
            _suspected(shown),
            common.left_out(len(shown), len(related), "comparisons"),
        ],
        scenario=None if spans else lead.scenario.id,
    )


def has_runs(result: Comparison) -> bool:
    sides = (result.baseline, result.candidate)
    return all(FEWEST_RUNS <= len(side.values) <= MOST_RUNS and not side.mark for side in sides)


def _alike(one: Metric, other: Metric) -> bool:
    """Whether two metrics can share an axis. A maximum would dwarf the rest."""
    same = (one.kind, one.unit, one.better) == (other.kind, other.unit, other.better)
    return one == other or (same and one.kind is not Kind.OTHER and not one.extreme)


def _measure(metrics: list[Metric]) -> str:
    first = metrics[0]
    if len(set(metrics)) == 1:
        return common.measure(names.metric(first), first)
    same = len({metric.operation for metric in metrics}) == 1
    return common.measure(names.operation(first) if same else first.kind.replace("cpu", "CPU"), first)


def _bars(advisory: Advisory, compared: Sequence[Comparison]) -> list[_Bar]:
    bars: list[_Bar] = []
    baseline = None
    for each in compared:
        if each.baseline is not baseline:
            baseline = each.baseline
            bars.append(_Bar(each.scenario, advisory.baseline, baseline, None))
        bars.append(_Bar(each.scenario, each.variant, each.candidate, each))
    return bars


def _row(advisory: Advisory, bar: _Bar, paired: bool) -> Row:
    """Where rows come in pairs, the key names the variants; elsewhere the labels do."""
    sample, result = bar.sample, bar.result
    about = (bar.scenario.label, bar.variant.label, numbers.settings(sample.settings), sample.metric.name)
    text = numbers.value(sample) + ("%" if sample.metric.unit == "%" else "")
    if len(advisory.variants) == 1:
        return Row("", Series("", "first", "square"), about, sample.mean, text, sample.mark)
    if result is None:
        series = Series(bar.variant.label if paired else "Baseline", "baseline", "square")
        return Row("", series, about, sample.mean, text, sample.mark)
    interval = None
    if result.interval_pct:
        low, high = result.interval_pct
        before = result.baseline.mean
        interval = (before * (1 + low / 100), None if high is None else before * (1 + high / 100))
    tone = common.tone(result)
    word = tone if tone != "unsure" else "no clear change" if result.verdict else "context"
    series = Series(f"{bar.variant.label}: {word}" if paired else word.capitalize(), tone, "square")
    change, detail = numbers.change(result), common.detail(result)
    return Row("", series, about, sample.mean, text, sample.mark, interval, None, change, detail)


def _rows(advisory: Advisory, bars: list[_Bar]) -> tuple[list[tuple[str, Row]], str]:
    """A row for each bar, with a heading and label that say what varies; and the place that all share."""
    operations = {bar.sample.metric.operation for bar in bars}

    def parts(bar: _Bar) -> tuple[str, str, str]:
        metric = bar.sample.metric
        # The subtitle names the kind, so "read latency p99" can be "read p99".
        short = names.operation(metric).replace(metric.kind, "") if len(operations) > 1 else ""
        name = " ".join(f"{short} {metric.statistic}".split()) or metric.name
        scenario = bar.scenario.label if len(advisory.scenarios) > 1 else ""
        return scenario, numbers.settings(bar.sample.settings), name

    described = list(map(parts, bars))
    varying = [index for index in range(3) if len({each[index] for each in described}) > 1]
    paired = bool(varying) and len(advisory.variants) <= 2
    rows = []
    for bar, each in zip(bars, described, strict=True):
        row, what = _row(advisory, bar, paired), names.joined(*(each[i] for i in varying))
        if paired:
            rows.append(("", row if bar.result else row._replace(label=what)))
        else:
            label = bar.variant.label if len(advisory.variants) > 1 else bar.sample.metric.name
            rows.append((what, row._replace(label=label)))
    return rows, names.joined(*(described[0][index] for index in (0, 1) if index not in varying))


def _suspected(shown: Sequence[Comparison]) -> str:
    changes = [numbers.change(each) for each in shown if each.verdict == "suspected"]
    if len(changes) == len(shown):
        return "Suspected, not confirmed"
    return f"Suspected, not confirmed: {names.listing(changes, 8)}" if changes else ""
