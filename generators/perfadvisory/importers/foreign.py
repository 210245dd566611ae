"""Importing a table: the reader finds its layout, and options take the place of advisory.toml."""

import shlex
from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from perfadvisory import limits
from perfadvisory.faults import Fault, Faults, InputError, Place
from perfadvisory.importers.batch import ID_COLUMNS, Batch, Point, SetUp
from perfadvisory.importers.identity import Workload, digest
from perfadvisory.importers.ledger import Ledger
from perfadvisory.importers.placing import scenario_id
from perfadvisory.importers.request import NO_SETTINGS, Request
from perfadvisory.importers.shaping import chosen_tables, refuse_lost_clock
from perfadvisory.messages import listed, quote, refusal
from perfadvisory.metrics.recognition import MetricError, describe, implied_unit, split_name
from perfadvisory.metrics.units import NONE, parse_unit
from perfadvisory.model import Metric
from perfadvisory.tables.columns import Layout
from perfadvisory.tables.declared import DEFAULT, Declared, spelled
from perfadvisory.tables.header import InputTable
from perfadvisory.tables.layouts import describes_set_up, find_layout
from perfadvisory.tables.long_csv import LongRows
from perfadvisory.tables.points import setting_text
from perfadvisory.tables.roles import NAMELESS, PAIR, SCENARIO_LABEL
from perfadvisory.tables.samples import pool, share_units, traces, unify
from perfadvisory.tables.series import Series, SeriesReader
from perfadvisory.tables.variants import find_baseline, versions_in
from perfadvisory.text import UNREADABLE, key, unreadable


class _Options(Declared):
    name_columns = "name its columns, as in --header 'variant,run,throughput (ops/s)'"

    def add(self, line: str, under: str = "", option: str = "") -> str:
        """Turn a line for advisory.toml into the option that does the same."""
        name, _, value = line.replace('"', "").rpartition(" = ")
        if under == "columns":
            return f"pass --column '{name}={value}'"
        choices = " or ".join(map(shlex.quote, value.split(" or ")))
        return f"pass {option or f'--{name} {choices}'}"


def add_tables(
    path: Path, labels: Mapping[str, str], request: Request, ledger: Ledger, batch: Batch, side: str = ""
) -> None:
    """`side` is the variant of a table that names none."""
    faults = Faults()
    tables = chosen_tables(path, request, faults)
    name, unit = split_name(request.metric)
    options = _Options(
        lambda *_: tables[0].place,
        lone=True,
        baseline=request.baseline,
        variants=request.variants,
        sweep=request.sweep,
        columns=_meanings(tables, request),
        units={name: unit} if unit else {},
        better={name: None} if name else {},
        context=frozenset([NAMELESS] if request.printed and not request.better else []),
        paired=PAIR in request.columns.values(),
    )
    tables, layouts = _with_results(tables, options, request, batch)
    for table, layout in zip(tables, layouts, strict=True):
        refuse_lost_clock(table, layout)
    _split_by_constants(layouts)
    found = [
        [one for one in SeriesReader(table, layout, options, faults) if one.rows]
        for table, layout in zip(tables, layouts, strict=True)
    ]
    faults.raise_any()
    if not any(found):
        raise refusal(tables[0].place, "every cell of results is empty", "import a table with figures")
    for series, prefix in zip(found, _prefixes([table.titles for table in tables], found), strict=True):
        for one in series:
            if side and one.variant == DEFAULT:
                one.variant = side
            _label(one, prefix, labels)
            one.scenario, one.variant = ledger.spelling(one.scenario), ledger.spelling(one.variant)
    metrics = _settle_metrics([one for series in found for one in series], options, request, batch)
    for table, series, layout in zip(tables, found, layouts, strict=True):
        _add(series, layout, metrics, labels, ledger, batch)
        _warn(table, series, layout, request, batch)
        for one in series:
            batch.scenarios.setdefault(one.scenario, SetUp(request.load))
            batch.places.setdefault((one.scenario, one.variant), one.place)
    if options.paired:
        batch.keys["paired"] = True


def _with_results(
    tables: list[InputTable], options: Declared, request: Request, batch: Batch
) -> tuple[list[InputTable], list[Layout]]:
    """A post describes its set-up in tables too. A doubt about one of several says how to leave it out."""
    several = len(tables) > 1 and not request.tables
    numbered = [pair for pair in enumerate(tables, 1) if several and not describes_set_up(pair[1], options)]
    kept = [table for _, table in numbered] or tables
    for table in tables:
        if not any(table is one for one in kept):
            batch.warnings.add(table.place, "this table has no results", "it is left out")
    try:
        return kept, [find_layout(table, options) for table in kept]
    except InputError as error:
        if len(numbered) < 2:
            raise
        each = ", ".join(f"{number} at line {table.place.line}" for number, table in numbered[:20])
        found = f"the file has several tables ({each})"
        remedy = "if only some hold results, choose them with --table N,M"
        raise InputError(Fault(Place(tables[0].place.path, 0), found, remedy), *error.faults) from None


