"""The size command."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from perfadvisory.cli.choices import chosen_pair, unknown
from perfadvisory.cli.console import say
from perfadvisory.cli.options import SiteOption
from perfadvisory.faults import Fault, Faults, InputError

if TYPE_CHECKING:
    from perfadvisory.analysis.routes import Trips
    from perfadvisory.findings.record import Counted, SizingRecord
    from perfadvisory.model import Advisory, Cluster, Variant
    from perfadvisory.reports.section import Section

Form = Literal["text", "csv", "json"]
# The options that each use needs, and those that it also allows.
_USES = {
    "nodes": ({"ID", "nodes", "cpu"}, {"target", "scenario", "variant", "from", "to"}),
    "vcpus": ({"ID", "vcpus", "cpu"}, {"target", "scenario", "variant", "from", "to"}),
    "throughput": ({"ID", "throughput"}, {"target", "scenario", "objective"}),
    "topic": ({"fleet", "topic"}, {"target"}),
    "fleet": ({"fleet"}, {"target", "advisory", "to"}),
}


def size(
    advisory_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="The advisory.")] = None,
    nodes: Annotated[int | None, typer.Option(min=1, max=10**6, metavar="N", help="Nodes today.")] = None,
    vcpus: Annotated[
        int | None, typer.Option(min=1, max=10**6, metavar="N", help="For one server: its vCPUs today.")
    ] = None,
    cpu: Annotated[float | None, typer.Option(min=1, max=100, metavar="PCT", help="Peak CPU today.")] = None,
    target: Annotated[
        float | None,
        typer.Option(min=1, max=100, metavar="PCT", help="CPU to stay within, if not the advisory's."),
    ] = None,
    scenario: Annotated[str | None, typer.Option(metavar="NAME", help="Only this scenario or group.")] = None,
    variant: Annotated[str | None, typer.Option(metavar="NAME", help="Only this variant.")] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="VERSION", help="The release that you run today.")
    ] = None,
    to: Annotated[
        list[str] | None,
        typer.Option(metavar="VERSION", help='The release to move to. For a fleet, also "DATABASE VERSION".'),
    ] = None,
    throughput: Annotated[
        float | None,
        typer.Option(min=0, max=1e18, metavar="X", help="Find the nodes, or the cheapest machine, for it."),
    ] = None,
    objective: Annotated[
        str | None, typer.Option(metavar="TEXT", help='For a choice of hardware: such as "p95 under 5 ms".')
    ] = None,
    fleet: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, metavar="FILE", help="An inventory of clusters."),
    ] = None,
    topic: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --fleet: the change to plan.")
    ] = None,
    advisory: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="With --fleet: a change to plan. Repeat it for several together."),
    ] = None,
    form: Annotated[Form, typer.Option("--format")] = "text",
    site: SiteOption = Path(),
) -> None:
    """Size your own cluster or server, or a fleet of them."""
    if any(figure != figure for figure in (cpu, target, throughput)):
        raise typer.BadParameter("nan is not a number that can be sized")
    options = {
        "ID": advisory_id,
        "nodes": nodes,
        "vcpus": vcpus,
        "cpu": cpu,
        "target": target,
        "scenario": scenario,
        "variant": variant,
        "from": start,
        "to": to,
        "throughput": throughput,
        "objective": objective,
        "fleet": fleet,
        "topic": topic,
        "advisory": advisory,
    }
    given = {name for name, value in options.items() if value is not None}
    if not any(needed <= given <= needed | allowed for needed, allowed in _USES.values()):
        raise typer.BadParameter(
            "give ID with --cpu and one of --nodes and --vcpus, ID with --throughput, "
            "or --fleet with either --topic or any of --advisory and --to"
        )
    if fleet:
        _fleet(site, fleet, topic, list(dict.fromkeys(advisory or ())), to or (), target, form)
        return
    (chosen,) = _read(site, [advisory_id or ""])
    if chosen.study == "hardware":
        _machines(chosen, throughput, target or chosen.target, scenario, objective, form)
    elif throughput is not None:
        if objective or scenario:
            raise typer.BadParameter(
                "with --throughput, --objective and --scenario are for a choice of hardware"
            )
        _throughput(chosen, throughput, form)
    elif cpu:
        ends = [*(to or ()), *filter(None, [variant])]
        if len(ends) > 1:
            raise typer.BadParameter("give one --to or --variant")
        pair = chosen_pair(chosen, start, next(iter(ends), None))
        _cluster(chosen, pair, scenario, vcpus or nodes or 1, "vCPU" if vcpus else "node", cpu, target, form)


def _read(site: Path, named: Sequence[str], *, others: bool = False) -> list["Advisory"]:
    from perfadvisory.site.outline import current_revision
    from perfadvisory.site.validate import survey

    faults, found = Faults(), []
    paths, hardware = survey(site, faults)
    for name in (name for name in named if name not in paths):
        raise unknown("advisory", name, paths)
    for name in paths if others else named:
        with faults.gather():
            found.append(current_revision(paths[name], hardware))
            if name in named and found[-1].status == "withdrawn":
                faults.add(found[-1].place, "this advisory is withdrawn", "plan from another one")
    faults.raise_any()
    return found


def _record(
    advisory: "Advisory", trips: "Trips | None" = None, also: "tuple[Variant, Variant] | None" = None
) -> "SizingRecord":
    from perfadvisory.analysis import analyse
    from perfadvisory.analysis.routes import Trips
    from perfadvisory.site.outline import Outline
    from perfadvisory.wording.record import sizing_record

    trips = trips or Trips(())
    if not isinstance(advisory, Outline):
        return sizing_record(analyse(advisory), trips, also)
    # A seal holds what the pages do, and so not every pair of a long history.
    sealed = advisory.record
    held = {(each.before, each.after) for each in sealed.changes if each.complete}
    lacking = also is not None and (also[0].id, also[1].id) not in held
    if trips.origins:
        skipped = [span for route in sealed.routes if route.change == "unprepared" for span in route.targets]
        lacking = len(held) < len(sealed.changes) or bool(trips.target and trips.target.meets(*skipped))
    if not lacking or not (findings := advisory.findings()):
        return sealed
    own = findings.advisory.variant_by_id
    return sizing_record(findings, trips, also and (own[also[0].id], own[also[1].id]))


def _print(
    form: Form, records: Callable[[], object], csv: Callable[[], str], parts: Callable[[], list["Section"]]
) -> None:
    import orjson

    from perfadvisory.reports import terminal

    if form == "text":
        terminal.show(parts())
    elif form == "csv":
        print(csv(), end="")
    else:
        print(orjson.dumps(records(), option=orjson.OPT_INDENT_2).decode())


def _cluster(
    advisory: "Advisory",
    pair: "tuple[Variant, Variant] | None",
    scenario: str | None,
    size: int,
    unit: "Counted",
    cpu: float,
    target: float | None,
    form: Form,
) -> None:
    from perfadvisory.analysis.matching import named
    from perfadvisory.reports import budget

    record = _record(advisory, also=pair)
    if not record.changes:
        remedy = "size it with --throughput" if advisory.study == "hardware" else "read it with report"
        raise InputError(Fault(advisory.place, "this advisory has no change to size", remedy))
    change, title = record.changes[0], record.title
    if pair or advisory.study == "history":
        before, after = pair or (advisory.baseline, advisory.releases[-1])
        found = [each for each in record.changes if (each.before, each.after) == (before.id, after.id)]
        if not found:
            raise InputError(
                Fault(
                    advisory.place,
                    "its seal lacks this pair, and today's method differs",
                    "revise it, or use report",
                )
            )
        change, title = found[0], f"{title}: from {before.label} to {after.label}"
    options = named(change, scenario) if scenario else change.options
    if scenario and not options:
        raise unknown("scenario or group", scenario, {o.names[0] for o in (*change.groups, *change.options)})
    records, parts = budget.for_cluster(title, change, options, size, unit, cpu, target or record.target)
    if form != "text":
        for sentence in filter(None, [change.warning, *budget.unsized(options)]):
            say(sentence)
    _print(form, lambda: records, lambda: budget.as_csv(records), lambda: parts)


def _throughput(advisory: "Advisory", throughput: float, form: Form) -> None:
    from perfadvisory.reports import budget

    records, parts = budget.for_throughput(_record(advisory), throughput)
    if not records:
        remedy = "use --nodes and --cpu, or an advisory with one"
        raise InputError(Fault(advisory.place, "this advisory has no sweep over nodes", remedy))
    _print(form, lambda: records, lambda: budget.as_csv(records), lambda: parts)


def _machines(
    advisory: "Advisory",
    load: float | None,
    target: float,
    scenario: str | None,
    goal: str | None,
    form: Form,
) -> None:
    from dataclasses import replace

    from perfadvisory.analysis import analyse
    from perfadvisory.analysis.scoping import scope
    from perfadvisory.faults import Place
    from perfadvisory.reports import budget, purchases
    from perfadvisory.site.outline import Outline
    from perfadvisory.store.phrases import parse_objective

    if load is None:
        raise InputError(
            Fault(advisory.place, "a choice of hardware has no change to size", "give --throughput")
        )
    if isinstance(advisory, Outline):
        advisory = advisory.with_results()
    if goal:
        metrics = [each.metric for each in advisory.samples] + [each.metric for each in advisory.traces]
        advisory = replace(advisory, objective=parse_objective(goal, metrics, Place("--objective")))
    findings = scope(analyse(advisory), scenario=scenario)
    if findings is None:
        raise unknown("scenario", scenario or "", [each.id for each in advisory.scenarios])
    records, parts = purchases.for_load(findings, load, target)
    _print(form, lambda: records, lambda: budget.as_csv(records) if records else "", lambda: parts)


def _upgrade(text: str, clusters: Sequence["Cluster"], advisories: Sequence["Advisory"]) -> tuple[str, str]:
    """The database and version that one --to names. A bare version is for the one database that has it."""
    from perfadvisory import versions

    name, _, version = text.replace("=", " ").strip().rpartition(" ")
    databases = {cluster.database.lower(): cluster.database for cluster in clusters}
    if not (spans := versions.widened(version)):
        raise typer.BadParameter(f'"{text}" is no version; give one such as 16, or "PostgreSQL 16"')
    if name.strip():
        if name.strip().lower() not in databases:
            raise unknown("cluster of the database", name.strip(), databases.values())
        return databases[name.strip().lower()], version
    tested = {
        (each.database or "").lower()
        for each in advisories
        if spans[0].meets(*filter(None, map(versions.span, each.versions)))
    }
    meant = [shown for key, shown in databases.items() if len(databases) == 1 or key in tested]
    if len(meant) != 1:
        example = next(iter(meant or databases.values()))
        raise typer.BadParameter(f'say which database moves to {version}, as in --to "{example} {version}"')
    return meant[0], version


def _fleet(
    site: Path,
    path: Path,
    topic: str | None,
    named: Sequence[str],
    to: Sequence[str],
    target: float | None,
    form: Form,
) -> None:
    from collections import Counter, defaultdict

    from perfadvisory import limits
    from perfadvisory.addresses import slug
    from perfadvisory.analysis import fleet
    from perfadvisory.analysis.matching import span_of
    from perfadvisory.analysis.routes import Trips
    from perfadvisory.faults import Place
    from perfadvisory.reports import fleet as report
    from perfadvisory.store.inventory import read_inventory

    clusters = read_inventory(path)
    advisories = _read(site, named, others=bool(to) or not named)
    if topic:
        topics = {slug(name): name for each in advisories for name in each.topics}
        if slug(topic) not in topics:
            raise unknown("topic", topic, topics.values())
        topic = topics[slug(topic)]
    upgrades = [_upgrade(text, clusters, advisories) for text in to]
    choice = fleet.Choice(named, {database.lower(): version for database, version in upgrades})
    if len(choice.versions) < len(upgrades):
        raise typer.BadParameter("give one --to for each database")

    counts, origins = Counter(cluster.database.lower() for cluster in clusters), defaultdict(set)
    for cluster in clusters:
        origins[cluster.database.lower()].add(span_of(cluster.version))
    chosen = [
        (each, database)
        for each in advisories
        if (database := (each.database or "").lower()) in counts and each.status == "published"
        if not topic or topic in each.topics
        if not choice or each.id in named or database in choice.versions
    ]
    if sum(counts[database] for _, database in chosen) > limits.FLEET_PAIRS:
        found = f"its clusters and their advisories make more than {limits.FLEET_PAIRS:,} pairs"
        raise InputError(Fault(Place(str(path)), found, "choose with --advisory or --topic, or split it"))
    goals = {database: span_of(version) for database, version in choice.versions.items()}
    records = [_record(each, Trips(origins[database], goals.get(database))) for each, database in chosen]

    lines = fleet.lines(clusters, records, choice, target)
    totals = fleet.totals(lines, topic or " + ".join([*(f"{d} {v}" for d, v in upgrades), *named]))
    _print(
        form,
        lambda: report.document(lines, totals, together=bool(choice)),
        lambda: report.table(lines, totals),
        lambda: report.sections(lines, totals),
    )
