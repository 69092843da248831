"""Marking scheme for lesson 04."""

import numpy as np
from scipy import special, stats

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
    Random,
    Reason,
    Reasons,
    Right,
    Simulation,
    Written,
    Wrong,
    draws_follow,
    share_of,
)

hubble = data.hubble()


def design(rng, case):
    """Off-centre x, of both signs and several scales."""
    if case == 0:
        return dict(x=np.array([1, 2, rng.integers(4, 40)]))
    return dict(x=(-1) ** case * [1, 30, 0.05, 1, 4][case % 5] * rng.uniform(-1, 4, 3 + 3 * case))


def weights(x):
    return np.linalg.pinv(x[:, None])[0]


def centred_weights(x):
    return weights(x - x.mean())


slope_weights = Function(
    inputs=design,
    reference=weights,
    mistakes=[
        Mistake(
            "weights_made_to_add_to_one",
            r"Your weights add up to 1, as in an average. These need not: look again at the slope's denominator.",
            lambda x: x / x.sum(),
        ),
        Mistake(
            "weights_of_the_ratios",
            "Those weights belong to the galaxies' own slopes $Y_i / x_i$. These must multiply $Y_i$ itself.",
            lambda x: x * weights(x),
        ),
        Mistake("squared_the_sum", r"You divided by $(\sum x_i)^2$. Square first.", lambda x: x / x.sum() ** 2),
        Mistake(
            "divided_by_the_length",
            r"You divided by the length of $\mathbf x$. Is there a square root in the formula for the slope?",
            lambda x: x / np.linalg.norm(x),
        ),
        Mistake(
            "centred_the_design",
            "You centred $x$, which gives the weights for a line with an intercept.",
            centred_weights,
        ),
        Mistake(
            "mean_for_sum",
            r"Your denominator is an average, but $\sum w_i Y_i$ is a sum, so a factor is left over.",
            lambda x: x / np.mean(x**2),
        ),
        Mistake(
            "equal_weights",
            r"Those are the weights of a plain average, which give $\bar Y$. A slope's weights depend on $x$.",
            lambda x: np.full(len(x), 1 / len(x)),
        ),
        Mistake(
            "ratio_of_means",
            r"Those weights give $\bar Y / \bar x$. Least squares does not count every galaxy equally.",
            lambda x: np.full(len(x), 1 / x.sum()),
        ),
        Mistake(
            "own_square_for_the_sum",
            "Your weights are $1/x_i$, so each depends on its own galaxy alone. The slope's denominator runs over "
            "all of them.",
            lambda x: 1 / x,
        ),
        Mistake(
            "running_total",
            "Each weight divides by the squares up to its own place only. They all share one denominator, from the "
            "whole design.",
            lambda x: x / np.cumsum(x**2),
        ),
        Mistake(
            "centred_the_denominator",
            "Your denominator is the centred sum of squares. For a line through the origin, $S_{xx}$ is raw.",
            lambda x: x / np.sum((x - x.mean()) ** 2),
        ),
        Mistake(
            "centred_the_numerator",
            r"Your numerators are measured from $\bar x$. For a line through the origin, nothing is centred.",
            lambda x: (x - x.mean()) / (x @ x),
        ),
    ],
    alternatives=[lambda x: x / (x @ x), lambda x: [a / np.linalg.norm(x) ** 2 for a in x]],
    why="All the randomness is in the outcomes, and the slope is linear in them.",
    hints=[r"Write out $\hat\theta$ for $n = 2$. What multiplies $Y_1$?"],
    points=1,
)


def origin_model(errors):
    return {
        "theta": Fixed(),
        "x_i": Fixed(),
        "eps_i": errors,
        "Y_i": Defined("theta x_i + eps_i", called="the model"),
        "Sxx": Defined("sum(x_i^2)"),
        "Sxy": Defined("sum(x_i Y_i)"),
        "w_i": Defined("x_i / Sxx"),
        "theta_hat": Defined("sum(x_i Y_i) / Sxx"),
    }


unbiased_slope_derivation = Derivation(
    symbols=origin_model(Random(mean="0")),
    start="E[theta_hat]",
    goal="theta",
    alternatives=[
        """
        E[theta_hat]
        = E[sum(x_i (theta x_i + eps_i)) / Sxx]
        = E[theta + sum(x_i eps_i) / Sxx]
        = theta + sum(x_i E[eps_i]) / Sxx
        = theta
        """,
    ],
    false_chains=[
        """
        E[theta_hat]
        = sum(x_i Y_i) / Sxx  # false
        """,
        """
        E[theta_hat]
        = sum(x_i E[Y_i]) / Sxx
        = sum(x_i theta) / Sxx  # false
        """,
    ],
    why="It needed only the right mean: not independence, equal variances or Normal errors.",
    hints=[
        r"Write out $\hat\theta$. Which of its parts are random?",
        "Move the expectation inwards until it reaches $Y_i$, and then use the model.",
    ],
)

