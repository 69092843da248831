"""Derivations of every family that the engine covers. A record's first alternative serves as its worked chain."""

from reglab.authoring import Defined, Derivation, Fixed, Random, Smooth


def example(*chains, false, **declared):
    return Derivation(why="It matters.", hints=[], alternatives=chains, false_chains=false, **declared)


moment = example(
    "E[X Y] = E[E[X Y | X]] = E[X E[Y | X]] = theta E[X^2]",
    "E[X Y] = E[X (theta X + eps)] = theta E[X^2] + E[X eps] = theta E[X^2] + E[X E[eps | X]] = theta E[X^2]",
    "E[X eps] = E[E[X eps | X]] = E[X E[eps | X]] = 0\nE[X Y] = theta E[X^2] + E[X eps] = theta E[X^2]",
    symbols={
        "theta": Fixed(),
        "X": Random(),
        "eps": Random(given="X", mean="0"),
        "Y": Defined("theta X + eps", called="the model"),
    },
    start="E[X Y]",
    goal="theta E[X^2]",
    false=[
        "E[X Y]\n= E[X] E[Y]  # false\n= theta E[X^2]",
        "E[X Y] = E[X E[Y | X]]\n= theta E[X]^2  # false",
    ],
)

SIGNAL = {"X": Random(), "Y": Random(), "mu(X)": Defined("E[Y | X]"), "U": Defined("Y - mu(X)")}

error_mean = example(
    "E[U | X] = E[Y - mu(X) | X] = E[Y | X] - E[mu(X) | X] = mu(X) - mu(X) = 0",
    "E[U | X] = E[Y | X] - mu(X) = 0",
    symbols=SIGNAL,
    start="E[U | X]",
    goal="0",
    false=["E[U | X]\n= E[Y] - mu(X)  # false", "E[U | X]\n= E[Y | X] - E[mu(X)]  # false"],
)

error_uncorrelated = example(
    "Cov(U, X) = E[U X] - E[U] E[X] = E[U X] = E[E[U X | X]] = E[X E[U | X]] = 0",
    "Cov(U, X) = E[U (X - E[X])] = E[(X - E[X]) E[U | X]] = 0",
    symbols=SIGNAL,
    results={"$E[U \\mid X] = 0$": "E[U | X] = 0", "$E[U] = 0$": "E[U] = 0"},
    start="Cov(U, X)",
    goal="0",
    false=["Cov(U, X)\n= E[U X] + E[Y] E[X]  # false", "Cov(U, X) = E[U X]\n= X E[U] + E[X]  # false"],
)

variance_split = example(
    "Var(Y) = Var(mu(X) + U) = Var(mu(X)) + Var(U) + 2 Cov(mu(X), U) = Var(mu(X)) + Var(U)",
    "Var(Y) = E[Var(Y | X)] + Var(E[Y | X]) = E[E[U^2 | X]] + Var(mu) = E[U^2] + Var(mu) = Var(U) + Var(mu)",
    symbols=SIGNAL,
    results={"$E[U] = 0$": "E[U] = 0"},
    start="Var(Y)",
    goal="Var(mu(X)) + Var(U)",
    false=["Var(Y)\n= Var(Y | X) + Var(mu(X))  # false", "Var(Y) = Var(mu + U)\n= Var(mu) - Var(U)  # false"],
)

line_r_squared = example(
    "Var(theta X) / Var(Y) = theta^2 Var(X) / (theta^2 Var(X) + Var(eps)) = theta^2 / (theta^2 + sigma^2)",
    "Var(Y) = Var(theta X) + Var(eps) = theta^2 + sigma^2\n"
    "Var(theta X) / Var(Y) = theta^2 / Var(Y) = theta^2 / (theta^2 + sigma^2)",
    symbols={
        "theta": Fixed(),
        "sigma": Fixed(positive=True),
        "X": Random(mean="0", variance="1"),
        "eps": Random(mean="0", variance="sigma^2", independent=True),
        "Y": Defined("theta X + eps", called="the model"),
    },
    start="Var(theta X) / Var(Y)",
    ending_in=["theta", "sigma"],
    false=["Var(theta X) / Var(Y)\n= theta / Var(Y)  # false", "Var(Y)\n= theta^2 + sigma  # false"],
)

