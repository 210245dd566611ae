"""Messages for the user. They go to standard error; results go to standard output."""

import sys
from collections.abc import Iterable

from perfadvisory import escape
from perfadvisory.faults import Fault


def say(message: str) -> None:
    # GitHub Actions reads "##[" anywhere in a log as the start of a command.
    print(escape.terminal(message).replace("##[", "## ["), file=sys.stderr)


def complain(faults: Iterable[Fault]) -> None:
    for fault in faults:
        say(str(fault))


def warn(faults: Iterable[Fault]) -> None:
    for fault in faults:
        say(f"{fault.place}: warning: {fault.found}; {fault.remedy}")
