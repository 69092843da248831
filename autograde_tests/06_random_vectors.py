"""Marking scheme for lesson 06."""

import numpy as np
from scipy import stats

from reglab import data
from reglab.authoring import (
    Choice,
    Defined,
    Derivation,
    Fixed,
    Formula,
    Function,
    Groups,
    Mistake,
    Number,
    Proof,
    Random,
    Reason,
    Reasons,
    Right,
    Simulation,
    Step,
    Written,
    Wrong,
)
from reglab.authoring.simulation_bands import draws_follow

penguins = data.penguins()
gentoo = penguins.where(penguins.species == "Gentoo")


def birds(rng, case):
    """Few rows, so that the divisor shows, and never as many rows as columns."""
    if case == 0:
        return dict(rows=np.array([[1, 4], [2, 9], [6, 11]]) + rng.integers(0, 3, (3, 2)))
    k = 2 + case % 3
    return dict(rows=[1, 20, 0.1][case % 3] * rng.normal(1.5, 1, (k + 1 + case, k)) @ rng.uniform(-2, 2, (k, k)))


def covariance(rows):
    return np.cov(rows, rowvar=False, ddof=0)


mean_and_covariance = Function(
    inputs=birds,
    parts=["mean vector", "covariance matrix"],
    reference=lambda rows: (rows.mean(axis=0), covariance(rows)),
    mistakes=[
        Mistake(
            "divided_by_n_minus_one",
            "Your covariance divides by $n - 1$, as `np.cov` does by default. Here each row has probability $1/n$.",
            lambda rows: (rows.mean(axis=0), np.cov(rows.T)),
        ),
        Mistake(
            "rows_taken_as_variables",
            "Your matrix has a row for each bird. Unless told otherwise, `np.cov` takes each **row** for a variable.",
            lambda rows: (rows.mean(axis=0), np.cov(rows)),
        ),
        Mistake(
            "rows_taken_as_variables_with_divisor_n",
            "Your matrix has a row for each bird. `np.cov` takes each **row** for a variable.",
            lambda rows: (rows.mean(axis=0), np.cov(rows, ddof=0)),
        ),
        Mistake(
            "did_not_centre",
            r"That is $E[YY^\top]$. A covariance is taken about the mean.",
            lambda rows: (rows.mean(axis=0), rows.T @ rows / len(rows)),
        ),
        Mistake(
            "inner_product_for_outer",
            r"Your matrix is $E[YY^\top]$ with one number, $\mu^\top\mu$, taken from every entry. That is an inner "
            "product: `.T` does nothing to a vector.",
            lambda rows: (rows.mean(axis=0), rows.T @ rows / len(rows) - rows.mean(axis=0) @ rows.mean(axis=0)),
        ),
        Mistake(
            "averaged_along_the_wrong_axis",
            "Your mean has an entry for each bird. It should have one for each measurement: check the `axis`.",
            lambda rows: (rows.mean(axis=1), covariance(rows)),
        ),
        Mistake(
            "centred_at_the_grand_mean",
            "You subtracted one overall mean from every column. Each measurement has its own: check the `axis`.",
            lambda rows: (rows.mean(axis=0), (rows - rows.mean()).T @ (rows - rows.mean()) / len(rows)),
        ),
        Mistake(
            "sum_for_average",
            "Your matrix is $n$ times too large. A covariance is an average over the birds.",
            lambda rows: (rows.mean(axis=0), len(rows) * covariance(rows)),
        ),
        Mistake(
            "divided_by_the_columns",
            "Your covariance divides by $k$, the number of measurements. The average is over the birds.",
            lambda rows: (rows.mean(axis=0), covariance(rows) * len(rows) / rows.shape[1]),
        ),
        Mistake(
            "lower_triangle_only",
            "Your matrix is zero above its diagonal. Each pair has two entries, one in each order.",
            lambda rows: (rows.mean(axis=0), np.tril(covariance(rows))),
        ),
        Mistake(
            "upper_triangle_only",
            "Your matrix is zero below its diagonal. Each pair has two entries, one in each order.",
            lambda rows: (rows.mean(axis=0), np.triu(covariance(rows))),
        ),
        Mistake(
            "squared_means_for_outer",
            r"Your matrix is $E[YY^\top]$ with a squared mean taken from each column. `*` works entry by entry, and "
            "`.T` does nothing to a vector: see `np.outer`.",
            lambda rows: (rows.mean(axis=0), rows.T @ rows / len(rows) - rows.mean(axis=0) ** 2),
        ),
        Mistake(
            "only_the_variances",
            "Your matrix is zero off its diagonal. Those entries say how two measurements vary together.",
            lambda rows: (rows.mean(axis=0), np.diag(rows.var(axis=0))),
        ),
        Mistake(
            "correlations_for_covariances",
            "That is the matrix of correlations. Covariances keep the units of the measurements.",
            lambda rows: (rows.mean(axis=0), np.corrcoef(rows.T)),
        ),
        Mistake(
            "products_of_birds",
            "Your matrix has a row for each bird, and should have one for each measurement. Which factor is "
            "transposed?",
            lambda rows: (rows.mean(axis=0), np.inner(rows - rows.mean(axis=0), rows - rows.mean(axis=0)) / len(rows)),
        ),
    ],
    alternatives=[
        lambda rows: (rows.mean(0), rows.T @ rows / len(rows) - np.outer(rows.mean(0), rows.mean(0))),
        lambda rows: [sum(rows) / len(rows), np.mean([np.outer(d, d) for d in rows - rows.mean(0)], axis=0)],
        lambda rows: (rows.mean(0), np.cov(rows.T, bias=True)),
    ],
    why="Everything else in this lesson is worked out from these two arrays.",
    hints=[
        "Average down the columns for the mean, and subtract it from every row.",
        "Each centred row gives a $k$ by $k$ outer product. The definition asks for their average.",
    ],
)

