"""A chart after layout: a flat list of shapes, in units that are pixels at the chart's natural size."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from perfadvisory.charts.description import Series, Symbol
from perfadvisory.charts.palette import Tone
from perfadvisory.charts.scales import Scale

# One narrow layout serves every screen: shown 335 pixels wide, the smallest text is 11 pixels high.
WIDTH = 440
LEFT, RIGHT = 12, WIDTH - 12
BODY, LEADING = 14.5, 19
TITLE, TITLE_LEADING = 19, 24
CENTRE = 5  # from the middle of a line of body text down to its baseline

# Corners of each symbol, for a radius of 1.
CORNERS: dict[Symbol, tuple[tuple[float, float], ...]] = {
    "square": ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    "diamond": ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    "triangle-left": ((-1.2, 0), (0.7, -1.2), (0.7, 1.2)),
    "triangle-right": ((1.2, 0), (-0.7, 1.2), (-0.7, -1.2)),
    "triangle-up": ((0, -1.2), (1.2, 0.7), (-1.2, 0.7)),
    "triangle-down": ((0, 1.2), (-1.2, -0.7), (1.2, -0.7)),
}


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    tone: Tone
    pale: bool = False


class Stroke(NamedTuple):
    points: tuple[tuple[float, float], ...]
    tone: Tone
    pale: bool = False


STROKE_WIDTH = 2


class Marker(NamedTuple):
    x: float
    y: float
    radius: float
    symbol: Symbol
    tone: Tone


RING_WIDTH = 1.75


class Text(NamedTuple):
    x: float
    y: float  # the baseline
    text: str
    tone: Tone = "text"
    bold: bool = False
    anchor: Literal["start", "middle", "end"] = "start"
    size: float = BODY


Shape = Box | Stroke | Marker | Text


@dataclass(slots=True)
class Drawing:
    """The shapes, and those parts of them that the live chart needs in order to look the same."""

    shapes: list[Shape] = field(default_factory=list)
    height: int = 0  # while it is laid out, the top of the free space
    title: list[Text] = field(default_factory=list)
    captions: list[Text] = field(default_factory=list)
    keys: dict[Series, tuple[float, float]] = field(default_factory=dict)
    labels: dict[Series, list[Text]] = field(default_factory=dict)  # these move and hide with the data
    middles: list[float] = field(default_factory=list)  # of each row
    column: bool = False  # whether the labels stand in a column to the right of the axis
    x: Scale = field(init=False)
    y: Scale = field(init=False)

    def caption(self, text: Text) -> None:
        self.shapes.append(text)
        self.captions.append(text)

    def label(self, series: Series, text: Text) -> None:
        self.shapes.append(text)
        self.labels.setdefault(series, []).append(text)
