"""Marking scheme for lesson 02."""

import numpy as np
from scipy import optimize, stats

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
    Step,
    Written,
    Wrong,
)

hubble = data.hubble()


def points(rng, case):
    """Off-centre x and a real intercept, so that neither centring nor another moment can pass."""
    if case == 0:
        return dict(x=np.array([1, 2, 4]), y=np.array([3, 4, 9]) + rng.integers(0, 3, 3))
    scale = [1, 30, 0.05, 1, 4][case % 5]
    x = scale * rng.uniform(-1, 4, 3 + 4 * case)
    slope = (-1) ** case * rng.uniform(1.5, 4)
    return dict(x=x, y=slope * (x + 0.7 * scale) + rng.normal(0, scale, len(x)))


def fitted_slope(x, y):
    return np.linalg.lstsq(x[:, None], y)[0][0]


linear_models = Choice(
    many=True,
    options={
        "a": Right(r"Once $x$ is known, $\sin x$ is just a number that multiplies $\theta$."),
        "b": Wrong("parameter_in_the_exponent", r"Doubling $\theta$ squares this mean, where it ought to double it."),
        "c": Right("The product $x_1 x_2$ is one more known column, with a coefficient of its own."),
        "d": Wrong("parameter_inside_a_function", "The parameter is inside the sine, so it multiplies nothing known."),
        "e": Right(r"The known functions are $1$ and $\log x$."),
    },
    why="Everything that we prove about lines will hold for these curves too.",
    hints=["Treat $x$ as a fixed number, say 2. Is what remains a sum of known numbers times parameters?"],
)

moment_derivation = Derivation(
    symbols={
        "theta": Fixed(),
        "X": Random(),
        "eps": Random(mean="0", given="X"),
        "Y": Defined("theta X + eps", called="the model"),
    },
    start="E[X Y]",
    goal="theta E[X^2]",
    alternatives=[
        """
        E[X Y]
        = E[E[X Y | X]]
        = E[X E[Y | X]]
        = theta E[X^2]
        """,
        """
        E[X eps]
        = E[X E[eps | X]]
        = 0

        E[X Y]
        = theta E[X^2] + E[X eps]
        = theta E[X^2]
        """,
    ],
    false_chains=[
        """
        E[X Y]
        = E[X] E[Y]  # false
        """,
        """
        E[X Y]
        = E[X E[Y | X]]
        = theta E[X]^2  # false
        """,
    ],
    why="An error with conditional mean zero is uncorrelated with $X$, and that alone pins down the slope.",
    hints=[
        r"Put in the model for $Y$. Everything then turns on one term, $E[X\varepsilon]$.",
        r"To use what we know about $E[\varepsilon \mid X]$, you must first bring in the conditioning.",
    ],
)

moment_equation_proof = Proof(
    steps={
        "e": Step(),
        "d": Step(),
        "f": Step(after="d", too_soon="It simplifies an iterated expectation, which has not appeared yet."),
        "a": Step(after="f", too_soon=r"It needs $E[\varepsilon \mid X]$ to stand alone inside the expectation."),
        "c": Step(after="ea", too_soon="It needs both an expansion and a reason why the last term is zero."),
        "b": Wrong(
            "assumed_independence",
            r"$E[\varepsilon \mid X] = 0$ is weaker than independence: the spread may still depend on $X$.",
        ),
        "g": Wrong(
            "sample_sum_for_expectation",
            "The errors average to zero over repeated samples. In any one sample that sum is a random quantity.",
        ),
    },
    why="An error with conditional mean zero is uncorrelated with $X$, and that alone pins down the slope.",
    hints=[
        r"Everything turns on one term, $E[X\varepsilon]$. Where does it come from, and why is it zero?",
        r"To use what we know about $E[\varepsilon \mid X]$, you must first bring in the conditioning.",
    ],
)

