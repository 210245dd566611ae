"""From a sheet to a table: find its header, legend and units, and give each run a row."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise
from pathlib import Path

from perfadvisory import limits
from perfadvisory.faults import Faults, Place
from perfadvisory.leniency import knows_better
from perfadvisory.messages import refusal
from perfadvisory.metrics.units import parse_unit
from perfadvisory.tables.notation import UNSAVED, is_number, outcome
from perfadvisory.tables.roles import CURRENCIES, ROLES, ROW_COUNT, SUMMARY, is_heading
from perfadvisory.tables.rows import read_columns
from perfadvisory.tables.sheets import Sheet, SheetRow, read_sheets
from perfadvisory.text import key

UNNAMED = re.compile(r"column \d+")
# Only a heading that says nothing itself, such as "col-1" or "A", takes its name from a legend.
_LEGEND = re.compile(r"((?![Pp]\d)[A-Za-z]{1,8}[-_ ]?\d{1,3}|[A-Z]) *[:=] *(\S.*)")
_MONEY = re.compile(rf"(?:{CURRENCIES}|[$€£])(?:/h|/hr|/hour)?", re.I)
_RUN = rf"(?:{'|'.join(ROLES['run'])})[ _#-]*"
_BARE_RUN = re.compile(rf"(?P<name>){_RUN}(?P<run>\d+) ?(?P<unit>[(\[].*[)\]])?", re.I)
_NAMED_RUN = re.compile(
    rf"(?P<name>.+?)(?: ?\((?:{_RUN})?(?=\d+\))|[ _-]{_RUN})(?P<run>\d+)\)? ?(?P<unit>[(\[].*[)\]])?", re.I
)
_UNIT = re.compile(r" ?[(\[].*[)\]]$")
_SAMPLE = 30


@dataclass(frozen=True, slots=True)
class InputTable:
    """Named columns of equal length, with no spaces around a cell. There is at least one row."""

    place: Place  # of the header
    header: list[str]
    columns: list[list[str]]
    lines: Sequence[int]
    separator: str
    open_ended: bool = False
    restarts: Sequence[int] = ()  # the lines where the header comes again
    titles: Sequence[str] = ()
    headed: bool = False  # the header was given, not found
    legend: Mapping[str, str] = field(default_factory=dict)  # what each column that a legend names was headed
    side_by_side: bool = False  # a legend or numbered repeats show that several columns are of one sort

    def at(self, row: int) -> Place:
        return Place(self.place.path, self.lines[row])

    def only(self, rows: Sequence[int]) -> "InputTable":
        if len(rows) == len(self.lines):
            return self
        return replace(
            self,
            place=self.at(rows[0]) if self.headed else self.place,
            columns=[[cells[row] for row in rows] for cells in self.columns],
            lines=[self.lines[row] for row in rows],
            open_ended=self.open_ended and rows[-1] == len(self.lines) - 1,
        )

    def stacked(self, name: str, groups: dict[str, dict[str, int]]) -> "InputTable":
        """Each group of columns as one, beside a column `name` of their labels. Their mean is dropped."""
        grouped = {index for group in groups.values() for index in group.values()}
        kept = [
            index
            for index, heading in enumerate(self.header)
            if index not in grouped and not SUMMARY.fullmatch(_UNIT.sub("", heading))
        ]
        labels = list(dict.fromkeys(chain(*groups.values())))
        columns = [[cell for cell in self.columns[index] for _ in labels] for index in kept]
        columns.append(labels * len(self.lines))
        for group in groups.values():
            own = (self.columns[group[one]] if one in group else [""] * len(self.lines) for one in labels)
            columns.append(list(chain.from_iterable(zip(*own, strict=True))))
        header = [*(self.header[index] for index in kept), name, *groups]
        return replace(self, header=header, columns=columns, lines=[n for n in self.lines for _ in labels])


def read_tables(path: Path, faults: Faults, header: Sequence[str] = ()) -> list[InputTable]:
    """The tables in a file, for which `header` may stand. A faulty row is left out and added to `faults`."""
    sheets = read_sheets(path, width=len(header))
    if len(sheets) > 1:
        sheets = [whole for sheet in sheets if (whole := _with_figures(sheet))]
    if not sheets:
        raise refusal(Place(str(path)), "the file holds no table of results", "add one, or remove the file")
    tables = [to_table(sheet, faults, header or None) for sheet in sheets]
    return [block for table in tables for block in _blocks(table)] if header else tables


def _with_figures(sheet: Sheet) -> Sheet | None:
    """The sheet, unless it holds only notes."""
    rows = list(sheet.rows)
    cells = (cell.strip() for _, cells in rows[1:] if len(cells) > 1 for cell in cells)
    figures = any(is_number(cell) or outcome(cell) or cell == UNSAVED for cell in cells)
    return replace(sheet, rows=iter(rows)) if figures else None


def _blocks(table: InputTable) -> list[InputTable]:
    """In a file without a header, two blank or comment lines start another data set, as in gnuplot."""
    breaks = [row for row, (above, line) in enumerate(pairwise(table.lines), 1) if line - above > 2]
    return [table.only(range(start, end)) for start, end in pairwise([0, *breaks, len(table.lines)])]


def to_table(sheet: Sheet, faults: Faults, header: Sequence[str] | None = None) -> InputTable:
    """The table in a sheet. Pass `header` for a sheet that has none."""
    filled = (
        (line, [cell.strip() for cell in cells]) for line, cells in sheet.rows if "".join(cells).strip()
    )
    legend, top = _legend(filled) if header is None and knows_better() else ({}, [])
    top += islice(filled, _SAMPLE)
    if not top:
        raise refusal(Place(sheet.path), "the file is empty", "add results, or remove the file")
    if header is None:
        start = 0 if legend else _header_row(top)
        (line, written), top = top[start], top[start + 1 :]
        written = _with_corner(written, [cells for _, cells in top])
    else:
        line, written = top[0][0], list(header)
    place = Place(sheet.path, line)
    width = max(index for index, name in enumerate(written) if name) + 1
    if width > limits.COLUMNS:
        raise refusal(place, f"the table has more than {limits.COLUMNS} columns", "use the long layout")
    written = written[:width]
    names = [legend.get(name, name) for name in written]
    if top and _holds_units(top[0][1]):
        units = [*top.pop(0)[1], *[""] * width]
        names = [
            f"{name} ({unit.strip('()[]')})" if unit.strip("-") else name
            for name, unit in zip(names, units, strict=False)
        ]

    before = len(faults)
    restarts: list[int] = []
    lines, columns = read_columns(chain(top, sheet.rows), sheet, written, faults, restarts)
    if not lines:
        if len(faults) > before:
            faults.raise_any()
        raise refusal(place, "the table has a header and no rows", "add results, or remove the file")
    kept = [index for index in range(width) if names[index] or _holds_data(columns[index], index)]
    # Import fills one cell of this column. To release 0.1, a full one was like any other.
    if ROW_COUNT in names and (knows_better() or len(lines) == 1 or "" in columns[names.index(ROW_COUNT)]):
        kept.remove(names.index(ROW_COUNT))
        if len(faults) == before:
            _check_count(columns[names.index(ROW_COUNT)], Place(sheet.path, lines[-1]))
    table = InputTable(
        place,
        [names[index] or f"column {index + 1}" for index in kept],
        [columns[index] for index in kept],
        lines,
        sheet.separator,
        sheet.open_ended,
        restarts,
        sheet.titles,
        headed=header is not None,
        legend={name: short for short, name in legend.items()},
        side_by_side=bool(legend),
    )
    runs = _run_columns(table.header)
    return replace(table.stacked("run", runs), side_by_side=True) if runs else table


def _legend(rows: Iterator[SheetRow]) -> tuple[dict[str, str], list[SheetRow]]:
    """The names that lines such as "col-1 : name" give to the headings below, and the other rows read."""
    legend, read = {}, []
    for row in islice(rows, limits.COLUMNS + _SAMPLE):
        read.append(row)
        if match := _LEGEND.fullmatch(" ".join(row[1]).strip()):
            legend[match[1]] = match[2]
        elif len(legend.keys() & row[1]) > 1:
            return legend, [row]
        elif len(read) - len(legend) > 3:
            break
    return {}, read


def _with_corner(header: list[str], rows: list[list[str]]) -> list[str]:
    """A header may name only the figures, and not the labels that stand before or after them in each row."""
    width = max(index for index, name in enumerate(header) if name) + 1
    rows = [cells[: width + 1] for cells in rows if not any(cells[width + 1 :])]
    if rows and all(len(cells) > width and cells[width] for cells in rows):
        texts = {i for cells in rows for i, cell in enumerate(cells) if cell and not is_number(cell)}
        if texts == {0} and not is_heading(header[0]):
            return ["", *header]
        if texts == {width}:
            return [*header[:width], f"column {width + 1}"]
    return header


def _check_count(cells: list[str], end: Place) -> None:
    """Imports that were joined into one file each bring their own count."""
    written = sum(float(cell) for cell in filter(None, cells) if re.fullmatch(r"[0-9]{1,9}(\.0)?", cell))
    if len(cells) < written:
        raise refusal(
            end,
            f"import wrote {written:,.0f} rows, and only {len(cells):,} are left, so the file may be cut off",
            f"restore the rest, or if you removed rows on purpose, clear the cell under {ROW_COUNT}",
        )


def _header_row(top: list[SheetRow]) -> int:
    """Titles and export details are narrower than the table below them."""
    widths = [sum(map(bool, cells)) + (not cells[0]) for _, cells in top]
    counts = Counter(widths)
    usual = max(counts, key=lambda width: (width > 1, counts[width], width))
    first = next(index for index, width in enumerate(widths) if width >= usual)
    # A header is narrower than its rows when they have values too many, and follows a row of groups.
    for index in (first, first + 1, *range(first - 1, -1, -1)):
        cells = top[index][1] if index < len(top) else []
        named = sum(map(is_heading, cells))
        if named and widths[index] > 1 and (index == first or not any(map(is_number, cells))):
            return index
    return first


def _holds_units(cells: list[str]) -> bool:
    return all(parse_unit(unit) or _MONEY.fullmatch(unit) for cell in cells if (unit := cell.strip("()[]")))


def _holds_data(column: list[str], index: int) -> bool:
    """A column without a name may be empty, or the row numbers that pandas and R write first."""
    numbered = index == 0 and any(column == list(map(str, range(n, n + len(column)))) for n in (0, 1))
    return any(column) and not numbered


def _run_columns(header: list[str]) -> dict[str, dict[str, int]]:
    """The column of each run, such as "run 1 (ms)" or "old (1)", by the heading that they share."""
    if any(
        name in ROLES["run"] or (name.startswith("round") and not knows_better()) for name in map(key, header)
    ):
        return {}
    for pattern in (_BARE_RUN, _NAMED_RUN) if knows_better() else (_BARE_RUN,):
        groups: dict[str, dict[str, int]] = defaultdict(dict)
        for index, heading in enumerate(header):
            if match := pattern.fullmatch(heading[:200]):
                group = groups[f"{match['name'] or 'value'} {match['unit'] or ''}".strip()]
                if group.setdefault(match["run"], index) != index:
                    return {}
        numbers = [sorted(map(int, group)) for group in groups.values()]
        # Numbers with gaps, as in "old (1), old (8)", are more likely a load than repeats.
        counted = all(own[0] < 2 and own[-1] - own[0] == len(own) - 1 for own in numbers)
        if any(own[1:] for own in numbers) and (len(groups) == 1 if pattern is _BARE_RUN else counted):
            return groups
    return {}
