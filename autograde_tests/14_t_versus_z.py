"""Marking scheme for lesson 14."""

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
    Proof,
    Random,
    Right,
    Simulation,
    Step,
    Written,
    Wrong,
    share_of,
)

SIDES = np.array([-1, 1])
LEVELS = [0.95, 0.9, 0.99, 0.8, 0.95, 0.9]
ONE_TAIL = "Your quantile leaves all of `1 - level` in one tail, and the interval can miss on either side."
ENDS_REVERSED = "Your ends are the wrong way round. Is your multiplier a quantile from the lower tail?"
LEVEL_IGNORED = "That is always the 95% interval. The multiplier has to follow `level`."
LEVEL_AS_ALPHA = "That interval covers with chance `1 - level`. `level` is the chance of covering, not of missing."
CDF_FOR_QUANTILE = "You used `cdf`, which turns a value into a probability. You need to go the other way."
TAILS_HALVED_TWICE = "Your interval misses half as often as it should. Has `1 - level` been shared out twice?"
NO_ROOT_N = "That margin suits one observation. The mean of $n$ of them varies less."
N_FOR_ROOT_N = "Your margin shrinks like $1/n$. That is the rate of the mean's variance, not of its standard error."


def z_for(level):
    return -special.ndtri((1 - level) / 2)


def t_for(level, df):
    return -special.stdtrit(df, (1 - level) / 2)


def around_mean(y, margin):
    return np.mean(y) + SIDES * margin


def small_sample(rng, case):
    """Few values, so that the divisor and the degrees of freedom show."""
    if case == 0:
        return np.array([2.0, 5, 9, 14]) + rng.integers(0, 3, 4)
    scale = [1, 30, 0.05, 1, 4][case % 5]
    return scale * rng.normal((-1) ** case, 1, [4, 3, 6, 2, 12, 40][case])


def sample_with_sigma(rng, case):
    return dict(y=small_sample(rng, case), sigma=[3, 25, 0.06, 1.7, 5, 0.6][case], level=LEVELS[case])


def z_interval(y, sigma, level):
    return around_mean(y, z_for(level) * np.sqrt(sigma**2 / len(y)))


known_sigma_interval = Function(
    inputs=sample_with_sigma,
    reference=z_interval,
    mistakes=[
        Mistake("one_tailed_quantile", ONE_TAIL, lambda y, sigma, level: z_interval(y, sigma, 2 * level - 1)),
        Mistake("ends_reversed", ENDS_REVERSED, lambda y, sigma, level: z_interval(y, sigma, level)[::-1]),
        Mistake("level_ignored", LEVEL_IGNORED, lambda y, sigma, level: z_interval(y, sigma, 0.95)),
        Mistake("level_taken_as_alpha", LEVEL_AS_ALPHA, lambda y, sigma, level: z_interval(y, sigma, 1 - level)),
        Mistake(
            "cdf_for_quantile",
            CDF_FOR_QUANTILE,
            lambda y, sigma, level: around_mean(y, special.ndtr((1 + level) / 2) * sigma / len(y) ** 0.5),
        ),
        Mistake("no_root_n", NO_ROOT_N, lambda y, sigma, level: around_mean(y, z_for(level) * sigma)),
        Mistake("n_for_root_n", N_FOR_ROOT_N, lambda y, sigma, level: around_mean(y, z_for(level) * sigma / len(y))),
        Mistake(
            "t_with_known_sigma",
            r"You used a t quantile. With $\sigma$ known, the pivot is exactly Normal however small the sample.",
            lambda y, sigma, level: around_mean(y, t_for(level, len(y) - 1) * sigma / len(y) ** 0.5),
        ),
        Mistake(
            "estimated_a_known_sigma",
            "You estimated the spread from `y`. Here it is known, and is given to you.",
            lambda y, sigma, level: z_interval(y, y.std(ddof=1), level),
        ),
        Mistake(
            "sigma_taken_as_variance",
            "You took `sigma` as a variance. It is the standard deviation.",
            lambda y, sigma, level: z_interval(y, sigma**0.5, level),
        ),
        Mistake(
            "root_of_n_minus_one",
            r"Your margin is divided by $\sqrt{n - 1}$. Nothing is estimated but the mean, which averages all $n$ "
            "values.",
            lambda y, sigma, level: z_interval(y, sigma * np.sqrt(len(y) / (len(y) - 1)), level),
        ),
        Mistake(
            "variance_outside_the_root",
            r"Your margin grows like $\sigma^2$. It should be in the same units as the data.",
            lambda y, sigma, level: z_interval(y, sigma**2, level),
        ),
        Mistake(
            "variance_for_standard_error",
            "Your margin is a multiple of the mean's variance, not of its standard error.",
            lambda y, sigma, level: around_mean(y, z_for(level) * sigma**2 / len(y)),
        ),
        Mistake(
            "tails_halved_twice",
            TAILS_HALVED_TWICE,
            lambda y, sigma, level: z_interval(y, sigma, (1 + level) / 2),
        ),
        Mistake(
            "estimated_sigma_divided_by_n",
            "Your margin comes from the spread of `y`. Here the standard deviation is known, and is given to you.",
            lambda y, sigma, level: z_interval(y, y.std(), level),
        ),
    ],
    alternatives=[
        lambda y, sigma, level: stats.norm.interval(level, y.mean(), sigma / len(y) ** 0.5),
        lambda y, sigma, level: y.mean() + SIDES * stats.norm.isf((1 - level) / 2) * sigma / np.sqrt(y.size),
    ],
    why="Only the centre of this interval is random. Its width is known before you see any data.",
    hints=[
        r"Find $z$ with $P(-z \le Z \le z)$ equal to `level`. How much probability lies below that $z$?",
        r"Write out $Z$ in those two inequalities, and solve each of them for $\mu$.",
    ],
    points=1,
)


