"""Put a class's points into a copy of the TA's own grade sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from types import MappingProxyType

from reglab.errors import Refusal
from reglab.staff.lms.columns import choose_columns
from reglab.staff.lms.model import FilledSheet, Problem, Score
from reglab.staff.lms.roster import Roster
from reglab.staff.lms.sheet_layouts import Column, SheetLayout, read_layout
from reglab.staff.lms.table import Row, printable, read_text

_EXCUSED = {"ex", "excused", "exempt", "exempted"}
_NO = {"no", "nein", "non", "nee", "não", "nej", "nei", "nie", "ne", "ei", "нет", "否", "いいえ"}
_NUMBER = re.compile(r"(?P<whole>\d*|\d{1,3}(?:[,.' ]\d{3})+)(?:(?P<mark>[.,])(?P<fraction>\d+))?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def fill_sheet(
    sheet: bytes, lessons: Mapping[str, list[Score]], columns: Mapping[str, str] = MappingProxyType({})
) -> FilledSheet:
    """A copy that differs only in the lessons' grade cells. `columns` gives headers that are not evident."""
    try:
        return _fill(sheet, {lesson: scores for lesson, scores in lessons.items() if scores}, columns)
    except Refusal as refusal:
        raise Refusal(printable(str(refusal))) from None


def _fill(sheet: bytes, lessons: dict[str, list[Score]], wanted: Mapping[str, str]) -> FilledSheet:
    text = read_text(sheet)
    layout, separator = read_layout(text)
    roster = Roster(layout, text.is_legacy)
    if not roster.has_names and any(s.sender.system == "brightspace" for ss in lessons.values() for s in ss):
        raise Refusal(
            "A Brightspace download identifies students by name, and the sheet has no names. "
            "Export it again with Last Name and First Name ticked."
        )
    problems: list[Problem] = []
    if layout.system == "moodle":
        # A worksheet is for one assignment, and its participant numbers tell which.
        here = [name for name, scores in lessons.items() if any(roster.rows(s.sender) for s in scores)]
        elsewhere = [name for name in lessons if here and name not in here and name not in wanted]
        problems += [(name, "Left out: none of its students is in this worksheet.") for name in elsewhere]
        lessons = {name: scores for name, scores in lessons.items() if name not in elsewhere}
    chosen, unplaced = choose_columns(layout, list(lessons), wanted)
    problems += unplaced

    mark = _decimal_mark(layout, separator)
    changes: dict[Row, dict[int, str]] = defaultdict(dict)
    filled, left = 0, Counter[str]()
    for lesson, column in chosen.items():
        full_marks = max(score.max_points for score in lessons[lesson])
        for row, score in _pair(roster, lessons[lesson], problems):
            if row[column.index].casefold() in _EXCUSED:
                left["excused"] += 1
            elif score is None:
                left["absent"] += 1
            elif score.reason == "to_mark":
                left["still to mark"] += 1
            elif score.points is None or score.reason == "unreadable" or score.max_points <= 0:
                left["unreadable"] += 1
            elif obstacle := _obstacle(layout, row, column):
                problems.append((score.sender.label, f"No grade for {lesson} was entered: {obstacle}"))
            else:
                maximum = _maximum(row, column)
                if maximum is None and layout.system != "folder":
                    note = f"The sheet gives no maximum, so the grades are out of {full_marks:g}. Check that."
                    problems.append((column.header, note))
                grade = _scaled(score.points / score.max_points, maximum or full_marks)
                filled += 1
                if _number(row[column.index]) != float(grade):
                    changes[row][column.index] = grade.replace(".", mark)
    problems = [(printable(who), printable(why)) for who, why in dict.fromkeys(problems)]
    return FilledSheet(text.edited(separator, changes), filled, left, problems)


def _pair(roster: Roster, scores: list[Score], problems: list[Problem]) -> Iterator[tuple[Row, Score | None]]:
    """Each row with its score, or None. Rows in doubt are left out, and their students reported."""
    claims, in_doubt = defaultdict(list), set()
    for score in scores:
        rows = roster.rows(score.sender)
        if len(rows) == 1:
            claims[rows[0]].append(score)
        elif rows:
            in_doubt.update(rows)
            lines = ", ".join(str(row.line) for row in rows[:5])
            problems.append((score.sender.label, f"Fits several rows (lines {lines}). Enter the grade by hand."))
        else:
            problems.append((score.sender.label, f"Has no row in the sheet.{roster.why_missing(score.sender)}"))
    for row in roster.layout.students:
        claimants = claims.get(row, [])
        if len(claimants) > 1:
            why = f"Line {row.line} of the sheet fits several students. Enter the grade by hand."
            problems += [(score.sender.label, why) for score in claimants]
        elif claimants or row not in in_doubt:
            yield row, claimants[0] if claimants else None


def _obstacle(layout: SheetLayout, row: Row, column: Column) -> str:
    if any(row.values[len(layout.header.values) :]) or _is_shifted(layout, row):
        return f"line {row.line} of the sheet has more cells than the header."
    if layout.system == "canvas" and row[column.index].upper() == "N/A":
        return "Canvas marks it N/A, as it is not assigned to this student or is still anonymous."
    if any(row[index].casefold() in _NO for index in layout.locks):
        return "Moodle says that this grade cannot be changed."
    return ""


def _is_shifted(layout: SheetLayout, row: Row) -> bool:
    """An unquoted separator in a name pushes cells to the right, where the extra one may well be empty."""
    usual = min(len(other.values) for other in layout.students[:10])
    return len(row.values) > max(usual, len(layout.header.values))


def _maximum(row: Row, column: Column) -> float | None:
    text = column.maximum if column.maximum_column is None else row[column.maximum_column]
    where = f'"{column.header}"' + ("" if column.maximum_column is None else f" on line {row.line}")
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise Refusal(
            f"The maximum of {where} is {text}, which could have decimals or thousands. "
            "Write it in the sheet with two decimals or none."
        )
    if (text or column.maximum_column is not None) and _number(text) is None:
        raise Refusal(
            f"The maximum of {where} is {text!r}, not a plain number. "
            "Check that the assignment is graded in points, and export the sheet again."
        )
    return _number(text) or None


def _scaled(share: float, maximum: float) -> str:
    grade = round(share * maximum, 2)
    # An LMS may skip a grade that rounding has lifted above the maximum.
    return f"{min(grade, maximum) if share <= 1 else grade:.10g}"


def _number(text: str) -> float | None:
    match = _NUMBER.fullmatch(text)
    if not text or not match:
        return None
    return float(re.sub(r"\D", "", match["whole"]) + "." + (match["fraction"] or "0"))


def _decimal_mark(layout: SheetLayout, separator: str) -> str:
    """The mark that the sheet's own numbers use. With none, semicolons are the sign of decimal commas."""
    indices = [i for column in layout.columns for i in (column.index, column.maximum_column) if i is not None]
    numbers = [column.maximum for column in layout.columns] + [row[i] for row in layout.students for i in indices]
    marks = Counter(match["mark"] for text in numbers if (match := _NUMBER.fullmatch(text)) and match["mark"])
    return marks.most_common(1)[0][0] if marks else "," if separator == ";" else "."
