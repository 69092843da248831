"""Marking scheme for lesson 09."""

import numpy as np
from scipy import special

from reglab import data
from reglab.authoring import (
    Choice,
    Defined,
    Derivation,
    Fixed,
    Formula,
    Function,
    Mistake,
    Number,
    Proof,
    Random,
    Reason,
    Reasons,
    Right,
    Step,
    Written,
    Wrong,
)

line_for_binary_outcome = Choice(
    many=True,
    options={
        "a": Wrong("least_squares_needs_normality", "We have just calculated it. Least squares is only a criterion."),
        "b": Right("A probability has a floor and a ceiling, and a sloping line has neither."),
        "c": Wrong("mean_must_be_a_possible_value", "A mean need not be a possible value. Think of a fair coin."),
        "d": Right(r"It is $\pi(x)(1 - \pi(x))$: greatest at even chances, and vanishing near certainty."),
        "e": Wrong(
            "error_mean_not_zero",
            r"Lesson 01 proved $E[U \mid X] = 0$ from the definition of $U$, whatever values $Y$ takes.",
        ),
    },
    why="We need a mean that stays between 0 and 1, and a variance that follows the mean.",
    hints=[r"The variance is $E[Y^2 \mid X = x]$ less the square of the mean. Which lessons needed Normal errors?"],
)

SHARE = data.challenger().any_distress.mean()
LOG_ODDS = special.logit(SHARE)
RINGS_PER_FLIGHT = data.challenger().distressed.mean()


def odds_and_log_odds(share):
    return share / (1 - share), special.logit(share)


overall_distress_odds = Number(
    parts=["odds", "log-odds"],
    reference=lambda: (np.exp(LOG_ODDS), LOG_ODDS),
    mistakes=[
        Mistake(
            "probability_for_odds",
            "That is the probability and its logarithm. Odds compare the event with its opposite, not with the total.",
            lambda: (SHARE, np.log(SHARE)),
        ),
        Mistake(
            "odds_against",
            "Those are the odds against distress. It was the rarer outcome, so should its odds exceed 1?",
            lambda: (np.exp(-LOG_ODDS), -LOG_ODDS),
        ),
        Mistake(
            "logarithm_to_base_ten",
            "Your logarithm is to base 10. The logit uses the natural one.",
            lambda: (np.exp(LOG_ODDS), LOG_ODDS / np.log(10)),
        ),
        Mistake(
            "logarithm_of_the_probability",
            "Your second number is the logarithm of the probability, and not of the odds.",
            lambda: (np.exp(LOG_ODDS), np.log(SHARE)),
        ),
        Mistake(
            "probability_beside_log_odds",
            "Your first number is the probability. Odds compare the event with its opposite, not with the total.",
            lambda: (SHARE, LOG_ODDS),
        ),
        Mistake(
            "logit_of_the_odds",
            "Your second number is the logit of the odds. The logit starts from a probability, and forms the odds "
            "itself.",
            lambda: (np.exp(LOG_ODDS), special.logit(np.exp(LOG_ODDS))),
        ),
        Mistake(
            "ratio_of_logarithms",
            "Your second number is a ratio of two logarithms, which is not the logarithm of a ratio.",
            lambda: (np.exp(LOG_ODDS), np.log(SHARE) / np.log(1 - SHARE)),
        ),
        Mistake(
            "rings_per_flight",
            "Those come from the number of distressed rings per flight. A flight counts once, however many of its "
            "rings had distress.",
            lambda: odds_and_log_odds(RINGS_PER_FLIGHT),
        ),
        Mistake(
            "odds_for_one_ring",
            "Those are for a single ring. The question is about a whole flight.",
            lambda: odds_and_log_odds(RINGS_PER_FLIGHT / 6),
        ),
        Mistake(
            "one_flight_missed",
            "Those are the odds if six flights had distress. Count them in the data: points on a plot can hide each "
            "other.",
            lambda: odds_and_log_odds(6 / 23),
        ),
        Mistake(
            "probability_and_base_ten",
            "Your first number is the probability, not the odds. And your logarithm is to base 10, where the logit "
            "uses the natural one.",
            lambda: (SHARE, np.log10(SHARE)),
        ),
        Mistake(
            "odds_against_and_base_ten",
            "Those are the odds against distress. And your logarithm is to base 10, where the logit uses the natural"
            " one.",
            lambda: (np.exp(-LOG_ODDS), -LOG_ODDS / np.log(10)),
        ),
    ],
    why="Probability, odds and log-odds are one fact on three scales. Only the last has room for a line.",
    hints=["`challenger.any_distress.sum()` counts the flights with distress. How many had none?"],
)


