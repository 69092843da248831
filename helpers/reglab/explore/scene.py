"""A figure that has been built, and can be drawn at any values of its controls."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, get_origin

import numpy as np
from matplotlib.figure import Figure

from reglab.explore.edges import Arrowheads
from reglab.explore.painter import Painter
from reglab.explore.student import AGAIN, CannotDraw
from reglab.explore.style import SHARP_DPI, course_style

_HYPHEN_AS_MINUS = re.compile(r"(?<![\w)])-(?=\d)")
_NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b")
OFF_THE_PICTURE = " Arrowheads at the edge point to what is off the picture."

Update = Callable[..., str]
"""Takes each control's value by name, moves the artists, and describes the picture in plain text."""


class Scene:
    """One figure, built once. `functions` holds the student's functions that it was given, by name."""

    def __init__(self, build: Callable[..., Update], *arguments: Any, **keywords: Any) -> None:
        self.functions = _student_functions(build, arguments, keywords)
        with self._drawing():
            self.figure = Figure()
            self.update = build(self.figure, *arguments, **keywords)
            self.arrowheads = Arrowheads(self.figure)
            self.painter = Painter(self.figure)

    def draw(self, values: Mapping[str, Any], dpi: int = SHARP_DPI) -> tuple[np.ndarray, str]:
        """The pixels and the description at these values."""
        with self._drawing():
            self.figure.set_dpi(dpi)
            description = self.update(**values)
            if _NOT_A_NUMBER.search(description):
                raise ValueError("they lead to NaN or infinity")
            if self.arrowheads.place():
                description += OFF_THE_PICTURE
            return self.painter.paint(), _HYPHEN_AS_MINUS.sub("−", description)

    @contextmanager
    def _drawing(self) -> Iterator[None]:
        try:
            with course_style(), np.errstate(all="ignore"):
                yield
        except Exception as error:
            # Well-formed numbers can still be impossible ones, such as a negative variance.
            if isinstance(error, CannotDraw) or not self.functions:
                raise
            raise CannotDraw(
                f"This picture could not be drawn from the results of your {' and '.join(self.functions)} "
                f"({str(error)[:200]}). Look at what its check says, put that right, {AGAIN}"
            ) from error


def _student_functions(build: Callable[..., Update], arguments: tuple, keywords: dict[str, Any]) -> dict[str, Any]:
    signature, functions = inspect.signature(build), {}
    for name, value in signature.bind(None, *arguments, **keywords).arguments.items():
        if callable(value):
            functions[getattr(value, "__name__", name)] = value
        elif get_origin(signature.parameters[name].annotation) is Callable:
            raise CannotDraw(f"This picture uses your {name}, which is not a function. Write it with def, {AGAIN}")
    return functions
