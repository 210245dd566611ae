"""Throughput over a sweep with its fit, and latency against throughput."""

from collections.abc import Iterator, Sequence

from perfadvisory.analysis.gauges import preference
from perfadvisory.analysis.sweeps import along
from perfadvisory.charts.description import Chart, Line, Lines, Rule, Series, Spot
from perfadvisory.charts.kinds import common
from perfadvisory.findings import Comparison, Curve, Findings, Point
from perfadvisory.model import Kind, Metric, Sample
from perfadvisory.wording import names, numbers, scaling

MOST_SPOTS = 40
_FIT_STEPS = 48
_COLUMNS = ("scenario", "variant", "settings")


def throughput(findings: Findings, curves: Sequence[Curve], compared: Sequence[Comparison]) -> Chart:
    """`curves` and `compared` are those of one scenario."""
    first, shown = curves[0], _shown(curves, compared)
    compared = _among(compared, shown, first.metric)
    lines = []
    for curve, series in zip(shown, _series(findings, shown, compared), strict=True):
        spots = tuple(
            Spot(
                point.load,
                point.sample.mean,
                _about(curve, point),
                numbers.quantity(point.sample),
                point.sample.mark,
                label=numbers.value(point.sample) if point is curve.best or point.sample.mark else "",
            )
            for point in _points(curve)
        )
        lines.append(Line(series, spots, _fit(curve)))

    top = max(shown, key=lambda curve: curve.best.sample.mean)
    title = scaling.best(findings, top)[:-1]
    if len(shown) == 1:
        title = names.capital(title.removeprefix(f"{scaling.place(findings, top)}: "))
    elif compared and all(common.tone(each) == "unsure" for each in compared):
        title = f"No load shows a clear change in {names.metric(first.metric)}"
    elif len(shown) == 2 and compared:
        before, after = (numbers.quantity(curve.best.sample) for curve in shown)
        title = f"The best {names.metric(first.metric)} goes from {before} to {after}"
    fits = list(dict.fromkeys(map(scaling.fit, shown)))
    if len(fits) > 1:
        fitted = [line.series.name for line in lines if line.fit]
        whose = "Curves are" if len(fitted) == len(lines) else f"Only {names.listing(fitted, 2)} has a curve:"
        fits = [
            f"{whose} a fit of the scalability law"
            if fitted
            else "The scalability law does not fit these points"
        ]
    return common.chart(
        findings,
        name=common.named("scaling", first.scenario),
        title=title,
        subtitle=[_place(findings, shown), common.measure(names.metric(first.metric), first.metric)],
        plot=Lines(
            tuple(lines), names.capital(first.sweep), common.axis_name(first.metric.name, first.metric)
        ),
        columns=_COLUMNS,
        note=[_evidence(lines, shown, compared), *fits, _omitted(shown, curves)],
        section="scaling",
        scenario=first.scenario.id,
    )


def latency(
    findings: Findings, curves: Sequence[Curve], compared: Sequence[Comparison], samples: Sequence[Sample]
) -> Iterator[Chart]:
    """None unless each point of the sweep has a latency too."""
    advisory, first = findings.advisory, curves[0]
    metric = _latency_metric(findings, samples)
    if metric is None:
        return
    readings = along(samples, first.sweep)
    shown = _shown(curves, compared)
    compared = _among(compared, shown, metric)
    objective = (
        advisory.objective if advisory.objective and metric.name in advisory.objective.metrics else None
    )
    capacities = {
        (each.variant.id, each.settings): each
        for each in findings.capacities
        if objective and each.scenario.id == first.scenario.id
    }
    lines = []
    for curve, series in zip(shown, _series(findings, shown, compared), strict=True):
        capacity = capacities.get((curve.variant.id, curve.settings))
        limit = capacity.point.load if capacity and capacity.point else None
        spots = []
        for point in _points(curve):
            if found := readings[curve.settings][curve.variant.id][point.load].get(metric.name):
                label = numbers.value(found) if point is curve.best and not capacity else ""
                label = numbers.quantity(point.sample) if point.load == limit else label
                text = f"{numbers.quantity(found)} at {numbers.quantity(point.sample)}"
                marks = (found.mark, point.sample.mark)
                spot = Spot(point.sample.mean, found.mean, _about(curve, point), text, *marks, label)
                spots.append(spot._replace(tag=numbers.load(point.load, curve.sweep)))
        if len(spots) < 2:
            return
        lines.append(Line(series, tuple(spots)))

    name, rule = names.metric(metric), None
    if objective and metric.seconds:
        rule = Rule(objective.seconds / metric.seconds, f"Objective: {objective.text}")
    if objective and capacities:
        last = [capacities[curve.variant.id, curve.settings] for curve in shown][:2]
        figures = [scaling.capacity(each) if each.point else "none" for each in last]
        if len(lines) > 1:
            figures = [f"{text} ({line.series.name})" for text, line in zip(figures, lines, strict=False)]
        title = f"Capacity within the objective: {', '.join(figures)}"
    elif len(lines) == 2 and any(common.tone(each) != "unsure" for each in compared):
        tops = [readings[c.settings][c.variant.id][c.best.load].get(metric.name) for c in shown]
        figures = [numbers.quantity(top) if top else "unmeasured" for top in tops]
        title = f"At the best throughput, {name} goes from {' to '.join(figures)}"
    elif compared and common.tone(lead := common.lead_of(common.deciding(findings, compared))) != "unsure":
        title = f"{common.finding(lead)} at {numbers.settings(lead.settings)} with {lead.variant.label}"
    elif compared:
        title = f"No load shows a clear change in {name}"
    else:
        whose = f" for {lines[0].series.name}" if len(lines) > 1 else ""
        title = f"{names.capital(name)} reaches {max(lines[0].spots, key=lambda spot: spot.y).text}{whose}"
    yield common.chart(
        findings,
        name=common.named("latency-throughput", first.scenario),
        title=title,
        subtitle=[
            _place(findings, shown),
            common.measure(name, metric),
            "One point for each load",
        ],
        plot=Lines(
            tuple(lines),
            common.axis_name(first.metric.name, first.metric),
            common.axis_name(name, metric),
            rule=rule,
        ),
        columns=_COLUMNS,
        note=[_evidence(lines, shown, compared), _omitted(shown, curves)],
        section="scaling",
        scenario=first.scenario.id,
    )


