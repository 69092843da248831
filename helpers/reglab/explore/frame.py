"""The two decorators that turn a drawing function into a figure of the course. See docs/explorables.md."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from matplotlib.figure import Figure

from reglab.explore.controls import Choice, Control, Slider, Steps, Toggle
from reglab.explore.notebook import show, show_notice
from reglab.explore.scene import Scene, Update
from reglab.explore.student import CannotDraw, student_result

__all__ = ["Choice", "Figure", "Slider", "Steps", "Toggle", "Update", "explorable", "still", "student_result"]


class Explorable:
    """A figure that a lesson can call, with its controls if it has any."""

    def __init__(self, build: Callable[..., Update], controls: Mapping[str, Control]) -> None:
        for name, control in controls.items():
            if control.start not in control.values:
                raise ValueError(f"{build.__name__}: {name} cannot start at {control.start!r}, off its scale.")
        self.build = build
        self.controls = controls
        self.start = {name: control.start for name, control in controls.items()}
        self.__name__ = build.__name__
        self.__doc__ = build.__doc__
        _figure, *parameters = inspect.signature(build).parameters.values()
        self.__signature__ = inspect.Signature(parameters)

    def __repr__(self) -> str:
        return f"<Add brackets to draw this figure: explore.{self.__name__}(...)>"

    def scene(self, *arguments: Any, **keywords: Any) -> Scene:
        """Build the figure, ready to be drawn."""
        return Scene(self.build, *arguments, **keywords)

    def __call__(self, *arguments: Any, **keywords: Any) -> None:
        try:
            show(self.__name__, self.scene(*arguments, **keywords), self.controls)
        except CannotDraw as problem:
            show_notice(str(problem))


def explorable(**controls: Control) -> Callable[[Callable[..., Update]], Explorable]:
    """Decorate `build(figure, ...)`, which draws what stays put and returns an `Update` for the rest."""
    return lambda build: Explorable(build, controls)


def still(description: str) -> Callable[[Callable[..., None]], Explorable]:
    """Decorate `draw(figure, ...)`. The description is the picture's caption and its alternative text."""

    def decorate(draw: Callable[..., None]) -> Explorable:
        @wraps(draw)
        def build(figure: Figure, *arguments: Any, **keywords: Any) -> Update:
            draw(figure, *arguments, **keywords)
            return lambda: description

        return Explorable(build, {})

    return decorate
