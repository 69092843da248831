"""Marking scheme for lesson 03."""

import numpy as np
from scipy import optimize

from reglab.authoring import (
    Choice,
    Defined,
    Derivation,
    Fixed,
    Formula,
    Function,
    Groups,
    Mistake,
    Proof,
    Reason,
    Reasons,
    Right,
    Step,
    Written,
    Wrong,
)


def points(rng, case):
    """Off-centre x and a real intercept, so that the residuals are far from adding up to zero."""
    if case == 0:
        # The slope is never a whole number, which would hide an integer buffer.
        return dict(x=np.array([1, 2, 4]), y=np.array([5, 6, 8]) + rng.integers(0, [3, 3, 2]))
    scale = [1, 30, 0.05, 1, 4][case % 5]
    x = scale * rng.uniform(-1, 4, 3 + 3 * case)
    slope = (-1) ** case * rng.uniform(1.5, 4)
    return dict(x=x, y=slope * (x + 0.7 * scale) + rng.normal(0, scale, len(x)))


def fitted(x, y):
    return x * np.linalg.lstsq(x[:, None], y)[0]


def leftovers(x, y):
    return y - fitted(x, y)


def leftovers_with_intercept(x, y):
    return y - np.polyval(np.polyfit(x, y, 1), x)


origin_residuals = Function(
    inputs=points,
    reference=leftovers,
    mistakes=[
        Mistake(
            "fitted_minus_observed",
            "Every sign is reversed. A point above the line should have a positive residual.",
            lambda x, y: -leftovers(x, y),
        ),
        Mistake("returned_fitted_values", "Those are the heights of the line, not what it leaves over.", fitted),
        Mistake(
            "subtracted_the_slope",
            "You took the same number from every outcome. Unlike its slope, the height of a line changes with $x$.",
            lambda x, y: y - x @ y / (x @ x),
        ),
        Mistake(
            "fitted_an_intercept",
            "Those are the residuals of a line with an intercept. This line must pass through the origin.",
            leftovers_with_intercept,
        ),
        Mistake(
            "centred_slope",
            "Your slope is that of a line with an intercept, and our line has none.",
            lambda x, y: y - np.polyfit(x, y, 1)[0] * x,
        ),
        Mistake(
            "ratio_of_means",
            r"Your slope is $\bar y / \bar x$. That is a fair estimator, but it is not least squares.",
            lambda x, y: y - y.mean() / x.mean() * x,
        ),
        Mistake(
            "squared_the_sum",
            r"Your slope divides by $(\sum x_i)^2$. Square first, then add.",
            lambda x, y: y - x @ y / x.sum() ** 2 * x,
        ),
        Mistake(
            "forced_a_zero_sum",
            "You subtracted the residuals' mean. Leave them as the line leaves them, whatever they add up to.",
            lambda x, y: leftovers(x, y) - leftovers(x, y).mean(),
        ),
        Mistake(
            "column_minus_row",
            "A column of shape `(n, 1)` met a vector of shape `(n,)` and made a table. Keep both one-dimensional.",
            lambda x, y: y - fitted(x, y)[:, None],
        ),
        Mistake(
            "integer_buffer",
            "The decimals are lost when `y` holds integers: an array made like it can hold only integers too.",
            lambda x, y: leftovers(x, y).astype(y.dtype),
        ),
        Mistake(
            "regressed_x_on_y",
            "Your slope is the one for predicting $x$ from $y$. Check which sum of squares is in its denominator.",
            lambda x, y: y - x @ y / (y @ y) * x,
        ),
        Mistake(
            "slope_upside_down",
            "Your line has the reciprocal of the least squares slope.",
            lambda x, y: y - x @ x / (x @ y) * x,
        ),
        Mistake(
            "mean_of_ratios",
            "Your slope is the plain average of the $y_i / x_i$, which is not least squares.",
            lambda x, y: y - np.mean(y / x) * x,
        ),
        Mistake(
            "numerator_not_summed",
            "Each point has a slope of its own, with only its own $x_i y_i$ on top. The fitted slope is one number, "
            "made from all the points.",
            lambda x, y: y - x * y / (x @ x) * x,
        ),
        Mistake(
            "sum_of_squares_for_residuals",
            "That is the sum of the squared residuals. Return the residuals themselves, one for each point.",
            lambda x, y: np.sum(leftovers(x, y) ** 2),
        ),
        Mistake(
            "squared_residuals",
            "Those are the squares of the residuals. A residual keeps its sign, and the units of $y$.",
            lambda x, y: leftovers(x, y) ** 2,
        ),
        Mistake(
            "absolute_residuals",
            "Those are the sizes of the residuals. A point below the line should have a negative one.",
            lambda x, y: np.abs(leftovers(x, y)),
        ),
    ],
    alternatives=[
        lambda x, y: y - np.mean(x * y) / np.mean(x**2) * x,
        lambda x, y: [b - a * np.average(y / x, weights=x**2) for a, b in zip(x, y, strict=True)],
        lambda x, y: y - x * optimize.minimize_scalar(lambda theta: np.sum((y - theta * x) ** 2)).x,
    ],
    why="These numbers are all that the data have left to say once the slope is taken out.",
    hints=[
        "There are three steps: the slope, the fitted values, and what is left.",
        "The slope is $\\sum x_i y_i / \\sum x_i^2$. A number times an array scales every entry.",
    ],
)

