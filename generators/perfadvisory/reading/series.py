"""From a table in any layout to series: the figures of one metric of one variant at one point."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

from perfadvisory import escape
from perfadvisory.faults import Faults, Place
from perfadvisory.model import Mark
from perfadvisory.reading import limits
from perfadvisory.reading.declared import DEFAULT, Declared
from perfadvisory.reading.layouts import Column, Layout, Measured
from perfadvisory.reading.messages import ENOUGH, quote, refusal
from perfadvisory.reading.metrics import split_name
from perfadvisory.reading.numbers import Notation, NumberError
from perfadvisory.reading.roles import SWEEPS
from perfadvisory.reading.tables import Table
from perfadvisory.reading.text import label
from perfadvisory.reading.units import convert, parse_unit

_TOTALS = {"total", "sum", "mean", "avg", "average", "median", "stddev", "stdev", "sd"}
# No advisory within the limit on comparisons has more series, even with each written in two units.
_MOST_SERIES = 4 * limits.COMPARISONS
_FEWER = "split it into several advisories"


@dataclass(slots=True)
class Series:
    """Figures from one table in one unit. There are none where every cell was empty."""

    scenario: str
    settings: dict[str, str | float]  # a number for a column that may be the sweep
    variant: str
    metric: str
    unit: str  # as written
    table: Table
    first_row: int
    rows: list[int]
    runs: list[str]  # empty strings where runs have no label
    values: list[float]
    marks: list[Mark]
    summary: tuple[float, int] | None = None  # sd and n, where the one value is a mean

    @property
    def place(self) -> Place:
        return self.table.at(self.rows[0] if self.rows else self.first_row)


class _Figures(NamedTuple):
    """A column of numbers. Only a column that has any marks, units or gaps pays for them."""

    values: list[float]
    marks: list[Mark] | None = None
    units: list[str | None] | None = None  # None for an empty cell


def too_many(place: Place) -> Exception:
    return refusal(place, f"the advisory has more than {limits.COMPARISONS:,} comparisons", _FEWER)


def check_variant_count(count: int, place: Place) -> None:
    if count > limits.VARIANTS:
        raise refusal(place, f"the advisory has more than {limits.VARIANTS} variants", _FEWER)


class SeriesReader:
    """Reads one table. A faulty cell is added to `faults`, and a stand-in takes its place."""

    def __init__(self, table: Table, layout: Layout, declared: Declared, faults: Faults) -> None:
        self.table, self.layout, self.declared, self.faults = table, layout, declared, faults
        sweeps = {*SWEEPS, declared.sweep, *declared.sweeps.values()}
        self.loads = [column for column in layout.settings if column.name in sweeps]
        figures = [measured.column for measured in layout.measured] + self.loads
        figures += [layout.roles["sd"]] if "sd" in layout.roles else []
        self.notation = Notation([column.cells for column in figures], table.separator)

    def __iter__(self) -> Iterator[Series]:
        roles, declared, settings = self.layout.roles, self.declared, self.layout.settings
        if "variant" in roles:
            check_variant_count(len(set(map(str.casefold, set(roles["variant"].cells)))), self.table.place)
        keys = [
            self._role("scenario", declared.scenarios[0] if len(declared.scenarios) == 1 else DEFAULT),
            self._role("variant", declared.variants[0] if len(declared.variants) == 1 else DEFAULT),
            self._role("metric", ""),
            self._labels(roles["unit"]) if "unit" in roles else repeat(""),
            *(self._loads(column) if column in self.loads else self._labels(column) for column in settings),
        ]
        groups = defaultdict(list)
        for row, group in zip(range(len(self.table.lines)), zip(*keys, strict=False), strict=False):
            groups[group].append(row)
        if len(groups) * len(self.layout.measured) > _MOST_SERIES:
            raise too_many(self.table.place)
        runs = self._runs()
        summaries = self._summaries()
        for measured in self.layout.measured:
            figures = self._figures(measured.column)
            for (scenario, variant, metric, unit, *point), rows in groups.items():
                name, unit = self._metric(measured, metric, unit, rows[0])
                for written, part in self._by_unit(figures, rows, summaries is not None):
                    yield Series(
                        scenario,
                        {
                            column.name: cell
                            for column, cell in zip(settings, point, strict=True)
                            if cell != ""
                        },
                        measured.variant or variant,
                        name,
                        written or unit,
                        self.table,
                        rows[0],
                        part,
                        [runs[row] for row in part] if runs else [""] * len(part),
                        [figures.values[row] for row in part],
                        [figures.marks[row] for row in part] if figures.marks else [""] * len(part),
                        self._summary(summaries, part[0], written or unit) if summaries and part else None,
                    )

    def _refuse(self, column: Column, wrong: dict[str, tuple[str, str]]) -> None:
        """Add a fault for each row that holds one of the wrong cells."""
        rows = (row for row, cell in enumerate(column.cells) if cell in wrong) if wrong else ()
        for _, row in zip(range(ENOUGH), rows, strict=False):
            cell = column.cells[row]
            what = f"{quote(cell)} in the column" if cell else "the cell in the column"
            self.faults.add(
                self.table.at(row), f"{what} {quote(column.heading)} {wrong[cell][0]}", wrong[cell][1]
            )

    def _labels(self, column: Column, *, required: bool = False, no_totals: bool = False) -> list[str]:
        cleaned, wrong = {}, {}
        for cell in set(column.cells):
            if cell.isdigit() and len(cell) < 20:
                continue
            try:
                text = label(cell[1:] if cell[:1] == "'" and escape.spreadsheet(cell[1:]) == cell else cell)
            except ValueError as error:
                wrong[cell] = str(error), "write a label as one short line"
                continue
            if required and not text:
                wrong[cell] = "is empty", "fill it in on every row"
            elif no_totals and text.lower() in _TOTALS:
                wrong[cell] = "looks like a summary of other rows", "remove the row, or choose another name"
            elif text != cell:
                cleaned[cell] = text
        self._refuse(column, wrong)
        return [cleaned.get(cell, cell) for cell in column.cells] if cleaned else column.cells

    def _role(self, role: str, default: str) -> "Sequence[str] | repeat[str]":
        column = self.layout.roles.get(role)
        return self._labels(column, required=True, no_totals=role == "variant") if column else repeat(default)

    def _runs(self) -> list[str] | None:
        if "run" not in self.layout.roles:
            return None
        runs = self._labels(self.layout.roles["run"], no_totals=True)
        # A spreadsheet turns run 1 into 1.0, and a script into 01.
        odd = (run for run in set(runs) if run[:1] == "0" or run[-2:] == ".0")
        same = {run: bare.lstrip("0") or "0" for run in odd if (bare := run.removesuffix(".0")).isdigit()}
        return [same.get(run, run) for run in runs] if same else runs

    def _loads(self, column: Column) -> list[str | float]:
        loads: dict[str, str | float] = {"": ""}
        wrong = {}
        for cell in set(column.cells) - {""}:
            try:
                value, mark, unit = self.notation.read(cell)
            except NumberError as error:
                wrong[cell] = error.args[0], "write each load as a plain number"
                continue
            if mark or unit or not value:
                wrong[cell] = "is not a load", "write each load as a plain number above zero"
            else:
                loads[cell] = value
        declared_sweep = column.name == self.declared.sweep or column.name in self.declared.sweeps.values()
        if wrong and not declared_sweep and (not column.varies or column.declared):
            return list(self._labels(column))
        self._refuse(column, wrong)
        return [loads.get(cell, cell) for cell in column.cells]

    def _figures(self, column: Column) -> _Figures:
        if (values := self.notation.plain(column.cells)) is not None:
            return _Figures(values)
        read: dict[str, tuple[float, Mark, str | None]] = {"": (0.0, "", None)}
        wrong: dict[str, tuple[str, str]] = {}
        for cell in dict.fromkeys(filter(None, column.cells)):
            try:
                number = self.notation.read(cell)
                if (
                    number.unit
                    and not parse_unit(number.unit)
                    and number.unit not in self.declared.units.values()
                ):
                    raise NumberError("is not a number with a known unit", "write one such as 187 or 187 µs")
                read[cell] = number
            except NumberError as error:
                wrong[cell] = error.args
                if len(wrong) >= ENOUGH:
                    break
        self._refuse(column, wrong)
        stand_in = next((number for number in read.values() if number[0]), (1.0, "", ""))
        cells = [read.get(cell, stand_in) for cell in column.cells]
        return _Figures([c[0] for c in cells], [c[1] for c in cells], [c[2] for c in cells])

    @staticmethod
    def _by_unit(figures: _Figures, rows: list[int], singly: bool) -> list[tuple[str, list[int]]]:
        """The rows that have a value, by the unit in their cell. Each summary row stands alone."""
        units = figures.units
        if singly:
            kept = [row for row in rows if not units or units[row] is not None]
            return [((units and units[row]) or "", [row]) for row in kept] or [("", [])]
        if units is None:
            return [("", rows)]
        parts = defaultdict(list)
        for row in rows:
            if (unit := units[row]) is not None:
                parts[unit].append(row)
        return list(parts.items()) or [("", [])]

    def _metric(self, measured: Measured, cell: str, unit: str, row: int) -> tuple[str, str]:
        """The name and the unit, from the row and the heading together."""
        in_heading = measured.column.unit
        if measured.variant and not parse_unit(in_heading):
            in_heading = ""
        name, in_name = measured.metric, ""
        if name is None:
            name, in_name = split_name(cell, unit_known=bool(unit or in_heading))
        written = [text for text in (unit, in_name, in_heading) if text]
        if len(written) > 1 and len({parse_unit(text) or text for text in written}) > 1:
            found = f"{quote(name)} is given in both {quote(written[0])} and {quote(written[-1])}"
            self.faults.add(self.table.at(row), found, "state its unit once")
        return name, written[0] if written else ""

    def _summaries(self) -> tuple[_Figures, _Figures] | None:
        roles = self.layout.roles
        return (self._figures(roles["sd"]), self._figures(roles["n"])) if "sd" in roles else None

    def _summary(self, summaries: tuple[_Figures, _Figures], row: int, unit: str) -> tuple[float, int] | None:
        (sd, sd_unit), (n, n_unit) = ((f.values[row], f.units[row] if f.units else "") for f in summaries)
        if not sd and ((n_unit is None and sd_unit is None) or n == 1):
            return None
        if (
            sd_unit is None
            or n_unit is None
            or n < 2
            or n != int(n)
            or any(f.marks and f.marks[row] for f in summaries)
        ):
            self.faults.add(
                self.table.at(row),
                "sd and n do not describe two or more runs",
                "give a plain sd and a whole n of at least 2, or leave both empty for a single value",
            )
            return None
        sd_unit = sd_unit or self.layout.roles["sd"].unit
        if sd_unit:
            source, target = parse_unit(sd_unit), parse_unit(unit)
            if not source or not target or source.dimension != target.dimension:
                self.faults.add(
                    self.table.at(row), f"sd is in {quote(sd_unit)}", "give it in the mean's unit"
                )
            else:
                sd = convert(sd, source, target)
        return sd, int(n)
