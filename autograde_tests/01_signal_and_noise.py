"""Marking scheme for lesson 01."""

import numpy as np
from scipy import stats

from reglab.authoring import (
    Choice,
    Defined,
    Derivation,
    Formula,
    Function,
    Groups,
    Mistake,
    Proof,
    Random,
    Reason,
    Reasons,
    Right,
    Simulation,
    Smooth,
    Step,
    Written,
    Wrong,
    draws_follow,
)

two_kinds_of_question = Groups(
    groups=["bce", "ad"],
    explanations={
        "a": "A correlation averages over all families, so it changes when other groups become crowded.",
        "b": "The parents' height is given, and the question is about the middle of that one group.",
        "c": "This is a probability within one group.",
        "d": "The line is judged over all families, so crowded groups have more say in where it goes.",
        "e": "This describes a spread, but the spread within one group.",
    },
    why="A predictive question needs only the law of $Y$ given $X$. A descriptive one needs the law of $X$ too.",
    hints=["Suppose that Galton had found ten times as many very tall couples. Which answers could change?"],
)


def population(rng, case):
    """Shuffled groups of unequal size. In even cases the arrays hold integers, and the means are not whole."""
    if case == 0:
        return dict(x=np.array([5, 1, 5, 1, 2, 5]), y=np.array([9, 2, 6, 5, 12, 8]) + rng.integers(0, 9))
    x = rng.permutation(np.repeat(rng.choice(np.arange(-6, 12), case + 2, replace=False), np.arange(1, case + 3)))
    y = (-1) ** case * x**2 + rng.normal(20, 9, len(x))
    return dict(x=x / 2, y=y) if case % 2 else dict(x=x, y=y.astype(int))


def column_means(x, y):
    together = x[:, None] == x
    return together @ y / together.sum(axis=1)


def means_by_counting(x, y):
    _, column, sizes = np.unique(x, return_inverse=True, return_counts=True)
    return (np.bincount(column, weights=y) / sizes)[column]


conditional_means = Function(
    inputs=population,
    reference=column_means,
    mistakes=[
        Mistake(
            "one_mean_for_each_column",
            r"You have tabulated $\mu(x)$, once for each group. $\mu(X)$ has a value for every member.",
            lambda x, y: np.array([y[x == value].mean() for value in np.unique(x)]),
        ),
        Mistake(
            "overall_mean",
            "That is $E[Y]$, the same for everyone. A conditional mean uses only the members who share an $x$.",
            lambda x, y: np.full(len(y), y.mean()),
        ),
        Mistake(
            "sorted_by_column",
            "Your means come sorted by group. Each must stay in its own member's place.",
            lambda x, y: column_means(x, y)[np.argsort(x)],
        ),
        Mistake(
            "integer_array_for_means",
            "Your means have lost their decimals. An array made like an array of integers can hold only integers.",
            lambda x, y: column_means(x, y).astype(y.dtype),
        ),
        Mistake(
            "line_for_conditional_mean",
            "You fitted a straight line. The conditional mean goes wherever the groups' averages go.",
            lambda x, y: np.polyval(np.polyfit(x, y, 1), x),
        ),
        Mistake(
            "divided_by_the_whole_population",
            "You divided each group's total by the size of the whole population. How many members are in that group?",
            lambda x, y: (x[:, None] == x) @ y / len(y),
        ),
        Mistake(
            "only_the_first_group",
            "Only one group has been filled in. Is your `return` inside the loop?",
            lambda x, y: np.where(x == x.min(), column_means(x, y), 0),
        ),
        Mistake(
            "group_medians",
            "Those are the groups' medians. A conditional expectation is a mean.",
            lambda x, y: np.array([np.median(y[x == value]) for value in x]),
        ),
        Mistake(
            "group_totals",
            "Those are the groups' totals, which grow with a group's size. A conditional mean does not.",
            lambda x, y: (x[:, None] == x) @ y,
        ),
        Mistake(
            "own_outcome",
            "Each member has got back its own $y$. Members who share an $x$ must share one value.",
            lambda x, y: y,
        ),
        Mistake(
            "own_predictor",
            "Those are the values of $x$. They say who is in a group, but it is $y$ that is averaged.",
            lambda x, y: x,
        ),
        Mistake(
            "errors_for_means",
            "Those are the errors $U$, which are what the conditional means leave over.",
            lambda x, y: y - column_means(x, y),
        ),
    ],
    alternatives=[lambda x, y: [np.mean(y[x == value]) for value in x], means_by_counting],
    why=r"$\mu(X)$ varies from child to child, so it has a variance of its own. That will be our signal.",
    hints=[
        "Start with the first member. Which entries of `y` belong to the same group, and what do you do with them?",
        "Do that for each value in `x`, in turn, and collect the results.",
    ],
)