def _meanings(tables: list[InputTable], request: Request) -> dict[str, str]:
    """Where --variants names none of the columns of a legend, it names them all, in order."""
    meanings = {key(heading): meaning for heading, meaning in request.columns.items()}
    legend = [name for name in tables[0].header if name in tables[0].legend]
    if len(legend) == len(request.variants) and not any(spelled(name, legend) for name in request.variants):
        return dict(zip(map(key, legend), request.variants, strict=True)) | meanings
    return meanings


def _warn(table: InputTable, series: list[Series], layout: Layout, request: Request, batch: Batch) -> None:
    chosen = set(map(key, request.where))
    if lost := [c.heading for c in layout.constants if c.cells[0] and not chosen & {c.name, key(c.heading)}]:
        remedy = 'a column with one value is left out, unless --column makes it a metric or a "setting"'
        batch.warnings.add(table.place, f"every row has the same {listed(lost)}", remedy)
    tests = sorted({one.scenario for one in series})
    column = layout.roles.get("scenario")
    if column and tests[1:] and {one.variant for one in series} == {DEFAULT} and versions_in(tests):
        option = shlex.quote(f"{column.heading}=version")
        found = f"nothing is compared, and the tests under {quote(column.heading)} look like versions"
        batch.warnings.add(table.place, found, f"to compare them, pass --column {option}")
    if not request.better and any(one.metric == NAMELESS for one in series):
        remedy = "name the metric with its unit, as in --metric 'elapsed time (s)'"
        batch.warnings.add(table.place, "nothing says what the figures measure", remedy)


def _split_by_constants(layouts: list[Layout]) -> None:
    """A column that is constant in each table of a file, but not across them, is a setting."""
    values = defaultdict(set)
    for layout in layouts:
        for column in layout.constants:
            values[column.name].add(column.cells[0])
    for layout in layouts:
        layout.settings += [column for column in layout.constants if len(values[column.name]) > 1]
        layout.constants = [column for column in layout.constants if len(values[column.name]) == 1]


def _prefixes(titles: list[Sequence[str]], found: list[list[Series]]) -> list[str]:
    """Tables that measure the same points are different set-ups, so each gets scenarios of its own."""
    points = Counter(point for series in found for point in {(_point(one), one.metric) for one in series})
    if max(points.values()) == 1:
        return [""] * len(titles)
    # The nearest title is enough, unless tables share it.
    for depth in range(1, max(map(len, titles)) + 1):
        names = [" ".join(own[-depth:]) for own in titles]
        ids = list(map(scenario_id, names))
        if (all(ids) and len(set(ids)) == len(ids)) or UNREADABLE in "".join(names):
            return names
    return [f"table-{number}" for number in range(1, len(titles) + 1)]


def _label(series: Series, title: str, labels: Mapping[str, str]) -> None:
    if UNREADABLE in title:
        raise unreadable(series.table.place)
    if "variant" in labels:
        if series.variant not in (DEFAULT, labels["variant"]):
            found = f"the table names its own variants, such as {quote(series.variant)}"
            raise refusal(series.place, found, "leave out --variant, or ignore that column with --column")
        series.variant = labels["variant"]
    prefix = title and scenario_id(title)
    parts = labels.get("scenario"), prefix, series.scenario if series.scenario != DEFAULT else ""
    usable = title != prefix and title.isprintable() and len(title) <= limits.LABEL_LENGTH
    if usable and series.scenario == DEFAULT and not parts[0]:
        series.facts = (*series.facts, (SCENARIO_LABEL, title))
        parts = None, "", prefix
    series.scenario = "-".join(filter(None, parts)) or DEFAULT
    if lead := " ".join(filter(None, parts[:2])):
        series.facts = tuple(
            (n, f"{lead} {cell}" if n == SCENARIO_LABEL else cell) for n, cell in series.facts
        )
    series.settings = {name: labels[name] for name in labels if name not in NO_SETTINGS} | series.settings
    if (run := labels.get("run")) and series.seconds:
        series.runs = ["-".join(filter(None, (run, series.runs[0])))] * len(series.runs)
    elif run:
        own = [label or str(number) for number, label in enumerate(series.runs, 1)]
        series.runs = [run] if series.runs == [""] else [f"{run}-{label}" for label in own]


