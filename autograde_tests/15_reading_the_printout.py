"""Marking scheme for lesson 15."""

import numpy as np
from scipy import special, stats

from reglab.authoring import (
    Choice,
    Defined,
    Derivation,
    Fixed,
    Function,
    Mistake,
    Number,
    Random,
    Right,
    Written,
    Wrong,
)

DIVIDED_BY_N = r"Your $\hat\sigma^2$ divides RSS by $n$. The fit has used up some degrees of freedom."
COUNTED_ONE_COLUMN = r"Your $\hat\sigma^2$ divides RSS by $n - 1$, as for a mean. How many columns has this fit?"
INTERCEPT_TWICE = "You have one degree of freedom too few. The intercept is already among the $p$ columns."
ONE_TAIL = "That is one tail. A statistic as far from zero on the other side would count just as much."
UPPER_TAIL_DOUBLED = "You doubled the tail. Squares have already put effects of both signs in the upper one."
LOWER_TAIL = "Your p-value is the lower tail. It is large values that count against the smaller model."


def design(rng, n, p):
    """Off-centre, correlated columns, so that the full inverse shows."""
    return np.column_stack([np.ones(n), rng.normal(1, 1, (n, p - 1)) + rng.normal(0, 0.7, (n, 1))])


def small_regression(rng, case):
    """Few rows, so that the degrees of freedom show."""
    if case == 0:
        return dict(
            X=np.vander([1, 2, 4, 5, 8], 2, increasing=True), y=np.array([4, 10, 6, 15, 12]) + rng.integers(0, 3, 5)
        )
    X = design(rng, *[(7, 3), (9, 4), (6, 2), (12, 5), (25, 3)][case - 1])
    return dict(X=X, y=X @ rng.uniform(-2, 2, X.shape[1]) + rng.normal(0, 3, len(X)))


def residuals(X, y):
    Q = np.linalg.qr(X).Q
    return y - Q @ (Q.T @ y)


def rss(X, y):
    return np.sum(residuals(X, y) ** 2)


def news(X):
    """Row j is the part of column j that the other columns cannot explain."""
    return np.array([residuals(np.delete(X, j, axis=1), X[:, j]) for j in range(X.shape[1])])


def standard_errors(X, y, spent=None):
    return np.sqrt(rss(X, y) / (len(y) - (X.shape[1] if spent is None else spent))) / np.linalg.norm(news(X), axis=1)


def table_with(errors, ratio=np.divide):
    def table(X, y):
        estimates = news(X) @ y / np.sum(news(X) ** 2, axis=1)
        return estimates, errors(X, y), ratio(estimates, errors(X, y))

    return table


def table_by_inverse(X, y):
    inverse = np.linalg.inv(X.T @ X)
    estimates = inverse @ X.T @ y
    errors = (np.var(y - X @ estimates, ddof=X.shape[1]) * inverse.diagonal()) ** 0.5
    return [estimates, errors, estimates / errors]


coefficient_table = Function(
    inputs=small_regression,
    parts=["estimates", "standard errors", "t statistics"],
    reference=table_with(standard_errors),
    mistakes=[
        Mistake("divided_by_n", DIVIDED_BY_N, table_with(lambda X, y: standard_errors(X, y, 0))),
        Mistake("counted_one_column", COUNTED_ONE_COLUMN, table_with(lambda X, y: standard_errors(X, y, 1))),
        Mistake(
            "intercept_counted_twice", INTERCEPT_TWICE, table_with(lambda X, y: standard_errors(X, y, X.shape[1] + 1))
        ),
        Mistake(
            "variance_for_standard_error",
            "Those are the variances of the estimates. A standard error has the same units as its estimate.",
            table_with(lambda X, y: standard_errors(X, y) ** 2),
        ),
        Mistake(
            "noise_left_out",
            r"Your standard errors come from `X` alone, as if $\sigma$ were 1.",
            table_with(lambda X, y: 1 / np.linalg.norm(news(X), axis=1)),
        ),
        Mistake(
            "inverted_only_the_diagonal",
            "You took reciprocals of the diagonal of $X^T X$. That is not the diagonal of its inverse.",
            table_with(lambda X, y: np.sqrt(rss(X, y) / (len(y) - X.shape[1]) / np.sum(X**2, axis=0))),
        ),
        Mistake(
            "extra_root_n",
            r"Your standard errors are too small by a factor of $\sqrt n$. The sample size is already inside $X^T X$.",
            table_with(lambda X, y: standard_errors(X, y) / np.sqrt(len(y))),
        ),
        Mistake(
            "sign_of_t_dropped",
            "Your t statistics are all positive. The printout keeps the sign of each estimate.",
            table_with(standard_errors, lambda estimates, errors: np.abs(estimates) / errors),
        ),
        Mistake(
            "spread_of_y_for_noise",
            r"Your $\hat\sigma$ measures `y` from its mean, so it holds what the predictors explain as well as the "
            "noise.",
            table_with(lambda X, y: standard_errors(X, y) * np.sqrt(len(y) * np.var(y) / rss(X, y))),
        ),
        Mistake(
            "variance_outside_the_root",
            r"Your standard errors grow like $\hat\sigma^2$. Doubling `y` should only double them.",
            table_with(lambda X, y: rss(X, y) / (len(y) - X.shape[1]) / np.linalg.norm(news(X), axis=1)),
        ),
        Mistake(
            "squares_not_averaged",
            r"Your standard errors have RSS itself for $\hat\sigma^2$. RSS is a total, and a variance is a kind of "
            "average.",
            table_with(lambda X, y: standard_errors(X, y, len(y) - 1)),
        ),
        Mistake(
            "counted_two_columns",
            r"Your $\hat\sigma^2$ divides RSS by $n - 2$, which is right only when `X` has two columns.",
            table_with(lambda X, y: standard_errors(X, y, 2)),
        ),
        Mistake(
            "root_n_in_t",
            r"Your t statistics are too large by a factor of $\sqrt n$. A standard error has the sample size in it "
            "already.",
            lambda X, y: table_with(standard_errors, lambda estimates, errors: estimates / errors * len(y) ** 0.5)(
                X, y
            ),
        ),
    ],
    alternatives=[
        table_by_inverse,
        table_with(lambda X, y: np.linalg.norm(np.linalg.pinv(X), axis=1) * (rss(X, y) / -np.diff(X.shape)) ** 0.5),
    ],
    why="A t statistic has no units, so one law serves for every coefficient of every such model.",
    hints=[
        r"Find the residuals first, and from them $\hat\sigma^2$. How many degrees of freedom have they?",
        r"The variances are on the diagonal of $\hat\sigma^2 (X^\top X)^{-1}$, which `np.diag` picks out.",
    ],
    points=3,
)