possible_covariances = Choice(
    many=True,
    options={
        "a": Wrong("correlation_above_one", "Work out the correlation that this table implies."),
        "b": Right("Covariances may be negative. This correlation is $-2/3$."),
        "c": Wrong("not_symmetric", "The two entries off the diagonal describe the same pair of variables."),
        "d": Right("Take $Y_2 = 2Y_1$. A singular covariance says that some weighted sum is constant."),
        "e": Wrong(
            "checked_only_the_pairs",
            "Each pair is possible alone, but can all three disagree so strongly? Find the variance of their sum.",
        ),
    },
    why="A covariance matrix must give every weighted sum a variance of at least zero.",
    hints=[
        r"Look for a vector $a$ that makes $a^\top \Sigma a$ negative. Try sums and differences.",
        "Is a variance of exactly zero allowed?",
    ],
)


def moments(rng, k):
    """A mean that is not zero, and a covariance that is far from diagonal."""
    root = rng.uniform(-2, 2, (k, k))
    return dict(mu=rng.uniform(0.5, 2, k) * rng.choice([-1, 1], k), Sigma=root @ root.T + np.eye(k))


def small_map(rng):
    A = np.array([[1, 3], [-1, 2]]) + rng.integers(0, 3) * np.eye(2, dtype=int)
    return dict(A=A, mu=np.array([1, 2 + rng.integers(0, 3)]), Sigma=np.array([[2, 1], [1, 3 + rng.integers(0, 3)]]))


def maps(rng, case):
    """Square but not symmetric at first, so that a misplaced transpose gives numbers and can be named."""
    if case == 0:
        return dict(b=np.array([5, -2]), **small_map(rng))
    m, k = [(3, 3), (2, 4), (4, 4), (3, 2), (2, 3)][case - 1]
    return dict(b=rng.uniform(1, 5, m), A=[1, 10, 0.2][case % 3] * rng.uniform(-2, 2, (m, k)), **moments(rng, k))


def with_covariance(rule):
    return lambda b, A, mu, Sigma: (b + A @ mu, rule(A, Sigma))


def by_entries(A, Sigma):
    return np.einsum("ij,lm,jm->il", A, A, Sigma)


def by_a_root(A, Sigma):
    root = A @ np.linalg.cholesky(Sigma)
    return root @ root.T


