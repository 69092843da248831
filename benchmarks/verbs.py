"""The CPU time of every verb that a student calls, on a first visit and late in a term, and of `build` and `site`.

python benchmarks/verbs.py [--whole-site]

Each visit has a new Python with an IPython shell. "First" is a verb's first call there, with whatever it must load,
and "again" the median of five more. Late in the term there are 10,000 practice attempts in the history, 2,000 cells
have been run, and the saved notebook holds ten photographs of 4 MB. The site is of one lesson, unless asked for whole.
"""

import argparse
import base64
import json
import multiprocessing
import os
import random
import resource
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from time import process_time

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from student_kernel import student_kernel

ROOT = Path(__file__).parent.parent
LESSON = "02_one_estimator_three_ways"
ATTEMPTS, CELLS, PHOTOGRAPHS, PHOTOGRAPH_BYTES = 10_000, 2_000, 10, 4_000_000
RIGHT, UNFORESEEN = (f"def origin_slope(x, y):\n    return x @ y / (x @ x{slip})" for slip in ("", " + 1"))
CHECK = 'check("origin_slope", origin_slope)'
# What is timed, the cell that is run before it, the cell itself, and words that its output must have.
VERBS = [
    ("import the lesson's verbs", "", "from reglab import check, hint, once_written, progress, solution, use_keys", ""),
    ("data", "", "from reglab import data\npenguins = data.penguins()", ""),
    ("check, wrong in an unforeseen way", UNFORESEEN, CHECK, "Not yet"),
    ("check, right", RIGHT, CHECK, "Correct"),
    ("check, a derivation", "", 'check("moment_derivation", chain)', "Correct"),
    ("hint", "", 'hint("origin_slope")', "Hint"),
    ("solution", "", 'solution("origin_slope")', "def origin_slope"),
    ("once_written", "", "with once_written:\n    slope = origin_slope(penguins.mass, penguins.mass)", ""),
    ("progress", "", "progress()", "points"),
    ("import practice", "", "from reglab import practice", ""),
    ("practice", "", 'problem = practice("02")', "To see this one again"),
    ("practice, with a picture", "", 'problem = practice("read_logistic_curve", seed=1)', "To see this one again"),
    ("check, a problem", 'problem = practice("slope_from_table", seed=1)', "check(problem, [1.5, 2.5])", "Not yet"),
    ("hint, a problem", "", "hint(problem)", "Hint"),
    ("solution, a problem", "", "solution(problem)", "The answer is"),
    ("explore, a still figure", "", "from reglab import explore\nexplore.hubble_diagram()", "nebulae"),
    ("explore, the first picture of a slider", "", "explore.three_criteria()", "sum of squares"),
    ("my_problem", 'use_keys("hw")', 'from reglab import my_problem\nmy_problem("slope_from_table", "s1")', "s1"),
]


def make_it_late_in_term(folder, kernel):
    rng, names = random.Random(0), ["slope_from_table", "spread_of_slope", "t_or_z", "variance_split"]
    with (folder / "practice_history.txt").open("w") as history:
        for n in range(ATTEMPTS):
            print(f"answer {n:08x} {rng.getrandbits(32):08x}", file=history)
            print(rng.choice(names), rng.choice(["right", "missed"]), file=history)
    notebook = json.loads((folder / f"{LESSON}.ipynb").read_bytes())
    photograph = {"image/jpeg": base64.b64encode(rng.randbytes(PHOTOGRAPH_BYTES)).decode()}
    notebook["cells"][0]["attachments"] = {f"{n}.jpg": photograph for n in range(PHOTOGRAPHS)}
    (folder / f"{LESSON}.ipynb").write_text(json.dumps(notebook, indent=1))
    for n in range(CELLS):
        kernel.run(f"value_{n} = {n}", cell_id=str(n))


def time_verbs(folder, is_late):
    """Each verb's milliseconds at its first call and afterwards."""
    os.environ["JPY_SESSION_NAME"] = f"{LESSON}.ipynb"
    solution = json.loads((folder / "keys" / LESSON / "moment_derivation.json").read_bytes())["solution"]
    rows = []
    with student_kernel(folder) as kernel:
        kernel.names["chain"] = solution.split('"""')[-2]
        for _, before, cell, expected in VERBS:
            # After the first import, from which on the verbs follow every cell.
            if is_late and len(rows) == 1:
                make_it_late_in_term(folder, kernel)
            kernel.run(before)
            times = []
            for _ in range(6):
                began = process_time()
                shown = kernel.run(cell)
                times.append(1000 * (process_time() - began))
                assert not shown.error and expected in shown.text, (cell, shown.error, shown.text)
            rows.append((times[0], statistics.median(times[1:])))
    return rows


def cpu_seconds(*arguments):
    """The CPU time of one reglab command, with that of the kernels that it starts."""
    from classroom import command  # Not at the top, where it would load the package for the students' shells too.

    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = command("reglab", *arguments, cwd=ROOT)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert result.returncode == 0, result.stdout + result.stderr
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(whole_site=False):
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        course, handout, site, notebooks = (Path(scratch, name) for name in ("course", "handout", "site", "notebooks"))
        (course / "assignments").mkdir(parents=True)
        (course / "assignments" / "hw.toml").write_text('problems = "slope_from_table"')
        cpu_seconds("course", course, "hw")
        shutil.copytree(ROOT / "notebooks", notebooks)
        shutil.copytree(course / "release" / "hw", notebooks, dirs_exist_ok=True)
        columns = []
        for is_late in False, True:
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                columns.append(pool.apply(time_verbs, (notebooks, is_late)))
        print("| Verb (ms of CPU) | First visit: first | again | Late in the term: first | again |")
        print("|:--|--:|--:|--:|--:|")
        for (name, *_), small, large in zip(VERBS, *columns, strict=True):
            print(f"| {name} | {' | '.join(f'{time:.0f}' for time in (*small, *large))} |", flush=True)

        print("\n| Command | Seconds of CPU |\n|:--|--:|")
        print(f"| build, one lesson | {cpu_seconds('build', '--check', '02'):.1f} |")
        print(f"| build, every lesson | {cpu_seconds('build', '--check'):.1f} |", flush=True)
        if not whole_site:
            cpu_seconds("handout", handout, "02", "--course", course)
        options, of = ([], "the whole course") if whole_site else (["--handout", handout], "one lesson")
        for run in "from nothing", "with nothing changed":
            print(f"| site of {of}, {run} | {cpu_seconds('site', site, *options):.1f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whole-site", action="store_true", help="build the whole course's site, which takes minutes")
    main(parser.parse_args().whole_site)
