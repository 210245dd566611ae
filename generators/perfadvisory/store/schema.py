"""The keys of advisory.toml and of a hardware file. `model_json_schema()` gives a schema for editors.

A validator raises ValueError with two arguments: what is wrong with the value, and what would work.
"""

import datetime
import re
from difflib import get_close_matches
from functools import partial
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from perfadvisory import limits, versions
from perfadvisory.metrics.units import SECOND, TIME, convert, parse_unit
from perfadvisory.model import DEFAULT_TARGET, DEFAULT_THRESHOLD, Better, Load
from perfadvisory.tables.roles import IGNORE, PAIR, SETTING
from perfadvisory.text import label


class WrittenFloat(float):
    """A TOML float that remembers its spelling, so that `version = 3.10` stays 3.10."""

    def __init__(self, text: str) -> None:
        self.text = text


def _as_text(value: object) -> object:
    if isinstance(value, WrittenFloat):
        return value.text
    return str(value) if type(value) in (int, datetime.date) else value


def _line(text: str, limit: int) -> str:
    if not (text := label(text, limit)):
        raise ValueError("is empty", "fill it in, or remove it")
    return text


def _paragraph(text: str) -> str:
    return _line(text.replace("\n", " "), limits.PROSE_LENGTH)


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _as_table(value: object) -> object:
    return value if isinstance(value, dict) else {"label": value}


def _as_date(value: object) -> object:
    if isinstance(value, str):
        try:
            return datetime.date.fromisoformat(value)
        except ValueError:
            return value
    return value.date() if isinstance(value, datetime.datetime) else value


def _cve(text: str) -> str:
    if not re.fullmatch(r"CVE-[0-9]{4}-[0-9]{4,}", text.upper()):
        raise ValueError("is not a CVE id", "write one such as CVE-2017-5754")
    return text.upper()


def _url(text: str) -> str:
    if not re.fullmatch(r"""https?://[^\s/?#@<>"\\`{}]+([/?#][^\s<>"\\`{}]*)?""", text):
        raise ValueError("is not a web address", "write an http or https address, without spaces or a login")
    return text


def _partial_date(text: str) -> str:
    whole = (text + "-01-01")[:10]
    if not re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", text) or isinstance(_as_date(whole), str):
        raise ValueError("is not a date", "write one such as 2018, 2018-02 or 2018-02-24")
    return text


def _meaning(text: str) -> str:
    if text.lower() in (SETTING, IGNORE, PAIR, "hardware", "price"):
        return text.lower()
    if close := get_close_matches(text.lower(), (SETTING, IGNORE), n=1, cutoff=0.8):
        raise ValueError("is no role", f'did you mean "{close[0]}"?')
    return text


def seconds(text: str) -> float:
    """The length of a time such as "10 ms"."""
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?(\D+)", text)
    unit = parse_unit(match[2]) if match else None
    if not match or not unit or unit.dimension != TIME:
        raise ValueError("is not a length of time", 'write one with its unit, such as "10 ms" or "300 s"')
    return convert(float(match[1]), unit, SECOND)


def _time(text: str) -> str:
    seconds(text)
    return text


def _range(text: str) -> str:
    try:
        versions.parse_range(text)
    except ValueError as error:
        raise ValueError(
            f"is no range of versions: {error}", 'write one such as ">=8.0.30, <8.0.38"'
        ) from None
    return text


_TEXT = BeforeValidator(_as_text, json_schema_input_type=str | float)
ShortText = Annotated[str, _TEXT, AfterValidator(partial(_line, limit=limits.LABEL_LENGTH))]
Prose = Annotated[str, _TEXT, AfterValidator(_paragraph)]
Labels = Annotated[list[ShortText], BeforeValidator(_as_list, json_schema_input_type=list[str] | str)]
Time = Annotated[ShortText, AfterValidator(_time)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]


class Keys(BaseModel):
    # Building a validator takes time, so only the two whole files get one, on first use.
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


class SetUpKeys(Keys):
    hardware: ShortText | None = Field(None, description="The id of a file in data/hardware.")
    nodes: Count | None = Field(None, description="How many nodes served the load.")
    workload: Prose | None = Field(None, description="What the client did.")
    load: Annotated[Load, BeforeValidator(_lower)] | None = Field(
        None, description="max: as fast as the client could. fixed: the same load for every variant."
    )
    sweep: ShortText | None = Field(None, description="The numeric column along which load grows.")
    details: dict[ShortText, Prose] = Field(default_factory=dict, description="Other facts about the set-up.")