origin_slope = Function(
    inputs=points,
    reference=fitted_slope,
    mistakes=[
        Mistake(
            "centred_the_data",
            "That is the slope of a line that has an intercept, which centred data give. This line must pass through"
            " the origin.",
            lambda x, y: np.polyfit(x, y, 1)[0],
        ),
        Mistake(
            "ratio_of_means",
            r"That is $\bar y / \bar x$, which matches $E[Y] = \theta E[X]$: a different moment. "
            "The average of a product is not the product of the averages.",
            lambda x, y: y.mean() / x.mean(),
        ),
        Mistake(
            "mean_of_ratios",
            "You averaged the slopes $y_i / x_i$. The equation asks for two averages, and only then a division.",
            lambda x, y: np.mean(y / x),
        ),
        Mistake(
            "squared_the_mean",
            "You averaged $x$ and then squared. $E[X^2]$ is the average of the squares.",
            lambda x, y: np.mean(x * y) / np.mean(x) ** 2,
        ),
        Mistake(
            "squared_the_sum",
            r"Your denominator is $(\sum x_i)^2$. Square first, then add.",
            lambda x, y: np.sum(x * y) / np.sum(x) ** 2,
        ),
        Mistake(
            "product_of_sums",
            r"Your numerator is $\sum x_i \sum y_i$. Multiply each $x_i$ by its own $y_i$ first, then add.",
            lambda x, y: x.sum() * y.sum() / (x @ x),
        ),
        Mistake(
            "regressed_x_on_y",
            "The roles are swapped: that is the slope for predicting $x$ from $y$.",
            lambda x, y: fitted_slope(y, x),
        ),
        Mistake(
            "product_of_means",
            "Your numerator is the product of two averages. $E[XY]$ is the average of the products.",
            lambda x, y: x.mean() * y.mean() / np.mean(x**2),
        ),
        Mistake(
            "variance_for_second_moment",
            "You divided by the variance of $x$. That is measured from the mean, and $E[X^2]$ is not.",
            lambda x, y: np.mean(x * y) / np.var(x),
        ),
        Mistake(
            "stopped_at_the_moment",
            r"That estimates $E[XY]$, one side of the equation. You have still to solve for $\theta$.",
            lambda x, y: np.mean(x * y),
        ),
        Mistake(
            "ratio_upside_down",
            r"That is the reciprocal of the slope. Which of the two moments does $\theta$ multiply?",
            lambda x, y: 1 / fitted_slope(x, y),
        ),
        Mistake(
            "denominator_not_squared",
            "Your denominator estimates $E[X]$. Which moment of $X$ is in the equation?",
            lambda x, y: x @ y / x.sum(),
        ),
        Mistake(
            "numerator_without_x",
            "Your numerator estimates $E[Y]$. Which moment is on that side of the equation?",
            lambda x, y: y.sum() / (x @ x),
        ),
        Mistake(
            "covariance_for_cross_moment",
            "Your numerator is the covariance of $x$ and $y$. That is measured from the means, and $E[XY]$ is not.",
            lambda x, y: np.cov(x, y, ddof=0)[0, 1] / np.mean(x**2),
        ),
        Mistake(
            "average_over_sum",
            "That is the slope divided by $n$, as when an average is divided by a sum. Treat both moments alike.",
            lambda x, y: fitted_slope(x, y) / len(x),
        ),
        Mistake(
            "sum_over_average",
            "That is $n$ times the slope, as when a sum is divided by an average. Treat both moments alike.",
            lambda x, y: fitted_slope(x, y) * len(x),
        ),
    ],
    alternatives=[
        lambda x, y: x @ y / (x @ x),
        lambda x, y: np.average(y / x, weights=x**2),
        lambda x, y: sum(a * b for a, b in zip(x, y, strict=True)) / sum(a * a for a in x),
        lambda x, y: optimize.minimize(lambda theta: np.sum((y - theta * x) ** 2), [0.0]).x,
    ],
    why="You have estimated a slope with no assumption at all about the shape of the errors.",
    hints=[
        "The sample version of $E[XY]$ is the average of the products $x_i y_i$.",
        "`x * y` multiplies entry by entry, and `np.mean` averages. What is the sample version of $E[X^2]$?",
    ],
)

SUMS = dict(Sxx=(3.0, 9.0), Sxy=(-5.0, 5.0), Syy=(12.0, 30.0))


def differences(theta, Sxx, Sxy, Syy):
    """Central differences, which are exact for a parabola."""
    below, at, above = np.polyval([Sxx, -2 * Sxy, Syy], [theta - 1, theta, theta + 1])
    return (above - below) / 2, above - 2 * at + below


