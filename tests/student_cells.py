"""Run one answer cell as a kernel would, after the worked lesson's earlier cells, and check it."""

import contextlib
import functools
import io
import itertools
import linecache
import time
import warnings
from dataclasses import dataclass

from reglab.checking.attempt import attempt
from reglab.checking.judge import judge
from reglab.checking.key_files import PRACTICE_KEYS, find_key
from reglab.checking.second_look import second_look
from reglab.checking.verdict import Verdict
from reglab.runner.cells import check_call, is_display_only
from worked import code_cells

_numbers = itertools.count()


@dataclass(frozen=True)
class Checked:
    first: Verdict
    verdict: Verdict
    """The verdict after the second look."""
    seconds: float


def run_cell(source, namespace):
    filename = f"<answer cell {next(_numbers)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec(compile(source, filename, "exec"), namespace)


@functools.cache
def _names_before_each_cell(lesson):
    namespace, before = {"__name__": "__main__"}, {}
    cells = code_cells(lesson, "worked", extras=True)
    for source, following in itertools.pairwise(cells):
        if not is_display_only(source):
            before[following] = dict(namespace)
            run_cell(source, namespace)
    return before


def checked(exercise, source):
    key = find_key(PRACTICE_KEYS, exercise)
    namespace = dict(_names_before_each_cell(key.lesson[:2])[check_call(exercise)])
    try:
        run_cell(source, namespace)
    except Exception as error:
        message = f"The cell that defines `{exercise}` failed when it was last run."
        first = Verdict("error", message, diagnosis="cell_failed", evidence=f"{type(error).__name__}: {error}")
    else:
        first = judge(key, attempt(namespace.get(exercise, ...), key.task))
    began = time.perf_counter()
    verdict = second_look(key, namespace.get(exercise, ...), first, source, namespace)
    return Checked(first, verdict, time.perf_counter() - began)