def both_tails(t, df):
    return special.betainc(df / 2, 0.5, df / (df + t**2))


two_sided_p_value = Function(
    inputs=lambda rng, case: dict(
        t=(-1) ** case * round(rng.uniform(1.2, 3.2), 2), df=int(rng.integers(3, 7)) + 2 * case**2
    ),
    reference=both_tails,
    mistakes=[
        Mistake("one_tail_only", ONE_TAIL, lambda t, df: both_tails(t, df) / 2),
        Mistake("upper_tail_only", ONE_TAIL + " Mind the sign of `t`, too.", lambda t, df: special.stdtr(df, -t)),
        Mistake(
            "sign_of_t_ignored",
            "For a negative `t` your probability is more than 1. It is the distance from zero that counts.",
            lambda t, df: 2 * special.stdtr(df, -t),
        ),
        Mistake(
            "lower_tail_doubled",
            "For a positive `t` your probability is more than 1. Which side of `t` does `cdf` measure?",
            lambda t, df: 2 * special.stdtr(df, t),
        ),
        Mistake(
            "middle_for_tails",
            "That is the chance of a statistic nearer to zero than `t`. A large `t` should have a small p-value.",
            lambda t, df: 1 - both_tails(t, df),
        ),
        Mistake(
            "normal_for_t",
            r"You used the Normal law. With $\sigma$ estimated, the tails are heavier.",
            lambda t, df: 2 * special.ndtr(-abs(t)),
        ),
        Mistake(
            "degrees_of_freedom_reduced_again",
            "You took 1 from `df`. It is the degrees of freedom already, not the sample size.",
            lambda t, df: both_tails(t, df - 1),
        ),
        Mistake(
            "density_for_tail",
            "You used the height of the density at `t`. A probability is an area under it.",
            lambda t, df: 2 * stats.t.pdf(t, df),
        ),
        Mistake(
            "lower_tail_only",
            "That is the chance of a statistic below `t`. The p-value counts those as far from zero as `t`, on either "
            "side.",
            lambda t, df: special.stdtr(df, t),
        ),
        Mistake(
            "body_doubled",
            "Your probability is always more than 1: it is twice the larger piece of the law. Which piece is the tail?",
            lambda t, df: 2 - both_tails(t, df),
        ),
        Mistake(
            "all_but_one_tail",
            "That is everything except one tail. A large `t` should have a small p-value, made of both tails.",
            lambda t, df: 1 - both_tails(t, df) / 2,
        ),
        Mistake(
            "degrees_of_freedom_of_a_line",
            "That is for 2 degrees of freedom fewer than `df`, which has already allowed for the fit.",
            lambda t, df: both_tails(t, df - 2),
        ),
    ],
    alternatives=[
        lambda t, df: 2 * (1 - stats.t.cdf(np.abs(t), df)),
        lambda t, df: 2 * min(stats.t.cdf(t, df), stats.t.sf(t, df)),
    ],
    why="It measures how unusual the data would be if the hypothesis were true, and nothing else.",
    hints=["Sketch the t density, and shade everything at least as far from zero as $-2$. How many pieces are there?"],
    points=1,
)

p_value_meaning = Choice(
    many=True,
    options={
        "a": Wrong(
            "p_value_as_chance_of_null",
            "The calculation begins by supposing that the coefficient is zero. Can it also say how likely that is?",
        ),
        "b": Wrong(
            "p_value_as_effect_size",
            "A small p-value can come from a large estimate, or from a small standard error. Can you tell which?",
        ),
        "c": Right("This is the definition: suppose the hypothesis, and let the data vary."),
        "d": Wrong(
            "p_value_as_chance_of_repeating",
            "That chance is the power. It depends on the true coefficient, which we do not know.",
        ),
        "e": Right("A test rejects when the p-value is below its level."),
    },
    why="A p-value is a probability about data, given a hypothesis. It is not one about a hypothesis, given data.",
    hints=["For each statement, ask what is supposed to be true, and what is treated as random."],
)