def _latency_metric(findings: Findings, samples: Sequence[Sample]) -> Metric | None:
    """The slowest latency that the objective covers, since it is the one that fails first."""
    latencies = [sample for sample in samples if sample.metric.kind is Kind.LATENCY]
    objective = findings.advisory.objective
    if covered := [sample for sample in latencies if objective and sample.metric.name in objective.metrics]:
        return max(covered, key=lambda sample: sample.mean * (sample.metric.seconds or 0)).metric
    return min((each.metric for each in latencies), key=preference, default=None)


def _shown(curves: Sequence[Curve], compared: Sequence[Comparison]) -> list[Curve]:
    """Variants are compared at one setting, the most telling; one variant is drawn at each setting."""
    settings = None
    if compared:
        settings = tuple(pair for pair in common.lead_of(compared).settings if pair[0] != curves[0].sweep)
    same = [curve for curve in curves if curve.metric == curves[0].metric]
    same = [curve for curve in same if curve.settings == settings] or same
    return common.foremost(
        same,
        common.MOST_LINES,
        lambda curve: (curve is same[0], abs(curve.best_change_pct or 0), curve.best.sample.mean),
    )


def _among(compared: Sequence[Comparison], shown: list[Curve], metric: Metric) -> list[Comparison]:
    drawn = {(curve.variant.id, point.sample.settings) for curve in shown for point in curve.points}
    return [each for each in compared if each.metric == metric and (each.variant.id, each.settings) in drawn]


def _series(findings: Findings, shown: list[Curve], compared: Sequence[Comparison]) -> list[Series]:
    split, several = len({curve.settings for curve in shown}) > 1, len(findings.advisory.variants) > 1
    parts = [
        (c.variant.label if several else "", numbers.settings(c.settings if split else ())) for c in shown
    ]
    return common.line_series([names.joined(*each) for each in parts], compared)


def _place(findings: Findings, shown: list[Curve]) -> str:
    settings = shown[0].settings if len({curve.settings for curve in shown}) == 1 else ()
    return names.where(findings.advisory, shown[0].scenario, None, settings)


def _about(curve: Curve, point: Point) -> tuple[str, ...]:
    return (curve.scenario.label, curve.variant.label, numbers.settings(point.sample.settings))


def _points(curve: Curve) -> list[Point]:
    stride = -(-len(curve.points) // MOST_SPOTS)
    ends = (curve.best, curve.points[-1])
    return [point for index, point in enumerate(curve.points) if index % stride == 0 or point in ends]


def _fit(curve: Curve) -> tuple[tuple[float, float], ...]:
    """The fitted curve, only across the measured loads, in steps that suit a linear or a log axis."""
    if not curve.fit:
        return ()
    low, high = next(point.load for point in curve.points if point.load > 0), curve.points[-1].load
    loads = [low * (high / low) ** (step / _FIT_STEPS) for step in range(_FIT_STEPS + 1)]
    return tuple((load, curve.fit.throughput(load)) for load in loads)


def _evidence(lines: list[Line], shown: list[Curve], compared: Sequence[Comparison]) -> str:
    bounded = any({spot.mark, spot.x_mark} & {"<", ">"} for line in lines for spot in line.spots)
    unsettled = any(each.verdict == "inconclusive" for each in compared)
    unclear = unsettled and all(common.tone(each) == "unsure" for each in compared)
    return common.sentences(
        common.grade(point.sample for curve in shown for point in curve.points),
        "Differences may be noise" if unclear else "",
        "A triangle is a bound" if bounded else "",
    )


def _omitted(shown: list[Curve], curves: Sequence[Curve]) -> str:
    points = common.left_out(len(_points(shown[0])), len(shown[0].points), "loads")
    return common.left_out(len(shown), len(curves), "curves") or points
