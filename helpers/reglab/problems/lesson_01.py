"""Problems on signal, noise and R²."""

from reglab.problems import Draft, dot, generator, products, roundable, stories, table
from reglab.problems.quantity import squares_about_mean
from reglab.problems.text import listed


@generator("01", "Signal and noise in three groups")
def variance_split(p: Draft) -> None:
    """Eve's law from a table of conditional means and standard deviations."""
    outcome, group = p.pick(
        ("a train's delay (minutes)", "route"), ("a profit (£000)", "shop"), ("a temperature (°C)", "site")
    )
    chance = p.pick([0.2, 0.3, 0.5], [0.5, 0.4, 0.1], [0.25, 0.5, 0.25], [0.6, 0.2, 0.2], [0.1, 0.3, 0.6])
    mean, sd = p.integers(2, 12, 3), [p.integer(1, 4) for _ in range(3)]
    p.say(
        f"$Y$ is {outcome}, and $X$ says which of three kinds of {group} it goes with.",
        table({"$x$": [1, 2, 3], "$P(X = x)$": chance, r"Mean $\mu(x)$": mean, r"Standard deviation $\sigma(x)$": sd}),
    )
    overall = dot(chance, mean)
    signal = p.number(
        r"Find the variance of the signal, $\Var \mu(X)$.",
        roundable(dot(chance, mean, mean)) - roundable(overall**2),
        hint=r"$\mu(X)$ is a random variable with three values. Find its mean first.",
        working=rf"$E[\mu(X)] = {products(chance, mean)} = {overall}$, and the squared distances from it average to "
        rf"${products(chance, [f'({m - overall})^2' for m in mean])}$.",
    )
    p.mistake("unweighted", dot(mean, mean) / 3 - (sum(mean) / 3) ** 2, "The groups are not equally likely.")
    noise = p.number(
        r"Find the variance of the regression error, $\Var U$.",
        dot(chance, sd, sd),
        hint=r"$U$ has mean zero in every group, so its variance is $E[\sigma^2(X)]$.",
        working=rf"$\Var U = E[\sigma^2(X)] = {products(chance, [s**2 for s in sd])}$.",
    )
    p.mistake("averaged_sds", dot(chance, sd) ** 2, "You averaged and then squared. It is variances that average.")
    p.number(
        "Find the population $R^2$.",
        signal / (signal + noise),
        hint=r"By Eve's law, $\Var Y$ is the sum of your two variances.",
        working=rf"By Eve's law $\Var Y = {signal + noise}$, and the signal's share is ${signal}/{signal + noise}$.",
    )
    p.mistake("unexplained_share", noise / (signal + noise), "That is the share of the noise.")
    p.mistake("signal_over_noise", signal / noise, "You divided by the variance of the noise, not by that of $Y$.")


@generator("01", "The R² of a model")
def population_r_squared(p: Draft) -> None:
    """The variance of a linear signal, for a predictor with a named law."""
    k, intercept, slope, sd = p.integer(2, 6), p.integer(1, 9), p.pick(-3, -2, -0.5, 0.5, 2, 3), p.integer(2, 5)
    law, variance, rule = p.pick(
        (f"Normal with mean 1 and standard deviation {k}", k**2, f"{k}^2"),
        (f"uniform on $(0, {3 * k})$", 9 * k**2 / 12, f"{3 * k}^2/12"),
        (f"exponential with mean {k}", k**2, "(E[X])^2"),
        (f"Poisson with mean {k}", k, "E[X]"),
        (f"Binomial with {4 * k} trials and success probability 0.5", k, rf"{4 * k} \times 0.5 \times 0.5"),
    )
    p.say(
        rf"Let $Y = {intercept} + {slope}X + \varepsilon$, where $X$ is {law}. "
        rf"The error $\varepsilon$ is independent of $X$, with mean 0 and standard deviation {sd}."
    )
    signal = p.number(
        r"Find $\Var \mu(X)$, where $\mu(X) = E[Y \mid X]$.",
        slope**2 * variance,
        hint=r"Write down $\mu(X)$. What do a shift and a multiplier each do to a variance?",
        working=rf"$\mu(X) = {intercept} + {slope}X$ and $\Var X = {rule} = {variance}$, "
        rf"so $\Var \mu(X) = ({slope})^2 \times {variance}$.",
    )
    p.mistake("slope_not_squared", slope * variance, "A multiplier comes out of a variance squared.")
    p.number(
        "Find the population $R^2$.",
        signal / (signal + sd**2),
        hint=r"Here $U = \varepsilon$, and the variances of signal and noise add.",
        working=rf"$\Var U = {sd}^2$, so $R^2 = {signal}/({signal} + {sd**2})$.",
    )
    p.mistake("sd_for_variance", signal / (signal + sd), "You added the error's standard deviation, not its variance.")
    p.mistake("unexplained_share", sd**2 / (signal + sd**2), "That is the share of the noise.")


