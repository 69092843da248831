"""Whether anyone is looking. The grader turns off everything that only shows a card or a figure."""

import functools
from collections.abc import Callable
from typing import ParamSpec

Arguments = ParamSpec("Arguments")

_silenced = False


def silence() -> None:
    """Make every function that is marked `only_shows` do nothing, for the rest of this process."""
    global _silenced
    _silenced = True


def is_silenced() -> bool:
    """Whether `silence` has been called."""
    return _silenced


def only_shows(function: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Mark a function whose whole purpose is to put something on the screen."""

    @functools.wraps(function)
    def unless_silenced(*arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        if not _silenced:
            function(*arguments, **options)

    return unless_silenced