def _settle_metrics(
    series: list[Series], options: Declared, request: Request, batch: Batch
) -> dict[tuple[str, str], Metric]:
    """Convert each metric of a scenario to one unit. --unit and --better fill in only what is missing."""
    share_units(series)
    groups = defaultdict(list)
    for one in series:
        groups[one.scenario, one.metric].append(one)
    baseline = None
    with suppress(InputError):  # it only chooses among units, and may come in a later import
        baseline = find_baseline(sorted({one.variant for one in series}), options)
    metrics, faults = {}, Faults()
    declare = cache(lambda name, written: _declare(name, written, options, request, batch))
    for (scenario, name), group in groups.items():
        try:
            metrics[scenario, name] = unify(group, baseline, declare(name, group[0].unit))
        except InputError as error:
            faults.add_new(error.faults)
    faults.raise_any()
    return metrics


def _declare(name: str, written: str, options: Declared, request: Request, batch: Batch) -> Declared:
    """The options for one metric. What they add to the table goes into advisory.toml too."""
    unit = options.units.get(name) or (request.unit if implied_unit(name) == NONE else "")
    written = written or unit
    keys = {"unit": unit} if written == unit != "" and not parse_unit(unit) else {}
    try:
        describe(name, parse_unit(written) or implied_unit(name))
    except MetricError as error:
        if request.better and (written or error.args[0] == "better"):
            keys["better"] = request.better
    if keys:
        batch.metrics[name] = keys
    return replace(options, units={name: unit}, better={name: request.better if "better" in keys else None})


def _point(series: Series) -> Point:
    settings = ((name, setting_text(value)) for name, value in series.settings.items())
    return Point(series.scenario, series.variant, tuple(sorted(settings)))


def _add(
    series: list[Series],
    layout: Layout,
    metrics: dict[tuple[str, str], Metric],
    labels: Mapping[str, str],
    ledger: Ledger,
    batch: Batch,
) -> None:
    constants = sorted((column.name, column.cells[0]) for column in layout.constants)
    workload = Workload(digest(str(constants))[:8], (), "")
    points = defaultdict(list)
    for one in series:
        points[_point(one)].append(one)
    # The id rests on figures and run labels, so that a table that was saved or sorted again is still known.
    figures = sorted(array("d", sorted(one.values)).tobytes() for one in series)
    runs = " ".join(sorted(set().union(*(one.runs for one in series))))
    run_id = "r" + digest(b"".join([f"{workload} {runs}".encode(), *figures]))
    faults = Faults()
    for point, group in points.items():
        if (point, run_id) in ledger.run_ids:
            batch.known[group[0].place.path] += 1
            continue
        place, others = group[0].place, ledger.workloads.get(point.scenario, {}).values()
        if any(other.digest != workload.digest for other in others):
            found = f"this set-up differs from the one that the scenario {quote(point.scenario)} has"
            if constants:
                found += f", perhaps in {listed(name for name, _ in constants)}"
            raise refusal(place, found, "name another --scenario, or ignore that column with --column")
        taken, measured = ledger.labels.get(point), ledger.metrics[point]
        # A table of other metrics repeats no figure.
        alike = [one for one in group if not measured or one.metric in measured]
        if taken and any("" in taken or "" in one.runs or not taken.isdisjoint(one.runs) for one in alike):
            found = f"{quote(point.variant)} has results here already, and these may be the same runs"
            raise refusal(place, found, "if they are new, label them with --set run=NAME or --pattern")
        by_metric = defaultdict(list)
        for one in group:
            by_metric[metrics[one.scenario, one.metric]].append(one)
        for metric, parts in by_metric.items():
            # These are called for their checks: repeated runs or seconds, and a file that was cut off.
            if whole := [one for one in parts if one.values and not one.seconds]:
                pool(whole, (), metric, faults)
            traces(parts, (), metric, faults)
            for one in parts:
                batch.blocks += _blocks(point, one, metric, (str(workload), run_id))
        ledger.record(point, [run for one in group for run in set(one.runs)], run_id, workload)
        measured.update(one.metric for one in group)
        if "version" in labels:
            batch.versions.setdefault(point.variant, labels["version"])
    faults.raise_any()


def _blocks(point: Point, series: Series, metric: Metric, ids: tuple[str, str]) -> list[LongRows]:
    facts = (*series.facts, (PAIR, series.pair)) if series.pair else series.facts
    more = (*facts, *zip(ID_COLUMNS, ids, strict=True))
    block = LongRows(*point, ((metric.name, metric.unit),), series.runs, (), more=more)
    if series.outcome:
        return [block._replace(values=[series.outcome] * len(series.runs))]
    if not series.seconds:
        values = [f"{mark}{value:.15g}" for mark, value in zip(series.marks, series.values, strict=True)]
        return [block._replace(values=values, summary=series.summary, step=series.step)]
    # On every interval, the ids would double the size of the file.
    first = block._replace(runs=series.runs[:1], values=series.values[:1], seconds=series.seconds[:1])
    rest = first._replace(values=series.values[1:], seconds=series.seconds[1:], more=facts)
    return [first, rest] if rest.values else [first]
