"""The Python interface: the code of the commands, with pandas in and Plotly out."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from perfadvisory import analysis
from perfadvisory.api.analysed import Analysis
from perfadvisory.faults import InputError
from perfadvisory.importers.request import Request
from perfadvisory.importers.unsaved import read_inputs

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Analysis", "InputError", "analyse"]


def analyse(
    source: "pd.DataFrame | str | os.PathLike[str]", /, *others: str | os.PathLike[str], **keys: Any
) -> Analysis:
    """The findings for a DataFrame, or for whatever `perfadvisory report` reads.

    Each of several paths is a variant, and the first is the baseline. Keywords are the keys of
    advisory.toml, such as `baseline="before"` or `load="max"`. Raises InputError with every fault.
    """
    try:
        if isinstance(source, str | os.PathLike):
            paths = [Path(each) for each in (source, *others)]
            for path in paths:
                path.stat()
            advisory, warnings = read_inputs(Request(paths), **keys)
            return Analysis(analysis.analyse(advisory), warnings)
        return _of_frame(cast("object", source), others, keys)
    except InputError as error:
        if any("advisory.toml" in fault.remedy or " --" in fault.remedy for fault in error.faults):
            error.add_note('Here, each key of advisory.toml is a keyword, as in columns={"host": "pair"}.')
        raise error from None


def _of_frame(frame: object, others: tuple[object, ...], keys: dict[str, Any]) -> Analysis:
    from perfadvisory.api.frames import FrameReader

    if others:
        raise TypeError("give one DataFrame, with a column that names each row's variant")
    reader = FrameReader(frame)
    findings = analysis.analyse(reader.read(keys))
    cautions = tuple(each._replace(fault=reader.placed(each.fault)) for each in findings.cautions)
    return Analysis(replace(findings, cautions=cautions))