def paper_p_values(df=10, error=None):
    error = error or 2.4 / special.stdtrit(df, 0.975)
    return both_tails(np.array([2.8, -1.2]) / error, df)


def signed_p_values(error):
    return 2 * special.stdtr(10, -np.array([2.8, -1.2]) / error)


PAPER_ERROR, ONE_TAILED_ERROR = 2.4 / special.stdtrit(10, [0.975, 0.95])

p_values_from_interval = Number(
    reference=paper_p_values,
    needs=["two_sided_p_value"],
    mistakes=[
        Mistake(
            "margin_as_standard_error",
            "Those come from a standard error of 2.4, which is the margin. The margin is a multiple of the standard "
            "error.",
            lambda: paper_p_values(error=2.4),
        ),
        Mistake(
            "width_as_margin",
            "You took the whole width as the margin. The interval reaches one margin to each side of the estimate.",
            lambda: paper_p_values(error=4.8 / special.stdtrit(10, 0.975)),
        ),
        Mistake(
            "normal_multiplier",
            "You undid the interval with 1.96. With only 12 points, the paper's multiplier was larger.",
            lambda: paper_p_values(error=2.4 / 1.96),
        ),
        Mistake(
            "normal_for_t",
            "You used the Normal law throughout. This is a t interval, from only 12 points.",
            lambda: 2 * special.ndtr(-np.array([2.8, 1.2]) * 1.96 / 2.4),
        ),
        Mistake(
            "degrees_of_freedom_of_a_mean",
            "You used 11 degrees of freedom, as for a mean. How many columns has a line?",
            lambda: paper_p_values(df=11),
        ),
        Mistake("one_tail_only", ONE_TAIL, lambda: paper_p_values() / 2),
        Mistake(
            "one_tailed_quantile",
            "Those come from a multiplier that leaves 5% in each tail. The paper's interval leaves 5% in all.",
            lambda: paper_p_values(error=ONE_TAILED_ERROR),
        ),
        Mistake(
            "n_degrees_of_freedom",
            "Those have 12 degrees of freedom. Fitting the line has spent some.",
            lambda: paper_p_values(df=12),
        ),
        Mistake(
            "normal_tails",
            r"Your standard error is right, but your tails are the Normal law's. With $\sigma$ estimated, they are "
            "heavier.",
            lambda: 2 * special.ndtr(-np.array([2.8, 1.2]) / PAPER_ERROR),
        ),
        Mistake(
            "sign_of_t_ignored",
            "Your second p-value is more than 1. It is the distance from zero that counts, whatever the sign of t.",
            lambda: signed_p_values(PAPER_ERROR),
        ),
        Mistake(
            "estimate_left_out",
            "Your second p-value is for a distance of 4. How far is that hypothesis from the estimate?",
            lambda: both_tails(np.array([2.8, 4]) / PAPER_ERROR, 10),
        ),
        Mistake(
            "margin_for_estimate",
            "Those are for an estimate of 2.4, which is half the interval's width. Where in the interval is the "
            "estimate?",
            lambda: both_tails(np.array([2.4, 1.6]) / PAPER_ERROR, 10),
        ),
        Mistake(
            "extra_root_n",
            r"Your t statistics are too large by a factor of $\sqrt n$. The standard error has the sample size in it "
            "already.",
            lambda: paper_p_values(error=PAPER_ERROR / 12**0.5),
        ),
        Mistake(
            "margin_for_estimate_and_left_out",
            "Those are for distances of 2.4 and 4. Half the width is not the estimate, and each distance runs from "
            "the estimate to the hypothesis.",
            lambda: both_tails(np.array([2.4, 4]) / PAPER_ERROR, 10),
        ),
        Mistake(
            "width_as_margin_and_sign",
            "Those have two slips: the whole width stands for the margin, and a negative t has given a p-value above "
            "1.",
            lambda: signed_p_values(2 * PAPER_ERROR),
        ),
        Mistake(
            "normal_multiplier_and_sign",
            "Those have two slips: the t interval is undone with 1.96, and a negative t has given a p-value above 1.",
            lambda: signed_p_values(2.4 / 1.96),
        ),
        Mistake(
            "normal_multiplier_and_one_tail",
            "Those have two slips: the t interval is undone with 1.96, and each p-value counts only one tail.",
            lambda: paper_p_values(error=2.4 / 1.96) / 2,
        ),
        Mistake(
            "one_tail_throughout",
            "Those are one-sided twice over: the multiplier leaves 5% in each tail, and each p-value counts only one "
            "tail.",
            lambda: paper_p_values(error=ONE_TAILED_ERROR) / 2,
        ),
    ],
    why="An interval holds the test of every value at once, so it tells a reader more than one p-value can.",
    hints=[
        "Where in the interval is the estimate? What was multiplied by what to make the margin?",
        "For each hypothesis, count the standard errors from its value to the estimate.",
    ],
)