# Every pair (X, Y) has this form, and declaring it this way lets the card name E[U | X] = 0 as a reason.
SIGNAL_AND_NOISE = {
    "X": Random(),
    "U": Random(mean="0", given="X"),
    "mu(X)": Smooth(),
    "Y": Defined("mu(X) + U", called="signal plus noise"),
}
MEAN_ZERO = {"$E[U] = 0$": "E[U] = 0"}

uncorrelated_derivation = Derivation(
    symbols=SIGNAL_AND_NOISE,
    results=MEAN_ZERO,
    start="Cov(U, X)",
    goal="0",
    alternatives=[
        """
        Cov(U, X)
        = Cov(Y, X) - Cov(mu(X), X)
        = E[X Y] - E[X] E[Y] - E[X mu(X)] + E[X] E[mu(X)]
        = E[X Y] - E[X mu(X)]
        = E[X E[Y | X]] - E[X mu(X)]
        = 0
        """,
        """
        Cov(U, X)
        = E[U (X - E[X])]
        = E[(X - E[X]) E[U | X]]
        = 0
        """,
    ],
    false_chains=[
        """
        Cov(U, X)
        = E[U X] - E[U] E[X]
        = E[U Y]  # false
        """,
        """
        Cov(U, X)
        = E[U X]
        = X E[Y] - E[X mu(X)]  # false
        """,
    ],
    why="The first zero does all the work: the other two follow from it by conditioning on $X$.",
    hints=[
        "Write the covariance as the mean of a product minus the product of the means.",
        r"You know $E[U \mid X]$. Which rule brings a condition into $E[UX]$, and what can then come out?",
    ],
)

three_zeros = Reasons(
    offered="abcdefg",
    steps=[
        Reason("d", "Write out $U$. The expectation of a difference has become a difference of expectations."),
        Reason("f", r"Once $X$ is given, what is still random in $\mu(X)$?"),
        Reason("b", "Nothing is being calculated here. Where did this equation first appear?"),
        Reason("a", "A plain expectation has become an average of conditional ones, exactly and with no sample."),
        Reason("gd", "This equation holds for any two random variables with finite variances."),
        Reason("a", "Nothing has left the expectation yet. A condition has been brought in."),
        Reason("f", "A factor has left a conditional expectation. What allows that, whatever the law of $U$?"),
    ],
    why="The first zero does all the work: the other two follow from it by conditioning on $X$.",
    hints=[
        "Look only at how the two sides differ. Was a sum split, a condition brought in, or a factor moved out?",
        "Two of the reasons are never needed. We have drawn no sample, and assumed nothing about $U$.",
    ],
)

what_comes_free = Choice(
    many=True,
    options={
        "a": Wrong(
            "uncorrelated_read_as_independent",
            "We proved that the mean of $U$ is the same in every group. Must its spread be the same too?",
        ),
        "b": Right(r"Within a group, $U$ is $Y$ minus a constant, and a shift does not change a variance."),
        "c": Wrong(
            "error_fixed_by_the_predictor",
            r"Knowing $X$ fixes $\mu(X)$, but not $Y$. Children in one group still differ.",
        ),
        "d": Wrong(
            "error_uncorrelated_with_the_outcome",
            r"$U$ is a part of $Y$. Put $Y = \mu(X) + U$ into the covariance, and see what survives.",
        ),
        "e": Right("Given $X$, any function of $X$ comes out of the expectation, as $X$ itself does."),
        "f": Wrong(
            "errors_cancel_in_a_sample",
            "Their sum has expectation zero, but all ten children might happen to be tall for their groups.",
        ),
    },
    why="$E[U \\mid X] = 0$ says more than that $U$ is uncorrelated with $X$, and less than that it is independent.",
    hints=[
        "For each one, try to prove it by conditioning on $X$, or else sketch a cloud of points in which it fails.",
        "To show that $E[XU] = 0$, what do you use about the factor $X$, other than that it is known once $X$ is?",
    ],
)

