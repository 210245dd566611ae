"""Sentences on a choice of machines."""

from collections import defaultdict
from collections.abc import Sequence

from perfadvisory.analysis import ranking
from perfadvisory.findings import Contender, Contest, Findings, Purchase
from perfadvisory.metrics.units import BANDWIDTH, parse_unit
from perfadvisory.model import Kind
from perfadvisory.wording import names, numbers
from perfadvisory.wording.sizing import Advice

MOST_TOLD = 4
MOST_STEPS = 5
SPREADING = "Several machines carry a load only if you can spread it evenly, as over replicas or shards."
_NOUNS = {"q": "queries", "tx": "transactions", "ops": "operations", "req": "requests", "": "operations"}
_SCALES = ((1e15, 1e12, "trillion"), (1e12, 1e9, "billion"), (1e7, 1e6, "million"))


def place(findings: Findings, contest: Contest) -> str:
    """What tells this contest from the others."""
    at = names.where(findings.advisory, contest.scenario, None, contest.settings)
    return names.joined(at, names.metric(contest.metric) if contest.named else "")


def unit(contest: Contest) -> str:
    """Of a capacity."""
    return "runs an hour" if contest.metric.kind is Kind.ELAPSED else contest.metric.unit


def result(machine: Contender) -> str:
    """Its best figure, as measured."""
    if not machine.best:
        return "no result"
    return numbers.quantity(machine.best) + (" or more" if machine.at_least and not machine.best.mark else "")


def rate(amount: float, contest: Contest) -> str:
    return numbers.with_unit(numbers.number(amount), unit(contest))


def money(amount: float, contest: Contest) -> str:
    return f"{numbers.number(amount, 6)} {contest.currency}".strip()


def work_scale(machines: Sequence[Contender]) -> tuple[float, str]:
    """One divisor for all these machines' work, and its words: "million queries per USD"."""
    contest, most = machines[0].contest, max(each.work_per_price or 0 for each in machines)
    found, per = parse_unit(contest.metric.unit), f"per {contest.currency or 'unit of price'}"
    if found and found.dimension == BANDWIDTH:
        return 1e9, f"GB {per}"
    noun = "runs" if contest.metric.kind is Kind.ELAPSED else contest.metric.unit or "units"
    if found and found.counts is not None:
        noun = _NOUNS.get(found.counts, found.counts)
    return next(
        ((by, f"{word} {noun} {per}") for least, by, word in _SCALES if most >= least), (1, f"{noun} {per}")
    )


def work(machine: Contender, among: Sequence[Contender]) -> str:
    divisor, words = work_scale(among)
    return f"{numbers.number((machine.work_per_price or 0) / divisor)} {words}"


def fastest(machines: Sequence[Contender]) -> Contender:
    return min(machines, key=lambda each: each.rank or len(machines) + each.contest.machines)


def leading(findings: Findings) -> list[list[Contender]]:
    """The contests that speak for the advisory: those of whole suites, if it has any."""
    every = ranking.contests(findings.ranking)
    return [each for each in every if each[0].scenario.collective] or every


def headline(findings: Findings) -> str:
    contests = leading(findings)
    decided = [machines for machines in contests if machines[0].best]
    if not decided:
        return _no_result(findings, contests[0] if contests else [])
    first = decided[0]
    if len(first) < first[0].contest.machines:
        return names.placed(place(findings, first[0].contest), standing(first[0], first))
    sentences = [_winners(findings, first)]
    won = defaultdict(list)
    for best, *_ in decided[1:MOST_TOLD]:
        won[best.variant.label, bool(best.value_rank)].append(names.within(place(findings, best.contest)))
    for (label, priced), places in won.items():
        sentences.append(f"For {names.listing(places)}, {label} is the best{' value' if priced else ''}.")
    return " ".join(sentences)


