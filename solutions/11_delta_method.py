# ---
# jupyter:
#   lesson:
#     summary: How a tangent line carries a standard error through a function, and where it lets go
#     minutes: 90
#     stretch_minutes: 25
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
and nobody decides a launch on an intercept. Theory often hands us the error of one quantity, and we care
about a *function* of it. We need a way to carry an error through a function, and a tangent line will do it.

By the end you will be able to prove the delta method, use it on one estimate or several, and recognise the places where its
answer should not be believed. Allow about 90 minutes, and 25 more for the stretch exercises. Have paper to hand.
"""

# %%
import numpy as np
import sympy as sp
from scipy import special, stats

from reglab import check, data, explore, hint, once_written, progress, solution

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
For one of them no $n$ is large enough to give a bell. What is special about that curve at that point?

<details><summary>Show the answer</summary>

> It is a matter of taste, and the approach is slow. For $e^t - 1$ at $\theta = 0.5$ the tangent puts the middle 95% of the magnified error within $\pm 3.23$. The true range is $-2.06$ to $5.49$ at $n = 4$, with the long tail on the steep side, and still $-3.04$ to $3.44$ at $n = 256$. The lopsidedness
> fades like $1/\sqrt n$. At $\theta = 0$ the curve $t^2 + 1$ is at the bottom of its valley. Its tangent is flat and predicts no error at all, while the true error is never negative.

</details>
"""

# %% [markdown]
r"""
### An error bar for the age of the universe

If the universe has always expanded at the same rate, its age is $1/\theta$, where $\theta$ is Hubble's slope. Take the estimate as 424 km/s per megaparsec, with a standard error of 42.
(A megaparsec is $3.086 \times 10^{19}$ km, and a year is $3.156 \times 10^7$ seconds.) Replace the curve by its tangent at the estimate, and find the standard error of the age, in billions of years, to at least three significant figures.
"""

# %% exercise="hubble_age_error" uses=[]
### BEGIN SOLUTION
hubble_age_error = 978 / 424**2 * 42
### END SOLUTION

# %% [markdown] solution="hubble_age_error"
r"""
First the units. A slope of 1 km/s per megaparsec gives an age of $3.086 \times 10^{19}$ seconds, which is 978 billion years. So the age is $g(\theta) = 978/\theta$.

Near the estimate the curve is almost its tangent, and a straight line multiplies a standard deviation by the size of its slope. Here $g'(\theta) = -978/\theta^2$, so the standard error is

$$\frac{978}{424^2} \times 42 = 0.228 \text{ billion years}.$$

The minus sign says only that a faster expansion means a younger universe. Notice that a reciprocal keeps the *relative* error: 9.9% of the slope has become 9.9% of the age.
"""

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

# %% [markdown] passage="delta_method" extra=true
r"""
**The delta method.** Write $\xrightarrow{d}$ for a limit in distribution. Suppose that $\sqrt n\,(T_n - \theta) \xrightarrow{d} N(0, \sigma^2)$ with $\sigma^2 > 0$, and that $g$ is differentiable at $\theta$ with $g'(\theta) \neq 0$. Then

$$\sqrt n\,\big(g(T_n) - g(\theta)\big) \;\xrightarrow{d}\; N\big(0,\ \sigma^2 g'(\theta)^2\big).$$

In practice we read the limit as an approximation, and evaluate whatever is unknown at the estimate.
"""

# %% [markdown] passage="limit_tools" uses=["delta_method"] extra=true
r"""
Two tools from probability may be used without proof.

- **Continuous mapping.** If $A_n \to c$ in probability and $h$ is continuous at $c$, then $h(A_n) \to h(c)$ in probability. Likewise, a continuous function preserves a limit in distribution.
- **Slutsky's theorem.** If $A_n \to c$ in probability and $B_n \xrightarrow{d} B$, then $A_n B_n \xrightarrow{d} cB$ and $A_n + B_n \xrightarrow{d} c + B$.
"""

