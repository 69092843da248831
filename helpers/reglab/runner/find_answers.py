"""Find each answer in a notebook that a student has edited freely, and plan what to run."""

import ast
import functools
import re
from dataclasses import dataclass, field

from reglab.checking.key import Key
from reglab.checking.kinds import kind_of
from reglab.runner.cells import TEXT_STUB, check_call, check_id, digest, is_display_only
from reglab.runner.notebook_file import Cell, Notebook

MAX_WRITTEN_CHARACTERS = 5_000_000


@dataclass(frozen=True)
class Step:
    """A cell to run, and the exercises whose answers are taken just after it."""

    number: int
    source: str
    own: bool
    """Whether the student wrote or changed it."""
    then_take: list[str] = field(default_factory=list)


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    """The text of the answer to each exercise that the notebook's build had; empty where there is none."""
    cells: dict[str, int] = field(default_factory=dict)
    """The number of the cell that holds each code answer."""
    notes: list[str] = field(default_factory=list)


class BlankNotebook:
    """The notebook as students received it."""

    def __init__(self, notebook: Notebook, keys: list[Key]) -> None:
        self.by_tag = {cell.tag: cell for cell in notebook.cells}
        self.tags = {_squeezed(cell.source): cell.tag for cell in notebook.cells}
        code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        self.set_up = code[0]
        stubs = [self.by_tag[key.name].source for key in keys if not key.extra]
        self.never_run = {_squeezed(source) for source in [*stubs, *filter(is_display_only, code)]}
        self.titles = {key.title: f"{key.name}-prompt" for key in keys}

    def original(self, cell: Cell) -> str:
        """The tag of the generated cell that this one is or was; empty for a student's own."""
        if cell.tag in self.by_tag or cell.tag == digest(cell.source):
            return cell.tag
        heading = re.match(r"#+ Exercise \d+\. (.+)", cell.source)
        return self.titles.get(heading[1].strip(), "") if heading else self.tags.get(_squeezed(cell.source), "")


def find_answers(notebook: Notebook, blank: BlankNotebook, keys: list[Key]) -> Plan:
    cells = notebook.cells
    originals = [blank.original(cell) for cell in cells]
    plan = Plan()
    coded = {key.name for key in keys if not kind_of(key).by_hand}
    runs = [
        (cell.cell_type == "code" or original in coded) and _squeezed(cell.source) not in blank.never_run
        for cell, original in zip(cells, originals, strict=True)
    ]
    take_after: dict[int, list[str]] = {}
    for key in keys:
        if key.name in coded:
            found = _code_answer(key.name, cells, originals, runs)
            plan.answers[key.name] = "" if found is None else cells[found].source
            if found is not None:
                runs[found], plan.cells[key.name] = True, found + 1
            moment = len(cells) if found is None else _as_checked(key.name, found, cells, originals)
            take_after.setdefault(moment, []).append(key.name)
            present = key.name in originals
        else:
            plan.answers[key.name], present = _written_answer(key.name, cells, originals, blank)
        if not present and not plan.answers[key.name]:
            plan.notes.append(f"The answer cell for `{key.name}` was deleted, and no answer was found elsewhere.")
    code = [cell.source for cell, run in zip(cells, runs, strict=True) if run]
    if _squeezed(blank.set_up) not in map(_squeezed, code):
        plan.steps.append(Step(0, blank.set_up, own=False))
        if not any("reglab" in source for source in code):
            plan.notes.append("The set-up cell is missing, so Run All would fail. It was put back for grading.")
    for index, cell in enumerate([*cells, Cell("code", "", "")]):
        source = cell.source if index < len(cells) and runs[index] else ""
        if source.strip() or index in take_after:
            own = _squeezed(source) not in blank.tags
            plan.steps.append(Step(index + 1, source, own, take_after.get(index, [])))
    return plan


def _code_answer(name: str, cells: list[Cell], originals: list[str], runs: list[bool]) -> int | None:
    """The last attempted copy of the answer cell, or else the last cell that binds the name."""
    binding = [i for i, cell in enumerate(cells) if name in cell.source and _attempts(name, cell.source)]
    running = [i for i in binding if runs[i]]
    copies = [i for i in running if originals[i] == name]
    # With its metadata gone too, an answer cell that became Markdown is known only by its check below.
    retyped = [i for i in binding if not originals[i] and originals[i + 1 : i + 2] == [check_id(name)]]
    # A changed answer cell is an attempt even if it binds the name in some other way, or not at all.
    edited = [i for i, cell in enumerate(cells) if originals[i] == name and runs[i] and cell.source.strip()]
    unusual = [i for i in edited if not _binding(name).search(cells[i].source)]
    return max(copies or running or retyped or unusual, default=None)


def _as_checked(name: str, found: int, cells: list[Cell], originals: list[str]) -> int:
    """Cells added between an answer and its check count, as they did for the student's own check."""
    for index in range(found + 1, len(cells)):
        if cells[index].source.strip() == check_call(name):
            return index - 1
        if originals[index]:
            break
    return found


@functools.cache
def _binding(name: str) -> re.Pattern[str]:
    # A pattern and not a parse, since the cell may hold magics or a syntax error.
    assigned = rf"(?:[\w ,]{{0,200}}[ ,])?{name}\b[\w ,]{{0,200}}(?::[^=\n]{{1,80}})?=(?!=)"
    return re.compile(rf"^[ \t]{{0,80}}(?:%time )?(?:def +{name}\b|{assigned})", re.MULTILINE)


def _attempts(name: str, source: str) -> bool:
    if not _binding(name).search(source):
        return False
    if "..." not in source and "NotImplementedError" not in source:
        return True
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    for node in reversed(statements):
        if isinstance(node, ast.FunctionDef) and node.name == name:
            body = node.body[1:] if ast.get_docstring(node) is not None else node.body
            return not (len(body) == 1 and isinstance(body[0], ast.Raise))
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == name:
            return getattr(node.value, "value", None) is not Ellipsis
    return True


def _written_answer(name: str, cells: list[Cell], originals: list[str], blank: BlankNotebook) -> tuple[str, bool]:
    """The last attempted copy of the answer cell, with any text added under the prompt; and whether it is there."""
    prompt = blank.by_tag[f"{name}-prompt"]
    copies, added, code, appended = [], [], [], ""
    under_prompt = present = False
    for cell, original in zip(cells, originals, strict=True):
        text = cell.source.replace(TEXT_STUB, "").strip()
        if original == name or (under_prompt and not text and cell.source.strip()):
            under_prompt = present = True
            copies.append(text)
        elif original:
            under_prompt = original == prompt.tag
            if under_prompt and cell.source.startswith(prompt.source):
                appended = cell.source.removeprefix(prompt.source).strip()
        elif under_prompt and text and cell.cell_type != "code":
            added.append(text)
        elif under_prompt and text and not text.startswith("hint("):
            code.append(f"```\n{text}\n```")
    pieces = [appended, *[text for text in copies if text][-1:], *added]
    answer = "\n\n".join(dict.fromkeys(filter(None, pieces)) or code)
    if len(answer) > MAX_WRITTEN_CHARACTERS:
        answer = answer[:20_000] + "\n\n*(Cut here for length: see the submitted notebook.)*"
    return answer, present


def _squeezed(source: str) -> str:
    return " ".join(source.split())
