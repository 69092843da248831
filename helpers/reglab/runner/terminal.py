"""Printing text that may be a student's."""

import textwrap


def say(text: str, indent: int = 0) -> None:
    """Students' text may hold escape codes, which a terminal would obey."""
    shown = "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in text)
    print(textwrap.indent(shown, " " * indent))
