"""What static/js/releases.js needs to show any two releases of a history."""

from collections import defaultdict
from itertools import combinations
from statistics import geometric_mean

from perfadvisory.analysis import between
from perfadvisory.findings import Findings
from perfadvisory.model import Sample, Variant
from perfadvisory.wording import advice, names, record, results

# Every pair is judged while that takes no more comparisons than this. Even the smallest takes an analysis.
MOST_COMPARISONS, LEAST_POINTS = 6_000, 20


def rows(findings: Findings) -> list[tuple[str, dict[str, Sample]]]:
    """Each test's name, with its samples by release."""
    advisory = findings.advisory
    found: dict[tuple[object, ...], dict[str, Sample]] = defaultdict(dict)
    for sample in advisory.samples:
        found[sample.where, sample.metric.name][sample.variant] = sample
    several = len({name for _, name in found}) > 1

    def label(sample: Sample) -> str:
        at = names.where(advisory, advisory.scenario_by_id[sample.scenario], None, sample.settings)
        return names.joined(at, names.metric(sample.metric) if several or not at else "")

    return [(label(next(iter(samples.values()))), samples) for samples in found.values()]


def data(findings: Findings) -> dict[str, object]:
    advisory, releases = findings.advisory, findings.advisory.releases
    positions = {each.id: index for index, each in enumerate(releases)}
    tests = []
    for label, samples in rows(findings):
        metric = next(iter(samples.values())).metric
        # The browser only divides one figure by another, which is no measure of errors or stalls.
        if not metric.kind.in_points and not metric.kind.counts_errors:
            levels = [_level(samples.get(each.id), advisory.paired) for each in releases]
            tests.append({"label": label, "unit": metric.unit, "better": metric.better, "values": levels})
    return {
        "id": advisory.id,
        "releases": [{"id": each.id, "label": each.label} for each in releases],
        "own": [positions[advisory.baseline.id], *(positions[each] for each in findings.deciding)],
        "tests": tests,
        "pairs": {
            f"{positions[before.id]} {positions[after.id]}": _pair(between(findings, before.id, after.id))
            for before, after in _judged(findings, len(tests))
        },
    }


def _level(sample: Sample | None, paired: bool) -> float | None:
    if not sample or sample.mark in ("<", ">"):
        return None
    level = geometric_mean(sample.values) if paired and sample.values and all(sample.values) else sample.mean
    return float(f"{level:.6g}")


def _judged(findings: Findings, points: int) -> list[tuple[Variant, Variant]]:
    """Of a long history: each release against the latest, and the steps that are worse."""
    releases = findings.advisory.releases
    if len(releases) * (len(releases) - 1) / 2 * max(points, LEAST_POINTS) <= MOST_COMPARISONS:
        return list(combinations(releases, 2))
    worse = [(step.before, step.after) for step in findings.steps if step.loss]
    return [*((each, releases[-1]) for each in releases[:-1]), *worse]


def _pair(findings: Findings) -> dict[str, object]:
    change = record.change(findings)
    options = tuple(each for each in change.ranked(change.options) if not each.minor)[:12]
    action, detail = advice.advise(findings)
    return {
        "severity": findings.severity,
        "rating": names.severity(findings),
        "finding": f"{results.headline(findings)} {results.certainty(findings)}",
        "action": action,
        "detail": detail,
        "change": record.for_page(change, options or [change.whole]),
    }
