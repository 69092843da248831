"""Every timing in docs/performance.md. It takes about half an hour, and wants a quiet machine."""

import signal
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from time import perf_counter

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import grading
import marking
import notebooks
import own_numbers
import photographs
import practice
import sliders
from rich import print as show
from timing import timed

from worked import LESSONS, ROOT


def seconds_to_start(folder):
    line = [Path(sysconfig.get_path("scripts"), "reglab"), "start", folder, "--no-browser"]
    began = perf_counter()
    with subprocess.Popen(line, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as server:
        next(text for text in server.stderr if "is running at" in text)
        seconds = perf_counter() - began
        server.send_signal(signal.SIGTERM)
    return seconds


def commands():
    with tempfile.TemporaryDirectory() as scratch:
        print(f"reglab start, until it serves: {seconds_to_start(Path(scratch, 'work')):.1f} s")
        print(f"reglab build --check: {timed('reglab', 'build', '--check', cwd=ROOT).seconds:.1f} s")
        for which in ("new", "unchanged"):
            print(f"reglab course, {which}: {timed('reglab', 'course', Path(scratch, 'course')).seconds:.1f} s")


if __name__ == "__main__":
    commands()
    notebooks.main([])
    show(sliders.table(sliders.measure()))
    print(grading.HEADER)
    for name in LESSONS:
        headline = name.startswith("02")
        print(grading.row(grading.race(name, peer=20 if headline else 3, pairs=headline)), flush=True)
    print(*grading.scale(LESSONS[2]), sep="\n")
    print(marking.measure())
    practice.main()
    own_numbers.main()
    photographs.main()
