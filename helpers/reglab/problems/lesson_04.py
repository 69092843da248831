"""Problems on the sampling distribution of a slope through the origin."""

import math

from reglab.problems import Defined, Draft, Fixed, Random, dot, generator, products, roundable, sqrt, stories, table
from reglab.problems.quantiles import Z
from reglab.problems.quantity import squares_about_mean
from reglab.problems.text import listed

SLOPE = r"$\hat\theta = \sum x_i Y_i / \sum x_i^2$"


@generator("04", "How far a slope can stray")
def spread_of_slope(p: Draft) -> None:
    """The exact Normal law of the slope, for a fixed design."""
    (predictor, outcome), x = p.pick(*stories.PROPORTIONAL), p.integers(1, 8, 4)
    variance, level = p.pick(0.25, 2, 4, 9), p.pick(90, 95, 99)
    p.say(
        f"You will measure {outcome}, $Y$, at four fixed values of {predictor}. The outcomes are independent, with "
        rf"$Y_i \sim N(\theta x_i, \sigma^2)$ and $\sigma^2 = {variance}$. The estimator is {SLOPE}.",
        table({"$x$": x}),
    )
    se = p.number(
        r"Find the standard deviation of $\hat\theta$.",
        sqrt(variance / dot(x, x)),
        hint=r"$\hat\theta$ is a weighted sum of independent outcomes.",
        working=rf"$\Var\hat\theta = \sigma^2/\sum x_i^2 = {variance}/{dot(x, x)}$. Take the square root.",
    )
    p.mistake("variance_for_sd", variance / dot(x, x), "That is the variance.")
    p.mistake("centred", sqrt(variance / squares_about_mean(x)), "With no intercept, $x$ is not centred.")
    p.mistake("sd_of_a_mean", sqrt(variance / 4), r"That is for $\bar Y$. The slope's spread depends on the $x_i$.")
    p.number(
        rf"Find $c$ such that $P(|\hat\theta - \theta| \le c) = {level / 100}$. "
        r"The standard Normal's 0.95, 0.975 and 0.995 quantiles are 1.645, 1.96 and 2.576.",
        Z[level] * se,
        hint=r"$\hat\theta$ is exactly Normal. How much probability is left in each tail?",
        working=rf"$\hat\theta$ is Normal with mean $\theta$, and each tail holds {(100 - level) / 200}. "
        rf"So $c = {Z[level]} \times {se}$.",
    )


@generator("04", "A slope under unequal variances")
def slope_unequal_variances(p: Draft) -> None:
    """The variance of least squares when the noise changes with x."""
    x, c = p.integers(1, 6, 3), p.pick(0.5, 2, 3, 4)
    scale, shape, power = p.pick((c, "x", 1), (c, "x^2", 2), (12 * c, "/x", -1), (36 * c, "/x^2", -2))
    variances = [scale * value**power for value in x]
    p.say(
        r"At three fixed values of $x$ the outcomes are independent, with mean $\theta x$ and variance "
        rf"$\sigma^2(x) = {scale}{shape}$. The estimator is {SLOPE}.",
        table({"$x$": x}),
    )
    top, squares, average = dot(x, x, variances), dot(x, x), sum(variances) / 3
    variance = p.number(
        r"Find $\Var\hat\theta$.",
        top / squares**2,
        hint=r"$Y_i$ enters $\hat\theta$ with weight $x_i/\sum x_j^2$, and weights come out of a variance squared.",
        working=r"$\Var\hat\theta = \sum x_i^2 \sigma^2(x_i) / (\sum x_i^2)^2 = "
        rf"({products([value**2 for value in x], variances)})/{squares}^2$.",
    )
    p.mistake("average_variance", average / squares, "One average variance will not do: far points count more.")
    p.mistake("denominator_not_squared", top / squares, "The denominator is a constant, so it comes out squared.")
    p.decision(
        r"A colleague uses $\sigma^2/\sum x_i^2$ for that variance, with the average of the three variances as "
        r"$\sigma^2$. How does their value compare with the true one?",
        variance - roundable(average / squares),
        "It is too small",
        "It is too large",
        hint="Which points count most in the estimate? Are they noisier than the average, or quieter?",
        working=f"They get ${average}/{squares} = {average / squares}$, against ${variance}$. The points that count "
        f"most are the {'noisiest' if power > 0 else 'quietest'}. The estimator itself is still unbiased.",
    )


@generator("04", "A slope under the wrong mean")
def slope_wrong_mean(p: Draft) -> None:
    """What least squares through the origin aims at when the mean is something else."""
    x, a, b, copies = p.integers(1, 5, 3), p.integer(2, 8), p.integer(2, 4), p.pick(4, 10, 100)
    shape, mean = p.pick(
        (f"{a} + {b}x", [a + b * value for value in x]),
        (f"{b}x^2", [b * value**2 for value in x]),
        (f"{a + 5}x - x^2", [(a + 5) * value - value**2 for value in x]),
    )
    p.say(
        rf"The true mean is $\mu(x) = {shape}$, but a line through the origin is fitted, by {SLOPE}. "
        "There is one outcome at each of three fixed values.",
        table({"$x$": x}),
    )
    target = p.number(
        r"Find $E[\hat\theta]$.",
        dot(x, mean) / dot(x, x),
        hint="Expectation is linear, so replace each outcome by its true mean.",
        working=rf"$E[\hat\theta] = \sum x_i \mu(x_i)/\sum x_i^2 = ({products(x, mean)})/{dot(x, x)}$.",
    )
    p.mistake("ratio_of_sums", sum(mean) / sum(x), "Least squares weights each outcome by its $x$.")
    p.number(
        rf"The experiment is enlarged to {copies} outcomes at each value. Find the bias of the fitted value at "
        f"$x = {x[0]}$: its expectation minus the true mean there.",
        target * x[0] - mean[0],
        hint=r"What happens to the top and the bottom of $E[\hat\theta]$ when every point is repeated?",
        working=rf"Both sums are multiplied by {copies}, so $E[\hat\theta]$ does not move. "
        rf"The bias is ${target} \times {x[0]} - {mean[0]}$.",
    )
    p.mistake("bias_shrinks", (target * x[0] - mean[0]) / copies, "Repeats shrink the variance, and not the bias.")


