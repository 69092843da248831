"""What `reglab grade` and `reglab check` print."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from reglab.checking.key import Key
from reglab.checking.verdict import LOOKS, points
from reglab.grading.assess import Assessment

if TYPE_CHECKING:
    from reglab.grading.publish import Summary

TRIAGE_LINES = 40


def say(text: str, indent: int = 0) -> None:
    """Students' text may hold escape codes, which a terminal would obey."""
    shown = "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in text)
    print(textwrap.indent(shown, " " * indent))


def print_summary(summary: "Summary", folder: Path) -> None:
    counts = ", ".join(f"{count} {status.replace('_', ' ')}" for status, count in sorted(summary.statuses.items()))
    say(f"Submissions: {summary.statuses.total()} ({counts or 'none'}). Run this time: {summary.ran}.")
    if summary.to_mark:
        say(f"Written answers to mark: {summary.to_mark}. Next: reglab mark --course {folder}")
    for sheet in summary.sheets:
        say(sheet)
    say(f"Scores, feedback and report.html are in {folder / 'results'}")
    say(f"\nNeeds a human ({len(summary.triage)}):" if summary.triage else "Nothing needs attention.")
    for who, why in summary.triage[:TRIAGE_LINES]:
        say(f"{who}: {why}", 2)
    if len(summary.triage) > TRIAGE_LINES:
        say("The rest are in report.html.", 2)


def print_check(keys: list[Key], assessment: Assessment) -> bool:
    """Gives whether the notebook is ready to hand in."""
    found = [(key, assessment.outcomes[key.name].verdict) for key in keys if key.name in assessment.outcomes]
    for key, verdict in found:
        symbol, word, _ = LOOKS[verdict.status]
        say(f"{symbol} {key.position}. {key.name}: {word}")
        if verdict.status != "correct":
            for text in filter(None, [verdict.message, verdict.evidence, *verdict.notes]):
                say(text, 4)
    earned, total = sum(points(v, key) for key, v in found), sum(key.points for key, _ in found if key.truth)
    say(f"\n{earned:g} of {total:g} checked points, on the practice inputs.")
    for text in [*assessment.notes, *(f"Run All would stop here. {error}" for error in assessment.errors)]:
        say(text)
    finished = all(verdict.status in ("correct", "to_mark") for _, verdict in found)
    return finished and not assessment.notes and not assessment.errors
