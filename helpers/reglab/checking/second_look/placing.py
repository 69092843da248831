"""Where to mark a slip. An edit that works shows only that the slip could be there, and others may work as well."""

import ast
from collections import Counter
from dataclasses import replace

from reglab.checking.second_look.belief import ALGEBRA, ARITHMETIC, DRASTIC, RIVAL_MARGIN, TELLING, is_plain
from reglab.checking.second_look.program import Edit, Program, Span
from reglab.checking.second_look.worked import is_graft

# These are mismatches between two places, and to change either is right.
MISMATCHES = {"ddof", "sum_or_mean"}
# How much dearer an edit may be and still be a rival: on the same line, and on another.
NEAR_MARGIN, FAR_MARGIN = 0.31, 0.7
CUTS = {"extra_constant", "extra_factor", "extra_term"}
# Each of these turns a quantity into another that a student may just as well have meant to name.
CONVERSIONS = {"complement", "extra_root", "upside_down"}
SIGNS = {"sign", "subtraction_order"}


def placed(program: Program, edit: Edit, same: list[Edit], alone: bool) -> Edit:
    """The edit, with its mark moved, widened or taken away for the sake of the edits that do the `same`.

    `alone` says that it mends the code by itself.
    """
    # A total in an early line may be just as was meant, with the division due further down.
    if edit.slip == "sum_or_mean" and (edit.lies_in(_early_steps(program)) or any(o.slip in CUTS for o in same)):
        return replace(edit, places=())
    if edit.slip in MISMATCHES:
        return edit
    # A line that reaches one of the worked answer's values is right, whatever a change to it would make up for.
    if edit.in_sound_code and edit.slip in ARITHMETIC:
        return replace(edit, slip="somewhere", places=())
    if is_graft(edit):
        # Beside a second slip, a worked value can mend a line that was right, and hide the slip in the next.
        return edit if alone else replace(edit, places=())
    # The same text on two lines need not be the same slip.
    is_spread = len(_lines(program, _at_definition(program, edit))) > 1
    if not alone and is_spread and edit.slip in ALGEBRA | DRASTIC | {"extra_power"}:
        return replace(edit, places=())
    margin = RIVAL_MARGIN if edit.slip in TELLING - {"law_function"} else NEAR_MARGIN
    alike = [other for other in same if other.cost <= edit.cost + margin or (other.slip in CUTS and not is_plain(edit))]
    # What was typed wrongly has a place. What was left out may go wherever the value is as the card says.
    if edit.only_adds:
        edit = next((o for o in alike if not o.only_adds and o.cost <= edit.cost + NEAR_MARGIN / 2), edit)
    if at_use := _at_use(program, edit, same):
        return at_use
    if edit.only_adds and edit.slip in ALGEBRA | SIGNS:
        edit = _at_definition(program, edit)
        same = [_at_definition(program, other) if other.slip == edit.slip else other for other in same]
        far = [o for o in same if o.cost <= edit.cost + FAR_MARGIN and _lines(program, o) != _lines(program, edit)]
        far = [other for other in far if not alone or (other.slip != edit.slip and other.cost <= edit.cost)]
        far += [other for other in same if other.slip in CUTS and _lines(program, other) != _lines(program, edit)]
        is_movable = not alone or edit.slip in ("missing_factor", "missing_term")
        if far or _is_inside_a_step(program, edit) or (is_movable and _reads_earlier_work(program, edit)):
            return replace(edit, slip=edit.slip if all(o.slip == edit.slip for o in far) else "somewhere", places=())
    rivals = [other for other in alike if _is_rival(program, edit, other, alone)]
    if not rivals:
        return edit
    slip = "sign" if all(other.slip in SIGNS for other in (edit, *rivals)) else "somewhere"
    wider = replace(edit, slip=slip, places=_around(program, [place for o in (edit, *rivals) for place in o.places]))
    is_loose = edit.slip in DRASTIC or (edit.only_adds and not alone)
    return replace(wider, places=()) if is_loose and _reads_earlier_work(program, wider) else wider


