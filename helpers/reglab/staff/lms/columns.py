"""Which column belongs to which lesson: only where that is evident, or the TA has said."""

import re
from collections.abc import Mapping

from reglab.errors import Refusal
from reglab.staff.lms.model import Problem
from reglab.staff.lms.sheet_layouts import Column, SheetLayout

# Words that could head any lesson's column.
_NEUTRAL = re.compile(
    r"\d+|ps|psets?|problem|set|hw|homework|assignment|lab|lesson|notebook|exercises?|week|regression"
    r"|grades?|scores?|points|marks?|and|the"
)
_OTHER_WORK = re.compile(r"quiz|exam|midterm|test|final|project|attendance|participation|survey|reading|bonus")


def choose_columns(
    layout: SheetLayout, lessons: list[str], wanted: Mapping[str, str]
) -> tuple[dict[str, Column], list[Problem]]:
    chosen = {_lesson(name, lessons): _named_column(layout, header) for name, header in wanted.items()}
    free = [column for column in layout.columns if not column.read_only and column not in chosen.values()]
    for lesson in lessons:
        fitting = [column for column in free if _names_lesson(column.title, lesson)]
        if lesson not in chosen and len(fitting) == 1:
            chosen[lesson] = fitting[0]
    if not chosen and len(lessons) == len(free) == 1 and _could_be(layout, free[0], lessons[0]):
        chosen[lessons[0]] = free[0]
    owners: dict[Column, str] = {}
    for lesson, column in chosen.items():
        if owners.setdefault(column, lesson) != lesson:
            raise Refusal(
                f'{owners[column]} and {lesson} cannot share the column "{column.header}". '
                'Give each its own with --column "LESSON=HEADER".'
            )
    free = [column for column in free if column not in owners]
    unplaced = [lesson for lesson in lessons if lesson not in chosen]
    # One student's notebook of another week must not hold up the lesson that the sheet is for.
    if unplaced and not wanted and (free or not chosen):
        raise Refusal(_ask(unplaced, free, alone=len(lessons) == 1))
    return chosen, [(lesson, f"Left out of the sheet. {_ask([lesson], free)}") for lesson in unplaced]


def _words(text: str) -> list[str]:
    return [str(int(word)) if word.isdecimal() else word for word in re.findall(r"\d{1,18}|[^\W\d_]+", text.casefold())]


def _lesson_number(title: str) -> str | None:
    """The number in "Lesson 3" or "03_residuals". That in "Homework 3" may count something else."""
    match = re.search(r"(?i)lesson\W*(\d\d?)(?!\d)|^(\d\d)(?!\d)", title)
    return str(int(match[1] or match[2])) if match else None


def _names_lesson(title: str, lesson: str) -> bool:
    words, number = _words(title), _lesson_number(title)
    if any(_OTHER_WORK.fullmatch(word) for word in words) or number not in (None, _lesson_number(lesson)):
        return False
    topic = {word for word in _words(lesson) if not word.isdecimal() and word != "and"}
    rest = [word for word in words if word not in topic]
    if number and "lesson" in words:
        return True
    return bool(number or (topic and topic <= set(words))) and all(map(_NEUTRAL.fullmatch, rest))


def _could_be(layout: SheetLayout, column: Column, lesson: str) -> bool:
    """Whether the only column is this lesson's, and not another's or last week's."""
    words = _words(column.title)
    if _lesson_number(column.title) or not words or not all(map(_NEUTRAL.fullmatch, words)):
        return False
    other_number = any(word.isdecimal() and word != _lesson_number(lesson) for word in words)
    graded = sum(row[column.index][:1].isdecimal() for row in layout.students)
    return not (other_number and graded > max(2, 0.7 * len(layout.students)))


def _lesson(name: str, lessons: list[str]) -> str:
    """The lesson that --column means: by name, by number or, with one lesson, by saying nothing."""
    fitting = [lesson for lesson in lessons if _words(name) in ([], _words(lesson), [_lesson_number(lesson)])]
    if len(fitting) != 1:
        raise Refusal(f'Write --column "LESSON=HEADER", where LESSON is one of: {", ".join(lessons)}.')
    return fitting[0]


def _named_column(layout: SheetLayout, header: str) -> Column:
    fitting = [column for column in layout.columns if column.header == header.strip()] or [
        column for column in layout.columns if _words(header) in (_words(column.header), _words(column.title))
    ]
    if len(fitting) == 1 and not fitting[0].read_only:
        return fitting[0]
    cause = "is not a column for grades" if not fitting else "fits several columns"
    if len(fitting) == 1:
        cause = "is read-only, calculated or not in points"
    raise Refusal(f'--column: "{header}" {cause}. {_candidates([c for c in layout.columns if not c.read_only])}')


def _candidates(columns: list[Column]) -> str:
    if not columns:
        return "The sheet has no free column that takes points: add one and export the sheet again."
    return "The candidates are " + ", ".join(f'"{column.header}"' for column in columns) + "."


def _ask(lessons: list[str], free: list[Column], alone: bool = False) -> str:
    question = f"It is not evident which column is for {' or '.join(lessons)}. {_candidates(free)}"
    if not free:
        return question
    short = " or just --column HEADER" if alone else ""
    example = f'--column "{lessons[0]}={free[0].title}"'
    return f'{question} Choose with --column "LESSON=HEADER"{short}, as in {example}.'
