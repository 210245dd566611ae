"""Units: their spellings, and exact conversion between them."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

TIME, SHARE, BYTES, BANDWIDTH, COUNT = "time", "share", "bytes", "bandwidth", "count"


class Unit(NamedTuple):
    """Units convert into each other when they have the same dimension."""

    symbol: str  # in standard spelling
    dimension: str
    size: Decimal = Decimal(1)
    counts: str | None = None  # what a rate counts: "ops" for ops/s, and "" for a bare /s


NONE = Unit("", COUNT)
PERCENT = Unit("%", SHARE)
SECOND = Unit("s", TIME)

_TIMES = [
    ("ns", "1e-9", "nsec nsecs nanos nanosecond nanoseconds"),
    ("µs", "1e-6", "us usec usecs µsec micros microsecond microseconds"),
    ("ms", "1e-3", "msec msecs millis millisecond milliseconds"),
    ("s", "1", "sec secs second seconds"),
    ("min", "60", "mins minute minutes"),
    ("h", "3600", "hr hrs hour hours"),
]
_SHARES = [
    ("%", "1", "pct percent percentage"),
    ("ratio", "100", "fraction"),
    ("‰", "0.1", ""),
    ("ppm", "1e-4", ""),
]
_SIZES = [("B", "1", "byte bytes")] + [
    (symbol, str(base**power), "")
    for base, symbols in ((1000, "kB MB GB TB"), (1024, "KiB MiB GiB TiB"))
    for power, symbol in enumerate(symbols.split(), 1)
]
_PLAIN = {
    spelling: Unit(symbol, dimension, Decimal(size))
    for dimension, table in (
        (TIME, _TIMES),
        (SHARE, _SHARES),
        (BYTES, _SIZES),
        ("cores", [("cores", "1", "core vcpus"), ("millicores", "1e-3", "")]),
    )
    for symbol, size, others in table
    for spelling in (symbol.lower(), *others.split())
} | dict.fromkeys(("count", "errors", "-"), NONE)
_BITS = {"bit": 1, "kbit": 10**3, "Mbit": 10**6, "Gbit": 10**9}
_NOUNS = {
    spelling: noun
    for noun, others in {
        "ops": "op operation operations",
        "tx": "txn txns trx trans transaction transactions",
        "req": "reqs request requests",
        "q": "query queries",
        "errors": "err errs error",
        "": "1",
    }.items()
    for spelling in (noun, *others.split())
}
_SHORT = {
    "tps": "tx/s",
    "tpm": "tx/min",
    "tpmc": "tx/min",
    "nopm": "orders/min",
    "qps": "q/s",
    "rps": "req/s",
    "ops": "ops/s",
    "kops": "kops/s",
    "mops": "mops/s",
    "ktps": "ktx/s",
    "kqps": "kq/s",
    "iops": "io/s",
    "bps": "bit/s",
    "kbps": "kbit/s",
    "mbps": "mbit/s",
    "gbps": "gbit/s",
}
_RATE = re.compile(r"(?P<noun>(?:[km] )?[a-z]{0,30}|1) ?(?:/|\bper )(?P<period>[a-zµ]+)")


@lru_cache(maxsize=1024)
def parse_unit(text: str) -> Unit | None:
    """The unit that a spelling stands for, or None. Letter case matters only in Mb/s against MB/s."""
    text = " ".join(unicodedata.normalize("NFKC", text).replace("_", " ").split()).rstrip(".")
    text = re.sub(r"^([kKMG])b(?=/)", r"\1bit", re.sub(r"^([kKMG]B)ps$", r"\1/s", text))
    text = re.sub(" ?/ ?", "/", text.lower().replace("μ", "µ"))
    if text in _PLAIN:
        return _PLAIN[text]
    if summed := re.fullmatch(r"% of ([1-9][0-9]{0,3}) (?:cores|v?cpus|threads)", text):
        # As top counts, where each busy core adds 100.
        return Unit(text, SHARE, 1 / Decimal(summed[1]))
    match = _RATE.fullmatch(_SHORT.get(text, text))
    if not match:
        return None
    noun, period = match["noun"].replace(" ", ""), _PLAIN.get(match["period"])
    above = _PLAIN.get(noun)
    if above and above.dimension == TIME:
        each = _NOUNS.get(match["period"])
        return Unit(f"{above.symbol}/op", TIME, above.size) if each else None
    if not period or period.dimension != TIME:
        return None
    # Rates are sized by the hour, so that every size is an exact decimal.
    hourly = 3600 / period.size
    if above and above.dimension == BYTES:
        return Unit(f"{above.symbol}/{period.symbol}", BANDWIDTH, above.size * hourly)
    for symbol, bits in _BITS.items():
        if noun.removesuffix("s") == symbol.lower():
            return Unit(f"{symbol}/{period.symbol}", BANDWIDTH, bits * hourly / 8)
    prefix, factor = "", 1
    if noun[:1] in ("k", "m") and noun[1:] in _NOUNS:
        prefix, factor = ("k", 10**3) if noun[0] == "k" else ("M", 10**6)
        noun = noun[1:]
    noun = _NOUNS.get(noun, noun)
    return Unit(f"{prefix}{noun}/{period.symbol}", f"{noun}/time", factor * hourly, noun)


def convert(value: float, source: Unit, target: Unit) -> float:
    """Convert in decimal, so that 1.497 ms is exactly 1497 µs."""
    if source.size == target.size:
        return value
    return float(Decimal(repr(value)) * source.size / target.size)
