"""A chart as a Plotly figure: traces from its description, and their places from its drawing."""

import math
from collections.abc import Iterator
from html import escape
from typing import Any

import orjson

from perfadvisory.charts import layout_lines, layout_rows
from perfadvisory.charts.description import Chart, Lines, Row, Rows, Series
from perfadvisory.charts.layout import key_name
from perfadvisory.charts.palette import DARK, LIGHT, PALE, Tone
from perfadvisory.charts.scales import Scale
from perfadvisory.charts.shapes import BODY, CENTRE, RIGHT, STROKE_WIDTH, TITLE, WIDTH, Drawing, Text
from perfadvisory.charts.svg import FONT
from perfadvisory.charts.text import clip

Json = dict[str, Any]

_ANCHOR = {"start": "left", "middle": "center", "end": "right"}
_LEGEND_INDENT = 29  # puts the first legend at the figure's edge, past which Plotly would move it
_LEGEND = {
    "xanchor": "left",
    "yanchor": "middle",
    "bgcolor": "rgba(0,0,0,0)",
    "font": {"size": BODY},
    "itemdoubleclick": False,
}
_AXIS = {"tickfont": {"size": BODY, "color": LIGHT["muted"]}, "gridcolor": LIGHT["grid"], "zeroline": False}
_STYLE: Json = {
    "font": {"family": FONT, "size": BODY, "color": LIGHT["text"]},
    "paper_bgcolor": LIGHT["paper"],
    "plot_bgcolor": LIGHT["paper"],
    "barmode": "overlay",
    "hovermode": "closest",
    "hoverlabel": {
        "bgcolor": LIGHT["paper"],
        "bordercolor": LIGHT["muted"],
        "align": "left",
        "font": {"family": FONT, "size": BODY, "color": LIGHT["text"]},
    },
    "template": {
        "layout": {
            "xaxis": _AXIS,
            "yaxis": _AXIS,
            "annotationdefaults": {
                "xref": "paper",
                "yref": "paper",
                "x": 0,
                "y": 1,
                "yanchor": "middle",
                "showarrow": False,
                "borderpad": 0,
                "borderwidth": 0,
                "bgcolor": LIGHT["paper"],
            },
        }
    },
    # The page swaps these when the reader prefers dark.
    "meta": {"dark": {LIGHT[tone]: DARK[tone] for tone in LIGHT}},
}


def figure(chart: Chart, drawing: Drawing) -> bytes:
    plot, x, y = chart.plot, drawing.x, drawing.y
    across, down = RIGHT - x.start, y.start - y.end
    layout: Json = _STYLE | {
        "showlegend": bool(drawing.keys),
        "width": WIDTH,
        "height": drawing.height,
        "margin": {
            "l": x.start,
            "r": WIDTH - RIGHT,
            "t": y.end,
            "b": drawing.height - y.start,
            "autoexpand": False,
        },
        "title": {
            "text": "<br>".join(_text(line.text) for line in drawing.title),
            "font": {"size": TITLE, "weight": 700},
            "x": drawing.title[0].x / WIDTH,
            "y": 1 - drawing.title[0].y / drawing.height,
            "xanchor": "left",
            "yanchor": "bottom",
        },
        "annotations": [_annotation(caption, x.start, y.end) for caption in drawing.captions],
        "xaxis": _axis(x, x.end if drawing.column else RIGHT),
        "yaxis": _axis(y, y.end),
    }
    if isinstance(plot, Rows):
        layout["xaxis"] |= {"zeroline": plot.signed, "zerolinecolor": LIGHT["muted"], "zerolinewidth": 1}
        layout["yaxis"] |= {"fixedrange": True}
    else:
        line = {"showgrid": False, "showline": True, "linecolor": LIGHT["muted"]}
        layout["xaxis"] |= line | {"ticks": "outside", "ticklen": 4, "tickcolor": LIGHT["muted"]}
        layout["yaxis"] |= {"ticklabelstandoff": 5}
    if drawing.column:
        # The figures get an axis of their own, so that they stay clear of the marks at any zoom.
        split = (x.end - x.start) / across
        layout["xaxis"]["domain"] = [0, split]
        layout["xaxis2"] = {
            "domain": [split, 1],
            "range": [x.end, RIGHT],
            "visible": False,
            "fixedrange": True,
        }
    if plot.rule:
        along, other = ("x", "y") if isinstance(plot, Rows) else ("y", "x")
        ends = {f"{along}0": plot.rule.value, f"{along}1": plot.rule.value, f"{other}0": 0, f"{other}1": 1}
        stroke = {"color": LIGHT["text"], "width": 1.5}
        layout["shapes"] = [{"type": "line", f"{other}ref": "paper", "line": stroke, **ends}]

    data: list[Json] = []
    for index, series in enumerate(chart.series):
        # A legend for each series puts it exactly where the static chart's key has it.
        legend = f"legend{index + 1}" if index else "legend"
        if series in drawing.keys:
            left, middle = drawing.keys[series]
            layout[legend] = _LEGEND | {
                "x": (left - _LEGEND_INDENT - x.start) / across,
                "y": 1 + (y.end - middle) / down,
            }
        traces = _rows(plot, series, drawing) if isinstance(plot, Rows) else _lines(plot, series)
        shared = {"name": _text(key_name(series)), "legend": legend, "legendgroup": legend}
        data += [
            {"type": "scatter", "showlegend": not position, "hoverinfo": "skip", **shared, **trace}
            for position, trace in enumerate((*traces, *_labels(series, drawing)))
        ]
    return orjson.dumps({"data": data, "layout": layout})


