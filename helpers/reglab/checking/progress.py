"""The card that lists how a lesson's exercises stand."""

from collections.abc import Mapping
from dataclasses import dataclass

from reglab.checking.card import show
from reglab.checking.key import Key
from reglab.checking.kinds import kind_of
from reglab.checking.saved_notebook import LOST_PICTURE
from reglab.checking.verdict import LOOKS, PASSING, Verdict, points
from reglab.checking.verdict_display import templates

PLACE_TO_STOP = "A good place to stop. The second half starts here."


@dataclass(frozen=True)
class Line:
    """One exercise in the list."""

    key: Key
    look: str
    tags: list[str]
    after_the_break: bool


def show_progress(keys: list[Key], verdicts: Mapping[str, Verdict], written: Mapping[str, str]) -> None:
    """Show the list. `written` has the look of each written answer that could be read."""
    first_after_break = next((key for key in keys[1:] if key.second_half and not keys[0].second_half), None)
    for_points = any(key.points for key in keys)
    lines = [Line(key, _look(key, verdicts, written), _tags(key, for_points), key is first_after_break) for key in keys]
    # A written answer that cannot be read is counted neither as done nor as still to do.
    counted = [line for line in lines if line.look != "unseen"]
    core = [line.look in PASSING for line in counted if not line.key.stretch]
    stretch = [line.look in PASSING for line in counted if line.key.stretch]
    summary = f"Core: {sum(core)} of {len(core)} done. Stretch: {sum(stretch)} of {len(stretch)}." if stretch else ""

    checked = [key for key in keys if key.truth]
    earned = sum(points(verdicts[key.name], key) for key in checked if key.name in verdicts)
    total = sum(key.points for key in checked)
    heading = f"{earned:g} of {total:g} checked points" if total else f"{sum(core)} of {len(core)} exercises done"
    aside = _about_written_answers({line.look for line in lines})

    html = templates.get_template("progress.html").render(
        heading=heading, summary=summary, done=sum(core), needed=len(core),
        lines=lines, place_to_stop=PLACE_TO_STOP, aside=aside,
    )  # fmt: skip
    show(html, "\n".join(filter(None, [heading, summary, *map(_as_text, lines), aside])))


def _look(key: Key, verdicts: Mapping[str, Verdict], written: Mapping[str, str]) -> str:
    if kind_of(key).by_hand:
        return written.get(key.name, "unseen")
    return verdicts[key.name].status if key.name in verdicts else "unchecked"


def _tags(key: Key, for_points: bool) -> list[str]:
    return [tag for tag, applies in [("stretch", key.stretch), ("no points", for_points and not key.points)] if applies]


def _about_written_answers(looks: set[str]) -> str:
    if "lost_picture" in looks:
        return f"A written answer in the saved file {LOST_PICTURE}"
    if "unwritten" in looks:
        return "A written answer is blank in the saved file. If you have written it since, save and run this again."
    if "unseen" in looks:
        return "Written answers cannot be seen from here, so check for yourself that you have given each one."
    return ""


def _as_text(line: Line) -> str:
    symbol, word, _ = LOOKS[line.look]
    text = f"{symbol} {line.key.position}. {line.key.title}: {word}" + "".join(f" ({tag})" for tag in line.tags)
    return f"{PLACE_TO_STOP}\n{text}" if line.after_the_break else text
