"""A drawing as an SVG file that stands alone.

It follows the reader's light or dark setting, unless its address ends in #light or #dark.
"""

from functools import cache, lru_cache
from html import escape

from perfadvisory.charts.palette import DARK, LIGHT, SOLID, Tone
from perfadvisory.charts.shapes import BODY, CORNERS, RING_WIDTH, Box, Drawing, Marker, Shape, Stroke, Text
from perfadvisory.charts.typesetting import printable

FONT = "Arial,Arimo,'Liberation Sans',Helvetica,sans-serif"
_SCHEMES = (
    "@media(prefers-color-scheme:dark){svg{color-scheme:dark}}"
    "#light:target{color-scheme:light}#dark:target{color-scheme:dark}"
)
_ANCHOR = {"start": "", "middle": ' text-anchor="middle"', "end": ' text-anchor="end"'}


def svg(drawing: Drawing, alt: str) -> bytes:
    width, height = drawing.width, drawing.height
    body = _elements([Box(0, 0, width, height, "paper"), *drawing.shapes])
    colours = _colours(frozenset({(type(shape), shape.tone) for shape in drawing.shapes}))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" id="light" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="{FONT}" font-size="{BODY}" '
        f'text-rendering="geometricPrecision"><title>{escape(printable(alt), False)}</title>\n'
        f'<style>@media screen{{{_SCHEMES}{colours}}}</style><g id="dark">\n{body}</g></svg>\n'
    ).encode()


@lru_cache(maxsize=256)
def _colours(used: frozenset[tuple[type, Tone]]) -> str:
    """Light colours are attributes, so they survive an editor that drops styles, and are what is printed."""
    filled = {"paper", *(tone for _, tone in used)}
    stroked = {tone for kind, tone in used if kind in (Stroke, Marker)}
    return "".join(
        f'[{paint}="{light}"]{{{paint}:light-dark({light},{DARK[tone]})}}'
        for paint, tones in (("fill", filled), ("stroke", stroked))
        for tone, light in LIGHT.items()
        if tone in tones
    )


def _elements(shapes: list[Shape]) -> str:
    """Neighbouring boxes of one colour share a path."""
    parts: list[str] = []
    for shape in shapes:
        if isinstance(shape, Box):
            x, y, width, height, tone, opacity = shape
            across, end = f"{width:.4g}", _path_end(tone, opacity)
            outline = f"M{x:.4g} {y:.5g}h{across}v{height:.4g}h-{across}z"
            if parts and parts[-1] == end:
                parts.insert(-1, outline)
            else:
                parts += '<path d="', outline, end
        elif isinstance(shape, Text):
            parts.append(_text(shape))
        else:
            parts.append(_marker(shape) if isinstance(shape, Marker) else _stroke(shape))
    return "".join(parts)


@cache
def _path_end(tone: Tone, opacity: float) -> str:
    return f'" fill="{LIGHT[tone]}"{_opacity(opacity)}/>\n'


def _opacity(opacity: float) -> str:
    return "" if opacity == SOLID else f' opacity="{opacity}"'


@lru_cache(maxsize=1024)
def _text(shape: Text) -> str:
    x, y, text, tone, bold, anchor, size, _, upright = shape
    extras = _ANCHOR[anchor]
    if bold:
        extras += ' font-weight="700"'
    if size != BODY:
        extras += f' font-size="{size}"'
    if upright:
        extras += f' transform="rotate(-90 {x:.4g} {y:.5g})"'
    return f'<text x="{x:.4g}" y="{y:.5g}" fill="{LIGHT[tone]}"{extras}>{escape(text, False)}</text>\n'


def _marker(shape: Marker) -> str:
    x, y, radius, symbol, tone = shape
    if symbol == "circle":
        return f'<circle cx="{x:.4g}" cy="{y:.4g}" r="{radius}" fill="{LIGHT[tone]}"/>\n'
    if symbol == "circle-open":
        return (
            f'<circle cx="{x:.4g}" cy="{y:.4g}" r="{radius - RING_WIDTH / 2}" fill="{LIGHT["paper"]}" '
            f'stroke="{LIGHT[tone]}" stroke-width="{RING_WIDTH}"/>\n'
        )
    corners = " ".join(f"{x + a * radius:.1f},{y + b * radius:.1f}" for a, b in CORNERS[symbol])
    return f'<polygon points="{corners}" fill="{LIGHT[tone]}"/>\n'


def _stroke(shape: Stroke) -> str:
    points = " ".join(f"{x:.4g},{y:.4g}" for x, y in shape.points)
    return (
        f'<polyline points="{points}" fill="none" stroke="{LIGHT[shape.tone]}" '
        f'stroke-width="{shape.width}" stroke-linejoin="round"{_opacity(shape.opacity)}/>\n'
    )
