"""Marking scheme for lesson 12."""

import numpy as np
from scipy import optimize, special, stats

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
    named,
    share_of,
)
from reglab.checking.catalogue import CATALOGUE

saturating, saturating_slope = CATALOGUE["saturating"], CATALOGUE["saturating_slope"]


def derivative(f, at):
    """A complex step, which loses no digits to subtraction."""
    return np.imag(f(np.asarray(at, dtype=float) + 1e-20j)) / 1e-20


def multiplier(level):
    return special.ndtri((1 + level) / 2)


ignorable_concentrations = Choice(
    many=True,
    options={
        "a": Wrong("predictor_mean_holds_theta", r"The average concentration would itself be an estimate of $\theta$."),
        "b": Right(r"Fixed concentrations have probability one, whatever $\theta$ is."),
        "c": Right(r"The shape of $g$ does not matter. It is the same factor for every $\theta$, so it cancels."),
        "d": Wrong(
            "predictor_range_holds_theta",
            r"That density is flat in $x$, but not in $\theta$. One large concentration rules out every small value.",
        ),
        "e": Right(r"For each $\lambda$, the factor $g$ cancels from a comparison of two values of $\theta$."),
    },
    why=r"The law of $X$ may be random, skewed or unknown. All that matters is that it does not involve $\theta$.",
    hints=[r"Could you learn anything about $\theta$ from the concentrations alone, with the rates hidden?"],
)

ONE_RUN = dict(theta=(0.4, 1.8), sigma2=(0.05, 0.4), x=(0.3, 3.0), y=(0.1, 1.2))


def run_height(theta, sigma2, x, y):
    return np.log(np.exp(-0.5 * (y - saturating(x, theta)) ** 2 / sigma2) / np.sqrt(2 * np.pi * sigma2))


enzyme_log_likelihood = Formula(
    symbols=ONE_RUN,
    up_to_constant_in=["theta"],
    reference=run_height,
    mistakes=[
        Mistake(
            "negative_log_likelihood",
            r"That is $-\ell$. The log-likelihood should fall as the curve moves away from $y$.",
            lambda theta, sigma2, x, y: -run_height(theta, sigma2, x, y),
        ),
        Mistake(
            "dropped_the_variance",
            r"$\sigma^2$ is known, but it is a factor, not an added term. It sets how sharp the summit is.",
            lambda theta, sigma2, x, y: run_height(theta, 1, x, y),
        ),
        Mistake(
            "dropped_the_half",
            "Your log-likelihood is twice as steep as it should be. Look again at the exponent of the Normal density.",
            lambda theta, sigma2, x, y: 2 * run_height(theta, sigma2, x, y),
        ),
        Mistake(
            "squared_the_variance",
            "You used `sigma2` as a standard deviation. It is already the variance.",
            lambda theta, sigma2, x, y: run_height(theta, sigma2**2, x, y),
        ),
        Mistake(
            "denominator_not_bracketed",
            "Your mean needs brackets round its denominator. Python divides before it adds.",
            lambda theta, sigma2, x, y: -((y - x / theta + x) ** 2) / (2 * sigma2),
        ),
        Mistake(
            "straight_line_mean",
            r"That is the likelihood for the line $\theta x$. The enzyme's mean levels off.",
            lambda theta, sigma2, x, y: -((y - theta * x) ** 2) / (2 * sigma2),
        ),
        Mistake(
            "dropped_the_whole_factor",
            "That is minus the squared residual alone. Its summit is in the right place, but you may drop only added "
            "terms: a factor sets how sharp the summit is.",
            lambda theta, sigma2, x, y: run_height(theta, 0.5, x, y),
        ),
        Mistake(
            "likelihood_not_logged",
            "That is the likelihood itself. The question asks for its logarithm.",
            lambda theta, sigma2, x, y: np.exp(run_height(theta, sigma2, x, y)),
        ),
        Mistake(
            "standard_deviation_for_variance",
            r"Your squared residual is measured against $\sigma$. The two should have the same units.",
            lambda theta, sigma2, x, y: run_height(theta, sigma2**0.5, x, y),
        ),
        Mistake(
            "residual_not_squared",
            "Your log-likelihood is linear in the residual. A miss on either side should lower it.",
            lambda theta, sigma2, x, y: (saturating(x, theta) - y) / (2 * sigma2),
        ),
        Mistake(
            "top_speed_in_the_mean",
            "That is for a mean that levels off at 212.7. Here $y$ is a relative rate: a share of the top speed.",
            lambda theta, sigma2, x, y: -((y - 212.7 * saturating(x, theta)) ** 2) / (2 * sigma2),
        ),
    ],
    alternatives=[
        run_height,
        lambda theta, sigma2, x, y: (y * x / (theta + x) - (x / (theta + x)) ** 2 / 2) / sigma2,
    ],
    why="With Normal errors, maximum likelihood is still least squares, however the mean bends.",
    hints=["Write the Normal density of $y$ with the enzyme's mean in its place, then take the logarithm."],
)


def pull(theta, sigma2, x, y, slopes, mu=saturating):
    """Score and information, if these were the slopes of the mean."""
    return np.sum(slopes * (y - mu(x, theta))) / sigma2, np.sum(slopes**2) / sigma2


