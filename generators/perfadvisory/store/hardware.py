"""Hardware configurations."""

from pathlib import Path

from perfadvisory.faults import Faults
from perfadvisory.leniency import Rules, under
from perfadvisory.model import Hardware
from perfadvisory.store.locations import FORMAT_FILE, HARDWARE
from perfadvisory.store.schema import HardwareFile
from perfadvisory.store.toml import read_toml


def read_hardware(root: Path) -> dict[str, Hardware]:
    """A site's hardware configurations, by id."""
    faults = Faults()
    hardware = read_hardware_folder(root / HARDWARE, faults)
    faults.raise_any()
    return hardware


def read_hardware_folder(folder: Path, faults: Faults) -> dict[str, Hardware]:
    """A faulty file keeps its id, so that the advisories that name it get no second fault."""
    found = {}
    rules = Rules.TODAY if (folder.parent / FORMAT_FILE).exists() else Rules.ANSWERED
    for path in sorted(folder.glob("[!.]*.toml")):
        found[path.stem] = Hardware(path.stem, path.stem)
        # A link is refused by the check of the folder that holds it, and is never followed.
        if not path.is_symlink() and not folder.is_symlink():
            with faults.gather(), under(rules):
                found[path.stem] = _hardware(path.stem, read_toml(path, HardwareFile, faults)[0])
    return found


def _hardware(id: str, keys: HardwareFile) -> Hardware:
    facts = keys.model_dump(exclude={"name", "details", "price", "currency"}, exclude_none=True)
    rows = [("CPU" if name == "cpu" else name.capitalize(), str(value)) for name, value in facts.items()]
    price = None if keys.price is None else float(keys.price)
    return Hardware(id, keys.name, (*rows, *keys.details.items()), price, keys.currency or "")
