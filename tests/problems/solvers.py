"""A second route to every answer, from the prompt alone: by enumeration, numerical fitting or numerical calculus.

Each function has its generator's name, and returns one number or letter for each part.
"""

import itertools

import numpy as np
from scipy import optimize, special, stats

from problems.printed import function, matrices

PLUS_MINUS = np.array([-1.0, 1.0])


def fit(X, y):
    """Least-squares coefficients and residuals."""
    X = np.asarray(X, float).reshape(len(y), -1)
    theta = np.linalg.lstsq(X, y)[0]
    return theta, y - X @ theta


def line(x):
    return np.column_stack([np.ones(len(x)), x])


def slope(f, at, h=1e-5):
    return (f(at + h) - f(at - h)) / (2 * h)


def bend(f, at, h=1e-4):
    return (f(at + h) - 2 * f(at) + f(at - h)) / h**2


def argmax(f, low, high):
    return optimize.minimize_scalar(lambda t: -f(t), bounds=(low, high), options={"xatol": 1e-9}).x


def cloud(mean, covariance):
    """Equally likely points with exactly this mean and covariance."""
    signs = np.array(list(itertools.product(PLUS_MINUS, repeat=len(covariance))))
    return mean + signs @ np.linalg.cholesky(covariance).T


def with_gram(gram):
    """Rows whose matrix of sums of products is the given one."""
    return np.linalg.cholesky(gram).T


def t_quantile(level, df):
    return special.stdtrit(df, (100 + level) / 200)


def rejects(s, label, p_value):
    return s.option(label, "It rejects" if p_value < 0.05 else "does not")


def variance_split(s):
    chance, mean, sd = s.row("P(X"), s.row("Mean"), s.row("Standard")
    y, weights = (mean + np.outer(PLUS_MINUS, sd)).ravel(), np.tile(chance, 2)
    signal = np.tile(mean, 2)
    total, of_signal, of_noise = (np.cov(v, aweights=weights, ddof=0) for v in (y, signal, y - signal))
    return [of_signal, of_noise, 1 - of_noise / total]


def population_r_squared(s):
    laws = {
        "Normal": lambda: stats.norm.std(scale=s.at("mean 1 and standard deviation #")),
        "uniform": lambda: stats.uniform.std(0, s.at("(0, #)")),
        "exponential": lambda: stats.expon.std(scale=s.at("with mean #")),
        "Poisson": lambda: stats.poisson.std(s.at("with mean #")),
        "Binomial": lambda: stats.binom.std(s.at("with # trials"), 0.5),
    }
    sd = next(law() for name, law in laws.items() if name in s)
    x, error = cloud(0, np.diag([sd, s.at("mean 0 and standard deviation #")]) ** 2).T
    signal = s.at("Y = # @X")[1] * x
    return [signal.var(), np.corrcoef(x, signal + error)[0, 1] ** 2]


def errors_under_wrong_model(s):
    mean, (x, y) = function(s.between(r"\mu(x) = "), "x"), s.at("$x = #$ and $y = #$")
    return [y - mean(x), np.mean(mean(x) + PLUS_MINUS - s.at("Y = #X") * x)]


def sample_r_squared(s):
    y, fitted = s.row("$y$"), s.row("Fitted")
    theta, residuals = fit(line(fitted), y)
    assert np.allclose(theta, [0, 1]), "these are not least-squares fitted values"
    return [residuals @ residuals, np.corrcoef(y, fitted)[0, 1] ** 2]