affine_moments = Function(
    inputs=maps,
    parts=["mean vector", "covariance matrix"],
    reference=with_covariance(by_entries),
    mistakes=[
        Mistake(
            "no_transpose",
            "Your covariance is not symmetric. The weights for $Z_l$ are a **row** of $A$: is that what you used?",
            with_covariance(lambda A, Sigma: A @ Sigma @ A),
        ),
        Mistake(
            "transposed_the_wrong_factor",
            "You combined $Y$ with the columns of $A$. Check the shapes when $A$ is not square.",
            with_covariance(lambda A, Sigma: A.T @ Sigma @ A),
        ),
        Mistake(
            "map_applied_once",
            "Doubling $Y$ multiplies its variance by four, so $A$ must enter the covariance twice.",
            with_covariance(lambda A, Sigma: A @ Sigma),
        ),
        Mistake(
            "factors_out_of_order",
            r"That is $AA^\top\Sigma$, in the order that would do for numbers. Matrices do not commute: follow the "
            "indices.",
            with_covariance(lambda A, Sigma: A @ A.T @ Sigma),
        ),
        Mistake(
            "entry_by_entry_product",
            "`*` multiplies entry by entry. The matrix product is `@`.",
            with_covariance(lambda A, Sigma: A * Sigma * A.T),
        ),
        Mistake(
            "shift_in_the_covariance",
            "You added $b$ to the covariance. Does sliding a cloud along change its spread?",
            lambda b, A, mu, Sigma: (b + A @ mu, b + by_entries(A, Sigma)),
        ),
        Mistake(
            "shift_left_out_of_the_mean",
            "Your mean ignores $b$. Sliding a cloud along does move its centre.",
            lambda b, A, mu, Sigma: (A @ mu, by_entries(A, Sigma)),
        ),
        Mistake(
            "only_the_variances",
            "Your covariance would be right if the entries of $Y$ were uncorrelated. The entries of `Sigma` off its "
            "diagonal count too.",
            with_covariance(lambda A, Sigma: by_entries(A, np.diag(np.diag(Sigma)))),
        ),
        Mistake(
            "map_squared",
            r"That is $A^2\Sigma$, the rule for numbers. With matrices, order and transposes matter: follow the "
            "indices.",
            with_covariance(lambda A, Sigma: A @ A @ Sigma),
        ),
        Mistake(
            "covariance_unchanged",
            "That is the covariance of $Y$ itself. A shift leaves it alone, but does a stretch?",
            with_covariance(lambda A, Sigma: Sigma),
        ),
        Mistake(
            "shift_squared_in_the_covariance",
            r"Your covariance has $bb^\top$ added to it. Does sliding a cloud along change its spread?",
            lambda b, A, mu, Sigma: (b + A @ mu, np.outer(b, b) + by_entries(A, Sigma)),
        ),
        Mistake(
            "shifted_before_mapping",
            "In your mean, $b$ has gone through the map too. It is added afterwards.",
            lambda b, A, mu, Sigma: (A @ (mu + b), by_entries(A, Sigma)),
        ),
        Mistake(
            "mean_mapped_by_the_columns",
            r"Your mean combines $\mu$ with the columns of $A$. The weights for $Z_i$ are a **row** of $A$.",
            lambda b, A, mu, Sigma: (b + mu @ A, by_entries(A, Sigma)),
        ),
    ],
    alternatives=[
        with_covariance(by_a_root),
        with_covariance(lambda A, Sigma: [[u @ Sigma @ v for v in A] for u in A]),
    ],
    why="Two moments in, two moments out, and nothing about the shape of the distribution was needed.",
    hints=[
        r"$Z_i$ and $Z_l$ are weighted sums of $Y$. Repeat the calculation of $\operatorname{Var}(a^\top Y)$ with two "
        "different vectors of weights.",
        "Those vectors are rows of $A$. What turns a row of $A$ into a column of a matrix on the right?",
    ],
)

RANDOM_VECTOR = {"Y": Random("k"), "mu": Defined("E[Y]"), "Sigma": Defined("Cov(Y)")}

affine_covariance_derivation = Derivation(
    symbols={"b": Fixed("m"), "A": Fixed("m x k"), **RANDOM_VECTOR, "Z": Defined("b + A Y")},
    start="Cov(Z)",
    ending_in=["A", "Sigma"],
    by_definition=True,
    alternatives=[
        """
        Cov(Z)
        = Cov(A Y)
        = E[A Y Y' A'] - E[A Y] E[A Y]'
        = A E[Y Y'] A' - A mu mu' A'
        = A (E[Y Y'] - mu mu') A'
        = A Sigma A'
        """,
    ],
    false_chains=[
        """
        Cov(Z)
        = E[A Y Y' A']  # false
        """,
        """
        Cov(Z)
        = E[A (Y - mu) (Y - mu)' A']
        = A E[Y - mu] E[Y - mu]' A'  # false
        """,
    ],
    why="The transpose lands on the right because transposing a product reverses it.",
    hints=[
        "A covariance matrix is the mean of a deviation times its own transpose. What is $Z - E[Z]$?",
        "Transposing a product reverses it. Then the fixed matrices can leave the expectation, each on its own side.",
    ],
)

