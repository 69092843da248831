"""Problems on the delta method."""

from reglab.problems import Draft, exp, generator, log, logistic, matrix, sqrt, stories


@generator("11", "A standard error through a new function")
def delta_new_function(p: Draft) -> None:
    """Carry a standard error through a function with a meaning."""
    t = p.decimal(1.5, 4.5, 0.5)
    se = p.pick(0.05, 0.08, 0.1, 0.12)
    meaning, target, g, derivative, slope = p.pick(
        ("a decay rate", "the half-life", r"(\log 2)/\theta", r"-(\log 2)/\theta^2", -log(2) / t**2),
        ("a Poisson mean", "the chance of a zero", r"e^{-\theta}", r"-e^{-\theta}", -exp(-t)),
        ("the side of a cube", "its volume", r"\theta^3", r"3\theta^2", 3 * t**2),
        ("the area of a square", "its side", r"\sqrt\theta", r"1/(2\sqrt\theta)", 1 / (2 * sqrt(t))),
        ("the odds of an event", "its probability", r"\theta/(1 + \theta)", r"1/(1 + \theta)^2", 1 / (1 + t) ** 2),
        ("a variance", "the log standard deviation", r"\tfrac12 \log\theta", r"1/(2\theta)", 1 / (2 * t)),
    )
    p.say(
        rf"The parameter $\theta$ is {meaning}. Its estimator is approximately Normal, "
        rf"and gives $\hat\theta = {t}$ with "
        rf"standard error {se}. You want {target}, $g(\theta) = {g}$."
    )
    tangent = p.number(
        r"Find $g'(\hat\theta)$.",
        slope,
        hint=r"Differentiate in $\theta$, and then put in the estimate.",
        working=rf"$g'(\theta) = {derivative}$. Put in $\theta = {t}$.",
    )
    p.number(
        r"Find the delta-method standard error of $g(\hat\theta)$.",
        abs(tangent) * se,
        hint="Near the estimate, $g$ acts like its tangent line. What does a line do to a standard deviation?",
        working=rf"It is $|g'(\hat\theta)|$ times the old standard error: ${abs(tangent)} \times {se}$.",
    )
    p.mistake("slope_squared", tangent**2 * se, "The squared slope multiplies a variance, and not a standard error.")
    p.mistake("variance_for_se", tangent**2 * se**2, "That is the variance.")


@generator("11", "A proportion on another scale")
def delta_proportion(p: Draft) -> None:
    """The log or the logit of a proportion, and an interval carried back."""
    things, event = p.pick(("seeds", "germinate"), ("parts", "fail"), ("voters", "reply"))
    n = p.pick(50, 80, 100, 200)
    share, is_log = p.pick(0.1, 0.2, 0.3, 0.4), p.pick(True, False)
    p.require(n * share >= 10, "there are too few events for a Normal approximation")
    g, derivative, back = (r"\log", r"1/\pi", exp) if is_log else (r"\logit", r"1/(\pi(1 - \pi))", logistic)
    variances = {True: (1 - share) / (n * share), False: 1 / (n * share * (1 - share))}
    centre = log(share if is_log else share / (1 - share))
    p.say(
        rf"Of {n} {things}, {round(n * share)} {event}. Each does so independently, with probability $\pi$. "
        r"Let $\hat\pi$ be the sample proportion."
    )
    se = p.number(
        rf"Find the delta-method standard error of ${g} \hat\pi$.",
        sqrt(variances[is_log]),
        hint=r"$\hat\pi$ has variance $\pi(1 - \pi)/n$. Multiply by the squared slope, and put in the estimate.",
        working=rf"With $g = {g}$, $g'(\pi) = {derivative}$. At $\hat\pi = {share}$ the variance is "
        rf"$g'(\pi)^2\,\pi(1 - \pi)/n = {variances[is_log]}$. Take the square root.",
    )
    p.mistake("other_scale", sqrt(variances[not is_log]), f"That is for the {'logit' if is_log else 'logarithm'}.")
    p.mistake("not_transformed", sqrt(share * (1 - share) / n), r"That is the standard error of $\hat\pi$ itself.")
    p.number(
        r"Build an approximate 95% interval on that scale with 1.96, and carry it back to $\pi$. Give the upper end.",
        back(centre + 1.96 * se),
        hint="Find the upper end on the new scale, and apply the inverse function to it.",
        working=rf"On the new scale the end is ${centre} + 1.96 \times {se} = {centre + 1.96 * se}$. Undo the ${g}$.",
    )
    p.mistake("scales_mixed", share + 1.96 * se, "The centre and the standard error must be on the same scale.")