def regression_error_facts(s):
    # A world in which the error is skewed, and its spread changes with X.
    x, z = np.repeat([0.5, 1.0, 3.0], 3), np.tile([-1.0, -1.0, 2.0], 3)
    mu, u = x**2 + 1, x * z
    y, cov, given = mu + u, lambda a, b: np.cov(a, b, ddof=0)[0, 1], lambda a: a.reshape(3, 3).mean(axis=1)
    claims = {
        "$U$ is independent of $X$": np.ptp(given(u**2)),
        r"$\Var U = E[\Var(Y \mid X)]$": u.var() - y.reshape(3, 3).var(axis=1).mean(),
        r"$\Cov(U, Y) = \Var U$": cov(u, y) - u.var(),
        r"$\Var \mu(X) \le \Var Y$": max(mu.var() - y.var(), 0),
        r"$\Var(U \mid X) = \Var U$": given(u**2) - u.var(),
        r"$\Cov(U, Y) = 0$": cov(u, y),
        "$E[U^3] = 0$": np.mean(u**3),
        r"$\Var(U \mid X) = 0$": given(u**2),
    }
    for name, g in {"X": x, "X^2": x**2, r"\sin X": np.sin(x), "|X|": abs(x), r"\mu(X)": mu}.items():
        claims[rf"$\Cov(U, {name}) = 0$"], claims[rf"$\Cov(U^2, {name}) = 0$"] = cov(u, g), cov(u**2, g)
        claims[rf"$E[U \cdot {name} \mid X] = 0$"] = given(u * g)
    return [s.option("", lambda text: np.allclose(claims[text.replace("operatorname{", "").replace("}", "")], 0))]


def slope_from_table(s):
    (theta,), _ = fit(s.row("$x$"), s.row("$y$"))
    return [theta, theta * s.at("at $x = #$")]


def curved_but_linear(s):
    z = function(s.between(r"Y = \theta\,", r" + \varepsilon"), "x")(s.row("$x$"))

    def is_linear(text):
        latex = text.strip("$").replace("e^x", "e^{x}").replace(r"\sin x", r"\log(x)").replace(r"\sin", r"\log")
        mean = function(latex, "theta_1", "theta_2", "x")
        return np.isclose(mean(1, 2, 1.7) + mean(3, 5, 1.7), mean(4, 7, 1.7))

    return [fit(z, s.row("$y$"))[0][0], s.option("b", is_linear)]


def weighted_slope(s):
    x, y, sd = s.row("x_i"), s.row("y_i"), s.row("sigma")
    return [argmax(lambda theta: -np.sum(((y - theta * x) / sd) ** 2), -20, 20)]


def other_moment(s):
    x, y, moment = s.row("$x$"), s.row("$y$"), function(s.between("gives $E[", "]"), "X", "varepsilon")
    return [optimize.brentq(lambda theta: moment(x, y - theta * x).mean(), -50, 50)]


def read_sum_of_squares(s):
    n, least = s.at("n = #"), min(s.plot.y)
    return [argmax(lambda v: -n / 2 * np.log(v) - least / (2 * v), 0.1, 100), np.polyfit(s.plot.x, s.plot.y, 2)[0]]


def missing_residual(s):
    x, known, theta = s.row("$x$"), s.row("Residual"), s.at(r"\hat\theta = #")
    last = optimize.brentq(lambda y: fit(x, np.append(theta * x[:3] + known, y))[0][0] - theta, -500, 500)
    return [last - theta * x[3], last]


def two_missing_residuals(s):
    X, known = line(s.row("$x$")), s.row("Residual")
    return list(np.linalg.solve(X[3:].T, -X[:3].T @ known)[::-1])


def read_residual_plot(s):
    x, u = np.array(s.plot.x), np.array(s.plot.y)
    assert np.allclose(line(x).T @ u, 0), "these are not least-squares residuals"
    left, right, sizes = u[:12].std(), u[-12:].std(), np.sort(abs(u))
    if fit(np.column_stack([line(x), x**2]), u)[1].var() < 0.4 * u.var():
        seen = "not a straight line"
    elif max(left / right, right / left) > 2.2:
        seen = "variance changes"
    else:
        seen = "One point" if sizes[-1] > 2.5 * sizes[-2] else "Nothing speaks"
    term = s.between(r"said of $\sum ").replace(r"\hat ", "hat_").replace(r"\bar ", "bar_")
    term, sums = function(term, "x_i", "y_i", "hat_y_i", "hat_u_i", "bar_y"), []
    for y in np.random.default_rng(0).normal(size=(20, len(x))):
        left = fit(line(x), y)[1]
        sums.append(term(x, y, y - left, left, y.mean()).sum())
    sign = "zero" if np.allclose(sums, 0) else "positive" if min(sums) > 0 else "either"
    return [s.option("a", seen), s.option("b", sign)]