observable_quantities = Choice(
    many=True,
    options={
        "a": Wrong("error_taken_for_residual", "An error is measured from the true line. Does he know where that is?"),
        "b": Right("It is measured from the fitted line, which comes from the table."),
        "c": Wrong(
            "mean_taken_for_fitted_value",
            "He can estimate the conditional mean, but its exact value needs the true slope.",
        ),
        "d": Right(r"Both errors subtract the same unknown $\theta x$, which cancels and leaves $y_i - y_j$."),
        "e": Wrong(
            "errors_taken_as_orthogonal",
            r"That sum is zero on average, not in each sample. Write it out, and see whether $\theta$ goes away.",
        ),
        "f": Right("It needs only the estimated slope and a distance."),
    },
    why="Assumptions are about errors, but checks must be made on what can be observed.",
    hints=[r"Write each one in terms of the $x_i$, the $y_i$ and $\theta$. Is $\theta$ still there when you simplify?"],
)

ORIGIN_FIT = {
    "x_i": Fixed(),
    "y_i": Fixed(),
    "Sxx": Defined("sum(x_i^2)"),
    "Sxy": Defined("sum(x_i y_i)"),
    "Syy": Defined("sum(y_i^2)"),
    # As an assumption, the slope's formula counts as an idea, so that writing out definitions is not a proof.
    "theta_hat": Fixed(such_that="theta_hat = Sxy / Sxx"),
    "y_hat_i": Defined("theta_hat x_i"),
    "u_hat_i": Defined("y_i - y_hat_i"),
}

right_angle_derivation = Derivation(
    symbols=ORIGIN_FIT,
    start="sum(x_i u_hat_i)",
    goal="0",
    alternatives=[
        """
        sum(x_i u_hat_i)
        = sum(x_i y_i) - sum(x_i y_hat_i)
        = theta_hat Sxx - sum(x_i y_hat_i)
        = theta_hat Sxx - theta_hat sum(x_i^2)
        = 0
        """,
        """
        sum(x_i u_hat_i)
        = sum(x_i y_i) - theta_hat Sxx
        = 0
        """,
    ],
    false_chains=[
        """
        sum(x_i u_hat_i)
        = sum(x_i) sum(u_hat_i)  # false
        """,
        """
        sum(x_i u_hat_i)
        = sum(x_i (y_i - theta_hat x_i))
        = sum(x_i y_i) - theta_hat sum(x_i)^2  # false
        """,
    ],
    why="No step mentioned a probability, an expectation or a true model.",
    hints=[
        "Replace the residual by what it means, and split the sum in two.",
        r"The only fact that you have about $\hat\theta$ is its formula.",
    ],
)