variance_split_derivation = Derivation(
    symbols=SIGNAL_AND_NOISE,
    results=MEAN_ZERO,
    start="Var(Y)",
    goal="Var(mu(X)) + Var(U)",
    alternatives=[
        """
        Cov(mu(X), U)
        = E[mu(X) U]
        = E[E[mu(X) U | X]]
        = E[mu(X) E[U | X]]
        = 0

        Var(Y)
        = Var(mu(X)) + Var(U) + 2 Cov(mu(X), U)
        = Var(mu(X)) + Var(U)
        """,
        """
        Var(Y)
        = E[(mu(X) + U)^2] - E[mu(X) + U]^2
        = E[mu(X)^2] + 2 E[mu(X) U] + E[U^2] - E[mu(X)]^2
        = Var(mu(X)) + 2 E[mu(X) E[U | X]] + E[U^2]
        = Var(mu(X)) + E[U^2]
        = Var(mu(X)) + Var(U)
        """,
    ],
    false_chains=[
        """
        Var(Y)
        = Var(mu(X) + U)
        = Var(U)  # false
        """,
        """
        Var(Y)
        = Var(mu(X)) + Var(U) + 2 Cov(mu(X), U)
        = Var(mu(X)) + Var(U) + 2 Cov(Y, U)  # false
        """,
    ],
    why="Signal and noise are uncorrelated, so their variances add, as the squares on a right-angled triangle do.",
    hints=[
        "Write $Y$ as signal plus noise. The variance of a sum has three terms: which must vanish?",
        "Turn that term into the expectation of a product, and then condition on $X$.",
    ],
)

variance_split_proof = Proof(
    steps={
        "e": Step(),
        "b": Step(),
        "g": Step(),
        "a": Step(after="g", too_soon="It evaluates an iterated expectation, which has not appeared yet."),
        "d": Step(
            after="eba",
            too_soon="It needs an expansion, the covariance written as an expectation, and that expectation's value.",
        ),
        "c": Wrong(
            "uncorrelated_with_every_function",
            "If $X$ is standard Normal, $W = X^2$ is uncorrelated with $X$, yet it is itself a function of $X$.",
        ),
        "f": Wrong(
            "signal_taken_for_a_constant",
            r"$\mu(x)$ is a number, but $\mu(X)$ is random: it changes with the group that the child is in.",
        ),
    },
    why="Signal and noise are uncorrelated, so their variances add, as the squares on a right-angled triangle do.",
    hints=[
        "The variance of a sum has three terms. Which must vanish?",
        "Turn that term into the expectation of a product, and then condition on $X$.",
    ],
)


def share(signal, noise):
    return signal / (signal + noise)


UNEXPLAINED = "That is the noise's share of the variance. $R^2$ is the signal's."
SIGNAL_TO_NOISE = "That compares the signal with the noise, and can exceed 1. $R^2$ compares it with the whole."
ROOT = "That is the square root of $R^2$, a ratio of standard deviations. The shares are shares of variance."

straight_line_share = Formula(
    symbols=dict(theta=(-3.0, 3.0), sigma=(1.9, 3.5)),
    reference=lambda theta, sigma: np.cos(np.arctan2(sigma, theta)) ** 2,
    mistakes=[
        Mistake(
            "slope_not_squared",
            r"Your share could be negative. What does multiplying $X$ by $\theta$ do to its variance?",
            lambda theta, sigma: share(theta, sigma**2),
        ),
        Mistake(
            "standard_deviation_as_variance",
            r"Here $\sigma$ is the noise's standard deviation, and you have used it as a variance.",
            lambda theta, sigma: share(theta**2, sigma),
        ),
        Mistake(
            "added_standard_deviations",
            "You added the standard deviations of signal and noise. It is their variances that add.",
            lambda theta, sigma: theta**2 / (theta + sigma) ** 2,
        ),
        Mistake("unexplained_share", UNEXPLAINED, lambda theta, sigma: share(sigma**2, theta**2)),
        Mistake("signal_to_noise", SIGNAL_TO_NOISE, lambda theta, sigma: theta**2 / sigma**2),
        Mistake("correlation_for_its_square", ROOT, lambda theta, sigma: theta / np.hypot(theta, sigma)),
        Mistake(
            "signal_taken_for_the_whole",
            r"You compared the noise with the signal alone. $\operatorname{Var} Y$ holds both.",
            lambda theta, sigma: 1 - sigma**2 / theta**2,
        ),
        Mistake(
            "denominator_without_brackets",
            r"That is $1 + \sigma^2$, which no share can be. If a sum is meant as a denominator, it needs brackets.",
            lambda theta, sigma: 1 + sigma**2,
        ),
        Mistake(
            "nothing_squared",
            r"That shares out $\theta$ and $\sigma$ themselves. $R^2$ is a share of variance, and neither is a "
            "variance.",
            lambda theta, sigma: share(theta, sigma),
        ),
        Mistake(
            "signal_given_unit_variance",
            r"Your share does not change with $\theta$. $X$ has variance 1, but does the signal?",
            lambda theta, sigma: share(1, sigma**2),
        ),
        Mistake(
            "noise_given_unit_variance",
            r"That is the share when the noise has variance 1. Here its spread depends on $\sigma$.",
            lambda theta, sigma: share(theta**2, 1),
        ),
        Mistake(
            "slope_missing_from_the_total",
            r"Your total is the variance of $X + \varepsilon$. The slope affects $\operatorname{Var} Y$ too.",
            lambda theta, sigma: theta**2 / (1 + sigma**2),
        ),
        Mistake(
            "squared_the_share",
            "That is the square of $R^2$. A ratio of variances is already on the squared scale.",
            lambda theta, sigma: share(theta**2, sigma**2) ** 2,
        ),
    ],
    alternatives=[
        lambda theta, sigma: 1 - sigma**2 / (sigma**2 + theta**2),
        lambda theta, sigma: (theta / sigma) ** 2 / (1 + (theta / sigma) ** 2),
    ],
    why=r"Only $|\theta| / \sigma$ matters. This model is exactly right, and its $R^2$ can be as near 0 as you like.",
    hints=[
        r"Take $E[\,\cdot \mid X]$ of both sides of $Y = \theta X + \varepsilon$.",
        r"Find the variance of the signal, using $\operatorname{Var} X = 1$. Then add the noise's variance.",
    ],
)


