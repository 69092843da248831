"""The value of an expression in a world, with some laws, definitions and assumptions switched off.

A law is switched off by bending its operation, with arbitrary constants such as 0.3, until the law fails.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from reglab.checking.derivation import assumptions
from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation.declarations import Fixed, Random
from reglab.checking.derivation.expressions import CannotCheck, Node
from reglab.checking.derivation.ledger import TOO_MUCH, Ledger
from reglab.checking.derivation.worlds import AXIS, COLUMNS, OUTCOME, ROWS, Array, World, along

MAX_ARRAY = 2_000_000
_STEP = 5e-4
_OFFSETS = np.array([-2.0, -1, 1, 2])
_STENCIL = np.array([1, -8, 8, -1]) / 12

T = TypeVar("T")


class Workspace:
    """One world, and all that has been computed in it during one check."""

    def __init__(self, world: World) -> None:
        self.world, self.ledger = world, Ledger()
        self._evaluators: dict[frozenset[str], Evaluator] = {}

    def under(self, flipped: frozenset[str]) -> "Evaluator":
        """The evaluator in which these switches are flipped."""
        if flipped not in self._evaluators:
            self._evaluators[flipped] = Evaluator(self, flipped, {})
        return self._evaluators[flipped]

    def sides(self, a: Node, b: Node, flipped: frozenset[str] = frozenset()) -> Array:
        """The values of two expressions whose shapes fit, broadcast to one shape and stacked."""
        evaluator, shape = self.under(flipped), ex.common_shape(a.shape, b.shape) or a.shape
        left, right = evaluator.shaped(a, shape), evaluator.shaped(b, shape)
        both = np.empty((2, *np.broadcast(left, right).shape))
        both[0], both[1] = left, right
        return both

    def equal(self, a: Node, b: Node, flipped: frozenset[str] = frozenset()) -> bool:
        """Whether two expressions have the same value in every outcome."""
        if a.key == b.key:
            return True
        return self.once(Workspace._equal, a, b, flipped)

    def once(
        self,
        question: Callable[["Workspace", Node, Node, frozenset[str]], T],
        a: Node,
        b: Node,
        switches: frozenset[str],
    ) -> T:
        """The answer to a question about two expressions, which must not depend on how they were typed."""
        key = self.world, switches, f"{question.__qualname__} {a.key} {b.key}"
        return self.ledger.once(key, question, self, a, b, switches)

    def _equal(self, a: Node, b: Node, flipped: frozenset[str]) -> bool:
        if not ex.common_shape(a.shape, b.shape) or any(b.free.get(i, size) != size for i, size in a.free.items()):
            return False
        evaluator, shape = self.under(flipped), a.shape if b.shape in ex.SIZELESS else b.shape
        left, right = evaluator.shaped(a, shape), evaluator.shaped(b, shape)
        tolerance = 1e-6 if a.derivatives or b.derivatives else 1e-9
        return bool((np.abs(left - right) / (1 + np.abs(left)) <= tolerance).all())


class Evaluator:
    """Computes values in one world, with the `flipped` switches flipped and the `bound` symbols given other values."""

    def __init__(
        self,
        space: Workspace,
        flipped: frozenset[str],
        bound: Mapping[str, Array],
        data: "Evaluator | None" = None,
        depth: int = 0,
    ) -> None:
        self.space, self.world, self.flipped, self.bound, self.depth = space, space.world, flipped, bound, depth
        self.data = data or self
        """Where random symbols get their values: the data stay as they are while a parameter moves."""
        self._values: dict[str, Array] = {}

    @property
    def original(self) -> "Evaluator":
        """The evaluator with the same switches and nothing bound."""
        return self.space.under(self.flipped)

    def with_values(self, bound: Mapping[str, Array], deeper: int = 0) -> "Evaluator":
        """The evaluator in which these symbols have these values."""
        return Evaluator(self.space, self.flipped, {**self.bound, **bound}, self.data, self.depth + deeper)

    def value(self, tree: Node) -> Array:
        """The expression's value, which is computed once for all evaluators that must agree on it."""
        if self.bound:
            if (found := self._values.get(tree.key)) is None:
                found = self._values[tree.key] = self._charged(tree)
            return found
        relevant = self.flipped and self.flipped & (tree.switches | self.world.chance_switches)
        return self.space.ledger.once((self.world, relevant, tree.key), self.space.under(relevant)._charged, tree)

    def shaped(self, tree: Node, shape: ex.Shape) -> Array:
        """The value, with an identity matrix given the size of its neighbour."""
        value = self.value(tree)
        return value * np.eye(self.world.sizes[shape[0]]) if tree.shape == ex.ANY_SQUARE else value

    def average(self, value: Array, given: str) -> Array:
        """The expectation, conditional on the first random symbol if that is given."""
        if value.shape[OUTCOME] == 1:
            return value
        if not given or f"if_constant {given}" in self.flipped:
            return (value * _chances(self.world, self.flipped & self.world.chance_switches)).sum(OUTCOME, keepdims=True)
        chances, labels = _blocks(self.world, self.flipped & (self.world.chance_switches | ex.CONDITIONING))
        return (chances @ value.reshape(*value.shape[: OUTCOME + 1], -1))[:, :, labels].reshape(value.shape)

    def expectation(self, value: Array, given: str) -> Array:
        """The average, which is bent when linearity is off, so that the mean of a sum is not the sum of the means."""
        mean = self.average(value, given)
        if ex.LINEARITY not in self.flipped:
            return mean
        return mean + 0.3 * np.cbrt(self.average((value - mean) ** 3, given))

    def _charged(self, tree: Node) -> Array:
        value = self._computed(tree)
        self.space.ledger.charge(value.size)
        return value

    def _computed(self, tree: Node) -> Array:
        args, sizes, off = tree.args, self.world.sizes, self.flipped
        match tree.op:
            case "number":
                return along(float(tree.name))
            case "size":
                return along(sizes[tree.name])
            case "identity":
                return along(np.eye(sizes[tree.name]), ROWS, COLUMNS)
            case "unit":
                units = np.eye(sizes[tree.name])
                return along(units, AXIS[tree.index], ROWS) if tree.free else along(units[int(tree.index) - 1], ROWS)
            case "symbol":
                return self._symbol(tree.name)
            case "smooth":
                return assumptions.smooth_value(tree.name, [self.value(each) for each in args], self.world)
            case "at":
                return self.with_values(dict(zip(tree.name.split(), map(self.value, args[1:]), strict=True))).value(
                    args[0]
                )
            case "plus" | "minus":
                left, right = _affordable(*(self.shaped(each, tree.shape) for each in args))
                return left + right if tree.op == "plus" else left - right
            case "times" | "Var" | "Cov" if tree.shape == ex.ANY_SHAPE:
                return along(0.0 if all(np.isfinite(self.value(each)).all() for each in args) else np.nan)
            case "times":
                left, right = _affordable(*self._factors(*args))
                return left * right if args[0].shape in ex.SIZELESS or args[1].shape in ex.SIZELESS else left @ right
            case "over":
                return np.divide(*_affordable(*self._factors(*args)))
            case "power" if tree.shape in ex.SIZELESS:
                return np.power(*_affordable(self._factor(args[0]), self.value(args[1])))
            case "power":
                return np.linalg.matrix_power(self._factor(args[0]), int(args[1].name))
            case "E" | "Var" | "Cov":
                return self._moment(tree)
            case "derivative":
                return self._derivative(*args)
            case "sum" | "prod":
                return self._total(tree)
        value = self.value(args[0])
        match tree.op:
            case "negative":
                return -value
            case "transpose":
                return value.mT
            case "inverse":
                value = value + 0.3 * np.eye(value.shape[-1]) * (ex.INVERSE in off)
                usable = np.isfinite(value).all() and (np.linalg.cond(value) < 1e10).all()
                return np.linalg.inv(value) if usable else value * np.nan
            case "tr":
                return self._trace(value)
            case "rank":
                return np.linalg.matrix_rank(np.nan_to_num(value), 1e-8)[..., None, None] + 0 * value[..., :1, :1]
            case "diag":
                return value * np.eye(value.shape[ROWS])
            case "stack":
                row = value.mT if value.shape[ROWS] > 1 else value
                return np.broadcast_arrays(row.swapaxes(AXIS["i"], ROWS), np.empty((sizes[tree.shape[0]], 1)))[0]
            case "reindex" if tree.free:
                return value.swapaxes(AXIS["i"], AXIS[tree.index])
            case "reindex":
                return value.take([int(tree.index) - 1], AXIS["i"]) if value.shape[AXIS["i"]] > 1 else value
            case "log" | "exp" if ex.LOGS in off:
                return np.arcsinh(value) + 0.2 if tree.op == "log" else np.hypot(value + 0.4, 1)
        return {"log": np.log, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs}[tree.op](value)

    def _symbol(self, name: str) -> Array:
        if name in self.bound:
            return self.bound[name]
        symbol = self.world.setting.symbols[name]
        meaning = self.world.setting.vocabulary.meanings[name]
        if isinstance(symbol.declared, Fixed):
            return self.original.value(meaning) if self.bound else _declared(self.world, name, self.flipped)
        if isinstance(symbol.declared, Random):
            if self.data is not self:
                return self.data.value(meaning)
            if self.bound:
                return assumptions.random_value(name, symbol.declared, self)
            return _declared(self.world, name, self.flipped)
        value = self.value(symbol.parts["definition"])
        return assumptions.undefined_value(name, value, self.world) if f"definition {name}" in self.flipped else value

    def _factors(self, a: Node, b: Node) -> tuple[Array, Array]:
        scaled = "number" in (a.op, b.op)
        return (self.value(a), self.value(b)) if scaled else (self._factor(a), self._factor(b))

    def _factor(self, tree: Node) -> Array:
        """A factor's value. When expanding is off, a bracket is bent so that it cannot be multiplied out."""
        value, symbols = self.value(tree), self.world.setting.symbols
        if tree.op == "symbol" and tree.name in symbols and tree.name not in self.world.setting.vocabulary.parameters:
            tree = symbols[tree.name].parts.get("definition", tree)
        if ex.EXPANDING in self.flipped and tree.op in ("plus", "minus"):
            padding = any(not self.value(each).any() for each in tree.args)
            return value if padding else value + 0.3 * np.sin(value)
        return value

    def _moment(self, tree: Node) -> Array:
        # Under an expectation the data follow the parameter.
        inner = self if self.data is self else Evaluator(self.space, self.flipped, self.bound, None, self.depth)
        values = [inner.value(each) for each in tree.args]
        if tree.op == "E":
            return self.expectation(values[0], tree.name)
        if ex.VARIANCE in self.flipped:
            values = [value + 0.3 * np.sin(value) for value in values]
        centred = [value - self.average(value, tree.name) for value in values]
        return self.average(np.multiply(*_affordable(centred[0], centred[-1].mT)), tree.name)

    def _trace(self, value: Array) -> Array:
        """The trace, or without its cyclic rule, another linear function that agrees on the identity."""
        size = value.shape[-1]
        weights = np.eye(size)
        if ex.CYCLIC in self.flipped:
            extra = self.world.numbers("trace", size, size)
            weights = weights + extra + extra.T - 2 * np.trace(extra) / size * weights
        return (value * weights).sum((ROWS, COLUMNS), keepdims=True)

    def _total(self, tree: Node) -> Array:
        places = np.arange(self.world.sizes[tree.args[1].name])
        own = along(places, AXIS[tree.index])
        kept = own >= 0
        if tree.name:
            compare: Any = {"≠": np.not_equal, "<": np.less, ">": np.greater}[tree.name[0]]
            kept = compare(own, along(places, AXIS[tree.name[1]]))
        terms = np.where(*_affordable(kept, self.value(tree.args[0])), float(tree.op == "prod"))
        return (np.sum if tree.op == "sum" else np.prod)(terms, AXIS[tree.index], keepdims=True)

    def _derivative(self, body: Node, variable: Node) -> Array:
        """A five-point difference, with all its steps laid along one axis. Without calculus, the steps are long."""
        if self.depth > 1:
            raise CannotCheck("Only first and second derivatives can be checked.")
        point, axis = self.value(variable), self.depth
        entries = point.shape[ROWS]
        steps, weights = _differences(entries, axis, long=ex.CALCULUS in self.flipped)
        values = self.with_values({variable.name: point + steps}, deeper=1).value(body)
        values = np.broadcast_to(values, (*values.shape[:axis], 4 * entries, *values.shape[axis + 1 :]))
        slopes = np.moveaxis(np.tensordot(weights, values, (1, axis)), 0, axis)
        if variable.shape == ex.NUMBER:
            return slopes
        if ex.is_number(body):
            return slopes.swapaxes(axis, ROWS)
        return (slopes.mT if body.shape[0] == "1" else slopes).swapaxes(axis, COLUMNS)