# %% [markdown] passage="chord" uses=["limit_tools"] extra=true
r"""
Let $r(t) = \big(g(t) - g(\theta)\big)/(t - \theta)$ be the slope of the chord from $\theta$ to $t$, with $r(\theta) = g'(\theta)$.
"""

# %% [markdown]
r"""
### Prove the delta method

Put steps in order to prove the delta method. Two of them are false in general: leave them out. Answer with a list such as `["a", "b", "c"]`.

- **(a)** By continuous mapping, $r(T_n) \to g'(\theta)$ in probability.
- **(b)** That limit is a constant times a Normal variable, so its law is $N\big(0, \sigma^2 g'(\theta)^2\big)$.
- **(c)** By the definition of $r$, we can write $\sqrt n\,\big(g(T_n) - g(\theta)\big)$ as the product $r(T_n) \cdot \sqrt n\,(T_n - \theta)$.
- **(d)** $T_n$ is centred on $\theta$, so $E\,g(T_n) = g(\theta)$.
- **(e)** By Slutsky's theorem, that product tends in distribution to $g'(\theta) Z$, where $Z \sim N(0, \sigma^2)$.
- **(f)** $T_n - \theta$ is $1/\sqrt n$ times something that has a limiting law, so $T_n \to \theta$ in probability.
- **(g)** Once $n$ is large enough, $g(T_n) = g(\theta) + g'(\theta)(T_n - \theta)$ exactly.
- **(h)** To say that $g$ is differentiable at $\theta$ is to say that $r$ is continuous there.
"""

# %% exercise="delta_method_proof" uses=["chord"]
### BEGIN SOLUTION
delta_method_proof = ["c", "f", "h", "a", "e", "b"]
### END SOLUTION

# %% [markdown] solution="delta_method_proof"
r"""
Work backwards from the tool that finishes the job. Slutsky's theorem (e) wants a product, of something that tends to a constant and something with a limiting law. Step (c) supplies the product, exactly and for every $n$, and the hypothesis gives the law of its second factor.

For the first factor we use continuous mapping (a), which has two needs of its own: an input that converges (f) and a function that is continuous at the limit (h). So (c), (f) and (h) depend on nothing, and may come in any order. Naming the law (b) comes last.

Step (d) passes an expectation through a curve, which fails already for $g(t) = t^2$. Step (g) is true only if $g$ is straight near $\theta$. Using the chord is what spares us from needing it.
"""

# %% [markdown]
r"""
### A scale on which the noise stands still

An average $T$ of $n$ Poisson counts has mean $\theta > 0$ and variance $\theta/n$. Let $g(t) = \sqrt t$. Find the variance of the tangent, `Var(g(theta) + g'(theta) (T - theta))`, in terms of `n` alone. Type a root as `sqrt(theta)`.
"""

# %% exercise="root_variance_derivation" uses=["delta_method"]
### BEGIN SOLUTION
root_variance_derivation = r"""
Var(g(theta) + g'(theta) (T - theta))
= g'(theta)^2 Var(T)
= g'(theta)^2 theta / n
= (1 / (2 sqrt(theta)))^2 theta / n
= 1 / (4 n)
"""
### END SOLUTION

# %% [markdown] solution="root_variance_derivation"
r"""
On the tangent only $T$ is random. A variance ignores the added constants and squares the multiplier, which leaves $g'(\theta)^2\operatorname{Var}T$. That is the delta method's variance.

The square root has slope $1/(2\sqrt\theta)$, so

$$g'(\theta)^2\operatorname{Var}T = \frac{1}{4\theta} \cdot \frac{\theta}{n} = \frac{1}{4n}.$$

The unknown $\theta$ has gone. Larger counts are noisier, but the root flattens just fast enough to make up for it, which is why counts are often plotted on that scale. This is the exact variance of the *tangent*, and only an approximation to that of $\sqrt T$.
"""

