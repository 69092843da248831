# ---
# jupyter:
#   lesson:
#     summary: How a tangent line carries a standard error through a function, and where it lets go
#     minutes: 85
#     needs: ["06", "10"]
#     topics:
#       delta method: The theorem and its proof
#       Slutsky's theorem: The theorem and its proof
#       proportion, its log and its logit: A proportion on three scales
#       delta method, second order: When the tangent is flat
#       delta method, several parameters: Several estimates at once
#       interval for a fitted probability: Two intervals for one cold morning
# ---

# %% [markdown]
r"""
# The delta method

The forecast for the launch of *Challenger* was 31 °F. In lessons 09 and 10 we fitted a logistic curve to the 23 earlier
flights, and at that temperature it puts the probability of O-ring distress at 0.9996. That sounds like certainty. Yet it
comes from a few flights, none of them colder than 53 °F.

**How sure could anyone have been of that 0.9996?** Lesson 10 gave us standard errors, but for an intercept and a slope,
and nobody decides a launch on an intercept. This happens all the time: theory hands us the error of one quantity, and we care
about a *function* of it. We need a way to carry an error through a function, and a tangent line will do it.

By the end you will be able to prove the delta method, use it on one estimate or several, and recognise the places where its
answer should not be believed. Allow about 85 minutes, and have paper to hand.
"""

# %%
import numpy as np
import sympy as sp
from scipy import special, stats

from reglab import check, data, explore, hint, once_written, progress

challenger = data.challenger()

# %%
explore.far_from_the_flights()

# %% [markdown]
r"""
## Every smooth curve is straight up close

Start with one estimate $T$ of one parameter $\theta$, and suppose that we want $g(\theta)$. The natural estimate is $g(T)$. If $g$
were a straight line, $g(t) = a + bt$, we would know everything: $g(T)$ would have $b^2$ times the variance of $T$, and would be Normal if $T$ was.

Our $g$ is curved. But a good estimate seldom strays far from $\theta$, so it only ever meets a short piece of the curve, and a short piece
of a smooth curve is nearly its own tangent:

$$g(T) \;\approx\; g(\theta) + g'(\theta)\,(T - \theta).$$

On the right, only $T$ is random. That is the whole idea, and the small difference $T - \theta$, once written $\delta$, gives the method its name.

In the picture, $T$ is exactly Normal with mean $\theta$ and variance $1/n$. Its values travel up to the curve and across. The right-hand panel
magnifies the error in $g(T)$ by $\sqrt n$, so that we can watch its shape while it shrinks.

**Predict first.** The curve $e^t - 1$ is steeper to the right of $\theta$ than to the left. Which tail of $g(T)$ will be the longer? Will the lopsidedness
survive as $n$ grows?
"""

# %%
explore.along_the_tangent()

# %% [markdown]
r"""
**Now answer.** How large must $n$ be before you would call the two shapes the same? Then set $\theta = 0$ and try both curves.
For one of them no $n$ is large enough to give a bell. What is special about that curve at that point? Keep your answer, for we shall come back to it.
"""

# %% [markdown]
r"""
### An error bar for the age of the universe

In lesson 02 you turned Hubble's slope $\theta$ into an age for the universe. Once the units are converted, that age is $978/\theta$ billion years. The estimated slope is 424, with a standard error of 42.
Replace the curve by its tangent at the estimate, and find the standard error of the age, in billions of years, to at least three significant figures.
"""

# %% exercise="hubble_age_error"
### BEGIN SOLUTION
hubble_age_error = 978 / 424**2 * 42
### END SOLUTION