pythagoras_derivation = Derivation(
    symbols=ORIGIN_FIT,
    results={"the right angle": "sum(x_i u_hat_i) = 0"},
    start="sum(y_i^2)",
    goal="sum(y_hat_i^2) + sum(u_hat_i^2)",
    alternatives=[
        """
        sum(y_hat_i^2) + sum(u_hat_i^2)
        = theta_hat^2 Sxx + sum((y_i - theta_hat x_i)^2)
        = 2 theta_hat^2 Sxx + sum(y_i^2) - 2 theta_hat sum(x_i y_i)
        = sum(y_i^2)
        """,
        """
        sum(y_i^2)
        = sum(y_hat_i^2) + 2 sum(y_hat_i u_hat_i) + sum(u_hat_i^2)
        = sum(y_hat_i^2) + sum(u_hat_i^2)
        """,
    ],
    false_chains=[
        """
        sum(y_i^2)
        = sum(y_hat_i^2 + u_hat_i^2 + 2 y_i u_hat_i)  # false
        """,
        """
        sum(y_i^2)
        = sum((y_hat_i + u_hat_i)^2)
        = sum(y_hat_i^2) + 2 sum(y_hat_i) sum(u_hat_i) + sum(u_hat_i^2)  # false
        """,
    ],
    why="The outcomes are the hypotenuse, and the fitted values and the residuals are the other two sides.",
    hints=[
        "Each outcome is a fitted value plus a residual. Square that, and split the sum into three.",
        "In the cross term, write out the fitted value. What can come outside the sum?",
    ],
)

right_angle_proof = Proof(
    steps={
        "f": Step(),
        "c": Step(after="f", too_soon="It splits a sum that has not been written out yet."),
        "e": Step(),
        "a": Step(after="ce", too_soon="It needs both a difference and a reason why its terms are equal."),
        "b": Wrong(
            "expectation_for_each_term",
            "A mean of zero makes no single term zero, and that assumption is about errors, not residuals.",
        ),
        "d": Wrong("took_out_the_average", "The $x_i$ differ from term to term, so they are not a common factor."),
        "g": Wrong(
            "residual_taken_for_error", r"A residual is measured with $\hat\theta$, and an error with $\theta$."
        ),
    },
    why="No step mentioned a probability, an expectation or a true model.",
    hints=[
        "Start from the sum, and replace the residual by what it means.",
        r"The only fact that you have about $\hat\theta$ is its formula.",
    ],
)


def design_and_errors(rng, case):
    if case == 0:
        return dict(x=np.array([1, 2, 4]), errors=np.array([2, -3, 2]) + rng.integers(0, 3, 3))
    x = points(rng, case)["x"]
    return dict(x=x, errors=rng.normal(0, 0.4 * case**2, len(x)))


residuals_from_errors = Function(
    inputs=design_and_errors,
    reference=lambda x, errors: leftovers(x, 2.5 * x + errors),
    mistakes=[
        Mistake(
            "residual_taken_for_error",
            r"Those are the errors themselves. They would be the residuals only if $\hat\theta$ hit $\theta$ exactly.",
            lambda x, errors: errors,
        ),
        Mistake(
            "centred_the_errors",
            "Subtracting the mean is what fitting a constant would do. This fit can only tilt a line about the origin.",
            lambda x, errors: errors - errors.mean(),
        ),
        Mistake(
            "kept_the_absorbed_part",
            "That is the gap between the fitted line and the true one: the part of the errors that the fit absorbs.",
            lambda x, errors: fitted(x, errors),
        ),
        Mistake(
            "added_the_absorbed_part",
            "Check a sign. The fitted line moves towards the errors, so it should leave less of them, not more.",
            lambda x, errors: errors + fitted(x, errors),
        ),
        Mistake(
            "own_error_alone",
            "Each of your residuals depends on its own error alone. Every error helps to tilt the line.",
            lambda x, errors: errors * (1 - x**2 / (x @ x)),
        ),
        Mistake(
            "same_shift_for_every_point",
            "You moved every error by the same amount. A wrong slope matters more at some points than at others.",
            lambda x, errors: errors - x @ errors / (x @ x),
        ),
        Mistake(
            "fitted_an_intercept",
            "Those are the residuals of a line with an intercept. This line must pass through the origin.",
            lambda x, errors: leftovers_with_intercept(x, errors),
        ),
        Mistake(
            "centred_sum_of_squares",
            "Your slope's error divides by the centred sum of squares. For a line through the origin, $S_{xx}$ is raw.",
            lambda x, errors: errors - x @ errors / np.sum((x - x.mean()) ** 2) * x,
        ),
        Mistake(
            "average_over_sum",
            "Your correction is $n$ times too small, as when an average is divided by a sum.",
            lambda x, errors: errors - fitted(x, errors) / len(x),
        ),
        Mistake(
            "divided_by_the_errors_squares",
            r"Your slope's error divides by the errors' sum of squares. What is in the denominator of $\hat\theta$?",
            lambda x, errors: errors - x @ errors / (errors @ errors) * x,
        ),
        Mistake(
            "ratio_of_means",
            r"Those are the residuals for the slope $\bar y / \bar x$, which is not least squares.",
            lambda x, errors: errors - errors.mean() / x.mean() * x,
        ),
        Mistake(
            "errors_not_weighted",
            "Your slope's error comes from the plain total of the errors. Does an error near the origin tilt the "
            "line as much as a far one?",
            lambda x, errors: errors - errors.sum() / (x @ x) * x,
        ),
        Mistake(
            "slope_error_for_residuals",
            r"That is $\hat\theta - \theta$, one number. What does a wrong slope do to the miss at each point?",
            lambda x, errors: x @ errors / (x @ x),
        ),
    ],
    alternatives=[
        lambda x, errors: leftovers(x, errors),
        lambda x, errors: (np.eye(len(x)) - np.outer(x, x) / np.sum(x**2)) @ errors,
    ],
    why="The residuals are the errors with their component along $x$ removed. That component went into the slope.",
    hints=[
        r"Put $y_i = \theta x_i + \varepsilon_i$ into the formula for $\hat\theta$. What is $\hat\theta - \theta$?",
        r"Put the same thing into $y_i - \hat\theta x_i$, and collect the terms in $x_i$.",
    ],
)


