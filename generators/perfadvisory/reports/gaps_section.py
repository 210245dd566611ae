"""The section on what has no figure: tests that failed, and holes in the grid."""

from collections import defaultdict
from collections.abc import Iterator

from perfadvisory.findings import Findings
from perfadvisory.model import Advisory, Failure, Sample, Where
from perfadvisory.reports.blocks import Block, Section, build
from perfadvisory.wording import names, numbers

MOST_ROWS = 50
_OUTCOMES = {"failed": "failed", "timeout": "timed out"}


def sections(findings: Findings) -> Iterator[Section]:
    blocks = [*_failures(findings), *_holes(findings)]
    if blocks:
        yield Section("Failed and missing results", 2, blocks, "gaps")


def _place(advisory: Advisory, where: Where) -> str:
    label = advisory.scenario_by_id[where.scenario or ""].label if len(advisory.scenarios) > 1 else ""
    return names.joined(label, numbers.settings(where.settings)) or "the test"


def _failures(findings: Findings) -> Iterator[Block]:
    advisory, new = findings.advisory, findings.new_failures
    failures = {(each.where, each.variant, each.outcome): each for each in advisory.failures}
    rows = [
        {
            "Test": _place(advisory, where),
            "Variant": advisory.variant_by_id[variant].label,
            "Result": f"{_OUTCOMES[outcome]} in {numbers.count(len(failure.runs), 'run')}",
            "Against the baseline": "newly fails" if (where, variant) in new else "",
        }
        for (where, variant, outcome), failure in sorted(
            failures.items(), key=lambda item: item[0][:2] not in new
        )
    ]
    if rows:
        yield build(rows[:MOST_ROWS])
    if len(rows) > MOST_ROWS:
        yield f"The results file has {numbers.count(len(rows) - MOST_ROWS, 'more failure')}."


def _holes(findings: Findings) -> Iterator[Block]:
    advisory = findings.advisory
    if not advisory.partial:
        return
    results: list[Sample | Failure] = [*advisory.samples, *advisory.failures]
    present = {(each.variant, each.where, each.metric.name) for each in results}
    every = list(dict.fromkeys((each.where, each.metric.name) for each in advisory.samples))
    several = len({metric for _, metric in every}) > 1
    lacking = defaultdict(list)
    for variant in advisory.variants:
        if holes := tuple(key for key in every if (variant.id, *key) not in present):
            lacking[holes].append(variant.label)
    if lacking:
        yield "Each comparison uses only the results that both of its sides have."
        yield [
            f"{names.listing(labels, 6)}: no result for {len(holes):,} of {len(every):,}, namely "
            + names.listing(
                _place(advisory, at) + names.aside(metric if several else "") for at, metric in holes
            )
            + "."
            for holes, labels in list(lacking.items())[:MOST_ROWS]
        ]
