"""Problems on a Normal model with a nonlinear mean."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from reglab.problems import Draft, Plot, dot, exp, generator, log, products, roundable, sqrt, table
from reglab.problems.quantity import quantity


@dataclass(frozen=True)
class Curve:
    """A mean at one θ, in LaTeX and as functions of x: its value, its slope in θ, and its slope in x."""

    theta: float
    shape: str
    derivative: str
    mean: Callable[[float], Any]
    slope: Callable[[float], Any]
    slope_in_x: Callable[[float], Any]

    def model(self, sd: float) -> str:
        """The sentence that states the model."""
        return (
            r"Given the $x_i$, outcomes are independent and Normal, with mean "
            rf"$\mu(x \mid \theta) = {self.shape}$ and known standard deviation $\sigma = {sd}$."
        )


def some_curve(p: Draft) -> Curve:
    """A decay, a saturation, a power or a dilution."""
    a, r, k, c = p.pick(10, 20, 30), p.pick(0.2, 0.3, 0.5), p.integer(2, 5), p.pick(0.5, 1.5, 2)
    return p.pick(
        Curve(r, rf"{a}e^{{-\theta x}}", rf"-{a}x e^{{-\theta x}}",
              lambda x: a * exp(-r * x), lambda x: -a * x * exp(-r * x), lambda x: -a * r * exp(-r * x)),
        Curve(k, rf"{a}x/(\theta + x)", rf"-{a}x/(\theta + x)^2",
              lambda x: a * x / (k + x), lambda x: -a * x / (k + x) ** 2, lambda x: a * k / (k + x) ** 2),
        Curve(c, r"x^\theta", r"x^\theta \log x", lambda x: x**c, lambda x: x**c * log(x), lambda x: c * x ** (c - 1)),
        Curve(r, rf"{a}/(1 + \theta x)", rf"-{a}x/(1 + \theta x)^2",
              lambda x: a / (1 + r * x), lambda x: -a * x / (1 + r * x) ** 2, lambda x: -a * r / (1 + r * x) ** 2),
    )  # fmt: skip


@generator("12", "The information in a curve")
def curve_information(p: Draft) -> None:
    """Fisher information and a standard error, for a mean that has not been seen before."""
    curve, x, sd = some_curve(p), p.integers(2, 6, 2), p.pick(0.5, 1.5, 2)
    copies, slopes = p.integer(4, 10), [curve.slope(value) for value in x]
    p.say(
        curve.model(sd),
        f"There are {copies} outcomes at $x = {x[0]}$ and as many at $x = {x[1]}$. "
        rf"They give $\hat\theta = {curve.theta}$.",
    )
    total, in_x = copies * dot(slopes, slopes), [curve.slope_in_x(value) for value in x]
    information = p.number(
        r"Find the Fisher information in the whole sample, at $\hat\theta$.",
        total / sd**2,
        hint=r"Each outcome brings $(\partial\mu/\partial\theta)^2/\sigma^2$.",
        working=rf"$\mu' = {curve.derivative}$, which is ${slopes[0]}$ and ${slopes[1]}$ at the two values. "
        rf"So $I = {copies}\,\big(({slopes[0]})^2 + ({slopes[1]})^2\big)/{sd}^2$.",
    )
    p.mistake("slope_in_x", copies * dot(in_x, in_x) / sd**2, r"Differentiate the mean in $\theta$, and not in $x$.")
    p.mistake("sd_for_variance", total / sd, r"Divide by $\sigma^2$, and not by $\sigma$.")
    p.mistake("repeats_ignored", total / copies / sd**2, "Every outcome counts, and there are several at each value.")
    p.number(
        r"Find the approximate standard error of $\hat\theta$.",
        1 / sqrt(information),
        hint=r"$\hat\theta$ is approximately $N(\theta, 1/I)$.",
        working=rf"It is $1/\sqrt I = 1/\sqrt{{{information}}}$.",
    )
    p.mistake("variance_for_se", 1 / information, "That is the variance.")


@generator("12", "The score of a curve")
def curve_score(p: Draft) -> None:
    """The score at a trial value, and which way it points."""
    curve, x, sd = some_curve(p), p.integers(2, 6, 2), p.pick(0.5, 2)
    y = [round(quantity(curve.mean(value)).value) + p.integer(-3, 3) for value in x]
    p.require(min(y) > 0)
    p.say(curve.model(sd), table({"$x$": x, "$y$": y}))
    slopes, misses = (
        [curve.slope(value) for value in x],
        [o - roundable(curve.mean(v)) for v, o in zip(x, y, strict=True)],
    )
    score = p.number(
        rf"Find the score, $\ell'(\theta)$, at $\theta = {curve.theta}$.",
        dot(slopes, misses) / sd**2,
        hint=r"Differentiate $-\sum (y_i - \mu_i)^2/(2\sigma^2)$ by the chain rule.",
        working=rf"The score is $\sum \mu_i'\,(y_i - \mu_i)/\sigma^2$, with $\mu' = {curve.derivative}$. "
        rf"That is $({products(slopes, misses)})/{sd}^2$.",
    )
    p.mistake("no_chain_rule", dot(misses) / sd**2, r"The chain rule brings a factor $\partial\mu/\partial\theta$.")
    p.mistake("variance_left_out", dot(slopes, misses), r"The score is divided by $\sigma^2$.")
    p.decision(
        r"Which small change in $\theta$ raises the likelihood?",
        score,
        "An increase",
        "A decrease",
        hint="The score is the slope of the log-likelihood.",
        working=f"The score is {'positive' if score.value > 0 else 'negative'}, and it points uphill.",
    )


@generator("12", "Predicting from a curve")
def curve_prediction(p: Draft) -> None:
    """Split a prediction's error into estimation and noise."""
    curve, x, sd = some_curve(p), p.integer(2, 8), p.pick(0.5, 1.5, 2)
    slope = curve.slope(x)
    # The error of the fit is made comparable with the noise, so that both matter.
    information = round(abs(quantity(slope).value) / (sd * p.decimal(0.4, 0.8))) ** 2
    p.require(curve.theta * information**0.5 >= 5 and information < 10_000)
    p.say(
        curve.model(sd),
        rf"The fit gives $\hat\theta = {curve.theta}$, and the sample's information is $I = {information}$.",
    )
    se = p.number(
        f"Find the approximate standard error of the fitted mean at $x = {x}$.",
        abs(slope) / information**0.5,
        hint=r"Use the delta method, with $g(\theta) = \mu(x \mid \theta)$.",
        working=rf"$\mu' = {curve.derivative}$, which is ${slope}$ there. "
        rf"The standard error is $|\mu'|/\sqrt I = {abs(slope)}/{information**0.5}$.",
    )
    p.mistake(
        "se_of_theta", information**-0.5, r"That is the standard error of $\hat\theta$. Carry it through the mean."
    )
    p.number(
        "Find the margin, or half-width, of an approximate 95% interval for a new, independent outcome there. "
        "Use 1.96.",
        1.96 * sqrt(sd**2 + se**2),
        hint="The new outcome's noise and the error of the fit are independent.",
        working=rf"Their variances add, so the margin is $1.96\sqrt{{{sd}^2 + {se}^2}}$.",
    )
    p.mistake("sds_added", 1.96 * (sd + se), "Add the variances, and not the standard deviations.")
    p.mistake("noise_left_out", 1.96 * se, "That is the margin for the mean. A new outcome has noise too.")
    p.mistake("estimation_left_out", 1.96 * sd, r"That treats $\hat\theta$ as exact.")


