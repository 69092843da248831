"""The picture in a problem. It is drawn in black, so that it prints, and carried in the prompt itself."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache


@dataclass(frozen=True)
class Plot:
    """Points, or a curve through them, with a description that is enough to answer from."""

    x: Sequence[float]
    y: Sequence[float]
    x_label: str
    y_label: str
    description: str
    curve: bool = False
    zero_line: bool = False
    grid: tuple[Sequence[float], Sequence[float]] | None = None
    """Where to rule grid lines on each axis, if values are to be read off."""

    def markdown(self) -> str:
        """The picture as a Markdown image that needs no file."""
        grid = self.grid and (tuple(self.grid[0]), tuple(self.grid[1]))
        picture = _png(replace(self, x=tuple(self.x), y=tuple(self.y), grid=grid, description=""))
        description = self.description.replace("[", "(").replace("]", ")")
        return f"![{description}](data:image/png;base64,{base64.b64encode(picture).decode()})"


# An assignment's pool of draws comes upon the same picture many times.
@lru_cache(maxsize=256)
def _png(plot: Plot) -> bytes:
    # Matplotlib is slow to load, and most problems have no picture.
    from matplotlib.figure import Figure

    from reglab.explore.colours import INK
    from reglab.explore.style import GUIDE_LINE, POINTS, course_style

    with course_style():
        # Turning the layout off later would leave a placeholder, for which the figure is drawn twice.
        figure = Figure(figsize=(4.4, 2.5), dpi=120, layout="none")  # type: ignore[arg-type]
        ax = figure.add_axes((0.14, 0.18, 0.83, 0.79), xlabel=plot.x_label, ylabel=plot.y_label)
        ax.plot(plot.x, plot.y, **({"color": INK} if plot.curve else POINTS.but(color=INK, markersize=5)))
        if plot.zero_line:
            ax.axhline(0, **GUIDE_LINE)
        if plot.grid:
            ax.set(xticks=plot.grid[0], yticks=plot.grid[1])
            ax.grid(color="#c9ced4", linewidth=0.6)
        else:
            ax.locator_params(nbins=5)
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=120, metadata={"Software": None})
    return picture.getvalue()
