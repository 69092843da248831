"""What a card can say from the history of a notebook's cells, which the value given to a check does not show."""

import difflib
from collections.abc import Callable

from msgspec.structs import replace

from reglab.checking.cell_history import CellHistory
from reglab.checking.diagnose import explain_failure
from reglab.checking.key import Failure, Key
from reglab.checking.plain_slips import leftover_placeholder
from reglab.checking.second_look.program import MAX_CHARACTERS
from reglab.checking.second_look.sights import r_syntax
from reglab.checking.verdict import Verdict


def failed_cell(name: str, history: CellHistory) -> Verdict:
    """The verdict on an exercise whose cell failed, and left no answer to judge."""
    message = f"The cell that defines `{name}` failed when it was last run. Mend it, run it, then check again."
    return Verdict("error", message, diagnosis="cell_failed", evidence=history.defined_by[name].error)


def with_r_habits(verdict: Verdict, key: Key, source: str) -> Verdict:
    """The verdict on a failed cell, with any of R's syntax marked, or else with what its exception means."""
    if marks := r_syntax(source[:MAX_CHARACTERS]):
        return replace(verdict, code=marks)
    kind, _, message = verdict.evidence.partition(": ")
    diagnosis, meaning = explain_failure(Failure(kind, message, 1, source), key)
    # Its first sentence only says that there was an error.
    return replace(verdict, notes=[meaning.partition(". ")[2]]) if diagnosis == "exception_clue" else verdict


def with_history(verdict: Verdict, name: str, history: CellHistory, is_exercise: Callable[[str], bool]) -> Verdict:
    """The verdict on the value called `name`, with any sign that its cell failed or gave the answer another name."""
    is_blank = verdict.status == "blank"
    last, giver, cell = history.defined_by.get(name), history.value_from.get(name), history.last_run.get(name)
    if last and last.error:
        if is_blank:
            return failed_cell(name, history)
        when = "after it had defined it" if giver is last else "so this is its earlier value"
        note = f"The last cell to define `{name}` failed, {when}. Mend that cell, or Run All will stop there."
        evidence = f"{verdict.evidence}\nIts cell stopped with {last.error}".strip()
        return replace(verdict, evidence=evidence, notes=[*verdict.notes, note])
    if is_blank and last and (leftover := leftover_placeholder(name, last.source)):
        return leftover
    if cell and cell.names and name not in cell.names and (is_blank or (giver and giver.cell_id == name)):
        (other,) = difflib.get_close_matches(name, cell.names, 1, cutoff=0)
        message = f"The answer cell defines `{other}`, but not `{name}`. Keep the name as it was given."
        return Verdict("error", message, diagnosis="renamed")
    others = {other.casefold(): other for other in history.defined_by if is_blank and not is_exercise(other)}
    if alike := difflib.get_close_matches(name, others, 1, cutoff=0.85):
        return Verdict("blank", f"The check looks for the name `{name}`. You have defined `{others[alike[0]]}`.")
    return verdict