def log_odds(rng, case):
    if case == 0:
        return dict(eta=np.array([-2, 0, 1]) + np.array([-1, 0, 1]) * rng.integers(0, 3, 3))
    if case == 1:
        return dict(eta=np.array([-800, round(rng.uniform(-2, 2), 1), 800]))
    if case == 2:
        return dict(eta=np.array([-1e300, -40, rng.uniform(-2, 2), 40, 1e300]))
    return dict(eta=rng.normal(0, 3, (2, 3) if case == 3 else 3 * case))


logistic = Function(
    inputs=log_odds,
    reference=special.expit,
    mistakes=[
        Mistake(
            "exponential_overflows",
            r"For large $\eta$ the top and bottom of your fraction both overflow, and infinity "
            "over infinity is `nan`. Find an equal form in which that cannot happen.",
            lambda eta: np.exp(eta) / (1 + np.exp(eta)),
        ),
        Mistake(
            "probability_of_the_opposite",
            r"Your curve falls as $\eta$ rises, so it gives $1 - \pi$. Check the sign in the exponent.",
            lambda eta: special.expit(-eta),
        ),
        Mistake(
            "stopped_at_the_odds",
            r"You have undone the logarithm, which gives the odds. Now solve for $\pi$.",
            lambda eta: np.exp(eta),
        ),
        Mistake(
            "powers_of_ten",
            "You undid a logarithm to base 10. The logit uses the natural one.",
            lambda eta: special.expit(eta * np.log(10)),
        ),
        Mistake(
            "integer_result_array",
            "With integer input your probabilities lose their decimals. `np.zeros_like` and `np.empty_like` "
            "copy the type of their argument.",
            lambda eta: special.expit(eta).astype(eta.dtype),
        ),
        Mistake(
            "opposite_and_overflow",
            r"Your curve falls as $\eta$ rises, so it gives $1 - \pi$. It is also `nan` far below zero, where it "
            "meets infinity over infinity.",
            lambda eta: np.exp(-eta) / (1 + np.exp(-eta)),
        ),
        Mistake(
            "overflow_replaced_by_zero",
            r"For very large $\eta$ your probability drops to 0. What should it approach? Find a form that needs no "
            "repair.",
            lambda eta: np.nan_to_num(np.exp(eta) / (1 + np.exp(eta))),
        ),
        Mistake(
            "sign_in_gathering_terms",
            r"Your values are negative for positive $\eta$. Check the signs as you gather the terms in $\pi$.",
            lambda eta: np.exp(eta) / (1 - np.exp(eta)),
        ),
        Mistake(
            "sign_in_the_denominator",
            r"Your values exceed 1 for small positive $\eta$, and are negative below zero. Check the signs in your "
            "denominator.",
            lambda eta: 1 / (1 - np.exp(-eta)),
        ),
        Mistake(
            "sign_of_log_odds_lost",
            r"You give the same probability for $\eta$ and $-\eta$. Negative log-odds mean less than even chances.",
            lambda eta: special.expit(np.abs(eta)),
        ),
        Mistake(
            "clipped_at_five",
            r"Your curve stops changing beyond log-odds of $\pm 5$. The probability has not finished moving there.",
            lambda eta: special.expit(np.clip(eta, -5, 5)),
        ),
        Mistake(
            "clipped_at_ten",
            r"Your curve stops changing beyond log-odds of $\pm 10$. Very small probabilities must be right too.",
            lambda eta: special.expit(np.clip(eta, -10, 10)),
        ),
        Mistake(
            "logit_for_its_inverse",
            "That is the logit itself, which starts from a probability. You need the way back.",
            lambda eta: special.logit(eta),
        ),
    ],
    alternatives=[
        special.expit,
        lambda eta: 1 / (1 + np.exp(-eta)),
        lambda eta: (1 + np.tanh(eta / 2)) / 2,
        lambda eta: np.exp(-np.logaddexp(0, -eta)),
        lambda eta: np.where(eta < 0, np.exp(eta) / (1 + np.exp(eta)), 1 / (1 + np.exp(-eta))),
    ],
    why="Any number at all now names a probability, so a linear predictor can never leave the allowed range.",
    hints=[
        r"Exponentiate both sides, multiply by $1 - \pi$, and gather the terms in $\pi$.",
        "You may divide the top and bottom of a fraction by the same thing. One over infinity is a harmless zero.",
    ],
)


def design(rng, rows, columns):
    return np.column_stack([np.ones(rows), rng.normal(0.4, 1, (rows, columns - 1)).round(2)])


def coefficients(rng, columns):
    return (rng.choice([-1, 1], columns) * rng.uniform(0.4, 1.3, columns)).round(2)


def rows_to_classify(rng, case):
    if case < 2:
        # Quarters are exact in binary, so one row is a true tie, and the next has log-odds between 0 and 0.5.
        tie = rng.integers(2, 30)
        x = tie + rng.permutation([-3, -1, 0, 1, 4])
        return dict(X=np.column_stack([np.ones(5, int), x]), theta=(-1) ** case * np.array([-tie, 1]) / 4)
    columns = 2 + case % 3
    return dict(X=design(rng, 5 * case, columns), theta=rng.normal(0, 1, columns))


