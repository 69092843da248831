"""Problems on logistic and probit regression."""

import math
from statistics import NormalDist

from reglab.problems import Draft, Plot, exp, generator, log, logistic, normal_cdf, printout, stories, table
from reglab.problems.text import listed


@generator("09", "A logistic prediction")
def logistic_prediction(p: Draft) -> None:
    """From coefficients to a probability, and back to an x."""
    (event, predictor), a, b = p.pick(*stories.EVENTS), p.decimal(-4, -1.5), p.decimal(0.3, 0.9)
    x, goal = p.integer(2, 9), p.pick(0.2, 0.75, 0.8, 0.9)
    p.say(
        rf"Let $\pi(x)$ be the probability that {event}, where $x$ is {predictor}. "
        rf"A fit gives $\logit \pi(x) = {a} + {b}x$."
    )
    eta = a + b * x
    p.require(abs(eta) < 3)
    p.number(
        f"Find the fitted probability at $x = {x}$.",
        logistic(eta),
        hint="Find the linear predictor, then undo the logit.",
        working=rf"$\eta = {a} + {b} \times {x} = {eta}$, and $\pi = 1/(1 + e^{{-\eta}})$.",
    )
    p.mistake("odds", exp(eta), "Those are the odds. Turn them into a probability.")
    p.mistake(
        "complement", logistic(-eta), "That is the probability that it does not happen. Check the exponent's sign."
    )
    p.number(
        f"At what $x$ is the fitted probability {goal}?",
        (log(goal / (1 - goal)) - a) / b,
        hint="Take the logit of that probability, and solve for $x$.",
        working=rf"$\logit {goal} = \log({goal}/{1 - goal}) = {log(goal / (1 - goal))}$. Add {-a}, and divide by {b}.",
    )
    p.require(math.log(goal / (1 - goal)) > a)
    p.mistake(
        "no_logit", (goal - a) / b, "The linear predictor equals the logit of the probability, not the probability."
    )
    p.mistake("base_ten", (math.log10(goal / (1 - goal)) - a) / b, "The logit uses the natural logarithm.")


@generator("09", "What an odds ratio does")
def odds_ratio_from_printout(p: Draft) -> None:
    """An odds ratio is not a risk ratio."""
    (event, predictor), b, step = p.pick(*stories.EVENTS), p.decimal(0.15, 0.6, 0.01), p.integer(2, 4)
    before = p.pick(0.2, 0.25, 0.3, 0.4, 0.6)
    rows = {
        "(Intercept)": [f"{p.decimal(-3, -1.6, 0.01):.2f}", "0.71"],
        "x": [f"{b:.2f}", f"{p.decimal(0.08, 0.14, 0.01):.2f}"],
    }
    p.say(
        f"A logistic regression models whether {event}, with $x$ {predictor}.",
        printout(["Estimate", "Std. Error"], rows),
    )
    ratio = p.number(
        f"By what factor are the fitted odds multiplied when $x$ rises by {step}?",
        exp(b * step),
        hint="The coefficient is the change in the log odds for each unit of $x$.",
        working=rf"The log odds rise by ${step} \times {b}$, so the odds are multiplied by $\exp({b * step})$.",
    )
    p.mistake(
        "ratio_times_step", step * exp(b), "Each unit multiplies the odds again, so the factor is raised to a power."
    )
    p.mistake("log_odds", b * step, "That is the change in the log odds.")
    odds = ratio * before / (1 - before)
    p.number(
        f"At some $x$ the fitted probability is {before}. What is it after that rise?",
        odds / (1 + odds),
        hint="Go from the probability to odds, multiply, and go back.",
        working=rf"The odds become ${ratio} \times {before}/{1 - before} = {odds}$, "
        f"and the probability ${odds}/{1 + odds}$.",
    )
    p.mistake("risk_ratio", before * ratio, "The factor multiplies the odds, and not the probability.")


@generator("09", "A probit prediction")
def probit_prediction(p: Draft) -> None:
    """Predict with Φ from a table, on either side of zero."""
    (event, predictor), b, x = p.pick(*stories.EVENTS), p.pick(0.2, 0.4, 0.6), p.integer(2, 8)
    eta, grid = p.decimal(-1.6, 1.6, 0.2), [round(0.2 * step, 1) for step in range(1, 9)]
    a = round(eta - b * x, 1)
    p.require(a < 0)
    p.say(
        f"A probit model for whether {event} has linear predictor $\\eta = {a} + {b}x$, where $x$ is {predictor}.",
        table({"$z$": grid, r"$\Phi(z)$": [f"{NormalDist().cdf(z):.4f}" for z in grid]}),
    )
    chance = p.number(
        f"Find the fitted probability at $x = {x}$.",
        normal_cdf(eta),
        hint=r"The probability is $\Phi(\eta)$, and $\Phi(-z) = 1 - \Phi(z)$.",
        working=rf"$\eta = {a} + {b} \times {x} = {eta}$. The probability is $\Phi({eta})$"
        + (rf", which is $1 - \Phi({-eta})$." if eta < 0 else "."),
    )
    p.mistake("logit_link", logistic(eta), "That is the logistic curve. A probit model uses the Normal one.")
    p.mistake("complement", normal_cdf(-eta), r"That is the other tail. Check the sign of $\eta$.")
    p.number(
        "Find the variance of the 0/1 outcome there, under the fitted model.",
        chance * (1 - chance),
        hint="Given $x$, the outcome is Bernoulli.",
        working=rf"It is $\pi(1 - \pi) = {chance} \times {1 - chance}$.",
    )
    p.mistake("unit_variance", 1, "The Normal curve is only the link. The outcome itself is Bernoulli.")


