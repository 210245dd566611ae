"""An advisory folder: what advisory.toml describes, joined with the results beside it."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from perfadvisory import limits
from perfadvisory.faults import Faults, InputError, Place
from perfadvisory.leniency import asks
from perfadvisory.messages import choose, listed, quote, refusal
from perfadvisory.metrics.recognition import metric_name, split_name
from perfadvisory.model import (
    DEFAULT_TARGET,
    Advisory,
    Hardware,
    Kind,
    Metric,
    Revision,
    Scenario,
    Source,
    Variant,
)
from perfadvisory.store.advisory import bare_advisory, bare_scenario
from perfadvisory.store.folders import check_contents, frozen_folders, result_files
from perfadvisory.store.images import read_images
from perfadvisory.store.locations import NOTES_FILE, SETTINGS_FILE, machine_file
from perfadvisory.store.phrases import parse_objective
from perfadvisory.store.reported import read_reported
from perfadvisory.store.schema import AdvisoryFile, ScenarioKeys, SetUpKeys, SourceKeys, seconds
from perfadvisory.store.selections import check_times, read_groups, read_headline
from perfadvisory.store.toml import SourceText, read_toml, validate
from perfadvisory.tables.declared import DEFAULT, Declared
from perfadvisory.tables.header import InputTable
from perfadvisory.tables.joining import Results, read_results
from perfadvisory.tables.roles import PAIR
from perfadvisory.text import CONTROL, UNREADABLE, key, read_sure_text, unreadable


def read_folder(
    folder: Path,
    id: str,
    hardware: Mapping[str, Hardware] | None,
    faults: Faults,
    options: Mapping[str, Any] | None = None,
) -> Advisory:
    """The advisory in a folder. It is valid only if nothing was added to `faults`."""
    files = result_files(folder)
    notes = ""
    with faults.gather():
        notes = _notes(folder / NOTES_FILE)
    images = read_images(folder, faults)
    keys, document = _keys(folder, files, faults)
    keys = with_options(keys, options or {}, document, faults)
    return replace(describe_results(id, keys, document, files, hardware, faults), notes=notes, images=images)


def unfinished(folder: Path) -> bool:
    """Whether this is a first draft that has results and holds no secret. Its faults need stop no build."""
    faults = Faults()
    check_contents(folder, faults)
    if faults or not result_files(folder) or frozen_folders(folder):
        return False
    with faults.gather():
        return read_toml(folder / SETTINGS_FILE, AdvisoryFile, faults)[0].draft and not faults
    return False


def with_options(
    keys: AdvisoryFile, options: Mapping[str, Any], document: SourceText, faults: Faults
) -> AdvisoryFile:
    """An option takes the place of its key, in every scenario too. A table adds to the one that is there."""
    if not options:
        return keys
    data = {"title": keys.title, "database": keys.database} | deepcopy(dict(options))
    valid = validate(data, AdvisoryFile, SourceText(document.path, ""), faults)
    given = {name: getattr(valid, name) for name in options.keys() & AdvisoryFile.model_fields}
    tables = {name: getattr(keys, name) | own for name, own in given.items() if isinstance(own, dict)}
    keys = keys.model_copy(update=given | tables)
    shared = {name: given[name] for name in given.keys() & SetUpKeys.model_fields - tables.keys()}
    scenarios = {name: own.model_copy(update=shared) for name, own in keys.scenarios.items()}
    return keys.model_copy(update={"scenarios": scenarios})


def describe_results(
    id: str,
    keys: AdvisoryFile,
    document: SourceText,
    sources: Sequence[Path | InputTable],
    hardware: Mapping[str, Hardware] | None,
    faults: Faults,
    *,
    lone: bool = False,
) -> Advisory:
    machines = _machines(keys, document, hardware, faults)
    declared = replace(_declared(keys, document, machines, faults), lone=lone, machines=hardware or {})
    revisions = _revisions(keys, document, faults)
    if not sources and not keys.reported and not faults:
        raise refusal(
            document.at(), "the advisory has no results", "add a CSV file, or a [[reported]] change"
        )

    results = read_results(sources, declared, faults)
    names = list(dict.fromkeys((*keys.scenarios, *results.sweeps))) or [DEFAULT]
    scenarios = tuple(_scenario(name, keys, results, machines) for name in names)
    reported = read_reported(keys.reported, names, results, declared, faults)
    metric_names = results.names | {metric_name(entry.metric) for entry in keys.reported}
    for metric in {trace.metric for trace in results.traces if trace.metric.kind is Kind.THROUGHPUT}:
        metric_names |= {f"{metric.name} p5", Kind.STALLED.value}
    _check_used(keys, document, results, metric_names, faults)
    objective = None
    if keys.sizing and keys.sizing.objective and results.names == {m.name for m in results.metrics}:
        with faults.gather():
            place = document.at("sizing", "objective")
            objective = parse_objective(keys.sizing.objective, results.metrics, place)
    metrics = [*results.metrics, *(one.metric for one in reported)]

    advisory = replace(
        bare_advisory(id, keys.title, results, scenarios, declared),
        database=keys.database,
        reported=tuple(reported),
        version=keys.version,
        topics=_once(keys.topics),
        cves=_once(keys.cves),
        draft=keys.draft,
        threshold=float(keys.threshold),
        target=float(keys.sizing.target) if keys.sizing else DEFAULT_TARGET,
        sizing_metric=_sizing_metric(keys, document, metrics, results, faults),
        objective=objective,
        source=_source(keys),
        revisions=revisions,
        floor=seconds(keys.floor) if keys.floor else 0.0,
        warmup=seconds(keys.warmup) if keys.warmup else 0.0,
        groups=read_groups(keys.groups, scenarios, document, faults),
        context=declared.context,
        affects=keys.affects,
    )
    _check_both_sides(advisory, document, faults)
    if not faults:
        check_times(advisory, document, faults)
    return replace(advisory, headline=read_headline(keys, advisory, metric_names, document, faults))


def _check_used(
    keys: AdvisoryFile, document: SourceText, results: Results, metrics: set[str], faults: Faults
) -> None:
    """A declared scenario without results is the mark of a lost file, and such a metric of a typing slip."""
    stated = {(entry.scenario or "").casefold() for entry in keys.reported}
    for name in keys.scenarios:
        if name not in results.sweeps and not stated & {name.casefold(), ""}:
            found = f"the scenario {quote(name)} has no results"
            faults.add(document.at("scenarios", name), found, "add them, or remove the scenario")
    for written in keys.metrics:
        if metric_name(written) not in metrics:
            found = f"the metric {quote(written)} has no results"
            faults.add(document.at("metrics", written), found, choose(written, sorted(metrics)))


def _sizing_metric(
    keys: AdvisoryFile, document: SourceText, metrics: list[Metric], results: Results, faults: Faults
) -> str | None:
    if not keys.sizing or not keys.sizing.metric:
        return None
    name = metric_name(keys.sizing.metric)
    usable = dict.fromkeys(metric.name for metric in metrics if metric.kind.traits.sizes_at)
    faulty = results.names - {metric.name for metric in metrics}
    if name not in usable and name not in faulty:
        found = f"{quote(keys.sizing.metric)} is not a metric that sizing can use"
        faults.add(document.at("sizing", "metric"), found, choose(name, usable))
    return name


def _keys(folder: Path, files: list[Path], faults: Faults) -> tuple[AdvisoryFile, SourceText]:
    path = folder / SETTINGS_FILE
    try:
        if not path.exists():
            raise refusal(
                Place(str(path)), "the file is missing", "add it, with at least a title and a database"
            )
        return read_toml(path, AdvisoryFile, faults)
    except InputError:
        # Still report the faults in the results that no line of advisory.toml could have mended.
        found = Faults()
        with found.gather():
            read_results(files, Declared(lambda *_: Place(str(path))), found)
        faults += (fault for fault in found if SETTINGS_FILE not in fault.remedy)
        raise


def _notes(path: Path) -> str:
    text = read_sure_text(path, limits.TEXT_BYTES) if path.exists() else ""
    if match := CONTROL.search(text):
        place = Place(str(path), text.count("\n", 0, match.start()) + 1)
        raise refusal(place, f"the notes have the control character U+{ord(match[0]):04X}", "remove it")
    if UNREADABLE in text and asks():
        raise unreadable(Place(str(path), text.count("\n", 0, text.index(UNREADABLE)) + 1))
    return text


def _declared(
    keys: AdvisoryFile, document: SourceText, machines: Mapping[str | None, Hardware], faults: Faults
) -> Declared:
    for table, names in (("variants", keys.variants), ("scenarios", keys.scenarios)):
        for name in set(names) - set(_once(names)):
            found = f"{quote(name)} differs from another name only in letter case"
            faults.add(document.at(table, name), found, "give it a name of its own")
    metrics = {split_name(name, unit_known=True): own for name, own in keys.metrics.items()}
    return Declared(
        at=document.at,
        baseline=keys.baseline,
        variants=_once(keys.variants),
        scenarios=_once(keys.scenarios),
        sweep=keys.sweep and split_name(keys.sweep)[0],
        sweeps={name: split_name(own.sweep)[0] for name, own in keys.scenarios.items() if own.sweep},
        columns={key(heading): meaning for heading, meaning in keys.columns.items()},
        units={name: own.unit or unit for (name, unit), own in metrics.items()},
        better={name: own.better for (name, _), own in metrics.items()},
        context=frozenset(name for (name, _), own in metrics.items() if own.context),
        paired=keys.paired or PAIR in keys.columns.values(),
        partial=keys.partial,
        version=keys.version,
        hardware=machines.get(keys.hardware),
        currency=keys.currency or "",
        described={
            name: Variant(name, own.label or name, own.version, machines.get(own.hardware), own.nodes)
            for name, own in keys.variants.items()
        },
    )


def _once(names: Iterable[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(name.casefold(), name)
    return tuple(first.values())


def _machines(
    keys: AdvisoryFile, document: SourceText, known: Mapping[str, Hardware] | None, faults: Faults
) -> dict[str | None, Hardware]:
    """The hardware that the advisory names, by id."""
    named: list[tuple[tuple[str, ...], str | None]] = [((), keys.hardware)]
    named += [(("scenarios", name), own.hardware) for name, own in keys.scenarios.items()]
    named += [(("variants", name), own.hardware) for name, own in keys.variants.items()]
    machines: dict[str | None, Hardware] = {}
    for table, id in named:
        if id:
            machines[id] = (known or {}).get(id) or Hardware(id, id)
            if known is not None and id not in known:
                add = f"describe it in {quote(machine_file(id))}"
                remedy = f"{add}, or {choose(id, known)}" if known else add
                faults.add(document.at(*table, "hardware"), f"the hardware {quote(id)} is unknown", remedy)
    return machines


def _revisions(keys: AdvisoryFile, document: SourceText, faults: Faults) -> tuple[Revision, ...]:
    for index, (earlier, later) in enumerate(pairwise(keys.revisions), 1):
        if later.date < earlier.date:
            found = f"revision {index + 1} is dated before revision {index}"
            faults.add(document.at("revisions", index, "date"), found, "list the oldest revision first")
    return tuple(Revision(entry.date, entry.note, entry.withdrawn) for entry in keys.revisions)


def _source(keys: AdvisoryFile) -> Source | None:
    own = keys.source or SourceKeys()
    source = Source(own.publisher, tuple(own.authors), own.date, own.url)
    return None if source == Source() else source


def _scenario(
    name: str, keys: AdvisoryFile, results: Results, machines: Mapping[str | None, Hardware]
) -> Scenario:
    own: ScenarioKeys | AdvisoryFile = keys.scenarios.get(name, keys)
    bare = bare_scenario(name, results, own.load or keys.load)
    return replace(
        bare,
        label=getattr(own, "label", None) or bare.label,
        hardware=machines.get(own.hardware or keys.hardware),
        nodes=own.nodes or keys.nodes,
        workload=own.workload or keys.workload,
        details=tuple((keys.details | own.details).items()),
    )


def _check_both_sides(advisory: Advisory, document: SourceText, faults: Faults) -> None:
    """A cost ratio would be wrong if only one side's nodes or hardware were known."""
    for fact in ("nodes", "hardware"):
        lacking = [variant.id for variant in advisory.variants if getattr(variant, fact) is None]
        stated = [variant.id for variant in advisory.variants if variant.id not in lacking]
        if lacking and stated and any(getattr(scenario, fact) is None for scenario in advisory.scenarios):
            found = f"{quote(stated[0])} states its {fact}, and {listed(lacking)} has none to compare with"
            faults.add(
                document.at("variants", stated[0], fact), found, f"set {fact} for each variant, or at the top"
            )