def from_squares(sigma2, n, squares):
    return -0.5 * (n * np.log(2 * np.pi * sigma2) + squares / sigma2)


def likelihood_of_a_matching_sample(mu, sigma2, n, y_bar, RSS):
    pattern = np.arange(n) - (n - 1) / 2
    y = y_bar + pattern * np.sqrt(RSS / (pattern @ pattern))
    return from_squares(sigma2, n, np.sum((y - mu) ** 2))


def symbolic_log(value):
    import sympy

    return sympy.log(value)


summary_log_likelihood = Formula(
    symbols=dict(mu=(2.0, 4.0), sigma2=(1.5, 4.0), n=(4, 12), y_bar=(-2.0, 0.5), RSS=(8.0, 30.0)),
    up_to_constant_in=["mu", "sigma2"],
    reference=likelihood_of_a_matching_sample,
    mistakes=[
        Mistake(
            "mean_term_counted_once",
            r"The square of $\bar y - \mu$ turns up in every term of the sum. You counted it once.",
            lambda mu, sigma2, n, y_bar, RSS: from_squares(sigma2, n, RSS + (y_bar - mu) ** 2),
        ),
        Mistake(
            "mean_term_subtracted",
            r"Your likelihood rises as $\mu$ moves away from $\bar y$. Can any $\mu$ leave smaller squares than RSS?",
            lambda mu, sigma2, n, y_bar, RSS: from_squares(sigma2, n, RSS - n * (y_bar - mu) ** 2),
        ),
        Mistake(
            "dropped_the_residual_term",
            r"RSS holds no parameter, but it is divided by one. That term is not a constant.",
            lambda mu, sigma2, n, y_bar, RSS: from_squares(sigma2, n, n * (y_bar - mu) ** 2),
        ),
        Mistake(
            "residuals_for_errors",
            r"Your likelihood does not depend on $\mu$. RSS measures distances from $\bar y$, not from $\mu$.",
            lambda mu, sigma2, n, y_bar, RSS: from_squares(sigma2, n, RSS),
        ),
        Mistake(
            "dropped_the_variance_term",
            "The factors in front of the exponentials are missing from your result. Each of the $n$ densities has "
            r"one, and it holds $\sigma^2$, which is unknown here.",
            lambda mu, sigma2, n, y_bar, RSS: from_squares(sigma2, 0, RSS + n * (y_bar - mu) ** 2),
        ),
        Mistake(
            "lost_the_square_root",
            r"The factor in front of each density has $\sigma^2$ under a square root.",
            lambda mu, sigma2, n, y_bar, RSS: from_squares(sigma2, 2 * n, RSS + n * (y_bar - mu) ** 2),
        ),
        Mistake(
            "negative_log_likelihood",
            r"That is $-\ell$. The log-likelihood should fall as $\mu$ moves away from $\bar y$.",
            lambda mu, sigma2, n, y_bar, RSS: -likelihood_of_a_matching_sample(mu, sigma2, n, y_bar, RSS),
        ),
        Mistake(
            "front_factor_counted_once",
            "The factor in front of the exponential counts only once in your result. Every observation has one.",
            lambda mu, sigma2, n, y_bar, RSS: from_squares(sigma2, 1, RSS + n * (y_bar - mu) ** 2),
        ),
        Mistake(
            "dropped_the_half",
            "Your squares count twice as much as they should. Look again at the exponent of the Normal density.",
            lambda mu, sigma2, n, y_bar, RSS: from_squares(sigma2, n, 2 * (RSS + n * (y_bar - mu) ** 2)),
        ),
        Mistake(
            "front_factor_upside_down",
            r"Your logarithm of $\sigma^2$ has the wrong sign. A wider density has a lower peak.",
            lambda mu, sigma2, n, y_bar, RSS: from_squares(sigma2, -n, RSS + n * (y_bar - mu) ** 2),
        ),
        Mistake(
            "squared_the_variance",
            "That is the log-likelihood for a standard deviation of `sigma2`. It is already the variance.",
            lambda mu, sigma2, n, y_bar, RSS: from_squares(sigma2**2, n, RSS + n * (y_bar - mu) ** 2),
        ),
        Mistake(
            "residual_term_n_times",
            "RSS counts $n$ times in your result. It is already a sum over the whole sample.",
            lambda mu, sigma2, n, y_bar, RSS: from_squares(sigma2, n, n * (RSS + (y_bar - mu) ** 2)),
        ),
    ],
    alternatives=[
        lambda mu, sigma2, n, y_bar, RSS: (
            -n / 2 * (symbolic_log(2 * np.pi * sigma2) + (RSS / n + (mu - y_bar) ** 2) / sigma2)
        ),
        lambda mu, sigma2, n, y_bar, RSS: (
            -n * symbolic_log(sigma2**0.5) - (RSS + n * y_bar**2 - 2 * n * mu * y_bar + n * mu**2) / (2 * sigma2)
        ),
    ],
    why="However large the sample, its likelihood can be rebuilt from two numbers.",
    hints=[
        r"The cross term holds $\sum_i (y_i - \bar y)$. What do residuals add up to when there is an intercept?",
        r"Start from lesson 02's Normal log-likelihood, with $\mu$ as every point's mean, and replace its sum.",
    ],
    points=2,
)

