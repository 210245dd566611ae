"""The ranking of a choice of hardware."""

from collections.abc import Iterator, Sequence

from perfadvisory import addresses
from perfadvisory.analysis import ranking as analysis
from perfadvisory.analysis.gauges import preference
from perfadvisory.findings import Contender, Findings
from perfadvisory.model import Kind, Sample
from perfadvisory.reports.blocks import MOST_TOLD, Block, Cell, Link, Section, Table, build
from perfadvisory.wording import names, numbers, ranking


def sections(findings: Findings) -> Iterator[Section]:
    every = analysis.contests(findings.ranking)
    if not every:
        return
    told = ranking.leading(findings)[:MOST_TOLD]
    alone = len(every) == 1
    blocks: list[Block] = [_meaning(findings, told[0])]
    yield Section("Ranking", 2, [*blocks, table(findings, told[0])] if alone else blocks, "ranking")
    for machines in () if alone else told:
        contest = machines[0].contest
        title = names.capital(ranking.place(findings, contest))
        yield Section(title, 3, [table(findings, machines)], scenario=contest.scenario.id or None)
    if rest := [machines for machines in every if not any(machines[0] is each[0] for each in told)]:
        yield Section("The best in each test", 3, [_winners(findings, rest)])


def _meaning(findings: Findings, machines: Sequence[Contender]) -> str:
    contest, objective = machines[0].contest, findings.advisory.objective
    sentences = []
    if contest.metric.kind is Kind.THROUGHPUT:
        meeting = f' that meets "{objective.text}"' if objective else ""
        sentences.append(f"Capacity is the best throughput{meeting}.")
    else:
        sentences.append(f"Machines are ranked by {names.metric(contest.metric)}.")
    if contest.priced:
        sentences.append("Work for the money is what a machine does in an hour at that pace, over its price.")
    if any(each.unbeaten for each in machines):
        sentences.append("A machine is beaten by the cheapest other that costs no more and does no worse.")
    if any(each.at_least for each in findings.ranking):
        sentences.append("The sign > marks a machine whose limit was not reached, and which may do more.")
    return " ".join(sentences)


def _latency(findings: Findings, machine: Contender) -> Sample | None:
    objective = findings.advisory.objective
    covered = [each for each in machine.latencies if objective and each.metric.name in objective.metrics]
    usual = min(machine.latencies, key=lambda each: preference(each.metric), default=None)
    found = max(covered, key=lambda each: each.mean * (each.metric.seconds or 0), default=usual)
    return None if found is machine.best else found


def table(findings: Findings, machines: Sequence[Contender]) -> Table:
    contest = machines[0].contest
    divisor, words = ranking.work_scale(machines)
    gauge = "Capacity" if contest.metric.kind is Kind.THROUGHPUT else names.title(contest.metric)
    measured = names.joined(gauge, contest.metric.unit)
    price, value = f"{contest.currency or 'Price'} an hour", names.capital(words)
    load = f"Best at, {contest.scenario.sweep}"
    latencies = [_latency(findings, each) for each in machines]
    kinds = {each.metric for each in latencies if each}
    latency = names.title(next(iter(kinds))) if len(kinds) == 1 else "Latency"
    rows: list[dict[str, Cell]] = []
    for each, slow in zip(machines, latencies, strict=True):
        best, mark = each.best, ">" if each.at_least and each.best and not each.best.mark else ""
        swept = [s for s in best.settings if s not in contest.settings] if best else []
        name = each.variant.label + (f" × {each.nodes:,}" if each.nodes > 1 else "")
        machine = each.variant.hardware if findings.advisory.database else None
        rows.append(
            {
                "Machine": Link(name, addresses.hardware_address(machine.id)) if machine else name,
                value: ""
                if each.work_per_price is None
                else numbers.number(each.work_per_price / divisor, padded=True),
                measured: mark + numbers.value(best) if best else "none" if each.loads else "no result",
                price: "" if each.price is None else numbers.number(each.price, 6),
                "Beaten by": each.beaten_by.label if each.beaten_by else "nothing" if each.unbeaten else "",
                "Rank by speed": f"{each.rank:,}" if each.rank and contest.priced else "",
                load: numbers.number(float(swept[0][1]), 9) if swept else "",
                f"{latency} there": numbers.quantity(slow) if slow else "",
                "Spread of runs": f"±{numbers.percent(100 * best.sd / best.mean, signed=False)}"
                if best and best.sd
                else "",
            }
        )
    return build(rows, (value, measured, price, "Rank by speed", load, f"{latency} there", "Spread of runs"))


def _winners(findings: Findings, contests: Sequence[Sequence[Contender]]) -> Table:
    rows: list[dict[str, Cell]] = []
    for machines in contests:
        best, top = machines[0], ranking.fastest(machines)
        rows.append(
            {
                "Test": ranking.place(findings, best.contest),
                "Best value": best.variant.label if best.value_rank else "",
                "Its result": ranking.result(best) if best.value_rank else "",
                "Fastest": top.variant.label if top.best else "",
                "Result": ranking.result(top),
            }
        )
    return build(rows, ("Its result", "Result"))