class ScenarioKeys(SetUpKeys):
    label: ShortText | None = None


class VariantKeys(Keys):
    label: ShortText | None = None
    version: ShortText | None = None
    hardware: ShortText | None = None
    nodes: Count | None = None


class MetricKeys(Keys):
    unit: ShortText | None = Field(
        None, description="The unit where the results state none, or a unit of your own."
    )
    better: Annotated[Better, BeforeValidator(_lower)] | None = None
    context: bool = Field(False, description="Show the metric without judging it.")


class HeadlineKeys(Keys):
    scenario: ShortText | None = Field(None, description="A scenario or a group.")
    metric: ShortText | None = None
    variant: ShortText | None = None


class SizingKeys(Keys):
    target: float = Field(
        DEFAULT_TARGET, ge=1, le=100, description="The highest CPU to plan for, in percent."
    )
    metric: ShortText | None = Field(None, description="The metric to size by, where several qualify.")
    objective: ShortText | None = Field(None, description='A latency objective, such as "p99 under 5 ms".')


class ReportedKeys(Keys):
    metric: ShortText
    change: ShortText = Field(
        description='As the source states it: "about +30%", "under 5%", "not significant".'
    )
    scenario: ShortText | None = None
    variant: ShortText | None = None


class SourceKeys(Keys):
    publisher: ShortText | None = None
    authors: Labels = Field(default_factory=list)
    date: Annotated[ShortText, AfterValidator(_partial_date)] | None = None
    url: Annotated[Prose, AfterValidator(_url)] | None = None


class RevisionKeys(Keys):
    date: Annotated[datetime.date, BeforeValidator(_as_date)]
    note: Prose
    withdrawn: bool = False


class AdvisoryFile(SetUpKeys):
    """An advisory's advisory.toml."""

    title: ShortText
    database: ShortText
    version: ShortText | None = None
    topics: Labels = Field(default_factory=list)
    cves: Annotated[list[Annotated[ShortText, AfterValidator(_cve)]], BeforeValidator(_as_list)] = Field(
        default_factory=list
    )
    baseline: ShortText | None = Field(None, description="The variant that the others are compared with.")
    draft: bool = Field(False, description="A draft is previewed but not published.")
    threshold: float = Field(
        DEFAULT_THRESHOLD, gt=0, lt=100, description="The least change that matters, in percent."
    )
    paired: bool = Field(False, description="Runs with the same label are a pair.")
    partial: bool = Field(False, description="A variant may lack points that others have.")
    floor: Time | None = Field(
        None, description="A time added to both sides of each ratio in an overall figure."
    )
    warmup: Time | None = Field(None, description="The time to leave out at the start of each timeline.")
    affects: Annotated[ShortText, AfterValidator(_range)] | None = Field(
        None, description='The versions that are affected, such as ">=8.0.30, <8.0.38".'
    )
    currency: ShortText | None = Field(None, description="Of the prices in a table that does not name one.")
    groups: dict[ShortText, Annotated[Labels, Field(min_length=1)]] = Field(
        default_factory=dict, description='Named sets of scenarios, by patterns such as "update*".'
    )
    headline: HeadlineKeys | None = None
    source: SourceKeys | None = None
    variants: dict[
        ShortText,
        Annotated[VariantKeys, BeforeValidator(_as_table, json_schema_input_type=VariantKeys | str)],
    ] = Field(default_factory=dict)
    scenarios: dict[
        ShortText,
        Annotated[ScenarioKeys, BeforeValidator(_as_table, json_schema_input_type=ScenarioKeys | str)],
    ] = Field(default_factory=dict)
    columns: dict[ShortText, Annotated[ShortText, AfterValidator(_meaning)]] = Field(
        default_factory=dict, description='For each heading: "setting", "ignore", a role or a metric.'
    )
    metrics: dict[ShortText, MetricKeys] = Field(default_factory=dict)
    sizing: SizingKeys | None = None
    reported: list[ReportedKeys] = Field(default_factory=list)
    revisions: list[RevisionKeys] = Field(default_factory=list)


class HardwareFile(Keys):
    """A hardware configuration in data/hardware."""

    name: ShortText
    cpu: ShortText | None = None
    cores: Count | None = None
    threads: Count | None = None
    memory: ShortText | None = None
    storage: ShortText | None = None
    network: ShortText | None = None
    platform: ShortText | None = None
    price: float | None = Field(None, ge=1e-9, le=1e12, description="For one hour.")
    currency: ShortText | None = None
    details: dict[ShortText, Prose] = Field(
        default_factory=dict, description="Other facts about the machine."
    )
