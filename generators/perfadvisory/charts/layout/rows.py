"""Laying out labelled rows on one value axis."""

from functools import lru_cache

from perfadvisory.charts.description import Row, Rows, Rule, Symbol
from perfadvisory.charts.layout import key
from perfadvisory.charts.layout.scales import Scale, labelled, round_values, thinned
from perfadvisory.charts.palette import FAINT, PALE, SOLID, Tone, ink
from perfadvisory.charts.shapes import CENTRE, LEADING, Box, Drawing, Marker, Shape, Text
from perfadvisory.charts.typesetting import clip, clip_all, printable, width, wrap

DOT = 5
RUN = 3.25
SLIVER = 2  # the height of each bar of a spread
BOUNDS: dict[str, Symbol] = {"<": "triangle-left", ">": "triangle-right"}
MANY = 20  # more rows than this stand closer
_WIDEST_FIGURE = 130
_GAP = 8


def draw(drawing: Drawing, plot: Rows) -> bool:
    """Return whether any row runs off the axis."""
    rows, left, right, shapes = plot.rows, drawing.left, drawing.right, drawing.shapes
    key.draw(drawing, [row.series for row in rows])
    # Short labels stand beside their marks, and long ones above. Among many rows, long ones are cut.
    room = (right - left) * (0.46 if len(rows) > MANY else 0.4 if drawing.wide else 0.33)
    labels = [printable(row.label) for row in rows]
    labels = clip_all(labels, room) if len(rows) > MANY else labels
    widest = max(map(width, labels))
    beside = labels if widest <= room else None
    # Plain bars need no axis, because each ends in its figure. Elsewhere the figures form a column.
    axis = plot.style != "bars" or plot.signed or plot.rule is not None
    figures = [_figure(row.text, row.change) for row in rows]
    column = max(extent for _, _, extent in figures)
    start = left + widest + _GAP + 2 if beside and widest else left + 1
    scale = Scale(*limits(plot), start, right - column - _GAP - 6)
    if axis and any(row.value is not None for row in rows):
        values = round_values(scale.low, scale.high, 9 if drawing.wide else 7)
        ticks = labelled(values, signed=plot.signed, suffix="%" if plot.unit == "%" else "")
        scale = thinned(scale._replace(ticks=ticks), width, (1, drawing.width - 1))

    if plot.rule and plot.rule.label:
        label = clip(plot.rule.label, right - left, True)
        half = width(label, True) / 2
        x = min(max(scale.at(plot.rule.value), left + half), right - half)
        shapes.append(Text(x, drawing.height + 12, label, "text", True, "middle"))
        drawing.height += LEADING + 2
    middles, stretches = _stack(drawing, plot, beside)
    for upper, lower in stretches:
        if plot.rule and plot.rule.interval:
            low, high = map(scale.within, plot.rule.interval)
            shapes.append(Box(low, upper, high - low, lower - upper, "unsure", FAINT))
    for upper, lower in stretches:
        shapes += [Box(scale.at(at) - 0.5, upper, 1, lower - upper, "grid") for at, _ in scale.ticks]
    if plot.style == "dots":  # These lead the eye from a label to its dot and its figure.
        shapes += [Box(start, middle - 0.5, scale.end - start, 1, "grid") for middle in middles]
    thick, offs = thickness(plot), [_runs_off(row, scale.high) for row in rows]
    ends = [_marks(shapes, plot, scale, thick, *each) for each in zip(rows, middles, offs, strict=True)]
    for row, middle, end, (text, change, extent) in zip(rows, middles, ends, figures, strict=True):
        x = right - extent if axis else end + 6
        if text:
            shapes.append(Text(x, middle + CENTRE, text))
            x += width(text) + 6
        if change:
            shapes.append(Text(x, middle + CENTRE, change, ink(row.series.tone), True))
    for upper, lower in stretches:
        if plot.signed:
            shapes.append(Box(scale.at(0) - 0.5, upper, 1, lower - upper, "muted"))
        if plot.rule:
            shapes.append(Box(scale.at(plot.rule.value) - 0.75, upper, 1.5, lower - upper, "text"))

    bottom = drawing.height = stretches[-1][1]
    if scale.ticks:
        shapes += [
            Text(scale.at(at), bottom + 16, text, "muted", False, "middle") for at, text in scale.ticks
        ]
        drawing.height += LEADING + 1
    return any(offs)


@lru_cache(maxsize=256)
def _figure(text: str, change: str) -> tuple[str, str, float]:
    """Both as they are shown, and their width together."""
    text, change = clip(text, _WIDEST_FIGURE), clip(change, _WIDEST_FIGURE, True)
    return text, change, width(text) + width(change, True) + (6 if text and change else 0)


def thickness(plot: Rows) -> int:
    """Of a row. A chart of few bars can afford thick ones."""
    count = sum(len(group.rows) for group in plot.groups)
    if plot.style == "runs" or (plot.style == "bars" and count <= 4):
        return 24
    return 13 if count > MANY else 16