def run_pull(theta, sigma2, x, y):
    """The score is linear in y, so its variance is the square of its change over one standard deviation."""
    score, moved = (derivative(lambda t, y=y + d: run_height(t, sigma2, x, y), theta) for d in (0, sigma2**0.5))
    return score, (moved - score) ** 2


def observed_information(theta, sigma2, x, y, mu, dmu):
    return -derivative(lambda t: pull(t, sigma2, x, y, dmu(x, t), mu)[0], theta)


def pull_mistakes(model):
    """The slips that both exercises invite. `model` turns an exercise's arguments into the general ones."""
    slips = [
        (
            "chain_rule_omitted",
            r"You differentiated with respect to the mean and stopped. The mean itself moves with $\theta$.",
            lambda t, v, x, y, mu, dmu: pull(t, v, x, y, np.ones_like(x), mu),
        ),
        (
            "differentiated_in_x",
            r"You used the slope of the curve in $x$. The score asks how the mean changes with $\theta$.",
            lambda t, v, x, y, mu, dmu: pull(t, v, x, y, derivative(lambda u: mu(u, t), x), mu),
        ),
        (
            "score_sign",
            "The score has the wrong sign. Count the minus signs that the chain rule brings out.",
            lambda t, v, x, y, mu, dmu: pull(t, v, x, y, -dmu(x, t), mu),
        ),
        (
            "variance_omitted",
            r"$\sigma^2$ has gone from both results. A noisier run should pull less, and tell us less.",
            lambda t, v, x, y, mu, dmu: pull(t, 1, x, y, dmu(x, t), mu),
        ),
        (
            "standard_deviation_for_variance",
            r"Both results are divided by $\sigma$. Which power of it is in the exponent of the Normal density?",
            lambda t, v, x, y, mu, dmu: pull(t, v**0.5, x, y, dmu(x, t), mu),
        ),
        (
            "mean_for_slope",
            r"Both results have the height of the curve where its rate of change with $\theta$ belongs.",
            lambda t, v, x, y, mu, dmu: pull(t, v, x, y, mu(x, t), mu),
        ),
        (
            "half_not_cancelled",
            "Your score is half of what it should be. What does differentiating a square bring down?",
            lambda *given: np.multiply(sample_pull(*given), [0.5, 1]),
        ),
    ]
    informations = [
        (
            "slope_not_squared",
            "In the information, a constant has come out of a variance unchanged. What should happen to it?",
            lambda t, v, x, y, mu, dmu: np.sum(dmu(x, t)) / v,
        ),
        (
            "size_of_slope_not_squared",
            "Your information holds the size of the slope. How does a constant factor come out of a variance?",
            lambda t, v, x, y, mu, dmu: np.sum(np.abs(dmu(x, t))) / v,
        ),
        (
            "negative_information",
            "Your information is negative, which a variance cannot be.",
            lambda t, v, x, y, mu, dmu: -np.sum(dmu(x, t) ** 2) / v,
        ),
        (
            "information_without_variance",
            r"Your information does not depend on the noise. Follow each $\sigma^2$ through the variance.",
            lambda t, v, x, y, mu, dmu: np.sum(dmu(x, t) ** 2),
        ),
        (
            "variance_of_y_omitted",
            r"Your information is divided by $\sigma^2$ once too often. Does it allow for the variance of $Y$ itself?",
            lambda t, v, x, y, mu, dmu: np.sum(dmu(x, t) ** 2) / v**2,
        ),
        (
            "observed_information",
            r"That is $-\ell''$, which still holds $y$. The Fisher information averages over the outcomes.",
            observed_information,
        ),
        (
            "squared_score",
            "Your information is the square of the observed score, which still holds $y$. Average over the outcomes.",
            lambda *given: sample_pull(*given)[0] ** 2,
        ),
        (
            "reciprocal_of_information",
            "Your information is upside down: it grows with the noise. A noisier run should tell us less.",
            lambda *given: 1 / sample_pull(*given)[1],
        ),
    ]
    slips += [(name, text, lambda *given, f=f: (sample_pull(*given)[0], f(*given))) for name, text, f in informations]
    return [Mistake(name, text, lambda *given, f=f: f(*model(*given))) for name, text, f in slips]


def sample_pull(theta, sigma2, x, y, mu, dmu):
    return pull(theta, sigma2, x, y, derivative(lambda t: mu(x, t), theta), mu)


enzyme_run_pull = Formula(
    symbols=ONE_RUN,
    parts=["score", "information"],
    reference=run_pull,
    mistakes=pull_mistakes(lambda *given: (*given, saturating, saturating_slope)),
    alternatives=[
        lambda theta, sigma2, x, y: (
            x * (x - y * (theta + x)) / (sigma2 * (theta + x) ** 3),
            x**2 / (sigma2 * (theta + x) ** 4),
        ),
        lambda theta, sigma2, x, y: [
            (-((y - x / (theta + x)) ** 2) / (2 * sigma2)).diff(theta),
            (x / (theta + x)).diff(theta) ** 2 / sigma2,
        ],
    ],
    why=r"A run is informative where the curve is sensitive to $\theta$, whatever its outcome turns out to be.",
    hints=[
        r"Use the chain rule: first the square, then the mean as a function of $\theta$.",
        r"Your score has the form $c\,(Y - \text{a constant})$. What is the variance of that?",
    ],
    points=2,
)