orthogonal_residuals = example(
    "sum_i x_i U_hat_i = sum_i x_i (y_i - theta_hat x_i) = sum_i x_i y_i - theta_hat sum_i x_i^2"
    " = sum_i x_i y_i - sum_i x_i y_i = 0",
    "sum(x U_hat) = sum(x y) - theta_hat sum(x^2) = sum(x y) - sum(x y) / sum(x^2) * sum(x^2) = 0",
    symbols={
        "x_i": Fixed(),
        "y_i": Fixed(),
        "theta_hat": Defined("sum_i x_i y_i / sum_i x_i^2"),
        "U_hat_i": Defined("y_i - theta_hat x_i"),
    },
    start="sum_i x_i U_hat_i",
    goal="0",
    false=[
        "sum_i x_i U_hat_i\n= sum_i x_i sum_i U_hat_i  # false",
        "sum x_i U_hat_i\n= sum x_i y_i - theta_hat (sum x_i)^2  # false",
    ],
)

SLOPE = "sum_i x_i Y_i / sum_i x_i^2"

slope_mean = example(
    "E[theta_hat] = sum_i x_i E[Y_i] / sum_i x_i^2 = sum_i x_i theta x_i / sum_i x_i^2 = theta",
    "w_i = x_i / sum_j x_j^2\nE[theta_hat | x] = E[sum w_i Y_i] = sum w_i E[Y_i] = theta sum w_i x_i = theta",
    symbols={"theta": Fixed(), "x_i": Fixed(), "Y_i": Random(mean="theta x_i"), "theta_hat": Defined(SLOPE)},
    start="E[theta_hat]",
    goal="theta",
    false=["E[theta_hat]\n= sum E[Y_i] / sum x_i^2  # false", "E[theta_hat]\n= theta sum x_i / sum x_i^2  # false"],
)

slope_variance = example(
    "Var(theta_hat) = Var(sum x_i Y_i) / (sum x_i^2)^2 = sum x_i^2 Var(Y_i) / (sum x_i^2)^2"
    " = sum x_i^2 sigma^2(x_i) / (sum x_i^2)^2",
    "Var(theta_hat) = sum_i sum_j x_i x_j Cov(Y_i, Y_j) / (sum_k x_k^2)^2 = sum_i x_i^2 sigma_i^2 / sum(x_i^2)^2",
    symbols={
        "x_i": Fixed(),
        "sigma2(x_i)": Smooth(positive=True),
        "Y_i": Random(variance="sigma2(x_i)", independent=True),
        "theta_hat": Defined(SLOPE),
    },
    start="Var(theta_hat)",
    ending_in=["x", "sigma2"],
    false=[
        "Var(theta_hat)\n= sum x_i Var(Y_i) / (sum x_i^2)^2  # false",
        "Var(theta_hat)\n= Var(Y_1) / sum x_i^2  # false",
    ],
)

best_line = example(
    "E[(Y - a - b X)^2] = Var(Y - a - b X) + E[Y - a - b X]^2 = Var(Y - b X) + (E[Y] - a - b E[X])^2"
    " = Var(Y) - 2 b Cov(X, Y) + b^2 Var(X) + (E[Y] - a - b E[X])^2",
    "E[(Y - a - b X)^2] = Var(Y - b X) + (E Y - a - b E X)^2 = Var Y + b^2 Var X - 2 b Cov(Y, X) + (E Y - a - b E X)^2",
    symbols={"a": Fixed(), "b": Fixed(), "X": Random(), "Y": Random()},
    start="E[(Y - a - b X)^2]",
    ending_in=["a", "b", "E[X]", "E[Y]", "Var(X)", "Var(Y)", "Cov(X, Y)"],
    false=["E[(Y - a - b X)^2]\n= Var(Y - b X)  # false", "Var(Y - b X)\n= Var(Y) + b^2 Var(X)  # false"],
)

signal_covariance = example(
    "Cov(mu(X), X) = E[mu(X) X] - E[mu(X)] E[X] = E[E[X Y | X]] - E[E[Y | X]] E[X] = E[X Y] - E[Y] E[X] = Cov(Y, X)",
    "Cov(Y, X) = Cov(mu(X) + U, X) = Cov(mu(X), X) + Cov(U, X) = Cov(mu(X), X)",
    symbols=SIGNAL,
    results={"$U$ is uncorrelated with $X$": "Cov(U, X) = 0"},
    start="Cov(mu(X), X)",
    goal="Cov(Y, X)",
    false=["Cov(mu(X), X)\n= E[mu(X) X]  # false", "Cov(mu(X), X)\n= Cov(E[Y], X)  # false"],
)

VECTOR = {"Y": Random("n"), "mu": Defined("E[Y]"), "Sigma": Defined("Var(Y)")}

