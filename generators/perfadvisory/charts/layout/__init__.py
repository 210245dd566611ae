"""The frame of every chart: subject, title and subtitle above the plot; note and credits below."""

from dataclasses import replace

from perfadvisory.charts.description import Chart, Grid, Imprint, Lines, Rows
from perfadvisory.charts.layout import grid, lines, rows
from perfadvisory.charts.shapes import LEADING, Box, Drawing, Text
from perfadvisory.charts.typesetting import balanced, wrap

WITHDRAWN = "WITHDRAWN. Do not rely on this chart."


def lay_out(chart: Chart, imprint: Imprint, width: int) -> Drawing:
    drawing = Drawing(width)
    if imprint.withdrawn:
        drawing.shapes.append(Box(0, 0, width, 42, "worse"))
        drawing.shapes.append(Text(drawing.left, 28, WITHDRAWN, "paper", True, size=19, ground="worse"))
        drawing.height = 42
    drawing.height += drawing.left - 3
    _paragraph(drawing, chart.subject, 2)
    drawing.height += 3
    size = 22 if drawing.wide else 19
    for line in balanced(chart.title, drawing.right - drawing.left, 4, size):
        drawing.shapes.append(Text(drawing.left, drawing.height + size - 1, line, bold=True, size=size))
        drawing.height += size + 5
    drawing.height += 4
    _paragraph(drawing, chart.subtitle, 4)
    drawing.height += 10
    note = chart.note
    match chart.plot:
        case Rows():
            if rows.draw(drawing, chart.plot):
                note += " An arrow runs off the axis."
        case Lines():
            lines.draw(drawing, chart.plot)
        case Grid():
            grid.draw(drawing, chart.plot)
    drawing.height += 12
    _paragraph(drawing, note, 8)
    drawing.height += 4
    credit = credit_lines(chart, imprint)
    if len(wrap(together := " · ".join(credit), drawing.right - drawing.left, 2)) == 1:
        credit = [together]
    for line in (*credit, readable(imprint.address)):
        _paragraph(drawing, line, 2)
    drawing.height += drawing.left - 3
    return drawing


def as_published(chart: Chart, imprint: Imprint) -> Chart:
    """A withdrawal leaves measurements in view, and takes advice back."""
    if not imprint.withdrawn or chart.section != "sizing":
        return chart
    return replace(chart, title="This chart gave advice, which is withdrawn", subtitle="", plot=None, note="")


def credit_lines(chart: Chart, imprint: Imprint) -> list[str]:
    """Who measured and, apart, who drew the chart."""
    credit = [f"Data: {chart.source}"] if chart.source else []
    if imprint.site:
        role = "Analysis" if chart.source or not chart.plot else "Data and analysis"
        revision = f", revision {imprint.revision}" if imprint.revision else ""
        credit.append(f"{role}: {imprint.site}{revision}")
    return credit


def readable(address: str) -> str:
    return address.split("://")[-1].removesuffix("/")


def _paragraph(drawing: Drawing, text: str, most: int) -> None:
    for line in wrap(text, drawing.right - drawing.left, most):
        drawing.shapes.append(Text(drawing.left, drawing.height + 14, line, "muted"))
        drawing.height += LEADING