@generator("09", "A log-likelihood by hand")
def bernoulli_log_likelihood(p: Draft) -> None:
    """The logistic log-likelihood of three observations."""
    a, b, x = p.pick(-2, -1.5, -1), p.pick(0.5, 1), p.integers(1, 5, 3)
    y, eta = p.pick([0, 1, 1], [0, 0, 1], [1, 0, 1], [0, 1, 0]), [a + b * value for value in x]
    p.say(
        r"Three independent 0/1 outcomes follow the model $\logit \pi(x) = \theta_0 + \theta_1 x$.",
        table({"$x$": x, "$y$": y}),
    )
    terms = [log(logistic(e if outcome else -e)) for e, outcome in zip(eta, y, strict=True)]
    total = terms[0] + terms[1] + terms[2]
    p.number(
        rf"Find the log-likelihood at $\theta_0 = {a}$ and $\theta_1 = {b}$. Use natural logarithms.",
        total,
        hint=r"Each observation adds $y\eta - \log(1 + e^\eta)$.",
        working=rf"The linear predictors are ${listed(eta)}$. "
        rf"Adding $y\eta - \log(1 + e^\eta)$ for each gives ${' + '.join(f'{term}' for term in terms)}$.",
    )
    ones = sum(term.value for term, outcome in zip(terms, y, strict=True) if outcome)
    p.mistake("zeros_left_out", ones, r"An outcome of 0 adds $\log(1 - \pi)$ too.")
    p.mistake("likelihood", exp(total), "That is the likelihood. Take its logarithm.")


@generator("09", "Logistic regression on two groups")
def two_group_logistic(p: Draft) -> None:
    """With one 0/1 predictor the MLE has a closed form."""
    event, group = p.pick(("recovered", "treated"), ("germinated", "soaked"), ("passed", "tutored"))
    yes, no = [p.integer(5, 30), p.integer(12, 45)], [p.integer(12, 45), p.integer(5, 30)]
    p.say(
        rf"Let $x = 1$ for those {group} and $x = 0$ for the rest, and $y = 1$ for those that {event}. Outcomes are "
        r"independent, with $\logit \pi(x) = \theta_0 + \theta_1 x$. The table gives counts.",
        table({"$x$": [0, 1], "$y = 1$": yes, "$y = 0$": no}),
    )
    p.require(not 0.8 < yes[0] / no[0] < 1.25)
    share = [yes[g] / (yes[g] + no[g]) for g in (0, 1)]
    intercept = p.number(
        r"Find the maximum likelihood estimate $\hat\theta_0$.",
        log(yes[0] / no[0]),
        hint="Two parameters can match two groups exactly, so each fitted probability is a sample proportion.",
        working=r"The fit matches each group's proportion, so $\hat\theta_0$ is the log odds at $x = 0$: "
        rf"$\log({yes[0]}/{no[0]})$.",
    )
    p.mistake("log_probability", log(share[0]), "That is the log of a probability. You need the log of the odds.")
    p.number(
        r"Find $\hat\theta_1$.",
        log(yes[1] / no[1]) - intercept,
        hint=r"At $x = 1$ the log odds are $\theta_0 + \theta_1$.",
        working=rf"$\hat\theta_1 = \log({yes[1]}/{no[1]}) - \hat\theta_0 = {log(yes[1] / no[1])} - {intercept}$.",
    )
    p.mistake("intercept_kept", log(yes[1] / no[1]), r"That is $\hat\theta_0 + \hat\theta_1$.")
    p.mistake("log_risk_ratio", log(share[1] / share[0]), "That is the log of a risk ratio, and not of an odds ratio.")


@generator("09", "Reading a logistic curve")
def read_logistic_curve(p: Draft) -> None:
    """Both coefficients from two points on the curve."""
    middle, away, height = p.integer(3, 7), p.pick(-3, -2, 2, 3), p.pick(0.1, 0.2, 0.8, 0.9)
    logit = log(height / (1 - height))
    slope, grid = logit.value / away, [step / 10 for step in range(101)]
    seen = f"An S-shaped curve with height 0.5 at x = {middle} and {height} at x = {middle + away}."
    p.say(
        r"The plot shows $\pi(x)$, where $\logit \pi(x) = \theta_0 + \theta_1 x$. "
        f"The curve passes 0.5 and {height} at whole values of $x$.",
        Plot(
            grid, [1 / (1 + math.exp(-slope * (x - middle))) for x in grid], "x", "Probability", seen,
            curve=True, grid=(range(11), [step / 10 for step in range(11)]),
        ),
    )  # fmt: skip
    b = p.number(
        r"Find $\theta_1$.",
        logit / away,
        hint="Take the logit of each of the two heights. On that scale the curve is a straight line.",
        working=rf"The logit is 0 at $x = {middle}$ and $\log({height}/{1 - height}) = {logit}$ at "
        rf"$x = {middle + away}$, so $\theta_1 = {logit}/{away}$.",
    )
    p.mistake(
        "slope_of_probability",
        (height - 0.5) / away,
        r"That is a slope of the probability. $\theta_1$ is the slope of its logit.",
    )
    p.number(
        r"Find $\theta_0$.",
        -b * middle,
        hint="Where the probability is 0.5, the linear predictor is zero.",
        working=rf"$\theta_0 + {b} \times {middle} = 0$.",
    )
    p.mistake("midpoint", middle, r"That is the $x$ at which $\pi = 0.5$, which is $-\theta_0/\theta_1$.")
