"""Which results the headline tells, and in what order."""

import math
from collections.abc import Sequence

from perfadvisory.analysis import severity, statistics
from perfadvisory.analysis.comparison import large_stalls
from perfadvisory.analysis.ratios import reaches
from perfadvisory.findings import Comparison, Overall, Result
from perfadvisory.model import Headline, Kind

WORTH_NAMING = 5  # the least percentage points by which a point is worse than its suite


def told(results: Sequence[Result], worst: Result | None, choice: Headline | None) -> tuple[Result, ...]:
    """The lead, and then what would mislead by its absence. The author's choice hides nothing worse."""
    if worst is None:
        return ()
    wholes = [each for each in results if isinstance(each, Overall) and each.group is None]
    chosen = severity.assess([each for each in results if _fits(each, choice)]).result if choice else None
    lead = chosen or worst
    if not (chosen and choice and choice.scenario):
        lead = _whole_of(lead, wholes)

    also: list[Result] = []
    if severity.worsens(worst):
        if _whole_of(worst, wholes) is not lead and _whole_of(worst, wholes).worse:
            also.append(_whole_of(worst, wholes))
        also.append(worst)
    # A suite that goes the other way, such as hot runs beside cold ones.
    opposite = [e for e in wholes if (e.better and not lead.better) or (e.worse and not lead.worse)]
    has_figure = any(isinstance(each, Overall) for each in also if each is not lead)
    if isinstance(lead, Overall) and opposite and not has_figure:
        also.append(max(opposite, key=severity.prominence))
    # What becomes of speed, where the lead is a latency or the like.
    if not (_is_speed(lead) or lead.metric.steadiness):
        beside = (each for each in results if _is_speed(each) and _place(each) == _place(lead))
        if claimed := [each for each in beside if each.worse or each.better]:
            also.append(max(claimed, key=severity.prominence))
    stalls = large_stalls(results)
    for way in ("worse", "better"):
        if same := [each for each in stalls if each.direction == way]:
            also.append(max(same, key=lambda each: abs(each.difference)))
    ordered = list({id(each): each for each in (lead, *also)}.values())
    # Stalls are why throughput p5 moved, and say it more plainly.
    ways = {each.direction for each in stalls}
    ordered = [
        e for e in ordered if e is chosen or e in stalls or not (e.metric.steadiness and e.direction in ways)
    ]
    if stalls and not chosen and lead not in stalls and not severity.worsens(worst):
        ordered.sort(key=lambda each: each.metric.kind is not Kind.STALLED)
    return tuple(ordered)


def worst_point(figure: Overall) -> Comparison | None:
    """The loss that the overall figure would hide: a standout, or one that is large, proven or far apart."""
    overall = severity.size(figure) if figure.direction == "worse" else 0

    def exceeds(point: Comparison, margin: float) -> bool:
        return point.direction == "worse" and severity.size(point) > overall + margin

    if standout := next((each for each in figure.standouts if exceeds(each, 0)), None):
        return standout
    logs = [math.log(each.candidate.mean / each.baseline.mean) for each in figure.points]
    apart = statistics.outliers(logs, WORTH_NAMING / 100)

    def named(point: Comparison, far: bool) -> bool:
        if exceeds(point, severity.MODERATE) and reaches(severity.size(point), severity.HIGH):
            return True
        proven = point.verdict in ("regression", "suspected")
        return exceeds(point, WORTH_NAMING) and not figure.worse and (far or proven)

    losses = (point for point, far in zip(figure.points, apart, strict=True) if named(point, far))
    return max(losses, key=severity.size, default=None)


def _is_speed(result: Result) -> bool:
    return result.metric.kind in (Kind.THROUGHPUT, Kind.ELAPSED) and not result.metric.steadiness


def _place(result: Result) -> tuple[object, ...]:
    return result.scenario.id, result.key.where.settings, result.variant.id


def _fits(result: Result, choice: Headline) -> bool:
    where = result.key.where
    return (
        choice.scenario in (None, where.scenario, where.group)
        and choice.metric in (None, result.metric.name)
        and choice.variant in (None, result.variant.id)
    )


def _whole_of(result: Result, wholes: Sequence[Overall]) -> Result:
    """The figure of the suite that a point or a group belongs to; otherwise the result itself."""
    point = result.points[0] if isinstance(result, Overall) else result
    return next((whole for whole in wholes if any(each is point for each in whole.points)), result)
