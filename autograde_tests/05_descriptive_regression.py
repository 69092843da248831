"""Marking scheme for lesson 05."""

import numpy as np
from scipy import special

from reglab import data
from reglab.authoring import (
    Choice,
    Defined,
    Derivation,
    Fixed,
    Formula,
    Function,
    Mistake,
    Number,
    Proof,
    Random,
    Right,
    Simulation,
    Step,
    Written,
    Wrong,
)
from reglab.authoring.simulation_bands import share_of

galton = data.galton()


def expected_error(a, b, m_X, m_Y, v_X, v_Y, c):
    """From the raw moments of (1, X, Y)."""
    means, weights = np.array([1, m_X, m_Y]), np.array([-a, -b, 1])
    return weights @ (np.outer(means, means) + np.array([[0, 0, 0], [0, v_X, c], [0, c, v_Y]])) @ weights


line_expected_error = Formula(
    symbols=dict(
        a=(-2.0, 2.0), b=(-3.0, -1.3), m_X=(1.0, 3.0), m_Y=(1.0, 4.0), v_X=(2.0, 5.0), v_Y=(3.0, 8.0), c=(0.5, 2.0)
    ),
    reference=expected_error,
    mistakes=[
        Mistake(
            "variance_of_the_miss_alone",
            "That is the variance of the miss. A line that is always too high by the same amount should score badly.",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(0, b, 0, 0, v_X, v_Y, c),
        ),
        Mistake(
            "average_miss_not_squared",
            "That is the variance of the miss plus its mean, but those have different units. Check for a lost square.",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(0, b, 0, 0, v_X, v_Y, c) + m_Y - a - b * m_X,
        ),
        Mistake(
            "squared_the_average_miss",
            "That is the square of the average miss. Misses of opposite sign must not cancel.",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(a, b, m_X, m_Y, 0, 0, 0),
        ),
        Mistake(
            "central_moments_for_raw",
            "That is what comes of using variances for $E[X^2]$ and $E[Y^2]$, and the covariance for $E[XY]$. Each "
            "involves means too.",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(a, b, m_X, m_Y, v_X, v_Y, c) - (m_Y - b * m_X) ** 2,
        ),
        Mistake(
            "left_out_the_covariance",
            "Variances simply add only for uncorrelated variables, and $X$ and $Y$ are correlated.",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(a, b, m_X, m_Y, v_X, v_Y, 0),
        ),
        Mistake(
            "covariance_counted_once",
            "How many times does the covariance appear in the variance of a difference?",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(a, b, m_X, m_Y, v_X, v_Y, c / 2),
        ),
        Mistake(
            "covariance_sign",
            "Check the sign of the covariance term: $bX$ is subtracted from $Y$.",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(a, b, m_X, m_Y, v_X, v_Y, -c),
        ),
        Mistake(
            "slope_not_squared",
            "What does multiplying $X$ by $b$ do to its variance? Try a negative $b$ in your formula.",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(a, b, m_X, m_Y, v_X / b, v_Y, c),
        ),
        Mistake(
            "covariance_for_product_moment",
            "That is what comes of taking $E[XY]$ to be the covariance. They are equal only when one of the means "
            "is zero.",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(a, b, m_X, m_Y, v_X, v_Y, c - m_X * m_Y),
        ),
        Mistake(
            "variances_for_second_moments",
            "That is what comes of using variances for $E[X^2]$ and $E[Y^2]$. They are equal only when the means "
            "are zero.",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(a, b, m_X, m_Y, v_X - m_X**2, v_Y - m_Y**2, c),
        ),
        Mistake(
            "no_cross_term_in_the_line",
            "Multiplied out, your formula has no term with both $a$ and $b$ in it. What is the square of a sum?",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(a, b, m_X, m_Y, v_X, v_Y, c) - 2 * a * b * m_X,
        ),
        Mistake(
            "variances_subtracted",
            "Your formula falls as the variance of $X$ grows. Does subtracting a variable subtract its variance?",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(a, b, m_X, m_Y, -v_X, v_Y, c),
        ),
        Mistake(
            "slope_sign_in_the_mean",
            "Check the signs in the mean of the miss: the whole of $a + bX$ is subtracted from $Y$.",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(a, b, -m_X, m_Y, v_X, v_Y, c),
        ),
        Mistake(
            "covariance_without_the_slope",
            "Your covariance term does not depend on $b$. What does multiplying $X$ by $b$ do to its covariance "
            "with $Y$?",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(a, b, m_X, m_Y, v_X, v_Y, c / b),
        ),
        Mistake(
            "variances_squared",
            "Your formula holds the squares of `v_X` and `v_Y`, which are variances already.",
            lambda a, b, m_X, m_Y, v_X, v_Y, c: expected_error(a, b, m_X, m_Y, v_X**2, v_Y**2, c),
        ),
    ],
    alternatives=[
        lambda a, b, m_X, m_Y, v_X, v_Y, c: (
            v_Y + m_Y**2 + a**2 + b**2 * (v_X + m_X**2) - 2 * a * m_Y - 2 * b * (c + m_X * m_Y) + 2 * a * b * m_X
        ),
        lambda a, b, m_X, m_Y, v_X, v_Y, c: v_X * (b - c / v_X) ** 2 + v_Y - c**2 / v_X + (a + b * m_X - m_Y) ** 2,
    ],
    why="A line's score depends on the population only through two means, two variances and a covariance.",
    hints=[
        "Call the miss $W = Y - a - bX$. How is $E[W^2]$ related to the mean and the variance of $W$?",
        "The constant $a$ affects only one of those two. For the other, recall the variance of a sum.",
    ],
)