def nested_designs(rng, case):
    """Weak added columns, so that the p-value is not lost in rounding."""
    if case == 0:
        X = np.vander([0, 1, 2, 3, 5, 6], 3, increasing=True)
        return dict(X_small=X[:, :1], X_large=X, y=np.array([2, 8, 4, 11, 9, 14]) + rng.integers(0, 3, 6))
    n, p, q = [(9, 4, 2), (8, 3, 1), (12, 5, 3), (10, 4, 3), (25, 5, 2)][case - 1]
    X = design(rng, n, p)
    small = X[:, : p - q] if case % 2 else np.delete(X, np.arange(1, q + 1), axis=1)
    return dict(
        X_small=small, X_large=X, y=small @ rng.uniform(1, 3, p - q) + 0.5 * X.sum(axis=1) + rng.normal(0, 2, n)
    )


def f_tail(F, q, df):
    return special.betainc(df / 2, q / 2, df / (df + q * F))


def f_test_with(statistic=lambda fall, left, q, df: fall / q / (left / df), tail=f_tail, spare=0):
    def test(X_small, X_large, y):
        q, df = X_large.shape[1] - X_small.shape[1], len(y) - X_large.shape[1] + spare
        fall = np.sum((residuals(X_small, y) - residuals(X_large, y)) ** 2)
        F = statistic(fall, rss(X_large, y), q, df)
        return F, tail(F, q, df)

    return test


def f_test_on(X_small, X_large, y, q, df):
    F = (rss(X_small, y) / rss(X_large, y) - 1) * df / q
    return F, f_tail(F, q, df)


def f_test_by_r_squared(X_small, X_large, y):
    small, large = (1 - rss(X, y) / (len(y) * np.var(y)) for X in (X_small, X_large))
    q, df = X_large.shape[1] - X_small.shape[1], len(y) - X_large.shape[1]
    F = (large - small) / (1 - large) * df / q
    return [F, 1 - stats.f.cdf(F, q, df)]


nested_f_test = Function(
    inputs=nested_designs,
    parts=["F", "p-value"],
    reference=f_test_with(),
    mistakes=[
        Mistake(
            "fall_not_shared",
            "Your numerator is the whole fall in RSS. Each added column brings some fall by luck, so share it out.",
            f_test_with(lambda fall, left, q, df: fall / (left / df)),
        ),
        Mistake(
            "smaller_variance",
            r"Your $\hat\sigma^2$ comes from the smaller model, whose residuals hold any effect that it left out.",
            f_test_with(lambda fall, left, q, df: fall / q / ((left + fall) / (df + q))),
        ),
        Mistake(
            "smaller_rss_underneath",
            "Your denominator has the smaller model's RSS, which is the larger number. Which fit measures the noise?",
            f_test_with(lambda fall, left, q, df: fall / q / ((left + fall) / df)),
        ),
        Mistake(
            "sums_for_averages",
            "You compared two sums of squares. Divide each by its degrees of freedom first.",
            f_test_with(lambda fall, left, q, df: fall / left),
        ),
        Mistake("intercept_counted_twice", INTERCEPT_TWICE, f_test_with(spare=-1)),
        Mistake(
            "degrees_of_freedom_swapped",
            "Your F law has its degrees of freedom the wrong way round. The numerator's come first.",
            f_test_with(tail=lambda F, q, df: f_tail(F, df, q)),
        ),
        Mistake("upper_tail_doubled", UPPER_TAIL_DOUBLED, f_test_with(tail=lambda *a: 2 * f_tail(*a))),
        Mistake("lower_tail", LOWER_TAIL, f_test_with(tail=lambda *a: 1 - f_tail(*a))),
        Mistake(
            "all_predictors_counted",
            "Your numerator has a degree of freedom for every predictor, as in the printout's overall test. Only the "
            "added columns are being tested.",
            lambda X_small, X_large, y: f_test_on(X_small, X_large, y, X_large.shape[1] - 1, len(y) - X_large.shape[1]),
        ),
        Mistake(
            "degrees_of_the_smaller_model",
            "Your denominator has the smaller model's degrees of freedom. They should belong to the fit whose RSS it "
            "holds.",
            lambda X_small, X_large, y: f_test_with(spare=X_large.shape[1] - X_small.shape[1])(X_small, X_large, y),
        ),
        Mistake(
            "lengths_for_squares",
            "Your F compares the lengths of the residual vectors. RSS is a squared length.",
            f_test_with(lambda fall, left, q, df: ((left + fall) ** 0.5 - left**0.5) / q / (left**0.5 / df)),
        ),
        Mistake(
            "rise_for_fall",
            "Your F is negative. Which model must have the larger RSS?",
            f_test_with(lambda fall, left, q, df: -fall / q / (left / df), tail=lambda F, q, df: 1),
        ),
        Mistake(
            "ratio_of_variances",
            r"That is the ratio of the two models' $\hat\sigma^2$. The numerator should hold only what the added "
            "columns explain.",
            f_test_with(lambda fall, left, q, df: (left + fall) / (df + q) / (left / df)),
        ),
    ],
    alternatives=[f_test_by_r_squared, f_test_with(tail=stats.f.sf)],
    why="One test covers any group of columns, such as all the indicators of a species.",
    hints=[
        "Write a small function that gives the RSS of one design, and call it twice.",
        "The shapes of the two matrices give you $n$, $p$ and $q$. Which matrix does $p$ belong to?",
    ],
    points=3,
)