half_rule_classes = Function(
    inputs=rows_to_classify,
    reference=lambda X, theta: special.expit(X @ theta) >= 0.5,
    mistakes=[
        Mistake(
            "log_odds_compared_with_a_half",
            r"You compared $\eta$ with 0.5. The rule is about the probability: which log-odds are even chances?",
            lambda X, theta: X @ theta >= 0.5,
        ),
        Mistake(
            "tie_called_zero",
            "You call a probability of exactly one half a 0. Look again at our convention for a tie.",
            lambda X, theta: X @ theta > 0,
        ),
        Mistake(
            "probabilities_for_classes",
            "Those are the probabilities. The rule goes one step further, to a 0 or a 1.",
            lambda X, theta: special.expit(X @ theta),
        ),
        Mistake(
            "sign_for_class",
            r"A sign is $-1$, 0 or 1. Our two classes are called 0 and 1, and a tie belongs to one of them.",
            lambda X, theta: np.sign(X @ theta),
        ),
        Mistake(
            "classes_reversed",
            r"You named the less probable outcome. $\pi$ is the probability of a 1.",
            lambda X, theta: X @ theta <= 0,
        ),
        Mistake(
            "rule_negated",
            r"You give a 1 exactly where the rule gives a 0. $\pi$ is the probability of a 1.",
            lambda X, theta: X @ theta < 0,
        ),
        Mistake(
            "every_row_called_one",
            "Every row is called 1. Are the quantity that you compare and its threshold on the same scale?",
            lambda X, theta: np.ones(len(X)),
        ),
        Mistake(
            "odds_compared_with_a_half",
            "Your classes change where the odds are one half. Which odds are even chances?",
            lambda X, theta: np.exp(X @ theta) >= 0.5,
        ),
        Mistake(
            "signs_for_classes",
            "Your classes are $-1$ and 1. Ours are called 0 and 1.",
            lambda X, theta: np.where(X @ theta >= 0, 1, -1),
        ),
        Mistake(
            "log_odds_for_classes",
            "Those are the log-odds. The rule turns each into a 0 or a 1.",
            lambda X, theta: X @ theta,
        ),
        Mistake(
            "intercept_left_out",
            "Those are the classes with the intercept left out. It helps to decide where the boundary lies.",
            lambda X, theta: X[:, 1:] @ theta[1:] >= 0,
        ),
        Mistake(
            "ones_always_below_the_cut_off",
            "You give a 1 wherever the first predictor is at or below a cut-off. That suits one predictor with a "
            "negative slope, but `theta` may have any signs and any length.",
            lambda X, theta: X[:, 1] <= -theta[0] / theta[1],
        ),
    ],
    alternatives=[
        lambda X, theta: np.where(1 / (1 + np.exp(-X @ theta)) < 0.5, 0, 1),
        lambda X, theta: [int(row @ theta >= 0) for row in X],
    ],
    why="The curve is bent, but the boundary between yes and no is flat: it is where the linear predictor is zero.",
    hints=[r"The logistic function is increasing. For which $\eta$ is it exactly one half?"],
    points=1,
)

bernoulli_likelihood_reasons = Reasons(
    offered="abcdefg",
    steps=[
        Reason("e", "When is a joint probability the product of separate ones?"),
        Reason("g", "Try each possible value of $y_i$ in the new expression."),
        Reason("c", "This step is pure algebra, and nothing is thrown away."),
        Reason("a", r"Which expression has just been replaced by $\eta_i$, and on what authority?"),
        Reason("da", r"Something has turned $1 - \pi_i$ into an expression in $e^{\eta_i}$. Nothing was dropped."),
    ],
    why="The outcomes enter only through a term that is linear in the parameters. Lesson 10 makes much of that.",
    hints=["For each line, find the one thing that differs from the line above. Is it probability, or algebra?"],
)


def outcomes_and_coefficients(rng, case):
    if case == 0:
        X = np.array([[1, -1], [1, 1], [1, 2]])
        return dict(X=X, y=np.array([0, 1, 0]), theta=rng.uniform(0.4, 1.5, 2).round(1))
    columns = 2 + case % 3
    X, theta = design(rng, 1300 if case == 5 else 3 + 2 * case, columns), coefficients(rng, columns)
    if case in (3, 4):
        # Two outcomes predicted rightly: so surely that 1 − π rounds to zero, then that exp overflows.
        X[:2, 1] = np.array([1, -1]) * np.round((120 if case == 3 else 3000) / theta[1])
    y = rng.integers(0, 2, len(X))
    y[:2] = 1, 0
    return dict(X=X, y=y, theta=theta)