best_line_derivation = Derivation(
    symbols={
        "a": Fixed(),
        "b": Fixed(),
        "X": Random(),
        "Y": Random(),
        "beta": Defined("Cov(X, Y) / Var(X)"),
        "alpha": Defined("E[Y] - beta E[X]"),
        "V": Defined("Y - alpha - beta X"),
        "D": Defined("(alpha - a) + (beta - b) X"),
    },
    results={"$E[V] = E[XV] = 0$": ["E[V] = 0", "E[X V] = 0"]},
    start="E[(Y - a - b X)^2]",
    goal="E[V^2] + E[D^2]",
    alternatives=[
        """
        E[V D]
        = (alpha - a) E[V] + (beta - b) E[X V]
        = 0

        E[(Y - a - b X)^2]
        = E[V^2] + 2 E[V D] + E[D^2]
        = E[V^2] + E[D^2]
        """,
    ],
    false_chains=[
        """
        E[(Y - a - b X)^2]
        = E[V + D]^2  # false
        """,
        """
        E[(Y - a - b X)^2]
        = E[(V + D)^2]
        = E[V^2] + E[D]^2  # false
        """,
    ],
    why="A rival pays the best line's score, and its mean squared distance from the best line on top.",
    hints=[
        "Write the rival's miss in terms of $V$ and $D$, and multiply out the square.",
        "In the cross term, write out $D$ and take the constants outside.",
    ],
)

same_slope_derivation = Derivation(
    symbols={"X": Random(), "Y": Random(), "mu(X)": Defined("E[Y | X]"), "U": Defined("Y - mu(X)")},
    results={
        r"$E[U \mid X] = 0$": "E[U | X] = 0",
        "$E[U] = 0$": "E[U] = 0",
        "$U$ is uncorrelated with $X$": "Cov(X, U) = 0",
    },
    start="Cov(X, Y)",
    goal="Cov(X, mu(X))",
    alternatives=[
        """
        Cov(X, Y)
        = Cov(X, mu(X)) + Cov(X, U)
        = Cov(X, mu(X)) + E[X U]
        = Cov(X, mu(X)) + E[X E[U | X]]
        = Cov(X, mu(X))
        """,
        """
        Cov(X, Y)
        = Cov(X, mu(X) + U)
        = Cov(X, mu(X)) + Cov(X, U)
        = Cov(X, mu(X))
        """,
    ],
    false_chains=[
        """
        Cov(X, Y)
        = E[X Y]  # false
        """,
        """
        Cov(X, Y)
        = E[X Y] - E[X] E[Y]
        = E[X] E[mu(X)] - E[X] E[Y]  # false
        """,
    ],
    why="Noise around the conditional mean makes a line score worse, but never changes which line is best.",
    hints=[
        "Write the covariance with expectations, or else split $Y$ into signal and noise.",
        "Wherever $Y$ or $U$ stands inside an expectation, condition on $X$.",
    ],
)

same_projection_proof = Proof(
    steps={
        "d": Step(),
        "b": Step(),
        "f": Step(after="b", too_soon="It needs the values of the two expectations that involve $U$."),
        "a": Step(after="df", too_soon="It needs both a split of the covariance and a reason why one part is zero."),
        "g": Step(after="a", too_soon="It takes the slopes to be equal, which has not been shown yet."),
        "c": Wrong(
            "assumed_independence",
            r"Only the mean of $U$ is free of $X$. Its spread may still depend on $X$.",
        ),
        "e": Wrong(
            "projection_taken_for_the_mean",
            "The best of the straight lines need not be the conditional mean, which may be curved.",
        ),
    },
    why="Noise around the conditional mean makes a line score worse, but never changes which line is best.",
    hints=[
        "The two slopes have the same denominator. What is the difference between their numerators?",
        "Settle the slopes first, and the heights of the lines last.",
    ],
)


def bent_population(rng, case):
    """Unequal probabilities, an off-centre X and a mean that is far from straight."""
    if case == 0:
        means = np.array([1, 7, 4]) + rng.integers(0, 3, 3)
        return dict(values=np.array([1, 2, 4]), probs=np.array([0.5, 0.3, 0.2]), means=means)
    values, weights = np.sort(rng.uniform(-1, 4, 3 + case)), rng.uniform(0.1, 1, 3 + case) ** 2
    means = (-1) ** case * (values**2 + 2) + rng.normal(0, 2, len(values))
    return dict(values=[1, 20, 0.1][case % 3] * values, probs=weights / weights.sum(), means=means)


def weighted_line(values, probs, means):
    return np.polyfit(values, means, 1, w=np.sqrt(probs))


