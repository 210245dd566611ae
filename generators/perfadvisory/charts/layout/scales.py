"""From values to positions, with round ticks whose labels do not touch."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

Ticks = tuple[tuple[float, str], ...]


class Scale(NamedTuple):
    low: float
    high: float
    start: float
    end: float
    ticks: Ticks = ()
    log: bool = False

    def at(self, value: float) -> float:
        low, high, start, end, _, log = self
        share = math.log(value / low) / math.log(high / low) if log else (value - low) / (high - low)
        return start + share * (end - start)

    def within(self, value: float | None) -> float:
        """What is unbounded, or too high, stops at the end."""
        return self.end if value is None or value > self.high else self.at(value)


def round_values(low: float, high: float, most: int) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten between low and high, at most `most` steps apart."""
    least = (high - low) / most
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * 0.999)
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


def log_values(low: float, high: float, fine: float) -> list[float]:
    """Powers of ten, with their doubles and halves unless high is `fine` times low or more."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    factors = (1, 2, 5) if high / low < fine else (1,)
    return [value for power in powers for factor in factors if low <= (value := factor * 10.0**power) <= high]


def labelled(values: Sequence[float], *, signed: bool = False, suffix: str = "") -> Ticks:
    """Label round values, in thousands, millions or billions where that is shorter."""
    least = min((abs(value) for value in values if value), default=0)
    most = max(map(abs, values), default=0)
    # Ticks of a wide log axis each take their own multiple.
    each = most > least * 1000

    def label(value: float) -> str:
        if not value:
            return "0" + suffix
        top, bottom = (5 * abs(value), abs(value) / 2) if each else (most, least)
        size, letter = next((m for m in _MULTIPLES if top >= 5 * m[0] and bottom >= m[0] / 2), (1, ""))
        sign = "−" if value < 0 else "+" if signed else ""
        return f"{sign}{abs(value) / size:,.9g}{letter}{suffix}"

    return tuple((value, label(value)) for value in values)


_MULTIPLES = ((10**9, "bn"), (10**6, "M"), (10**3, "k"))


def thinned(scale: Scale, extent: Callable[[str], float], limits: tuple[float, float]) -> Scale:
    """Keep every tick, or every second or third and so on, so that the labels have room within limits."""
    placed = [(scale.at(value), extent(text) / 2, (value, text)) for value, text in scale.ticks]
    placed = [tick for tick in placed if limits[0] <= tick[0] - tick[1] and tick[0] + tick[1] <= limits[1]]
    first = next((index for index, (_, _, (value, _)) in enumerate(placed) if value == 0), 0)
    for stride in range(1, len(placed) + 1):
        kept = placed[first % stride :: stride]
        if all(abs(b[0] - a[0]) >= a[1] + b[1] + 7 for a, b in pairwise(kept)):
            return scale._replace(ticks=tuple(tick for _, _, tick in kept))
    return scale._replace(ticks=())
