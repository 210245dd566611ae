"""Replacing a text in a workbook's XML. Saving it through openpyxl would lose what its formulas gave."""

import io
import re
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from perfadvisory.faults import InputError, Place
from perfadvisory.messages import refusal
from perfadvisory.tables import workbooks

_ENTITIES = {"&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos"}
# Where a cell's text changes its font.
_JOINT = r"(?:</t>\s*</r>\s*<r>\s*(?:<rPr>(?:<[^<>]*/>|\s)*</rPr>\s*)?<t(?: [^<>]*)?>)?"


def parts(path: Path) -> dict[str, str]:
    """The files within a workbook, with a character for each byte. Raises InputError if it is unreadable."""
    with workbooks.opened(path) as archive:
        return {name: archive.read(name).decode("latin-1") for name in archive.namelist()}


def replaced(path: Path, text: str, mark: str) -> bytes | None:
    """The workbook with `mark` for the text in each cell, comment, link and property; None if none has it."""
    pattern = re.compile(_JOINT.join(map(_spellings, text)))
    wide, old, made = text.encode("utf-16-le").decode("latin-1"), parts(path), io.BytesIO()
    new = {name: pattern.sub(mark, part) for name, part in old.items()}
    changed = [name for name in old if new[name] != old[name] or wide in old[name]]
    if not changed:
        return None
    with zipfile.ZipFile(made, "w") as archive:
        for name, part in new.items():
            archive.writestr(zipfile.ZipInfo(name), part.encode("latin-1"), zipfile.ZIP_DEFLATED)
    in_xml = all(name.endswith((".xml", ".rels")) and wide not in old[name] for name in changed)
    # A sheet's name cannot have brackets.
    in_name = re.search(f"<sheet [^<>]*{re.escape(mark)}", new.get("xl/workbook.xml", ""))
    if in_name or not in_xml or not _reads_alike(path, made.getvalue(), text, mark):
        found = "the text is in a number, a sheet's name or a part of this workbook that is not text"
        raise refusal(Place(str(path), 0), found, "give a longer text, which only the leak matches")
    return made.getvalue()


def _spellings(character: str) -> str:
    code = ord(character)
    ways = [re.escape(character.encode().decode("latin-1")), f"&#0*{code};", f"(?i:&#x0*{code:x};)"]
    if character in _ENTITIES:
        ways.insert(0, f"&{_ENTITIES[character]};")
    return f"(?:{'|'.join(ways)})"


def _reads_alike(path: Path, content: bytes, text: str, mark: str) -> bool:
    wanted = [
        (name, [(line, [cell.replace(text, mark) for cell in cells]) for line, cells in rows])
        for name, rows in workbooks.worksheets(path)
    ]
    with tempfile.TemporaryDirectory() as folder, suppress(InputError):
        (copy := Path(folder, path.name)).write_bytes(content)
        return workbooks.worksheets(copy) == wanted
    return False