slope_variance_derivation = Derivation(
    symbols={"sigma": Fixed(positive=True), **origin_model(Random(mean="0", variance="sigma^2", independent=True))},
    start="Var(theta_hat)",
    goal="sigma^2 / Sxx",
    alternatives=[
        """
        Var(theta_hat)
        = Var(theta + sum(x_i eps_i) / Sxx)
        = sum(x_i^2 Var(eps_i)) / Sxx^2
        = sigma^2 Sxx / Sxx^2
        = sigma^2 / Sxx
        """,
        """
        Var(theta_hat)
        = Var(sum((x_i / Sxx) Y_i))
        = sum((x_i / Sxx)^2 Var(Y_i))
        = sigma^2 sum(x_i^2) / Sxx^2
        = sigma^2 / Sxx
        """,
    ],
    false_chains=[
        """
        Var(theta_hat)
        = Var(sum(x_i Y_i)) / Sxx  # false
        """,
        """
        Var(theta_hat)
        = sum(Var(x_i Y_i)) / Sxx^2
        = sum(x_i Var(Y_i)) / Sxx^2  # false
        """,
    ],
    why="Independence removed the covariances, and equal variances let the sum collapse.",
    hints=[
        r"Write out $\hat\theta$. What happens to a constant when it leaves a variance?",
        "When is the variance of a sum the sum of the variances?",
    ],
)

slope_moment_reasons = Reasons(
    offered="abcdefg",
    steps=[
        Reason("e", "Does the mean of a sum need any assumption at all about how its terms are related?"),
        Reason("c", "Something has come out of an expectation. What allows that?"),
        Reason("f", r"The condition was the whole design, and only $x_i$ is left. Nothing says that $\mu$ is a line."),
        Reason("a", "The variance of a sum has cross terms. Where did they go?"),
        Reason("c", "Something has come out of a variance, and been squared on the way. What allows that?"),
        Reason("f", "The condition was the whole design, and only $x_i$ is left. The variances may still differ."),
    ],
    why="Neither result needed Normality, a straight line or equal variances, and only one needed independence.",
    hints=[
        "For each step, find the one thing that differs between its two sides.",
        "Three of the reasons are assumptions that we have not made.",
    ],
)


def noiseless_slope(theta, gamma, n):
    x = np.arange(1, n + 1) / n
    return weights(x) @ (theta * x + gamma * x**2)


bent_mean_bias = Formula(
    symbols=dict(theta=(1.5, 4.0), gamma=(-5.0, -1.5), n=(3, 9)),
    reference=lambda theta, gamma, n: noiseless_slope(theta, gamma, n) - theta,
    mistakes=[
        Mistake("mean_for_bias", "That is the mean of the slope. The bias is how far that is off.", noiseless_slope),
        Mistake(
            "assumed_unbiased",
            "That is no bias at all. The proof that the slope is unbiased used a straight mean, and this one is bent.",
            lambda theta, gamma, n: 0 * gamma,
        ),
        Mistake(
            "design_not_scaled",
            "That is the bias for $x_i = i$. Here $x_i = i/n$, and the powers of $n$ do not all cancel.",
            lambda theta, gamma, n: n * noiseless_slope(0, gamma, n),
        ),
        Mistake(
            "ratio_of_means",
            r"That is the bias of $\bar Y / \bar x$. Least squares weights each $\mu(x_i)$ by its $x_i$.",
            lambda theta, gamma, n: gamma * (2 * n + 1) / (3 * n),
        ),
        Mistake(
            "mean_on_an_unscaled_design",
            r"That is the slope's mean for $x_i = i$. Here $x_i = i/n$, and a bias is measured from $\theta$.",
            lambda theta, gamma, n: theta + n * noiseless_slope(0, gamma, n),
        ),
        Mistake(
            "average_of_the_bend",
            r"That is the average height of the bend, $\gamma x_i^2$. The bias is the slope that least squares fits "
            "to it.",
            lambda theta, gamma, n: gamma * (n + 1) * (2 * n + 1) / (6 * n**2),
        ),
        Mistake(
            "bend_coefficient_for_bias",
            r"That is $\gamma$ itself, as if the two sums in the bias had cancelled. In the numerator, what "
            r"multiplies each $\mu(x_i)$?",
            lambda theta, gamma, n: gamma,
        ),
        Mistake(
            "numerator_alone",
            r"That is $\gamma \sum x_i^3$, with nothing under it. The slope has a denominator too.",
            lambda theta, gamma, n: gamma * (n + 1) ** 2 / (4 * n),
        ),
        Mistake(
            "extra_factor_of_n",
            "That is the bias divided by $n$, so it would vanish in a large sample. Check which power of $n$ each "
            "sum gets from $x_i = i/n$.",
            lambda theta, gamma, n: noiseless_slope(0, gamma, n) / n,
        ),
        Mistake(
            "denominator_not_squared",
            r"That divides by $\sum x_i$. Which sum is in the denominator of the least squares slope?",
            lambda theta, gamma, n: gamma * (n + 1) / (2 * n),
        ),
        Mistake(
            "large_sample_limit",
            "That is the limit of the bias as $n$ grows. The question asks for its exact value at each $n$.",
            lambda theta, gamma, n: 0.75 * gamma,
        ),
    ],
    alternatives=[
        lambda theta, gamma, n: gamma * (n**2 * (n + 1) ** 2 / 4) / (n * (n + 1) * (2 * n + 1) / 6) / n,
        lambda theta, gamma, n: 0.75 * gamma * (1 + 1 / (2 * n + 1)),
    ],
    why="The line takes on the slope of the curve out where the weight is, not its slope at the origin.",
    hints=[
        r"Put $\mu(x_i)$ in place of $Y_i$ in the slope, and split the numerator into two sums.",
        r"You need $\sum x_i^3$ and $\sum x_i^2$. Each is one of the given sums divided by a power of $n$.",
    ],
    points=2,
)


