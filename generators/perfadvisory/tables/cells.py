"""The columns of one table as labels, loads and figures."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from perfadvisory import escape
from perfadvisory.faults import Faults
from perfadvisory.messages import ENOUGH, quote
from perfadvisory.metrics.recognition import split_name
from perfadvisory.metrics.units import TIME, parse_unit
from perfadvisory.model import Mark, Outcome
from perfadvisory.tables import clocks
from perfadvisory.tables.columns import Column
from perfadvisory.tables.declared import Declared
from perfadvisory.tables.header import InputTable
from perfadvisory.tables.notation import Notation, NumberError, decimals, is_number, outcome
from perfadvisory.tables.roles import CURRENCIES, SUMMARY
from perfadvisory.text import LabelError, label

# A variant may be a setting's extreme, or the standard build.
_VARIANT_NAMES = {"min", "max", "minimum", "maximum", "std", "cv"}


_CURRENCY = re.compile(rf"[$€£¥₹]|(?<![a-z])(?:{CURRENCIES})(?![a-z])", re.I)
# The hours of a month and a year are those that clouds bill.
_PERIODS = {"h|hr|hour": 1, "day|dai": 24, "week": 168, "mo|mth|month": 730, "yr|year|annual": 8760}


def _hours(text: str) -> int | None:
    """The length of the period that a price's heading or cell names."""
    for words, hours in _PERIODS.items():
        if re.search(rf"(?<![a-z])(?:{words})(?:ly)?(?![a-z])", text, re.I):
            return hours
    return None


class Figures(NamedTuple):
    """A column of numbers. Only a column that has any marks, units or gaps pays for them."""

    values: list[float]
    cells: list[str]
    marks: list[Mark] | None = None
    units: list[str | None] | None = None  # None for a cell without a number
    places: Mapping[str, int] = {}  # the decimals of each cell that is no bare number
    outcomes: Mapping[str, Outcome] = {}  # by cell

    def step(self, rows: list[int]) -> float:
        """The finest step of a last digit in these rows."""
        cells, places = [self.cells[row] for row in rows], self.places
        return 10.0 ** -max([places[cell] if cell in places else decimals(cell) for cell in cells])