CURVES = ["saturating", "decay", "power", "proportional", "saturating", "power"]


def experiment(rng, case, noise):
    """A true value and a sample, with each kind of curve in turn."""
    curve = CURVES[case]
    theta = round(rng.uniform(1.3, 1.9) * [1, 0.4, 1, -2, 0.05, -0.5][case], 3)
    x = np.array([1, 2, 4]) if case == 0 else rng.uniform(0.3, 3, 3 + 3 * case) * (0.05 if case == 4 else 1)
    y = CATALOGUE[curve](x, theta) + rng.uniform(-noise, noise, len(x))
    return theta, dict(x=x, y=y.round(2), mu=named(curve), dmu=named(f"{curve}_slope"))


def pull_inputs(rng, case):
    theta, sample = experiment(rng, case, noise=0.3)
    return dict(theta=theta, sigma2=round(rng.uniform(0.05, 0.4), 2), **sample)


OBSERVED_SCORES = (
    "Your information comes from the scores that these runs happened to have. The Fisher information is a variance "
    "over all possible outcomes, so it holds no `y`."
)


def with_information(from_scores):
    """The right score, with an information made from the scores of the separate runs."""

    def results(theta, sigma2, x, y, mu, dmu):
        scores = dmu(x, theta) * (y - mu(x, theta)) / sigma2
        return scores.sum(), from_scores(scores)

    return results


curve_score_information = Function(
    inputs=pull_inputs,
    parts=["score", "information"],
    reference=sample_pull,
    mistakes=[
        *pull_mistakes(lambda *given: given),
        Mistake(
            "residuals_not_weighted",
            r"Your score counts every residual equally. Can a run pull on $\theta$ if its mean does not depend on it?",
            lambda t, v, x, y, mu, dmu: (np.sum(y - mu(x, t)) / v, sample_pull(t, v, x, y, mu, dmu)[1]),
        ),
        Mistake(
            "information_per_run",
            "That is the average information in a run. The whole sample holds more than one run does.",
            lambda t, v, x, y, mu, dmu: (sample_pull(t, v, x, y, mu, dmu)[0], np.mean(dmu(x, t) ** 2) / v),
        ),
        Mistake(
            "squared_the_sum",
            "In the information you added and then squared. For independent runs it is the variances that add.",
            lambda t, v, x, y, mu, dmu: (sample_pull(t, v, x, y, mu, dmu)[0], np.sum(dmu(x, t)) ** 2 / v),
        ),
        Mistake(
            "residuals_weighted_by_x",
            r"Your score weights each residual by $x$, which suits the line $\theta x$. How fast does this mean move "
            r"with $\theta$?",
            lambda t, v, x, y, mu, dmu: (pull(t, v, x, y, x, mu)[0], sample_pull(t, v, x, y, mu, dmu)[1]),
        ),
        Mistake(
            "both_averaged",
            "Those are averages over the runs. The log-likelihood of the whole sample is a sum.",
            lambda t, v, x, y, mu, dmu: sample_pull(t, v * len(x), x, y, mu, dmu),
        ),
        Mistake(
            "spread_of_observed_scores",
            OBSERVED_SCORES,
            with_information(lambda scores: len(scores) * np.var(scores)),
        ),
        Mistake("variance_of_observed_scores", OBSERVED_SCORES, with_information(np.var)),
        Mistake("squares_of_observed_scores", OBSERVED_SCORES, with_information(lambda scores: scores @ scores)),
    ],
    alternatives=[
        lambda t, v, x, y, mu, dmu: pull(t, v, x, y, (mu(x, t + 1e-6) - mu(x, t - 1e-6)) / 2e-6, mu),
        lambda t, v, x, y, mu, dmu: sum(np.array(pull(t, v, a, b, dmu(a, t), mu)) for a, b in zip(x, y, strict=True)),
    ],
    why="Two sums hold all that we need: one will find the estimate, and the other its standard error.",
    hints=[
        r"In your one-run formulas, find the piece that is $\mu$ and the piece that is $\mu'$.",
        "The runs are independent. What does that do to their log-likelihoods, and to the variances of their scores?",
    ],
)


def search_inputs(rng, case):
    theta, sample = experiment(rng, case, noise=0.1)
    # Start on the side where the likelihood is concave, so that Newton's method converges too.
    return dict(start=round((1.3 if case == 2 else 0.65) * theta, 3), **sample)


def root_of_score(start, x, y, mu, dmu):
    return optimize.brentq(lambda t: dmu(x, t) @ (y - mu(x, t)), 0.3 * start, 5 * start)


def scoring(start, x, y, mu, dmu, steps):
    for _ in range(steps):
        start = start + np.divide(*pull(start, 1, x, y, dmu(x, start), mu))
    return start


def scoring_while_rising(start, x, y, mu, dmu):
    moved = scoring(start, x, y, mu, dmu, steps=1)
    return moved if moved - start < 1e-8 else scoring_while_rising(moved, x, y, mu, dmu)


