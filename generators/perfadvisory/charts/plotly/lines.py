"""Spots, lines and bands as Plotly traces."""

import math
from collections.abc import Iterable, Iterator, Sequence

from perfadvisory.charts.description import Line, Lines, Spot
from perfadvisory.charts.layout import lines
from perfadvisory.charts.layout.scales import Scale
from perfadvisory.charts.palette import LIGHT, ink
from perfadvisory.charts.plotly.parts import (
    Json,
    Parts,
    error_bars,
    escaped,
    font,
    hover_texts,
    in_percent,
    key_name,
    markers,
    rule_shapes,
    tick_format,
    trace_of,
)
from perfadvisory.charts.shapes import NARROW, Drawing
from perfadvisory.charts.typesetting import clip
from perfadvisory.ordering import grouped

_PANEL_GAP = 0.1  # of the height, for a panel's name


def draw(plot: Lines) -> Parts:
    """The narrow layout decides the scales, and which labels have room."""
    x, y, labels = lines.draw(Drawing(NARROW), plot)
    spots = [spot for line in plot.lines for spot in line.spots]
    hovers = iter(hover_texts([spot.about for spot in spots], (spot.text for spot in spots)))
    panels, data, shapes = plot.panels, [], rule_shapes("y", plot.rule)
    notes = [_note(plot, label, x, y) for label in labels if label.leader]
    x_axis = _axis(x, plot.x_name) | {"showgrid": False, "showline": True, "linecolor": LIGHT["muted"]}
    if plot.categories:
        x_axis |= {"type": "category", "categoryarray": _across(plot, range(len(plot.categories)))}
    axes: Json = {"xaxis": x_axis | {"zeroline": False}}
    for index, panel in enumerate(panels):
        number = str(index + 1) if index else ""
        own = _axis(y, plot.y_name if index == (len(panels) - 1) // 2 else "")
        domain = [1 - (index + 1) / len(panels), 1 - index / len(panels) - (_PANEL_GAP if panels[1:] else 0)]
        own |= {"domain": domain, **({"matches": "y"} if index else {})}
        axes[f"yaxis{number}"] = own | in_percent(True) if plot.signed else own
        axes["xaxis"]["anchor"] = f"y{number}"
        for line in panel.lines:
            beside = [label for label in labels if label.line is line and not label.leader]
            traces = (*_spots(plot, line, hovers), *_joins(plot, line), *_labels(plot, line, beside))
            data += [trace | {"yaxis": f"y{number}"} for trace in traces]
        if panels[1:]:
            series = panel.lines[0].series
            name = {"text": escaped(clip(series.name, 260, True)), "font": font(ink(series.tone), True)}
            notes.append(name | {"x": 0, "yref": "paper", "y": domain[1], "yanchor": "bottom"})
        shapes += _bands(panel, *domain)
    height = max(300, 130 * len(panels))
    return data, {"height": height, "shapes": shapes, "annotations": notes, **axes}


def _across(plot: Lines, values: Iterable[float]) -> list[str] | list[float]:
    return [escaped(plot.categories[int(value)]) for value in values] if plot.categories else list(values)


def _at(plot: Lines, spots: Sequence[Spot]) -> Json:
    return {"x": _across(plot, (spot.x for spot in spots)), "y": [spot.y for spot in spots]}


def _spots(plot: Lines, line: Line, told: Iterator[str]) -> Iterator[Json]:
    """A trace for the line's own spots, and one for those of each flag. `told` gives their hover texts."""
    for series, own in grouped((spot.flag or line.series, (spot, next(told))) for spot in line.spots).items():
        spots, hovers = zip(*own, strict=True)
        radius = lines.SPOT if series == line.series else lines.FLAGGED
        radius = 2 if line.joined and len(spots) > lines.MOST_MARKERS else radius
        fields = markers(radius, [lines.symbol(line, spot) for spot in spots], series.tone) | _at(plot, spots)
        if any(spot.interval for spot in spots):
            fields["error_y"] = error_bars([(each.y, each.interval) for each in spots], series.tone)
            fields["error_y"]["width"] = 0
        yield trace_of(series, **fields, hovertext=hovers)


def _joins(plot: Lines, line: Line) -> Iterator[Json]:
    if points := lines.path(line):
        xs, ys = ([float(f"{v:.5g}") if line.fit else v for v in each] for each in zip(*points, strict=True))
        stroke = {"color": LIGHT[lines.stroke_tone(line)], "width": lines.THIN if line.trace else 2}
        path = trace_of(line.series, mode="lines", x=_across(plot, xs), y=ys, line=stroke)
        if line.trace:
            figures = f"{escaped(plot.x_name)}: %{{x:,.6~r}}<br>{escaped(plot.y_name)}: %{{y:,.5~r}}"
            hover = f"{path['name']}<br>{figures}<extra></extra>".removeprefix("<br>")
            path |= {"hoverinfo": "all", "hovertemplate": hover, "showlegend": False}
        yield path | {"opacity": lines.opacity(line)}
    for before, spot, tone in lines.steps(line):
        stroke = {"color": LIGHT[tone], "width": lines.THICK}
        yield trace_of(spot.flag or line.series, mode="lines", **_at(plot, (before, spot)), line=stroke)


def _labels(plot: Lines, line: Line, labels: list[lines.Label]) -> Iterator[Json]:
    if labels:
        texts = [label.text for label in labels]
        yield trace_of(
            line.series,
            **_at(plot, [label.spot for label in labels]),
            mode="markers+text",
            marker={"size": 9, "opacity": 0},  # keeps the words clear of the spot
            text=[escaped(each.text) for each in texts],
            textposition=[label.side for label in labels],
            textfont={
                "color": [LIGHT[e.tone] for e in texts],
                "weight": [700 if e.bold else 400 for e in texts],
            },
            cliponaxis=False,
        )


def _note(plot: Lines, label: lines.Label, x: Scale, y: Scale) -> Json:
    """A label at the end of a line from its spot."""
    at = [math.log10(v) if scale.log else v for v, scale in ((label.spot.x, x), (label.spot.y, y))]
    arrow = {"showarrow": True, "arrowhead": 0, "arrowwidth": 1, "arrowcolor": LIGHT[label.text.tone]}
    lean = {"left": "right", "right": "left"}.get(label.side.split()[1], "center")
    words = {"text": escaped(label.text.text), "font": font(label.text.tone, True), "xanchor": lean}
    ends = {"ax": 0, "ay": label.leader, "yanchor": "top" if label.leader > 0 else "bottom"}
    return {"xref": "x", "x": at[0], "y": at[1], **ends, **arrow, **words}


def _bands(panel: Lines, bottom: float, top: float) -> Iterator[Json]:
    """One outline for all of a series' bands, as there may be hundreds."""
    for series, own in grouped((band.series, band) for band in panel.bands).items():
        outline = "".join(f"M{band.start},{bottom}V{top}H{band.end}V{bottom}Z" for band in own)
        look = {"fillcolor": LIGHT[series.tone], "line": {"width": 1.5, "color": LIGHT[series.tone]}}
        name = key_name(series)
        place = {"type": "path", "path": outline, "yref": "paper", "layer": "below"}
        yield place | look | {"opacity": 0.25, "name": name, "legendgroup": name}


def _axis(scale: Scale, name: str) -> Json:
    ends = [scale.low, scale.high]
    title = clip(name, 220) + (", log scale" if scale.log and name else "")
    log: Json = {}
    if scale.log:  # With more ticks than this, Plotly labels all nine digits of each power of ten.
        log = {"type": "log", "nticks": max(3, math.ceil(math.log10(scale.high / scale.low) / 0.7))}
    return {
        **log,
        **tick_format(*ends),
        "range": [math.log10(end) for end in ends] if scale.log else ends,
        "title": {"text": escaped(title)},
    }
