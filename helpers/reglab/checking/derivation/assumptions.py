"""Values for the declared symbols that meet their assumptions exactly, and are otherwise as general as can be."""

from typing import TYPE_CHECKING

import numpy as np

from reglab.checking.derivation.declarations import Fixed, Random, Smooth
from reglab.checking.derivation.expressions import ADAM, ANY_SQUARE
from reglab.checking.derivation.worlds import AXIS, COLUMNS, OUTCOME, ROWS, Array, World, along

if TYPE_CHECKING:
    from reglab.checking.derivation.evaluation import Evaluator


def fixed_value(name: str, declared: Fixed, evaluator: "Evaluator") -> Array:
    """The value of a symbol that is not random."""
    world, symbol = evaluator.world, evaluator.world.setting.symbols[name]
    shape = (world.sizes["n"] if symbol.indexed else 1, *(world.sizes[size] for size in symbol.shape))
    numbers = world.numbers(name, *shape)
    if declared.probability:
        drawn = world.draw(name, *shape)
        numbers = 0.3 * np.ceil(3 * drawn) - 0.1 if world.small else 0.15 + 0.7 * drawn
    elif declared.positive:
        numbers = np.maximum(numbers, 1) if world.small else np.abs(numbers)
    elif numbers.size == 1 and world.seed < 2 and not world.small:
        numbers = np.abs(numbers) * (-1) ** world.seed
    value = along(numbers, AXIS["i"], ROWS, COLUMNS)
    if f"if_symmetric {name}" in evaluator.flipped:
        return value + value.mT
    if f"if_centred {name}" in evaluator.flipped:
        return value - value.mean(AXIS["i"], keepdims=True)
    if declared.such_that and f"constraint {name}" not in evaluator.flipped:
        # The constraint is linear, so its value after a unit step in each entry tells the nearest solution.
        steps = np.vstack([np.zeros(value.size), np.eye(value.size)]).reshape(-1, *value.shape[1:])
        misses = evaluator.with_values({name: value + steps}).value(symbol.parts["constraint"]).reshape(len(steps), -1)
        return value - np.linalg.lstsq((misses[1:] - misses[0]).T, misses[0], 1e-10)[0].reshape(value.shape)
    return value


def random_value(name: str, declared: Random, evaluator: "Evaluator") -> Array:
    """The value of a random symbol in every outcome."""
    world, symbol = evaluator.world, evaluator.world.setting.symbols[name]
    own, given = world.coordinates[name], declared.given

    def assumed(role: str) -> Array | None:
        if role not in symbol.parts or f"{role} {name}" in evaluator.flipped:
            return None
        value = evaluator.value(symbol.parts[role])
        if symbol.parts[role].shape == ANY_SQUARE:
            return value * np.eye(len(own))
        return value.swapaxes(AXIS["i"], ROWS) if symbol.indexed else value

    def covariance(column: Array) -> Array:
        centred = column - evaluator.average(column, given)
        return evaluator.average(centred**2 if symbol.indexed else centred @ centred.mT, given)

    mean, variance = assumed("mean"), assumed("variance")
    independent = declared.independent and f"independent {name}" not in evaluator.flipped
    if declared.binary and independent and f"binary {name}" not in evaluator.flipped:
        column = along(world.outcomes[own.start : own.stop].T, OUTCOME, ROWS)
        return column.swapaxes(AXIS["i"], ROWS) if symbol.indexed else column
    # Whitening two-valued independent entries keeps the numbers of a small world simple.
    independent |= f"if_independent {name}" in evaluator.flipped or (
        world.small and variance is not None and len(own) > 1
    )
    column = _arbitrary(world, name, independent, given if declared.independent else "")
    if f"if_constant {name}" in evaluator.flipped:
        column = np.broadcast_to(column[:, :, :1], column.shape)
    if f"if_equal_variances {name}" in evaluator.flipped:
        variance = along(1.7) * (1 if symbol.indexed else np.eye(len(own)))
    if f"if_centred {name}" in evaluator.flipped:
        mean = along(0)
    if variance is not None:
        centre = evaluator.average(column, given)
        if symbol.indexed:
            column = centre + (column - centre) * np.sqrt(np.abs(variance) / covariance(column))
        else:
            column = centre + _root(variance) @ np.linalg.solve(_root(covariance(column)), column - centre)
    if mean is not None:
        column = column - evaluator.expectation(column, given) + mean
    return column.swapaxes(AXIS["i"], ROWS) if symbol.indexed else column


def _root(matrix: Array) -> Array:
    return np.sqrt(np.abs(matrix)) if matrix.shape[-1] == 1 else np.linalg.cholesky(matrix)


def _arbitrary(world: World, name: str, independent: bool, given: str) -> Array:
    """A random column that depends on every coordinate up to its own, unless its entries are independent."""
    own = world.coordinates[name]
    if not independent:
        labels = world.labels(range(own.stop))
        spread = 1 if world.small else 0.5 + world.draw(f"spread {name}", len(own))
        return along(world.numbers(name, int(labels.max()) + 1, len(own))[labels] * spread, OUTCOME, ROWS)
    blocks = world.labels(world.coordinates[given]) if given else np.zeros(world.count, int)
    table = world.numbers(name, int(blocks.max()) + 1, len(own), 4)
    # Steps keep the levels apart, so that no variance is nearly zero.
    table = table[..., :1] + np.cumsum(np.maximum(np.abs(table), world.small), -1) - 2
    return along(table[blocks[:, None], np.arange(len(own)), world.outcomes[own.start : own.stop].T], OUTCOME, ROWS)


def weights(evaluator: "Evaluator", conditional: bool) -> Array:
    """The chance of each outcome. Without Adam's law, conditional expectations use other chances."""
    world = evaluator.world
    purpose = "other chances" if conditional and ADAM in evaluator.flipped else "chances"
    result = np.ones(world.count)
    for name, own in world.coordinates.items():
        symbol = world.setting.symbols[name]
        tables = [world.chances(purpose, coordinate) for coordinate in own]
        if getattr(symbol.declared, "binary", False) and f"mean {name}" not in evaluator.flipped:
            means = np.broadcast_to(evaluator.original.value(symbol.parts["mean"]).ravel(), len(own))
            tables = [np.array([1 - mean, mean]) for mean in means]
        for coordinate, table in zip(own, tables, strict=True):
            result = result * table[world.outcomes[coordinate]]
    return result


def smooth_value(name: str, arguments: list[Array], world: World) -> Array:
    """An arbitrary smooth function. In a small world it is the square of the product of its arguments, plus 1."""
    if world.small:
        return 1 + np.prod(np.broadcast_arrays(*arguments), 0) ** 2
    total = along(0)
    for wave in range(3):
        angle = along(6 * world.draw(f"{name} phase", 3)[wave])
        for place, argument in enumerate(arguments):
            slopes = world.numbers(f"{name} {place}", 3, *argument.shape[ROWS:])[wave]
            angle = angle + (argument * slopes).sum((ROWS, COLUMNS), keepdims=True)
        total = total + np.sin(angle)
    declared = world.setting.symbols[name].declared
    return np.exp(total / 2) if isinstance(declared, Smooth) and declared.positive else total


def undefined_value(name: str, value: Array, world: World) -> Array:
    """The value of a defined symbol whose definition is off: another one, which varies with the same things."""
    shifts = world.draw(f"undefined {name}", 2, *value.shape[AXIS["i"] :])
    return value * (0.6 + 0.2 * shifts[0]) + 0.1 * shifts[1] + 0.05 * np.sin(3 * value) ** 2
