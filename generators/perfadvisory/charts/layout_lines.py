"""Laying out spots and lines on two axes."""

import statistics
from collections.abc import Iterator
from itertools import pairwise

from perfadvisory.charts.description import Line, Lines, Spot, Symbol
from perfadvisory.charts.layout_rows import BOUNDS
from perfadvisory.charts.palette import ink
from perfadvisory.charts.scales import Scale, labelled, log_values, round_values, thinned
from perfadvisory.charts.shapes import (
    CENTRE,
    LEADING,
    LEFT,
    RIGHT,
    WIDTH,
    Box,
    Drawing,
    Marker,
    Stroke,
    Text,
)
from perfadvisory.charts.text import clip, width

SPOT = 4
_HEIGHT = 220
_Y_BOUNDS: dict[str, Symbol] = {"<": "triangle-down", ">": "triangle-up"}
Area = tuple[float, float, float, float]  # left, top, right, bottom


def draw(drawing: Drawing, plot: Lines) -> None:
    spots = [spot for line in plot.lines for spot in line.spots]
    log = _crowded([spot.y for spot in spots] + ([plot.rule.value] if plot.rule else []))
    if log:
        drawing.caption(Text(LEFT, drawing.height + 10, "Log scale", "muted"))
    top = drawing.height + 6 + LEADING * log
    bottom = top + _HEIGHT
    y = drawing.y = _y_scale(plot, spots, bottom, top, log)
    left = LEFT + max((width(text) for _, text in y.ticks), default=0) + 7
    x = drawing.x = _x_scale(plot, spots, left, RIGHT)

    for value, text in y.ticks:
        drawing.shapes.append(Box(left, y.at(value) - 0.5, RIGHT - left, 1, "grid"))
        drawing.shapes.append(Text(left - 6, y.at(value) + CENTRE, text, "muted", False, "end"))
    drawing.shapes.append(Box(left, bottom - 0.5, RIGHT - left, 1, "muted"))
    for value, text in x.ticks:
        drawing.shapes.append(Box(x.at(value) - 0.5, bottom, 1, 4, "muted"))
        drawing.shapes.append(Text(x.at(value), bottom + 21, text, "muted", False, "middle"))
    drawing.height = bottom + 26
    if not plot.categories:
        name = clip(plot.x_name, 230) + ", log scale" * x.log
        drawing.caption(Text((left + RIGHT) / 2, drawing.height + 14, name, "muted", False, "middle"))
        drawing.height += LEADING

    paths = [tuple((x.at(a), y.at(b)) for a, b in path(line)) for line in plot.lines]
    drawing.shapes += [
        Stroke(points, line.series.tone, is_pale(line))
        for line, points in zip(plot.lines, paths, strict=True)
        if len(points) > 1
    ]
    if plot.rule:
        level = y.at(plot.rule.value)
        drawing.shapes.append(Box(left, level - 0.75, RIGHT - left, 1.5, "text"))
        paths.append(((left, level), (RIGHT, level)))
    markers = [
        Marker(x.at(spot.x), y.at(spot.y), SPOT, symbol(line, spot), line.series.tone)
        for line in plot.lines
        for spot in line.spots
    ]
    drawing.shapes += markers
    taken = [(m.x - 5, m.y - 5, m.x + 5, m.y + 5) for m in markers]
    _label(drawing, plot, taken + [area for points in paths for area in _covered(points)])


def path(line: Line) -> tuple[tuple[float, float], ...]:
    return line.fit or tuple((spot.x, spot.y) for spot in line.spots)


def is_pale(line: Line) -> bool:
    """Whether straight joins pass through a bound, where the true line runs elsewhere."""
    return not line.fit and any(spot.mark in BOUNDS or spot.x_mark in BOUNDS for spot in line.spots)


def symbol(line: Line, spot: Spot) -> Symbol:
    return _Y_BOUNDS.get(spot.mark) or BOUNDS.get(spot.x_mark) or line.series.symbol


