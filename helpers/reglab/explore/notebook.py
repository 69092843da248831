"""Putting a figure in a notebook: always a still picture, and above it the live widgets where they can run.

The live widgets carry the style rule that hides the still picture. So whenever they are absent (in an export,
or in a notebook opened again without its kernel) the picture shows.
"""

import os
from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import Any
from uuid import uuid4

import numpy as np
from IPython import get_ipython
from IPython.display import display
from jinja2 import Environment, PackageLoader

from reglab.explore.controls import Control
from reglab.explore.painter import png
from reglab.explore.student import CannotDraw
from reglab.explore.style import PAGE_DPI, SHARP_DPI

Draw = Callable[[Mapping[str, Any], int], tuple[np.ndarray, str]]

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_templates = Environment(loader=PackageLoader("reglab.explore"), autoescape=True, auto_reload=False)

# By figure and cell, so that running a cell again frees what it made last time.
_open_widgets: dict[tuple[str, str | None], list[Any]] = {}


def _html(macro: str, *arguments: Any) -> str:
    return str(getattr(_templates.get_template("figure.html").module, macro)(*arguments))


def _address(pixels: np.ndarray) -> bytes:
    # Chromium shows a data URL some milliseconds sooner than the blob that raw bytes would become.
    return b"data:image/png;base64," + b64encode(png(pixels))


def show_notice(message: str) -> None:
    display({"text/html": _html("notice", message), "text/plain": message}, raw=True)


def show(name: str, draw: Draw, controls: Mapping[str, Control]) -> None:
    pixels, description = draw({key: control.start for key, control in controls.items()}, SHARP_DPI)
    picture = _address(pixels)
    kernel = getattr(get_ipython(), "kernel", None)
    twin = None
    if controls and kernel and "NBGRADER_EXECUTION" not in os.environ:
        twin = f"reglab-{uuid4().hex}"
        place = (name, kernel.get_parent().get("metadata", {}).get("cellId"))
        for widget in _open_widgets.pop(place, []):
            widget.close()
        panel = live_panel(draw, controls, picture, description, twin)
        _open_widgets[place] = _with_dependants(panel)
        display({WIDGET_VIEW: panel._repr_mimebundle_()[WIDGET_VIEW], "text/plain": ""}, raw=True)
    page = _html("still", picture.decode(), description, bool(controls), twin)
    display({"text/html": page, "text/plain": description}, raw=True)


def live_panel(draw: Draw, controls: Mapping[str, Control], picture: bytes, description: str, twin: str) -> Any:
    """The controls, the picture and the caption, wired together."""
    from ipywidgets import HTML, Checkbox, Image, VBox

    inputs = {name: control.widget() for name, control in controls.items()}
    image = Image(value=picture, format="url")
    caption = HTML(_html("caption", description)).add_class("reglab-description")

    # Hidden, and ticked by the page if its screen has no use for the finer picture.
    plain_screen = Checkbox().add_class("reglab-plain-screen")

    def redraw(_change: object) -> None:
        values = {name: widget.value for name, widget in inputs.items()}
        try:
            with np.errstate(all="ignore"):
                pixels, description = draw(values, PAGE_DPI if plain_screen.value else SHARP_DPI)
        except CannotDraw as problem:
            image.add_class("reglab-outdated")
            caption.value = _html("notice", str(problem))
        else:
            image.value = _address(pixels)
            image.remove_class("reglab-outdated")
            caption.value = _html("caption", description)

    for name, widget in inputs.items():
        widget.description = controls[name].label
        widget.add_class("reglab-control").observe(redraw, "value")
    rules = HTML(_html("live_rules", twin)).add_class("reglab-rules")
    return VBox([rules, *inputs.values(), plain_screen, image, caption]).add_class("reglab-live")


def _with_dependants(panel: Any) -> list[Any]:
    # A widget's layout and style are widgets too, and closing it leaves them open.
    widgets = [panel, *panel.children]
    return [*widgets, *(w.layout for w in widgets), *(w.style for w in widgets if w.has_trait("style"))]