f_is_t_squared_derivation = Derivation(
    symbols=dict(
        r_i=Fixed(),
        u_i=Fixed(),
        s=Fixed(positive=True),
        b=Fixed(such_that="sum_i r_i (u_i - b r_i) = 0"),
    ),
    start="(sum_i u_i^2 - sum_i (u_i - b r_i)^2) / s^2",
    goal="b^2 / (s^2 / sum_i r_i^2)",
    alternatives=[
        """
        sum_i (u_i - b r_i)^2
        = sum_i u_i^2 - 2 b sum_i r_i u_i + b^2 sum_i r_i^2
        = sum_i u_i^2 - b^2 sum_i r_i^2

        (sum_i u_i^2 - sum_i (u_i - b r_i)^2) / s^2
        = b^2 sum_i r_i^2 / s^2
        = b^2 / (s^2 / sum_i r_i^2)
        """,
        """
        (sum_i u_i^2 - sum_i (u_i - b r_i)^2) / s^2
        = (2 b sum_i r_i u_i - b^2 sum_i r_i^2) / s^2
        = (sum_i r_i u_i)^2 / (s^2 sum_i r_i^2)
        = b^2 / (s^2 / sum_i r_i^2)
        """,
    ],
    false_chains=[
        """
        (sum_i u_i^2 - sum_i (u_i - b r_i)^2) / s^2
        = (sum_i u_i^2 - sum_i u_i^2 - b^2 sum_i r_i^2) / s^2  # false
        """,
        """
        (sum_i u_i^2 - sum_i (u_i - b r_i)^2) / s^2
        = (2 b sum_i r_i u_i + b^2 sum_i r_i^2) / s^2  # false
        """,
    ],
    why="Every t test in the table is a comparison of two models: with that column, and without it.",
    hints=[
        "Expand the square in the second sum, and take $b$ outside. What cancels?",
        r"Use the definition of $b$ to write $\sum_i r_i u_i$ as a multiple of $\sum_i r_i^2$.",
    ],
)


def summary_with(spent=lambda p: p, adjust=None, power=0.5):
    def summary(X, y):
        (n, p), fitted = X.shape, y - residuals(X, y)
        r2, df = np.var(fitted) / np.var(y), n - spent(p)
        return (rss(X, y) / df) ** power, r2, adjust(r2, n, p) if adjust else r2 - (1 - r2) * (n - 1 - df) / df

    return summary


def summary_by_correlation(X, y):
    fitted = X @ np.linalg.solve(X.T @ X, X.T @ y)
    noise = np.std(y - fitted, ddof=X.shape[1])
    return [noise, np.corrcoef(y, fitted)[0, 1] ** 2, 1 - noise**2 / np.var(y, ddof=1)]


def uncentred_summary(X, y):
    (n, p), left = X.shape, rss(X, y) / (y @ y)
    return summary_with()(X, y)[0], 1 - left, 1 - left * (n - 1) / (n - p)


def with_noise(noise):
    return lambda X, y: (noise(X, y), *summary_with()(X, y)[1:])


def with_r_squared(change):
    """The summary with a wrong R², which is carried into the adjusted one."""

    def summary(X, y):
        noise, r2, _ = summary_with()(X, y)
        return noise, change(r2), 1 - (1 - change(r2)) * (len(y) - 1) / (len(y) - X.shape[1])

    return summary


fit_summary = Function(
    inputs=small_regression,
    parts=["residual standard error", "R²", "adjusted R²"],
    reference=summary_with(),
    mistakes=[
        Mistake(
            "variance_for_standard_error",
            r"Your first number is $\hat\sigma^2$. The printout gives it in the units of `y`.",
            summary_with(power=1),
        ),
        Mistake("intercept_counted_twice", INTERCEPT_TWICE, summary_with(spent=lambda p: p + 1)),
        Mistake(
            "intercept_counted_twice_in_adjustment",
            "Your adjustment uses $n - p - 1$, from books in which $p$ leaves out the intercept. Ours counts it.",
            summary_with(adjust=lambda r2, n, p: 1 - (1 - r2) * (n - 1) / (n - p - 1)),
        ),
        Mistake(
            "total_divided_by_n",
            "You divided TSS by $n$, as `np.var` does. Measuring from the mean has used up a degree of freedom.",
            summary_with(adjust=lambda r2, n, p: 1 - (1 - r2) * n / (n - p)),
        ),
        Mistake(
            "ratio_upside_down",
            "Your adjustment raises $R^2$. Which sum of squares has the fewer degrees of freedom?",
            summary_with(adjust=lambda r2, n, p: 1 - (1 - r2) * (n - p) / (n - 1)),
        ),
        Mistake("total_not_centred", "Your TSS measures `y` from zero. Measure it from its mean.", uncentred_summary),
        Mistake("divided_by_n", DIVIDED_BY_N, with_noise(lambda X, y: np.std(residuals(X, y)))),
        Mistake("counted_one_column", COUNTED_ONE_COLUMN, with_noise(lambda X, y: np.std(residuals(X, y), ddof=1))),
        Mistake(
            "counted_two_columns",
            "Your degrees of freedom are $n - 2$, which is right only when `X` has two columns.",
            summary_with(spent=lambda p: 2),
        ),
        Mistake(
            "share_left_for_share_explained",
            "Your $R^2$ is the share of the variation that is left in the residuals. A perfect fit should score 1.",
            with_r_squared(lambda r2: 1 - r2),
        ),
        Mistake(
            "correlation_not_squared",
            "Your $R^2$ is the correlation of `y` with the fitted values. That is $R$.",
            with_r_squared(np.sqrt),
        ),
        Mistake(
            "explained_share_adjusted",
            "Your adjustment scales $R^2$ itself. The degrees of freedom belong with the share that is left "
            "unexplained.",
            summary_with(adjust=lambda r2, n, p: r2 * (n - 1) / (n - p)),
        ),
    ],
    alternatives=[summary_by_correlation, summary_with(adjust=lambda r2, n, p: 1 - (1 - r2) * (n - 1) / (n - p))],
    why=r"Unlike $R^2$, the adjusted version can fall when a column is added, and can even be negative.",
    hints=[
        "Everything comes from RSS, TSS and the shape of `X`.",
        "TSS is the RSS of a model with one column. How many degrees of freedom does that leave it?",
    ],
    points=3,
)

