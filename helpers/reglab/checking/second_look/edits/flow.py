"""Edits to whole statements."""

import ast
import itertools
from collections.abc import Iterator

from reglab.checking.second_look.edits.syntax import SYMBOLS
from reglab.checking.second_look.program import Edit, bound_in
from reglab.checking.second_look.sites import Sites, callee, joined


def statements(sites: Sites) -> Iterator[Edit]:
    """Edits to returns, assignments, branches and loops."""
    program = sites.program
    for node in ast.walk(program.tree):
        parent = sites.parents.get(node)
        match node:
            case ast.Expr(value) if isinstance(parent, ast.FunctionDef) and parent.body[-1] is node:
                shown = value.args if isinstance(value, ast.Call) and callee(value) == "print" else [value]
                text = ",".join(program.source(item) for item in shown if not isinstance(item, ast.Constant))
                yield sites.rewrite("no_return", 0.5, node, f"return {text}")
            case ast.Assign([ast.Name(name)], value) if isinstance(parent, ast.FunctionDef) and parent.body[-1] is node:
                yield sites.rewrite("no_return", 0.5, node, f"{name}=(", value, f");return {name}")
            case ast.Assign([ast.Name(name)], value) if isinstance(parent, ast.For | ast.While | ast.If):
                yield sites.rewrite("overwritten", 1.2, node, f"{name}={name}+(", value, ")")
            case ast.Assign([ast.Tuple([one, other]) as both]):
                yield sites.rewrite("order", 1.1, both, f"{program.source(other)},{program.source(one)}")
            case ast.AugAssign(target, op, value):
                for new in {"+": ["-=", "="], "-": ["+="], "*": ["+=", "/="], "/": ["*="]}.get(
                    SYMBOLS.get(type(op), ""), []
                ):
                    yield sites.rewrite(
                        "sign" if new in "+= -=" and new != "=" else "operator",
                        1.2,
                        node,
                        target,
                        f"{new}(",
                        value,
                        ")",
                    )
            case ast.If() if program.source(node).startswith("elif"):
                start = program.span(node)[0]
                yield Edit("elif", 1.1, ((start, start + 4),), ((start, start + 2, 0, ""),))
            case ast.If(test, [*_, ast.Break() | ast.Return()]) if isinstance(parent, ast.For) and not _walks(parent):
                # Many edits would only switch this test off, and none of them would be the slip.
                if sites.shape(test) == ():
                    yield sites.rewrite("stops_early", 0.98, test, "False")
            case ast.FunctionDef():
                yield from _swapped_arguments(sites, node)
        if isinstance(node, ast.For | ast.While):
            yield from _moved_into_loop(sites, node)


def _swapped_arguments(sites: Sites, function: ast.FunctionDef) -> Iterator[Edit]:
    uses = [node for node in ast.walk(function) if isinstance(node, ast.Name) and sites.shape(node) is not None]
    for one, other in itertools.combinations([argument.arg for argument in function.args.args], 2):
        swap = {one: other, other: one}
        chosen = [node for node in uses if node.id in swap]
        if len({node.id for node in chosen}) == 2 and len(set(map(sites.shape, chosen))) == 1:
            yield joined([sites.rewrite("roles", 1.55, node, swap[node.id]) for node in chosen])


def _walks(loop: ast.For) -> bool:
    """Whether a loop reads its own variable, and so goes through data and is no mere iteration."""
    names = [node.id for node in ast.walk(loop) if isinstance(node, ast.Name)]
    return names.count(getattr(loop.target, "id", "")) != 1


def _moved_into_loop(sites: Sites, loop: ast.For | ast.While) -> Iterator[Edit]:
    """Do again, on every pass, one to three neighbouring assignments that stand before the loop."""
    program, siblings = sites.program, getattr(sites.parents[loop], "body", [])
    earlier = siblings[: siblings.index(loop)] if loop in siblings else []
    start = program.span(loop.body[0])[0]
    for first, count in itertools.product(range(len(earlier)), (1, 2, 3)):
        moved = earlier[first : first + count]
        if len(moved) == count and all(isinstance(node, ast.Assign) for node in moved):
            text = "".join(f"{program.source(node)}\n{' ' * loop.body[0].col_offset}" for node in moved)
            again = [node for node in loop.body if bound_in([node]) & bound_in(moved)]
            slip, places = "carried_over" if again else "outside_loop", tuple(map(program.span, again or moved))
            yield Edit(slip, 1.3 + count / 10, places, ((start, start, -(10**6), text),))
