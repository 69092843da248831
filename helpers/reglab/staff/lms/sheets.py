"""Put a class's points into a copy of the TA's own grade sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from itertools import chain

from reglab.errors import Refusal
from reglab.staff.lms.columns import choose_column, named_column
from reglab.staff.lms.model import Earned, FilledSheet, Problem, Sender
from reglab.staff.lms.roster import Roster
from reglab.staff.lms.sheet_layouts import Column, SheetLayout, read_layout
from reglab.staff.lms.table import Row, Text, printable, read_text

_EXCUSED = {"ex", "excused", "exempt", "exempted"}
_NO = {"no", "nein", "non", "nee", "não", "nej", "nei", "nie", "ne", "ei", "нет", "否", "いいえ"}
_NUMBER = re.compile(r"(?P<whole>\d*|\d{1,3}(?:[,.' ]\d{3})+)(?:(?P<mark>[.,])(?P<fraction>\d+))?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


Decide = Callable[[Sender, str, str | None], str]
"""Takes a student, their cell, and their grade or None. Gives what the cell is to hold."""
Cells = dict[str, dict[Sender, list[str]]]
"""By header and then by student, what has been written in a cell."""


class Sheet:
    """An exported grade sheet."""

    def __init__(self, content: bytes) -> None:
        self._text, self._layout, self._separator, self.roster = _read(content)
        self.system, self.headers = self._layout.system, [column.header for column in self._layout.columns]

    def column_for(
        self, name: str, title: str = "", wanted: str = "", taken: Collection[str] = (), in_points: bool = False
    ) -> str:
        """The header of an assignment's column: the one `wanted`, or else the evident one."""
        with _printable_refusals():
            column = choose_column(self._layout, name, title, wanted, taken)
            if column.unknown_kind and not in_points:
                raise Refusal(
                    f'The column "{column.header}" is of the kind "{column.unknown_kind}", which may not be points, so '
                    "nothing was written. If it does take points, grade again with --in-points."
                )
        return column.header

    def cell(self, header: str, sender: Sender) -> str:
        """What one student's cell holds."""
        rows = self.roster.rows(sender)
        return rows[0][named_column(self._layout, header).index] if len(rows) == 1 else ""

    def filled(
        self, header: str, earned: list[Earned], decide: Decide = lambda _, cell, grade: grade or cell
    ) -> FilledSheet:
        """A copy that differs only in this column's cells."""
        with _printable_refusals():
            return self._filled(named_column(self._layout, header), earned, decide)

    def only(self, header: str, export: "Sheet", graded: Collection[Sender]) -> bytes:
        """This column alone, for those `graded` and any row that differs from the `export`; or nothing to upload."""
        layout, at = self._layout, named_column(self._layout, header).index
        if self.system not in ("canvas", "blackboard", "brightspace"):
            return b""
        first = layout.columns[0].index
        needed = {at, layout.key, *layout.id_columns, *chain(*layout.name_columns)}
        columns = [
            index
            for index, text in enumerate(layout.header.values)
            if index in needed or text == "End-of-Line Indicator" or (index < first and " Grade" not in text)
        ]
        was = named_column(export._layout, header).index
        changed = {
            row for who, row in self._rows.items() if who not in export._rows or row[at] != export._rows[who][was]
        }
        wanted = changed | {row for sender in graded for row in self.roster.rows(sender)}
        rows = [row for row in layout.students if row in wanted]
        above = [row for row in [layout.header, layout.maxima] if row]
        return self._text.excerpt(self._separator, [*above, *rows], columns) if rows else b""

    def shares_students_with(self, other: "Sheet") -> bool:
        """Whether any row is in both. Moodle's worksheets of two assignments have none."""
        return not self._rows.keys().isdisjoint(other._rows)

    def has_most_students_of(self, other: "Sheet") -> bool:
        """Whether it lists more than half of the other's students, as another section's sheet does not."""
        return 2 * len(self._rows.keys() & other._rows.keys()) > len(other._rows)

    def with_changes(self, export: "Sheet", copy: "Sheet", ours: Cells, only: Collection[str] = ()) -> bytes:
        """This sheet, with what `copy` changed in the earlier `export`, where this has that cell or one of `ours`."""
        changes: dict[Row, dict[int, str]] = defaultdict(dict)
        for header in set(only or self.headers) & set(export.headers) & set(copy.headers):
            uploaded = {row: cells for who, cells in ours.get(header, {}).items() for row in self.roster.rows(who)}
            at = [sheet._layout.columns[sheet.headers.index(header)].index for sheet in (self, export, copy)]
            for who in self._rows.keys() & export._rows.keys() & copy._rows.keys():
                here, exported, copied = (s._rows[who][i] for s, i in zip((self, export, copy), at, strict=True))
                untouched = any(same_grade(here, cell) for cell in (exported, *uploaded.get(self._rows[who], ())))
                if untouched and not (same_grade(copied, here) or same_grade(copied, exported)):
                    changes[self._rows[who]][at[0]] = copied
        return self._text.edited(self._separator, changes)

    @cached_property
    def _rows(self) -> dict[tuple[str, ...], Row]:
        layout = self._layout
        columns = [layout.key] if layout.key is not None else layout.id_columns or layout.name_columns[0]
        rows = [(tuple(row[index].lstrip("0") for index in columns), row) for row in layout.students]
        counts = Counter(who for who, _ in rows)
        return {who: row for who, row in rows if counts[who] == 1}

    def _filled(self, column: Column, earned: list[Earned], decide: Decide) -> FilledSheet:
        layout = self._layout
        if not self.roster.has_names and any(each.sender.system == "brightspace" for each in earned):
            raise Refusal(
                "A Brightspace download identifies students by name, and the sheet has no names. "
                "Export it again with Last Name and First Name ticked."
            )
        mark, full_marks = _decimal_mark(layout, self._separator), max((e.max_points for e in earned), default=0)
        changes: dict[Row, dict[int, str]] = defaultdict(dict)
        problems: list[Problem] = []
        filled, left, absent = 0, Counter[str](), []
        for row, each in _pair(self.roster, earned, problems):
            cell, grade = row[column.index], None
            if cell.casefold() in _EXCUSED:
                left["excused"] += 1
                continue
            if each is None:
                left["absent"] += 1
                absent.append(self.roster.name(row) or f"line {row.line}")
                continue
            if each.waiting or each.points is None or each.max_points <= 0:
                left[each.waiting or "unreadable"] += 1
            elif obstacle := _obstacle(layout, row, column):
                problems.append((each.sender.label, f"No grade was entered: {obstacle}"))
                continue
            else:
                maximum = _maximum(row, column)
                if maximum is None and layout.system != "folder":
                    note = f"The sheet gives no maximum, so the grades are out of {full_marks:g}. Check that."
                    problems.append((column.header, note))
                grade = _scaled(each.points / each.max_points, maximum or full_marks).replace(".", mark)
            text = decide(each.sender, cell, grade)
            if grade is not None and same_grade(text, grade):
                filled += 1
            elif grade is not None:
                left["typed by hand"] += 1
            if not same_grade(text, cell):
                changes[row][column.index] = text
        problems = [(printable(who), printable(why)) for who, why in dict.fromkeys(problems)]
        return FilledSheet(self._text.edited(self._separator, changes), filled, left, problems, absent)


def same_grade(one: str, other: str) -> bool:
    """Whether two cells say the same, however their numbers are written."""
    return one == other or (_number(one) is not None and _number(one) == _number(other))


# A term's assignments share one export, and each starts from the copy that the last one filled.
@lru_cache(maxsize=4)
def _read(content: bytes) -> tuple[Text, SheetLayout, str, Roster]:
    with _printable_refusals():
        text = read_text(content)
        layout, separator = read_layout(text)
    return text, layout, separator, Roster(layout, text.is_legacy)


@contextmanager
def _printable_refusals() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(printable(str(refusal))) from None


def _pair(roster: Roster, scores: list[Earned], problems: list[Problem]) -> Iterator[tuple[Row, Earned | None]]:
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
