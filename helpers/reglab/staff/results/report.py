"""The class report: who needs a human, who is falling behind, and what to teach again."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from reglab.checking.key import Key
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.gradebook import Grade, Score
from reglab.staff.gradebook.grade import wording
from reglab.staff.lms import Problem
from reglab.staff.people import for_each_student
from reglab.staff.results.pages import templates
from reglab.staff.results.term import share, term_rows

BINS = 10
COMMONEST = 8
SEGMENTS = {"error": "wrong", "timeout": "wrong"}


def report_page(
    assignments: list[Assignment],
    grades: list[Grade],
    people: Mapping[tuple[str, str], str],
    absent: Mapping[str, list[str]],
    triage: Mapping[str, list[Problem]],
) -> str:
    """The page, for assignments in the order of the term."""
    names = [assignment.name for assignment in assignments]
    scored = [(a, [grade for grade in grades if grade.assignment == a.name and grade.scores]) for a in assignments]
    return templates.get_template("report.html").render(
        triage=[problem for problems in triage.values() for problem in problems],
        names=names,
        term=term_rows(names, for_each_student(g for g in grades if g.assignment in names), people, absent),
        share=share,
        absent=absent,
        sections=[_section(assignment, theirs) for assignment, theirs in reversed(scored) if theirs],
        total=len(grades),
    )


def _section(assignment: Assignment, grades: list[Grade]) -> dict[str, Any]:
    shares = [share(grade) for grade in grades]
    histogram = Counter(min(int(each * BINS + 1e-9), BINS - 1) for each in shares)
    scores: dict[str, list[Score]] = defaultdict(list)
    for score in (score for grade in grades for score in grade.scores):
        scores[score.exercise].append(score)
    keys = {key.name: key for key in assignment.secret if scores[key.name]}
    mistakes = Counter((name, score.mistake) for name in keys for score in scores[name])
    named = [(keys[name], mistake, count) for (name, mistake), count in mistakes.most_common() if mistake]
    return {
        "assignment": assignment,
        "students": len(grades),
        "waiting": sum(grade.status == "to_mark" for grade in grades),
        "median": statistics.median(shares),
        "histogram": [histogram[index] for index in range(BINS)],
        "exercises": [
            (key, Counter(SEGMENTS.get(s.status, s.status) for s in scores[name])) for name, key in keys.items()
        ],
        "mistakes": [(key, mistake, count, _message(key, mistake)) for key, mistake, count in named[:COMMONEST]],
        "alike": [(keys[name], *rest) for name, *rest in _alike(assignment, grades) if name in keys],
    }


def _alike(assignment: Assignment, grades: list[Grade]) -> Iterator[tuple[str, bool, list[str]]]:
    """Written answers that are the model answer or each other's: the exercise, whether it is the model's, and whose."""
    writers = defaultdict(list)
    for grade in grades:
        for score in (score for score in grade.scores if score.wording):
            writers[score.exercise, score.wording].append(grade.sender.label)
    models = {name: wording(question.model_answer) for name, question in assignment.written.items()}
    for (name, words), labels in writers.items():
        if words == models.get(name) or len(labels) > 1:
            yield name, words == models.get(name), labels


def _message(key: Key, mistake: str) -> str:
    assert key.truth
    messages = {known.name: known.message for known in key.truth.mistakes}
    return (messages | {label.mistake: label.explanation for label in key.truth.labels.values()}).get(mistake, "")
