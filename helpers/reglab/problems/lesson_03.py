"""Problems on fitted values and residuals."""

from reglab.problems import Draft, Plot, dot, generator, products, roundable, stories, table


@generator("03", "The missing residual")
def missing_residual(p: Draft) -> None:
    """Orthogonality to x fixes the last residual of a fit through the origin."""
    (predictor, outcome), x = p.pick(*stories.PROPORTIONAL), [*p.integers(1, 7, 3), p.pick(8, 10)]
    known = [p.decimal(-3, 3, 0.5) for _ in range(3)]
    p.say(
        f"A line through the origin is fitted by least squares to {outcome} against {predictor}, $x$. "
        "One of the four residuals has been smudged.",
        table({"$x$": x, r"Residual $\hat u$": [*known, "?"]}),
    )
    last = p.number(
        "Find the missing residual.",
        -dot(x[:3], known) / x[3],
        hint="Which sum does least squares force to be zero when there is no intercept?",
        working=rf"$\sum x_i \hat u_i = 0$, so ${products(x[:3], known)} + {x[3]}\,\hat u_4 = 0$.",
    )
    p.mistake("sum_to_zero", -sum(known), "Only an intercept makes the residuals add to zero.")
    slope = p.integer(2, 6)
    p.number(
        rf"The fitted slope is $\hat\theta = {slope}$. Find the last outcome, $y_4$.",
        slope * x[3] + last,
        hint="An outcome is its fitted value plus its residual.",
        working=rf"$y_4 = \hat\theta x_4 + \hat u_4 = {slope} \times {x[3]} + {last}$.",
    )
    p.mistake("residual_sign", slope * x[3] - last, "A residual is the outcome minus the fitted value.")


@generator("03", "Two missing residuals")
def two_missing_residuals(p: Draft) -> None:
    """With an intercept the residuals meet two conditions."""
    x, known = p.integers(1, 8, 5), [p.integer(-4, 4) for _ in range(3)]
    p.say(
        "A line with an intercept is fitted to five points by least squares. Two residuals are lost.",
        table({"$x$": x, r"Residual $\hat u$": [*known, "?", "?"]}),
    )
    total, moment = sum(known), dot(x[:3], known)
    fifth = p.number(
        r"Find $\hat u_5$, the residual at the largest $x$.",
        (x[3] * total - moment) / (x[4] - x[3]),
        hint="Each of the two coefficients makes the residuals orthogonal to its own column.",
        working=rf"$\sum \hat u_i = 0$ gives $\hat u_4 + \hat u_5 = {-total}$, and $\sum x_i \hat u_i = 0$ gives "
        rf"${x[3]}\,\hat u_4 + {x[4]}\,\hat u_5 = {-moment}$. Subtract {x[3]} times the first from the second.",
    )
    p.require(max(abs(fifth.value), abs(total + fifth.value)) <= 8, "a lost residual dwarfs the others")
    p.mistake("shared_equally", -total / 2, r"That meets $\sum \hat u_i = 0$, but there is a second condition.")
    p.number(
        r"Find $\hat u_4$.",
        -total - fifth,
        hint="Put your last answer into the simpler of the two conditions.",
        working=rf"The residuals add to zero, so $\hat u_4 = {-total} - {fifth}$.",
    )


@generator("03", "Reading a residual plot")
def read_residual_plot(p: Draft) -> None:
    """Name what a plot of least-squares residuals shows."""
    x, sign, case = [1 + step / 5 for step in range(46)], p.pick(-1, 1), p.pick("curve", "fan", "outlier", "nothing")
    errors = [p.pick(-1, 1) * p.random.uniform(0, 1) for _ in x]
    seen = "an even, level band about zero"
    if case == "curve":
        errors = [e + sign * 0.2 * (v - 5.5) ** 2 for v, e in zip(x, errors, strict=True)]
        seen = f"a band of even width, shaped like {'a valley' if sign > 0 else 'an arch'}"
    elif case == "fan":
        errors = [e * (5 + sign * (v - 5.5)) ** 1.5 / 5 for v, e in zip(x, errors, strict=True)]
        seen = f"a level band that {'widens' if sign > 0 else 'narrows'} from left to right"
    elif case == "outlier":
        errors[p.integer(15, 30)] = 5.0 * sign
        seen += f", but for one far {'above' if sign > 0 else 'below'} it"
    centred = [v - 5.5 for v in x]
    level, tilt = sum(errors) / len(x), dot(centred, errors) / dot(centred, centred)
    residuals = [e - level - tilt * c for c, e in zip(centred, errors, strict=True)]
    p.say(
        "A line with an intercept is fitted by least squares. These are its residuals.",
        Plot(x, residuals, "x", "Residual", f"Residuals against x. The points form {seen}.", zero_line=True),
    )
    options = {
        "curve": ("The mean is not a straight line", "A wrong mean shows as a bend in the middle of the band."),
        "fan": ("The variance changes with $x$", "Unequal variances show as a change in the width of the band."),
        "outlier": ("One point does not fit with the rest", "An outlier stands alone, far outside the band."),
        "nothing": ("Nothing speaks against the model", "A sound model leaves a level band of even width."),
    }
    p.choice(
        "What does the plot suggest?",
        hint="Follow the middle of the band from left to right, and then its width.",
        right=options.pop(case),
        **options,
    )
    _ask_what_least_squares_forces(p)


