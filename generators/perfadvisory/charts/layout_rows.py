"""Laying out labelled rows on one value axis."""

from perfadvisory.charts.description import Row, Rows, Symbol
from perfadvisory.charts.palette import Tone, ink
from perfadvisory.charts.scales import Scale, labelled, round_values, thinned
from perfadvisory.charts.shapes import CENTRE, LEADING, LEFT, RIGHT, WIDTH, Box, Drawing, Marker, Text
from perfadvisory.charts.text import clip, width, wrap

DOT = 5
RUN = 3.25
BOUNDS: dict[str, Symbol] = {"<": "triangle-left", ">": "triangle-right"}
_WIDEST_SIDE_LABEL = 135
_WIDEST_FIGURE = 130
_GAP = 8


def draw(drawing: Drawing, plot: Rows) -> None:
    rows = plot.rows
    # Short labels stand beside their marks, and long ones above.
    widest = max(width(clip(row.label, RIGHT - LEFT)) for row in rows)
    beside = widest <= _WIDEST_SIDE_LABEL
    # Plain bars need no axis, because each ends in its figure. Elsewhere the figures form a column.
    axis = drawing.column = plot.style != "bars" or plot.signed or plot.rule is not None
    figures = [(clip(row.text, _WIDEST_FIGURE), clip(row.change, _WIDEST_FIGURE, True)) for row in rows]
    column = max(_extent(*figure) for figure in figures)
    start = LEFT + widest + _GAP + 2 if beside and widest else LEFT + 1
    scale = _scale(plot, rows, start, RIGHT - column - _GAP - 6, axis)

    if plot.rule:
        half = width(plot.rule.label, True) / 2
        x = min(max(scale.at(plot.rule.value), LEFT + half), RIGHT - half)
        drawing.caption(Text(x, drawing.height + 12, plot.rule.label, "text", True, "middle"))
        drawing.height += LEADING + 2
    top = drawing.height
    bands = _stack(drawing, plot, beside)
    for upper, lower in bands:
        drawing.shapes += [Box(scale.at(at) - 0.5, upper, 1, lower - upper, "grid") for at, _ in scale.ticks]
    for row, middle, (text, change) in zip(rows, drawing.middles, figures, strict=True):
        end = _marks(drawing, plot, row, middle, scale)
        x = RIGHT - _extent(text, change) if axis else end + 6
        if text:
            drawing.label(row.series, Text(x, middle + CENTRE, text))
        if change:
            tone = ink(row.series.tone)
            drawing.label(
                row.series, Text(x + (width(text) + 6 if text else 0), middle + CENTRE, change, tone, True)
            )
    for upper, lower in bands:
        if plot.signed:
            drawing.shapes.append(Box(scale.at(0) - 0.5, upper, 1, lower - upper, "muted"))
        if plot.rule:
            drawing.shapes.append(Box(scale.at(plot.rule.value) - 0.75, upper, 1.5, lower - upper, "text"))

    bottom = drawing.height = bands[-1][1]
    drawing.x = scale
    drawing.y = Scale(bottom, top - 4, bottom, top - 4)
    if scale.ticks:
        drawing.shapes += [
            Text(scale.at(at), bottom + 16, text, "muted", False, "middle") for at, text in scale.ticks
        ]
        drawing.height += LEADING + 1


def _extent(text: str, change: str) -> float:
    return width(text) + width(change, True) + (6 if text and change else 0)


def thickness(plot: Rows) -> int:
    """Of a row. A chart of few bars can afford thick ones."""
    if plot.style == "runs":
        return 24
    return 24 if plot.style == "bars" and sum(len(group.rows) for group in plot.groups) <= 4 else 16


def _stack(drawing: Drawing, plot: Rows, beside: bool) -> list[tuple[int, int]]:
    """Place headings, labels and rows. Return the stretches that no text crosses, for upright lines."""
    bands: list[tuple[int, int]] = []
    pitch = thickness(plot) + 3
    paired = not all(row.label for row in plot.rows)
    for group in plot.groups:
        lines = [(line, True) for line in wrap(group.heading, RIGHT - LEFT, 2, True)]
        drawing.height += 10 if bands else 0
        for index, row in enumerate(group.rows):
            if row.label and index:
                drawing.height += pitch // 2 if paired else 5
            if not beside:
                lines += [(line, False) for line in wrap(row.label, RIGHT - LEFT, 2)]
            for line, bold in lines:
                drawing.caption(Text(LEFT, drawing.height + 13, line, "text", bold))
                drawing.height += LEADING + bold * 2
            upper = drawing.height - 2 if lines or not bands else bands.pop()[0]
            lines = []
            middle = drawing.height + pitch / 2
            drawing.middles.append(middle)
            drawing.height += pitch
            bands.append((upper, drawing.height + 2))
            if beside and row.label:
                # A label for two rows stands between them.
                shared = index + 1 < len(group.rows) and not group.rows[index + 1].label
                y = middle + CENTRE + shared * pitch / 2
                drawing.caption(Text(LEFT, y, clip(row.label, RIGHT - LEFT)))
    return bands


