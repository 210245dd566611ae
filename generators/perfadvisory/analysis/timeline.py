"""From each run's intervals to its figures: the mean, throughput p5 and stalled time.

Intervals depend on each other, so they are never samples. A run gives one value of each figure.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from perfadvisory import averages
from perfadvisory.analysis import steadiness
from perfadvisory.analysis.gauges import candidates
from perfadvisory.analysis.steadiness import Intervals
from perfadvisory.faults import Fault
from perfadvisory.findings import Caution, Steadiness, Timeline
from perfadvisory.metrics.recognition import display_order
from perfadvisory.metrics.units import parse_unit
from perfadvisory.model import Advisory, Kind, Metric, Sample, Trace, Where
from perfadvisory.ordering import grouped

LEAST_INTERVALS = 5
# Variants differ in steadiness if their p5, as a share of the median, is this far apart.
UNEVEN = 0.1

# A point, a metric's name and a variant.
_Series = tuple[Where, str, str]


def summarise(advisory: Advisory) -> tuple[Advisory, tuple[Timeline, ...]]:
    """The advisory with each run's figures among its samples, and how each run went."""
    if not advisory.traces:
        return advisory, ()
    samples = {(each.where, each.metric.name, each.variant): each for each in advisory.samples}
    failed = {(each.where, each.variant, run) for each in advisory.failures for run in each.runs if run}
    points = grouped((t.where, t) for t in advisory.traces if (t.where, t.variant, t.run) not in failed)
    given = grouped((sample.where, sample) for sample in advisory.samples)

    timelines: list[Timeline] = []
    added: set[str] = set()
    for where, traces in points.items():
        for found, figures in _at_point(advisory, traces, given[where]):
            timelines += found
            for sample in figures:
                key = where, sample.metric.name, sample.variant
                if sample.metric != found[0].metric and key not in samples:
                    added.add(sample.metric.name)
                samples[key] = sample
    context = advisory.context | (set() if _unsteady(advisory, timelines) else added)
    return replace(advisory, samples=_in_order(advisory, samples), context=context), tuple(timelines)


def _at_point(
    advisory: Advisory, traces: list[Trace], given: list[Sample]
) -> Iterator[tuple[list[Timeline], list[Sample]]]:
    """For each metric, its timelines and the samples that they give."""
    metrics = list(dict.fromkeys(trace.metric for trace in traces))
    gauges = candidates(metrics, Kind.THROUGHPUT, advisory.sizing_metric)
    work: dict[tuple[str, str], Intervals] = {}
    # Throughput comes first, because it weighs the latencies.
    for metric in sorted(metrics, key=lambda metric: metric not in gauges):
        own = [trace for trace in traces if trace.metric == metric]
        whole = {sample.variant: sample for sample in given if sample.metric.name == metric.name}
        printed = [steadiness.read(trace.seconds, trace.values) for trace in own]
        runs = [
            _completed(run, trace, whole.get(trace.variant), work.get((trace.variant, trace.run)), traces)
            for run, trace in zip(printed, own, strict=True)
        ]
        if [metric] == gauges:
            work = {(trace.variant, trace.run): run for trace, run in zip(own, runs, strict=True)}
        # Either every run of every variant leaves out the warm-up, or none does.
        complete = all(sum(t.variant == name for t in own) >= sample.n for name, sample in whole.items())
        spared = complete and all(len(run.after(advisory.warmup).ends) for run in runs)
        warmup = advisory.warmup if spared else 0.0
        # The mean of the intervals' percentiles is not the run's percentile.
        replaces = bool(warmup) and not (whole and metric.statistic.startswith("p"))
        kept = [run.after(warmup) for run in runs]
        everywhere = whole.keys() <= {trace.variant for trace in own}
        judged = metric in gauges and everywhere and min(len(run.ends) for run in kept) >= LEAST_INTERVALS
        length = max(run.usual for run in kept)
        found = [
            Timeline(
                scenario=advisory.scenario_by_id[trace.scenario],
                variant=advisory.variant_by_id[trace.variant],
                trace=_as_trace(trace, run),
                warmup=warmup,
                figure=_figure(metric, rest, work.get((trace.variant, trace.run))),
                counted=replaces or _is_new(trace, whole.get(trace.variant)),
                steadiness=_steadiness(metric, steadiness.coarsened(rest, length)) if judged else None,
                silent=float(rest.lengths[~np.isin(rest.ends, lines.ends)].sum())
                if len(run.ends) > len(lines.ends)
                else 0.0,
                slow_until=_slow_until(metric, rest) if metric in (gauges or metrics[:1]) else None,
            )
            for trace, lines, run, rest in zip(own, printed, runs, kept, strict=True)
        ]
        yield found, list(_samples(advisory, found, {} if replaces else whole, alone=len(gauges) == 1))


