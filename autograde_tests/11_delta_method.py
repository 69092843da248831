"""Marking scheme for lesson 11."""

import numpy as np
from scipy import special, stats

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
    named,
    share_of,
)

SIDES = np.array([-1, 1])
Z95 = special.ndtri(0.975)


def slope_of(g, at):
    return (g(at + 1e-6) - g(at - 1e-6)) / 2e-6


AGE_UNIT = 3.086e19 / 3.156e16
AGE_SLOPE = slope_of(lambda theta: AGE_UNIT / theta, 424)

hubble_age_error = Number(
    reference=lambda: abs(AGE_SLOPE) * 42,
    mistakes=[
        Mistake(
            "negative_standard_error",
            "The age falls as the slope rises, but a standard error is a size. It cannot be negative.",
            lambda: AGE_SLOPE * 42,
        ),
        Mistake(
            "transformed_the_standard_error",
            "That is the age that a slope of 42 would give. Ask how far the age moves when the slope moves a little "
            "from 424.",
            lambda: AGE_UNIT / 42,
        ),
        Mistake(
            "height_for_slope",
            "That is 42 times the age, which is the height of the curve. It is the steepness that stretches a "
            "standard error, and its square that stretches a variance.",
            lambda: AGE_UNIT / 424 * 42,
        ),
        Mistake(
            "chord_for_tangent",
            "You followed the curve itself, one standard error upwards. Downwards would give another answer: "
            "use the tangent, which treats both sides alike.",
            lambda: AGE_UNIT / 424 - AGE_UNIT / (424 + 42),
        ),
        Mistake(
            "variance_for_standard_error",
            "That is the variance of the age. The question asks for its standard error.",
            lambda: (AGE_SLOPE * 42) ** 2,
        ),
        Mistake(
            "units_not_converted",
            "That is the standard error of $1/\\theta$ in Hubble's own units. Turn it into billions of years.",
            lambda: 42 / 424**2,
        ),
        Mistake(
            "error_in_seconds",
            "That is the standard error in seconds. Give it in billions of years.",
            lambda: abs(AGE_SLOPE) * 42 * 3.156e16,
        ),
        Mistake(
            "error_in_years",
            "That is the standard error in years. Give it in billions of years.",
            lambda: abs(AGE_SLOPE) * 42 * 1e9,
        ),
        Mistake(
            "relative_error",
            "That is the error as a share of the age. Give it in billions of years.",
            lambda: 42 / 424,
        ),
        Mistake(
            "age_for_its_error",
            "That is the age itself. The question asks for its standard error.",
            lambda: AGE_UNIT / 424,
        ),
        Mistake(
            "stopped_at_the_steepness",
            "That is how far the age moves for one unit of slope. The slope is uncertain by more than one unit.",
            lambda: abs(AGE_SLOPE),
        ),
        Mistake(
            "standard_error_taken_as_variance",
            "That is the answer if the slope's **variance** is 42. It is the standard error.",
            lambda: abs(AGE_SLOPE) * np.sqrt(42),
        ),
        Mistake(
            "variance_taken_as_standard_error",
            "That is the steepness times the slope's **variance**. Which measure of spread grows in proportion when a "
            "variable is stretched?",
            lambda: abs(AGE_SLOPE) * 42**2,
        ),
        Mistake(
            "steepness_not_squared",
            "That comes from a variance that is multiplied by the steepness itself. Stretching a variable by $b$ "
            "does more to its variance.",
            lambda: np.sqrt(abs(AGE_SLOPE)) * 42,
        ),
        Mistake(
            "chord_downwards",
            "That follows the curve itself, one standard error downwards. Use the tangent, which treats both sides "
            "alike.",
            lambda: AGE_UNIT / (424 - 42) - AGE_UNIT / 424,
        ),
        Mistake(
            "chord_across_both_sides",
            "That follows the curve itself, one standard error to each side. It is close, but the question asks for "
            "the tangent.",
            lambda: (AGE_UNIT / (424 - 42) - AGE_UNIT / (424 + 42)) / 2,
        ),
        Mistake(
            "margin_for_standard_error",
            "That is the margin of a 95% interval. The question asks for one standard error.",
            lambda: Z95 * abs(AGE_SLOPE) * 42,
        ),
        Mistake(
            "variance_converted_like_an_age",
            r"That is the variance of $1/\theta$, converted as if it were a time. Find the standard error before you "
            "change the units.",
            lambda: AGE_UNIT * (42 / 424**2) ** 2,
        ),
        Mistake(
            "negative_and_in_years",
            "A standard error cannot be negative. Yours is also in years, not billions of years.",
            lambda: AGE_SLOPE * 42 * 1e9,
        ),
        Mistake(
            "negative_and_not_converted",
            "A standard error cannot be negative. Yours is also in Hubble's own units, not billions of years.",
            lambda: -42 / 424**2,
        ),
        Mistake(
            "taken_as_variance_and_in_years",
            "That is the answer if the slope's variance is 42, but 42 is its standard error. It is also in years, "
            "not billions of years.",
            lambda: abs(AGE_SLOPE) * np.sqrt(42) * 1e9,
        ),
        Mistake(
            "transformed_and_in_years",
            "That is the age that a slope of 42 would give, in years. Ask how far the age moves when the slope moves"
            " a little from 424, and give it in billions of years.",
            lambda: AGE_UNIT / 42 * 1e9,
        ),
        Mistake(
            "height_and_negative",
            "That is minus 42 times the age. It is the steepness of the curve that stretches an error, not its "
            "height, and a standard error is never negative.",
            lambda: -AGE_UNIT / 424 * 42,
        ),
        Mistake(
            "height_and_in_years",
            "That is 42 times the age, in years. It is the steepness of the curve that stretches an error, and the "
            "answer is in billions of years.",
            lambda: AGE_UNIT / 424 * 42 * 1e9,
        ),
    ],
    why="A 10% error in the slope has become a 10% error in the age, with no new data and no simulation.",
    hints=[
        r"In billions of years the age is $c/\theta$. Find $c$. How far does the age move for each unit of slope?",
        "If $T$ has standard deviation $s$, what is the standard deviation of $a + bT$?",
    ],
)

