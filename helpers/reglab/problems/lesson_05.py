"""Problems on the best straight line, when no model is assumed."""

from reglab.problems import Draft, dot, generator, products, stories, table


@generator("05", "The best line from four moments")
def best_line_from_moments(p: Draft) -> None:
    """The linear projection, and the different target of a slope through the origin."""
    mx, my, vx, cov = p.integer(1, 5), p.integer(2, 12), p.pick(2, 4, 5, 8), p.integer(-6, 9)
    p.say(
        f"Two random variables with finite variances have $E[X] = {mx}$, $E[Y] = {my}$, $E[X^2] = {vx + mx**2}$ and "
        rf"$E[XY] = {cov + mx * my}$. The line $\alpha + \beta X$ has the least expected squared error for $Y$."
    )
    origin = (cov + mx * my) / (vx + mx**2)
    beta = p.number(
        r"Find $\beta$.",
        cov / vx,
        hint="Turn the raw moments into a covariance and a variance.",
        working=rf"$\Cov(X, Y) = {cov + mx * my} - {mx} \times {my} = {cov}$ and "
        rf"$\Var X = {vx + mx**2} - {mx}^2 = {vx}$. Take their ratio.",
    )
    p.mistake("not_centred", origin, "That is the best line through the origin. With an intercept, centre first.")
    p.number(
        r"Find $\alpha$.",
        my - beta * mx,
        hint="The best line passes through the point of means.",
        working=rf"$\alpha = E[Y] - \beta E[X] = {my} - {beta} \times {mx}$.",
    )
    p.mistake("intercept_sign", my + beta * mx, r"Solve $E[Y] = \alpha + \beta E[X]$ again, and watch the sign.")
    p.number(
        r"What does $\sum X_i Y_i / \sum X_i^2$ tend to, in a growing sample of independent pairs?",
        origin,
        hint="Divide the top and the bottom by $n$, and use the law of large numbers.",
        working=rf"The averages tend to $E[XY]$ and $E[X^2]$, so the limit is ${cov + mx * my}/{vx + mx**2}$.",
    )
    p.mistake("same_target", cov / vx, r"It targets $\beta$ only if $E[X] = 0$ or $\alpha = 0$.")


@generator("05", "The best line for a curved mean")
def projection_of_curve(p: Draft) -> None:
    """The linear projection is not the conditional mean."""
    chance = p.pick([0.25, 0.5, 0.25], [0.5, 0.25, 0.25], [0.2, 0.2, 0.6], [0.4, 0.4, 0.2], [0.1, 0.3, 0.6])
    x, mean = p.pick([0, 1, 2], [-1, 0, 1], [0, 1, 3], [1, 2, 4]), [p.integer(1, 15) for _ in range(3)]
    p.say(
        r"$X$ takes three values, and $Y$ has a finite variance. $L(x) = \alpha + \beta x$ is the linear projection of "
        "$Y$ on $X$.",
        table({"$x$": x, "$P(X = x)$": chance, r"$E[Y \mid X = x]$": mean}),
    )
    mx, my = dot(chance, x), dot(chance, mean)
    cov, vx = dot(chance, x, mean) - mx * my, dot(chance, x, x) - mx**2
    p.require(abs(cov) > 0.1 * abs(mx * my))
    beta = p.number(
        r"Find $\beta$.",
        cov / vx,
        hint=r"By Adam's law, $\Cov(X, Y) = \Cov(X, \mu(X))$.",
        working=rf"$E[X] = {mx}$, $E[Y] = {my}$ and $E[XY] = E[X\mu(X)] = {products(chance, x, mean)}$. "
        rf"So $\Cov(X, Y) = {cov}$. Divide by $\Var X = {vx}$.",
    )
    p.mistake(
        "joined_the_ends", (mean[2] - mean[0]) / (x[2] - x[0]), "That joins the end points, and ignores the law of $X$."
    )
    p.number(
        f"Find $L({x[2]})$.",
        my + beta * (x[2] - mx),
        hint="Start at the point of means, and move along the slope.",
        working=rf"$L({x[2]}) = E[Y] + \beta\,({x[2]} - E[X]) = {my} + {beta} \times {x[2] - mx}$.",
    )
    p.mistake("conditional_mean", mean[2], "That is the conditional mean. A line cannot follow it when it bends.")
    p.mistake("not_recentred", my + beta * x[2], "The slope multiplies the distance of $x$ from its mean.")


