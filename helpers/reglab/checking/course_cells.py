"""Keeping a lesson running past a wrong answer: a cell that uses one gives a note, in place of a traceback."""

import ast
import dis
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import CodeType, FunctionType, TracebackType
from typing import Any

from IPython import get_ipython

from reglab.checking.card import show_card
from reglab.checking.cell_history import describe_error
from reglab.checking.verdict import PASSING

Statuses = Callable[[list[str], Mapping[str, Any]], dict[str, str]]

# For each variable that a guarded block sets, or never gets to set, the names that the block uses.
_made_from: dict[str, tuple[str, ...]] = {}


class OnceWritten:
    """`with once_written:` turns any failure in a lesson's own cell into a note that names the answer to look at."""

    def __init__(self, statuses: Statuses) -> None:
        """`statuses` picks out the exercises among some names, and says how the answer to each stands now."""
        self._statuses = statuses

    def __enter__(self) -> None:
        code = sys._getframe(1).f_code
        _made_from.update(dict.fromkeys(_names_set_by(code), tuple(_names_in(code))))

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        if not (isinstance(error, Exception | SystemExit) and trace):
            return False
        namespace, code = trace.tb_frame.f_globals, trace.tb_frame.f_code
        running = [frame.f_code.co_name for frame, _ in traceback.walk_tb(trace) if frame.f_globals is namespace]
        assigned = _names_set_by(code)
        used = [name for name in names_behind(_names_in(code), namespace) if name not in assigned]
        statuses = self._statuses(used, namespace)
        if isinstance(error, NotImplementedError) and len(running) > 1:
            statuses = {running[-1]: "blank"}
        failing = [name for name, status in statuses.items() if status not in PASSING]
        if not self._takes_over(error, blamed=bool(failing)):
            return False
        raised_in = [name for name in running if name in (failing or statuses)]
        _show_note({name: statuses[name] for name in raised_in[-1:] or failing or statuses}, error)
        return True

    def _takes_over(self, error: BaseException, blamed: bool) -> bool:
        # Outside a notebook and with no answer to blame, the lesson's author must hear of it.
        return blamed or get_ipython() is not None


class LeaningAnswer(OnceWritten):
    """The same for an answer cell that uses an earlier answer, but only when that one is at fault."""

    def __init__(self, statuses: Statuses, on_failure: Callable[[BaseException], None]) -> None:
        super().__init__(statuses)
        self._on_failure = on_failure

    def _takes_over(self, error: BaseException, blamed: bool) -> bool:
        if blamed:
            self._on_failure(error)
        return blamed


class GuardCells(ast.NodeTransformer):
    """Has IPython run a cell under `with GUARD:`, if `chosen(the names it sets, the names it reads)`."""

    def __init__(self, guard: str, chosen: Callable[[set[str], set[str]], bool]) -> None:
        self._guard, self._chosen = guard, chosen

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        names = [node for node in ast.walk(cell) if isinstance(node, ast.Name)]
        assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        if not self._chosen(assigned, {name.id for name in names} - assigned):
            return cell
        guarded: Any = ast.parse(f"with {self._guard}: __import__('sys').displayhook()").body[0]
        if isinstance(last := cell.body[-1], ast.Expr):
            # IPython shows the value of a last line only when it is not indented.
            guarded.body[0].value.args = [last.value]
            last.value = ast.copy_location(guarded.body[0].value, last)
        guarded.body = cell.body
        return ast.Module([guarded], [])


def names_behind(used: Iterable[str], namespace: Mapping[str, Any]) -> list[str]:
    """The given names, and those that they use in turn, through the notebook's functions or earlier guarded blocks."""
    names = list(dict.fromkeys(used))
    for name in names:
        further = list(_made_from.get(name, ()))
        if isinstance(value := namespace.get(name), FunctionType) and value.__globals__ is namespace:
            further += _names_in(value.__code__)
        names += [other for other in dict.fromkeys(further) if other not in names]
    return names


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)


def _names_set_by(code: CodeType) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}


def _show_note(suspects: Mapping[str, str], error: BaseException) -> None:
    listed = " and ".join(f"`{name}`" for name in suspects)
    if set(suspects.values()) == {"blank"}:
        return show_card("waiting", f"This cell uses your {listed}. Write that above, then run this cell again.")
    if not suspects:
        message = "Run the cells above it, in order, then run it again."
    elif set(suspects.values()) <= set(PASSING):
        message = f"It uses your {listed}, so look there, and run the cells above it in order."
    else:
        message = f"It uses your {listed}, which {'does' if len(suspects) == 1 else 'do'} not pass yet."
        message += " Put that right, then run this cell again."
    show_card("waiting", message, heading="This cell could not finish", evidence=describe_error(error))
