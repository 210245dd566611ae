"""What every kind of chart says in the same way."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TypeVar, cast
from urllib.parse import urlsplit

from perfadvisory.analysis.severity import assess
from perfadvisory.charts.description import Chart, Grid, Group, Lines, Meaning, Row, Rows, Series, Symbol
from perfadvisory.charts.palette import DISTINCT
from perfadvisory.findings import Comparison, Findings, Overall, Result
from perfadvisory.model import Advisory, Metric, Sample, Scenario
from perfadvisory.ordering import grouped
from perfadvisory.wording import effects, names, numbers

Item = TypeVar("Item")
Judged = TypeVar("Judged", bound=Result)

MOST_LINES = len(DISTINCT) + 1
_SYMBOLS: tuple[Symbol, ...] = ("circle", "square", "diamond")


def named(kind: str, of: Scenario | str) -> str:
    """A name that is safe in an address, and that no other scenario or metric of any revision can take."""
    own = of if isinstance(of, str) else of.id
    if own == "default":
        return kind
    slug = "-".join(re.findall(r"[a-z0-9]+", own.lower()))[:48]
    if slug != own:
        slug = f"{slug}-{hashlib.sha256(own.encode()).hexdigest()[:8]}".lstrip("-")
    return f"{kind}-{slug}"


def notice(name: str, subject: str, why: str) -> Chart:
    """What stands at the address of a chart that is gone, so that no other chart is taken for it."""
    return Chart(
        name, subject, "This chart is no longer published", why, None, (), "", "", "summary", shown=False
    )


def chart(
    findings: Findings,
    *,
    name: str,
    title: str,
    subtitle: Iterable[str],
    plot: Rows | Lines | Grid,
    note: Iterable[str],
    columns: tuple[str, ...] = ("scenario", "variant", "settings", "metric"),
    section: str = "results",
    scenario: str | None = None,
) -> Chart:
    """An advisory's chart. The subtitle and note are sentences, of which the empty ones are left out."""
    subject, credit = findings.advisory.title, source(findings.advisory)
    above, below = sentences(*subtitle), sentences(*note)
    return Chart(name, subject, title, above, plot, columns, below, credit, section, scenario)


def source(advisory: Advisory) -> str:
    """Who measured, if the advisory says."""
    origin = advisory.source
    if not origin:
        return ""
    return origin.publisher or names.listing(origin.authors, 2) or urlsplit(origin.url or "").hostname or ""


def sentences(*parts: str) -> str:
    return " ".join(part.rstrip(".") + "." for part in parts if part)


def measure(name: str, metric: Metric) -> str:
    """Such as "Latency in µs; lower is better"."""
    return f"{names.capital(name)}{f' in {metric.unit}' if metric.unit else ''}; {metric.better} is better"


def axis_name(name: str, metric: Metric) -> str:
    return names.capital(name) + (f" ({metric.unit})" if metric.unit else "")


def grade(samples: Iterable[Sample]) -> str:
    counts = sorted({sample.n for sample in samples})
    if counts == [1]:
        return f"Single values, {names.UNTESTED}"
    return f"Means of {counts[0]:,}{f' to {counts[-1]:,}' if counts[1:] else ''} runs"


def left_out(shown: int, total: int, noun: str) -> str:
    return f"Shows {shown:,} of {total:,} {noun}; the tables have the rest" if shown < total else ""


def tone(result: Result) -> Meaning:
    """Orange or blue only where the verdict allows a claim."""
    return "worse" if result.worse else "better" if result.better else "unsure"


def lead_of(told: Sequence[Judged]) -> Judged:
    """The result that a headline on these alone would tell."""
    return told[0] if len(told) == 1 else cast(Judged, assess(told).result)


def measured(advisory: Advisory) -> list[Scenario]:
    ids = {sample.scenario for sample in advisory.samples}
    return [scenario for scenario in advisory.scenarios if scenario.id in ids]


def deciding(findings: Findings, compared: Sequence[Comparison]) -> Sequence[Comparison]:
    """Those that the conclusions are for, such as the latest release's; or all, if none is."""
    return findings.own(compared) or compared


def weight(result: Result) -> tuple[bool, bool, float]:
    """What matters most when not everything fits: claimed changes, the largest first."""
    return not result.metric.extreme, tone(result) != "unsure", abs(result.change_pct or 0)


def foremost(items: Sequence[Item], most: int, key: Callable[[Item], tuple[object, ...]]) -> list[Item]:
    """The `most` items with the highest keys, in their own order."""
    if len(items) <= most:
        return list(items)
    ranked = sorted(range(len(items)), key=lambda index: key(items[index]), reverse=True)
    return [items[index] for index in sorted(ranked[:most])]


def firsts(items: Iterable[Item], key: Callable[[Item], object]) -> list[Item]:
    """The first item with each key."""
    return [alike[0] for alike in grouped((key(each), each) for each in items).values()]


def finding(result: Result) -> str:
    return names.capital(effects.effect(result))


def detail(result: Comparison | Overall) -> str:
    spread = numbers.interval(result)
    parts = (f"change {numbers.change(result)}", spread and f"95% interval {spread}", names.verdict(result))
    return "; ".join(filter(None, parts))


def headed(rows: Iterable[tuple[str, Row]]) -> tuple[Group, ...]:
    """Gather neighbours that have the same heading."""
    return tuple(
        Group(heading, tuple(row for _, row in pairs)) for heading, pairs in groupby(rows, lambda p: p[0])
    )


def line_series(labels: Sequence[str], compared: Sequence[Comparison]) -> list[Series]:
    """For two lines that were compared, colours by meaning; otherwise colours that tell lines apart."""
    tones: tuple[Meaning, ...] = ("baseline", *DISTINCT) if compared else (*DISTINCT, "unsure")
    claims = {tone(result) for result in compared} - {"unsure"}
    if len(labels) == 2 and compared and len(claims) < 2:
        tones = ("baseline", claims.pop() if claims else "unsure")
    return [Series(label, tones[index], _SYMBOLS[index % 3]) for index, label in enumerate(labels)]
