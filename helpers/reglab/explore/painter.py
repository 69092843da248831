"""Repainting a figure by drawing only the artists that move.

Matplotlib marks an artist as stale when it is changed, so nobody has to say which ones move. One full draw
is cut at each moving artist into layers of pixels; a later frame is those layers with the moving artists
drawn between them, in the same order as a full draw.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, FigureBase
from matplotlib.legend import Legend
from matplotlib.text import Annotation


class Painter:
    """Repaints one figure from its layers, and counts in `full_draws` the times that they had to be made."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.full_draws = 0
        self._canvas = FigureCanvasAgg(figure)
        self._moving: set[Artist] = set()
        self._steps: list[Callable[[], object]] = []
        self._setting: list[Any] = []
        self.settle()

    def paint(self) -> np.ndarray:
        """The figure as it now stands, as RGBA pixels that the next call overwrites."""
        changed = {part for part in _parts(self.figure) if self._has_changed(part)}
        if not changed <= self._moving or self._setting != _setting(self.figure):
            self._moving = (self._moving | changed) & set(_parts(self.figure))
            self._make_layers()
        for step in self._steps:
            step()
        self.settle()
        return np.asarray(self._canvas.buffer_rgba())

    def settle(self) -> None:
        """Take every artist as drawn, so that only later changes count as movement."""
        self._seen: dict[Artist, list[Any]] = {}
        for part in _parts(self.figure):
            part.stale = False
            self._seen[part] = _unannounced(part)

    def _has_changed(self, part: Artist) -> bool:
        return part.stale or self._seen.get(part) != _unannounced(part)

    def _make_layers(self) -> None:
        if not self.full_draws:
            # Lay out once: axes that shifted under a slider would be hard to follow.
            self.figure.draw_without_rendering()
            self.figure.set_layout_engine("none")
        self.full_draws += 1
        self._steps = []
        for artist in self._moving:
            vars(artist)["draw"] = partial(self._leave_gap_for, artist)
        try:
            self._canvas.draw()
        finally:
            for artist in self._moving:
                del vars(artist)["draw"]
        self._cut_layer()
        self._setting = _setting(self.figure)

    def _leave_gap_for(self, artist: Artist, renderer: Any) -> None:
        self._cut_layer()
        self._steps.append(partial(type(artist).draw, artist, renderer))

    def _cut_layer(self) -> None:
        """Keep what has been drawn since the last cut, and wipe the canvas."""
        pixels = np.asarray(self._canvas.buffer_rgba()).reshape(-1, 4)
        if not self._steps:
            self._steps.append(partial(np.copyto, pixels, pixels.copy()))
        elif (inked := np.flatnonzero(pixels[:, 3] > 0)).size:
            self._steps.append(_overlay(pixels, inked))
        pixels.fill(0)


def _overlay(pixels: np.ndarray, inked: np.ndarray) -> Callable[[], None]:
    """A step that lays the present colours of the `inked` pixels over whatever is there by then."""
    words = pixels.view(np.uint32).ravel()
    colour = pixels[inked].astype(np.uint16)
    alpha = colour[:, 3:].repeat(4, axis=1)
    colour[:, 3] = 255
    ink, through = (colour * alpha + 127).ravel(), (255 - alpha).ravel()

    def step() -> None:
        words[inked] = ((ink + words[inked].view(np.uint8) * through) // 255).astype(np.uint8).view(np.uint32)

    return step


def _family(artist: Artist) -> Iterator[Artist]:
    for child in artist.get_children():
        yield child
        if isinstance(child, Axes | FigureBase):
            yield from _family(child)


def _parts(figure: Figure) -> Iterator[Artist]:
    """Everything that can be redrawn alone."""
    return (part for part in _family(figure) if not isinstance(part, Axes | Axis | FigureBase))


def _unannounced(part: Artist) -> list[Any]:
    """What can change in an artist without making it stale."""
    if isinstance(part, Annotation):
        return list(part.xy)
    if isinstance(part, Legend):
        return [text.get_text() for text in part.get_texts()]
    return []


def _setting(figure: Figure) -> list[Any]:
    """What the layers depend on besides their own artists. If any of it changes they are made again."""
    setting: list[Any] = [figure.dpi]
    for part in _family(figure):
        setting.append((part, part.zorder))
        if isinstance(part, Axes):
            setting.append((part.viewLim.bounds, part.get_visible(), part.axison))
        elif isinstance(part, Axis):
            setting.append((part.get_label_text(), part.get_major_locator(), part.get_major_formatter()))
    return setting
