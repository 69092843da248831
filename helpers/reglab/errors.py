"""The one exception that commands report without a traceback, and help with its messages."""

import difflib
import traceback
from collections.abc import Iterable
from pathlib import Path


class Refusal(Exception):
    """Something the user can put right. The message names the cause and what to do."""


def nearest(name: str, names: Iterable[str]) -> str:
    """A sentence that offers the name most like a misspelt one, to add to a message. Empty if none is close."""
    similar = difflib.get_close_matches(name.lower(), list(names), 1)
    return f" Did you mean {similar[0]!r}?" if similar else ""


def error_line(error: Exception, path: Path) -> int:
    """The last line of this file that the error passed through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    return (lines[-1] if lines else getattr(error, "lineno", 1)) or 1
