"""From the files in data/ to the records in perfadvisory.model.

The readers load on first use, so that a build with nothing to read pays only for `folders`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from perfadvisory.store.advisory import read_advisory
    from perfadvisory.store.hardware import read_hardware

__all__ = ["read_advisory", "read_hardware"]

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.{name.removeprefix('read_')}"), name)