affine_covariance_proof = Proof(
    steps={
        "c": Step(),
        "f": Step(after="c", too_soon="It subtracts the mean of $Z$, which has not been found yet."),
        "a": Step(after="f", too_soon="It needs the deviation of $Z$ from its mean."),
        "d": Step(after="a", too_soon="It needs a matrix to take the expectation of."),
        "b": Wrong("transpose_keeps_the_order", "Transposing a product reverses the order of its factors."),
        "e": Wrong(
            "split_a_dependent_product",
            "The two factors are the same random vector. If this were true, every covariance would be zero.",
        ),
    },
    why="The transpose lands on the right because transposing a product reverses it.",
    hints=["Follow the definition of a covariance matrix from the inside outwards."],
    points=1,
)


def colonies(rng, case):
    """Strong correlations and unequal spreads, so that every wrong square root gives a different cloud."""
    sd, correlations = [
        ([2, 3], [[1, 0.8], [0.8, 1]]),
        ([0.4, 3, 1.5], [[1, -0.7, 0.5], [-0.7, 1, -0.2], [0.5, -0.2, 1]]),
    ][case]
    sd = np.round(sd * rng.uniform(0.9, 1.1, len(sd)), 1)
    return dict(mu=rng.integers(3, 9, len(sd)), Sigma=np.round(np.outer(sd, sd) * correlations, 3), reps=3000)


def normal_cloud(mu, Sigma, reps):
    """Each entry, and the sum and the difference of each pair in standard units."""
    axes = np.diag(np.diag(Sigma) ** -0.5)
    pairs = [axes[i] + sign * axes[j] for i in range(len(mu)) for j in range(i) for sign in (1, -1)]
    directions = np.array([*axes, *pairs])
    spreads = np.sqrt(np.diag(directions @ Sigma @ directions.T))
    return draws_follow(reps, stats.norm(directions @ mu, spreads), directions.T)


def mapped_by(root):
    return lambda mu, Sigma, reps, rng: mu + (root(Sigma) @ rng.standard_normal((len(mu), reps))).T


def eigen_root(Sigma):
    values, vectors = np.linalg.eigh(Sigma)
    return vectors * np.sqrt(values)


correlated_draws = Simulation(
    inputs=colonies,
    cases=2,
    reference=normal_cloud,
    mistakes=[
        Mistake(
            "mapped_by_the_covariance",
            r"Your draws have covariance about $\Sigma^2$. A map enters the covariance twice: has a square root been "
            "left out?",
            mapped_by(lambda Sigma: Sigma),
        ),
        Mistake(
            "entry_by_entry_root",
            "Your draws look as if the map held the root of each entry, as `np.sqrt` gives. That is not a square "
            "root for the matrix product.",
            mapped_by(np.sqrt),
        ),
        Mistake(
            "root_on_the_wrong_side",
            r"Your draws have covariance about $L^\top L$, where $LL^\top = \Sigma$. Check the transposes: is your "
            "root lower or upper triangular, and are the draws that it multiplies rows or columns?",
            mapped_by(lambda Sigma: np.linalg.cholesky(Sigma).T),
        ),
        Mistake(
            "independent_entries",
            "Each entry has the right variance, but they are uncorrelated. The map must mix them.",
            mapped_by(lambda Sigma: np.diag(np.diag(Sigma) ** 0.5)),
        ),
        Mistake(
            "left_out_the_mean",
            "The cloud has the right shape, but it is centred at zero.",
            lambda mu, Sigma, reps, rng: mapped_by(eigen_root)(0 * mu, Sigma, reps, rng),
        ),
        Mistake(
            "shifted_before_mapping",
            "The cloud has the right shape but the wrong centre. Did the mean go through the map as well?",
            lambda mu, Sigma, reps, rng: rng.normal(mu, 1, (reps, len(mu))) @ np.linalg.cholesky(Sigma).T,
        ),
        Mistake(
            "mapped_by_the_covariance_and_mean_left_out",
            r"Your cloud is centred at zero, and its covariance is about $\Sigma^2$. It needs a shift, and a map "
            "enters the covariance twice.",
            lambda mu, Sigma, reps, rng: mapped_by(lambda Sigma: Sigma)(0 * mu, Sigma, reps, rng),
        ),
        Mistake(
            "independent_and_variances_as_scales",
            "Your entries look uncorrelated, with the variances as their standard deviations. The map must mix "
            "them, and it enters the covariance twice.",
            mapped_by(lambda Sigma: np.diag(np.diag(Sigma))),
        ),
        Mistake(
            "eigenvectors_on_the_wrong_side",
            r"Your entries look uncorrelated, with the eigenvalues of $\Sigma$ as their variances. Do the "
            "eigenvectors act after the scaling? Check the order and the transposes.",
            mapped_by(lambda Sigma: eigen_root(Sigma).T),
        ),
        Mistake(
            "one_number_for_each_draw",
            "Your draws seem to lie along one line. Does each of the $k$ entries start from a Normal number of its "
            "own?",
            lambda mu, Sigma, reps, rng: mu + rng.standard_normal((reps, 1)) * np.linalg.cholesky(Sigma).sum(axis=1),
        ),
        Mistake(
            "uniform_noise",
            "Your cloud is too tight and off centre, as if it were made from uniform numbers. Is your noise "
            "standard Normal?",
            lambda mu, Sigma, reps, rng: mu + rng.random((reps, len(mu))) @ np.linalg.cholesky(Sigma).T,
        ),
    ],
    alternatives=[mapped_by(eigen_root), lambda mu, Sigma, reps, rng: rng.multivariate_normal(mu, Sigma, reps)],
    why="Any covariance can be made from independent noise and one matrix.",
    hints=[
        r"Put $I$ for the covariance of the input in your rule for $b + AW$. Which $b$ and $A$ give what is wanted?",
        "That makes one draw, as a column. Loop, or transpose the whole equation to make rows.",
    ],
)

