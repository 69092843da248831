"""Problems on exponential regression, and on scores and informations for other models."""

from reglab.problems import Defined, Draft, Fixed, Random, dot, exp, generator, log, products, sqrt, stories, table

MODEL = r"Given the $x_i$, the outcomes are independent and exponential, with mean $e^{\theta x_i}$."


def story_and_model(p: Draft) -> str:
    """The sentences that say what the variables are, and state the model."""
    outcome, predictor = p.pick(*stories.WAITS)
    return f"$Y$ is {outcome}, and $x$ is {predictor}, measured from a standard level. {MODEL}"


@generator("13", "A score and a step")
def exponential_score_by_hand(p: Draft) -> None:
    """The score of exponential regression, and a step of Fisher scoring."""
    x, y, theta = p.integers(-2, 3, 3), [p.decimal(0.5, 5, 0.5) for _ in range(3)], p.pick(-0.5, 0.2, 0.5)
    p.say(story_and_model(p), table({"$x$": x, "$y$": y}))
    ratios = [outcome * exp(-theta * value) for value, outcome in zip(x, y, strict=True)]
    score = p.number(
        rf"Find the score at $\theta = {theta}$.",
        dot(x, ratios) - sum(x),
        hint=r"One outcome has log density $-\theta x - y e^{-\theta x}$.",
        working=rf"$\ell'(\theta) = \sum x_i y_i e^{{-\theta x_i}} - \sum x_i = {products(x, ratios)} - {sum(x)}$.",
    )
    p.require(abs(score.value) < dot(x, x))
    p.mistake(
        "first_term_dropped", dot(x, ratios), r"The term $-\theta \sum x_i$ holds $\theta$, so it is no constant."
    )
    as_rate = sum(x) - dot(x, y, [exp(theta * value) for value in x])
    p.mistake("rate_for_mean", as_rate, r"You took $e^{\theta x}$ as the rate. It is the mean.")
    p.number(
        r"Take one Newton step from there, with the expected information in place of $-\ell''$. Find the new $\theta$.",
        theta + score / dot(x, x),
        hint=r"Take the expectation of $-\ell''$, with $E[Y_i] = e^{\theta x_i}$.",
        working=rf"The expected information is $\sum x_i^2 = {dot(x, x)}$, "
        f"so the step goes to ${theta} + {score}/{dot(x, x)}$.",
    )
    p.mistake(
        "observed_information", theta + score / dot(x, x, ratios), r"That uses $-\ell''$ itself, and not its mean."
    )


@generator("13", "An interval for a ratio of means")
def exponential_interval(p: Draft) -> None:
    """The information grows with distance from zero, and not with spread."""
    n, mx, spread = p.pick(20, 30, 40, 50), p.decimal(-1, 1, 0.2), p.integer(8, 30)
    theta, squares = p.decimal(-0.9, 0.9, 0.05), spread + n * mx**2
    p.say(
        story_and_model(p),
        rf"A sample of $n = {n}$ has $\bar x = {mx}$ and $\sum (x_i - \bar x)^2 = {spread}$, and no one $x_i$ "
        rf"dominates. It gives $\hat\theta = {theta}$.",
    )
    se = p.number(
        r"Find the approximate standard error of $\hat\theta$, from the expected information.",
        1 / sqrt(squares),
        hint=r"The information is $\sum x_i^2$. Recover that from the two summaries.",
        working=rf"$I = \sum x_i^2 = {spread} + {n} \times ({mx})^2 = {squares}$, "
        r"and the standard error is $1/\sqrt I$.",
    )
    p.mistake("centred", 1 / sqrt(spread), "With no intercept, the information uses distances from zero.")
    p.mistake(
        "extra_n", 1 / sqrt(n * squares), "The sum already runs over the whole sample, so there is no further $n$."
    )
    p.number(
        r"One more unit of $x$ multiplies the mean by $e^\theta$. Carry the approximate 95% interval for $\theta$, "
        "with 1.96, over to this factor. Give the lower end.",
        exp(theta - 1.96 * se),
        hint="Transform the end of the interval.",
        working=rf"The lower end is $\exp({theta} - 1.96 \times {se})$.",
    )
    p.mistake("not_transformed", theta - 1.96 * se, r"That is the lower end for $\theta$ itself.")
    p.mistake("margin_taken_after", exp(theta) - 1.96 * se, "The margin belongs on the log scale. Subtract it first.")


@generator("13", "An estimate in closed form")
def exponential_two_levels(p: Draft) -> None:
    """The MLE when x takes one value besides zero, and a survival probability."""
    level, y, t = p.pick(-2, 0.5, 2, 3), [p.decimal(0.5, 7, 0.5) for _ in range(5)], p.integer(2, 5)
    p.say(story_and_model(p), table({"$x$": [0, 0, level, level, level], "$y$": y}))
    mean = sum(y[2:]) / 3
    theta = p.number(
        r"Find the maximum likelihood estimate $\hat\theta$.",
        log(mean) / level,
        hint=r"Set the score $\sum x_i (y_i e^{-\theta x_i} - 1)$ to zero. Which outcomes drop out?",
        working="Outcomes at $x = 0$ add nothing to the score. "
        rf"The rest give $\exp({level}\,\hat\theta) = {sum(y[2:])}/3$, "
        rf"so $\hat\theta = \log({mean})/{level}$.",
    )
    p.mistake(
        "mean_of_logs", dot([log(v) for v in y[2:]]) / (3 * level), r"That is least squares on $\log y$, not the MLE."
    )
    p.mistake("all_outcomes", log(sum(y) / 5) / level, r"The outcomes at $x = 0$ say nothing about $\theta$.")
    p.number(
        f"Estimate $P(Y > {t})$ at $x = 1$.",
        exp(-t / exp(theta)),
        hint=r"An exponential variable with mean $m$ exceeds $t$ with probability $e^{-t/m}$.",
        working=rf"The fitted mean is $\exp({theta}) = {exp(theta)}$, so the probability is $\exp(-{t}/{exp(theta)})$.",
    )
    p.mistake("rate_for_mean", exp(-t * exp(theta)), r"You took $e^{\theta x}$ as the rate. It is the mean.")
    p.mistake("complement", 1 - exp(-t / exp(theta)), "That is the probability of a shorter time.")