curve_estimate = Function(
    inputs=search_inputs,
    reference=root_of_score,
    rtol=1e-3,
    mistakes=[
        Mistake(
            "stopped_after_one_step",
            "That is where the first step lands, and the score is not yet zero there. Each step should begin where "
            "the last one ended, until the steps are tiny.",
            lambda *given: scoring(*given, steps=1),
        ),
        Mistake(
            "stopped_at_a_negative_step",
            "Your search stops at its first step to the left, however long. A negative step need not be a small one.",
            scoring_while_rising,
        ),
        Mistake(
            "slopes_frozen_at_the_start",
            r"You kept the slopes $\mu'$ from the starting value, and so solved another equation. They move too.",
            lambda start, x, y, mu, dmu: root_of_score(start, x, y, mu, lambda x, t: dmu(x, start)),
        ),
        Mistake(
            "residuals_sum_to_zero",
            "You made the plain sum of the residuals zero. The score does not count all the runs equally.",
            lambda start, x, y, mu, dmu: root_of_score(start, x, y, mu, lambda x, t: np.ones(len(x))),
        ),
        Mistake(
            "start_returned",
            "That is `start` itself. Does your search take a step, and do you return the place where it ends?",
            lambda start, x, y, mu, dmu: start,
        ),
        Mistake(
            "straight_line_estimate",
            "That is the slope of a line through the origin. The mean here is whatever curve `mu` gives.",
            lambda start, x, y, mu, dmu: x @ y / (x @ x),
        ),
        Mistake(
            "residuals_weighted_by_x",
            r"There the residuals, weighted by $x$, add up to zero. Those weights suit the line $\theta x$, but not "
            "every curve.",
            lambda start, x, y, mu, dmu: root_of_score(start, x, y, mu, lambda x, t: x),
        ),
        Mistake(
            "least_squares_for_estimate",
            r"That is the smallest sum of squares. The estimate is the value of $\theta$ that achieves it.",
            lambda start, x, y, mu, dmu: np.sum((y - mu(x, root_of_score(start, x, y, mu, dmu))) ** 2),
        ),
    ],
    alternatives=[
        lambda *given: scoring(*given, steps=20),
        lambda start, x, y, mu, dmu: optimize.curve_fit(mu, x, y, [start])[0],
        lambda start, x, y, mu, dmu: optimize.minimize(lambda t: np.sum((y - mu(x, t)) ** 2), start, tol=1e-8).x,
    ],
    why="Each step is a regression through the origin, of the residuals on the slopes.",
    hints=[
        r"One step adds the score over the information to $\theta$. What becomes of $\sigma^2$ in that ratio?",
        "Repeat in a loop, with both worked out afresh each time, until the **size** of the step is tiny.",
    ],
)

puromycin = data.puromycin()
ENZYME = puromycin.concentration, puromycin.rate / 212.7, saturating, saturating_slope
SIGMA = 10.4 / 212.7
HALF_SPEED = root_of_score(0.05, *ENZYME)
INFORMATION = sample_pull(HALF_SPEED, SIGMA**2, *ENZYME)[1]
T_STRETCH = special.stdtrit(11, 0.975) / multiplier(0.95)


def around_half_speed(error, level=0.95):
    return HALF_SPEED + np.array([-1, 1]) * multiplier(level) * error


