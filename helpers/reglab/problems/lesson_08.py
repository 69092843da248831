"""Problems on leverage and prediction, with σ known."""

from reglab.problems import Draft, generator, matrix, sqrt, stories, table
from reglab.problems.quantity import squares_about_mean

MODEL = r"The linear model is right, and its errors are independent $N(0, \sigma^2)$"


@generator("08", "The leverage of a new row")
def leverage_of_new_row(p: Draft) -> None:
    """Leverage from (XᵀX)⁻¹, and the spread of a fitted mean."""
    (predictor, outcome), n, mx, sxx = p.pick(*stories.RISING), p.pick(5, 10, 20), p.integer(2, 5), p.pick(20, 25, 50)
    x, sd = mx + p.integer(-1, 5), p.integer(2, 6)
    a, b, d = 1 / n + mx**2 / sxx, -mx / sxx, 1 / sxx
    p.say(
        rf"A line is fitted to {outcome} against {predictor}, $x$. {MODEL}, with $\sigma = {sd}$. "
        "With the column of ones first,",
        rf"$$(X^\top X)^{{-1}} = {matrix([[a, b], [b, d]])}.$$",
    )
    h = p.number(
        f"Find the leverage $h$ of a new row with $x = {x}$.",
        a + 2 * b * x + d * x**2,
        hint="The new row has two entries, and the first is 1.",
        working=rf"The row is $(1, {x})$, so $h = {a} + 2 \times {b} \times {x} + {d} \times {x}^2$.",
    )
    p.mistake("no_one_in_row", d * x**2, "The new row needs its 1, for the intercept.")
    p.mistake("diagonal_only", a + d * x**2, "The off-diagonal entries count too.")
    p.number(
        "Find the standard deviation of the fitted mean there.",
        sd * sqrt(h),
        hint=r"The fitted mean is the row times $\hat\theta$, whose covariance is $\sigma^2 (X^\top X)^{-1}$.",
        working=rf"Its variance is $\sigma^2 h$, so its standard deviation is ${sd}\sqrt{{{h}}}$.",
    )
    p.mistake("new_outcome", sd * sqrt(1 + h), "That includes the noise of a new outcome.")
    p.mistake("variance_for_sd", sd**2 * h, "That is the variance.")


@generator("08", "Which interval?")
def mean_or_new_outcome(p: Draft) -> None:
    """Choose between a band for the mean and an interval for new outcomes."""
    thing, outcome = p.pick(("flat", "rent"), ("lamb", "weight"), ("battery", "life"), ("journey", "duration"))
    h, sd, m = p.decimal(0.05, 0.45, 0.05), p.integer(2, 12), p.integer(3, 6)
    factors = {"mean": h, "new": 1 + h, "average": 1 / m + h, "residual": 1 - h}
    p.require(abs(factors["average"] - factors["residual"]) > 0.05)
    case, wanted = p.pick(
        ("mean", f"the expected {outcome} of a {thing} of that kind"),
        ("new", f"the {outcome} of the next {thing} of that kind"),
        ("average", f"the average {outcome} of the next {m} cases of that kind"),
    )
    p.say(
        rf"A regression predicts the {outcome} of a {thing}. {MODEL}, with $\sigma = {sd}$ known. "
        f"For one kind of {thing} "
        rf"the row has leverage $h = {h}$. You want a 95% interval for {wanted}, centred on the fitted value."
    )
    options = {
        "mean": (r"$\sigma^2 h$", "A true mean is fixed, so only the error of the fit counts."),
        "new": (r"$\sigma^2 (1 + h)$", r"One new outcome adds its own noise, $\sigma^2$, to the error of the fit."),
        "average": (
            rf"$\sigma^2 (1/{m} + h)$",
            f"An average of {m} new outcomes adds a share of the noise to the fit's error.",
        ),
        "residual": (r"$\sigma^2 (1 - h)$", "That is for a residual, whose outcome helped to make the fit."),
    }
    picked = p.choice(
        "What is the variance of the fitted value minus that target?",
        hint="Is the target fixed or random? If it is random, is it independent of the data?",
        right=options.pop(case),
        **options,
    )
    factor = picked.value(factors.pop(case), **factors)
    p.number(
        "Find the interval's margin, which is half its width. Use 1.96.",
        1.96 * sd * sqrt(factor),
        hint="The margin is 1.96 standard deviations of that difference.",
        working=rf"The margin is $1.96 \times {sd} \sqrt{{{factor}}}$.",
    )
    if case == "mean":
        p.mistake("noise_added", 1.96 * sd * sqrt(1 + h), "That is the margin for one new outcome.")
    else:
        p.mistake(
            "noise_left_out", 1.96 * sd * sqrt(h), "That is the margin for the mean. New outcomes have noise too."
        )
    p.mistake("no_square_root", 1.96 * sd * factor, r"The factor multiplies $\sigma^2$, so take its square root.")