sufficient_summaries = Choice(
    many=True,
    options={
        "a": Wrong(
            "mean_alone_called_sufficient", r"That would do if $\sigma^2$ were known. What else did $\ell$ need?"
        ),
        "b": Right(r"The first sum gives $\bar Y$, and then $\mathrm{RSS} = \sum Y_i^2 - n\bar Y^2$."),
        "c": Wrong("median_for_mean", "Two samples can share these and differ in mean, and so in likelihood."),
        "d": Right("Both numbers can be computed from it. A sufficient statistic need not be a short one."),
        "e": Wrong("summary_loses_the_sign", "Change the sign of every value. Does this summary notice? Does $\\ell$?"),
    },
    why="Anything from which you can recover a sufficient statistic is sufficient too.",
    hints=[r"For each summary, ask whether you could work out both $\bar Y$ and RSS from it."],
)

mean_variance_independence = Proof(
    steps={
        "d": Step(),
        "g": Step(),
        "a": Step(after="g", too_soon="There are no covariances to subtract yet."),
        "f": Step(after="da", too_soon="Independence needs both zero covariances and a reason why those are enough."),
        "c": Step(after="f", too_soon=r"It needs a vector that is already known to be independent of $\bar Y$."),
        "b": Wrong(
            "each_normal_for_jointly_normal",
            "Being Normal one at a time is not enough. A standard Normal $Z$, and $Z$ with its sign set by a coin, "
            "are both Normal and are uncorrelated, yet they always have the same size.",
        ),
        "e": Wrong(
            "residuals_called_independent", "The residuals add up to zero, so any $n - 1$ of them fix the last."
        ),
    },
    why="Independence from each residual separately would not have been enough. The proof gives the whole vector.",
    hints=[
        r"Work with the residuals, which are linear in the data, and leave $\hat\sigma^2$ until the end.",
        "Two separate facts have to be in place before you can claim any independence.",
    ],
)


def mean_error(y):
    return np.sqrt(np.sum((y - y.mean()) ** 2) / (len(y) * (len(y) - 1)))


def student_interval(y, level):
    return around_mean(y, t_for(level, len(y) - 1) * mean_error(y))


def stretched(factor):
    return lambda y, level: around_mean(y, t_for(level, len(y) - 1) * mean_error(y) * factor(len(y)))


def regression_interval(X, y, j, level, df=None, divisor=None):
    """By Frisch and Waugh's route: only the part of column j that the others cannot explain matters."""
    others = np.delete(X, j, axis=1)
    columns = np.column_stack([X[:, j], y])
    x_left, y_left = (columns - others @ np.linalg.lstsq(others, columns)[0]).T
    estimate = x_left @ y_left / (x_left @ x_left)
    free = len(y) - X.shape[1]
    variance = np.sum((y_left - estimate * x_left) ** 2) / (divisor or free) / (x_left @ x_left)
    return estimate + SIDES * t_for(level, df or free) * np.sqrt(variance)


