"""Problems on estimating one coefficient by moments, least squares and likelihood."""

from reglab.problems import Defined, Draft, Fixed, Plot, Random, dot, generator, products, stories, table


def proportional_data(p: Draft, x: list[int]) -> list[int]:
    """Positive whole outcomes that are roughly proportional to `x`."""
    slope = p.decimal(1.5, 4, 0.5)
    return [max(1, round(slope * value) + p.integer(-3, 3)) for value in x]


@generator("02", "A slope through the origin")
def slope_from_table(p: Draft) -> None:
    """Least squares through the origin on four points, and a prediction."""
    (predictor, outcome), x, new = p.pick(*stories.PROPORTIONAL), p.integers(1, 7, 4), p.integer(8, 10)
    y = proportional_data(p, x)
    p.say(
        rf"Here $x$ is {predictor} and $y$ is {outcome}. The model is $Y = \theta X + \varepsilon$.",
        table({"$x$": x, "$y$": y}),
    )
    slope = p.number(
        r"Find the least-squares estimate $\hat\theta$.",
        dot(x, y) / dot(x, x),
        hint=r"Set the derivative of $\sum (y_i - \theta x_i)^2$ to zero.",
        working=rf"$\sum x_i y_i = {products(x, y)} = {dot(x, y)}$ and $\sum x_i^2 = {dot(x, x)}$. Take their ratio.",
    )
    centred = (4 * dot(x, y) - sum(x) * sum(y)) / (4 * dot(x, x) - sum(x) ** 2)
    p.mistake("centred", centred, "That is the slope of a line with an intercept. This one goes through the origin.")
    p.mistake("ratio_of_means", sum(y) / sum(x), r"$\bar y/\bar x$ is a moment estimate, but not least squares.")
    p.mistake("square_of_sum", dot(x, y) / sum(x) ** 2, "Square each $x$ before you add.")
    p.number(
        f"Predict the outcome at $x = {new}$.",
        slope * new,
        hint="Put the new $x$ into the fitted line.",
        working=rf"$\hat y = \hat\theta x = {slope} \times {new}$.",
    )


@generator("02", "Linear in the parameter")
def curved_but_linear(p: Draft) -> None:
    """Least squares for a mean that is curved in x and linear in θ."""
    shape, x, z = p.pick(
        ("x^2", [1, 2, 3], [1, 4, 9]),
        (r"\sqrt{x}", [1, 4, 16], [1, 2, 4]),
        ("(12/x)", [2, 3, 6], [6, 4, 2]),
        (r"\log_2 x", [2, 8, 32], [1, 3, 5]),
    )
    y = proportional_data(p, z)
    p.say(rf"The model $Y = \theta\,{shape} + \varepsilon$ is fitted to three points.", table({"$x$": x, "$y$": y}))
    p.number(
        r"Find the least-squares estimate $\hat\theta$.",
        dot(z, y) / dot(z, z),
        hint=rf"Call $z = {shape}$ the predictor. The model is then a line through the origin.",
        working=rf"With $z = {shape}$, $\hat\theta = \sum z_i y_i / \sum z_i^2 = ({products(z, y)})/{dot(z, z)}$.",
    )
    p.mistake("not_transformed", dot(x, y) / dot(x, x), r"You fitted $\theta x$. Transform the predictor first.")
    linear = p.pick(r"\theta_1 + \theta_2 e^x", r"\theta_1 \sin x + \theta_2 x^3", r"\theta_1 x + \theta_2/(1 + x)")
    p.choice(
        "Which of these means also gives a linear model, as it is written?",
        hint="Hold $x$ fixed, and look at the mean as a function of the parameters.",
        right=(f"${linear}$", "Each parameter multiplies a known function of $x$, and the terms are added."),
        power=(r"$\theta_1 x^{\theta_2}$", "A parameter in an exponent does not enter linearly."),
        inside=(
            p.pick(r"$\theta_1 + \sin(\theta_2 x)$", r"$\theta_1 + e^{\theta_2 x}$"),
            "One parameter is inside a curved function.",
        ),
        denominator=(r"$\theta_1 x/(\theta_2 + x)$", "A parameter in a denominator does not enter linearly."),
    )


@generator("02", "Maximum likelihood with unequal variances")
def weighted_slope(p: Draft) -> None:
    """The Normal likelihood with known, unequal variances gives weighted least squares."""
    (predictor, outcome), x = p.pick(*stories.PROPORTIONAL), p.integers(1, 6, 3)
    y, sd = proportional_data(p, x), p.random.sample([0.5, 1, 2, 5], 3)
    p.say(
        f"Here $x$ is {predictor} and $y$ is {outcome}, from three instruments of known precision. "
        r"Given the $x_i$, the outcomes are independent, with $Y_i \sim N(\theta x_i, \sigma_i^2)$.",
        table({"$x_i$": x, "$y_i$": y, r"$\sigma_i$": sd}),
    )
    w, root = [1 / s**2 for s in sd], [1 / s for s in sd]
    p.number(
        r"Find the maximum likelihood estimate of $\theta$.",
        dot(w, x, y) / dot(w, x, x),
        hint="Write the log-likelihood. Each squared error is divided by something: by what?",
        working=r"The likelihood is greatest where $\sum w_i (y_i - \theta x_i)^2$ is least, "
        r"with $w_i = 1/\sigma_i^2$. "
        rf"So $\hat\theta = \sum w_i x_i y_i / \sum w_i x_i^2 = ({products(w, x, y)})/{dot(w, x, x)}$.",
    )
    p.mistake("unweighted", dot(x, y) / dot(x, x), "That is ordinary least squares, which trusts all points equally.")
    p.mistake("weights_from_sds", dot(root, x, y) / dot(root, x, x), "The weights are reciprocals of the variances.")


