"""The result files of one advisory, joined and checked as a whole."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from perfadvisory import limits
from perfadvisory.faults import Faults, InputError
from perfadvisory.leniency import asks
from perfadvisory.messages import listed, quote
from perfadvisory.metrics.recognition import display_order
from perfadvisory.metrics.units import Unit, convert, parse_unit
from perfadvisory.model import Facts, Failure, Metric, Sample, Settings, Study, Trace, Variant
from perfadvisory.ordering import grouped, natural
from perfadvisory.tables.columns import Layout
from perfadvisory.tables.completeness import check_complete, check_pairs, check_slips
from perfadvisory.tables.declared import Declared
from perfadvisory.tables.header import InputTable, read_tables
from perfadvisory.tables.layouts import find_layout
from perfadvisory.tables.points import ByMetric, arrange
from perfadvisory.tables.roles import SCENARIO_LABEL
from perfadvisory.tables.rows import no_collection
from perfadvisory.tables.samples import failures, pool, share_units, traces, unify
from perfadvisory.tables.series import Series, SeriesReader, check_variant_count, too_many
from perfadvisory.tables.variants import settle_variants, variant_facts


@dataclass(frozen=True, slots=True)
class Results:
    variants: list[Variant]  # the baseline comes first
    study: Study
    names: set[str]  # of each metric, even where a fault left it without samples
    facts: dict[str, Facts]  # by scenario
    sweeps: dict[str, str | None] = field(default_factory=dict)  # by measured scenario, in display order
    metrics: dict[Metric, None] = field(default_factory=dict)
    samples: list[Sample] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


@no_collection()
def read_results(sources: Sequence[Path | InputTable], declared: Declared, faults: Faults) -> Results:
    """Adds each fault that leaves the rest worth checking to `faults`, and raises the others."""
    known = len(faults)
    series = _read_series(sources, declared, faults)
    # Unless every row was sound, a gap or a missing baseline may only follow from one that was not.
    sound = len(faults) == known
    names = _respell(series, "variant", declared.variants)
    check_variant_count(len(names), declared.at("variants"))
    scenarios = _respell(series, "scenario", declared.scenarios)
    if asks():
        check_slips(series, declared, faults)
    facts = variant_facts(series, declared, faults)
    variants, study = settle_variants(names, facts, declared, faults if sound else Faults())

    by_scenario = defaultdict(list)
    for one in series:
        by_scenario[one.scenario].append(one)
    measured = {one.variant for one in series}
    for name in names if series else ():
        if name not in measured:
            found = f"the variant {quote(name)} has no results"
            faults.add(declared.at("variants", name), found, "add them, or remove the variant")
    compared = [variant.id for variant in variants if variant.id in measured]

    labels = sorted(
        {(one.scenario, fact) for one in series for fact in one.facts if fact[0] == SCENARIO_LABEL}
    )
    named: dict[str, Facts] = {scenario: (fact,) for scenario, fact in labels}
    results = Results(variants, study, {one.metric for one in series if one.rows}, named)
    share_units(series)
    grids = []
    comparisons = 0
    for scenario in filter(by_scenario.__contains__, scenarios):
        filled = [one for one in by_scenario[scenario] if one.rows]
        if not filled:
            found = f"the scenario {quote(scenario)} has only empty cells"
            faults.add(by_scenario[scenario][0].place, found, "add its results, or remove its rows")
            continue
        results.sweeps[scenario], grid = arrange(filled, declared, faults)
        comparisons += sum(map(len, grid.values())) * max(1, len(compared) - 1)
        if comparisons > limits.COMPARISONS:
            raise too_many(filled[0].table.place)
        if sound and not declared.partial:
            check_complete(filled, grid, compared, declared, faults)
        if sound and declared.paired:
            check_pairs(grid, faults)
        grids.append((grid, _metrics(filled, compared[0], declared, faults)))
    steps = _finest(metrics for _, metrics in grids)
    results.metrics.update((metric, None) for _, metrics in grids for metric in metrics)
    for grid, metrics in grids:
        _fill(results, grid, {metric: steps[metric] for metric in metrics}, compared, faults)
    if series and declared.sweep and not any(declared.sweep in one.settings for one in series):
        found = f"the sweep {quote(declared.sweep)} is not a column"
        faults.add(declared.at("sweep"), found, f"use one of {listed(series[0].table.header)}")
    return results


def _read_series(sources: Sequence[Path | InputTable], declared: Declared, faults: Faults) -> list[Series]:
    """Raises InputError if a whole table is unreadable, because checks across files would then mislead."""
    read: list[tuple[InputTable, Layout, list[Series]]] = []
    unreadable = Faults()
    for source in sources:
        with unreadable.gather():
            for table in [source] if isinstance(source, InputTable) else read_tables(source, faults):
                layout = find_layout(table, declared, unreadable)
                read.append((table, layout, list(SeriesReader(table, layout, declared, faults))))
    unreadable.raise_any()
    if len(read) > 1:
        _check_constants(read, declared, faults)
    return [one for _, _, series in read for one in series]


def _check_constants(
    read: list[tuple[InputTable, Layout, list[Series]]], declared: Declared, faults: Faults
) -> None:
    """Rows that differ in a column are not pooled, even if each file has one value in it."""
    constants: dict[tuple[str, str], tuple[str, InputTable]] = {}
    for table, layout, series in read:
        for scenario in {one.scenario.casefold() for one in series}:
            for column in layout.constants:
                cell, other = constants.setdefault((scenario, column.name), (column.cells[0], table))
                if cell != column.cells[0]:
                    line = declared.add(f'{quote(column.heading)} = "setting" or "ignore"', "columns")
                    faults.add(
                        table.place, f"the column {quote(column.heading)} differs from {other.place}", line
                    )


def _respell(series: list[Series], role: str, declared: Iterable[str]) -> list[str]:
    """Give labels that differ only in letter case one spelling. Returns the declared ones, then the rest."""
    written = {getattr(one, role) for one in series}
    # Lower case sorts last, and so wins.
    spelling = {name.casefold(): name for name in (*sorted(written), *declared)}
    if any(spelling[name.casefold()] != name for name in written):
        for one in series:
            setattr(one, role, spelling[getattr(one, role).casefold()])
    return list(dict.fromkeys((*declared, *sorted(spelling.values(), key=natural))))


def _metrics(series: list[Series], baseline: str, declared: Declared, faults: Faults) -> dict[Metric, float]:
    """One scenario's metrics in display order, with their steps. Converts the series to their units."""
    by_name = grouped((one.metric, one) for one in series)
    steps = {}
    for own in by_name.values():
        try:
            metric = unify(own, baseline, declared)
            steps[metric] = min([one.step for one in own if one.step], default=0.0)
        except InputError as error:
            faults.add_new(error.faults)
    ordered = dict(sorted(steps.items(), key=lambda pair: display_order(pair[0])))
    seen: dict[tuple[str, str], Metric] = {}
    for metric in ordered:
        if (twin := seen.setdefault((metric.operation, metric.statistic), metric)) is not metric:
            found = f"{quote(metric.name)} and {quote(twin.name)} are one metric"
            faults.add(by_name[metric.name][0].place, found, "keep one name")
    return ordered


