"""Predicted CPU after the change, against the target."""

from collections.abc import Iterator

from perfadvisory.analysis.nodes import plan
from perfadvisory.charts.description import Chart, Group, Row, Rows, Rule, Series
from perfadvisory.charts.kinds import common
from perfadvisory.findings import Cost, Findings
from perfadvisory.model import Mark
from perfadvisory.wording import names, numbers, sizing

_TODAY = Series("Today", "baseline", "square")
_WITHIN = Series("After, within target", "unsure", "square")
_FREED = Series("After, within target", "better", "square")
_OVER = Series("After, over target", "worse", "square")


def cpu_target(findings: Findings) -> Iterator[Chart]:
    """None unless the cost is established and moves CPU at all."""
    cost, advisory = findings.worst_cost, findings.advisory
    if not cost or cost.standing != "established" or cost.planning in (None, 1) or not cost.safe_cpu_pct:
        return
    assert cost.planning
    target, safe = advisory.target, cost.safe_cpu_pct
    # The limit is shown rounded down, so that is the figure which is multiplied.
    limit = numbers.safe_limit(safe)
    levels = [level for level in (target * 3 / 7, target * 5 / 7) if abs(level - limit) > 3]
    mark: Mark = "~" if cost.mark == "~" else ""
    rows = []
    for level in sorted({*map(round, levels), limit, target} - {0}):
        after = plan(cost, 1, level, target).cpu_after_pct or 0
        series = _OVER if level > safe * (1 + 1e-9) else _FREED if cost.planning < 1 else _WITHIN
        today, text = numbers.stated_percent(level), mark + numbers.percent(after, signed=False)
        rows.append(Row(f"{today} today", _TODAY, (today, "today"), level, ""))
        rows.append(Row("", series, (today, "after the change"), after, "", mark, change=text))
    goal = numbers.stated_percent(target)
    nodes = "the same number of new nodes" if cost.new_hardware else "the same nodes"
    yield common.chart(
        findings,
        name="cpu-target",
        title=f"Nodes at up to {numbers.safe_percent(safe)} CPU today stay within the {goal} target",
        subtitle=[
            sizing.place(findings, cost),
            f"Predicted peak CPU for the same load on {nodes}; lower is better",
        ],
        plot=Rows("bars", (Group("", tuple(rows)),), "%", rule=Rule(target, f"Target {goal}")),
        columns=("peak CPU today", "when"),
        note=[
            f"Today's CPU × {numbers.ratio(cost.planning)}, {_ground(cost)}",
            "Over 100%, requests queue" if any((row.value or 0) > 100 for row in rows) else "",
        ],
        section="sizing",
        scenario=cost.scenario.id,
    )


def _ground(cost: Cost) -> str:
    if cost.evidence == "reported":
        return f"from {'the upper end of ' if cost.mark == '<' else ''}the reported change"
    return "the upper end of the cost's 95% interval" if cost.interval else f"provisional: {names.UNTESTED}"