def log_probabilities(X, y, theta):
    return special.log_expit((2 * y - 1) * (X @ theta))


def from_probabilities(X, y, theta):
    pi = special.expit(X @ theta)
    return np.sum(y * np.log(pi) + (1 - y) * np.log(1 - pi))


def by_xlogy(X, y, theta):
    pi = special.expit(X @ theta)
    return np.sum(special.xlogy(y, pi) + special.xlogy(1 - y, 1 - pi))


logistic_log_likelihood = Function(
    inputs=outcomes_and_coefficients,
    up_to_constant_in=["theta"],
    reference=lambda X, y, theta: log_probabilities(X, y, theta).sum(),
    mistakes=[
        Mistake(
            "exponential_overflows",
            r"For large $\eta$, $e^\eta$ overflows before the logarithm can bring it back down. "
            r"Find a way to $\log(1 + e^\eta)$ that never forms the huge number.",
            lambda X, y, theta: np.sum(y * (X @ theta) - np.log(1 + np.exp(X @ theta))),
        ),
        Mistake(
            "logarithm_of_a_rounded_probability",
            r"For large $\eta$ the probability rounds to exactly 1, and $0 \times \log 0$ is "
            r"`nan`. Work from $\eta$ itself.",
            from_probabilities,
        ),
        Mistake(
            "log_of_a_product",
            "A product of many probabilities underflows to zero. Take logarithms first, then add.",
            lambda X, y, theta: np.log(np.prod(np.exp(log_probabilities(X, y, theta)))),
        ),
        Mistake(
            "negative_log_likelihood",
            r"That is $-\ell$. The logarithm of a probability cannot be positive.",
            lambda X, y, theta: -log_probabilities(X, y, theta).sum(),
        ),
        Mistake(
            "left_out_the_zeros",
            "Only the outcomes equal to 1 are scored. The flights on which nothing happened are evidence too.",
            lambda X, y, theta: y @ log_probabilities(X, y, theta),
        ),
        Mistake(
            "mean_for_sum",
            "You averaged the terms. Independent outcomes add their log-likelihoods.",
            lambda X, y, theta: log_probabilities(X, y, theta).mean(),
        ),
        Mistake(
            "sum_in_the_wrong_place",
            r"Your sum closes too early, so the total of $y_i \eta_i$ is counted once for every row.",
            lambda X, y, theta: np.sum(y @ X @ theta - np.logaddexp(0, X @ theta)),
        ),
        Mistake(
            "logaddexp_given_a_one",
            "`np.logaddexp` exponentiates both of its arguments. Which number has an exponential of 1?",
            lambda X, y, theta: np.sum(y * (X @ theta) - np.logaddexp(1, X @ theta)),
        ),
        Mistake(
            "log_probability_of_the_wrong_outcome",
            r"That is the sum of $y_i \eta_i - \log(1 + e^{-\eta_i})$. When $y_i = 0$ it scores $\log\pi_i$: which "
            "probability should be scored?",
            lambda X, y, theta: np.sum(y * (X @ theta) + special.log_expit(X @ theta)),
        ),
        Mistake(
            "labels_of_plus_and_minus_one",
            r"Two codings are mixed. You turned the outcomes into $\pm 1$, then used the formula for zeros and ones.",
            lambda X, y, theta: np.sum((2 * y - 1) * (X @ theta) - np.logaddexp(0, X @ theta)),
        ),
        Mistake(
            "logarithm_added",
            r"The term $\log(1 + e^\eta)$ enters your total with the wrong sign. Can the logarithm of a probability "
            "be positive?",
            lambda X, y, theta: np.sum(y * (X @ theta) + np.logaddexp(0, X @ theta)),
        ),
        Mistake(
            "larger_term_dropped",
            r"Where $\log(1 + e^\eta)$ belongs you have $\log(1 + e^{-|\eta|})$. Are they equal when $\eta$ is "
            "positive?",
            lambda X, y, theta: np.sum(y * (X @ theta) - np.logaddexp(0, -np.abs(X @ theta))),
        ),
        Mistake(
            "smaller_term_dropped",
            r"Where $\log(1 + e^\eta)$ belongs you have the larger of 0 and $\eta$. That is close only far from zero.",
            lambda X, y, theta: np.sum(y * (X @ theta) - np.maximum(0, X @ theta)),
        ),
        Mistake(
            "logarithm_of_a_sum_split",
            r"Where $\log(1 + e^\eta)$ belongs you have $\eta$. The logarithm of a sum is not the sum of the "
            "logarithms.",
            lambda X, y, theta: (y - 1) @ X @ theta,
        ),
        Mistake(
            "outcomes_swapped",
            r"That is the log-likelihood with the zeros and ones exchanged. $\pi$ is the probability of a 1.",
            lambda X, y, theta: log_probabilities(X, 1 - y, theta).sum(),
        ),
        Mistake(
            "zeros_subtracted",
            "The outcomes equal to 0 enter your total with the wrong sign. Every outcome adds the logarithm of its "
            "probability.",
            lambda X, y, theta: (2 * y - 1) @ log_probabilities(X, y, theta),
        ),
        Mistake(
            "probability_for_log_odds",
            r"You have $y_i$ multiplying the probability. Which scale does it multiply in $\ell$?",
            lambda X, y, theta: np.sum(y * special.expit(X @ theta) - np.logaddexp(0, X @ theta)),
        ),
    ],
    alternatives=[
        by_xlogy,
        lambda X, y, theta: y @ special.log_expit(X @ theta) + (1 - y) @ special.log_expit(-X @ theta),
        lambda X, y, theta: -np.log1p(np.exp(-(2 * y - 1) * (X @ theta))).sum(),
        lambda X, y, theta: np.sum((y - (X @ theta > 0)) * (X @ theta) - np.log1p(np.exp(-abs(X @ theta)))) + len(y),
    ],
    why="A confident, correct prediction now costs almost nothing, on the computer as on paper.",
    hints=[
        r"For large $\eta$, roughly what is $\log(1 + e^\eta)$? Take the larger of the two terms out as a factor.",
        r"NumPy has a careful function for $\log(e^a + e^b)$. Read `help(np.logaddexp)`.",
    ],
)


