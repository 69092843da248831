"""Marking scheme for lesson 13."""

from types import SimpleNamespace

import numpy as np
from scipy import optimize, special, stats

from reglab import data
from reglab.authoring import (
    Defined,
    Derivation,
    Fixed,
    Formula,
    Function,
    Mistake,
    Number,
    Proof,
    Random,
    Simulation,
    Step,
    Written,
    Wrong,
    draws_follow,
    share_of,
)

RATE_FOR_MEAN = r"That is the result when $e^{\theta x}$ is the rate. In this model it is the mean."
ONE_SIDED = "Your multiplier leaves all of the chance of missing in each tail. The two tails must share it."
CENTRED = "Your information measures the spread of $x$ about its average. That belongs to a model with an intercept."
EXTRA_ROOT_N = r"Your margin is too small by a factor of $\sqrt{n}$. The information has already counted everyone."
OBSERVED = r"You used the observed curvature $-\ell''(\hat\theta)$. Here we ask for its expectation."
DISPERSION = "Your standard error estimates the spread from the data, as a Gamma fit does. Our model fixes it."


def multiplier(level):
    return special.ndtri((1 + level) / 2)


def study_design(rng, case):
    x = np.array([[-1, 1, 2], [-2.5, -0.5, 1.5, 3]][case])
    return dict(theta=round((-1) ** case * rng.uniform(0.7, 0.9), 2), x=x, reps=2000)


def lifetimes_law(theta, x, reps):
    """Each lifetime over its mean is Exponential, and if two such ratios are independent their gap is Laplace."""
    ratios = np.diag(np.exp(-theta * x))

    def quantiles(share):
        laplace = np.log(np.minimum(2 * share, 1) / np.minimum(2 - 2 * share, 1))
        return np.hstack([-np.log1p(-share)] * len(x) + [laplace] * (len(x) - 1))

    return draws_follow(reps, SimpleNamespace(ppf=quantiles), np.hstack([ratios, np.diff(ratios)]))


def standard(x, reps, rng):
    return rng.standard_exponential((reps, len(x)))


draw_lifetimes = Simulation(
    inputs=study_design,
    cases=2,
    reference=lifetimes_law,
    mistakes=[
        Mistake(
            "rate_for_scale",
            "The patients who should live longest are dying first: each mean is the reciprocal of the model's. Does "
            "your draw want a rate or a mean, and which does it get?",
            lambda theta, x, reps, rng: standard(x, reps, rng) / np.exp(theta * x),
        ),
        Mistake(
            "mean_used_as_a_shift",
            "Nobody dies before their own mean, which shifts your law where it should stretch it. Adding the mean "
            "does that, and so does the first argument of SciPy's `expon`.",
            lambda theta, x, reps, rng: standard(x, reps, rng) + np.exp(theta * x),
        ),
        Mistake(
            "normal_lifetimes",
            "Your lifetimes are Normal, and some are negative. The right mean and spread do not make the right law.",
            lambda theta, x, reps, rng: np.exp(theta * x) * rng.normal(1, 1, (reps, len(x))),
        ),
        Mistake(
            "one_draw_for_each_study",
            "A whole row is lucky or unlucky together. Patients are independent.",
            lambda theta, x, reps, rng: rng.standard_exponential((reps, 1)) * np.exp(theta * x),
        ),
        Mistake(
            "patients_in_rows",
            "Your array has a row for each patient. Each row should be one whole study.",
            lambda theta, x, reps, rng: (standard(x, reps, rng) * np.exp(theta * x)).T,
        ),
        Mistake(
            "predictor_ignored",
            "All your patients have a mean of about 1. Each one's mean should depend on their own $x$.",
            lambda theta, x, reps, rng: standard(x, reps, rng),
        ),
        Mistake(
            "power_of_ten",
            r"Your means are about $10^{\theta x}$. The ten belongs to the count, and the model has another base.",
            lambda theta, x, reps, rng: standard(x, reps, rng) * 10 ** (theta * x),
        ),
    ],
    alternatives=[
        lambda theta, x, reps, rng: -np.exp(theta * x) * np.log(rng.random((reps, len(x)))),
        lambda theta, x, reps, rng: np.column_stack([rng.gamma(1, np.exp(theta * a), reps) for a in x]),
        lambda theta, x, reps, rng: stats.expon.rvs(scale=np.exp(theta * x), size=(reps, len(x)), random_state=rng),
    ],
    why="The predictor stretches the whole law of a lifetime, where in a Normal model it only shifted it.",
    hints=[
        "Work out the array of means first. `help(np.random.Generator.exponential)` says what the draw expects.",
        "With `size=(reps, len(x))`, an array of `len(x)` parameters is used afresh for every row.",
    ],
    points=1,
)


def log_density(theta, x, y):
    mean = np.exp(theta * x)
    return -np.log(mean) - y / mean


def by_differences(f, theta, h=1e-4):
    below, at, above = f(theta - h), f(theta), f(theta + h)
    return at, (above - below) / (2 * h), (above - 2 * at + below) / h**2


def patient_derivatives(theta, x, y):
    return by_differences(lambda t: log_density(t, x, y), theta)


def ratio(theta, x, y):
    return y / np.exp(theta * x)


