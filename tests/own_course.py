"""An instructor's own small lesson on their own CSV, and model-written classes for the assignments made from it."""

import csv
import io

from classroom import Work
from downloads import download_files, enrol, sheet_bytes, sheet_rows, write_zip

CARS = "Speed,Distance\n4,2\n7,4\n10,18\n15,20\n20,52\n"
SOLUTIONS = '''# %% [markdown]
"""
# Stopping distances
"""

# %%
import numpy as np

from reglab import check, data, hint

cars = data.read("cars.csv")

# %% [markdown]
"""
### The mean distance

Give the mean of `cars.distance`.
"""

# %% exercise="mean_distance"
### BEGIN SOLUTION
mean_distance = cars.distance.mean()
### END SOLUTION

# %% [markdown] solution="mean_distance"
"""
Add the five distances and share them out equally.
"""

# %% [markdown]
"""
### Twice over

Return twice `x`.
"""

# %% exercise="doubled"
def doubled(x):
    ### BEGIN SOLUTION
    return x + x
    ### END SOLUTION

# %% [markdown]
"""
### Why a curve

Why might distance not be proportional to speed?
"""

# %% [markdown] exercise="why_curved"
"""
### BEGIN SOLUTION
Braking has to remove kinetic energy, which grows as the square of the speed.
### END SOLUTION
"""
'''
RECORDS = """import numpy as np

from reglab.authoring import Function, Mistake, Number, Written

distance = np.loadtxt("data/cars.csv", delimiter=",", skiprows=1)[:, 1]

mean_distance = Number(
    reference=lambda: distance.sum() / len(distance),
    mistakes=[Mistake("median", "That is the median.", lambda: np.median(distance))],
    why="A mean is the simplest fit.",
    hints=["Arrays have a method for it."],
)
doubled = Function(
    inputs=lambda rng, case: dict(x=rng.uniform(3, 9)),
    reference=lambda x: 2 * x,
    mistakes=[],
    why="It is linear.",
    hints=["Multiply."],
)
why_curved = Written(rubric={"Names the energy": 2, "Says that it is a square": 1}, hints=["Think of energy."])
"""
RIGHT = {
    "mean_distance": "mean_distance = cars.distance.mean()",
    "doubled": "def doubled(x):\n    return 2 * x",
    "why_curved": "Energy goes as the square.",
}
CLASS = enrol(["Ann Sample", "Bob Sample", "Cy Sample"])


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def own_course(folder, **assignments):
    """A course folder with the lesson, and a file for each assignment."""
    files = {"solutions/cars.py": SOLUTIONS, "autograde_tests/cars.py": RECORDS, "data/cars.csv": CARS}
    return write_files(folder, files | {f"assignments/{name}.toml": text for name, text in assignments.items()})


def answered(course, name, **answers):
    """The released notebook with right answers, but for those given. None leaves one blank."""
    work = Work.of(course / "release" / name / f"{name}.ipynb")
    for cell in work.cells:
        cell["source"] = (RIGHT | answers).get(cell["id"]) or cell["source"]
    return work


def canvas_zip(path, work, upload=0):
    """`work` gives each student's notebooks. A greater `upload` is a later one."""
    files = {
        f"sample_{student.number}_{10_000 * (upload + 1) + 10 * student.index + n}_work.ipynb": notebook.bytes()
        for student, notebooks in work.items()
        for n, notebook in enumerate(notebooks if isinstance(notebooks, list) else [notebooks])
    }
    return write_zip(path, files)


def canvas_sheet(path, **columns):
    """Each column is out of 10, and lists its cells in the order of CLASS."""
    rows = [["Student", "ID", "Section", *(f"{name} ({900 + int(name[-1])})" for name in columns)]]
    rows.append(["Points Possible", "", "", *["10"] * len(columns)])
    rows += [
        [s.name, s.number, "A", *(cells[i] if cells else "" for cells in columns.values())] for i, s in enumerate(CLASS)
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(sheet_bytes("canvas", rows))
    return path


def moodle_week(folder, week, work):
    """A download and its worksheet, in which the same people have new participant numbers."""

    def renumbered(text):
        return text.replace("470", f"{week}70")

    files = download_files("moodle", {student: notebook.bytes() for student, notebook in work.items()})
    download = write_zip(folder / "moodle.zip", {renumbered(name): content for name, content in files.items()})
    rows = [[renumbered(cell) for cell in row] for row in sheet_rows("moodle", CLASS)[0]]
    (folder / "sheet.csv").write_bytes(sheet_bytes("moodle", rows))
    return download, folder / "sheet.csv"


def column(course, title, sheet="sheet.csv"):
    """The students' cells under this title in a filled sheet."""
    text = (course / "results" / f"filled-{sheet}").read_text(encoding="utf-8-sig")
    header, *rows = csv.reader(io.StringIO(text))
    (index,) = (index for index, words in enumerate(header) if words.split(" (")[0] == title)
    return [row[index] for row in rows[-len(CLASS) :]]