best_of_forty_explained = Written(
    rubric={
        "A p-value supposes that the null hypothesis is true, so it is not the chance of a fluke": 1,
        "A p-value depends on the standard error too, so it does not give the size of the effect": 1,
        r"Finds $1 - 0.98^{40} \approx 0.55$, and concludes that the result is unsurprising": 1,
        "Suggests a correction for all 40 tests, or a test of the winner on fresh data": 1,
    },
    hints=[
        "What is supposed to be true while a p-value is calculated? Which two numbers make a t statistic?",
        "A useless substance has a uniform p-value. What is the chance that all 40 are above 0.02?",
    ],
    points=4,
)

sandwich_derivation = Derivation(
    symbols=dict(
        X=Fixed("n x p"),
        theta=Fixed("p"),
        eps=Random("n", mean="0"),
        D=Defined("Var(eps)"),
        Y=Defined("X theta + eps", called="the model"),
        theta_hat=Defined("inv(X'X) X' Y"),
    ),
    start="Cov(theta_hat)",
    ending_in=["X", "D"],
    alternatives=[
        """
        Cov(theta_hat)
        = Cov(inv(X'X) X' (X theta + eps))
        = Cov(theta + inv(X'X) X' eps)
        = inv(X'X) X' Cov(eps) X inv(X'X)
        = inv(X'X) X' D X inv(X'X)
        """,
        """
        Cov(theta_hat)
        = inv(X'X) X' Cov(Y) (inv(X'X) X')'
        = inv(X'X) X' D X inv(X'X)
        """,
    ],
    false_chains=[
        """
        Cov(theta_hat)
        = inv(X'X) X' Cov(Y) X inv(X'X)
        = inv(X'X) X' D X  # false
        """,
        """
        Cov(theta_hat)
        = X' Cov(Y) X  # false
        """,
    ],
    why=r"Only when the variances are equal is the filling sure to cancel a slice, leaving $\sigma^2 (X^\top X)^{-1}$.",
    hints=[
        r"The estimate is a fixed matrix times $Y$, and $\operatorname{Cov}(AY) = A \operatorname{Cov}(Y) A^\top$.",
        r"Does adding $X\theta$ to the errors change their covariance matrix?",
    ],
)


def robust_errors(X, variances):
    return np.sqrt(news(X) ** 2 @ variances) / np.sum(news(X) ** 2, axis=1)


def sandwich_by_matrices(X, y):
    bread = np.linalg.inv(X.T @ X)
    return np.sqrt(np.diag(bread @ X.T @ np.diag((y - X @ bread @ X.T @ y) ** 2) @ X @ bread))


