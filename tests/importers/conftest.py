import csv
import io
from pathlib import Path

import pytest
from typer.testing import CliRunner

from perfadvisory.cli import app
from perfadvisory.faults import InputError


@pytest.fixture
def logs():
    return Path(__file__).parent / "logs"


@pytest.fixture
def do_import(tmp_path, monkeypatch):
    """Run the command in tmp_path, in this process. Its result has the printed rows as `rows`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(app, ["import", *map(str, arguments)], catch_exceptions=False)
        result.rows = list(csv.DictReader(io.StringIO(result.stdout)))
        return result

    return run


@pytest.fixture
def refused(do_import):
    """Run the command, and return the faults that it must find."""

    def run(*arguments):
        with pytest.raises(InputError) as error:
            do_import(*arguments)
        return str(error.value)

    return run