def design_with_noise(rng, case):
    x = design(rng, case)["x"]
    return dict(x=x, sd=np.array([3, 1, 2]) if case == 0 else case * rng.uniform(0.3, 4, len(x)))


def standard_error(x, sd):
    return np.linalg.norm(weights(x) * sd)


def claimed_error(x, sd):
    return np.sqrt(np.mean(sd**2) / (x @ x))


slope_standard_error = Function(
    inputs=design_with_noise,
    reference=standard_error,
    mistakes=[
        Mistake(
            "variance_for_standard_error",
            "That is the variance of the slope. A standard error is in the slope's own units.",
            lambda x, sd: standard_error(x, sd) ** 2,
        ),
        Mistake(
            "standard_deviation_for_variance",
            "You used `sd` where the variances belong. It holds standard deviations.",
            lambda x, sd: standard_error(x, np.sqrt(sd)),
        ),
        Mistake(
            "averaged_the_variances",
            "You replaced the variances by their average. Each must stay with its own weight.",
            claimed_error,
        ),
        Mistake(
            "denominator_not_squared",
            "A weight is squared when it leaves a variance, and that includes its denominator.",
            lambda x, sd: np.sqrt(x**2 @ sd**2 / (x @ x)),
        ),
        Mistake(
            "added_standard_deviations",
            "You added standard deviations. For independent terms it is the variances that add.",
            lambda x, sd: weights(x) @ sd,
        ),
        Mistake(
            "weights_not_squared",
            "What happens to a constant weight when it comes out of a variance?",
            lambda x, sd: np.sqrt(weights(x) @ sd**2),
        ),
        Mistake(
            "weighted_least_squares",
            "That is the standard error of lesson 02's weighted slope. We are using plain least squares.",
            lambda x, sd: 1 / np.linalg.norm(x / sd),
        ),
        Mistake(
            "divided_by_root_n",
            r"That is the standard error divided by $\sqrt n$. The slope's standard deviation is already its standard "
            "error.",
            lambda x, sd: standard_error(x, sd) / np.sqrt(len(x)),
        ),
        Mistake(
            "added_sizes_of_standard_deviations",
            "That is the total of the terms' standard deviations. For independent terms it is the variances that add.",
            lambda x, sd: np.abs(weights(x)) @ sd,
        ),
        Mistake(
            "averaged_standard_deviations",
            "That is the equal-variance formula, with the average of `sd`. Each outcome's spread must stay with its "
            "own weight.",
            lambda x, sd: sd.mean() / np.linalg.norm(x),
        ),
        Mistake(
            "summed_the_variances",
            "That is the equal-variance formula, with the total of the variances. Each must stay with its own weight.",
            lambda x, sd: np.linalg.norm(sd) / np.linalg.norm(x),
        ),
        Mistake(
            "centred_the_design",
            "That is the standard error for a line with an intercept. This line must pass through the origin.",
            lambda x, sd: standard_error(x - x.mean(), sd),
        ),
        Mistake(
            "one_error_for_each_point",
            "That is the equal-variance formula, once for each entry of `sd`. There is one slope, and every outcome "
            "adds to its variance.",
            lambda x, sd: sd / np.linalg.norm(x),
        ),
        Mistake(
            "numerator_alone",
            r"That is the standard deviation of $\sum x_i Y_i$. The slope has a denominator too.",
            lambda x, sd: np.linalg.norm(x * sd),
        ),
    ],
    alternatives=[
        lambda x, sd: np.sqrt(x @ np.diag(sd**2) @ x / (x @ x) ** 2),
        lambda x, sd: (np.average(sd**2, weights=x**2) / sum(x**2)) ** 0.5,
    ],
    why="You can say how much the slope varies over samples without seeing a single outcome.",
    hints=[
        "The slope is a weighted sum of independent outcomes. What is the variance of such a sum?",
        "Keep track of which quantities are squared, going in and out.",
    ],
)


def universe(rng, case):
    """One design far from zero, one with a dominant point, and one of both signs: each exposes other mistakes."""
    x = [[4, 5, 6], [0.1, 0.2, 0.3, 5], [-3, -2, -1, 1, 2, 4]][case]
    theta, sigma = [(2, 4), (-3, 0.3), (40, 9)][case]
    return dict(x=np.array(x), theta=round(theta * rng.uniform(1, 1.5), 1), sigma=sigma, reps=3000)


def outcomes(x, theta, sd, reps, rng):
    return rng.normal(theta * x, sd, (reps, len(x)))


