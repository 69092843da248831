"""The notebook as students received it, against which their changes are seen."""

import re
from collections.abc import Iterable

from reglab.checking.key import Key
from reglab.runner.cells import digest, is_display_only
from reglab.runner.course_text import course_fingerprints, fingerprint, fingerprints
from reglab.runner.notebook_file import Cell, Notebook

# No cell of a lesson comes near these, so a longer one is the student's without a closer look.
LONGEST_CELL, MOST_LINES = 30_000, 400
# A shorter line, such as `$$`, may well be the student's too.
SHORTEST_OWN_LINE = 12
HEADING = re.compile(r"#{1,6} Exercise (\d{1,3})\. (.{1,200})")
# An assignment has its own numbering and points, so these lines of a prompt are known by their form.
_NUMBERED = re.compile(
    r"### Exercise \d+\. [^\n]{1,90}|\*(Stretch exercise, )?[\d.]+ points?(, marked by a person\. [^*]{1,200})?\.\*"
)


class BlankNotebook:
    """The notebook as students received it."""

    def __init__(self, notebook: Notebook, keys: list[Key], earlier_prose: Iterable[str] = ()) -> None:
        self.notebook = notebook
        self.by_tag = {cell.tag: cell for cell in notebook.cells}
        self.titles = {key.title.casefold(): key.name for key in keys}
        code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        self.set_up = code[0] if code else ""
        self.shows_only = {source for source in code if "check(" not in source and is_display_only(source)}
        self._sources = {cell.source for cell in notebook.cells}
        self._fingerprints = {*fingerprints(notebook.cells), *earlier_prose}

    def is_unchanged(self, cell: Cell) -> bool:
        """Whether the course wrote all of this cell, in this notebook or in another lesson or release."""
        source = cell.source
        if source in self._sources or not source.strip():
            return True
        if len(source) > LONGEST_CELL:
            return False
        if cell.tag == digest(source) or self._knows(source):
            return True
        return cell.cell_type != "code" and not self.added_to(source)

    def added_to(self, prose: str) -> str:
        """What is left of a Markdown cell when the course's own lines are taken out."""
        lines = prose.split("\n", MOST_LINES)
        paragraphs: list[list[tuple[str, bool]]] = [[]]
        for number, line in enumerate(lines):
            if not line.strip():
                paragraphs.append([])
                continue
            numbered = (number == 0 or line.startswith("*")) and _NUMBERED.fullmatch(line)
            paragraphs[-1].append((line, len(line) <= LONGEST_CELL and bool(numbered or self._knows(line))))
        added = (
            "\n".join(line for line, known in paragraph if not known or len(line) < SHORTEST_OWN_LINE)
            for paragraph in paragraphs
            if not all(known for _, known in paragraph)
        )
        return "\n\n".join(added).strip()

    def _knows(self, text: str) -> bool:
        found = fingerprint(text)
        return found in self._fingerprints or found in course_fingerprints()
