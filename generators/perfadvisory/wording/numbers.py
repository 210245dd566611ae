"""Figures for display. Rounding happens here and nowhere else."""

import math
from functools import lru_cache

from perfadvisory.findings import Comparison, Cost, Overall
from perfadvisory.model import Mark, Sample, Settings

MINUS = "−"
MARK_WORDS: dict[Mark, str] = {"": "", "~": "about ", "<": "under ", ">": "over "}


def number(figure: float, digits: int = 4, *, padded: bool = False) -> str:
    """A figure to `digits` significant digits, though no digit before the point is rounded away."""
    if figure == 0:
        return "0"
    if not 1e-6 <= abs(figure) < 1e15:
        return f"{figure:.3g}".replace("-", MINUS)
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(figure))))
    text = f"{figure:,.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if decimals and not padded else text).replace("-", MINUS)


def rough(figure: float) -> str:
    """An estimate, to three significant digits."""
    return number(float(f"{figure:.3g}"), 3)


def rough_floor(figure: float) -> str:
    """A limit to stay under, rounded down to three significant digits."""
    step = 10.0 ** (math.floor(math.log10(figure)) - 2) if figure else 1
    return rough(math.floor(figure / step + 1e-9) * step)


def value(sample: Sample) -> str:
    """A sample without its unit. A figure that was given stays as given; a mean is rounded."""
    if sample.computed:
        return number(sample.mean)
    if len(sample.values) > 1 and sample.sd:
        return sample.mark + number(sample.mean, padded=True)
    given = sample.mean >= 1000 and sample.mean == round(sample.mean, 2)
    return sample.mark + number(sample.mean, 12 if given else 6)


def with_unit(text: str, unit: str) -> str:
    return f"{text}{unit}" if unit in ("%", "") else f"{text} {unit}"


def quantity(sample: Sample) -> str:
    """A sample for a sentence: "about 185,000 ops/s"."""
    return MARK_WORDS[sample.mark] + with_unit(value(sample).lstrip("~<>"), sample.metric.unit)


def _signed(text: str, figure: float) -> str:
    return text if not text.strip("0.,") else f"+{text}" if figure > 0 else MINUS + text


def percent(figure: float, *, signed: bool = True) -> str:
    """A measured percentage: "+55.6%", or "55.6%" for its size alone."""
    size = abs(figure)
    text = number(size, 1) if size >= 999.95 else f"{size:.1f}"
    return f"{_signed(text, figure) if signed else text}%"


@lru_cache(maxsize=1024)
def stated_percent(figure: float, *, signed: bool = False) -> str:
    """A percentage that someone chose or stated, without digits that they did not give."""
    text = number(abs(figure), 6)
    return f"{_signed(text, figure) if signed else text}%"


def safe_percent(figure: float) -> str:
    """A limit to stay under, so it is rounded down, to a whole percent unless that is 0."""
    return stated_percent(safe_limit(figure))


def safe_limit(figure: float) -> float:
    step = 10.0 ** min(0, math.floor(math.log10(figure) + 1e-9))
    return math.floor(figure / step + 1e-9) * step


def r_squared(figure: float) -> str:
    """Rounded down, so that a rejected fit never shows as 0.980."""
    return f"{math.floor(figure * 1000 + 1e-9) / 1000:.3f}".replace("-", MINUS)


def points(figure: float, decimals: int = 2, *, signed: bool = True) -> str:
    text = f"{abs(figure):.{decimals}f}"
    return _signed(text, figure) if signed else text


def ratio(figure: float) -> str:
    return f"{figure:,.3f}".removesuffix("0")


def cost_ratio(cost: Cost) -> str:
    if cost.evidence == "reported" and cost.interval:
        return f"{ratio(cost.interval[0])} to {ratio(cost.ratio)}"
    return MARK_WORDS[cost.mark] + ratio(cost.ratio)


def cost_interval(cost: Cost) -> str:
    if not cost.interval or cost.evidence == "reported":
        return ""
    low, high = cost.interval
    return f"{ratio(low)} to {'unbounded' if high is None else ratio(high)}"


def change(result: Comparison | Overall) -> str:
    """The signed change: a percentage, points for errors and stalls, or the difference from a zero."""
    if isinstance(result, Overall):
        return percent(result.change_pct)
    if result.change_pct is None and result.baseline.mark in ("<", ">"):
        return "unknown"
    if result.metric.kind.in_points:
        return f"{result.mark}{points(result.difference)} points"
    if result.change_pct is None:
        difference = _signed(number(abs(result.difference)), result.difference)
        return result.mark + with_unit(difference, result.metric.unit)
    return result.mark + percent(result.change_pct)


def interval(result: Comparison | Overall) -> str:
    """The 95% interval of the change, or nothing if there is none."""
    if isinstance(result, Comparison) and result.interval_points:
        return f"{points(result.interval_points[0])} to {points(result.interval_points[1])} points"
    if not result.interval_pct:
        return ""
    low, high = result.interval_pct
    return f"{percent(low)} to {'unbounded' if high is None else percent(high)}"


def runs(result: Comparison) -> str:
    before, after = result.baseline.n, result.candidate.n
    return f"{before:,}" if before == after else f"{before:,} and {after:,}"


@lru_cache(maxsize=1024)
def settings(pairs: Settings) -> str:
    """Such as "rate 24,000", or "mode read-only, 8 threads"."""
    return ", ".join(f"{name} {each}" if isinstance(each, str) else load(each, name) for name, each in pairs)


def count(amount: float, noun: str) -> str:
    """Such as "1 node" or "6 nodes"."""
    plural = "advisories" if noun == "advisory" else f"{noun}s"
    return f"{number(amount, 9)} {noun if amount == 1 else plural}"


def load(amount: float, sweep: str) -> str:
    """Such as "64 threads", "1 thread" or "rate 24,000"."""
    if sweep.endswith("s") and not sweep.endswith(("ss", "ps", "/s")):
        return count(amount, sweep[:-1])
    return f"{sweep} {number(amount, 9)}"