# %% [markdown]
r"""
## The theorem and its proof

"Nearly its own tangent" is a hope. To make it a theorem we need a sequence of estimates $T_n$, one for each sample size, and two kinds of limit.
A sequence tends to a constant $c$ **in probability** if its chance of being farther than any given distance from $c$ tends to zero. It tends to a law
**in distribution**, written $\xrightarrow{d}$, if its distribution function tends to that law's, wherever the latter is continuous. For a constant limit the two are the same.

> **The delta method.** Suppose that $\sqrt n\,(T_n - \theta) \xrightarrow{d} N(0, \sigma^2)$ with $\sigma^2 > 0$, and that $g$ is differentiable at $\theta$ with $g'(\theta) \neq 0$. Then
>
> $$\sqrt n\,\big(g(T_n) - g(\theta)\big) \;\xrightarrow{d}\; N\big(0,\ \sigma^2 g'(\theta)^2\big).$$

We borrow two tools from probability.

- **Continuous mapping.** If $A_n \to c$ in probability and $h$ is continuous at $c$, then $h(A_n) \to h(c)$ in probability. Likewise, a continuous function preserves a limit in distribution.
- **Slutsky's theorem.** If $A_n \to c$ in probability and $B_n \xrightarrow{d} B$, then $A_n B_n \xrightarrow{d} cB$ and $A_n + B_n \xrightarrow{d} c + B$. No independence is needed.

The trick is to work with the chord, which is exact, in place of the tangent, which is not. Let $r(t)$ be the slope of the chord from $\theta$ to $t$:

$$r(t) = \frac{g(t) - g(\theta)}{t - \theta} \quad \text{for } t \neq \theta, \qquad r(\theta) = g'(\theta).$$
"""

# %% [markdown]
r"""
### Prove the delta method

Put steps in order to prove the theorem. Two of them are false in general: leave them out. Answer with a list such as `["a", "b", "c"]`.

- **(a)** By continuous mapping, $r(T_n) \to g'(\theta)$ in probability.
- **(b)** That limit is a constant times a Normal variable, so its law is $N\big(0, \sigma^2 g'(\theta)^2\big)$.
- **(c)** By the definition of $r$, we can write $\sqrt n\,\big(g(T_n) - g(\theta)\big)$ as the product $r(T_n) \cdot \sqrt n\,(T_n - \theta)$.
- **(d)** $T_n$ is centred on $\theta$, so $E\,g(T_n) = g(\theta)$.
- **(e)** By Slutsky's theorem, that product tends in distribution to $g'(\theta) Z$, where $Z \sim N(0, \sigma^2)$.
- **(f)** $T_n - \theta$ is $1/\sqrt n$ times something that has a limiting law, so $T_n \to \theta$ in probability.
- **(g)** Once $n$ is large enough, $g(T_n) = g(\theta) + g'(\theta)(T_n - \theta)$ exactly.
- **(h)** To say that $g$ is differentiable at $\theta$ is to say that $r$ is continuous there.
"""

# %% exercise="delta_method_proof"
### BEGIN SOLUTION
delta_method_proof = ["c", "f", "h", "a", "e", "b"]
### END SOLUTION

# %% [markdown]
r"""
In practice we have one $n$, and read the limit as an approximation. There is a snag: the limiting variance holds $\theta$, which we do not know. So we evaluate
the slope at $T_n$ instead, as you did for Hubble, and use an estimate of $\sigma^2$ if need be. This costs nothing in the limit. If $g'$ is continuous at $\theta$ and $\hat\sigma \to \sigma$ in probability,
the ratio of the true standard deviation to the estimated one tends to 1, and Slutsky's theorem lets us multiply by it.

An approximately Normal estimate gives an interval in the usual way: go $z$ standard errors to either side, where $z$ is chosen so that
the standard Normal has probability `level` between $-z$ and $z$.
"""

# %% [markdown]
r"""
### An interval for any function

Return the delta-method interval for $g(\theta)$ as a pair `(low, high)`, symmetric about its estimate. Here `estimate` is the observed $T_n$, and `sigma2` is the $\sigma^2$ of the theorem,
the variance of the limit of $\sqrt n\,(T_n - \theta)$. The arguments `g` and `g_prime` are Python functions, and `level` is a number such as 0.9.
The standard Normal value with probability `q` below it is `stats.norm.ppf(q)`.
"""

# %% exercise="delta_interval"
def delta_interval(g, g_prime, estimate, sigma2, n, level):
    """An approximate confidence interval for g(theta), as (low, high)."""
    ### BEGIN SOLUTION
    standard_error = abs(g_prime(estimate)) * np.sqrt(sigma2 / n)
    margin = stats.norm.ppf((1 + level) / 2) * standard_error
    return g(estimate) - margin, g(estimate) + margin
    ### END SOLUTION

