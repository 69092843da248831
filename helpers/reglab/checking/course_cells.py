"""`with once_written:`, under which a lesson's own cell may use the student's answers and never stop the lesson."""

import dis
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, FunctionType, TracebackType
from typing import Any

from IPython import get_ipython

from reglab.checking.card import show_card
from reglab.checking.cell_history import describe_error
from reglab.screen import is_silenced

Statuses = Callable[[list[str], Mapping[str, Any]], dict[str, str]]


class OnceWritten:
    """Turns any failure in the block into a note that names the answer to look at."""

    def __init__(self, statuses: Statuses) -> None:
        """`statuses` picks out the exercises among some names, and says how the answer to each stands now."""
        self._statuses = statuses
        self._made_from: dict[str, tuple[str, ...]] = {}

    def __enter__(self) -> None:
        # A later block may fail on a variable that this one sets, or never gets to set.
        code = sys._getframe(1).f_code
        stored = [step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"]
        self._made_from.update(dict.fromkeys(stored, tuple(_names_in(code))))

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        if not (isinstance(error, Exception | SystemExit) and trace):
            return False
        if is_silenced():
            return not isinstance(error, MemoryError)
        namespace = trace.tb_frame.f_globals
        running = [frame.f_code.co_name for frame, _ in traceback.walk_tb(trace) if frame.f_globals is namespace]
        if isinstance(error, NotImplementedError) and len(running) > 1:
            return _wait_for(running[-1:])
        statuses = self._statuses(self._names_behind(trace.tb_frame.f_code, namespace), namespace)
        failing = [name for name, status in statuses.items() if status not in ("correct", "to_mark")]
        if not failing and not get_ipython():
            return False  # Outside a notebook and with no answer to blame, the lesson's author must hear of it.
        raised_in = [name for name in running if name in (failing or statuses)]
        suspects = raised_in[-1:] or failing or list(statuses)
        if suspects and all(statuses[name] == "blank" for name in suspects):
            return _wait_for(suspects)
        message = "Run the cells above it, in order, then run it again."
        if failing:
            message = f"It uses your {_listed(suspects)}, which {'does' if len(suspects) == 1 else 'do'} not pass yet."
            message += " Put that right, then run this cell again."
        elif suspects:
            message = f"It uses your {_listed(suspects)}, so look there, and run the cells above it in order."
        show_card("waiting", message, heading="This cell could not finish", evidence=describe_error(error))
        return True

    def _names_behind(self, code: CodeType, namespace: Mapping[str, Any]) -> list[str]:
        """The names that the code uses: itself, through the notebook's functions, or through earlier blocks."""
        names = list(dict.fromkeys(_names_in(code)))
        for name in names:
            value = namespace.get(name)
            own = isinstance(value, FunctionType) and value.__globals__ is namespace
            further = [*self._made_from.get(name, []), *(_names_in(value.__code__) if own and value else [])]
            names += [other for other in dict.fromkeys(further) if other not in names]
        return names


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)


def _listed(names: list[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)


def _wait_for(names: list[str]) -> bool:
    show_card("waiting", f"This cell uses your {_listed(names)}. Write that above, then run this cell again.")
    return True