# %% [markdown]
r"""
In practice we have one $n$, and read the limit as an approximation. There is a snag: the limiting variance usually holds $\theta$, which we do not know. So we evaluate
the slope at $T_n$ instead, as you did for Hubble, and use an estimate of $\sigma^2$ if need be. This costs nothing in the limit. If $g'$ is continuous at $\theta$ and $\hat\sigma \to \sigma$ in probability,
the ratio of the true standard deviation to the estimated one tends to 1, and Slutsky's theorem lets us multiply by it.


"""

# %% [markdown]
r"""
### An interval for any function

Return the delta-method interval for $g(\theta)$ as a pair `(low, high)`, symmetric about its estimate. Here `estimate` is the observed $T_n$, and `sigma2` is the $\sigma^2$ of the theorem,
the variance of the limit of $\sqrt n\,(T_n - \theta)$. The arguments `g` and `g_prime` are Python functions, and `level` is a number such as 0.9.
The standard Normal value with probability `q` below it is `stats.norm.ppf(q)`.
"""

# %% exercise="delta_interval" uses=["delta_method"]
def delta_interval(g, g_prime, estimate, sigma2, n, level):
    """An approximate confidence interval for g(theta), as (low, high)."""
    ### BEGIN SOLUTION
    standard_error = abs(g_prime(estimate)) * np.sqrt(sigma2 / n)
    margin = stats.norm.ppf((1 + level) / 2) * standard_error
    return g(estimate) - margin, g(estimate) + margin
    ### END SOLUTION

# %% [markdown] solution="delta_interval"
r"""
Undo the magnifying. If $\sqrt n$ times the error has variance $\sigma^2 g'(\theta)^2$, then the error itself has that variance over $n$. Put the estimate in place of $\theta$, and the interval is

$$g(T_n) \;\pm\; z\,\lvert g'(T_n)\rvert\,\frac{\sigma}{\sqrt n}.$$

The slope is taken at the *input* $T_n$, while the centre is the *output* $g(T_n)$. The absolute value is the square root of $g'(T_n)^2$; without it, a decreasing $g$ would give the ends in the wrong order. Each tail holds half of `1 - level`, so the probability below $z$ is `(1 + level) / 2`.
"""

# %% [markdown]
r"""
## A proportion on three scales

Put temperature aside for a moment. Of the 23 flights, 7 had some distress. If each of $n$ independent trials succeeds with probability $\pi$, strictly between 0 and 1, the count $S_n$ is
Binomial, and the proportion $\hat\pi = S_n/n$ is an average of Bernoulli variables, each of variance $\pi(1 - \pi)$. The central limit theorem then supplies just what the delta method asks for:

$$\sqrt n\,(\hat\pi - \pi) \;\xrightarrow{d}\; N\big(0,\ \pi(1 - \pi)\big).$$

Risks are usually compared by their ratios, which become differences on the scale of $\log\pi$. And logistic regression lives on a third scale, that of
$\operatorname{logit}\pi = \log\big(\pi/(1 - \pi)\big)$.
"""

# %% [markdown] passage="proportion" uses=["delta_method"] extra=true
r"""
**A proportion.** Each of $n$ independent trials succeeds with probability $\pi$, strictly between 0 and 1, and $\hat\pi$ is the share that succeed. By the central limit theorem, $\sqrt n\,(\hat\pi - \pi) \xrightarrow{d} N\big(0,\ \pi(1 - \pi)\big)$.
The *logit* of $\pi$ is $\log\big(\pi/(1 - \pi)\big)$.
"""

# %% [markdown]
r"""
### The log and the logit

By the delta method, $\log\hat\pi$ and $\operatorname{logit}\hat\pi$ are each approximately Normal. Return the variances of those two Normal laws, in that order, as formulas in $\pi$ and $n$.
They are for the estimates themselves, with no magnifying by $\sqrt n$.
"""

# %% exercise="log_and_logit_variances" uses=["proportion"]
def log_and_logit_variances(pi, n):
    """The approximate variances of the log and of the logit of a sample proportion."""
    ### BEGIN SOLUTION
    return (1 - pi) / (n * pi), 1 / (n * pi * (1 - pi))
    ### END SOLUTION

