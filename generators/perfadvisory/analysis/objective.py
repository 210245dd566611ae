"""The throughput at which each variant still meets a latency objective."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from perfadvisory.analysis import sweeps
from perfadvisory.analysis.ratios import direction, quotient_mark
from perfadvisory.analysis.scaling import change_between, points_of, throughputs
from perfadvisory.findings import Capacity, Comparison
from perfadvisory.model import Advisory, Objective, Sample


def capacities(advisory: Advisory, comparisons: Sequence[Comparison]) -> Iterator[Capacity]:
    """A point at which errors rose does not meet the objective, however fast it failed."""
    objective = advisory.objective
    if not objective:
        return
    failing = {(each.scenario.id, each.variant.id, each.settings) for each in comparisons if each.errors_rose}
    samples = advisory.samples_by_scenario
    for scenario in advisory.scenarios:
        names = throughputs(advisory, samples[scenario.id])
        if len(names) != 1 or not any(s.metric.name in objective.metrics for s in samples[scenario.id]):
            continue
        for settings, sides in sweeps.along(samples[scenario.id], scenario.sweep).items():
            found = []
            for variant in advisory.variants:
                points = points_of(sides[variant.id], names[0])
                if not points:
                    continue
                meeting = [
                    point
                    for point in points
                    if meets(sides[variant.id][point.load].values(), objective)
                    and (scenario.id, variant.id, point.sample.settings) not in failing
                ]
                best = max(meeting, key=lambda point: point.sample.mean, default=None)
                found.append(Capacity(scenario, variant, settings, best, bool(best) and best is points[-1]))
            for each in found:
                compared = each is not found[0] and found[0].variant is advisory.baseline
                yield _against(found[0], each, advisory.threshold) if compared else each


def meets(samples: Iterable[Sample], objective: Objective) -> bool:
    """Whether the figures of one point meet the objective."""
    seconds = slowest(samples, objective.metrics)
    return seconds is not None and seconds / objective.seconds < 1 - 1e-9


def slowest(samples: Iterable[Sample], metrics: Collection[str]) -> float | None:
    """The highest of these latencies, in seconds. It is None if there is none, or one has no upper bound."""
    latencies = [sample for sample in samples if sample.metric.name in metrics]
    if not latencies or any(sample.mark == ">" or not sample.metric.seconds for sample in latencies):
        return None
    # A latency of "<1 ms" is under 1 ms.
    return max(s.mean * (s.metric.seconds or 0) * (1 - 2e-9 if s.mark == "<" else 1) for s in latencies)


def _against(before: Capacity, after: Capacity, threshold: float) -> Capacity:
    mark = quotient_mark(">" if after.met_at_highest_load else "", ">" if before.met_at_highest_load else "")
    change = None if mark is None else change_between(before.point, after.point)
    lost = before.point is not None and after.point is None
    worse = lost or (mark != ">" and direction(change or 0, "higher", threshold) == "worse")
    return after._replace(change_pct=change, mark=mark or "", worse=worse)