def table(rng, case):
    """Unequal probabilities and unequal spreads, so that no unweighted average can pass."""
    if case == 0:
        return dict(chances=np.array([0.25, 0.75]), means=np.array([2, rng.integers(6, 12)]), sds=np.array([4, 2]))
    scale, sizes = [1, 20, 0.1][case % 3], rng.uniform(0.3, 3, case + 2) ** 2
    return dict(
        chances=sizes / sizes.sum(),
        means=scale * rng.normal((-1) ** case * 5, 2, case + 2),
        sds=scale * rng.uniform(0.5, 3, case + 2),
    )


def between(chances, means):
    return np.cov(means, aweights=chances, ddof=0)


def share_by_moments(chances, means, sds):
    total = np.sum(chances * (means**2 + sds**2)) - np.sum(chances * means) ** 2
    return 1 - np.sum(chances * sds**2) / total


share_from_table = Function(
    inputs=table,
    reference=share_by_moments,
    mistakes=[
        Mistake(
            "columns_counted_equally",
            "You gave every group the same weight. An expectation over $X$ counts each by its probability.",
            lambda chances, means, sds: share(means.var(), np.mean(sds**2)),
        ),
        Mistake(
            "signal_not_weighted",
            r"Your $\operatorname{Var} \mu(X)$ counts every group equally. It needs the probabilities.",
            lambda chances, means, sds: share(means.var(), chances @ sds**2),
        ),
        Mistake(
            "noise_not_weighted",
            r"Your $E[\sigma^2(X)]$ counts every group equally. It needs the probabilities.",
            lambda chances, means, sds: share(between(chances, means), np.mean(sds**2)),
        ),
        Mistake(
            "centre_not_weighted",
            "You measured the means from their plain average. That is not $E[Y]$ when some groups are more crowded.",
            lambda chances, means, sds: share(chances @ (means - means.mean()) ** 2, chances @ sds**2),
        ),
        Mistake(
            "signal_not_centred",
            r"You used $E[\mu(X)^2]$. A variance is measured from the mean.",
            lambda chances, means, sds: share(chances @ means**2, chances @ sds**2),
        ),
        Mistake(
            "averaged_standard_deviations",
            "You averaged the standard deviations and then squared. Eve's law averages the variances.",
            lambda chances, means, sds: share(between(chances, means), (chances @ sds) ** 2),
        ),
        Mistake(
            "standard_deviation_as_variance",
            "`sds` holds standard deviations, and you have used them as variances.",
            lambda chances, means, sds: share(between(chances, means), chances @ sds),
        ),
        Mistake(
            "dropped_a_term_of_eves_law",
            r"Your $\operatorname{Var} Y$ is only the variance within groups. Eve's law has two terms.",
            lambda chances, means, sds: between(chances, means) / (chances @ sds**2),
        ),
        Mistake(
            "unexplained_share", UNEXPLAINED, lambda chances, means, sds: 1 - share_by_moments(chances, means, sds)
        ),
        Mistake(
            "noise_added_up",
            r"You added up the groups' variances. $E[\sigma^2(X)]$ is an average, weighted by the probabilities.",
            lambda chances, means, sds: share(between(chances, means), np.sum(sds**2)),
        ),
        Mistake(
            "mean_not_squared",
            r"Your signal is $E[\mu(X)^2] - E[\mu(X)]$. Do those two terms have the same units?",
            lambda chances, means, sds: share(chances @ means**2 - chances @ means, chances @ sds**2),
        ),
        Mistake(
            "signal_taken_for_the_whole",
            r"That compares the noise with the signal alone. $\operatorname{Var} Y$ holds both.",
            lambda chances, means, sds: 1 - chances @ sds**2 / between(chances, means),
        ),
        Mistake("root_of_the_share", ROOT, lambda chances, means, sds: np.sqrt(share_by_moments(chances, means, sds))),
        Mistake(
            "signal_added_up",
            "Your signal is a plain total of the means' squared distances from $E[Y]$. Each group must count by its "
            "probability.",
            lambda chances, means, sds: share(np.sum((means - chances @ means) ** 2), chances @ sds**2),
        ),
        Mistake(
            "distances_not_weighted",
            "Your signal is centred at $E[Y]$, but counts every group's squared distance equally. Those need the "
            "probabilities too.",
            lambda chances, means, sds: share(np.mean((means - chances @ means) ** 2), chances @ sds**2),
        ),
        Mistake(
            "sample_variance_of_the_means",
            "Your signal is the sample variance of `means`. The table is a whole population, in which each group has "
            "its own probability.",
            lambda chances, means, sds: share(means.var(ddof=1), chances @ sds**2),
        ),
        Mistake(
            "probabilities_squared",
            "Your noise counts each group by the square of its probability. In an expectation, the weights add up to "
            "1.",
            lambda chances, means, sds: share(between(chances, means), chances**2 @ sds**2),
        ),
    ],
    alternatives=[
        lambda chances, means, sds: share(between(chances, means), np.average(sds**2, weights=chances)),
        lambda chances, means, sds: 1 / (1 + chances @ sds**2 / (chances @ means**2 - (chances @ means) ** 2)),
    ],
    why="Eve's law recovers the variance of a whole population from a summary of its groups.",
    hints=[
        r"$\mu(X)$ is a random variable that takes the value `means[i]` with probability `chances[i]`.",
        r"Find $E[Y]$ first, then the variance of $\mu(X)$ about it, and then the other term of Eve's law.",
    ],
)

