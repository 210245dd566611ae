"""vmstat on Linux, with or without times."""

import re
from collections.abc import Iterator

import numpy as np

from perfadvisory.importers import busy
from perfadvisory.importers.runs import Refusal, Run, Tool

_HEADING = r"cs[ \t]+us[ \t]+sy[ \t]+id[ \t]+wa\b"
_NAMES = {"id": "idle", "wa": "iowait", "st": "steal"}
_PAGE = 20  # in a file, at least so many rows lie between headings
_CLOCK = re.compile(r"\b\d\d:\d\d:\d\d\b")
# People put a time or a host before each line, with or without the headings.
_PREFIX = r"(?:\d*+[^\d\s]\S*+[ \t]++|\d{10}[ \t]++)*+"


def read(text: str) -> Iterator[Run | Refusal]:
    headings = list(re.finditer(rf"{_HEADING}(?:[ \t]+st\b)?(?:[ \t]+gu\b)?", text))
    if not headings:
        return
    first = headings[0]
    names = [_NAMES.get(name, name) for name in first[0].split()[1:]]
    before = text[text.rfind("\n", 0, first.start()) + 1 : first.start()].split()
    stamped = before.index("r")
    prefix = rf"(?:\S++[ \t]++){{{stamped}}}" if stamped else _PREFIX
    skipped = rf"(?:\d++[ \t]++){{{len(before) - stamped}}}"
    row = re.compile(rf"\n[ \t]*+{prefix}{skipped}(\d++(?:[ \t]++\d++){{{len(names)}}})")
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    pages = [
        (one.start(), row.findall(text, one.end(), end)) for one, end in zip(headings, ends, strict=True)
    ]
    for at, rows in _invocations([page for page in pages if page[1]]):
        if len(rows) == 1:
            yield Refusal(at, busy.SINCE_BOOT, "give vmstat an interval, as in vmstat 1")
            continue
        start = [line for line in text[at : at + 5000].splitlines() if row.match(f"\n{line}")]
        seconds = busy.step([clock[0] for line in start if (clock := _CLOCK.search(line))])
        yield busy.monitored(at, busy.numbers(rows[1:], len(names) + 1)[:, 1:], names, seconds)


def _invocations(pages: list[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """The heading comes again after each full page. A new invocation starts with the mean since boot."""
    full = min(_PAGE, max((len(rows) for _, rows in pages), default=0))
    start, joined, previous = 0, list[str](), list[str]()
    for at, rows in pages:
        if joined and (len(previous) < full or _restarts(joined[0], previous, rows)):
            yield start, joined
            joined = []
        start, previous = start if joined else at, rows
        joined += rows
    if joined:
        yield start, joined


def _restarts(since_boot: str, before: list[str], rows: list[str]) -> bool:
    """Whether a page's first row has context switches like those since boot, and unlike its neighbours'.

    Only a small terminal has short pages, so after one the likeness is enough.
    """
    near = (before[-1], *rows[1:2]) if len(before) >= _PAGE else ()
    boot, first, *neighbours = (int(row.split()[0]) + 1 for row in (since_boot, rows[0], *near))
    return bool(0.67 < first / boot < 1.5 and all(abs(np.log2(first / other)) > 1 for other in neighbours))


TOOL = Tool("vmstat", (_HEADING,), read, monitors=True)
