"""What a chart says, apart from how it is drawn and where it is published. All text is plain and unescaped.

Seals store descriptions for ever (see `stored`). So a new field needs a default, and no field, default or
literal is ever renamed or removed.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from perfadvisory.findings import Interval
from perfadvisory.model import Mark

# What a colour means. The last four only tell lines apart.
Meaning = Literal["baseline", "unsure", "worse", "better", "first", "second", "third", "fourth"]
# Plotly's names for them.
Symbol = Literal[
    "circle",
    "circle-open",
    "square",
    "diamond",
    "triangle-left",
    "triangle-right",
    "triangle-up",
    "triangle-down",
]


class Series(NamedTuple):
    """One entry of the key."""

    name: str  # empty if it needs no key
    tone: Meaning
    symbol: Symbol = "circle"


class Rule(NamedTuple):
    """A labelled line across the value axis, such as a target."""

    value: float
    label: str
    interval: tuple[float, float] | None = None  # shaded


class Row(NamedTuple):
    label: str  # empty if the row belongs with the one above
    series: Series
    about: tuple[str, ...]  # what the figure is of: one cell for each of the chart's columns
    value: float | None  # None draws the text alone
    text: str  # the value as the tables show it
    mark: Mark = ""
    interval: Interval | None = None
    span: tuple[float, float] | None = None  # a stated range, which has no middle
    change: str = ""  # stands beside the text, in the series' colour
    detail: str = ""  # for the hover label and the CSV
    runs: tuple[float, ...] = ()
    spread: tuple[float, ...] = ()  # many results in one tall row: a thin bar for each of these, in order


class Group(NamedTuple):
    heading: str
    rows: tuple[Row, ...]


@dataclass(frozen=True, slots=True)
class Rows:
    """Labelled rows on one value axis. Bars and dots are measured from zero; runs need not be."""

    style: Literal["bars", "dots", "runs"]
    groups: tuple[Group, ...]
    unit: str
    signed: bool = False  # changes around a zero line
    rule: Rule | None = None
    limit: float | None = None  # a value above it runs off the axis, so that it does not dwarf the rest

    @property
    def rows(self) -> list[Row]:
        return [row for group in self.groups for row in group.rows]

    @property
    def series(self) -> list[Series]:
        return [row.series for row in self.rows]


class Spot(NamedTuple):
    x: float
    y: float
    about: tuple[str, ...]  # one cell for each of the chart's columns
    text: str  # its figures with their units, for the hover label
    mark: Mark = ""  # of y
    x_mark: Mark = ""
    label: str = ""  # drawn beside it, where there is room
    # Marks it out: the spot, and any step that leads to it, take this series, and its label is placed first.
    flag: Series | None = None
    interval: tuple[float, float] | None = None  # of y
    tag: str = ""  # which spot it is, such as its load; drawn quietly, in the room that labels leave


class Line(NamedTuple):
    series: Series
    spots: tuple[Spot, ...] = ()
    fit: tuple[tuple[float, float], ...] = ()  # a model's curve, drawn instead of straight joins
    joined: bool = True
    # Measurements too dense for spots, drawn as a bare line. Pass them through `timeline.extremes`.
    trace: tuple[tuple[float, float], ...] = ()


class Band(NamedTuple):
    """A shaded stretch of x, such as a warm-up or a stall. However short, it stays visible."""

    start: float
    end: float
    series: Series
    line: int | None = None  # the index of the trace that it belongs to, if not to all


@dataclass(frozen=True, slots=True)
class Lines:
    """Spots or traces on two axes. Several traces would hide each other, so each gets a panel."""

    lines: tuple[Line, ...]
    x_name: str
    y_name: str
    categories: tuple[str, ...] = ()  # the names of x = 0, 1, 2 and so on
    rule: Rule | None = None  # on y
    bands: tuple[Band, ...] = ()
    signed: bool = False  # y is a change in percent, around a zero line

    @property
    def panels(self) -> list["Lines"]:
        if not all(line.trace for line in self.lines):
            return [self]
        own = ([band for band in self.bands if band.line in (None, i)] for i in range(len(self.lines)))
        return [
            replace(self, lines=(line,), bands=tuple(bands))
            for line, bands in zip(self.lines, own, strict=True)
        ]

    @property
    def series(self) -> list[Series]:
        flags = [spot.flag for line in self.lines for spot in line.spots if spot.flag]
        return [*(line.series for line in self.lines), *flags, *(band.series for band in self.bands)]


class Cell(NamedTuple):
    """Its hue is its tone, and it is deeper the larger the change."""

    change: float | None  # in percent; None for an outcome, such as a failure
    tone: Literal["worse", "better", "unsure"]
    text: str = ""  # the outcome, or the change where that is more than a rounded number


@dataclass(frozen=True, slots=True)
class Grid:
    """Changes by row and column, such as tests by release. The chart's two `columns` name what those are."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[Cell | None, ...], ...]  # by row; None where nothing was measured

    @property
    def series(self) -> list[Series]:
        return []


@dataclass(frozen=True, slots=True)
class Chart:
    name: str  # part of its address: see `kinds.common.named`
    subject: str  # what was tested, so that the chart stands alone
    title: str  # the finding
    subtitle: str
    plot: Rows | Lines | Grid | None  # None for words alone
    columns: tuple[str, ...]
    note: str
    source: str  # who measured; empty if the advisory names nobody
    section: str  # "summary", or the anchor of the page's section. A chart in "sizing" is advice.
    scenario: str | None = None
    shown: bool = True  # False if it only keeps its address, and no page shows it

    @property
    def alt(self) -> str:
        return f"{self.subject}. {self.title}. {self.subtitle}"

    @property
    def series(self) -> list[Series]:
        return list(dict.fromkeys(self.plot.series)) if self.plot else []


class Imprint(NamedTuple):
    """Where a chart is published, and how its advisory stands today. No seal holds this."""

    site: str = ""
    address: str = ""  # the whole address of the advisory's or topic's current page
    revision: int | None = None
    withdrawn: bool = False