def _ask_what_least_squares_forces(p: Draft) -> None:
    forced = "so it is zero for a wrong model too, and is no evidence for this one."
    free = "Least squares makes the residuals orthogonal to the ones and to $x$, and that does not settle this sum."
    squares = r"Put $y_i = \hat y_i + \hat u_i$. The residuals are orthogonal to the fitted values, which leaves "
    term, case, why = p.pick(
        (r"x_i \hat u_i", "zero", f"That is one of the normal equations, {forced}"),
        (r"\hat y_i \hat u_i", "zero", f"It is a combination of the two normal equations, {forced}"),
        (r"y_i \hat u_i", "positive", rf"{squares}$\sum \hat u_i^2$."),
        (r"(y_i - \bar y) \hat u_i", "positive", rf"{squares}$\sum \hat u_i^2$, since they also add to zero."),
        (r"x_i^2 \hat u_i", "either_sign", free),
        (r"\hat u_i^3", "either_sign", free),
    )
    options = {
        "zero": ("It is always zero", "Only a sum against a combination of the ones and $x$ is forced to be zero."),
        "positive": ("It is always positive", "For that it would have to reduce to something like a sum of squares."),
        "either_sign": ("It can have either sign", "The normal equations tell you more than that."),
    }
    p.choice(
        rf"Now take any data whose residuals from such a line are not all zero. What can be said of $\sum {term}$?",
        hint="To which columns are the residuals orthogonal? Write as much of the sum as you can in terms of those.",
        right=(options.pop(case)[0], why),
        **options,
    )


@generator("03", "A residual and an error")
def residual_and_error(p: Draft) -> None:
    """In a simulation both can be seen, and they differ by the error in the slope."""
    theta, x, squares = p.integer(2, 5), p.integer(3, 6), p.pick(50, 80, 100, 200)
    cross, y = theta * squares + 5 * p.integer(-6, 6), theta * x + p.integer(-4, 4)
    p.say(
        rf"You simulate from $Y = \theta X + \varepsilon$ with $\theta = {theta}$, then fit a line through the origin "
        rf"by least squares. The data have $\sum x_i^2 = {squares}$ and $\sum x_i y_i = {cross}$. "
        f"One point has $x = {x}$ and $y = {y}$."
    )
    slope = cross / squares
    p.number(
        "Find that point's residual.",
        y - slope * x,
        hint="A residual is measured from the fitted line, so fit it first.",
        working=rf"$\hat\theta = {cross}/{squares} = {slope}$, so $\hat u = {y} - {slope} \times {x}$.",
        within=0.03,
    )
    p.mistake("error_for_residual", y - theta * x, "That is the error, which is measured from the true line.")
    p.mistake("residual_sign", slope * x - y, "A residual is the outcome minus the fitted value.")
    p.number(
        r"Find $\sum x_i \varepsilon_i$, where the $\varepsilon_i$ are the true errors.",
        cross - theta * squares,
        hint=r"Put $y_i - \theta x_i$ for $\varepsilon_i$, and split the sum.",
        working=rf"$\sum x_i (y_i - \theta x_i) = {cross} - {theta} \times {squares}$.",
    )
    p.mistake("errors_orthogonal", 0, "It is the residuals that are exactly orthogonal to $x$, and not the errors.")


@generator("03", "Residuals from sums alone")
def residual_sums(p: Draft) -> None:
    """The RSS by Pythagoras, and a sum of residuals that need not vanish."""
    x, shift, slope = p.integers(1, 9, 5), p.integer(2, 7), p.pick(0.5, 1, 1.5)
    y = [round(shift + slope * value) + p.integer(-2, 2) for value in x]
    p.say(
        rf"A line through the origin is fitted to five points by least squares. They have $\sum x_i = {sum(x)}$, "
        rf"$\sum y_i = {sum(y)}$, $\sum x_i^2 = {dot(x, x)}$, $\sum x_i y_i = {dot(x, y)}$ and "
        rf"$\sum y_i^2 = {dot(y, y)}$."
    )
    theta = p.number(
        r"Find $\hat\theta$.",
        dot(x, y) / dot(x, x),
        hint="You need only two of the five sums.",
        working=rf"$\hat\theta = \sum x_i y_i / \sum x_i^2 = {dot(x, y)}/{dot(x, x)}$.",
    )
    p.number(
        "Find the sum of the residuals.",
        sum(y) - roundable(theta * sum(x)),
        hint=r"Add $y_i - \hat\theta x_i$ over all the points.",
        working=rf"$\sum \hat u_i = \sum y_i - \hat\theta \sum x_i = {sum(y)} - {theta} \times {sum(x)}$.",
    )
    p.mistake("sum_to_zero", 0, "Only an intercept makes the residuals add to zero.")
    p.number(
        "Find the residual sum of squares.",
        dot(y, y) - roundable(theta * dot(x, y)),
        hint="The fitted values and the residuals are orthogonal, so Pythagoras applies.",
        working=r"The residuals are orthogonal to $x$, so "
        rf"$\RSS = \sum y_i^2 - \hat\theta \sum x_i y_i = {dot(y, y)} - {theta} \times {dot(x, y)}$.",
    )
    p.mistake("fitted_squares", theta * dot(x, y), "That is the sum of squares of the fitted values.")
