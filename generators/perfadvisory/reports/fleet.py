"""What the size command prints for a fleet, as records and as sections."""

from collections.abc import Iterator, Sequence

from perfadvisory.analysis.fleet import FleetLine, Total
from perfadvisory.analysis.matching import Match
from perfadvisory.reports.blocks import Block, Cell, Section, build
from perfadvisory.reports.budget import Fields, as_csv, plan_record
from perfadvisory.wording import fleet, numbers


def _note(line: FleetLine) -> str:
    notes = fleet.notes(line.stack, line.cluster.scenario)
    if worst := line.plan.worst_case_nodes:
        notes.append(fleet.PHRASES["worst case"].format(numbers.count(worst, line.unit)))
    if line.retired and line.cluster.price is not None and line.cluster.new_price is None:
        listed = any(each.price_ratio for each in line.stack.options)
        notes.append(fleet.PHRASES["list price" if listed else "same price"])
    return "; ".join(notes)


def _warnings(line: FleetLine) -> Iterator[tuple[str, str]]:
    return ((each.record.id, each.change.warning) for each in line.stack.warnings if each.change)


def _advisories(line: FleetLine) -> str:
    return " + ".join(each.record.id for each in line.stack.counted or line.stack.matches)


def _part(each: Match) -> Fields:
    option = each.option
    return {
        "advisory": each.record.id,
        "status": each.status,
        "scenario": option and option.scenario,
        "variant": option and option.variant,
        "planning_ratio": each.planning,
        "version_evidence": option and each.version,
        "hardware_evidence": option and each.hardware,
    }


def line_record(line: FleetLine) -> Fields:
    cluster, planned, server = line.cluster, line.stack, line.unit == "vCPU"
    options = planned.options
    record: Fields = {
        "cluster": cluster.name,
        "database": cluster.database,
        "nodes": cluster.nodes,
        "cpu_pct": cluster.cpu_pct,
        "advisory": _advisories(line) or None,
        "version_match": planned.version == "match",
        "hardware_match": planned.hardware == "match",
        **plan_record(options[0] if len(options) == 1 else None, line.plan, line.unit),
        "nodes_to_add": None if server else line.added,
        "added_cost": line.added_cost,
        "note": _note(line),
        "warning": " ".join(text for _, text in _warnings(line)) or None,
        "in_doubt": line.in_doubt,
        "unaffected": planned.unaffected,
        "version_evidence": planned.version if options else None,
        "hardware_evidence": planned.hardware if options else None,
        "nodes_retired": line.retired,
    }
    return record | {"vcpus": cluster.vcpus, "vcpus_to_add": line.added} if server else record


def document(lines: Sequence[FleetLine], totals: Sequence[Total], *, together: bool) -> Fields:
    """Changes that are made together share a cluster's record, which then lists them."""
    clusters = [line_record(line) for line in lines]
    if together:
        for record, line in zip(clusters, lines, strict=True):
            record["changes"] = [_part(each) for each in line.stack.matches]
    return {"clusters": clusters, "totals": [total._asdict() for total in totals], "assumes": _assumed(lines)}


def _assumed(lines: Sequence[FleetLine]) -> list[str]:
    return [fleet.INDEPENDENT] if any(len(line.stack.options) > 1 for line in lines) else []


def table(lines: Sequence[FleetLine], totals: Sequence[Total]) -> str:
    """CSV, whose first column tells a cluster's row from a total."""
    note = " ".join(_assumed(lines))
    rows = [{"row": "cluster"} | line_record(line) for line in lines]
    return as_csv(rows + [{"row": "total", "note": note} | total._asdict() for total in totals])


def _figure(amount: float | None) -> str:
    return "" if amount is None else f"{amount:,.2f}".removesuffix(".00").replace("-", numbers.MINUS)


def _row(line: FleetLine, priced: bool) -> dict[str, Cell]:
    planned, after, server = line.stack, line.plan.cpu_after_pct, line.unit == "vCPU"
    added = numbers.count(line.added, "vCPU") if server and line.added is not None else _figure(line.added)
    if line.in_doubt and added:
        added = f"≥ {added}" if line.added else "unknown"
    return {
        "Cluster": line.cluster.name,
        "Advisory": _advisories(line),
        "Scenario": " + ".join(each.scenario for each in planned.options),
        "Variant": " + ".join(each.variant for each in planned.options),
        "Version": planned.version if planned.options else "",
        "Hardware": planned.hardware if planned.options else "",
        "Today": numbers.count(line.cluster.vcpus or 0, "vCPU") if server else _figure(line.cluster.nodes),
        "CPU after": numbers.percent(after, signed=False) if after else "",
        "Add": added,
        "Retire": _figure(line.retired or None),
        "Cost": _figure(line.added_cost) if priced and (line.added or not line.in_doubt) else "",
        "Note": _note(line),
    }


def _sum(total: Total, priced: bool) -> dict[str, Cell]:
    counted = total.clusters > total.clusters_without_count + total.clusters_unaffected
    return {
        "Change": total.change,
        "Clusters": _figure(total.clusters),
        "Not affected": _figure(total.clusters_unaffected or None),
        "Without a count": _figure(total.clusters_without_count),
        "Only a minimum": _figure(total.clusters_at_minimum or None),
        "No match": _figure(total.clusters_unmatched - total.clusters_not_stated or None),
        "Not stated": _figure(total.clusters_not_stated or None),
        "Nodes to add": _figure(total.nodes_to_add) or "unknown",
        "For the change": _figure(total.nodes_for_change) if counted else "",
        "Already short": _figure(total.nodes_already_short) if counted else "",
        "To retire": _figure(total.nodes_retired or None),
        "vCPUs to add": _figure(total.vcpus_to_add or None),
        "Cost": _figure(total.added_cost) if priced else "",
    }


def sections(lines: Sequence[FleetLine], totals: Sequence[Total]) -> list[Section]:
    priced = any(line.cluster.price is not None for line in lines)
    warnings = [
        f"{name}: {text}" for name, text in dict.fromkeys(w for line in lines for w in _warnings(line))
    ]
    rows, sums = [_row(line, priced) for line in lines], [_sum(total, priced) for total in totals]
    apart = ["Each total is for one change; do not add them up."] if len(totals) > 1 else []
    closing: list[Block] = [build(sums, list(sums[0])[1:])] if sums else []
    return [
        *([Section("What gets worse", 2, [warnings])] if warnings else []),
        Section("Clusters", 2, [build(rows, ("Today", "CPU after", "Add", "Retire", "Cost"))]),
        Section("Totals", 2, [*closing, " ".join([*apart, *_assumed(lines), fleet.CAVEAT])]),
    ]