squares_derivatives = Formula(
    symbols=dict(theta=(-3.0, 3.0), **SUMS),
    parts=["first derivative", "second derivative"],
    reference=differences,
    mistakes=[
        Mistake(
            "lost_the_inner_sign",
            r"Both signs are reversed. By the chain rule, differentiating $y_i - \theta x_i$ brings out a minus sign.",
            lambda theta, Sxx, Sxy, Syy: (2 * (Sxy - theta * Sxx), -2 * Sxx),
        ),
        Mistake(
            "dropped_the_two",
            "You dropped a constant factor. That would not move the minimum, but it does change the derivatives.",
            lambda theta, Sxx, Sxy, Syy: (theta * Sxx - Sxy, Sxx),
        ),
        Mistake(
            "single_cross_term",
            "Look again at the cross term: how many times does $ab$ appear in $(a - b)^2$?",
            lambda theta, Sxx, Sxy, Syy: (2 * theta * Sxx - Sxy, 2 * Sxx),
        ),
        Mistake(
            "kept_the_constant_term",
            r"One term of $Q$ holds no $\theta$. What is its derivative?",
            lambda theta, Sxx, Sxy, Syy: (Syy - 2 * Sxy + 2 * theta * Sxx, 2 * Sxx),
        ),
        Mistake(
            "squared_the_sum_of_squares",
            "You squared $S_{xx}$. The squares are already inside that sum.",
            lambda theta, Sxx, Sxy, Syy: (2 * theta * Sxx**2 - 2 * Sxy, 2 * Sxx**2),
        ),
        Mistake(
            "cross_term_added",
            "The $S_{xy}$ term of your first derivative has the wrong sign. What sign has the cross term of "
            "$(a - b)^2$?",
            lambda theta, Sxx, Sxy, Syy: (2 * theta * Sxx + 2 * Sxy, 2 * Sxx),
        ),
        Mistake(
            "no_cross_term",
            "Your first derivative has no $S_{xy}$. The square of a difference has a cross term, and here that term "
            r"holds $\theta$.",
            lambda theta, Sxx, Sxy, Syy: (2 * theta * Sxx, 2 * Sxx),
        ),
        Mistake(
            "parameter_not_squared",
            r"Those are the derivatives of a $Q$ that is a straight line in $\theta$. What is the square of "
            r"$\theta x_i$?",
            lambda theta, Sxx, Sxy, Syy: (Sxx - 2 * Sxy, 0),
        ),
        Mistake(
            "square_without_its_two",
            "The $S_{xx}$ term is half as large as it should be, in both parts. What is the derivative of "
            r"$\theta^2$?",
            lambda theta, Sxx, Sxy, Syy: (theta * Sxx - 2 * Sxy, Sxx),
        ),
        Mistake(
            "one_derivative_short",
            "Those are $Q$ and $Q'$. Each needs differentiating once more.",
            lambda theta, Sxx, Sxy, Syy: (Syy - 2 * theta * Sxy + theta**2 * Sxx, 2 * theta * Sxx - 2 * Sxy),
        ),
        Mistake(
            "parameter_in_the_second_derivative",
            r"Your second derivative still holds $\theta$. Does the curvature of a parabola change along it?",
            lambda theta, Sxx, Sxy, Syy: (2 * theta * Sxx - 2 * Sxy, 2 * theta * Sxx),
        ),
        Mistake(
            "constant_in_the_second_derivative",
            r"Your second derivative still holds $S_{xy}$. In $Q'$, does that term change with $\theta$?",
            lambda theta, Sxx, Sxy, Syy: (2 * theta * Sxx - 2 * Sxy, 2 * Sxx - 2 * Sxy),
        ),
    ],
    alternatives=[
        lambda theta, Sxx, Sxy, Syy: [-2 * (Sxy - theta * Sxx), Sxx + Sxx],
        lambda theta, Sxx, Sxy, Syy: tuple((Syy - 2 * theta * Sxy + theta**2 * Sxx).diff(theta, k) for k in (1, 2)),
    ],
    why="The first derivative finds the flat point, and the second will tell you that it is a minimum.",
    hints=[
        r"Expand $(y_i - \theta x_i)^2$, then add up each of its three terms over $i$.",
        r"The sums are constants, so $Q$ is a quadratic in $\theta$. Return two things: `return first, second`.",
    ],
    points=2,
)


def parameters_and_points(rng, case):
    sample = points(rng, case)
    if case == 5:
        # Enough points for a product of densities to underflow.
        x = rng.integers(1, 9, 1000)
        sample = dict(x=x, y=2 * x + rng.integers(-4, 5, 1000))
    spread = np.std(sample["y"]) + 1
    return dict(theta=round(rng.uniform(1.2, 3), 1), sigma2=round(rng.uniform(1.5, 3) * spread**2, 1), **sample)