# %% [markdown] solution="log_and_logit_variances"
r"""
The variance of $\hat\pi$ is $\pi(1 - \pi)/n$, and the delta method multiplies it by the square of a slope. The logarithm has slope $1/\pi$, which gives

$$\frac{1}{\pi^2} \cdot \frac{\pi(1 - \pi)}{n} = \frac{1 - \pi}{n\pi}.$$

The logit is $\log\pi - \log(1 - \pi)$, with slope $\frac1\pi + \frac{1}{1 - \pi} = \frac{1}{\pi(1 - \pi)}$, which gives

$$\frac{1}{\pi^2 (1 - \pi)^2} \cdot \frac{\pi(1 - \pi)}{n} = \frac{1}{n\pi(1 - \pi)}.$$

The second is unchanged when success and failure change places, as it must be, since that only changes the logit's sign. For a rare event both are close to $1/(n\pi)$.
"""

# %% [markdown]
r"""
Try a small $\pi$ in your formulas. A rare event has a proportion that hardly varies, but the Normal law for its logarithm is very wide: what counts on that scale is the expected number of *successes*,
not the number of trials. Here is the exact law of $\log\hat\pi$, standardised, as that number grows.
Each count from 1 upwards has a bar, whose area is its probability.
"""

# %%
explore.log_proportion_settles()

# %% [markdown]
r"""
### Does the interval keep its promise?

Simulate `reps` experiments, each of `n` trials with success probability `pi`; `rng.binomial(n, pi, reps)` gives their counts. For each, build the 95% delta-method interval for $\log\pi$
as an experimenter would have to, from that experiment's count alone. Return the share of **all** `reps` experiments whose interval holds the true value.

An experiment with no successes gives no interval, and counts as a miss.
"""

# %% exercise="log_interval_coverage" uses=["proportion"] stretch=true
def log_interval_coverage(pi, n, reps, rng):
    """The share of simulated experiments whose 95% interval for log(pi) covers it."""
    ### BEGIN SOLUTION
    counts = rng.binomial(n, pi, reps)
    pi_hat = counts[counts > 0] / n
    standard_error = np.sqrt((1 - pi_hat) / (n * pi_hat))
    return np.sum(np.abs(np.log(pi_hat / pi)) <= 1.96 * standard_error) / reps
    ### END SOLUTION

# %% [markdown] solution="log_interval_coverage"
r"""
The delta method gives $\log\hat\pi$ the approximate variance $(1 - \pi)/(n\pi)$. An experimenter does not know $\pi$, so each experiment uses its own $\hat\pi$ there, and has its own width as well as its own centre. The true `pi` has just two jobs: to draw the counts, and to be the target.

Set the zero counts aside before taking any logarithm. Left in, they give an infinite distance and an infinite margin, and `inf <= inf` would call that a hit. Then count the hits and divide by `reps`, and not by the number that were kept.

With $\pi = 0.03$ and 23 trials, $0.97^{23}$ is about one half. So half of the experiments fail before they have an interval at all.
"""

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

Take $\pi = 0.3$, and let $v_n$ be the delta-method variance for $\log\hat\pi$. Which one statement is true? Answer with a letter in quotes.

- **(a)** $\operatorname{Var}(\log\hat\pi) = v_n$ for every $n$, because the variance of $\hat\pi$ that went into it is exact.
- **(b)** $\operatorname{Var}(\log\hat\pi)$ differs from $v_n$, but the ratio of the two tends to 1 as $n$ grows.
- **(c)** The delta method does not apply, since $\log\hat\pi$ is not always a finite number.
- **(d)** $\log\hat\pi$ has no variance at any $n$, yet the Normal limit holds.
"""

# %% exercise="log_proportion_variance_meaning" uses=["proportion"]
### BEGIN SOLUTION
log_proportion_variance_meaning = "d"
### END SOLUTION

# %% [markdown] solution="log_proportion_variance_meaning"
r"""
**(d)** is right. With probability $0.7^n$ there are no successes, and $\log\hat\pi = -\infty$. However small that probability is, it makes the mean $-\infty$ and leaves no variance to speak of. But a limit in distribution is about probabilities, and an event whose probability tends to zero changes none of them in the limit.