def _stack(
    drawing: Drawing, plot: Rows, beside: list[str] | None
) -> tuple[list[float], list[tuple[int, int]]]:
    """Place headings and labels. Those in `beside` stand next to their rows, and otherwise above.

    Return the middle of each row, and the stretches that no text crosses, for upright lines.
    """
    middles: list[float] = []
    stretches: list[tuple[int, int]] = []
    left, room, pitch = drawing.left, drawing.right - drawing.left, thickness(plot) + 3
    paired = not all(row.label for row in plot.rows)
    for group in plot.groups:
        lines = [(line, True) for line in wrap(group.heading, room, 2, True)]
        drawing.height += 10 if stretches else 0
        for index, row in enumerate(group.rows):
            if row.label and index:
                drawing.height += pitch // 2 if paired else 1 if pitch < LEADING else 5
            if not beside:
                lines += [(line, False) for line in wrap(row.label, room, 2)]
            for line, bold in lines:
                drawing.shapes.append(Text(left, drawing.height + 13, line, "text", bold))
                drawing.height += LEADING + 2 if bold else LEADING
            upper = drawing.height - 2 if lines or not stretches else stretches.pop()[0]
            lines = []
            tall = max(pitch, SLIVER * len(row.spread))
            middles.append(drawing.height + tall / 2)
            drawing.height += tall
            stretches.append((upper, drawing.height + 2))
            if beside and row.label:
                # A label for two rows stands between them.
                shared = index + 1 < len(group.rows) and not group.rows[index + 1].label
                y = middles[-1] + CENTRE + (pitch / 2 if shared else 0)
                drawing.shapes.append(Text(left, y, beside[len(middles) - 1]))
    return middles, stretches


def limits(plot: Rows) -> tuple[float, float]:
    """The ends of the value axis."""
    rows, rule = plot.rows, plot.rule or Rule(0, "")
    values = [row.value for row in rows if row.value is not None]
    values += [value for row in rows for value in row.span or row.runs or row.spread]
    values += [] if plot.style == "runs" else [0, rule.value]
    low, high = min(values), max(values)
    ends = [value for row in rows for value in row.interval or () if value is not None]
    ends += rule.interval or ()
    # One very wide interval must not squash everything else: it runs off the axis, as an arrow.
    reach = max(high - low, 25) * 1.5 if plot.signed else (high - low) * 0.4
    low = min([low, *ends])
    high = max([high, *(min(value, high + reach) for value in ends)])
    if any(row.interval and row.interval[1] is None for row in rows):
        high += (high - low) * 0.12
    high = min(high, plot.limit or high)
    if high - low <= abs(high) * 1e-6:
        margin = abs(high) * 0.1 or 5
        low, high = low - margin if plot.signed or low > 0 else low, high + margin
    margin = (high - low) * 0.04 if plot.style != "bars" or plot.signed else 0
    return low - margin, high + margin


def _runs_off(row: Row, high: float) -> bool:
    top = row.interval[1] if row.interval else high
    return top is None or max(top, row.value or 0, *row.spread) > high


def _marks(shapes: list[Shape], plot: Rows, scale: Scale, thick: int, row: Row, y: float, off: bool) -> float:
    """Draw one row, and return where it ends."""
    if row.value is None:
        return scale.start
    tone, bound, at = row.series.tone, BOUNDS.get(row.mark), scale.within
    x = end = at(row.value)
    if row.spread:
        top = y - SLIVER * len(row.spread) / 2
        for index, value in enumerate(row.spread):
            one, other = sorted((at(0), at(value)))
            shapes.append(Box(one, top + SLIVER * index, other - one, SLIVER, tone))
    elif row.span:
        shapes.append(_bar(at(row.span[0]), at(row.span[1]), y, thick, tone, PALE))
    elif plot.style == "bars":
        shapes.append(_bar(at(0), x, y, thick, tone, PALE if bound else SOLID))
    elif plot.style == "dots" and has_stem(row):
        shapes.append(_bar(at(0), x, y, 3, tone, PALE))
    whisker = whisker_tone(plot, tone)
    if row.interval:
        low, end = at(row.interval[0]), at(row.interval[1])
        shapes.append(_bar(low, end, y, 1.5, whisker))
        for cap in (low,) if off else (low, end):
            shapes.append(Box(cap - 0.75, y - 3.5, 1.5, 7, whisker))
    if off:
        shapes.append(Marker(scale.end + 1, y, 4, "triangle-right", whisker))
    if plot.style == "runs":
        shapes += [
            Marker(at(value), y + jitter(index), RUN, "circle", tone) for index, value in enumerate(row.runs)
        ]
        shapes.append(Box(x - 1, y - 10, 2, 20, "text"))
    elif bound:
        shapes.append(Marker(x, y, DOT, bound, tone))
        end += 3
    elif plot.style == "dots" and not (row.span or row.spread) and row.value <= scale.high:
        shapes.append(Marker(x, y, DOT, row.series.symbol, tone))
    return max(x, end)


def _bar(one: float, other: float, y: float, height: float, tone: Tone, opacity: float = SOLID) -> Box:
    return Box(one if one < other else other, y - height / 2, abs(other - one), height, tone, opacity)


def whisker_tone(plot: Rows, tone: Tone) -> Tone:
    return "text" if plot.style == "bars" else tone


def has_stem(row: Row) -> bool:
    """Whether a dot is tied to the zero line, having no interval to lead the eye."""
    return row.value is not None and not row.interval and not row.span


def jitter(index: int) -> float:
    """A fixed offset across the row, so that equal runs do not hide each other."""
    return (0, -7, 7, -3.5, 3.5)[index % 5]