def projection(values, probs, means):
    return np.polyval(weighted_line(values, probs, means), values)


def about_plain_means(values, probs, means):
    centred = values - values.mean()
    return means.mean() + centred * (probs @ (centred * (means - means.mean()))) / (probs @ centred**2)


def by_weighted_covariance(values, probs, means):
    (variance, covariance), _ = np.cov(values, means, aweights=probs)
    return np.average(means, weights=probs) + covariance / variance * (values - np.average(values, weights=probs))


def with_divisor(divisor):
    """The projection, with the variance of X in its slope replaced by `divisor(values, probs, means)`."""

    def heights(values, probs, means):
        centred = values - probs @ values
        return probs @ means + centred * (probs @ (centred * means)) / divisor(values, probs, means)

    return heights


projected_means = Function(
    inputs=bent_population,
    reference=projection,
    mistakes=[
        Mistake(
            "projection_taken_for_the_mean",
            "Those are the conditional means. The projection is a straight line, and they do not lie on one.",
            lambda values, probs, means: means,
        ),
        Mistake(
            "ignored_the_probabilities",
            "That is the line for equally likely values of $X$. Every expectation should use `probs`.",
            lambda values, probs, means: projection(values, np.ones(len(values)), means),
        ),
        Mistake(
            "did_not_recentre",
            "Your line has height $E[Y]$ at $x = 0$. Where should it have that height?",
            lambda values, probs, means: probs @ means + weighted_line(values, probs, means)[0] * values,
        ),
        Mistake(
            "unweighted_means",
            "Your means are plain averages. $E[X]$ and $E[Y]$ are expectations too, and need `probs`.",
            about_plain_means,
        ),
        Mistake(
            "raw_moments_for_the_slope",
            "Your slope is $E[XY]/E[X^2]$. Covariance and variance are taken about the means.",
            lambda values, probs, means: (
                probs @ means + probs @ (values * means) / (probs @ values**2) * (values - probs @ values)
            ),
        ),
        Mistake(
            "probabilities_squared",
            "That line weights each value by the square of its probability. Does `probs` enter twice? `np.polyfit`, "
            "for one, squares its weights.",
            lambda values, probs, means: projection(values, probs**2, means),
        ),
        Mistake(
            "coefficients_for_heights",
            "Those are the intercept and the slope. Return the height of the line at each of the `values`.",
            lambda values, probs, means: weighted_line(values, probs, means)[::-1],
        ),
        Mistake(
            "unweighted_variance",
            "Your slope divides by the variance that $X$ would have if its values were equally likely. It needs "
            "`probs` too.",
            with_divisor(lambda values, probs, means: values.var()),
        ),
        Mistake(
            "second_moment_for_variance",
            "Your slope divides by $E[X^2]$. That is the variance only when the mean is zero.",
            with_divisor(lambda values, probs, means: probs @ values**2),
        ),
        Mistake(
            "mean_not_squared_in_the_variance",
            "Your slope divides by $E[X^2] - E[X]$, whose two terms have different units. Check for a lost square.",
            with_divisor(lambda values, probs, means: probs @ values**2 - probs @ values),
        ),
        Mistake(
            "divided_by_the_standard_deviation",
            "Your slope is the covariance over the standard deviation of $X$. Check the units: a slope is in $Y$ "
            "per $X$.",
            with_divisor(lambda values, probs, means: np.sqrt(probs @ (values - probs @ values) ** 2)),
        ),
        Mistake(
            "unweighted_mean_of_y",
            "Your slope is right, but at $E[X]$ your line passes through the plain average of `means`. They are not "
            "equally likely.",
            lambda values, probs, means: projection(values, probs, means) + means.mean() - probs @ means,
        ),
        Mistake(
            "intercept_sign",
            "Your slope is right. Check a sign in the intercept: your line does not pass through the point of means.",
            lambda values, probs, means: (
                probs @ means + weighted_line(values, probs, means)[0] * (values + probs @ values)
            ),
        ),
        Mistake(
            "line_through_the_origin",
            "That is the best line through the origin. The projection has an intercept too.",
            lambda values, probs, means: probs @ (values * means) / (probs @ values**2) * values,
        ),
        Mistake(
            "evaluated_at_the_means",
            "Those are the heights of the right line at `means`. The line is a function of $x$.",
            lambda values, probs, means: np.polyval(weighted_line(values, probs, means), means),
        ),
    ],
    alternatives=[projection, by_weighted_covariance],
    why="The curve and the distribution of $X$ are all that the best line depends on.",
    hints=[
        r"By Adam's law you may use $\mu(X)$ in place of $Y$.",
        "The expectation of any function of $X$ is a sum weighted by `probs`. Find the two means first.",
    ],
)


def parabola_line(m, s):
    """Three Gauss-Hermite points share the moments of a Normal up to the fifth."""
    values = m + s * np.sqrt(3) * np.array([-1, 0, 1])
    return tuple(weighted_line(values, np.array([1, 4, 1]) / 6, values**2)[::-1])


def parabola_line_with(m, s, slope):
    return m**2 + s**2 - slope * m, slope


