"""A drawing as an SVG file that stands alone, in light and dark."""

from html import escape

from perfadvisory.charts.palette import DARK, LIGHT, PALE
from perfadvisory.charts.shapes import (
    BODY,
    CORNERS,
    RING_WIDTH,
    STROKE_WIDTH,
    WIDTH,
    Box,
    Drawing,
    Marker,
    Stroke,
    Text,
)
from perfadvisory.charts.text import printable

FONT = "Arial,Arimo,'Liberation Sans',Helvetica,sans-serif"


def svg(drawing: Drawing, alt: str) -> bytes:
    # Light colours are attributes, so they survive an editor that drops styles.
    tones = dict.fromkeys(["paper", *(shape.tone for shape in drawing.shapes)])
    dark = "".join(f'[{{0}}="{LIGHT[tone]}"]{{{{{{0}}:{DARK[tone]}}}}}' for tone in LIGHT if tone in tones)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{drawing.height}" '
        f'viewBox="0 0 {WIDTH} {drawing.height}" role="img" font-family="{FONT}" font-size="{BODY}" '
        f'text-rendering="geometricPrecision"><title>{escape(printable(alt), False)}</title>'
        f"<style>@media screen and (prefers-color-scheme: dark){{{dark.format('fill')}{dark.format('stroke')}"
        f'}}</style><rect width="{WIDTH}" height="{drawing.height}" fill="{LIGHT["paper"]}"/>'
    ]
    for shape in drawing.shapes:
        if isinstance(shape, Text):
            parts.append(_text(shape))
        elif isinstance(shape, Box):
            parts.append(_box(shape))
        elif isinstance(shape, Marker):
            parts.append(_marker(shape))
        else:
            parts.append(_stroke(shape))
    parts.append("</svg>\n")
    return "\n".join(parts).encode()


_PALE = ("", f' opacity="{PALE}"')
_BOLD = ("", ' font-weight="700"')
_ANCHOR = {"start": "", "middle": ' text-anchor="middle"', "end": ' text-anchor="end"'}


def _text(shape: Text) -> str:
    x, y, text, tone, bold, anchor, size = shape
    sized = "" if size == BODY else f' font-size="{size}"'
    return (
        f'<text x="{x:.4g}" y="{y:.5g}" fill="{LIGHT[tone]}"{_BOLD[bold]}{_ANCHOR[anchor]}{sized}>'
        f"{escape(text, False)}</text>"
    )


def _box(shape: Box) -> str:
    x, y, width, height, tone, pale = shape
    return (
        f'<rect x="{x:.4g}" y="{y:.5g}" width="{width:.4g}" height="{height:.4g}" '
        f'fill="{LIGHT[tone]}"{_PALE[pale]}/>'
    )


def _marker(shape: Marker) -> str:
    x, y, radius, symbol, tone = shape
    if symbol == "circle":
        return f'<circle cx="{x:.4g}" cy="{y:.5g}" r="{radius}" fill="{LIGHT[tone]}"/>'
    if symbol == "circle-open":
        return (
            f'<circle cx="{x:.4g}" cy="{y:.5g}" r="{radius - RING_WIDTH / 2}" fill="{LIGHT["paper"]}" '
            f'stroke="{LIGHT[tone]}" stroke-width="{RING_WIDTH}"/>'
        )
    corners = " ".join(f"{x + a * radius:.1f},{y + b * radius:.1f}" for a, b in CORNERS[symbol])
    return f'<polygon points="{corners}" fill="{LIGHT[tone]}"/>'


def _stroke(shape: Stroke) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
    return (
        f'<polyline points="{points}" fill="none" stroke="{LIGHT[shape.tone]}" '
        f'stroke-width="{STROKE_WIDTH}" stroke-linejoin="round"{_PALE[shape.pale]}/>'
    )
