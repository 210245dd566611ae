"""One line of progress, on a terminal only."""

import sys

_WIDTH = 24


def show(stage: str, done: int, total: int) -> None:
    if total > 1 and sys.stderr.isatty():
        filled = _WIDTH * done // total
        bar = f"{stage} {'█' * filled}{'·' * (_WIDTH - filled)} {done:,} of {total:,}" if done < total else ""
        print(f"\r\x1b[K{bar}", end="", file=sys.stderr, flush=True)
