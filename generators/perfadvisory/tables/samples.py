"""From the series of one metric in one scenario to samples, traces and failures in the baseline's unit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from operator import lt

from perfadvisory.averages import summarise
from perfadvisory.faults import Faults, Place
from perfadvisory.messages import ENOUGH, quote, refusal
from perfadvisory.metrics.recognition import MetricError, describe, implied_unit
from perfadvisory.metrics.units import NONE, PERCENT, Unit, convert, parse_unit
from perfadvisory.model import Failure, Kind, Mark, Metric, Sample, Settings, Trace
from perfadvisory.ordering import grouped, natural
from perfadvisory.tables.declared import Declared
from perfadvisory.tables.roles import NAMELESS
from perfadvisory.tables.series import Series

_UNLABELLED = "this run has no label, and others of its variant do", "label every run"


def share_units(series: list[Series]) -> None:
    """A test that failed on every side has no cell with a unit, but other tests may."""
    if failed := [one for one in series if one.outcome and not one.unit]:
        units = {one.metric: one.unit for one in sorted(series, key=lambda one: one.unit) if one.values}
        for one in failed:
            one.unit = units.get(one.metric, "")


def unify(series: Sequence[Series], baseline: str | None, declared: Declared) -> Metric:
    """Convert the series of one metric to one unit, in place, and say what the metric is."""
    name = series[0].metric
    # A failure says nothing of a unit that stands in the other cells.
    series = [one for one in series if one.values] or series
    first = {one.unit: one for one in reversed(series)}
    faults = Faults()
    units = {written: unit for written, one in first.items() if (unit := _unit(one, declared, faults))}
    faults.raise_any()
    uses: dict[Unit, int] = defaultdict(int)
    for one in [one for one in series if one.variant == baseline] or series:
        uses[units[one.unit]] += len(one.values)
    target = min(uses, key=lambda unit: (-uses[unit], unit.size, unit.symbol))
    for written, unit in units.items():
        if unit.dimension != target.dimension:
            here, there = (f"in {quote(u.symbol)}" if u.symbol else "without a unit" for u in (unit, target))
            found = f"{quote(name)} is {here} here and {there} elsewhere"
            faults.add(
                first[written].place, found, "give it in units that convert, or give each its own name"
            )
    faults.raise_any()

    try:
        metric = describe(name, target, declared.better.get(name), judged=name not in declared.context)
    except MetricError as error:
        raise refusal(series[0].place, *ask_about(name, error, declared)) from None
    if metric.unit != target.symbol:
        target = PERCENT
    for one in series:
        if (unit := units[one.unit]).size != target.size:
            one.values = [convert(value, unit, target) for value in one.values]
            one.step = convert(one.step, unit, target)
            one.summary = one.summary and (convert(one.summary[0], unit, target), one.summary[1])
        if metric.kind is Kind.ERROR_RATE and (most := max(one.values, default=0)) > 100:
            place = one.table.at(one.rows[one.values.index(most)])
            faults.add(place, f"{quote(name)} is over 100%", "give the share of operations that failed")
    faults.raise_any()
    return metric


def ask_about(name: str, error: MetricError, declared: Declared) -> tuple[str, str]:
    """What was found and what would work, for a metric that lacks a unit or a direction."""
    missing, detail = error.args
    table = f"metrics.{quote(name)}"
    if name == NAMELESS and missing == "better":
        example = "elapsed time (s)"
        line = declared.add(f"[metrics.{quote(example)}]", option=f"--metric '{example}'")
        return "nothing says what the figures measure", f"name the metric with its unit: for example, {line}"
    if missing == "unit":
        line = declared.add(f"unit = {quote(detail)}", table)
        return f"{quote(name)} has no unit", f"name it as in {quote(f'{name} ({detail})')}, or {line}"
    line = declared.add('better = "lower" or "higher"', table)
    return (
        f"{quote(name)} {detail}",
        f'{line} (a column that is no result is a "setting" or "ignore" in [columns])',
    )


def _unit(series: Series, declared: Declared, faults: Faults) -> Unit | None:
    stated = declared.units.get(series.metric, "")
    written = series.unit or stated
    if not written:
        return implied_unit(series.metric)
    if unit := parse_unit(written):
        return implied_unit(series.metric) if unit == NONE else unit
    if written.casefold() == stated.casefold():
        return Unit(stated, stated)
    line = declared.add(f"unit = {quote(written)}", f"metrics.{quote(series.metric)}")
    remedy = f"use one such as µs, ms, s, ops/s, % or MiB, or {line}"
    faults.add(series.place, f"{quote(written)} is not a known unit", remedy)
    return None


def pool(
    series: Sequence[Series], settings: Settings, metric: Metric, faults: Faults, step: float = 0
) -> Sample:
    """One sample from the series that hold its runs."""
    if any(one.pair for one in series):
        series = _pair_means(series, metric, faults)
    first = series[0]
    key = first.scenario, settings, first.variant, metric
    if any(one.summary for one in series):
        for one in series[1:]:
            found = f"{_what(one)} already has a row at {first.place}, and a summary cannot be pooled"
            faults.add(one.place, found, "give one row of mean, sd and n, or each run")
        spread, n = first.summary or (0.0, 2)
        return Sample(*key, first.values[0], spread, n, first.marks[0], place=first.place, step=step)

    runs = tuple(run for one in series for run in one.runs) if series[1:] else tuple(first.runs)
    values = [value for one in series for value in one.values] if series[1:] else first.values
    marks = [mark for one in series for mark in one.marks] if series[1:] else first.marks
    if not any(runs):
        for one in series:
            if one.table is not first.table:
                faults.add(
                    one.table.place,
                    f"this table and the one at {first.table.place} have results for the same thing",
                    "add a run column if they are repeats, or a scenario column if they are not",
                )
        # Without labels nothing ties a run to a time or to another metric's run.
        order: Sequence[int] = range(len(runs))
        if any(marks):
            order = sorted(order, key=lambda index: (values[index], marks[index]))
        else:
            values = sorted(values)
    elif (order := _run_order(runs)) == ():
        _refuse_repeats(series, faults)
        order = range(len(runs))
    if not isinstance(order, range):
        runs = tuple([runs[index] for index in order])
        values, marks = [values[index] for index in order], [marks[index] for index in order]

    mean, sd, n = summarise(values)
    mark = _mark(set(marks), first, faults) if any(marks) else ""
    if not metric.kind.counts_errors:
        _check_last_cell(series, faults)
    return Sample(
        *key, mean, sd if n > 1 else None, n, mark, runs, tuple(values), tuple(marks), first.place, step
    )


def _pair_means(series: Sequence[Series], metric: Metric, faults: Faults) -> list[Series]:
    """Each pair as one run, whose value is the mean of its repeats."""
    by_pair = defaultdict(list)
    for one in series:
        by_pair[one.pair].append(replace(one, pair=""))
    means = by_pair.pop("", [])
    for pair, parts in by_pair.items():
        sample, first = pool(parts, (), metric, faults), parts[0]
        run = replace(first, rows=first.rows[:1], runs=[pair], values=[sample.mean], marks=[sample.mark])
        means.append(replace(run, summary=None))
    return means


def traces(series: Sequence[Series], settings: Settings, metric: Metric, faults: Faults) -> list[Trace]:
    """One for each run among the series that has intervals."""
    by_run = grouped((one.pair or one.runs[0], one) for one in series if one.seconds)
    if "" in by_run and len(by_run) > 1:
        faults.add(by_run[""][0].place, *_UNLABELLED)
    return [_trace(by_run[run], run, settings, metric, faults) for run in sorted(by_run, key=natural)]


def _trace(parts: list[Series], run: str, settings: Settings, metric: Metric, faults: Faults) -> Trace:
    first = parts[0]
    seconds, values = tuple(first.seconds), tuple(first.values)
    if parts[1:] or not all(map(lt, seconds, seconds[1:])):
        rows = sorted(
            (second, number, row, value)
            for number, one in enumerate(parts)
            for second, row, value in zip(one.seconds, one.rows, one.values, strict=True)
        )
        if again := next((later for earlier, later in pairwise(rows) if earlier[0] == later[0]), None):
            faults.add(
                parts[again[1]].table.at(again[2]),
                f"{_what(first)} has second {again[0]:g} twice in one run",
                "add a run column that tells the runs apart, or remove the copy",
            )
        seconds, values = tuple(row[0] for row in rows), tuple(row[3] for row in rows)
    return Trace(first.scenario, settings, first.variant, metric, run, seconds, values, first.place)


def failures(series: Sequence[Series], settings: Settings, metric: Metric) -> list[Failure]:
    found = []
    for outcome in sorted({one.outcome for one in series if one.outcome}):
        parts = [one for one in series if one.outcome == outcome]
        pairs = {one.pair for one in parts if one.pair}
        runs = sorted([*pairs, *(run for one in parts if not one.pair for run in one.runs)], key=natural)
        first = parts[0]
        found.append(
            Failure(first.scenario, settings, first.variant, metric, outcome, tuple(runs), first.place)
        )
    return found


@lru_cache(maxsize=16)
def _run_order(runs: tuple[str, ...]) -> Sequence[int]:
    """Positions in natural order: a range if they are in order, and () if a label repeats or is missing."""
    if len(set(runs)) < len(runs) or not all(runs):
        return ()
    if all(map(str.isdecimal, runs)):
        order = sorted(range(len(runs)), key=list(map(int, runs)).__getitem__)
    else:
        order = sorted(range(len(runs)), key=list(map(natural, runs)).__getitem__)
    return range(len(runs)) if order == list(range(len(runs))) else order


def _what(series: Series) -> str:
    return f"{quote(series.metric)} of {quote(series.variant)}"


def _refuse_repeats(series: Sequence[Series], faults: Faults) -> None:
    seen: dict[str, Place] = {}
    for one in series:
        for run, row in zip(one.runs, one.rows, strict=True):
            place = one.table.at(row)
            if len(faults) > 10 * ENOUGH:
                return
            if not run:
                faults.add(place, *_UNLABELLED)
            elif run in seen:
                found = f"run {quote(run)} of {quote(one.variant)} repeats the one at {seen[run]}"
                faults.add(place, found, "remove the copy, or give each run its own number")
            else:
                seen[run] = place


def _mark(marks: set[Mark], series: Series, faults: Faults) -> Mark:
    if {"<", ">"} <= marks:
        found = f"{_what(series)} has both upper and lower bounds, which have no mean"
        faults.add(series.place, found, "give the measured values")
    return "<" if "<" in marks else ">" if ">" in marks else "~"


def _check_last_cell(series: Sequence[Series], faults: Faults) -> None:
    """A file cut inside its last number has whole rows. The sign is a last run that has lost a digit."""
    for one in series:
        table = one.table
        if table.open_ended and one.rows[-1] == len(table.lines) - 1 and len(one.values) > 1:
            last, others = one.values[-1], one.values[:-1]
            if last * 5 < min(others) and table.columns[-1][-1] == f"{last:.0f}":
                faults.add(
                    table.at(one.rows[-1]),
                    "the file ends in a number far below the other runs, so it may be cut off",
                    "restore the rest, or end the line if the number is right",
                )
