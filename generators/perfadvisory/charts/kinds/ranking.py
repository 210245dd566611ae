"""Price against capacity, and the machines in order."""

from collections.abc import Iterator, Sequence

from perfadvisory.charts.description import Chart, Group, Line, Lines, Row, Rows, Series, Spot
from perfadvisory.charts.kinds import common
from perfadvisory.findings import Contender, Findings
from perfadvisory.model import Kind
from perfadvisory.wording import names, numbers
from perfadvisory.wording import ranking as words

MOST_CONTESTS = 3
MOST_BARS = 24
MOST_NAMED = 24
_UNBEATEN = Series("Nothing beats it", "better", "diamond")
_BEATEN = Series("Beaten on price and speed", "unsure", "circle-open")
_BARS = {True: _UNBEATEN._replace(symbol="square"), False: Series(_BEATEN.name, "baseline", "square")}


def ranking(findings: Findings) -> Iterator[Chart]:
    decided = [machines for machines in words.leading(findings) if machines[0].best]
    for machines in common.firsts(decided, lambda machines: machines[0].scenario.id)[:MOST_CONTESTS]:
        if words.ladder(machines):
            yield _price(findings, machines)
        yield _order(findings, machines)


def _name(kind: str, machine: Contender) -> str:
    return kind if machine.scenario.collective else common.named(kind, machine.scenario)


def _note(findings: Findings, machines: Sequence[Contender]) -> str:
    contest, objective = machines[0].contest, findings.advisory.objective
    grade = common.grade(each.best for each in machines if each.best)
    if contest.scenario.collective:
        grade = "The tests' total" if contest.metric.kind is Kind.ELAPSED else "The tests' geometric mean"
    elif contest.scenario.sweep and contest.metric.kind is Kind.THROUGHPUT:
        grade += ", each machine at its best load"
    return common.sentences(grade, f"Within “{objective.text}”" if objective else "")


def _price(findings: Findings, machines: Sequence[Contender]) -> Chart:
    contest, unbeaten = machines[0].contest, words.ladder(machines)
    beaten = [each for each in machines if each.unbeaten is False]
    name = "capacity" if contest.metric.kind is Kind.THROUGHPUT else names.metric(contest.metric)

    def spot(machine: Contender) -> Spot:
        assert machine.best and machine.price is not None
        label = machine.variant.label
        text = f"{label}: {words.result(machine)} at {words.money(machine.price, contest)} an hour"
        flag = Series(f"Best value: {label}", "second", "square") if machine.value_rank == 1 else None
        # Among many spots, a name could be taken for a neighbour's.
        shown = label if machine.unbeaten or len(machines) <= MOST_NAMED else ""
        return Spot(
            machine.price, machine.best.mean, (label,), text, machine.best.mark, label=shown, flag=flag
        )

    groups = ((_BEATEN, beaten), (_UNBEATEN, unbeaten))
    lines = [Line(series, tuple(map(spot, own)), joined=False) for series, own in groups if own]
    count = len(unbeaten) + len(beaten)
    title = f"Nothing beats {len(unbeaten):,} of the {count:,} machines on both price and {name}"
    if machines[0].value_rank:
        best = machines[0].variant.label
        title = f"{best} is the best value, and {len(beaten):,} of {count:,} machines are beaten"
    return common.chart(
        findings,
        name=_name("price-capacity", machines[0]),
        title=title,
        subtitle=[
            words.place(findings, contest),
            f"{names.capital(name)} against price; {contest.metric.better} and further left is better",
        ],
        plot=Lines(
            tuple(lines),
            f"Price ({contest.currency} an hour)" if contest.currency else "Price for an hour",
            common.axis_name(name, contest.metric),
        ),
        columns=("machine",),
        note=[_note(findings, machines), common.left_out(count, len(machines), "machines")],
        section="ranking",
        scenario=contest.scenario.id or None,
    )


def _order(findings: Findings, machines: Sequence[Contender]) -> Chart:
    best, contest = machines[0], machines[0].contest
    divisor, scale = words.work_scale(machines)
    rows = []
    for each in [m for m in machines if (m.value_rank if best.value_rank else m.rank)][:MOST_BARS]:
        assert each.best
        value, text = each.best.mean, numbers.value(each.best)
        if each.work_per_price is not None:
            value = each.work_per_price / divisor
            text = numbers.number(value, padded=True)
        series = Series("", "unsure", "square") if each.unbeaten is None else _BARS[each.unbeaten]
        rows.append(
            Row(each.variant.label, series, (each.variant.label,), value, text, detail=words.result(each))
        )
    title = f"{best.variant.label} leads, at {words.result(best)}"
    measure = common.measure(names.metric(contest.metric), contest.metric)
    if best.value_rank:
        title = f"{best.variant.label} does the most work for the money"
        measure = f"{names.capital(scale)}; higher is better"
    return common.chart(
        findings,
        name=_name("ranking", best),
        title=title,
        subtitle=[words.place(findings, contest), measure],
        plot=Rows("bars", (Group("", tuple(rows)),), scale if best.value_rank else contest.metric.unit),
        columns=("machine",),
        note=[_note(findings, machines), common.left_out(len(rows), len(machines), "machines")],
        section="ranking",
        scenario=contest.scenario.id or None,
    )
