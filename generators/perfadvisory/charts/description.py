"""What a chart says, apart from how it is drawn. All text is plain and unescaped."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from perfadvisory.charts.palette import Tone
from perfadvisory.findings import Interval
from perfadvisory.model import Mark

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
Section = Literal["summary", "results", "scaling", "sizing"]


class Series(NamedTuple):
    """One entry of the key."""

    name: str  # empty if it is the only one, and needs no key
    tone: Tone
    symbol: Symbol = "circle"


class Rule(NamedTuple):
    """A labelled line across the value axis, such as a target."""

    value: float
    label: str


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

    @property
    def rows(self) -> list[Row]:
        return [row for group in self.groups for row in group.rows]


class Spot(NamedTuple):
    x: float
    y: float
    about: tuple[str, ...]
    text: str
    mark: Mark = ""  # of y
    x_mark: Mark = ""
    label: str = ""  # drawn beside it, where there is room


class Line(NamedTuple):
    series: Series
    spots: tuple[Spot, ...]
    fit: tuple[tuple[float, float], ...] = ()  # drawn instead of straight joins


@dataclass(frozen=True, slots=True)
class Lines:
    """Spots on two axes, joined in their order."""

    lines: tuple[Line, ...]
    x_name: str
    y_name: str
    categories: tuple[str, ...] = ()  # the names of x = 0, 1, 2 and so on
    rule: Rule | None = None  # on y


@dataclass(frozen=True, slots=True)
class Chart:
    name: str
    subject: str  # what was tested, so that the chart stands alone
    title: str  # the finding
    subtitle: str
    plot: Rows | Lines
    columns: tuple[str, ...]
    note: str
    source: str
    section: Section
    scenario: str | None = None

    @property
    def alt(self) -> str:
        return f"{self.subject}. {self.title}. {self.subtitle}"

    @property
    def series(self) -> list[Series]:
        marks = self.plot.rows if isinstance(self.plot, Rows) else self.plot.lines
        return list(dict.fromkeys(mark.series for mark in marks))