t_interval = Function(
    inputs=lambda rng, case: dict(y=small_sample(rng, case), level=LEVELS[case]),
    reference=student_interval,
    mistakes=[
        Mistake(
            "z_with_estimated_sigma",
            r"You used a Normal quantile. With $\hat\sigma$ in its denominator, the pivot is not Normal.",
            lambda y, level: around_mean(y, z_for(level) * mean_error(y)),
        ),
        Mistake(
            "n_degrees_of_freedom",
            "You used $n$ degrees of freedom. How many squares were left in the chi-squared pivot?",
            lambda y, level: around_mean(y, t_for(level, len(y)) * mean_error(y)),
        ),
        Mistake(
            "divided_by_n",
            r"Your $\hat\sigma^2$ divides RSS by $n$, as `np.std` and `np.var` do unless you set `ddof`.",
            stretched(lambda n: np.sqrt(1 - 1 / n)),
        ),
        Mistake(
            "corrected_twice",
            r"You used $n - 1$ twice. It belongs in $\hat\sigma^2$, but the mean is still an average of $n$ values.",
            stretched(lambda n: np.sqrt(n / (n - 1))),
        ),
        Mistake(
            "variance_for_standard_deviation",
            r"Your margin uses $\hat\sigma^2$. It should be in the same units as the data.",
            lambda y, level: around_mean(y, t_for(level, len(y) - 1) * mean_error(y) * y.std(ddof=1)),
        ),
        Mistake("no_root_n", NO_ROOT_N, stretched(np.sqrt)),
        Mistake("n_for_root_n", N_FOR_ROOT_N, stretched(lambda n: n**-0.5)),
        Mistake("one_tailed_quantile", ONE_TAIL, lambda y, level: student_interval(y, 2 * level - 1)),
        Mistake("ends_reversed", ENDS_REVERSED, lambda y, level: student_interval(y, level)[::-1]),
        Mistake("level_ignored", LEVEL_IGNORED, lambda y, level: student_interval(y, 0.95)),
        Mistake("level_taken_as_alpha", LEVEL_AS_ALPHA, lambda y, level: student_interval(y, 1 - level)),
        Mistake(
            "cdf_for_quantile",
            CDF_FOR_QUANTILE,
            lambda y, level: around_mean(y, special.stdtr(len(y) - 1, (1 + level) / 2) * mean_error(y)),
        ),
        Mistake("tails_halved_twice", TAILS_HALVED_TWICE, lambda y, level: student_interval(y, (1 + level) / 2)),
        Mistake(
            "squares_not_averaged",
            r"Your margin is too large by a factor of $\sqrt{n - 1}$. RSS is a total, and a variance is a kind of "
            "average.",
            stretched(lambda n: np.sqrt(n - 1)),
        ),
        Mistake(
            "variance_for_standard_error",
            "Your margin is a multiple of the mean's variance, not of its standard error.",
            lambda y, level: around_mean(y, t_for(level, len(y) - 1) * mean_error(y) ** 2),
        ),
        Mistake(
            "normal_quantile_and_divisor_n",
            r"That interval has two slips: its quantile is Normal, though $\sigma$ is estimated, and its "
            r"$\hat\sigma^2$ divides RSS by $n$.",
            lambda y, level: z_interval(y, y.std(), level),
        ),
    ],
    alternatives=[
        lambda y, level: stats.t.interval(level, len(y) - 1, y.mean(), stats.sem(y)),
        lambda y, level: around_mean(y, stats.t.isf((1 - level) / 2, len(y) - 1) * y.std() / np.sqrt(len(y) - 1)),
        lambda y, level: regression_interval(np.ones((len(y), 1)), y, 0, level),
        lambda y, level: stats.ttest_1samp(y, 0).confidence_interval(level),
    ],
    why=r"Its coverage is exact for every $\mu$, every $\sigma$ and every sample size, even two.",
    hints=[
        "Solve the same two inequalities as for the z interval. Which two ingredients have changed?",
        r"Match $T$ with the definition of $t_k$ to find $k$, and check which divisor $\hat\sigma^2$ has.",
    ],
)

sleep = data.sleep()
GAINS = sleep.drug2 - sleep.drug1
UNPAIRED_ERROR = np.hypot(mean_error(sleep.drug1), mean_error(sleep.drug2))
UNPAIRED = (
    "You treated the two columns as independent samples. They come from the same ten people, "
    "and a patient who responds well to one drug tends to respond well to the other."
)

extra_sleep_interval = Number(
    reference=lambda: student_interval(GAINS, 0.95),
    needs=["t_interval"],
    mistakes=[
        Mistake("paired_data_as_independent", UNPAIRED, lambda: around_mean(GAINS, t_for(0.95, 18) * UNPAIRED_ERROR)),
        Mistake("unpaired_and_reversed", UNPAIRED, lambda: around_mean(-GAINS, t_for(0.95, 18) * UNPAIRED_ERROR)),
        Mistake(
            "subtracted_two_intervals",
            "You subtracted one interval from another. Errors do not subtract: find one sample and one interval.",
            lambda: student_interval(sleep.drug2, 0.95) - student_interval(sleep.drug1, 0.95),
        ),
        Mistake(
            "drugs_reversed",
            "That is drug 1 less drug 2. The question asks how far drug 2 is ahead.",
            lambda: student_interval(-GAINS, 0.95),
        ),
        Mistake(
            "minutes_for_hours",
            "Those are minutes. Give the interval in hours, as the data are.",
            lambda: 60 * student_interval(GAINS, 0.95),
        ),
        Mistake(
            "second_drug_alone",
            "That compares drug 2 with taking nothing. The question compares it with drug 1.",
            lambda: student_interval(sleep.drug2, 0.95),
        ),
        Mistake(
            "z_with_estimated_sigma",
            r"You used a Normal quantile, but $\sigma$ had to be estimated, and from only ten values.",
            lambda: around_mean(GAINS, z_for(0.95) * mean_error(GAINS)),
        ),
        Mistake(
            "divided_by_n",
            r"That is the interval when $\hat\sigma^2$ divides RSS by $n$, as `np.std` does unless you set `ddof`.",
            lambda: stretched(lambda n: np.sqrt(1 - 1 / n))(GAINS, 0.95),
        ),
        Mistake(
            "n_degrees_of_freedom",
            "That multiplier has 10 degrees of freedom. One was spent on the mean.",
            lambda: around_mean(GAINS, t_for(0.95, 10) * mean_error(GAINS)),
        ),
        Mistake(
            "one_tailed_quantile",
            "That interval leaves 5% in each tail, so it is a 90% interval.",
            lambda: student_interval(GAINS, 0.9),
        ),
        Mistake(
            "quantile_for_level",
            "That is a 97.5% interval. The level counts the middle, and leaves out both tails.",
            lambda: student_interval(GAINS, 0.975),
        ),
        Mistake(
            "level_taken_as_alpha",
            "That is a 5% interval. The level is the chance of covering, not of missing.",
            lambda: student_interval(GAINS, 0.05),
        ),
        Mistake("no_root_n", NO_ROOT_N, lambda: stretched(np.sqrt)(GAINS, 0.95)),
        Mistake(
            "twenty_observations",
            "That margin counts twenty observations. How many independent differences are there?",
            lambda: around_mean(GAINS, t_for(0.95, 19) * mean_error(GAINS) / 2**0.5),
        ),
        Mistake("unpaired_with_nine_degrees", UNPAIRED, lambda: around_mean(GAINS, t_for(0.95, 9) * UNPAIRED_ERROR)),
        Mistake(
            "unpaired_and_normal",
            "That interval has two slips: it treats the columns as independent, though they come from the same ten "
            r"people, and its quantile is Normal, though $\sigma$ is estimated.",
            lambda: around_mean(GAINS, z_for(0.95) * UNPAIRED_ERROR),
        ),
        Mistake(
            "normal_quantile_and_divisor_n",
            r"That interval has two slips: its quantile is Normal, though $\sigma$ is estimated, and its "
            r"$\hat\sigma^2$ divides RSS by $n$.",
            lambda: z_interval(GAINS, GAINS.std(), 0.95),
        ),
        Mistake(
            "reversed_and_one_tailed",
            "That is a 90% interval for drug 1 less drug 2. The question asks for 95%, and for how far drug 2 is "
            "ahead.",
            lambda: student_interval(-GAINS, 0.9),
        ),
        Mistake(
            "second_drug_and_quantile_for_level",
            "That is a 97.5% interval for drug 2 alone. The question asks for 95%, and for a comparison with drug 1.",
            lambda: student_interval(sleep.drug2, 0.975),
        ),
        Mistake(
            "widest_difference_of_intervals",
            "That runs between the farthest ends of two separate intervals. It ignores the pairing: find one sample "
            "and one interval.",
            lambda: student_interval(sleep.drug2, 0.95) - student_interval(sleep.drug1, 0.95)[::-1],
        ),
    ],
    why="Each patient is their own control. Ignore the pairing and the interval is twice as wide, and holds zero.",
    hints=["There are twenty numbers, but only ten people. Which one number says how a patient's two drugs compare?"],
    points=2,
)