equal_traces = Groups(
    groups=["adg", "beh", "cf"],
    explanations={
        "a": "Read round a circle, the factors come in the order $A$, $B$, $C$.",
        "b": "Swapping two neighbours out of three is not a rotation: it reverses the order round the circle.",
        "c": "A product of traces is not in general the trace of a product: try identity matrices.",
        "d": "Treat $AB$ as one matrix, and the rule for two factors applies.",
        "e": "This product is the transpose of another. Remember that transposing reverses the factors.",
        "f": "Each of the two traces can be rewritten by a rule of its own.",
        "g": "Transpose the whole product, which reverses it and leaves its trace alone.",
        "h": "The first factor may be moved to the back, or the last to the front.",
    },
    why="Factors can be rotated inside a trace, and that is all the freedom the next proof needs.",
    hints=[
        "The rule swaps two factors. With three, bracket two of them together first.",
        r"Use $\operatorname{tr}(M^\top) = \operatorname{tr}(M)$ and $(MN)^\top = N^\top M^\top$.",
    ],
)


def forms(rng, case):
    if case == 0:
        return small_map(rng)
    k = 2 + case % 4
    return dict(A=[1, 10, -0.2][case % 3] * rng.uniform(-1, 2, (k, k)), **moments(rng, k))


def average_over_points(A, mu, Sigma):
    """A distribution on 2k points that has this mean and covariance."""
    steps = np.sqrt(len(mu)) * np.linalg.cholesky(Sigma).T
    return np.mean([y @ A @ y for y in mu + np.vstack([steps, -steps])])


