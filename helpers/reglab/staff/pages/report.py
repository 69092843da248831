"""The class report: who needs a human, and what to teach again."""

import itertools
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from reglab.checking.key import Key
from reglab.staff.course import Scheme
from reglab.staff.pages import templates
from reglab.staff.standing import Line, Standing

BINS = 10
COMMONEST = 8
SEGMENTS = {"error": "wrong", "timeout": "wrong"}


def report_page(standings: list[Standing], schemes: Mapping[str, Scheme], triage: list[tuple[str, str]]) -> str:
    """`standings` come in order of lesson."""
    graded = [standing for standing in standings if standing.lines]
    by_lesson = itertools.groupby(graded, lambda standing: standing.entry.lesson)
    lessons = [_lesson(schemes[name], list(group)) for name, group in by_lesson]
    return templates.get_template("report.html").render(triage=triage, lessons=lessons, total=len(standings))


def _lesson(scheme: Scheme, standings: list[Standing]) -> dict[str, Any]:
    shares = [_share(standing) for standing in standings]
    histogram = Counter(min(int(share * BINS + 1e-9), BINS - 1) for share in shares)
    lines: dict[str, list[Line]] = defaultdict(list)
    for line in itertools.chain.from_iterable(standing.lines for standing in standings):
        lines[line.key.name].append(line)
    keys = {key.name: key for key in scheme.secret if lines[key.name]}
    mistakes = Counter((name, line.outcome.verdict.mistake) for name in keys for line in lines[name])
    named = [(keys[name], mistake, count) for (name, mistake), count in mistakes.most_common() if mistake]
    return {
        "scheme": scheme,
        "students": len(standings),
        "waiting": sum(standing.status == "to_mark" for standing in standings),
        "median": statistics.median(shares),
        "histogram": [histogram[index] for index in range(BINS)],
        "exercises": [
            (key, Counter(SEGMENTS.get(line.status, line.status) for line in lines[name])) for name, key in keys.items()
        ],
        "mistakes": [(key, mistake, count, _message(key, mistake)) for key, mistake, count in named[:COMMONEST]],
    }


def _share(standing: Standing) -> float:
    """Of the points decided so far, so that unmarked answers do not read as zeros."""
    possible = sum(line.key.points for line in standing.lines if line.points is not None)
    return max(standing.points or 0.0, 0.0) / possible if possible else 0.0


def _message(key: Key, mistake: str) -> str:
    assert key.truth
    messages = {known.name: known.message for known in key.truth.mistakes}
    return (messages | {label.mistake: label.explanation for label in key.truth.labels.values()}).get(mistake, "")
