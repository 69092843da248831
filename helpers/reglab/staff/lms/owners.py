"""What a sheet adds to a download: real names, lasting ids, the members of groups, and Moodle's times."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from reglab.errors import Refusal
from reglab.staff.lms.model import Sender, Submitted
from reglab.staff.lms.roster import Roster
from reglab.staff.lms.sheet_layouts import squashed
from reglab.staff.lms.table import SEPARATORS, Row, printable, read_text
from reglab.staff.times import recorded_time

Groups = Mapping[str, list[str]]
"""For each student's id, the ids of their whole group."""


def read_groups(content: bytes) -> Groups:
    """A CSV file with a column of ids and one of groups, such as the roster that Canvas exports for a group set."""
    for rows in (list(read_text(content).rows(separator)) for separator in SEPARATORS):
        for place, header in enumerate(rows[:20]):
            at = {squashed(text): index for index, text in enumerate(header.values)}
            who, group = (next((at[n] for n in names if n in at), None) for names in (_ID_HEADERS, _GROUP_HEADERS))
            if who is not None and group is not None:
                members = defaultdict(list)
                for row in (row for row in rows[place + 1 :] if row[who] and row[group]):
                    members[row[group].casefold().rstrip(".")].append(re.sub(r"[.,]00?$", "", row[who]))
                groups = {student: ids for ids in members.values() for student in ids}
                if len(groups) < sum(len(set(ids)) for ids in members.values()):
                    raise Refusal("--groups: a student is in two groups. Give one group set.")
                if not groups:
                    raise Refusal("--groups: the file lists nobody. To forget the groups, give --no-groups.")
                return groups
    raise Refusal(
        "--groups takes a CSV file with a column headed canvas_user_id or ID, and one headed group_name or Group."
    )


_ID_HEADERS, _GROUP_HEADERS = ("canvasuserid", "id", "username"), ("groupname", "group", "team")


def with_owners(files: Iterable[Submitted], roster: Roster | None, groups: Groups) -> Iterator[Submitted]:
    """Each file, with whatever the sheet and the list of groups say of it."""
    # Headers are translated, so Moodle's column of groups is known by holding the folders' names.
    teams: dict[str, dict[Row, None]] = defaultdict(dict)
    for row in roster.layout.students if roster and roster.layout.system == "moodle" else []:
        for cell in filter(None, row.values[2 : roster.layout.columns[0].index if roster else 0]):
            teams[squashed(cell)][row] = None
    for file in files:
        system = file.sender.system
        if system == "moodle" and roster:
            team = list(teams.get(squashed(file.sender.name), ()))
            rows = team or roster.rows(file.sender)
            people = tuple(_moodle_student(row, roster) for row in rows)
            if team or (len(rows) == 1 and roster.layout.system == "moodle"):
                file = replace(file, members=people) if team else replace(file, sender=people[0])
                file = _with_moodle_status(file, rows[0], roster)
        elif ids := groups.get(file.sender.id):
            file = replace(
                file, members=tuple(_named(Sender(system, each, each), roster) for each in dict.fromkeys(ids))
            )
        else:
            file = replace(file, sender=_named(file.sender, roster))
        yield file


def with_names(file: Submitted, rosters: list[Roster]) -> Submitted:
    """The file, with its people named by the first of these earlier sheets that has them."""

    def named(sender: Sender) -> Sender:
        fitting = (roster for roster in rosters if sender.system != "moodle" and len(roster.rows(sender)) == 1)
        return _named(sender, next(fitting, None))

    return (
        replace(file, members=tuple(map(named, file.members)))
        if file.members
        else replace(file, sender=named(file.sender))
    )


def handed_in_apart(files: Iterable[Submitted], groups: Groups) -> list[list[str]]:
    """The groups in which several members each handed in, so that no one file is the group's."""
    senders = {file.sender.id for file in files}
    return [list(ids) for ids in dict.fromkeys(map(tuple, groups.values())) if len(senders.intersection(ids)) > 1]


def _named(sender: Sender, roster: Roster | None) -> Sender:
    rows = roster.rows(sender) if roster else []
    if not roster or len(rows) != 1:
        return sender
    # Canvas's downloads run a name's words together.
    name = roster.name(rows[0]) if sender.system == "canvas" else sender.name
    return Sender(sender.system, sender.id, name, sender.email, _ids(rows[0], roster))


def _ids(row: Row, roster: Roster) -> tuple[str, ...]:
    return tuple(printable(row[index]) for index in roster.layout.id_columns if row[index])


def _moodle_student(row: Row, roster: Roster) -> Sender:
    email = next((cell for cell in row.values[:6] if re.fullmatch(r"[^\s@]+@[^\s@]+", cell)), "")
    number = re.sub(r"^\D+", "", row[roster.layout.key or 0])
    return Sender(
        "moodle", number, roster.name(row) if email or roster.has_names else number, printable(email), _ids(row, roster)
    )


def _with_moodle_status(file: Submitted, row: Row, roster: Roster) -> Submitted:
    """Only English is understood here. In another language lateness stays unknown, and the results say so."""
    cells = {squashed(header): row[index] for index, header in enumerate(roster.layout.header.values)}
    status = cells.get("status", "").casefold()
    late = bool(re.search(r"\blate\b", status)) if status.startswith("submitted") else None
    time = recorded_time(cells.get("lastmodifiedsubmission", ""))
    return replace(file, time=time, late=late, draft=status.startswith("draft"))
