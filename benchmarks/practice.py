"""How long a practice problem takes to appear, in an IPython shell, for every generator.

python benchmarks/practice.py
"""

import contextlib
import io
import statistics
import tempfile
from time import perf_counter

from IPython.core.interactiveshell import InteractiveShell


def main():
    shell = InteractiveShell.instance()

    def milliseconds(source):
        began = perf_counter()
        with contextlib.redirect_stdout(io.StringIO()):
            shell.run_cell(source).raise_error()
        return 1000 * (perf_counter() - began)

    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        loading = milliseconds("from reglab import check, hint, practice, solution")
        first = milliseconds("problem = practice('02', seed=0)")
        from reglab.problems import generators

        times = {name: milliseconds(f"problem = practice({name!r}, seed=1)") for name in generators()}
    slowest = max(times, key=times.get)
    print(f"practice: import {loading:.0f} ms, first problem {first:.0f} ms; then, over {len(times)} generators,")
    print(f"median {statistics.median(times.values()):.0f} ms, slowest {times[slowest]:.0f} ms ({slowest})")


if __name__ == "__main__":
    main()
