"""What the user asks of one import."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from perfadvisory.faults import Place
from perfadvisory.importers.runs import Tool
from perfadvisory.model import Better, Load

NO_SETTINGS = ("variant", "scenario", "run", "version")  # among labels


@dataclass(frozen=True, slots=True)
class Request:
    paths: Sequence[Path]
    pattern: re.Pattern[str] | None = None
    labels: Mapping[str, str] = field(default_factory=dict)  # variant, scenario, run, version or a setting
    variants: Sequence[str] = ()  # of a table's columns, or of hyperfine's commands
    load: Load | None = None
    unit: str = ""
    baseline: str | None = None
    printed: bool = False  # the rows are only printed, so figures need no name yet
    # For logs
    tool: Tool | None = None
    all_metrics: bool | None = None  # None leaves it to the command
    skip_failed: bool = False
    across_workloads: bool = False
    # For tables
    only_tables: bool = False
    tables: Sequence[int] = ()  # counted from 1
    header: Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    where: Mapping[str, str] = field(default_factory=dict)
    metric: str = ""
    better: Better | None = None
    sweep: str | None = None

    @property
    def place(self) -> Place:
        return Place(str(self.paths[0]))