sandwich_standard_errors = Function(
    inputs=small_regression,
    reference=lambda X, y: robust_errors(X, residuals(X, y) ** 2),
    mistakes=[
        Mistake(
            "usual_standard_errors",
            "Those are the usual standard errors, which give every row the same variance.",
            standard_errors,
        ),
        Mistake(
            "squared_residuals_pooled",
            "You averaged the squared residuals. Each must stay with its own row.",
            lambda X, y: standard_errors(X, y, 0),
        ),
        Mistake(
            "variance_for_standard_error",
            "Those are the variances. A standard error has the same units as its estimate.",
            lambda X, y: robust_errors(X, residuals(X, y) ** 2) ** 2,
        ),
        Mistake(
            "corrected_for_degrees_of_freedom",
            "You scaled the variances by $n/(n - p)$. That is the version called HC1; here use no correction.",
            lambda X, y: robust_errors(X, residuals(X, y) ** 2 * len(y) / (len(y) - X.shape[1])),
        ),
        Mistake(
            "outcomes_for_residuals",
            "You squared the outcomes. A variance is about the distance from the mean.",
            lambda X, y: robust_errors(X, y**2),
        ),
        Mistake(
            "filling_without_bread",
            r"That comes from the filling alone. What stands on each side of it?",
            lambda X, y: np.sqrt(residuals(X, y) ** 2 @ X**2),
        ),
        Mistake(
            "sizes_not_squared",
            "Your filling holds the sizes of the residuals. Each entry stands for a variance.",
            lambda X, y: robust_errors(X, np.abs(residuals(X, y))),
        ),
        Mistake(
            "residuals_squared_twice",
            "Your filling holds the fourth powers of the residuals. Each entry stands for a variance.",
            lambda X, y: robust_errors(X, residuals(X, y) ** 4),
        ),
        Mistake(
            "one_slice_of_bread",
            "That has the inverse on only one side of the filling. How does a fixed matrix come out of a covariance?",
            lambda X, y: np.sqrt(np.diag(np.linalg.solve(X.T @ X, X.T * residuals(X, y) ** 2 @ X))),
        ),
        Mistake(
            "pooled_and_one_slice",
            "All your standard errors equal the typical residual. Does each squared residual stay with its own "
            "row? What stands on each side of the filling?",
            lambda X, y: np.full(X.shape[1], np.std(residuals(X, y))),
        ),
        Mistake(
            "multiplied_entry_by_entry",
            "That multiplies the three layers entry by entry. They need the matrix product.",
            lambda X, y: np.sqrt(residuals(X, y) ** 2 @ X**2) / np.sum(news(X) ** 2, axis=1),
        ),
        Mistake(
            "extra_root_n",
            r"Your standard errors are too small by a factor of $\sqrt n$. The sample size is already inside $X^T X$.",
            lambda X, y: robust_errors(X, residuals(X, y) ** 2 / len(y)),
        ),
    ],
    alternatives=[sandwich_by_matrices, lambda X, y: np.linalg.norm(np.linalg.pinv(X) * residuals(X, y), axis=1)],
    why="The estimates have not changed. Only our account of how much they vary has.",
    hints=[
        r"Find $\operatorname{Cov}(\hat\theta)$ when $\operatorname{Cov}(Y)$ is a diagonal matrix $D$.",
        "`np.diag` turns a vector into a diagonal matrix, and also picks the diagonal out of a matrix.",
    ],
)


def fitted_logistic(rng, case):
    """The first p rows come again with the other outcome, so that the data cannot be separated."""
    n, p = [(5, 2), (9, 3), (12, 2), (14, 4), (20, 3), (30, 2)][case]
    X = design(rng, n, p) if case else np.vander([2, 4, 1, 3, 5 + rng.integers(0, 3)], 2, increasing=True)
    y = (rng.uniform(size=n) < special.expit(X[:, 1] - 2)).astype(int) if case else np.array([0, 1, 0, 0, 1])
    X, y, theta = np.vstack([X, X[:p]]), np.append(y, 1 - y[:p]), np.zeros(p)
    for _ in range(25):
        pi = special.expit(X @ theta)
        theta += np.linalg.solve(X.T * (pi * (1 - pi)) @ X, X.T @ (y - pi))
    return dict(X=X, y=y, theta=theta)


def deviance(y, eta):
    return 2 * np.sum(np.logaddexp(0, eta) - y * eta)


def deviances_with(null=lambda y, theta: special.logit(np.mean(y)), factor=1, charge=lambda p: 2 * p, measure=deviance):
    def summary(X, y, theta):
        residual = factor * measure(y, X @ theta)
        return factor * measure(y, null(y, theta)), residual, residual + charge(len(theta))

    return summary


deviance_summary = Function(
    inputs=fitted_logistic,
    parts=["null deviance", "residual deviance", "AIC"],
    reference=deviances_with(),
    mistakes=[
        Mistake(
            "intercept_not_refitted",
            "Your null model keeps `theta[0]`, which was fitted beside the other columns. What is best without them?",
            deviances_with(null=lambda y, theta: theta[0]),
        ),
        Mistake(
            "null_model_of_one_half",
            "Your null model gives every row a probability of 1/2. It still has an intercept to fit.",
            deviances_with(null=lambda y, theta: 0),
        ),
        Mistake("factor_of_two_lost", r"Your deviances are $-\ell$. A factor is missing.", deviances_with(factor=0.5)),
        Mistake(
            "deviance_negative",
            "Your deviances are negative. Like RSS, a deviance is zero for a perfect fit, and grows for a worse one.",
            deviances_with(factor=-1),
        ),
        Mistake(
            "only_the_ones_counted",
            "You added up only the rows with $y = 1$. The model gave a probability to each zero as well.",
            deviances_with(measure=lambda y, eta: -2 * np.sum(y * special.log_expit(eta))),
        ),
        Mistake(
            "intercept_not_charged",
            "Your AIC is 2 too small. The intercept is a coefficient too.",
            deviances_with(charge=lambda p: 2 * p - 2),
        ),
        Mistake(
            "charge_subtracted",
            "Your AIC rewards extra coefficients. Lower is better, so which way should the charge go?",
            deviances_with(charge=lambda p: -2 * p),
        ),
        Mistake(
            "charge_halved",
            "Your AIC charges only 1 for each coefficient. Is that charge on the same scale as the deviance?",
            deviances_with(charge=lambda p: p),
        ),
        Mistake(
            "charge_for_residual_degrees",
            "Your AIC charges for the degrees of freedom that are left over. It is the fitted coefficients that cost.",
            lambda X, y, theta: deviances_with(charge=lambda p: 2 * (len(y) - p))(X, y, theta),
        ),
        Mistake(
            "null_probability_squashed",
            "Your null model has the share of ones as its log-odds. That share is a probability already.",
            deviances_with(null=lambda y, theta: np.mean(y)),
        ),
        Mistake(
            "averaged_over_the_rows",
            "Your deviances are averages over the rows. A log-likelihood is a sum.",
            deviances_with(measure=lambda y, eta: deviance(y, eta) / len(y)),
        ),
        Mistake(
            "outcomes_swapped",
            "Your deviances give each row the probability of the outcome that did not happen.",
            deviances_with(measure=lambda y, eta: deviance(1 - y, eta)),
        ),
    ],
    alternatives=[
        deviances_with(measure=lambda y, eta: -2 * stats.bernoulli.logpmf(y, special.expit(eta)).sum()),
        deviances_with(measure=lambda y, eta: -2 * special.log_expit((2 * y - 1) * eta).sum()),
    ],
    why="The null deviance stands to the residual deviance as TSS stands to RSS.",
    hints=[
        "Write one function that turns probabilities into a deviance, and use it twice.",
        "If every row must have the same probability, which value makes these outcomes most likely?",
    ],
    points=3,
)

