"""The rows that one import adds, and what it learnt about them."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate, chain, compress, groupby
from operator import attrgetter
from typing import Any, NamedTuple

from perfadvisory.faults import Faults, Place
from perfadvisory.importers.runs import Run, Tool
from perfadvisory.model import Load
from perfadvisory.tables.long_csv import LongRows, csv_parts

ID_COLUMNS = ("import_workload", "import_run")


class Point(NamedTuple):
    """Where runs are repeats of each other."""

    scenario: str
    variant: str
    settings: tuple[tuple[str, str], ...]


class SetUp(NamedTuple):
    load: Load | None
    workload: str = ""
    tool: str = ""


@lru_cache(maxsize=1024)
def _paired(metrics: tuple[str, ...], units: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """Runs with the same metrics share one tuple."""
    return tuple(zip(metrics, units, strict=True))


@dataclass(slots=True)
class Batch:
    blocks: list[LongRows] = field(default_factory=list)
    keys: dict[str, Any] = field(default_factory=dict)  # for advisory.toml, unless it has them
    scenarios: dict[str, SetUp] = field(default_factory=dict)
    metrics: dict[str, dict[str, str]] = field(default_factory=dict)  # those that have to be declared
    versions: dict[str, str] = field(default_factory=dict)  # of the database, by variant
    own_versions: bool = False  # each was given for its variant, and says nothing of the others
    database: str = ""
    known: Counter[str] = field(default_factory=Counter)  # results that were there already, by file
    places: dict[tuple[str, str], Place] = field(default_factory=dict)  # by scenario and variant
    warnings: Faults = field(default_factory=Faults)

    def add_run(self, point: Point, label: str, run: Run, tool: Tool, ids: tuple[str, str]) -> None:
        self.add_figures(point, label, run, ids)
        # Intervals carry no ids, which would double the size of the file.
        for metric, unit, seconds, values in run.progress:
            if not all(values):
                seconds, values = list(compress(map(str, seconds), values)), list(filter(None, values))
            self.blocks.append(LongRows(*point, ((metric, unit),), [label], values, seconds))
        if point.scenario not in self.scenarios:
            self.scenarios[point.scenario] = SetUp(run.load, run.workload, f"{tool.name} {run.tool_version}")
        if run.version:
            self.versions.setdefault(point.variant, run.version)
        self.database = self.database or tool.database

    def add_figures(self, point: Point, label: str, run: Run, ids: tuple[str, str]) -> None:
        names, units, values, _, betters = zip(*run.figures, strict=True)
        more = (ID_COLUMNS[0], ids[0]), (ID_COLUMNS[1], ids[1])
        self.blocks.append(LongRows(*point, _paired(names, units), (label,), values, more=more))
        if any(betters):
            self.metrics |= {one.metric: {"better": one.better} for one in run.figures if one.better}

    @property
    def points(self) -> list[tuple[str, str, tuple[tuple[str, str | float], ...]]]:
        points = groupby(map(attrgetter("scenario", "variant", "settings"), self.blocks))
        return list(dict.fromkeys((scenario, variant, tuple(own)) for (scenario, variant, own), _ in points))

    @property
    def variants(self) -> list[str]:
        return list(dict.fromkeys(block.variant for block in self.blocks))

    @property
    def settings(self) -> list[str]:
        return sorted({name for *_, settings in self.points for name, _ in settings})

    @property
    def _measures(self) -> set[tuple[str, str]]:
        return set(chain.from_iterable({block.metrics for block in self.blocks}))

    @property
    def words(self) -> str:
        """All the text in the rows, each piece once."""
        words: set[str] = set()
        for scenario, variant, settings in self.points:
            words.update([scenario, variant], (f"{name}={value}" for name, value in settings))
        words.update(*self._measures)
        words.update(chain.from_iterable(block.runs for block in self.blocks))
        facts = {pair for block in self.blocks for pair in block.more if pair[0] not in ID_COLUMNS}
        return "\n".join([*words, *map("=".join, facts)])

    @property
    def size(self) -> int:
        return sum(len(block.values) for block in self.blocks)

    def origins(self, otherwise: Place) -> Callable[[Place], Place]:
        """For a line of `stored`, the place in the user's files that its scenario and variant came from."""
        starts = list(accumulate((len(block.values) for block in self.blocks), initial=2))
        places = [otherwise, *(self.places.get(block[:2], otherwise) for block in self.blocks), otherwise]
        return lambda row: places[bisect(starts, row.line)]

    def outline(self, most: int) -> "Batch":
        """A batch of the same points and metrics, whose runs and intervals are cut to about `most` rows."""
        if self.size <= most:
            return self
        step = 1 + self.size // most
        room = max(2, most // len(self.points) // len(self._measures))
        taken: Counter[tuple[object, ...]] = Counter()
        blocks = []
        for block in self.blocks:
            series = (*block[:2], *block.settings, block.metrics, bool(block.seconds))
            if taken[series] >= room:
                continue
            if len(block.metrics) == 1:
                part = slice(None, None, step) if block.seconds else slice(room - taken[series])
                runs = block.runs if len(block.runs) == 1 else block.runs[part]
                block = block._replace(runs=runs, values=block.values[part], seconds=block.seconds[part])
            blocks.append(block)
            taken[series] += len(block.values) // len(block.metrics)
        return replace(self, blocks=blocks)

    def stored(self) -> bytearray:
        """The file for an advisory, whose settings say to ignore the ids."""
        content = bytearray()
        for part in csv_parts(self.blocks, counted=True):
            content += part.encode()
        return content

    def printed(self) -> Iterator[str]:
        """The long layout without ids, in pieces."""
        return csv_parts(self.blocks, counted=True, without=ID_COLUMNS)