@dataclass(frozen=True, slots=True)
class CellReader:
    """A faulty cell is added to `faults`, and a stand-in takes its place so that checking can go on."""

    table: InputTable
    notation: Notation
    declared: Declared
    faults: Faults

    def _refuse(self, column: Column, wrong: dict[str, tuple[str, str]]) -> None:
        """Add a fault for each row that holds one of the wrong cells."""
        rows = (row for row, cell in enumerate(column.cells) if cell in wrong) if wrong else ()
        for _, row in zip(range(ENOUGH), rows, strict=False):
            cell = column.cells[row]
            what = f"{quote(cell)} in the column" if cell else "the cell in the column"
            self.faults.add(
                self.table.at(row), f"{what} {quote(column.heading)} {wrong[cell][0]}", wrong[cell][1]
            )

    def labels(self, column: Column, *, required: bool = False, no_totals: bool = False) -> list[str]:
        cleaned, wrong = {}, {}
        for cell in set(column.cells):
            if cell.isdigit() and len(cell) < 20:
                continue
            try:
                text = label(escape.from_spreadsheet(cell))
            except LabelError as error:
                wrong[cell] = str(error), error.remedy
                continue
            if required and not text:
                wrong[cell] = "is empty", "fill it in on every row"
            elif no_totals and SUMMARY.fullmatch(text) and not (required and text.lower() in _VARIANT_NAMES):
                wrong[cell] = "looks like a summary of other rows", "remove the row, or choose another name"
            elif text != cell:
                cleaned[cell] = text
        self._refuse(column, wrong)
        return [cleaned.get(cell, cell) for cell in column.cells] if cleaned else column.cells

    def settings(self, column: Column) -> list[str]:
        """A bare number takes the unit of its heading, as in "4 kB"."""
        cells = self.labels(column)
        if not (unit := parse_unit(column.unit)) or not unit.symbol:
            return cells
        full = {
            cell: f"{cell} {unit.symbol}" for cell in set(cells) if cell[-1:].isdigit() and is_number(cell)
        }
        return [full.get(cell, cell) for cell in cells]

    def runs(self, column: Column, *, required: bool = False) -> list[str]:
        runs = self.labels(column, required=required, no_totals=True)
        # A spreadsheet turns run 1 into 1.0, and a script into 01.
        odd = (run for run in set(runs) if (run[:1] == "0" and run[1:]) or run[-2:] == ".0")
        same = {run: bare.lstrip("0") or "0" for run in odd if (bare := run.removesuffix(".0")).isdigit()}
        return [same.get(run, run) for run in runs] if same else runs

    def loads(self, column: Column) -> list[str | float]:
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
            return list(self.labels(column))
        self._refuse(column, wrong)
        return [loads.get(cell, cell) for cell in column.cells]

    def times(self, column: Column) -> tuple[list[float], bool]:
        """Seconds, with -1 for an empty cell, and whether they count from elsewhere than a run's start."""
        cells = column.cells
        notation = Notation([cells], self.table.separator)
        blank = [row for row, cell in enumerate(cells) if not cell] if "" in cells else []
        filler = next(filter(None, cells), "0")
        if blank:
            cells = [cell or filler for cell in cells]
        times = notation.plain(cells) or self._stamps(column, cells, notation)
        dated = 1.0 if ":" in filler else clocks.seconds_in_tick(times)
        unit = parse_unit(column.unit) or parse_unit(split_name(column.heading)[0])
        size = dated or (float(unit.size) if unit and unit.dimension == TIME else 1.0)
        if size != 1:
            times = [round(time * size, 6) for time in times]
        for row in blank:
            times[row] = -1.0
        return times, bool(dated)

    def _stamps(self, column: Column, cells: list[str], notation: Notation) -> list[float]:
        read, wrong = dict.fromkeys(cells, 0.0), {}
        for cell in read:
            try:
                read[cell] = clocks.read_time(cell, notation)
            except NumberError as error:
                wrong[cell] = error.args
        self._refuse(column, wrong)
        return list(map(read.__getitem__, cells))

    def prices(self, column: Column) -> tuple[list[str], list[str]]:
        """The price of an hour as a plain number, and the currency that its cell or the heading names."""
        stated = _hours(column.heading) or _hours(column.title)
        bare = {cell: _CURRENCY.sub("", cell).strip() for cell in set(column.cells) - {""}}
        notation = Notation([list(bare.values())], self.table.separator)
        read, wrong = {"": ""}, {}
        for cell, text in bare.items():
            try:
                value, mark, unit = notation.read(text)
                hours = _hours(unit) if unit else stated or 1
                if mark or not value or not hours or stated not in (None, hours):
                    raise NumberError("is not a price")
                read[cell] = repr(value / hours)
            except NumberError as error:
                wrong[cell] = error.args[0], "write a price such as 0.308 for an hour, or 225/month"
        self._refuse(column, wrong)
        currencies = {cell: _currency(f"{column.heading} {cell}") for cell in bare}
        return [read.get(cell, "") for cell in column.cells], [currencies.get(c, "") for c in column.cells]

    def figures(self, column: Column) -> Figures:
        cells = column.cells
        if (values := self.notation.plain(cells)) is not None:
            return Figures(values, cells)
        # A few marks or gaps must not slow down a long column of bare numbers.
        odd = {cell for cell in cells if not (cell[:1].isdigit() and cell[-1].isdigit())}
        values = self.notation.plain(["0" if cell in odd else cell for cell in cells])
        if values is None:
            values, odd = [0.0] * len(cells), set(cells)
        rows = [row for row, cell in enumerate(cells) if cell in odd]
        read, places = self._numbers(column, (cells[row] for row in rows))
        stand_in = next((number for number in read.values() if number[0]), (1.0, "", ""))
        marks: list[Mark] = [""] * len(values)
        units: list[str | None] = [""] * len(values)
        for row in rows:
            values[row], marks[row], units[row] = read.get(cells[row], stand_in)
        failed = {cell: result for cell in odd if (result := outcome(cell))}
        return Figures(values, cells, marks, units, dict.fromkeys(odd, 0) | places, failed)

    def _numbers(
        self, column: Column, cells: Iterable[str]
    ) -> tuple[dict[str, tuple[float, Mark, str | None]], dict[str, int]]:
        read: dict[str, tuple[float, Mark, str | None]] = {}
        places = {}
        wrong: dict[str, tuple[str, str]] = {}
        for cell in dict.fromkeys(cells):
            if not cell or outcome(cell):
                read[cell] = 0.0, "", None
                continue
            try:
                number, places[cell] = self.notation.read_with_decimals(cell)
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
        return read, places


def _currency(text: str) -> str:
    """The last one named. A code says more than a sign, since $ does not say whose dollar it is."""
    found = [{"€": "EUR", "£": "GBP"}.get(one, one.upper()) for one in _CURRENCY.findall(text)]
    return max(reversed(found), key=len, default="")
