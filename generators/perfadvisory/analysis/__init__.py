"""From an advisory to its findings. Nothing here knows files, Markdown or colours."""

from dataclasses import replace
from functools import lru_cache

from perfadvisory.analysis import costs, history, judging, objective, ranking, scaling
from perfadvisory.analysis.cautions import cautions
from perfadvisory.analysis.conclusions import conclude
from perfadvisory.analysis.predictions import with_fits
from perfadvisory.analysis.statements import check_statements
from perfadvisory.findings import Caution, Findings, Timeline
from perfadvisory.model import Advisory
from perfadvisory.ordering import grouped


def analyse(inputs: Advisory) -> Findings:
    advisory, timelines, over_time = _over_time(inputs)
    findings = Findings(advisory, inputs, timelines=timelines)
    if advisory.study == "hardware":
        # No machine is a baseline, so nothing is compared, rated or sized.
        warned = (*cautions(findings), *ranking.doubts(advisory), *over_time)
        return replace(findings, ranking=ranking.rank(advisory), cautions=warned)
    against = {variant.id: advisory.baseline for variant in advisory.variants[1:]}
    # A history is rated for its latest release alone, so the others take no share of its 5%.
    is_history = advisory.study == "history"
    deciding = [each.id for each in advisory.releases if each.id in against][-1:] if is_history else against
    comparisons, overall, breakages = judging.judge(advisory, against, apart=is_history)
    statements = tuple(check_statements(advisory, comparisons))
    sized, gaps = costs.size(advisory, comparisons, overall, statements, breakages)
    findings = replace(
        findings,
        comparisons=comparisons,
        statements=statements,
        overall=overall,
        breakages=breakages,
        steps=tuple(history.steps(advisory)),
        costs=tuple(with_fits(advisory, comparisons, sized)),
        gaps=tuple(gaps),
        curves=tuple(scaling.curves(advisory, comparisons)),
        node_limits=tuple(scaling.node_limits(advisory)),
        capacities=tuple(objective.capacities(advisory, comparisons)),
    )
    warned = (*cautions(findings), *over_time)
    return conclude(replace(findings, cautions=warned), frozenset(deciding))


def _over_time(inputs: Advisory) -> tuple[Advisory, tuple[Timeline, ...], tuple[Caution, ...]]:
    if not inputs.traces and not inputs.warmup:
        return inputs, (), ()
    from perfadvisory.analysis import timeline  # it loads NumPy

    advisory, timelines = timeline.summarise(inputs)
    return advisory, timelines, tuple(timeline.doubts(inputs, timelines))


def between(findings: Findings, before: str, after: str) -> Findings:
    """The findings for any two variants, by id, as if no others had been measured."""
    if (before, after) not in findings.pairs:
        findings.pairs[before, after] = _pair(findings, before, after)
    return findings.pairs[before, after]


@lru_cache(maxsize=1)  # a history asks for a pair with each of its releases
def _positions(findings: Findings) -> dict[str, list[int]]:
    """Of each variant's samples."""
    return grouped((each.variant, index) for index, each in enumerate(findings.inputs.samples))


def _pair(findings: Findings, before: str, after: str) -> Findings:
    advisory, pair, positions = findings.inputs, (before, after), _positions(findings)
    headline = advisory.headline and advisory.headline._replace(variant=None)
    return analyse(
        replace(
            advisory,
            study="change",
            variants=(advisory.variant_by_id[before], advisory.variant_by_id[after]),
            samples=tuple(advisory.samples[index] for index in sorted(positions[before] + positions[after])),
            traces=tuple(each for each in advisory.traces if each.variant in pair),
            failures=tuple(each for each in advisory.failures if each.variant in pair),
            reported=tuple(r for r in advisory.reported if (advisory.baseline.id, r.variant) == pair),
            headline=headline,
        )
    )