parabola_projection = Formula(
    symbols=dict(m=(-3.0, 3.0), s=(1.3, 2.5)),
    parts=["intercept", "slope"],
    reference=parabola_line,
    mistakes=[
        Mistake(
            "tangent_line",
            r"That is the tangent at $m$. The projection passes through $E[\mu(X)]$, which is not $\mu(E[X])$.",
            lambda m, s: (-(m**2), 2 * m),
        ),
        Mistake(
            "did_not_recentre",
            "Your intercept is the height of the line at $x = m$. An intercept is its height at $x = 0$.",
            lambda m, s: (m**2 + s**2, 2 * m),
        ),
        Mistake(
            "intercept_sign",
            "Check a sign in the intercept: your line does not pass through the point of means.",
            lambda m, s: (3 * m**2 + s**2, 2 * m),
        ),
        Mistake(
            "third_moment_about_zero",
            "Your slope is zero. $X$ and $X^2$ are uncorrelated when $X$ is symmetric about zero, but this $X$ is "
            "symmetric about $m$.",
            lambda m, s: (m**2 + s**2, 0),
        ),
        Mistake(
            "standard_deviation_as_variance",
            "Your intercept is what a variance of $s$ would give, but $s$ is the standard deviation.",
            lambda m, s: parabola_line(m, np.sqrt(s)),
        ),
        Mistake(
            "raw_third_moment_zero",
            "That is the line that $E[X^3] = 0$ would give. Symmetry makes the odd moments vanish about $m$, not "
            "about zero.",
            lambda m, s: parabola_line_with(m, s, -m * (m**2 + s**2) / s**2),
        ),
        Mistake(
            "cube_of_the_mean",
            "Your slope is $-m$, as it would be if $E[X^3]$ were $m^3$. The mean of a cube depends on the spread too.",
            lambda m, s: parabola_line_with(m, s, -m),
        ),
        Mistake(
            "slope_halved",
            "Your slope is too shallow by a constant factor. Expand the square or the cube again, and count the "
            "cross terms.",
            lambda m, s: parabola_line_with(m, s, m),
        ),
        Mistake(
            "divided_by_the_standard_deviation",
            "Your slope has an extra factor of $s$. Check the powers of $s$ in the covariance, and in what you "
            "divide it by.",
            lambda m, s: parabola_line_with(m, s, 2 * m * s),
        ),
        Mistake(
            "second_moment_for_variance",
            "Your slope is the covariance over $E[X^2]$. That is the variance only when the mean is zero.",
            lambda m, s: parabola_line_with(m, s, 2 * m * s**2 / (m**2 + s**2)),
        ),
        Mistake(
            "product_moment_for_covariance",
            "Your slope is $E[XY]$ over the variance. A covariance is taken about the means.",
            lambda m, s: parabola_line_with(m, s, m**3 / s**2 + 3 * m),
        ),
        Mistake(
            "variance_for_mean_of_y",
            "At $x = m$ your line has height $s^2$. It should have height $E[Y]$: is $E[X^2]$ just the variance?",
            lambda m, s: (s**2 - 2 * m**2, 2 * m),
        ),
        Mistake(
            "second_moment_sign",
            "At $x = m$ your line has height $s^2 - m^2$, which can be negative. It should have height $E[X^2]$: "
            "check a sign.",
            lambda m, s: (s**2 - 3 * m**2, 2 * m),
        ),
    ],
    alternatives=[
        lambda m, s: [(s - m) * (s + m), m + m],
        lambda m, s: (m**2 + s**2 - 2 * m * m, (m**3 + 3 * m * s**2 - m * (m**2 + s**2)) / s**2),
    ],
    why="One parabola can have any slope at all, depending on where the population lives.",
    hints=[
        "Write $X = m + sZ$ with $Z$ standard Normal, and expand $X^2$.",
        "What does symmetry say about $E[Z^3]$, and so about the covariance of $Z$ and $Z^2$?",
    ],
    points=2,
)

projection_guarantees = Choice(
    many=True,
    options={
        "a": Wrong(
            "projection_taken_for_the_mean",
            r"$E[V \mid X] = \mu(X) - L(X)$, the gap between the curve and the line. Need that vanish?",
        ),
        "b": Right("$V$ is uncorrelated with $X$, and so with every linear function of $X$."),
        "c": Wrong(
            "zero_slope_read_as_no_relation",
            "A zero slope says that no straight line helps. Think of the parabola, with $X$ symmetric about zero.",
        ),
        "d": Right(r"$V = U + (\mu(X) - L(X))$, and the parts are uncorrelated, so their mean squares add."),
        "e": Wrong(
            "uncorrelated_read_as_independent",
            "Uncorrelated is weaker than independent. Both the mean and the spread of $V$ may change with $X$.",
        ),
        "f": Right("The derivation never mentioned the conditional variance."),
    },
    why="A projection's error is uncorrelated with $X$ by construction. Anything stronger is an assumption.",
    hints=[
        "Test each statement on $Y = X^2$ with $X$ standard Normal.",
        r"For the two mean squares, write $V$ as $U$ plus a function of $X$.",
    ],
)