def residual_and_error(s):
    theta, xx, xy, (x, y) = s.at(r"\theta = #"), s.at("x_i^2 = #"), s.at("y_i = #"), s.at("$x = #$ and $y = #$")
    other_x = np.sqrt(xx - x**2)
    xs, ys = np.array([x, other_x]), np.array([y, (xy - x * y) / other_x])
    return [fit(xs, ys)[1][0], xs @ (ys - theta * xs)]


def residual_sums(s):
    sx, sy, xx, xy, yy = (s.at(rf"\sum {term} = #") for term in ("x_i", "y_i", "x_i^2", "x_i y_i", "y_i^2"))
    ones, x, y = with_gram([[5, sx, sy], [sx, xx, xy], [sy, xy, yy + 1e-9]]).T
    (theta,), residuals = fit(x, y)
    return [theta, ones @ residuals, residuals @ residuals]


def spread_of(estimator, variances):
    """The variance of an estimator over every pattern of errors of one standard deviation either way."""
    return np.var([estimator(errors) for errors in cloud(0, np.diag(variances))])


def spread_of_slope(s):
    x = s.row("$x$")
    sd = np.sqrt(spread_of(lambda y: fit(x, y)[0][0], [s.at(r"\sigma^2 = #")] * 4))
    return [sd, sd * special.ndtri((1 + s.at(r"\le c) = #")) / 2)]


def slope_unequal_variances(s):
    x = s.row("$x$")
    variances = function(s.between(r"\sigma^2(x) = "), "x")(x)
    true, supposed = (spread_of(lambda y: fit(x, y)[0][0], v) for v in (variances, np.full(3, variances.mean())))
    return [true, s.option("b", "small" if supposed < true else "large")]


def slope_wrong_mean(s):
    x, mean, at = s.row("$x$"), function(s.between(r"\mu(x) = "), "x"), s.at("at $x = #$")
    many = np.repeat(x, int(s.at("enlarged to #")))
    return [fit(x, mean(x))[0][0], fit(many, mean(many))[0][0] * at - mean(at)]


def rival_estimator(s):
    x, variances = s.row("x_i"), [s.at(r"\sigma^2 = #")] * 3
    rivals = {
        r"\bar Y": lambda y: y.mean() / x.mean(),
        "Y_i/x_i": lambda y: np.mean(y / x),
        "Y_3": lambda y: (y[2] - y[0]) / (x[2] - x[0]),
    }
    rival = next(rival for name, rival in rivals.items() if name in s)
    assert np.isclose(rival(7 * x), 7), "the rival is biased"
    return [spread_of(rival, variances), spread_of(lambda y: fit(x, y)[0][0], variances) / spread_of(rival, variances)]


def runs_needed(s):
    x, sd, goal = np.array([s.at("runs at $x = #"), s.at("$m$ at $x = #")]), s.at(r"\sigma = #"), s.at("at most #")
    return [next(m for m in itertools.count(1) if sd / np.linalg.norm(np.tile(x, m)) <= goal)]


def best_line_from_moments(s):
    mx, my, xx, xy = (s.at(f"E[{term}] = #") for term in ("X", "Y", "X^2", "XY"))
    alpha, beta = np.linalg.solve([[1, mx], [mx, xx]], [my, xy])
    return [beta, alpha, argmax(lambda t: 2 * t * xy - t**2 * xx, -50, 50)]


def projection_of_curve(s):
    best = np.polyfit(s.row("$x$"), s.row("E[Y"), 1, w=np.sqrt(s.row("P(X")))
    return [best[0], np.polyval(best, s.at("Find $L(#)"))]


