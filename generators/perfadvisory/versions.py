"""Versions and ranges of them. A version stands for all that it could mean: 16 covers 16.2."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

STAGES = ("dev", "alpha", "beta", "pre", "rc")
PARTS = 6
# static/js/fleet.js reads versions with this pattern too, so it keeps to what both languages share.
PATTERN = (
    rf"(?<![\w.])v?(\d{{1,9}}(?:\.\d{{1,9}}){{0,{PARTS - 1}}})"
    rf"(?:\.[x*]|[-._~]?({'|'.join(STAGES)})[-.]?(\d{{0,9}})|[a-z])?(?![a-z\d])"
)
_VERSION = re.compile(PATTERN, re.ASCII)
_BOUND = re.compile(r"(>=|<=|>|<|==?|)\s*(.*)", re.S)
_RELEASED = len(STAGES)

# A place in the order of versions: its numbers, padded with zeros, its stage and the stage's number.
Position = tuple[int, ...]


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """The versions from `low` up to, and not including, `high`."""

    low: Position
    high: Position

    def holds(self, other: "Span") -> bool:
        return self.low <= other.low and other.high <= self.high

    def meets(self, *others: "Span") -> bool:
        return any(self.low < other.high and other.low < self.high for other in others)

    def cut(self, others: Iterable["Span"]) -> tuple["Span", ...]:
        """What it shares with each of the others."""
        return tuple(Span(max(self.low, o.low), min(self.high, o.high)) for o in others if self.meets(o))


EVERY = Span((0,), (10**9 + 1,))


@lru_cache(maxsize=4096)
def span(text: str) -> Span | None:
    """What the first version in a text such as "10.11.6-MariaDB" could mean; None if it has none."""
    found = _VERSION.search(text.lower())
    if not found:
        return None
    numbers = [int(part) for part in found[1].split(".")]
    zeros = [0] * (PARTS - len(numbers))
    if found[2]:
        stage, count = STAGES.index(found[2]), int(found[3] or 0)
        return Span((*numbers, *zeros, stage, count), (*numbers, *zeros, stage, count + 1))
    return Span((*numbers, *zeros, _RELEASED, 0), (*numbers[:-1], numbers[-1] + 1, *zeros, 0, 0))


def widened(text: str) -> list[Span]:
    """The spans of 8, 8.0 and 8.0.30, for 8.0.30. A preview has only its own, and other text has none."""
    found = _VERSION.search(text.lower())
    parts = found[1].split(".") if found and not found[2] else []
    wider = [".".join(parts[:count]) for count in range(1, len(parts))]
    return [each for each in map(span, [*wider, text]) if each]


def series(text: str) -> list[str]:
    """The names of the series that hold a version, the widest first, and then its own: 8, 8.0 and 8.0.30."""
    found = _VERSION.search(text.lower())
    parts = found[1].split(".") if found else []
    return list(dict.fromkeys([*(".".join(parts[:count]) for count in range(1, len(parts) + 1)), text]))


@lru_cache(maxsize=4096)
def _series(text: str) -> Span | None:
    """The span of a text that is nothing but a version, with the previews that led to it."""
    own = span(text) if _VERSION.fullmatch(text.strip().lower()) else None
    if own and own.low[PARTS] == _RELEASED:
        return Span((*own.low[:PARTS], 0, 0), own.high)
    return own


def covers(wider: str, version: str) -> bool:
    """Whether a version is the same or a narrower one: "16" covers 16, 16.2 and 16rc1, and not 1 or 160."""
    whole, part = _series(wider), span(version)
    return whole.holds(part) if whole and part else wider.casefold() == version.casefold()


def parse_range(text: str) -> tuple[Span, ...]:
    """Read ">=8.0.30, <8.0.38", or several such ranges joined by "||". A ValueError says what is wrong."""
    return tuple(_range(part) for part in text.replace("≥", ">=").replace("≤", "<=").split("||"))


def _range(text: str) -> Span:
    bounds = [_bound(part.strip()) for part in re.split(r",|(?<=[\w*])\s+(?=[<>])", text)]
    both = Span(max(bound.low for bound in bounds), min(bound.high for bound in bounds))
    if both.low >= both.high:
        raise ValueError(f'no version meets all of "{text.strip()}"; join separate ranges with ||')
    return both


def _bound(text: str) -> Span:
    operator, version = _BOUND.findall(text)[0]
    own, whole = span(version), _series(version)
    if not own or not whole:
        raise ValueError(f'"{text}" is not a version, or one after >=, >, <= or <')
    return {
        ">=": Span(own.low, EVERY.high),
        ">": Span(own.high, EVERY.high),
        "<=": Span(EVERY.low, own.high),
        "<": Span(EVERY.low, own.low),
    }.get(operator, whole)


def outside(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Every version that lies in none of the spans."""
    rest: tuple[Span, ...] = (EVERY,)
    for each in spans:
        rest = (*Span(EVERY.low, each.low).cut(rest), *Span(each.high, EVERY.high).cut(rest))
    return tuple(each for each in rest if each.low < each.high)
