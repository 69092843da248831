"""A notebook as pages to print: a quiz with room to work, and its key."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader

from reglab.authoring.compose import HOW_TO
from reglab.authoring.own_numbers import ASK_FOR_ID
from reglab.checking.key import Key
from reglab.checking.kinds import kind_of
from reglab.checking.prose import prose
from reglab.runner.cells import check_id

MOST_ROWS = 40
# Millimetres of room for working.
ROOM = {"choice": 8, "groups": 14, "proof": 10, "reasons": 10, "number": 38, "written": 62, "derivation": 75}
ROOM_FOR_CODE, ROOM_FOR_A_PART = 48, 19
_templates = Environment(loader=PackageLoader("reglab.authoring"), autoescape=True, trim_blocks=True)
_templates.filters.update(prose=prose, number="{:g}".format)


@dataclass(frozen=True)
class Question:
    key: Key
    prompt: str
    code: str
    """The start of a function to complete."""
    room: int
    solution: str


def paper_pages(
    notebook: dict[str, Any], keys: list[Key], prompts: Mapping[str, str], data: Mapping[str, bytes], version: int
) -> tuple[bytes, bytes]:
    """The quiz and its key, each a page that needs nothing else."""
    top, *rest = notebook["cells"]
    title, _, intro = top["source"].removeprefix("# ").partition("\n")
    intro = re.sub(r"^\*\*.*points?\.\*\*$", "", intro.replace(HOW_TO, ""), flags=re.MULTILINE)
    items = list(_items(rest, {key.name: key for key in keys}, prompts))
    shown = {"title": title, "version": version, "total": sum(key.points for key in keys)}
    quiz = _templates.get_template("paper.html").render(**shown, intro=intro, items=items, tables=_tables(data, items))
    questions = [item for item in items if isinstance(item, Question)]
    return quiz.encode(), _templates.get_template("paper.html").render(**shown, items=questions, is_key=True).encode()


def _items(
    cells: list[dict[str, Any]], keys: Mapping[str, Key], prompts: Mapping[str, str]
) -> Iterator[Question | str]:
    """Questions, and the Markdown between them. What only a screen can do is left out."""
    by_id, skipped = {cell["id"]: cell for cell in cells}, {*keys, *map(check_id, keys)}
    for cell in (cell for cell in cells if cell["id"] not in skipped):
        source = cell["source"]
        if key := keys.get(cell["id"].removesuffix("-prompt")):
            is_function = kind_of(key).is_function
            code = re.sub(r"\n *raise NotImplementedError.*", "", by_id[key.name]["source"]) if is_function else ""
            room = ROOM_FOR_CODE if is_function else ROOM.get(key.task.kind, ROOM_FOR_A_PART * len(key.parts))
            prompt = re.sub(r",\s+as\s+a\s+set\s+such\s+as\s+`[^`]*`", "", prompts[key.name])
            # A derivation's solution has its chain typeset, and then again as it would be typed.
            typed = r"(?s)```python\n.*?```"
            solution = re.sub(typed, "", key.solution) if key.task.kind == "derivation" else key.solution
            yield Question(key, prompt, code, room, solution)
        elif cell["cell_type"] == "markdown":
            if source != ASK_FOR_ID and not re.fullmatch(r"## .*|---\n\n.*", source):
                yield re.sub(r"<details>.*?</details>", "", source, flags=re.DOTALL)
        elif not re.search(
            r"reglab|student_id|explore\.|once_written|progress\(|^\w+ = data\.\w+\(\)(\n\w+)?\Z", source
        ):
            yield f"```\n{source}\n```"


def _tables(data: Mapping[str, bytes], items: list[Question | str]) -> dict[str, list[list[str]]]:
    """The small data sets that a question names, since a quiz has no computer to look them up on."""
    asked = " ".join(item.prompt for item in items if isinstance(item, Question))
    words = set(re.findall(r"`(\w+)\.", asked))
    named = {name: content for name, content in data.items() if words & set(re.findall(r"[a-z0-9]+", name.lower()))}
    tables = {name: list(csv.reader(io.StringIO(content.decode(errors="replace")))) for name, content in named.items()}
    return {name.rpartition("/")[2]: rows for name, rows in tables.items() if len(rows) <= MOST_ROWS + 1}