@generator("02", "Another moment, another estimate")
def other_moment(p: Draft) -> None:
    """The method of moments from a condition other than E[Xε] = 0."""
    x = p.integers(1, 6, 3)
    y = proportional_data(p, x)
    moment, power, weight = p.pick(
        (r"\varepsilon", 0, "1"), (r"X^2\varepsilon", 2, "x_i^2"), (r"\varepsilon/X", -1, "1/x_i")
    )
    p.say(
        r"Let $Y = \theta X + \varepsilon$, with $X \ge 1$ and $E[\varepsilon \mid X] = 0$. All moments are finite, "
        rf"so Adam's law gives $E[{moment}] = 0$. You observe three pairs.",
        table({"$x$": x, "$y$": y}),
    )
    g = [value**power for value in x]
    p.number(
        rf"Find the method-of-moments estimate of $\theta$ that comes from $E[{moment}] = 0$.",
        dot(g, y) / dot(g, x),
        hint=r"Put $Y - \theta X$ for $\varepsilon$, put a sample average for $E$, and solve.",
        working=rf"The sample version is $\sum g_i (y_i - \theta x_i) = 0$, with $g_i = {weight}$. "
        rf"So $\hat\theta = \sum g_i y_i / \sum g_i x_i = ({products(g, y)})/{dot(g, x)}$.",
    )
    p.mistake("least_squares", dot(x, y) / dot(x, x), r"That comes from $E[X\varepsilon] = 0$, a different moment.")


@generator("02", "Reading the sum of squares")
def read_sum_of_squares(p: Draft) -> None:
    """Both maximum likelihood estimates, from a plot of the sum of squares."""
    n, best, least, bend = p.pick(5, 8, 10), p.integer(2, 6), 20 * p.integer(1, 4), p.pick(10, 20)
    grid = [best - 3 + step / 20 for step in range(121)]
    heights = ", ".join(f"{least + bend * away**2} at {best + away}" for away in range(-2, 3))
    p.say(
        rf"Given the $x_i$, $n = {n}$ outcomes are independent $N(\theta x_i, \sigma^2)$, with both parameters "
        r"unknown. The plot shows $S(\theta) = \sum (y_i - \theta x_i)^2$. Its lowest point is on a grid crossing.",
        Plot(
            grid, [least + bend * (t - best) ** 2 for t in grid], "θ", "S(θ)", f"A parabola whose height is {heights}.",
            curve=True, grid=(range(best - 3, best + 4), range(0, least + 9 * bend + 1, 20)),
        ),
    )  # fmt: skip
    p.number(
        r"Find the maximum likelihood estimate of $\sigma^2$.",
        least / n,
        hint=r"The log-likelihood is $-\tfrac n2 \log\sigma^2 - S(\theta)/(2\sigma^2)$ plus a constant.",
        working=rf"For any $\sigma^2$ the best $\theta$ minimises $S$, so $\hat\theta = {best}$ and $S = {least}$. "
        rf"The derivative in $\sigma^2$ then vanishes at $S/n = {least}/{n}$.",
    )
    p.mistake("unbiased_estimate", least / (n - 1), "That is the unbiased estimate. The likelihood peaks elsewhere.")
    p.mistake("slope_for_variance", best, r"That is $\hat\theta$. The variance comes from the height of the curve.")
    p.number(
        r"Find $\sum x_i^2$ from the shape of the curve.",
        bend,
        hint=r"Expand the square: $S(\theta) = S(\hat\theta) + (\theta - \hat\theta)^2 \sum x_i^2$.",
        working=r"$S(\theta) = S(\hat\theta) + (\theta - \hat\theta)^2 \sum x_i^2$. Two units from the lowest point "
        rf"the curve has risen by {4 * bend}, so $\sum x_i^2 = {4 * bend}/4$.",
        within=0.1 * bend,
    )
    p.mistake("second_derivative", 2 * bend, r"That is $S''(\theta)$, which is twice the sum.")


@generator("02", "Derive a moment equation")
def derive_moment_equation(p: Draft) -> None:
    """A moment of Y in terms of θ and the moments of X."""
    a, k, m = p.integer(2, 9), p.pick(1, 2, 3), p.pick(1, 2)
    term, weight, product = (f"X^{power}" if power > 1 else "X" for power in (k, m, k + m))
    p.say(
        rf"Let $Y = {a} + \theta {term} + \varepsilon$, where $E[\varepsilon \mid X] = 0$ and all moments are finite. "
        rf"The error need not be independent of $X$. Derive $E[{weight} Y]$."
    )
    p.derivation(
        f"""
        E[{weight} Y]
        = E[E[{weight} Y | X]]
        = E[{weight} E[Y | X]]
        = E[{weight} ({a} + theta {term})]
        = {a} E[{weight}] + theta E[{product}]
        """,
        symbols={
            "X": Random(),
            "theta": Fixed(),
            "eps": Random(mean="0", given="X"),
            "Y": Defined(f"{a} + theta {term} + eps", called="the model"),
        },
        ending_in=["theta", f"E[{weight}]", f"E[{product}]"],
        hints=["What you know is conditional on $X$, so bring in Adam's law.", "Given $X$, a power of $X$ is known."],
        working="Use Adam's law, take out what is known, put in the model's conditional mean, and use linearity.",
    )