def by_sympy(theta, x, y):
    import sympy as sp

    height = sp.log(sp.exp(-y / sp.exp(theta * x)) / sp.exp(theta * x))
    return height, height.diff(theta), height.diff(theta, 2)


lifetime_derivatives = Formula(
    symbols=dict(theta=(-0.9, 0.9), x=(1.2, 2.5), y=(0.3, 3.0)),
    parts=["log density", "first derivative", "second derivative"],
    reference=patient_derivatives,
    atol=1e-6,
    mistakes=[
        Mistake(
            "rate_for_mean",
            RATE_FOR_MEAN,
            lambda theta, x, y: patient_derivatives(theta, -x, y),
        ),
        Mistake(
            "dropped_the_front_factor",
            r"The factor $1/m$ in front of the exponential has gone. Here $m$ depends on $\theta$.",
            lambda theta, x, y: by_differences(lambda t: -ratio(t, x, y), theta),
        ),
        Mistake(
            "chain_rule_omitted",
            r"You differentiated with respect to $\theta x$. The chain rule has something to add each time.",
            lambda theta, x, y: patient_derivatives(theta * x, 1, y),
        ),
        Mistake(
            "exponent_sign_lost",
            "Your exponential term has the wrong sign in both derivatives.",
            lambda theta, x, y: (log_density(theta, x, y), -x - x * ratio(theta, x, y), x**2 * ratio(theta, x, y)),
        ),
        Mistake(
            "second_derivative_sign",
            "Count the minus signs in your second derivative: the exponent supplies one each time.",
            lambda theta, x, y: np.multiply(patient_derivatives(theta, x, y), [1, 1, -1]),
        ),
        Mistake(
            "density_not_logged",
            "Those are the density itself and its derivatives. Take the logarithm first.",
            lambda theta, x, y: by_differences(lambda t: np.exp(log_density(t, x, y)), theta),
        ),
        Mistake(
            "front_factor_upside_down",
            "Your term without $y$ has the wrong sign. The density is divided by the mean: what does that do to its "
            "logarithm?",
            lambda theta, x, y: by_differences(lambda t: t * x - ratio(t, x, y), theta),
        ),
        Mistake(
            "multiplied_by_the_mean",
            "Your log density has the lifetime times its mean. Look again at the exponent of the Exponential density.",
            lambda theta, x, y: by_differences(lambda t: -t * x - ratio(-t, x, y), theta),
        ),
        Mistake(
            "differentiated_in_x",
            r"Those are the derivatives in $x$. Here $x$ is fixed, and it is $\theta$ that moves.",
            lambda theta, x, y: patient_derivatives(x, theta, y),
        ),
        Mistake(
            "second_chain_rule_omitted",
            "Your second derivative is short of a factor. The chain rule applies each time that you differentiate.",
            lambda theta, x, y: np.divide(patient_derivatives(theta, x, y), [1, 1, x]),
        ),
    ],
    alternatives=[
        by_sympy,
        lambda theta, x, y: (log_density(theta, x, y), x * ratio(theta, x, y) - x, -x * x * ratio(theta, x, y)),
    ],
    why="The estimate, its uniqueness and its standard error will all come out of these three lines.",
    hints=[
        "Put the model's mean in place of $m$ in the Exponential density, in both places, and take the logarithm.",
        r"Dividing by $e^{a}$ is multiplying by $e^{-a}$. Treat $x$ and $y$ as constants when you differentiate.",
    ],
    points=3,
)


def study(rng, case):
    """Off-centre x, so that no term can be lost unnoticed; mild y, so that undamped searches from zero converge."""
    if case == 0:
        return dict(x=np.array([-1, 1, 2]), y=np.array([0.3, 1.5, 2.5]) + rng.integers(0, 6, 3) / 10)
    scale = [1, 1, 3, 0.5, -1, 2][case]
    x = scale * rng.uniform(-0.6, 2, 3 + 4 * case)
    theta = (-1) ** case * rng.uniform(0.3, 0.6) / scale
    return dict(x=x, y=np.exp(theta * x) * rng.uniform(0.4, 1.6, len(x)))


def guess_and_study(rng, case):
    sample = study(rng, case)
    if case == 5:
        # Enough patients for a product of densities to underflow.
        sample = dict(x=rng.integers(-1, 4, 1000), y=rng.integers(1, 9, 1000))
    return dict(theta=round((-1) ** case * rng.uniform(0.2, 0.7), 2), **sample)


def log_likelihood(theta, x, y):
    return log_density(theta, x, y).sum()


