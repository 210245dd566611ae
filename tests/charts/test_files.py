"""The files of a chart: each opens, and all carry the same numbers."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import plotly.io
import pytest
from PIL import Image

from described_charts import SMALL
from perfadvisory import charts
from perfadvisory.charts import fonts, png, preview
from perfadvisory.charts import typesetting as text
from perfadvisory.charts.description import Lines, Rows
from perfadvisory.charts.kinds.timeline import extremes
from perfadvisory.charts.palette import LIGHT, SHADES
from perfadvisory.charts.shapes import Box, Text
from perfadvisory.wording import numbers
from support import REPOSITORY

SVG = "{http://www.w3.org/2000/svg}"


def records(files):
    return list(csv.DictReader(io.StringIO(files[".csv"].decode())))


def test_plotly_opens_every_figure(rendered):
    for name, (chart, files) in rendered.items():
        assert plotly.io.from_json(files[".json"].decode()).data or not chart.plot, name


def test_the_figure_and_the_csv_hold_the_same_values(rendered):
    for name, (chart, files) in rendered.items():
        if not isinstance(chart.plot, Rows | Lines):
            continue
        traces = [trace for trace in json.loads(files[".json"])["data"] if trace["hoverinfo"] != "skip"]
        axis, column = ("x", "value") if isinstance(chart.plot, Rows) else ("y", chart.plot.y_name)
        plotted = Counter(value for trace in traces for value in trace[axis] if value is not None)
        listed = Counter(float(row[column]) for row in records(files) if row[column])
        summed = isinstance(chart.plot, Rows) and any(r.runs or r.span or r.spread for r in chart.plot.rows)
        assert listed <= plotted if summed else listed == plotted, name


def test_a_figure_chooses_its_own_ticks_and_its_hover_labels_give_units(rendered):
    for name, (chart, files) in rendered.items():
        figure = json.loads(files[".json"])
        assert "tickvals" not in figure["layout"]["xaxis"], name
        hovers = [text for trace in figure["data"] for text in trace.get("hovertext", ())]
        assert not any("default" in text.split("<br>") for text in hovers), name
        if isinstance(chart.plot, Rows) and not chart.plot.signed and not name.startswith("mysql-ec2"):
            assert all(chart.plot.unit in text for text in hovers), name


def test_thinning_hides_no_stall_and_no_spike():
    values = [100 + index % 7 for index in range(86_400)]
    values[40_001], values[70_003] = 0, 999
    points = extremes(range(len(values)), values)
    assert {(0, 100), (40_001, 0), (70_003, 999)} <= set(points) and len(points) < 500


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize("ending", [".svg", "-wide.svg"])
def test_drawings_equal_their_references(rendered, name, ending):
    """After a deliberate change, run this with REDRAW=1, and look at the files in reference/."""
    path, drawn = Path(__file__).with_name("reference") / (name + ending), rendered[f"described/{name}"][1]
    if os.environ.get("REDRAW"):
        path.write_bytes(drawn[ending])
    assert drawn[ending].decode() == path.read_text("utf-8")


def test_changes_and_intervals_are_those_of_the_findings(rendered, findings):
    _, files = rendered["postgresql-tls/changes"]
    labels = [element.text for element in ElementTree.fromstring(files[".svg"]).iter(f"{SVG}text")]
    whiskers = [
        (x - below, x + above)
        for trace in json.loads(files[".json"])["data"]
        if (bars := trace.get("error_x"))
        for x, below, above in zip(trace["x"], bars["arrayminus"], bars["array"], strict=True)
        if above is not None
    ]
    results = {
        (each.scenario.label, numbers.settings(each.settings), each.metric.name): each
        for each in findings["postgresql-tls"].comparisons
    }
    assert records(files)
    for row in records(files):
        result = results[row["scenario"], row["settings"], row["metric"]]
        assert float(row["value"]) == result.change_pct
        assert (float(row["low"]), float(row["high"]) if row["high"] else None) == result.interval_pct
        assert not row["high"] or pytest.approx(result.interval_pct) in whiskers
        assert numbers.change(result) in labels


def test_bars_start_at_zero_and_are_as_long_as_their_values(rendered):
    _, files = rendered["couchbase-meltdown-spectre/before-after-near-limit"]
    picture = ElementTree.fromstring(files[".svg"])
    bars = re.findall(r"M([\d.]+) [\d.]+h([\d.]+)v16h", files[".svg"].decode())
    values = [float(row["value"]) for row in records(files)]
    assert values[:2] == [847, 1318]
    assert len({left for left, _ in bars}) == 1
    lengths = [float(length) / value for (_, length), value in zip(bars, values, strict=True)]
    assert lengths == pytest.approx([lengths[0]] * 12, rel=0.002)
    assert {"847", "1,318", "+55.6%"} <= {element.text for element in picture.iter(f"{SVG}text")}


def test_a_machine_whose_name_has_no_room_gets_a_number_and_a_key(rendered):
    chart, files = rendered["mysql-ec2-types/price-capacity"]
    texts = [element.text for element in ElementTree.fromstring(files["-wide.svg"]).iter(f"{SVG}text")]
    keyed = dict(each.split(": ") for each in texts if re.match(r"\d: ", each))
    machines = {spot.label for line in chart.plot.lines for spot in line.spots}
    assert len(machines) == 21 and machines - set(texts) == set(keyed.values())
    assert keyed and keyed.keys() <= set(texts)


def test_an_unbounded_interval_is_an_arrow_and_gets_no_number(rendered):
    _, files = rendered["unbounded/changes"]
    assert [row["high"] for row in records(files) if row["metric"] == "latency avg"] == [""]
    assert b"<polygon" in files[".svg"] and b"to unbounded" in files[".json"]


def test_hostile_text_stays_text(rendered):
    hostile = [files for name, (_, files) in rendered.items() if name.startswith(("hostile/", "topic <"))]
    assert len(hostile) > 3
    for files in hostile:
        picture = ElementTree.fromstring(files[".svg"])
        tags = {element.tag.removeprefix(SVG) for element in picture.iter()}
        assert tags <= {"svg", "title", "style", "g", "path", "text", "circle", "polygon", "polyline"}
        assert "<script>alert(1)</script> </svg>" in picture.find(f"{SVG}title").text
        assert not set(files[".json"].replace(b"<br>", b"")) & set(b"<>$")
        assert not any(cell.startswith(("=", "@")) for row in records(files) for cell in row.values())


def test_control_characters_cannot_break_the_svg(chosen):
    chart = chosen["one-metric"]["runs"]
    odd = charts.Chart(
        **{name: getattr(chart, name) for name in chart.__slots__} | {"title": "a\x00\x1b\uffffb"}
    )
    assert (
        ElementTree.fromstring(
            charts.render(odd, charts.Imprint("Site", "https://example.org/a/"), png=False).files[".svg"]
        ).tag
        == f"{SVG}svg"
    )


def test_a_png_is_wide_small_and_in_the_colours_of_its_series(rendered):
    for name, (chart, files) in rendered.items():
        image = Image.open(io.BytesIO(files[".png"]))
        palette = image.getpalette()
        used = {"#" + bytes(palette[3 * index : 3 * index + 3]).hex() for _, index in image.getcolors()}
        assert image.width == 1200 and len(files[".png"]) < 90 * image.height, name
        assert {LIGHT[series.tone] for series in chart.series} - {LIGHT["baseline"]} <= used, name


def test_every_shade_shows_on_the_paper_of_a_png():
    for tone, opacity in ((tone, opacity) for tone in LIGHT.keys() - {"paper"} for opacity in SHADES):
        image = Image.open(io.BytesIO(png.png([Box(0, 0, 4, 4, tone, opacity)], (4, 4), 1)))
        assert image.convert("RGB").getpixel((2, 2)) != (255, 255, 255), (tone, opacity)


@pytest.mark.parametrize("letters", ["数据库", "패치", "読み", "ЩЖ", "Ωμ"])
def test_non_latin_letters_are_drawn_and_not_boxes(letters):
    drawn = {png.png([Text(2, 18, letter)], (60, 60), 2) for letter in (*letters, "\U0010ffff")}
    assert len(drawn) == len(letters) + 1


def test_without_the_optional_font_a_png_is_drawn_and_the_remedy_is_given_once():
    script = """