affine_covariance = example(
    "Cov(b + A Y) = E[(A Y - A mu)(A Y - A mu)'] = A E[(Y - mu)(Y - mu)'] A' = A Sigma A'",
    "Z = b + A Y\nVar(Z) = E[(Z - E[Z])(Z - E[Z])'] = E[A (Y - mu)(Y - mu)' A'] = A Sigma A'",
    symbols={**VECTOR, "A": Fixed("m x n"), "b": Fixed("m")},
    start="Cov(b + A Y)",
    ending_in=["A", "b", "mu", "Sigma"],
    false=["Cov(b + A Y)\n= E[A Y Y' A']  # false", "Cov(b + A Y)\n= b b' + Cov(A Y)  # false"],
)

quadratic_form = example(
    "E[Y' A Y] = E[tr(Y' A Y)] = E[tr(A Y Y')] = tr(A E[Y Y']) = tr(A (Sigma + mu mu')) = tr(A Sigma) + mu' A mu",
    "E[Y' A Y] = sum_i sum_j A_ij E[Y_i Y_j] = sum_i sum_j A_ij (Sigma_ij + mu_i mu_j) = tr(A Sigma) + mu' A mu",
    "E[Y' A Y] = E[(Y - mu)' A (Y - mu)] + mu' A mu = tr(A E[(Y - mu)(Y - mu)']) + mu' A mu = tr(A Sigma) + mu' A mu",
    symbols={**VECTOR, "A": Fixed("n x n")},
    start="E[Y' A Y]",
    ending_in=["A", "mu", "Sigma"],
    false=[
        "E[Y' A Y]\n= E[Y]' A E[Y]  # false",
        "E[Y' A Y] = tr(A E[Y Y'])\n= tr(A Sigma)  # false",
        "E[Y' A Y]\n= E[(Y - mu)' A (Y - mu)] + 2 mu' A Y - mu' A mu  # false",
    ],
)

LINEAR_MODEL = {
    "X": Fixed("n x p"),
    "theta": Fixed("p"),
    "sigma": Fixed(positive=True),
    "eps": Random("n", mean="0", variance="sigma^2 I"),
    "Y": Defined("X theta + eps", called="the model"),
    "H": Defined("X (X' X)^-1 X'"),
    "theta_hat": Defined("(X' X)^-1 X' Y"),
}
HAT_RESULTS = {
    "$H$ is symmetric and idempotent": ["H H = H", "H' H = H", "(I - H)' (I - H) = I - H", "(I - H) (I - H) = I - H"],
    "$HX = X$": ["H X = X", "(I - H) X = 0"],
}

rss = example(
    "E[(Y - H Y)' (Y - H Y)] = E[eps' (I - H) eps] = tr((I - H) E[eps eps']) = sigma^2 tr(I - H)"
    " = sigma^2 (n - tr((X' X)^-1 X' X)) = sigma^2 (n - tr(I)) = sigma^2 (n - p)",
    "E[(Y - H Y)' (Y - H Y)] = E[Y' (I - H) Y] = tr((I - H) sigma^2 I) + theta' X' (I - H) X theta"
    " = sigma^2 (n - tr(H)) = sigma^2 (n - p)",
    "E[(Y - H Y)' (Y - H Y)] = E[Y' (I - H) Y] = sigma^2 tr(I - H) = sigma^2 (n - p)",
    symbols=LINEAR_MODEL,
    results={
        **HAT_RESULTS,
        "the mean of a quadratic form": [
            "E[Y' (I - H) Y] = sigma^2 tr(I - H) + theta' X' (I - H) X theta",
            "E[eps' (I - H) eps] = sigma^2 tr(I - H)",
        ],
    },
    start="E[(Y - H Y)' (Y - H Y)]",
    ending_in=["sigma", "n", "p"],
    false=[
        "E[(Y - H Y)' (Y - H Y)]\n= E[eps' eps]  # false\n= n sigma^2",
        "E[(Y - H Y)' (Y - H Y)] = E[eps' (I - H) eps] = sigma^2 tr(I - H)\n= sigma^2 (n - 1)  # false",
    ],
)

