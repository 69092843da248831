"""`reglab check`: what the grader will find in a saved notebook, judged on the practice keys."""

from pathlib import Path

from reglab.checking.key import Key
from reglab.checking.key_files import key_folders, notebook_keys
from reglab.checking.own_numbers import find_draw, typed_id
from reglab.checking.verdict import Verdict, points
from reglab.checking.verdict_display import verdict_text
from reglab.errors import Refusal
from reglab.runner.blank_notebook import BlankNotebook
from reglab.runner.notebook_file import read_notebook
from reglab.runner.recognise import Recogniser, blank_notebooks, names_in
from reglab.runner.run_notebook import NotebookResult, RunPlan, run_notebook
from reglab.runner.sandbox import Runner
from reglab.runner.terminal import say


def check_notebook(path: Path, runner: Runner) -> tuple[list[Key], NotebookResult]:
    """Run a notebook on the keys that are nearest to it."""
    notebook, folders = read_notebook(path.read_bytes()), key_folders(path.resolve().parent)
    homes = {name: (folder, blank) for folder in reversed(folders) for name, blank in blank_notebooks(folder).items()}
    name = Recogniser({name: blank for name, (_, blank) in homes.items()}).recognise(notebook).names[0]
    if name not in homes and notebook.build.get("exercises") == {}:
        raise Refusal(f"{path.name} has no exercises to hand in. Its problems are checked in the notebook itself.")
    if name not in homes:
        raise Refusal(f"The keys of {name} were not found. Put the notebook beside the keys/ folder that came with it.")
    folder, blank = homes[name]
    keys, present, build = notebook_keys(folder, name), names_in(notebook), notebook.build.get("exercises")
    own_id = typed_id(cell.source for cell in notebook.cells)
    keys = [(find_draw([folder], name, key.name, own_id) or ("", key))[1] for key in keys]
    had = build if isinstance(build, dict) else blank.build["exercises"]
    text = "\n".join(cell.source for cell in blank.cells)
    data = (file for file in (folder.parent / "data").glob("**/*") if file.name in text and file.is_file())
    files = {file.relative_to(folder.parent).as_posix(): file.read_bytes() for file in data}
    exercises = [key.name for key in keys if key.name in had or key.name in present]
    return keys, run_notebook(notebook, exercises, RunPlan(BlankNotebook(blank, keys), keys, files=files), runner)


def print_check(keys: list[Key], result: NotebookResult) -> bool:
    """Print what was found, and give whether the notebook is ready to hand in."""
    found = [(key, result.outcomes[key.name].verdict) for key in keys if key.name in result.outcomes]
    for key, verdict in found:
        symbol, _, rest = verdict_text(Verdict("correct") if verdict.status == "correct" else verdict).partition(" ")
        say(f"{symbol} {key.position}. {key.name}: {rest}")
    earned, total = sum(points(v, key) for key, v in found), sum(key.points for key, _ in found if key.truth)
    say(f"\n{earned:g} of {total:g} checked points, on the practice inputs.")
    remarks = [*filter(None, [result.hold]), *result.notes, *(f"Run All would stop here. {e}" for e in result.errors)]
    for text in remarks:
        say(text)
    return all(verdict.status in ("correct", "to_mark") for _, verdict in found) and not remarks