delta_method_proof = Proof(
    steps={
        "c": Step(),
        "f": Step(),
        "h": Step(),
        "a": Step(after="fh", too_soon="Continuous mapping needs an input that converges and a continuous function."),
        "e": Step(after="ca", too_soon="Slutsky's theorem needs a product, with one factor that tends to a constant."),
        "b": Step(after="e", too_soon="It names the law of a limit in distribution that has not been found yet."),
        "d": Wrong(
            "expectation_through_a_curve",
            r"An expectation does not pass through a curve: $E[T^2]$ exceeds $(E\,T)^2$. Here it need not even exist.",
        ),
        "g": Wrong(
            "tangent_taken_as_exact",
            "A curve does not become its tangent at any $n$. The gap only becomes small beside the error itself.",
        ),
    },
    why="The chord's slope settles to a constant, and the Normal limit is only rescaled by it.",
    hints=[
        "Aim to write the quantity as a product of two factors, and find the limit of each.",
        "Before you can say where $r(T_n)$ goes, you need one fact about $T_n$ and one about $r$.",
    ],
)


def smooth_function_and_estimate(rng, case):
    g, g_prime, low, high = [
        ("square", "square_slope", 2.5, 4),
        ("reciprocal", "reciprocal_slope", 0.3, 0.7),
        ("log", "reciprocal", 1.5, 2.5),
        ("logit", "logit_slope", 0.15, 0.35),
        ("square", "square_slope", -3.5, -2.5),
        ("sin", "cos", 1.9, 2.5),
    ][case]
    return dict(
        g=named(g),
        g_prime=named(g_prime),
        estimate=round(rng.uniform(low, high), 2),
        sigma2=[4, 0.3, 2.5, 0.2, 9, 0.5][case],
        n=int(rng.integers(16, 50)),
        level=[0.95, 0.9, 0.99, 0.8, 0.95, 0.9][case],
    )


def around(centre, standard_error, level=0.95):
    return centre + SIDES * special.ndtri(0.5 + level / 2) * standard_error


def tangent_interval(g, g_prime, estimate, sigma2, n, level):
    return around(g(estimate), np.sqrt(slope_of(g, estimate) ** 2 * sigma2 / n), level)