half_speed_interval = Number(
    reference=lambda: around_half_speed(INFORMATION**-0.5),
    needs=["curve_score_information", "curve_estimate"],
    rtol=1.5e-3,
    mistakes=[
        Mistake(
            "variance_for_standard_error",
            "Your interval has almost no width, as when the margin is a multiple of the variance. A margin should be "
            "in the same units as the estimate.",
            lambda: around_half_speed(1 / INFORMATION),
        ),
        Mistake(
            "root_of_the_information",
            "Your interval grows with the information. More information should make it narrower.",
            lambda: around_half_speed(INFORMATION**0.5),
        ),
        Mistake(
            "standard_deviation_for_variance",
            "That is the interval for a noise variance of `noise_sd`, which is a standard deviation.",
            lambda: around_half_speed((INFORMATION * SIGMA) ** -0.5),
        ),
        Mistake(
            "extra_root_n",
            r"Your margin is too small by a factor of $\sqrt{n}$. The information of the whole sample has already "
            "counted the runs.",
            lambda: around_half_speed((12 * INFORMATION) ** -0.5),
        ),
        Mistake(
            "one_standard_error",
            "That reaches one standard error each way, which covers only about 68% of the time.",
            lambda: around_half_speed(INFORMATION**-0.5 / multiplier(0.95)),
        ),
        Mistake(
            "one_sided_quantile",
            "That interval leaves 5% in each tail, so it is a 90% interval.",
            lambda: around_half_speed(INFORMATION**-0.5, 0.9),
        ),
        Mistake(
            "observed_information",
            r"You used the curvature $-\ell''$. That is a fair method, but here we ask for the Fisher information.",
            lambda: around_half_speed(observed_information(HALF_SPEED, SIGMA**2, *ENZYME) ** -0.5),
        ),
        Mistake(
            "t_with_known_sigma",
            r"That margin has a t multiplier. Here $\sigma$ is taken as known.",
            lambda: around_half_speed(T_STRETCH * INFORMATION**-0.5),
        ),
        Mistake(
            "information_at_the_start",
            r"That width comes from the information at $\theta = 0.1$. It is wanted at the estimate.",
            lambda: around_half_speed(sample_pull(0.1, SIGMA**2, *ENZYME)[1] ** -0.5),
        ),
        Mistake(
            "noise_left_out",
            r"That is the interval for $\sigma = 1$. The information depends on the noise too.",
            lambda: around_half_speed(INFORMATION**-0.5 / SIGMA),
        ),
        Mistake(
            "noise_of_the_raw_rates",
            r"That is the interval for $\sigma = 10.4$, the noise of the raw rates. The curve is fitted to relative "
            "ones.",
            lambda: around_half_speed(212.7 * INFORMATION**-0.5),
        ),
        Mistake(
            "information_per_run",
            r"Your margin is too large by a factor of $\sqrt{n}$. The whole sample holds more information than one "
            "run.",
            lambda: around_half_speed((INFORMATION / 12) ** -0.5),
        ),
        Mistake(
            "mean_for_slope",
            r"That width comes from the heights of the curve. Information is about how the curve moves with $\theta$.",
            lambda: around_half_speed(SIGMA / np.linalg.norm(saturating(ENZYME[0], HALF_SPEED))),
        ),
        Mistake(
            "standard_deviation_and_extra_root_n",
            "That interval has two slips: `noise_sd` stands where a variance is wanted, and the margin is divided by "
            r"$\sqrt{n}$, though the information has already counted the runs.",
            lambda: around_half_speed((12 * INFORMATION * SIGMA) ** -0.5),
        ),
        Mistake(
            "standard_deviation_and_one_sided",
            "That interval has two slips: `noise_sd` stands where a variance is wanted, and the multiplier leaves 5% "
            "in each tail.",
            lambda: around_half_speed((INFORMATION * SIGMA) ** -0.5, 0.9),
        ),
        Mistake(
            "standard_deviation_and_t",
            "That interval has two slips: `noise_sd` stands where a variance is wanted, and the multiplier is a t "
            r"quantile, though $\sigma$ is taken as known.",
            lambda: around_half_speed(T_STRETCH * (INFORMATION * SIGMA) ** -0.5),
        ),
    ],
    why="That answers the first question, with an error bar for an estimator that has no formula.",
    hints=["Find the estimate, then the information there. Which standard deviation does the approximate law give?"],
)


def coverage_inputs(rng, case):
    """Much information at a low level, where a wrong multiplier shows; then little, where the tangent fails."""
    theta, n = round(rng.uniform(*[(2, 3), (0.05, 0.08), (4, 6)][case]), 3), [4, 6, 3][case]
    x = round(theta * [1.5, 0.05, 0.25][case], 4)
    sigma = round([0.05, 1.1, 0.5][case] * saturating(x, theta) * n**0.5, 3)
    return dict(theta=theta, sigma=sigma, x=x, n=n, level=[0.7, 0.95, 0.5][case], reps=4000)


def exact_coverage(theta, sigma, x, n, level):
    """The ratio t of the average to its mean is N(1, c²), and the interval covers when |t(t − 1)| ≤ zc."""
    c = sigma / np.sqrt(n) / saturating(x, theta)

    def chance_below(bound):
        reach = np.sqrt(max(0.25 + bound, 0))
        return special.ndtr((reach - 0.5) / c) - special.ndtr((-reach - 0.5) / c)

    return chance_below(multiplier(level) * c) - chance_below(-multiplier(level) * c)


def simulated(error=lambda se, se_at_truth, n: se, z=multiplier, target=lambda theta, estimates: theta):
    """A simulation, with any one of its ingredients replaced."""

    def coverage(theta, sigma, x, n, level, reps, rng):
        estimates = x / (saturating(x, theta) + sigma / n**0.5 * rng.standard_normal(reps)) - x
        se, se_at_truth = (sigma / np.abs(saturating_slope(x, t)) / n**0.5 for t in (estimates, theta))
        return np.mean(np.abs(estimates - target(theta, estimates)) <= z(level) * error(se, se_at_truth, n))

    return coverage


def coverage_by_loop(theta, sigma, x, n, level, reps, rng):
    z, hits = multiplier(level), 0
    for _ in range(reps):
        y_bar = sum(rng.normal(x / (theta + x), sigma, n)) / n
        hits += abs(x * (1 - y_bar) / y_bar - theta) < z * sigma * x / (y_bar**2 * n**0.5)
    return hits / reps


