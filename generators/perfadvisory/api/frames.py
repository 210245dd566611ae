"""A DataFrame as a table of results, with faults that name its rows."""

import re
from dataclasses import replace
from typing import Any

import pandas as pd

from perfadvisory.faults import Fault, Faults, InputError, Place
from perfadvisory.model import Advisory
from perfadvisory.store import read_advisory
from perfadvisory.tables.header import to_table
from perfadvisory.tables.notation import WORKSHEET
from perfadvisory.tables.sheets import Sheet

NAME = "DataFrame"
_FIRST_ROW = 2  # the header is line 1
_PLACE = re.compile(rf"{NAME}:(\d+)")


class FrameReader:
    def __init__(self, frame: object) -> None:
        if not isinstance(frame, pd.DataFrame):
            raise TypeError(f"give a pandas DataFrame or a path, not {type(frame).__name__}")
        self.labels = frame.index
        # An index that has a name or holds text says what each row is; any other only numbers the rows.
        telling = any(frame.index.names) or not pd.api.types.is_numeric_dtype(frame.index)
        self.frame = frame.reset_index(names=_index_names(frame), allow_duplicates=True) if telling else frame

    def read(self, keys: dict[str, Any]) -> Advisory:
        header = [_heading(name) for name in self.frame.columns]
        columns = [_cells(column) for _, column in self.frame.items()]
        rows = enumerate(map(list, zip(*columns, strict=True)), _FIRST_ROW)
        faults = Faults()
        with faults.gather():
            table = to_table(Sheet(NAME, rows, WORKSHEET), faults, header)
            advisory = read_advisory(replace(table, place=Place(NAME)), **keys)
        if faults:
            raise InputError(*map(self.placed, faults))
        return advisory

    def placed(self, fault: Fault) -> Fault:
        """The fault with each row named by its label in the index."""
        if fault.place.path != NAME:
            return fault
        found = _PLACE.sub(lambda match: self._row(int(match[1])), fault.found)
        return Fault(Place(self._row(fault.place.line), 0), found, fault.remedy)

    def _row(self, line: int) -> str:
        position = line - _FIRST_ROW
        return f"{NAME} row {self.labels[position : position + 1].tolist()[0]!r}" if position >= 0 else NAME


def _heading(name: object) -> str:
    """A column's levels, as `pivot` makes them, in one line that ends with the unit."""
    levels = map(str, name if isinstance(name, tuple) else [name])
    return " ".join(sorted(levels, key=lambda level: level.endswith((")", "]"))))


def _index_names(frame: pd.DataFrame) -> list[str]:
    return ["" if name is None else str(name) for name in frame.index.names]


def _cells(column: "pd.Series[Any]") -> list[str]:
    """The text that a CSV would hold. A missing value is an empty cell."""
    if pd.api.types.is_timedelta64_dtype(column):
        return ["" if pd.isna(span) else f"{span.total_seconds()} s" for span in column]
    cells: list[str] = column.astype(str).where(column.notna(), "").tolist()
    return cells
