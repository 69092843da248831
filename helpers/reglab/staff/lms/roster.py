"""Which row of a sheet is this student's? Every row that fits is given; the caller never picks among them."""

import re
import unicodedata
from collections import defaultdict

from reglab.staff.lms.model import Sender
from reglab.staff.lms.sheet_layouts import SheetLayout
from reglab.staff.lms.table import Row, printable

_ROUNDED_ID = re.compile(r"\d[.,]?\d*E\+\d+", re.IGNORECASE)


class Roster:
    """A sheet's students, found by id or name."""

    def __init__(self, layout: SheetLayout, legacy_encoding: bool) -> None:
        self.layout = layout
        self.has_names = bool(layout.name_columns)
        self._rows: dict[tuple[str, str], list[Row]] = defaultdict(list)
        self._found: dict[Sender, list[Row]] = {}
        self._cause = ""
        ids, names = [index for index in layout.id_columns if index != layout.key], layout.name_columns
        self._has_ids = bool(ids)
        for row in layout.students:
            keys = {key for index in ids for key in _id_keys("id", row[index])}
            keys |= {_name_key(" ".join(row[index] for index in columns)) for columns in names}
            if layout.key is not None:
                own = re.sub(r"^\D+", "", row[layout.key]) if layout.system == "moodle" else row[layout.key]
                keys.update(_id_keys(layout.system, own))
            for key in keys:
                if key[1]:
                    self._rows[key].append(row)
            if rounded := [row[i] for i in (*ids, layout.key) if i is not None and _ROUNDED_ID.fullmatch(row[i])]:
                self._cause = f" A spreadsheet has rounded ids, such as {rounded[0]} on line {row.line}."
        if legacy_encoding:
            self._cause += ' The sheet is not in UTF-8, so accented names cannot be compared: save it as "CSV UTF-8".'

    def rows(self, sender: Sender) -> list[Row]:
        """The rows that fit. An id whose name disagrees with its row's is never trusted."""
        if sender not in self._found:
            self._found[sender] = [row for row in self.rows_by_id(sender) if self._has_name(row, sender)]
        return self._found[sender]

    def rows_by_id(self, sender: Sender) -> list[Row]:
        """The rows that fit by the strictest comparison that finds any, whatever names they have."""
        for keys in self._comparisons(sender):
            if rows := {row: None for key in keys for row in self._rows.get(key, [])}:
                return list(rows)
        return []

    def name(self, row: Row) -> str:
        """The row's student. Where headers are translated, the name is in the first cells but the id's."""
        layout = self.layout
        columns = layout.name_columns[0] if self.has_names else [i for i in (0, 1) if i != layout.key]
        return printable(" ".join(row[index] for index in columns))

    def _has_name(self, row: Row, sender: Sender) -> bool:
        if sender.system not in ("canvas", "moodle", "blackboard") or sender.name == sender.id:
            return True
        # Canvas runs a name's words together, and Moodle calls a hidden student what the row's id does.
        theirs, ours = (_letters(text) for text in (sender.name, self.name(row)))
        known = "".join([*ours, *_letters(row[self.layout.key or 0])])
        return all(word in "".join(theirs) for word in ours) or all(word in known for word in theirs)

    def why_missing(self, sender: Sender) -> str:
        """What a TA should know about a student who has no row."""
        for row in self.rows_by_id(sender)[:1]:
            group = (
                "For group work, give --groups." if sender.system != "moodle" else "Is it this assignment's worksheet?"
            )
            return f" That id is on line {row.line}, but under the name {self.name(row)}. {group}"
        if sender.system in ("canvas", "moodle", "brightspace") and sender.system != self.layout.system:
            return f" The work came from {sender.system.title()}: give the sheet that it exports."
        if sender.system == "canvas" and sender.id.startswith("anon_"):
            return " Canvas hid the names: download the work again once it shows them."
        if sender.system == "moodle":
            return " Moodle numbers students anew in each assignment: is this that assignment's worksheet?"
        return self._cause

    def _comparisons(self, sender: Sender) -> list[list[tuple[str, str]]]:
        system, by_name = self.layout.system, [[_name_key(sender.name)]]
        if sender.system == system and self.layout.key is not None:
            return [[key] for key in _id_keys(system, sender.id)]
        # The numbers in these downloads mean nothing outside their own system.
        if sender.system in ("moodle", "brightspace"):
            return by_name if system in ("folder", sender.system) else []
        if sender.system == "canvas":
            return []
        by_hand = sender.system in ("folder", "nbgrader")
        kinds = ["id", system] if by_hand or system == "blackboard" else ["id"]
        spellings = [_id_keys(kind, text) for kind in kinds for text in (sender.id, sender.email)]
        by_id = [list(keys) for keys in zip(*spellings, strict=True)]
        return by_id + (by_name if by_hand or not self._has_ids else [])


def _id_keys(kind: str, text: str) -> list[tuple[str, str]]:
    """An id as it is, and as it may come back from a spreadsheet: other case, no leading zeros, 123.00."""
    exact = unicodedata.normalize("NFKC", text).lstrip("#'")
    loose = exact.casefold()
    if number := re.fullmatch(r"(\d+|\d{1,3}(?:[,.' ]\d{3})+)(?:[.,]00?)?", exact):
        loose = re.sub(r"\D", "", number[1]).lstrip("0") or "0"
    return [(kind, exact), (f"loose {kind}", loose)]


def _name_key(name: str) -> tuple[str, str]:
    """The same for "Doe, Jane", "Jane Doe", "jane_doe" and "Jane Doe 20271234"."""
    letters = re.sub("['’]", "", unicodedata.normalize("NFKC", name).casefold())
    return "name", " ".join(sorted(re.findall(r"[^\s,._-]+", re.sub(r"\w?\d{5,}", "", letters))))


def _letters(name: str) -> list[str]:
    """A name's words, without accents or digits."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+", plain)
