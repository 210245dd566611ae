"""The columns that split a scenario into points, and which of them is its sweep."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Sized

from perfadvisory.faults import Faults
from perfadvisory.messages import listed, quote
from perfadvisory.model import Settings
from perfadvisory.tables.declared import Declared
from perfadvisory.tables.roles import SETTING, SWEEPS
from perfadvisory.tables.series import Series

# The series of one scenario: by metric, then point, then variant.
ByMetric = dict[str, dict[Settings, dict[str, list[Series]]]]


def arrange(series: Sequence[Series], declared: Declared, faults: Faults) -> tuple[str | None, ByMetric]:
    """One scenario's sweep and points. A column with one value is dropped, unless it is the sweep."""
    values = defaultdict(set)
    for one in series:
        for name, value in one.settings.items():
            values[name].add(value)
    sweep = _sweep(series[0], values, declared, faults)
    names = sorted(name for name, own in values.items() if len(own) > 1 or name == sweep)
    grid: ByMetric = {}
    for one in series:
        point: Settings = ()
        for name in names:
            if name in one.settings:
                point += ((name, one.settings[name] if name == sweep else setting_text(one.settings[name])),)
            else:
                found = f"this row has no {quote(name)}, and others of its scenario do"
                faults.add(one.place, found, "fill it in, or give the row a scenario of its own")
        grid.setdefault(one.metric, {}).setdefault(point, {}).setdefault(one.variant, []).append(one)
    return sweep, grid


def _sweep(first: Series, values: Mapping[str, Sized], declared: Declared, faults: Faults) -> str | None:
    scenario = first.scenario
    if own := declared.sweeps.get(scenario):
        if own in values:
            return own
        found = f"the sweep {quote(own)} is not a column of the scenario {quote(scenario)}"
        faults.add(declared.at("scenarios", scenario, "sweep"), found, "add the column, or remove the sweep")
    if declared.sweep in values:
        return declared.sweep
    known = [n for n in SWEEPS if n in values and len(values[n]) > 1 and declared.columns.get(n) != SETTING]
    if len(known) > 1:
        remedy = declared.add(f"sweep = {quote(known[0])}", option=f"--sweep {known[0]}")
        faults.add(first.table.place, f"each of {listed(known)} could be the sweep", remedy)
    return known[0] if known else None


def setting_text(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def describe_point(point: Settings) -> str:
    return ", ".join(
        f"{name} {setting_text(value) if isinstance(value, float) else quote(value)}" for name, value in point
    )
