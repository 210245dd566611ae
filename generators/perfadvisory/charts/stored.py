"""A chart's description as plain JSON values, and back. Seals hold these for ever."""

import re
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from perfadvisory.charts.description import Chart

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_SCALARS = {str, float, int, bool, type(None)}


def dump(chart: Chart) -> dict[str, Any]:
    plain: dict[str, Any] = _plain(chart)
    return plain


def load(plain: object) -> Chart:
    """Raises ValueError for what `dump` could not have written."""
    chart = _adapter().validate_python(plain)
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]*", chart.name):
        raise ValueError(f"{chart.name!r} is not the name of a chart")
    return chart


def _plain(value: Any) -> Any:
    kind: Any = type(value)
    if defaults := _defaults(kind):
        return {
            name: each if type(each) in _SCALARS else _plain(each)
            for (name, default), each in zip(defaults, value, strict=True)
            if each != default
        }
    if isinstance(value, tuple):
        return [each if type(each) in _SCALARS else _plain(each) for each in value]
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return value


@cache
def _defaults(kind: Any) -> list[tuple[str, object]]:
    """Those of a named tuple's fields. There are many of these, so they are stored without their defaults."""
    return [(name, kind._field_defaults.get(name, MISSING)) for name in getattr(kind, "_fields", ())]


@cache
def _adapter() -> "TypeAdapter[Chart]":
    from pydantic import TypeAdapter

    return TypeAdapter(Chart)