delta_interval = Function(
    inputs=smooth_function_and_estimate,
    reference=tangent_interval,
    mistakes=[
        Mistake(
            "slope_not_squared",
            "The slope went into your variance unsquared. Stretching a variable by $b$ does more to its variance.",
            lambda g, dg, t, sigma2, n, level: around(g(t), np.sqrt(dg(t) * sigma2 / n), level),
        ),
        Mistake(
            "size_of_slope_not_squared",
            "Your variance is proportional to the size of the slope. That is how a standard deviation scales.",
            lambda g, dg, t, sigma2, n, level: around(g(t), np.sqrt(abs(dg(t)) * sigma2 / n), level),
        ),
        Mistake(
            "height_for_slope",
            "Your standard error uses the height of the curve. It is the steepness that stretches an error.",
            lambda g, dg, t, sigma2, n, level: around(g(t), abs(g(t)) * np.sqrt(sigma2 / n), level),
        ),
        Mistake(
            "slope_at_the_wrong_point",
            "You took the slope at `g(estimate)`. That is an output of $g$, and the tangent touches at an input.",
            lambda g, dg, t, sigma2, n, level: around(g(t), abs(dg(g(t))) * np.sqrt(sigma2 / n), level),
        ),
        Mistake(
            "sample_size_left_out",
            r"Your interval does not shrink with $n$. The theorem describes the error magnified by $\sqrt n$.",
            lambda g, dg, t, sigma2, n, level: tangent_interval(g, dg, t, sigma2, 1, level),
        ),
        Mistake(
            "sample_size_used_twice",
            "Your width shrinks like $1/n$. That is the rate of the variance, not of the standard error.",
            lambda g, dg, t, sigma2, n, level: tangent_interval(g, dg, t, sigma2, n**2, level),
        ),
        Mistake(
            "negative_standard_error",
            "Your ends change places when $g$ is decreasing. Can a standard error be negative?",
            lambda g, dg, t, sigma2, n, level: around(g(t), dg(t) * np.sqrt(sigma2 / n), level),
        ),
        Mistake(
            "centred_on_the_input",
            r"Your interval is centred on an estimate of $\theta$, not of $g(\theta)$.",
            lambda g, dg, t, sigma2, n, level: around(t, abs(dg(t)) * np.sqrt(sigma2 / n), level),
        ),
        Mistake(
            "variance_used_as_scale",
            "You used `sigma2` as a standard deviation. It is a variance.",
            lambda g, dg, t, sigma2, n, level: tangent_interval(g, dg, t, sigma2**2, n, level),
        ),
        Mistake(
            "one_tailed_quantile",
            "Your quantile leaves all of `1 - level` in one tail, and the interval can miss on either side.",
            lambda g, dg, t, sigma2, n, level: tangent_interval(g, dg, t, sigma2, n, 2 * level - 1),
        ),
        Mistake(
            "probability_for_quantile",
            "Your multiplier came from `cdf`, so it is a probability. You need the function that goes the other way.",
            lambda g, dg, t, sigma2, n, level: (
                g(t) + SIDES * special.ndtr(0.5 + level / 2) * abs(dg(t)) * np.sqrt(sigma2 / n)
            ),
        ),
        Mistake(
            "level_ignored",
            "That is always the 95% interval. The multiplier has to follow `level`.",
            lambda g, dg, t, sigma2, n, level: tangent_interval(g, dg, t, sigma2, n, 0.95),
        ),
        Mistake(
            "ends_put_through_the_curve",
            r"Those are the ends of the interval for $\theta$, put through $g$. The delta method follows the tangent,"
            " so its interval is symmetric.",
            lambda g, dg, t, sigma2, n, level: [g(end) for end in around(t, np.sqrt(sigma2 / n), level)],
        ),
        Mistake(
            "slope_left_out",
            r"Your width is that of the interval for $\theta$. How much does $g$ stretch an error?",
            lambda g, dg, t, sigma2, n, level: around(g(t), np.sqrt(sigma2 / n), level),
        ),
        Mistake(
            "variance_for_standard_error",
            "Your margin is a multiple of the **variance**. It should be in the same units as the estimate.",
            lambda g, dg, t, sigma2, n, level: around(g(t), dg(t) ** 2 * sigma2 / n, level),
        ),
        Mistake(
            "slope_squared_in_the_error",
            "Your standard error is proportional to the square of the slope. That is how a variance scales.",
            lambda g, dg, t, sigma2, n, level: around(g(t), dg(t) ** 2 * np.sqrt(sigma2 / n), level),
        ),
        Mistake(
            "root_n_in_the_variance",
            r"Your variance shrinks like $1/\sqrt n$. That is the rate of the standard error.",
            lambda g, dg, t, sigma2, n, level: tangent_interval(g, dg, t, sigma2, np.sqrt(n), level),
        ),
        Mistake(
            "multiplier_left_out",
            "That is one standard error to each side, whatever `level` may be.",
            lambda g, dg, t, sigma2, n, level: g(t) + SIDES * abs(dg(t)) * np.sqrt(sigma2 / n),
        ),
        Mistake(
            "student_quantile",
            "Your multiplier is a quantile of $t$. The theorem's limit is Normal.",
            lambda g, dg, t, sigma2, n, level: (
                g(t) + SIDES * special.stdtrit(n - 1, 0.5 + level / 2) * abs(dg(t)) * np.sqrt(sigma2 / n)
            ),
        ),
    ],
    alternatives=[
        lambda g, dg, t, sigma2, n, level: stats.norm.interval(level, g(t), np.sqrt(dg(t) ** 2 * sigma2 / n)),
        lambda g, dg, t, sigma2, n, level: sorted(
            g(t) + side * stats.norm.isf((1 - level) / 2) * dg(t) * (sigma2 / n) ** 0.5 for side in (-1, 1)
        ),
    ],
    why="One recipe now serves any smooth function of an approximately Normal estimate, unless its tangent is flat.",
    hints=[
        r"Undo the magnifying by $\sqrt n$ in the theorem. What approximate law does that leave for $g(T_n)$?",
        "If the middle of the Normal holds `level`, how much lies in each tail? How much lies below $z$?",
    ],
)


def carried(g, pi, n):
    return slope_of(g, pi) ** 2 * pi * (1 - pi) / n


def both_variances(pi, n):
    return np.array([carried(np.log, pi, n), carried(special.logit, pi, n)])


