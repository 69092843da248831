"""One look for every figure. A role has a colour and also a shape, so nothing rests on colour alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike

from reglab.explore.colours import DATA, ERROR, FIT, GUIDE, INK, OTHER, TRUTH


class Look(dict[str, Any]):
    """Keywords for `ax.plot`: `ax.plot(x, y, **POINTS)`, or `**POINTS.but(markersize=3)`."""

    def but(self, **changes: Any) -> "Look":
        """The same look with these keywords changed."""
        return Look(self, **changes)


POINTS = Look(color=DATA, linestyle="", marker="o", markersize=5.5, markeredgecolor="white", zorder=3)
CLOUD = Look(color=DATA, linestyle="", marker="o", markersize=3, markeredgewidth=0, alpha=0.35)
FIT_LINE = Look(color=FIT, linewidth=2.2)
TRUTH_LINE = Look(color=TRUTH, linewidth=1.8, linestyle=(0, (5, 2.5)))
OTHER_LINE = Look(color=OTHER, linewidth=1.8, linestyle=(0, (1, 1.8)), dash_capstyle="round")
ERROR_LINE = Look(color=ERROR, linewidth=1.2)
GUIDE_LINE = Look(color=GUIDE, linewidth=0.8, zorder=1)
MARKER = Look(color=FIT, linestyle="", marker="D", markersize=7, markeredgecolor="white", zorder=4)

# An inch of figure is 100 pixels of page, drawn at twice that unless the screen could not show it.
PAGE_DPI = 100
SHARP_DPI = 200

_SETTINGS: dict[str, Any] = {
    "figure.figsize": (7.6, 3.5),
    "figure.dpi": SHARP_DPI,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.06,
    "figure.constrained_layout.w_pad": 0.08,
    "font.size": 9,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=[FIT, ERROR, TRUTH, OTHER, DATA]),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa1a9",
    "axes.labelcolor": INK,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e8eaed",
    "lines.markeredgewidth": 0.7,
    "lines.solid_capstyle": "round",
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    # The default, "best", searches the data at every draw and hops about.
    "legend.loc": "upper left",
    **{f"{axis}tick.color": "#9aa1a9" for axis in "xy"},
    **{f"{axis}tick.labelcolor": "#57606a" for axis in "xy"},
    **{f"{axis}tick.labelsize": 8.5 for axis in "xy"},
    **{f"{axis}tick.major.size": 3 for axis in "xy"},
}
_WITH_DEFAULTS = dict(matplotlib.rcParamsDefault) | dict(matplotlib.RcParams(_SETTINGS))
del _WITH_DEFAULTS["backend"]
# A kernel may answer widgets on another thread while it runs a cell, and the settings are global.
_one_at_a_time = RLock()


@contextmanager
def course_style() -> Iterator[None]:
    """Use the course's settings whatever the student's are, and put theirs back afterwards."""
    with _one_at_a_time, matplotlib.rc_context():
        # Validating all 300 settings would cost as much as drawing a frame.
        current = matplotlib.rcParams
        current.update({name: value for name, value in _WITH_DEFAULTS.items() if current[name] != value})
        yield


def label(
    ax: Axes,
    x: float,
    y: float,
    text: str,
    color: str = INK,
    offset: tuple[float, float] = (6, 0),
    **look: Any,
) -> Text:
    """Write `text` beside (x, y), `offset` points away and aligned away from it. `set_position` moves it."""
    right, up = offset
    beside = offset_copy(ax.transData, ax.get_figure(root=True), right, up, units="points")
    aligned = dict(
        ha="left" if right > 0 else "right" if right < 0 else "center",
        va="bottom" if up > 0 else "top" if up < 0 else "center",
    )
    return ax.text(x, y, text, color=color, transform=beside, **{"zorder": 5, **aligned, **look})


def sticks(x: ArrayLike, start: ArrayLike, end: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Upright segments as the data of one line, which draws fast: `line.set_data(*sticks(x, y, fitted))`."""
    x, start, end, gap = np.broadcast_arrays(x, start, end, np.nan)
    return np.column_stack([x, x, gap]).ravel(), np.column_stack([start, end, gap]).ravel()
