"""A program's expressions with the values that they took, and the means of rewriting one."""

import ast
import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from reglab.checking.second_look.program import Edit, Program, Span, Splice, bound_in
from reglab.checking.second_look.running import Trace, numeric

Shape = tuple[int, ...]
# Slips that a student who makes one will make wherever there is the chance.
HABITUAL = {
    "argument_order", "axis", "ddof", "global", "index_from_one", "label", "log_base", "matrix_product", "no_axis",
    "order", "tail", "variance_or_sd",
}  # fmt: skip
# Of these, only the edits that put in the same text go together.
OPTIONS = ("axis", "ddof", "label", "no_axis", "variance_or_sd")


@dataclass(frozen=True)
class Sites:
    """A program together with one run of it."""

    program: Program
    trace: Trace

    @functools.cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        """The node that holds each node."""
        return {child: node for node in ast.walk(self.program.tree) for child in ast.iter_child_nodes(node)}

    @functools.cached_property
    def expressions(self) -> list[ast.expr]:
        """Every expression that is read as a value, but for those inside a `print`, an `assert` or a `raise`."""

        def within(node: ast.AST) -> Iterator[ast.expr]:
            if isinstance(node, ast.Raise | ast.Assert | ast.JoinedStr) or callee(node) == "print":
                return
            for child in ast.iter_child_nodes(node):
                yield from within(child)
            if isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
                yield node

        return list(within(self.program.tree))

    @functools.cached_property
    def unread(self) -> set[str]:
        """The arguments that the program never reads."""
        return set(self.trace.arguments) - {node.id for node in self.expressions if isinstance(node, ast.Name)}

    def value(self, node: ast.AST) -> Any:
        """The first value that an expression took, or None if that is not known."""
        unreached = self.trace.arguments.get(node.id) if isinstance(node, ast.Name) else None
        return self.trace.values.get(self.program.span(node), unreached)

    def shape(self, node: ast.AST) -> Shape | None:
        """The shape of an expression's value, if that is a number or an array."""
        array = numeric(self.value(node))
        return None if array is None else array.shape

    def function_of(self, node: ast.AST) -> ast.FunctionDef | None:
        """The innermost function that holds a node."""
        while parent := self.parents.get(node):
            if isinstance(node := parent, ast.FunctionDef):
                return node
        return None

    def variables(self, node: ast.AST) -> dict[str, Any]:
        """The arguments and earlier variables that an expression could have used, with their values."""
        function = self.function_of(node)
        start = self.program.span(node)[0]
        known = self._variables[function]
        return {name: value for name, (defined, value) in known.items() if defined <= start}

    @functools.cached_property
    def _variables(self) -> dict[ast.FunctionDef | None, dict[str, tuple[int, Any]]]:
        found: dict[ast.FunctionDef | None, dict[str, tuple[int, Any]]] = defaultdict(dict)
        for node in ast.walk(self.program.tree):
            if isinstance(node, ast.FunctionDef):
                found[node] |= {arg.arg: (0, self.trace.arguments.get(arg.arg)) for arg in node.args.args}
            elif isinstance(node, ast.Assign):
                value, end = self.value(node.value), self.program.span(node)[1]
                target = node.targets[0]
                several = isinstance(target, ast.Tuple) and isinstance(value, tuple)
                for name, item in zip(target.elts, value, strict=False) if several else [(target, value)]:  # type: ignore[attr-defined]
                    if isinstance(name, ast.Name):
                        found[self.function_of(node)].setdefault(name.id, (end, item))
        return found

    def is_global(self, node: ast.AST) -> bool:
        """Whether this is a name, inside a function, that belongs to the notebook and not to the function."""
        if not (isinstance(node, ast.Name) and self.function_of(node)):
            return False
        return not self.is_own(node.id)

    def is_own(self, name: str) -> bool:
        """Whether the program itself gives this name a value."""
        return name in self._own_names

    @functools.cached_property
    def _own_names(self) -> set[str]:
        nodes = list(ast.walk(self.program.tree))
        statements = [node for node in nodes if isinstance(node, ast.stmt)]
        return bound_in(statements) | {node.arg for node in nodes if isinstance(node, ast.arg)}

    def rewrite(self, slip: str, cost: float, node: ast.AST, *pieces: str | ast.AST, mark: Span | None = None) -> Edit:
        """An edit that puts the pieces in a node's place. Nodes among them stay put, open to other edits."""
        start, end = self.program.span(node)
        splices: list[Splice] = []
        done, text = start, ""
        for piece in pieces:
            if isinstance(piece, str):
                text += piece
            else:
                first, last = self.program.span(piece)
                splices.append((done, first, start - end, text))
                done, text = last, ""
        splices.append((done, end, end - start, text))
        kept = tuple(splice for splice in splices if splice[0] != splice[1] or splice[3])
        return Edit(slip, cost, (mark or (start, end),), kept)

    def wrap(self, slip: str, cost: float, node: ast.AST, pattern: str) -> Edit:
        """An edit that puts a node, in brackets, at the `#` of a pattern."""
        before, after = pattern.replace("$", self.program.source(node)).split("#", 1)
        return self.rewrite(slip, cost, node, f"({before}(", node, f"){after})")

    def unwrap(self, slip: str, cost: float, node: ast.AST, kept: ast.AST, mark: Span | None = None) -> Edit:
        """An edit that leaves only one part of a node."""
        return self.rewrite(slip, cost, node, "(", kept, ")", mark=mark)


def callee(node: ast.AST) -> str:
    """The last name of what a call calls: `sum` for both `np.sum(x)` and `x.sum()`."""
    if not isinstance(node, ast.Call):
        return ""
    return getattr(node.func, "attr", "") or getattr(node.func, "id", "")


def size(node: ast.AST) -> int:
    """How many names, numbers and operations an expression holds."""
    if isinstance(node, ast.Attribute):
        return size(node.value)
    return isinstance(node, ast.expr) + sum(map(size, ast.iter_child_nodes(node))) - isinstance(node, ast.Call)


def with_repeats(program: Program, edits: Iterable[Edit]) -> list[Edit]:
    """The edits, and one more for each slip that was typed in several places, cheapest and smallest first."""
    alike = defaultdict(list)
    for edit in edits:
        typed = [program.text[start:end] for start, end in edit.places]
        alike[edit.slip, edit.cost, "".join(typed).replace(" ", ""), *(splice[3] for splice in edit.splices)].append(
            edit
        )
        if edit.slip in HABITUAL:
            alike[edit.slip, *(splice[3] for splice in edit.splices if edit.slip in OPTIONS)].append(edit)
    repeats = [joined(group, 0.05) for group in alike.values() if len(group) > 1]
    everything = dict.fromkeys([*(edit for group in alike.values() for edit in group), *repeats])
    return sorted(everything, key=lambda edit: (edit.cost, edit.places[0][1] - edit.places[0][0]))


def joined(edits: list[Edit], extra: float = 0.0) -> Edit:
    """One edit that makes all of these, which undo the same slip."""
    places = tuple(sorted({place for edit in edits for place in edit.places}))
    splices = tuple(sorted({splice for edit in edits for splice in edit.splices}))
    return Edit(edits[0].slip, min(edit.cost for edit in edits) + extra, places, splices)