@generator("04", "A rival to least squares")
def rival_estimator(p: Draft) -> None:
    """Another unbiased estimator, against the Cramér–Rao bound."""
    x, variance = p.integers(1, 8, 3), p.pick(2, 4, 9, 25)
    name, weights = p.pick(
        (r"\bar Y/\bar x", [1 / sum(x)] * 3),
        (r"\tfrac13 \sum Y_i/x_i", [1 / (3 * value) for value in x]),
        ("(Y_3 - Y_1)/(x_3 - x_1)", [-1 / (x[2] - x[0]), 0, 1 / (x[2] - x[0])]),
    )
    p.say(
        rf"Three outcomes are independent, with $Y_i \sim N(\theta x_i, \sigma^2)$ and $\sigma^2 = {variance}$. "
        rf"The $x_i$ are fixed. The estimator $T = {name}$ is unbiased for $\theta$.",
        table({"$i$": [1, 2, 3], "$x_i$": x}),
    )
    rival = p.number(
        r"Find $\Var T$.",
        variance * dot(weights, weights),
        hint=r"Write $T$ as $\sum a_i Y_i$, and find the weights.",
        working=rf"$T = \sum a_i Y_i$ with weights ${listed(weights)}$, "
        rf"so $\Var T = \sigma^2 \sum a_i^2 = {variance} \times {dot(weights, weights)}$.",
    )
    p.mistake("least_squares_variance", variance / dot(x, x), "That is the variance of least squares, and not of $T$.")
    p.number(
        r"Find the efficiency of $T$: the Cramér–Rao bound divided by $\Var T$.",
        variance / dot(x, x) / rival,
        hint="The bound is the reciprocal of the information, and least squares attains it here.",
        working=rf"The bound is $\sigma^2/\sum x_i^2 = {variance}/{dot(x, x)} = {variance / dot(x, x)}$. "
        rf"Divide it by ${rival}$.",
    )
    p.mistake("upside_down", rival * dot(x, x) / variance, "No unbiased estimator has an efficiency above 1.")


@generator("04", "How many runs?")
def runs_needed(p: Draft) -> None:
    """Plan an experiment to reach a given standard deviation."""
    (predictor, outcome), x = p.pick(*stories.PROPORTIONAL), p.integers(1, 5, 2)
    sd, goal = p.integer(2, 6), p.pick(0.1, 0.2, 0.25)
    needed = sd**2 / (goal**2 * dot(x, x))
    p.require(0.1 < needed % 1 < 0.9 and needed > 3)
    p.say(
        rf"$Y$ is {outcome} and $x$ is {predictor}. Outcomes are independent, with mean $\theta x$ and standard "
        rf"deviation $\sigma = {sd}$. You will make $m$ runs at $x = {x[0]}$ and another $m$ at $x = {x[1]}$, "
        "and fit a line through the origin by least squares."
    )
    p.number(
        rf"Find the smallest $m$ for which the standard deviation of $\hat\theta$ is at most {goal}.",
        math.ceil(needed),
        hint=r"Write $\sum x_i^2$ in terms of $m$, and solve an inequality for the variance.",
        working=rf"$\Var\hat\theta = {sd**2}/({dot(x, x)}m)$, which is at most ${goal}^2$ when $m \ge {needed}$.",
        within=0,
    )
    p.mistake("rounded_down", math.floor(needed), "With that many runs the standard deviation is still just too large.")
    p.mistake("goal_not_squared", math.ceil(needed * goal), "The goal is a standard deviation, so square it.")


@generator("04", "Derive the variance of an estimator")
def derive_estimator_variance(p: Draft) -> None:
    """The variance of a weighted sum of independent outcomes."""
    c, k, m = p.integer(2, 9), p.pick(1, 2, 3), p.pick(1, 2, 3)
    weight, spread = (f"x_i^{power}" if power > 1 else "x_i" for power in (m, k))
    below = f"sum(x_i^{m + 1})"
    p.say(
        rf"The $x_i$ are fixed and positive. The $Y_i$ are independent, with mean $\theta x_i$ and variance "
        rf"${c}{spread}$. Derive the variance of $T = \sum {weight} Y_i \big/ \sum x_i^{m + 1}$."
    )
    p.derivation(
        f"""
        Var(T)
        = Var(sum({weight} Y_i)) / {below}^2
        = sum(x_i^{2 * m} Var(Y_i)) / {below}^2
        = {c} sum(x_i^{2 * m + k}) / {below}^2
        """,
        symbols={
            "x_i": Fixed(positive=True),
            "theta": Fixed(),
            "Y_i": Random(mean="theta x_i", variance=f"{c} {spread}", independent=True),
            "T": Defined(f"sum({weight} Y_i) / {below}"),
        },
        ending_in=["x_i"],
        hints=[
            "The denominator is a constant. Type a sum as in `sum(x_i^2)`.",
            "The variances of independent terms add, and each weight comes out squared.",
        ],
        working="Take the constant out squared, add the variances of the independent terms, and put in each one.",
    )
