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
from reglab.authoring.paper_figures import Picture, pictures
from reglab.checking.key import Key
from reglab.checking.kinds import kind_of
from reglab.checking.prose import prose
from reglab.runner.cells import check_id

MOST_ROWS = 40
# Millimetres of room for working.
ROOM = {"choice": 8, "groups": 14, "proof": 10, "reasons": 10, "number": 38, "written": 62, "derivation": 75}
ROOM_FOR_CODE, ROOM_FOR_A_PART = 48, 19
_ONLY_FOR_A_SCREEN = re.compile(r"reglab|student_id|explore\.|once_written|progress\(|^\w+ = data\.\w+\(\)(\n\w+)?\Z")
_templates = Environment(loader=PackageLoader("reglab.authoring"), autoescape=True, trim_blocks=True)
_templates.filters.update(prose=prose, number="{:g}".format)


@dataclass(frozen=True)
class Question:
    """One exercise as it is printed."""

    key: Key
    prompt: str
    code: str
    """The start of a function to complete."""
    room: int
    solution: str


@dataclass(frozen=True)
class Missing:
    """The place of a figure or an output that cannot be had until a student's answer has been run."""

    what: str


Item = Question | Picture | Missing | str


def paper_pages(
    notebook: dict[str, Any], keys: list[Key], prompts: Mapping[str, str], data: Mapping[str, bytes], version: int
) -> tuple[bytes, bytes]:
    """The quiz and its key, each a page that needs nothing else."""
    title, _, intro = notebook["cells"][0]["source"].removeprefix("# ").partition("\n")
    intro = re.sub(r"^\*\*.*points?\.\*\*$", "", intro.replace(HOW_TO, ""), flags=re.MULTILINE)
    items = list(_items(notebook, keys, prompts, data))
    tables = {name: rows for name, rows in _tables(data, items).items() if len(rows) <= MOST_ROWS + 1}
    page = _templates.get_template("paper.html")
    shown = {"title": title, "version": version, "total": sum(key.points for key in keys)}
    quiz = page.render(**shown, intro=intro, items=items, tables=tables)
    questions = [item for item in items if isinstance(item, Question)]
    key = page.render(**shown, items=questions, is_key=True, left_out=left_out(notebook, keys, prompts, data))
    return quiz.encode(), key.encode()


def left_out(
    notebook: dict[str, Any], keys: list[Key], prompts: Mapping[str, str], data: Mapping[str, bytes]
) -> list[str]:
    """A sentence for the instructor on each thing that the notebook has and the paper lacks."""
    items, notes, place = list(_items(notebook, keys, prompts, data)), [], "before question 1"
    for item in items:
        if isinstance(item, Question):
            place = f"after question {item.key.position}"
        elif isinstance(item, Missing):
            notes.append(f"The {item.what} {place} is not printed, since it needs a student's answer to be run.")
    for name, rows in _tables(data, items).items():
        if len(rows) > MOST_ROWS + 1:
            notes.append(f"A question names the data in {name}, which is not printed: it has over {MOST_ROWS} rows.")
    return notes


def _items(
    notebook: dict[str, Any], keys: list[Key], prompts: Mapping[str, str], data: Mapping[str, bytes]
) -> Iterator[Item]:
    """The questions, and the Markdown and figures between them."""
    sources = {cell["id"]: cell["source"] for cell in notebook["cells"]}
    by_prompt, checks = {f"{key.name}-prompt": key for key in keys}, {check_id(key.name) for key in keys}
    answers = {key.name for key in keys}
    cells = [cell for cell in notebook["cells"][1:] if cell["id"] not in checks]
    code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
    drawn = pictures(notebook["metadata"]["reglab"]["lesson"], code, data)
    for cell in (cell for cell in cells if cell["id"] not in answers):
        source = cell["source"]
        if key := by_prompt.get(cell["id"]):
            yield _question(key, prompts[key.name], sources[key.name])
        elif cell["cell_type"] == "markdown":
            if source != ASK_FOR_ID and not re.fullmatch(r"## .*|---\n\n.*", source):
                yield re.sub(r"<details>.*?</details>", "", source, flags=re.DOTALL)
        else:
            if not _ONLY_FOR_A_SCREEN.search(source):
                yield f"```\n{source}\n```"
            if drawn.get(source):
                yield from drawn[source]
            elif re.search(r"\bexplore\.\w+\(", source):
                yield Missing("figure")
            elif "with once_written" in source:
                yield Missing("output of a cell")


def _question(key: Key, prompt: str, answer_cell: str) -> Question:
    is_function = kind_of(key).is_function
    code = re.sub(r"\n *raise NotImplementedError.*", "", answer_cell) if is_function else ""
    room = ROOM_FOR_CODE if is_function else ROOM.get(key.task.kind, ROOM_FOR_A_PART * len(key.parts))
    prompt = re.sub(r",\s+as\s+a\s+set\s+such\s+as\s+`[^`]*`", "", prompt)
    # A lesson's derivation has its chain typeset, and then again as it would be typed.
    solution = re.sub(r"(?s)```python\n.*?```", "", key.solution) if key.task.kind == "derivation" else key.solution
    return Question(key, prompt, code, room, solution)


def _tables(data: Mapping[str, bytes], items: list[Item]) -> dict[str, list[list[str]]]:
    """The rows of each data set that a question names, since a quiz has no computer to look them up on."""
    asked = " ".join(item.prompt for item in items if isinstance(item, Question))
    words = set(re.findall(r"`(\w+)\.", asked))
    named = {name: content for name, content in data.items() if words & set(re.findall(r"[a-z0-9]+", name.lower()))}
    tables = {name: list(csv.reader(io.StringIO(content.decode(errors="replace")))) for name, content in named.items()}
    return {name.rpartition("/")[2]: rows for name, rows in tables.items()}
