"""Problems on least squares with matrices."""

import numpy as np

from reglab.problems import Defined, Draft, Fixed, Random, column, dot, generator, matrix, products, sqrt, stories

ASSUMED = r"$E[\varepsilon \mid X] = 0$ and $\Cov(\varepsilon \mid X) = \sigma^2 I$"


@generator("07", "Solving the normal equations")
def solve_normal_equations(p: Draft) -> None:
    """Both coefficients and the variance estimate, from XᵀX, Xᵀy and yᵀy."""
    (predictor, outcome), n, mx = p.pick(*stories.RISING), p.pick(5, 6, 8, 10), p.integer(2, 4)
    gram = np.array([[n, n * mx], [n * mx, n * mx**2 + p.pick(8, 10, 12, 20)]])
    theta, rss = np.array([p.integer(1, 6), p.pick(0.5, 1.5, 2, 3)]), p.integer(6, 30)
    moment, det = gram @ theta, gram[0, 0] * gram[1, 1] - gram[0, 1] ** 2
    total = theta @ moment + rss
    p.say(
        f"A line is fitted to {outcome} against {predictor}. The first column of $X$ is all ones, {ASSUMED}.",
        rf"$$X^\top X = {matrix(gram)}, \qquad X^\top y = {column(moment)}, \qquad y^\top y = {total}.$$",
    )
    slope = p.number(
        r"Find the least-squares slope $\hat\theta_1$.",
        theta[1],
        hint=r"Solve the two equations $X^\top X \hat\theta = X^\top y$.",
        working=rf"The determinant is {det}, and Cramer's rule gives "
        rf"$\hat\theta_1 = ({n} \times {moment[1]} - {n * mx} \times {moment[0]})/{det}$.",
    )
    p.mistake("diagonal_only", moment[1] / gram[1, 1], "The off-diagonal entries tie the two equations together.")
    intercept = p.number(
        r"Find the intercept $\hat\theta_0$.",
        (float(moment[0]) - n * mx * slope) / n,
        hint="Put your slope into the first of the normal equations.",
        working=rf"The first equation is ${n}\,\hat\theta_0 + {n * mx} \times {slope} = {moment[0]}$.",
    )
    left = float(total) - dot([intercept, slope], moment.tolist())
    p.number(
        r"Find the unbiased estimate of $\sigma^2$.",
        left / (n - 2),
        hint=r"$\RSS = y^\top y - \hat\theta^\top X^\top y$, and $n$ is an entry of $X^\top X$.",
        working=rf"$\RSS = {total} - ({products(theta, moment)}) = {rss}$. The top left entry of $X^\top X$ is "
        rf"$n = {n}$, so divide by $n - p = {n - 2}$.",
    )
    p.mistake("divided_by_n", left / n, "Dividing by $n$ gives an estimate that is too small on average.")
    p.mistake("intercept_not_counted", left / (n - 1), "The column of ones counts in $p$.")


@generator("07", "The standard error of a difference")
def coefficient_standard_errors(p: Draft) -> None:
    """Standard errors from σ̂²(XᵀX)⁻¹, covariances included."""
    n, variance = p.pick(10, 20, 25), p.pick(2, 4, 5, 9, 12)
    a, b, c = p.decimal(0.1, 0.4, 0.05), p.decimal(0.1, 0.4, 0.05), p.decimal(-0.08, 0.08, 0.02)
    inverse = [[1 / n, 0, 0], [0, a, c], [0, c, b]]
    p.say(
        rf"The model $Y = \theta_0 + \theta_1 X_1 + \theta_2 X_2 + \varepsilon$ is fitted to $n = {n}$ rows by least "
        rf"squares, with $\RSS = {variance * (n - 3)}$. Both predictors are centred. Assume {ASSUMED}. "
        "In the order of the coefficients,",
        rf"$$(X^\top X)^{{-1}} = {matrix(inverse)}.$$",
    )
    s2 = p.number(
        r"Find the unbiased estimate $\hat\sigma^2$.",
        variance,
        hint="How many columns has $X$?",
        working=rf"$\hat\sigma^2 = \RSS/(n - p) = {variance * (n - 3)}/({n} - 3)$.",
    )
    p.mistake("divided_by_n", variance * (n - 3) / n, "Dividing by $n$ gives an estimate that is too small on average.")
    p.mistake("intercept_not_counted", variance * (n - 3) / (n - 2), "The column of ones counts in $p$.")
    p.number(
        r"Find the standard error of $\hat\theta_1 - \hat\theta_2$.",
        sqrt(s2 * (a + b - 2 * c)),
        hint=r"The estimated covariance matrix is $\hat\sigma^2 (X^\top X)^{-1}$. Apply $a = (0, 1, -1)^\top$ to it.",
        working=rf"The variance is estimated by ${s2}\,({a} + {b} - 2 \times {c}) = {s2 * (a + b - 2 * c)}$. "
        "Take the square root.",
    )
    p.mistake("covariance_ignored", sqrt(s2 * (a + b)), "The two estimates are correlated.")
    p.mistake("covariance_sign", sqrt(s2 * (a + b + 2 * c)), "That is for their sum.")


