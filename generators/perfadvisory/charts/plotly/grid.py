"""A grid as a Plotly heat map."""

from perfadvisory.charts.description import Grid
from perfadvisory.charts.layout import grid
from perfadvisory.charts.palette import LIGHT, blend
from perfadvisory.charts.plotly.parts import Parts, escaped
from perfadvisory.charts.typesetting import clip_all
from perfadvisory.wording import numbers

CELL_SHADES = grid.RAMP[::-1]


def draw(plot: Grid) -> Parts:
    """z is a cell's shade, from −4 for much better to 4 for much worse; its text is the change."""
    count = len(CELL_SHADES)
    colours = [
        [(i + end) / count, blend(LIGHT, *each)] for i, each in enumerate(CELL_SHADES) for end in (0, 1)
    ]
    sizes = [(sign * (index + 1.5), f"{size}%") for index, size in enumerate(grid.STEPS) for sign in (1, -1)]
    ticks = [*sizes, (4.2, "Worse"), (-4.2, "Better")]
    bar = {"tickvals": [at for at, _ in ticks], "ticktext": [text for _, text in ticks], "thickness": 10}
    gap = 1 if max(len(plot.rows), len(plot.columns)) <= 60 else 0
    trace = {
        "type": "heatmap",
        "x": [escaped(name) for name in plot.columns],
        "y": [escaped(name) for name in plot.rows],
        "z": [[c and CELL_SHADES.index(grid.shade(c)) - count // 2 for c in cells] for cells in plot.cells],
        "text": [
            [c and escaped(c.text or numbers.percent(c.change or 0)) for c in cells] for cells in plot.cells
        ],
        "hovertemplate": "%{y}<br>%{x}<br>%{text}<extra></extra>",
        "hoverongaps": False,
        "zmin": -count / 2,
        "zmax": count / 2,
        "colorscale": colours,
        "colorbar": bar | {"lenmode": "pixels", "len": 220, "y": 1, "yanchor": "top", "outlinewidth": 0},
        "xgap": gap,
        "ygap": gap,
    }
    axis = {"type": "category", "showgrid": False}
    short = {
        escaped(name): escaped(cut)
        for name, cut in zip(plot.rows, clip_all(plot.rows, 135), strict=True)
        if cut != name
    }
    y_axis = axis | {"autorange": "reversed", "labelalias": short}
    height = max(220, min(grid.TALLEST, 20 * len(plot.rows)))
    return [trace], {"height": height, "xaxis": axis, "yaxis": y_axis}
