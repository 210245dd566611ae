"""From the rows below a header to columns. Each row is held to the header's width."""

import gc
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice, starmap

from perfadvisory import limits
from perfadvisory.faults import Faults, Place
from perfadvisory.messages import ENOUGH, refusal
from perfadvisory.tables.sheets import Sheet, SheetRow

_BATCH = 2_000
_MANY = 100_000
# The lines of some rows, and their cells by column.
_Batch = tuple[Sequence[int], Sequence[Sequence[str]]]


@contextmanager
def no_collection() -> Iterator[None]:
    """The cycle collector would walk a million rows again and again, and find nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            if gc.get_count()[0] > _MANY and not gc.get_freeze_count():
                # This makes them old, or the very next collection would walk them after all.
                gc.freeze()
                gc.unfreeze()
            gc.enable()


def read_columns(
    rows: Iterator[SheetRow], sheet: Sheet, header: list[str], faults: Faults, restarts: list[int]
) -> tuple[Sequence[int], list[list[str]]]:
    lines = array("i")
    columns: list[list[str]] = [[] for _ in header]
    bad = Faults()

    def checked(batch: Iterable[SheetRow]) -> _Batch:
        # A blank row, or a header that is repeated, shows in the first cell.
        whole = [
            row
            for row in batch
            if (len(row[1]) == len(header) and row[1][0].strip() not in ("", header[0]))
            or _fits(row, header, sheet.path, bad, restarts)
        ]
        return [row[0] for row in whole], list(zip(*(row[1] for row in whole), strict=False))

    def split(line: int, text: str) -> _Batch:
        return _regular(line, text, sheet.separator, header) or checked(
            enumerate((row.split(sheet.separator) for row in text.split("\n")), line)
        )

    batches = chain(map(checked, iter(lambda: list(islice(rows, _BATCH)), [])), starmap(split, sheet.unsplit))
    # Counted while reading, so that a file far past the limits is refused before it fills memory.
    names = {
        i: set[str]() for i, name in enumerate(header) if name.lower() in ("variant", "scenario", "metric")
    }
    with no_collection():
        for numbers, parts in batches:
            lines.extend(numbers)
            for index, (column, part) in enumerate(zip(columns, parts, strict=False)):
                column += (cells := _stripped(part))
                if index in names:
                    names[index].update(cells)
            if any(len(seen) > limits.SERIES for seen in names.values()):
                found = f"there are over {limits.VARIANTS} variants or {limits.COMPARISONS:,} comparisons"
                raise refusal(Place(sheet.path, lines[-1]), found, "split it into several advisories")
            if len(bad) >= ENOUGH:
                break
    faults += bad
    return lines, columns


def _regular(line: int, text: str, separator: str, header: list[str]) -> _Batch | None:
    """The quick way through lines that are all plain rows of the header's width."""
    count, stride = text.count("\n") + 1, len(header) + 1
    cells = text.replace("\n", f"{separator}\n{separator}").split(separator)
    if len(cells) != count * stride - 1 or cells[len(header) :: stride].count("\n") != count - 1:
        return None
    parts = [cells[index::stride] for index in range(len(header))]
    plain = {"", header[0]}.isdisjoint(map(str.strip, set(parts[0])))
    return (range(line, line + count), parts) if plain else None


def _stripped(cells: Sequence[str]) -> list[str]:
    """Equal labels share one string, which is most of the memory in a long table."""
    if cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
        return [cells[0].strip()] * len(cells)
    if len(set(cells[:100])) > 90:
        return list(map(str.strip, cells))
    shared = {cell: cell.strip() for cell in set(cells)}
    return list(map(shared.__getitem__, cells))


def _fits(row: SheetRow, header: list[str], path: str, faults: Faults, restarts: list[int]) -> bool:
    line, cells = row
    width = len(header)
    if not "".join(cells).strip():
        return False
    if [cell.strip() for cell in cells[:width]] == header:
        restarts.append(line)
        return False
    if len(cells) < width:
        faults.add(
            Place(path, line),
            f"the row has {len(cells)} of the header's {width} cells, so the file may be cut off",
            "complete the row, or remove it",
        )
        return False
    if "".join(cells[width:]).strip():
        faults.add(
            Place(path, line),
            f"the row has more cells than the header's {width}",
            "remove the extra values, and put quotes around a cell that has a separator in it",
        )
        return False
    return True
