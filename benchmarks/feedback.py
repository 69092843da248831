"""Write the card that `check` shows for each answer, and time the second look.

    python benchmarks/feedback.py ANSWERS.json CARDS.json

ANSWERS.json is a list of objects, each with an `exercise` and the `source` of its answer cell. Each cell is run in a
new IPython, after the worked lesson's earlier cells. CARDS.json is the same list with `card` and `seconds` added.
"""

import itertools
import json
import statistics
import sys
import tempfile
from pathlib import Path
from time import perf_counter
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from reglab.checking import second_look
from reglab.checking.key_files import PRACTICE_KEYS, find_key
from reglab.runner.cells import check_call, is_display_only
from student_kernel import student_kernel
from worked import code_cells


def with_card(answer, folder):
    name, looks, look = answer["exercise"], [], second_look.second_look
    cells = code_cells(find_key(PRACTICE_KEYS, name).lesson, "worked", extras=True)
    *earlier, _ = itertools.takewhile(lambda source: source != check_call(name), cells)

    def timed_look(*arguments):
        began = perf_counter()
        verdict = look(*arguments)
        looks.append(perf_counter() - began)
        return verdict

    with student_kernel(folder) as kernel, mock.patch.object(second_look, "second_look", timed_look):
        for source in itertools.filterfalse(is_display_only, earlier):
            assert not kernel.run(source).error, source
        cell = kernel.run(answer["source"], name)
        shown = [cell.text, kernel.run(check_call(name), f"{name}-check").text]
    return answer | dict(card="\n".join(filter(None, shown)), seconds=round(sum(looks), 3))


if __name__ == "__main__":
    answers, cards = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        results = [with_card(answer, Path(scratch)) for answer in json.loads(answers.read_bytes())]
    cards.write_text(json.dumps(results, ensure_ascii=False, indent=1), encoding="utf-8")
    failing = [result["seconds"] for result in results if "✓ Correct" not in result["card"]]
    # An answer whose mistake is already named gets no second look.
    looks = [seconds for seconds in failing if seconds > 0.002] or [0.0]
    print(f"{len(results)} answers, {len(failing)} failing, {len(looks)} second looks")
    print(f"second look: median {statistics.median(looks):.2f} s, longest {max(looks):.2f} s")