confidence_meaning = Choice(
    options={
        "a": Right(r"The ends are random and $\mu$ is fixed. The 95% describes how often the ends fall around it."),
        "b": Wrong(
            "interval_for_the_data",
            "The interval shrinks as $n$ grows, and patients do not become more alike. How many of ours does it hold?",
        ),
        "c": Wrong(
            "probability_for_a_fixed_interval",
            r"In this model $\mu$ is a fixed number, and so now are both ends. What is left to be random?",
        ),
        "d": Wrong(
            "interval_for_the_next_mean",
            "A new mean has an error of its own on top of ours, so it falls inside less often than that.",
        ),
    },
    why="Confidence belongs to the method. Any one interval has simply covered or missed.",
    hints=["In the picture of a hundred intervals, what changed from one sample to the next, and what stood still?"],
)


def tiny_samples(rng, case):
    n, level = [(2, 0.95), (3, 0.6), (5, 0.9)][case]
    return dict(mu=int(rng.integers(3, 9)), sigma=round(rng.uniform(2.5, 4), 1), n=n, level=level, reps=3000)


def coverage_with(margin):
    def coverage(mu, sigma, n, level, reps, rng):
        samples = mu + sigma * rng.standard_normal((n, reps))
        return np.mean(np.abs(samples.mean(axis=0) - mu) < margin(samples.std(axis=0, ddof=1), n, level))

    return coverage


def coverage_by_loop(mu, sigma, n, level, reps, rng):
    z, hits = stats.norm.ppf(0.5 + level / 2), 0
    for _ in range(reps):
        y = rng.normal(mu, sigma, n)
        hits += abs(y.mean() - mu) <= z * y.std(ddof=1) / n**0.5
    return hits / reps


plug_in_z_coverage = Simulation(
    inputs=tiny_samples,
    reference=lambda mu, sigma, n, level, reps: share_of(reps, 1 - 2 * special.stdtr(n - 1, -z_for(level))),
    mistakes=[
        Mistake(
            "simulated_an_exact_interval",
            "Your share is close to `level`, and the old custom's is not. Did you use the true `sigma`, one spread "
            "pooled from all the samples, or a t quantile?",
            coverage_with(lambda s, n, level: t_for(level, n - 1) * s / n**0.5),
        ),
        Mistake(
            "compared_with_the_estimate",
            "By your count, nearly all the intervals cover. Print a few of them beside the true value, with what "
            "your test says of each.",
            coverage_with(lambda s, n, level: np.inf),
        ),
        Mistake(
            "divided_by_n",
            r"Your intervals cover a little too seldom, about as they would if $\hat\sigma^2$ had the divisor $n$. "
            "Which does yours have?",
            coverage_with(lambda s, n, level: z_for(level) * s * (n - 1) ** 0.5 / n),
        ),
        Mistake(
            "no_root_n",
            r"Your intervals cover too often, about as they would if they were $\sqrt n$ times too wide.",
            coverage_with(lambda s, n, level: z_for(level) * s),
        ),
        Mistake(
            "one_tailed_quantile",
            "Your share is about what a one-sided quantile would give. Do your two tails share `1 - level`?",
            coverage_with(lambda s, n, level: special.ndtri(level) * s / n**0.5),
        ),
        Mistake(
            "level_ignored",
            "Your share is about what 1.96 would give at every `level`. Does your multiplier follow `level`?",
            coverage_with(lambda s, n, level: 1.96 * s / n**0.5),
        ),
        Mistake(
            "share_of_misses",
            "That is about the share of the intervals that miss.",
            lambda *given: 1 - coverage_with(lambda s, n, level: z_for(level) * s / n**0.5)(*given),
        ),
        Mistake(
            "never_covers",
            "By your count, hardly any intervals cover. Print a few of them beside the true value, with what your "
            "test says of each.",
            coverage_with(lambda s, n, level: 0),
        ),
        Mistake(
            "one_end_only",
            "Your share is about what counting the misses on one side would give. Do you test both ends?",
            lambda *given: (1 + coverage_with(lambda s, n, level: z_for(level) * s / n**0.5)(*given)) / 2,
        ),
    ],
    alternatives=[coverage_with(lambda s, n, level: z_for(level) * s / n**0.5), coverage_by_loop],
    why="An interval that pretends to know the noise misses more often than it admits.",
    hints=[
        "With one sample in each row, `axis=1` gives one mean, or one standard deviation, for each sample.",
        "An interval covers when its centre is within its own margin of `mu`. The mean of booleans is a share.",
    ],
)