def _completed(
    run: Intervals, trace: Trace, whole: Sample | None, work: Intervals | None, others: list[Trace]
) -> Intervals:
    """A tool may print nothing while it is stalled, or print a latency of zero."""
    if trace.metric.kind is Kind.LATENCY:
        busy = _during(work, run) > 0 if work else run.values > 0
        return run.only(busy) if busy.any() and not busy.all() else run
    if trace.metric.kind is not Kind.THROUGHPUT:
        return run
    if whole and (whole.n == 1 or (trace.run and trace.run in whole.runs)):
        # The run's own total tells silence from lines that were lost, or that cover a longer time.
        total = whole.mean if whole.n == 1 else whole.values[whole.runs.index(trace.run)]
        return min(run, steadiness.with_silence(run, 1), key=lambda each: abs(each.mean - total))
    # One missing line may be a clock's rounding. A latency in the gap shows that work went on.
    filled = steadiness.with_silence(run, 2)
    latencies = (t for t in others if t.metric.kind is Kind.LATENCY and t.variant == trace.variant)
    if filled is not run and any(
        t.run == trace.run and np.count_nonzero(t.values) > len(run.ends) for t in latencies
    ):
        return run
    return filled


def _during(work: Intervals, run: Intervals) -> steadiness.Floats:
    """The throughput at the end of each of a run's intervals."""
    return np.take(work.values, np.searchsorted(work.ends, run.ends - 1e-6), mode="clip")


def _as_trace(trace: Trace, run: Intervals) -> Trace:
    if len(run.ends) == len(trace.seconds) and run.ends[0] == trace.seconds[0]:
        return trace
    return replace(trace, seconds=tuple(run.ends.tolist()), values=tuple(run.values.tolist()))


def _is_new(trace: Trace, whole: Sample | None) -> bool:
    """Whether this run is known to have no figure for the whole of it."""
    if whole is None:
        return True
    labelled = trace.run and whole.runs and all(whole.runs) and not whole.mark
    return bool(labelled) and trace.run not in whole.runs


def _figure(metric: Metric, run: Intervals, work: Intervals | None) -> float:
    if metric.extreme:
        return float(run.values.max() if metric.statistic == "max" else run.values.min())
    if metric.kind is Kind.ERRORS and "/" not in metric.unit:
        return float(run.values.sum())
    if metric.kind is Kind.LATENCY and metric.statistic in ("", "avg") and work:
        operations = _during(work, run) * run.lengths
        if operations.any():
            return float(np.average(run.values, weights=operations))
    return run.mean


def _steadiness(metric: Metric, run: Intervals) -> Steadiness:
    unit = parse_unit(metric.unit)
    per_second = float(unit.size) / 3600 if unit and unit.counts is not None else None
    median, p5 = run.quantiles(0.5, 0.05)
    low = steadiness.stalled(run, median, per_second)
    going = run.ends > (steadiness.slow_start(run) or 0)
    rest = run.only(going)
    later_median, later_p5 = (median, p5) if going.all() else rest.quantiles(0.5, 0.05)
    sparse = steadiness.is_sparse(run, per_second)
    return Steadiness(
        p5=None if sparse else p5,
        stalled_pct=100 * float(run.lengths[low].sum() / run.lengths.sum()),
        stalls=steadiness.stretches(run, low),
        interval=run.usual,
        uneven=bool(run.lengths[low & going].sum() >= 0.01 * rest.lengths.sum()),
        depth=later_p5 / later_median if later_median and not sparse else 1.0,
    )


def _slow_until(metric: Metric, run: Intervals) -> float | None:
    """Rounded up to a figure that a person would write."""
    if metric.kind is Kind.LATENCY and run.values.all():
        run = run._replace(values=1 / run.values)
    elif metric.kind is not Kind.THROUGHPUT:
        return None
    second = steadiness.slow_start(run)
    if second is None or run.quantiles(0.5) == [0]:
        return None
    step = max(1.0, 10.0 ** (math.floor(math.log10(second / 3))))
    return math.ceil(second / step) * step