def total_left(a, b, n, x_bar, Sxx):
    sum_x, sum_y, Sxy = n * x_bar, n * (a + b * x_bar), a * n * x_bar + b * Sxx
    return sum_y - Sxy / Sxx * sum_x


origin_residual_sum = Formula(
    symbols=dict(a=(1.5, 6.0), b=(-4.0, -1.5), n=(4, 9), x_bar=(1.2, 2.0), Sxx=(40.0, 60.0)),
    reference=total_left,
    mistakes=[
        Mistake(
            "expected_a_zero_sum",
            "Your sum is always zero. Least squares forces that only when the **fit** has an intercept, and this fit "
            "has none.",
            lambda a, b, n, x_bar, Sxx: 0 * a,
        ),
        Mistake(
            "fitted_slope_taken_as_b",
            "You took the fitted slope to be $b$. The line tilts to make up for some of the missing intercept.",
            lambda a, b, n, x_bar, Sxx: n * a,
        ),
        Mistake(
            "mean_for_sum",
            "That is the average residual. The question asks for their sum.",
            lambda a, b, n, x_bar, Sxx: total_left(a, b, n, x_bar, Sxx) / n,
        ),
        Mistake(
            "intercept_counted_once",
            r"Check $\sum y_i$. How many times does the constant $a$ appear in it?",
            lambda a, b, n, x_bar, Sxx: total_left(a, b, n, x_bar, Sxx) - (n - 1) * a,
        ),
        Mistake(
            "lost_a_factor_of_n",
            r"One factor of $n$ is missing. Wherever $\sum x_i$ appears, it is not $\bar x$ alone.",
            lambda a, b, n, x_bar, Sxx: n * a * (1 - x_bar**2 / Sxx),
        ),
        Mistake(
            "fitted_minus_observed",
            "The sign is reversed. A point above the line has a positive residual.",
            lambda a, b, n, x_bar, Sxx: -total_left(a, b, n, x_bar, Sxx),
        ),
        Mistake(
            "sum_of_squares_taken_as_centred",
            "That would be right if $S_{xx}$ were the centred sum of squares. Here it is the raw one.",
            lambda a, b, n, x_bar, Sxx: total_left(a, b, n, x_bar, Sxx + n * x_bar**2),
        ),
        Mistake(
            "lost_two_factors_of_n",
            r"Two factors of $n$ are missing. Wherever $\sum x_i$ appears, it is not $\bar x$ alone.",
            lambda a, b, n, x_bar, Sxx: n * a - a * x_bar**2 / Sxx,
        ),
        Mistake(
            "lost_a_factor_of_the_mean",
            r"One factor of $\bar x$ is missing. $\sum x_i$ enters both the slope and the total of the fitted values.",
            lambda a, b, n, x_bar, Sxx: n * a * (1 - n * x_bar / Sxx),
        ),
        Mistake(
            "tilt_added",
            "Your sum is larger than $na$ when $a$ is positive. The line tilts towards the points, so should it "
            "leave more of the intercept, or less?",
            lambda a, b, n, x_bar, Sxx: n * a * (1 + n * x_bar**2 / Sxx),
        ),
        Mistake(
            "only_the_tilt",
            "That is only what the change of slope does to the sum. Every $y_i$ also holds the constant $a$.",
            lambda a, b, n, x_bar, Sxx: total_left(a, b, n, x_bar, Sxx) - n * a,
        ),
    ],
    alternatives=[total_left, lambda a, b, n, x_bar, Sxx: a * n * (Sxx - n * x_bar**2) / Sxx],
    why="The slope $b$ has vanished: the fit absorbs it entirely, but can absorb only part of an intercept.",
    hints=[
        r"First find $\hat\theta$, by putting $y_i = a + b x_i$ into $\sum x_i y_i$.",
        r"The residuals add up to $\sum y_i - \hat\theta \sum x_i$. Write both sums using $\bar x$.",
    ],
    points=2,
)

