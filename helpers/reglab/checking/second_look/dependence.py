"""Which arguments a result depends on, and which it should: what can still be said when no edit is found."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from reglab.checking.calling import plain
from reglab.checking.compare import Array, as_parts, same_shapes
from reglab.checking.key import Key
from reglab.checking.second_look.running import Case

Answer = Callable[[Case], Any]


def dependence(key: Key, mine: Answer, right: Answer) -> Iterator[str]:
    """A sentence for each wrong part of a result that has something to show, from moving one number at a time."""
    first = key.task.cases[0] if key.task.cases and not key.in_pairs else {}
    names = [name for name, value in first.items() if isinstance(value, int | float)]
    # For each argument: every case as it is, then with that argument moved.
    cases = {name: [(case, {**case, name: _moved(case[name])}) for case in key.task.cases] for name in names}
    results = {
        name: [
            [as_parts(plain(answer(case)), key.parts) for answer in (mine, right) for case in pair] for pair in pairs
        ]
        for name, pairs in cases.items()
    }
    rows = [row for table in results.values() for row in table]
    if not rows or not all(same_shapes(parts, row[-1]) for row in rows for parts in row):
        return
    for column, part in enumerate(key.parts or [""]):
        # Four rows of numbers: mine before and after the move, then the right ones.
        tables = {
            name: np.hstack([[(parts or [])[column].ravel() for parts in row] for row in table])
            for name, table in results.items()
        }
        if all(
            np.isfinite(table).all() and not np.allclose(table[0], table[2], rtol=1e-3) for table in tables.values()
        ):
            yield from _sentence(f"`{part}`" if part else "result", tables, is_formula=len(names) == len(first))


def _sentence(subject: str, tables: dict[str, Array], is_formula: bool) -> Iterator[str]:
    needed = [name for name, table in tables.items() if not _equal(table[2], table[3])]
    used = [name for name, table in tables.items() if not _equal(table[0], table[1])]
    if extra := [name for name in used if name not in needed]:
        yield f"Your {subject} changes with {_listed(extra)}, and the right one does not."
    elif missing := [name for name in needed if name not in used]:
        yield f"Your {subject} should change with {_listed(missing)}, and it does not."
    elif is_formula:
        for gap, word in ((np.subtract, "term"), (np.divide, "factor")):
            sound = [name for name in needed if _equal(*gap(tables[name][:2], tables[name][2:]))]
            if sound and (rest := [name for name in needed if name not in sound]):
                changes = f"changes with {_listed(rest)}, but not with {_listed(sound)}"
                yield f"Your {subject} is off by a {word} that {changes}."
                return


def _moved(value: float) -> float:
    return value + 1 if isinstance(value, int) else 0.93 * value


def _equal(one: Array, other: Array) -> bool:
    return bool(np.allclose(one, other, rtol=1e-7, atol=1e-10))


def _listed(names: list[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last
