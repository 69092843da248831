"""Problems on random vectors, traces and quadratic forms."""

import numpy as np

from reglab.problems import Draft, column, dot, generator, matrix, products, sqrt


def covariance_matrix(p: Draft, size: int) -> np.ndarray:
    """A positive definite matrix of small whole numbers, none of them zero."""
    upper = np.triu([[p.integer(-2, 3) for _ in range(size)] for _ in range(size)], 1)
    sigma = upper + upper.T + np.diag([p.integer(3, 9) for _ in range(size)])
    p.require(np.linalg.eigvalsh(sigma).min() > 0.2)
    return sigma


@generator("06", "The variance of a combination")
def linear_combination(p: Draft) -> None:
    """The mean and variance of aᵀY plus a constant."""
    things = p.pick("the returns on three funds", "the errors of three gauges", "the changes in three river levels")
    mu, sigma, b = [p.integer(-3, 8) for _ in range(3)], covariance_matrix(p, 3), p.integer(2, 9)
    a = np.array([p.integer(1, 3), p.integer(-3, -1), p.integer(-2, 2)])
    p.say(
        rf"The vector $Y$ holds {things}. Its mean and covariance matrix are",
        rf"$$\mu = {column(mu)}, \qquad \Sigma = {matrix(sigma)}.$$",
        f"Let $T = {b} + {a[0]}Y_1 + {a[1]}Y_2 + {a[2]}Y_3$.",
    )
    p.number(
        "Find $E[T]$.",
        b + dot(a, mu),
        hint=r"$T = b + a^\top Y$, and expectation is linear.",
        working=rf"$E[T] = b + a^\top \mu = {b} + {products(a, mu)}$.",
    )
    p.mistake("shift_dropped", dot(a, mu), "The constant moves the mean.")
    p.number(
        r"Find $\Var T$.",
        a @ sigma @ a,
        hint=r"It is $a^\top \Sigma a$. Find the vector $\Sigma a$ first.",
        working=rf"$\Sigma a = {column(sigma @ a)}$, so $a^\top \Sigma a = {products(a, sigma @ a)}$.",
    )
    alone = dot(a, a, np.diag(sigma))
    p.mistake("covariances_ignored", alone, "The entries are correlated, so the covariances count too.")
    p.mistake("covariances_once", (a @ sigma @ a + alone) / 2, "Each covariance appears twice in the sum.")
    p.mistake("shift_added", a @ sigma @ a + b, "A constant does not change a variance.")


@generator("06", "A vector under a linear map")
def mapped_covariance(p: Draft) -> None:
    """Entries of AΣAᵀ, and a correlation."""
    sigma, A = (
        covariance_matrix(p, 2),
        np.array([[p.integer(1, 2), p.integer(-2, 3)], [p.integer(-2, 2), p.integer(1, 3)]]),
    )
    p.require(A[0, 0] * A[1, 1] != A[0, 1] * A[1, 0])
    p.say(
        r"$Y$ has covariance matrix $\Sigma$, and $Z = b + AY$, where",
        rf"$$\Sigma = {matrix(sigma)}, \qquad A = {matrix(A)}, \qquad b = {column(p.integers(-4, 6, 2))}.$$",
    )
    right, flipped = A @ sigma @ A.T, A.T @ sigma @ A
    first = p.number(
        r"Find $\Var Z_1$.",
        right[0, 0],
        hint=r"It is an entry of $\Cov Z$. On which side of $\Sigma$ does the transpose go?",
        working=rf"$A\Sigma = {matrix(A @ sigma)}$, so $\Cov Z = A \Sigma A^\top = {matrix(right)}$. "
        "Read the top left.",
    )
    p.mistake(
        "transpose_on_left", flipped[0, 0], r"That comes from $A^\top \Sigma A$. The transpose goes on the right."
    )
    second = p.number(
        r"Find $\Var Z_2$.", right[1, 1], hint="Use the second row of $A$.", working="Read the bottom right."
    )
    cov = p.number(r"Find $\Cov(Z_1, Z_2)$.", right[0, 1], hint="Use both rows of $A$.", working="Read the top right.")
    p.mistake("no_transpose", (A @ sigma @ A)[0, 1], r"That comes from $A \Sigma A$, which lacks a transpose.")
    p.number(
        "Find the correlation between $Z_1$ and $Z_2$.",
        cov / sqrt(first * second),
        hint="A correlation is a covariance in standard units.",
        working=rf"Divide by both standard deviations: ${cov}/\sqrt{{{right[0, 0]} \times {right[1, 1]}}}$.",
    )
    p.mistake("divided_by_variances", cov / (first * second), "Divide by standard deviations, not variances.")


