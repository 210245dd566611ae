"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

SiteOption = Annotated[
    Path,
    typer.Option("--site", exists=True, file_okay=False, metavar="DIR", help="The site's folder."),
]
