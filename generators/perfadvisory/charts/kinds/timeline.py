"""Throughput and latency over time, with the warm-up and the stalls marked."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from perfadvisory.charts.description import Band, Chart, Line, Lines, Meaning, Series
from perfadvisory.charts.kinds import common
from perfadvisory.charts.palette import DISTINCT
from perfadvisory.findings import Findings, Timeline
from perfadvisory.findings.timeline import Stretch
from perfadvisory.model import Kind
from perfadvisory.ordering import grouped
from perfadvisory.wording import names
from perfadvisory.wording import timeline as words

MOST_SCENARIOS = 3
LONGEST_IN_SECONDS = 4 * 3600
STRETCHES = 240
_STALL = Series("Stall", "worse", "square")
_WARM_UP = Series("Warm-up, left out", "baseline", "square")


def stalling(findings: Findings) -> Iterator[Chart]:
    """Where runs stall, that is the finding, and these charts lead the page."""
    return _charts(findings, MOST_SCENARIOS) if _uneven(findings) else iter(())


def steady(findings: Findings) -> Iterator[Chart]:
    return iter(()) if _uneven(findings) else _charts(findings, 1)


def _uneven(findings: Findings) -> bool:
    return any(each.steadiness and each.steadiness.uneven for each in findings.timelines)


def _stalled(run: Timeline) -> float:
    return run.steadiness.stalled_pct if run.steadiness else 0.0


def _charts(findings: Findings, most: int) -> Iterator[Chart]:
    """In each scenario, the point that stalls most; failing that, the one that the headline tells."""
    points = grouped((each.trace.where, each) for each in findings.timelines)
    told = findings.lead.key.where if findings.lead else None
    ranked = sorted(
        points, key=lambda where: (max(map(_stalled, points[where])), where == told), reverse=True
    )
    for where in common.firsts(ranked, lambda where: where.scenario)[:most]:
        runs = points[where]
        first = max(runs, key=_stalled).metric
        shown = _worst_runs(findings, [each for each in runs if each.metric == first])
        yield _chart(findings, "timeline", shown, runs)
        latencies = [each for each in runs if each.metric.kind is Kind.LATENCY and each.metric != first]
        if latencies:
            tail = max(
                latencies,
                key=lambda each: (not each.metric.extreme, each.figure * (each.metric.seconds or 0)),
            )
            beside = {
                (each.variant.id, each.trace.run): each for each in latencies if each.metric == tail.metric
            }
            if same := [
                beside[key] for each in shown if (key := (each.variant.id, each.trace.run)) in beside
            ]:
                yield _chart(findings, "timeline-latency", same, runs)


def _worst_runs(findings: Findings, runs: Sequence[Timeline]) -> list[Timeline]:
    """Each variant's run that stalls most, so that the choice of a run hides no stall."""
    own = ([each for each in runs if each.variant is variant] for variant in findings.advisory.variants)
    worst = [max(each, key=_stalled) for each in own if each]
    return common.foremost(worst, common.MOST_LINES, lambda each: (each is worst[0], _stalled(each)))


def _chart(findings: Findings, kind: str, shown: Sequence[Timeline], runs: Sequence[Timeline]) -> Chart:
    advisory, first = findings.advisory, shown[0]
    name, end = names.metric(first.metric), max(each.trace.seconds[-1] for each in shown)
    per, unit = (1, "s") if end <= LONGEST_IN_SECONDS else (3600, "hours")
    lines = tuple(
        Line(series, trace=tuple((x / per, y) for x, y in _points(each)))
        for each, series in zip(shown, _series(findings, shown), strict=True)
    )
    bands = [Band(0, first.warmup / per, _WARM_UP)] if first.warmup else []
    bands += [Band(a / per, b / per, _STALL, line) for (a, b), line in _stalls(shown, runs)]
    others = [each for each in runs if each.metric == first.metric]
    which = ""
    if len(others) > len(shown):
        picked = "that stalls most" if any(map(_stalled, runs)) else "that comes first"
        which = f"Shows {len(shown):,} of {len(others):,} runs: for each variant, the one {picked}"
    thinned = any(len(line.trace) < len(each.trace.seconds) for line, each in zip(lines, shown, strict=True))
    return common.chart(
        findings,
        name=common.named(kind, first.scenario),
        title=_title(findings, shown, runs),
        subtitle=[
            names.where(advisory, first.scenario, None, first.settings),
            common.measure(f"{name} over time", first.metric),
        ],
        plot=Lines(
            lines, f"Time into the run ({unit})", common.axis_name(name, first.metric), bands=tuple(bands)
        ),
        columns=(),
        note=[which, "Lines keep the lowest and highest point of each stretch" if thinned else ""],
        section="timeline",
    )