def _no_result(findings: Findings, machines: Sequence[Contender]) -> str:
    whole = not machines or len(machines) == machines[0].contest.machines
    objective = findings.advisory.objective
    if whole:
        return f'No machine meets "{objective.text}".' if objective else "No machine has a result to rank."
    return f"{machines[0].variant.label} has no result{_within(findings)}."


def _within(findings: Findings) -> str:
    objective = findings.advisory.objective
    return f' within "{objective.text}"' if objective else ""


def _best_at(contest: Contest) -> str:
    if contest.metric.kind is Kind.THROUGHPUT:
        return "has the greatest capacity"
    if contest.metric.kind is Kind.ELAPSED:
        return "takes the least time"
    end = "lowest" if contest.metric.better == "lower" else "highest"
    return f"has the {end} {names.metric(contest.metric)}"


def _winners(findings: Findings, machines: Sequence[Contender]) -> str:
    best, top = machines[0], fastest(machines)
    contest, at = best.contest, place(findings, best.contest)
    opening = f"{at}: of" if at else "Of"
    opening += f" {contest.machines:,} machines{_within(findings)},"
    speed = f"{_best_at(contest)}, at {result(top)}"
    if not best.value_rank:
        return f"{opening} {top.variant.label} {speed}."
    value = f"{opening} {best.variant.label} does the most work for the money: {work(best, machines)}"
    worst = machines[contest.priced - 1]
    if worst.work_per_price and worst is not best:
        times = numbers.number((best.work_per_price or 0) / worst.work_per_price, 2)
        value += f", {times} times as much as {worst.variant.label}" if times != "1" else ""
    return f"{value}. {'It also' if top is best else top.variant.label} {speed}."


def standing(machine: Contender, among: Sequence[Contender]) -> str:
    """A clause on where one machine stands."""
    contest = machine.contest
    by = "capacity" if contest.metric.kind is Kind.THROUGHPUT else names.metric(contest.metric)
    clause = (
        f"at {result(machine)}, {machine.variant.label} ranks {machine.rank} of {contest.machines} by {by}"
    )
    if machine.value_rank:
        clause += f", and {machine.value_rank} of {contest.priced} by work for the money"
        clause += f" ({work(machine, among)})"
    return clause


def certainty(findings: Findings) -> str:
    """Whether the runs tell the winners from the machines behind them."""
    machines = next((each for each in leading(findings) if each[0].best), None)
    if not machines:
        return ""
    contest, best = machines[0].contest, machines[0].best
    assert best
    if contest.scenario.collective:
        summed = "total time" if contest.metric.kind is Kind.ELAPSED else "geometric mean"
        return f"The ranking is by the {summed} of the tests, and may differ for any one of them."
    if best.sd is None:
        return "With single values, the order of machines that are close cannot be tested against noise."
    counts = sorted({each.best.n for each in machines if each.best})
    runs = " to ".join(dict.fromkeys(f"{n:,}" for n in (counts[0], counts[-1])))
    rivals = [
        f"{names.listing(close, 3)} may be as {good}"
        for by_value, good in ((True, "good a value"), (False, "fast"))
        if (close := [each.variant.label for each in ranking.close_behind(machines, by_value=by_value)])
    ]
    basis = f"Each figure is the mean of {runs} runs"
    doubts = [f"Within their noise, {'; '.join(rivals)}."] if rivals else []
    if counts[0] == 1:
        doubts.append("A machine with one run cannot be tested against noise.")
    if doubts:
        return " ".join([f"{basis}.", *doubts])
    return f"{basis}, and the lead is beyond their noise." if best.sd else f"{basis}, which do not vary."


def ladder(machines: Sequence[Contender]) -> list[Contender]:
    """The machines that nothing beats, by rising price."""
    return sorted((each for each in machines if each.unbeaten), key=lambda each: each.price or 0)