log_and_logit_variances = Formula(
    symbols=dict(pi=(0.1, 0.4), n=(5, 60)),
    parts=["log", "logit"],
    reference=both_variances,
    mistakes=[
        Mistake(
            "slope_not_squared",
            "You multiplied the variance by the slope. That is how a standard deviation scales.",
            lambda pi, n: ((1 - pi) / n, 1 / n),
        ),
        Mistake(
            "sample_size_left_out",
            r"Those belong to the errors magnified by $\sqrt n$. The estimates themselves settle down as $n$ grows.",
            lambda pi, n: both_variances(pi, 1),
        ),
        Mistake(
            "sample_size_used_twice",
            r"You divided by $n$ twice. If you start from the variance of $\hat\pi$, it is already there.",
            lambda pi, n: both_variances(pi, n**2),
        ),
        Mistake(
            "log_and_logit_confused",
            "Each variance belongs to the other scale. The log comes first.",
            lambda pi, n: both_variances(pi, n)[::-1],
        ),
        Mistake(
            "sign_in_the_logit_slope",
            r"Look again at the slope of $-\log(1 - \pi)$: the chain rule brings a second minus sign.",
            lambda pi, n: (carried(np.log, pi, n), carried(lambda t: np.log(t * (1 - t)), pi, n)),
        ),
        Mistake(
            "standard_errors_for_variances",
            "Those are standard deviations. The question asks for variances.",
            lambda pi, n: np.sqrt(both_variances(pi, n)),
        ),
        Mistake(
            "covariance_of_the_logs_ignored",
            r"Your second formula is the sum of the variances of $\log\hat\pi$ and $\log(1 - \hat\pi)$, but one falls "
            "whenever the other rises. Do you square the logit's slope as a whole, or term by term?",
            lambda pi, n: (carried(np.log, pi, n), carried(np.log, pi, n) + carried(np.log, 1 - pi, n)),
        ),
        Mistake(
            "variance_of_the_count",
            "Your variances grow with $n$, as that of the count does. Start from the variance of the proportion.",
            lambda pi, n: both_variances(pi, 1 / n),
        ),
        Mistake(
            "inner_slope_left_out",
            "Your second formula uses one over the odds as the slope of the logit. The chain rule also needs the "
            "slope of the odds.",
            lambda pi, n: (carried(np.log, pi, n), (1 - pi) ** 3 / (n * pi)),
        ),
        Mistake(
            "variance_of_the_odds",
            "Your second formula is the variance of the odds. It has still to be carried through the logarithm.",
            lambda pi, n: (carried(np.log, pi, n), carried(lambda t: t / (1 - t), pi, n)),
        ),
        Mistake(
            "slope_of_the_logistic",
            "Your second formula uses the slope of the logistic function. The logit goes the other way.",
            lambda pi, n: (carried(np.log, pi, n), (pi * (1 - pi)) ** 3 / n),
        ),
        Mistake(
            "variance_of_one_trial_left_out",
            "Those are the squared slopes over $n$, as if one trial had a variance of 1. What is its variance?",
            lambda pi, n: both_variances(pi, n) / (pi * (1 - pi)),
        ),
        Mistake(
            "height_for_slope",
            "Your variances use the height of each curve. It is the steepness that stretches an error.",
            lambda pi, n: np.array([np.log(pi), special.logit(pi)]) ** 2 * pi * (1 - pi) / n,
        ),
    ],
    alternatives=[
        lambda pi, n: (1 / (n * pi) - 1 / n, 1 / (n * pi) + 1 / (n * (1 - pi))),
        lambda pi, n: [slope**2 * pi * (1 - pi) / n for slope in (1 / pi, 1 / pi + 1 / (1 - pi))],
    ],
    why="The logit's variance is one over the expected successes plus one over the expected failures.",
    hints=[
        r"For each scale you need two things: the variance of $\hat\pi$, and the slope of the function at $\pi$.",
        r"Write the logit as $\log\pi - \log(1 - \pi)$ before you differentiate.",
    ],
    points=2,
)


def rare_and_common_events(rng, case):
    """One case where empty counts matter, one where the log and logit differ, one where the limit is near."""
    low, high, n = [(0.035, 0.05, 20), (0.8, 0.85, 8), (0.25, 0.4, 200)][case]
    return dict(pi=round(rng.uniform(low, high), 3), n=n, reps=4000)


def log_variance(pi, n):
    return (1 - pi) / (n * pi)


def covers(counts, pi, n, variance=log_variance):
    pi_hat = np.maximum(counts, 1) / n
    return (counts > 0) & (np.log(pi_hat / pi) ** 2 <= Z95**2 * variance(pi_hat, n))


def exact_log_coverage(pi, n, reps):
    counts = np.arange(n + 1)
    chances = special.binom(n, counts) * pi**counts * (1 - pi) ** (n - counts)
    # A count on the very edge may cover with 1.96 and miss with the exact quantile.
    rounded = covers(counts, pi, n, lambda pi_hat, n: (1.96 / Z95) ** 2 * log_variance(pi_hat, n))
    exact = covers(counts, pi, n)
    return share_of(reps, chances @ exact, slack=chances @ (rounded != exact))


def coverage_with(variance):
    return lambda pi, n, reps, rng: covers(rng.binomial(n, pi, reps), pi, n, variance).mean()


def coverage_without_zeros(pi, n, reps, rng):
    counts = rng.binomial(n, pi, reps)
    return covers(counts[counts > 0], pi, n).mean()


def coverage_by_loop(pi, n, reps, rng):
    hits = 0
    for _ in range(reps):
        if count := np.sum(rng.random(n) < pi):
            margin = 1.96 * np.sqrt(1 / count - 1 / n)
            hits += count / n * np.exp(-margin) <= pi <= count / n * np.exp(margin)
    return hits / reps


