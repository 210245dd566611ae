"""One result as a clause, and where it holds."""

from perfadvisory.analysis.comparison import is_large
from perfadvisory.analysis.ratios import reaches
from perfadvisory.analysis.severity import MODERATE, worsens
from perfadvisory.analysis.statistics import ALPHA
from perfadvisory.findings import Breakage, Comparison, Explanation, Findings, Overall, Result, Statement
from perfadvisory.model import Kind, Metric, Reported
from perfadvisory.wording import names, numbers

MANY_TIMES = 1000  # from this rise in percent, a factor reads better
_EXPLAINED: dict[Explanation, str] = {
    "rounding": "is within the rounding of the figures",
    "drift": "is no more than the drift from run to run",
    "chance": "is within what chance explains",
}


def stated_size(reported: Reported) -> str:
    """The size of a stated change in the source's own terms: "about 30%", "0 to 17%"."""
    if reported.form == "range":
        low, high = sorted(map(abs, reported.ends))
        return f"{numbers.stated_percent(low)[:-1]} to {numbers.stated_percent(high)}"
    word = "" if reported.form == "exact" else f"{reported.form} "
    return word + numbers.stated_percent(reported.ends[0])


def stated_change(reported: Reported) -> str:
    """A stated change with its sign, for a table: "about +30%", "0% to +17%"."""
    ends = [numbers.stated_percent(e, signed=True) for e in reported.ends]
    if reported.form in ("range", "not significant"):
        return " to ".join(ends) or reported.form
    if reported.form in ("under", "over") and ends[0].startswith(numbers.MINUS):
        return f"{stated_size(reported)} lower"  # "under −5%" would read as a larger fall
    return ends[0] if reported.form == "exact" else f"{reported.form} {ends[0]}"


def effect(result: Result) -> str:
    """A clause that claims no more than the verdict allows: "throughput falls by 12.4%"."""
    match result:
        case Statement():
            return _stated(result.reported)
        case Overall():
            return _summed(result)
        case Breakage():
            failed = "times out" if result.failure.outcome == "timeout" else "fails"
            return f"the test now {failed}" if result.worse else f"the test no longer {failed}"
    return _measured(result)


def _summed(result: Overall) -> str:
    name = names.metric(result.metric)
    if result.worse or result.better:
        size = numbers.percent(result.change_pct, signed=False)
        return _moves(result.metric, result.change_pct > 0, size, sure=result.verdict != "suspected")
    change = numbers.change(result)
    if result.verdict == "inconclusive" and reaches(abs(result.change_pct), MODERATE):
        return f"{name} {_verb(result.metric, 'differ')} by an uncertain {change}"
    if not result.direction and result.p_adjusted < ALPHA:
        return f"{name} {_verb(result.metric, 'differ')} by only {change}"
    kind = "overall" if result.verdict == "unchanged" else "clear overall"
    return f"there is no {kind} change in {name} ({change})"


def _verb(metric: Metric, stem: str, ending: str = "s") -> str:
    """A verb that agrees with a metric's name: "errors rise", but "tps rises"."""
    plural = metric.operation.endswith("s") and not metric.operation.endswith(("ss", "ps", "/s"))
    return stem if plural and not metric.steadiness else stem + ending


def _is_the_work(metric: Metric) -> bool:
    """Whether a metric is the time that the work takes, with no other words in its name."""
    return metric.kind is Kind.ELAPSED and metric.name in ("elapsed time", "elapsed", "time")


def _moves(metric: Metric, up: bool, size: str, *, sure: bool = True) -> str:
    if _is_the_work(metric):
        verb = "takes" if sure else "appears to take"
        return f"the same work {verb} {size} {'longer' if up else 'less time'}"
    way = "rise" if up else "fall"
    verb = _verb(metric, way) if sure else f"{_verb(metric, 'appear')} to {way}"
    return f"{names.metric(metric)} {verb} by {size}"


def _stated(reported: Reported) -> str:
    name, ends = names.metric(reported.metric), reported.ends
    if not ends:
        return f"the source reports no significant change in {name}"
    if min(ends) < 0 < max(ends) or not any(ends):
        return f"{name} changes by {stated_change(reported)}"
    if reported.metric.kind is Kind.OVERHEAD:
        return f"the {'overhead' if max(ends) > 0 else 'saving'} is {stated_size(reported)}"
    return _moves(reported.metric, max(ends) > 0, stated_size(reported))


def _is_open(result: Comparison) -> bool:
    """Whether it is inconclusive, and does not count all the same."""
    return result.verdict == "inconclusive" and not (worsens(result) or is_large(result))


def _measured(result: Comparison) -> str:
    name, change = names.metric(result.metric), result.change_pct
    up = (change if result.per_operation and change is not None else result.difference) > 0
    if result.explained_by:
        return f"the change in {name} {_EXPLAINED[result.explained_by]}"
    if _is_open(result):
        return f"the change in {name} is inconclusive"
    seems = result.verdict in ("suspected", "inconclusive")
    if result.verdict == "unchanged" or (result.difference == 0 and result.baseline.mark in ("", "~")):
        return f"there is no change in {name}"
    if result.difference == 0 and result.baseline.mark == result.candidate.mark:
        return f"the change in {name} is unknown, as both sides are {numbers.quantity(result.baseline)}"
    if result.metric.kind.in_points and result.mark in ("", "~"):
        size = f"{numbers.points(result.difference, signed=False)} points"
    elif change is None:
        verb = _verb(result.metric, "go", "es")
        return (
            f"{name} {verb} from {numbers.quantity(result.baseline)} to {numbers.quantity(result.candidate)}"
        )
    elif change >= MANY_TIMES and not result.mark and not result.per_operation:
        times = numbers.number(1 + change / 100, 2)
        if _is_the_work(result.metric):
            return f"the same work {'appears to take' if seems else 'takes'} {times} times as long"
        size = f"{times} times as {'long' if result.metric.seconds else 'high'}"
        return f"{name} {'appears to be' if seems else 'is'} {size}"
    else:
        bound = {"<": "under " if up else "over ", ">": "over " if up else "under ", "~": "about ", "": ""}
        size = bound[result.mark] + numbers.percent(change, signed=False)
    each = " for each operation" if result.per_operation else ""
    return _moves(result.metric, up, size, sure=not seems) + each


def figures(result: Result) -> str:
    """The effect, and the values before and after where there are two."""
    if not isinstance(result, Comparison) or not (
        result.change_pct is not None or result.metric.kind.in_points
    ):
        return effect(result)
    unit = result.metric.unit
    before = numbers.quantity(result.baseline).removesuffix("" if unit == "%" else f" {unit}")
    values = f"{before} to {numbers.quantity(result.candidate)}"
    if result.explained_by:
        return f"{effect(result)} ({values})"
    if _is_open(result):
        differs = (
            f"{names.metric(result.metric)} {_verb(result.metric, 'differ')} by {numbers.change(result)}"
        )
        return f"{differs} ({values}), which the runs do not settle"
    return f"{effect(result)}, from {values}"


def place(findings: Findings, result: Result, *, variant: bool = True) -> str:
    own = result.variant if variant else None
    return names.where(findings.advisory, result.scenario, own, result.key.where.settings)