LOG_ODDS_BY_DAY = 15.04 - 0.2322 * np.array([70, 60])
RISK_BY_DAY = special.expit(LOG_ODDS_BY_DAY)


def ratios(intercept=15.04, slope=-0.2322, old=70, new=60):
    before, after = special.expit(intercept + slope * np.array([old, new]))
    return after * (1 - before) / (before * (1 - after)), after / before


ten_degrees_colder = Number(
    parts=["odds ratio", "risk ratio"],
    reference=ratios,
    mistakes=[
        Mistake(
            "odds_ratio_as_risk_ratio",
            "Your second number is the odds ratio, which is near the risk ratio only for a rare event. Work out the "
            "probability on each day, from both coefficients.",
            lambda: (ratios()[0], ratios()[0]),
        ),
        Mistake(
            "warmer_for_colder",
            "Those factors are for ten degrees warmer. Should the risk go up or down?",
            lambda: ratios(old=60, new=70),
        ),
        Mistake(
            "log_odds_for_odds",
            "Your first number is the change in the log-odds. What does that do to the odds themselves?",
            lambda: (np.log(ratios()[0]), ratios()[1]),
        ),
        Mistake(
            "difference_for_ratio",
            "Your second number is how much the probability rises. The question asks by what factor it is multiplied.",
            lambda: (ratios()[0], np.ptp(RISK_BY_DAY)),
        ),
        Mistake(
            "ten_times_one_degree",
            "You took ten times the factor for one degree. Factors compound: each degree multiplies the last.",
            lambda: (10 * ratios(new=69)[0], ratios()[1]),
        ),
        Mistake(
            "used_the_fit_for_one_ring",
            "Those come from the published fit, which is about one ring out of six. Use ours, for a whole flight.",
            lambda: ratios(5.085, -0.1156),
        ),
        Mistake(
            "one_degree_for_ten",
            "Those factors are for one degree colder. The day is ten degrees colder.",
            lambda: ratios(new=69),
        ),
        Mistake(
            "odds_for_one_degree",
            "Your first number is the factor for one degree. The day is ten degrees colder.",
            lambda: (ratios(new=69)[0], ratios()[1]),
        ),
        Mistake(
            "odds_for_a_warmer_day",
            "Your first number is for ten degrees warmer. What is the sign of the change in temperature?",
            lambda: (1 / ratios()[0], ratios()[1]),
        ),
        Mistake(
            "risk_for_a_warmer_day",
            "Your second number is for going from 60 °F to 70 °F. Should the risk go up or down?",
            lambda: (ratios()[0], 1 / ratios()[1]),
        ),
        Mistake(
            "risk_of_no_distress",
            "Your second number is the factor for the probability of **no** distress.",
            lambda: (ratios()[0], ratios(-15.04, 0.2322)[1]),
        ),
        Mistake(
            "odds_ratio_treated_as_odds",
            "Your second number turns the odds ratio into a probability, as if it were odds. Work out the "
            "probability on each day.",
            lambda: (ratios()[0], ratios()[0] / (1 + ratios()[0])),
        ),
        Mistake(
            "ratio_of_log_odds",
            "Your first number is the ratio of the two log-odds. The question is about the odds themselves.",
            lambda: (LOG_ODDS_BY_DAY[1] / LOG_ODDS_BY_DAY[0], ratios()[1]),
        ),
        Mistake(
            "cold_day_alone",
            "Those are the odds and the probability at 60 °F. Compare each with its value at 70 °F.",
            lambda: (np.exp(LOG_ODDS_BY_DAY[1]), RISK_BY_DAY[1]),
        ),
        Mistake(
            "cold_risk_alone",
            "Your second number is the probability at 60 °F. Compare it with the probability at 70 °F.",
            lambda: (ratios()[0], RISK_BY_DAY[1]),
        ),
        Mistake(
            "differences_for_ratios",
            "Those are how much the odds and the probability rise. The question asks by what factors they are "
            "multiplied.",
            lambda: (np.ptp(np.exp(LOG_ODDS_BY_DAY)), np.ptp(RISK_BY_DAY)),
        ),
        Mistake(
            "warmer_and_same_factor",
            "Your odds ratio is for ten degrees warmer. And the probability does not change by the same factor: work"
            " it out on each day, from both coefficients.",
            lambda: (1 / ratios()[0], 1 / ratios()[0]),
        ),
        Mistake(
            "warmer_and_treated_as_odds",
            "Your odds ratio is for ten degrees warmer. And your second number turns it into a probability, as if it"
            " were odds.",
            lambda: (1 / ratios()[0], 1 / (1 + ratios()[0])),
        ),
        Mistake(
            "one_degree_and_odds_for_risk",
            "Your first number is for one degree, not ten. Your second would suit only a very rare event: work out "
            "the probability on each day, from both coefficients.",
            lambda: (ratios(new=69)[0], ratios()[0]),
        ),
        Mistake(
            "log_odds_and_difference",
            "Those are how much the log-odds and the probability rise. The question asks for the factors that "
            "multiply the odds and the probability.",
            lambda: (np.ptp(LOG_ODDS_BY_DAY), np.ptp(RISK_BY_DAY)),
        ),
        Mistake(
            "log_odds_and_no_distress",
            "Your first number is the change in the log-odds, not a factor. Your second is for the probability of "
            "**no** distress.",
            lambda: (np.ptp(LOG_ODDS_BY_DAY), ratios(-15.04, 0.2322)[1]),
        ),
    ],
    why="An odds ratio is the same from every starting point. A risk ratio is not, and it is always nearer to 1.",
    hints=["One factor needs only the slope and the change in temperature. The other needs both probabilities."],
    points=2,
)