log_interval_coverage = Simulation(
    inputs=rare_and_common_events,
    reference=exact_log_coverage,
    mistakes=[
        Mistake(
            "dropped_the_empty_experiments",
            "Your share is about what you would get if the experiments with no success were ignored, or counted as "
            "hits. Does each of them count as a miss? Beware: a count of zero gives infinities, and `inf <= inf` is "
            "true.",
            coverage_without_zeros,
        ),
        Mistake(
            "hardly_ever_misses",
            "Your intervals cover too often. Print a few of them beside the true value, with what your test says of "
            "each.",
            lambda pi, n, reps, rng: np.mean(rng.binomial(n, pi, reps) > 0),
        ),
        Mistake(
            "variance_of_the_proportion",
            r"Your share is about what a width that suits $\hat\pi$ itself would give. Has yours been carried through"
            " the logarithm?",
            coverage_with(lambda pi_hat, n: pi_hat * (1 - pi_hat) / n),
        ),
        Mistake(
            "variance_for_standard_error",
            "Your share is about what 1.96 **variances** to each side would give. Have you taken the square root?",
            coverage_with(lambda pi_hat, n: log_variance(pi_hat, n) ** 2),
        ),
        Mistake(
            "true_probability_in_the_width",
            "Your share is about what a width made from `pi` would give. Does yours use only what an experimenter "
            "knows?",
            lambda pi, n, reps, rng: coverage_with(lambda *_: log_variance(pi, n))(pi, n, reps, rng),
        ),
        Mistake(
            "never_covers",
            "By your count, hardly any intervals cover. Print a few of them beside the true value, with what your "
            "test says of each.",
            lambda pi, n, reps, rng: np.mean(rng.binomial(n, pi, reps) < 0),
        ),
        Mistake(
            "misses_for_hits",
            "Your share is about that of the intervals that **miss**. Which ones are you counting?",
            lambda pi, n, reps, rng: 1 - covers(rng.binomial(n, pi, reps), pi, n).mean(),
        ),
        Mistake(
            "one_standard_error",
            "Your share is about what one standard error to each side would give. Is your multiplier the one for 95%?",
            coverage_with(lambda pi_hat, n: log_variance(pi_hat, n) / Z95**2),
        ),
    ],
    alternatives=[coverage_with(log_variance), coverage_by_loop],
    why="An approximate 95% is a claim that you can test, and now you have the means.",
    hints=[
        r"An experimenter does not know $\pi$. What must stand in for it in the variance that you have just found?",
        "`counts[counts > 0]` keeps the experiments that give an interval. Count the hits. What do you divide by?",
    ],
)

log_proportion_variance_meaning = Choice(
    options={
        "a": Wrong(
            "approximate_variance_called_exact",
            "An exact variance went in, but it was carried by the tangent, and the logarithm is not its tangent.",
        ),
        "b": Wrong(
            "limit_of_laws_taken_for_limit_of_variances",
            r"A limit in distribution says nothing of moments. List the values that $\log\hat\pi$ can take.",
        ),
        "c": Wrong(
            "rare_event_taken_to_spoil_the_limit",
            "A limit in distribution ignores any event whose probability tends to zero. Does this one's?",
        ),
        "d": Right(
            r"With probability $0.7^n$ the count is zero and the log is $-\infty$. That ruins every moment, "
            "but it is too rare to affect the limit. So $v_n$ is the variance of the approximating Normal law."
        ),
    },
    why="The delta method approximates probabilities, which is all that an interval needs.",
    hints=["Think of the smallest possible count. What does it do to an expectation, and what to a probability?"],
)

normal_limit_cases = Choice(
    many=True,
    options={
        "a": Wrong(
            "first_order_at_a_flat_point", r"Here $g(\pi)$ is not zero, but that is not the condition. Sketch $g$."
        ),
        "b": Right(r"The value $g(\pi)$ is zero, which does no harm. The slope is 4."),
        "c": Wrong("no_tangent_at_a_corner", "A corner has no tangent. Could this error ever be negative?"),
        "d": Wrong(
            "increasing_taken_for_sloping", "This function is increasing, but work out its slope at that point."
        ),
        "e": Right("The slope there is $1/2$. A flat point elsewhere on the curve does not affect the limit."),
    },
    why="All that matters is the slope at the true value: it must exist, and not be zero.",
    hints=[r"Find $g'(\pi)$ in each case, if there is one. Does the theorem ask anything of $g(\pi)$?"],
)


def scaled_square(multiple):
    """The mean and variance of a multiple of a squared standard Normal, whose fourth moment is 3."""
    return multiple, 3 * multiple**2 - multiple**2