quadratic_form_mean = Function(
    inputs=forms,
    reference=average_over_points,
    mistakes=[
        Mistake(
            "plugged_in_the_mean",
            "That is the form evaluated at the mean. The spread of $Y$ adds something, as it did in one dimension.",
            lambda A, mu, Sigma: mu @ A @ mu,
        ),
        Mistake(
            "left_out_the_mean",
            "That is right only when the mean is zero. $E[Y_i Y_j]$ is more than a covariance.",
            lambda A, mu, Sigma: np.trace(A @ Sigma),
        ),
        Mistake(
            "product_of_traces",
            "The trace of a product is not the product of the traces.",
            lambda A, mu, Sigma: np.trace(A) * np.trace(Sigma) + mu @ A @ mu,
        ),
        Mistake(
            "only_the_variances",
            "Only the diagonal of `Sigma` reaches your result, so the covariances are lost. Is there a `*` where "
            "`@` belongs, or one index where two do?",
            lambda A, mu, Sigma: np.trace(A * Sigma) + mu @ A @ mu,
        ),
        Mistake(
            "inner_product_for_outer",
            r"That is what comes of one number, $\mu^\top\mu$, standing in for the matrix $\mu\mu^\top$. `.T` does "
            "nothing to a vector: see `np.outer`.",
            lambda A, mu, Sigma: np.trace(A @ (Sigma + mu @ mu)),
        ),
        Mistake(
            "covariance_of_a_linear_map",
            r"You used $A \Sigma A^\top$, which belongs to $AY$. In this form $A$ appears only once.",
            lambda A, mu, Sigma: np.trace(A @ Sigma @ A.T) + mu @ A @ mu,
        ),
        Mistake(
            "summed_the_whole_product",
            r"You added up every entry of $A\Sigma$. Follow the indices: which entries does the double sum hold?",
            lambda A, mu, Sigma: np.sum(A @ Sigma) + mu @ A @ mu,
        ),
        Mistake(
            "mean_term_without_the_matrix",
            r"Your term for the mean is $\mu^\top\mu$. With no spread at all, what would the form equal?",
            lambda A, mu, Sigma: np.trace(A @ Sigma) + mu @ mu,
        ),
        Mistake(
            "trace_without_the_matrix",
            r"Your term for the spread is the trace of $\Sigma$ alone. The entries of $A$ weight the covariances too.",
            lambda A, mu, Sigma: np.trace(Sigma) + mu @ A @ mu,
        ),
        Mistake(
            "mean_term_subtracted",
            "Your term for the mean has the wrong sign. Rearrange the definition of a covariance to find $E[Y_i Y_j]$.",
            lambda A, mu, Sigma: np.trace(A @ Sigma) - mu @ A @ mu,
        ),
        Mistake(
            "squared_means_for_outer",
            r"That is what comes of the squares $\mu_i^2$ standing in for the products $\mu_i\mu_j$. `*` works entry "
            "by entry: see `np.outer`.",
            lambda A, mu, Sigma: np.trace(A @ (Sigma + mu**2)),
        ),
        Mistake(
            "only_the_diagonal_terms",
            "That is the sum of the terms with $i = j$. The form has a term for every pair.",
            lambda A, mu, Sigma: np.diag(A) @ (np.diag(Sigma) + mu**2),
        ),
        Mistake(
            "squared_length_of_the_map",
            "That is the mean squared length of $AY$. In this form $A$ appears only once.",
            lambda A, mu, Sigma: average_over_points(A.T @ A, mu, Sigma),
        ),
    ],
    alternatives=[
        lambda A, mu, Sigma: (A * Sigma).sum() + mu @ A @ mu,
        lambda A, mu, Sigma: np.trace(A @ (Sigma + np.outer(mu, mu))),
        lambda A, mu, Sigma: np.trace((A + A.T) / 2 @ Sigma) + mu[None] @ A @ mu[:, None],
        lambda A, mu, Sigma: sum(A[i, j] * (Sigma[i, j] + mu[i] * mu[j]) for i, j in np.ndindex(A.shape)),
    ],
    why="The mean of any sum of squares needs only two moments, whatever the distribution.",
    hints=[
        "Take the expectation inside the double sum. How is $E[Y_i Y_j]$ related to a covariance?",
        "You get two double sums. Compare one with the form itself, and the other with the trace of a product.",
    ],
)

quadratic_form_derivation = Derivation(
    symbols={"A": Fixed("k x k"), **RANDOM_VECTOR},
    start="E[Y' A Y]",
    ending_in=["A", "mu", "Sigma"],
    alternatives=[
        """
        E[Y' A Y]
        = E[(Y - mu)' A (Y - mu)] + mu' A mu
        = E[tr(A (Y - mu) (Y - mu)')] + mu' A mu
        = tr(A Sigma) + mu' A mu
        """,
        """
        E[Y' A Y]
        = tr(A E[Y Y'])
        = tr(A Sigma) + tr(A mu mu')
        """,
    ],
    false_chains=[
        """
        E[Y' A Y]
        = mu' A mu  # false
        """,
        """
        E[Y' A Y]
        = tr(A E[Y Y'])
        = tr(A Sigma)  # false
        """,
    ],
    why="Symmetry, Normality and independence were never used. That $A$ is fixed was.",
    hints=[
        r"Put the form inside a trace, and rotate the factors until $Y$ stands next to $Y^\top$.",
        r"Take the expectation inside. How is $E[YY^\top]$ related to $\Sigma$?",
    ],
)

quadratic_mean_reasons = Reasons(
    offered="abcdefgh",
    steps=[
        Reason("e", r"A trace has appeared from nowhere. What size is $Y^\top A Y$?"),
        Reason("c", r"The factor $Y^\top$ has moved from the front to the back. Would that work for any $A$?"),
        Reason("g", "Two operations have changed places. What kind of operation is a trace?"),
        Reason("a", "Look at what has left the expectation, and ask what allows it to."),
        Reason("d", r"$E[YY^\top]$ has been replaced. Does that need any assumption about the distribution?"),
        Reason("c", r"Look at where $\mu^\top$ stands before and after."),
    ],
    why="Symmetry, Normality and independence were never used. That $A$ is fixed was.",
    hints=["For each step, find the one thing that changed. Then check which assumptions the theorem really makes."],
)

peeking_matrix_explained = Written(
    rubric={
        r"The formula gives 0 for either matrix, but the form is $|Y_1 Y_2|$, which has a positive mean": 1,
        "Names the step that takes $A$ outside the expectation, which fails when $A$ depends on $Y$": 1,
        "Says no, since two distributions with the same mean and covariance give different answers": 1,
    },
    hints=[r"Write $Y^\top A Y$ without a matrix. For the last part, compare Normal entries with coin tosses."],
)