expo_log_likelihood = Function(
    inputs=guess_and_study,
    up_to_constant_in=["theta"],
    reference=log_likelihood,
    mistakes=[
        Mistake(
            "negative_log_likelihood",
            r"That is $-\ell$. Optimisers like to minimise it, but $\ell$ itself should be highest at the best fit.",
            lambda theta, x, y: -log_likelihood(theta, x, y),
        ),
        Mistake(
            "dropped_the_linear_term",
            r"You dropped a term that holds no $y$. It does hold $\theta$, and vanishes only when $x$ is centred.",
            lambda theta, x, y: -ratio(theta, x, y).sum(),
        ),
        Mistake("rate_for_mean", RATE_FOR_MEAN, lambda theta, x, y: log_likelihood(-theta, x, y)),
        Mistake(
            "multiplied_by_the_mean",
            "You multiplied each lifetime by its mean. Look again at the exponent of the Exponential density.",
            lambda theta, x, y: -np.sum(theta * x + y * np.exp(theta * x)),
        ),
        Mistake(
            "mean_for_sum",
            "You averaged over the patients. That keeps the summit in place, but makes it too flat.",
            lambda theta, x, y: log_density(theta, x, y).mean(),
        ),
        Mistake(
            "log_of_a_product",
            "A product of many densities underflows to zero. Take logarithms first, then add.",
            lambda theta, x, y: np.log(np.exp(log_density(theta, x, y)).prod()),
        ),
        Mistake(
            "linear_term_sign",
            "Your term without $y$ has the wrong sign. The density is divided by the mean: what does that do to its "
            "logarithm?",
            lambda theta, x, y: np.sum(theta * x - ratio(theta, x, y)),
        ),
        Mistake(
            "linear_term_n_times",
            "Your term without $y$ is $n$ times too large. A sum over the patients has already counted them.",
            lambda theta, x, y: -np.sum(len(x) * theta * x + ratio(theta, x, y)),
        ),
        Mistake(
            "ratio_of_sums",
            "That compares the total lifetime with the total of the means. Each patient has a ratio of their own.",
            lambda theta, x, y: -theta * x.sum() - y.sum() / np.exp(theta * x).sum(),
        ),
        Mistake(
            "front_factor_not_logged",
            "Your term without $y$ adds up the means themselves. The logarithm applies to the front of the density "
            "too.",
            lambda theta, x, y: -np.sum(np.exp(theta * x) + ratio(theta, x, y)),
        ),
        Mistake(
            "ratio_term_sign",
            "Your term with $y$ has the wrong sign. An Exponential density falls as the lifetime grows.",
            lambda theta, x, y: np.sum(ratio(theta, x, y) - theta * x),
        ),
    ],
    alternatives=[
        lambda theta, x, y: stats.expon.logpdf(y, scale=np.exp(theta * x)).sum(),
        lambda theta, x, y: np.sum(np.log(ratio(theta, x, y)) - ratio(theta, x, y) + 1),
    ],
    why="This is no sum of squares: a lifetime is judged by its ratio to its mean, not by its distance from it.",
    hints=["Use `np.exp` in your one-patient formula. On arrays it gives every patient's term at once."],
    points=1,
)


def score(theta, x, y):
    """A complex step, which loses no digits to subtraction."""
    return log_likelihood(theta + 1e-20j, x, y).imag / 1e-20


expo_score = Function(
    inputs=guess_and_study,
    reference=score,
    mistakes=[
        Mistake(
            "score_sign",
            r"That is the slope of $-\ell$. A patient with $x > 0$ who outlives the mean should pull $\theta$ up.",
            lambda theta, x, y: -score(theta, x, y),
        ),
        Mistake(
            "dropped_the_linear_term",
            r"One term of $\ell$ has left no trace in your score. With every $x$ positive, could yours ever be zero?",
            lambda theta, x, y: x @ ratio(theta, x, y),
        ),
        Mistake(
            "chain_rule_omitted",
            r"Differentiating $e^{-\theta x}$ in $\theta$ brings down more than a minus sign.",
            lambda theta, x, y: np.sum(ratio(theta, x, y) - x),
        ),
        Mistake(
            "exponent_sign_lost",
            "Each patient's two terms pull the same way in your score. The exponent supplies a minus sign too.",
            lambda theta, x, y: -x @ (1 + ratio(theta, x, y)),
        ),
        Mistake(
            "linear_term_without_x",
            r"Check your brackets. A patient with $x = 0$ should add nothing to the score, and in yours takes 1 away.",
            lambda theta, x, y: np.sum(x * ratio(theta, x, y) - 1),
        ),
        Mistake("rate_for_mean", RATE_FOR_MEAN, lambda theta, x, y: score(theta, -x, y)),
        Mistake(
            "plain_residuals",
            "You weighted the plain residuals by $x$, as in logistic regression. Here their size depends on the mean.",
            lambda theta, x, y: x @ (y - np.exp(theta * x)),
        ),
        Mistake(
            "mean_for_sum",
            "You averaged over the patients. The score of the sample is the derivative of a sum.",
            lambda theta, x, y: score(theta, x, y) / len(x),
        ),
        Mistake(
            "linear_term_sign",
            "Your term without $y$ has the wrong sign. If everyone lives exactly as long as expected, what should the "
            "score be?",
            lambda theta, x, y: x @ (ratio(theta, x, y) + 1),
        ),
        Mistake(
            "multiplied_by_the_mean",
            "Your score has each lifetime times its mean. A lifetime is judged by how it compares with its mean.",
            lambda theta, x, y: x @ (ratio(-theta, x, y) - 1),
        ),
        Mistake(
            "residuals_not_weighted",
            r"Your score counts every patient equally. Can one with $x = 0$ say anything about $\theta$?",
            lambda theta, x, y: np.sum(ratio(theta, x, y) - 1),
        ),
        Mistake(
            "theta_brought_down",
            r"Your exponential term is multiplied by $\theta$. What comes down from $\theta x$ when it is $\theta$ "
            "that moves?",
            lambda theta, x, y: np.sum(theta * ratio(theta, x, y) - x),
        ),
    ],
    alternatives=[
        lambda theta, x, y: sum(a * (b - np.exp(theta * a)) / np.exp(theta * a) for a, b in zip(x, y, strict=True)),
        lambda theta, x, y: by_differences(lambda t: log_likelihood(t, x, y), theta, h=1e-5)[1],
    ],
    why="This is a normal equation again, with each residual measured as a share of its own mean.",
    hints=["The derivative of a sum is the sum of the derivatives, and you have already found one of them."],
    points=1,
)

