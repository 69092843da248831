"""Open the marking page in JupyterLab, and bring the results up to date when JupyterLab stops."""

import os
from pathlib import Path

import nbformat
from nbformat import v4
from nbformat.sign import NotebookNotary

from reglab.files import write_atomic
from reglab.staff.course_folder import open_course
from reglab.staff.marking.desk import TEMPLATES, Desk, publish_marks
from reglab.staff.results.publish import Summary
from reglab.start import serve


def mark(folder: Path, browser: bool, only_publish: bool) -> Summary:
    folder = folder.expanduser().absolute()
    with open_course(folder, create=False, lock=False) as course:
        if not only_publish:
            Desk(course)  # Refuses here, in the terminal, if there is nothing to mark.
    if not only_publish:
        # A notebook for each TA, since JupyterLab asks about a file that changes under it. It holds no marks.
        path = course.folder / "marking" / f"marking-{os.getpid()}.ipynb"
        write_atomic(path, _notebook(course.folder))
        print("Marks are saved as you go. Press Ctrl+C twice here to stop and update the results.", flush=True)
        try:
            serve(path.parent, f"/doc/tree/{path.name}", browser, "--expose-app-in-browser")
        finally:
            path.unlink(missing_ok=True)
        print("Updating the results. If this is cut short, run `reglab mark` again with --publish.", flush=True)
    with open_course(folder, create=False, lock=False) as course:
        return publish_marks(course)


def _notebook(folder: Path) -> bytes:
    """One cell, whose stored output runs the cell. JupyterLab allows that in a notebook that the user has signed."""
    shown = {
        "application/javascript": (TEMPLATES / "start.js").read_text(encoding="utf-8"),
        "text/plain": "Run this cell to start marking.",
    }
    cell = v4.new_code_cell(
        f"from reglab.staff.marking.widget import Marking\n\nMarking({str(folder)!r})",
        metadata={"editable": False, "deletable": False},
        outputs=[v4.new_output("display_data", shown)],
    )
    notebook = v4.new_notebook(cells=[cell], metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}})
    NotebookNotary().sign(notebook)
    return nbformat.writes(notebook).encode()