def _crowded(values: list[float]) -> bool:
    """Whether a linear axis would push half of the values into its first tenth."""
    return min(values) > 0 and statistics.median_low(values) < max(values) / 10


def _y_scale(plot: Lines, spots: list[Spot], bottom: float, top: float, log: bool) -> Scale:
    values = [spot.y for spot in spots] + ([plot.rule.value] if plot.rule else [])
    values += [y for line in plot.lines for _, y in line.fit]
    if log:
        low, high = min(values) / 1.5, max(values) * 1.6
        ticks = labelled(log_values(low, high))
    else:
        low, high = 0, max(values) * 1.14 or 1
        ticks = labelled(round_values(low, high, 7))
    return thinned(Scale(low, high, bottom, top, ticks, log), lambda _: 16, (top - 9, bottom + 9))


def _x_scale(plot: Lines, spots: list[Spot], left: float, right: float) -> Scale:
    values = sorted({spot.x for spot in spots})
    log = not plot.categories and _crowded(values)
    whole = all(value % 1 == 0 for value in values)
    if plot.categories:
        low, high = -0.3, len(plot.categories) - 0.7
        ticks = tuple((float(index), clip(name, 80)) for index, name in enumerate(plot.categories))
    elif log:
        low, high = values[0] / 1.25, values[-1] * 1.25
        few = whole and len(values) <= 10 and high < 5000
        ticks = labelled(values if few else log_values(low, high))
    else:
        low, high = 0, values[-1] * 1.05 or 1
        ticks = labelled([value for value in round_values(low, high, 7) if value % 1 == 0 or not whole])
    return thinned(Scale(low, high, left, right, ticks, log), width, (1, WIDTH - 1))


def _covered(points: tuple[tuple[float, float], ...]) -> Iterator[Area]:
    for (x0, y0), (x1, y1) in pairwise(points):
        steps = 1 + int(max(abs(x1 - x0), abs(y1 - y0)) / 8)
        for step in range(steps):
            x, y = x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
            yield (x - 1, y - 1, x + 1, y + 1)


def _label(drawing: Drawing, plot: Lines, taken: list[Area]) -> None:
    """Put each label in the first free place around its spot. One that has no room is left to the table."""
    x, y = drawing.x, drawing.y

    def place(text: str, at: float, level: float, sides: tuple[int, int]) -> tuple[float, float] | None:
        size = width(text, True)
        centred = min(max(at - size / 2, x.start + 2), x.end - size)
        near = [(left, level + side * 15) for side in sides for left in (centred, at - size, at)]
        far = [(centred, level + side * 23) for side in sides]
        for left, middle in (*near, (at + 9, level), (at - 9 - size, level), *far):
            upper, right, lower = middle - 8.5, left + size, middle + 8.5
            inside = x.start <= left and right <= x.end and y.end - 6 <= upper and lower <= y.start
            if inside and not any(a < right and left < c and b < lower and upper < d for a, b, c, d in taken):
                taken.append((left - 4, upper, right + 4, lower))
                drawing.shapes.append(Box(left - 2, middle - 6, size + 4, 13, "paper"))  # hides a grid line
                return left, middle + CENTRE
        return None

    if plot.rule:
        text = clip(plot.rule.label, 250, True)
        for at in (x.start, x.end, (x.start + x.end) / 2):
            if found := place(text, at, y.at(plot.rule.value), (-1, 1)):
                drawing.caption(Text(*found, text, "text", True))
                break
    wanted = [(line.series, spot) for line in plot.lines for spot in line.spots if spot.label]
    for series, spot in sorted(wanted, key=lambda pair: -pair[1].y):
        # Where lines run close, the lower one is labelled from below.
        at = x.at(spot.x)
        topped = any(other is not series and abs(x.at(s.x) - at) < 60 and s.y > spot.y for other, s in wanted)
        text = clip(spot.label, 200, True)
        if found := place(text, at, y.at(spot.y), (1, -1) if topped else (-1, 1)):
            drawing.label(series, Text(*found, text, ink(series.tone), True))