@generator("13", "A model that you have not met")
def unfamiliar_model(p: Draft) -> None:
    """The MLE and its standard error, from a density and nothing else."""
    x, y = p.integers(1, 6, 4), [p.integer(1, 9) for _ in range(4)]
    per_x = [outcome / value for value, outcome in zip(x, y, strict=True)]
    law, score, top, bottom, information, at = p.pick(
        (r"Poisson with mean $\theta x_i$", r"\sum y_i/\theta - \sum x_i",
         sum(y), sum(x), r"\sum x_i/\theta", lambda t: sum(x) / t),
        (r"exponential with mean $\theta x_i$", r"-n/\theta + \sum (y_i/x_i)/\theta^2",
         sum(per_x), 4, r"n/\theta^2", lambda t: 4 / t**2),
        (r"exponential with rate $\theta x_i$", r"n/\theta - \sum x_i y_i",
         4, dot(x, y), r"n/\theta^2", lambda t: 4 / t**2),
        (r"Normal with mean 0 and variance $\theta x_i$", r"-n/(2\theta) + \sum (y_i^2/x_i)/(2\theta^2)",
         dot(y, per_x), 4, r"n/(2\theta^2)", lambda t: 2 / t**2),
    )  # fmt: skip
    if "Normal" in law:
        y = [p.pick(-1, 1) * outcome for outcome in y]
    p.say(
        rf"Given the $x_i$, the outcomes are independent, and $Y_i$ is {law}, where $\theta > 0$.",
        table({"$x$": x, "$y$": y}),
    )
    theta = p.number(
        r"Find the maximum likelihood estimate $\hat\theta$.",
        top / bottom,
        hint=r"Add the log densities, drop the terms with no $\theta$, and differentiate.",
        working=rf"The score is $\ell'(\theta) = {score}$. It changes sign once, from positive to negative, "
        rf"at $\theta = {top}/{bottom}$.",
    )
    p.mistake(
        "least_squares", dot(x, y) / dot(x, x), "Least squares is the MLE for a Normal mean with equal variances."
    )
    p.number(
        r"Find the standard error $1/\sqrt{I(\hat\theta)}$, where $I$ is the Fisher information in the whole sample.",
        1 / sqrt(at(theta)),
        hint=r"Differentiate the score, change the sign, and take the expectation.",
        working=rf"$I(\theta) = -E[\ell''] = {information}$, which is ${at(theta)}$ at $\hat\theta = {theta}$.",
    )
    p.mistake("variance_for_se", 1 / at(theta), "That is the variance.")
    p.mistake(
        "lesson_formula", dot(x, x) ** -0.5, r"$\sum x_i^2$ is for exponential outcomes with mean $e^{\theta x}$."
    )


@generator("13", "Derive an information")
def derive_information(p: Draft) -> None:
    """The information as the variance of the score, in a model that has not been seen before."""
    c = p.integer(2, 19)
    mean = rf"{c}e^{{\theta x_i}}"
    law, variance, shown, weight, squared, information, fact = p.pick(
        (f"Poisson with mean ${mean}$", f"{c} exp(theta x_i)", rf"\sum x_i (Y_i - {mean})",
         "x_i", "x_i^2", f"{c} sum(x_i^2 exp(theta x_i))", "A Poisson variance equals the mean."),
        (rf"Gamma with shape {c} and scale $e^{{\theta x_i}}$", f"{c} exp(2 theta x_i)",
         rf"\sum x_i e^{{-\theta x_i}} (Y_i - {mean})", "x_i exp(-theta x_i)", "x_i^2 exp(-2 theta x_i)",
         f"{c} sum(x_i^2)", "A Gamma variance is the shape times the square of the scale."),
    )  # fmt: skip
    p.say(
        f"The $x_i$ are fixed. The $Y_i$ are independent, and $Y_i$ is {law}. The score is $S = {shown}$. "
        r"Derive the Fisher information, $\Var S$."
    )
    p.derivation(
        f"""
        Var(S)
        = Var(sum({weight} Y_i))
        = sum({squared} Var(Y_i))
        = {information}
        """,
        symbols={
            "x_i": Fixed(),
            "theta": Fixed(),
            "Y_i": Random(mean=f"{c} exp(theta x_i)", variance=variance, independent=True),
            "S": Defined(f"sum({weight} (Y_i - {c} exp(theta x_i)))"),
        },
        ending_in=["x_i", "theta"],
        hints=[
            "Only the $Y_i$ are random, and the variances of independent terms add. Type a sum as in `sum(x_i^2)`.",
            fact,
        ],
        working="Drop the constant, add the variances of the independent terms, "
        f"and put in the variance of each outcome. {fact}",
    )
