"""The order in which people expect names and versions, and items sorted into groups."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

_Key = TypeVar("_Key")
_Item = TypeVar("_Item")
_PART = re.compile(r"(\d{1,40})|(?<=\d)[-._~]?(alpha|beta|rc|pre|dev)(?![a-z])|([^\d]+?(?=\d|$))", re.S)
_PRERELEASE, _END, _TEXT, _NUMBER = range(4)


@lru_cache(maxsize=4096)
def natural(text: str) -> tuple[tuple[int, int, str], ...]:
    """A sort key under which 3.9 comes before 3.10, and 4.6-rc3 before 4.6."""
    parts = [
        (_NUMBER, int(number), "") if number else (_PRERELEASE, 0, stage) if stage else (_TEXT, 0, words)
        for number, stage, words in _PART.findall(text.casefold())
    ]
    return (*parts, (_END, 0, text))


def grouped(items: Iterable[tuple[_Key, _Item]]) -> dict[_Key, list[_Item]]:
    """Items by their keys, both in the order given. A key that none has gives an empty list."""
    groups = defaultdict(list)
    for key, item in items:
        groups[key].append(item)
    return groups
