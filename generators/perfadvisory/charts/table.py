"""A chart's figures as CSV, unrounded."""

import csv
import io
from collections.abc import Iterator

from perfadvisory import escape
from perfadvisory.charts.description import Chart, Lines, Rows

Cells = tuple[str | float | None, ...]


def table(chart: Chart) -> bytes:
    plot = chart.plot
    records = _rows(chart.columns, plot) if isinstance(plot, Rows) else _spots(chart.columns, plot)
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(
        [escape.spreadsheet(cell) if isinstance(cell, str) else cell for cell in cells] for cells in records
    )
    return file.getvalue().encode()


def _rows(columns: tuple[str, ...], plot: Rows) -> Iterator[Cells]:
    if plot.style == "runs":
        yield (*columns, "value", "unit")
        for row in plot.rows:
            for value in row.runs:
                yield (*row.about, value, plot.unit)
        return
    yield (*columns, "mark", "value", "low", "high", "unit", "detail")
    for row in plot.rows:
        low, high = row.interval or row.span or (None, None)
        yield (*row.about, row.mark, None if row.span else row.value, low, high, plot.unit, row.detail)


def _spots(columns: tuple[str, ...], plot: Lines) -> Iterator[Cells]:
    yield (*columns, "x mark", plot.x_name, "y mark", plot.y_name)
    for line in plot.lines:
        for spot in line.spots:
            x = plot.categories[int(spot.x)] if plot.categories else spot.x
            yield (*spot.about, spot.x_mark, x, spot.mark, spot.y)