def normal_log_likelihood(theta, sigma2, x, y):
    return stats.norm.logpdf(y, theta * x, np.sqrt(sigma2)).sum()


def squares(theta, x, y):
    return np.sum((y - theta * x) ** 2)


origin_log_likelihood = Function(
    inputs=parameters_and_points,
    up_to_constant_in=["theta", "sigma2"],
    reference=normal_log_likelihood,
    mistakes=[
        Mistake(
            "negative_log_likelihood",
            r"That is $-\ell$. Optimisers like to minimise it, but $\ell$ itself should fall as the errors grow.",
            lambda theta, sigma2, x, y: -normal_log_likelihood(theta, sigma2, x, y),
        ),
        Mistake(
            "dropped_the_variance_term",
            r"You dropped the factor in front of the exponential. It holds $\sigma^2$, which is a parameter here.",
            lambda theta, sigma2, x, y: -squares(theta, x, y) / (2 * sigma2),
        ),
        Mistake(
            "variance_used_as_scale",
            "You used `sigma2` as a standard deviation. It is the variance, while SciPy's `scale` is its root.",
            lambda theta, sigma2, x, y: normal_log_likelihood(theta, sigma2**2, x, y),
        ),
        Mistake(
            "variance_term_counted_once",
            "Each of the $n$ densities has a factor in front of its exponential. You counted only one.",
            lambda theta, sigma2, x, y: -np.log(sigma2) / 2 - squares(theta, x, y) / (2 * sigma2),
        ),
        Mistake(
            "lost_the_square_root",
            r"The factor in front has $\sigma^2$ under a square root. What does a logarithm make of that?",
            lambda theta, sigma2, x, y: -len(y) * np.log(sigma2) - squares(theta, x, y) / (2 * sigma2),
        ),
        Mistake(
            "log_of_a_product",
            "Right on paper, but a product of many densities underflows to zero. Take logarithms first, then add.",
            lambda theta, sigma2, x, y: np.log(np.prod(stats.norm.pdf(y, theta * x, np.sqrt(sigma2)))),
        ),
        Mistake(
            "denominator_without_brackets",
            "Your sum of squares is multiplied by the variance. If you meant to divide, Python reads `a / 2 * b` as "
            "`(a / 2) * b`.",
            lambda theta, sigma2, x, y: -len(y) / 2 * np.log(sigma2) - squares(theta, x, y) / 2 * sigma2,
        ),
        Mistake(
            "lost_the_half",
            "Your sum of squares counts twice as much as it should. Look again at the constant in the exponent of "
            "the Normal density.",
            lambda theta, sigma2, x, y: -len(y) / 2 * np.log(sigma2) - squares(theta, x, y) / sigma2,
        ),
        Mistake(
            "variance_term_added",
            r"Your $\log \sigma^2$ term has the wrong sign. Is a wider density taller at its peak, or lower?",
            lambda theta, sigma2, x, y: len(y) / 2 * np.log(sigma2) - squares(theta, x, y) / (2 * sigma2),
        ),
        Mistake(
            "squares_added",
            "Your sum of squares has the wrong sign, so larger errors make the data more likely.",
            lambda theta, sigma2, x, y: -len(y) / 2 * np.log(sigma2) + squares(theta, x, y) / (2 * sigma2),
        ),
        Mistake(
            "squares_over_standard_deviation",
            r"Your sum of squares is scaled by $\sigma$. The exponent has no units, so what must a squared error be "
            "compared with?",
            lambda theta, sigma2, x, y: -len(y) / 2 * np.log(sigma2) - squares(theta, x, y) / (2 * sigma2**0.5),
        ),
        Mistake(
            "squares_over_squared_variance",
            "Your sum of squares is scaled by the square of `sigma2`, which is already the variance.",
            lambda theta, sigma2, x, y: -len(y) / 2 * np.log(sigma2) - squares(theta, x, y) / (2 * sigma2**2),
        ),
        Mistake(
            "errors_not_squared",
            "Your errors enter unsquared, so those above and below the line cancel.",
            lambda theta, sigma2, x, y: -len(y) / 2 * np.log(sigma2) - np.sum(y - theta * x) / (2 * sigma2),
        ),
        Mistake(
            "squared_the_total_error",
            "That has the square of the errors' total, in which they can cancel. Each density squares its own error.",
            lambda theta, sigma2, x, y: -len(y) / 2 * np.log(sigma2) - np.sum(y - theta * x) ** 2 / (2 * sigma2),
        ),
        Mistake(
            "fitted_slope_for_parameter",
            r"That is $\ell$ at the fitted slope, whatever `theta` is. The likelihood must score the slope that it is "
            "given.",
            lambda theta, sigma2, x, y: normal_log_likelihood(fitted_slope(x, y), sigma2, x, y),
        ),
        Mistake(
            "average_log_likelihood",
            "That is the average for one point. The whole sample's log-likelihood counts all $n$.",
            lambda theta, sigma2, x, y: normal_log_likelihood(theta, sigma2, x, y) / len(y),
        ),
    ],
    alternatives=[
        normal_log_likelihood,
        lambda theta, sigma2, x, y: -0.5 * np.sum(np.log(2 * np.pi * sigma2) + (y - theta * x) ** 2 / sigma2),
    ],
    why="The sum of squares has appeared by itself, out of the exponent of the Normal density.",
    hints=[
        "The logarithm of a product is the sum of the logarithms. Start with the logarithm of one density.",
        r"One density gives three terms: one with $2\pi$, one with $\sigma^2$ alone, and one with the error.",
    ],
)