def pairs(rng, case):
    """Few points, so that a stray ddof shows, and unequal spreads, so that the slope is not the correlation."""
    if case == 0:
        return dict(x=np.array([1, 2, 6]), y=np.array([5, 9, 16]) + rng.integers(0, 3, 3))
    scale = [1, 10, 0.2][case % 3]
    x = scale * rng.uniform(-1, 5, 3 + 2 * case)
    return dict(x=x, y=(-1) ** case * rng.uniform(2, 4) * x + scale * rng.normal(6, 2, len(x)))


def line(x, y):
    return tuple(np.polyfit(x, y, 1)[::-1])


def through_the_means(x, y, slope):
    return y.mean() - slope * x.mean(), slope


def correlation(x, y):
    return np.corrcoef(x, y)[0, 1]


intercept_and_slope = Function(
    inputs=pairs,
    parts=["intercept", "slope"],
    reference=line,
    mistakes=[
        Mistake(
            "did_not_centre",
            "Your slope is that of a line through the origin. Covariance and variance are taken about the means.",
            lambda x, y: through_the_means(x, y, x @ y / (x @ x)),
        ),
        Mistake(
            "mismatched_divisors",
            "Your slope is too steep by $n/(n - 1)$. Do the covariance and the variance have the same divisor? By "
            "default, `np.cov` and `np.var` do not.",
            lambda x, y: through_the_means(x, y, np.cov(x, y)[0, 1] / np.var(x)),
        ),
        Mistake(
            "divided_by_the_variance_of_y",
            "That slope is for guessing $x$ from $y$. Check which spread you divide by: the units are $y$ per $x$.",
            lambda x, y: through_the_means(x, y, line(y, x)[1]),
        ),
        Mistake("regressed_x_on_y", "That is the line for guessing $x$ from $y$.", lambda x, y: line(y, x)),
        Mistake(
            "divided_by_the_standard_deviation",
            "Your slope is the covariance over the standard deviation of $x$. Check the units: a slope is in $y$ "
            "per $x$.",
            lambda x, y: through_the_means(x, y, line(x, y)[1] * x.std()),
        ),
        Mistake(
            "correlation_as_slope",
            "Your slope is the correlation, which has no units. A slope is in units of $y$ per unit of $x$.",
            lambda x, y: through_the_means(x, y, correlation(x, y)),
        ),
        Mistake(
            "intercept_sign",
            r"Check a sign in the intercept: your line does not pass through $(\bar x, \bar y)$.",
            lambda x, y: (y.mean() + line(x, y)[1] * x.mean(), line(x, y)[1]),
        ),
        Mistake(
            "did_not_recentre",
            r"Your intercept is the height of the line at $\bar x$. We want its height at $x = 0$.",
            lambda x, y: (y.mean(), line(x, y)[1]),
        ),
        Mistake(
            "slope_first",
            "Your pair has the slope first, as that of `np.polyfit` does. We want the intercept first.",
            lambda x, y: line(x, y)[::-1],
        ),
        Mistake(
            "means_swapped",
            r"Your slope is right, but in the intercept $\bar x$ and $\bar y$ have changed places. An intercept has "
            "the units of $y$.",
            lambda x, y: through_the_means(y, x, line(x, y)[1]),
        ),
        Mistake(
            "mismatched_divisors_reversed",
            "Your slope is too shallow, by a factor of $(n - 1)/n$. Do the covariance and the variance have the "
            "same divisor?",
            lambda x, y: through_the_means(x, y, line(x, y)[1] * (1 - 1 / len(x))),
        ),
        Mistake(
            "sum_over_an_average",
            "Your slope is $n$ times too steep. Is the numerator a sum, and the denominator an average?",
            lambda x, y: through_the_means(x, y, line(x, y)[1] * len(x)),
        ),
        Mistake(
            "shortcut_mixes_sum_and_means",
            r"Your slope's numerator amounts to $\sum_i x_i y_i - \bar x \bar y$. One term is a sum of $n$ products, "
            "and the other is a single one.",
            lambda x, y: through_the_means(x, y, (x @ y - x.mean() * y.mean()) / (len(x) * x.var())),
        ),
        Mistake(
            "second_moment_for_variance",
            "Your slope is the covariance over the average of $x^2$. A variance is taken about the mean.",
            lambda x, y: through_the_means(x, y, line(x, y)[1] * x.var() / np.mean(x**2)),
        ),
        Mistake(
            "intercept_without_the_slope",
            r"Your intercept is $\bar y - \bar x$, whose terms have different units. The line must pass through the "
            "point of means.",
            lambda x, y: (y.mean() - x.mean(), line(x, y)[1]),
        ),
    ],
    alternatives=[
        lambda x, y: through_the_means(x, y, correlation(x, y) * y.std() / x.std()),
        lambda x, y: through_the_means(x, y, np.cov(x, y)[0, 1] / np.var(x, ddof=1)),
        lambda x, y: through_the_means(x, y, (x - x.mean()) @ y / (len(x) * np.var(x))),
        lambda x, y: np.linalg.lstsq(np.column_stack([np.ones(len(x)), x]), y)[0],
    ],
    why="These two numbers estimate a feature of the population, whether or not its mean is a line.",
    hints=[
        "A covariance is the expectation of a product of deviations from the means. What is its sample version?",
        "Find the slope first. The line must then pass through the point of sample means.",
    ],
)