probit_link_proof = Proof(
    steps={
        "c": Step(),
        "f": Step(),
        "e": Step(after="c", too_soon="It speaks of a derivative that has not been found yet."),
        "h": Step(after="cf", too_soon="It needs both a derivative and two limits."),
        "a": Step(after="ef", too_soon=r"It needs the limits, and to know that $\Phi$ is strictly increasing."),
        "d": Step(after="eha", too_soon="It needs three facts: no value twice, none missed, and none outside."),
        "b": Wrong(
            "every_distribution_function_increases",
            "A distribution function never falls, but it can be flat. The uniform one is flat outside its interval.",
        ),
        "g": Wrong(
            "bounded_taken_for_onto",
            r"Staying inside an interval is not filling it. The density $\varphi$ never exceeds 0.4.",
        ),
    },
    why="The same proof makes a link from any distribution whose density is continuous and positive everywhere.",
    hints=["A bijection takes no value twice, misses none, and never goes outside. Which facts give each of these?"],
)


def strain_model(rng, case):
    if case == 0:
        return dict(X=np.array([[1, -1], [1, 1], [1, 3]]), theta=rng.uniform(0.2, 0.45, 2).round(2), sigma=2)
    columns = 2 + case % 3
    sigma = rng.uniform(0.4, 0.7) if case % 2 else rng.uniform(1.5, 3)
    return dict(X=design(rng, 3 + 2 * case, columns), theta=coefficients(rng, columns), sigma=round(sigma, 1))


