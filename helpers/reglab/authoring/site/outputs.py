"""Running a notebook with its released answers, for its outputs and its figures' pictures."""

import hashlib
import itertools
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import matplotlib
import msgspec

from reglab.authoring.kernel import Outputs, run_cells
from reglab.authoring.site.figures import numbers_in
from reglab.authoring.site.notebook import Notebook
from reglab.checking.key_files import KEYS
from reglab.files import PACKAGE

# Run in the kernel before each cell. It binds no name, so that the lesson sees only its own.
DRAW = "__import__('importlib').import_module('reglab.authoring.site.figures').draw_for_site"


class Run(msgspec.Struct, frozen=True):
    """What a notebook gave when it was run. The site keeps this, to spare the next run."""

    fingerprint: str
    outputs: Outputs
    """Each code cell's, as Jupyter gives them."""
    pictures: list[str]


def files_under(folder: Path) -> dict[str, bytes]:
    """The content of each file in a folder, by its path from there."""
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def run_notebook(
    notebook: Notebook, folder: Path, earlier: Mapping[str, bytes], most_pictures: int
) -> tuple[Outputs, dict[str, bytes]]:
    """Each code cell's outputs, and the site's files for them. `earlier` files are used if they are up to date."""
    record, cells = f"figures/{notebook.name}/outputs.json", _code_cells(notebook)
    inputs = [folder / "data", folder / KEYS / notebook.name, PACKAGE / "data"]
    inputs += [PACKAGE / "problems"] * any("practice(" in source for source, _ in cells)
    code = "\n".join(source for source, _ in cells)
    drawing = Path(__file__).with_name("figures.py").read_bytes()
    everything = [cells, most_pictures, matplotlib.__version__, drawing, figure_code(code), *map(files_under, inputs)]
    fingerprint = hashlib.sha256(msgspec.msgpack.encode(everything)).hexdigest()
    if fingerprint.encode() in earlier.get(record, b""):
        run = msgspec.json.decode(earlier[record], type=Run)
        if all(name in earlier for name in run.pictures):
            return run.outputs, {name: earlier[name] for name in [record, *run.pictures]}
    print(f"Running {notebook.name} and drawing its figures.", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        work, top = shutil.copytree(folder, Path(scratch, "notebooks")), Path(scratch, "site")
        sources = []
        for n, (source, numbers) in enumerate(cells):
            sources += [f"{DRAW}{(str(top), f'figures/{notebook.name}/{n}', numbers, most_pictures)!r}", source]
        outputs, pictures = run_cells(notebook.name, sources, work)[1::2], files_under(top)
    return outputs, {**pictures, record: msgspec.json.encode(Run(fingerprint, outputs, list(pictures)))}


def figure_code(code: str) -> dict[str, bytes]:
    """The files that this code's figures may depend on, which leaves out the other lessons' figures."""
    files = files_under(PACKAGE / "explore")
    others = {name: text.decode() for name, text in files.items() if name.startswith("lesson_")}
    words = set(re.findall(r"\w+", code))
    used = [name for name, text in others.items() if words & set(re.findall(r"^def (\w+)", text, re.MULTILINE))]
    while used:
        used += [f"{module}.py" for module in re.findall(r"lesson_\w+", others.pop(used.pop(), ""))]
    return {name: text for name, text in files.items() if name not in others}


def _code_cells(notebook: Notebook) -> list[tuple[str, list[float]]]:
    """What to run for each code cell, and the numbers in the prose between its neighbours."""
    cells, found = notebook.cells, []
    for at, cell in enumerate(cells):
        if cell.is_code:
            sides = reversed(cells[:at]), cells[at + 1 :]
            prose = [each.source for side in sides for each in itertools.takewhile(lambda c: not c.is_code, side)]
            # A seed keeps the review's sample problem the same from one run to the next.
            source = "" if cell.source.startswith("check(") else cell.worked.replace("practice()", "practice(seed=1)")
            found.append((source, numbers_in("\n".join(prose)) if "explore." in source else []))
    return found