import sys
sys.modules["noto_cjk_sans_jp_regular"] = None
from perfadvisory.charts import png, shapes
png.png([shapes.Text(2, 18, "Plain Ωμ")], (60, 60), 2)
print("then", file=sys.stderr)
png.png([shapes.Text(2, 18, "数据")], (60, 60), 2)
"""
    said = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True).stderr
    assert said.startswith("then") and said.count("install perfadvisory[cjk]") == 1


@pytest.mark.parametrize("bold", [False, True])
def test_the_table_of_widths_is_the_fonts(bold):
    for letter in [*map(chr, range(32, 127)), *"µ−×·…–’“”"]:
        assert text.width(letter, bold, 1000) == pytest.approx(fonts.advance(letter, bold), abs=2), letter


def test_a_card_holds_the_finding_within_its_edges(findings):
    for name, each in findings.items():
        assert Image.open(io.BytesIO(charts.card(charts.card_of(each), "Site"))).size == (1200, 630)
        for line in (
            shape for shape in preview.shapes(charts.card_of(each), "A site " * 30) if isinstance(shape, Text)
        ):
            reach = text.width(line.text, line.bold, line.size) * (-1 if line.anchor == "end" else 1)
            assert 0 < line.x + reach < 600 and 0 < line.y < 315, name
    shapes = preview.shapes(charts.card_of(findings["couchbase-meltdown-spectre"]), "Site")
    assert any("55.6%" in shape.text for shape in shapes if isinstance(shape, Text))


def test_another_process_writes_the_same_bytes_and_needs_pillow_only_for_png(rendered):
    script = """
import sys, pathlib
from perfadvisory import analysis, charts, store
chart = charts.choose(analysis.analyse(store.read_advisory(pathlib.Path(sys.argv[1]))))[0]
imprint = charts.Imprint("Site", "https://example.org/a/")
charts.render(chart, imprint, png=False)
assert not {"PIL", "plotly"} & set(sys.modules)
sys.stdout.buffer.write(b"".join(charts.render(chart, imprint, png=True).files.values()))
"""
    command = [sys.executable, "-c", script, REPOSITORY / "data/advisories/postgresql-tls"]
    written = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    assert written == b"".join(rendered["postgresql-tls/changes"][1].values())