# %% [markdown]
r"""
## A proportion on three scales

Put temperature aside for a moment. Of the 23 flights, 7 had some distress. If each of $n$ independent trials succeeds with probability $\pi$, strictly between 0 and 1, the count $S_n$ is
Binomial, and the proportion $\hat\pi = S_n/n$ is an average of Bernoulli variables, each of variance $\pi(1 - \pi)$. The central limit theorem then supplies just what the delta method asks for:

$$\sqrt n\,(\hat\pi - \pi) \;\xrightarrow{d}\; N\big(0,\ \pi(1 - \pi)\big).$$

Risks are usually compared by their ratios, which become differences on the scale of $\log\pi$. And logistic regression lives on a third scale, that of
$\operatorname{logit}\pi = \log\big(\pi/(1 - \pi)\big)$.
"""

# %% [markdown]
r"""
### The log and the logit

By the delta method, $\log\hat\pi$ and $\operatorname{logit}\hat\pi$ are each approximately Normal. Return the variances of those two Normal laws, in that order, as formulas in $\pi$ and $n$.
They are for the estimates themselves, with no magnifying by $\sqrt n$. Should you need a logarithm, write `sp.log`.
"""

# %% exercise="log_and_logit_variances"
def log_and_logit_variances(pi, n):
    """The approximate variances of the log and of the logit of a sample proportion."""
    ### BEGIN SOLUTION
    return (1 - pi) / (n * pi), 1 / (n * pi * (1 - pi))
    ### END SOLUTION

# %% [markdown]
r"""
Try a small $\pi$ in your formulas. A rare event has a proportion that hardly varies, but the Normal law for its logarithm is very wide: what counts on that scale is the expected number of *successes*,
not the number of trials. Here is the exact law of $\log\hat\pi$, standardised by the delta method's mean and standard deviation, as that number grows.
Each count from 1 upwards has a bar, whose area is its probability.
"""

# %%
explore.log_proportion_settles()

# %% [markdown]
r"""
### Does the interval keep its promise?

Simulate `reps` experiments, each of `n` trials with success probability `pi`; `rng.binomial(n, pi, reps)` gives their counts. For each, build the 95% delta-method interval for $\log\pi$
as an experimenter would have to, from that experiment's count alone. Return the share of **all** `reps` experiments whose interval holds the true value.

An experiment with no successes gives no interval, and counts as a miss. Work on whole arrays if you can, since calling SciPy thousands of times is slow.
"""

# %% exercise="log_interval_coverage"
def log_interval_coverage(pi, n, reps, rng):
    """The share of simulated experiments whose 95% interval for log(pi) covers it."""
    ### BEGIN SOLUTION
    counts = rng.binomial(n, pi, reps)
    pi_hat = counts[counts > 0] / n
    standard_error = np.sqrt((1 - pi_hat) / (n * pi_hat))
    return np.sum(np.abs(np.log(pi_hat / pi)) <= 1.96 * standard_error) / reps
    ### END SOLUTION

# %%
with once_written:
    for trials in [23, 100, 1000]:
        covered = log_interval_coverage(0.03, trials, 2000, np.random.default_rng(11))
        print(f"π = 0.03, n = {trials:4}: {covered:.0%} of the intervals cover")

# %% [markdown]
r"""
The promise is kept in the end. With a rare event and 23 trials, it is not even close.
"""

# %% [markdown]
r"""
### The variance of what?

Take $\pi = 0.3$, and let $v_n$ be your delta-method variance for $\log\hat\pi$. Which one statement is true? Answer with a letter in quotes.

- **(a)** $\operatorname{Var}(\log\hat\pi) = v_n$ for every $n$, because the variance of $\hat\pi$ that went into it is exact.
- **(b)** $\operatorname{Var}(\log\hat\pi)$ differs from $v_n$, but the ratio of the two tends to 1 as $n$ grows.
- **(c)** The delta method does not apply, since $\log\hat\pi$ is not always a finite number.
- **(d)** $\log\hat\pi$ has no variance at any $n$, yet the Normal limit holds.
"""

# %% exercise="log_proportion_variance_meaning"
### BEGIN SOLUTION
log_proportion_variance_meaning = "d"
### END SOLUTION

# %% [markdown]
r"""
## When the tangent is flat

Every hypothesis of a theorem is there to keep something out. Before we look at what happens without them, make sure that you can tell when they hold.
"""

