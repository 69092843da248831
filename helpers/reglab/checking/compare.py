"""Turn plain results into arrays, and say whether two of them agree."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reglab.checking.key import Key, Target, Truth

Array = NDArray[np.float64]
# One array for each named part of a result; None when the result is not numbers in that many parts.
Parts = list[Array] | None


def as_array(value: Any) -> Array | None:
    try:
        array = np.array(value)
    except (ValueError, TypeError, OverflowError):
        return None
    return np.squeeze(array.astype(float)) if array.dtype.kind in "biuf" else None


def as_parts(value: Any, names: list[str]) -> Parts:
    if not names:
        pieces = [value]
    elif isinstance(value, dict) and set(value) == set(names):
        pieces = [value[name] for name in names]
    elif isinstance(value, list) and len(value) == len(names):
        pieces = value
    else:
        return None
    arrays = [array for array in map(as_array, pieces) if array is not None]
    return arrays if len(arrays) == len(pieces) else None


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
    return bool(got and expected and [a.shape for a in got] == [a.shape for a in expected])


def close(got: Array, expected: Array, rtol: float, atol: float) -> bool:
    """Entries near zero are held to the size of their neighbours, not to their own."""
    if got.shape != expected.shape:
        return False
    finite = np.isfinite(expected)
    size = np.abs(expected[finite])
    allowed = atol + rtol * np.maximum(size, 0.1 * size.max(initial=0.0))
    near = np.abs(got[finite] - expected[finite]) <= allowed
    return bool(near.all()) and not np.isfinite(got[~finite]).any()


def agree(got: Parts, expected: Parts, truth: Truth) -> list[bool]:
    """One truth value for each part."""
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
    shares = (draws[None] <= np.array(target.cuts)[:, None, :]).mean(axis=1)
    return shares + np.where(np.isnan(draws).any(), np.nan, 0.0)


def unfilled(result: Array | None, target: Target) -> bool:
    """Whether the first or the last replicate, and no other, is exactly zero. A continuous law never gives that."""
    if result is None or target.cuts is None or list(result.shape) != target.shape:
        return False
    # `np.empty` often leaves numbers that are all but zero.
    zero = np.abs(result.reshape(len(result), -1)).max(axis=1) < 1e-300
    return bool(zero.any() and not zero[1:-1].any())


def in_band(observed: Array | None, target: Target) -> bool:
    return observed is not None and bool(np.all((observed >= target.low) & (observed <= target.high)))