def slopes(x, theta, sd, reps, rng):
    return outcomes(x, theta, sd, reps, rng) @ weights(x)


def slopes_on_redrawn_designs(x, theta, sigma, reps, rng):
    designs = rng.choice(x, (reps, len(x)))
    return np.sum(designs * rng.normal(theta * designs, sigma), axis=1) / np.sum(designs**2, axis=1)


simulate_origin_slopes = Simulation(
    inputs=universe,
    reference=lambda x, theta, sigma, reps: draws_follow(reps, stats.norm(theta, sigma / np.linalg.norm(x))),
    mistakes=[
        Mistake(
            "redrew_the_design",
            "Your slopes vary as if each survey had different distances. Is the design held fixed, with only the "
            "outcomes new?",
            slopes_on_redrawn_designs,
        ),
        Mistake(
            "variance_used_as_scale",
            "Your slopes vary as if the errors had standard deviation `sigma**2`. Is NumPy's `normal` given a "
            "variance?",
            lambda x, theta, sigma, reps, rng: slopes(x, theta, sigma**2, reps, rng),
        ),
        Mistake(
            "left_sigma_out",
            "Your errors seem to have standard deviation 1, whatever `sigma` is.",
            lambda x, theta, sigma, reps, rng: slopes(x, theta, 1, reps, rng),
        ),
        Mistake(
            "one_error_for_all_points",
            "Your slopes vary as if all the points of a survey shared one error. Does each point get a draw of its "
            "own?",
            lambda x, theta, sigma, reps, rng: (theta * x + rng.normal(0, sigma, (reps, 1))) @ weights(x),
        ),
        Mistake(
            "fitted_an_intercept",
            "Your slopes vary as those of a line with an intercept would. This line must pass through the origin.",
            lambda x, theta, sigma, reps, rng: outcomes(x, theta, sigma, reps, rng) @ centred_weights(x),
        ),
        Mistake(
            "ratio_of_means",
            r"Your slopes vary as $\bar Y / \bar x$ would. That is unbiased too, but it is not least squares.",
            lambda x, theta, sigma, reps, rng: outcomes(x, theta, sigma, reps, rng).sum(axis=1) / x.sum(),
        ),
        Mistake(
            "summed_over_surveys",
            "You have one number for each point, not for each survey. Check which `axis` you add along.",
            lambda x, theta, sigma, reps, rng: (x * outcomes(x, theta, sigma, reps, rng)).sum(axis=0) / (x @ x),
        ),
        Mistake(
            "root_of_sigma_as_scale",
            "Your slopes vary as if the errors had variance `sigma`. It is their standard deviation.",
            lambda x, theta, sigma, reps, rng: slopes(x, theta, np.sqrt(sigma), reps, rng),
        ),
        Mistake(
            "standard_error_as_scale",
            r"Your slopes vary as if the errors had standard deviation $\sigma / \sqrt n$. Does each outcome get the "
            "whole of `sigma`?",
            lambda x, theta, sigma, reps, rng: slopes(x, theta, sigma / np.sqrt(len(x)), reps, rng),
        ),
        Mistake(
            "mean_of_ratios",
            "Your slopes vary as the plain average of the $Y_i / x_i$ would. That is unbiased too, but it is not "
            "least squares.",
            lambda x, theta, sigma, reps, rng: np.mean(outcomes(x, theta, sigma, reps, rng) / x, axis=1),
        ),
        Mistake(
            "noise_on_the_slope",
            "Your slopes vary as if each error were multiplied by its $x_i$. Is the noise added to the line's "
            "height, or to its slope?",
            lambda x, theta, sigma, reps, rng: slopes(x, theta, sigma * np.abs(x), reps, rng),
        ),
    ],
    alternatives=[
        lambda x, theta, sigma, reps, rng: [
            x @ (theta * x + sigma * rng.standard_normal(len(x))) / (x @ x) for _ in range(reps)
        ],
        lambda x, theta, sigma, reps, rng: np.linalg.lstsq(x[:, None], outcomes(x, theta, sigma, reps, rng).T)[0],
    ],
    why="You now have a way to check any claim about an estimator: build the world, and count.",
    hints=[
        "Write one survey first: `len(x)` errors, then the outcomes, then the slope. Then repeat it.",
        "Without a loop: draw a table of errors with one row for each survey, and add along the rows.",
    ],
)

DISTANCE = hubble.distance
SLOPE = weights(DISTANCE) @ hubble.velocity
ERROR = 224 / np.linalg.norm(DISTANCE)
RESIDUAL_SD = np.linalg.norm(hubble.velocity - SLOPE * DISTANCE) / np.sqrt(23)