enzyme_wald_coverage = Simulation(
    inputs=coverage_inputs,
    reference=lambda theta, sigma, x, n, level, reps: share_of(reps, exact_coverage(theta, sigma, x, n, level)),
    mistakes=[
        Mistake(
            "information_at_the_truth",
            r"Your share is about what widths made from the true $\theta$ would give. Do yours use only the estimate?",
            simulated(error=lambda se, se_at_truth, n: se_at_truth),
        ),
        Mistake(
            "covered_the_estimate",
            "By your count, nearly all the intervals cover. Print a few of them beside the true value, with what "
            "your test says of each.",
            simulated(target=lambda theta, estimates: estimates),
        ),
        Mistake(
            "one_sided_quantile",
            "Your share is about what a one-sided quantile would give. Do your two tails share the chance of missing?",
            simulated(z=special.ndtri),
        ),
        Mistake(
            "level_ignored",
            "Your share is about what 95% intervals would give, whatever `level` is. Does your multiplier follow it?",
            simulated(z=lambda level: 1.96),
        ),
        Mistake(
            "information_of_one_run",
            r"Your intervals cover too often, about as they would if they were $\sqrt n$ times too wide.",
            simulated(error=lambda se, se_at_truth, n: se * n**0.5),
        ),
        Mistake(
            "variance_for_standard_error",
            "Your share is about what margins made from the variance would give. Do yours use a standard deviation?",
            simulated(error=lambda se, se_at_truth, n: se**2),
        ),
        Mistake(
            "never_covers",
            "By your count, hardly any intervals cover. Print a few of them beside the true value, with what your "
            "test says of each.",
            simulated(error=lambda se, se_at_truth, n: -se),
        ),
        Mistake(
            "share_of_misses",
            "That is about the share of the intervals that miss.",
            lambda *given: 1 - simulated()(*given),
        ),
        Mistake(
            "extra_root_n",
            r"Your share is about what a margin too small by $\sqrt{n}$ would give. Do the runs count just once in "
            "your information, and does each estimate average all $n$ of them?",
            simulated(error=lambda se, se_at_truth, n: se / n**0.5),
        ),
    ],
    alternatives=[simulated(), coverage_by_loop],
    why="A confidence level is a claim about repeated experiments, and you can now put such a claim to the test.",
    hints=[
        r"With one concentration, every run has the same $\mu'$. What must the fitted mean equal for a zero score?",
        "Draw a `(reps, n)` array and average each row. Each experiment has its own estimate **and** its own width.",
    ],
    points=3,
)

forecast_error_reasons = Reasons(
    offered="abcdef",
    steps=[
        Reason("e", "The error is $A - B$. Expanding its square and averaging term by term needs no model at all."),
        Reason("f", "When does the mean of a product factorise? Ask which outcomes $A$ and $B$ each depend on."),
        Reason("b", r"One factor must be exactly zero. A curved function of $\hat\theta$ is usually a little biased."),
        Reason("c", "$E[A^2]$ is now the variance of $Y_0$. Why should that be the number that we already know?"),
    ],
    why="The split is exact and needs no unbiasedness. It fails for an old run, which helped to choose its forecast.",
    hints=["$A$ involves only tomorrow's run and $B$ only the runs so far. Which of them surely has mean zero?"],
)


def forecast_inputs(rng, case):
    theta, sample = experiment(rng, case, noise=0)
    del sample["y"]
    x_new = round(rng.uniform(1.1, 1.5) * sample["x"].max(), 2)
    level = [0.95, 0.9, 0.99, 0.8, 0.95, 0.5][case]
    return dict(x_new=x_new, theta_hat=theta, sigma2=round(rng.uniform(0.02, 0.2), 2), **sample, level=level)


def forecast(variances, z=multiplier, centre=lambda mean, theta: mean):
    """Both intervals, from a rule that turns σ², the new slope and the information into their two variances."""

    def intervals(x_new, theta_hat, sigma2, x, mu, dmu, level):
        slope, slopes = (derivative(lambda t, at=at: mu(at, t), theta_hat) for at in (x_new, x))
        spreads = np.sqrt(variances(sigma2, slope, slopes @ slopes / sigma2))
        return centre(mu(x_new, theta_hat), theta_hat) + np.outer(z(level) * spreads, [-1, 1])

    return intervals


def with_noise(sigma2, estimation):
    return estimation, sigma2 + estimation


def both_variances(sigma2, slope, information):
    return with_noise(sigma2, slope**2 / information)


def forecast_by_leverage(x_new, theta_hat, sigma2, x, mu, dmu, level):
    h = dmu(x_new, theta_hat) ** 2 / sum(dmu(a, theta_hat) ** 2 for a in x)
    centre, z = mu(x_new, theta_hat), -special.ndtri((1 - level) / 2)
    return [(centre - z * s, centre + z * s) for s in ((sigma2 * h) ** 0.5, (sigma2 * (1 + h)) ** 0.5)]