def least_squares_left(Sxx, Sxy, Syy):
    return np.linalg.det([[Sxx, Sxy], [Sxy, Syy]]) / Sxx


origin_variance_mle = Formula(
    symbols=dict(n=(4, 12), **SUMS),
    reference=lambda n, Sxx, Sxy, Syy: least_squares_left(Sxx, Sxy, Syy) / n,
    mistakes=[
        Mistake(
            "unbiased_divisor",
            "That divisor removes a bias, as lesson 07 shows, but it is not where the likelihood is highest.",
            lambda n, Sxx, Sxy, Syy: least_squares_left(Sxx, Sxy, Syy) / (n - 1),
        ),
        Mistake(
            "standard_deviation_for_variance",
            r"That is $\hat\sigma$. The question asks for the variance.",
            lambda n, Sxx, Sxy, Syy: np.sqrt(least_squares_left(Sxx, Sxy, Syy) / n),
        ),
        Mistake(
            "ignored_the_line",
            "That is the spread of $y$ about zero, as if the line explained nothing. Do you measure from the line, "
            "and is the factor on the cross term of $Q$ right?",
            lambda n, Sxx, Sxy, Syy: Syy / n,
        ),
        Mistake(
            "subtracted_the_slope",
            r"You took the slope itself from $S_{yy}$, and their units differ. Put $\hat\theta$ into each term of $Q$.",
            lambda n, Sxx, Sxy, Syy: (Syy - Sxy / Sxx) / n,
        ),
        Mistake(
            "subtracted_the_squared_slope",
            r"You took $\hat\theta^2$ from $S_{yy}$, and their units differ. In $Q$, what multiplies $\theta^2$?",
            lambda n, Sxx, Sxy, Syy: (Syy - (Sxy / Sxx) ** 2) / n,
        ),
        Mistake(
            "divided_only_one_term",
            "Only one of your terms is divided by $n$. Check your brackets.",
            lambda n, Sxx, Sxy, Syy: Syy - Sxy**2 / Sxx / n,
        ),
        Mistake(
            "divisor_for_two_coefficients",
            "The divisor $n - 2$ removes the bias for a line with an intercept. It is not where this likelihood is "
            "highest.",
            lambda n, Sxx, Sxy, Syy: least_squares_left(Sxx, Sxy, Syy) / (n - 2),
        ),
        Mistake(
            "sum_for_average",
            r"That is $Q(\hat\theta)$, a total that grows with the sample. The variance belongs to one error.",
            lambda n, Sxx, Sxy, Syy: least_squares_left(Sxx, Sxy, Syy),
        ),
        Mistake(
            "half_the_estimate",
            r"That is half the estimate. Both terms of $\ell$ have a factor of one half: follow each through the "
            "derivative.",
            lambda n, Sxx, Sxy, Syy: least_squares_left(Sxx, Sxy, Syy) / (2 * n),
        ),
        Mistake(
            "subtracted_the_cross_sum",
            r"That takes $S_{xy}$, which equals $\hat\theta S_{xx}$, from $S_{yy}$, and their units differ. Check the "
            r"power of $\hat\theta$ in each term of $Q$.",
            lambda n, Sxx, Sxy, Syy: (Syy - Sxy) / n,
        ),
        Mistake(
            "cross_term_added",
            r"That is the spread of $y_i + \hat\theta x_i$. Check the sign of the cross term in $Q$.",
            lambda n, Sxx, Sxy, Syy: (Syy + 3 * Sxy**2 / Sxx) / n,
        ),
        Mistake(
            "fitted_part_added",
            "That adds the line's sum of squares to $S_{yy}$. Can fitting a line leave more than there was to begin "
            "with?",
            lambda n, Sxx, Sxy, Syy: (Syy + Sxy**2 / Sxx) / n,
        ),
        Mistake(
            "fitted_part_taken_twice",
            "That takes the line's sum of squares from $S_{yy}$ twice. $Q$ has three terms: are they all there?",
            lambda n, Sxx, Sxy, Syy: (Syy - 2 * Sxy**2 / Sxx) / n,
        ),
    ],
    alternatives=[
        lambda n, Sxx, Sxy, Syy: (Syy - 2 * (Sxy / Sxx) * Sxy + (Sxy / Sxx) ** 2 * Sxx) / n,
        lambda n, Sxx, Sxy, Syy: (Sxx * Syy - Sxy**2) / (n * Sxx),
    ],
    why="The likelihood estimates the variance by the average area of the squares in the picture.",
    hints=[
        r"Call the variance $v$, treat $Q(\hat\theta)$ as a constant, and set the derivative in $v$ to zero.",
        r"Then put $\hat\theta = S_{xy}/S_{xx}$ into your expansion of $Q$. Two of its three terms combine.",
    ],
    points=2,
)