def limit_on_two_points(alpha, beta, m_X, v_X):
    x = m_X + np.sqrt(v_X) * np.array([-1, 1])
    return x @ (alpha + beta * x) / (x @ x)


origin_slope_limit = Formula(
    symbols=dict(alpha=(1.0, 5.0), beta=(-3.0, 3.0), m_X=(1.2, 3.0), v_X=(1.5, 4.0)),
    reference=limit_on_two_points,
    mistakes=[
        Mistake(
            "assumed_the_same_target",
            "Your result is just $\\beta$. A line through the origin must also make up for $\\alpha$.",
            lambda alpha, beta, m_X, v_X: beta,
        ),
        Mistake(
            "ratio_of_means",
            "That is $E[Y]/E[X]$. The expectation of a product is not the product of the expectations.",
            lambda alpha, beta, m_X, v_X: beta + alpha / m_X,
        ),
        Mistake(
            "variance_for_second_moment",
            "That is what comes of using the variance for $E[X^2]$. They are equal only when the mean is zero.",
            lambda alpha, beta, m_X, v_X: beta + alpha * m_X / v_X,
        ),
        Mistake(
            "variance_in_the_numerator",
            "The numerator holds an $E[X^2]$, and your result has only the variance in its place.",
            lambda alpha, beta, m_X, v_X: (alpha * m_X + beta * v_X) / (v_X + m_X**2),
        ),
        Mistake(
            "covariance_for_product_moment",
            "That is the covariance over $E[X^2]$. The covariance equals $E[XY]$ only when one of the means is zero.",
            lambda alpha, beta, m_X, v_X: beta * v_X / (v_X + m_X**2),
        ),
        Mistake(
            "variance_in_the_denominator",
            "That is $E[XY]$ over the variance. The $x_i$ in the denominator are not centred.",
            lambda alpha, beta, m_X, v_X: (alpha * m_X + beta * (v_X + m_X**2)) / v_X,
        ),
        Mistake(
            "squared_mean_in_the_denominator",
            "That is $E[XY]$ over $(E[X])^2$. The mean of a square is not the square of the mean.",
            lambda alpha, beta, m_X, v_X: (alpha * m_X + beta * (v_X + m_X**2)) / m_X**2,
        ),
        Mistake(
            "product_of_the_means",
            "That is $E[X]E[Y]$ over $E[X^2]$. The mean of a product splits like that only for uncorrelated variables.",
            lambda alpha, beta, m_X, v_X: m_X * (alpha + beta * m_X) / (v_X + m_X**2),
        ),
        Mistake(
            "intercept_not_multiplied",
            r"In your numerator $\alpha$ stands alone. In $E[XY]$, every term of $Y$ is multiplied by $X$.",
            lambda alpha, beta, m_X, v_X: beta + alpha / (v_X + m_X**2),
        ),
        Mistake(
            "variance_squared",
            "Your formula holds the square of `v_X`, which is a variance already.",
            lambda alpha, beta, m_X, v_X: limit_on_two_points(alpha, beta, m_X, v_X**2),
        ),
        Mistake(
            "mean_not_squared",
            "Your $E[X^2]$ amounts to the variance plus the mean, but those have different units. Check for a lost "
            "square.",
            lambda alpha, beta, m_X, v_X: beta + alpha * m_X / (v_X + m_X),
        ),
    ],
    alternatives=[
        lambda alpha, beta, m_X, v_X: (beta * v_X + m_X * (alpha + beta * m_X)) / (v_X + m_X * m_X),
        lambda alpha, beta, m_X, v_X: (alpha * m_X + beta * (v_X + m_X**2)) / (v_X + m_X**2),
    ],
    why="A slope that is denied an intercept tries to do the intercept's job as well as its own.",
    hints=[
        "Divide top and bottom by $n$, and apply the law of large numbers to each.",
        r"Put $Y = \alpha + \beta X + V$ into the numerator. What do you know about $E[XV]$?",
    ],
    points=2,
)

PARENT, CHILD = galton.parent, galton.child
FORWARD, BACKWARD = line(PARENT, CHILD)[1], line(CHILD, PARENT)[1]


def round_trip(there, back):
    excess = there * (72 - PARENT.mean())
    return CHILD.mean() + excess, PARENT.mean() + back * excess


def two_guesses(there, back):
    """Feed 72 to one (intercept, slope), and the result to the other."""
    first = np.dot(there, [1, 72])
    return first, np.dot(back, [1, first])


TO_CHILD, TO_PARENT = line(PARENT, CHILD), line(CHILD, PARENT)
CROSS_PRODUCT = PARENT @ CHILD