probit_probabilities = Function(
    inputs=strain_model,
    reference=lambda X, theta, sigma: special.erfc(-X @ theta / (sigma * np.sqrt(2))) / 2,
    mistakes=[
        Mistake(
            "density_for_probability",
            "That is the height of the Normal density. The probability of passing a threshold is an area under it.",
            lambda X, theta, sigma: np.exp(-((X @ theta / sigma) ** 2) / 2) / np.sqrt(2 * np.pi),
        ),
        Mistake(
            "link_for_its_inverse",
            "`ppf` is the link, which takes a probability to the line. Prediction goes the other way.",
            lambda X, theta, sigma: special.ndtri(X @ theta / sigma),
        ),
        Mistake(
            "wrong_tail",
            "That is the probability that the strain stays below zero.",
            lambda X, theta, sigma: special.ndtr(-X @ theta / sigma),
        ),
        Mistake(
            "noise_not_standardised",
            r"$\Phi$ is for a standard Normal, and this noise has standard deviation $\sigma$.",
            lambda X, theta, sigma: special.ndtr(X @ theta),
        ),
        Mistake(
            "scale_passed_as_location",
            r"In your result $\sigma$ shifts the curve, where it should stretch it. Beware: the second argument of "
            "`stats.norm.cdf` is the mean, `loc`.",
            lambda X, theta, sigma: special.ndtr(X @ theta - sigma),
        ),
        Mistake(
            "standardised_the_probability",
            r"You divided the probability by $\sigma$. It is the noise that needs standardising, before $\Phi$ acts.",
            lambda X, theta, sigma: special.ndtr(X @ theta) / sigma,
        ),
        Mistake(
            "standardised_by_the_variance",
            "You standardised by the variance. Which divisor gives the noise a variance of 1?",
            lambda X, theta, sigma: special.ndtr(X @ theta / sigma**2),
        ),
        Mistake(
            "logistic_curve_for_normal_noise",
            "That is the logistic curve, which belongs to noise of another shape. This noise is Normal.",
            lambda X, theta, sigma: special.expit(X @ theta / sigma),
        ),
        Mistake(
            "standardised_by_the_root",
            "Those are for noise whose **variance** is `sigma`. It is the standard deviation.",
            lambda X, theta, sigma: special.ndtr(X @ theta / np.sqrt(sigma)),
        ),
        Mistake(
            "multiplied_by_sigma",
            "In your result more noise makes the outcome more certain. Which way should it move the probability?",
            lambda X, theta, sigma: special.ndtr(X @ theta * sigma),
        ),
        Mistake(
            "noise_of_a_sample_mean",
            "Those are for noise as small as that of a mean of $n$ values. Each row has a single error of its own.",
            lambda X, theta, sigma: special.ndtr(X @ theta * np.sqrt(len(X)) / sigma),
        ),
        Mistake(
            "density_of_the_strain",
            "That is the height of the strain's density at zero. The probability of passing a threshold is an area "
            "under it.",
            lambda X, theta, sigma: np.exp(-((X @ theta / sigma) ** 2) / 2) / (sigma * np.sqrt(2 * np.pi)),
        ),
        Mistake(
            "stopped_at_the_standard_score",
            "Those are the mean strains, in standard deviations. They have still to become probabilities.",
            lambda X, theta, sigma: X @ theta / sigma,
        ),
        Mistake(
            "classes_for_probabilities",
            "Those say whether the mean strain is positive. With the noise added, how likely is the strain itself to"
            " be?",
            lambda X, theta, sigma: X @ theta > 0,
        ),
    ],
    alternatives=[
        lambda X, theta, sigma: special.ndtr(X @ theta / sigma),
        lambda X, theta, sigma: 1 - special.ndtr((0 - X @ theta) / sigma),
        lambda X, theta, sigma: [(1 + special.erf(row @ theta / sigma / 2**0.5)) / 2 for row in X],
    ],
    why="A probit model is a Normal linear model of which we see only the sign.",
    hints=[
        r"Rewrite $Z_i > 0$ as a statement about $\varepsilon_i$, then about a standard Normal.",
        "The Normal density is symmetric, so an upper tail is also a lower one.",
    ],
)

launch_meeting_note = Written(
    rubric={
        "The seven flights were selected by outcome; with the others, distress is commoner in the cold": 1,
        "The slopes are changes on two different link scales, not in probability; the fitted curves nearly agree": 1,
        "31 °F is an extrapolation that both models share, so the data support a high risk but not the digits": 1,
    },
    hints=["Ask which flights are missing, what units a slope is in, and where the coldest flight lies."],
)

