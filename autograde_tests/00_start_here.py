"""Marking scheme for lesson 00."""

import statistics

import numpy as np

from reglab.authoring import Choice, Derivation, Fixed, Function, Mistake, Random, Right, Wrong


def heights_and_guesses(rng, case):
    """Misses of both signs that do not cancel."""
    if case == 0:
        return dict(y=np.array([15, 17, 22]), guess=np.array([12, 18, 22 - rng.integers(2, 9)]))
    y = [1, 30, 0.1][case % 3] * rng.normal(2, 3, 3 + 2 * case)
    return dict(y=y, guess=0.6 * y + rng.normal(size=len(y)))


total_squared_miss = Function(
    inputs=heights_and_guesses,
    reference=lambda y, guess: np.linalg.norm(y - guess) ** 2,
    mistakes=[
        Mistake(
            "misses_not_squared",
            "You added the misses as they are, so one above the line cancels one below. Each needs squaring.",
            lambda y, guess: np.sum(y - guess),
        ),
        Mistake(
            "squared_the_sum",
            "You added the misses and then squared, which lets them cancel first. Change the order.",
            lambda y, guess: np.sum(y - guess) ** 2,
        ),
        Mistake(
            "mean_for_sum",
            "That is the average squared miss. The picture shows their total.",
            lambda y, guess: np.mean((y - guess) ** 2),
        ),
        Mistake(
            "squares_not_added",
            "Those are the right squares, one for each measurement. The score is a single number.",
            lambda y, guess: (y - guess) ** 2,
        ),
        Mistake(
            "difference_of_squares",
            "You squared the heights and then subtracted. Find each miss first, and square that.",
            lambda y, guess: np.sum(y**2 - guess**2),
        ),
        Mistake(
            "only_the_last_miss",
            "That is the last squared miss alone. In a loop, add each square to the total so far.",
            lambda y, guess: (y[-1] - guess[-1]) ** 2,
        ),
        Mistake(
            "root_of_the_total",
            "That is the square root of the score. The picture shows the total of the squares itself.",
            lambda y, guess: np.linalg.norm(y - guess),
        ),
    ],
    alternatives=[
        lambda y, guess: (y - guess) @ (y - guess),
        lambda y, guess: sum((a - b) ** 2 for a, b in zip(y, guess, strict=True)),
    ],
    why="The line that makes this smallest is the least squares line. You will soon find it without sliders.",
    hints=[
        "`y - guess` is an array of all the misses. No loop is needed.",
        "`** 2` squares every entry of an array, and `np.sum` adds up the entries.",
    ],
    points=1,
)

one_number_per_row = Choice(
    options={
        "a": Wrong(
            "star_for_matrix_product",
            "`*` multiplies entry by entry and adds nothing up, so this has shape `(10, 2)`.",
        ),
        "b": Wrong(
            "factors_in_the_wrong_order",
            "The inner sizes must agree, and here they are 2 and 10, so NumPy stops with an error.",
        ),
        "c": Right("Each row of `X` is multiplied into `theta` and added up: `(10, 2)` with `(2,)` gives `(10,)`."),
        "d": Wrong(
            "summed_along_the_wrong_axis",
            "`axis=0` adds down the rows, which leaves one number for each column: shape `(2,)`.",
        ),
    },
    why=r"That is $X\theta$, which you will write in almost every lesson from 07 on.",
    hints=["Try each one in a new cell, and look at its `.shape`. Experiments are always allowed."],
)


def samples_in_rows(rng, case):
    """Short rows, so that the divisor matters, and never a square table, so that the axis does."""
    if case == 0:
        return dict(samples=np.array([[1, 2, 3], [2, 4, rng.integers(7, 15)]]))
    return dict(samples=[1, 30, 0.1][case % 3] * rng.normal(-2, 3, (2 * case + 3, case + 2)))


variance_of_each_row = Function(
    inputs=samples_in_rows,
    reference=lambda samples: [statistics.variance(row) for row in samples.tolist()],
    mistakes=[
        Mistake(
            "divided_by_n",
            "You divided by $n$, as NumPy does unless it is told otherwise.",
            lambda samples: samples.var(axis=1),
        ),
        Mistake(
            "variance_of_each_column",
            "You have one variance for each column. `axis` names the direction that disappears.",
            lambda samples: samples.var(axis=0, ddof=1),
        ),
        Mistake(
            "no_axis",
            "That is one variance for the whole table. Each row is a sample of its own.",
            lambda samples: samples.var(ddof=1),
        ),
        Mistake(
            "standard_deviation_for_variance",
            "Those are the standard deviations. The question asks for variances.",
            lambda samples: samples.std(axis=1, ddof=1),
        ),
        Mistake(
            "centred_on_the_whole_table",
            "You measured every row from the mean of the whole table. Each sample has a mean of its own.",
            lambda samples: np.sum((samples - samples.mean()) ** 2, axis=1) / (samples.shape[1] - 1),
        ),
        Mistake(
            "rows_counted_as_sample_size",
            "Your $n$ is the number of rows, which is what `len` counts. The size of a sample is the length of a row.",
            lambda samples: samples.var(axis=1) * len(samples) / (len(samples) - 1),
        ),
        Mistake(
            "each_column_with_divisor_n",
            "You have one variance for each column, where each row is a sample, and you divided by $n$.",
            lambda samples: samples.var(axis=0),
        ),
    ],
    alternatives=[
        lambda samples: [np.var(row, ddof=1) for row in samples],
        lambda samples: np.diag(np.cov(samples)),
    ],
    why="Most of our simulations look like this: one sample in each row, and one statistic from each sample.",
    hints=["`np.var` takes two options that matter here. One sets the direction, and the other the divisor."],
    points=1,
)

first_derivation = Derivation(
    symbols={"m": Fixed(), "X": Random(mean="m")},
    start="E[(X - m)^2]",
    goal="E[X^2] - m^2",
    alternatives=[
        """
        E[(X - m)^2]
        = E[X (X - m)] - m E[X - m]
        = E[X (X - m)]
        = E[X^2] - m E[X]
        = E[X^2] - m^2
        """,
        """
        E[(X - m)^2]
        = E[X^2] - 2 m E[X] + m^2
        = E[X^2] - m^2
        """,
    ],
    false_chains=[
        """
        E[(X - m)^2]
        = E[X^2 - m^2 - 2 m X]  # false
        """,
        """
        E[(X - m)^2]
        = (E[X] - m)^2  # false
        """,
    ],
    why="A variance is the mean of the square minus the square of the mean, and you have proved it line by line.",
    hints=[
        "Multiply out the square, inside the expectation.",
        "Split the expectation into three, and take the constants outside. What is $E[X]$?",
    ],
    points=1,
)
