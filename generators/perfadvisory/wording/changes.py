"""What changed from one revision to the next, in figures, verdicts and sizing.

It compares documents, because a sealed revision has no findings but those.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from perfadvisory.model import Advisory
from perfadvisory.wording import names, numbers, results

Json = Mapping[str, Any]


class _Fact(NamedTuple):
    subject: str
    text: str
    ratio: float | None = None  # by how far this moves, changes are ranked; None ranks above them all
    relative: bool = True  # 1 means no change


def changes(old: Json, new: Json, labels: Mapping[str, str], statuses: tuple[str, str]) -> list[str]:
    """One sentence for each difference that a reader can see, the largest first."""
    # Labels may be reworded freely, so facts are matched by id and told in the newer words.
    advised = "withdrawn" not in (old["status"], new["status"])
    before, after = (dict(_facts(each, labels, advised)) for each in (old, new))
    before["status"], after["status"] = (_Fact("Status", status) for status in statuses)
    ranked = []
    for key in dict.fromkeys(["status", *after, *before]):
        was, now = before.get(key), after.get(key)
        if was and now and was.text != now.text:
            ranked.append((_distance(was, now), f"{now.subject}: was {was.text}; now {now.text}."))
        elif now and not was:
            ranked.append((_distance(now), f"{now.subject}: added, {now.text}."))
        elif was and not now:
            ranked.append((_distance(was), f"{was.subject}: removed; it was {was.text}."))
    return [sentence for _, sentence in sorted(ranked, key=lambda each: -each[0])]


def labels(advisory: Advisory) -> dict[str, str]:
    """What `changes` calls each variant and scenario."""
    variants = {f"variant {each.id}": each.label for each in advisory.variants}
    return variants | {f"scenario {each.id}": each.label for each in advisory.scenarios}


def advises_otherwise(sealed: Json, today: Json) -> bool:
    """Whether a reader would act differently. Other words, or one more way to size, do not count."""
    then, now = ({_key(each): _plan(each) for each in one["sizing"]} for one in (sealed, today))
    return (
        any(sealed[key] != today[key] for key in ("severity", "provisional"))
        or any(then[key] != now[key] for key in then.keys() & now.keys())
        or bool(then.keys() - now.keys())
        or bool(now and not then)
        or _machines(sealed) != _machines(today)
    )


def _machines(document: Json) -> object:
    ranked = {_key(each): numbers.number(each["capacity"] or 0, 6) for each in document["ranking"]}
    return ranked and (ranked, document["target_cpu_pct"])


def _distance(one: _Fact, other: _Fact | None = None) -> float:
    if one.ratio is None or (other and other.ratio is None):
        return math.inf
    start = other.ratio if other else 1 if one.relative else one.ratio
    return abs(math.log(max(one.ratio, 1e-9) / max(start or 0, 1e-9)))


def _key(each: Json) -> tuple[object, ...]:
    variant = each.get("variant") or each["candidate"]["variant"]
    return each.get("scenario"), tuple(each.get("settings", {}).items()), each.get("metric"), variant


def _plan(cost: Json) -> str:
    if cost["standing"] != "established" or not cost["planning_ratio"]:
        return "no count"
    limit = f", CPU limit {numbers.safe_percent(cost['safe_cpu_pct'])}" if cost["safe_cpu_pct"] else ""
    return f"planned at {numbers.ratio(cost['planning_ratio'])}{limit}"


def _quantity(figure: float, each: Json, mark: str = "") -> str:
    return mark + numbers.with_unit(numbers.number(figure), each.get("unit", ""))


def _verdict(each: Json) -> str:
    change = "" if each["change_pct"] is None else numbers.percent(each["change_pct"])
    ends = ["unbounded" if end is None else numbers.percent(end) for end in each["interval_pct"] or ()]
    verdict = names.UNTESTED if each["verdict"] == "untested" else each["verdict"]
    return names.joined(change, f"interval {' to '.join(ends)}" if ends else "", verdict)


def _facts(document: Json, labels: Mapping[str, str], advised: bool) -> Iterator[tuple[object, _Fact]]:
    severity = document["severity"] or "not rated"
    for name, text in {
        "Severity": f"{severity}, provisional" if document["provisional"] else severity,
        "Method": str(document["method"]),
        "Threshold": numbers.stated_percent(document["threshold_pct"]),
        "CPU target": numbers.stated_percent(document["target_cpu_pct"]),
        "Version": names.listing(document["versions"], 8) or "not stated",
        "Hardware": names.listing(document["hardware"], 8) or "not stated",
        "Pairing of runs": "by label" if document["paired"] else "none",
    }.items():
        yield name, _Fact(name, text)

    counts = {kind: sum(name.startswith(kind) for name in labels) for kind in ("scenario", "variant")}

    def fact(
        name: str, each: Json, text: str, ratio: float | None, relative: bool = True
    ) -> tuple[object, _Fact]:
        scenario, _, _, variant = key = _key(each)
        place = [
            labels.get(f"scenario {scenario}", scenario) if counts["scenario"] > 1 else "",
            labels.get(f"variant {variant}", variant) if counts["variant"] > 2 else "",
            numbers.settings(tuple(each.get("settings", {}).items())),
        ]
        subject = names.capital(name) + names.aside(", ".join(map(str, filter(None, place))))
        return (name, key), _Fact(subject, text, ratio, relative)

    for each in document["overall"]:
        yield fact(f"{each['metric']} over the tests", each, _verdict(each), 1 + each["change_pct"] / 100)
    for each in document["sizing"] if advised else ():
        text = f"cost ratio {numbers.ratio(each['cost_ratio'])}, {_plan(each)}"
        yield fact("sizing", each, text, each["cost_ratio"])
    for each in document["comparisons"]:
        sides = [
            _quantity(side["mean"], each, side["mark"]) for side in (each["baseline"], each["candidate"])
        ]
        ratio = None if each["change_pct"] is None else 1 + each["change_pct"] / 100
        yield fact(each["metric"], each, " to ".join(sides) + names.aside(_verdict(each)), ratio)
    for each in document["failures"]:
        yield fact(f"{each['metric']} of runs without a result", each, each["outcome"], None)
    for each in document["reported"]:
        yield fact(f"reported {each['metric']}", each, each["change"], None)
    for each in document["measurements"]:
        yield fact(each["metric"], each, _quantity(each["mean"], each, each["mark"]), each["mean"], False)
    for each in document["capacities"]:
        text = _quantity(each["throughput"], each) if each["throughput"] else "none"
        name = f"capacity of {labels.get('variant ' + each['variant'], each['variant'])} within the objective"
        yield fact(name, each, text, each["throughput"], False)
    for each in document["ranking"]:
        figures = {"capacity": each["capacity"], "price": each["price"]}
        text = ", ".join(f"{name} {numbers.number(figure)}" for name, figure in figures.items() if figure)
        yield fact("machine", each, text or "no capacity", each["work_per_price"] or each["capacity"], False)


def rewordings(old: Advisory, new: Advisory) -> Iterator[str]:
    """Changes that need no revision, and can still mislead: swapped labels, say."""
    before, after = _words(old), _words(new)
    for name in after:
        if before.get(name, after[name]) != after[name]:
            yield f'{name}: was "{before[name]}"; now "{after[name]}".'
    if old.notes.split() != new.notes.split():
        yield "The notes changed. Read them in the diff."
    then, now = ({each.name: each.digest for each in side.images} for side in (old, new))
    for name in (name for name in then | now if then.get(name) != now.get(name)):
        event = "was added" if name not in then else "changed" if now.get(name) else "was removed"
        yield f"The image {name} {event}. Look at it in the diff."


def _words(advisory: Advisory) -> dict[str, str]:
    source = advisory.source
    return (
        {"Title": advisory.title, "Topics": ", ".join(advisory.topics), "CVEs": ", ".join(advisory.cves)}
        | {"Source": f"{results.credit(source)} {(source and source.url) or ''}".strip()}
        | {f"Variant {each.id}": each.label for each in advisory.variants}
        | {f"Scenario {each.id}": each.label for each in advisory.scenarios}
        | {f"Workload of {each.id}": each.workload or "" for each in advisory.scenarios}
        | {f"Hardware {each.id}": each.name for each in advisory.hardware}
    )
