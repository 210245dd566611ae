"""What every kind of Plotly figure is built from."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from typing import Any

from perfadvisory.charts.description import Rule, Series
from perfadvisory.charts.palette import FAINT, LIGHT, Tone
from perfadvisory.charts.typesetting import clip, wrap

Json = dict[str, Any]
Parts = tuple[list[Json], Json]  # traces, and their part of the layout, with the height of the plot alone


def escaped(*parts: str) -> str:
    """Plotly reads some HTML in its labels, TeX between dollar signs, and templates in braces."""
    plain = escape("\n".join(parts), False)
    return plain.replace("$", "&#36;").replace("%{", "%&#123;").replace("\n", "<br>")


def font(tone: Tone, bold: bool = False) -> Json:
    return {"color": LIGHT[tone], "weight": 700 if bold else 400}


def hover_texts(abouts: Sequence[tuple[str, ...]], figures: Iterable[str]) -> list[str]:
    """Each mark's figure, after what tells it from the others. What all share is in the subtitle."""
    varying = [cells for cells in zip(*abouts, strict=False) if len(set(cells)) > 1]
    return [
        "<br>".join([_hover_line(line) for line in (*about, *text.split("; ")) if line])
        for text, *about in zip(figures, *varying, strict=True)
    ]


@lru_cache(maxsize=1024)
def _hover_line(line: str) -> str:
    return escaped(clip(line, 260))


@lru_cache(maxsize=256)
def key_name(series: Series) -> str:
    return escaped(*wrap(series.name, 190, 3))


def trace_of(series: Series, **fields: object) -> Json:
    """Traces of one series are shown and hidden together."""
    name = key_name(series)
    hover = "text" if "hovertext" in fields else "skip"
    return {"type": "scatter", "name": name, "legendgroup": name, "hoverinfo": hover, **fields}


def markers(radius: float, symbol: str | Sequence[str], tone: Tone, outline: float = 0) -> Json:
    line = {"width": outline, "color": LIGHT[tone]}
    return {
        "mode": "markers",
        "marker": {"size": 2 * radius, "symbol": symbol, "color": LIGHT[tone], "line": line},
    }


def error_bars(spans: Sequence[tuple[float | None, Any]], tone: Tone) -> Json:
    """Intervals, as distances from their values."""
    known = [
        (at - ends[0], ends[1] - at) if ends and ends[1] is not None else (None, None) for at, ends in spans
    ]
    below, above = zip(*known, strict=True)
    return {"symmetric": False, "array": above, "arrayminus": below, "color": LIGHT[tone], "thickness": 1.5}


def _stretch(axis: str, low: float, high: float, **look: object) -> Json:
    """A shape at values of one axis, right across the other."""
    other = "y" if axis == "x" else "x"
    return {f"{axis}0": low, f"{axis}1": high, f"{other}0": 0, f"{other}1": 1, f"{other}ref": "paper", **look}


def shaded(axis: str, low: float, high: float, tone: Tone) -> Json:
    look = {"fillcolor": LIGHT[tone], "opacity": FAINT, "line": {"width": 1, "color": LIGHT[tone]}}
    return _stretch(axis, low, high, type="rect", layer="below", **look)


def rule_shapes(axis: str, rule: Rule | None) -> list[Json]:
    if not rule:
        return []
    label = {"text": escaped(clip(rule.label, 250, True)), "font": font("text", True), "textangle": 0}
    upright = {"textposition": "end", "xanchor": "right", "yanchor": "top"}
    label |= upright if axis == "x" else {"textposition": "start", "xanchor": "left", "yanchor": "bottom"}
    line = {"color": LIGHT["text"], "width": 1.5}
    band = [shaded(axis, *rule.interval, "unsure")] if rule.interval else []
    return [*band, _stretch(axis, rule.value, rule.value, type="line", line=line, label=label)]


def tick_format(low: float, high: float) -> Json:
    """Long figures become 200k or 1.2M, unless the axis also has fractions."""
    return {"tickformat": ".9~s"} if high >= 1e5 and not 0 < low < 1 else {}


def in_percent(signed: bool) -> Json:
    return {"ticksuffix": "%", "tickformat": "+,.9~r"} if signed else {"ticksuffix": "%"}