def _scale(plot: Rows, rows: list[Row], start: float, end: float, axis: bool) -> Scale:
    values = [row.value for row in rows if row.value is not None]
    values += [value for row in rows for value in row.span or row.runs]
    values += [plot.rule.value] if plot.rule else []
    values += [] if plot.style == "runs" else [0]
    low, high = min(values), max(values)
    ends = [value for row in rows for value in row.interval or () if value is not None]
    # One very wide interval must not squash everything else: it runs off the axis, as an arrow.
    reach = max(high - low, 25) * 1.5 if plot.signed else (high - low) * 0.4
    low = min([low, *ends])
    high = max([high, *(min(value, high + reach) for value in ends)])
    if any(row.interval and row.interval[1] is None for row in rows):
        high += (high - low) * 0.12
    if high - low <= abs(high) * 1e-6:
        margin = abs(high) * 0.1 or 5
        low, high = low - margin * (plot.signed or low > 0), high + margin
    if plot.style != "bars" or plot.signed:
        margin = (high - low) * 0.04
        low, high = low - margin, high + margin
    if not axis or all(row.value is None for row in rows):
        return Scale(low, high, start, end)
    ticks = labelled(round_values(low, high, 7), signed=plot.signed, suffix="%" * (plot.unit == "%"))
    return thinned(Scale(low, high, start, end, ticks), width, (1, WIDTH - 1))


def _marks(drawing: Drawing, plot: Rows, row: Row, y: float, scale: Scale) -> float:
    """Draw one row, and return where it ends."""
    shapes, tone = drawing.shapes, row.series.tone
    if row.value is None:
        return scale.start

    def stretch(one: float, other: float, height: float, tone: Tone, pale: bool = False) -> None:
        shapes.append(Box(min(one, other), y - height / 2, abs(other - one), height, tone, pale))

    x = end = scale.at(row.value)
    bound = BOUNDS.get(row.mark)
    if row.span:
        stretch(scale.at(row.span[0]), scale.at(row.span[1]), thickness(plot), tone, True)
    elif plot.style == "bars":
        stretch(scale.at(0), x, thickness(plot), tone, bound is not None)
    elif plot.style == "dots" and has_stem(row):
        stretch(scale.at(0), x, 3, tone, True)
    if row.interval:
        low, colour = scale.at(row.interval[0]), whisker_tone(plot, tone)
        end = scale.end if runs_off(row, scale) else scale.at(row.interval[1] or 0)
        stretch(low, end, 1.5, colour)
        stretch(low - 0.75, low + 0.75, 7, colour)
        if runs_off(row, scale):
            shapes.append(Marker(end, y, 4, "triangle-right", colour))
        else:
            stretch(end - 0.75, end + 0.75, 7, colour)
    if plot.style == "runs":
        shapes += [
            Marker(scale.at(value), y + jitter(index), RUN, "circle", tone)
            for index, value in enumerate(row.runs)
        ]
        stretch(x - 1, x + 1, 20, "text")
    elif bound:
        shapes.append(Marker(x, y, DOT, bound, tone))
        end += 3
    elif plot.style == "dots" and not row.span:
        shapes.append(Marker(x, y, DOT, row.series.symbol, tone))
    return max(x, end)


def whisker_tone(plot: Rows, tone: Tone) -> Tone:
    return "text" if plot.style == "bars" else tone


def has_stem(row: Row) -> bool:
    """Whether a dot is tied to the zero line, having no interval to lead the eye."""
    return row.value is not None and not row.interval and not row.span


def runs_off(row: Row, scale: Scale) -> bool:
    return row.interval is not None and (row.interval[1] is None or row.interval[1] > scale.high)


def jitter(index: int) -> float:
    """A fixed offset across the row, so that equal runs do not hide each other."""
    return (0, -7, 7, -3.5, 3.5)[index % 5]
