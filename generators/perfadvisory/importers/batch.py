"""The rows that one import adds, and what it learnt about them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from perfadvisory.escape import csv_cell
from perfadvisory.faults import Faults
from perfadvisory.importers.runs import Run, Tool
from perfadvisory.model import Load

ID_COLUMNS = ("import_workload", "import_run")


class Point(NamedTuple):
    """Where runs are repeats of each other."""

    scenario: str
    variant: str
    settings: tuple[tuple[str, str], ...]


class Entry(NamedTuple):
    point: Point
    rows: list[str]  # the cells run, metric, unit and value, as CSV
    ids: tuple[str, str]
    summary: tuple[float, int] | None = None  # sd and n


class SetUp(NamedTuple):
    load: Load | None
    workload: str = ""
    tool: str = ""


@dataclass(slots=True)
class Batch:
    entries: list[Entry] = field(default_factory=list)
    scenarios: dict[str, SetUp] = field(default_factory=dict)
    metrics: dict[str, dict[str, str]] = field(default_factory=dict)  # those that have to be declared
    versions: dict[str, str] = field(default_factory=dict)  # of the database, by variant
    database: str = ""
    names: set[str] = field(default_factory=set)  # every run label, metric and unit in the rows
    known: Counter[str] = field(default_factory=Counter)  # results that were there already, by file
    warnings: Faults = field(default_factory=Faults)

    def add_run(self, point: Point, label: str, run: Run, tool: Tool, ids: tuple[str, str]) -> None:
        rows = [
            f"{csv_cell(label)},{csv_cell(one.metric)},{csv_cell(one.unit)},{one.value}"
            for one in run.figures
        ]
        self.entries.append(Entry(point, rows, ids))
        self.names.update([label], *(one[:2] for one in run.figures))
        if point.scenario not in self.scenarios:
            self.scenarios[point.scenario] = SetUp(run.load, run.workload, f"{tool.name} {run.tool_version}")
            self.metrics |= {one.metric: {"better": one.better} for one in run.figures if one.better}
        if run.version:
            self.versions.setdefault(point.variant, run.version)
        self.database = self.database or tool.database

    @property
    def settings(self) -> list[str]:
        return sorted({name for entry in self.entries for name, _ in entry.point.settings})

    @property
    def words(self) -> str:
        """All the text in the rows, each piece once."""
        points = {entry.point for entry in self.entries}
        labels = (text for point in points for text in (*point[:2], *map("=".join, point.settings)))
        return "\n".join({*self.names, *labels})

    @property
    def size(self) -> int:
        return sum(len(entry.rows) for entry in self.entries)

    def csv(self, *, ids: bool) -> str:
        """The long layout. The ids are for an advisory, whose settings say to ignore them."""
        names = self.settings
        summaries = any(entry.summary for entry in self.entries)
        header = ["scenario", "variant", *names, "run", "metric", "unit", "value"]
        parts = [",".join(map(csv_cell, [*header, *("sd", "n") * summaries, *ID_COLUMNS * ids])) + "\n"]
        for point, rows, row_ids, summary in self.entries:
            settings = dict(point.settings)
            start = ",".join(map(csv_cell, (*point[:2], *(settings.get(name, "") for name in names)))) + ","
            end = "".join(f",{part}" for part in (*(summary or ("", "")) * summaries, *row_ids * ids)) + "\n"
            parts += start, (end + start).join(rows), end
        return "".join(parts)
