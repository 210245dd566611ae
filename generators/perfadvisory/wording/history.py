"""Sentences on a release history."""

from perfadvisory.analysis import severity
from perfadvisory.findings import Breakage, Comparison, Findings, Overall, Result, Step
from perfadvisory.wording import effects, names, numbers

MOST_NAMED = 4


def span(findings: Findings, result: Result) -> str:
    """Such as "From 8.0.28 to 8.0.45"; empty for any other kind of study."""
    if findings.advisory.study != "history":
        return ""
    return f"From {findings.advisory.baseline.label} to {result.variant.label}"


def loss(findings: Findings, step: Step) -> str:
    """Such as "−6.4%", or "query 2, +8,519%"."""
    result = step.loss
    assert isinstance(result, Comparison | Overall | Breakage)
    whole = isinstance(result, Overall) and result.group is None
    at = "" if whole else names.within(effects.place(findings, result, variant=False))
    size = effects.effect(result) if isinstance(result, Breakage) else numbers.change(result)
    return names.joined(at, size)


def losses(findings: Findings) -> str:
    """The releases at which it clearly got worse, the gravest if there are many."""
    bad = [(step, step.loss) for step in findings.steps if step.loss]
    if not bad:
        return ""
    # A few percent in one test would crowd out the steps that matter.
    major = [pair for pair in bad if isinstance(pair[1], Overall) or severity.level(pair[1]) != "low"]
    by_weight = sorted(
        major or bad, key=lambda pair: (isinstance(pair[1], Overall), severity.size(pair[1])), reverse=True
    )
    gravest = {
        step.after.id for step, _ in by_weight[: MOST_NAMED if len(bad) <= MOST_NAMED else MOST_NAMED - 1]
    }
    named = [(step, result) for step, result in bad if step.after.id in gravest]
    metrics = ["" if isinstance(result, Breakage) else names.metric(result.metric) for _, result in named]
    shared = metrics[0] if len(set(metrics)) == 1 else ""
    parts = [
        f"{step.after.label} ({f'{metric} ' if metric and not shared else ''}{loss(findings, step)})"
        for (step, _), metric in zip(named, metrics, strict=True)
    ]
    if len(bad) > len(named):
        parts.append(numbers.count(len(bad) - len(named), "other release"))
    return f"{names.capital(shared or 'it')} got worse in {names.listing(parts, MOST_NAMED)}."
