"""Share what is computed between answers, and charge each answer as if it had computed everything itself.

A class's answers to one exercise have most of their parts in common. The charge is what stops an answer that is too
much to check, so it must not depend on whose answers were judged earlier.
"""

import functools
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from msgspec import Struct

from reglab.checking.derivation.expressions import CannotCheck

MAX_WORK = 30_000_000
"""How many numbers one check may compute in one world."""
OPERATION = 1000
"""What an operation is charged, on top of the numbers that it computes."""
MAX_SHARED_BYTES = 32 * 2**20
"""Once the shared results fill this much memory, the next check starts afresh."""
TOO_MUCH = "This is too much to check at once. Use fewer lines, or fewer sums and derivatives inside each other."
_BYTES_OF_A_RESULT = 700

Key = tuple[Hashable, frozenset[str], str]
"""A world, the switches that are flipped in it, and what is computed."""
T = TypeVar("T")


class _Result(Struct, gc=False):
    """What one computation gave, and its work apart from that of the other results which it used."""

    key: Key
    work: int
    used: list["_Result"]
    value: Any = None


class _Store:
    """The results of all the checks in this process."""

    def __init__(self) -> None:
        self.results: dict[Key, _Result] = {}
        self.size = 0

    def add(self, result: _Result) -> None:
        """Keep a result for later checks, if there is room."""
        if self.size <= MAX_SHARED_BYTES:
            self.size += _BYTES_OF_A_RESULT + len(result.key[-1]) + getattr(result.value, "nbytes", 0)
            self.results[result.key] = result


@functools.lru_cache(maxsize=1)
def _store() -> _Store:
    return _Store()


class Ledger:
    """The results that one check has used in one world, and the work that it has been charged for them."""

    def __init__(self) -> None:
        if _store().size > MAX_SHARED_BYTES:
            _store.cache_clear()
        self.work = 0
        self._store = _store()
        self._paid: dict[Key, _Result] = {}
        self._in_hand = _Result((None, frozenset(), ""), 0, [])

    def charge(self, numbers: int) -> None:
        """Charge an operation to the computation in hand, and stop the check if it has had too much."""
        self._in_hand.work += OPERATION + numbers
        self._spend(OPERATION + numbers)

    def once(self, key: Key, compute: Callable[..., T], *arguments: Any) -> T:
        """The value of a computation that is the same wherever its key is. Nothing may alter the value."""
        if (result := self._paid.get(key)) is None:
            if result := self._store.results.get(key):
                self._pay(result)
            else:
                outer, self._in_hand = self._in_hand, (result := _Result(key, 0, []))
                try:
                    result.value = compute(*arguments)
                finally:
                    self._in_hand = outer
                self._paid[key] = result
                self._store.add(result)
        self._in_hand.used.append(result)
        value: T = result.value
        return value

    def _pay(self, result: _Result) -> None:
        due, work = [result], 0
        for each in due:
            if each.key not in self._paid:
                self._paid[each.key] = each
                work += each.work
                due += each.used
        self._spend(work)

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise CannotCheck(TOO_MUCH)