def regression_to_the_mean(s):
    sd, rho = s.row("Standard"), s.at("correlation is #")
    x, y = cloud(s.row("Mean"), np.outer(sd, sd) * [[1, rho], [rho, 1]]).T
    guess = np.polyval(np.polyfit(x, y, 1), s.at("$X = #"))
    return [guess, np.polyval(np.polyfit(y, x, 1), guess)]


def line_from_sums(s):
    sx, sy, xx, xy = (s.at(rf"\sum {term} = #") for term in ("x_i", "y_i", "x_i^2", "x_i y_i"))
    return list(np.linalg.solve([[s.at("n = #"), sx], [sx, xx]], [sy, xy])[::-1])


def noisy_predictor(s):
    x, d, error = cloud(0, np.diag([s.at("X = #"), s.at("D = #"), 1])).T
    y = s.at("Y = # @X")[1] * x + error
    return [np.cov(x + d, y, ddof=0)[0, 1], np.polyfit(x + d, y, 1)[0]]


def linear_combination(s):
    t = function(s.between("$T = "), "Y_1", "Y_2", "Y_3")(*cloud(*s.matrices()).T)
    return [t.mean(), t.var()]


def mapped_covariance(s):
    sigma, A, b = s.matrices()
    z = np.array([b + A @ y for y in cloud(0, sigma)]).T
    return [z[0].var(), z[1].var(), np.cov(z, ddof=0)[0, 1], np.corrcoef(z)[0, 1]]


def mean_of_quadratic_form(s):
    (mu, sigma), q = s.matrices(), function(s.between("$Q = "), "Y_1", "Y_2")
    return [q(*cloud(0, sigma).T).mean(), q(*cloud(mu, sigma).T).mean()]


def correlated_sample(s):
    n, rho = int(s.at("n = #")), s.at("correlation #")
    root = np.sqrt(n) * with_gram(s.at("variance #") * (rho + (1 - rho) * np.eye(n)))
    y = 5 + np.vstack([root, -root])
    return [y.mean(axis=1).var(), n * y.var(axis=1).mean()]


def valid_covariance(s):
    def is_valid(text):
        (m,) = matrices(text)
        return np.array_equal(m, m.T) and np.linalg.eigvalsh(m).min() >= 0

    return [s.option("", is_valid)]


def solve_normal_equations(s):
    gram, moment = s.matrices()
    rows = with_gram(np.block([[gram, moment[:, None]], [moment, s.at(r"y^\top y = #")]]))
    theta, residuals = fit(rows[:, :2], rows[:, 2])
    return [theta[1], theta[0], residuals @ residuals / (gram[0, 0] - 2)]


def coefficient_standard_errors(s):
    (inverse,), n = s.matrices(), s.at("n = #")
    assert np.isclose(np.linalg.inv(inverse)[0, 0], n)
    variance = s.at("{RSS} = #") / (n - len(inverse))
    return [variance, np.diff(cloud(0, variance * inverse)[:, 1:]).std()]


def count_columns(s):
    n, levels, variance = int(s.at("n = #")), int(s.at("with # levels")), s.at(r"\sigma^2 = #")
    a, b = np.random.default_rng(0).normal(size=(2, n))
    extra = [a**2] * ("square" in s) + [a * b] * ("product" in s)
    X = np.column_stack([np.ones(n), a, b, *extra, np.eye(levels)[np.arange(n) % levels]])
    leftover = np.eye(n) - X @ np.linalg.pinv(X)
    return [round(np.trace(leftover)), variance * np.sum(leftover**2) / n - variance]


def redundant_column(s):
    x, z = np.random.default_rng(0).uniform(1, 5, (2, 50))

    def is_singular(text):
        return np.linalg.matrix_rank(np.column_stack([line(x), z, function(text.strip("$"), "x", "z")(x, z)]), 1e-8) < 4

    return [
        s.option("a", is_singular),
        s.option("b", "both unique" if "instead" in s else "The fitted values are unique"),
    ]