# Three-point Gauss-Hermite quadrature is exact for polynomials of a standard Normal up to the fifth degree.
NODES, WEIGHTS = np.array([-(3**0.5), 0, 3**0.5]), np.array([1, 4, 1]) / 6


def signal_variance(a, c):
    return WEIGHTS @ (a * NODES + c * (NODES**2 - 1)) ** 2


def curved(a, c, sigma, theta):
    return share(signal_variance(a, c), sigma**2), signal_variance(a - theta, c) + sigma**2


curved_world = Formula(
    symbols=dict(a=(-3.0, 3.0), c=(0.4, 2.0), sigma=(1.2, 3.0), theta=(-2.0, 2.0)),
    parts=["R²", "variance of the model's error"],
    reference=curved,
    mistakes=[
        Mistake(
            "regression_error_for_model_error",
            r"Your second formula is $\operatorname{Var} U$. The model's error also holds what the line missed.",
            lambda a, c, sigma, theta: (curved(a, c, sigma, theta)[0], sigma**2),
        ),
        Mistake(
            "model_error_for_regression_error",
            r"Your $R^2$ has $\varepsilon$ where $U$ belongs. The population does not know which model you chose.",
            lambda a, c, sigma, theta: (
                1 - curved(a, c, sigma, theta)[1] / curved(a, c, sigma, 0)[1],
                curved(a, c, sigma, theta)[1],
            ),
        ),
        Mistake(
            "curve_counted_as_noise",
            "Your signal is only the straight part. The curved part is known once $X$ is, so where does it belong?",
            lambda a, c, sigma, theta: (share(a**2, 2 * c**2 + sigma**2), curved(a, c, sigma, theta)[1]),
        ),
        Mistake(
            "fourth_moment_as_variance",
            "Your results give $X^2 - 1$ a variance of 3. $E[X^4]$ is the mean square of $X^2$, which is not yet its "
            "variance.",
            lambda a, c, sigma, theta: curved(a, c * 1.5**0.5, sigma, theta),
        ),
        Mistake(
            "square_given_unit_variance",
            "You gave $X^2 - 1$ the same variance as $X$. Work it out from the moments.",
            lambda a, c, sigma, theta: curved(a, c * 0.5**0.5, sigma, theta),
        ),
        Mistake(
            "assumed_the_right_slope",
            r"Your $\operatorname{Var} \varepsilon$ holds only if $\theta = a$. A wrong slope misses more signal.",
            lambda a, c, sigma, theta: curved(a, c, sigma, a),
        ),
        Mistake(
            "split_the_variance_by_the_model",
            r"Your $\operatorname{Var} \varepsilon$ is $\operatorname{Var} Y$ minus the line's variance. Is the "
            "variance of a difference the difference of the variances?",
            lambda a, c, sigma, theta: (curved(a, c, sigma, theta)[0], curved(a, c, sigma, 0)[1] - theta**2),
        ),
        Mistake(
            "one_predictor_counted_as_two",
            r"You added the variances of $aX$ and $\theta X$, as if they were uncorrelated. They share the same $X$.",
            lambda a, c, sigma, theta: (curved(a, c, sigma, theta)[0], curved(a, c, sigma, 0)[1] + theta**2),
        ),
        Mistake(
            "line_taken_for_the_signal",
            r"Your signal is the model's line. The population $R^2$ uses $\mu(X)$, whichever model you chose.",
            lambda a, c, sigma, theta: (theta**2 / curved(a, c, sigma, 0)[1], curved(a, c, sigma, theta)[1]),
        ),
        Mistake(
            "curve_coefficient_not_squared",
            "The curved term's variance has $c$ to the first power in your results. What does a constant factor do "
            "to a variance?",
            lambda a, c, sigma, theta: curved(a, c**0.5, sigma, theta),
        ),
        Mistake(
            "standard_deviation_as_variance",
            r"Your results give $\sigma Z$ the variance $\sigma$. That is its standard deviation.",
            lambda a, c, sigma, theta: curved(a, c, sigma**0.5, theta),
        ),
        Mistake(
            "square_given_variance_four",
            "Your results give $X^2 - 1$ a variance of 4. Work it out from the moments: does subtracting 1 change a "
            "variance?",
            lambda a, c, sigma, theta: curved(a, c * 2**0.5, sigma, theta),
        ),
        Mistake(
            "curve_left_out",
            "Those are the results for $c = 0$. The curved term has mean zero, but it still varies.",
            lambda a, c, sigma, theta: curved(a, 0, sigma, theta),
        ),
        Mistake(
            "curve_missing_from_the_error",
            r"Your $\operatorname{Var} \varepsilon$ has nothing from the curved term. Can a straight line take that "
            "term out of $Y$?",
            lambda a, c, sigma, theta: (curved(a, c, sigma, theta)[0], curved(a, 0, sigma, theta)[1]),
        ),
        Mistake(
            "noise_missing_from_the_error",
            r"Your $\operatorname{Var} \varepsilon$ is only the signal that the line misses. The model's error holds "
            "the noise too.",
            lambda a, c, sigma, theta: (curved(a, c, sigma, theta)[0], signal_variance(a - theta, c)),
        ),
        Mistake(
            "unexplained_share",
            UNEXPLAINED,
            lambda a, c, sigma, theta: (1 - curved(a, c, sigma, theta)[0], curved(a, c, sigma, theta)[1]),
        ),
        Mistake(
            "signal_to_noise",
            SIGNAL_TO_NOISE,
            lambda a, c, sigma, theta: (signal_variance(a, c) / sigma**2, curved(a, c, sigma, theta)[1]),
        ),
    ],
    alternatives=[
        lambda a, c, sigma, theta: (
            1 - sigma**2 / (a**2 + 2 * c**2 + sigma**2),
            a**2 + 2 * c**2 + sigma**2 - 2 * a * theta + theta**2,
        ),
        lambda a, c, sigma, theta: [
            1 / (1 + sigma**2 / (a * a + 2 * c * c)),
            sigma**2 + (theta - a) ** 2 + c**2 * (3 - 1),
        ],
    ],
    why="The best slope removes one term of the model's error. No slope can touch the term that the bend adds.",
    hints=[
        r"Write down $\mu(X)$, $U$ and $\varepsilon$ in terms of $X$ and $Z$. Which of them involve $\theta$?",
        r"You will need $\operatorname{Var}(X^2 - 1)$ and $\operatorname{Cov}(X, X^2 - 1)$. Expand each.",
    ],
    points=3,
)


