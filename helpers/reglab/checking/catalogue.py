"""Functions that a check may pass to a student's code. A key holds only their names."""

from collections.abc import Callable
from typing import Any

import numpy as np

CATALOGUE: dict[str, Callable[..., Any]] = {
    # Functions of one variable, with their derivatives.
    "square": lambda x: x**2,
    "square_slope": lambda x: 2.0 * x,
    "log": np.log,
    "reciprocal": lambda x: 1.0 / x,
    "reciprocal_slope": lambda x: -1.0 / x**2,
    "sin": np.sin,
    "cos": np.cos,
    "logit": lambda x: np.log(x / (1.0 - x)),
    "logit_slope": lambda x: 1.0 / (x * (1.0 - x)),
    # Mean functions mu(x, theta), with their derivatives in theta.
    "proportional": lambda x, theta: theta * x,
    "proportional_slope": lambda x, theta: x + 0.0 * theta,
    "saturating": lambda x, theta: x / (theta + x),
    "saturating_slope": lambda x, theta: -x / (theta + x) ** 2,
    "decay": lambda x, theta: np.exp(-theta * x),
    "decay_slope": lambda x, theta: -x * np.exp(-theta * x),
    "power": lambda x, theta: x**theta,
    "power_slope": lambda x, theta: x**theta * np.log(x),
}
