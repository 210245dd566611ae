"""A reader's inventory of clusters."""

import re
from pathlib import Path
from typing import NamedTuple

from perfadvisory import limits
from perfadvisory.faults import Faults, Place
from perfadvisory.messages import ENOUGH, capped, quote, refusal
from perfadvisory.model import Cluster
from perfadvisory.tables.header import InputTable, read_tables
from perfadvisory.tables.notation import Notation
from perfadvisory.text import TextError


class Range(NamedTuple):
    low: float
    high: float
    whole: bool
    remedy: str


# The site hands both tables to /plan/, so that it reads a pasted inventory by the same rules.
HEADERS = {
    "cluster": "cluster|name|clustername",
    "database": "database|db",
    "version": "version",
    "hardware": "hardware|hardwareid",
    "nodes": "nodes|nodecount",
    "vcpus": "vcpus?|vcpucount",
    "peak cpu": "(peak)?cpu(peak)?(pct|percent)?",
    "scenario": "scenario",
    "price": "(node)?price(pernode)?",
    "new price": "new(node)?price(pernode)?",
}
RANGES = {
    "nodes": Range(1, 1e6, True, "give a whole number of nodes, from 1"),
    "vcpus": Range(1, 1e6, True, "give a whole number of vCPUs, from 1"),
    "peak cpu": Range(1, 100, False, "give a percentage from 1 to 100, such as 65"),
    "price": Range(0, 1e12, False, "give the price of one node, or leave it empty"),
    "new price": Range(0, 1e12, False, "give the price of one new node, or leave it empty"),
}
_SPLIT = "split it, as by database"


def read_inventory(path: Path) -> list[Cluster]:
    """Columns that it does not know are left alone, so an export from elsewhere can be used as it is."""
    if path.stat().st_size > limits.INVENTORY_BYTES:
        found = f"the inventory is larger than {limits.INVENTORY_BYTES // limits.MEGABYTE} MB"
        raise refusal(Place(str(path)), found, _SPLIT)
    faults, clusters = Faults(), dict[str, Cluster]()
    tables = read_tables(path, faults)
    if sum(len(table.lines) for table in tables) > limits.CLUSTERS:
        raise refusal(Place(str(path)), f"the inventory has more than {limits.CLUSTERS:,} clusters", _SPLIT)
    for table in tables:
        _read(table, clusters, faults)
    Faults(capped(faults)).raise_any()
    return list(clusters.values())


def _columns(table: InputTable, faults: Faults) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for header, cells in zip(table.header, table.columns, strict=True):
        plain = re.sub(r"\(.*\)|[^a-z]", "", header.casefold())
        for name in (name for name, pattern in HEADERS.items() if re.fullmatch(pattern, plain)):
            if columns.setdefault(name, cells) is not cells:
                faults.add(table.place, f"two columns give the {name}", "remove or rename one")
    if missing := [name for name in _required("vcpus" in columns) if name not in columns]:
        faults.add(table.place, f"no column for {', '.join(missing)}", f"use the header {','.join(HEADERS)}")
        return {}
    return {
        name: [c.strip("$€£ ") for c in cells] if name in RANGES else cells for name, cells in columns.items()
    }


def _required(server: bool) -> tuple[str, ...]:
    return "cluster", "database", "vcpus" if server else "nodes", "peak cpu"


def _read(table: InputTable, clusters: dict[str, Cluster], faults: Faults) -> None:
    columns = _columns(table, faults)
    notation = Notation([columns[name] for name in RANGES if name in columns], table.separator)
    for index, cells in enumerate(zip(*columns.values(), strict=True)):
        row, place, before = dict(zip(columns, cells, strict=True)), table.at(index), len(faults)
        if before > ENOUGH:
            return
        for name in (name for name in _required(bool(row.get("vcpus"))) if not row.get(name)):
            faults.add(place, f"the {name} cell is empty", "fill it in")
        figures: dict[str, float] = {}
        for name, rule in RANGES.items():
            # Several nodes grow by nodes, whatever their vCPUs.
            if not row.get(name) or (name == "vcpus" and figures.get("nodes", 1) > 1):
                continue
            try:
                figures[name], mark, unit, _ = notation.read(row[name])
            except TextError as error:
                faults.add(place, f"{name} {quote(row[name])} {error.args[0]}", rule.remedy)
                continue
            odd = mark or (unit and (name, unit) != ("peak cpu", "%")) or (rule.whole and figures[name] % 1)
            if odd or not rule.low <= figures[name] <= rule.high:
                faults.add(place, f"{name} is {quote(row[name])}", rule.remedy)
        if row["cluster"] in clusters:
            remedy = "give each cluster one row and its own name"
            faults.add(place, f"{quote(row['cluster'])} is listed twice", remedy)
        if len(faults) == before:
            clusters[row["cluster"]] = Cluster(
                name=row["cluster"],
                database=row["database"],
                nodes=int(figures.get("nodes", 1)),
                cpu_pct=figures["peak cpu"],
                version=row.get("version") or None,
                hardware=row.get("hardware") or None,
                scenario=row.get("scenario") or None,
                price=figures.get("price"),
                vcpus=int(figures.get("vcpus", 0)) or None,
                new_price=figures.get("new price"),
            )