estimator_covariance = example(
    "Cov(theta_hat) = (X' X)^-1 X' Cov(Y) X (X' X)^-1 = sigma^2 (X' X)^-1 X' X (X' X)^-1 = sigma^2 (X' X)^-1",
    "Var(theta_hat) = Var(theta + inv(X'X) X' eps) = inv(X'X) X' (sigma^2 I) X inv(X'X) = sigma^2 inv(X'X)",
    symbols=LINEAR_MODEL,
    start="Cov(theta_hat)",
    ending_in=["sigma", "X"],
    false=["Cov(theta_hat)\n= E[theta_hat theta_hat']  # false", "Cov(theta_hat)\n= sigma^2 X' X  # false"],
)

idempotent = example(
    "H H = X (X' X)^-1 X' X (X' X)^-1 X' = X (X' X)^-1 X' = H",
    "H^2 = X (X'X)^-1 (X'X) (X'X)^-1 X' = X I (X'X)^-1 X' = H",
    symbols={"X": Fixed("n x p"), "H": Defined("X (X' X)^-1 X'")},
    start="H H",
    goal="H",
    false=["H H\n= X (X' X)^-1 (X' X)^-1 X'  # false", "H H\n= I  # false"],
)

average_variance = example(
    "tr(Cov(H Y)) / n = tr(H Cov(Y) H') / n = sigma^2 tr(H H') / n = sigma^2 tr(H) / n = sigma^2 p / n",
    "tr(Cov(H Y)) / n = tr(sigma^2 H) / n = 1/n sum_i sigma^2 H_ii"
    " = sigma^2/n tr(H) = sigma^2/n tr(I_p) = p sigma^2 / n",
    symbols=LINEAR_MODEL,
    results=HAT_RESULTS,
    start="tr(Cov(H Y)) / n",
    ending_in=["sigma", "n", "p"],
    false=["tr(Cov(H Y)) / n\n= tr(Cov(Y)) / n  # false", "tr(Cov(H Y)) / n\n= sigma^2 tr(H)^2 / n  # false"],
)

prediction_error = example(
    "Var(Y0 - x0 theta_hat) = Var(Y0) + Var(x0 theta_hat) = sigma^2 + x0 Cov(theta_hat) x0'"
    " = sigma^2 (1 + x0 (X' X)^-1 x0')",
    "Var(Y_0 - x_0 theta_hat) = Var(Y_0) + x_0 Var(theta_hat) x_0' - 2 Cov(Y_0, x_0 theta_hat)"
    " = sigma^2 + sigma^2 x_0 (X'X)^-1 x_0'",
    symbols={
        **LINEAR_MODEL,
        "x0": Fixed("1 x p"),
        "Y0": Random(mean="x0 theta", variance="sigma^2", independent=True),
    },
    results={r"the covariance of $\hat\theta$": "Cov(theta_hat) = sigma^2 (X' X)^-1"},
    start="Var(Y0 - x0 theta_hat)",
    ending_in=["sigma", "x0", "X"],
    false=[
        "Var(Y0 - x0 theta_hat)\n= Var(Y0) - Var(x0 theta_hat)  # false",
        "Var(Y0 - x0 theta_hat)\n= sigma^2  # false",
    ],
)

gauss_markov = example(
    "Cov(C Y) = sigma^2 C C' = sigma^2 ((X'X)^-1 X' + D)(X (X'X)^-1 + D') = sigma^2 (X'X)^-1 + sigma^2 D D'",
    "Cov(C Y) = Cov(theta_hat + D Y) = Cov(theta_hat) + Cov(D Y) = sigma^2 ((X'X)^-1 + D D')",
    symbols={**LINEAR_MODEL, "D": Fixed("p x n", such_that="D X = 0"), "C": Defined("(X' X)^-1 X' + D")},
    start="Cov(C Y)",
    goal="sigma^2 (X' X)^-1 + sigma^2 D D'",
    false=["Cov(C Y)\n= sigma^2 D D'  # false", "Cov(C Y)\n= sigma C C'  # false"],
)

bernoulli_log_likelihood = example(
    "y log(pi) + (1 - y) log(1 - pi) = y log(pi / (1 - pi)) + log(1 - pi) = y eta + log(1 - pi)"
    " = y eta - log(1 + e^eta)",
    "y log(pi) + (1 - y) log(1 - pi) = y (eta - log(1 + exp(eta))) - (1 - y) log(1 + exp(eta))"
    " = y eta - log(1 + exp(eta))",
    symbols={"y": Fixed(), "eta": Fixed(), "pi": Defined("e^eta / (1 + e^eta)")},
    start="y log(pi) + (1 - y) log(1 - pi)",
    goal="y eta - log(1 + e^eta)",
    false=["y log(pi) + (1 - y) log(1 - pi)\n= y log(pi) - (1 - y) log(pi)  # false", "log(1 - pi)\n= -eta  # false"],
)