def _text(text: str) -> str:
    """Plotly reads some HTML in its labels, and TeX between dollar signs."""
    return escape(text, False).replace("$", "&#36;")


def _hover(about: tuple[str, ...], figure: str, detail: str = "") -> str:
    lines = (*about, figure, *detail.split("; "))
    return "<br>".join([_text(clip(line, 260)) for line in lines if line])


def _annotation(caption: Text, left: float, top: float) -> Json:
    return {
        "text": _text(caption.text),
        "xshift": caption.x - left,
        "yshift": top - caption.y + CENTRE,
        "xanchor": _ANCHOR[caption.anchor],
        "font": {"color": LIGHT[caption.tone], "weight": 700 if caption.bold else 400},
    }


def _axis(scale: Scale, end: float) -> Json:
    limits = [scale.low, scale.value(end)]
    return {
        "type": "log" if scale.log else "linear",
        "range": [math.log10(limit) for limit in limits] if scale.log else limits,
        "visible": bool(scale.ticks),
        "tickangle": 0,
        "tickvals": [value for value, _ in scale.ticks],
        "ticktext": [_text(text) for _, text in scale.ticks],
    }


def _labels(series: Series, drawing: Drawing) -> Iterator[Json]:
    if labels := drawing.labels.get(series):
        yield {
            "mode": "text",
            "xaxis": "x2" if drawing.column else "x",
            "x": [label.x if drawing.column else drawing.x.value(label.x) for label in labels],
            "y": [drawing.y.value(label.y - CENTRE + 1) for label in labels],
            "text": [_text(label.text) for label in labels],
            "textposition": "middle right",
            "textfont": {
                "color": [LIGHT[label.tone] for label in labels],
                "weight": [700 if label.bold else 400 for label in labels],
            },
            "cliponaxis": False,
        }


def _markers(radius: float, symbol: str | list[str], tone: Tone, outline: float = 0) -> Json:
    line = {"width": outline, "color": LIGHT[tone]}
    marker = {"size": 2 * radius, "symbol": symbol, "color": LIGHT[tone], "opacity": 1, "line": line}
    return {"mode": "markers", "marker": marker, "cliponaxis": False}


