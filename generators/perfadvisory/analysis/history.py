"""A release history: each release against the one before."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from perfadvisory.analysis import judging, severity
from perfadvisory.findings import Overall, Result, Step
from perfadvisory.model import Advisory
from perfadvisory.ordering import grouped


def steps(advisory: Advisory) -> Iterator[Step]:
    """All steps are one family of tests, so a long history gets no more false alarms than a short one."""
    if advisory.study != "history":
        return
    pairs = list(pairwise(advisory.releases))
    judged = judging.judge(advisory, {after.id: before for before, after in pairs})
    comparisons = grouped((each.variant.id, each) for each in judged.comparisons)
    overall = grouped((each.variant.id, each) for each in judged.overall)
    breakages = grouped((each.variant.id, each) for each in judged.breakages)
    for before, after in pairs:
        own = tuple(comparisons[after.id]), tuple(overall[after.id]), tuple(breakages[after.id])
        yield Step(before, after, *own, _loss([*own[0], *own[1], *own[2]]))


def _loss(results: Sequence[Result]) -> Result | None:
    """A regression, or else a worsening too large to be the noise that some step of many will show."""
    worse = [each for each in severity.counted(results) if severity.worsens(each)]
    proven = [each for each in worse if each.verdict == "regression"]
    wholes = [each for each in proven if isinstance(each, Overall) and each.group is None]
    large = [each for each in worse if severity.level(each) != "low"]
    return severity.assess(wholes or [*proven, *large]).result