# %% [markdown]
r"""
### Where is there a bell?

In which of these cases does $\sqrt n\,\big(g(\hat\pi) - g(\pi)\big)$ tend to a Normal law with a positive variance? Give all that do, as a set such as `{"a", "b"}`.

- **(a)** $g(t) = t(1 - t)$, when $\pi = 1/2$
- **(b)** $g(t) = \operatorname{logit} t$, when $\pi = 1/2$
- **(c)** $g(t) = |t - 1/2|$, when $\pi = 1/2$
- **(d)** $g(t) = (t - 1/2)^3$, when $\pi = 1/2$
- **(e)** $g(t) = t(1 - t)$, when $\pi = 1/4$
"""

# %% exercise="normal_limit_cases"
### BEGIN SOLUTION
normal_limit_cases = {"b", "e"}
### END SOLUTION

# %% [markdown]
r"""
Go back to the curve that defeated the first picture: $g(t) = t^2 + 1$ at $\theta = 0$, where the tangent is flat. Our proof still runs, but it ends at $0 \cdot Z$.
That is true and of little use. It says only that the error in $g(T_n)$ shrinks faster than $1/\sqrt n$, and it would be absurd to report a standard error of zero. We need a stronger magnifying glass, so multiply by $n$:

$$n\,\big(g(T_n) - g(0)\big) = \big(\sqrt n\,T_n\big)^2.$$

In the picture $\sqrt n\,T_n$ was standard Normal. The square of a standard Normal variable has the **chi-squared law with one degree of freedom**, $\chi^2_1$, with mean 1 and variance 2.
It is no bell, and could not be: at the bottom of a valley, every error leads uphill.

The same happens in general. If $g'(\theta) = 0$ and $g''(\theta)$ exists, Taylor's theorem gives

$$g(t) - g(\theta) = q(t)\,(t - \theta)^2, \qquad \text{where } q(t) \to \tfrac12\, g''(\theta) \text{ as } t \to \theta,$$

and $q$ can play the part that the chord's slope $r$ played before.
"""

# %% [markdown]
r"""
### The second-order delta method

Suppose that $\sqrt n\,(T_n - \theta) \xrightarrow{d} N(0, \sigma^2)$, that $g'(\theta) = 0$, and that $g''(\theta)$ is a number $c \neq 0$. Follow the earlier proof to find the limiting law of $n\,\big(g(T_n) - g(\theta)\big)$.
Divide by $n$, and you have an approximate law for the error $g(T_n) - g(\theta)$ itself. Return the mean and the variance of that approximate law, in that order, as formulas in `c`, `n` and `sigma2`, which is $\sigma^2$.
"""

# %% exercise="flat_tangent_moments"
def flat_tangent_moments(c, sigma2, n):
    """The mean and variance of the law that approximates g(T) - g(theta) at a flat point."""
    ### BEGIN SOLUTION
    multiple = c * sigma2 / (2 * n)
    return multiple, 2 * multiple**2
    ### END SOLUTION

# %% [markdown]
r"""
Here is that limit at work on $\hat\pi(1 - \hat\pi)$, the estimated variance of one trial. For a fair coin it can only err downwards, since $t(1 - t)$ never exceeds $1/4$.
Notice the middle panel too. A tangent that is *nearly* flat satisfies the theorem, but needs a very large $n$ to show it.
"""

# %%
explore.bell_to_chi_squared()

# %% [markdown]
r"""
## Several estimates at once

A fitted probability depends on an intercept and a slope, so we need the method for a vector $\hat\theta$. Suppose that $\sqrt n\,(\hat\theta - \theta) \xrightarrow{d} N(0, \Sigma)$, and that $g$ turns the vector into one number.
The tangent line becomes a tangent plane, whose slopes are the gradient $\nabla g$, the column of partial derivatives at $\theta$. To be differentiable there means that

$$\sqrt n\,\big(g(\hat\theta) - g(\theta)\big) = \nabla g^\top \sqrt n\,(\hat\theta - \theta) + R(\hat\theta)\, \big\lVert \sqrt n\,(\hat\theta - \theta) \big\rVert,$$

with $R(t) \to 0$ as $t \to \theta$. The last term is something that tends to zero times something with a limiting law, so Slutsky's theorem removes it. The first is a fixed linear
function of a vector with a Normal limit, and lesson 06's rule $A \Sigma A^\top$ gives its variance, which we require to be positive. Writing $V = \Sigma/n$ for the approximate covariance matrix of $\hat\theta$ itself,

$$g(\hat\theta) \text{ is approximately } N\big(g(\theta),\ \nabla g^\top \, V\, \nabla g\big).$$

For logistic regression, lesson 10 estimated $V$ by $(X^\top W X)^{-1}$. It already shrinks with the sample size, so there is no further $n$ to divide by. A few Newton steps bring it back.
(`special.expit` is SciPy's logistic function, and `special.logit` its inverse.)
"""

