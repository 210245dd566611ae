"""The keys of advisory.toml that point at results: groups, the headline, the floor and the warm-up."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import chain

from perfadvisory.faults import Faults, Place
from perfadvisory.messages import choose, quote, refusal
from perfadvisory.metrics.recognition import metric_name
from perfadvisory.model import Advisory, Headline, Scenario
from perfadvisory.store.schema import AdvisoryFile
from perfadvisory.store.toml import SourceText
from perfadvisory.tables.declared import spelled


def pick(given: str, names: Sequence[str], what: str, place: Place) -> str:
    """The one of `names` that is meant. `what` says what they are."""
    if name := spelled(given, names):
        return name
    raise refusal(place, f"{quote(given)} is not {what}", choose(given, names))


def read_groups(
    patterns: Mapping[str, Sequence[str]], scenarios: Sequence[Scenario], document: SourceText, faults: Faults
) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """A pattern matches a scenario's id or its label, in any letter case."""
    names = {s.id: {s.id.casefold(), s.label.casefold()} for s in scenarios} if patterns else {}
    groups = []
    for group, own in patterns.items():
        place, members = document.at("groups", group), set[str]()
        if any(group.casefold() in known for known in names.values()):
            faults.add(place, f"the group {quote(group)} has a scenario's name", "give it a name of its own")
        for written in own:
            # Brackets are common in the names of tests, and so stand for themselves.
            pattern = written.casefold().replace("[", "[[]")
            matched = {id for id, known in names.items() if any(fnmatchcase(n, pattern) for n in known)}
            if not matched:
                faults.add(place, f"the pattern {quote(written)} matches no scenario", choose(written, names))
            members |= matched
        groups.append((group, tuple(id for id in names if id in members)))
    return tuple(groups)


def read_headline(
    keys: AdvisoryFile, advisory: Advisory, metrics: set[str], document: SourceText, faults: Faults
) -> Headline | None:
    if not keys.headline:
        return None

    def given(role: str, name: str | None, names: list[str], what: str) -> str | None:
        with faults.gather():
            return name and pick(name, names, what, document.at("headline", role))
        return None

    own = keys.headline
    places = [*(scenario.id for scenario in advisory.scenarios), *keys.groups]
    variants = [v.id for v in advisory.variants if advisory.study == "hardware" or v is not advisory.baseline]
    judged = sorted(metrics - advisory.context)
    headline = Headline(
        given("scenario", own.scenario, places, "a scenario or a group"),
        given("metric", own.metric and metric_name(own.metric), judged, "a judged metric"),
        given("variant", own.variant, variants, "a variant other than the baseline"),
    )
    return headline if any(headline) else None


def check_times(advisory: Advisory, document: SourceText, faults: Faults) -> None:
    metrics = chain((one.metric for one in advisory.samples), (one.metric for one in advisory.traces))
    if advisory.floor and not any(metric.seconds for metric in metrics):
        faults.add(document.at("floor"), "there is a floor, and no metric is a time", "remove it")
    if advisory.warmup and not advisory.traces:
        remedy = 'give each run\'s intervals with a column "second", or remove it'
        faults.add(document.at("warmup"), "there is a warm-up, and no timeline to leave it out of", remedy)
    for trace in advisory.traces if advisory.warmup else ():
        if trace.seconds[-1] <= advisory.warmup:
            found = f"the warm-up covers all {trace.seconds[-1]:g} s of the run at {trace.place}"
            faults.add(document.at("warmup"), found, "shorten it, or remove that run")
            break