@generator("12", "Where to measure")
def most_informative_point(p: Draft) -> None:
    """The x at which the mean is most sensitive to θ."""
    a, r, k, sd = p.pick(10, 20, 50), p.pick(0.1, 0.2, 0.25, 0.4), p.integer(2, 8), p.pick(0.5, 2, 4)
    theta, shape, size, root, best, slope_at = p.pick(
        (r, rf"{a}e^{{-\theta x}}", rf"{a}x e^{{-\theta x}}", r"1/\theta", 1 / r, lambda x: a * x * exp(-r * x)),
        (k, rf"{a}x/(\theta + x)", rf"{a}x/(\theta + x)^2", r"\theta", k, lambda x: a * x / (k + x) ** 2),
        (r, rf"{a}/(1 + \theta x)", rf"{a}x/(1 + \theta x)^2", r"1/\theta", 1 / r, lambda x: a * x / (1 + r * x) ** 2),
        (
            r,
            rf"{a}e^{{-\theta x^2}}",
            rf"{a}x^2 e^{{-\theta x^2}}",
            r"1/\sqrt\theta",
            r**-0.5,
            lambda x: a * x**2 * exp(-r * x**2),
        ),
    )
    p.say(
        rf"You may measure one outcome, at any $x \ge 0$. It is Normal, with mean $\mu(x \mid \theta) = {shape}$ and "
        rf"known standard deviation $\sigma = {sd}$. Take $\theta = {theta}$."
    )
    x = p.number(
        r"Which $x$ gives the most information about $\theta$?",
        best,
        hint=r"Maximise $|\partial\mu/\partial\theta|$ over $x$.",
        working=rf"The information grows with $|\mu'| = {size}$. That is zero at $x = 0$ and tends to zero far out, "
        f"so its maximum is at the one positive root of its derivative in $x$, which is $x = {root}$.",
    )
    p.mistake("at_zero", 0, r"At $x = 0$ the mean does not depend on $\theta$, so you learn nothing there.")
    steepest = slope_at(x)
    p.number(
        "How much information does that outcome bring?",
        steepest**2 / sd**2,
        hint=r"One outcome brings $(\mu')^2/\sigma^2$.",
        working=rf"There $|\mu'| = {steepest}$, so the information is ${steepest}^2/{sd}^2$.",
    )
    p.mistake("slope_not_squared", steepest / sd**2, "The slope is squared in the information.")


