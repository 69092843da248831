"""Judge the answers in tests/unplanned/, which were written from the student notebooks alone.

`python tests/unplanned_answers.py [02 03 ...]` prints what went amiss, and the share of wrong answers that got a
named mistake or a specific message. Records have since gained mistakes from the first set. Add none from held_out/,
which measures how feedback fares on answers that it has never met.
"""

import runpy
import sys
from pathlib import Path

from reglab.authoring.keys import make_key
from reglab.checking.attempt import attempt
from reglab.checking.diagnose import UNEXPLAINED
from reglab.checking.judge import judge
from worked import lesson

FOLDER = Path(__file__).parent / "unplanned"
SETS = {"first": FOLDER, "held out": FOLDER / "held_out"}
NUMBERS = sorted(path.stem for path in FOLDER.glob("[0-9][0-9].py"))


def verdicts(folder, number, which, seed=0):
    """(exercise and position, verdict) for each answer in the RIGHT or WRONG table of one lesson."""
    exercises = {exercise.name: exercise for exercise in lesson(number).exercises}
    for name, answers in runpy.run_path(str(folder / f"{number}.py"))[which].items():
        key = make_key(exercises[name], seed)
        for position, answer in enumerate(answers):
            yield f"{name}[{position}]", judge(key, attempt(answer, key.task))


def is_specific(verdict):
    return bool(verdict.mistake) or verdict.diagnosis not in ("", UNEXPLAINED, "exception")


def report(folder, numbers):
    right, wrong = ([pair for n in numbers for pair in verdicts(folder, n, which)] for which in ("RIGHT", "WRONG"))
    faults = {
        "right but failed": [pair for pair in right if pair[1].status != "correct"],
        "wrong but passed": [pair for pair in wrong if pair[1].status == "correct"],
        "no specific message": [pair for pair in wrong if not is_specific(pair[1])],
    }
    for fault, pairs in faults.items():
        for name, verdict in pairs:
            print(f"{fault}: {name}: {verdict.message} {verdict.evidence[-160:]!r}")
    print(f"{len(right)} right and {len(wrong)} wrong answers:", {fault: len(pairs) for fault, pairs in faults.items()})
    print(f"specific: {1 - len(faults['no specific message']) / len(wrong):.0%}")


if __name__ == "__main__":
    for title, folder in SETS.items():
        print(f"\nThe {title} set")
        report(folder, sys.argv[1:] or NUMBERS)