logistic_gradient = example(
    "d/dtheta ell = sum_i (y_i x_i' - e^(x_i theta) / (1 + e^(x_i theta)) x_i')"
    " = sum_i (y_i - pi_i) x_i' = X' (y - pi)",
    "grad ell(theta) = sum_i (y_i x_i' - d/dtheta log(1 + exp(x_i theta))) = sum_i x_i' (y_i - pi_i) = X'(y - pi)",
    symbols={
        "X": Fixed("n x p"),
        "theta": Fixed("p"),
        "y_i": Fixed(),
        "x_i": Defined("X_i"),
        "pi_i": Defined("1 / (1 + exp(-x_i theta))"),
        "ell(theta)": Defined("sum_i (y_i x_i theta - log(1 + exp(x_i theta)))"),
    },
    start="d/dtheta ell",
    goal="X' (y - pi)",
    false=["d/dtheta ell\n= sum_i (y_i + pi_i) x_i'  # false", "d/dtheta ell\n= X' y  # false"],
)

newton_step = example(
    "theta + (X' W X)^-1 X' (y - pi) = (X' W X)^-1 (X' W X theta + X' (y - pi))"
    " = (X' W X)^-1 X' W (X theta + W^-1 (y - pi)) = (X' W X)^-1 X' W z",
    "(X'WX)^-1 X'W z = (X'WX)^-1 X'W X theta + (X'WX)^-1 X'W W^-1 (y - pi) = theta + (X'WX)^-1 X'(y - pi)",
    symbols={
        "X": Fixed("n x p"),
        "theta": Fixed("p"),
        "y_i": Fixed(),
        "pi_i": Fixed(probability=True),
        "W": Defined("diag(pi_i (1 - pi_i))"),
        "z": Defined("X theta + W^-1 (y - pi)"),
    },
    start="theta + (X' W X)^-1 X' (y - pi)",
    goal="(X' W X)^-1 X' W z",
    false=["(X'WX)^-1 X'W z\n= (X'X)^-1 X' z  # false", "(X'WX)^-1 X'W z\n= theta + (X'WX)^-1 X'W (y - pi)  # false"],
)

logit_variance = example(
    "g'(pi)^2 Var(Y_bar) = (1/pi + 1/(1 - pi))^2 Var(Y_bar) = Var(Y_bar) / (pi (1 - pi))^2"
    " = pi (1 - pi) / n / (pi (1 - pi))^2 = 1 / (n pi (1 - pi))",
    "Var(Y_bar) = sum Var(Y_i) / n^2 = sum (E[Y_i^2] - E[Y_i]^2) / n^2 = pi (1 - pi) / n\n"
    "g'(pi)^2 Var(Y_bar) = g'(pi)^2 pi (1 - pi) / n = 1 / (n pi (1 - pi))",
    symbols={
        "pi": Fixed(probability=True),
        "Y_i": Random(mean="pi", independent=True, binary=True),
        "Y_bar": Defined("sum_i Y_i / n"),
        "g(t)": Defined("log(t / (1 - t))"),
    },
    start="g'(pi)^2 Var(Y_bar)",
    ending_in=["n", "pi"],
    false=["g'(pi)^2 Var(Y_bar)\n= Var(Y_bar) / pi^2  # false", "Var(Y_bar)\n= pi (1 - pi)  # false"],
)

CURVE = {
    "theta": Fixed(),
    "sigma": Fixed(positive=True),
    "x_i": Fixed(),
    "mu(x_i, theta)": Smooth(),
    "Y_i": Random(mean="mu_i", variance="sigma^2", independent=True),
    "ell(theta)": Defined("-sum_i (Y_i - mu_i)^2 / (2 sigma^2)"),
}

curve_score = example(
    "ell'(theta) = -1/(2 sigma^2) sum_i d/dtheta (Y_i - mu_i)^2 = sum_i (Y_i - mu_i) mu_i' / sigma^2",
    "d ell/d theta = d/dtheta [-sum_j (Y_j - mu(x_j | theta))^2 / (2 sigma^2)]"
    " = 1/sigma^2 sum_j mu'(x_j | theta) (Y_j - mu(x_j | theta))",
    symbols=CURVE,
    start="ell'(theta)",
    ending_in=["Y", "mu", "sigma"],
    false=[
        "ell'(theta)\n= sum_i (Y_i - mu_i) / sigma^2  # false",
        "ell'\n= -sum (Y_i - mu_i) mu_i' / sigma^2  # false",
    ],
)

