"""Write the card that each answer gets, and time the second look.

    python benchmarks/feedback.py ANSWERS.json CARDS.json

ANSWERS.json is a list of objects, each with an `exercise` and the `source` of its answer cell. Each cell is run after
the worked lesson's earlier cells. CARDS.json is the same list with `status`, `card` and `seconds` added.
"""

import json
import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from reglab.checking.verdict_display import verdict_text
from student_cells import checked


def with_card(answer):
    found = checked(answer["exercise"], answer["source"])
    return answer | dict(status=found.verdict.status, card=verdict_text(found.verdict), seconds=round(found.seconds, 3))


if __name__ == "__main__":
    answers, cards = map(Path, sys.argv[1:])
    results = [with_card(answer) for answer in json.loads(answers.read_bytes())]
    cards.write_text(json.dumps(results, ensure_ascii=False, indent=1), encoding="utf-8")
    failing = [result["seconds"] for result in results if result["status"] != "correct"]
    # An answer whose mistake is already named gets no second look.
    looks = [seconds for seconds in failing if seconds > 0.002] or [0.0]
    print(f"{len(results)} answers, {len(failing)} failing, {len(looks)} second looks")
    print(f"second look: median {statistics.median(looks):.2f} s, longest {max(looks):.2f} s")
