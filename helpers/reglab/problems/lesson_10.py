"""Problems on Newton's method and iteratively reweighted least squares."""

from reglab.problems import Draft, dot, exp, generator, logistic, matrix, products, sqrt, stories, table
from reglab.problems.text import listed


@generator("10", "One step of Newton's method")
def newton_step_by_hand(p: Draft) -> None:
    """A Newton step on a log-likelihood that has not been seen before."""
    a, b, t = p.integer(4, 15), p.integer(2, 6), p.pick(0.5, 1.5, 2)
    shape, first, second, score, curvature = p.pick(
        (rf"{a}\theta - {b}e^\theta", rf"{a} - {b}e^\theta", rf"-{b}e^\theta", a - b * exp(t), -b * exp(t)),
        (rf"{a}\log\theta - {b}\theta", rf"{a}/\theta - {b}", rf"-{a}/\theta^2", a / t - b, -a / t**2),
        (rf"{a}\log\theta - {b}\theta^2", rf"{a}/\theta - {2 * b}\theta", rf"-{a}/\theta^2 - {2 * b}",
         a / t - 2 * b * t, -a / t**2 - 2 * b),
        (rf"-{b}\theta - {a}e^{{-\theta}}", rf"-{b} + {a}e^{{-\theta}}", rf"-{a}e^{{-\theta}}",
         a * exp(-t) - b, -a * exp(-t)),
    )  # fmt: skip
    p.say(rf"Up to a constant, a log-likelihood is $\ell(\theta) = {shape}$. Newton's method starts at $\theta = {t}$.")
    slope = p.number(
        "Find the score at the start.",
        score,
        hint=r"The score is $\ell'(\theta)$.",
        working=rf"$\ell'(\theta) = {first}$. Put in $\theta = {t}$.",
    )
    p.mistake("second_derivative", curvature, "That is the second derivative. The score is the first.")
    step = -slope / curvature
    p.require(abs(step.value) < t)
    p.number(
        r"Find $\theta$ after one step.",
        t + step,
        hint="Jump to the top of the parabola that has the same slope and the same second derivative.",
        working=rf"$\ell''(\theta) = {second}$, which is ${curvature}$ at the start. "
        rf"The step goes to $\theta - \ell'/\ell'' = {t} + {slope}/{-curvature}$.",
    )
    p.mistake("step_sign", t - step, r"That step goes downhill. Remember that $\ell''$ is negative.")
    p.mistake("step_only", step, "That is the step. Add it to the start.")


@generator("10", "A weight and a working response")
def weight_and_working_response(p: Draft) -> None:
    """What one observation brings to the next weighted regression."""
    a, b, x, y = p.decimal(-2, 1, 0.5), p.decimal(-0.6, 0.8, 0.2), p.integer(1, 5), p.pick(0, 1)
    eta = a + b * x
    p.require(0.3 < abs(eta) < 2.2)
    p.say(
        rf"A logistic regression is being fitted by IRLS. The current linear predictor is $\eta = {a} + {b}x$. "
        f"One observation has $x = {x}$ and $y = {y}$."
    )
    chance = p.number(
        r"Find its current fitted probability $\pi$.",
        logistic(eta),
        hint="Undo the logit.",
        working=rf"$\eta = {a} + {b} \times {x} = {eta}$, and $\pi = 1/(1 + e^{{-\eta}})$.",
    )
    p.mistake("complement", logistic(-eta), "That is $1 - \\pi$. Check the exponent's sign.")
    w = p.number(
        "Find its weight $w$ in the next step.",
        chance * (1 - chance),
        hint="The weight is the variance of the outcome under the current fit.",
        working=rf"$w = \pi(1 - \pi) = {chance} \times {1 - chance}$.",
    )
    p.mistake("reciprocal_weight", 1 / (chance * (1 - chance)), "That is the working response's variance. Invert it.")
    p.number(
        "Find its working response $z$.",
        eta + (y - chance) / w,
        hint=r"Start at $\eta$, and add the residual $y - \pi$ carried over to the logit scale.",
        working=rf"$z = \eta + (y - \pi)/w = {eta} + ({y} - {chance})/{w}$.",
    )
    p.mistake("no_linear_predictor", (y - chance) / w, r"That is only the correction. Add it to $\eta$.")
    p.mistake("multiplied_by_weight", eta + (y - chance) * w, "The residual is divided by the weight.")


