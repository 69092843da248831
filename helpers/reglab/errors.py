"""The one exception that commands report without a traceback."""

import difflib
from collections.abc import Iterable


class Refusal(Exception):
    """Something the user can put right. The message names the cause and what to do."""


def nearest(name: str, names: Iterable[str]) -> str:
    """A sentence that offers the name most like a misspelt one, to add to a message. Empty if none is close."""
    similar = difflib.get_close_matches(name.lower(), list(names), 1)
    return f" Did you mean {similar[0]!r}?" if similar else ""