def hat_matrix_algebra(s):
    n, (a, b) = int(s.at("n = #")), s.at("M = #I @H")
    X = np.random.default_rng(0).normal(size=(n, int(s.at("p = #"))))
    H = X @ np.linalg.pinv(X)
    squared = np.linalg.matrix_power(a * np.eye(n) + b * H, 2)
    return [round((squared - s.at("M^2 = #I") * np.eye(n))[0, 0] / H[0, 0]), round(np.trace(squared))]


def leverage_of_new_row(s):
    (inverse,), sd = s.matrices(), s.at(r"\sigma = #")
    fitted = cloud(0, sd**2 * inverse) @ [1, s.at("with $x = #")]
    return [fitted.var() / sd**2, fitted.std()]


def mean_or_new_outcome(s):
    h, sd = s.at("h = #"), s.at(r"\sigma = #")
    count = 0 if "the expected" in s else int(s.at("the next # ")) if "the average" in s else 1
    errors = cloud(0, sd**2 * np.diag([h, *[1] * count]))
    miss = errors[:, 0] - (errors[:, 1:].mean(axis=1) if count else 0)
    agrees = s.option("a", lambda text: np.isclose(function(text.strip("$"), "sigma", "h")(sd, h), miss.var()))
    return [agrees, special.ndtri(0.975) * miss.std()]


def price_of_columns(s):
    n, sd = int(s.at("n = #")), s.at(r"\sigma = #")
    X = line(np.random.default_rng(0).normal(size=(n, int(s.at("K = #") + s.at("adds #")))))
    H = X @ np.linalg.pinv(X)
    return [np.sum((sd * H) ** 2) / n, np.sum((sd * np.hstack([np.eye(n), -H])) ** 2) / n]


def standardised_residual(s):
    X = line(s.row("$x$"))
    variance = spread_of(lambda y: fit(X, y)[1][-1], [s.at(r"\sigma = #") ** 2] * 5)
    return [1 - fit(X, np.eye(5)[-1])[1][-1], s.at(r"\hat u = #") / np.sqrt(variance)]


def logistic_prediction(s):
    eta, goal = function(s.between(r"\pi(x) = "), "x"), s.at("fitted probability #?")
    return [special.expit(eta(s.at("at $x = #"))), optimize.brentq(lambda x: special.expit(eta(x)) - goal, 0, 99)]


def odds_ratio_from_printout(s):
    rise, before = float(s.between("\nx ", "\n").split()[0]) * s.at("rises by #"), s.at("probability is #")
    after = special.expit(special.logit(before) + rise)
    return [after / (1 - after) / (before / (1 - before)), after]


def probit_prediction(s):
    eta = function(s.between(r"\eta = "), "x")(s.at("at $x = #"))
    (tabled,) = s.row("Phi")[np.isclose(s.row("$z$"), abs(eta))]
    chance = tabled if eta > 0 else 1 - tabled
    return [chance, np.cov([0, 1], aweights=[1 - chance, chance], ddof=0)]


def bernoulli_log_likelihood(s):
    chance = special.expit(s.at(r"\theta_0 = #") + s.at(r"\theta_1 = #") * s.row("$x$"))
    return [np.log(np.prod(np.where(s.row("$y$") == 1, chance, 1 - chance)))]


def two_group_logistic(s):
    yes, no, X = s.row("y = 1"), s.row("y = 0"), line([0, 1])
    return list(optimize.fsolve(lambda theta: X.T @ (yes - (yes + no) * special.expit(X @ theta)), [0, 0]))


def read_logistic_curve(s):
    heights = np.interp(range(11), s.plot.x, s.plot.y)
    assert np.isclose(heights, 0.5).any() and np.isclose(heights, s.at("0.5 and #")).any()
    return list(np.polyfit(s.plot.x, special.logit(s.plot.y), 1))


def newton_step_by_hand(s):
    f, start = function(s.between(r"\ell(\theta) = "), "theta"), s.at(r"starts at $\theta = #")
    return [slope(f, start), start - slope(f, start) / bend(f, start)]


def weight_and_working_response(s):
    x, y = s.at("$x = #$ and $y = #$")
    eta = function(s.between(r"\eta = "), "x")(x)

    def f(t):
        return special.log_expit(t if y else -t)

    return [special.expit(eta), -bend(f, eta), eta - slope(f, eta) / bend(f, eta)]


