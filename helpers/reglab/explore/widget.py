"""The kernel's end of the viewer: it draws the pictures that templates/viewer.js asks for.

It draws one picture at each turn of the kernel's event loop. So a cell waits for one picture at most, and a newer
request replaces whatever is left of an older one.
"""

import asyncio
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from time import monotonic, thread_time
from typing import Any

import numpy as np
from anywidget import AnyWidget
from traitlets import Unicode

from reglab.explore.controls import Control, setting_at
from reglab.explore.markup import source
from reglab.explore.pictures import changed_pixels, png
from reglab.explore.scene import Scene
from reglab.explore.student import CannotDraw, fingerprint
from reglab.explore.style import PAGE_DPI, SHARP_DPI

# Seconds. The pause between pictures lets a waiting message be read, and the one after a cell lets its output go
# and the next cell come. Slow pictures are drawn only when they are needed.
PAUSE = 0.003
PAUSE_AFTER_CELL = 0.25
SLOW = 0.08


@dataclass(frozen=True)
class Request:
    """What one viewer still lacks, most urgent first, and which of those its reader is waiting for."""

    keys: list[str]
    needed: list[str]
    dpi: int


class FigureWidget(AnyWidget):
    """One explorable in one cell."""

    _esm = source("viewer.js", "notebook.js")
    _css = source("picture.css", "viewer.css", "notebook.css")
    html = Unicode().tag(sync=True)
    outdated = Unicode().tag(sync=True)
    """Why the pictures are no longer true, once a function that they were made from has changed."""

    def __init__(self, scene: Scene, controls: Mapping[str, Control], html: str) -> None:
        super().__init__(html=html)
        self._scene, self._controls = scene, controls
        self._requests: dict[str, Request] = {}
        self._first: dict[int, np.ndarray] = {}
        self._seconds = deque([0.0], maxlen=3)
        self._is_drawing = False
        self.paused_until = 0.0
        self.note_functions()
        self.on_msg(self._take_request)

    def note_functions(self) -> None:
        """Remember the student's functions as they now stand."""
        self._fingerprints = {name: fingerprint(function) for name, function in self._scene.functions.items()}

    def check_functions(self) -> None:
        """Withdraw the pictures if a function has changed since it was noted."""
        before = self._fingerprints
        self.note_functions()
        if changed := " and ".join(name for name in before if before[name] != self._fingerprints[name]):
            self.outdated = f"Your {changed}, or something that it uses, has changed. Run this cell again to redraw."
            self._requests.clear()

    def close(self) -> None:
        """Stop drawing, and free the widget and its layout, which is a widget too."""
        if self.comm:
            self._requests.clear()
            self.layout.close()
        super().close()

    def _take_request(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        earlier = self._requests.pop(message["viewer"], None)
        # Any other key has been sent already, and is on its way.
        unsent = {*message["fresh"], *(earlier.keys if earlier else [])}
        if (keys := [key for key in message["keys"] if key in unsent]) and not self.outdated:
            dpi = SHARP_DPI if message["sharp"] else PAGE_DPI
            self._requests[message["viewer"]] = Request(keys, message["needed"], dpi)
            self._draw_soon()

    def _draw_soon(self) -> None:
        if not self._is_drawing:
            self._is_drawing = True
            asyncio.get_running_loop().call_later(max(PAUSE, self.paused_until - monotonic()), self._draw_next)

    def _draw_next(self) -> None:
        self._is_drawing = False
        if monotonic() < self.paused_until:
            self._draw_soon()
            return
        for viewer, request in reversed(self._requests.items()):
            if request.keys and (request.keys[0] in request.needed or min(self._seconds) < SLOW):
                key, began = request.keys.pop(0), thread_time()
                content, buffers = self._picture(key, request.dpi)
                self._seconds.append(thread_time() - began)
                self.send({"viewer": viewer, "key": key, **content}, buffers)
                self._draw_soon()
                return

    def _picture(self, key: str, dpi: int) -> tuple[dict[str, Any], list[bytes]]:
        try:
            if dpi not in self._first:
                start = {name: control.start for name, control in self._controls.items()}
                self._first[dpi] = self._scene.draw(start, dpi)[0].copy()
            if key == "first":
                return {}, [png(self._first[dpi])]
            pixels, caption = self._scene.draw(setting_at(self._controls, key), dpi)
        except CannotDraw as problem:
            return {"note": str(problem)}, []
        patch, x, y = changed_pixels(pixels, self._first[dpi])
        return {"x": x, "y": y, "caption": caption}, [png(patch)]


# By figure and cell, so that running a cell again frees what it made last time.
_open_widgets: dict[tuple[str, str | None], FigureWidget] = {}


def open_widget(shell: Any, name: str, scene: Scene, controls: Mapping[str, Control], html: str) -> FigureWidget:
    """A widget for this figure, in place of any that the running cell made for it before."""
    if not _open_widgets:
        shell.events.register("pre_run_cell", _before_cell)
        shell.events.register("post_run_cell", _after_cell)
    place = (name, shell.kernel.get_parent().get("metadata", {}).get("cellId"))
    if place in _open_widgets:
        _open_widgets[place].close()
    _open_widgets[place] = FigureWidget(scene, controls, html)
    return _open_widgets[place]


def _before_cell(_info: object) -> None:
    for widget in _open_widgets.values():
        widget.note_functions()


def _after_cell(_result: object) -> None:
    for widget in _open_widgets.values():
        widget.check_functions()
        widget.paused_until = monotonic() + PAUSE_AFTER_CELL
