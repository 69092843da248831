"""Put exercises from any lessons together as one notebook."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from reglab.authoring.lesson import Exercise, Lesson, Passage
from reglab.authoring.lesson_files import numbered
from reglab.authoring.needs import needs, with_needs
from reglab.authoring.notebooks import points_text, without_links

VERBS = "from reglab import check, data, explore, hint, once_written, progress, solution, use_keys"
HOW_TO = (
    "Run each cell with Shift+Enter, from the top. Write each answer in the cell provided, and run the `check` below "
    "it. Before you hand in, choose Kernel ▸ Restart Kernel and Run All Cells, and save."
)


class StillUsed(Exception):
    """An exercise was dropped that a remaining cell needs."""

    def __init__(self, dropped: str, user: str) -> None:
        super().__init__(f"{dropped} cannot be dropped, because {user} uses it")
        self.dropped = dropped


@dataclass(frozen=True)
class Part:
    """What an assignment takes from one lesson."""

    lesson: Lesson
    items: list[Passage | Exercise]
    brought_in: list[str]
    """Exercises that were not asked for, but that others build on."""


def pick(lesson: Lesson, names: set[str]) -> Part:
    """The named exercises, with what they need."""
    chosen = with_needs(lesson, {at for at, item in enumerate(lesson.items) if item.name in names})
    items = [item for at, item in enumerate(lesson.items) if at in chosen]
    brought_in = [item.name for item in items if isinstance(item, Exercise) and item.name not in names]
    plain = [
        replace(item, stretch=False, second_half=False)
        if isinstance(item, Exercise)
        else replace(item, source=_without_headings(item, "#{1,2}"))
        for item in items
        if item is not lesson.set_up and not (isinstance(item, Passage) and item.halfway)
    ]
    return Part(lesson, plain, brought_in)


def whole(lesson: Lesson, also: set[str], dropped: set[str]) -> Part:
    """A lesson with all its prose, less the dropped exercises, and with the extra ones named in `also`."""
    kept = {at for at, item in enumerate(lesson.items) if not item.extra and item.name not in dropped}
    kept |= with_needs(lesson, {at for at, item in enumerate(lesson.items) if item.extra and item.name in also})
    for at, used in enumerate(needs(lesson)):
        for name in {lesson.items[place].name for place in used} & dropped if at in kept else ():
            user = lesson.items[at]
            line = next((line for line in user.source.split("\n") if name in line), user.source.split("\n")[0])
            raise StillUsed(name, user.name if isinstance(user, Exercise) else f"the cell with `{line.strip()}`")
    items = [item for at, item in enumerate(lesson.items) if at in kept and item is not lesson.set_up]
    untitled = [replace(i, source=_without_headings(i, "#")) if i is lesson.items[0] else i for i in items]
    return Part(lesson, untitled, [])


def compose(name: str, title: str, due: str, intro: str, parts: list[Part], points: Mapping[str, float]) -> Lesson:
    """One notebook of these parts. An exercise that was brought in is worth nothing, unless `points` says."""
    imports: dict[str, None] = {}
    body: list[Passage | Exercise] = []
    for part in parts:
        own_imports, rest = _split_set_up(part.lesson)
        imports |= dict.fromkeys(own_imports)
        items = [*part.items]
        after_opening = next((at for at, item in enumerate(items) if not _is_opening(item, part)), 0)
        items.insert(after_opening, Passage("code", rest))
        if len(parts) > 1:
            items.insert(0, Passage("markdown", f"## {part.lesson.title}"))
        for item in items:
            if isinstance(item, Exercise):
                worth = points.get(item.name, 0 if item.name in part.brought_in else item.record.points)
                record, prompt = item.record.worth(worth), without_links(item.prompt)
                body.append(replace(item, lesson=name, record=record, prompt=prompt, extra=False))
            elif item.source.strip() not in ("", "progress()"):
                body.append(replace(item, source=without_links(item.source), extra=False))
    total = sum(item.record.points for item in body if isinstance(item, Exercise))
    facts = " ".join(filter(None, [due and f"Due {due}.", f"{points_text(total)}."]))
    top = Passage("markdown", "\n\n".join(filter(None, [f"# {title}", f"**{facts}**", intro, HOW_TO])))
    own_numbers = any(isinstance(item, Exercise) and item.shows for item in body)
    verbs = VERBS.replace("hint,", "hint, my_problem,") if own_numbers else VERBS
    set_up = Passage("code", "\n".join([*imports, "", verbs, "", f'use_keys("{name}")']).strip())
    return Lesson(name, title, {}, numbered([top, set_up, *body, Passage("code", "progress()")]))


def _is_opening(item: Passage | Exercise, part: Part) -> bool:
    """Whether it is prose that stands above the lesson's set-up cell."""
    opening = part.lesson.items[: part.lesson.items.index(part.lesson.set_up)] if part.lesson.set_up else []
    return isinstance(item, Passage) and any(item.source in other.source for other in opening)


def _split_set_up(lesson: Lesson) -> tuple[list[str], str]:
    """The imports of the lesson's set-up cell, apart from our own verbs, and the rest of that cell."""
    source = lesson.set_up.source if lesson.set_up else ""
    try:
        nodes = [node for node in ast.parse(source).body if isinstance(node, ast.Import | ast.ImportFrom)]
    except SyntaxError:
        return [], source
    lines = {line for node in nodes for line in range(node.lineno, (node.end_lineno or 0) + 1)}
    rest = "\n".join(line for number, line in enumerate(source.split("\n"), 1) if number not in lines).strip()
    imports = [ast.unparse(type(node)(**{**vars(node), "names": [alias]})) for node in nodes for alias in node.names]
    verbs = {f"from reglab import {verb}" for verb in re.findall(r"\w+", VERBS)}
    return [line for line in imports if line not in verbs], rest


def _without_headings(item: Passage | Exercise, level: str) -> str:
    if isinstance(item, Passage) and item.cell_type == "markdown":
        return re.sub(rf"^{level} .*\n*", "", item.source, flags=re.MULTILINE).strip()
    return item.source
