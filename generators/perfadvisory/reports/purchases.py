"""What `size --throughput` answers for a choice of hardware."""

from perfadvisory.analysis import ranking as analysis
from perfadvisory.faults import Fault, InputError
from perfadvisory.findings import Findings, Purchase
from perfadvisory.reports.blocks import Block, Section, Table, build
from perfadvisory.reports.budget import Fields
from perfadvisory.wording import names, numbers, ranking

MOST_ROWS = 24
MOST_CONTESTS = 8


def for_load(findings: Findings, throughput: float, target: float) -> tuple[list[Fields], list[Section]]:
    """A record for every machine in every contest, and a short answer to read."""
    contests, objective = analysis.sizable(findings.ranking), findings.advisory.objective
    if not contests:
        found = "no machine was measured for its capacity"
        raise InputError(Fault(findings.advisory.place, found, "read the ranking with report"))

    answers = [(each[0].contest, analysis.purchases(each, throughput, target)) for each in contests]
    meeting = f', with "{objective.text}"' if objective else ""
    rows, parts = MOST_ROWS // len(answers), []
    for contest, bought in answers[:MOST_CONTESTS]:
        at = ranking.place(findings, contest)
        load = numbers.with_unit(numbers.number(throughput, 12), ranking.unit(contest))
        title = names.placed(at, f"for {load} at {numbers.stated_percent(target)} of capacity{meeting}")[:-1]
        blocks: list[Block] = [ranking.answer(bought)]
        if bought and rows >= 3:
            blocks.append(_table(bought[:rows]))
        parts.append(Section(title, 2, blocks))
    if any(each.count > 1 for _, bought in answers for each in bought):
        parts[-1].blocks.append(ranking.SPREADING)
    if rows < 3 or any(len(bought) > rows for _, bought in answers):
        parts[-1].blocks.append("This is the top of the list. For all of it, add --format csv.")
    return [_record(each, bought) for _, bought in answers for each in bought], parts


def _table(bought: list[Purchase]) -> Table:
    contest = bought[0].machine.contest
    price = f"{contest.currency or 'Price'} an hour"
    rows = [
        {
            "Machine": each.machine.variant.label,
            "Count": f"{each.count:,}",
            price: "" if each.price is None else numbers.number(each.price, 6),
            "Carries up to": ranking.rate(each.carries, contest),
        }
        for each in bought
    ]
    return build(rows, ("Count", price, "Carries up to"))


def _record(purchase: Purchase, among: list[Purchase]) -> Fields:
    machine = purchase.machine
    return {
        "scenario": machine.scenario.id,
        "settings": numbers.settings(machine.contest.settings),
        "metric": machine.contest.metric.name,
        "variant": machine.variant.id,
        "capacity": machine.capacity,
        "unit": ranking.unit(machine.contest),
        "count": purchase.count,
        "carries": purchase.carries,
        "price": machine.price,
        "total_price": purchase.price,
        "currency": machine.contest.currency,
        "cheapest": purchase is among[0],
        "cheapest_single": purchase is analysis.single(among),
    }