def advise(findings: Findings) -> Advice:
    """The advice for the first contest, and the winners of any others that differ."""
    decided = [machines for machines in leading(findings) if machines[0].best]
    action, detail = _choice(findings, decided[0] if decided else [])
    others = [
        f"For {names.within(place(findings, best.contest))}, choose {best.variant.label}."
        for best, *_ in decided[1:MOST_TOLD]
        if best.value_rank == 1 and best.variant is not decided[0][0].variant
    ]
    return Advice(action, " ".join([detail, *others]).strip())


def _choice(findings: Findings, machines: Sequence[Contender]) -> Advice:
    if not machines:
        return Advice("Do not choose from these figures.", "Measure lighter loads, or other machines.")
    best, contest = machines[0], machines[0].contest
    if len(machines) < contest.machines:
        if best.beaten_by:
            return Advice(f"Prefer {best.beaten_by.label}.", "It costs no more, and does no worse.")
        if best.unbeaten:
            return Advice("No machine does as well for less.", "")
        return Advice("Compare prices before you choose.", "")
    at = place(findings, contest)
    if not ladder(machines):
        smallest = "the smallest machine that carries your load" if best.capacity else "by your own prices"
        return Advice(
            f"Choose {smallest}.", "The figures have no prices to compare, so they show no best value."
        )
    beaten = sum(each.unbeaten is False for each in machines)
    passed = ""
    if beaten:
        passed = f"Pass over {beaten:,} of the {contest.machines:,}: another costs no more and does no worse."
    if not best.value_rank:
        steps = names.listing((each.variant.label for each in ladder(machines)), MOST_STEPS)
        return Advice(
            "Choose the cheapest machine that is fast enough.", f"By rising price: {steps}. {passed}".strip()
        )
    action = f"For the most work for the money{names.aside(at)}, choose {best.variant.label}."
    if contest.scenario.collective or contest.metric.kind is not Kind.THROUGHPUT:
        faster = [each.variant.label for each in ladder(machines) if (each.rank or 0) < (best.rank or 0)]
        steps = f"For more speed, by rising price: {names.listing(faster, MOST_STEPS)}." if faster else ""
        return Advice(action, f"{steps} {passed}".strip())
    return Advice(action, f"{_steps(findings, best, ladder(machines))} {passed}".strip())


def _steps(findings: Findings, best: Contender, unbeaten: Sequence[Contender]) -> str:
    target = findings.advisory.target

    def limit(machine: Contender) -> str:
        return numbers.with_unit(
            numbers.rough_floor((machine.capacity or 0) * target / 100), unit(best.contest)
        )

    text = f"One carries up to {limit(best)} at {numbers.stated_percent(target)} of its capacity."
    larger = [each for each in unbeaten if (each.capacity or 0) > (best.capacity or 0)]
    if 0 < len(larger) <= MOST_STEPS:
        steps = names.listing((f"{each.variant.label} up to {limit(each)}" for each in larger), MOST_STEPS)
        return f"{text} For more on one machine, the cheapest {'are' if larger[1:] else 'is'} {steps}."
    if larger:
        return f"{text} For more on one machine, {len(larger):,} larger ones reach up to {limit(larger[-1])}."
    return text


def purchase(found: Purchase) -> str:
    """Such as "4 × m6g.2xlarge, at 1.232 USD an hour"."""
    machine = found.machine
    name = machine.variant.label if found.count == 1 else f"{found.count:,} × {machine.variant.label}"
    return name if found.price is None else f"{name}, at {money(found.price, machine.contest)} an hour"


def answer(found: Sequence[Purchase]) -> str:
    """The cheapest single machine, and any cheaper set. static/js/chooser.js says the same."""
    if not found:
        return "No machine meets the objective at any measured load."
    alone, first = ranking.single(found), found[0]
    if alone is None:
        fewest = "fewest machines are" if first.price is None else "cheapest set is"
        return f"No single machine carries it. The {fewest} {purchase(first)}."
    text = f"The {'smallest' if alone.price is None else 'cheapest'} single machine is {purchase(alone)}."
    return text if first is alone else f"{text} The cheapest set is {purchase(first)}."
