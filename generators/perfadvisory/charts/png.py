"""Shapes as a PNG.

The image has a palette with a few steps from the paper to each tone. Texts and markers are smoothed once,
kept as stamps of palette indices, and copied in: several times quicker than compositing in full colour.
Most charts need only the first 16 colours. They take half a byte for a pixel, which halves the time to
compress them.
"""

import math
import struct
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from zlib_ng.zlib_ng import compress, crc32

from perfadvisory.charts import fonts
from perfadvisory.charts.description import Symbol
from perfadvisory.charts.palette import FAINT, LIGHT, PALE, SHADES, SOLID, STRONG, Tone, blend
from perfadvisory.charts.shapes import CORNERS, RING_WIDTH, Box, Marker, Shape, Stroke
from perfadvisory.charts.typesetting import width

Pixels = NDArray[np.uint8]
_LEAN = {"start": 0, "middle": 0.5, "end": 1}
_FINE = 4  # samples across a pixel, when smoothing
_LINE = 1.3  # the height that letters may take, as a multiple of their size
_EDGES = SHADES[1:]  # for smoothing; more steps are not visible at this size, and compress worse
_NEUTRAL: tuple[Tone, ...] = ("paper", "text", "muted", "grid", "baseline", "unsure")
_HUES = [tone for tone in LIGHT if tone not in _NEUTRAL]  # worse and better come first
# Every shade of a neutral tone takes the nearest of these.
_GREYS = [
    *(LIGHT[tone] for tone in _NEUTRAL),
    *(blend(LIGHT, "muted", each) for each in (FAINT, PALE, STRONG)),
]
_COLOURS = [
    *_GREYS,
    *(blend(LIGHT, tone, opacity) for tone in _HUES for opacity in _EDGES),
    *(blend(LIGHT, tone, FAINT) for tone in _HUES),
]
_PALETTE = b"".join(bytes.fromhex(colour[1:]) for colour in _COLOURS)
_CLEAR = 255  # in place of an index, this leaves the image as it is
_GUTTER = 2  # blank columns left of the paper, which become the filter byte that starts each line of a PNG


class _Stamp(NamedTuple):
    indices: Pixels  # 0 where it is clear
    clear: Pixels  # 1 there, and 0 elsewhere
    left: int
    top: int


def png(shapes: Iterable[Shape], size: tuple[int, int], zoom: float) -> bytes:
    """Draw shapes on an image of `size` pixels, whose width is even, with `zoom` pixels to a unit."""
    sheet = np.zeros((size[1], _GUTTER + size[0]), np.uint8)
    image = sheet[:, _GUTTER:]
    for shape in shapes:
        if isinstance(shape, Box):
            x, y, across, down, tone, opacity = shape
            image[_span(y, down, zoom), _span(x, across, zoom)] = _index(tone, opacity)
        elif isinstance(shape, Marker):
            x, y, radius, symbol, tone = shape
            _paste(image, _marker(symbol, tone, radius, zoom), x * zoom, y * zoom)
        elif isinstance(shape, Stroke):
            _paste(image, _stroke(shape, zoom), 0, 0)
        else:
            x, y, text, tone, bold, anchor, height, ground, upright = shape
            x -= width(text, bold, height) * _LEAN[anchor]
            _paste(image, _text(text, tone, bold, height * zoom, ground, upright), x * zoom, y * zoom)
    return _encode(sheet)


def _paste(image: Pixels, stamp: _Stamp, x: float, y: float) -> None:
    indices, clear, left, top = stamp
    left, top, (down, across) = left + round(x), top + round(y), clear.shape
    area = image[top : top + down, left : left + across]
    if area.shape != clear.shape:  # It overhangs the paper.
        area = image[max(0, top) : max(0, top + down), max(0, left) : max(0, left + across)]
        indices, clear = (
            each[max(0, -top) :, max(0, -left) :][: len(area), : area.shape[1]] for each in stamp[:2]
        )
    merged = area.copy()  # which is quicker to work on, being in one piece
    merged *= clear
    merged |= indices
    area[...] = merged


