"""Laying out changes as coloured cells."""

import math
from bisect import bisect_right

from perfadvisory.charts.description import Cell, Grid
from perfadvisory.charts.palette import FAINT, SHADES, SOLID, Tone
from perfadvisory.charts.shapes import CENTRE, LEADING, Box, Drawing, Text
from perfadvisory.charts.typesetting import clip, clip_all, width
from perfadvisory.wording import numbers

STEPS = (5, 10, 25)  # a change of this many percent takes the next shade
RAMP: list[tuple[Tone, float]] = [
    *(("worse", opacity) for opacity in reversed(SHADES)),
    ("baseline", FAINT),
    *(("better", opacity) for opacity in SHADES),
]
TALLEST = 1100
_FOR_A_FIGURE = 28
_LINE = 17  # the least distance between two labels


def shade(cell: Cell) -> tuple[Tone, float]:
    if cell.tone == "unsure":
        return "baseline", FAINT
    return cell.tone, SOLID if cell.change is None else SHADES[bisect_right(STEPS, abs(cell.change))]


def figure(cell: Cell) -> str:
    """Short enough for a cell. The key gives the unit."""
    return "×" if cell.change is None else numbers.stated_percent(round(cell.change), signed=True)[:-1]


def draw(drawing: Drawing, plot: Grid) -> None:
    _key(drawing, plot)
    spare = drawing.right - drawing.left - 8 - _FOR_A_FIGURE * len(plot.columns)
    labels = clip_all(plot.rows, min(280, max(spare, drawing.width * 0.35)))
    left = drawing.left + max(map(width, labels)) + 8
    across = min(90, (drawing.right - left) / len(plot.columns))
    down = min(20, TALLEST / len(plot.rows))
    _heads(drawing, plot, left, across)
    top, gap = drawing.height, 1 if min(across, down) >= 8 else 0
    boxes: dict[tuple[Tone, float], list[Box]] = {}
    texts = []
    for index, (label, cells) in enumerate(zip(labels, plot.cells, strict=True)):
        y = top + index * down
        base = y + down / 2 + CENTRE - 0.5
        if index % math.ceil(_LINE / down) == 0:
            texts.append(Text(drawing.left, base, label))
        shades = [cell and shade(cell) for cell in cells]
        for column, (cell, own) in enumerate(zip(cells, shades, strict=True)):
            if not cell or not own:
                continue
            x, (tone, opacity) = left + column * across, own
            alike = boxes.setdefault(own, [])
            if not gap and column and shades[column - 1] == own:
                alike[-1] = Box(alike[-1].x, y, alike[-1].width + across, down, tone, opacity)
            else:
                alike.append(Box(x, y, across - gap, down - gap, tone, opacity))
            if down >= _LINE and across >= _FOR_A_FIGURE - 1 and width(text := figure(cell)) <= across - 2:
                ink: Tone = "muted" if cell.tone == "unsure" else "text"
                words = Text(x + across / 2, base, text, ink, anchor="middle")
                texts.append(words._replace(tone="paper", ground=tone) if opacity == SOLID else words)
    drawing.shapes += [*(box for alike in boxes.values() for box in alike), *texts]
    drawing.height = round(top + down * len(plot.rows)) + 2


def _heads(drawing: Drawing, plot: Grid, left: float, across: float) -> None:
    """Names lie flat if all fit. Otherwise they stand upright, and the last is always among them."""
    names = [clip(name, 110) for name in plot.columns]
    longest = max(map(width, names))
    flat = longest <= across - 4
    drawing.height += LEADING if flat else round(longest) + 6
    for index in range(len(names) - 1, -1, -math.ceil(_LINE / across)):
        x, y = left + (index + 0.5) * across, drawing.height - 5
        upright = Text(x + CENTRE, y, names[index], upright=True)
        drawing.shapes.append(Text(x, y, names[index], anchor="middle") if flat else upright)


def _key(drawing: Drawing, plot: Grid) -> None:
    """A ramp from much worse to much better, with the sizes at which the shade changes."""
    y, step = drawing.height + 2, 32
    start = drawing.left + width("Worse", True) + 8
    drawing.shapes += [Box(start + step * index, y, step - 1, 14, *each) for index, each in enumerate(RAMP)]
    drawing.shapes.append(Text(drawing.left, y + 12, "Worse", "worse", True))
    drawing.shapes.append(Text(start + step * len(RAMP) + 7, y + 12, "Better", "better", True))
    for index, size in enumerate(reversed(STEPS), 1):
        for at in (index, len(RAMP) - index):
            text = f"{size}%" if index == 1 else str(size)
            drawing.shapes.append(Text(start + step * at, y + 30, text, "muted", False, "middle"))
    drawing.height += 40
    cells = [cell for cells in plot.cells for cell in cells]
    outcomes = sorted({cell.text for cell in cells if cell and cell.change is None})
    parts = ["Grey: no clear change"] if any(cell and cell.tone == "unsure" for cell in cells) else []
    parts += ["Blank: not measured"] if None in cells else []
    parts += [f"×: {' or '.join(outcomes)}"] if outcomes else []
    if parts:
        words = clip(". ".join(parts), drawing.right - drawing.left)
        drawing.shapes.append(Text(drawing.left, drawing.height + 11, words, "muted"))
        drawing.height += LEADING + 6