one_summit_proof = Proof(
    steps={
        "f": Step(),
        "b": Step(after="f", too_soon="It needs to know the sign of the score's own derivative."),
        "d": Step(),
        "h": Step(after="d", too_soon="It deals with the remaining terms. What about the others?"),
        "a": Step(after="h", too_soon=r"It needs to know what the whole of $\ell$ does far out on each side."),
        "e": Step(after="ab", too_soon="It needs both that a maximiser exists and that there are not two flat points."),
        "c": Wrong(
            "concavity_taken_for_existence",
            r"$-e^{-\theta}$ is strictly concave and rises for ever, as a logistic likelihood does under separation.",
        ),
        "g": Wrong(
            "mean_zero_taken_for_zero",
            r"The score at the true $\theta$ is zero on average. In any one sample it is almost never zero.",
        ),
    },
    why="Uniqueness came from the curvature and existence from the tails. They are separate questions.",
    hints=["There are two strands, one for at most one maximiser and one for at least one. The last step ties them."],
)


def two_routes(theta, x, m, v):
    """Both derivatives are linear in y, so only its mean and standard deviation matter."""

    def routes(m, v):
        _, slope, bend = patient_derivatives(theta, x, m)
        return (patient_derivatives(theta, x, m + v**0.5)[1] - slope) ** 2, -bend

    return *routes(m, v), routes(np.exp(theta * x), np.exp(2 * theta * x))[0]


information_two_ways = Formula(
    symbols=dict(theta=(0.2, 0.8), x=(1.2, 2.5), m=(0.5, 3.0), v=(0.5, 3.0)),
    parts=["variance of the score", "expected curvature", "information"],
    reference=two_routes,
    mistakes=[
        Mistake(
            "constant_not_squared",
            "The factor that multiplies $Y$ has come out of the variance unchanged. What should happen to it?",
            lambda theta, x, m, v: (x * ratio(theta, x, v), *two_routes(theta, x, m, v)[1:]),
        ),
        Mistake(
            "exponential_not_squared",
            "In the variance you squared $x$, but not the rest of the factor that multiplies $Y$.",
            lambda theta, x, m, v: (x**2 * ratio(theta, x, v), *two_routes(theta, x, m, v)[1:]),
        ),
        Mistake(
            "curvature_sign",
            r"Your second formula is $E[\ell'']$. The curvature of a summit is counted as positive.",
            lambda theta, x, m, v: np.multiply(two_routes(theta, x, m, v), [1, -1, 1]),
        ),
        Mistake(
            "variance_taken_as_the_mean",
            "Your two routes would disagree. It is the standard deviation of an Exponential that equals its mean.",
            lambda theta, x, m, v: (*two_routes(theta, x, m, v)[:2], two_routes(theta, x, m, np.exp(theta * x))[0]),
        ),
        Mistake(
            "x_not_squared",
            "In the variance, the exponential is squared but $x$ is not. The whole multiplier of $Y$ comes out "
            "together.",
            lambda theta, x, m, v: np.divide(two_routes(theta, x, m, v), [x, 1, 1]),
        ),
        Mistake(
            "variance_squared",
            "Your first formula holds $v^2$. `v` is already the variance of $Y$.",
            lambda theta, x, m, v: two_routes(theta, x, m, v**2),
        ),
        Mistake(
            "curvature_short_of_x",
            "Your expected curvature is short of a factor. The chain rule applies each time that you differentiate.",
            lambda theta, x, m, v: np.divide(two_routes(theta, x, m, v), [1, x, 1]),
        ),
    ],
    alternatives=[
        lambda theta, x, m, v: (v * (x / np.exp(theta * x)) ** 2, x * x * ratio(theta, x, m), x * x),
        lambda theta, x, m, v: [v * by_sympy(theta, x, m)[1].diff(m) ** 2, -by_sympy(theta, x, m)[2], x**2],
    ],
    why="The two routes meet because an Exponential's variance is the square of its mean.",
    hints=[
        "Each derivative has the form $aY + b$, with $a$ and $b$ constants. What are the mean and variance of that?",
        "For the third formula, put the model's mean into the second. Then see whether the first agrees.",
    ],
    points=3,
)


def estimate(x, y):
    return optimize.brentq(score, -10, 10, args=(x, y))


def fisher_error(theta, x, y):
    return 1 / np.linalg.norm(x)


def observed_error(theta, x, y):
    return (x**2 @ ratio(theta, x, y)) ** -0.5


def gamma_error(theta, x, y, columns=1):
    return fisher_error(theta, x, y) * np.sqrt(np.sum((ratio(theta, x, y) - 1) ** 2) / (len(x) - columns))


