"""Measuring and wrapping text in Arimo, which has Arial's widths."""

import re
from collections.abc import Sequence
from functools import lru_cache

from perfadvisory.charts.shapes import BODY

# Thousandths of the font size. With these at hand, most charts are laid out without opening a font.
_COMMON = "".join(map(chr, range(32, 127))) + "µ−×·…–’“”"
_REGULAR = """
278 278 355 556 556 889 667 191 333 333 389 584 278 333 278 278 556 556 556 556 556 556 556 556 556 556
278 278 584 584 584 556 1015 667 667 722 722 667 611 778 722 278 500 667 556 833 722 778 667 778 722 667
611 722 667 944 667 667 611 278 278 278 469 556 333 556 556 500 556 556 278 556 556 222 222 500 222 833
556 556 556 556 333 500 278 556 500 722 500 500 500 334 260 334 584 576 584 584 333 1000 556 222 333 333"""
_BOLD = """
278 333 474 556 556 889 722 238 333 333 389 584 278 333 278 278 556 556 556 556 556 556 556 556 556 556
333 333 584 584 584 611 975 722 722 722 722 667 611 778 722 278 556 722 611 833 722 778 667 778 722 667
611 722 667 944 667 667 611 333 278 333 584 556 333 556 611 556 611 556 333 611 611 278 278 556 278 889
611 611 611 611 389 556 333 611 556 778 556 556 500 389 280 389 584 600 584 584 333 1000 556 278 500 500"""
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


class _Advances(dict[str, int]):
    def __init__(self, widths: str, bold: bool) -> None:
        super().__init__(zip(_COMMON, map(int, widths.split()), strict=True))
        self.bold = bold

    def __missing__(self, character: str) -> int:
        from perfadvisory.charts import fonts

        self[character] = fonts.advance(character, self.bold)
        return self[character]


_ADVANCES = (_Advances(_REGULAR, False), _Advances(_BOLD, True))


def printable(text: str) -> str:
    """Text on one line, without the characters that XML forbids."""
    return " ".join((text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)).split())


@lru_cache(maxsize=8192)
def width(text: str, bold: bool = False, size: float = BODY) -> float:
    return sum(map(_ADVANCES[bold].__getitem__, text)) * size / 1000


@lru_cache(maxsize=2048)
def wrap(text: str, room: float, most: int, bold: bool = False, size: float = BODY) -> tuple[str, ...]:
    """Break text into at most `most` lines. Text that is too long loses its middle.

    Names tend to differ at their ends, and a finding ends with its figure.
    """
    text = printable(text)
    if width(text, bold, size) <= room:
        return (text,) if text else ()
    keep = min(len(text), int(room * most / size * 4))
    while True:
        head, tail = text[: keep - keep // 2], text[len(text) - keep // 2 :]
        shown = text if keep == len(text) else f"{head.rstrip()}…{tail.lstrip()}"
        lines = _lines(shown, room, bold, size)
        if len(lines) <= most or not keep:
            return tuple(lines)
        keep -= 1 + keep // 20


def balanced(text: str, room: float, most: int, size: float) -> tuple[str, ...]:
    """Wrap a bold heading so that its last line is no stub."""
    lines = wrap(text, room, most, True, size)
    if len(lines) > 1 and width(lines[-1], True, size) < room / 3:
        narrower = wrap(text, room * (1 - 0.4 / len(lines)), most + 1, True, size)
        if len(narrower) == len(lines) and " ".join(narrower) == " ".join(lines):
            return narrower
    return lines


@lru_cache(maxsize=4096)
def clip(text: str, room: float, bold: bool = False, size: float = BODY) -> str:
    text = printable(text)
    return text if width(text, bold, size) <= room else "".join(wrap(text, room, 1, bold, size))


def clip_all(labels: Sequence[str], room: float) -> list[str]:
    """Cut the labels that are too long, at the place that leaves the most of them different."""

    def cut(label: str, share: float) -> str:
        for keep in range(min(len(label), int(room / 3)), 0, -1):
            head = round(keep * share)
            if width(shown := f"{label[:head]}…{label[len(label) - keep + head :]}") <= room:
                return shown
        return "…"

    plain = list(map(printable, labels))
    if all(width(each) <= room for each in plain):
        return plain
    ways = (
        [each if width(each) <= room else cut(each, share) for each in plain]
        for share in (0.7, 0.85, 0.5, 0.25)
    )
    return max(ways, key=lambda way: len(set(way)))


def _lines(text: str, room: float, bold: bool, size: float) -> list[str]:
    lines: list[str] = []
    space, free = width(" ", bold, size), 0.0
    for word in text.split():
        needed = width(word, bold, size)
        if space + needed <= free:
            lines[-1] += " " + word
            free -= space + needed
        elif needed <= room:
            lines.append(word)
            free = room - needed
        else:  # A word longer than a line, as in scripts without spaces, breaks anywhere.
            for character in " " + word:
                needed = width(character, bold, size)
                if needed > free:
                    lines.append("")
                    free = room
                lines[-1] += character
                free -= needed
    return [line.strip() for line in lines]
