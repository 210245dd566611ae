"""Computed figures in an author's notes, such as `{change: spare-cpu; read latency avg}`."""

import re
from collections.abc import Iterator

from perfadvisory.faults import Fault, InputError, Place
from perfadvisory.findings import Findings
from perfadvisory.model import Settings
from perfadvisory.wording import numbers, results

FIGURES = (
    "value",
    "before",
    "after",
    "change",
    "interval",
    "verdict",
    "cost ratio",
    "planning ratio",
    "safe cpu",
    "best load",
    "best throughput",
)
# Any other `{words: …}` is a misspelt placeholder; code goes in backticks.
_NAMED = "|".join(FIGURES)
_PLACEHOLDER = re.compile(rf"(?<![{{$])\{{(?:((?:{_NAMED})\b[^{{}}:]*)|([a-z][\w -]*):([^{{}}]*))\}}", re.I)


def fill(text: str, findings: Findings, place: Place) -> str:
    """Plain substitution: what is inserted is never read again."""

    def figure(match: re.Match[str]) -> str:
        name = (match[1] or match[2]).strip().casefold()
        if name not in FIGURES:
            remedy = f"use one of {', '.join(FIGURES)}, or put the braces in backticks"
            raise InputError(Fault(place, f"{match[0]} names no figure", remedy))
        wanted = {_plain(word) for word in (match[3] or "").split(";") if word.strip()}
        offered = [(labels, found[name]) for labels, found in _figures(findings) if found.get(name)]
        matching = [(labels, each) for labels, each in offered if wanted <= set(map(_plain, labels))]
        if len(matching) == 1:
            return matching[0][1]
        examples = [f"{{{name}: {'; '.join(labels)}}}" for labels, _ in (matching or offered)[:2]]
        remedy = f"name one, as in {' or '.join(examples)}" if examples else f"this advisory has no {name}"
        raise InputError(Fault(place, f"{match[0]} matches {len(matching) or 'no'} figures", remedy))

    return _PLACEHOLDER.sub(figure, text)


def _plain(label: str) -> str:
    return re.sub(r"\s*=\s*", "=", " ".join(label.casefold().split()))


def _at(settings: Settings) -> list[str]:
    return [f"{name}={each if isinstance(each, str) else format(each, '.12g')}" for name, each in settings]


def _figures(findings: Findings) -> Iterator[tuple[list[str], dict[str, str]]]:
    """Each set of figures, with the labels that pick it."""
    for sample in findings.advisory.samples:
        labels = [sample.scenario, sample.metric.name, sample.variant, *_at(sample.settings)]
        yield labels, {"value": numbers.quantity(sample)}
    for each in findings.comparisons:
        figures = {
            "before": numbers.quantity(each.baseline),
            "after": numbers.quantity(each.candidate),
            "change": numbers.change(each),
            "interval": numbers.interval(each),
            "verdict": each.verdict or "",
        }
        yield [each.scenario.id, each.metric.name, each.variant.id, *_at(each.settings)], figures
    measured = {(each.scenario.id, each.metric.name, each.variant.id) for each in findings.comparisons}
    for statement in findings.statements:
        key = (statement.scenario.id, statement.metric.name, statement.variant.id)
        if key not in measured:
            yield list(key), {"change": results.stated_change(statement.reported)}
    for cost in findings.costs:
        figures = {"cost ratio": numbers.cost_ratio(cost)} if cost.standing != "other limit" else {}
        if cost.safe_cpu_pct and cost.planning:
            figures["planning ratio"] = numbers.ratio(cost.planning)
            figures["safe cpu"] = numbers.safe_percent(cost.safe_cpu_pct)
        yield [cost.scenario.id, cost.variant.id], figures
    for curve in findings.curves:
        figures = {
            "best load": numbers.load(curve.best.load, curve.sweep),
            "best throughput": numbers.quantity(curve.best.sample),
        }
        yield [curve.scenario.id, curve.metric.name, curve.variant.id, *_at(curve.settings)], figures