GUESS = 30 * gentoo.bill_length + 15 * gentoo.flipper_length
MISS = gentoo.mass - GUESS

BIAS = MISS.mean()
GUESS_SPREAD_ONLY = GUESS.var() + BIAS**2
VARIANCES_ONLY = (30 * gentoo.bill_length).var() + (15 * gentoo.flipper_length).var() + gentoo.mass.var() + BIAS**2


ruler_rule_error = Number(
    reference=lambda: np.sqrt(np.mean(MISS**2)),
    needs=["mean_and_covariance", "quadratic_form_mean"],
    rtol=5e-4,
    mistakes=[
        Mistake("no_square_root", "That is the mean squared error, in grams squared.", lambda: np.mean(MISS**2)),
        Mistake(
            "left_out_the_mean",
            "That is the standard deviation of the miss. The rule is also wrong on average, and that counts too.",
            lambda: MISS.std(),
        ),
        Mistake(
            "plugged_in_the_mean",
            "That is the miss for a bird of average measurements. Real birds vary around it.",
            lambda: MISS.mean(),
        ),
        Mistake(
            "divided_by_n_minus_one",
            "Very near: that is what a covariance that divides by $n - 1$ gives. These 123 birds are the whole "
            "population.",
            lambda: np.sqrt(MISS.var(ddof=1) + MISS.mean() ** 2),
        ),
        Mistake(
            "size_of_the_guess",
            "That is the size of the guess itself. The miss involves the true mass too.",
            lambda: np.sqrt(np.mean(GUESS**2)),
        ),
        Mistake(
            "guess_uncorrelated_with_mass",
            "That would be right if the guess and the mass were uncorrelated. They rise together, which makes the "
            "miss vary less.",
            lambda: np.sqrt(GUESS_SPREAD_ONLY + gentoo.mass.var()),
        ),
        Mistake(
            "only_the_variances",
            "That would be right if the three measurements were uncorrelated. The entries off the table's diagonal "
            "count too.",
            lambda: np.sqrt(VARIANCES_ONLY),
        ),
        Mistake(
            "spread_of_the_guess",
            "That combines the average miss with the variance of the guess. The miss varies with the true mass too.",
            lambda: np.sqrt(GUESS_SPREAD_ONLY),
        ),
        Mistake(
            "bias_added_to_the_spread",
            "That is the standard deviation of the miss plus the size of its mean. On which scale do the two parts "
            "add?",
            lambda: MISS.std() + abs(BIAS),
        ),
        Mistake(
            "weights_swapped",
            "That is the error of a rule with the two weights swapped. The table's order is bill, flipper, mass.",
            lambda: np.sqrt(np.mean((15 * gentoo.bill_length + 30 * gentoo.flipper_length - gentoo.mass) ** 2)),
        ),
        Mistake(
            "mass_added_to_the_guess",
            "That is the root mean square of (guess + mass). A miss is a difference: check the signs of your weights.",
            lambda: np.sqrt(np.mean((GUESS + gentoo.mass) ** 2)),
        ),
        Mistake(
            "divided_by_n_again",
            r"That is too small by a factor of $\sqrt{123}$. The entries of the table are averages already.",
            lambda: np.sqrt(np.mean(MISS**2) / len(MISS)),
        ),
        Mistake(
            "bias_left_out_and_no_root",
            "That is the variance of the miss. The rule is also wrong on average, and the answer should be in grams.",
            lambda: MISS.var(),
        ),
        Mistake(
            "spread_of_the_guess_and_no_root",
            "That is the squared average miss plus the variance of the guess. The miss varies with the true mass "
            "too, and the answer should be in grams.",
            lambda: GUESS_SPREAD_ONLY,
        ),
        Mistake(
            "guess_alone_and_bias_left_out",
            "That is the standard deviation of the guess. The miss involves the true mass too, and its mean counts "
            "as well as its spread.",
            lambda: GUESS.std(),
        ),
        Mistake(
            "guess_alone_and_no_root",
            "That is the mean square of the guess itself. The miss involves the true mass too, and the answer "
            "should be in grams.",
            lambda: np.mean(GUESS**2),
        ),
    ],
    why="Nine different numbers gave exactly what trying the rule on all 123 birds would give.",
    hints=[
        r"The miss is a weighted sum $a^\top Y$ of all three measurements. What is $a$?",
        r"$(a^\top Y)^2 = (Y^\top a)(a^\top Y)$. Which matrix stands in the middle?",
    ],
)