means_and_misses = Groups(
    groups=["ag", "bf", "ch", "di", "ek", "j"],
    explanations={
        "a": "The regression error is defined with no model in sight.",
        "b": "The linear predictor, written out. It is the true mean only if the model is right.",
        "c": "The fitted value: the model's proposal, with estimates for its coefficients.",
        "d": "The true average outcome at these predictors, whatever any model says.",
        "e": "The miss from the fitted model, which can be computed from the sample.",
        "f": "A row times a column: multiply it out. It has no hats, and need not be the true mean.",
        "g": "The miss from the true conditional mean.",
        "h": "Every coefficient wears a hat, so this changes from sample to sample.",
        "i": "The regression function at these predictors. It need not be linear.",
        "j": r"The model's error $\varepsilon_i$. It holds the noise, and also whatever the model gets wrong.",
        "k": "The residual, which depends on the whole sample through the fit.",
    },
    why="There are three curves (the truth, the model and the fit), and a miss from each.",
    hints=[
        "First separate the heights of curves from the misses.",
        "Then ask of each: does it belong to the truth, to the model, or to the fit?",
    ],
    points=2,
)

names_for_spreads = Groups(
    groups=["acfh", "bej", "dg", "i"],
    explanations={
        "a": "The spread of the outcome among cases with one value of $x$. It is a function of $x$.",
        "b": "One number: the spread of the outcome over the whole population.",
        "c": r"A mean square is a variance plus a squared mean, and $E[U \mid X = x] = 0$.",
        "d": "One number: the conditional variance, averaged over the law of $X$.",
        "e": r"Signal and noise are uncorrelated, so their variances add with no cross term.",
        "f": "Our short name for a conditional variance. It may change with $x$.",
        "g": r"One number. As $E[U] = 0$, Adam's law (the tower property) makes it $E[E[U^2 \mid X]]$.",
        "h": r"Given $X = x$, the signal $\mu(x)$ is a constant, and subtracting a constant changes no variance.",
        "i": "The variance of the signal alone, with none of the noise.",
        "j": "The two terms of Eve's law (total variance): within the values of $X$, and between them.",
    },
    why="The noise at one $x$, the average noise, the signal and the total are four different spreads.",
    hints=[
        "Which of these are functions of $x$, and which are single numbers?",
        r"Recall that $U = Y - \mu(X)$, that $E[U \mid X] = 0$, and what Eve's law says.",
    ],
    points=2,
)

anscombe_diagnoses = Reasons(
    offered="abcdef",
    steps=[
        Reason("e", "She needs something that is true of set 1, and that could have turned out otherwise."),
        Reason("c", "Follow the residuals of set 2 from left to right. Is there any scatter about their path?"),
        Reason("f", "Cover the largest residual of set 3. What do the others do, and why are they tilted?"),
        Reason("b", "Look at where the $x$ values of set 4 lie. What could the line do without the one on the right?"),
    ],
    why="The same line and the same sum of squares hid four different stories, and the residual plots told them apart.",
    hints=[
        "One reason is true of every fit with an intercept, so it cannot justify any step.",
        "For each plot, ask about the middle of the band, its width, and any point that stands alone.",
    ],
)


def miss_after_refitting(u_hat, x, Sxx, slope=2):
    y = slope * x + u_hat
    return y - x * (slope * Sxx - x * y) / (Sxx - x**2)


