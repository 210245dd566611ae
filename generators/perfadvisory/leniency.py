"""How files that release 0.1 accepted still open, though today's reader has questions about them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from enum import IntEnum
from typing import TypeVar

from perfadvisory.faults import Fault, InputError

_Read = TypeVar("_Read")


class Rules(IntEnum):
    TODAY = 0
    ANSWERED = 1  # each question that is new since 0.1 has the answer that 0.1 assumed
    FIRST = 2  # names also mean only what they meant to 0.1


_RULES = ContextVar("rules", default=Rules.TODAY)
rules = _RULES.get


def asks() -> bool:
    """Whether to refuse something that 0.1 accepted."""
    return rules() is Rules.TODAY


def knows_better() -> bool:
    """Whether to give a name another meaning than 0.1 did."""
    return rules() is not Rules.FIRST


@contextmanager
def under(chosen: Rules) -> Iterator[None]:
    token = _RULES.set(chosen)
    try:
        yield
    finally:
        _RULES.reset(token)


def leniently(read: Callable[[], _Read], *, inherited: bool) -> tuple[_Read, tuple[Fault, ...]]:
    """What `read` gives by the latest rules that accept it, and the questions that were passed over.

    Only what is `inherited` from 0.1 gets any rules but today's. Raises today's InputError if none accept it.
    """
    try:
        return read(), ()
    except InputError as error:
        for earlier in (Rules.ANSWERED, Rules.FIRST) if inherited else ():
            with under(earlier), suppress(InputError):
                return read(), error.faults
        raise


def as_warnings(questions: Iterable[Fault]) -> list[Fault]:
    return [replace(each, found=f"this is read as in release 0.1, but {each.found}") for each in questions]
