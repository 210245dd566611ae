"""The two ids that an imported row carries, so that a later import knows what is there already."""

import hashlib
import math
import re
from functools import lru_cache
from operator import sub
from typing import NamedTuple

from perfadvisory.importers.runs import OUTCOMES, Run

_NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789."))
_WORKLOAD_ID = re.compile(r"w([\da-f]+)((?:_-?\d+\.\d+)*)-(\w*)")
# Two real runs can agree in this many digits by chance.
_FEW_DIGITS = 16


class Workload(NamedTuple):
    digest: str
    mix: tuple[float, ...]
    system: str

    @classmethod
    def of(cls, run: Run, tool: str) -> "Workload":
        mix = run.mix
        if run.load == "fixed" and "rate" not in run.settings and (rate := _reached(run)):
            # The log does not say which rate was asked for, so the rate reached has to agree.
            mix += (math.log1p(rate / max(1 - run.failed, 0.5)) / 2,)
        words, system = _digests(tool, run.workload, run.load or "", run.private, run.system)
        return cls(words, mix, system)

    @classmethod
    def parse(cls, text: str) -> "Workload | None":
        match = _WORKLOAD_ID.fullmatch(text)
        return cls(match[1], tuple(map(float, match[2].split("_")[1:])), match[3]) if match else None

    def __str__(self) -> str:
        return f"w{self.digest}{'_%.3f' * len(self.mix) % self.mix}-{self.system}"

    def matches(self, other: "Workload", operations: float) -> bool:
        """The fewer the operations, the more a mix varies by chance."""
        if self.digest != other.digest or len(self.mix) != len(other.mix):
            return False
        slack = 0.02 + 2.5 / math.sqrt(max(operations, 1))
        return self.mix == other.mix or max(map(abs, map(sub, self.mix, other.mix))) <= slack


def _reached(run: Run) -> float:
    rates = (one.value for one in run.figures if one.metric == "throughput" and one.value not in OUTCOMES)
    return float(next(rates, "0").lstrip("<>"))


def digest(text: str | bytes) -> str:
    return hashlib.sha256(text.encode(errors="replace") if isinstance(text, str) else text).hexdigest()[:12]


def run_digest(run: Run, file: str) -> str:
    """The same however the log was saved, copied or appended to.

    A log with very few digits proves nothing, so there the file's path counts too.
    """
    digits = run.evidence.encode(errors="replace").translate(None, _NOT_DIGITS)
    return digest(digits + (file.encode(errors="replace") if len(digits) < _FEW_DIGITS else b""))


@lru_cache(maxsize=4096)
def _digests(tool: str, workload: str, load: str, private: str, system: str) -> tuple[str, str]:
    return digest("\n".join([tool, workload, load, _conceal(private)]))[:8], system and digest(system)[:8]


@lru_cache(maxsize=4096)
def _conceal(private: str) -> str:
    """A slow hash, so that the published id is no quick way to test guesses at a password."""
    if not private:
        return ""
    return hashlib.scrypt(private.encode(errors="replace"), salt=b"perfadvisory", n=4096, r=8, p=1).hex()
