"""Problems on t and z intervals."""

from reglab.problems import Draft, dot, generator, roundable, sqrt, stories, table
from reglab.problems.quantiles import CHI_SQUARED, T, Z
from reglab.problems.quantity import squares_about_mean
from reglab.problems.text import listed

SAMPLES = [
    "the mass of a tablet (mg)",
    "the time for a reaction (s)",
    "the length of a bolt (mm)",
    "a loaf's rise (mm)",
]


def t_table(*degrees: int) -> str:
    """Quantiles of t for these degrees of freedom, beside the Normal's."""
    columns = [*(T[df] for df in degrees), Z]
    rows = {f"{(100 + level) / 200} quantile": [f"{column[level]:.3f}" for column in columns] for level in Z}
    return table({"Law": [*(f"$t_{{{df}}}$" for df in degrees), "$N(0, 1)$"], **rows})


def small_sample(p: Draft, n: int, mean: int) -> tuple[list[int], int]:
    """Whole numbers with this mean, and their sum of squares about it."""
    misses = [p.integer(-4, 4) for _ in range(n - 1)]
    misses.append(-sum(misses))
    p.require(abs(misses[-1]) <= 5)
    return [mean + miss for miss in misses], dot(misses, misses)


@generator("14", "A t interval by hand")
def t_interval_by_hand(p: Draft) -> None:
    """From a small sample to the margin of its interval."""
    n, mean, level = p.integer(4, 6), p.integer(20, 60), p.pick(90, 95, 99)
    y, rss = small_sample(p, n, mean)
    p.say(
        f"These measurements of {p.pick(*SAMPLES)} are an independent Normal sample, with unknown mean and variance.",
        table({"$y$": y}),
        t_table(n - 2, n - 1, n),
    )
    s = p.number(
        r"Find $\hat\sigma$, the square root of the unbiased estimate of the variance.",
        sqrt(rss / (n - 1)),
        hint="One degree of freedom goes on the mean.",
        working=rf"$\bar y = {mean}$ and $\sum (y_i - \bar y)^2 = {rss}$, so $\hat\sigma = \sqrt{{{rss}/{n - 1}}}$.",
    )
    p.mistake("divided_by_n", sqrt(rss / n), "Divide by $n - 1$.")
    p.number(
        f"Find the margin, or half-width, of the exact {level}% interval for the mean.",
        T[n - 1][level] * s / sqrt(n),
        hint=r"$\sqrt n\,(\bar Y - \mu)/\hat\sigma$ has a t law. How much probability goes in each tail?",
        working=rf"With {n - 1} degrees of freedom the margin is ${T[n - 1][level]} \times {s}/\sqrt{n}$.",
    )
    p.mistake("z_with_estimate", Z[level] * s / sqrt(n), r"With $\sigma$ estimated, the Normal quantile is too small.")
    p.mistake("n_degrees", T[n][level] * s / sqrt(n), "There are $n - 1$ degrees of freedom.")
    p.mistake("no_root_n", T[n - 1][level] * s, r"The mean's standard error is $\hat\sigma/\sqrt n$.")


@generator("14", "t or z?")
def t_or_z(p: Draft) -> None:
    """Choose the pivot from what is known."""
    n, s, known, level = p.integer(5, 10), p.decimal(1.5, 4), p.pick(True, False), p.pick(90, 95)
    sigma = round(s * p.pick(0.7, 1.3), 1)
    background = (
        f"The true standard deviation is known to be {sigma}."
        if known
        else f"The true standard deviation is unknown, though a different process once gave {sigma}."
    )
    p.say(
        rf"An independent Normal sample of $n = {n}$ values of {p.pick(*SAMPLES)} has $\hat\sigma = {s}$, from the "
        f"unbiased estimate of the variance. {background}",
        t_table(n - 1, n),
    )
    margins = {True: Z[level] * sigma / sqrt(n), False: T[n - 1][level] * s / sqrt(n)}
    p.number(
        f"Find the margin, or half-width, of the exact {level}% interval for the mean that makes use of all that is "
        "known.",
        margins[known],
        hint=r"Is $\sigma$ known? That settles both the standard deviation and the quantile.",
        working=rf"$\sigma$ is known, so the margin is $z\sigma/\sqrt n = {Z[level]} \times {sigma}/\sqrt{{{n}}}$."
        if known
        else r"$\sigma$ is estimated, so the margin is "
        rf"$t\hat\sigma/\sqrt n = {T[n - 1][level]} \times {s}/\sqrt{{{n}}}$.",
    )
    other = (
        r"That interval is exact too, but it ignores the known $\sigma$."
        if known
        else r"That $\sigma$ is another process's."
    )
    p.mistake("other_interval", margins[not known], other)
    p.mistake("z_with_estimate", Z[level] * s / sqrt(n), r"A Normal quantile with $\hat\sigma$ covers too seldom.")
    _ask_what_the_level_covers(p, level)