curve_forecast = Function(
    inputs=forecast_inputs,
    parts=["interval for the mean", "interval for a new outcome"],
    reference=forecast(both_variances),
    mistakes=[
        Mistake(
            "noise_left_out",
            r"Your second interval is for the mean again. Even with $\theta$ known, a new run would miss the curve.",
            forecast(lambda v, slope, info: [slope**2 / info] * 2),
        ),
        Mistake(
            "estimation_left_out",
            "Your second interval treats the fitted curve as if it were the true one.",
            forecast(lambda v, slope, info: (slope**2 / info, v)),
        ),
        Mistake(
            "added_standard_deviations",
            "You added two standard deviations. Independent errors partly cancel, so something else adds.",
            forecast(lambda v, slope, info: (slope**2 / info, (v**0.5 + abs(slope) / info**0.5) ** 2)),
        ),
        Mistake(
            "delta_method_skipped",
            r"You used the variance of $\hat\theta$ itself. It has still to be carried through the curve.",
            forecast(lambda v, slope, info: with_noise(v, 1 / info)),
        ),
        Mistake(
            "slope_not_squared",
            "The slope at the new point multiplies an error. What does that do to the error's variance?",
            forecast(lambda v, slope, info: with_noise(v, slope / info)),
        ),
        Mistake(
            "negative_standard_error",
            "Where the slope is negative, your first interval runs backwards. A standard error has no sign.",
            lambda x_new, t, v, x, mu, dmu, level: [
                ends[::-1] if row == 0 and dmu(x_new, t) < 0 else ends
                for row, ends in enumerate(forecast_by_leverage(x_new, t, v, x, mu, dmu, level))
            ],
        ),
        Mistake(
            "centred_on_theta",
            r"Your intervals are centred on $\hat\theta$. They are meant for an outcome, not for the parameter.",
            forecast(both_variances, centre=lambda mean, theta: theta),
        ),
        Mistake(
            "one_sided_quantile",
            "Your multiplier leaves `1 - level` in each tail. The two tails must share it.",
            forecast(both_variances, z=special.ndtri),
        ),
        Mistake(
            "level_ignored",
            "Those are 95% intervals whatever `level` is.",
            forecast(both_variances, z=lambda level: 1.96),
        ),
        Mistake(
            "straight_line_slope",
            r"Your variance of $\hat\mu_0$ grows with $x_0^2$, as for the line $\theta x$. How fast does this curve "
            r"move with $\theta$ there?",
            lambda x_new, *rest: forecast(lambda v, slope, info: with_noise(v, x_new**2 / info))(x_new, *rest),
        ),
        Mistake(
            "information_at_the_new_point",
            "Your fitted mean is as uncertain as a single run at $x_0$. Which runs gave the information about "
            r"$\theta$?",
            forecast(lambda v, slope, info: with_noise(v, v)),
        ),
        Mistake(
            "information_without_variance",
            r"Your interval for the mean does not depend on $\sigma^2$. Noisier runs should make the estimate less "
            "certain.",
            forecast(lambda v, slope, info: with_noise(v, slope**2 / (info * v))),
        ),
        Mistake(
            "variance_counted_twice",
            r"Your variance of $\hat\mu_0$ has $\sigma^2$ in it twice. The information already allows for the noise.",
            forecast(lambda v, slope, info: with_noise(v, v * slope**2 / info)),
        ),
        Mistake(
            "variance_for_standard_error",
            "Your margins are multiples of variances. They should be in the same units as the outcome.",
            forecast(lambda *given: np.square(both_variances(*given))),
        ),
        Mistake(
            "multiplied_by_the_information",
            "Your intervals grow with the information. More information should make them narrower.",
            forecast(lambda v, slope, info: with_noise(v, slope**2 * info)),
        ),
    ],
    alternatives=[
        forecast_by_leverage,
        lambda x_new, t, v, x, mu, dmu, level: [
            stats.norm.interval(level, mu(x_new, t), np.hypot(noise, dmu(x_new, t) * (v / sum(dmu(x, t) ** 2)) ** 0.5))
            for noise in (0, v**0.5)
        ],
    ],
    why="These are the two intervals of lesson 08, with the slope of the curve standing in for the predictor.",
    hints=[
        r"Apply the delta method to $\mu(x_0 \mid \theta)$, as a function of $\theta$. What variance goes in?",
        "The information comes from the old concentrations, and the slope from the new one. Then bring in $A$.",
    ],
    points=3,
)

summits_explained = Written(
    rubric={
        "A zero score and the information are local; compares summits by plotting the likelihood or by many starts": 1,
        r"For $\theta x$, the second derivative is a negative constant, so there is one summit": 1,
        r"The score is then linear in $\theta$ and exactly Normal, so the tangent argument is exact": 1,
    },
    hints=[r"Put $\mu' = x$ into the formula for $-\ell''$. Which step of our argument was an approximation?"],
)


def error_at(x, theta, sigma, n):
    return sigma / np.abs(saturating_slope(x, theta)) / np.sqrt(n)


def least_error(theta, sigma, n):
    # A grid of symbols would take seconds to build, so insist on a number.
    return error_at(np.geomspace(0.1, 10, 2001), float(theta), sigma, n).min()