flat_tangent_moments = Formula(
    symbols=dict(c=(-5.0, -2.5), sigma2=(1.5, 4.0), n=(3, 12)),
    parts=["mean", "variance"],
    reference=lambda c, sigma2, n: scaled_square(c / 2 * sigma2 / n),
    mistakes=[
        Mistake(
            "first_order_at_a_flat_point",
            "That is what the flat tangent says. The estimate still varies, and the curvature says by how much.",
            lambda c, sigma2, n: (0, 0),
        ),
        Mistake(
            "lost_taylors_half",
            "Look again at the limit of $q$: it is not the second derivative itself.",
            lambda c, sigma2, n: scaled_square(c * sigma2 / n),
        ),
        Mistake(
            "left_magnified",
            "Those belong to the limit, in which the error is magnified by $n$. Undo that.",
            lambda c, sigma2, n: scaled_square(c / 2 * sigma2),
        ),
        Mistake(
            "squared_without_standardising",
            r"Only a **standard** Normal has a $\chi^2_1$ square. Where has $\sigma^2$ gone?",
            lambda c, sigma2, n: scaled_square(c / 2 / n),
        ),
        Mistake(
            "multiple_not_squared",
            "Your variance is negative when $c$ is. What does multiplying a variable by a constant do to its variance?",
            lambda c, sigma2, n: (c / 2 * sigma2 / n, c * sigma2 / n),
        ),
        Mistake(
            "chi_squared_variance_taken_as_one",
            r"Your variance treats $\chi^2_1$ as if its own variance were 1.",
            lambda c, sigma2, n: (c / 2 * sigma2 / n, (c / 2 * sigma2 / n) ** 2),
        ),
        Mistake(
            "variance_divided_by_n_once",
            "Your variance shrinks like $1/n$. What does dividing a variable by $n$ do to its variance?",
            lambda c, sigma2, n: (c / 2 * sigma2 / n, (c * sigma2) ** 2 / (2 * n)),
        ),
        Mistake(
            "mean_taken_as_zero",
            "Your mean is zero. At a flat point the error is a multiple of a square: can it fall on both sides of "
            "zero?",
            lambda c, sigma2, n: (0, (c * sigma2 / n) ** 2 / 2),
        ),
        Mistake(
            "sigma2_not_squared",
            r"Your variance is proportional to $\sigma^2$. That is part of the multiple of $\chi^2_1$, and the whole "
            "multiple is squared.",
            lambda c, sigma2, n: (c / 2 * sigma2 / n, (c / n) ** 2 * sigma2 / 2),
        ),
        Mistake(
            "variance_twice_too_large",
            "Your variance is twice what it should be. Is all of the multiple squared, its half included, and what "
            r"is the variance of $\chi^2_1$?",
            lambda c, sigma2, n: (c / 2 * sigma2 / n, (c * sigma2 / n) ** 2),
        ),
        Mistake(
            "fourth_moment_for_variance",
            "Your second formula is the mean of the squared error. A variance is measured about the mean.",
            lambda c, sigma2, n: (c / 2 * sigma2 / n, 3 * (c / 2 * sigma2 / n) ** 2),
        ),
        Mistake(
            "sigma2_taken_as_sigma",
            r"Your mean is proportional to the square of `sigma2`, which is already $\sigma^2$.",
            lambda c, sigma2, n: scaled_square(c / 2 * sigma2**2 / n),
        ),
        Mistake(
            "sigma_not_squared",
            r"Your mean is proportional to $\sigma$. When $\sigma Z$ is squared, what happens to $\sigma$?",
            lambda c, sigma2, n: scaled_square(c / 2 * np.sqrt(sigma2) / n),
        ),
        Mistake(
            "first_order_rate",
            r"Your mean shrinks like $1/\sqrt n$. By how much is the error magnified at a flat point?",
            lambda c, sigma2, n: scaled_square(c / 2 * sigma2 / np.sqrt(n)),
        ),
    ],
    alternatives=[
        lambda c, sigma2, n: (c * sigma2 / (2 * n), c**2 * sigma2**2 / (2 * n**2)),
        lambda c, sigma2, n: [0.5 * c * sigma2 / n, 0.5 * (c * sigma2 / n) ** 2],
    ],
    why="At a flat point the bias is of the same order as the spread, so no symmetric interval will do.",
    hints=[
        r"Multiply Taylor's identity by $n$, and gather $n(T_n - \theta)^2$ into the square of something you know.",
        r"Write that something's limit as $\sigma$ times a standard Normal. You will have a constant times $\chi^2_1$.",
    ],
    points=2,
)


def covariance(rng, p):
    """Strongly correlated estimates, so that the diagonal alone cannot pass."""
    loadings = rng.uniform(0.25, 0.5, p) * (-1) ** np.arange(p)
    return np.round(np.outer(loadings, loadings) + np.diag(rng.uniform(0.04, 0.1, p)), 2)