def fit_with_intercept(rng, case):
    """Small samples far from zero, so that neither an adjustment nor an uncentred total can pass."""
    if case == 0:
        middle, step = rng.integers(5, 15), rng.integers(2, 5)
        fitted = middle + step * np.array([-1, -1, 1, 1])
        return dict(y=fitted + np.array([-1, 1, -2, 2]), fitted=fitted)
    n, predictors = 4 + 3 * case, 1 + case % 3
    X = np.column_stack([np.ones(n), rng.normal(size=(n, predictors))])
    y = [1, 40, 0.05][case % 3] * (X @ [(-1) ** case * 6, *rng.normal(size=predictors)] + rng.normal(size=n))
    return dict(y=y, fitted=X @ np.linalg.lstsq(X, y)[0])


def correlation(y, fitted):
    return np.corrcoef(y, fitted)[0, 1]


def left(y, fitted):
    return np.var(y - fitted) / np.var(y)


r_squared = Function(
    inputs=fit_with_intercept,
    reference=lambda y, fitted: correlation(y, fitted) ** 2,
    mistakes=[
        Mistake("unexplained_share", UNEXPLAINED, left),
        Mistake("correlation_for_its_square", ROOT, correlation),
        Mistake("signal_to_noise", SIGNAL_TO_NOISE, lambda y, fitted: 1 / left(y, fitted) - 1),
        Mistake(
            "uncentred_total",
            "You measured the spread of $y$ from zero. A variance is measured from the mean.",
            lambda y, fitted: 1 - np.sum((y - fitted) ** 2) / np.sum(y**2),
        ),
        Mistake(
            "adjusted_r_squared",
            "That is the adjusted $R^2$ of a line, which corrects the two divisors. Here both are plain averages.",
            lambda y, fitted: 1 - left(y, fitted) * (len(y) - 1) / (len(y) - 2),
        ),
        Mistake(
            "mismatched_divisors",
            "One of your variances divides by $n$ and the other by $n - 1$. Check each `ddof`.",
            lambda y, fitted: 1 - np.var(y - fitted) / np.var(y, ddof=1),
        ),
        Mistake(
            "compared_with_the_fitted_values",
            "You compared the residuals with the spread of the fitted values. The whole is the spread of $y$.",
            lambda y, fitted: 1 - np.var(y - fitted) / np.var(fitted),
        ),
        Mistake(
            "sum_against_average",
            "The noise's share is $n$ times too large, as when a sum of squares is compared with an average of "
            "squares, such as `np.var`.",
            lambda y, fitted: 1 - len(y) * left(y, fitted),
        ),
        Mistake(
            "squared_the_mean_residual",
            "You always get 1, as if the fit missed nothing. Are your residuals the gaps between `y` and `fitted`, "
            "and is each squared before they can cancel?",
            lambda y, fitted: 1 - np.mean(y - fitted) ** 2 / np.var(y),
        ),
        Mistake(
            "standard_deviations_for_variances",
            "That compares the standard deviations of the residuals and of $y$. The shares are shares of variance.",
            lambda y, fitted: 1 - np.sqrt(left(y, fitted)),
        ),
        Mistake(
            "residuals_over_n_minus_one",
            "That is the result when the residuals' variance divides by $n - 1$ and that of $y$ by $n$. Here neither "
            "divisor is corrected.",
            lambda y, fitted: 1 - np.var(y - fitted, ddof=1) / np.var(y),
        ),
        Mistake(
            "residuals_over_n_minus_two",
            "That is the result when the residuals' variance divides by $n - 2$ and that of $y$ by $n$. Here neither "
            "divisor is corrected.",
            lambda y, fitted: 1 - np.var(y - fitted, ddof=2) / np.var(y),
        ),
        Mistake(
            "average_against_sum",
            "The noise's share is $n$ times too small, as when an average of squares is compared with a sum of "
            "squares.",
            lambda y, fitted: 1 - left(y, fitted) / len(y),
        ),
        Mistake(
            "ratio_upside_down",
            "Your ratio of variances is upside down. Which is the part, and which is the whole?",
            lambda y, fitted: 1 - 1 / left(y, fitted),
        ),
        Mistake(
            "absolute_misses",
            "That compares absolute distances. A variance is made of squared ones.",
            lambda y, fitted: 1 - np.abs(y - fitted).sum() / np.abs(y - y.mean()).sum(),
        ),
    ],
    alternatives=[
        lambda y, fitted: np.sum((fitted - y.mean()) ** 2) / np.sum((y - y.mean()) ** 2),
        lambda y, fitted: 1 - np.var(y - fitted, ddof=1) / np.var(y, ddof=1),
        lambda y, fitted: stats.pearsonr(y, fitted).statistic ** 2,
    ],
    why="It compares your fit's squared misses with those of the laziest prediction, the overall mean.",
    hints=[
        "The errors have mean zero, so their variance is the mean of their squares. Do the same with the residuals.",
        "The variance of $Y$ is a mean of squares too. Squares of distances from what?",
    ],
)


