"""Laying out spots, lines and bands on two axes."""

import math
import statistics
from collections.abc import Iterator
from typing import NamedTuple

from perfadvisory.charts.description import Line, Lines, Series, Spot, Symbol
from perfadvisory.charts.layout import key
from perfadvisory.charts.layout.room import ABOVE, BELOW, BESIDE, Room, Side
from perfadvisory.charts.layout.rows import BOUNDS
from perfadvisory.charts.layout.scales import Scale, labelled, log_values, round_values, thinned
from perfadvisory.charts.palette import FAINT, PALE, SOLID, Tone, ink
from perfadvisory.charts.shapes import CENTRE, LEADING, Box, Drawing, Marker, Stroke, Text
from perfadvisory.charts.typesetting import clip, printable, width, wrap
from perfadvisory.ordering import grouped

SPOT, FLAGGED = 4, 5.5
THIN, THICK = 1.25, 3.5
MOST_MARKERS = 60  # on a joined line; with more, only flagged spots have one
_Y_BOUNDS: dict[str, Symbol] = {"<": "triangle-down", ">": "triangle-up"}
_NAME_LEADING = 17
_MOST_NUMBERED = 9
_LEADERS = [sign * length for length in range(15, 121, 15) for sign in (1, -1)]
Names = list[tuple[Line, tuple[str, ...]]]
Path = tuple[tuple[float, float], ...]


class Label(NamedTuple):
    """Words that found room beside a spot."""

    line: Line
    spot: Spot
    side: Side
    text: Text
    leader: float = 0  # how far down from the spot a line leads to the words


# The labels, and a key to the numbers that stand in for others.
Labelled = tuple[list[Label], list[Series]]


class Plotted(NamedTuple):
    """What the live chart takes from the layout."""

    x: Scale
    y: Scale
    labels: list[Label]