def wald(fit=estimate, error=fisher_error, z=multiplier):
    """The interval, with any one of its ingredients replaced."""

    def interval(x, y, level):
        theta = fit(x, y)
        return theta + np.array([-1, 1]) * z(level) * error(theta, x, y)

    return interval


def climb(x, y, error):
    """Fisher scoring or Newton's method, according to the information behind `error`."""
    theta = 0.0
    for _ in range(30):
        theta += score(theta, x, y) * error(theta, x, y) ** 2
    return theta


expo_interval = Function(
    inputs=lambda rng, case: dict(**study(rng, case), level=[0.95, 0.9, 0.99, 0.8, 0.95, 0.5][case]),
    reference=wald(),
    rtol=1e-3,
    mistakes=[
        Mistake("observed_information", OBSERVED, wald(error=observed_error)),
        Mistake("estimated_dispersion", DISPERSION, wald(error=gamma_error)),
        Mistake("centred_information", CENTRED, wald(error=lambda t, x, y: fisher_error(t, x - x.mean(), y))),
        Mistake("extra_root_n", EXTRA_ROOT_N, wald(error=lambda t, x, y: (len(x) * x @ x) ** -0.5)),
        Mistake(
            "information_per_patient",
            "You used the average information in a patient. The whole sample holds more than that.",
            wald(error=lambda t, x, y: np.mean(x**2) ** -0.5),
        ),
        Mistake(
            "variance_for_standard_error",
            "Your margin is a multiple of the variance. It should be in the same units as the estimate.",
            wald(error=lambda t, x, y: 1 / (x @ x)),
        ),
        Mistake(
            "root_of_the_information",
            "Your interval grows with the information. More information should make it narrower.",
            wald(error=lambda t, x, y: np.linalg.norm(x)),
        ),
        Mistake(
            "least_squares_on_logs",
            r"Your centre is least squares on $\log y$. That is not the MLE: the mean of a log is below the log mean.",
            wald(fit=lambda x, y: x @ np.log(y) / (x @ x)),
        ),
        Mistake("rate_for_mean", RATE_FOR_MEAN, wald(fit=lambda x, y: -estimate(x, y))),
        Mistake(
            "stopped_after_one_step",
            "Your centre is one scoring step from zero. The score is not yet zero there: keep going.",
            wald(fit=lambda x, y: score(0.0, x, y) / (x @ x)),
        ),
        Mistake("one_sided_quantile", ONE_SIDED, wald(z=special.ndtri)),
        Mistake("level_ignored", "That is a 95% interval whatever `level` is.", wald(z=lambda level: 1.96)),
        Mistake(
            "t_quantile",
            "That margin has a t multiplier. No separate variance is estimated here, and the Wald interval uses the "
            "Normal law.",
            lambda x, y, level: wald(z=lambda level: special.stdtrit(len(x) - 1, (1 + level) / 2))(x, y, level),
        ),
        Mistake(
            "no_multiplier",
            "Your interval reaches one standard error to each side, whatever `level` is.",
            wald(z=lambda level: 1),
        ),
        Mistake(
            "information_is_n",
            r"Your standard error is $1/\sqrt{n}$. A patient's information depends on their $x$.",
            wald(error=lambda t, x, y: len(x) ** -0.5),
        ),
        Mistake(
            "squared_the_sum",
            "Your information is the square of a sum. For independent patients it is the informations that add.",
            wald(error=lambda t, x, y: 1 / abs(x.sum())),
        ),
        Mistake(
            "estimate_to_one_decimal",
            "Your centre is the estimate to only one decimal place, as from rounding or a coarse grid. Four "
            "significant figures are needed.",
            wald(fit=lambda x, y: round(estimate(x, y), 1)),
        ),
        Mistake(
            "level_taken_as_alpha",
            "That is the interval at the level `1 - level`. The level is the chance of covering, not of missing.",
            wald(z=lambda level: multiplier(1 - level)),
        ),
    ],
    alternatives=[
        wald(fit=lambda x, y: climb(x, y, fisher_error)),
        wald(fit=lambda x, y: climb(x, y, observed_error)),
        wald(fit=lambda x, y: optimize.minimize(lambda t: -log_likelihood(t, x, y), 0.0).x[0]),
        lambda x, y, level: stats.norm.interval(level, estimate(x, y), np.sum(x**2) ** -0.5),
    ],
    why="From a density to an error bar, with every step your own.",
    hints=[
        "For the centre, make a function of `theta` alone that gives your score, and find its zero.",
        "Independent patients' informations add. How does the standard error come from the total?",
    ],
    points=3,
)

leukaemia = data.leukaemia()
LOG_COUNT = np.log10(leukaemia.white_cells[leukaemia.ag_positive])
PATIENTS = LOG_COUNT - LOG_COUNT.mean(), leukaemia.weeks[leukaemia.ag_positive] / 51.1
ENDS = wald()(*PATIENTS, 0.95)
FACTOR, STEPS_OUT = np.exp(ENDS.mean()), multiplier(0.95) * np.array([-1, 1])
ERROR = fisher_error(None, *PATIENTS)


