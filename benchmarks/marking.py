"""Time `reglab mark` in Chromium, from Enter until the next unmarked answer is on screen.

    python benchmarks/marking.py [STUDENTS]

The class comes from `reglab sample`. Every answer timed is one that has not been shown before, and each is marked
a quarter of a second before moving on. The clock runs in the page, from the key event to the frame after the
answer changes.
"""

import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from browser import chromium
from classroom import command
from marking_page import marking, open_page, press

WARM_UP, MOVES = 2, 60
STOPWATCH = """card => {
    window.lap = new Promise(finish => document.addEventListener("keydown", key => {
        new MutationObserver((_, observer) => {
            if (!card.querySelector(".answer")) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => finish(performance.now() - key.timeStamp)));
        }).observe(card, {childList: true});
    }, {capture: true, once: true}));
}"""


@dataclass(frozen=True)
class Timing:
    """In milliseconds."""

    students: int
    median: float
    ninetieth_percentile: float
    slowest: float


def measure(students=300, course=None):
    """Makes and grades a sample class, unless `course` is a graded one that may be marked at will."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if course is None:
            course = folder / "course"
            command("reglab", "sample", folder, "--students", students).check_returncode()
            # The sample holds one unreadable file, so 1 is the status of success.
            if (graded := command("reglab", "grade", folder / "submissions.zip", "--course", course)).returncode > 1:
                raise RuntimeError(graded.stderr)
        delays = []
        with marking(course, folder / "home") as address, chromium() as first:
            page = open_page(first, address)
            for _ in range(min(WARM_UP + MOVES, students - 3)):
                press(page, "1", gap=250)
                page.locator("#card").evaluate(STOPWATCH)
                page.keyboard.press("Enter")
                delays.append(page.evaluate("window.lap"))
    delays = delays[WARM_UP:]
    return Timing(students, statistics.median(delays), statistics.quantiles(delays, n=10)[-1], max(delays))


if __name__ == "__main__":
    timing = measure(*map(int, sys.argv[1:2]))
    print(
        f"Next answer in a class of {timing.students}: median {timing.median:.0f} ms, "
        f"90th percentile {timing.ninetieth_percentile:.0f} ms, slowest {timing.slowest:.0f} ms"
    )
