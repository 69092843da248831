"""The student's code as text that can be edited, and that remembers where each character was typed."""

import ast
import contextlib
import functools
import inspect
import itertools
import re
import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from reglab.checking.verdict import MarkedCode

MAX_CHARACTERS = 6000

Span = tuple[int, int]
# The start and end of the text to replace, an order among insertions at one place, and the new text.
Splice = tuple[int, int, int, str]


@dataclass(frozen=True)
class Edit:
    """A small change to a program. The lower its cost, the more often students make the slip that it undoes."""

    slip: str
    """A name in `wording.SLIPS`."""
    cost: float
    places: tuple[Span, ...]
    splices: tuple[Splice, ...]
    in_sound_code: bool = False
    """Whether it changes a variable whose value the worked answer has too."""

    @property
    def only_adds(self) -> bool:
        """Whether the edit leaves all that was typed, and puts something in."""
        return all(start == end for start, end, _, _ in self.splices)

    def overlaps(self, other: "Edit") -> bool:
        """Whether the places of two edits share any text."""
        return any(start < last and first < end for start, end in self.places for first, last in other.places)

    def lies_in(self, spans: Collection[Span]) -> bool:
        """Whether each place of the edit is within one of these spans."""
        return all(any(first <= start and end <= last for first, last in spans) for start, end in self.places)


@dataclass(frozen=True)
class Program:
    """Source text, perhaps edited since it was typed."""

    text: str
    typed: str
    """The text before any edit."""
    origin: Sequence[int]
    """For each character of `text`, its position in `typed`."""

    @functools.cached_property
    def tree(self) -> ast.Module:
        """The parsed text."""
        return ast.parse(self.text)

    @functools.cached_property
    def _lines(self) -> list[tuple[int, bytes]]:
        lines = self.text.split("\n")
        starts = itertools.accumulate((len(line) + 1 for line in lines), initial=0)
        return [(start, line.encode()) for start, line in zip(starts, lines, strict=False)]

    def offset(self, line: int, column: int) -> int:
        """The position in `text` of a place as Python reports it, which is in bytes."""
        start, encoded = self._lines[line - 1]
        return start + len(encoded[:column].decode())

    def span(self, node: Any) -> Span:
        """Where a node starts and ends."""
        return self.offset(node.lineno, node.col_offset), self.offset(node.end_lineno, node.end_col_offset)

    def source(self, node: ast.AST) -> str:
        """The text of a node."""
        return self.text[slice(*self.span(node))]

    def text_with(self, edits: Iterable[Edit]) -> str | None:
        """The edited text, or None if the edits overlap. Of two edits round one expression, the later goes outside."""
        pieces, done = [], 0
        splices = [(a, b, rank, turn * rank, new) for turn, e in enumerate(edits) for a, b, rank, new in e.splices]
        for start, end, _, _, new in sorted(splices):
            if start < done:
                return None
            pieces += [self.text[done:start], new]
            done = end
        return "".join(pieces) + self.text[done:]

    def edited(self, edit: Edit) -> "Program":
        """The program after one edit."""
        origin = list(self.origin)
        for start, end, _, new in sorted(edit.splices, reverse=True):
            first = self.origin[start - 1 if start == end and new.endswith(")") else start]
            last = self.origin[end - 1] if end > start else first
            origin[start:end] = ([first] * (len(new) - 1) + [last])[: len(new)]
        return Program(self.text_with([edit]) or "", self.typed, origin)

    def marked(self, place: Span, note: str) -> MarkedCode:
        """The typed line on which a place begins, with the place marked."""
        positions = self.origin[place[0] : place[1]]
        start, end = min(positions), max(positions) + 1
        first = self.typed.rfind("\n", 0, start) + 1
        line = self.typed[first : self.typed.index("\n", start)]
        first += len(line) - len(line.lstrip())
        return MarkedCode(line.strip(), max(start - first, 0), min(end - first, len(line.strip())), note)


def as_program(text: str) -> Program:
    """A program that has not been edited."""
    return Program(text + "\n", text + "\n", range(len(text) + 1))


def student_program(
    name: str, answer: Any, cell: str, namespace: Mapping[str, Any], exercises: Collection[str] = ()
) -> Program | None:
    """The statements of the cell that lead to `name`, after the student's own helpers from other cells."""
    # Magics are not Python, and a data set is in the notebook already.
    for source in (re.sub(r"(?m)^([%!].*|\w+ *= *data\.\w+\(\))$", "", cell), _source_of(answer)):
        with contextlib.suppress(SyntaxError, ValueError):
            statements, needed = _leading_to(name, ast.parse(source).body)
            if statements:
                lines = source.split("\n")
                numbers = sorted({n for node in statements for n in range(node.lineno - 1, node.end_lineno or 0)})
                own = "\n".join(lines[number] for number in numbers)
                text = "\n".join([*_helpers(needed - bound_in(statements), namespace, exercises), own])
                return as_program(text) if len(text) <= MAX_CHARACTERS else None
    return None


def bound_in(statements: Iterable[ast.stmt]) -> set[str]:
    """The names that these statements define, or whose values they fill in."""
    names = set()
    for statement in statements:
        if isinstance(statement, ast.FunctionDef):
            names.add(statement.name)
            continue
        for node in ast.walk(statement):
            match node:
                case (
                    ast.Name(id=name, ctx=ast.Store())
                    | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                    | ast.Attribute(value=ast.Name(id=name), attr="append" | "extend")
                ):
                    names.add(name)
    return names


def _read_in(node: ast.AST) -> set[str]:
    names = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
    if isinstance(node, ast.FunctionDef):
        return names - bound_in(node.body) - {argument.arg for argument in node.args.args}
    return names


def _leading_to(name: str, statements: list[ast.stmt]) -> tuple[list[ast.stmt], set[str]]:
    needed = {name}
    kept: list[ast.stmt] = []
    while (found := [node for node in statements if bound_in([node]) & needed]) != kept:
        kept = found
        needed.update(*map(_read_in, kept))
    return kept, needed


def _helpers(names: set[str], namespace: Mapping[str, Any], exercises: Collection[str]) -> list[str]:
    """The answers to other exercises are left alone, and so are the lesson's functions, which have docstrings."""
    sources: dict[str, str] = {}
    waiting = sorted(names)
    for name in waiting:
        function = namespace.get(name)
        is_helper = getattr(function, "__globals__", None) is namespace and not function.__doc__
        if is_helper and name not in sources and name not in exercises:
            sources[name] = _source_of(function)
            waiting += sorted(_read_in(ast.parse(sources[name])))
    return [source for name, source in sources.items() if name in bound_in(ast.parse(source).body)]


def _source_of(function: Any) -> str:
    with contextlib.suppress(OSError, TypeError):
        return textwrap.dedent(inspect.getsource(function)).rstrip()
    return ""
