"""Keep TAs apart. The gradebook holds where each page is, so that separate `reglab mark` processes agree."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from reglab.staff.gradebook import Gradebook
from reglab.staff.marking.messages import Row, Seat

AHEAD = 6
"""How many answers a page may reserve, which lets it move on without waiting for the server."""
LEASE = 90
"""Seconds for which a silent page keeps its answers. A browser may wake a hidden page only once a minute."""
RELOAD = 8
"""Seconds for which a page that has closed keeps the answer that it was on."""


@dataclass(frozen=True)
class Allotted:
    """The rows that one page is given, and those that other pages have open."""

    reserved: tuple[str, ...]
    share: int
    open_elsewhere: list[str]


def take_seat(book: Gradebook, seat: Seat, rows: Sequence[Row], now: float) -> Allotted:
    """Record where a page is, and reserve it the next unmarked rows that no other page has.

    A row is never taken away from a page, which may be showing it already. The page gives up what is over its share.
    """
    with book.transaction():
        stored = book.value("seats", dict[str, tuple[Seat, float]], {})
        seats = {page: (each, until) for page, (each, until) in stored.items() if until > now}
        before, until = seats.pop(seat.page, (replace(seat, turn=-1), now))
        others = [s for s, _ in seats.values() if (s.assignment, s.list) == (seat.assignment, seat.list)]
        shown = {other.row for other in others}
        taken = shown.union(*(other.reserved for other in others))
        start = next((place for place, row in enumerate(rows) if row.id == seat.row), 0)
        unmarked = [row.id for row in (*rows[start:], *rows[:start]) if row.waits and row.id not in {*shown, seat.row}]
        fair = min(AHEAD, len(unmarked) // (1 + sum(other.mood in ("working", "waiting") for other in others)))
        share = {"working": fair, "waiting": max(fair, 1)}.get(seat.mood, 0)
        free = [row for row in unmarked if row not in taken]
        kept = [row for row in seat.reserved if row in free and seat.mood != "leaving"]
        reserved = (*kept, *[row for row in free if row not in kept][: max(share - len(kept), 0)])
        after = replace(seat, reserved=reserved)
        if seat.turn > before.turn and (replace(before, turn=seat.turn) != after or until < now + LEASE - 20):
            lease = RELOAD if seat.mood == "leaving" else LEASE
            book.set_value("seats", seats | {seat.page: (after, now + lease)})
    return Allotted(reserved, share, sorted(shown - {""}))