FALL = 7.952
F_RATIO = FALL / (20.315 / 21)
FALL_TAIL = special.erfc(np.sqrt(FALL / 2))

shuttle_ratio_test = Number(
    reference=lambda: (FALL, FALL_TAIL),
    # As one array, the small p-value would be held only to the size of the statistic.
    parts=["statistic", "p_value"],
    mistakes=[
        Mistake(
            "doubled_again",
            "You doubled the fall. A deviance has the factor 2 in it already.",
            lambda: (2 * FALL, special.chdtrc(1, 2 * FALL)),
        ),
        Mistake(
            "intercept_counted",
            "You used 2 degrees of freedom. The intercept is in both models, so it is not being tested.",
            lambda: (FALL, special.chdtrc(2, FALL)),
        ),
        Mistake(
            "lower_tail_or_residual_degrees_of_freedom",  # Both slips happen to give 0.995.
            "Your p-value is near 1. Either you took the lower tail, or you used the degrees of freedom that are "
            "left over. Check both.",
            lambda: (FALL, special.chdtrc(21, FALL)),
        ),
        Mistake(
            "ratio_of_deviances",
            "You divided the deviances. They are logarithms, so a ratio of likelihoods has become a difference.",
            lambda: (28.267 / 20.315, special.chdtrc(1, 28.267 / 20.315)),
        ),
        Mistake(
            "wald_for_likelihood_ratio",
            "That is the Wald test, with $z^2$ as its statistic. This test compares the two deviances.",
            lambda: (2.145**2, 0.0320),
        ),
        Mistake("upper_tail_doubled", UPPER_TAIL_DOUBLED, lambda: (FALL, 2 * FALL_TAIL)),
        Mistake(
            "fall_halved",
            "Your statistic is the log of the likelihood ratio, which is not on the scale of the chi-squared law. "
            "How is a deviance made from a log-likelihood?",
            lambda: (FALL / 2, special.chdtrc(1, FALL / 2)),
        ),
        Mistake(
            "rise_for_fall",
            "Your statistic is negative. Which model must have the larger deviance?",
            lambda: (-FALL, 1),
        ),
        Mistake(
            "f_ratio",
            "That is an F ratio. Logistic regression has no noise variance to estimate, so the fall needs no "
            "denominator.",
            lambda: (F_RATIO, special.chdtrc(1, F_RATIO)),
        ),
        Mistake(
            "residual_deviance_tested",
            "That tests the residual deviance against its own degrees of freedom. The question compares two models.",
            lambda: (20.315, special.chdtrc(21, 20.315)),
        ),
        Mistake(
            "tail_halved",
            "Your p-value is half the upper tail. That whole tail counts against the smaller model.",
            lambda: (FALL, FALL_TAIL / 2),
        ),
        Mistake(
            "density_for_tail",
            "Your p-value is the height of the density at the statistic. A probability is an area under it.",
            lambda: (FALL, np.exp(-FALL / 2) / np.sqrt(2 * np.pi * FALL)),
        ),
        Mistake(
            "ratio_and_intercept_counted",
            "That has two slips. The deviances are logarithms, so their ratio is not the statistic; and the intercept "
            "is in both models, so it adds no degree of freedom.",
            lambda: (28.267 / 20.315, special.chdtrc(2, 28.267 / 20.315)),
        ),
        Mistake(
            "doubled_and_intercept_counted",
            "That has two slips. A deviance has the factor 2 in it already; and the intercept is in both models, so "
            "it adds no degree of freedom.",
            lambda: (2 * FALL, special.chdtrc(2, 2 * FALL)),
        ),
        Mistake(
            "doubled_and_residual_degrees",
            "That has two slips. A deviance has the factor 2 in it already; and the degrees of freedom count what is "
            "tested, not what is left over.",
            lambda: (2 * FALL, special.chdtrc(21, 2 * FALL)),
        ),
    ],
    why="R leaves this test for you to do. It is the logistic printout's counterpart of the F statistic.",
    hints=["How far did the deviance fall, and how many columns were added to bring that about?"],
)
