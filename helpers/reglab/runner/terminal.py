"""Print text that may be a student's."""

import re
import sys

CONTINUED = "  | "
PLAIN_SIGNS = {"✓": "+", "✗": "x", "◐": "~", "○": "o", "✎": "*", "▸": ">", "→": "->", "←": "<-", "−": "-"}


def say(text: str, indent: int = 0) -> None:
    """Print one message, in which nothing can command the terminal or pass for a message of its own."""
    body = text.lstrip("\n")
    # A long run of spaces could push the rest to the start of the terminal's next row.
    lines = [re.sub(" {24,}", " ", "".join(map(_printable, line))) for line in body.rstrip("\n").split("\n")]
    margin = " " * indent
    print("\n" * (body != text) + margin + f"\n{margin}{CONTINUED}".join(lines))


def _printable(letter: str) -> str:
    if not letter.isprintable():
        return "?"
    try:
        letter.encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        return PLAIN_SIGNS.get(letter) or letter.encode("ascii", "backslashreplace").decode()
    return letter