GAPS = {
    "intercept": ("Your slope is that of a line with an intercept", centred_weights(DISTANCE) @ hubble.velocity - 70),
    "from_zero": ("Your gap is measured from zero and not from the truth", SLOPE),
    "reversed": ("Your gap has its sign reversed", 70 - SLOPE),
}
YARDSTICKS = {
    "error_of_a_mean": (r"is $\sigma / \sqrt n$, the standard error of an average", 224 / np.sqrt(24)),
    "noise": ("is the spread of one velocity, not of the slope", 224),
    "estimated_noise": ("is the spread of the residuals, not of the slope", RESIDUAL_SD),
    "variance": ("is the slope's variance, which has the wrong units", ERROR**2),
    "centred": ("comes from centred distances", 224 * np.linalg.norm(centred_weights(DISTANCE))),
    "root_of_sigma": ("treats 224 as a variance", ERROR / np.sqrt(224)),
    "no_root": (r"is $\sigma / S_{xx}$, which has the wrong units", ERROR**2 / 224),
}
# These pairs give nearly the same number as a single mistake, whose message covers them.
LOOKALIKES = {("intercept", "error_of_a_mean"), ("from_zero", "error_of_a_mean"), ("intercept", "centred")}


def wrong_gap_and_yardstick(gap, yardstick):
    (first, top), (second, bottom) = GAPS[gap], YARDSTICKS[yardstick]
    return Mistake(f"{gap}_and_{yardstick}", f"{first}, and your yardstick {second}.", lambda: top / bottom)


hubble_standard_errors = Number(
    reference=lambda: (SLOPE - 70) / ERROR,
    needs=["slope_weights", "slope_standard_error"],
    mistakes=[
        Mistake(
            "standard_error_of_a_mean",
            r"$\sigma / \sqrt n$ is the standard error of an average. A slope's depends on the distances.",
            lambda: (SLOPE - 70) / (224 / np.sqrt(24)),
        ),
        Mistake(
            "noise_for_standard_error",
            "You divided by the spread of one velocity. The yardstick is the spread of the slope.",
            lambda: (SLOPE - 70) / 224,
        ),
        Mistake(
            "variance_for_standard_error",
            "You divided by the slope's variance, which has the wrong units.",
            lambda: (SLOPE - 70) / ERROR**2,
        ),
        Mistake("measured_from_zero", "That is the distance from zero, not from the truth.", lambda: SLOPE / ERROR),
        Mistake(
            "centred_the_design",
            "You centred the distances. For a line through the origin, $S_{xx}$ is the raw sum of squares.",
            lambda: (SLOPE - 70) / (224 * np.linalg.norm(centred_weights(DISTANCE))),
        ),
        Mistake(
            "fitted_an_intercept",
            "That comes from the slope of a line with an intercept, or else from measuring from zero in units of "
            r"$\sigma / \sqrt n$. Use the line through the origin, its own standard error, and its gap from the "
            "truth.",
            lambda: GAPS["intercept"][1] / ERROR,
        ),
        Mistake(
            "estimated_the_noise",
            r"That comes from a $\sigma$ estimated from the residuals, or else from a line with an intercept and "
            r"$\sigma / \sqrt n$. Here $\sigma$ is known, and the line passes through the origin.",
            lambda: (SLOPE - 70) / ERROR * 224 / RESIDUAL_SD,
        ),
        Mistake(
            "ratio_of_means",
            r"That comes from the slope $\bar y / \bar x$, or else from a $\sigma$ estimated with the divisor "
            r"$n - 2$. Use least squares, and the known $\sigma$.",
            lambda: (hubble.velocity.mean() / DISTANCE.mean() - 70) / ERROR,
        ),
        Mistake(
            "standard_deviation_as_variance",
            "That treats 224 as the errors' variance. It is their standard deviation.",
            lambda: (SLOPE - 70) / YARDSTICKS["root_of_sigma"][1],
        ),
        Mistake(
            "divided_by_root_n",
            r"That is $\sqrt n$ times too large. Is your standard error divided by $\sqrt n$? The sample size is "
            "already inside $S_{xx}$.",
            lambda: (SLOPE - 70) / ERROR * np.sqrt(24),
        ),
        Mistake("gap_alone", "That is the gap in km/s per Mpc. How many standard errors is it?", lambda: SLOPE - 70),
        Mistake(
            "standard_error_alone",
            "That is the standard error itself. How many of them lie between the estimate and the truth?",
            lambda: ERROR,
        ),
        Mistake(
            "intercept_and_from_zero",
            "That is the slope of a line with an intercept, measured from zero. Use the line through the origin, and "
            "measure from the truth.",
            lambda: (GAPS["intercept"][1] + 70) / ERROR,
        ),
        Mistake(
            "intercept_throughout",
            "That comes from the slope and the standard error of a line with an intercept. Use the line through the "
            "origin.",
            lambda: GAPS["intercept"][1] / YARDSTICKS["centred"][1],
        ),
        *(
            wrong_gap_and_yardstick(gap, yardstick)
            for gap in GAPS
            for yardstick in YARDSTICKS
            if (gap, yardstick) not in LOOKALIKES
        ),
    ],
    why="A miss means little until it is measured against how much the estimate varies.",
    hints=["You need two numbers: the gap between the estimate and the truth, and the estimate's standard error."],
)

