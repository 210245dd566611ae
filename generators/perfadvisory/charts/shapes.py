"""A chart after layout: a flat list of shapes, in units that are pixels at the chart's natural size."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from perfadvisory.charts.description import Symbol
from perfadvisory.charts.palette import SOLID, Tone

# The two widths. At three quarters of its size, as on a phone, the smallest text is 11 pixels high.
NARROW, WIDE = 440, 720
BODY, LEADING = 14.5, 19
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
    opacity: float = SOLID


class Stroke(NamedTuple):
    points: tuple[tuple[float, float], ...]
    tone: Tone
    opacity: float = SOLID
    width: float = 2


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
    ground: Tone = "paper"  # the solid tone that it stands on
    upright: bool = False  # reads from bottom to top, starting at its anchor


Shape = Box | Stroke | Marker | Text


@dataclass
class Drawing:
    width: int
    shapes: list[Shape] = field(default_factory=list)
    height: int = 0  # while it is laid out, the top of the free space

    def __post_init__(self) -> None:
        self.wide = self.width > NARROW
        self.left = 18 if self.wide else 12
        self.right = self.width - self.left
