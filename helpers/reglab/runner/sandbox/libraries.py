"""The large libraries, which the warm process loads only once some notebook needs them.

A child never loads one itself, since that would count against its limits, and confinement hides the list of fonts.
It says which one it needs, and the grader repeats its work in a child that is forked after the library has loaded.
"""

import contextlib
import importlib
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from reglab.checking.attempt import attempt
from reglab.checking.key import Task
from reglab.runner.sandbox.protocol import LIBRARIES, Library

# Importing one of these brings the rest, which students use without importing them, or which the library imports late.
COMPANIONS = {"scipy": ["scipy.special", "scipy.linalg"], "matplotlib": ["matplotlib.backends.backend_agg"]}
# Python rewrites a function's bytecode after its first few calls.
REHEARSALS = 20
# The grader's folder for Matplotlib's list of fonts. Student code is not told of it.
_FONT_CACHE = os.environ.pop("MPLCONFIGDIR", "")


class Missing:
    """An import hook, which reports the import of a library that the warm process had not loaded."""

    def __init__(self, report: Callable[[Library], None]) -> None:
        self._report = report
        self._missing: dict[str, Library] = {name: name for name in LIBRARIES if name not in sys.modules}

    def find_spec(self, name: str, *ignored: Any) -> None:
        """Report a missing library, and leave the finding of every module to Python."""
        if name in self._missing:
            self._report(self._missing[name])


def load(library: Library) -> None:
    """Import a library, and make the first calls that nearly every child would otherwise pay for."""
    if library == "matplotlib":
        _load_matplotlib()
    with _without_docstrings() if library.startswith("scipy") else contextlib.nullcontext():
        for name in library, *COMPANIONS.get(library, []):
            importlib.import_module(name)
    if library == "sympy":
        attempt(_formula, Task("formula", [{"a": -1.5, "Sxx": 2.0}, {"a": 0.5, "Sxx": 3.0}]))


def rehearse() -> None:
    """Make more first calls, of the kinds that answers make. They are worth their time only before a class."""
    for number in range(REHEARSALS):
        attempt(_function, Task("function", [{"x": [1.0, 2.0, 4.0], "rng": {"seed": number}}]))
    if "sympy" in sys.modules:
        # SymPy imports this whenever it first simplifies.
        importlib.import_module("sympy.physics.units")
        attempt(_ratios, Task("formula", [{"x": x, "n": 5, "sigma": 1.5} for x in (-2.5, 0.5, 3.0)]))


@contextlib.contextmanager
def _without_docstrings() -> Iterator[None]:
    """Hide docstrings, as `python -OO` does. SciPy spends a third of its loading on help that nobody reads here."""
    getdoc, inspect.getdoc = inspect.getdoc, lambda object: None
    try:
        yield
    finally:
        inspect.getdoc = getdoc


def _load_matplotlib() -> None:
    os.environ["MPLCONFIGDIR"] = _FONT_CACHE
    import matplotlib.pyplot as plt

    del os.environ["MPLCONFIGDIR"]
    # As under the inline backend, showing a figure is the end of it.
    plt.show = lambda *arguments, **options: plt.close("all")
    plt.subplots()[1].plot([0, 1])
    plt.close("all")


def _formula(a: Any, Sxx: Any) -> Any:
    import sympy

    return sympy.diff(sympy.log(a) * sympy.sqrt(Sxx) + sympy.exp(-(a**2) / 2) / sympy.pi, a)


def _ratios(x: Any, n: Any, sigma: Any) -> Any:
    return (sigma**2 * (1 / n + x**2 / (n - 2)), (x - n) / (sigma * n**0.5), -n * x / (2 * sigma**2 + 1))


def _function(x: Any, rng: Any) -> Any:
    design = np.column_stack([np.ones(len(x)), x])
    y = design @ [1, 2] + rng.normal(0, 1, len(x))
    fits = np.linalg.solve(design.T @ design, design.T @ y), np.linalg.lstsq(design, y)[0]
    return fits, np.sqrt(np.sum((y - y.mean()) ** 2)), np.var(y, ddof=1), np.median(y), np.exp(y).max()
