"""What to call metrics, places and grades in a sentence."""

import re
from collections.abc import Iterable
from functools import lru_cache

from perfadvisory.findings import Comparison, Evidence, Findings, Result
from perfadvisory.model import Advisory, Kind, Load, Metric, Scenario, Settings, Variant
from perfadvisory.wording import numbers

GRADES: dict[Evidence, str] = {
    "runs": "Repeated runs",
    "summary": "Summary of runs",
    "single": "Single values",
    "reported": "Reported by the source",
}
LOADS: dict[Load | None, str] = {"max": "Full load", "fixed": "Fixed load", None: "Not stated"}
# For readers, in place of the JSON's "untested", which reads as if nothing had been run.
UNTESTED = "noise unknown"
STANDINGS = {
    "unsettled": "not established",
    "lower bound": "only a lower bound",
    "other limit": "CPU is not the limit",
}
_STATISTICS = {"avg": "average", "min": "minimum", "max": "maximum"}


@lru_cache(maxsize=1024)
def capital(text: str) -> str:
    """Start a sentence, leaving names such as "p99" and "iOS" as they are."""
    return text if re.match(r"p\d|[a-z]+[A-Z]", text) else text[:1].upper() + text[1:]


def continued(sentence: str) -> str:
    """One of our own sentences, to follow other words."""
    return sentence[:1].lower() + sentence[1:]


def sentence(text: str) -> str:
    """Somebody's note, ready to have another sentence after it."""
    return f"{text}." if text[-1:].isalnum() else text


def joined(*parts: str | None) -> str:
    """The parts that are not empty."""
    return ", ".join(filter(None, parts))


def listing(items: Iterable[str], most: int = 4) -> str:
    names = list(dict.fromkeys(items))
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


@lru_cache(maxsize=1024)
def operation(measure: Metric) -> str:
    return re.sub(r"\b(?:cpu|[tqr]ps|iops|nopm)\b", lambda found: found[0].upper(), measure.operation)


def statistic(measure: Metric) -> str:
    return _STATISTICS.get(measure.statistic, measure.statistic)


@lru_cache(maxsize=1024)
def metric(measure: Metric) -> str:
    """Such as "average read latency", "p99 latency" or "CPU use"."""
    name = operation(measure)
    if measure.steadiness:
        return f"{name} {measure.statistic}".strip()
    name = "CPU use" if name == "CPU" and measure.kind is Kind.CPU else name
    return f"{statistic(measure)} {name}".strip()


def title(measure: Metric) -> str:
    """The same, for a cell or a heading."""
    return capital(metric(measure))


def where(advisory: Advisory, scenario: Scenario, variant: Variant | None, settings: Settings = ()) -> str:
    """What tells this result from the advisory's others; empty if there are no others."""
    parts = (
        scenario.label if len(advisory.scenarios) > 1 or scenario.collective else "",
        variant.label if variant and len(advisory.variants) > 2 else "",
        numbers.settings(settings),
    )
    return f"At {parts[2]}" if parts[2] and not any(parts[:2]) else ", ".join(filter(None, parts))


def runs(advisory: Advisory) -> str:
    return "pairs" if advisory.paired else "runs a side"


def within(place: str) -> str:
    """A place for the middle of a sentence."""
    return re.sub("^(At |All tests)", lambda found: found[0].lower(), place)


def aside(place: str) -> str:
    """A place in brackets, to follow a clause."""
    return f" ({within(place)})" if place else ""


def placed(place: str, clause: str) -> str:
    """A sentence that starts with the place it speaks of."""
    return f"{place}: {clause}." if place else f"{capital(clause)}."


def verdict(result: Result) -> str:
    """Such as "regression", "suspected, worse" or "within rounding"."""
    if isinstance(result, Comparison) and result.explained_by and result.verdict not in (None, "unchanged"):
        return f"within {result.explained_by}"
    if result.verdict == "untested":
        return f"{result.direction}, {UNTESTED}" if result.direction else UNTESTED
    if result.verdict == "suspected" and result.direction:
        return f"suspected, {result.direction}"
    return result.verdict or "context"


def severity(findings: Findings) -> str:
    if findings.severity is None:
        return "Not rated"
    return capital(findings.severity) + (", provisional" if findings.provisional else "")