uneven_noise_survivors = Choice(
    many=True,
    options={
        "a": Wrong(
            "unequal_variances_as_bias", "Look through the derivation of the mean. Where does a variance enter?"
        ),
        "b": Right("A weighted sum of independent Normal variables is Normal, whatever their variances."),
        "c": Wrong("averaged_the_variances", "In the variance of a weighted sum, do all the variances count equally?"),
        "d": Wrong(
            "unequal_variances_always_hurt",
            "Try putting most of the noise on the points that have the least weight.",
        ),
        "e": Right("The mean of the slope depends on the means of the outcomes, and on nothing else."),
    },
    why="Unequal variances change the width of the sampling distribution, and leave its centre and shape alone.",
    hints=["Take the centre, the width and the shape in turn. Which of their derivations used equal variances?"],
)


def uneven_universe(rng, case):
    """Most of the noise is on the farthest point, so that the error bar is much too short."""
    x = [[1, 2, 4], [0.1] * 8 + [0.2, 0.3, -0.4, 2], [-10, 10, 20, 20, 30, 90]][case]
    sd = [[1, 2, 9], [0.02] * 11 + [0.5], [4, 3, 5, 2, 6, 40]][case]
    return dict(x=np.array(x), theta=round((-1) ** case * rng.uniform(2, 5), 1), sd=np.array(sd), reps=4000)


def chance_of_covering(x, sd, multiple=2):
    return 2 * special.ndtr(multiple * claimed_error(x, sd) / standard_error(x, sd)) - 1


def share_within(reach):
    """A simulation whose error bar reaches `reach(x, sd)` to each side."""
    return lambda x, theta, sd, reps, rng: np.mean(np.abs(slopes(x, theta, sd, reps, rng) - theta) <= reach(x, sd))


naive_error_bar_share = Simulation(
    inputs=uneven_universe,
    # The slack lets 1.96 stand for 2.
    reference=lambda x, theta, sd, reps: share_of(reps, chance_of_covering(x, sd), slack=0.01),
    mistakes=[
        Mistake(
            "error_bar_matches_the_noise",
            "Your share is about what an honest error bar would get. Does hers use the equal-variance formula, and "
            "the errors `sd`?",
            share_within(lambda x, sd: 2 * standard_error(x, sd)),
        ),
        Mistake(
            "averaged_standard_deviations",
            "Your share is about what averaging the standard deviations would give. Do you average the variances, as"
            " she does?",
            share_within(lambda x, sd: 2 * sd.mean() / np.linalg.norm(x)),
        ),
        Mistake(
            "variance_for_standard_error",
            "Your share is about what two variances to each side would give. Does your error bar reach two standard "
            "errors?",
            share_within(lambda x, sd: 2 * claimed_error(x, sd) ** 2),
        ),
        Mistake(
            "checked_against_the_estimate",
            "Too many error bars succeed. Print a few of them beside the true value, with what your test says of each.",
            share_within(lambda x, sd: np.inf),
        ),
        Mistake(
            "checked_one_side",
            "Your share is about what testing one side alone would give. Do you count error bars that are too high, "
            "and too low?",
            lambda x, theta, sd, reps, rng: np.mean(slopes(x, theta, sd, reps, rng) - theta < 2 * claimed_error(x, sd)),
        ),
        Mistake(
            "one_standard_error",
            "Your share is about what one standard error to each side would give. Does your error bar reach two of "
            "hers?",
            share_within(claimed_error),
        ),
        Mistake(
            "counted_the_misses",
            "Your share is about that of the error bars that miss. Do you count those that contain the truth?",
            lambda x, theta, sd, reps, rng: (
                1 - share_within(lambda x, sd: 2 * claimed_error(x, sd))(x, theta, sd, reps, rng)
            ),
        ),
        Mistake(
            "standard_error_of_a_mean",
            r"Your share is about what $\sigma / \sqrt n$ would give as the standard error. Does hers depend on the "
            "distances?",
            share_within(lambda x, sd: 2 * np.sqrt(np.mean(sd**2) / len(x))),
        ),
        Mistake(
            "standard_deviations_as_variances",
            r"Your share is about what taking `sd` for the variances in her formula would give. Is her $\sigma^2$ an "
            "average of variances?",
            share_within(lambda x, sd: 2 * claimed_error(x, np.sqrt(sd))),
        ),
    ],
    alternatives=[
        share_within(lambda x, sd: 1.96 * claimed_error(x, sd)),
        lambda x, theta, sd, reps, rng: (
            sum((x @ (sd * rng.standard_normal(len(x)))) ** 2 < 4 * (sd @ sd) / len(x) * (x @ x) for _ in range(reps))
            / reps
        ),
    ],
    why="The estimate is still unbiased. It is the statement of its precision that has gone wrong.",
    hints=[
        "Her standard error is the same in every survey, so work it out once. `rng.normal` accepts an array of SDs.",
        "The bar contains the truth when the estimate is near enough. The mean of True and False values is a share.",
    ],
)


def score_and_information(theta, sigma2, n, Sxx, Sxy):
    """Central differences, which are exact for a parabola."""
    below, at, above = np.polyval([-Sxx / 2, Sxy, 0], [theta - 1, theta, theta + 1]) / sigma2
    return np.array([(above - below) / 2, 2 * at - above - below])


def score_and_information_times(factors):
    return lambda theta, sigma2, n, Sxx, Sxy: (
        score_and_information(theta, sigma2, n, Sxx, Sxy) * factors(sigma2=sigma2, n=n)
    )