def logistic_step_from_table(s):
    x, y, chance, theta = s.row("$x$"), s.row("$y$"), s.row("pi"), s.at(r"$\theta = #")
    assert np.allclose(chance, special.expit(theta * x), atol=0.005)

    def f(step):
        return special.log_expit((2 * y - 1) * (special.logit(chance) + step * x)).sum()

    return [slope(f, 0), -bend(f, 0), theta - slope(f, 0) / bend(f, 0)]


def logistic_standard_error(s):
    se = np.sqrt(np.linalg.inv(s.matrices()[0])[1, 1])
    return [se, np.exp(s.at(r"\hat\theta_1 = #")) * np.exp(se) ** special.ndtri(0.975)]


def spot_separation(s):
    x = s.row("$x$")

    def side(text):
        y = np.array(text.split(","), int)
        return "+" if x[y == 0].max() < x[y == 1].min() else "-" if x[y == 1].max() < x[y == 0].min() else ""

    letter = s.option("a", side)
    return [letter, s.option("b", rf"{side(s.options('a')[letter])}\infty$ and $\ell \to 0")]


def delta_new_function(s):
    g, at, se = function(s.between(r"g(\theta) = "), "theta"), s.at(r"\hat\theta = #"), s.at("standard error #")
    return [slope(g, at), np.std(g(at + 1e-4 * se * PLUS_MINUS)) / 1e-4]


def delta_proportion(s):
    n, count = s.at("Of #"), s.at(", # ")
    g, back = (special.logit, special.expit) if "logit" in s else (np.log, np.exp)

    def f(t):
        return count * np.log(back(t)) + (n - count) * np.log(1 - back(t))

    se = (-bend(f, g(count / n))) ** -0.5
    return [se, back(g(count / n) + special.ndtri(0.975) * se)]


def delta_two_estimates(s):
    g, at = function(s.between("$g = "), "theta_1", "theta_2"), np.array([s.at("_1 = #"), s.at("_2 = #")])
    return [g(*cloud(at, 1e-8 * s.matrices()[0]).T).std() / 1e-4]


def delta_flat_tangent(s):
    g, theta, n = function(s.between("g(t) = "), "t"), s.at(r"$\theta = #"), 1e8
    change = g(theta + np.sqrt(s.at("N(0, #)") / n) * PLUS_MINUS) - g(theta)
    if n * change.var() > 1e-3:
        return [s.option("a", r"\sqrt n"), n * change.var()]
    return [s.option("a", r"\chi"), n * change.mean()]


def interval_for_probability(s):
    x = s.at("at $x = #")
    eta = cloud(np.array(s.at(r"\hat\eta = # @x")), s.matrices()[0]) @ [1, x]
    return [eta.std(), special.expit(eta.mean() - special.ndtri(0.975) * eta.std())]


def curve(s):
    """The mean as a function of θ and x, and σ."""
    return function(s.between(r"\mu(x \mid \theta) = "), "theta", "x"), s.at(r"\sigma = #")


def curve_log_likelihood(s, x, y):
    mean, sd = curve(s)
    return lambda theta: -np.sum((y - mean(theta, x)) ** 2) / (2 * sd**2)


def curve_information_at(s, x, theta):
    """The curvature of the log-likelihood for outcomes at their means, which is the expected information."""
    return -bend(curve_log_likelihood(s, x, curve(s)[0](theta, x)), theta)


def curve_information(s):
    copies, *x = s.at("are # outcomes at $x = #$ and as many at $x = #")
    information = curve_information_at(s, np.repeat(x, int(copies)), s.at(r"\hat\theta = #"))
    return [information, information**-0.5]


def curve_score(s):
    f, theta = curve_log_likelihood(s, s.row("$x$"), s.row("$y$")), s.at(r"at $\theta = #")
    return [slope(f, theta), s.option("b", "increase" if f(theta + 1e-6) > f(theta) else "decrease")]