@generator("06", "The mean of a quadratic form")
def mean_of_quadratic_form(p: Draft) -> None:
    """E[YᵀAY], with A to be read off from a polynomial."""
    mu, sigma = np.array([p.integer(-3, 4), p.integer(1, 4)]), covariance_matrix(p, 2)
    a, b, c = p.integer(1, 3), p.pick(-4, -2, 2, 4), p.integer(-2, 3)
    A = np.array([[a, b // 2], [b // 2, c]])
    p.say(
        r"The vector $Y$, which need not be Normal, has mean and covariance matrix",
        rf"$$\mu = {column(mu)}, \qquad \Sigma = {matrix(sigma)}.$$",
        rf"Write $Q = {a}Y_1^2 + {b}Y_1 Y_2 + {c}Y_2^2$ as $Y^\top A Y$.",
    )
    trace = p.number(
        r"Find $\tr(A\Sigma)$.",
        np.trace(A @ sigma),
        hint="Take $A$ symmetric. Its two off-diagonal entries share the coefficient of $Y_1 Y_2$.",
        working=rf"With $A = {matrix(A)}$, $A\Sigma = {matrix(A @ sigma)}$. Add its diagonal entries.",
    )
    p.mistake("diagonals_only", np.trace(A * sigma), "The off-diagonal entries reach the diagonal of a matrix product.")
    p.mistake("cross_term_doubled", trace + b * sigma[0, 1], "Each off-diagonal entry of $A$ is half the cross term.")
    p.number(
        "Find $E[Q]$.",
        trace + float(mu @ A @ mu),
        hint="One term comes from the spread of $Y$, and one from its mean.",
        working=rf"$\mu^\top A \mu = {mu @ A @ mu}$, and "
        rf"$E[Q] = \tr(A\Sigma) + \mu^\top A \mu = {trace} + {mu @ A @ mu}$.",
    )
    p.mistake("mean_term_dropped", trace, r"That is the whole answer only when $\mu^\top A \mu = 0$.")
    p.mistake("trace_dropped", mu @ A @ mu, "That is $Q$ at the mean of $Y$. The spread adds a term.")


@generator("06", "A sample variance from correlated data")
def correlated_sample(p: Draft) -> None:
    """Equal correlations inflate the variance of a mean, and hide it from the sample."""
    units = p.pick("pupils in one class", "mice from one litter", "plants in one tray")
    n, variance, rho = p.integer(4, 12), p.pick(4, 9, 10, 25), p.decimal(0.2, 0.7)
    p.say(
        rf"Measurements $Y_1, \dots, Y_n$ on $n = {n}$ {units} share one mean. Each has variance {variance}, "
        f"and every pair has correlation {rho}."
    )
    of_mean = p.number(
        r"Find $\Var \bar Y$.",
        variance * (1 + (n - 1) * rho) / n,
        hint=r"$\bar Y = a^\top Y$ with every $a_i = 1/n$, so add up all the entries of $\Sigma$.",
        working=rf"$\Sigma$ has {n} entries equal to {variance} and {n * (n - 1)} equal to {variance * rho}. "
        f"Divide their sum by ${n}^2$.",
    )
    p.mistake("independent", variance / n, "That needs uncorrelated measurements.")
    p.number(
        r"Find $E\big[\sum (Y_i - \bar Y)^2\big]$.",
        n * (variance - of_mean),
        hint=r"With $m$ the common mean, the sum is $\sum (Y_i - m)^2 - n(\bar Y - m)^2$.",
        working=r"The sum is $Y^\top A Y$ with $A = I - \mathbf{1}\mathbf{1}^\top/n$, and $A\,E[Y] = 0$. "
        rf"So its mean is $\tr(A\Sigma) = \tr\Sigma - n \Var \bar Y = {n} \times {variance} - {n} \times {of_mean}$.",
    )
    p.mistake("usual_formula", (n - 1) * variance, r"$(n - 1)\sigma^2$ needs uncorrelated measurements.")


@generator("06", "Which could be a covariance matrix?")
def valid_covariance(p: Draft) -> None:
    """A covariance matrix is symmetric, and gives no combination a negative variance."""
    a, d, sign = p.integer(2, 9), p.integer(2, 9), p.pick(-1, 1)
    most = int((a * d - 1) ** 0.5)
    fits, over = sign * p.integer(1, most), p.pick(-1, 1) * (most + 2)
    p.say("A random vector has two entries, each with a finite variance.")
    p.choice(
        "Which of these could be its covariance matrix?",
        hint="Check the symmetry, the variances, and the correlation that each matrix implies.",
        right=(
            f"${matrix([[a, fits], [fits, d]])}$",
            "It must be symmetric, with no negative variance and a correlation in $[-1, 1]$: "
            rf"$({fits})^2 \le {a * d}$.",
        ),
        correlation_too_large=(f"${matrix([[d, over], [over, a]])}$", "That implies a correlation outside $[-1, 1]$."),
        not_symmetric=(f"${matrix([[a, fits], [-fits, d]])}$", r"$\Cov(Y_1, Y_2)$ and $\Cov(Y_2, Y_1)$ are equal."),
        negative_variance=(f"${matrix([[d, -sign], [-sign, -a]])}$", "The diagonal holds variances."),
    )
