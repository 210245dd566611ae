"""The Universal Scalability Law, fitted by bounded least squares on throughput."""

import math
from collections.abc import Sequence

from perfadvisory.findings import Fit

REACH = 1.5  # how far past the highest measured load the curve is trusted


def fit(loads: Sequence[float], throughputs: Sequence[float]) -> Fit:
    # These are slow to import, and most advisories have no sweep.
    import numpy as np
    from numpy.typing import NDArray
    from scipy.optimize import least_squares

    n, top = np.array(loads), max(throughputs)
    y: NDArray[np.float64] = np.array(throughputs) / top
    # Scaled so that each parameter is near 1 when it matters at the highest load.
    widest = max(max(loads), 2.0)
    terms = np.array([(n - 1) / widest, n * (n - 1) / widest**2])

    def shape(parameters: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        """The best λ for a given σ and κ, which is linear, and the curve it gives."""
        curve = n / np.maximum(1 + parameters @ terms, 1e-9)
        slope = float(curve @ y / (curve @ curve))
        return slope, slope * curve

    def residuals(parameters: NDArray[np.float64]) -> NDArray[np.float64]:
        return shape(parameters)[1] - y

    starts = [np.array([share * widest, bend]) for share in (0.001, 0.03, 0.5) for bend in (0.0, 1.0, 30.0)]
    best = least_squares(
        residuals,
        min(starts, key=lambda start: float(np.sum(residuals(start) ** 2))),
        bounds=([0, 0], [widest, widest**2]),
        method="dogbox",
        xtol=1e-14,
        ftol=1e-14,
        gtol=1e-14,
    )
    sigma, kappa = float(best.x[0] / widest), float(best.x[1] / widest**2)
    variance = float(np.sum((y - y.mean()) ** 2))
    peak = math.sqrt((1 - sigma) / kappa) if kappa > 0 and sigma < 1 else math.inf
    return Fit(
        sigma=sigma,
        kappa=kappa,
        lambda_=shape(best.x)[0] * top,
        r_squared=1 - 2 * float(best.cost) / variance if variance else 0.0,
        peak_load=peak if peak <= REACH * max(loads) else None,
    )
