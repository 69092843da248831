"""The verb `progress()`. It is here because it finds written answers in the saved file just as the grader does."""

from pathlib import Path

from reglab.checking import notebook
from reglab.checking.card import show_card
from reglab.checking.key import Key
from reglab.checking.key_files import BLANK_NOTEBOOK, notebook_keys
from reglab.checking.kinds import kind_of
from reglab.checking.progress import show_progress
from reglab.errors import Refusal
from reglab.runner.blank_notebook import BlankNotebook
from reglab.runner.notebook_file import read_notebook
from reglab.runner.written_answers import find_writing


def progress(*unwanted: object) -> None:
    """Show how this lesson's exercises stood when each was last checked."""
    if unwanted:
        raise Refusal("Run progress() with nothing in its brackets. It shows the notebook in which it is run.")
    lesson = notebook.notebook_name()
    folder = next((folder for folder in notebook.key_folders_here() if lesson and (folder / lesson).is_dir()), None)
    if not folder:
        return show_card("waiting", "No check has run since the kernel started. Choose Run ▸ Run All Cells.")
    keys, verdicts = notebook_keys(folder, lesson), notebook.latest_verdicts()
    written = _written_answers(keys, folder / lesson / BLANK_NOTEBOOK)
    here = [key for key in keys if not key.extra or key.name in verdicts or key.name in written]
    show_progress([notebook.drawn_keys.get(key.name, key) for key in here], verdicts, written)


def _written_answers(keys: list[Key], blank_file: Path) -> dict[str, str]:
    """The look of each written answer as the grader would find it. Empty if the saved file cannot be read."""
    try:
        saved, blank = (read_notebook(path.read_bytes()) for path in (notebook.notebook_file(), blank_file))
    except (OSError, Refusal):
        return {}
    tags = {cell.tag for cell in saved.cells}
    names = [key.name for key in keys if kind_of(key).by_hand and (not key.extra or key.name in tags)]
    writing = find_writing(saved.cells, BlankNotebook(blank, keys), names)
    looks = {name: "to_mark" if text else "unwritten" for name, text in writing.answers.items()}
    return looks | dict.fromkeys(writing.with_lost_pictures(), "lost_picture")