def curve_prediction(s):
    (mean, sd), x, theta = curve(s), s.at("at $x = #"), s.at(r"\hat\theta = #")
    error, noise = cloud(0, np.diag([1 / s.at("I = #"), sd**2])).T
    miss = (mean(theta + 1e-5 * error, x) - mean(theta, x)) / 1e-5
    return [miss.std(), special.ndtri(0.975) * np.std(noise - miss)]


def most_informative_point(s):
    theta, grid = s.at(r"Take $\theta = #"), np.arange(0, 30, 0.001)
    best = grid[np.argmax(abs(slope(lambda t: curve(s)[0](t, grid), theta)))]
    return [best, curve_information_at(s, best, theta)]


def read_log_likelihood(s):
    a, b, _ = np.polyfit(s.plot.x, s.plot.y, 2)
    return [-2 * a, -b / (2 * a) + special.ndtri(0.975) / np.sqrt(-2 * a)]


def exponential_log_likelihood(x, y):
    return lambda theta: np.sum(-np.log(np.exp(theta * x)) - y / np.exp(theta * x))


def exponential_score_by_hand(s):
    x, theta = s.row("$x$"), s.at(r"at $\theta = #")
    score = slope(exponential_log_likelihood(x, s.row("$y$")), theta)
    return [score, theta - score / bend(exponential_log_likelihood(x, np.exp(theta * x)), theta)]


