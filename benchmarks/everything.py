"""Every timing in docs/performance.md. It takes most of an hour, and wants a quiet machine."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import commands
import grading
import late_notebook
import marking
import notebooks
import own_numbers
import photographs
import practice
import sliders
import verbs
from rich import print as show

from worked import LESSONS

if __name__ == "__main__":
    commands.main()
    verbs.main(whole_site=True)
    notebooks.main([])
    show(sliders.table(sliders.measure()))
    print(grading.HEADER)
    for name in LESSONS:
        print(grading.row(grading.race(name)), flush=True)
    print(*grading.scale(LESSONS[2]), sep="\n")
    late_notebook.main()
    print(marking.measure())
    practice.main()
    own_numbers.main()
    photographs.main()
