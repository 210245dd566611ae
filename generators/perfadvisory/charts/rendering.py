"""Every file of one chart."""

from dataclasses import dataclass

from perfadvisory.charts.description import Chart
from perfadvisory.charts.figure import figure
from perfadvisory.charts.layout import lay_out
from perfadvisory.charts.shapes import WIDTH
from perfadvisory.charts.svg import svg
from perfadvisory.charts.table import table

PNG_WIDTH = 1200


@dataclass(frozen=True, slots=True)
class Rendered:
    width: int
    height: int
    files: dict[str, bytes]  # by suffix


def render(chart: Chart, *, png: bool) -> Rendered:
    """The files hold no address, so the same bytes serve wherever the chart is published."""
    drawing = lay_out(chart)
    files = {"svg": svg(drawing, chart.alt), "json": figure(chart, drawing), "csv": table(chart)}
    if png:
        from perfadvisory.charts import png as raster

        zoom = PNG_WIDTH / WIDTH
        files["png"] = raster.png(drawing.shapes, (PNG_WIDTH, round(drawing.height * zoom)), zoom)
    return Rendered(WIDTH, drawing.height, files)