def exponential_interval(s):
    n, theta = int(s.at("n = #")), s.at(r"\hat\theta = #")
    x = s.at(r"\bar x = #") + np.sqrt(s.at(")^2 = #") / n) * np.tile(PLUS_MINUS, n // 2)
    se = (-bend(exponential_log_likelihood(x, np.exp(theta * x)), theta)) ** -0.5
    return [se, np.exp(theta) / np.exp(se) ** special.ndtri(0.975)]


def exponential_two_levels(s):
    theta = argmax(exponential_log_likelihood(s.row("$x$"), s.row("$y$")), -6, 6)
    return [theta, stats.expon.sf(s.at("Y > #"), scale=np.exp(theta))]


def unfamiliar_model(s):
    x, y = s.row("$x$"), s.row("$y$")
    densities = {
        "Poisson": lambda m: y * np.log(m) - m,
        "exponential with mean": lambda m: -np.log(m) - y / m,
        "exponential with rate": lambda m: np.log(m) - y * m,
        "Normal": lambda m: -np.log(m) / 2 - y**2 / (2 * m),
    }
    density = next(density for name, density in densities.items() if name in s)
    theta = argmax(lambda t: density(t * x).sum(), 1e-3, 100)
    # In these families the observed information at the maximum equals the expected.
    return [theta, (-bend(lambda t: density(t * x).sum(), theta, 1e-3 * theta)) ** -0.5]


def t_interval_by_hand(s):
    y = s.row("$y$")
    return [y.std(ddof=1), t_quantile(s.at("exact #%"), len(y) - 1) * y.std() / np.sqrt(len(y) - 1)]


def t_or_z(s):
    n, level = s.at("n = #"), s.at("exact #%")
    df, sd = (1e9, s.at("known to be #")) if "known to be" in s else (n - 1, s.at(r"\hat\sigma = #"))
    q, law = t_quantile(level, df), stats.t(df)
    # The variance of the centre minus the target, in units of the variance of the centre.
    spread = 1 + n * ("further" in s) + ("another sample" in s)
    chance = law.cdf(q) if "will have its" in s else 2 * law.cdf(q / np.sqrt(spread)) - 1
    excess = round(100 * chance - level, 3)
    return [q * sd / np.sqrt(n), s.option("b", "More" if excess > 0 else "Less" if excess < 0 else "Exactly")]


def paired_interval(s):
    test = stats.ttest_rel(s.row("After"), s.row("Before"))
    low, high = test.confidence_interval()
    se = np.mean(s.row("After") - s.row("Before")) / test.statistic
    return [se, low if "lower" in s else high, s.option("c", "Yes" if test.pvalue > 0.05 else "No")]


def slope_t_interval(s):
    n, squares = int(s.at("n = #")), s.at("^2 = #")
    x = np.arange(n) - (n - 1) / 2
    X = x[:, None] if "origin" in s else line(x)
    X[:, -1] *= np.sqrt(squares / (x @ x))
    df = n - np.linalg.matrix_rank(X)
    se = np.sqrt(s.at("{RSS} = #") / df * np.linalg.inv(X.T @ X)[-1, -1])
    return [se, t_quantile(95, df) * se]


def variance_interval(s):
    df, variance = s.at("n = #") - 1, s.at(r"\sigma^2 = #")
    sd = optimize.brentq(lambda sd: special.chdtr(df, df * variance / sd**2) - 0.025, 0.1, 100)
    return [sd**2, sd]


def complete_the_printout(s):
    estimate, _, printed = s.between("\nx ", "\n").split()
    t = float(printed) * (1 - s.at("slope is #") / float(estimate))
    return [float(estimate) / float(printed), t, rejects(s, "c", 2 * special.stdtr(s.at("freedom: #"), -abs(t)))]


def f_from_two_fits(s):
    (small, large), rss, n = s.row("Columns"), s.row("RSS"), s.at("n = #")
    f = (rss[0] / rss[1] - 1) * (n - large) / (large - small)
    return [f, rejects(s, "b", special.fdtrc(large - small, n - large, f))]


def deviance_test(s):
    fall, df = np.subtract(s.at("Null deviance: # on #"), s.at("Residual deviance: # on #"))
    return [fall, special.chdtri(df, 0.05), rejects(s, "c", special.chdtrc(df, fall))]


def adjusted_r_squared_by_hand(s):
    (sd, df), tss = s.at("error: # on #"), s.at("^2 = #")
    return [(tss - df * sd**2) / tss, 1 - sd**2 / (tss / (df + s.at("K = #")))]


# A derivation's solver is also given the worked chain's last line. It returns its own value and that line's.


def derive_moment_equation(s, end):
    x = np.repeat([0.5, 1.0, 3.0], 2)
    y = function(s.between("$Y = "), "theta", "X", "varepsilon")(0.7, x, x * np.tile(PLUS_MINUS, 3))
    line_in_x = end.replace("E[", "(").replace("]", ")")
    return function(s.between("Derive $E[", "]"), "X", "Y")(x, y).mean(), function(line_in_x, "theta", "X")(
        0.7, x
    ).mean()


def derive_estimator_variance(s, end):
    x = np.array([0.5, 1.0, 3.0])
    above, below = (function(half, "x_i", "Y_i") for half in s.between(r"$T = \sum").split(r"\big/ \sum"))
    variances = function(s.between("and variance $"), "x_i")(x)
    return spread_of(lambda y: above(x, y).sum() / below(x, y).sum(), variances), function(end, "x_i")(x)


def derive_blend_covariance(s, end):
    X, (a, b) = line([1, 2, 4, 7]), s.at("matrix of $#Y @HY")
    blends = [a * y + b * (y - fit(X, y)[1]) for y in cloud(3, s.at("matrix $#I") * np.eye(4))]
    return np.cov(blends, rowvar=False, ddof=0), function(end, "I", "H")(np.eye(4), X @ np.linalg.pinv(X))


def derive_information(s, end):
    x, c = np.array([-0.5, 1.0, 2.0]), s.at("mean $#e" if "Poisson" in s else "shape #")
    y, score = c * np.exp(0.3 * x), function(s.between(r"$S = \sum"), "x_i", "Y_i", "theta")

    def f(theta, y=y):
        scale = np.exp(theta * x)
        return np.sum(y * np.log(c * scale) - c * scale if "Poisson" in s else stats.gamma.logpdf(y, c, scale=scale))

    assert np.isclose(score(x, y + 1, 0.3).sum(), slope(lambda theta: f(theta, y + 1), 0.3))
    return round(-bend(f, 0.3, 1e-3) / function(end, "x_i", "theta")(x, 0.3), 4), 1