@generator("05", "There and back")
def regression_to_the_mean(p: Draft) -> None:
    """Y on X and X on Y are different lines."""
    first, second = p.pick(
        ("a student's midterm mark", "their final mark"),
        ("a team's points last season", "its points this season"),
        ("a patient's pulse at one visit", "their pulse at the next"),
    )
    mx, my, sx, sy = p.integer(55, 70), p.integer(55, 70), p.pick(5, 8, 10), p.pick(4, 6, 12)
    rho, z = p.decimal(0.3, 0.8), p.pick(-2, -1.5, 1.5, 2)
    p.say(
        f"$X$ is {first} and $Y$ is {second}. Their correlation is {rho}.",
        table({"Variable": ["$X$", "$Y$"], "Mean": [mx, my], "Standard deviation": [sx, sy]}),
    )
    guess = p.number(
        f"Find the best linear prediction of $Y$ when $X = {mx + z * sx}$.",
        my + rho * z * sy,
        hint=r"In standard units, the prediction is $\rho$ times the value that you are given.",
        working=rf"$X$ is ${z}$ in standard units, so the prediction is ${my} + {rho} \times {z} \times {sy}$.",
        within=0.06,
    )
    p.mistake("no_regression", my + z * sy, "That is as extreme as $X$ was, which needs a correlation of 1.")
    p.mistake("correlation_as_slope", my + rho * z * sx, "The correlation is the slope only in standard units.")
    p.number(
        "Suppose instead that you are told only that $Y$ has the value just found. "
        "Find the best linear prediction of $X$.",
        mx + rho * sx * (guess - my) / sy,
        hint="Use the line for $X$ on $Y$. It is not the first line solved for $X$.",
        working=f"$Y$ is ${rho * z}$ in standard units, so the prediction is "
        rf"${mx} + {rho} \times {rho * z} \times {sx}$.",
        within=0.15,
    )
    p.mistake("inverted_the_line", mx + z * sx, "You ran the first line backwards. This prediction regresses too.")


@generator("05", "A line from summary statistics")
def line_from_sums(p: Draft) -> None:
    """The slope and intercept of least squares, from raw sums."""
    (predictor, outcome), n, mx, my = p.pick(*stories.RISING), p.pick(8, 10, 20), p.integer(3, 8), p.integer(20, 40)
    sxx = n * p.integer(2, 5)
    sxy = round(sxx * p.decimal(0.8, 3.5))
    xx, xy = sxx + n * mx**2, sxy + n * mx * my
    p.say(
        rf"In $n = {n}$ observations, $x$ is {predictor} and $y$ is {outcome}. They have $\sum x_i = {n * mx}$, "
        rf"$\sum y_i = {n * my}$, $\sum x_i^2 = {xx}$ and $\sum x_i y_i = {xy}$. "
        "A line with an intercept is fitted by least squares."
    )
    slope = p.number(
        "Find its slope.",
        sxy / sxx,
        hint=r"$\sum (x_i - \bar x)(y_i - \bar y) = \sum x_i y_i - n \bar x \bar y$, and likewise for the squares.",
        working=rf"$\bar x = {mx}$ and $\bar y = {my}$, so the slope is "
        rf"$({xy} - {n} \times {mx} \times {my})/({xx} - {n} \times {mx}^2) = {sxy}/{sxx}$.",
    )
    p.mistake("not_centred", xy / xx, "That is the slope of a line through the origin.")
    p.number(
        "Find its intercept.",
        my - slope * mx,
        hint=r"The line passes through $(\bar x, \bar y)$.",
        working=rf"The intercept is $\bar y - \hat\beta \bar x = {my} - {slope} \times {mx}$.",
    )
    p.mistake(
        "intercept_sign", my + slope * mx, r"Solve $\bar y = \hat\alpha + \hat\beta \bar x$ again, and watch the sign."
    )


@generator("05", "A predictor measured with noise")
def noisy_predictor(p: Draft) -> None:
    """Noise in the predictor flattens the best line."""
    slope, vx, noise = p.pick(-4, -2, 1.5, 2, 3, 5), p.pick(4, 6, 9, 12), p.pick(2, 3, 4)
    p.say(
        rf"Let $Y = {p.integer(1, 9)} + {slope}X + \varepsilon$, with $\Var X = {vx}$. You cannot see $X$, but only "
        rf"$W = X + D$, where $\Var D = {noise}$. The variables $X$, $D$ and $\varepsilon$ are independent, "
        "with finite variances."
    )
    cov = p.number(
        r"Find $\Cov(W, Y)$.",
        slope * vx,
        hint="Expand the covariance term by term. Most of the terms vanish.",
        working=rf"By independence, only $\Cov(X, {slope}X) = {slope} \times {vx}$ is left.",
    )
    p.mistake("slope_squared", slope**2 * vx, "The slope is on only one side of this covariance.")
    p.number(
        "Find the slope of the best line for predicting $Y$ from $W$.",
        cov / (vx + noise),
        hint="Divide by the variance of the predictor that you actually use.",
        working=rf"$\Var W = {vx} + {noise}$, so the slope is ${cov}/{vx + noise}$, nearer to zero than ${slope}$.",
    )
    p.mistake("noise_ignored", cov / vx, "That is the slope on $X$. The variance of $W$ is larger.")
