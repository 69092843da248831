"""What `reglab grade` and `reglab mark` print."""

from collections import defaultdict
from pathlib import Path

from reglab.runner.terminal import say
from reglab.staff.results.publish import Summary

TRIAGE_LINES = 40
ALIKE = 5


def print_summary(summary: Summary, folder: Path) -> None:
    """Print which assignments were graded, every grade that changed, and who needs a human."""
    named = [name if name == title else f"{name} ({title})" for name, title in summary.assignments.items()]
    say(f"{'Published' if summary.ran is None else 'Graded'}: {', '.join(named) or 'nothing'}")
    counts = ", ".join(f"{count} {status.replace('_', ' ')}" for status, count in sorted(summary.statuses.items()))
    ran = "" if summary.ran is None else f" Run this time: {summary.ran}."
    say(f"Submissions: {summary.statuses.total()} ({counts or 'none'}).{ran}")
    if summary.to_mark:
        say(f"Written answers to mark: {summary.to_mark}. Next: reglab mark --course {folder}")
    for sheet in summary.sheets:
        say(sheet)
    say(f"Scores, feedback and report.html are in {folder / 'results'}")
    if summary.changes:
        say(f"\nGrades that had been given out, and have changed ({len(summary.changes)}; all are in changes.csv):")
    for who, change in summary.changes:
        say(f"{who}, {change.assignment}: {change.old or 'no grade'} -> {change.new or 'no grade'}; {change.why}", 2)
    say(f"\nNeeds a human ({len(summary.triage)}):" if summary.triage else "Nothing needs attention.")
    whom = defaultdict(list)
    for who, why in summary.triage:
        whom[why].append(who)
    lines = [
        f"{who}: {why}"
        for why, group in whom.items()
        for who in (group if len(group) < ALIKE else [f"{len(group)} students"])
    ]
    for line in lines[:TRIAGE_LINES]:
        say(line, 2)
    if len(summary.triage) > min(len(lines), TRIAGE_LINES):
        say("All are listed in report.html.", 2)
    if summary.triage:
        say(f"To settle or dismiss these: reglab mark --course {folder}")
