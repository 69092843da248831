"""Gather each written answer from wherever in the notebook the student put it."""

import keyword
import re
from collections import defaultdict
from dataclasses import dataclass, field

from reglab.checking.saved_notebook import TEXT_STUB
from reglab.runner.blank_notebook import HEADING, BlankNotebook
from reglab.runner.notebook_file import Cell
from reglab.runner.pictures import NOT_INSIDE, Pictures, marks_in

MAX_CHARACTERS = 40_000
MAX_OTHER_TEXTS = 20
ELSEWHERE = "*(Added elsewhere in the notebook:)*"
_NUDGE = re.compile(r'marked by a person\. [^\n]{0,120}hint\("(\w+)"\)')
_LABEL = re.compile(r"[#*_ ]{0,9}(?:(?:my )?answer (?:to|for) )?(?:exercise|question|ex\.?|q) ?(\d{1,3})\b", re.I)
_POINTS_ELSEWHERE = re.compile(r"\b(see|below|above|end|bottom|attached|photo)\b", re.IGNORECASE)
_ASKS_FOR_HELP = re.compile(r"(?:(?:hint|check|solution|progress)\([^\n]*+\s*+)++")
_SENTENCE = re.compile(r"([A-Za-z]+)(?:[,:]? [A-Za-z']+){3}")


@dataclass
class Writing:
    """All that a student wrote in words in one notebook."""

    answers: dict[str, str] = field(default_factory=dict)
    """Each written exercise's answer as Markdown, with its pictures; empty where there is none."""
    present: set[str] = field(default_factory=set)
    """The exercises whose answer cell is still there."""
    other_text: list[str] = field(default_factory=list)
    """What else the student wrote in words, which no answer includes."""

    def with_lost_pictures(self) -> list[str]:
        """The exercises whose answer links to a picture or file that the notebook does not hold."""
        return [name for name, text in self.answers.items() if NOT_INSIDE in text]


def find_writing(cells: list[Cell], blank: BlankNotebook, names: list[str]) -> Writing:
    """The answers to the named written exercises. None is blank while the student added words that nothing claims."""
    pictures, writing = Pictures(cells), Writing()
    claimed, unclaimed = _sort_additions(cells, blank, names, pictures, writing.present)
    shown: set[str] = set()
    for name in names:
        pieces = _without_repeats(claimed[name])
        text = "\n\n".join(pieces)
        missing = not text or (len(text) < 100 and not marks_in(text) and _POINTS_ELSEWHERE.search(text))
        # A photograph is nearly always meant for the marker, even when there is an answer in words too.
        found = _without_repeats([piece for piece in unclaimed if missing or marks_in(piece)])
        shown.update(found)
        writing.answers[name] = pictures.embed(_cut("\n\n".join([*pieces, *[ELSEWHERE] * bool(found), *found])))
    rest = [piece for piece in unclaimed if piece not in shown and not marks_in(piece)]
    writing.other_text = [_cut(piece) for piece in rest[:MAX_OTHER_TEXTS]]
    return writing


def _sort_additions(
    cells: list[Cell], blank: BlankNotebook, names: list[str], pictures: Pictures, present: set[str]
) -> tuple[dict[str, list[str]], list[str]]:
    """What the student added under each written exercise, and what they added anywhere else."""
    claimed: dict[str, list[str]] = defaultdict(list)
    unclaimed: list[str] = []
    numbers: dict[str, str] = {}
    under = ""  # The written exercise, of this notebook or another, that the cells now belong to.
    for index, cell in enumerate(cells):
        is_code = cell.cell_type == "code"
        is_answer = cell.tag in names or (cell.graded and not is_code and cell.tag not in blank.by_tag)
        if is_answer or (cell.source.strip() == TEXT_STUB and under):
            under = cell.tag if is_answer else under
            present.add(under)
            text = pictures.marked_text(index).replace(TEXT_STUB, "").strip()
            claimed[under].append(text or pictures.unlinked(index))
            continue
        if not cell.source.strip():
            continue
        prompt = "" if is_code else _prompt_of(cell, blank)
        unchanged = blank.is_unchanged(cell)
        original = blank.by_tag.get(cell.tag)
        if prompt or original or unchanged or cell.graded or HEADING.match(cell.source):
            heading = HEADING.match(cell.source)
            under = prompt if prompt in names or _NUDGE.search(cell.source[:MAX_CHARACTERS]) else ""
            if heading and under:
                numbers.setdefault(heading[1], under)
            elif heading and not prompt and not unchanged:
                under = numbers.get(heading[1], "")
            if unchanged or is_code or cell.graded or (original and original.cell_type == "code"):
                continue
            text = pictures.marked_text(index)
            appended = original and text.startswith(original.source)
            text = text[len(original.source) :] if original and appended else blank.added_to(text)
        elif is_code:
            text = _code_as_writing(index, cell.source.strip(), bool(under), pictures)
        else:
            text = pictures.marked_text(index)
            label = _LABEL.match(text)
            titled = blank.titles.get(text[:200].partition("\n")[0].strip("#*_ ").casefold(), "")
            under = titled if titled in names else numbers.get(label[1], under) if label else under
            text = text if under else blank.added_to(text)
        if text := text.replace(TEXT_STUB, "").strip():
            (claimed[under] if under else unclaimed).append(text)
    return claimed, unclaimed


def _prompt_of(cell: Cell, blank: BlankNotebook) -> str:
    """The exercise whose prompt this is, by its id, its title or its last line; empty for any other cell."""
    if cell.tag.endswith("-prompt"):
        return cell.tag.removesuffix("-prompt")
    if nudge := _NUDGE.search(cell.source[:MAX_CHARACTERS]):
        return nudge[1]
    heading = HEADING.match(cell.source)
    return blank.titles.get(heading[2].strip().casefold(), "") if heading else ""


def _code_as_writing(index: int, code: str, under_prompt: bool, pictures: Pictures) -> str:
    """Any code under a prompt is part of the answer. Elsewhere, only words and photographs are."""
    if _ASKS_FOR_HELP.fullmatch(code):
        return ""
    shows_photograph = "Image" in code or "imread(" in code
    sentence = _SENTENCE.match(code)
    in_words = (
        code.startswith(('"""', "'''", "%%markdown", "%%latex"))
        or (sentence and not keyword.iskeyword(sentence[1]))
        or (not re.search(r"^[ \t]*+[^#\s]", code, re.MULTILINE) and _SENTENCE.match(code.lstrip("# ")))
    )
    if not (under_prompt or in_words or shows_photograph):
        return ""
    code = code[:MAX_CHARACTERS].replace("\0", "")
    fence = "~~~~" if "```" in code else "```"
    return f"{fence}\n{code}\n{fence}\n\n{pictures.in_outputs(index)}"


def _without_repeats(pieces: list[str]) -> list[str]:
    """A pasted copy is shown once, and a draft not at all if the next piece goes on from it."""
    distinct = list(dict.fromkeys(filter(None, pieces)))
    return [piece for piece, after in zip(distinct, [*distinct[1:], ""], strict=False) if not after.startswith(piece)]


def _cut(text: str) -> str:
    if len(text) <= MAX_CHARACTERS:
        return text
    kept = text[:MAX_CHARACTERS]
    kept = kept if kept.count("\0") % 2 == 0 else kept.rpartition("\0")[0]
    return "\n\n".join(
        [kept, "*(Cut here for length: see the submitted notebook.)*", *marks_in(text[len(kept) :])[:20]]
    )