@generator("11", "A function of two estimates")
def delta_two_estimates(p: Draft) -> None:
    """The vector delta method, with a covariance that matters."""
    a, b = p.integer(2, 8), p.pick(2, 4, 5)
    u, v, c = p.pick(0.04, 0.09, 0.16), p.pick(0.02, 0.04, 0.05), p.pick(-0.02, -0.01, 0.01, 0.02)
    g, gradient, (da, db) = p.pick(
        (r"\theta_1/\theta_2", r"(1/\theta_2,\ -\theta_1/\theta_2^2)", (1 / b, -a / b**2)),
        (r"\theta_1 \theta_2", r"(\theta_2,\ \theta_1)", (b, a)),
        (r"\log(\theta_1/\theta_2)", r"(1/\theta_1,\ -1/\theta_2)", (1 / a, -1 / b)),
        (r"\theta_1^2/\theta_2", r"(2\theta_1/\theta_2,\ -\theta_1^2/\theta_2^2)", (2 * a / b, -(a**2) / b**2)),
    )
    p.say(
        rf"Two estimators are approximately jointly Normal. They give $\hat\theta_1 = {a}$ and $\hat\theta_2 = {b}$, "
        "with estimated covariance matrix",
        rf"$$V = {matrix([[u, c], [c, v]])}.$$",
    )
    alone, cross = da**2 * u + db**2 * v, da * db * c
    p.number(
        rf"Find the delta-method standard error for the estimate of $g = {g}$.",
        sqrt(alone + 2 * cross),
        hint=r"Find both partial derivatives. The approximate variance is $\nabla g^\top V \nabla g$.",
        working=rf"The gradient is ${gradient}$, which is $({da},\ {db})$ at the estimates. So the variance is "
        rf"$({da})^2 \times {u} + ({db})^2 \times {v} + 2 \times {da} \times {db} \times {c} = {alone + 2 * cross}$. "
        "Take the square root.",
    )
    p.mistake("covariance_ignored", sqrt(alone), "The estimates are correlated, so there is a cross term.")
    p.mistake("cross_term_sign", sqrt(alone - 2 * cross), "Check the sign of the cross term.")
    p.mistake("variance_for_se", alone + 2 * cross, "That is the variance.")


@generator("11", "When the tangent is flat")
def delta_flat_tangent(p: Draft) -> None:
    """The condition is on g′, and not on g."""
    a, variance, flat = p.integer(1, 5), p.pick(2, 3, 4, 9), p.pick(True, False)
    k = p.integer(2, 4)
    theta = a if flat else 2 * a
    p.say(
        rf"$\sqrt n\,(T_n - \theta)$ tends in distribution to $N(0, {variance})$, and the true value is "
        rf"$\theta = {theta}$. Let $g(t) = {k}t^2 - {2 * a * k}t$, and $D_n = g(T_n) - g(\theta)$."
    )
    slope = 2 * k * (theta - a)
    options = {
        "normal": (
            r"$\sqrt n\,D_n$ tends to $N(0, c)$",
            r"A Normal limit comes when $g'(\theta) \neq 0$, whatever $g(\theta)$ is.",
        ),
        "chi_squared": (
            r"$n D_n$ tends to $c\,\chi^2_1$",
            r"A $\chi^2$ limit comes when $g'(\theta) = 0$ and $g''(\theta) \neq 0$.",
        ),
        "normal_at_rate_n": (
            r"$n D_n$ tends to $N(0, c)$",
            "At that rate a linear term blows up, and a square is not Normal.",
        ),
    }
    p.choice(
        "Which holds, for some constant $c > 0$?",
        hint=r"Expand $g$ about $\theta$. What is the first term that does not vanish?",
        right=options.pop("chi_squared" if flat else "normal"),
        **options,
    )
    p.number(
        "Find $c$.",
        k * variance if flat else slope**2 * variance,
        hint=r"Keep that first term, and write $T_n - \theta$ as approximately $\sigma Z/\sqrt n$.",
        working=rf"$g'({theta}) = 0$ and $D_n = {k}(T_n - \theta)^2$, so $nD_n$ tends to ${k} \times {variance}\,Z^2$."
        if flat
        else rf"$g'({theta}) = {slope}$, so $c = {slope}^2 \times {variance}$.",
    )
    if flat:
        p.mistake("half_lost", 2 * k * variance, r"The second-order term is $\tfrac12 g''(\theta)(T_n - \theta)^2$.")
    else:
        p.mistake("slope_not_squared", slope * variance, "The slope is squared before it multiplies a variance.")


@generator("11", "An interval for a fitted probability")
def interval_for_probability(p: Draft) -> None:
    """The standard error of a linear predictor, carried through the logistic curve."""
    (event, predictor), a, b, x = (
        p.pick(*stories.EVENTS),
        p.decimal(-3, -1.5, 0.5),
        p.decimal(0.4, 0.8),
        p.integer(1, 7),
    )
    v, centre = p.pick(0.01, 0.02, 0.04), p.integer(3, 4)
    u, c, eta = p.pick(0.08, 0.1, 0.15) + v * centre**2, -v * centre, a + b * x
    p.say(
        rf"A logistic fit for whether {event} has $\hat\eta = {a} + {b}x$, where $x$ is {predictor}. "
        "With the intercept first, the estimated covariance matrix of the coefficients is",
        rf"$$V = {matrix([[u, c], [c, v]])}.$$",
    )
    se = p.number(
        rf"Find the standard error of $\hat\eta$ at $x = {x}$.",
        sqrt(u + 2 * c * x + v * x**2),
        hint=r"$\hat\eta$ is a linear combination of the two coefficients, with weights 1 and $x$.",
        working=rf"Its variance is ${u} + 2 \times {x} \times {c} + {x}^2 \times {v} = {u + 2 * c * x + v * x**2}$. "
        "Take the square root.",
    )
    p.mistake("covariance_ignored", sqrt(u + v * x**2), "The two coefficients are correlated.")
    p.number(
        r"Build an approximate 95% interval for $\eta$ with 1.96, and carry it over to the probability. "
        "Give the lower end.",
        logistic(eta - 1.96 * se),
        hint="Put the lower end itself through the logistic function.",
        working=rf"$\hat\eta = {eta}$, so the lower end is ${eta} - 1.96 \times {se} = {eta - 1.96 * se}$. "
        r"Put it into $1/(1 + e^{-\eta})$.",
    )
    p.mistake("scales_mixed", logistic(eta) - 1.96 * se, "The centre and the standard error must be on the same scale.")
    p.mistake("upper_end", logistic(eta + 1.96 * se), "That is the upper end.")
