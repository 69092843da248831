"""What to say of a false step: a world small enough to check by hand, and any assumption that would rescue it."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation.declarations import Random, Smooth
from reglab.checking.derivation.evaluation import Workspace
from reglab.checking.derivation.expressions import Node
from reglab.checking.derivation.setting import Setting
from reglab.checking.derivation.worlds import AXIS, OUTCOME, Array, World

# Sizes, and levels of each coordinate, from the easiest to check by hand.
_SMALL = (
    [((2, 1, 2), 2)] * 4 + [((2, 2, 2), 2)] * 3 + [((3, 2, 2), 2)] * 4 + [((2, 2, 1), 3)] * 4 + [((3, 1, 3), 2)] * 3
)
_MAX_OUTCOMES = 16
_LIKELIEST = ("if_equal_variances", "if_independent", "if_symmetric", "if_centred", "if_constant")


def near_miss(spaces: Sequence[Workspace], a: Node, b: Node) -> tuple[str, str]:
    """The name and wording of an assumption that was not given, under which a false step would hold."""
    not_given = spaces[0].world.setting.not_given
    present = not_given.keys() & (a.switches | b.switches)
    for switch in sorted(present, key=lambda each: (_LIKELIEST.index(each.split()[0]), each)):
        if all(space.equal(a, b, frozenset({switch})) for space in spaces):
            return f"assumed_{switch.removeprefix('if_').split()[0]}", f"It would hold if {not_given[switch]}."
    return "", ""


def only_order_differs(a: Node, b: Node) -> bool:
    """Whether two lines would be the same if the factors of every product could be reordered."""

    def factors(tree: Node) -> list[str]:
        if tree.op == "times":
            return [factor for each in tree.args for factor in factors(each)]
        return [f"{tree.op}:{tree.name}:{tree.index}{[sorted(factors(each)) for each in tree.args]}"]

    return sorted(factors(a)) == sorted(factors(b))


def counterexample(setting: Setting, a: Node, b: Node, names: tuple[str, str]) -> str:
    """A small world in which two lines differ, as plain text, or nothing if none was found."""
    found = []
    for world in _small_worlds(setting):
        try:
            text = _described(Workspace(world), a, b, names)
        except (IndexError, np.linalg.LinAlgError):  # too small for a subscript, or with a variance of zero
            continue
        if text and "nan" not in text and "inf" not in text.replace("info", ""):
            found.append(text)
            exact = [each for each in found if "." not in each]
            if len(exact) == 3 or not any(mark in text for mark in "./"):
                break
    return min(found, key=lambda text: (text.count("."), len(text)), default="")


@functools.lru_cache(maxsize=32)
def _small_worlds(setting: Setting) -> list[World]:
    worlds = (World(setting, seed, sizes, levels, small=True) for seed, (sizes, levels) in enumerate(_SMALL))
    return [world for world in worlds if world.sizes.get("p", 0) < world.sizes["n"] and world.count <= _MAX_OUTCOMES]


def _mentioned(setting: Setting, tree: Node, seen: set[str]) -> Iterator[str]:
    inside = list(tree.args)
    if tree.op == "at":
        # In g(theta), the t of g(t) only holds a place.
        yield from _mentioned(setting, inside.pop(0), seen | set(tree.name.split()))
    elif tree.op in ("symbol", "size", "E", "Var", "Cov") and tree.name and tree.name not in seen:
        seen.add(tree.name)
        yield tree.name
        inside += setting.symbols[tree.name].parts.values() if tree.name in setting.symbols else ()
    for part in inside:
        yield from _mentioned(setting, part, seen)


def _described(space: Workspace, a: Node, b: Node, names: tuple[str, str]) -> str:
    """The values of the symbols and of both lines in this world, or nothing if the lines barely differ there."""
    world, evaluator = space.world, space.under(frozenset())
    setting, known = world.setting, world.setting.vocabulary
    left, right = space.sides(a, b)
    gaps = np.abs(left - right).max((-2, -1))
    if not (np.isfinite(gaps).all() and gaps.max() > 5e-3 * (1e-2 + np.abs(left).max())):
        return ""
    place = np.unravel_index(gaps.argmax(), gaps.shape)
    seen: set[str] = set()
    mentioned = {*_mentioned(setting, a, seen), *_mentioned(setting, b, seen)}
    given = [f"{size} = {world.sizes[size]}" for size in known.sizes if size in mentioned]
    columns: dict[str, list[str]] = {}
    for name, symbol in setting.symbols.items():
        parameters = known.parameters.get(name, ())
        if name not in mentioned:
            continue
        if isinstance(symbol.declared, Smooth):
            given.append(_smooth(name, parameters))
            continue
        if any(each.name not in known.meanings or each.name not in mentioned for each in parameters):
            continue
        value = evaluator.value(known.meanings[name])
        if isinstance(symbol.declared, Random) or (name in known.random and value[0, 0, 0].size == 1):
            columns[name] = [_shown(each) for each in np.broadcast_to(value[0, 0], (world.count, *value.shape[3:]))]
        elif name not in known.random:
            given.append(f"{name} = {_shown(value[0, 0, 0], matrix='1' not in symbol.shape)}")
    lines = ["Take " + ",  ".join(given)] if given else []
    where = [f"{index} = {place[axis] + 1}" for index, axis in AXIS.items() if gaps.shape[axis] > 1]
    if columns:
        chances = evaluator.average(np.eye(world.count).reshape(1, 1, world.count, 1, 1, 1, -1, 1), "").ravel()
        lines += _table(columns, chances)
        if gaps.shape[OUTCOME] > 1:
            where += [f"{name} = {column[place[OUTCOME]]}" for name, column in columns.items()]
    lines.append(f"Then{', where ' + ' and '.join(where) + ',' if where else ''}")
    matrix = "1" not in a.shape and a.shape not in ex.SIZELESS
    lines += [f"  {name} is {_shown(side[place], matrix)}" for name, side in zip(names, (left, right), strict=True)]
    return "\n".join(lines)


def _smooth(name: str, parameters: Sequence[Node]) -> str:
    arguments = [each.name for each in parameters]
    return f"{name}({', '.join(arguments)}) = 1 + {' '.join(f'{each}^2' for each in arguments)}"


def _table(columns: dict[str, list[str]], chances: Array) -> list[str]:
    merged: dict[tuple[str, ...], float] = {}
    for row, chance in zip(zip(*columns.values(), strict=True), chances, strict=True):
        merged[row] = merged.get(row, 0) + chance
    rows = [("chance", *columns), *((_number(chance), *row) for row, chance in merged.items())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "   ".join(itertools.starmap(str.rjust, zip(row, widths, strict=True))) for row in rows]


def _shown(value: Array, matrix: bool = False) -> str:
    if value.size == 1:
        return _number(value.item())
    rows = value.reshape(-1, value.shape[-1]) if matrix else value.squeeze()
    if rows.ndim == 1:
        return f"({', '.join(map(_number, rows))})"
    return f"[{', '.join('[' + ', '.join(map(_number, row.ravel())) + ']' for row in rows)}]"


@functools.lru_cache(maxsize=1024)
def _number(value: float) -> str:
    if np.isfinite(value) and abs((simple := Fraction(value).limit_denominator(100)) - value) < 1e-7:
        return str(simple)
    return f"{value:.4g}"
