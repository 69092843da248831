"""The two decorators that turn a drawing function into a figure of the course. See docs/explorables.md."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from reglab.explore.controls import Choice, Control, Slider, Steps, Toggle
from reglab.explore.notebook import show, show_notice
from reglab.explore.painter import Painter
from reglab.explore.student import AGAIN, CannotDraw, student_result
from reglab.explore.style import SHARP_DPI, course_style

__all__ = ["Choice", "Figure", "Slider", "Steps", "Toggle", "Update", "explorable", "still", "student_result"]

_HYPHEN_AS_MINUS = re.compile(r"(?<![\w)])-(?=\d)")

Update = Callable[..., str]
"""Takes each control's value by name, moves the artists, and describes the picture in plain text."""


class Scene:
    """One figure, built once and then set to any values of its controls."""

    def __init__(self, build: Callable[..., Update], *arguments: Any, **keywords: Any) -> None:
        given = (*arguments, *keywords.values())
        self._functions = [getattr(f, "__name__", "function") for f in given if callable(f)]
        with self._drawing():
            self.figure = Figure()
            self.update = build(self.figure, *arguments, **keywords)
            self.painter = Painter(self.figure)

    def draw(self, values: Mapping[str, Any], dpi: int = SHARP_DPI) -> tuple[np.ndarray, str]:
        """The pixels and the description at these values."""
        with self._drawing():
            self.figure.set_dpi(dpi)
            description = self.update(**values)
            return self.painter.paint(), _HYPHEN_AS_MINUS.sub("−", description)

    @contextmanager
    def _drawing(self) -> Iterator[None]:
        try:
            with course_style():
                yield
        except (ArithmeticError, ValueError) as error:
            # Well-formed numbers can still be impossible ones, such as a negative variance.
            if not self._functions:
                raise
            raise CannotDraw(
                f"This picture could not be drawn from the results of your {' and '.join(self._functions)} "
                f"({error}). Look at what its check says, put that right, {AGAIN}"
            ) from error


class Explorable:
    """What a lesson calls. A still figure is one with no controls."""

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
        return Scene(self.build, *arguments, **keywords)

    def __call__(self, *arguments: Any, **keywords: Any) -> None:
        try:
            with np.errstate(all="ignore"):
                show(self.__name__, self.scene(*arguments, **keywords).draw, self.controls)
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