def _encode(sheet: Pixels) -> bytes:
    """This spoils the sheet. Pillow takes several times as long to write the same file."""
    (down, across), bits = sheet.shape, 4 if sheet.max() < 16 else 8
    lines = sheet[:, 1:]
    if bits == 4:
        pairs = sheet.view("<u2")
        pairs *= 0x1001  # which leaves both pixels of each pair in its second byte
        pairs >>= 8
        lines = pairs
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", across - _GUTTER, down, bits, 3, 0, 0, 0),
        b"PLTE" + _PALETTE[: 3 << bits],
        b"IDAT" + compress(lines.astype(np.uint8).ravel().data, 2),
        b"IEND",
    )
    framed = (struct.pack(">I", len(each) - 4) + each + struct.pack(">I", crc32(each)) for each in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def _span(start: float, length: float, zoom: float) -> slice:
    """Boxes that touch leave no seam, and lines of one weight are equally thick wherever they fall."""
    first = round(start * zoom) if start > 0 else 0
    return slice(first, first + (int(length * zoom) or 1) if length < 2 else round((start + length) * zoom))


@cache
def _index(tone: Tone, opacity: float) -> int:
    wanted = blend(LIGHT, tone, opacity)
    if tone in _NEUTRAL and tone != "paper":  # However faint, a shade stays apart from the paper.
        wanted = min(
            _GREYS[1:], key=lambda grey: math.dist(bytes.fromhex(grey[1:]), bytes.fromhex(wanted[1:]))
        )
    return _COLOURS.index(wanted)


@cache
def _ramp(tone: Tone, opacity: float, ground: Tone) -> bytes:
    """The palette index for each coverage from 0 to 255."""
    steps = [_CLEAR, *(_index(tone, edge) for edge in _EDGES)]
    if ground != "paper":  # Paper-coloured marks are holes in their ground.
        steps = [_CLEAR, *(_index(ground, edge) for edge in _EDGES[-2::-1]), _index(tone, SOLID)]
    return bytes(steps[round(each / 255 * len(_EDGES) * opacity)] for each in range(256))


def _stamp(indices: Pixels, left: int, top: int) -> _Stamp:
    clear = indices == _CLEAR
    return _Stamp(indices + clear, clear.view(np.uint8), left, top)  # the sum wraps to 0


def _smoothed(fine: Image.Image, samples: int, tone: Tone, opacity: float = SOLID) -> Pixels:
    """Palette indices for a drawing that has several samples across each pixel."""
    return np.asarray(fine.reduce(samples).point(list(_ramp(tone, opacity, "paper"))))


@lru_cache(maxsize=4096)
def _glyph(character: str, bold: bool, pixels: float) -> tuple[bytes, int, float]:
    """Its coverage, column by column, each as tall as a line; its left bearing; and its advance."""
    # A font with no bold weight is thickened instead.
    stroke = pixels / 80 if bold and not fonts.in_arimo(character) else 0
    face, size = fonts.face(character, pixels, bold), math.ceil(pixels)
    cell = Image.new("L", (3 * size, math.ceil(pixels * _LINE)))
    ImageDraw.Draw(cell).text((size, size), character, 255, face, "ls", stroke_width=stroke)
    coverage = np.asarray(cell).T
    (inked,) = np.nonzero(coverage.max(1) > 255 / 2 / len(_EDGES))  # anything fainter stays clear
    first, last = (int(inked[0]), inked[-1]) if len(inked) else (size, 0)
    return coverage[first : last + 1].tobytes(), first - size, width(character, bold, pixels)


@lru_cache(maxsize=1024)
def _text(text: str, tone: Tone, bold: bool, pixels: float, ground: Tone, upright: bool) -> _Stamp:
    margin, ascent, tall = math.ceil(pixels / 8), math.ceil(pixels), math.ceil(pixels * _LINE)
    columns = bytearray()
    x: float = margin
    for character in text:
        glyph, left, advance = _glyph(character, bold, pixels)
        start = max(0, round(x) + left) * tall
        if start >= len(columns):
            columns += bytes(start - len(columns)) + glyph
        else:  # It reaches into the one before.
            under = columns[start:]
            columns[start:] = bytes(map(max, under, glyph)) + under[len(glyph) :] + glyph[len(under) :]
        x += advance
    indices = np.frombuffer(columns.translate(_ramp(tone, SOLID, ground)), np.uint8).reshape(-1, tall)
    if upright:
        return _stamp(indices[::-1], -ascent, margin - len(indices))
    return _stamp(indices.T.copy(), -margin, -ascent)


@lru_cache(maxsize=256)
def _marker(symbol: Symbol, tone: Tone, radius: float, zoom: float) -> _Stamp:
    half = math.ceil(radius * zoom * 1.3) + 1
    middle, reach = half * _FINE, radius * zoom * _FINE
    fine = Image.new("L", (2 * middle, 2 * middle))
    pen = ImageDraw.Draw(fine)
    if symbol in CORNERS:
        pen.polygon([(middle + x * reach, middle + y * reach) for x, y in CORNERS[symbol]], 255)
    else:
        pen.circle((middle, middle), reach, 255)
    solid = _stamp(_smoothed(fine, _FINE, tone), -half, -half)
    if symbol != "circle-open":
        return solid
    pen.circle((middle, middle), reach - RING_WIDTH * zoom * _FINE, 0)
    return solid._replace(indices=_stamp(_smoothed(fine, _FINE, tone), -half, -half).indices)


def _stroke(shape: Stroke, zoom: float) -> _Stamp:
    xs, ys = ([value * zoom for value in values] for values in zip(*shape.points, strict=True))
    margin = math.ceil(shape.width * zoom)
    left, top = int(min(xs)) - margin, int(min(ys)) - margin
    fine = Image.new("L", (2 * (int(max(xs)) + margin - left), 2 * (int(max(ys)) + margin - top)))
    points = [(2 * (x - left), 2 * (y - top)) for x, y in zip(xs, ys, strict=True)]
    ImageDraw.Draw(fine).line(points, 255, round(2 * shape.width * zoom))
    return _stamp(_smoothed(fine, 2, shape.tone, shape.opacity), left, top)