def ends_at(level):
    return ENDS.mean() + multiplier(level) * np.array([-1, 1]) * ERROR


tenfold_factor_interval = Number(
    reference=lambda: np.exp(ENDS),
    needs=["expo_interval"],
    mistakes=[
        Mistake("interval_for_theta", r"That is the interval for $\theta$. Turn it into a factor.", lambda: ENDS),
        Mistake(
            "power_of_ten",
            r"That is the interval for $10^\theta$. The ten belongs to the count, and $x$ is already its logarithm to "
            "base 10.",
            lambda: 10**ENDS,
        ),
        Mistake(
            "tenfold_taken_as_ten_units",
            "Ten times the count does not add 10 to $x$. Look at how $x$ was defined.",
            lambda: np.exp(10 * ENDS),
        ),
        Mistake(
            "share_lost_for_factor",
            "That is the share of survival that is lost. The factor is the share that is left.",
            lambda: 1 - np.exp(ENDS[::-1]),
        ),
        Mistake(
            "factor_upside_down",
            "That is the factor for a count ten times lower.",
            lambda: np.exp(-ENDS[::-1]),
        ),
        Mistake(
            "symmetric_delta_interval",
            r"That is the delta method's symmetric interval. It omits factors that $\theta$'s interval allows.",
            lambda: FACTOR * (1 + STEPS_OUT * ERROR),
        ),
        Mistake(
            "exponentiated_the_standard_error",
            "You transformed the standard error as if it were a value of the parameter. A factor cannot be negative.",
            lambda: FACTOR + STEPS_OUT * np.exp(ERROR),
        ),
        Mistake("observed_information", OBSERVED, lambda: np.exp(wald(error=observed_error)(*PATIENTS, 0.95))),
        Mistake(
            "estimated_dispersion",
            DISPERSION,
            lambda: FACTOR * np.exp(STEPS_OUT * gamma_error(ENDS.mean(), *PATIENTS, columns=2)),
        ),
        Mistake(
            "level_taken_as_alpha",
            "That is a 5% interval. The level is the chance of covering, not of missing.",
            lambda: np.exp(ends_at(0.05)),
        ),
        Mistake(
            "one_sided_quantile",
            "That interval leaves 5% in each tail, so it is a 90% interval.",
            lambda: np.exp(ends_at(0.9)),
        ),
        Mistake(
            "quantile_for_level",
            "That is a 97.5% interval. The level counts the middle, and leaves out both tails.",
            lambda: np.exp(ends_at(0.975)),
        ),
        Mistake(
            "ten_times_the_factor",
            "That is ten times the factor. The tenfold count acts only through $x$.",
            lambda: 10 * np.exp(ENDS),
        ),
        Mistake(
            "ten_units_and_not_exponentiated",
            r"That is the interval for $10\theta$. How much does $x$ change, and what does that do to the mean itself?",
            lambda: 10 * ENDS,
        ),
        Mistake(
            "margin_not_transformed",
            r"That is the estimated factor with $\theta$'s own margin on each side. Each end has to be transformed.",
            lambda: FACTOR + STEPS_OUT * ERROR,
        ),
        Mistake(
            "power_of_ten_and_alpha",
            r"That is a 5% interval for $10^\theta$. The level is the chance of covering, and the ten belongs to the "
            "count, not to the mean.",
            lambda: 10 ** ends_at(0.05),
        ),
        Mistake(
            "power_of_ten_and_upside_down",
            r"That is the interval for $10^{-\theta}$. The ten belongs to the count, not to the mean, and the count is "
            "to go up.",
            lambda: 10 ** -ENDS[::-1],
        ),
        Mistake(
            "ten_units_and_upside_down",
            "That is the factor when $x$ falls by 10. The count is to go up, and ten times the count does not move "
            "$x$ by 10.",
            lambda: np.exp(-10 * ENDS[::-1]),
        ),
    ],
    why=r"An increasing function carries an interval along with it, and the coverage stays just what it was.",
    hints=[r"How much does $x$ change? Write the ratio of the two means in terms of $\theta$."],
)

spread_or_distance_explained = Written(
    rubric={
        "The informations are 40 and 10, so A's standard error is half of B's": 1,
        "The model fixes the mean at $x = 0$, so distance from zero is what counts": 1,
        "With an unknown intercept, A could not separate it from the slope": 1,
    },
    hints=["A slope compares two places. Is there a value of $x$ at which our model knows the mean without any data?"],
)

# Unequal entries, as the exact law needs: one balanced design, one with a dominant patient, and one far from centred.
DESIGNS = [[-1.5, -0.7, 0.4, 1, 1.8], [-0.2, 0.3, 8], [0.6, 0.8, 1, 1.3]]


def coverage_inputs(rng, case):
    x = np.round(np.array(DESIGNS[case]) * rng.uniform(1.5, 2), 2)
    theta = round(rng.uniform(*[(-0.9, -0.6), (0.1, 0.2), (0.6, 0.9)][case]), 2)
    return dict(theta=theta, x=x, level=[0.7, 0.95, 0.5][case], reps=3000)


def chance_above(weights, bound):
    """P(Σ wR > bound) for standard Exponentials R and unequal weights, by partial fractions."""
    if bound < 0:
        return 1 - chance_above(-weights, -bound)
    return sum(np.exp(-bound / w) * np.prod(w / (w - weights[weights != w])) for w in weights[weights > 0])


