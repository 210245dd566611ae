"""Reading a TOML file against its schema, with the line of each fault."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from perfadvisory import limits
from perfadvisory.faults import Faults, Place
from perfadvisory.messages import choose, quote, refusal
from perfadvisory.store.schema import Keys, WrittenFloat
from perfadvisory.text import read_sure_text, read_text

K = TypeVar("K", bound=Keys)
KeyPath = tuple[str | int, ...]

_PART = r"""[\w-]++|"[^"\n]*+"|'[^'\n]*+'"""
_DOTTED = rf"(?:{_PART})(?:[ \t]*+\.[ \t]*+(?:{_PART}))*+"
_STATEMENT = re.compile(rf"\s*+(?:(?P<open>\[\[?)\s*+(?P<table>{_DOTTED})\s*+\]|(?P<key>{_DOTTED})\s*+=)")
# The parser's time and memory grow with the square of a dotted key's length.
_DEEP = re.compile(rf"^[ \t\[]*+(?:(?:{_PART})[ \t]*+\.[ \t]*+){{30}}", re.M)
_EXPECTED = {
    "string_type": "text in quotes",
    "int_type": "a whole number without quotes",
    "float_type": "a number without quotes",
    "finite_number": "a finite number",
    "bool_type": "true or false",
    "list_type": "a list in [brackets], or a table headed [[like.this]]",
    "dict_type": "a table",
    "too_short": "a list that is not empty",
    "model_type": "a table",
    "date_type": "a date such as 2026-01-31",
}


@dataclass
class SourceText:
    path: str
    text: str

    def at(self, *keys: str | int) -> Place:
        """The line of a key, or of the nearest table or key that holds it."""
        known = (keys[:length] for length in range(len(keys), 0, -1))
        return Place(self.path, next((self._lines[path] for path in known if path in self._lines), 1))

    def holding(self, hints: Sequence[str], start: int = 1) -> Place:
        """From line `start` on, the first that holds the most of these texts. Comments do not count."""
        lines = [pair for pair in enumerate(self.text.split("\n"), 1) if pair[1][:1] not in ("", "#")]
        fits = ((-sum(hint in line for hint in hints), number) for number, line in lines if number >= start)
        return Place(self.path, min(fits, default=(0, start))[1])

    @cached_property
    def _lines(self) -> dict[KeyPath, int]:
        lines: dict[KeyPath, int] = {}
        table: KeyPath = ()
        entries: Counter[KeyPath] = Counter()
        in_string = False
        for number, line in enumerate(self.text.split("\n"), 1):
            if not in_string and (match := _STATEMENT.match(line)):
                path: KeyPath = tuple(
                    part.strip("\"'") for part in re.findall(_PART, match["table"] or match["key"])
                )
                if match["open"] == "[[":
                    entries[path] += 1
                    path = (*path, entries[path] - 1)
                if match["open"]:
                    table = path
                else:
                    path = (*table, *path)
                for length in range(1, len(path) + 1):
                    lines.setdefault(path[:length], number)
            in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
        return lines


def read_toml(path: Path, schema: type[K], faults: Faults) -> tuple[K, SourceText]:
    """The file's valid keys. The others are added to `faults` and left out, so that reading can go on."""
    document = SourceText(str(path), read_sure_text(path, limits.TEXT_BYTES))
    return validate(_parse(document), schema, document, faults), document


def validate(data: dict[str, Any], schema: type[K], document: SourceText, faults: Faults) -> K:
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        problems = error.errors()
    for problem in problems[:1000]:
        faults.add(document.at(*problem["loc"]), *_explain(problem, schema))
    for _ in range(3):
        for problem in problems:
            _remove(data, problem["loc"])
        required = {name: name for name, field in schema.model_fields.items() if field.is_required()}
        try:
            return schema.model_validate(required | data)
        except ValidationError as error:
            problems = error.errors()
    return schema.model_validate(required)


def plain_toml(path: Path) -> dict[str, Any]:
    """The file's keys, held to no schema."""
    return _parse(SourceText(str(path), read_text(path, limits.TEXT_BYTES)))


def _parse(document: SourceText) -> dict[str, Any]:
    try:
        if _DEEP.search(document.text):
            raise RecursionError
        return tomllib.loads(document.text, parse_float=WrittenFloat)
    except tomllib.TOMLDecodeError as error:
        reason, _, where = str(error).rpartition(" (at ")
        match = re.match(r"line (\d+)", where)
        line = int(match[1]) if match else document.text.rstrip().count("\n") + 1
        raise refusal(
            Place(document.path, line),
            f"this is not valid TOML ({reason[:1].lower()}{reason[1:100]})",
            'write each key once, as key = "text", with straight quotes',
        ) from None
    except (RecursionError, ValueError):
        found = "a key is nested too deeply, or a number is too long"
        raise refusal(Place(document.path), found, "use the keys in docs/formats.md") from None


def _remove(data: Any, path: KeyPath) -> None:
    """Remove the value at a path, or the entry that lacks it. A list goes whole."""
    holder, last = None, None
    for part in path:
        if not (
            part in data if isinstance(data, dict) else isinstance(data, list) and part in range(len(data))
        ):
            break
        holder, last, data = data, part, data[part]
    if isinstance(holder, dict):
        del holder[last]
    elif holder is not None:
        holder.clear()


def _keys_at(schema: Any, path: KeyPath) -> list[str]:
    """The keys that the table at this path may have."""
    for part in path:
        if field := schema.model_fields.get(part):
            inner = [field.annotation]
            while inner and not (isinstance(inner[0], type) and issubclass(inner[0], Keys)):
                inner = [*inner[1:], *get_args(inner[0])]
            schema = inner[0] if inner else schema
    return list(schema.model_fields)


def _explain(problem: ErrorDetails, schema: type[Keys]) -> tuple[str, str]:
    path, kind = problem["loc"], problem["type"]
    names = [part for part in path if isinstance(part, str) and part != "[key]"]
    name, value = quote(".".join(names)), problem["input"]
    if kind == "missing":
        return f"the key {name} is missing", f"add a line that starts with {names[-1]} ="
    if kind == "extra_forbidden":
        if names[-1][:1].isdigit() and len(names) > 2:
            remedy = f"put a name that has dots in quotes, as in {quote('.'.join(names[1:]))}"
        elif len(path) > 1 and names[-1] in schema.model_fields:
            remedy = "move it to the top of the file, above the first [table]"
        else:
            remedy = choose(names[-1], _keys_at(schema, path[:1] if len(path) > 1 else ()))
        return f"the key {name} is unknown", remedy
    subject = f"{name} = {quote(value)}" if isinstance(value, str) and value and "url" not in names else name
    if kind == "value_error":
        wrong, remedy = problem["ctx"]["error"].args
        return f"{subject} {wrong}", remedy
    expected = _EXPECTED.get(kind) or problem["msg"].removeprefix("Input should be ").replace("'", '"')
    return f"{subject} is not allowed", f"make it {expected}"