def fit_and_new_row(rng, case):
    p = [2, 2, 3, 4, 2, 5][case]
    x_new = np.append(1, np.round(rng.uniform(1.5, 2.5, p - 1) * (-1) ** (case // 2), 1))
    return dict(x_new=x_new, theta_hat=np.round(rng.uniform(-0.7, 0.7, p), 1), cov=covariance(rng, p))


def spread(direction, cov):
    return np.linalg.norm(direction @ np.linalg.cholesky(cov))


def logistic_slope(eta):
    return special.expit(eta) * special.expit(-eta)


fitted_probability_interval = Function(
    inputs=fit_and_new_row,
    reference=lambda x, theta, cov: special.expit(around(x @ theta, spread(x, cov))),
    mistakes=[
        Mistake(
            "ignored_the_covariances",
            "You used only the diagonal of `cov`. The coefficients' errors are correlated, and may cancel or add.",
            lambda x, theta, cov: special.expit(around(x @ theta, np.sqrt(x**2 @ np.diag(cov)))),
        ),
        Mistake(
            "left_on_the_log_odds_scale",
            "That is the interval for the log-odds. It has still to become one for the probability.",
            lambda x, theta, cov: around(x @ theta, spread(x, cov)),
        ),
        Mistake(
            "direct_interval",
            "That is the direct interval again, which makes its Normal approximation on the probability scale.",
            lambda x, theta, cov: around(special.expit(x @ theta), logistic_slope(x @ theta) * spread(x, cov)),
        ),
        Mistake(
            "transformed_the_standard_error",
            "You put the standard error through the curve. It is a distance, and the curve acts on positions.",
            lambda x, theta, cov: around(special.expit(x @ theta), special.expit(spread(x, cov))),
        ),
        Mistake(
            "transformed_the_margin",
            "You put the margin through the curve. It is a distance, and the curve acts on positions.",
            lambda x, theta, cov: special.expit(x @ theta) + SIDES * special.expit(Z95 * spread(x, cov)),
        ),
        Mistake(
            "margin_on_the_wrong_scale",
            "Your centre is a probability, but your margin is in log-odds. Find both ends on one scale first.",
            lambda x, theta, cov: around(special.expit(x @ theta), spread(x, cov)),
        ),
        Mistake(
            "added_standard_errors",
            "Your margin adds up the coefficients' own margins. The spread of a sum comes from the variances and the"
            " covariances.",
            lambda x, theta, cov: special.expit(around(x @ theta, x @ np.sqrt(np.diag(cov)))),
        ),
        Mistake(
            "odds_for_probability",
            "That is an interval for the odds. One more step turns odds into a probability.",
            lambda x, theta, cov: np.exp(around(x @ theta, spread(x, cov))),
        ),
        Mistake(
            "variance_for_standard_error",
            "You went 1.96 **variances** to each side of the log-odds.",
            lambda x, theta, cov: special.expit(around(x @ theta, x @ cov @ x)),
        ),
        Mistake(
            "probability_error_on_log_odds",
            "Your centre is in log-odds, but your standard error is that of the probability. What is the gradient of"
            " the log-odds themselves?",
            lambda x, theta, cov: special.expit(around(x @ theta, logistic_slope(x @ theta) * spread(x, cov))),
        ),
        Mistake(
            "one_tailed_quantile",
            "That is the 90% interval, which leaves 5% in each tail.",
            lambda x, theta, cov: special.expit(around(x @ theta, spread(x, cov), 0.9)),
        ),
        Mistake(
            "multiplier_left_out",
            "That goes one standard error to each side of the log-odds, which covers only about 68%.",
            lambda x, theta, cov: special.expit(x @ theta + SIDES * spread(x, cov)),
        ),
        Mistake(
            "probability_of_the_opposite",
            "Those are the ends for the probability of a 0. Check the sign in the exponent.",
            lambda x, theta, cov: special.expit(-around(x @ theta, spread(x, cov))),
        ),
        Mistake(
            "covariances_counted_once",
            "Your variance counts each covariance once. Each pair of coefficients appears twice in the variance of a"
            " sum.",
            lambda x, theta, cov: special.expit(around(x @ theta, np.sqrt(x @ np.triu(cov) @ x))),
        ),
        Mistake(
            "coefficients_for_gradient",
            "Your standard error uses `theta_hat` as the gradient. How fast do the log-odds change with each "
            "coefficient?",
            lambda x, theta, cov: special.expit(around(x @ theta, spread(theta, cov))),
        ),
        Mistake(
            "covariance_inverted",
            "Your standard error uses the inverse of `cov`. That argument is already the covariance matrix.",
            lambda x, theta, cov: special.expit(around(x @ theta, spread(x, np.linalg.inv(cov)))),
        ),
    ],
    alternatives=[
        lambda x, theta, cov: 1 / (1 + np.exp(-np.array(stats.norm.interval(0.95, x @ theta, (x @ cov @ x) ** 0.5)))),
        lambda x, theta, cov: [
            stats.logistic.cdf(np.sum(x * theta) + z * np.sqrt(np.sum(np.outer(x, x) * cov))) for z in (-1.96, 1.96)
        ],
    ],
    why="Its ends are values of the logistic function, so it can never leave the range of a probability.",
    hints=[
        r"The log-odds are a linear function of $\hat\theta$. What is that function's gradient?",
        "Find both ends for the log-odds first. Which increasing function takes log-odds to a probability?",
    ],
)

cold_launch_report = Written(
    rubric={
        "The direct interval uses the tangent at the estimate, where the logistic curve is nearly flat": 1,
        "The log-odds are uncertain enough to reach the steep part, so prefers the interval built on that scale": 1,
        "Names a doubt that both leave out, such as extrapolating the model or Normality with 23 flights": 1,
    },
    hints=["At 31 °F, compare the tangent with the curve over the whole interval for the log-odds."],
)


def risk_and_fit(rng, case):
    theta_hat = np.round([rng.uniform(3, 6), (-1) ** (case + 1) * rng.uniform(1.3, 2.5)], 1)
    return dict(risk=[0.2, 0.9, 0.5, 0.05, 0.7, 0.35][case], theta_hat=theta_hat, cov=covariance(rng, 2))


def crossing(risk, theta):
    return (np.log(risk / (1 - risk)) - theta[0]) / theta[1]


def crossing_gradient(risk, theta):
    return np.array([slope_of(lambda h, axis=axis: crossing(risk, theta + h * axis), 0) for axis in np.eye(2)])


def crossing_with_error(risk, theta, cov):
    return crossing(risk, theta), spread(crossing_gradient(risk, theta), cov)


risk_threshold = Function(
    inputs=risk_and_fit,
    parts=["estimate", "standard error"],
    reference=crossing_with_error,
    mistakes=[
        Mistake(
            "ignored_the_covariances",
            "You used only the diagonal of `cov`. The two estimates err together, which matters in a ratio.",
            lambda risk, theta, cov: crossing_with_error(risk, theta, np.diag(np.diag(cov))),
        ),
        Mistake(
            "sign_in_the_gradient",
            "The covariance pulls your standard error the wrong way. Check the sign of each partial derivative, and "
            "of the term that joins them.",
            lambda risk, theta, cov: (crossing(risk, theta), spread(SIDES * crossing_gradient(risk, theta), cov)),
        ),
        Mistake(
            "variance_for_standard_error",
            "Your second number is a variance. The question asks for the standard error.",
            lambda risk, theta, cov: (crossing(risk, theta), crossing_with_error(risk, theta, cov)[1] ** 2),
        ),
        Mistake(
            "negative_standard_error",
            "Your standard error takes the sign of the slope. It is a size, whichever way the curve runs.",
            lambda risk, theta, cov: np.multiply(crossing_with_error(risk, theta, cov), [1, np.sign(theta[1])]),
        ),
        Mistake(
            "error_of_the_log_odds",
            "That is the standard error of the log-odds at your $x$. It is not yet in the units of $x$.",
            lambda risk, theta, cov: (x := crossing(risk, theta), spread(np.array([1, x]), cov)),
        ),
        Mistake(
            "gradient_for_even_odds",
            r"Your gradient is that of $-\theta_0/\theta_1$. The derivative in $\theta_1$ depends on `risk` too.",
            lambda risk, theta, cov: (crossing(risk, theta), crossing_with_error(0.5, theta, cov)[1]),
        ),
        Mistake(
            "risk_used_as_log_odds",
            r"You set $\theta_0 + \theta_1 x$ equal to `risk`. One is a log-odds, and the other a probability.",
            lambda risk, theta, cov: crossing_with_error(special.expit(risk), theta, cov),
        ),
        Mistake(
            "even_odds_only",
            "That is where the probability is one half, whatever `risk` may be.",
            lambda risk, theta, cov: crossing_with_error(0.5, theta, cov),
        ),
        Mistake(
            "covariance_counted_once",
            "Your variance counts the covariance once. It appears twice in the variance of a sum.",
            lambda risk, theta, cov: crossing_with_error(risk, theta, (cov + np.diag(np.diag(cov))) / 2),
        ),
        Mistake(
            "slope_treated_as_known",
            "Your standard error allows only for the error in the intercept. The slope is estimated too.",
            lambda risk, theta, cov: (crossing(risk, theta), np.sqrt(cov[0, 0]) / abs(theta[1])),
        ),
        Mistake(
            "gradient_in_reverse_order",
            "Each of your partial derivatives is paired with the other coefficient's variance. In `cov` the "
            "intercept comes first.",
            lambda risk, theta, cov: crossing_with_error(risk, theta, cov[::-1, ::-1]),
        ),
        Mistake(
            "slope_not_squared_in_gradient",
            r"That standard error comes from a derivative in $\theta_1$ with an extra factor of $\theta_1$. What is "
            r"the derivative of $1/\theta_1$?",
            lambda risk, theta, cov: (
                crossing(risk, theta),
                spread(crossing_gradient(risk, theta) * [1, theta[1]], cov),
            ),
        ),
        Mistake(
            "log_for_logit",
            "Your estimate is the $x$ at which the **odds** equal `risk`. But `risk` is a probability.",
            lambda risk, theta, cov: crossing_with_error(risk / (1 + risk), theta, cov),
        ),
        Mistake(
            "risk_of_the_opposite",
            "Your estimate is the $x$ at which the probability is `1 - risk`. Which way up are the odds?",
            lambda risk, theta, cov: crossing_with_error(1 - risk, theta, cov),
        ),
    ],
    alternatives=[
        lambda risk, theta, cov: (x := crossing(risk, theta), np.sqrt([1, x] @ cov @ [1, x]) / abs(theta[1])),
        lambda risk, theta, cov: [
            x := (special.logit(risk) - theta[0]) / theta[1],
            ((cov[0, 0] + 2 * x * cov[0, 1] + x**2 * cov[1, 1]) / theta[1] ** 2) ** 0.5,
        ],
    ],
    why="The error in the log-odds, divided by the steepness of the line, becomes an error in $x$.",
    hints=[
        r"Solve the model for $x$. That expression, as a function of $\theta_0$ and $\theta_1$, is your $g$.",
        "Differentiate it with respect to each coefficient in turn, and put the two results in an array.",
    ],
    points=3,
)

root_variance_derivation = Derivation(
    symbols={
        "theta": Fixed(positive=True),
        "n": Fixed(positive=True),
        "T": Random(mean="theta", variance="theta / n"),
        "t": Fixed(positive=True),
        "g(t)": Defined("sqrt(t)"),
    },
    start="Var(g(theta) + g'(theta) (T - theta))",
    ending_in=["n"],
    alternatives=[
        """
        Var(g(theta) + g'(theta) (T - theta))
        = Var(sqrt(theta) + (T - theta) / (2 sqrt(theta)))
        = Var(T) / (4 theta)
        = 1 / (4 n)
        """,
        """
        Var(g(theta) + g'(theta) (T - theta))
        = E[(g'(theta) (T - theta))^2]
        = E[(T - theta)^2] / (4 theta)
        = (theta / n) / (4 theta)
        = 1 / (4 n)
        """,
    ],
    false_chains=[
        """
        Var(g(theta) + g'(theta) (T - theta))
        = g'(theta) Var(T)  # false
        """,
        """
        Var(g(theta) + g'(theta) (T - theta))
        = g'(theta)^2 Var(T)
        = Var(T) / (2 theta)  # false
        = 1 / (2 n)
        """,
    ],
    why="The curve flattens just as fast as the noise grows. Such a function is said to stabilise the variance.",
    hints=[
        "Only $T$ is random. What does a variance do with an added constant, and with a constant factor?",
        r"Put in the variance of $T$, and the slope of the square root at $\theta$.",
    ],
)