- **(a)** The variance that went in was exact, but it was carried by the tangent and not by the logarithm.
- **(b)** There is no ratio, since there is no variance. Laws can converge while their moments do not.
- **(c)** The theorem asks only that $g$ be differentiable at $\pi$. Give $\log 0$ any value that you like, and the limit is the same.

So $v_n$ is the variance of the Normal law that approximates that of $\log\hat\pi$.
"""

# %% [markdown] halfway=true
r"""
**A good place to stop.** You have the method for one estimate; next come its limits, and the cold morning. When you return, run the cells above again.
"""

# %% [markdown]
r"""
## When the tangent is flat

Every hypothesis of a theorem is there to keep something out.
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

# %% exercise="normal_limit_cases" uses=["proportion"]
### BEGIN SOLUTION
normal_limit_cases = {"b", "e"}
### END SOLUTION

# %% [markdown] solution="normal_limit_cases"
r"""
Look at the slope at the true value. The theorem needs it to exist, and not to be zero.

- **(b) has a bell.** The logit's slope at $1/2$ is 4. Its *value* there is zero, which does no harm.
- **(e) has a bell.** The slope $1 - 2t$ is $1/2$ at $t = 1/4$. The flat point at $1/2$ does not matter, since $\hat\pi$ settles near $1/4$.
- **(a) has none.** The same slope is zero at $t = 1/2$, so the magnified error tends to 0.
- **(d) has none.** The cube is strictly increasing, yet its slope $3(t - 1/2)^2$ is zero at $1/2$.
- **(c) has none.** A corner has no slope. The magnified error is $\lvert\sqrt n\,(\hat\pi - 1/2)\rvert$, which tends to the absolute value of a Normal variable, and is never negative.
"""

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

# %% [markdown] passage="second_order" uses=["limit_tools"] extra=true
r"""
**A flat tangent.** If $g'(\theta) = 0$ and $g''(\theta)$ exists, Taylor's theorem gives $g(t) - g(\theta) = q(t)\,(t - \theta)^2$, where $q(t) \to \tfrac12 g''(\theta)$ as $t \to \theta$. The square of a standard Normal variable has the law $\chi^2_1$, with mean 1 and variance 2.
"""

# %% [markdown]
r"""
### The second-order delta method

Suppose that $\sqrt n\,(T_n - \theta) \xrightarrow{d} N(0, \sigma^2)$, that $g'(\theta) = 0$, and that $g''(\theta)$ is a number $c \neq 0$. Use Slutsky's theorem to find the limiting law of $n\,\big(g(T_n) - g(\theta)\big)$.
Divide by $n$, and you have an approximate law for the error $g(T_n) - g(\theta)$ itself. Return the mean and the variance of that approximate law, in that order, as formulas in `c`, `n` and `sigma2`, which is $\sigma^2$.
"""

# %% exercise="flat_tangent_moments" uses=["second_order"] stretch=true
def flat_tangent_moments(c, sigma2, n):
    """The mean and variance of the law that approximates g(T) - g(theta) at a flat point."""
    ### BEGIN SOLUTION
    multiple = c * sigma2 / (2 * n)
    return multiple, 2 * multiple**2
    ### END SOLUTION