def _samples(
    advisory: Advisory, timelines: list[Timeline], whole: dict[str, Sample], *, alone: bool
) -> Iterator[Sample]:
    """`whole` holds the figures for whole runs that stand. `alone` is whether there is one throughput."""
    metric = timelines[0].metric
    name, stall = ("throughput", "stalled time") if alone else (metric.name, f"{metric.name} stalled time")
    p5 = replace(metric, name=f"{name} p5", operation=name, statistic="p5")
    has_p5 = all(each.steadiness and each.steadiness.p5 is not None for each in timelines)
    for variant in dict.fromkeys(each.variant.id for each in timelines):
        own = [each for each in timelines if each.variant.id == variant]
        first, stands = own[0].trace, whole.get(variant)
        if new := [(each.trace.run, each.figure) for each in own if each.counted]:
            earlier = list(zip(stands.runs, stands.values, strict=True)) if stands else []
            yield _sample(advisory, first, metric, earlier + new)
        if steady := [(each.trace.run, each.steadiness) for each in own if each.steadiness]:
            stalled = Metric(stall, "%", Kind.STALLED, "lower", stall)
            yield _sample(advisory, first, stalled, [(run, each.stalled_pct) for run, each in steady])
            if has_p5:
                yield _sample(advisory, first, p5, [(run, each.p5 or 0.0) for run, each in steady])


def _sample(advisory: Advisory, at: Trace, metric: Metric, runs: list[tuple[str, float]]) -> Sample:
    if advisory.paired:
        runs = [(label, averages.mean(values)) for label, values in grouped(runs).items()]
    # Sums of equal figures can differ in their last bit, which is no spread to test against.
    labels, values = tuple(run[0] for run in runs), tuple(float(f"{run[1]:.12g}") for run in runs)
    mean, sd, n = averages.summarise(values)
    return Sample(
        at.scenario, at.settings, at.variant, metric, mean, sd if n > 1 else None, n,
        runs=labels, values=values, marks=tuple("" for _ in values), place=at.place, computed=True,
    )  # fmt: skip


def _unsteady(advisory: Advisory, timelines: Sequence[Timeline]) -> bool:
    """Whether p5 and stalled time tell anything that the mean does not. If not, they would only add noise."""
    depths: dict[tuple[Where, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for each in timelines:
        if each.steadiness:
            if each.steadiness.uneven:
                return True
            depths[each.trace.where, each.metric.name][each.variant.id].append(each.steadiness.depth)
    return any(np.ptp([np.mean(runs) for runs in sides.values()]) >= UNEVEN for sides in depths.values())


def _in_order(advisory: Advisory, samples: dict[_Series, Sample]) -> tuple[Sample, ...]:
    scenarios = {scenario.id: index for index, scenario in enumerate(advisory.scenarios)}
    variants = {variant.id: index for index, variant in enumerate(advisory.variants)}
    points = {where: index for index, where in enumerate(dict.fromkeys(key[0] for key in samples))}

    def position(one: Sample) -> tuple[object, ...]:
        return scenarios[one.scenario], points[one.where], display_order(one.metric), variants[one.variant]

    return tuple(sorted(samples.values(), key=position))


def doubts(advisory: Advisory, timelines: Sequence[Timeline]) -> Iterator[Caution]:
    """`advisory` is as it was read."""
    if advisory.warmup and not any(each.warmup for each in timelines):
        found = "the warm-up is not left out, as some run has no intervals after it"
        remedy = "import every run with its progress lines, or shorten or remove warmup"
        yield Caution(
            "warm-up unused", Fault(advisory.place, found, remedy), "The figures include the warm-up."
        )
    if slow := [each for each in timelines if each.slow_until]:
        last = max(slow, key=lambda each: each.slow_until or 0)
        runs = len({(each.trace.where, each.variant.id, each.trace.run) for each in slow})
        some = "A run starts slow, and takes" if runs == 1 else f"{runs:,} runs start slow, and take up to"
        found = f"{some} {last.slow_until:,.0f} s to settle"
        remedy = f'set warmup = "{last.slow_until:.0f} s" in advisory.toml'
        caveat = f"{found}. The figures include that start."
        yield Caution("slow start", Fault(last.trace.place, found[0].lower() + found[1:], remedy), caveat)
    if silent := [each for each in timelines if each.silent]:
        seconds = f"{max(each.silent for each in silent):,.0f} s"
        found = f"up to {seconds} of a run have no line, and count as a stall"
        remedy = "if lines were lost, add each whole run's throughput, in a row without a time"
        caveat = f"Up to {seconds} of a run have no figure. They count as a stall, at zero."
        yield Caution("silence", Fault(silent[0].trace.place, found, remedy), caveat)
