"""Say so when an answer that fails is built on an earlier one that is at fault."""

from collections.abc import Collection, Iterable, Mapping

from msgspec.structs import replace

from reglab.checking.key import Key
from reglab.checking.verdict import EXTRA_AXIS, PASSING, Verdict


def can_spoil_others(verdict: Verdict) -> bool:
    """Whether an answer with this verdict may make right code fail that calls it."""
    # One that only changes its argument is given copies.
    fails = verdict.status not in PASSING and verdict.diagnosis != "changed_argument"
    return fails or verdict.diagnosis == EXTRA_AXIS


def comes_before(other: Key, key: Key) -> bool:
    """Whether an answer to `key` may be built on the answer to `other`."""
    return (other.lesson == key.lesson and other.position < key.position) or other.name in key.needs


def name_earlier_cause(verdict: Verdict, key: Key, uses: Collection[str], earlier: Mapping[str, Verdict]) -> Verdict:
    """The verdict, led by those of the `earlier` answers that are at fault, and that its code `uses` or key needs."""
    at_fault = [name for name, other in earlier.items() if can_spoil_others(other)]
    used, needed = ([name for name in at_fault if name in names] for names in (uses, key.needs))
    if verdict.status not in ("wrong", "partial", "error", "timeout") or not (used or needed):
        return verdict
    if not used:
        note = f"If you worked this out with your {listed(needed)}, fix that first: {_faults(needed, earlier)}."
        return replace(verdict, notes=[note, *verdict.notes])
    message = f"This answer is built on earlier work, and {_faults(used, earlier)}. {verdict.message}".strip()
    # A note too, since feedback on a single answer has no message until the answers are released.
    note = f"**Fix {listed(used)} first**, then run and check this answer again: it may need no change."
    return replace(verdict, message=message, notes=[note, *verdict.notes])


def listed(names: Iterable[str]) -> str:
    """Names as code in a sentence, joined by "and"."""
    return " and ".join(f"`{name}`" for name in names)


def _faults(names: list[str], others: Mapping[str, Verdict]) -> str:
    def fault(verdict: Verdict) -> str:
        if verdict.diagnosis == EXTRA_AXIS:
            return "returns the right numbers in another shape than was asked for"
        return "is not written yet" if verdict.status == "blank" else "does not pass yet"

    return " and ".join(f"your `{name}` {fault(others[name])}" for name in names)