likelihood_meaning = Choice(
    options={
        "a": Wrong(
            "most_probable_parameter",
            r"The likelihood is a density for the data, not for $\theta$. A probable slope would need a prior.",
        ),
        "b": Wrong(
            "least_squares_needs_normality",
            "Minimising the sum of squares was pure calculus. Normality is only what makes that slope the MLE too.",
        ),
        "c": Right("The data stay fixed, the slope varies, and we keep the slope that makes those data most probable."),
        "d": Wrong("agreement_as_evidence", "The three agree on every data set, Normal or not, so that tests nothing."),
    },
    why="Likelihood ranks parameters by how well they predict what was seen.",
    hints=["In $f(y \\mid x)$, what is the random quantity? And which of our three derivations used Normality?"],
)

BILLION_YEARS = 3.086e19 / 3.156e16
SLOPE = fitted_slope(hubble.distance, hubble.velocity)

OTHER_SLOPES = {
    "intercept": ("a line with an intercept", np.polyfit(hubble.distance, hubble.velocity, 1)[0]),
    "ratio_of_means": ("the ratio of the means", hubble.velocity.mean() / hubble.distance.mean()),
    "distance_on_velocity": ("fitting distance to velocity", 1 / fitted_slope(hubble.velocity, hubble.distance)),
}
OTHER_UNITS = {"years": 1e9, "millions_of_years": 1e3, "tens_of_billions_of_years": 0.1, "seconds": 3.156e16}


def wrong_slope_and_unit(slope, unit):
    source, value = OTHER_SLOPES[slope]
    return Mistake(
        f"{slope}_and_{unit}",
        f"That comes from {source}, and is in {unit.replace('_', ' ')}. Fit velocity to distance by least squares "
        "through the origin, and give billions of years.",
        lambda: OTHER_UNITS[unit] * BILLION_YEARS / value,
    )


