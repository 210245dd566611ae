"""The finding in a few sentences, and how sure it is."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from perfadvisory.analysis import severity
from perfadvisory.analysis.conclusions import costliest
from perfadvisory.analysis.telling import worst_point
from perfadvisory.findings import Breakage, Comparison, Findings, Overall, Result, Statement
from perfadvisory.model import Kind, Source
from perfadvisory.wording import history, names, numbers, ranking, scaling, suites, timeline
from perfadvisory.wording.effects import effect, figures, place

_OWN_FIGURES = "The figures were submitted to this site, and name no other source."


@lru_cache(maxsize=1)  # the page, its card, the lists and the document each ask for it
def headline(findings: Findings) -> str:
    """The finding: its lead, then whatever would mislead by its absence."""
    return " ".join(headline_sentences(findings))


def headline_sentences(findings: Findings) -> list[str]:
    lead = findings.lead
    if lead is None:
        return list(filter(None, [_nothing_compared(findings), timeline.worst_run(findings)]))
    others = list(findings.told[1:])
    sentences = [_lead(findings, lead)]
    if isinstance(lead, Overall):
        own = next((each for each in lead.points if any(each is other for other in others)), None)
        point = own or worst_point(lead)
        sentences.append(suites.worst_test(findings, lead, point) if point else suites.home_of_losses(lead))
        others = [each for each in others if each is not own]
    sentences += (_also(findings, each, previous) for previous, each in pairwise([lead, *others]))
    if findings.worsens and findings.worst and not severity.worsens(findings.worst):
        sentences.append(_unseen_cost(findings))
    steps = history.losses(findings)
    # Where the first and last release do not clearly differ, the steps between them are the news.
    return list(filter(None, [*sentences, steps] if lead.worse or lead.better else [steps, *sentences]))


def _unseen_cost(findings: Findings) -> str:
    """The cost that sets the severity where no result does."""
    cost = costliest(findings)
    if not cost:
        return ""
    at = names.aside(names.where(findings.advisory, cost.scenario, cost.variant))
    return f"Even so, the same load takes more {'nodes' if cost.node_factor > 1 else 'capacity'}{at}."


def _nothing_compared(findings: Findings) -> str:
    advisory = findings.advisory
    if advisory.study == "hardware":
        return ranking.headline(findings)
    if findings.curves:
        return scaling.best(findings, max(findings.curves, key=lambda curve: not curve.still_rising))
    if findings.severity or not advisory.samples:
        return "No test has a result on both sides."
    first = advisory.samples[0]
    scenario = advisory.scenario_by_id[first.scenario]
    clause = f"{names.metric(first.metric)} is {numbers.quantity(first)}"
    return names.placed(names.where(advisory, scenario, None, first.settings), clause)


def _opening(findings: Findings, result: Result) -> str:
    """Where the lead holds. In a history, that starts with the two releases."""
    span = history.span(findings, result)
    at = place(findings, result, variant=not span)
    return names.joined(span, names.within(at) if span else at)


def _lead(findings: Findings, lead: Result) -> str:
    if isinstance(lead, Overall):
        return suites.summary(findings, lead, history.span(findings, lead))
    if lead is findings.worst and isinstance(lead, Comparison) and (quiet := _no_loss(findings, lead)):
        return quiet
    clause = figures(lead)
    old, new = findings.advisory.nodes(lead.scenario, lead.variant)
    if old and new and old != new:
        clause += f", with {numbers.count(new, 'node')} in place of {old:,}"
    sentence = names.placed(_opening(findings, lead), clause)
    own = (each for each in findings.comparisons if each.variant.id == lead.variant.id)
    alike = [each for each in own if each.metric.name == lead.metric.name]
    gains = sum(each.better for each in alike)
    if findings.severity == "none" and gains > 1 and not any(each.worse for each in alike):
        return f"{sentence} Of {len(alike):,} results, {gains:,} are better and none is worse."
    return sentence


def _no_loss(findings: Findings, lead: Comparison) -> str:
    """The headline where the result that sets the severity claims no change, if figures say less."""
    if lead.worse or lead.better or severity.worsens(lead):
        return ""
    own = findings.own(findings.results)
    judged = severity.counted(own)
    if lead.explained_by and (lead.verdict == "inconclusive" or not judged):
        return ""
    if findings.worsens:
        return "" if lead.direction else "Speed does not clearly change."
    if lead.verdict == "inconclusive":
        return _unsettled(findings, lead, judged)
    if findings.severity != "none":
        return ""
    asides = ["minimums and maximums" for each in own if each.worse and each.metric.extreme]
    asides += [each.explained_by for each in own if isinstance(each, Comparison) and each.explained_by]
    aside = f"{names.listing(asides)} aside, " if asides else ""
    limit = numbers.stated_percent(findings.advisory.threshold)
    return names.placed(history.span(findings, lead), f"{aside}no result is worse by {limit} or more")


def _unsettled(findings: Findings, lead: Comparison, judged: list[Result]) -> str:
    threshold, span = findings.advisory.threshold, history.span(findings, lead)
    gains = [each for each in judged if each.verdict == "improvement"]
    if gain := max(gains, key=severity.prominence, default=None):
        elsewhere = names.aside(_unless_said(findings, lead, gain))
        return names.placed(_opening(findings, gain), f"{effect(gain)}, but {effect(lead)}{elsewhere}")
    if not any(severity.may_worsen(each, threshold) for each in judged):
        limit = numbers.stated_percent(threshold)
        return names.placed(
            span, f"the runs rule out a slowdown of more than {limit}, but do not settle a gain"
        )
    if lead.direction == "worse" and severity.size(lead) >= severity.MODERATE:
        return ""
    return names.placed(span, "the runs neither show a slowdown nor rule one out")


def _also(findings: Findings, result: Result, previous: Result) -> str:
    if isinstance(result, Overall):
        return suites.follower(findings, result, previous)
    return names.placed(_unless_said(findings, result, previous), figures(result))


def _unless_said(findings: Findings, result: Result, previous: Result) -> str:
    """Where a result holds, without what the one before it has said."""
    if result.key[:2] == previous.key[:2] and not isinstance(previous, Overall):
        return ""
    return place(findings, result, variant=result.variant.id != previous.variant.id)


def certainty(findings: Findings) -> str:
    """How sure the headline is. A suite's group and a change in stalls have their own say."""
    lead = findings.lead
    if findings.advisory.study == "hardware":
        return ranking.certainty(findings)
    if lead is None:
        why = "There is" if findings.severity else "One variant was measured, so there is"
        return f"{why} no change to judge."
    sentences = list(_certainty(findings, lead))
    for each in findings.told[1:]:
        if isinstance(each, Overall) and each.group:
            sentences.append(f"For {each.scenario.label} it is {numbers.interval(each)}.")
        elif isinstance(each, Comparison) and Kind.STALLED in (each.metric.kind, lead.metric.kind):
            if each.evidence == lead.evidence == "single":
                continue
            sentences += _certainty(findings, each, named=True)
    return " ".join(dict.fromkeys(sentences))


