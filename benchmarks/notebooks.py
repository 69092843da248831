"""What a student waits for: the import, every check, and each lesson's Run All, with its memory.

python benchmarks/notebooks.py [LESSON ...]
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from timing import peak_memory, timed

from browser import Notebook, chromium, jupyterlab
from reglab.authoring.lesson_files import lesson_names
from reglab.authoring.notebooks import notebook, notebook_bytes
from reglab.authoring.records import Simulation
from worked import LESSONS, ROOT, lesson

LIBRARIES = "import numpy, sympy, scipy.stats, scipy.optimize, matplotlib.figure, ipywidgets, IPython.display"
IMPORT = f"""from time import perf_counter as now
start = now(); {LIBRARIES}
middle = now(); from reglab import check, data, explore, hint, once_written, progress, solution
print(middle - start, now() - middle)"""

# Times each check inside the kernel, the first time that it runs, card included.
STOPWATCH = """import json, time
_times, _check = {}, check
def check(name, answer):
    start = time.perf_counter()
    _check(name, answer)
    _times[name] = 1000 * (time.perf_counter() - start)"""


def import_cost():
    runs = [[float(word) for word in timed("python", "-c", IMPORT).result.stdout.split()] for _ in range(5)]
    libraries, ours = (statistics.median(column) for column in zip(*runs, strict=True))
    return f"Import: the libraries take {libraries:.2f} s, and reglab adds {ours:.3f} s ({ours / libraries:.1%})."


def timed_edition(name):
    content = notebook(lesson(name), "worked", LESSONS)
    code = [cell for cell in content["cells"] if cell["cell_type"] == "code"]
    content["cells"].insert(content["cells"].index(code[0]) + 1, {**code[0], "id": "watch", "source": STOPWATCH})
    code[-1]["source"] += "\nprint(json.dumps(_times), file=open('times.json', 'w'), flush=True)"
    return notebook_bytes(content)


def run_all(name, page):
    """A new server for each lesson, as on Binder. Memory is resident size, which counts shared libraries twice."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / f"{name}.ipynb").write_bytes(timed_edition(name))
        with jupyterlab(folder) as server:
            opened = Notebook.open(page, server, f"{name}.ipynb")
            root = psutil.Process(server.pid)
            with peak_memory(lambda: [root, *root.children(recursive=True)], 0.1, "rss") as samples:
                began = perf_counter()
                opened.run_all()
                seconds = perf_counter() - began
                page.wait_for_timeout(150)
            assert not opened.tracebacks(), opened.tracebacks()
            page.goto("about:blank")
        times = json.loads((folder / "times.json").read_text())
    simulated = {exercise.name for exercise in lesson(name).exercises if isinstance(exercise.record, Simulation)}
    plain = [ms for exercise, ms in times.items() if exercise not in simulated]
    slowest = max((f"{times[exercise]:.0f}" for exercise in simulated), key=float, default="–")
    checks = f"{statistics.median(plain):.0f} | {max(plain):.0f} | {slowest}"
    return f"| {name[:2]} | {seconds:.1f} | {max(samples):.0f} | {checks} |"


def main(wanted):
    print(import_cost())
    print("| Lesson | Run All (s) | Peak (MB) | Median check (ms) | Slowest check (ms) | Slowest simulation (ms) |")
    print("|:--|--:|--:|--:|--:|--:|")
    with chromium() as page:
        page.on("dialog", lambda dialog: dialog.accept())
        for name in lesson_names(ROOT, wanted):
            print(run_all(name, page), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