@generator("07", "Counting columns")
def count_columns(p: Draft) -> None:
    """The trace of I − H and the mean of the RSS, from a model told in words."""
    outcome, first, second, factor = p.pick(
        ("rent", "floor area", "age", "district"),
        ("yield", "rainfall", "sunshine", "variety"),
        ("fuel use", "weight", "speed", "maker"),
    )
    extra, more = p.pick(("", 0), (f", the square of {first}", 1), (f", the product of {first} and {second}", 1))
    n, levels, variance = p.integer(18, 36), p.integer(3, 6), p.pick(2, 4, 5, 10)
    columns = 3 + more + levels - 1
    p.say(
        f"A linear model for {outcome} has an intercept and terms for {first}, {second}{extra}, and {factor}, which is "
        f"a category with {levels} levels. The category is coded by indicator columns, "
        "so that $X$ has full column rank. "
        rf"There are $n = {n}$ rows. Assume {ASSUMED}, with $\sigma^2 = {variance}$."
    )
    free = p.number(
        r"Find $\tr(I - H)$.",
        n - columns,
        hint="The trace of $H$ is the number of columns. How many indicators can stand beside an intercept?",
        working=rf"Beside the ones there are {2 + more} numerical columns and {levels - 1} indicators, so "
        rf"$p = {columns}$ and $\tr(I - H) = n - p = {n} - {columns}$.",
        within=0,
    )
    p.mistake(
        "all_indicators", n - columns - 1, "One column too many: all the indicators add up to the column of ones."
    )
    p.mistake("one_column_short", n - columns + 1, "That is one column short. Did you count the intercept?")
    p.mistake("trace_of_h", columns, "That is the trace of $H$.")
    p.number(
        r"Find the bias of $\RSS/n$ as an estimator of $\sigma^2$.",
        variance * free / n - variance,
        hint=r"$\RSS = \varepsilon^\top (I - H) \varepsilon$. The bias is the estimator's mean minus its target.",
        working=rf"$E[\RSS] = \sigma^2 \tr(I - H)$, so the bias is ${variance} \times {free}/{n} - {variance}$.",
    )
    p.mistake("mean_for_bias", variance * free / n, r"That is its mean. Subtract $\sigma^2$.")