def _lines(plot: Lines, series: Series) -> Iterator[Json]:
    for line in plot.lines:
        if line.series == series:
            symbols: list[str] = [layout_lines.symbol(line, spot) for spot in line.spots]
            yield _markers(layout_lines.SPOT, symbols, series.tone) | {
                "x": [spot.x for spot in line.spots],
                "y": [spot.y for spot in line.spots],
                "hovertext": [_hover(spot.about, spot.text) for spot in line.spots],
                "hoverinfo": "text",
            }
            xs, ys = zip(*layout_lines.path(line), strict=True)
            stroke = {"color": LIGHT[series.tone], "width": STROKE_WIDTH}
            opacity = PALE if layout_lines.is_pale(line) else 1
            yield {"mode": "lines", "x": xs, "y": ys, "line": stroke, "opacity": opacity}


def _rows(plot: Rows, series: Series, drawing: Drawing) -> Iterator[Json]:
    placed = [pair for pair in zip(plot.rows, drawing.middles, strict=True) if pair[0].series == series]
    rows = [row for row, _ in placed]
    tone, whisker = series.tone, layout_rows.whisker_tone(plot, series.tone)
    bar = {"type": "bar", "orientation": "h", "width": layout_rows.thickness(plot)}
    values: Json = {
        "x": [None if row.span else row.value for row in rows],
        "y": [y for _, y in placed],
        "hovertext": [_hover(row.about, row.text, row.detail or row.change) for row in rows],
        "hoverinfo": "text",
    }
    if any(row.interval for row in rows):
        below, above = zip(*map(_errors, rows), strict=True)
        style = {"color": LIGHT[whisker], "thickness": 1.5, "width": 3.5}
        values["error_x"] = {"type": "data", "symmetric": False, "array": above, "arrayminus": below, **style}

    if plot.style == "runs":
        runs = [(row, y, *run) for row, y in placed for run in enumerate(row.runs)]
        yield _markers(layout_rows.RUN, "circle", tone) | {
            "x": [value for *_, value in runs],
            "y": [y + layout_rows.jitter(index) for _, y, index, _ in runs],
            "hovertext": [_hover(row.about, f"{value:,.10g} {plot.unit}") for row, *_, value in runs],
            "hoverinfo": "text",
        }
        yield _markers(8, "line-ns", "text", 2) | values
    elif plot.style == "bars":
        opacity = [PALE if row.mark in layout_rows.BOUNDS else 1 for row in rows]
        yield bar | values | {"marker": {"color": LIGHT[tone], "opacity": opacity, "line": {"width": 0}}}
    else:
        symbols: list[str] = [layout_rows.BOUNDS.get(row.mark, series.symbol) for row in rows]
        yield _markers(layout_rows.DOT - 0.75, symbols, tone, 1.5) | values
        if stems := [(row.value, y) for row, y in placed if layout_rows.has_stem(row)]:
            xs, ys = zip(*stems, strict=True)
            yield bar | {"x": xs, "y": ys, "width": 3, "marker": {"color": LIGHT[tone], "opacity": PALE}}

    for (row, y), hover in zip(placed, values["hovertext"], strict=True):
        if row.span:
            low, high = row.span
            band = {"base": [low], "x": [high - low], "y": [y], "hovertext": [hover], "hoverinfo": "text"}
            yield bar | band | {"marker": {"color": LIGHT[tone], "opacity": PALE}}
        elif plot.style == "bars" and row.mark in layout_rows.BOUNDS:
            yield _markers(layout_rows.DOT, layout_rows.BOUNDS[row.mark], tone) | {"x": [row.value], "y": [y]}
        if row.interval and layout_rows.runs_off(row, drawing.x):
            arrow = {"mode": "lines+markers", "line": {"color": LIGHT[whisker], "width": 1.5}}
            ends = {"x": [row.interval[0], drawing.x.value(drawing.x.end - 1)], "y": [y, y]}
            yield _markers(3, ["line-ns", "triangle-right"], whisker, 1.5) | arrow | ends


def _errors(row: Row) -> tuple[float | None, float | None]:
    """An interval as distances from the value. An unbounded one has an arrow instead."""
    if row.value is None or row.interval is None or row.interval[1] is None:
        return None, None
    return row.value - row.interval[0], row.interval[1] - row.value
