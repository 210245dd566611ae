"""Which tests belong together: suites, their groups, and the scenario that stands for each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

from perfadvisory.model import Advisory, Scenario, Settings

LEAST_POINTS = 5
WHOLE = "overall"


class Member(Protocol):
    @property
    def scenario(self) -> Scenario: ...

    @property
    def settings(self) -> Settings: ...


_Fact = TypeVar("_Fact")


class Group(NamedTuple):
    name: str | None  # None for the whole suite
    scenario: Scenario
    members: list[int]
    setting: str | None = None  # the setting of which it is one value


def conditions(scenario: Scenario) -> tuple[str, str]:
    """What the tests of one suite have in common: the hardware and the kind of load."""
    return scenario.hardware.id if scenario.hardware else "", scenario.load or ""


def groups(advisory: Advisory, suite: Sequence[Member]) -> Iterator[Group]:
    """The whole suite, then each named group and each value of a setting that is a part of it."""
    parts: dict[tuple[str, str, str | None], list[int]] = {}
    for name, scenarios in advisory.groups:
        named = set(scenarios)
        parts[name, name, None] = [index for index, each in enumerate(suite) if each.scenario.id in named]
    by_setting: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, each in enumerate(suite):
        for name, value in each.settings:
            if name != each.scenario.sweep:
                by_setting[name][str(value)].append(index)
    for name, values in by_setting.items():
        parts |= {(f"{name}={value}", f"{name} {value}", name): members for value, members in values.items()}

    scenarios_here = list({each.scenario.id: each.scenario for each in suite}.values())
    first = scenarios_here[0]
    ids, labels = _apart(advisory, first)
    whole = first.label if len(scenarios_here) == 1 < len(advisory.scenarios) else "All tests"
    yield Group(None, _collective(WHOLE + ids, whole + labels, scenarios_here), list(range(len(suite))))
    for (name, label, setting), members in parts.items():
        if 1 < len(members) < len(suite):
            scenarios_there = [suite[index].scenario for index in members]
            yield Group(name, _collective(name + ids, label + labels, scenarios_there), members, setting)


def _apart(advisory: Advisory, scenario: Scenario) -> tuple[str, str]:
    """Endings for an id and a label, which tell a suite from those under other conditions."""
    machines, loads = (set(each) for each in zip(*map(conditions, advisory.scenarios), strict=True))
    ids, labels = "", ""
    if len(machines) > 1 and scenario.hardware:
        ids, labels = f"@{scenario.hardware.id}", f" on {scenario.hardware.name}"
    if len(loads) > 1 and scenario.load:
        ids += f"@{scenario.load}"
        labels += " at full load" if scenario.load == "max" else " at fixed load"
    return ids, labels


def _collective(id: str, label: str, scenarios: Sequence[Scenario]) -> Scenario:
    return Scenario(
        id,
        label,
        hardware=scenarios[0].hardware,
        nodes=_shared(each.nodes for each in scenarios),
        workload=_shared(each.workload for each in scenarios),
        load=scenarios[0].load,
        collective=True,
    )


def _shared(facts: Iterable[_Fact]) -> _Fact | None:
    first, *others = set(facts)
    return None if others else first