# %% [markdown] solution="flat_tangent_moments"
r"""
Multiply Taylor's identity by $n$, and put the $n$ inside the square:

$$n\,\big(g(T_n) - g(\theta)\big) = q(T_n)\,\big(\sqrt n\,(T_n - \theta)\big)^2.$$

The first factor tends to $c/2$ in probability. By continuous mapping the second tends in distribution to $(\sigma Z)^2$, with $Z$ standard Normal. By Slutsky's theorem the product tends to $\tfrac12 c\,\sigma^2 Z^2$.

So the error itself is approximately $k Z^2$, with $k = c\sigma^2/(2n)$. Since $Z^2$ has mean 1 and variance 2, the mean and the variance are

$$k = \frac{c\,\sigma^2}{2n}, \qquad 2k^2 = \frac{c^2\sigma^4}{2n^2}.$$

The standard deviation is $\sqrt2$ times the size of the bias, at every $n$. The bias never becomes negligible beside it, as it does where the tangent slopes.
"""

# %% [markdown] reveals=["normal_limit_cases"]
r"""
Here is a flat tangent at work on $\hat\pi(1 - \hat\pi)$, the estimated variance of one trial. For a fair coin it can only err downwards, since $t(1 - t)$ never exceeds $1/4$.
Notice the middle panel too. A tangent that is *nearly* flat satisfies the theorem, but needs a very large $n$ to show it.
"""

# %% reveals=["normal_limit_cases"]
explore.bell_to_chi_squared()

# %% [markdown]
r"""
## Several estimates at once

A fitted probability depends on an intercept and a slope, so we need the method for a vector $\hat\theta$.
"""

# %% [markdown]
r"""
**A worked example.** A rectangle's sides are estimated as $A = 4$ and $B = 10$, with variances 0.01 and 0.04 and covariance $-0.015$. How good is the area, $AB = 40$?

An error in $A$ is multiplied by the other side, about 10, and an error in $B$ by about 4. Those are the two partial derivatives of $g(a, b) = ab$. The product of the two errors is too small to matter, so

$$\text{error in the area} \;\approx\; 10 \times (\text{error in } A) + 4 \times (\text{error in } B).$$

That is linear, and we know the variance of a linear combination:

$$10^2 (0.01) + 4^2 (0.04) + 2 \cdot 10 \cdot 4\,(-0.015) = \begin{pmatrix} 10 & 4 \end{pmatrix} \begin{pmatrix} 0.01 & -0.015 \\ -0.015 & 0.04 \end{pmatrix} \begin{pmatrix} 10 \\ 4 \end{pmatrix} = 0.44.$$

The standard error is 0.66. Had we forgotten the covariance it would have been 1.28: when one side comes out long the other tends to come out short, and the area is spared.
"""

# %% [markdown]
r"""
In general, suppose that $\sqrt n\,(\hat\theta - \theta) \xrightarrow{d} N(0, \Sigma)$, and that $g$ turns the vector into one number.
The tangent line becomes a tangent plane, whose slopes are the gradient $\nabla g$, the column of partial derivatives at $\theta$. To be differentiable there means that

$$\sqrt n\,\big(g(\hat\theta) - g(\theta)\big) = \nabla g^\top \sqrt n\,(\hat\theta - \theta) + R(\hat\theta)\, \big\lVert \sqrt n\,(\hat\theta - \theta) \big\rVert,$$

with $R(t) \to 0$ as $t \to \theta$. The last term is something that tends to zero times something with a limiting law, so Slutsky's theorem removes it. The first is a fixed linear
function of a vector with a Normal limit, and lesson 06's rule $A \Sigma A^\top$ gives its variance, which we require to be positive. Writing $V = \Sigma/n$ for the approximate covariance matrix of $\hat\theta$ itself,

$$g(\hat\theta) \text{ is approximately } N\big(g(\theta),\ \nabla g^\top \, V\, \nabla g\big).$$

For logistic regression, lesson 10 estimated $V$ by $(X^\top W X)^{-1}$. It already shrinks with $n$. A few Newton steps bring it back.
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

# %% [markdown] passage="vector_delta" extra=true
r"""
**The delta method for a vector.** If $\hat\theta$ is approximately Normal about $\theta$ with covariance matrix $V$, and $g$ is smooth, then $g(\hat\theta)$ is approximately $N\big(g(\theta),\ \nabla g^\top V\, \nabla g\big)$. The gradient $\nabla g$ is the column of partial derivatives, which must not all be
zero, and which we evaluate at $\hat\theta$.