@generator("07", "A column too many")
def redundant_column(p: Draft) -> None:
    """Which new column destroys full column rank."""
    a, b = p.integer(2, 9), p.integer(2, 5)
    p.say(
        "A design matrix has a column of ones and columns for $x$ and $z$, two positive measurements that are drawn "
        "independently from continuous distributions. There are 50 rows. One more column is to be added."
    )
    dependent = p.pick(
        (f"${a} + {b}x$", "It is a combination of the ones and $x$."),
        (f"$(x + {b}z)/{a}$", "It is a combination of $x$ and $z$."),
        (f"$(x + {a})^2 - x^2$", f"It equals ${2 * a}x + {a * a}$, a combination of $x$ and the ones."),
        (rf"$\log({a} e^z)$", rf"It equals $\log {a} + z$, a combination of the ones and $z$."),
    )
    fine = "That is a function of the other columns, but not a linear combination of them."
    others = p.random.sample(
        [f"$(x + {a})^2$", f"${b}xz$", rf"$\log({a} + z)$", f"${a}x/z$", rf"$\sqrt{{x + {b}z}}$"], 3
    )
    p.choice(
        r"Which column would make $X^\top X$ singular?",
        hint="Simplify each one. Only a linear combination of the old columns does harm.",
        right=dependent,
        **{f"nonlinear_column_{number}": (text, fine) for number, text in enumerate(others, 1)},
    )
    added, case = p.pick(
        ("that column is added", "only_fit_unique"), ("one of the other three is added instead", "both_unique")
    )
    options = {
        "only_fit_unique": (
            "The fitted values are unique, but not the coefficients",
            "A projection is always unique. Many sets of coefficients give it just when the columns are dependent.",
        ),
        "both_unique": (
            "The fitted values and the coefficients are both unique",
            r"Independent columns, and only those, make $X^\top X$ invertible, so that there is one solution.",
        ),
        "fit_not_unique": ("The coefficients are unique, but not the fitted values", "A projection is always unique."),
        "no_minimum": ("No coefficients minimise the sum of squares", "The column space always has a nearest point."),
    }
    p.choice(
        f"Suppose that {added}. What is then true of least squares?",
        hint="Does the new column enlarge the column space?",
        right=options.pop(case),
        **options,
    )


@generator("07", "Algebra with the hat matrix")
def hat_matrix_algebra(p: Draft) -> None:
    """Simplify with H² = H, and take a trace."""
    n, columns, a, b = p.integer(10, 30), p.integer(2, 6), p.integer(2, 4), p.integer(-5, 3)
    p.say(
        rf"$X$ has $n = {n}$ rows and $p = {columns}$ independent columns, and $H = X(X^\top X)^{{-1}} X^\top$. "
        rf"Let $M = {a}I + {b}H$."
    )
    c = p.number(
        f"Then $M^2 = {a * a}I + cH$. Find $c$.",
        2 * a * b + b * b,
        hint="Multiply out, and simplify $H^2$.",
        working=rf"$H^2 = H$, so $c = 2 \times {a} \times {b} + ({b})^2$.",
        within=0,
    )
    p.mistake("cross_term_lost", b * b, "Squaring a sum gives a cross term too.")
    p.number(
        r"Find $\tr(M^2)$.",
        a * a * n + c * columns,
        hint="The trace is linear. Rotate the factors inside the trace of $H$.",
        working=rf"$\tr I = n$ and $\tr H = p$, so the trace is ${a * a} \times {n} + {c} \times {columns}$.",
        within=0,
    )
    p.mistake("traces_swapped", a * a * n + c * (n - columns), "$n - p$ is the trace of $I - H$, and not of $H$.")


@generator("07", "Derive the covariance of a blend")
def derive_blend_covariance(p: Draft) -> None:
    """The covariance of a combination of the outcomes and their fitted values."""
    a, b, variance = p.integer(2, 5), p.pick(-5, -3, 2, 3, 4), p.integer(2, 6)
    p.say(
        rf"$X$ is fixed, with full column rank, and $H = X(X^\top X)^{{-1}} X^\top$. "
        r"The vector $Y$ has mean $X\theta$ and "
        rf"covariance matrix ${variance}I$. Derive the covariance matrix of ${a}Y + {b}HY$."
    )
    blend = f"({a} I + {b} H)"
    p.derivation(
        f"""
        Cov({a} Y + {b} H Y)
        = {blend} Cov(Y) {blend}'
        = {variance} {blend} {blend}'
        = {variance} ({a * a} I + {2 * a * b} H + {b * b} H H)
        = {variance * a * a} I + {variance * (2 * a * b + b * b)} H
        """,
        symbols={
            "X": Fixed("n x p"),
            "theta": Fixed("p"),
            "Y": Random("n", mean="X theta", variance=f"{variance} I"),
            "H": Defined("X (X' X)^-1 X'"),
        },
        ending_in=["I", "H"],
        hints=[
            "Write the vector as a fixed matrix times $Y$. Type a transpose as `H'`.",
            "$H$ is symmetric, and $H^2 = H$.",
        ],
        working=r"Use $\Cov(AY) = A \Cov(Y) A^\top$, put in the covariance of $Y$, "
        r"and multiply out with $H^\top = H = H^2$.",
    )
