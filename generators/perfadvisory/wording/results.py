"""Sentences on what was measured or reported, and on how sure it is."""

from perfadvisory.analysis.severity import may_worsen
from perfadvisory.findings import Comparison, Findings, Statement
from perfadvisory.model import Kind, Reported, Source
from perfadvisory.wording import names, numbers, scaling

_OWN_FIGURES = "The figures were submitted to this site, and name no other source."


def stated_size(reported: Reported) -> str:
    """The size of a stated change in the source's own terms: "about 30%", "0 to 17%"."""
    ends = [end for end in (reported.low, reported.high) if end is not None]
    if reported.form == "range":
        low, high = sorted(map(abs, ends))
        return f"{numbers.stated_percent(low)[:-1]} to {numbers.stated_percent(high)}"
    word = "" if reported.form == "exact" else f"{reported.form} "
    return word + numbers.stated_percent(ends[0])


def stated_change(reported: Reported) -> str:
    """A stated change with its sign, for a table: "about +30%", "0% to +17%"."""
    ends = [numbers.stated_percent(e, signed=True) for e in (reported.low, reported.high) if e is not None]
    if reported.form in ("range", "not significant"):
        return " to ".join(ends) or reported.form
    if reported.form in ("under", "over") and ends[0].startswith(numbers.MINUS):
        return f"{stated_size(reported)} lower"  # "under −5%" would read as a larger fall
    return ends[0] if reported.form == "exact" else f"{reported.form} {ends[0]}"


def effect(result: Comparison | Statement) -> str:
    """A clause that claims no more than the verdict allows: "throughput falls by 12.4%"."""
    return _stated(result.reported) if isinstance(result, Statement) else _measured(result)


def _plural(name: str) -> bool:
    return name.endswith("s") and not name.endswith("ss")


def _moves(name: str, kind: Kind, up: bool, size: str, *, sure: bool = True) -> str:
    if kind is Kind.ELAPSED and name == "elapsed time":
        verb = "takes" if sure else "appears to take"
        return f"the same work {verb} {size} {'longer' if up else 'less time'}"
    verb = "rise" if up else "fall"
    ending = "" if _plural(name) else "s"
    return f"{name} {verb + ending if sure else f'appear{ending} to {verb}'} by {size}"


def _stated(reported: Reported) -> str:
    name, ends = names.metric(reported.metric), [e for e in (reported.low, reported.high) if e is not None]
    if not ends:
        return f"the source reports no significant change in {name}"
    if min(ends) < 0 < max(ends) or not any(ends):
        return f"{name} changes by {stated_change(reported)}"
    if reported.metric.kind is Kind.OVERHEAD:
        return f"the {'overhead' if max(ends) > 0 else 'saving'} is {stated_size(reported)}"
    return _moves(name, reported.metric.kind, max(ends) > 0, stated_size(reported))


def _measured(result: Comparison) -> str:
    name, change = names.metric(result.metric), result.change_pct
    up = result.difference > 0
    if result.verdict == "inconclusive":
        return f"the change in {name} is inconclusive"
    if result.verdict == "unchanged" or (result.difference == 0 and result.baseline.mark in ("", "~")):
        return f"there is no change in {name}"
    if result.metric.kind is Kind.ERROR_RATE and result.mark in ("", "~"):
        size = f"{numbers.points(result.difference, signed=False)} points"
    elif change is None:
        verb = "go" if _plural(name) else "goes"
        return (
            f"{name} {verb} from {numbers.quantity(result.baseline)} to {numbers.quantity(result.candidate)}"
        )
    else:
        bound = {"<": "under " if up else "over ", ">": "over " if up else "under ", "~": "about ", "": ""}
        size = bound[result.mark] + numbers.percent(change, signed=False)
    return _moves(name, result.metric.kind, up, size, sure=result.verdict != "suspected")


def place(findings: Findings, result: Comparison | Statement) -> str:
    settings = result.settings if isinstance(result, Comparison) else ()
    return names.where(findings.advisory, result.scenario, result.variant, settings)


def headline(findings: Findings) -> str:
    """The finding, in one sentence."""
    lead = findings.lead
    if lead is None:
        if findings.curves:
            return scaling.best(findings, max(findings.curves, key=lambda curve: not curve.still_rising))
        first = findings.advisory.samples[0]
        scenario = findings.advisory.scenarios[0]
        clause = f"{names.metric(first.metric)} is {numbers.quantity(first)}"
        return names.placed(names.where(findings.advisory, scenario, None, first.settings), clause)
    if isinstance(lead, Comparison):
        if lead.verdict == "inconclusive" and findings.severity == "undetermined":
            gains = (each for each in findings.comparisons if each.verdict == "improvement")
            if gain := next((each for each in gains if not each.metric.extreme), None):
                return names.placed(place(findings, gain), f"{effect(gain)}, but {effect(lead)}")
            if not any(may_worsen(each, findings.advisory.threshold) for each in findings.results):
                limit = numbers.stated_percent(findings.advisory.threshold)
                return f"The runs rule out a slowdown of more than {limit}, but do not settle a gain."
            return "The runs neither show a slowdown nor rule one out."
        if findings.severity == "none" and not lead.better:
            aside = "minimums and maximums aside, " * any(each.worse for each in findings.comparisons)
            limit = numbers.stated_percent(findings.advisory.threshold)
            cost = ", but the same load takes more capacity" * findings.needs_capacity
            return names.placed("", f"{aside}no result is worse by {limit} or more{cost}")
    clause = effect(lead)
    if isinstance(lead, Comparison) and lead.change_pct is not None:
        unit = lead.metric.unit
        before = numbers.quantity(lead.baseline).removesuffix("" if unit == "%" else f" {unit}")
        clause += f", from {before} to {numbers.quantity(lead.candidate)}"
    old, new = (each.nodes or lead.scenario.nodes for each in (findings.advisory.baseline, lead.variant))
    if old and new and old != new:
        clause += f", with {numbers.count(new, 'node')} in place of {old:,}"
    return names.placed(place(findings, lead), clause)


def certainty(findings: Findings) -> str:
    """How sure the headline is."""
    lead = findings.lead
    if lead is None:
        return "One variant was measured, so there is no change to judge."
    if isinstance(lead, Statement):
        return "This is the source's own statement. Without the runs behind it, it cannot be tested."
    if lead.p is None:
        if lead.verdict is None:
            return "This figure is context, and gets no verdict."
        if lead.evidence == "single":
            sides = "each side" if lead.baseline.n == lead.candidate.n else "one side"
            return f"With a single value on {sides}, it cannot be tested against noise."
        return "The runs do not vary or are only bounds, so it cannot be tested against noise."
    basis = f"From {numbers.runs(lead)} runs{' a side' if lead.baseline.n == lead.candidate.n else ''}"
    spread = (
        f" is {numbers.interval(lead)}" if numbers.interval(lead) else " does not exist, as it starts at 0"
    )
    at = names.aside(place(findings, lead)) if lead.verdict == "inconclusive" else ""
    sentences = [f"{basis}, the 95% interval for the change in {names.metric(lead.metric)}{at}{spread}."]
    if lead.verdict == "suspected":
        sentences.append("That is significant alone, but not after allowing for the number of comparisons.")
    if lead.runs_needed:
        sentences.append(f"About {lead.runs_needed:,} runs a side would settle it.")
    return " ".join(sentences)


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
    by = ", ".join(filter(None, [names.listing(source.authors, 10), source.publisher, source.date]))
    return f"Figures from {by}. The analysis and the advice are this site's own."