def chi_squared_below(value, df):
    return special.gammainc(df / 2, value / 2)


def multiplier_ratio(n, level):
    return z_for(level) / t_for(level, n - 1)


def narrower(n, level):
    return chi_squared_below((n - 1) * multiplier_ratio(n, level) ** 2, n - 1)


chance_t_is_narrower = Function(
    inputs=lambda rng, case: dict(n=int(rng.integers(3, 8)) + 3 * case**2, level=LEVELS[case]),
    reference=narrower,
    mistakes=[
        Mistake(
            "t_always_wider",
            r"The t multiplier is always the larger, but it multiplies $\hat\sigma$, which may be far below $\sigma$.",
            lambda n, level: 0,
        ),
        Mistake("chance_of_wider", "That is the chance that the t interval is the wider.", lambda *a: 1 - narrower(*a)),
        Mistake(
            "multipliers_left_out",
            r"That is the chance that $\hat\sigma < \sigma$. It must be smaller still, to make up for the multiplier.",
            lambda n, level: chi_squared_below(n - 1, n - 1),
        ),
        Mistake(
            "ratio_not_squared",
            "The widths compare standard deviations, but the chi-squared pivot is about variances.",
            lambda n, level: chi_squared_below((n - 1) * multiplier_ratio(n, level), n - 1),
        ),
        Mistake(
            "ratio_upside_down",
            r"Your cut-off for $\hat\sigma$ is above $\sigma$. Should a larger multiplier make it easier to be narrow?",
            lambda n, level: chi_squared_below((n - 1) / multiplier_ratio(n, level) ** 2, n - 1),
        ),
        Mistake(
            "pivot_not_scaled",
            r"$\hat\sigma^2/\sigma^2$ is not itself chi-squared: its mean is 1. Look again at the pivot.",
            lambda n, level: chi_squared_below(multiplier_ratio(n, level) ** 2, n - 1),
        ),
        Mistake(
            "pivot_scaled_by_n",
            r"You multiplied $\hat\sigma^2$ by $n$ to get RSS. Which divisor did it have?",
            lambda n, level: chi_squared_below(n * multiplier_ratio(n, level) ** 2, n - 1),
        ),
        Mistake(
            "n_degrees_of_freedom",
            "You used $n$ degrees of freedom. One direction was spent on the mean.",
            lambda n, level: narrower(n + 1, level),
        ),
        Mistake(
            "one_tailed_quantiles",
            "That is the chance when both multipliers leave all of `1 - level` in one tail. An interval can miss on "
            "either side.",
            lambda n, level: narrower(n, 2 * level - 1),
        ),
        Mistake(
            "level_ignored",
            "That is the chance for 95% intervals, whatever `level` is.",
            lambda n, level: narrower(n, 0.95),
        ),
        Mistake(
            "density_for_probability",
            "That is the height of the chi-squared density at the cut-off. A probability is an area under it.",
            lambda n, level: stats.chi2.pdf((n - 1) * multiplier_ratio(n, level) ** 2, n - 1),
        ),
        Mistake(
            "chi_squared_with_n_degrees",
            "Your cut-off is right, but its chi-squared law has $n$ degrees of freedom. One direction was spent on "
            "the mean.",
            lambda n, level: chi_squared_below((n - 1) * multiplier_ratio(n, level) ** 2, n),
        ),
    ],
    alternatives=[
        lambda n, level: stats.chi.cdf(np.sqrt(n - 1) * multiplier_ratio(n, level), n - 1),
        lambda n, level: stats.gamma.cdf(
            stats.chi2.ppf(level, 1) / stats.f.ppf(level, 1, n - 1), (n - 1) / 2, scale=2 / (n - 1)
        ),
    ],
    why=r"The answer holds neither $\mu$ nor $\sigma$. That is what a pivot is for.",
    hints=[
        "Write down both margins, and the inequality between them. Only one thing in it is random.",
        "Rearrange the inequality until one side is the chi-squared pivot.",
    ],
)


