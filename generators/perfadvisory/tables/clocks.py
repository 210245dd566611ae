"""Time within a run. Taken for repeats, its intervals would make noise look certain."""

import datetime
import re
from collections.abc import Sequence
from itertools import pairwise

from perfadvisory.tables.notation import Notation, is_number
from perfadvisory.text import TextError

DAY = 86_400
_NAMES = re.compile(
    r"(?:(?:elapsed|unix|epoch|wall|sample|interval) ?)?"
    r"(?:seconds?|secs?|minutes?|t|ts|ticks?|time|time ?stamp|date ?time|clock|offset)"
    r"(?: elapsed| since start)?|elapsed|interval|epoch"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[-+:.,\dZ]{0,22}")
# Within a run it does not matter whether day or month comes first, so such a date is passed over.
_TIME_OF_DAY = re.compile(
    r"(?P<date>[\w/., -]{6,24} )?(?P<hour>\d{1,3}):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d(?:[.,]\d+)?)|(?(date)|(?!)))(?: ?(?P<half>[ap])m)?(?: utc| gmt)?",
    re.I,
)
_1970 = datetime.datetime(1970, 1, 1)
# The years 2000 and 2100, as a spreadsheet counts days. Unix time has had ten digits since 2001.
_SERIAL_DAYS, _UNIX = (36_526, 73_051), 1e9
_WRITE_A_TIME = "write seconds, a timestamp or HH:MM:SS"


def is_clock_name(name: str) -> bool:
    return bool(_NAMES.fullmatch(name))


def is_stamp(cell: str) -> bool:
    """Whether a cell has the shape of a time of day, with or without a date."""
    return bool(_ISO.fullmatch(cell) or _TIME_OF_DAY.fullmatch(cell))


def read_time(cell: str, notation: Notation) -> float:
    """A number as it stands, and a time of day or a timestamp in seconds. Raises TextError."""
    if _ISO.fullmatch(cell):
        try:
            moment = datetime.datetime.fromisoformat(cell)
        except ValueError:
            raise TextError("is not a time", _WRITE_A_TIME) from None
        return moment.timestamp() if moment.tzinfo else (moment - _1970).total_seconds()
    if match := _TIME_OF_DAY.fullmatch(cell):
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
        return hour * 3600 + int(match["minute"]) * 60 + float((match["second"] or "0").replace(",", "."))
    if is_number(cell):
        value, mark, unit, _ = notation.read(cell)
        if not mark and unit in ("", "s"):
            return value
    raise TextError("is not a time", _WRITE_A_TIME)


def seconds_in_tick(times: Sequence[float]) -> float | None:
    """The unit of a clock that counts from a date, in seconds; None if it counts from a run's start."""
    least = min(times)
    if _SERIAL_DAYS[0] < least < _SERIAL_DAYS[1] and 0 < max(times) - least < min(30, len(times) / 20):
        return DAY
    return next((1 / scale for scale in (1e9, 1e6, 1e3, 1.0) if least >= _UNIX * scale), None)


def ticks(cells: Sequence[str], *, least: int) -> bool:
    """Whether these cells of one run are its clock: three timestamps, or `least` numbers, evenly apart."""
    cells = list(filter(None, cells))
    notation = Notation([cells])
    try:
        written = [read_time(cell, notation) for cell in cells]
    except TextError:
        return False
    distinct = list(dict.fromkeys(written))
    times = sorted(distinct)
    dated = bool(cells) and (is_stamp(cells[0]) or seconds_in_tick(times))
    if len(times) < (3 if dated else least):
        return False
    steps = sorted(later - earlier for earlier, later in pairwise(times))
    step = steps[len(steps) // 2]
    if 4 * sum(abs(other - step) < step / (4 if dated else 10) for other in steps) < 3 * len(steps):
        return False
    if dated:
        return True
    # Rounded results fill the steps of their range too, but seldom in order, from zero or once each.
    in_order, once = distinct in (times, times[::-1]), len(set(written[:20])) == len(written[:20])
    if times[0] < step * 1.1:
        return in_order or (once and len(times) >= 8)
    return in_order and once and len(times) >= 20 and step >= 1


def since_start(times: Sequence[float], *, of_day: bool) -> list[float]:
    """The moments of one run, in the order of its rows, as the seconds at which its intervals end."""
    if of_day:
        unwrapped = [times[0]]
        for earlier, later in pairwise(times):
            unwrapped.append(unwrapped[-1] + (later - earlier + DAY / 2) % DAY - DAY / 2)
        times = unwrapped
    first = sorted(set(sorted(times)[:1000]))
    steps = sorted(later - earlier for earlier, later in pairwise(first)) or [1.0]
    origin = first[0] - steps[len(steps) // 2]
    # Digits below a millisecond are only the error of subtracting large numbers.
    return [((time - origin) * 1000 + 0.5) // 1 / 1000 for time in times]