def exact_coverage(x, level):
    """The error of the estimate exceeds d just when the score is still positive at θ + d."""
    h = multiplier(level) / np.linalg.norm(x)
    return chance_above(x * np.exp(h * x), x.sum()) - chance_above(x * np.exp(-h * x), x.sum())


def simulated(error=lambda x: 1 / np.linalg.norm(x), z=multiplier, sign=1):
    def coverage(theta, x, level, reps, rng):
        y, h = standard(x, reps, rng) * np.exp(sign * theta * x), z(level) * error(x)
        left, right = (y @ (x * np.exp(-end * x)) - x.sum() for end in (theta - h, theta + h))
        return np.mean(left * right <= 0)

    return coverage


def coverage_by_fitting(theta, x, level, reps, rng):
    y, fits = rng.exponential(np.exp(theta * x), (reps, len(x))), np.full((reps, 1), theta)
    for _ in range(40):
        ratios = ratio(fits, x, y)
        fits += np.clip((ratios - 1) @ x / (ratios @ x**2), -1 / x.max(), 1 / x.max())[:, None]
    return np.mean(np.abs(fits - theta) * np.sqrt(x @ x) < multiplier(level))


expo_coverage = Simulation(
    inputs=coverage_inputs,
    reference=lambda theta, x, level, reps: share_of(reps, exact_coverage(x, level)),
    mistakes=[
        Mistake(
            "rate_for_scale",
            "By your count, hardly any intervals cover. Print a few of them beside the true value, with what your "
            "test says of each.",
            simulated(sign=-1),
        ),
        Mistake(
            "covered_the_estimate",
            "By your count, nearly all the intervals cover. Print a few of them beside the true value, with what "
            "your test says of each.",
            lambda theta, x, level, reps, rng: np.mean(standard(x, reps, rng) >= 0),
        ),
        Mistake(
            "one_sided_quantile",
            "Your share is about what a one-sided quantile would give. Do your two tails share the chance of missing?",
            simulated(z=special.ndtri),
        ),
        Mistake(
            "level_ignored",
            "Your share is about what 95% intervals would give, whatever `level` is. Does your multiplier follow it?",
            simulated(z=lambda level: 1.96),
        ),
        Mistake(
            "centred_information",
            "Your share is about what the spread of $x$ about its average would give. Is your information for a "
            "model with no intercept?",
            simulated(error=lambda x: 1 / np.linalg.norm(x - x.mean())),
        ),
        Mistake(
            "extra_root_n",
            r"Your share is about what a margin too small by $\sqrt{n}$ would give. Do you count the patients only "
            "once?",
            simulated(error=lambda x: (len(x) * x @ x) ** -0.5),
        ),
        Mistake(
            "variance_for_standard_error",
            "Your share is about what margins made from the variance would give. Do yours use a standard deviation?",
            simulated(error=lambda x: 1 / (x @ x)),
        ),
        Mistake(
            "share_of_misses",
            "That is about the share of the intervals that miss.",
            lambda *given: 1 - simulated()(*given),
        ),
        Mistake(
            "promised_coverage",
            "Your share is about `level`, which is only what the Normal approximation promises. Does each estimate "
            "come from simulated lifetimes?",
            lambda theta, x, level, reps, rng: np.mean(rng.random(reps) < level),
        ),
    ],
    alternatives=[simulated(), coverage_by_fitting],
    why="You now know what this interval delivers, and not only what it promises.",
    hints=[
        "The half-width $h$ is the same in every study, so work it out once.",
        r"If $\hat\theta$ lies between $\theta - h$ and $\theta + h$, what sign has the score at each of those points?",
    ],
    points=3,
)


def below(t):
    """The chance that a standard Exponential is below t."""
    return special.gammainc(1, t)


