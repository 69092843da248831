"""Whose file is this? One reader for each LMS, which gives None for a download that is not of its kind."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from reglab.errors import Refusal
from reglab.staff.lms.archive import Member
from reglab.staff.lms.model import Sender, System
from reglab.staff.times import recorded_time


@dataclass(frozen=True)
class Handin:
    """What a download records about one file or folder at its top."""

    sender: Sender
    time: datetime | None = None
    upload: int | None = None  # a serial number, where there is no time
    late: bool | None = None
    feedback_name: str = ""
    assignment: str = ""  # where one download spans several

    @property
    def order(self) -> float | None:
        """A number that is greater for a later attempt, if anything says which is later."""
        return self.time.timestamp() if self.time else self.upload


Owners = dict[str, list[Handin]]  # by the name at the top of the download

GRADESCOPE_INDEX = "submission_metadata.yml"
_PAPERWORK = re.compile(
    rf"index\.html?|{GRADESCOPE_INDEX}|readme(\.\w+)?|.*\.(csv|tsv|xlsx?)", re.IGNORECASE | re.DOTALL
)
_CANVAS = re.compile(
    r"(?P<name>\S*?)_(?P<late>(?:LATE|late)_)?(?P<id>[1-9]\d*)_(?:(?P<upload>[1-9]\d*)_.*|(?:text|link)\.html)"
)
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<id>anon_(?!\d{5})[A-Za-z0-9]{5})_(?:(?P<upload>\d+)_.*|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_(?P<plugin>assignsubmission_[a-z]+)(?P<rest>_.*)?")
# The word before the time is "attempt", in the language of the site.
_BLACKBOARD = re.compile(r"(?P<stem>.+?)_[^_\d]+_(?P<time>\d{4}(?:-\d\d){5})(?P<rest>_.*|\.txt)")
_BLACKBOARD_NAME = re.compile(r"^[^:\n]*:\s*(?P<name>.*) \((?P<id>[^()\n]+)\)\s*$", re.MULTILINE)
_BRIGHTSPACE = re.compile(
    r"(?P<first>\d+)-(?P<second>\d+) - (?P<name>.+?) ?- "
    r"(?P<date>(?:(?! - ).)*\d{4}(?:(?! - ).)*?) "
    r"(?P<hour>\d\d?)[:_h]?(?P<minute>\d\d)(?P<half>\s?[AaPp]\.?[Mm]\.?)?(?: ?- .*)?"
)
_BRIGHTSPACE_UNDATED = re.compile(r"(?P<first>\d{3,})-(?P<second>\d{3,}) - (?P<name>.+?) - .*")


def is_paperwork(member: Member) -> bool:
    """Whether it is an LMS's index, or the TA's own notes or sheet, lying beside the submissions."""
    return member.is_loose and bool(_PAPERWORK.fullmatch(member.parts[0]))


def _matches(members: list[Member], *patterns: re.Pattern[str]) -> dict[str, re.Match[str]]:
    """The top names that fit a pattern, provided that at least half of the names do."""
    found = {}
    for name in dict.fromkeys(member.parts[0] for member in members):
        if match := next(filter(None, (pattern.fullmatch(name) for pattern in patterns)), None):
            found[name] = match
    others = {member.parts[0] for member in members if not is_paperwork(member)} - found.keys()
    return found if len(found) >= len(others) else {}


def _canvas(members: list[Member]) -> Owners | None:
    owners = {}
    for top, match in _matches(members, _CANVAS_ANONYMOUS, _CANVAS).items():
        name = match.groupdict().get("name")
        prefix = match["id"] if name is None else f"{name}_{match['id']}"
        upload = int(match["upload"]) if match["upload"] else None
        feedback = f"{prefix}_{upload}_feedback.html" if upload else ""
        sender = Sender("canvas", match["id"], name or match["id"])
        owners[top] = [Handin(sender, upload=upload, late=bool(match["late"]), feedback_name=feedback)]
    # Names such as hw_1_2_ann.ipynb or ann_4711_10_newton.ipynb fit too, but their numbers repeat.
    handins = [handin for (handin,) in owners.values()]
    ids, senders = {h.sender.id for h in handins}, {h.sender for h in handins}
    uploads = {h.upload if h.upload and h.upload < 100 else (h.sender.id, h.upload) for h in handins}
    return owners if 2 * len(ids) > len(senders) and 2 * len(uploads) > len(handins) else None


def _moodle(members: list[Member]) -> Owners | None:
    owners = {}
    for top, match in _matches(members, _MOODLE).items():
        # Moodle takes the participant's number from after the first underscore.
        name = match["name"].replace("_", " ")
        separator = f"{match['rest'] or ''}/" if match["rest"] in (None, "_") else "_"
        feedback = f"{name}_{match['id']}_{match['plugin']}{separator}feedback.html"
        owners[top] = [Handin(Sender("moodle", match["id"], name), feedback_name=feedback)]
    return owners or None


def _blackboard(members: list[Member]) -> Owners | None:
    matches = _matches(members, _BLACKBOARD)
    senders: dict[str, Sender] = {}  # by "<title>_<username>", either of which may hold underscores
    for member in members:
        match = matches.get(member.parts[0])
        if match and match["rest"] == ".txt" and member.is_loose:
            line = _BLACKBOARD_NAME.search(small_text(member))
            if line and match["stem"].endswith(f"_{line['id']}"):
                senders[match["stem"]] = Sender("blackboard", line["id"], line["name"].strip())
    stems = {match["stem"] for match in matches.values()}
    titles = {stem.removesuffix(sender.id) for stem, sender in senders.items()}
    if not titles and (len(stems) > 2 or all(stem.count("_") == 1 for stem in stems)):
        shared = takewhile(lambda words: len(set(words)) == 1, zip(*(s.split("_")[:-1] for s in stems), strict=False))
        titles = {"_".join(words[0] for words in shared) + "_"}
    for stem in stems - senders.keys():
        usernames = [stem.removeprefix(title) for title in titles if stem.startswith(title)]
        if len(usernames) == 1 and usernames[0]:
            senders[stem] = Sender("blackboard", usernames[0], usernames[0])
    owners = {}
    for top, match in matches.items():
        if match["stem"] in senders:
            time = recorded_time("{}-{}-{} {}:{}:{}".format(*match["time"].split("-")))
            owners[top] = [Handin(senders[match["stem"]], time)]
    return owners if matches else None


def _brightspace(members: list[Member]) -> Owners | None:
    matches = _matches(members, _BRIGHTSPACE, _BRIGHTSPACE_UNDATED)
    # One of the two numbers is the assignment's, and so the same for everyone.
    firsts, names = ({match[group] for match in matches.values()} for group in ("first", "name"))
    number = "second" if len(firsts) == 1 and len(names) > 1 else "first"
    bearers = defaultdict(set)
    for match in matches.values():
        bearers[match[number]].add(match["name"])
    owners = {}
    for top, match in matches.items():
        shared = len(bearers[match[number]]) > 1
        student = f"{match[number]} {match['name']}" if shared else match[number]
        time = None
        if match.re is _BRIGHTSPACE:
            time = recorded_time(f"{match['date']} {match['hour']}:{match['minute']}{match['half'] or ''}")
        owners[top] = [Handin(Sender("brightspace", student, match["name"]), time)]
    return owners or None


def _gradescope(members: list[Member]) -> Owners | None:
    index = next((member for member in members if member.is_loose and member.parts[0] == GRADESCOPE_INDEX), None)
    if index is None:
        return None
    import yaml  # Slow to load, and no other download needs it.

    try:
        # The base loader builds only text, lists and dicts, so an id keeps its leading zeros.
        records = yaml.load(index.read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        people = {
            top: [
                [_yaml_text(person, key) for key in (":sid", ":name", ":email")]
                for person in record.get(":submitters") or []
            ]
            for top, record in records.items()
        }
    except (yaml.YAMLError, AttributeError, Refusal) as error:
        raise Refusal(f"{index.origin} cannot be read. Export the submissions again. ({error})") from None
    emails = defaultdict(set)  # students type their own ids, so two can give the same one
    for group in people.values():
        for sid, _, email in group:
            emails[sid].add(email)
    owners: Owners = {}
    for top, group in people.items():
        time = recorded_time(_yaml_text(records[top], ":created_at"))
        for sid, name, email in group:
            if student := (sid if sid and len(emails[sid]) == 1 else email):
                sender = Sender("gradescope", student, name or student, email)
                owners.setdefault(top, []).append(Handin(sender, time))
    return owners


def _yaml_text(record: dict, key: str) -> str:
    text = str(record.get(key, "")).strip()
    return "" if text in ("~", "null") else text


def small_text(member: Member) -> str:
    """The start of a receipt or a timestamp; empty if it cannot be read."""
    try:
        return member.fetch(4096).decode(errors="replace") if member.fetch else ""
    except Refusal:
        return ""


# Canvas comes last because its pattern is the loosest.
READERS: dict[System, Callable[[list[Member]], Owners | None]] = {
    "gradescope": _gradescope,
    "moodle": _moodle,
    "blackboard": _blackboard,
    "brightspace": _brightspace,
    "canvas": _canvas,
}