def regression_problem(rng, case):
    """Few rows and off-centre, correlated columns, so that the degrees of freedom and the full inverse show."""
    if case == 0:
        y = np.array([1, 7, 3, 12, 9]) + rng.integers(0, 3, 5)
        return dict(X=np.vander([1, 2, 4, 5, 8], 2, increasing=True), y=y, j=1, level=0.95)
    n, p, j = [(7, 3, 2), (9, 4, 1), (6, 2, 0), (12, 5, 3), (25, 3, 1)][case - 1]
    X = np.column_stack([np.ones(n), rng.normal(1, 1, (n, p - 1)) + rng.normal(0, 0.7, (n, 1))])
    return dict(X=X, y=X @ rng.uniform(-2, 2, p) + rng.normal(0, 3, n), j=j, level=LEVELS[case])


def rescaled(factor):
    """The right interval with its margin multiplied by factor(X, y, j)."""

    def interval(X, y, j, level):
        low, high = regression_interval(X, y, j, level)
        return (low + high) / 2 + SIDES * (high - low) / 2 * factor(X, y, j)

    return interval


def error_variance(X, y):
    return np.linalg.lstsq(X, y)[1][0] / (X.shape[0] - X.shape[1])


def inverse_entry(X, j):
    return np.linalg.inv(X.T @ X)[j, j]


coefficient_t_interval = Function(
    inputs=regression_problem,
    reference=regression_interval,
    mistakes=[
        Mistake(
            "z_with_estimated_sigma",
            r"You used a Normal quantile, but $\sigma$ is estimated here too.",
            lambda X, y, j, level: regression_interval(X, y, j, level, df=np.inf),
        ),
        Mistake(
            "degrees_of_freedom_of_a_mean",
            "Your t quantile has $n - 1$ degrees of freedom, as for a mean. How many directions does this fit spend?",
            lambda X, y, j, level: regression_interval(X, y, j, level, df=len(y) - 1),
        ),
        Mistake(
            "counted_one_column",
            "You used $n - 1$ throughout, as for a mean. How many directions does this fit spend?",
            lambda X, y, j, level: regression_interval(X, y, j, level, df=len(y) - 1, divisor=len(y) - 1),
        ),
        Mistake(
            "counted_two_columns",
            "You used $n - 2$, which is right only when `X` has two columns.",
            lambda X, y, j, level: regression_interval(X, y, j, level, df=len(y) - 2, divisor=len(y) - 2),
        ),
        Mistake(
            "intercept_counted_twice",
            "You have one degree of freedom too few. The intercept is already among the $p$ columns.",
            lambda X, y, j, level: regression_interval(X, y, j, level, *[len(y) - X.shape[1] - 1] * 2),
        ),
        Mistake(
            "divided_by_n",
            "You divided RSS by $n$. The t law needs a chi-squared variable over its own degrees of freedom.",
            lambda X, y, j, level: regression_interval(X, y, j, level, divisor=len(y)),
        ),
        Mistake(
            "inverted_only_the_diagonal",
            "You took the reciprocal of one entry of $X^T X$. That is not the same as one entry of its inverse.",
            rescaled(lambda X, y, j: (X[:, j] @ X[:, j] * inverse_entry(X, j)) ** -0.5),
        ),
        Mistake(
            "noise_left_out",
            r"Your standard error comes from `X` alone, as if $\sigma$ were 1.",
            rescaled(lambda X, y, j: error_variance(X, y) ** -0.5),
        ),
        Mistake(
            "extra_root_n",
            r"Your margin is too small by a factor of $\sqrt n$. Try a column of ones: the sample size is already "
            "inside $X^T X$.",
            rescaled(lambda X, y, j: len(y) ** -0.5),
        ),
        Mistake(
            "variance_for_standard_error",
            "Your margin is a multiple of the coefficient's variance, not of its standard error.",
            rescaled(lambda X, y, j: np.sqrt(error_variance(X, y) * inverse_entry(X, j))),
        ),
        Mistake("one_tailed_quantile", ONE_TAIL, lambda X, y, j, level: regression_interval(X, y, j, 2 * level - 1)),
        Mistake(
            "variance_outside_the_root",
            r"Your margin grows like $\hat\sigma^2$. Doubling `y` should only double it.",
            rescaled(lambda X, y, j: error_variance(X, y) ** 0.5),
        ),
        Mistake(
            "spread_of_y_for_noise",
            r"Your $\hat\sigma$ measures `y` from its mean, so it holds what the predictors explain as well as the "
            "noise.",
            rescaled(lambda X, y, j: np.sqrt(len(y) * y.var() / np.linalg.lstsq(X, y)[1][0])),
        ),
        Mistake(
            "quantile_for_two_columns",
            "Your t quantile has $n - 2$ degrees of freedom, which is right only when `X` has two columns.",
            lambda X, y, j, level: regression_interval(X, y, j, level, df=len(y) - 2),
        ),
        Mistake(
            "divisor_of_a_mean",
            r"Your $\hat\sigma^2$ divides RSS by $n - 1$, as for a mean. How many directions does this fit spend?",
            lambda X, y, j, level: regression_interval(X, y, j, level, divisor=len(y) - 1),
        ),
        Mistake(
            "counted_from_one",
            "That is the interval for coefficient `j - 1`. The index already counts from 0.",
            lambda X, y, j, level: regression_interval(X, y, j - 1, level),
        ),
        Mistake("level_ignored", LEVEL_IGNORED, lambda X, y, j, level: regression_interval(X, y, j, 0.95)),
    ],
    alternatives=[
        lambda X, y, j, level: stats.t.interval(
            level,
            len(y) - X.shape[1],
            np.linalg.solve(X.T @ X, X.T @ y)[j],
            np.sqrt(error_variance(X, y) * inverse_entry(X, j)),
        ),
        lambda X, y, j, level: (
            np.linalg.lstsq(X, y)[0][j]
            + stats.t.ppf([(1 - level) / 2, (1 + level) / 2], len(y) - X.shape[1])
            * np.linalg.norm(np.linalg.inv(np.linalg.qr(X).R)[j])
            * np.sqrt(error_variance(X, y))
        ),
    ],
    why="This is the interval that regression software prints, and you have proved every part of it.",
    hints=[
        r"Step 1 gives the variance of $\hat\theta_j$ as one entry of a matrix. Standardise to get your $Z$.",
        r"In step 3, how many $W_j$ remain? That number is needed twice: in $\hat\sigma^2$ and in the quantile.",
    ],
    points=3,
)