origin_score_information = Formula(
    symbols=dict(theta=(1.5, 3.0), sigma2=(1.5, 3.0), n=(4, 12), Sxx=(13.0, 20.0), Sxy=(-5.0, 5.0)),
    parts=["score", "information"],
    reference=score_and_information,
    mistakes=[
        Mistake(
            "lost_the_inner_sign",
            r"The score's sign is reversed. There is a minus in the exponent, and another inside the square.",
            score_and_information_times(lambda sigma2, n: [-1, 1]),
        ),
        Mistake(
            "negative_information",
            "The information is a variance, so it cannot be negative.",
            score_and_information_times(lambda sigma2, n: [1, -1]),
        ),
        Mistake(
            "information_per_observation",
            "That is the average information in one observation. The question asks for the whole sample's.",
            score_and_information_times(lambda sigma2, n: [1, 1 / n]),
        ),
        Mistake(
            "sample_size_counted_twice",
            "Your information has an extra $n$. The sums already run over the whole sample.",
            score_and_information_times(lambda sigma2, n: [1, n]),
        ),
        Mistake(
            "left_the_variance_out",
            "The variance is known, but it is not 1. Noisier data should carry less information.",
            score_and_information_times(lambda sigma2, n: [sigma2, sigma2]),
        ),
        Mistake(
            "variance_squared",
            "You squared `sigma2`, which is already the variance.",
            score_and_information_times(lambda sigma2, n: [1 / sigma2, 1 / sigma2]),
        ),
        Mistake(
            "bound_for_information",
            "Your second part is the bound on the variance, not the information that it is made from.",
            lambda theta, sigma2, n, Sxx, Sxy: ((Sxy - theta * Sxx) / sigma2, sigma2 / Sxx),
        ),
        Mistake(
            "score_halved",
            "Your score is half of what it should be. What does differentiating a square bring down?",
            score_and_information_times(lambda sigma2, n: [0.5, 1]),
        ),
        Mistake(
            "both_halved",
            "Both parts are half of what they should be. What does differentiating a square bring down?",
            score_and_information_times(lambda sigma2, n: [0.5, 0.5]),
        ),
        Mistake(
            "both_doubled",
            "Both parts are twice what they should be. Look again at the constant in the exponent of the Normal "
            "density.",
            score_and_information_times(lambda sigma2, n: [2, 2]),
        ),
        Mistake(
            "standard_deviation_for_variance",
            r"Both parts divide by $\sigma$. What divides the squared error in the Normal density?",
            score_and_information_times(lambda sigma2, n: [sigma2**0.5, sigma2**0.5]),
        ),
        Mistake(
            "information_over_squared_variance",
            r"Your information has one factor of $\sigma^2$ too many in its denominator. In the variance of the "
            "score, what is the variance of each $Y_i$?",
            score_and_information_times(lambda sigma2, n: [1, 1 / sigma2]),
        ),
        Mistake(
            "information_without_the_variance",
            r"Your information does not depend on $\sigma^2$. Noisier data should carry less.",
            score_and_information_times(lambda sigma2, n: [1, sigma2]),
        ),
        Mistake(
            "information_about_a_mean",
            "Your second part is the information about a Normal mean. The information about a slope depends on where "
            "the $x_i$ are.",
            lambda theta, sigma2, n, Sxx, Sxy: ((Sxy - theta * Sxx) / sigma2, n / sigma2),
        ),
    ],
    alternatives=[
        lambda theta, sigma2, n, Sxx, Sxy: [Sxx / sigma2 * (Sxy / Sxx - theta), sigma2 * Sxx / sigma2**2],
        lambda theta, sigma2, n, Sxx, Sxy: (
            score := ((2 * theta * Sxy - theta**2 * Sxx) / (2 * sigma2)).diff(theta),
            -score.diff(theta),
        ),
    ],
    why="The information belongs to the experiment, not to any estimator, and it limits all the unbiased ones.",
    hints=[
        r"Differentiate the Normal log-likelihood in $\theta$, and write the result with the two sums.",
        "Given the design, only $S_{xy}$ is random. It is a weighted sum of independent outcomes: find its variance.",
    ],
    points=2,
)


def lowest_point(squared_target, variance):
    """The vertex of the mean squared error, a parabola in c."""
    parabola = [squared_target + variance, -2 * squared_target, squared_target]
    best = -parabola[1] / (2 * parabola[0])
    return best, np.polyval(parabola, best)


def error_at_best(error):
    """The best c, with `error(c, variance, bias)` in place of its mean squared error."""
    return lambda theta, sigma2, Sxx: (
        c := lowest_point(theta**2, sigma2 / Sxx)[0],
        error(c, sigma2 / Sxx, (c - 1) * theta),
    )