def layout(rng, case):
    """A few long groups, then many short ones."""
    few, several = 2, int(rng.integers(4, 7))
    columns, per_column = (several + 1, few) if case else (few, several)
    return dict(columns=columns, per_column=per_column, reps=2000)


def law_of_luck(columns, per_column, reps):
    """The sums of squares between and within groups are independent chi-squares, so the share is a Beta."""
    return draws_follow(reps, stats.beta((columns - 1) / 2, columns * (per_column - 1) / 2))


def luck(columns, per_column, reps, rng):
    heights = rng.normal(68, 2.5, (reps, per_column, columns))
    return heights.mean(axis=1).var(axis=1) / heights.var(axis=(1, 2))


def luck_uncentred(columns, per_column, reps, rng):
    heights = rng.normal(size=(reps, columns, per_column))
    return 1 - heights.var(axis=2).mean(axis=1) / np.mean(heights**2, axis=(1, 2))


def luck_mismatched(columns, per_column, reps, rng):
    heights = rng.normal(size=(reps, columns, per_column))
    misses = heights.reshape(reps, -1) - np.tile(heights.mean(axis=2), per_column)
    return 1 - np.mean(misses**2, axis=1) / heights.var(axis=(1, 2))


def luck_from_sums_of_squares(columns, per_column, reps, rng):
    return share(rng.chisquare(columns - 1, reps), rng.chisquare(columns * (per_column - 1), reps))


