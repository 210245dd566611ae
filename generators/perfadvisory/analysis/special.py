"""SciPy's special functions, loaded when the first is needed."""

import sys
from functools import cache
from importlib import util
from types import ModuleType

# SciPy copies every name in NumPy, which loads these parts and doubles the time that it takes to import.
_UNUSED = ("f2py", "testing", "ma", "random", "polynomial", "fft", "ctypeslib")


@cache
def functions() -> ModuleType:
    """scipy.special."""
    for name in _UNUSED:
        _defer(name)
    import scipy.special

    return scipy.special


def _defer(name: str) -> None:
    """Let a part of NumPy load on its first use, by importlib's recipe for a lazy import."""
    import numpy as np

    spec = None if f"numpy.{name}" in sys.modules else util.find_spec(f"numpy.{name}")
    if spec and spec.loader:
        spec.loader = util.LazyLoader(spec.loader)
        module = sys.modules[spec.name] = util.module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(np, name, module)