mean_squared_error_derivation = Derivation(
    symbols={"theta": Fixed(), "m": Fixed(), "T": Random(mean="m")},
    start="E[(T - theta)^2]",
    goal="Var(T) + (m - theta)^2",
    alternatives=[
        """
        E[(T - theta)^2]
        = E[T^2] - 2 theta m + theta^2
        = Var(T) + m^2 - 2 theta m + theta^2
        = Var(T) + (m - theta)^2
        """,
    ],
    false_chains=[
        """
        E[(T - theta)^2]
        = (m - theta)^2  # false
        """,
        """
        E[(T - theta)^2]
        = E[T^2] - 2 theta m + theta^2
        = Var(T) - 2 theta m + theta^2  # false
        """,
    ],
    why="An estimator can miss by varying, or by being centred in the wrong place, and the two costs add.",
    hints=[
        "Add and subtract $m$ inside the square, or else multiply the square out.",
        "Which factors are constants? And what is $E[T - m]$?",
    ],
)

best_slope_shrinkage = Formula(
    symbols=dict(theta=(-2.5, -1.3), sigma2=(9.0, 20.0), Sxx=(2.0, 5.0)),
    parts=["best c", "mean squared error"],
    reference=lambda theta, sigma2, Sxx: lowest_point(theta**2, sigma2 / Sxx),
    mistakes=[
        Mistake(
            "insisted_on_no_bias",
            "That is least squares itself, the best **unbiased** choice. Here a bias is allowed: what does a smaller "
            "$c$ do to the variance?",
            lambda theta, sigma2, Sxx: (1, sigma2 / Sxx),
        ),
        Mistake(
            "noise_variance_for_slope_variance",
            r"You took the variance of $\hat\theta$ to be $\sigma^2$, which is the variance of one outcome.",
            lambda theta, sigma2, Sxx: lowest_point(theta**2, sigma2),
        ),
        Mistake(
            "bias_without_theta",
            r"The bias of $c\,\hat\theta$ is in the units of the slope. Write out its mean, and subtract the target.",
            lambda theta, sigma2, Sxx: lowest_point(1, sigma2 / Sxx),
        ),
        Mistake(
            "left_out_the_bias",
            "Your second part is the variance at the best $c$. The mean squared error has another term.",
            error_at_best(lambda c, variance, bias: c**2 * variance),
        ),
        Mistake(
            "constant_not_squared",
            "Check what happens to a constant when it leaves a variance.",
            lambda theta, sigma2, Sxx: (
                c := 1 - sigma2 / Sxx / (2 * theta**2),
                c * sigma2 / Sxx + (c - 1) ** 2 * theta**2,
            ),
        ),
        Mistake(
            "variance_squared",
            "Your results have the square of `sigma2`, which is already the variance.",
            lambda theta, sigma2, Sxx: lowest_point(theta**2, sigma2**2 / Sxx),
        ),
        Mistake(
            "target_not_squared",
            r"Your results have $\theta$ where its square belongs. The bias enters the mean squared error squared.",
            lambda theta, sigma2, Sxx: lowest_point(theta, sigma2 / Sxx),
        ),
        Mistake(
            "share_removed_for_share_kept",
            "Your $c$ is the share that should be taken off. With no noise at all, what should $c$ be?",
            lambda theta, sigma2, Sxx: (
                c := 1 - lowest_point(theta**2, sigma2 / Sxx)[0],
                c**2 * sigma2 / Sxx + (c - 1) ** 2 * theta**2,
            ),
        ),
        Mistake(
            "left_out_the_variance",
            "Your second part is the squared bias at the best $c$. The mean squared error has another term.",
            error_at_best(lambda c, variance, bias: bias**2),
        ),
        Mistake(
            "bias_not_squared",
            "Your second part adds the bias itself to the variance, and their units differ.",
            error_at_best(lambda c, variance, bias: c**2 * variance + bias),
        ),
        Mistake(
            "variance_not_shrunk",
            r"Your second part has the variance of $\hat\theta$ itself. Multiplying by $c$ changes the variance as "
            "well as the mean.",
            error_at_best(lambda c, variance, bias: variance + bias**2),
        ),
        Mistake(
            "variance_shrunk_once",
            "In your second part, the variance is multiplied by $c$. What happens to a constant when it leaves a "
            "variance?",
            error_at_best(lambda c, variance, bias: c * variance + bias**2),
        ),
    ],
    alternatives=[
        lambda theta, sigma2, Sxx: (1 / (1 + sigma2 / (Sxx * theta**2)), 1 / (Sxx / sigma2 + 1 / theta**2)),
        lambda theta, sigma2, Sxx: (
            c := theta**2 * Sxx / (theta**2 * Sxx + sigma2),
            c**2 * sigma2 / Sxx + (c * theta - theta) ** 2,
        ),
    ],
    why="Near $c = 1$, shrinking saves variance at first order and costs squared bias only at second order.",
    hints=[
        r"Find the mean and the variance of $c\,\hat\theta$ from those of $\hat\theta$.",
        "The mean squared error is a parabola in $c$. Find its lowest point, and put that $c$ back in.",
    ],
    points=3,
)

telescope_design = Written(
    rubric={
        r"Puts every galaxy at 2 Mpc, because that makes $\sum x_i^2$ largest": 1,
        "Sees that one distance cannot reveal a wrong shape, such as a bend or an intercept": 1,
        "Proposes some spread of distances, at a cost in standard error": 1,
    },
    hints=["What would the residual plot of your best design look like?"],
)
