"""Pieces that the figures of several lessons share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import StepPatch

from reglab.explore.colours import FIT


def bell(z: np.ndarray) -> np.ndarray:
    """The standard Normal curve, scaled to a height of 1."""
    return np.exp(-(z**2) / 2)


def normal_density(z: np.ndarray) -> np.ndarray:
    """The standard Normal density, without the wait for SciPy to load."""
    return np.asarray(bell(z) / np.sqrt(2 * np.pi))


def line_fit(x: np.ndarray, y: np.ndarray, at: np.ndarray) -> np.ndarray:
    """The heights, at the places `at`, of the least squares line with an intercept."""
    return np.asarray(np.polyval(np.polyfit(x, y, 1), at))


def both_edges(x: np.ndarray, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two edges of a band as the data of one line."""
    return np.r_[x, np.nan, x], np.r_[low, np.nan, high]


def empty_histogram(ax: Axes, edges: np.ndarray, alpha: float, color: str = FIT, **look: Any) -> StepPatch:
    """Add a filled histogram with no heights yet, which `set_data` gives it."""
    return ax.stairs(np.zeros(len(edges) - 1), edges, fill=True, color=color, alpha=alpha, **look)


def hide_y_axis(ax: Axes) -> None:
    """Remove the upright axis, where heights are only to be compared."""
    ax.set_yticks([])
    ax.spines["left"].set_visible(False)


def plain_log_ticks(ax: Axes, axis: str, ticks: Sequence[float]) -> None:
    """Mark the logarithmic "x" or "y" axis at these values alone, written out as in 0.01 and 1,000."""
    {"x": ax.xaxis, "y": ax.yaxis}[axis].set_ticks(ticks, [f"{tick:,g}" for tick in ticks])
    ax.minorticks_off()