curve_information = example(
    "-E[ell''(theta)] = -E[sum_i (mu_i'' (Y_i - mu_i) - mu_i'^2)] / sigma^2"
    " = sum_i (mu_i'^2 - mu_i'' (E[Y_i] - mu_i)) / sigma^2 = sum_i mu_i'^2 / sigma^2",
    "-E[ell''] = -E[d/dtheta sum (Y_i - mu_i) mu'_i / sigma^2] = E[sum (mu'_i)^2 - sum (Y_i - mu_i) mu''_i] / sigma^2"
    " = sum (d mu_i/d theta)^2 / sigma^2 = sum (mu'_i)^2 / sigma^2",
    symbols=CURVE,
    start="-E[ell''(theta)]",
    ending_in=["mu", "sigma"],
    false=["-E[ell'']\n= E[ell'] # false", "-E[ell'']\n= sum (mu_i'^2 - mu_i'' (Y_i - mu_i)) / sigma^2  # false"],
)

exponential_information = example(
    "Var(ell'(theta)) = Var(sum_i x_i (Y_i e^(-theta x_i) - 1)) = sum_i x_i^2 e^(-2 theta x_i) Var(Y_i) = sum_i x_i^2",
    "Var(ell') = Var(-sum x_i + sum x_i Y_i exp(-theta x_i)) = sum Var(x_i Y_i exp(-theta x_i))"
    " = sum x_i^2 exp(-2 theta x_i) exp(2 theta x_i) = sum x_i^2",
    symbols={
        "theta": Fixed(),
        "x_i": Fixed(),
        "Y_i": Random(mean="exp(theta x_i)", variance="exp(2 theta x_i)", independent=True),
        "ell(theta)": Defined("-theta sum_i x_i - sum_i Y_i exp(-theta x_i)"),
    },
    start="Var(ell'(theta))",
    ending_in=["x"],
    false=[
        "Var(ell')\n= Var(sum x_i Y_i exp(theta x_i))  # false",
        "Var(ell')\n= sum x_i exp(-2 theta x_i) Var(Y_i)  # false",
    ],
)

squares_split = example(
    "sum (y_i - mu)^2 = sum ((y_i - y_bar) + (y_bar - mu))^2"
    " = sum (y_i - y_bar)^2 + 2 (y_bar - mu) sum (y_i - y_bar) + n (y_bar - mu)^2"
    " = sum (y_i - y_bar)^2 + n (y_bar - mu)^2",
    "sum (y_i - ybar)^2 + n (ybar - mu)^2 = sum y_i^2 - n ybar^2 + n ybar^2 - 2 n ybar mu + n mu^2"
    " = sum y_i^2 - 2 mu sum y_i + n mu^2 = sum (y_i - mu)^2",
    symbols={"mu": Fixed(), "y_i": Fixed(), "y_bar": Defined("sum_i y_i / n")},
    start="sum_i (y_i - mu)^2",
    goal="sum_i (y_i - y_bar)^2 + n (y_bar - mu)^2",
    false=[
        "sum (y_i - mu)^2\n= sum (y_i - ybar)^2 + (ybar - mu)^2  # false",
        "sum (y_i - mu)^2\n= sum y_i^2 - n mu^2  # false",
    ],
)

mean_and_residual = example(
    "Cov(Y_bar, Y_j - Y_bar) = Cov(Y_bar, Y_j) - Var(Y_bar) = Var(Y_j) / n - sum_i Var(Y_i) / n^2"
    " = sigma^2 / n - sigma^2 / n = 0",
    "Cov(Ybar, Yj - Ybar) = 1/n sum_i Cov(Y_i, Y_j) - Var(Ybar) = sigma^2/n - sigma^2/n = 0",
    symbols={
        "mu": Fixed(),
        "sigma": Fixed(positive=True),
        "Y_i": Random(mean="mu", variance="sigma^2", independent=True),
        "Y_bar": Defined("sum_i Y_i / n"),
    },
    start="Cov(Y_bar, Y_j - Y_bar)",
    goal="0",
    false=[
        "Cov(Ybar, Y_j - Ybar)\n= Cov(Ybar, Y_j) + Var(Ybar)  # false",
        "Cov(Ybar, Y_j - Ybar)\n= sigma^2 - sigma^2/n  # false",
    ],
)

EXAMPLES = {name: value for name, value in list(globals().items()) if isinstance(value, Derivation)}