r_squared_by_luck = Simulation(
    inputs=layout,
    cases=2,
    reference=law_of_luck,
    mistakes=[
        Mistake(
            "unexplained_share",
            UNEXPLAINED,
            lambda columns, per_column, reps, rng: 1 - luck(columns, per_column, reps, rng),
        ),
        Mistake(
            "averaged_across_columns",
            "Your samples behave as if `columns` and `per_column` were swapped. Check what each mean runs over.",
            lambda columns, per_column, reps, rng: luck(per_column, columns, reps, rng),
        ),
        Mistake(
            "uncentred_total",
            "Your results are those of a total spread that is measured from zero. Is each sample's measured from its"
            " own mean?",
            luck_uncentred,
        ),
        Mistake(
            "line_for_column_means",
            "These look like the results for a straight line. Here each group gets a mean of its own.",
            lambda columns, per_column, reps, rng: rng.beta(0.5, columns * per_column / 2 - 1, reps),
        ),
        Mistake(
            "means_given_to_other_groups",
            "Your results look like those of group means that are matched to the wrong children. Are the heights and "
            "the fitted values in the same order?",
            luck_mismatched,
        ),
        Mistake(
            "correlation_for_its_square",
            "Your results are spread as the square root of $R^2$ is. Are your shares shares of variance?",
            lambda columns, per_column, reps, rng: np.sqrt(luck(columns, per_column, reps, rng)),
        ),
        Mistake(
            "signal_to_noise",
            "Your results are spread as the ratio of signal to noise is, which can exceed 1. Is your denominator the "
            "whole variance?",
            lambda columns, per_column, reps, rng: 1 / (1 - luck(columns, per_column, reps, rng)) - 1,
        ),
        Mistake(
            "corrected_the_divisors",
            "Your results are often negative, as when the variance within groups has a corrected divisor. Are both "
            "variances plain averages of squares?",
            lambda columns, per_column, reps, rng: (
                1 - (1 - luck(columns, per_column, reps, rng)) * per_column / (per_column - 1)
            ),
        ),
    ],
    alternatives=[luck, luck_from_sums_of_squares],
    why="The parameter is 0, and every estimate is above it. The more means you fit, the more noise they soak up.",
    hints=[
        "Do one sample first. `np.repeat(np.arange(columns), per_column)` gives every child a group.",
        "Draw a height for each child, find the fitted values, and score them. Draw afresh on every pass of the loop.",
    ],
    points=3,
)

anscombe_reply = Written(
    rubric={
        r"The residuals of set 2 are mostly signal that the line missed (they estimate $\varepsilon$), not $U$": 1,
        "A curve would predict almost perfectly, so the population $R^2$ is near 1": 1,
        "$R^2$ measures the size of the misses: a right mean can score low, and a wrong one high": 1,
    },
    hints=[r"Sketch $\mu(x)$ for set 2. How far are the points from it? Then do the same for Galton's groups."],
)