def _finest(scenarios: Iterable[dict[Metric, float]]) -> dict[Metric, float]:
    """The finest step of each metric in any scenario, since a spreadsheet writes 0.250 as 0.25."""
    written = {pair for steps in scenarios for pair in steps.items()}
    units = {metric: parse_unit(metric.unit) or Unit(metric.unit, metric.unit) for metric, _ in written}
    by_name = defaultdict(list)
    for metric, step in written:
        if step:
            by_name[metric.name, units[metric].dimension].append((step, units[metric]))
    return {
        metric: min((convert(*finest, unit) for finest in by_name[metric.name, unit.dimension]), default=0.0)
        for metric, unit in units.items()
    }


def _fill(
    results: Results, grid: ByMetric, steps: dict[Metric, float], variants: list[str], faults: Faults
) -> None:
    for point in sorted({point for points in grid.values() for point in points}, key=_point_order):
        for metric, step in steps.items():
            for side in filter(None, map(grid[metric.name].get(point, {}).get, variants)):
                whole = [one for one in side if one.values and not one.seconds]
                if whole:
                    results.samples.append(pool(whole, point, metric, faults, step))
                if len(whole) < len(side):
                    results.traces.extend(traces(side, point, metric, faults))
                    results.failures.extend(failures(side, point, metric))


def _point_order(point: Settings) -> list[object]:
    return [
        (name, 0, natural(value)) if isinstance(value, str) else (name, value, ()) for name, value in point
    ]