galton_round_trip = Number(
    reference=lambda: round_trip(FORWARD, BACKWARD),
    needs=["intercept_and_slope"],
    rtol=2e-4,
    mistakes=[
        Mistake(
            "inverted_the_line",
            "You are back at 72, as if the first line could be solved for $x$. Guessing parents from children is a "
            "new problem, with its own line.",
            lambda: round_trip(FORWARD, 1 / FORWARD),
        ),
        Mistake(
            "same_slope_both_ways",
            "You used one slope in both directions. That needs equal variances, and these two differ.",
            lambda: round_trip(FORWARD, FORWARD),
        ),
        Mistake(
            "correlation_as_slope",
            "The correlation is the slope in standard units only. These heights are in inches.",
            lambda: round_trip(correlation(PARENT, CHILD), correlation(PARENT, CHILD)),
        ),
        Mistake(
            "started_again_from_72",
            "Your second guess is for a child of 72 inches. Start it from the height that you first guessed.",
            lambda: (round_trip(FORWARD, BACKWARD)[0], np.dot(line(CHILD, PARENT), [1, 72])),
        ),
        Mistake(
            "first_line_used_twice",
            "Your second number is the guess for a **child** of parents of that height. Guessing parents from "
            "children needs its own line.",
            lambda: two_guesses(TO_CHILD, TO_CHILD),
        ),
        Mistake(
            "lines_swapped",
            "The two lines have changed places: your first guess is of a mid-parent, from a child of 72 inches. "
            "Which variable is known in each?",
            lambda: two_guesses(TO_PARENT, TO_CHILD),
        ),
        Mistake(
            "lines_swapped_and_started_again",
            "Both of your guesses start from 72, and the first is of a mid-parent. Guess the child first, and start "
            "the second guess from that height.",
            lambda: (np.dot(TO_PARENT, [1, 72]), np.dot(TO_CHILD, [1, 72])),
        ),
        Mistake(
            "intercepts_left_out",
            "Each of your guesses is just a slope times a height. Each line has an intercept too.",
            lambda: two_guesses((0, FORWARD), (0, BACKWARD)),
        ),
        Mistake(
            "coefficients_swapped",
            "In both lines the intercept and the slope have changed places. Which comes first in the pair?",
            lambda: two_guesses(TO_CHILD[::-1], TO_PARENT[::-1]),
        ),
        Mistake(
            "lines_through_the_origin",
            "Those come from lines through the origin. The best linear guess has an intercept too.",
            lambda: two_guesses((0, CROSS_PRODUCT / (PARENT @ PARENT)), (0, CROSS_PRODUCT / (CHILD @ CHILD))),
        ),
    ],
    why=r"Each guess moves towards the mean, so the round trip keeps only a share $\hat\rho^2$ of the excess.",
    hints=["You need two fitted lines. In each, which variable is known and which is being guessed?"],
)


def classes(rng, case):
    """Six cases, because a simulation that reuses one class of pupils lands near the truth in about one of three."""
    n, luck = [(4, 0.6), (12, 0.35), (6, 1.5), (3, 0.3), (6, 0.25), (5, 0.4)][case]
    return dict(n=n, luck=round(luck * rng.uniform(0.95, 1.05), 2), reps=3000)


def chance_of_falling(n, luck):
    """Integrate over the best of n standardised first scores. Given that, the second score is Normal."""
    z, step = np.linspace(-9, 9, 721, retstep=True)
    density = n * special.ndtr(z) ** (n - 1) * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    return step * density @ special.ndtr(z * luck / np.sqrt(2 + luck**2))


def two_tests(n, luck, reps, rng):
    return rng.normal(size=(reps, n)) + luck * rng.normal(size=(2, reps, n))


def falls(first, second):
    return np.take_along_axis(second < first, first.argmax(axis=1)[:, None], axis=1).mean()


def falls_by_conditioning(n, luck, reps, rng):
    rho, best = 1 / (1 + luck**2), rng.normal(size=(n, reps)).max(axis=0)
    return np.mean(rng.normal(rho * best, np.sqrt(1 - rho**2)) < best)


prize_winner_falls = Simulation(
    inputs=classes,
    cases=6,
    reference=lambda n, luck, reps: share_of(reps, chance_of_falling(n, luck), slack=1e-6),
    mistakes=[
        Mistake(
            "did_not_follow_the_winner",
            "You get about a half, as if winning said nothing about luck. Print one small class, with its abilities "
            "and both scores, and follow its winner by hand.",
            lambda n, luck, reps, rng: np.mean(np.less(*two_tests(1, luck, reps, rng))),
        ),
        Mistake(
            "redrew_the_abilities",
            "Your share is about what two unrelated tests would give. Does each pupil keep the same ability, with "
            "only the luck drawn again?",
            lambda n, luck, reps, rng: falls(*rng.normal(size=(2, reps, n))),
        ),
        Mistake(
            "counted_the_rises",
            "Your share is below a half, so something favours the second test. Print one small class with both its "
            "scores, and see what your code counts.",
            lambda n, luck, reps, rng: 1 - falls_by_conditioning(n, luck, reps, rng),
        ),
        Mistake(
            "variance_used_as_scale",
            "Your share is about what squaring `luck` would give. Is NumPy's `scale` given a standard deviation?",
            lambda n, luck, reps, rng: falls_by_conditioning(n, luck**2, reps, rng),
        ),
        Mistake(
            "unrelated_tests_and_rises",
            "Your share is about how often the winner would **rise** if the two tests were unrelated. Does each "
            "pupil keep the same ability, and is your comparison the right way round?",
            lambda n, luck, reps, rng: 1 - falls(*rng.normal(size=(2, reps, n))),
        ),
        Mistake(
            "winner_never_falls",
            "Your winner never falls, or hardly ever. Print one small class with both its scores, and see what your "
            "code counts.",
            lambda n, luck, reps, rng: falls(*two_tests(n, 0, reps, rng)),
        ),
    ],
    alternatives=[lambda n, luck, reps, rng: falls(*two_tests(n, luck, reps, rng)), falls_by_conditioning],
    why="Winners usually fall back, in a world where nobody's ability ever changes.",
    hints=[
        "Do one class first: abilities, two sets of scores, and `np.argmax` to find the winner. Then repeat it.",
        "Which draws are shared by the two tests of one class? Is anything shared between classes?",
    ],
)

