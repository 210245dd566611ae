"""From a file to rows of text with their line numbers, whatever separates the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from perfadvisory import limits
from perfadvisory.faults import Place
from perfadvisory.messages import refusal
from perfadvisory.tables.notation import WORKSHEET
from perfadvisory.text import read_sure_text

# A line number and the cells of that line, which may still have spaces around them.
SheetRow = tuple[int, list[str]]

_COMMENT = re.compile(r"^(?:#|```).*", re.M)
# What psql and mysql print around the rows of a query.
_FRAME = re.compile(r"^(?:[-+]*-\+[-+]*|\(\d+ rows?\)|\d+ rows? in set .*)$", re.M)
_HINT = re.compile(r'"?sep=(.)"?\n', re.I)
_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|:+ \t]+")
_EMPHASIS = re.compile(r"(\*\*|__|\*|`)(.+)\1")
_WIDE_GAP = re.compile(r"\s\s+|\t")
_ANY_GAP = re.compile(r"\s+(?![\s(\[])")
_SAMPLE = 60
# In characters. The header is looked for within the first, and the rest is split a chunk at a time.
_HEAD = _CHUNK = 200_000


@dataclass(frozen=True, slots=True)
class Sheet:
    """One grid of cells: a delimited file, a worksheet or a Markdown table. Its rows come only once."""

    path: str
    rows: Iterator[SheetRow]
    separator: str  # " " for aligned columns, "|" for Markdown, or WORKSHEET
    titles: tuple[str, ...] = ()  # the worksheet's name, or the Markdown headings that the table is under
    open_ended: bool = False  # the last line has no line end, as when a file is cut off
    # The rows that follow `rows`, where no cell has quotes: the number of a first line, and whole lines.
    unsplit: Iterable[tuple[int, str]] = ()


def read_sheets(path: Path, width: int = 0) -> list[Sheet]:
    """The grids in a file, whose rows should have `width` cells. Lines that start with # are left out."""
    if path.suffix.lower() == ".xlsx":
        from perfadvisory.tables.workbooks import worksheets

        return [Sheet(str(path), iter(rows), WORKSHEET, (title,)) for title, rows in worksheets(path)]
    text = read_sure_text(path, limits.RESULT_BYTES)
    if text.count("\0", 0, 1000) > 3:
        raise refusal(Place(str(path)), "this is not a text file", "save it as CSV in UTF-8, or as .xlsx")
    if text.count("\n") > limits.LINES:
        found = f"the file has more than {limits.LINES:,} lines"
        raise refusal(Place(str(path)), found, "give one row for each run, not for each request")
    if "|" in text and (tables := _markdown(str(path), text)):
        return tables
    if path.suffix.lower() == ".md":
        return []
    separator = None
    if hint := _HINT.match(text):
        separator, text = hint[1] if hint[1] in ",;\t|" else None, text[hint.end() - 1 :]
    if "#" in text or "```" in text:
        text = _COMMENT.sub("", text)
    if "-+" in text[:10_000]:
        text = _FRAME.sub("", text)
    sample = [line.strip(" ") for line in islice(filter(str.strip, text[:_HEAD].split("\n")), _SAMPLE)]
    separator = separator or _separator(sample)
    if sample and sample[0].count(separator) + 1 < width:
        separator = " "
    open_ended = not text.endswith("\n")
    unsplit: Iterable[tuple[int, str]] = ()
    start = text.find("\n", _HEAD) + 1
    if start and separator != " " and '"' not in text:
        unsplit, text = _chunks(text, start), text[:start]
    # A StringIO would hold four bytes for each character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="\n")
    rows = _aligned(lines, sample) if separator == " " else _delimited(str(path), lines, separator)
    return [Sheet(str(path), rows, separator, open_ended=open_ended, unsplit=unsplit)]


def _chunks(text: str, start: int) -> Iterator[tuple[int, str]]:
    line = text.count("\n", 0, start) + 1
    while start < len(text):
        end = text.find("\n", start + _CHUNK) + 1 or len(text)
        yield line, text[start:end].removesuffix("\n")
        line, start = line + text.count("\n", start, end), end


def _separator(sample: list[str]) -> str:
    bare = [re.sub(r'"[^"]*"', "_", line) for line in sample]
    lines_with = {sign: sum(sign in line for line in bare) for sign in "\t;|,"}
    spaced = all(" " in line for line in bare[-3:])
    worded = [bool(re.search(r"\D,|,\D", line)) for line in bare]
    headed = any(worded[:1]) and len({line.count(",") for line in bare}) == 1
    if spaced and not headed and sum(worded) * 2 < len(bare):
        # Commas that only ever stand between digits are part of the numbers.
        lines_with[","] = 0
    best = max(lines_with, key=lines_with.__getitem__)
    return " " if spaced and lines_with[best] * 2 < len(bare) else best if lines_with[best] else ","


def _delimited(path: str, lines: Iterable[str], separator: str) -> Iterator[SheetRow]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise refusal(Place(path, line), "a cell is far too long", "check its quotes") from None
        raise refusal(
            Place(path, line),
            "a quoted cell does not end where it should, so the file may be cut off",
            'close the quote right before the separator, and write "" for a quote inside a cell',
        ) from None


def _aligned(lines: Iterable[str], sample: list[str]) -> Iterator[SheetRow]:
    def regular_lines(gap: re.Pattern[str]) -> int:
        widths = Counter(len(gap.split(line.strip())) for line in sample)
        return max((count for width, count in widths.items() if width > 1), default=0)

    # Wide gaps leave a name such as "read latency" whole, so they win when they fit as well.
    wide = regular_lines(_WIDE_GAP) >= regular_lines(_ANY_GAP) and not any("\t" in line for line in sample)
    gap = _WIDE_GAP if wide else _ANY_GAP
    for number, line in enumerate(lines, 1):
        if line.strip("-= \t\n"):
            yield number, gap.split(line.strip())


def _markdown(path: str, text: str) -> list[Sheet]:
    lines = text.split("\n")
    tables, number = [], 0
    titles: dict[int, str] = {}
    while number < len(lines) - 1:
        if lines[number].startswith("#"):
            depth = len(lines[number]) - len(lines[number].lstrip("#"))
            titles = {above: title for above, title in titles.items() if above < depth}
            titles[depth] = lines[number].strip("# ")
        elif "|" in lines[number] and _RULE.fullmatch(lines[number + 1]):
            rows = [(number + 1, _piped(lines[number]))]
            number += 1
            while number + 1 < len(lines) and "|" in lines[number + 1]:
                number += 1
                rows.append((number + 1, _piped(lines[number])))
            cut = number == len(lines) - 1 and not lines[number].rstrip().endswith("|")
            tables.append(Sheet(path, iter(rows), "|", tuple(titles.values()), cut))
        number += 1
    return tables


def _piped(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line.strip()))
    cells = [match[2] if (match := _EMPHASIS.fullmatch(cell.strip())) else cell for cell in cells]
    return [re.sub(r"\\([^\w\s]|_)", r"\1", cell) for cell in cells]
