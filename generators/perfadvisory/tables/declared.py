"""What an author says about the results, in advisory.toml or on the command line."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from perfadvisory.faults import Place
from perfadvisory.model import Better, Hardware, Variant

DEFAULT = "default"


@dataclass(frozen=True, slots=True)
class Declared:
    """Names of columns, sweeps and metrics are in the form that `split_name` gives."""

    at: Callable[..., Place]  # the place of a key, given its path
    lone: bool = False  # a result file without advisory.toml
    baseline: str | None = None
    variants: Sequence[str] = ()
    scenarios: Sequence[str] = ()
    sweep: str | None = None
    sweeps: Mapping[str, str] = field(default_factory=dict)  # by scenario
    columns: Mapping[str, str] = field(default_factory=dict)  # by the header's `key`
    units: Mapping[str, str] = field(default_factory=dict)  # by metric
    better: Mapping[str, Better | None] = field(default_factory=dict)  # has every declared metric
    context: frozenset[str] = frozenset()  # metrics that need no direction
    paired: bool = False
    partial: bool = False
    # What every variant has unless it has its own, and what is known of each.
    version: str | None = None
    hardware: Hardware | None = None
    currency: str = ""
    described: Mapping[str, Variant] = field(default_factory=dict)
    machines: Mapping[str, Hardware] = field(default_factory=dict)  # the site's, by id
    name_columns: ClassVar[str] = (
        "add one, such as variant,run,throughput (ops/s), or name the columns with --header"
    )

    @property
    def sides(self) -> list[str]:
        """Every name that is known to be a variant's."""
        return [*self.variants, *filter(None, [self.baseline])]

    def is_sweep(self, name: str) -> bool:
        return name == self.sweep or name in self.sweeps.values()

    @property
    def variant_list(self) -> str:
        return "in --variants (in advisory.toml, under [variants])" if self.lone else "under [variants]"

    def add(self, line: str, under: str = "", option: str = "") -> str:
        """The remedy of adding a line to advisory.toml, or of passing an option where there is none."""
        where = f"{line} under [{under}]" if under else line
        if not self.lone:
            return f"add {where} in advisory.toml"
        if option:
            return f"pass {option} (in advisory.toml, {where})"
        return f"put the file in a folder whose advisory.toml has {where}"


def spelled(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that differs from `name` at most in letter case."""
    return next((other for other in names if other.casefold() == name.casefold()), None)
