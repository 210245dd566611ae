"""What an advisory holds so far, as its own result files tell it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from perfadvisory import escape
from perfadvisory.faults import Faults
from perfadvisory.importers.batch import ID_COLUMNS, Point
from perfadvisory.importers.identity import Workload
from perfadvisory.store.folders import result_files
from perfadvisory.tables.header import InputTable, read_tables
from perfadvisory.tables.roles import OWN_NAMES, ROLES, ROW_COUNT, SETTING
from perfadvisory.text import key

_NOT_SETTINGS = set(map(key, (*OWN_NAMES, *ID_COLUMNS, ROW_COUNT)))


@dataclass(slots=True)
class Ledger:
    workloads: dict[str, dict[str, Workload]] = field(default_factory=dict)  # by scenario, then variant
    labels: dict[Point, set[str]] = field(default_factory=lambda: defaultdict(set))
    metrics: dict[Point, set[str]] = field(default_factory=lambda: defaultdict(set))
    run_ids: dict[tuple[Point, str], str] = field(default_factory=dict)  # with the run's label
    stored: dict[str, list[Point]] = field(default_factory=dict)  # the points of each run id in the files
    with_cpu: set[tuple[Point, str]] = field(default_factory=set)  # runs, by their labels
    spellings: dict[str, str] = field(default_factory=dict)
    # About the files that were not imported: their run labels, and whether one names no scenario.
    reserved: set[str] = field(default_factory=set)
    unnamed_scenario: bool = False
    empty: bool = True

    def record(self, point: Point, labels: list[str], run_id: str, workload: Workload | None) -> None:
        self.spelling(point.scenario)
        self.spelling(point.variant)
        self.labels[point].update(labels)
        self.run_ids[point, run_id] = labels[0] if labels else ""
        if workload:
            self.workloads.setdefault(point.scenario, {}).setdefault(point.variant, workload)

    def spelling(self, name: str) -> str:
        """The first spelling of a scenario or variant. The reader takes no notice of letter case."""
        return self.spellings.setdefault(name.casefold(), name)

    def free_label(self, point: Point, wanted: str) -> str:
        taken = self.labels[point]
        label, number = wanted, len(taken)
        while not label or label in taken or label in self.reserved:
            label = str(number := number + 1)
        return label


def read_ledger(folder: Path, meanings: Mapping[str, str]) -> Ledger:
    """`meanings` are the [columns] of its advisory.toml."""
    ledger, faults = Ledger(), Faults()
    for path in result_files(folder):
        ledger.empty = False
        for table in read_tables(path, faults):
            _enter(table, ledger, meanings)
    faults.raise_any()
    return ledger


def _enter(table: InputTable, ledger: Ledger, meanings: Mapping[str, str]) -> None:
    columns = dict(zip(table.header, table.columns, strict=True))
    if not {"scenario", "variant", "run", "metric", *ID_COLUMNS} <= columns.keys():
        ledger.reserved.update(*(cells for name, cells in columns.items() if key(name) in ROLES["run"]))
        ledger.unnamed_scenario |= not any(key(name) in ROLES["scenario"] for name in columns)
        return
    settings = sorted(
        name for name in columns if key(name) not in _NOT_SETTINGS or meanings.get(name) == SETTING
    )
    keys = zip(*(columns[name] for name in (*ID_COLUMNS, "scenario", "variant", *settings)), strict=True)
    imported = defaultdict(list)
    for cells, label, metric in zip(keys, columns["run"], columns["metric"], strict=True):
        if cells[1]:  # progress lines have no id
            imported[cells].append((label, metric))
    for cells, rows in imported.items():
        workload, run_id, scenario, variant, *values = map(escape.from_spreadsheet, cells)
        own = tuple(pair for pair in zip(settings, values, strict=True) if pair[1])
        point = Point(scenario, variant, own)
        ledger.record(point, [label for label, _ in rows], run_id, Workload.parse(workload))
        ledger.metrics[point].update(metric for _, metric in rows)
        ledger.stored.setdefault(run_id, []).append(point)
        ledger.with_cpu.update((point, label) for label, metric in rows if metric == "cpu")