# %%
flight_design = np.column_stack([np.ones(23), challenger.temperature])
flight_theta = np.zeros(2)
for _ in range(8):
    flight_pi = special.expit(flight_design @ flight_theta)
    flight_cov = np.linalg.inv(flight_design.T * (flight_pi * (1 - flight_pi)) @ flight_design)
    flight_theta += flight_cov @ flight_design.T @ (challenger.any_distress - flight_pi)

print("estimates: ", flight_theta.round(4).tolist())
print("covariance:", flight_cov.round(4).tolist())

# %% [markdown]
r"""
Do not overlook the off-diagonal entry. The two estimates have a correlation of −0.997: the flights pin the curve down near 68 °F, so a steeper fall must come with a higher intercept, away at 0 °F.
In a prediction near the data, their errors largely cancel.

## Two intervals for one cold morning

A new launch has a row of predictors $x = (1, \text{temperature})$, log-odds $\eta = x\theta$, and probability $\pi = 1/(1 + e^{-\eta})$. The slope of the logistic function is $\pi(1 - \pi)$, so by the
chain rule $\nabla g = \pi(1 - \pi)\,x^\top$. The **direct interval** is $\hat\pi$ plus or minus 1.96 of the standard errors that this gradient gives.
"""

# %%
cold_morning = np.array([1, 31])
cold_pi = special.expit(cold_morning @ flight_theta)
cold_gradient = cold_pi * (1 - cold_pi) * cold_morning
cold_error = np.sqrt(cold_gradient @ flight_cov @ cold_gradient)
direct_interval = cold_pi + np.array([-1.96, 1.96]) * cold_error
print(direct_interval.round(4))

# %% [markdown]
r"""
This claims to know the probability to within a third of a percentage point, from 23 flights in much warmer weather. It also allows a probability above 1. Something has gone wrong.

There is another route. If $h$ is strictly increasing, then $a \le \eta \le b$ and $h(a) \le h(\eta) \le h(b)$ are *the same event*. So an interval for one quantity can be turned into an interval
for the other with exactly the same coverage, and no tangent is needed for that step. We are free to make our Normal approximation on whichever scale suits it best.
"""

# %% [markdown]
r"""
### An interval that stays in bounds

Make the Normal approximation on the scale of the log-odds, and return the resulting 95% interval for the *probability*, as `(low, high)`.
The one-dimensional array `x_new` already starts with its 1, `theta_hat` holds the $p$ fitted coefficients, and `cov` is their $p \times p$ covariance matrix $V$. Use 1.96 or the exact quantile.
"""

# %% exercise="fitted_probability_interval"
def fitted_probability_interval(x_new, theta_hat, cov):
    """A 95% interval for the probability at x_new, built on the log-odds scale."""
    ### BEGIN SOLUTION
    eta = x_new @ theta_hat
    margin = 1.96 * np.sqrt(x_new @ cov @ x_new)
    return special.expit(eta - margin), special.expit(eta + margin)
    ### END SOLUTION

# %% [markdown]
r"""
As $n$ grows the two intervals agree, since over a short enough range the curve is its tangent. But we have 23 flights.

**Predict first.** The direct interval was tiny at 31 °F. As you slide there from 65 °F, away from all the data, will yours shrink too? Guess its lower end: 0.99, 0.9 or 0.5? The picture runs your own `fitted_probability_interval`.
"""

# %%
explore.two_intervals_for_a_launch(fitted_probability_interval)

# %% [markdown]
r"""
**Now answer.** Where do the two intervals agree best, and what does the logistic curve look like there? At which temperatures does the direct interval leave $[0, 1]$?
"""

