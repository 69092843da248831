"""What `from reglab import ...` gives in the grader, where there are no keys and nobody is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import Any, NoReturn

import numpy as np

import reglab
from reglab.checking.attempt import attempt
from reglab.checking.key import Attempt, Task
from reglab.runner.sandbox.protocol import Checked, Checking
from reglab.runner.sandbox.shell import NotInGrader, Shell

_UNSET = object()


class Silent:
    """Stands for every verb that only shows something, and for the figures."""

    def __call__(self, *arguments: Any, **options: Any) -> "Unshown":
        """Show nothing."""
        return Unshown()

    def __getattr__(self, name: str) -> "Silent":
        if name.startswith("__"):
            raise AttributeError(name)
        return self


class Unshown:
    """What a silent verb returns, in place of a practice problem or a figure."""

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("_") else NotInGrader("nothing is shown while grading")


class OnceWritten:
    """`with once_written:` lets a cell carry on past an answer that is blank or wrong."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        return isinstance(error, Exception) and self._shell.wait_for_answer(error)


class Recorder:
    """Notes what each `check` receives, and which answers each cell defines."""

    def __init__(self, shell: Shell) -> None:
        self.tasks: dict[str, Task] = {}
        self.announce: Callable[[Checking], None] = lambda message: None
        self._namespace = shell.user_ns
        # For each exercise, the notebook's variables as they stood after its last two definitions.
        self._definitions: dict[str, list[dict[str, Any]]] = {}
        self.defined: dict[str, Any] = {}
        """The value that each exercise's name was last seen to have."""
        self.start_cell([], [])
        silent = Silent()
        sys.modules["reglab.explore"] = silent  # type: ignore[assignment]
        vars(reglab).update({name: silent for name in reglab.__all__ if name != "data"})
        vars(reglab).update(check=self.check, once_written=OnceWritten(shell))
        _rehearse()

    def start_cell(self, wanted: list[str], skipped: list[int], announced: bool = True) -> None:
        """Get ready for a cell, in which the checks with the `skipped` numbers are known to hang or crash."""
        self.checks: dict[str, Checked] = {}
        self._wanted, self._skipped, self._count = wanted, skipped, 0
        self._tell = self.announce if announced else lambda message: None

    def check(self, name: Any = None, answer: Any = ..., *others: Any, **options: Any) -> None:
        """Put the exercise's task to the answer now, as the student's own check did."""
        if not isinstance(name, str) or name not in self._wanted:
            return
        self._count += 1
        number, result = self._count, None
        by_name = answer is self._namespace.get(name, _UNSET)
        if number not in self._skipped:
            self._tell(Checking(number))
            # A check inside an answer would otherwise call itself without end.
            wanted, self._wanted = self._wanted, []
            try:
                result = self._attempt(name, answer)
            finally:
                self._wanted = wanted
            self._tell(Checking(0))
        if result is None or result.calls:
            self.checks[name] = Checked(number, result, by_name)
            # The variables of that moment are needed no more, and may be large.
            self._definitions[name] = [{name: variables[name]} for variables in self._definitions.get(name, [])]

    def newly_defined(self) -> list[str]:
        """The exercises whose names have been given a value since this was last asked."""
        namespace, seen = self._namespace, self.defined
        names = [name for name in self.tasks if name in namespace and namespace[name] is not seen.get(name, _UNSET)]
        variables = dict(namespace) if names else {}
        for name in names:
            seen[name] = namespace[name]
            kept = {name: namespace[name]} if name in self.checks else variables
            self._definitions[name] = [*self._definitions.get(name, [])[-1:], kept]
        return names

    def ask(self, name: str) -> Attempt:
        """Put the task to the exercise's last definition, among the variables that it had then or gained since."""
        if not self._definitions.get(name):
            return Attempt()
        self.start_cell([], [])
        variables = self._definitions[name][-1]
        with self._variables_of(variables):
            return self._attempt(name, variables[name])

    def restore(self, name: str) -> None:
        """Give the exercise's name back the value that it had before its last definition."""
        if len(definitions := self._definitions.get(name, [])) > 1:
            definitions.pop()
            self._namespace[name] = self.defined[name] = definitions[-1][name]

    def _attempt(self, name: str, answer: Any) -> Attempt:
        result = attempt(answer, self.tasks[name])
        if any(call.failure and call.failure.kind.endswith("MemoryError") for call in result.calls):
            raise MemoryError
        return result

    @contextmanager
    def _variables_of(self, earlier: dict[str, Any]) -> Iterator[None]:
        now = dict(self._namespace)
        # Other exercises keep their latest answers, which may have been written since.
        latest = {name: now[name] for name in self.tasks if name in now}
        self._namespace.update(earlier | latest)
        try:
            yield
        finally:
            self._namespace.update(now)


def _rehearse() -> None:
    """Make the first calls of the checks and of NumPy's usual functions, which every child would otherwise pay for."""

    def answer(x: Any, reps: int, rng: np.random.Generator) -> Any:
        design = np.column_stack([np.ones(len(x)), x])
        y = rng.normal(x, 1)
        fits = np.linalg.lstsq(design, y)[0], np.linalg.pinv(design) @ y, np.linalg.solve(np.eye(len(x)), y)
        return fits, np.linalg.inv(design.T @ design), np.var(y), np.sqrt(np.sum(y**2) / reps), np.mean(abs(y) <= 1), 1

    attempt(answer, Task("simulation", [{"x": [1.0, 2.0, 4.0], "reps": 3, "rng": {"seed": 0}}]))
    attempt("x = x", Task("derivation"))
