"""When an edit is believed to undo a slip, and not to make up for one by luck or from somewhere else."""

import ast
import itertools
import math
from collections.abc import Callable
from typing import Any

from reglab.checking.second_look.edits.syntax import symbol
from reglab.checking.second_look.goals import Outcome
from reglab.checking.second_look.program import Edit, Program
from reglab.checking.second_look.sites import HABITUAL, Sites, callee, size
from reglab.checking.second_look.worked import SOUND_GRAFT, is_graft

Tried = dict[Edit, Outcome]

# Bounds on an edit's cost. The cheaper it is, the less evidence it needs.
PLAIN, COMMON, LIKELY = 1.36, 1.75, 2.0
# An edit that costs no more than this above another is as likely as that one.
RIVAL_MARGIN = 0.11
# These edits can cut the faulty part out of the code, and so land on a named mistake that the student never made.
DRASTIC = {
    "data_column", "extra_centring", "extra_factor", "extra_step", "extra_sum", "extra_term", "function", "number",
    "one_entry", "one_entry_only", "operator", "power_scope", "roles", "scale", "scope", "typed_number", "variable",
}  # fmt: skip
# These put in some algebra, which can cancel a slip that was made anywhere upstream or downstream.
ALGEBRA = {
    "centring", "complement", "constant_factor", "count", "missing_factor", "missing_power", "missing_root",
    "missing_term", "scale", "upside_down",
}  # fmt: skip
# When one of these gives a value that the worked answer has too, it was a slip, and not another way to the answer.
TELLING = {
    "axis", "ddof", "extra_centring", "law_function", "log_base", "matrix_root", "multiplier", "no_axis",
    "one_draw", "one_for_identity", "square_or_sum_first", "tail", "typed_multiplier", "weights",
}  # fmt: skip
RESHAPING = {"broadcast", "diagonal", "diagonal_matrix", "entrywise_product", "matrix_product", "transpose"}
# These make the numbers come out and no more, so they are told only as part of an account that explains everything.
ARITHMETIC = ALGEBRA | DRASTIC | {
    "extra_constant", "extra_power", "extra_root", "logic", "order", "sign", "somewhere", "subtraction_order",
    "times_or_divide",
}  # fmt: skip
QUANTILES = {"law_function", "multiplier", "tail", "typed_multiplier"}
# Nor is one of these just algebra arranged in another way, as a root or a factor may be.
SUBSTITUTIONS = {"argument_order", "count", "function", "index", "index_from_one", "typed_number"}
# All that can be wrong with a line that only hands back a share.
FINISHING = {"complement", "count_for_share", "early_return", "order", "percentage", "sum_or_mean", "variable"}


def is_plain(edit: Edit) -> bool:
    """Whether an edit undoes one of the commonest slips."""
    return edit.cost <= PLAIN


def is_gentle(edit: Edit) -> bool:
    """Whether an edit is a common one that cannot cut a fault out of the code."""
    return edit.cost <= COMMON and edit.slip not in DRASTIC


def is_likely(edit: Edit) -> bool:
    """Whether an edit is among those that are all tried before any is believed."""
    return edit.cost <= LIKELY and not is_graft(edit)


def is_nearer(outcome: Outcome, base: Outcome) -> bool:
    """Whether an edit spoils nothing, and either mends a piece of the result or leaves only named mistakes."""
    return outcome.mended or outcome.right > base.right or (outcome.right == base.right and outcome.explained)


def is_credible(pair: tuple[Edit, Edit]) -> bool:
    """Whether two edits that mend the code together, with no evidence for either alone, can be believed."""
    # Two changes of shape in one product can undo each other, and so do the work of some third edit.
    if pair[0].overlaps(pair[1]) and {edit.slip for edit in pair} <= RESHAPING:
        return False
    loose = [edit for edit in pair if edit.slip in ALGEBRA and not is_plain(edit)]
    return not loose or (len(loose) == 1 and any(map(is_plain, pair)) and not pair[0].overlaps(pair[1]))


def sure_ones(edits: list[Edit], is_whole: bool, is_share: bool) -> list[Edit]:
    """The first few edits of an account, as far as they can be told. `is_whole` says that it explains everything."""
    searched = [edit.slip for edit in edits if edit.cost > 0]
    # Three changes can make almost any working fit. So can two, if they are this free or the result is one share.
    is_free = "part" in searched or searched.count("extra_term") > 1 or (is_share and not all(map(is_plain, edits)))
    if is_whole and len(searched) <= (1 if is_free else 2):
        return edits
    return list(itertools.takewhile(lambda edit: edit.slip not in ARITHMETIC and is_plain(edit), edits))


