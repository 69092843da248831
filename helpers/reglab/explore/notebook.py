"""Putting a figure in a notebook: always a still picture, and above it the viewer where there is a kernel.

The viewer carries the style rule that hides the still picture. So whenever it is absent (in an export, or in a
notebook opened again without its kernel) the picture shows.
"""

import os
from base64 import b64encode
from collections.abc import Mapping
from uuid import uuid4

from IPython import get_ipython
from IPython.display import display

from reglab.explore.controls import Control
from reglab.explore.markup import html
from reglab.explore.pictures import png
from reglab.explore.scene import Scene
from reglab.explore.style import PAGE_DPI, SHARP_DPI

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def show_notice(message: str) -> None:
    """Show a note in place of a figure."""
    display({"text/html": html("notice", message), "text/plain": message}, raw=True)


def show(name: str, scene: Scene, controls: Mapping[str, Control]) -> None:
    """Show a figure at its starting values."""
    pixels, description = scene.draw({key: control.start for key, control in controls.items()})
    address = f"data:image/png;base64,{b64encode(png(pixels)).decode()}"
    picture = address, description, len(pixels) * PAGE_DPI // SHARP_DPI
    shell, twin = get_ipython(), ""
    if controls and hasattr(shell, "kernel") and "NBGRADER_EXECUTION" not in os.environ:
        from reglab.explore.widget import open_widget  # The widget libraries are slow to load.

        twin = f"reglab-{uuid4().hex}"
        widget = open_widget(shell, name, scene, controls, html("viewer", twin, controls.values(), *picture))
        view = {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}
        display({WIDGET_VIEW: view, "text/plain": ""}, raw=True)
    display({"text/html": html("still", *picture, bool(controls), twin), "text/plain": description}, raw=True)
