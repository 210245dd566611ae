"""Writing a file so that an interruption leaves either the old one or the new one."""

import os
from io import RawIOBase
from pathlib import Path

WORK = ".perfadvisory"  # a site's folder for caches, locks and unfinished work


def write_all(file: RawIOBase, content: bytes) -> None:
    """Without a buffer, which takes longer to set up than a small file does to write."""
    while content:
        content = content[file.write(content) :]


def replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
