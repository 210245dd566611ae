"""Every result of some variants against others, with verdicts that allow for each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from perfadvisory.analysis import comparison, overall
from perfadvisory.analysis.comparison import Against, Measured
from perfadvisory.analysis.verdicts import includes_none
from perfadvisory.findings import Breakage, Comparison, Overall
from perfadvisory.model import Advisory, Sample
from perfadvisory.ordering import grouped


class Judged(NamedTuple):
    comparisons: tuple[Comparison, ...]
    overall: tuple[Overall, ...]
    breakages: tuple[Breakage, ...]


def judge(advisory: Advisory, against: Against, *, apart: bool = False) -> Judged:
    """With `apart`, each variant is corrected as if it were the only one."""
    measured = list(comparison.measure(advisory, against))
    families = grouped((e.comparison.variant.id if apart else "", index) for index, e in enumerate(measured))
    points: dict[int, Comparison] = {}
    figures: list[Overall] = []
    for indices in families.values():
        compared, summed = _together(advisory, [measured[index] for index in indices])
        points.update(zip(indices, compared, strict=True))
        figures += summed
    ordered = tuple(points[index] for index in range(len(measured)))
    return Judged(ordered, tuple(figures), tuple(_breakages(advisory, against)))


def _together(advisory: Advisory, measured: list[Measured]) -> tuple[list[Comparison], list[Overall]]:
    """Points are one family of tests, and overall figures another."""
    suites = overall.find_suites(each.comparison for each in measured)
    families = 2 if suites and any(each.tested for each in measured) else 1
    compared = [
        each._replace(role="provisional") if _too_large_to_pass(each) else each
        for each in comparison.judge(measured, advisory.threshold, families)
    ]
    return overall.summed_up(advisory, compared, suites, families)


def _too_large_to_pass(result: Comparison) -> bool:
    """Whether a loss that the test leaves open counts all the same, as it would from single values."""
    metric = result.metric
    if result.direction != "worse" or result.verdict != "inconclusive":
        return False
    if metric.kind.counts_errors or metric.kind.in_points:
        return comparison.is_large(result)
    if result.explained_by or metric.extreme:
        return False
    lower, higher = sorted((result.baseline, result.candidate), key=lambda side: side.mean)
    factor = overall.BEYOND_DOUBT if includes_none(result.interval_pct) else overall.LARGE_TOGETHER
    return min(_runs(higher)) > factor * max(_runs(lower))


def _runs(sample: Sample) -> Sequence[float]:
    return sample.values or (sample.mean - (sample.sd or 0), sample.mean + (sample.sd or 0))


def _breakages(advisory: Advisory, against: Against) -> Iterator[Breakage]:
    """Each point at which one side failed and every run of the other finished."""
    if not advisory.failures:
        return
    failed = {(each.where, each.variant) for each in advisory.failures}
    ran = {(sample.where, sample.variant) for sample in advisory.samples} - failed
    sides = defaultdict(list)
    for variant in advisory.variants:
        if other := against.get(variant.id):
            sides[variant.id].append((variant, other, other.id))
            sides[other.id].append((variant, other, variant.id))
    for failure in {(each.where, each.variant): each for each in reversed(advisory.failures)}.values():
        for variant, other, opposite in sides[failure.variant]:
            if (failure.where, opposite) in ran and failure.metric.name not in advisory.context:
                yield Breakage(advisory.scenario_by_id[failure.scenario], variant, other, failure)
