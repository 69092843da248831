"""Know the course's own words in a notebook that has lost its cell ids, or is of another lesson or release.

released_text.txt holds a fingerprint of each line of prose, and each code cell, that has been released.
Add a release's to it with `python -m reglab.runner.course_text notebooks/*.ipynb`.
"""

import functools
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from reglab.files import course_root
from reglab.runner.cells import digest
from reglab.runner.notebook_file import Cell, read_notebook

RELEASED = Path(__file__).with_name("released_text.txt")
_LESSON_LINK = re.compile(r"\[([^][]*+)\]\([\w-]++\.ipynb[^()]*+\)")


def fingerprint(text: str) -> str:
    """A short hash of some text, whatever its spacing, and with or without the links that a handout drops."""
    return digest(" ".join(_LESSON_LINK.sub(r"\1", text).split()))


def fingerprints(cells: Iterable[Cell]) -> set[str]:
    """The fingerprint of each code cell, and of each line of the other cells."""
    pieces = ([cell.source] if cell.cell_type == "code" else cell.source.split("\n") for cell in cells)
    return {fingerprint(piece) for group in pieces for piece in group}


@functools.cache
def course_fingerprints() -> set[str]:
    """The fingerprints of every lesson, as it is installed and as it was ever released."""
    return _with_released((course_root() / "notebooks").glob("*.ipynb"))


def _with_released(notebooks: Iterable[Path]) -> set[str]:
    cells = (cell for path in notebooks for cell in read_notebook(path.read_bytes()).cells)
    return {*RELEASED.read_text("ascii").split(), *fingerprints(cells)}


if __name__ == "__main__":
    RELEASED.write_text("\n".join(sorted(_with_released(map(Path, sys.argv[1:])))) + "\n", "ascii")