def uses(program: Program) -> tuple[Counter[str], Counter[str]]:
    """How often the program gives each name a value, and how often it reads each."""
    names = [node for node in ast.walk(program.tree) if isinstance(node, ast.Name)]
    written = Counter(node.id for node in names if isinstance(node.ctx, ast.Store))
    return written, Counter(node.id for node in names) - written


def _at_use(program: Program, edit: Edit, same: list[Edit]) -> Edit | None:
    """For a change to the whole of a variable's value, which may be just as was meant, the edit where that is read."""
    if edit.slip not in CONVERSIONS and not (edit.only_adds and edit.slip in {*ALGEBRA, "identity"}):
        return None
    assignments = (node for node in ast.walk(program.tree) if isinstance(node, ast.Assign))
    names = {program.source(node.targets[0]) for node in assignments if edit.places == (program.span(node.value),)}
    at_use = (o for o in same if o.only_adds and all(program.text[slice(*place)] in names for place in o.places))
    return next((replace(o, cost=edit.cost) for o in at_use if _at_definition(program, o) == o), None)


def _at_definition(program: Program, edit: Edit) -> Edit:
    """For a mark on a variable that is only handed back, or on each of its several uses, the mark on its definition."""
    name, (written, read) = program.text[slice(*edit.places[0])], uses(program)
    nodes = list(ast.walk(program.tree))
    results = (node.value for node in nodes if isinstance(node, ast.Return) and node.value)
    handed_back = [program.span(item) for result in results for item in getattr(result, "elts", [result])]
    values = [node.value for node in nodes if isinstance(node, ast.Assign) and program.source(node.targets[0]) == name]
    is_throughout = written[name] == 1 and read[name] == len(edit.places)
    if values and is_throughout and (read[name] > 1 or edit.places[0] in handed_back):
        return replace(edit, places=(program.span(values[0]),))
    return edit


def _early_steps(program: Program) -> dict[Span, ast.expr]:
    """What is worked out in each statement but the last."""
    statements = (node for node in ast.walk(program.tree) if isinstance(node, ast.Assign | ast.Return))
    steps = sorted(statements, key=program.span)[:-1]
    return {program.span(step.value): step.value for step in steps if step.value}


def _is_inside_a_step(program: Program, edit: Edit) -> bool:
    """Whether a mark is on some of the algebra in an early line, where it could make up for what a later one lacks."""
    inner = (part for step in _early_steps(program).values() for part in ast.walk(step) if part is not step)
    # One name can well lack its square. A minus sign put before it is as likely to be cancelling another.
    kinds = ast.expr if edit.slip == "sign" else ast.BinOp
    return any(isinstance(part, kinds) and program.span(part) in edit.places for part in inner)


def _is_rival(program: Program, edit: Edit, other: Edit, alone: bool) -> bool:
    is_other_kind = other.slip != edit.slip and _lines(program, other) == _lines(program, edit)
    if other.only_adds:
        return is_other_kind and (edit.only_adds or (other.cost <= edit.cost and not edit.overlaps(other)))
    return not edit.overlaps(other) or (
        is_other_kind and not (alone and is_plain(edit)) and other.places != edit.places
    )


def _reads_earlier_work(program: Program, edit: Edit) -> bool:
    """Whether what is left out could as well be missing from a variable that the marked part reads."""
    written, _ = uses(program)
    names = (node for node in ast.walk(program.tree) if isinstance(node, ast.Name) and written[node.id])
    read = [node for node in names if any(a <= program.span(node)[0] < b for a, b in edit.places)]
    # The mark on a lone variable says itself that either place will do.
    return any(program.span(node) not in edit.places or written[node.id] > 1 for node in read)


def _lines(program: Program, edit: Edit) -> set[int]:
    return {program.text.count("\n", 0, start) for start, _ in edit.places}


def _around(program: Program, places: list[Span]) -> tuple[Span, ...]:
    """The smallest expression that holds all the places, if there is one."""
    start, end = min(start for start, _ in places), max(end for _, end in places)
    spans = (program.span(node) for node in ast.walk(program.tree) if isinstance(node, ast.expr))
    around = [(first, last) for first, last in spans if first <= start and end <= last]
    return tuple(sorted(around, key=lambda span: span[1] - span[0])[:1])
