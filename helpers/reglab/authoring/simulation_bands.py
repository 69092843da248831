"""What a right simulation may return: bands from the exact law of its result.

A right answer leaves one band with probability at most MISS. A check holds at most MAX_BANDS of them, so by
the union bound it fails a right answer less than once in 10,000 runs.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reglab.checking.key import Target

MISS = 1e-7
MAX_BANDS = 999
LEVELS = np.array([0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99])


def share_of(reps: int, probability: ArrayLike, slack: float = 0.0) -> Target:
    """The share of `reps` independent trials that succeed. `slack` bounds any error in `probability`."""
    from scipy.stats import binom

    chance = np.asarray(probability, dtype=float)
    # Half a count of margin keeps rounding from moving a share that lies on the edge.
    low = (binom.ppf(MISS / 2, reps, np.clip(chance - slack, 0, 1)) - 0.5) / reps
    high = (binom.isf(MISS / 2, reps, np.clip(chance + slack, 0, 1)) + 0.5) / reps
    return Target(chance.tolist(), low=low.tolist(), high=high.tolist(), shape=list(chance.shape))


def draws_follow(reps: int, law: Any, directions: ArrayLike | None = None) -> Target:
    """`reps` independent draws from a continuous law: anything with a `ppf` like SciPy's.

    With array parameters, each column of the draws has its own law. With `directions`, a matrix, the laws are
    those of the columns of `draws @ directions`, which tests covariances too.
    """
    cuts = np.asarray(law.ppf(LEVELS[:, None]), dtype=float)
    band = share_of(reps, np.broadcast_to(LEVELS[:, None], cuts.shape))
    weights = None if directions is None else np.asarray(directions, dtype=float)
    columns = cuts.shape[1] if weights is None else len(weights)
    return Target(
        band.value,
        low=band.low,
        high=band.high,
        cuts=cuts.tolist(),
        directions=None if weights is None else weights.tolist(),
        shape=[reps] if columns == 1 else [reps, columns],
    )