left_out_miss = Formula(
    symbols=dict(u_hat=(-5.0, -1.5), x=(1.5, 3.0), Sxx=(11.0, 17.0)),
    reference=miss_after_refitting,
    mistakes=[
        Mistake(
            "line_did_not_move",
            "That is the old residual. Once the point stops pulling on it, the line moves.",
            lambda u_hat, x, Sxx: u_hat,
        ),
        Mistake(
            "shrank_the_residual",
            "Your miss is smaller than the residual. Should a line come closer to a point that it no longer sees?",
            lambda u_hat, x, Sxx: u_hat * (1 - x**2 / Sxx),
        ),
        Mistake(
            "kept_the_old_denominator",
            "The point must leave both sums in the slope. Your change of slope still divides by the full $S_{xx}$.",
            lambda u_hat, x, Sxx: u_hat * (1 + x**2 / Sxx),
        ),
        Mistake(
            "movement_of_the_line",
            "That is how far the line moves at $x$. It was already missing the point before it moved.",
            lambda u_hat, x, Sxx: miss_after_refitting(u_hat, x, Sxx) - u_hat,
        ),
        Mistake(
            "root_of_the_factor",
            r"The factor on $\hat u$ is the square root of the one needed, as in a standardised residual. Work from "
            "the new slope.",
            lambda u_hat, x, Sxx: u_hat / np.sqrt(1 - x**2 / Sxx),
        ),
        Mistake(
            "square_of_the_factor",
            r"The factor on $\hat u$ is the square of the one needed. The miss itself is wanted, in the units of $y$.",
            lambda u_hat, x, Sxx: u_hat / (1 - x**2 / Sxx) ** 2,
        ),
        Mistake(
            "point_added_to_the_sum",
            "That has $S_{xx} + x^2$ in its denominator, as if the point had been added again. Here it is dropped.",
            lambda u_hat, x, Sxx: u_hat / (1 + x**2 / Sxx),
        ),
        Mistake(
            "predictor_not_squared",
            "That compares $x$ with $S_{xx}$, and their units differ. What does this point add to that sum?",
            lambda u_hat, x, Sxx: u_hat / (1 - x / Sxx),
        ),
        Mistake(
            "line_moved_the_wrong_way",
            "Your line moves by the right amount, but in the wrong direction. What happens when a point stops "
            "pulling on it?",
            lambda u_hat, x, Sxx: 2 * u_hat - miss_after_refitting(u_hat, x, Sxx),
        ),
        Mistake(
            "change_of_slope_for_change_of_height",
            "That adds the change of slope to the residual. How far does that change move the line at $x$?",
            lambda u_hat, x, Sxx: u_hat + x * u_hat / (Sxx - x**2),
        ),
    ],
    alternatives=[
        lambda u_hat, x, Sxx: u_hat * Sxx / (Sxx - x**2),
        lambda u_hat, x, Sxx: u_hat + x * (x * u_hat / (Sxx - x * x)),
    ],
    why="The larger a point's share of $S_{xx}$, the more of its disagreement with the others its residual hides.",
    hints=[
        "Write the new slope by taking the point's own term out of $S_{xy}$ and out of $S_{xx}$.",
        r"Put the new miss over a common denominator, and use $S_{xy} = \hat\theta S_{xx}$ to bring in $\hat u$.",
    ],
    points=3,
)

residual_referee_report = Written(
    rubric={
        r"$\sum x_i \hat u_i = 0$ is forced by the fit for any data, so it is no evidence": 1,
        "Residuals need not add up to zero without an intercept, so the sum shows no slip": 1,
        "Names a feature that the fit did not force (no bend, no fan, or a cluster) and says which way it points": 1,
    },
    hints=["For each claim, ask whether the fit forces the sum to be zero. Evidence must be something it left free."],
)

wrong_ruler_residuals = Choice(
    options={
        "a": Wrong("residuals_follow_the_slope", "The slope does shrink, but a fitted value is slope times distance."),
        "b": Wrong("residuals_follow_the_distances", "The distances grow, but the slope is fitted afresh to them."),
        "c": Wrong("kept_the_old_slope", "They would tilt about the old line. The new fit is free to turn."),
        "d": Right("The slope is divided by 6 and each distance multiplied by 6, so no fitted value moves."),
    },
    why="The largest fault in Hubble's data was of a kind that no residual plot could have shown.",
    hints=[r"Replace each $x_i$ by $6x_i$ in the formula for $\hat\theta$, and then in $\hat y_i$."],
)