lone_patient_coverage = Formula(
    symbols=dict(z=(0.3, 2.5)),
    reference=lambda z: exact_coverage(np.array([3.0]), special.erf(z / 2**0.5)),
    mistakes=[
        Mistake(
            "normal_approximation",
            "That is the coverage that the Normal approximation promises. Use the real law of the one lifetime.",
            lambda z: special.erf(z / 2**0.5),
        ),
        Mistake(
            "chance_of_missing",
            "That is the chance that the interval misses.",
            lambda z: 1 - below(np.exp(z)) + below(np.exp(-z)),
        ),
        Mistake(
            "length_for_probability",
            "That is the distance between your two bounds on the lifetime. How likely is it to fall between them?",
            lambda z: 2 * np.sinh(z),
        ),
        Mistake(
            "forgot_long_lives",
            "You have allowed for a lifetime that is too short. The interval can miss on the other side too.",
            lambda z: 1 - below(np.exp(-z)),
        ),
        Mistake(
            "forgot_short_lives",
            "You have allowed for a lifetime that is too long. The interval can miss on the other side too.",
            lambda z: below(np.exp(z)),
        ),
        Mistake(
            "score_for_estimate",
            r"That is the chance that the standardised score is within $z$. It only approximates $\hat\theta$'s error.",
            lambda z: below(1 + z) - below(max(1 - z, 0)),
        ),
        Mistake(
            "long_tail_doubled",
            "That counts the chance of too long a life twice. The two ways of missing are not equally likely.",
            lambda z: 2 * below(np.exp(z)) - 1,
        ),
        Mistake(
            "short_tail_doubled",
            "That counts the chance of too short a life twice. The two ways of missing are not equally likely.",
            lambda z: 1 - 2 * below(np.exp(-z)),
        ),
        Mistake(
            "linear_bounds",
            r"That comes from the bounds $1 \pm z$ on the lifetime over its mean. The estimate is not linear in the "
            "lifetime.",
            lambda z: np.exp(z - 1) - np.exp(-z - 1),
        ),
        Mistake(
            "logarithm_forgotten",
            "That is the chance that a standard Exponential is below $z$. Is the standardised error itself "
            "Exponential?",
            below,
        ),
        Mistake(
            "margin_halved",
            "That is the coverage for the multiplier $z/2$. The interval reaches $z$ standard errors to each side.",
            lambda z: below(np.exp(z / 2)) - below(np.exp(-z / 2)),
        ),
        Mistake(
            "tails_subtracted_backwards",
            "That is minus the coverage. Is $e^{-r}$ the chance of falling below $r$, or above it?",
            lambda z: below(np.exp(-z)) - below(np.exp(z)),
        ),
    ],
    alternatives=[
        lambda z: stats.gumbel_l.cdf(z) - stats.gumbel_l.cdf(-z),
        lambda z: np.exp(-1 / np.exp(z)) * (1 - np.exp(-2 * np.sinh(z))),
    ],
    why="No amount of information makes one skewed observation Normal.",
    hints=[
        r"Solve for $\hat\theta$, put in $Y = e^{\theta x} R$, and simplify $x(\hat\theta - \theta)$.",
        "Turn the event that the interval covers into two bounds on $R$, and use the tail of a standard Exponential.",
    ],
    points=3,
)

LIFETIMES = {
    "theta": Fixed(),
    "x_i": Fixed(),
    "Y_i": Random(mean="exp(theta x_i)", variance="exp(2 theta x_i)", independent=True),
    "mu(x_i)": Defined("exp(theta x_i)"),
    "ell(theta)": Defined("sum_i (-theta x_i - Y_i exp(-theta x_i))"),
}

score_variance_derivation = Derivation(
    symbols=LIFETIMES,
    start="Var(ell'(theta))",
    ending_in=["x_i"],
    alternatives=[
        """
        ell'(theta) = -sum_i x_i + sum_i x_i Y_i exp(-theta x_i)

        Var(ell'(theta))
        = Var(sum_i x_i Y_i exp(-theta x_i))
        = sum_i (x_i exp(-theta x_i))^2 exp(2 theta x_i)
        = sum_i x_i^2
        """,
        """
        Var(ell'(theta))
        = sum_i Var(d/dtheta (-theta x_i - Y_i exp(-theta x_i)))
        = sum_i x_i^2 Var(Y_i / exp(theta x_i))
        = sum_i x_i^2
        """,
    ],
    false_chains=[
        """
        Var(ell'(theta))
        = Var(sum_i x_i (Y_i exp(-theta x_i) - 1))
        = sum_i x_i^2 exp(-theta x_i) Var(Y_i)  # false
        """,
        """
        Var(ell'(theta))
        = sum_i x_i^2 exp(-2 theta x_i) Var(Y_i)
        = sum_i x_i^2 exp(-2 theta x_i) exp(theta x_i)  # false
        """,
    ],
    why="A longer lifetime is noisier in exact proportion, so the information is free of the parameter.",
    hints=[
        "Differentiate first. The patients are independent, so what happens to the variance of the sum?",
        "The multiplier of $Y_i$ comes out squared. An Exponential's standard deviation equals its mean.",
    ],
)

expected_curvature_derivation = Derivation(
    symbols=LIFETIMES,
    start="E[-ell''(theta)]",
    ending_in=["x_i"],
    alternatives=[
        """
        ell'(theta) = sum_i (x_i Y_i exp(-theta x_i) - x_i)

        E[-ell''(theta)]
        = sum_i E[x_i^2 Y_i exp(-theta x_i)]
        = sum_i x_i^2 exp(theta x_i) exp(-theta x_i)
        = sum_i x_i^2
        """,
        """
        E[-ell''(theta)]
        = sum_i E[d/dtheta d/dtheta (Y_i exp(-theta x_i))]
        = sum_i x_i^2 E[Y_i / exp(theta x_i)]
        = sum_i x_i^2
        """,
    ],
    false_chains=[
        """
        E[-ell''(theta)]
        = E[-sum_i x_i^2 Y_i exp(-theta x_i)]  # false
        """,
        """
        E[-ell''(theta)]
        = E[sum_i x_i^2 Y_i exp(-theta x_i)]
        = sum_i x_i^2 exp(-theta x_i) exp(-theta x_i)  # false
        """,
    ],
    why="This route used neither independence nor the variance: only the mean.",
    hints=[
        r"Differentiate twice, treating each $Y_i$ as a constant. Each time the exponent brings down $-x_i$.",
        "What is left is linear in the $Y_i$, so the expectation passes straight to them.",
    ],
)