def expected_squares(n, sigma2, rho, d):
    """With the matrices written out, and two of the means moved apart."""
    n = int(n)
    mu = np.sqrt(d / 2) * (np.eye(n)[0] - np.eye(n)[1])
    return average_over_points(np.eye(n) - 1 / n, mu, sigma2 * np.where(np.eye(n), 1, rho))


colony_variance_mean = Formula(
    symbols=dict(n=(3, 9), sigma2=(1.5, 4.0), rho=(0.1, 0.8), d=(2.0, 9.0)),
    reference=lambda n, sigma2, rho, d: expected_squares(n, sigma2, rho, d) / (n - 1),
    mistakes=[
        Mistake(
            "ignored_the_correlation",
            r"$C$ has entries off its diagonal, so the covariances do reach the trace.",
            lambda n, sigma2, rho, d: sigma2 + d / (n - 1),
        ),
        Mistake(
            "left_out_the_mean",
            r"The means differ, so $C\mu$ is no longer zero, and the theorem's second term survives.",
            lambda n, sigma2, rho, d: sigma2 * (1 - rho),
        ),
        Mistake(
            "sum_of_squares_for_variance",
            "That is the expected sum of squares. The sample variance divides it by something.",
            lambda n, sigma2, rho, d: (n - 1) * sigma2 * (1 - rho) + d,
        ),
        Mistake(
            "divided_only_one_term",
            "The divisor $n - 1$ applies to both terms of the theorem.",
            lambda n, sigma2, rho, d: sigma2 * (1 - rho) + d,
        ),
        Mistake(
            "correlation_as_covariance",
            r"That is what $\rho$ itself off the diagonal of $\Sigma$ would give. It is a correlation, and those "
            "entries are covariances.",
            lambda n, sigma2, rho, d: sigma2 - rho + d / (n - 1),
        ),
        Mistake(
            "each_pair_counted_once",
            "You have half the effect of the correlation. Is each pair counted twice, once in each order?",
            lambda n, sigma2, rho, d: sigma2 * (1 - rho / 2) + d / (n - 1),
        ),
        Mistake(
            "correlation_with_the_wrong_sign",
            "Check the sign of $C$ off its diagonal. Should birds that move together look more varied, or less?",
            lambda n, sigma2, rho, d: sigma2 * (1 + rho) + d / (n - 1),
        ),
        Mistake(
            "divided_by_n",
            "That is the expected sum of squares over $n$. Look at this sample variance's divisor.",
            lambda n, sigma2, rho, d: expected_squares(n, sigma2, rho, d) / n,
        ),
        Mistake(
            "mean_term_over_n",
            "Your term for the means is $d/n$. Both terms of the theorem have the sample variance's divisor.",
            lambda n, sigma2, rho, d: sigma2 * (1 - rho) + d / n,
        ),
        Mistake(
            "inflation_of_the_mean",
            r"Your factor $1 + (n - 1)\rho$ belongs to the variance of $\bar Y$. Should birds that move together "
            "look more varied, or less?",
            lambda n, sigma2, rho, d: sigma2 * (1 + (n - 1) * rho) + d / (n - 1),
        ),
        Mistake(
            "trace_of_centring_is_n",
            "Your term for the noise is too large by $n/(n - 1)$. What is the trace of $C$?",
            lambda n, sigma2, rho, d: (n * sigma2 * (1 - rho) + d) / (n - 1),
        ),
        Mistake(
            "variance_squared",
            "Your formula holds the square of `sigma2`, which is a variance already.",
            lambda n, sigma2, rho, d: sigma2**2 * (1 - rho) + d / (n - 1),
        ),
        Mistake(
            "spread_of_the_means_squared",
            "Your formula holds the square of $d$, which is a sum of squares already.",
            lambda n, sigma2, rho, d: sigma2 * (1 - rho) + d**2 / (n - 1),
        ),
    ],
    alternatives=[
        lambda n, sigma2, rho, d: (n * sigma2 - sigma2 * (1 + (n - 1) * rho) + d) / (n - 1),
        lambda n, sigma2, rho, d: sigma2 - rho * sigma2 + d / (n - 1),
    ],
    why="Unequal means inflate a sample variance, and whatever the birds share is invisible to it, at any $n$.",
    hints=[
        r"Write $\Sigma$ as a multiple of $I$ plus a multiple of $J$. Check its diagonal.",
        r"What does centring do to a column of ones, and so what is $CJ$? And what is $\mu^\top C \mu$, as a sum?",
    ],
    points=3,
)