In a logistic regression, a row of predictors $x$ has log-odds $\eta = x\theta = \operatorname{logit}\pi$, and probability $\pi = 1/(1 + e^{-\eta})$. SciPy's `special.expit` takes $\eta$ to $\pi$, and `special.logit` takes it back.
"""

# %% [markdown]
r"""
### An interval that stays in bounds

Make the Normal approximation on the scale of the log-odds, and return the resulting 95% interval for the *probability*, as `(low, high)`.
The one-dimensional array `x_new` already starts with its 1, `theta_hat` holds the $p$ fitted coefficients, and `cov` is their $p \times p$ covariance matrix $V$. Use 1.96 or the exact quantile.
"""

# %% exercise="fitted_probability_interval" uses=["vector_delta"]
def fitted_probability_interval(x_new, theta_hat, cov):
    """A 95% interval for the probability at x_new, built on the log-odds scale."""
    ### BEGIN SOLUTION
    eta = x_new @ theta_hat
    margin = 1.96 * np.sqrt(x_new @ cov @ x_new)
    return special.expit(eta - margin), special.expit(eta + margin)
    ### END SOLUTION

# %% [markdown] solution="fitted_probability_interval"
r"""
The log-odds $\hat\eta = x\hat\theta$ are *linear* in the coefficients, so no tangent is needed for them. The gradient is the row itself, and the variance is $x V x^\top$, covariances included. That gives the interval $\hat\eta \pm 1.96\sqrt{x V x^\top}$.

The logistic function is strictly increasing, so $\eta$ lies between two numbers exactly when $\pi$ lies between their images. Put each **end** through the function. Do not put the margin through it, for a margin is a distance, and the curve acts on positions.

The result is not symmetric about $\hat\pi$, nor should it be. Near 1 there is much more room to be wrong downwards than upwards.
"""

# %% [markdown]
r"""
As $n$ grows the two intervals agree, since over a short enough range the curve is its tangent. But we have 23 flights.

**Predict first.** The direct interval was tiny at 31 °F. As you slide there from 65 °F, away from all the data, will yours shrink too? Guess its lower end: 0.99, 0.9 or 0.5?
"""

# %%
explore.two_intervals_for_a_launch(fitted_probability_interval)

# %% [markdown]
r"""
**Now answer.** Where do the two intervals agree best, and what does the logistic curve look like there? At which temperatures does the direct interval leave $[0, 1]$?

<details><summary>Show the answer</summary>

> They agree best near 65 °F, where the probability is about one half. There the logistic curve has its point of inflection, so it is at its straightest, and we are among the data, so the interval for the log-odds is short. The direct interval passes 1 at 62 °F and
> below, and passes 0 at 71 °F and above. It stays in bounds only for the eight temperatures from 63 to 70 °F.

</details>
"""

# %% [markdown] passage="cold_morning" uses=["vector_delta"] extra=true
r"""
**The cold morning.** A logistic regression of O-ring distress on temperature was fitted to 23 shuttle flights, none colder than 53 °F. At 31 °F, the forecast for *Challenger*, the fitted log-odds are 7.8, with a standard error of 4.0. The *direct* 95% interval, which applies the delta method to
the probability, runs from 0.997 to 1.003. An interval built on the log-odds, and then transformed, runs from 0.48 to nearly 1.
"""

# %% [markdown]
r"""
### What would you have told them?

