"""What `reglab grade` and `reglab check` print."""

from pathlib import Path
from typing import TYPE_CHECKING

from reglab.runner.terminal import say

if TYPE_CHECKING:
    from reglab.staff.publish import Summary

TRIAGE_LINES = 40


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