def _ask_what_the_level_covers(p: Draft, level: int) -> None:
    exactly, more, less = (f"{word} {level}%" for word in ("Exactly", "More than", "Less than"))
    own_noise = "That target has noise of its own, which the margin does not allow for."
    one_tail = f"That fails in only one of the two tails, so its chance is {(100 + level) / 2}%."
    promise = "That is what the level promises: the interval is random, and the true mean is fixed."
    event, right, why = p.pick(
        ("will hold the true mean", exactly, promise),
        ("will have one end on each side of the true mean", exactly, promise),
        ("will have its upper end above the true mean", more, one_tail),
        ("will have its lower end below the true mean", more, one_tail),
        ("will hold one further, independent measurement", less, own_noise),
        ("will hold the mean of yet another sample of that size", less, own_noise),
    )
    wrong = {
        "level_for_another_event": (exactly, "The level is the chance of one event. Is this that event?"),
        "chance_too_high": (more, "That needs an event that is easier than holding the true mean."),
        "chance_too_low": (less, "That needs an event that is harder than holding the true mean."),
    }
    p.choice(
        f"A new sample is to be drawn, and an interval made in the same way. What is the chance that it {event}?",
        hint="What is random here, and what is fixed? In which ways can the interval fail?",
        right=(right, why),
        **{name: option for name, option in wrong.items() if option[0] != right},
    )


@generator("14", "Before and after")
def paired_interval(p: Draft) -> None:
    """Paired data give one sample of differences."""
    what = p.pick("pulse before and after a drug", "score before and after a course", "time before and after training")
    n, gain = p.integer(4, 6), p.integer(-6, 6)
    (differences, rss), before = small_sample(p, n, gain), [p.integer(55, 90) for _ in range(n)]
    after = [b + d for b, d in zip(before, differences, strict=True)]
    p.say(
        f"The table gives the {what}, for each of {n} people. People are independent, and the changes are Normal.",
        table({"Person": range(1, n + 1), "Before": before, "After": after}),
        t_table(n - 1, n, 2 * n - 2),
    )
    se = p.number(
        "Find the standard error of the mean change, after minus before.",
        sqrt(rss / (n - 1) / n),
        hint="A person's two values are not independent. Work with the differences.",
        working=f"The differences are ${listed(differences)}$, "
        f"with mean ${gain}$ and a sum of squares about it "
        rf"of {rss}. The standard error is $\sqrt{{{rss}/({n - 1} \times {n})}}$.",
    )
    apart = squares_about_mean(before) + squares_about_mean(after)
    p.mistake("unpaired", sqrt(apart / (n - 1) / n), "That treats the two rows as independent samples.")
    end = p.number(
        f"Find the {'lower' if gain > 0 else 'upper'} end of the exact 95% interval for the mean change.",
        gain - (1 if gain > 0 else -1) * roundable(T[n - 1][95] * se),
        hint="There is one difference for each person. How many degrees of freedom is that?",
        working=rf"With {n - 1} degrees of freedom the interval is ${gain} \pm {T[n - 1][95]} \times {se}$.",
    )
    p.mistake(
        "z_with_estimate", gain - (1 if gain > 0 else -1) * 1.96 * se, "The standard error is estimated, so use t."
    )
    p.decision(
        "Is a mean change of zero inside the interval?",
        end * gain,
        "No",
        "Yes",
        hint="You have one end. On which side of zero is the other?",
        working=f"The interval runs from ${gain - T[n - 1][95] * se}$ to ${gain + T[n - 1][95] * se}$.",
    )