# %% [markdown]
r"""
### What would you have told them?

At 31 °F, explain why the direct interval is so much narrower than yours, although both come from the same fit. Say which you would report, and name one source of doubt that
*neither* interval allows for. Four or five sentences will do.
"""

# %% [markdown] exercise="cold_launch_report"
r"""
### BEGIN SOLUTION
The direct interval replaces the logistic curve by its tangent at $\hat\eta = 7.8$, where the curve is almost flat, so it shrinks the error in $\hat\eta$ by the tiny factor $\hat\pi(1 - \hat\pi)$.
But $\hat\eta$ has a standard error of 4.0, so its plausible values reach down to about zero, where the curve is steep and nowhere near that tangent.
I would report the interval built on the log-odds, from 0.48 to nearly 1, since it follows the real curve and stays within $[0, 1]$.
Both intervals assume that the log-odds stay linear in temperature 22 °F below the coldest flight, which the data cannot check. Both also trust $\hat\theta$ to be approximately Normal with only 23 flights.
### END SOLUTION
"""

# %% [markdown]
r"""
An engineer might turn the question round. Never mind the risk at a given temperature: at what temperature does the risk reach a given level? This time the function is not linear on any convenient scale,
and the gradient is yours to find.
"""

# %% [markdown]
r"""
### How cold is too cold?

In the model $\operatorname{logit}\pi = \theta_0 + \theta_1 x$, with $\theta_1 \neq 0$, there is one $x$ at which $\pi$ equals a given number `risk`. Return the estimate of that $x$ and its delta-method
standard error, as a pair in that order. The array `theta_hat` is $(\hat\theta_0, \hat\theta_1)$, and `cov` is its $2 \times 2$ covariance matrix.
"""

# %% exercise="risk_threshold"
def risk_threshold(risk, theta_hat, cov):
    """The x at which the fitted probability equals risk, and its standard error."""
    ### BEGIN SOLUTION
    intercept, slope = theta_hat
    threshold = (special.logit(risk) - intercept) / slope
    gradient = np.array([-1, -threshold]) / slope
    return threshold, np.sqrt(gradient @ cov @ gradient)
    ### END SOLUTION

# %%
with once_written:
    for chance in [0.1, 0.5, 0.9]:
        degrees, error = risk_threshold(chance, flight_theta, flight_cov)
        print(f"The risk is {chance:.0%} at {degrees:.1f} °F (standard error {error:.1f} °F)")

# %% [markdown]
r"""
Treat even these with care. We divided by a slope that is only 2.1 standard errors from zero, and near zero a reciprocal is nothing like its tangent.

So how sure could anyone have been? Not 0.9996 sure. Granting the model, our interval runs from about an even chance of distress up to near certainty. With 23 flights its lower end is itself rough:
the *profile likelihood* method, which follows the log-likelihood's own shape in place of a parabola, puts it at 0.80. Either is a far humbler statement, and either
would have been enough: the most *hopeful* reading is the toss of a coin.

## What to remember

- If $T_n$ is approximately $N(\theta, \sigma^2/n)$, then $g(T_n)$ is approximately $N\big(g(\theta),\ g'(\theta)^2 \sigma^2/n\big)$. A standard error is multiplied by $|g'|$. For a vector the variance is
  $\nabla g^\top V \nabla g$, covariances and all.
- The condition is $g'(\theta) \neq 0$; the value of $g(\theta)$ does not matter. Where the slope is zero and $g''(\theta)$ is not, the error is of order $1/n$ and its limit is a multiple of $\chi^2_1$.
- The variance belongs to the **approximating Normal law**. We quote $(1 - \pi)/(n\pi)$ for $\log\hat\pi$, which has no variance at any $n$, because the count can be zero.
- The approximation is good when $g$ is nearly straight over the range in which the estimate wanders. If it is not, build the interval on a better scale and transform its **ends**.

We can now carry an error through a smooth function. Next the function will be the regression curve itself, in [lesson 12, on a nonlinear mean](12_nonlinear_mean.ipynb).

*Data: S. Dalal, E. Fowlkes and B. Hoadley (1989), Journal of the American Statistical Association 84. Hubble's slope is from his 1929 data, as in lesson 02.*
"""

# %%
progress()