@generator("01", "Two errors under a wrong model")
def errors_under_wrong_model(p: Draft) -> None:
    """The regression error against the error of a model whose mean is wrong."""
    c, theta, x = p.pick(0.5, 2, 3), p.integer(2, 9), p.integer(2, 6)
    shape, mean = p.pick((f"{c}x^2", c * x**2), (f"{10 * c} + x", 10 * c + x), (f"{60 * c}/x", 60 * c / x))
    y = round(mean) + p.integer(-5, 5)
    p.say(
        rf"For a positive predictor, the true conditional mean is $\mu(x) = {shape}$. An analyst writes "
        rf"$Y = {theta}X + \varepsilon$ instead. One observation has $x = {x}$ and $y = {y}$."
    )
    p.number(
        "Find its regression error $U$.",
        y - mean,
        hint="The regression error is measured from the true mean.",
        working=rf"$\mu({x}) = {mean}$, so $U = {y} - {mean}$.",
    )
    p.mistake("model_error", y - theta * x, r"That is $\varepsilon$, which is measured from the analyst's line.")
    p.number(
        rf"Find $E[\varepsilon \mid X = {x}]$.",
        mean - theta * x,
        hint=r"Solve the analyst's equation for $\varepsilon$, then take the mean given $X$.",
        working=rf"$\varepsilon = Y - {theta}X$ has conditional mean $\mu({x}) - {theta * x} = {mean} - {theta * x}$.",
    )
    p.mistake("assumed_zero", 0, r"$U$ always has conditional mean zero. For $\varepsilon$ that needs a right model.")
    p.mistake("observed_error", y - theta * x, r"That is this observation's $\varepsilon$, and not its mean.")


@generator("01", "A sample R² by hand")
def sample_r_squared(p: Draft) -> None:
    """RSS, TSS and R² from five outcomes and their least-squares fitted values."""
    (_, outcome), middle, slope = p.pick(*stories.RISING), p.integer(12, 30), p.integer(1, 4)
    bend, twist = p.integer(-2, 2), p.pick(-1, 0, 1)
    fitted = [middle + slope * step for step in range(-2, 3)]
    # Both patterns are orthogonal to a line, so these really are least-squares residuals.
    residuals = [bend * b + twist * t for b, t in zip([2, -1, -2, -1, 2], [-1, 2, 0, -2, 1], strict=True)]
    y = [f + u for f, u in zip(fitted, residuals, strict=True)]
    p.say(
        f"A line with an intercept is fitted by least squares to five values of {outcome}.",
        table({"$y$": y, r"Fitted $\hat y$": fitted}),
    )
    rss = p.number(
        "Find the residual sum of squares.",
        dot(residuals, residuals),
        hint="Subtract each fitted value from its outcome, square, and add.",
        working=rf"The residuals are ${listed(residuals)}$. Square them and add.",
    )
    p.mistake("mean_for_sum", dot(residuals, residuals) / 5, "That is the mean of the squares, and not their sum.")
    tss = squares_about_mean(y)
    p.number(
        "Find the sample $R^2$.",
        1 - rss / tss,
        hint=r"Compare the RSS with the sum of squares about $\bar y$.",
        working=rf"$\bar y = {middle}$, so $\TSS = \sum (y_i - {middle})^2 = {tss}$ and $R^2 = 1 - {rss}/{tss}$.",
    )
    p.mistake("unexplained_share", rss / tss, "That is the share that the line leaves unexplained.")
    p.mistake("uncentred", 1 - rss / dot(y, y), r"With an intercept, the total sum of squares is taken about $\bar y$.")


@generator("01", "What is always true of the regression error")
def regression_error_facts(p: Draft) -> None:
    """One fact that needs no model, among claims that need one."""
    g = p.pick("X", "X^2", r"\sin X", "|X|", r"\mu(X)")
    p.say(r"Let $\mu(x) = E[Y \mid X = x]$ and $U = Y - \mu(X)$. All moments are finite, and nothing else is assumed.")
    true = p.pick(
        (rf"$\Cov(U, {g}) = 0$", r"Condition on $X$, take out what is known, and use $E[U \mid X] = 0$."),
        (rf"$E[U \cdot {g} \mid X] = 0$", r"Take out what is known, and use $E[U \mid X] = 0$."),
        (r"$\Var U = E[\Var(Y \mid X)]$", r"Apply Eve's law to $U$, whose conditional mean is zero."),
        (r"$\Cov(U, Y) = \Var U$", r"$Y = \mu(X) + U$, and $U$ is uncorrelated with $\mu(X)$."),
        (r"$\Var \mu(X) \le \Var Y$", r"The difference is $\Var U$, which cannot be negative."),
    )
    false = {
        "independent": ("$U$ is independent of $X$", "The spread of $U$ can change with $X$."),
        "equal_variances": (r"$\Var(U \mid X) = \Var U$", "That is homoskedasticity, which is an extra assumption."),
        "uncorrelated_with_y": (r"$\Cov(U, Y) = 0$", "$U$ is a part of $Y$, so they move together."),
        "square_uncorrelated": (rf"$\Cov(U^2, {g}) = 0$", r"$E[U^2 \mid X] = \sigma^2(X)$ can change with $X$."),
        "symmetric": ("$E[U^3] = 0$", "A mean of zero does not make $U$ symmetric."),
        "not_random": (r"$\Var(U \mid X) = 0$", "Knowing $X$ fixes the signal, but not the noise."),
    }
    p.choice(
        "Which statement must be true?",
        hint=r"All that you know is $E[U \mid X] = 0$. Try each claim on $U = XZ$, "
        "where $Z$ has mean zero and is independent of $X$.",
        right=true,
        **dict(p.random.sample(list(false.items()), 3)),
    )