@generator("10", "A logistic step from a table")
def logistic_step_from_table(p: Draft) -> None:
    """Score, information and a Newton step for a logistic model with one coefficient."""
    x, y, theta = p.integers(-3, 4, 4), [p.pick(0, 1) for _ in range(4)], p.pick(0.2, 0.4, 0.5, -0.3, -0.5)
    p.require(len({(value > 0) == (outcome == 1) for value, outcome in zip(x, y, strict=True)}) == 2)
    chance = [round(logistic(theta * value).value, 2) for value in x]
    p.say(
        r"Independent 0/1 outcomes follow $\logit \pi(x) = \theta x$, with no intercept. The table has the fitted "
        rf"probabilities at the current value, $\theta = {theta}$. Use them as they are printed.",
        table({"$x$": x, "$y$": y, r"$\pi$": chance}),
    )
    misses, w = [o - c for o, c in zip(y, chance, strict=True)], [c * (1 - c) for c in chance]
    score = p.number(
        "Find the score.",
        dot(x, misses),
        hint=r"The score is $X^\top (y - \pi)$, and here $X$ has one column.",
        working=rf"$\sum x_i (y_i - \pi_i) = {products(x, misses)}$.",
    )
    p.require(abs(score.value) > 0.4)
    p.mistake("x_left_out", sum(misses), "That is the score for an intercept. Each residual is multiplied by its $x$.")
    information = p.number(
        r"Find the information, $-\ell''(\theta)$.",
        dot(w, x, x),
        hint=r"It is $X^\top W X$, with $w_i = \pi_i (1 - \pi_i)$.",
        working=rf"$\sum w_i x_i^2 = {products(w, [value**2 for value in x])}$.",
    )
    p.mistake("weight_is_probability", dot(chance, x, x), r"The weight is $\pi(1 - \pi)$, and not $\pi$.")
    p.require(abs(theta + score.value / information.value) > 0.1, "the step all but cancels the start")
    p.number(
        r"Find $\theta$ after one Newton step.",
        theta + score / information,
        hint="The step is the score divided by the information.",
        working=rf"The step goes to ${theta} + {score}/{information}$.",
    )
    p.mistake("step_sign", theta - score / information, "That step goes downhill.")


@generator("10", "A standard error from the last step")
def logistic_standard_error(p: Draft) -> None:
    """From XᵀWX to an interval for an odds ratio."""
    (event, predictor), slope = p.pick(*stories.EVENTS), p.decimal(0.3, 0.9, 0.05)
    a, centre, spread = p.integer(6, 15), p.integer(2, 4), p.integer(10, 40)
    b, d = a * centre, a * centre**2 + spread
    p.say(
        rf"A logistic regression for whether {event} has an intercept and one predictor, {predictor}. IRLS has "
        rf"converged, with slope $\hat\theta_1 = {slope}$. With the column of ones first,",
        rf"$$X^\top W X = {matrix([[a, b], [b, d]])}.$$",
    )
    se = p.number(
        r"Find the approximate standard error of $\hat\theta_1$.",
        sqrt(a / (a * d - b**2)),
        hint="The covariance matrix is approximately the inverse of this one.",
        working=rf"The determinant is {a * d - b**2}, so the last entry of the inverse is ${a}/{a * d - b**2}$. "
        "Take its square root.",
    )
    p.mistake("diagonal_inverted", sqrt(1 / d), "Invert the whole matrix, and not just one entry.")
    p.mistake("intercept_entry", sqrt(d / (a * d - b**2)), "That is the intercept's standard error.")
    p.number(
        r"Build an approximate 95% interval for $\theta_1$ with 1.96, "
        r"and carry it over to the odds ratio $e^{\theta_1}$. "
        "Give the upper end.",
        exp(slope + 1.96 * se),
        hint="Transform the end of the interval, and not the standard error.",
        working=rf"The upper end is $\exp({slope} + 1.96 \times {se})$.",
    )
    p.mistake("not_transformed", slope + 1.96 * se, r"That is the upper end for $\theta_1$ itself.")
    p.mistake("margin_added_after", exp(slope) + 1.96 * se, "The margin belongs on the log scale. Add it first.")


@generator("10", "When there is no estimate")
def spot_separation(p: Draft) -> None:
    """Find the outcomes that a threshold separates."""
    x, cut, flip = p.integers(1, 15, 7), p.integer(2, 5), p.pick(0, 1)
    separated = [(at >= cut) ^ flip for at in range(7)]
    mixed = [p.random.sample(separated, 7) for _ in range(3)]
    p.require(all(y not in (sorted(y), sorted(y, reverse=True)) for y in mixed))
    p.say(
        r"The model $\logit \pi(x) = \theta_0 + \theta_1 x$ is fitted to 0/1 outcomes at these values.",
        table({"$x$": x}),
    )
    overlap = "The zeros and ones overlap there, so no threshold separates them and the maximum is finite."
    p.choice(
        "For which outcomes, in the same order, is there no finite maximum likelihood estimate?",
        hint="Look for a value of $x$ with all the zeros on one side and all the ones on the other.",
        right=(
            listed(separated),
            f"A threshold between {x[cut - 1]} and {x[cut]} separates the zeros from the ones.",
        ),
        **{f"overlap_{number}": (listed(y), overlap) for number, y in enumerate(mixed, 1)},
    )
    right, wrong = ("-", "+") if flip else ("+", "-")
    p.choice(
        "For those outcomes, what happens as the likelihood is pushed higher and higher?",
        hint="The curve approaches a step. Which way does it face, and how large can a probability be?",
        right=(
            rf"$\theta_1 \to {right}\infty$ and $\ell \to 0$",
            "The curve steepens into a step, and the probability of the data approaches 1.",
        ),
        wrong_direction=(rf"$\theta_1 \to {wrong}\infty$ and $\ell \to 0$", "Which side are the ones on?"),
        unbounded=(rf"$\theta_1 \to {right}\infty$ and $\ell \to \infty$", "A probability is at most 1."),
        both_wrong=(rf"$\theta_1 \to {wrong}\infty$ and $\ell \to \infty$", "A probability is at most 1."),
    )