def best(tried: Tried, base: Outcome, meets_more: Callable[[Edit], bool]) -> Edit | None:
    """The best edit that can be believed on its own, given a test of whether it meets more of the worked answer."""

    def rank(edit: Edit) -> tuple[Any, ...]:
        outcome = tried[edit]
        return not outcome.mended, -len(outcome.right), not outcome.explained, len(outcome.mistakes), edit.cost

    def is_believed(edit: Edit) -> bool:
        outcome = tried[edit]
        if outcome.mended:
            return not is_graft(edit) or edit.cost < SOUND_GRAFT
        mends_a_piece = outcome.right > base.right
        if is_graft(edit) or (not mends_a_piece and _is_sink(outcome, tried)):
            return False
        if is_plain(edit) and (mends_a_piece or is_gentle(edit)):
            return True
        return edit.cost <= LIKELY and (mends_a_piece or edit.slip not in DRASTIC) and meets_more(edit)

    nearer = [edit for edit, outcome in tried.items() if is_nearer(outcome, base)]
    return next(filter(is_believed, sorted(nearer, key=rank)), None)


def values_needed(program: Program, edit: Edit, is_simulation: bool) -> float:
    """How many more of the worked answer's values an edit must meet to prove a slip, with no other evidence.

    One value may be met on another way to the answer. A simulation has few ways, so two values suffice.
    """
    typed = program.text[slice(*edit.places[0])]
    # A 2 may be no multiplier at all, and things that are drawn alike may be taken in either order.
    if (edit.slip in QUANTILES and typed == "2") or edit.slip in ("diagonal", "order", "roles"):
        return math.inf
    if edit.slip in TELLING:
        return 1
    is_loose = edit.slip in ALGEBRA | DRASTIC and not is_plain(edit)
    return 2 if edit.slip in SUBSTITUTIONS or (is_simulation and not is_loose) else math.inf


def fair(sites: Sites, edits: list[Edit]) -> list[Edit]:
    """The edits, less those that are apt to make up for a slip elsewhere."""
    nodes = {sites.program.span(node): node for node in sites.expressions}
    branches = (node for node in ast.walk(sites.program.tree) if isinstance(node, ast.If | ast.IfExp))
    # A loop's test for stopping does need one number. A branch that gives the result needs one for each entry.
    choices = (node for node in branches if not isinstance(sites.parents[node], ast.For | ast.While))
    array_tests = [sites.program.span(node.test) for node in choices if sites.shape(node.test)]

    def is_smuggled(edit: Edit) -> bool:
        # Through an argument in a product, a term can be put in that belongs to another part of the code.
        node = nodes.get(edit.places[0])
        is_argument = isinstance(node, ast.Name) and node.id in sites.trace.arguments
        return bool(node and is_argument and edit.cost > LIKELY and symbol(sites.parents[node]) in ("*", "@"))

    def is_scattered(edit: Edit) -> bool:
        # One name or number may play several parts, and be right in some of them.
        parents = [sites.parents[nodes[place]] for place in edit.places if place in nodes and size(nodes[place]) == 1]
        settings = {ast.dump(parent) for parent in parents}
        is_free = not is_plain(edit) or edit.slip == "extra_constant"
        return len(settings) > 1 and is_free and edit.slip not in {*HABITUAL, "roles"}

    def bends_a_length(edit: Edit) -> bool:
        # `n = len(y)` is right, however `n` is then used.
        node = nodes.get(edit.places[0])
        is_named_length = node and callee(node) == "len" and isinstance(sites.parents[node], ast.Assign)
        return bool(is_named_length and edit.only_adds)

    def flattens(edit: Edit) -> bool:
        # One number for a whole array can pass an `if`, or stand in for draws that vary about it, and mend nothing.
        node = nodes.get(edit.places[0])
        is_test = edit.lies_in(array_tests) and edit.slip in ("missing_max", "missing_mean", "missing_sum", "one_entry")
        is_inner = node and isinstance(sites.parents[node], ast.BinOp) and "rng" in sites.trace.arguments
        return bool(is_test or (is_inner and edit.slip == "missing_mean"))

    tests = is_smuggled, is_scattered, bends_a_length, flattens
    return [edit for edit in edits if not any(is_unfair(edit) for is_unfair in tests)]


def bends_a_share(program: Program, edit: Edit) -> bool:
    """Whether an edit could bring a simulated share near the truth and mend nothing, as moving a threshold can."""
    (start, end), text = edit.places[0], program.text
    if edit.slip in ("missing_factor", "missing_term") and edit.cost > LIKELY:
        return True
    if edit.slip == "number" and text[start:end] == "0":
        return True
    line = text[text.rfind("\n", 0, start) + 1 : text.index("\n", end)]
    return line.lstrip().startswith("return") and not set("<>") & set(line) and edit.slip not in FINISHING


def _is_sink(outcome: Outcome, tried: Tried) -> bool:
    """Whether a named mistake is simply what is left when some part of the code is disabled, in whatever way."""
    slips = {edit.slip for edit, other in tried.items() if other.explained and other.mistakes == outcome.mistakes}
    return bool(slips & {"extra_term", "extra_centring"}) or len(slips - {"missing_factor", "missing_term", "part"}) > 3
