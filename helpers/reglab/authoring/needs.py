"""What each cell of a lesson needs from the cells above it."""

import symtable

from reglab.authoring.lesson import Exercise, Lesson, Passage


def needs(lesson: Lesson) -> list[set[int]]:
    """For each item, the places of the items that it uses: those that it declares, and those that its code calls on."""
    found: list[set[int]] = []
    defined_at: dict[str, int] = {}
    for place, item in enumerate(lesson.items):
        declared = {*(item.uses or ()), *(getattr(item.record, "needs", ()) if isinstance(item, Exercise) else ())}
        above = list(enumerate(lesson.items[:place]))
        used = {at for at, other in above if other.name in declared}
        if item.uses is None:
            used |= {at for at, other in above if isinstance(other, Passage) and not other.extra}
        read, assigned = global_names(_code(item))
        found.append(used | {defined_at[name] for name in read - assigned if name in defined_at})
        defined_at |= dict.fromkeys(assigned, place)
    return found


def with_needs(lesson: Lesson, places: set[int]) -> set[int]:
    """These places, with all that they need, however indirectly."""
    needed, chosen = needs(lesson), set(places)
    for place in reversed(range(len(needed))):
        if place in chosen:
            chosen |= needed[place]
    return chosen


def _code(item: Passage | Exercise) -> str:
    if isinstance(item, Exercise):
        return "" if item.kind.by_hand else item.worked
    return item.source if item.cell_type == "code" else ""


def global_names(code: str) -> tuple[set[str], set[str]]:
    """The global variables that some code reads, and those that it assigns."""
    try:
        top = symtable.symtable(code, "cell", "exec")
    except SyntaxError:
        return set(), set()
    scopes = [top]
    for scope in scopes:
        scopes += scope.get_children()
    read = {s.get_name() for scope in scopes for s in scope.get_symbols() if s.is_referenced() and s.is_global()}
    return read, {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