def draw(drawing: Drawing, plot: Lines) -> Plotted:
    panels, scattered = plot.panels, not all(line.joined for line in plot.lines)
    height = 290 if drawing.wide else 240
    names = [] if panels[1:] or scattered else _names(plot, 175 if drawing.wide else 100, height)
    named = {line.series for line in (plot.lines if panels[1:] else (line for line, _ in names))}
    shaded = {band.series for band in plot.bands}
    key.draw(drawing, (series for series in plot.series if series not in named), shaded)
    height = max(100, height // len(panels)) + (60 if scattered else 0)
    x, y = _scales(drawing, plot, names, height)
    if y.log or scattered:  # Otherwise the subtitle says what y is.
        heading = clip(plot.y_name, drawing.right - drawing.left - 80) + (", log scale" if y.log else "")
        drawing.shapes.append(Text(drawing.left, drawing.height + 11, heading, "muted"))
        drawing.height += LEADING
    for panel in panels:
        if panels[1:]:
            series = panel.lines[0].series
            name = clip(series.name, x.end - x.start, True)
            drawing.shapes.append(Text(x.start, drawing.height + 17, name, ink(series.tone), True))
            drawing.height += LEADING - 3
        y = y._replace(start=drawing.height + 8 + height, end=drawing.height + 8)
        labels, numbered = _panel(drawing, panel, names, x, y)
        drawing.height = round(y.start) + 6
    drawing.shapes += [Text(x.at(at), y.start + 21, text, "muted", False, "middle") for at, text in x.ticks]
    drawing.height += 20
    if not plot.categories:
        name = clip(plot.x_name, x.end - x.start - 60) + (", log scale" if x.log else "")
        drawing.shapes.append(
            Text((x.start + x.end) / 2, drawing.height + 14, name, "muted", False, "middle")
        )
        drawing.height += LEADING
    if numbered:
        drawing.height += 8
        key.draw(drawing, numbered)
        drawing.height -= 10
    return Plotted(x, y, labels)


def _scales(drawing: Drawing, plot: Lines, names: Names, height: int) -> tuple[Scale, Scale]:
    xs, ys = zip(*(point for line in plot.lines for point in _points(line)), strict=True)
    levels = [*ys, *(end for line in plot.lines for spot in line.spots for end in spot.interval or ())]
    levels += [plot.rule.value, *(plot.rule.interval or ())] if plot.rule else []
    # Unjoined spots need room for their names, which a wide range leaves them only on log axes.
    spread = not all(line.joined for line in plot.lines) and all(0 < 20 * min(v) < max(v) for v in (xs, ys))
    log = not plot.signed and min(levels) > 0 and (spread or _crowded(levels))
    y = _y_scale(plot, levels + [y for line in plot.lines for _, y in line.fit], height, log)
    left = drawing.left + max((width(text) for _, text in y.ticks), default=0) + 7
    gutter = max((width(part, True) + 12 for _, parts in names for part in parts), default=0)
    values = sorted(set(xs))
    log = not (plot.categories or any(line.trace for line in plot.lines)) and (spread or _crowded(values))
    return _x_scale(plot, values, left, drawing.right - gutter, drawing.width, log), y


def _panel(drawing: Drawing, plot: Lines, names: Names, x: Scale, y: Scale) -> Labelled:
    _bands(drawing, plot, x, y)
    _axes(drawing, x, y)
    room = Room(x.start, y.end - 8, x.end, y.start)
    if plot.signed:
        room.take(x.start, y.at(0), x.end, y.at(0))
    _name_ends(drawing, names, x, y, room)
    # A line with flags lies on top.
    flagged = sorted(plot.lines, key=lambda line: any(spot.flag for spot in line.spots))
    for line in flagged:
        points = tuple((x.at(a), y.at(b)) for a, b in path(line))
        if len(points) > 1:
            drawing.shapes.append(Stroke(points, stroke_tone(line), opacity(line), THIN if line.trace else 2))
            if plot.rule or any(line.spots for line in plot.lines):
                room.take_line(points)
    if plot.rule:
        level = y.at(plot.rule.value)
        drawing.shapes.append(Box(x.start, level - 0.75, x.end - x.start, 1.5, "text"))
        room.take(x.start, level, x.end, level)
    for line in flagged:
        _spots(drawing, line, x, y, room)
    return _label(drawing, plot, x, y, room)


def stroke_tone(line: Line) -> Tone:
    """A thin line needs a darker grey than a bar."""
    return ink(line.series.tone) if line.trace else line.series.tone


def path(line: Line) -> Path:
    return line.fit or (_points(line) if line.joined else ())


def _points(line: Line) -> Path:
    return line.trace or tuple((spot.x, spot.y) for spot in line.spots)


def opacity(line: Line) -> float:
    """Straight joins through a bound are pale, as the true line runs elsewhere."""
    bounded = any(spot.mark in BOUNDS or spot.x_mark in BOUNDS for spot in line.spots)
    return PALE if bounded and not line.fit else SOLID


def symbol(line: Line, spot: Spot) -> Symbol:
    return _Y_BOUNDS.get(spot.mark) or BOUNDS.get(spot.x_mark) or (spot.flag or line.series).symbol


def steps(line: Line) -> Iterator[tuple[Spot, Spot, Tone]]:
    """The joins that lead to a flagged spot."""
    if line.joined and not line.fit:
        for before, spot in zip(line.spots, line.spots[1:], strict=False):
            if spot.flag and spot.flag != line.series:
                yield before, spot, spot.flag.tone


def _crowded(values: list[float]) -> bool:
    """Whether a linear axis would push half of the values into its first tenth."""
    return min(values) > 0 and statistics.median_low(values) < max(values) / 10


def _y_scale(plot: Lines, values: list[float], height: float, log: bool) -> Scale:
    low, high = min(0, *values), max(0, *values)
    if log:
        low, high = min(values) / 1.5, high * 1.6
    else:
        margin = (high - low) * 0.12 or 1
        low, high = low - margin if plot.signed or low else 0, high + margin
    tall = height > 200
    at = log_values(low, high, 300 if tall else 30) if log else round_values(low, high, 7 if tall else 4)
    ticks = labelled(at, signed=plot.signed, suffix="%" if plot.signed else "")
    return thinned(Scale(low, high, height, 0, ticks, log), lambda _: 16, (-9, height + 9))


def _x_scale(plot: Lines, values: list[float], left: float, right: float, edge: float, log: bool) -> Scale:
    timed = any(line.trace for line in plot.lines)
    whole = all(value % 1 == 0 for value in values)
    if plot.categories:
        ticks = tuple((float(index), clip(name, 90)) for index, name in enumerate(plot.categories))
        # The first and last names stay on the paper.
        margin = max(0.3, len(ticks) * max(width(ticks[end][1]) for end in (0, -1)) * 0.45 / (right - left))
        low, high = -margin, len(ticks) - 1 + margin
    elif log:
        low, high = values[0] / 1.25, values[-1] * 1.25
        few = whole and len(values) <= 10 and high < 5000
        ticks = labelled(values if few else log_values(low, high, 300))
    else:
        low, high = min(0, values[0]), max([values[-1], *(band.end for band in plot.bands)])
        high = high * (1 if timed else 1.05) or 1
        ticks = labelled([value for value in round_values(low, high, 7) if value % 1 == 0 or not whole])
    return thinned(Scale(low, high, left, right, ticks, log), width, (1, edge - 1))


def _axes(drawing: Drawing, x: Scale, y: Scale) -> None:
    across, shapes = x.end - x.start, drawing.shapes
    shapes += [Box(x.start, y.at(value) - 0.5, across, 1, "grid") for value, _ in y.ticks]
    shapes += [Box(x.start, level - 0.5, across, 1, "muted") for level in {y.start, y.at(max(0, y.low))}]
    shapes += [Box(x.at(value) - 0.5, y.start, 1, 4, "muted") for value, _ in x.ticks]
    shapes += [Text(x.start - 6, y.at(at) + CENTRE, text, "muted", False, "end") for at, text in y.ticks]


def _bands(drawing: Drawing, plot: Lines, x: Scale, y: Scale) -> None:
    """Bands that touch become one. A solid mark along the top keeps the shortest in view."""
    for series, bands in grouped((band.series, band) for band in plot.bands).items():
        stretches: list[list[float]] = []
        for band in sorted(bands, key=lambda band: band.start):
            start = x.at(band.start)
            end = max(x.at(band.end), start + 1.5)
            if stretches and start <= stretches[-1][1]:
                stretches[-1][1] = max(stretches[-1][1], end)
            else:
                stretches.append([start, end])
        tall = y.start - y.end
        shade = [Box(a, y.end, b - a, tall, series.tone, FAINT if b - a > 4 else PALE) for a, b in stretches]
        drawing.shapes[:0] = shade
        drawing.shapes += [box._replace(height=5, opacity=SOLID) for box in shade]
    if plot.rule and plot.rule.interval:
        lower, upper = map(y.at, plot.rule.interval)
        drawing.shapes.append(Box(x.start, upper, x.end - x.start, lower - upper, "unsure", FAINT))


def _spots(drawing: Drawing, line: Line, x: Scale, y: Scale, room: Room) -> None:
    crowded = line.joined and len(line.spots) > MOST_MARKERS
    thick = min(5, (x.end - x.start) / max(1, len(line.spots)))
    for spot in line.spots:
        if spot.interval:
            lower, upper = map(y.at, spot.interval)
            tone = (spot.flag or line.series).tone
            drawing.shapes.append(Box(x.at(spot.x) - thick / 2, upper, thick, lower - upper, tone, PALE))
    for before, spot, step in steps(line):
        ends = tuple((x.at(each.x), y.at(each.y)) for each in (before, spot))
        drawing.shapes.append(Stroke(ends, step, width=THICK))
    for spot in sorted(line.spots, key=lambda spot: spot.flag is not None):
        if spot.flag or not crowded:
            at, level, radius = x.at(spot.x), y.at(spot.y), FLAGGED if spot.flag else SPOT
            drawing.shapes.append(
                Marker(at, level, radius, symbol(line, spot), (spot.flag or line.series).tone)
            )
            room.take(at - SPOT, level - SPOT, at + SPOT, level + SPOT)


def _names(plot: Lines, room: float, height: float) -> Names:
    """Each line with its name, wrapped to stand at its end; or none, if that would not do for all."""
    lines = [line for line in plot.lines if line.joined and line.series.name and _points(line)]
    last = {line.series: line for line in lines}
    names = [(line, wrap(line.series.name, room, 3, True)) for line in last.values()]
    whole = all(" ".join(parts) == printable(line.series.name) for line, parts in names)
    fits = sum(len(parts) * _NAME_LEADING + 5 for _, parts in names) <= height
    return names if whole and fits else []


def _name_ends(drawing: Drawing, names: Names, x: Scale, y: Scale, room: Room) -> None:
    """Names stand to the right of the plot, as near the end of their lines as the others allow."""
    ends = [(x.at(a), y.at(b)) for a, b in (_points(line)[-1] for line, _ in names)]
    order = sorted(range(len(names)), key=lambda index: ends[index][1])
    talls = [len(parts) * _NAME_LEADING + 5 for _, parts in names]
    tops, free = [level - tall / 2 for (_, level), tall in zip(ends, talls, strict=True)], y.start
    for index in reversed(order):  # Names that meet give way by half each.
        tops[index] = free = (tops[index] + min(tops[index], free - talls[index])) / 2
    free = y.end - 10
    for index in order:
        tops[index] = max(free, tops[index])
        free = tops[index] + talls[index]
    free = y.start + 6
    for index in reversed(order):
        free = tops[index] = min(tops[index], free - talls[index])
    for (line, parts), (at, level), top, tall in zip(names, ends, tops, talls, strict=True):
        tone, middle = line.series.tone, top + tall / 2
        if x.end - at > 30 or abs(middle - level) > tall / 2:
            leader = ((at, level), (x.end + 7, middle))
            drawing.shapes.append(Stroke(leader, tone, PALE, 1))
            room.take_line(leader)
        drawing.shapes += [
            Text(x.end + 11, top + 16 + _NAME_LEADING * index, part, ink(tone), True)
            for index, part in enumerate(parts)
        ]


def _label(drawing: Drawing, plot: Lines, x: Scale, y: Scale, room: Room) -> Labelled:
    """Put each label in the first free place around its spot.

    A scattered spot whose label has no room gets a number. Any other is left to the table.
    """
    labels, unnamed = [], []

    def write(words: Text, sides: tuple[Side, ...]) -> tuple[Side, Text] | None:
        length = width(words.text, words.bold)
        if not (found := room.place(length, words.x, words.y, sides)):
            return None
        left, middle, side = found
        if not plot.bands:
            drawing.shapes.append(Box(left - 2, middle - 6, length + 4, 13, "paper"))  # hides a grid line
        drawing.shapes.append(text := words._replace(x=left, y=middle + CENTRE))
        return side, text

    if plot.rule:
        words = Text(0, y.at(plot.rule.value) + 3, clip(plot.rule.label, 250, True), bold=True)
        for at in (x.start, x.end, (x.start + x.end) / 2):
            if write(words._replace(x=at), ("top center", "bottom center")):
                break
    spots = [(line, spot) for line in plot.lines for spot in line.spots]
    wanted = [(line, spot) for line, spot in spots if spot.label]
    for line, spot in sorted(wanted, key=lambda pair: (not pair[1].flag, -pair[1].y)):
        # Where lines run close, the lower one is labelled from below.
        at = x.at(spot.x)
        topped = any(other is not line and abs(x.at(s.x) - at) < 60 and s.y > spot.y for other, s in wanted)
        sides: tuple[Side, ...] = (*BELOW, *ABOVE) if topped else (*ABOVE, *BELOW)
        tone, bold = ink((spot.flag or line.series).tone), line.joined or spot.flag is not None
        words = Text(at, y.at(spot.y), clip(spot.label, 200, True), tone, bold)
        if not line.joined:  # Among scattered spots, only words that stand level plainly belong to one.
            sides = BESIDE if line.series.tone in ("baseline", "unsure") else (*BESIDE[::-1], *ABOVE)
        if found := write(words, (*sides, *BESIDE)):
            labels.append(Label(line, spot, *found))
            continue
        if not (line.joined or spot.flag):
            unnamed.append((line, spot, words))
        # A flagged spot is named from afar rather than not at all.
        for down in _LEADERS if spot.flag else ():
            if found := write(words._replace(y=words.y + down), ABOVE if down < 0 else BELOW):
                end = words.y + down + math.copysign(7, down)
                drawing.shapes.append(Stroke(((at, words.y), (at, end)), tone, width=1))
                labels.append(Label(line, spot, *found, end - words.y))
                break
    numbered: list[Series] = []
    for line, spot, words in sorted(unnamed, key=lambda each: each[1].x):
        number = len(numbered) + 1
        if number <= _MOST_NUMBERED and write(words._replace(text=str(number)), (*BESIDE, *BELOW, *ABOVE)):
            numbered.append(Series(f"{number}: {spot.label}", line.series.tone, symbol(line, spot)))
    tagged: set[str] = set()
    for line, spot in reversed(spots):
        if spot.tag and spot.tag not in tagged:
            words = Text(x.at(spot.x), y.at(spot.y), clip(spot.tag, 140), "muted")
            if found := write(words, (*ABOVE, *BESIDE, *BELOW) if line.joined else BESIDE):
                tagged.add(spot.tag)
                labels.append(Label(line, spot, *found))
    return labels, numbered