def extremes(
    xs: Sequence[float], ys: Sequence[float], stretches: int = STRETCHES
) -> tuple[tuple[float, float], ...]:
    """Fewer points that hide no dip or spike: the first, the last, and each stretch's lowest and highest."""
    if len(xs) <= 2 * stretches:
        return tuple(zip(xs, ys, strict=True))
    kept = {0, len(xs) - 1}
    for start, end in pairwise(len(xs) * stretch // stretches for stretch in range(stretches + 1)):
        part = ys[start:end]
        kept.update((start + part.index(min(part)), start + part.index(max(part))))
    return tuple((xs[index], ys[index]) for index in sorted(kept))


def _points(run: Timeline) -> Iterator[tuple[float, float]]:
    """A value holds for its whole interval, so a long stall is drawn level and not as a slope."""
    seconds = run.trace.seconds
    points = extremes(seconds, run.trace.values)
    if len(points) < len(seconds) or len(points) < 2 or not run.steadiness:
        yield from points
        return
    usual = median(end - start for start, end in pairwise(seconds))
    yield points[0]
    for (start, _), (end, value) in pairwise(points):
        if end - start > 2 * usual:
            yield start + usual, value
        yield end, value


def _series(findings: Findings, shown: Sequence[Timeline]) -> list[Series]:
    """Orange marks the stalls, so lines take colours without a meaning."""
    if len(findings.advisory.variants) == 1:
        return [Series("", "first")]
    tones: tuple[Meaning, ...] = ("baseline", *DISTINCT)
    return [Series(each.variant.label, tone) for each, tone in zip(shown, tones, strict=False)]


def _stalls(shown: Sequence[Timeline], runs: Sequence[Timeline]) -> Iterator[tuple[Stretch, int]]:
    """The stalls of the drawn runs, each with the index of its run."""
    own = [
        max((e for e in runs if e.variant is run.variant and e.trace.run == run.trace.run), key=_stalled)
        for run in shown
    ]
    end = max(each.trace.seconds[-1] for each in shown)
    for index, run in enumerate(own):
        yield from ((stall, index) for stall in _merged(run.steadiness.stalls if run.steadiness else (), end))


def _merged(stalls: Sequence[Stretch], end: float) -> list[Stretch]:
    """Stalls that are too close to draw apart become one."""
    merged: list[Stretch] = []
    for start, stop in stalls:
        if merged and start - merged[-1][1] < end / (2 * STRETCHES):
            merged[-1] = merged[-1][0], stop
        else:
            merged.append((start, stop))
    return merged


def _title(findings: Findings, shown: Sequence[Timeline], runs: Sequence[Timeline]) -> str:
    name, several = names.metric(shown[0].metric), len(findings.advisory.variants) > 1

    def whose(run: Timeline) -> str:
        return f" ({run.variant.label})" if several else ""

    if any(each.steadiness and each.steadiness.uneven for each in shown):
        most, least = max(shown, key=_stalled), min(shown, key=_stalled)
        against = f", against {words.share(_stalled(least))}{whose(least)}" if least is not most else ""
        bound = "up to " if sum(each.metric == most.metric for each in runs) > len(shown) else ""
        return f"Stalled for {bound}{words.share(_stalled(most))} of the time{whose(most)}{against}"
    if shown[0].metric.kind is Kind.LATENCY:
        # While nothing finishes, no latency is recorded, so the line misses the worst of it.
        for (start, end), index in _stalls(shown, runs):
            trace = shown[index].trace
            if not any(trace.values[bisect_right(trace.seconds, start) : bisect_right(trace.seconds, end)]):
                return f"{names.capital(name)} was not recorded during a stall{whose(shown[index])}"
        peaks = [
            (max(y for x, y in zip(e.trace.seconds, e.trace.values, strict=True) if x > e.warmup), e)
            for e in shown
        ]
        ends = sorted(peaks, key=lambda peak: -peak[0])
        told = [words.figure(peak, run) + whose(run) for peak, run in [ends[0], *ends[1:][-1:]]]
        return f"{names.capital(name)} peaks at {', against '.join(told)}"
    if settled := max(each.slow_until or 0 for each in shown):
        return f"{names.capital(name)} takes up to {words.duration(settled)} to settle"
    if all(each.steadiness for each in shown):
        return f"{names.capital(name)} runs {'almost ' if any(map(_stalled, shown)) else ''}without a stall"
    return f"{names.capital(name)} over the run"
