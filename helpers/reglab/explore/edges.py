"""Showing what is off the picture: arrowheads for points and lines, and a share for a distribution's tails."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from reglab.explore.colours import INK

# As a share of the axes. Anything less far out than this still shows.
SLACK = 0.004
LEAST_TAIL = 0.001
_SIDES = {"<": (0, 0), ">": (0, 1), "v": (1, 0), "^": (1, 1)}


class Arrowheads(Artist):
    """An arrowhead at the edge for each point or bar beyond it, and wherever a line crosses it."""

    zorder = 10

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.heads: list[Line2D] = []
        self._owner = figure
        self.set_in_layout(False)
        figure.add_artist(self)

    def place(self) -> bool:
        """Find the arrowheads for the figure as it stands, and say whether any stands for something wholly unseen."""
        self.heads, self.stale, is_hiding = [], True, False
        for ax in self._owner.axes:
            for places, is_joined, colour in _shapes(ax):
                outside = (np.abs(places - 0.5) > 0.5 + SLACK).any(axis=1)
                if not outside.any():
                    continue
                ends = _crossings(places) if is_joined else places[:0]
                if not len(ends):
                    is_hiding = True
                    ends = places[outside].clip(0, 1)
                    ends = ends[[0, -1]] if is_joined else ends
                self.heads += _heads(ax, ends, colour)
        return is_hiding

    def draw(self, renderer: Any) -> None:
        """Draw the arrowheads that `place` found."""
        for head in self.heads:
            head.draw(renderer)


def _shapes(ax: Axes) -> Iterator[tuple[np.ndarray, bool, Any]]:
    """Each line's, cloud's or bar's places from 0 to 1 across the axes, whether they are joined, and its colour."""
    ax.get_xlim()  # Settles automatic limits.
    to_axes = ax.transScale + ax.transLimits
    for line in ax.lines:
        if line.get_visible() and line.get_transform() is ax.transData:
            yield to_axes.transform(line.get_xydata()), line.get_linestyle() != "None", line.get_color()
    for bar in ax.patches:
        if isinstance(bar, Rectangle) and bar.get_data_transform() is ax.transData:
            top = bar.get_center()[0], bar.get_y() + bar.get_height()
            yield to_axes.transform([top]), False, bar.get_facecolor()[:3]


def _crossings(places: np.ndarray) -> np.ndarray:
    """Where the line through these places crosses the edge of the unit square."""
    start, end = places[:-1], places[1:]
    found = []
    for axis, edge in _SIDES.values():
        limit = edge + (SLACK if edge else -SLACK)
        crosses = (start[:, axis] - limit) * (end[:, axis] - limit) < 0
        a, b = start[crosses], end[crosses]
        at = a + (b - a) * ((limit - a[:, axis]) / (b - a)[:, axis])[:, None]
        found.append(at[np.abs(at[:, 1 - axis] - 0.5) <= 0.5 + SLACK].clip(0, 1))
    return np.concatenate(found)


def _heads(ax: Axes, places: np.ndarray, colour: Any) -> Iterator[Line2D]:
    for marker, (axis, edge) in _SIDES.items():
        if (here := places[:, axis] == edge).any():
            head = Line2D(*places[here].T, color=colour, linestyle="", marker=marker, markersize=6, mec="white")
            head.set(transform=ax.transAxes, figure=ax.figure)
            yield head
        places = places[~here]


def tails(ax: Axes, height: float = 0.2) -> Callable[..., None]:
    """A function of values, and perhaps their weights, that writes the share of them beyond each side of the axes."""
    left = ax.text(0.005, height, "", transform=ax.transAxes, color=INK, ha="left", zorder=5)
    right = ax.text(0.995, height, "", transform=ax.transAxes, color=INK, ha="right", zorder=5)

    def show(values: ArrayLike, weights: np.ndarray | list[float] | None = None) -> None:
        (low, high), values = ax.get_xlim(), np.asarray(values)
        for text, beyond, arrow in (left, np.less(values, low), "←"), (right, np.greater(values, high), "→"):
            share = np.average(beyond, weights=weights)
            text.set_text(f"{share:.{int(share < 0.1)}%} lie\nbeyond\n{arrow}" if share >= LEAST_TAIL else "")

    return show