@generator("14", "A t interval for a slope")
def slope_t_interval(p: Draft) -> None:
    """The degrees of freedom follow the number of columns."""
    columns, n, squares, rss = p.pick(1, 2), p.integer(5, 8), p.pick(20, 40, 50, 80), p.integer(8, 60)
    predictor, outcome = p.pick(*(stories.PROPORTIONAL if columns == 1 else stories.RISING))
    line, spread = (
        ("through the origin", r"\sum x_i^2") if columns == 1 else ("with an intercept", r"\sum (x_i - \bar x)^2")
    )
    p.say(
        f"A line {line} is fitted to {outcome} against {predictor}. The model is right, with independent Normal errors "
        rf"of one unknown variance. The data have $n = {n}$, ${spread} = {squares}$ and $\RSS = {rss}$.",
        t_table(n - 2, n - 1, n),
    )
    df, other = n - columns, n - 3 + columns
    se = p.number(
        "Find the standard error of the slope.",
        sqrt(rss / df / squares),
        hint=r"Estimate $\sigma^2$ by $\RSS/(n - p)$ first.",
        working=rf"$p = {columns}$, so $\hat\sigma^2 = {rss}/{df}$, "
        rf"and the standard error is $\sqrt{{{rss / df}/{squares}}}$.",
    )
    p.mistake("columns_miscounted", sqrt(rss / other / squares), "Count the columns again: is there an intercept?")
    p.number(
        "Find the margin, or half-width, of the exact 95% interval for the slope.",
        T[df][95] * se,
        hint=r"The t law has the degrees of freedom of $\hat\sigma^2$.",
        working=rf"With {df} degrees of freedom the margin is ${T[df][95]} \times {se}$.",
    )
    p.mistake("z_with_estimate", 1.96 * se, r"With $\sigma$ estimated, the Normal quantile is too small.")
    p.mistake("wrong_degrees", T[other][95] * se, "There are $n - p$ degrees of freedom.")


@generator("14", "An interval for the variance")
def variance_interval(p: Draft) -> None:
    """Invert the χ² pivot."""
    n, s = p.integer(6, 15), p.decimal(1.5, 5, 0.5)
    rows = {f"{q} quantile": [f"{CHI_SQUARED[df][q]:.3f}" for df in (n - 1, n)] for q in (0.025, 0.975)}
    p.say(
        rf"An independent Normal sample of $n = {n}$ values of {p.pick(*SAMPLES)} has an unknown mean. The unbiased "
        rf"estimate of its variance is $\hat\sigma^2 = {s**2}$.",
        table({"Law": [rf"$\chi^2_{{{df}}}$" for df in (n - 1, n)], **rows}),
    )
    rss, low, high = (n - 1) * s**2, CHI_SQUARED[n - 1][0.025], CHI_SQUARED[n - 1][0.975]
    end = p.number(
        r"Find the upper end of the exact 95% interval for $\sigma^2$ that leaves 2.5% in each tail.",
        rss / low,
        hint=r"$\RSS/\sigma^2$ has a $\chi^2$ law. Put it between two quantiles, and solve for $\sigma^2$.",
        working=rf"$\RSS = {n - 1} \times {s**2} = {rss}$, and ${low} \le \RSS/\sigma^2 \le {high}$ with probability "
        rf"0.95. The upper end comes from the lower quantile: ${rss}/{low}$.",
    )
    p.mistake("lower_end", rss / high, "That is the lower end. Taking reciprocals turns the inequalities round.")
    p.mistake("n_degrees", rss / CHI_SQUARED[n][0.025], "There are $n - 1$ degrees of freedom.")
    p.number(
        r"Find the upper end of the matching interval for $\sigma$.",
        sqrt(end),
        hint="An increasing function carries an interval's ends with it.",
        working=rf"It is $\sqrt{{{end}}}$.",
    )