hubble_age = Number(
    reference=lambda: BILLION_YEARS / SLOPE,
    needs=["origin_slope"],
    mistakes=[
        Mistake(
            "fitted_an_intercept",
            "That comes from a line with an intercept. Use the line through the origin.",
            lambda: BILLION_YEARS / OTHER_SLOPES["intercept"][1],
        ),
        Mistake(
            "regressed_distance_on_velocity",
            "You fitted distance to velocity. That is a different line from ours, not the same one turned over.",
            lambda: BILLION_YEARS * fitted_slope(hubble.velocity, hubble.distance),
        ),
        Mistake("age_in_years", "That is in years. Give it in billions of years.", lambda: 1e9 * BILLION_YEARS / SLOPE),
        Mistake("slope_for_age", "That is the slope, a velocity per distance. Turn it into a time.", lambda: SLOPE),
        Mistake(
            "units_not_converted",
            "That is the time in Mpc per km/s. Turn it into seconds, and then into billions of years.",
            lambda: 1 / SLOPE,
        ),
        Mistake(
            "multiplied_by_the_year",
            "You multiplied by the seconds in a year. A time in years is a smaller number than in seconds.",
            lambda: 3.086e19 / SLOPE * 3.156e7 / 1e9,
        ),
        Mistake("age_in_seconds", "That is in seconds. Give it in billions of years.", lambda: 3.086e19 / SLOPE),
        Mistake(
            "age_in_millions_of_years",
            "That is in millions of years. Give it in billions.",
            lambda: 1e3 * BILLION_YEARS / SLOPE,
        ),
        Mistake(
            "age_in_billions_of_seconds",
            "That is in billions of seconds. Turn the seconds into years.",
            lambda: 3.086e10 / SLOPE,
        ),
        Mistake(
            "multiplied_by_the_slope",
            "That is the slope times the conversion factor. Would galaxies that fly apart faster have needed more "
            "time, or less?",
            lambda: BILLION_YEARS * SLOPE,
        ),
        Mistake(
            "multiplied_by_the_slope_and_years",
            "That is the slope times a conversion factor for years. Faster galaxies need less time, and the answer "
            "is wanted in billions of years.",
            lambda: 1e9 * BILLION_YEARS * SLOPE,
        ),
        Mistake(
            "ratio_of_means",
            "That comes from the ratio of the mean velocity to the mean distance. Use the least squares line through "
            "the origin.",
            lambda: BILLION_YEARS / OTHER_SLOPES["ratio_of_means"][1],
        ),
        Mistake(
            "mean_of_slopes",
            "That comes from the average of the galaxies' own slopes. Use the least squares line through the origin.",
            lambda: BILLION_YEARS / np.mean(hubble.velocity / hubble.distance),
        ),
        Mistake(
            "mean_of_times",
            "That is the average of the galaxies' own times. Use the one slope that is fitted to them all.",
            lambda: BILLION_YEARS * np.mean(hubble.distance / hubble.velocity),
        ),
        *(wrong_slope_and_unit(slope, unit) for slope in OTHER_SLOPES for unit in OTHER_UNITS),
    ],
    why="A slope has units, and this one is the reciprocal of a time.",
    hints=[
        r"Compare distance = velocity × time with velocity = $\theta$ × distance.",
        "Your slope is in km/s per Mpc. Turn the Mpc into km, so that only seconds are left.",
    ],
)

wild_point_explained = Written(
    rubric={
        r"Least squares moves by $d\,x_j / \sum x_i^2$": 1,
        r"The ratio of means moves by $d / \sum x_i$, whichever nebula is misread": 1,
        "Concludes that least squares moves more for a far nebula and less for a near one": 1,
    },
    hints=["Replace $y_j$ by $y_j + d$ in each formula, and subtract the old value."],
)


def points_with_noise(rng, case):
    sample = points(rng, case)
    return dict(**sample, sd=np.array([1, 3, 2]) if case == 0 else rng.uniform(0.3, 4, len(sample["x"])))