galton_letter = Written(
    rubric={
        r"Splits the variance of $Y$ into $\beta^2 \operatorname{Var} X$ and the scatter around the line": 1,
        "Shows that the scatter can make up the loss exactly, so that the spread stays the same": 1,
        "Notes that parents regress on children too, so the argument would prove its own opposite": 1,
    },
    hints=["The reader has found the variance of the guesses $L(X)$. What else does a real child's height contain?"],
)


def family_slopes(rho, r):
    family = np.array([[1, r, rho], [r, 1, rho], [rho, rho, 1]])
    mid_parent, child = np.array([0.5, 0.5, 0]), np.array([0, 0, 1])
    return tuple(mid_parent @ family @ child / (known @ family @ known) for known in (mid_parent, child))


mid_parent_slopes = Formula(
    symbols=dict(rho=(0.2, 0.6), r=(0.1, 0.6)),
    parts=["child on mid-parent", "mid-parent on child"],
    reference=family_slopes,
    mistakes=[
        Mistake(
            "parents_taken_as_uncorrelated",
            "The variance of the parents' average has a term for their covariance with each other.",
            lambda rho, r: family_slopes(rho, 0),
        ),
        Mistake(
            "covariance_counted_once",
            "How many times does the covariance appear in the variance of a sum?",
            lambda rho, r: family_slopes(rho, r / 2),
        ),
        Mistake(
            "inverted_the_line",
            "The second slope is not the reciprocal of the first. It has its own variance to divide by.",
            lambda rho, r: (2 * rho / (1 + r), (1 + r) / (2 * rho)),
        ),
        Mistake(
            "half_not_squared",
            "Your first slope is half what it should be. What does halving a sum do to its variance, and what to a "
            "covariance?",
            lambda rho, r: (rho / (1 + r), rho),
        ),
        Mistake(
            "correlation_as_slope",
            "That is the correlation of child and mid-parent. Their variances differ, so the slopes differ from it.",
            lambda rho, r: (rho * np.sqrt(2 / (1 + r)),) * 2,
        ),
        Mistake(
            "covariance_not_halved",
            "Both slopes are twice what they should be. The mid-parent is an average: what does that do to its "
            "covariance with the child?",
            lambda rho, r: 2 * np.array(family_slopes(rho, r)),
        ),
        Mistake(
            "sum_for_average",
            "Those are the slopes for the sum of the parents' heights. The mid-parent height is their average.",
            lambda rho, r: (rho / (1 + r), 2 * rho),
        ),
        Mistake(
            "rho_as_the_mid_parent_correlation",
            r"Those slopes would be right if $\rho$ were the child's correlation with the mid-parent. It is the "
            "correlation with each parent alone.",
            lambda rho, r: (rho / np.sqrt((1 + r) / 2), rho * np.sqrt((1 + r) / 2)),
        ),
        Mistake(
            "divided_by_the_standard_deviation",
            "Your first slope is the covariance over a standard deviation. What does the slope of a projection "
            "divide by?",
            lambda rho, r: (rho / np.sqrt((1 + r) / 2), rho),
        ),
        Mistake(
            "parents_covariance_subtracted",
            "Check the sign of $r$. Should parents who are alike make their average vary more, or less?",
            lambda rho, r: family_slopes(rho, -r),
        ),
        Mistake(
            "same_slope_both_ways",
            "Your first slope is right, but the second equals it. That needs equal variances, and these two differ.",
            lambda rho, r: (family_slopes(rho, r)[0],) * 2,
        ),
        Mistake(
            "mid_parent_varies_like_one_parent",
            r"Both of your slopes are $\rho$. Does the average of two heights vary as much as one height does?",
            lambda rho, r: (rho, rho),
        ),
    ],
    alternatives=[
        lambda rho, r: (rho / ((2 + 2 * r) / 4), (rho + rho) / 2),
        lambda rho, r: [rho / (0.5 + 0.5 * r), rho],
    ],
    why="The two slopes share one covariance, and differ only in the variance that it is divided by.",
    hints=[
        r"Call the common variance $\sigma^2$. It will cancel. You need one covariance and two variances.",
        "Covariance is linear in each of its arguments, so expand the mid-parent height wherever it appears.",
    ],
    points=2,
)