postponing_temperature = Formula(
    symbols=dict(theta0=(2.0, 16.0), theta1=(-0.6, -0.1), delay=(1.5, 3.0), loss=(7.0, 15.0)),
    reference=lambda theta0, theta1, delay, loss: (special.logit(delay / loss) - theta0) / theta1,
    mistakes=[
        Mistake(
            "ignored_the_costs",
            "That is where the 0.5 rule changes its mind. At which probability are the two expected costs equal?",
            lambda theta0, theta1, delay, loss: -theta0 / theta1,
        ),
        Mistake(
            "probability_for_log_odds",
            "You set the linear predictor equal to a probability. They are on two scales.",
            lambda theta0, theta1, delay, loss: (delay / loss - theta0) / theta1,
        ),
        Mistake(
            "probability_for_odds",
            "At your temperature the **odds** of distress equal the ratio of the costs. A delay is paid for whether "
            "or not there would have been distress, so what kind of quantity is that ratio?",
            lambda theta0, theta1, delay, loss: (np.log(delay / loss) - theta0) / theta1,
        ),
        Mistake(
            "only_the_intercept_divided",
            r"Only the intercept has been divided by $\theta_1$. Check your brackets.",
            lambda theta0, theta1, delay, loss: special.logit(delay / loss) - theta0 / theta1,
        ),
        Mistake(
            "odds_against",
            "Your odds are upside down: a greater loss would make you launch in colder weather.",
            lambda theta0, theta1, delay, loss: (-special.logit(delay / loss) - theta0) / theta1,
        ),
        Mistake(
            "intercept_not_divided",
            r"Your intercept has not been divided by $\theta_1$. Put your temperature back into the line, and see "
            "what it gives.",
            lambda theta0, theta1, delay, loss: special.logit(delay / loss) / theta1 - theta0,
        ),
        Mistake(
            "intercept_added",
            "The intercept has the wrong sign in your formula. Put your temperature back into the line, and see what"
            " it gives.",
            lambda theta0, theta1, delay, loss: (special.logit(delay / loss) + theta0) / theta1,
        ),
        Mistake(
            "odds_for_log_odds",
            "At your temperature the linear predictor equals the break-even odds. It is on another scale.",
            lambda theta0, theta1, delay, loss: (delay / (loss - delay) - theta0) / theta1,
        ),
        Mistake(
            "logistic_for_logit",
            "The break-even probability has gone through the logistic function. Which function takes a probability "
            "to the line?",
            lambda theta0, theta1, delay, loss: (special.expit(delay / loss) - theta0) / theta1,
        ),
        Mistake(
            "costs_upside_down_and_taken_as_odds",
            "At your temperature the odds of distress are `loss / delay`, so a greater loss would make you launch in"
            " colder weather. At which probability are the two expected costs equal?",
            lambda theta0, theta1, delay, loss: (np.log(loss / delay) - theta0) / theta1,
        ),
        Mistake(
            "costs_added_and_taken_as_odds",
            "At your temperature the odds of distress are `delay / (delay + loss)`. Write down the expected cost of "
            "each action: does either hold both costs?",
            lambda theta0, theta1, delay, loss: (np.log(delay / (delay + loss)) - theta0) / theta1,
        ),
        Mistake(
            "stopped_at_the_probability",
            "That is the probability at which the two actions cost the same. At which temperature is it reached?",
            lambda theta0, theta1, delay, loss: delay / loss,
        ),
    ],
    alternatives=[
        lambda theta0, theta1, delay, loss: -(theta0 + np.log(loss / delay - 1)) / theta1,
        lambda theta0, theta1, delay, loss: (np.log(delay) - np.log(loss - delay)) / theta1 - theta0 / theta1,
    ],
    why="Unequal costs leave the model alone, and move the threshold that you apply to it.",
    hints=[
        r"Write the expected cost of each action in terms of $\pi$, and find the $\pi$ at which they are equal.",
        "Carry that probability to the scale on which the model is a straight line.",
    ],
    points=2,
)

bernoulli_likelihood_derivation = Derivation(
    symbols=dict(
        pi_i=Fixed(probability=True),
        y_i=Random(mean="pi_i", independent=True, binary=True),
        eta_i=Defined("log(pi_i / (1 - pi_i))", called=r"$\eta_i$ is the log-odds"),
        **{"logit(t)": Defined("log(t / (1 - t))")},
    ),
    start="log(prod_i pi_i^y_i (1 - pi_i)^(1 - y_i))",
    goal="sum_i (y_i eta_i - log(1 + exp(eta_i)))",
    alternatives=[
        """
        log(prod_i pi_i^y_i (1 - pi_i)^(1 - y_i))
        = log(prod_i (pi_i / (1 - pi_i))^y_i (1 - pi_i))
        = log(prod_i exp(eta_i)^y_i / (1 + exp(eta_i)))
        = sum_i (y_i eta_i - log(1 + exp(eta_i)))
        """,
        """
        log(prod_i pi_i^y_i (1 - pi_i)^(1 - y_i))
        = sum_i (y_i log(pi_i) + (1 - y_i) log(1 - pi_i))
        = sum_i (y_i (eta_i - log(1 + exp(eta_i))) - (1 - y_i) log(1 + exp(eta_i)))
        = sum_i (y_i eta_i - log(1 + exp(eta_i)))
        """,
    ],
    false_chains=[
        """
        log(prod_i pi_i^y_i (1 - pi_i)^(1 - y_i))
        = sum_i (y_i log(pi_i) (1 - y_i) log(1 - pi_i))  # false
        """,
        """
        log(prod_i pi_i^y_i (1 - pi_i)^(1 - y_i))
        = sum_i (y_i log(pi_i) + (1 - y_i) log(1 - pi_i))
        = sum_i (y_i eta_i - log(1 - pi_i))  # false
        """,
    ],
    why="The outcomes enter only through a term that is linear in the parameters.",
    hints=[
        "A logarithm turns a product into a sum, and a power into a multiple. Then gather the terms that hold $y_i$.",
        r"The odds are $e^{\eta_i}$. What is one plus the odds, in terms of $\pi_i$?",
    ],
)