best_design_error = Formula(
    symbols=dict(theta=(1.5, 4.0), sigma=(0.05, 0.4), n=(3, 20)),
    reference=least_error,
    mistakes=[
        Mistake(
            "variance_for_standard_error",
            "That is the smallest variance. The question asks for a standard error.",
            lambda theta, sigma, n: least_error(theta, sigma, n) ** 2,
        ),
        Mistake(
            "information_for_standard_error",
            "That is the greatest information. One step is left.",
            lambda theta, sigma, n: least_error(theta, sigma, n) ** -2,
        ),
        Mistake(
            "best_single_run",
            "That is the best that one run can do, and you have $n$ of them.",
            lambda theta, sigma, n: least_error(theta, sigma, 1),
        ),
        Mistake(
            "divided_by_n",
            "Information grows in proportion to $n$, but a standard error does not fall that fast.",
            lambda theta, sigma, n: least_error(theta, sigma, n**2),
        ),
        Mistake(
            "root_of_the_information",
            "That is the square root of the greatest information. More information should make the error smaller.",
            lambda theta, sigma, n: 1 / least_error(theta, sigma, n),
        ),
        Mistake(
            "sigma_taken_as_variance",
            r"Your error grows like $\sqrt{\sigma}$. `sigma` is the standard deviation, and the information needs the "
            "variance.",
            lambda theta, sigma, n: least_error(theta, sigma**0.5, n),
        ),
        Mistake(
            "variance_outside_the_root",
            r"Your error grows like $\sigma^2$. Twice the noise should give twice the error.",
            lambda theta, sigma, n: least_error(theta, sigma**2, n),
        ),
        Mistake(
            "slope_not_squared",
            r"Your error grows like $\sqrt{\theta}$, but should have the units of $\theta$. To what power does the "
            "slope enter the information?",
            lambda theta, sigma, n: (least_error(theta, 1, 1) / n) ** 0.5 * sigma,
        ),
        Mistake(
            "free_of_theta",
            r"Your error does not depend on $\theta$, but should have its units. Does your information use the height "
            r"of the curve, or how fast it moves with $\theta$?",
            lambda theta, sigma, n: 2 * sigma / n**0.5,
        ),
    ],
    alternatives=[
        lambda theta, sigma, n: (n / (16 * theta**2 * sigma**2)) ** -0.5,
        lambda theta, sigma, n: sigma * (2 * theta) ** 2 / (theta * n**0.5),
    ],
    why="Measure where the curve is most sensitive to the parameter: here, at the half-speed concentration itself.",
    hints=[
        "The information is a sum with one term for each run, so each term can be made as large as possible by itself.",
        "One run's information tends to zero at both very low and very high $x$. Differentiate it in $x$, this once.",
    ],
    points=3,
)

curve_information_derivation = Derivation(
    symbols=dict(
        sigma=Fixed(positive=True),
        mu_i=Fixed(),
        s_i=Fixed(),
        Y_i=Random(mean="mu_i", variance="sigma^2", independent=True),
        eps_i=Defined("Y_i - mu_i"),
    ),
    start="Var(sum_i s_i (Y_i - mu_i) / sigma^2)",
    goal="sum_i s_i^2 / sigma^2",
    alternatives=[
        """
        Var(sum_i s_i (Y_i - mu_i) / sigma^2)
        = Var(sum_i s_i Y_i) / sigma^4
        = (sum_i sum_j s_i s_j Cov(Y_i, Y_j)) / sigma^4
        = (sum_i s_i^2 Var(Y_i)) / sigma^4
        = sum_i s_i^2 / sigma^2
        """,
        """
        Var(sum_i s_i (Y_i - mu_i) / sigma^2)
        = E[(sum_i s_i (Y_i - mu_i))^2] / sigma^4
        = sum_i s_i^2 E[(Y_i - mu_i)^2] / sigma^4
        = sum_i s_i^2 sigma^2 / sigma^4
        = sum_i s_i^2 / sigma^2
        """,
    ],
    false_chains=[
        """
        Var(sum_i s_i (Y_i - mu_i) / sigma^2)
        = sum_i s_i Var(Y_i) / sigma^2  # false
        """,
        """
        Var(sum_i s_i (Y_i - mu_i) / sigma^2)
        = Var(sum_i s_i Y_i) / sigma^4
        = (sum_i s_i)^2 sigma^2 / sigma^4  # false
        """,
    ],
    why="Independent runs add their informations, and each counts by the square of its slope.",
    hints=[
        "When is the variance of a sum the sum of the variances?",
        "In one term, only $Y_i$ is random. How does its multiplier come out of a variance?",
    ],
)

forecast_error_derivation = Derivation(
    symbols=dict(
        sigma=Fixed(positive=True),
        mu0=Fixed(),
        mu_hat=Random(),
        Y0=Random(mean="mu0", variance="sigma^2", independent=True),
        A=Defined("Y0 - mu0"),
        B=Defined("mu_hat - mu0"),
    ),
    start="E[(Y0 - mu_hat)^2]",
    goal="sigma^2 + E[B^2]",
    alternatives=[
        """
        E[(Y0 - mu_hat)^2]
        = Var(Y0 - mu_hat) + E[Y0 - mu_hat]^2
        = Var(Y0) + Var(mu_hat) + E[Y0 - mu_hat]^2
        = sigma^2 + Var(mu_hat) + (mu0 - E[mu_hat])^2
        = sigma^2 + E[B^2]
        """,
        """
        E[(Y0 - mu_hat)^2]
        = E[Y0^2] - 2 E[Y0 mu_hat] + E[mu_hat^2]
        = E[Y0^2] - 2 E[Y0] E[mu_hat] + E[mu_hat^2]
        = sigma^2 + mu0^2 - 2 mu0 E[mu_hat] + E[mu_hat^2]
        = sigma^2 + E[(mu_hat - mu0)^2]
        = sigma^2 + E[B^2]
        """,
    ],
    false_chains=[
        """
        E[(Y0 - mu_hat)^2]
        = Var(Y0 - mu_hat)  # false
        = sigma^2 + Var(mu_hat)
        """,
        """
        E[(Y0 - mu_hat)^2]
        = E[(A - B)^2]
        = E[A^2] - E[B^2]  # false
        """,
    ],
    why="The split is exact and needs no unbiasedness. It fails for an old run, which helped to choose its forecast.",
    hints=[
        "Write the error in terms of $A$ and $B$, and expand the square.",
        "$A$ involves only the new run, and $B$ only the old ones. Which of them surely has mean zero?",
    ],
)
