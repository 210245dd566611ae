"""The cells of an .xlsx workbook, as the text that a CSV would hold."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from perfadvisory import limits
from perfadvisory.faults import InputError, Place
from perfadvisory.leniency import asks
from perfadvisory.messages import refusal
from perfadvisory.tables.notation import UNSAVED
from perfadvisory.text import check_size

_LAST_ROW = 1_048_576


@contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    check_size(path, limits.RESULT_BYTES)
    try:
        with zipfile.ZipFile(path) as archive, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in archive.infolist()) > limits.RESULT_BYTES:
                raise refusal(
                    Place(str(path)),
                    f"the workbook unpacks to more than {limits.RESULT_BYTES // limits.MEGABYTE} MB",
                    "keep only what the advisory needs",
                )
            yield archive
    except InputError:
        raise
    except Exception:  # a damaged workbook fails inside zipfile, the XML parser or openpyxl, in many ways
        raise refusal(
            Place(str(path)), "this is not a readable .xlsx workbook", "save it again, or as CSV"
        ) from None


def worksheets(path: Path) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    """The name and the rows of each visible worksheet that has any."""
    import openpyxl

    @cache
    def formulas(title: str) -> set[tuple[int, int]]:
        with path.open("rb") as again:
            sheet = openpyxl.load_workbook(again, read_only=True)[title]
            sheet.reset_dimensions()
            rows = enumerate(islice(sheet.iter_rows(), _LAST_ROW), 1)
            return {(n, i) for n, row in rows for i, cell in enumerate(row) if cell.data_type == "f"}

    found = []
    with opened(path), path.open("rb") as file:
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            if sheet.sheet_state != "visible":
                continue
            # The size that a sheet states may be wrong either way.
            sheet.reset_dimensions()
            rows = []
            for line, cells in enumerate(sheet.iter_rows(), 1):
                if len(cells) > limits.COLUMNS or line > _LAST_ROW:
                    raise refusal(
                        Place(str(path), line),
                        f"the worksheet has more than {limits.COLUMNS} columns or {_LAST_ROW:,} rows",
                        "keep only what the advisory needs",
                    )
                texts = [_text(cell) for cell in cells]
                for index, cell in enumerate(cells if asks() else ()):
                    if cell.value is None and cell.data_type == "n" and hasattr(cell, "row"):
                        texts[index] = UNSAVED if (line, index) in formulas(sheet.title) else ""
                if any(texts) and not re.match("#( |$)", texts[0]):
                    rows.append((line, texts))
            if rows:
                width = max(len(texts) for _, texts in rows)
                found.append((sheet.title, [(n, texts + [""] * (width - len(texts))) for n, texts in rows]))
    return found


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    number, style = Decimal(repr(value)), re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
    if "%" in style:
        return f"{number.scaleb(2):f}%"
    # Zeros that the sheet shows are kept, because version 3.10 is stored as 3.1.
    shown = len(match[1]) if (match := re.fullmatch(r"0\.(0+)", style)) else 0
    whole, _, decimals = f"{number:f}".partition(".")
    decimals = decimals.rstrip("0").ljust(shown, "0")
    return f"{whole}.{decimals}" if decimals else whole


def all_text(path: Path) -> str:
    """Every piece of text in a workbook, hidden sheets and comments too."""
    with opened(path) as archive:
        parts = (archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
        return " ".join(re.sub(rb"<[^<>]*>|\n", b" ", part).decode(errors="replace") for part in parts)