def _certainty(findings: Findings, result: Result, *, named: bool = False) -> Iterator[str]:
    name = names.metric(result.metric)
    it = f"the change in {name}" if named else "the change"
    if isinstance(result, Statement):
        yield "This is the source's own statement. Without the runs behind it, it cannot be tested."
    elif isinstance(result, Breakage):
        yield f"It failed in {numbers.count(len(result.failure.runs), 'run')}, and in none on the other side."
    elif isinstance(result, Overall):
        yield from suites.certainty(result)
    elif result.verdict is None:
        yield "This figure is context, and gets no verdict."
    elif result.p is None and result.evidence == "single":
        sides = "each side" if result.baseline.n == result.candidate.n else "one side"
        yield f"With a single value on {sides}, {it} cannot be tested against noise."
    elif result.p is None:
        yield f"The runs do not vary or are only bounds, so {it} cannot be tested against noise."
    else:
        runs = names.runs(findings.advisory)
        basis = f"From {numbers.runs(result)} {runs if result.baseline.n == result.candidate.n else 'runs'}"
        interval = numbers.interval(result)
        spread = f" is {interval}" if interval else " does not exist, as it starts at 0"
        at = names.aside(place(findings, result)) if result.verdict == "inconclusive" else ""
        yield f"{basis}, the 95% interval for the change in {name}{at}{spread}."
        if result.verdict == "suspected":
            yield "That is likely, but not certain after allowing for the number of comparisons."
        if result.runs_needed:
            yield f"About {result.runs_needed:,} {runs} would settle it."


def contradiction(statement: Statement) -> str:
    """Courteous words for a statement that the measurements do not bear out."""
    figures = names.listing(
        f"{numbers.change(each)} for {names.metric(each.metric)}"
        + (f" at {numbers.settings(each.settings)}" if each.settings else "")
        for each in statement.contradicted_by
    )
    return (
        f'The source sums up the change in {names.metric(statement.metric)} as "{statement.reported.text}". '
        f"The measurements differ from that summary: {figures}. Where they differ, rely on the measurements."
    )


def caveats(findings: Findings) -> list[str]:
    return list(dict.fromkeys(caution.caveat for caution in findings.cautions if caution.caveat))


def credit(source: Source | None) -> str:
    if not source or not (source.publisher or source.authors):
        return "The figures come from the original publication." if source and source.url else _OWN_FIGURES
    by = names.joined(names.listing(source.authors, 10), source.publisher, source.date)
    return f"Figures from {by}. The analysis and the advice are this site's own."