@generator("12", "Reading a log-likelihood")
def read_log_likelihood(p: Draft) -> None:
    """A standard error from the curvature of a plotted log-likelihood."""
    best, half, top = p.integer(7, 14), p.pick(1, 3, 4), -p.integer(10, 40)
    grid = [best + half * (step / 40 - 1.5) for step in range(121)]
    reach, se = int(1.5 * half), half / 2
    seen = f"A parabola with its top, {top}, at {best}. Its height is {top - 2} at {best - half} and at {best + half}."
    p.say(
        "The plot shows a log-likelihood that is very nearly a parabola. "
        r"It is 2 below its maximum at two whole values of $\theta$.",
        Plot(
            grid, [top - ((t - best) / se) ** 2 / 2 for t in grid], "θ", "Log-likelihood", seen,
            curve=True, grid=(range(best - reach, best + reach + 1), range(top - 4, top + 1)),
        ),
    )  # fmt: skip
    information = p.number(
        r"Find the observed information, $-\ell''(\hat\theta)$.",
        1 / se**2,
        hint=r"Near its top, $\ell(\theta) \approx \ell(\hat\theta) - \tfrac12 I\,(\theta - \hat\theta)^2$.",
        working=rf"The curve falls by 2 at a distance of {half} from $\hat\theta = {best}$, "
        rf"so $\tfrac12 I \times {half}^2 = 2$.",
    )
    p.mistake("half_lost", 2 / half**2, r"The parabola falls by $\tfrac12 I$ times the squared distance.")
    p.number(
        r"Find the upper end of the approximate 95% interval $\hat\theta \pm 1.96\,\se$.",
        best + 1.96 / sqrt(information),
        hint=r"The standard error is $1/\sqrt I$.",
        working=rf"$\se = 1/\sqrt{{{information}}} = {se}$, so the end is ${best} + 1.96 \times {se}$.",
    )
    p.mistake("variance_for_se", best + 1.96 / information, r"$1/I$ is the variance. Take its square root.")