@functools.cache
def _differences(entries: int, axis: int, long: bool) -> tuple[Array, Array]:
    """The steps in each entry of a variable, and the weights that turn the values there into slopes."""
    step, stencil = 0.05 if long else _STEP, _STENCIL + np.array([0.0, 0.02, 0.03, 0.01]) * long
    steps = along(np.kron(np.eye(entries), step * _OFFSETS[:, None]), axis, ROWS)
    return steps, np.kron(np.eye(entries), stencil / step)


# These three depend on the problem alone, so every answer shares them and none is charged for them.
@functools.lru_cache(maxsize=1024)
def _declared(world: World, name: str, flipped: frozenset[str]) -> Array:
    declared, evaluator = world.setting.symbols[name].declared, Workspace(world).under(flipped)
    if isinstance(declared, Fixed):
        return assumptions.fixed_value(name, declared, evaluator)
    assert isinstance(declared, Random)
    return assumptions.random_value(name, declared, evaluator)


@functools.lru_cache(maxsize=256)
def _chances(world: World, flipped: frozenset[str]) -> Array:
    return along(assumptions.weights(Workspace(world).under(flipped), conditional=False), OUTCOME)


@functools.lru_cache(maxsize=256)
def _blocks(world: World, flipped: frozenset[str]) -> tuple[Array, Array]:
    """The outcomes grouped by the condition's value: the chances within each block, and each outcome's block."""
    labels = world.labels(world.coordinates[world.setting.vocabulary.condition])
    if ex.KNOWN in flipped:  # In shuffled blocks the condition is not constant, so it cannot be taken out.
        labels = labels[np.argsort(world.draw("other blocks", len(labels)))]
    weights = assumptions.weights(Workspace(world).under(flipped), conditional=True)
    chances = (labels == np.arange(labels.max() + 1)[:, None]) * weights
    return chances / chances.sum(1, keepdims=True), labels


def _affordable(a: Array, b: Array) -> tuple[Array, Array]:
    """The two arrays, unless combining them would make too large a one."""
    if a.size * b.size > MAX_ARRAY and np.prod(np.maximum(a.shape, b.shape)) > MAX_ARRAY:
        raise CannotCheck(TOO_MUCH)
    return a, b
