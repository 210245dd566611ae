"""Rows as Plotly traces."""

from perfadvisory.charts.description import Row, Rows, Series
from perfadvisory.charts.layout import rows
from perfadvisory.charts.palette import LIGHT, PALE, SOLID, ink
from perfadvisory.charts.plotly.parts import (
    Json,
    Parts,
    error_bars,
    escaped,
    font,
    hover_texts,
    in_percent,
    markers,
    rule_shapes,
    tick_format,
    trace_of,
)
from perfadvisory.charts.shapes import LEADING
from perfadvisory.charts.typesetting import clip, clip_all, width, wrap
from perfadvisory.ordering import grouped
from perfadvisory.wording import numbers


def draw(plot: Rows) -> Parts:
    """y counts rows from the top. Short labels are its ticks, and long ones stand above their rows."""
    pitch, all_rows = rows.thickness(plot) + 7, plot.rows
    beside = len(all_rows) > rows.MANY or max(width(row.label) for row in all_rows) <= 135
    notes = []
    places: list[float] = []
    y = 1.0 if plot.rule and plot.rule.label else 0.0
    for group in plot.groups:
        above = [(line, True) for line in wrap(group.heading, 300, 2, True)]
        for row in group.rows:
            above += [] if beside else [(line, False) for line in wrap(row.label, 300, 2)]
            y += 0.3 if places and (above or (row.label and not plot.signed)) else 0
            for line, bold in above:
                note = {"text": escaped(line), "x": 0, "y": round(y, 2), "bgcolor": LIGHT["paper"]}
                notes.append(note | {"font": font("text", bold)})
                y += LEADING / pitch
            above, tall = [], max(1, rows.SLIVER * len(row.spread) / pitch)
            places.append(round(y + (tall - 1) / 2, 2))
            y += tall
    figures = [clip(f"{row.text} {row.change}", 130, True) for row in all_rows]
    notes += [
        {"text": escaped(text), "x": 1, "y": at, "xshift": 4, "font": font(ink(row.series.tone), True)}
        for row, at, text in zip(all_rows, places, figures, strict=True)
        if text
    ]
    low, high = rows.limits(plot)
    hovers = hover_texts([row.about for row in all_rows], (_said(row, plot.unit) for row in all_rows))
    placed = grouped((each[0].series, each) for each in zip(all_rows, places, hovers, strict=True))
    data = [trace for series, own in placed.items() for trace in _row_traces(plot, series, own, high)]
    labels = clip_all([row.label for row in all_rows], 135) if beside else []
    ticks = [(at, escaped(label)) for at, label in zip(places, labels, strict=False) if label]
    x_axis: Json = {"range": [low, high + (high - low) * 0.02], "zeroline": plot.style != "runs"}
    x_axis |= tick_format(low, high) | {"tickangle": 0}
    x_axis |= in_percent(plot.signed) if plot.unit == "%" else {"title": {"text": escaped(plot.unit)}}
    y_axis = {"range": [y - 0.4, -0.6], "fixedrange": True, "showgrid": False, "zeroline": False}
    return data, {
        "height": round(y * pitch),
        "margin": {"r": round(max(width(text, True) for text in figures)) + 12},
        "xaxis": x_axis,
        "yaxis": y_axis | {"tickvals": [at for at, _ in ticks], "ticktext": [text for _, text in ticks]},
        "annotations": notes,
        "shapes": rule_shapes("x", plot.rule),
    }


def _said(row: Row, unit: str) -> str:
    """A row's figure with its unit, and its detail."""
    value = row.text.removesuffix("%")
    if not (value or row.change) and row.value is not None:
        value = numbers.number(row.value)
    return "; ".join([value and numbers.with_unit(value, unit), row.detail or row.change])


def _row_traces(plot: Rows, series: Series, placed: list[tuple[Row, float, str]], high: float) -> list[Json]:
    tone, pitch = series.tone, rows.thickness(plot) + 7
    whisker = rows.whisker_tone(plot, tone)

    def bars(opacity: float | list[float], thick: float = rows.thickness(plot), **fields: object) -> Json:
        marker = {"color": LIGHT[tone], "opacity": opacity, "line": {"width": 0}}
        shape = {"type": "bar", "orientation": "h", "width": round(thick / pitch, 3), "marker": marker}
        return trace_of(series, **shape, **fields)

    own, ys, hovers = zip(*placed, strict=True)
    xs = [None if row.span or row.spread else row.value for row in own]
    values: Json = {"x": xs, "y": ys, "hovertext": hovers}
    if any(row.interval for row in own):
        values["error_x"] = error_bars([(row.value, row.interval) for row in own], whisker)
    if plot.style == "runs":
        runs = [(y + rows.jitter(i) / pitch, run) for row, y, _ in placed for i, run in enumerate(row.runs)]
        said = [escaped(numbers.with_unit(numbers.number(run, 6), plot.unit)) for _, run in runs]
        dots = {"x": [run for _, run in runs], "y": [round(y, 2) for y, _ in runs], "hovertext": said}
        traces = [trace_of(series, **markers(rows.RUN, "circle", tone), **dots)]
        traces.append(trace_of(series, **markers(8, "line-ns", "text", 2), **values))
    elif plot.style == "bars":
        traces = [bars([PALE if row.mark in rows.BOUNDS else SOLID for row in own], **values)]
    else:
        symbols = [rows.BOUNDS.get(row.mark, series.symbol) for row in own]
        traces = [trace_of(series, **markers(rows.DOT - 0.75, symbols, tone, 1.5), **values)]
        if stems := [(x, y) for row, x, y in zip(own, xs, ys, strict=True) if rows.has_stem(row)]:
            traces.append(bars(PALE, 3, x=[x for x, _ in stems], y=[y for _, y in stems]))
    for row, y, hover in placed:
        if row.spread:
            step = rows.SLIVER / pitch
            levels = [round(y + (i + 0.5 - len(row.spread) / 2) * step, 3) for i in range(len(row.spread))]
            traces.append(bars(SOLID, rows.SLIVER, x=row.spread, y=levels, hovertext=[hover] * len(levels)))
        elif row.span:
            traces.append(
                bars(PALE, base=row.span[:1], x=[row.span[1] - row.span[0]], y=[y], hovertext=[hover])
            )
        elif plot.style == "bars" and row.mark in rows.BOUNDS:
            traces.append(
                trace_of(series, **markers(rows.DOT, rows.BOUNDS[row.mark], tone), x=[row.value], y=[y])
            )
        if row.interval and row.interval[1] is None:
            arrow = markers(3, ["line-ns", "triangle-right"], whisker, 1.5) | {"mode": "lines+markers"}
            line = {"color": LIGHT[whisker], "width": 1.5}
            traces.append(trace_of(series, **arrow, line=line, x=[row.interval[0], high], y=[y, y]))
    return traces