michelson_miss_explained = Written(
    rubric={
        r"Positive correlation makes the variance of the mean exceed $\sigma^2/n$, so the interval is too narrow": 1,
        "Compares a doubled margin (about 31 km/s) with the miss (at least 60), and finds that it still misses": 1,
        "Names a systematic error, which more runs would not average away": 1,
    },
    hints=[
        "Write out the variance of a sum, with its covariances.",
        "If every run were 60 km/s too high, what would change in the residuals?",
    ],
)

squares_split_derivation = Derivation(
    symbols=dict(
        y_i=Fixed(),
        mu=Fixed(),
        y_bar=Fixed(such_that="sum_i (y_i - y_bar) = 0"),
        RSS=Defined("sum_i (y_i - y_bar)^2"),
    ),
    start="sum_i (y_i - mu)^2",
    ending_in=["RSS", "n", "y_bar", "mu"],
    alternatives=[
        """
        RSS = sum_i (y_i - y_bar)^2 = sum_i y_i^2 - 2 y_bar sum_i y_i + n y_bar^2 = sum_i y_i^2 - n y_bar^2

        sum_i (y_i - mu)^2
        = sum_i y_i^2 - 2 mu sum_i y_i + n mu^2
        = RSS + n y_bar^2 - 2 n mu y_bar + n mu^2
        """,
        """
        sum_i (y_i - mu)^2
        = RSS + sum_i ((y_i - mu)^2 - (y_i - y_bar)^2)
        = RSS + (y_bar - mu) sum_i (2 y_i - mu - y_bar)
        = RSS + (y_bar - mu) (2 n y_bar - n mu - n y_bar)
        = RSS + n (y_bar - mu)^2
        """,
        """
        sum_i (y_i - mu)^2
        = sum_i ((y_i - y_bar)^2 + 2 (y_i - y_bar) (y_bar - mu) + (y_bar - mu)^2)
        = RSS + 0 + n (y_bar - mu)^2
        """,
    ],
    false_chains=[
        """
        sum_i (y_i - mu)^2
        = sum_i ((y_i - y_bar) + (y_bar - mu))^2
        = RSS + (y_bar - mu)^2  # false
        """,
        """
        sum_i (y_i - mu)^2
        = sum_i y_i^2 - n mu^2  # false
        """,
    ],
    why="This is Pythagoras: the residuals are perpendicular to the column of ones.",
    hints=[
        r"Add and subtract $\bar y$ inside the bracket, and expand the square.",
        "The cross term holds the sum of the residuals. How many times does the last square turn up?",
    ],
)

estimate_residual_derivation = Derivation(
    symbols=dict(
        X=Fixed("n x p"),
        sigma=Fixed(positive=True),
        H=Defined("X inv(X'X) X'"),
        theta=Fixed("p"),
        eps=Random("n", mean="0", variance="sigma^2 I"),
        Y=Defined("X theta + eps", called="the model"),
        theta_hat=Defined("inv(X'X) X' Y"),
        U_hat=Defined("(I - H) Y"),
    ),
    start="Cov(U_hat, theta_hat)",
    goal="0",
    results={"the residuals are perpendicular to $X$": ["(I - H) X = 0", "H X = X"]},
    alternatives=[
        """
        Cov(U_hat, theta_hat)
        = Cov(Y, theta_hat) - Cov(H Y, theta_hat)
        = sigma^2 X inv(X'X) - sigma^2 H X inv(X'X)
        = sigma^2 X inv(X'X) - sigma^2 X inv(X'X)
        = 0
        """,
        """
        Cov(U_hat, theta_hat)
        = Cov(Y - X theta_hat, theta_hat)
        = Cov(Y) X inv(X'X) - X inv(X'X) X' Cov(Y) X inv(X'X)
        = sigma^2 (X inv(X'X) - X inv(X'X) X'X inv(X'X))
        = 0
        """,
    ],
    false_chains=[
        """
        Cov(U_hat, theta_hat)
        = Cov(Y, theta_hat)  # false
        """,
        """
        Cov(U_hat, theta_hat)
        = (I - H) Cov(Y) X inv(X'X)
        = sigma^2 (I + H) X inv(X'X)  # false
        """,
    ],
    why="With unequal variances a matrix would stand between $I - H$ and $X$, and the product need not vanish.",
    hints=[
        r"Each is a fixed matrix times $Y$, and $\operatorname{Cov}(AY, BY) = A \operatorname{Cov}(Y) B^\top$.",
        "Put in the covariance of $Y$. Which two matrices now stand side by side?",
    ],
)