At 31 °F, explain why the direct interval is so much narrower than the one built on the log-odds, although both come from the same fit. Say which you would report, and name one source of doubt that
*neither* interval allows for. Four or five sentences will do.
"""

# %% [markdown] exercise="cold_launch_report" uses=["cold_morning"]
r"""
### BEGIN SOLUTION
The direct interval replaces the logistic curve by its tangent at $\hat\eta = 7.8$, where the curve is almost flat, so it shrinks the error in $\hat\eta$ by the tiny factor $\hat\pi(1 - \hat\pi)$.
But $\hat\eta$ has a standard error of 4.0, so its plausible values reach down to about zero, where the curve is steep and nowhere near that tangent.
I would report the interval built on the log-odds, from 0.48 to nearly 1, since it follows the real curve and stays within $[0, 1]$.
Both intervals assume that the log-odds stay linear in temperature 22 °F below the coldest flight, which the data cannot check. Both also trust $\hat\theta$ to be approximately Normal with only 23 flights.
### END SOLUTION
"""

# %% [markdown] solution="cold_launch_report"
r"""
Both intervals start from the same range of log-odds, roughly 0 to 16. They differ only in what carries that range to a probability: the curve, or its tangent at 7.8. So a good answer compares the two *over that whole range*. The tangent has a slope of 0.0004 throughout, while the curve falls to one half
at the lower end.

Saying that the direct interval passes 1 is true, but it is a symptom: cutting it off at 1 would leave it just as overconfident. For the last part, look for something that both intervals assume, since no choice of scale can mend that.
"""

# %% [markdown]
r"""
An engineer might turn the question round. Never mind the risk at a given temperature: at what temperature does the risk reach a given level?
"""

# %% [markdown]
r"""
### How cold is too cold?

In the model $\operatorname{logit}\pi = \theta_0 + \theta_1 x$, with $\theta_1 \neq 0$, there is one $x$ at which $\pi$ equals a given number `risk`. Return the estimate of that $x$ and its delta-method
standard error, as a pair in that order. The array `theta_hat` is $(\hat\theta_0, \hat\theta_1)$, and `cov` is its $2 \times 2$ covariance matrix.
"""

# %% exercise="risk_threshold" uses=["vector_delta"] stretch=true
def risk_threshold(risk, theta_hat, cov):
    """The x at which the fitted probability equals risk, and its standard error."""
    ### BEGIN SOLUTION
    intercept, slope = theta_hat
    threshold = (special.logit(risk) - intercept) / slope
    gradient = np.array([-1, -threshold]) / slope
    return threshold, np.sqrt(gradient @ cov @ gradient)
    ### END SOLUTION

# %% [markdown] solution="risk_threshold"
r"""
Solve the model for $x$. With $L$ for the logit of `risk`, which is a constant,

$$g(\theta_0, \theta_1) = \frac{L - \theta_0}{\theta_1}, \qquad \frac{\partial g}{\partial\theta_0} = -\frac{1}{\theta_1}, \qquad \frac{\partial g}{\partial\theta_1} = -\frac{L - \theta_0}{\theta_1^2} = -\frac{g}{\theta_1}.$$

Write $\hat x$ for $g(\hat\theta)$. The gradient is $-(1, \hat x)^\top/\hat\theta_1$, so the standard error is

$$\sqrt{\nabla g^\top V\,\nabla g} = \frac{\sqrt{V_{00} + 2\hat x\,V_{01} + \hat x^2\,V_{11}}}{\lvert\hat\theta_1\rvert}.$$

The top is the standard error of the log-odds at $\hat x$. That is how far the line may be out vertically, and dividing by its steepness says how far it may be out horizontally.
"""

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
- The approximation is good when $g$ is nearly straight over the range in which the estimate wanders. If it is not, build the interval on a better scale and transform its **ends**.
"""

# %% [markdown] reveals=["log_proportion_variance_meaning"]
r"""
- The variance belongs to the **approximating Normal law**. We quote $(1 - \pi)/(n\pi)$ for $\log\hat\pi$, which has no variance at any $n$, because the count can be zero.
"""

# %% [markdown]
r"""
We can now carry an error through a smooth function. Next the function will be the regression curve itself, in [lesson 12, on a nonlinear mean](12_nonlinear_mean.ipynb).

*Data: S. Dalal, E. Fowlkes and B. Hoadley (1989), Journal of the American Statistical Association 84. Hubble's slope is from his 1929 data, as in lesson 02.*
"""

# %%
progress()