@generator("08", "The price of useless columns")
def price_of_columns(p: Draft) -> None:
    """The average variance of the fitted values is σ²p/n."""
    n, k, added, sd = p.pick(20, 25, 40, 50), p.integer(1, 4), p.integer(3, 10), p.integer(2, 6)
    p.say(
        rf"A regression has $n = {n}$ rows, an intercept and $K = {k}$ more columns. {MODEL}, with $\sigma = {sd}$. "
        f"A colleague adds {added} columns whose true coefficients are zero. The design is fixed, "
        "with full column rank."
    )
    columns = 1 + k + added
    average = p.number(
        "Find the average variance of the fitted values in the colleague's model.",
        sd**2 * columns / n,
        hint="The leverages add up to the trace of $H$.",
        working=rf"Now $p = 1 + {k} + {added}$, and the average is $\sigma^2 p/n = {sd**2} \times {columns}/{n}$.",
    )
    p.mistake("intercept_not_counted", sd**2 * (columns - 1) / n, "The column of ones counts in $p$.")
    p.mistake("useless_columns_free", sd**2 * (1 + k) / n, "A useless column still has its coefficient estimated.")
    p.number(
        "A fresh outcome is drawn at every row. Find the expected mean squared error of those fitted values as "
        "predictions.",
        sd**2 + average,
        hint="The larger model is still right, so there is no bias. Fresh noise is independent of the fit.",
        working=rf"There is no bias, so the noise and the variance of the fit add: ${sd**2} + {average}$.",
    )
    p.mistake("training_error", sd**2 - average, "That is the error on the outcomes that were fitted, which flatters.")


@generator("08", "A residual at a far point")
def standardised_residual(p: Draft) -> None:
    """Leverage for a line, and the smaller variance of a residual."""
    x, sd, residual = p.integers(1, 6, 4), p.integer(2, 5), p.decimal(-4, 4, 0.5)
    x.append(p.pick(*(far for far in range(8, 15) if (sum(x) + far) % 5 == 0)))
    p.say(
        rf"A line with an intercept is fitted at five values of $x$. {MODEL}, with $\sigma = {sd}$. "
        rf"The residual at the largest $x$ is $\hat u = {residual}$.",
        table({"$x$": x}),
    )
    mx, sxx = sum(x) // 5, squares_about_mean(x)
    h = p.number(
        "Find the leverage of that point.",
        1 / 5 + (x[4] - mx) ** 2 / sxx,
        hint=r"For a line, $h_i = 1/n + (x_i - \bar x)^2 / \sum (x_j - \bar x)^2$.",
        working=rf"$\bar x = {mx}$ and $\sum (x_j - \bar x)^2 = {sxx}$, so $h = 1/5 + {x[4] - mx}^2/{sxx}$.",
    )
    p.mistake("intercept_left_out", (x[4] - mx) ** 2 / sxx, "The intercept adds $1/n$ to every leverage.")
    p.number(
        "Divide its residual by that residual's own standard deviation.",
        residual / (sd * sqrt(1 - h)),
        hint=r"The residuals have covariance matrix $\sigma^2 (I - H)$.",
        working=rf"$\Var \hat U = \sigma^2 (1 - h)$, which gives ${residual}/({sd}\sqrt{{1 - {h}}})$.",
    )
    p.mistake("error_variance", residual / sd, "A residual varies less than an error, since the line moves towards it.")
    p.mistake(
        "new_outcome", residual / (sd * sqrt(1 + h)), "$1 + h$ is for a new outcome. This one helped to make the fit."
    )
