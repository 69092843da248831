"""Turn plain results into arrays, and say whether two of them agree."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reglab.checking.key import Key, Target, Truth

Array = NDArray[np.float64]
# One array for each named part of a result; None when the result is not numbers in that many parts.
Parts = list[Array] | None


def as_array(value: Any) -> Array | None:
    """A plain value as an array with no axis of length one, or None if it is not numbers."""
    try:
        array = np.array(value)
    except (ValueError, TypeError, OverflowError):
        return None
    return np.squeeze(array.astype(float)) if array.dtype.kind in "biuf" else None


def split_parts(value: Any, names: list[str]) -> list[Any]:
    """The named parts of a result, or the whole if there are no names. Empty if it is not in those parts."""
    if not names:
        return [value]
    if isinstance(value, dict) and set(value) == set(names):
        return [value[name] for name in names]
    return list(value) if isinstance(value, list | tuple) and len(value) == len(names) else []


def as_parts(value: Any, names: list[str]) -> Parts:
    """A plain value as one array for each part, or None if it cannot be read as that."""
    pieces = split_parts(value, names)
    arrays = [array for array in map(as_array, pieces) if array is not None]
    return arrays if pieces and len(arrays) == len(pieces) else None


def dimensions_asked(key: Key) -> list[int]:
    """How many axes each part of a right result has."""
    targets = key.truth.targets if key.truth else []
    if targets and targets[0].low is not None:
        return [len(targets[0].shape or ())]
    cases = (map(np.ndim, split_parts(target.value, key.parts)) for target in targets)
    return [max(part) for part in zip(*cases, strict=True)]


def judged_parts(values: list[Any], key: Key) -> list[Parts]:
    """Each case's result. Where a constant is free, the second of each pair becomes the change from the first."""
    results = [as_parts(value, key.parts) for value in values]
    if key.in_pairs:
        for index in range(1, len(results), 2):
            first, second = results[index - 1], results[index]
            if first and second and same_shapes(first, second):
                results[index - 1] = [0.0 * part for part in first]
                results[index] = [after - before for before, after in zip(first, second, strict=True)]
    return results


def same_shapes(got: Parts, expected: Parts) -> bool:
    """Whether two results are both numbers, with the same shape in every part."""
    return bool(got and expected and [a.shape for a in got] == [a.shape for a in expected])


def close(got: Array, expected: Array, rtol: float, atol: float) -> bool:
    """Whether two arrays agree, with entries near zero held to the size of their neighbours."""
    if got.shape != expected.shape:
        return False
    if not got.ndim:
        one, other = float(got), float(expected)
        return abs(one - other) <= atol + rtol * abs(other) if math.isfinite(other) else not math.isfinite(one)
    finite = np.isfinite(expected)
    size = np.abs(expected[finite])
    allowed = atol + rtol * np.maximum(size, 0.1 * size.max(initial=0.0))
    near = np.abs(got[finite] - expected[finite]) <= allowed
    return bool(near.all()) and not np.isfinite(got[~finite]).any()


def agree(got: Parts, expected: Parts, truth: Truth) -> list[bool]:
    """Whether each part of a result is close enough to the expected one."""
    if got is None or expected is None:
        return [False] * len(expected or [None])
    return [close(a, b, truth.rtol, truth.atol) for a, b in zip(got, expected, strict=True)]


def summary(result: Array | None, target: Target) -> Array | None:
    """What a simulation is judged on: the result itself, or the share of its draws below each cut."""
    if result is None or list(result.shape) != target.shape:
        return None
    if target.cuts is None:
        return result
    draws = result.reshape(len(result), -1)
    if target.directions is not None:
        draws = draws @ np.array(target.directions)
    below = np.ascontiguousarray(draws.T) <= np.array(target.cuts)[:, :, None]
    shares = np.count_nonzero(below, axis=2) / len(draws)
    return shares + np.where(np.isnan(draws).any(), np.nan, 0.0)


def unfilled(result: Array | None, target: Target) -> bool:
    """Whether the first or the last replicate, and no other, is exactly zero. A continuous law never gives that."""
    if result is None or target.cuts is None or list(result.shape) != target.shape:
        return False
    # `np.empty` often leaves numbers that are all but zero.
    zero = np.abs(result.reshape(len(result), -1)).max(axis=1) < 1e-300
    return bool(zero.any() and not zero[1:-1].any())


def in_band(observed: Array | None, target: Target) -> bool:
    """Whether a simulation's summary lies within the target's band."""
    return observed is not None and bool(np.all((observed >= target.low) & (observed <= target.high)))