uneven_noise_slope = Function(
    inputs=points_with_noise,
    reference=lambda x, y, sd: fitted_slope(x / sd, y / sd),
    mistakes=[
        Mistake(
            "ignored_the_noise",
            "That is the slope for equal variances. Here each $s_i$ differs, so it cannot come out of the sum.",
            lambda x, y, sd: fitted_slope(x, y),
        ),
        Mistake(
            "weighted_by_standard_deviation",
            "Your weights are $1/s_i$. Look at what divides the squared error in the Normal density.",
            lambda x, y, sd: fitted_slope(x / sd**0.5, y / sd**0.5),
        ),
        Mistake(
            "weights_upside_down",
            "Your weights grow with the noise, so the worst measurements count most.",
            lambda x, y, sd: fitted_slope(x * sd, y * sd),
        ),
        Mistake(
            "weighted_only_the_numerator",
            "The weights are missing from your denominator. Both sums come from the same derivative.",
            lambda x, y, sd: np.sum(x * y / sd**2) / np.sum(x**2),
        ),
        Mistake(
            "lost_the_inner_derivative",
            r"That is a weighted ratio of means. Differentiating $y_i - \theta x_i$ brings out a factor that you lost.",
            lambda x, y, sd: np.sum(y / sd**2) / np.sum(x / sd**2),
        ),
        Mistake(
            "weighted_by_squared_variance",
            "Your weights are $1/s_i^4$, so the noise is allowed for twice. Look at what divides the squared error "
            "in the Normal density.",
            lambda x, y, sd: fitted_slope(x / sd**2, y / sd**2),
        ),
        Mistake(
            "weighted_by_the_noise",
            "Your weights are the $s_i$ themselves, so the worst measurements count most.",
            lambda x, y, sd: fitted_slope(x * sd**0.5, y * sd**0.5),
        ),
        Mistake(
            "weighted_only_the_denominator",
            "The weights are missing from your numerator. Both sums come from the same derivative.",
            lambda x, y, sd: x @ y / np.sum(x**2 / sd**2),
        ),
        Mistake(
            "denominator_not_squared",
            "Your denominator has $x_i$ to the first power. With equal noise, would that give least squares?",
            lambda x, y, sd: np.sum(x * y / sd**2) / np.sum(x / sd**2),
        ),
        Mistake(
            "weighted_mean_of_ratios",
            "That averages the slopes $y_i / x_i$ by the precision of $y_i$ alone. With the same noise, a far "
            "point's slope is more precise than a near one's.",
            lambda x, y, sd: np.average(y / x, weights=1 / sd**2),
        ),
        Mistake(
            "fitted_an_intercept",
            "That is the weighted slope of a line with an intercept. This line must pass through the origin.",
            lambda x, y, sd: np.polyfit(x, y, 1, w=1 / sd)[0],
        ),
    ],
    alternatives=[
        lambda x, y, sd: np.average(y / x, weights=(x / sd) ** 2),
        lambda x, y, sd: optimize.minimize_scalar(lambda theta: np.sum(((y - theta * x) / sd) ** 2)).x,
    ],
    why="The likelihood counts each point by its precision, and so parts company with plain least squares.",
    hints=[
        r"The $s_i$ are known, so only one part of each log density depends on $\theta$.",
        r"Differentiate that part and add over $i$. The equation is still linear in $\theta$.",
    ],
)


def power_that_gives(slope):
    x, y = hubble.distance, hubble.velocity
    return min(np.arange(-4, 4.5, 0.5), key=lambda k: abs(fitted_slope(x ** (1 - k / 2), y / x ** (k / 2)) - slope))


POWERS = np.array(
    [
        power_that_gives(hubble.velocity.mean() / hubble.distance.mean()),
        power_that_gives(np.mean(hubble.velocity / hubble.distance)),
    ]
)

variance_powers = Number(
    reference=lambda: POWERS,
    mistakes=[
        Mistake(
            "power_of_the_standard_deviation",
            "You have found how the standard deviation must grow. The power $k$ belongs to the variance.",
            lambda: POWERS / 2,
        ),
        Mistake(
            "power_of_the_weight",
            "You have found how the weights must change. The power $k$ belongs to the variance.",
            lambda: -POWERS,
        ),
        Mistake(
            "power_of_the_weight_and_reversed",
            "Those are the powers of the weights, and in the other order. The power $k$ belongs to the variance, and "
            "the ratio of means comes first.",
            lambda: -POWERS[::-1],
        ),
        Mistake(
            "power_of_the_standard_deviation_and_reversed",
            "Those are the powers of the standard deviation, and in the other order. The power $k$ belongs to the "
            "variance, and the ratio of means comes first.",
            lambda: POWERS[::-1] / 2,
        ),
        Mistake(
            "power_of_the_reciprocal_standard_deviation",
            "Those are the powers of $1/s_i$. The power $k$ belongs to the variance.",
            lambda: -POWERS / 2,
        ),
        Mistake(
            "weighted_by_standard_deviation",
            "Those powers would be right if each point were weighted by $1/s_i$. What divides the squared error in "
            "the Normal density?",
            lambda: 2 * POWERS,
        ),
        Mistake(
            "lost_the_inner_derivative",
            "Your first power is the one that gives least squares. In the weighted slope, does anything but its "
            "weight multiply $y_i$?",
            lambda: POWERS - 1,
        ),
    ],
    why="Each way of averaging the galaxies' slopes is the best one for some pattern of noise.",
    hints=[
        r"Put $s_i^2 = \sigma^2 x_i^k$ into the slope that weights each point by $1/s_i^2$. Does $\sigma^2$ survive?",
        r"Choose $k$ so that the denominator becomes $\sum x_i$. Then choose it so that the denominator becomes $n$.",
    ],
    points=2,
)
