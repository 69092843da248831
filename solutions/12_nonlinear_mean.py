# ---
# jupyter:
#   lesson:
#     summary: From a curved mean to a likelihood, a standard error and a forecast, and how far to trust each
#     minutes: 85
#     stretch_minutes: 35
#     needs: ["02", "08", "10", "11"]
#     topics:
#       conditional likelihood: Why the likelihood is conditional
#       score and information, nonlinear mean: Score and information
#       Fisher scoring: Climbing to the estimate
#       approximate law of the MLE: How far off is the estimate
#       prediction error, nonlinear mean: Forecasting the next run
#       likelihood with several modes: More than one summit
#       choosing a design: A better experiment
# ---

# %% [markdown]
r"""
# A mean that bends

An enzyme turns one chemical, its *substrate*, into another. Give it more substrate and it works faster, but only up to a
point: once every enzyme molecule is busy, more makes no difference. In 1974 M. A. Treloar measured the speed of one such
reaction twelve times, twice at each of six concentrations, with an enzyme that had been treated with puromycin.

**At what concentration does this enzyme reach half its top speed? And if we ran the reaction once more, at 0.1 parts per
million, what should we expect to see?** Both answers need error bars, and the formulas of lessons 07 and 08 cannot supply
them, because this time the parameter is buried inside the curve.

This lesson is one long problem, of the kind that ends an exam paper. You will go from a model to its likelihood, score and
information, on to an interval and a forecast, and then find out whether "95%" was true. Allow about 85 minutes, and 35 more for the stretch exercises. Have paper to hand.
"""

# %%
import numpy as np
import sympy as sp
from scipy import optimize, stats

from reglab import check, data, explore, hint, once_written, progress, solution

puromycin = data.puromycin()
puromycin

# %%
explore.enzyme_runs()

# %% [markdown]
r"""
Chemistry supplies the shape. By the law of Michaelis and Menten, the mean rate at concentration $x$ is $Vx/(\theta + x)$, where
$V$ is the top speed. At $x = \theta$ the mean rate is $V/2$, so $\theta$ is the concentration that we are after. (Biochemists call it $K$.)

To keep to one unknown, we shall treat two things as known: the top speed, $V = 212.7$, and the standard deviation of a
measured rate, 10.4. Both really come from fits to these same twelve runs, and we shall come back to the cost of that
pretence. Let $Y$ be the rate *as a share of the top speed*.
"""

# %% [markdown] passage="curved_mean" extra=true
r"""
**The model.** Given all the $x_i$, the outcomes $Y_i$ are independent and Normal, with mean $\mu(x_i \mid \theta)$ and known variance $\sigma^2$. Here $\theta$ is one unknown number, and $\mu$ is a known function that is smooth in $\theta$.
A prime always means a derivative in $\theta$. Our example is an enzyme, whose rate of reaction, as a share of its top speed, has mean

$$\mu(x \mid \theta) = \frac{x}{\theta + x}$$

at concentration $x$. So $\theta$ is the concentration at which it reaches half its top speed. Each measurement is called a *run*.
"""

# %% [markdown] passage="enzyme_data" uses=["curved_mean"] extra=true
r"""
**The data.** The table `puromycin` holds twelve runs, with concentrations in parts per million (ppm). We take the top speed, 212.7, and the standard deviation of a measured rate, 10.4, as known.
"""

# %% passage="enzyme_data"
relative_rate = puromycin.rate / 212.7
noise_sd = 10.4 / 212.7

# %% [markdown]
r"""
Our model is that, given all the concentrations, the outcomes are independent, with

$$Y_i \mid X_i = x_i \;\sim\; N\big(\mu(x_i \mid \theta),\ \sigma^2\big), \qquad i = 1, \dots, n.$$

Here $\theta$ is one unknown number, $\sigma^2$ is known, and $\mu$ is a known function that is smooth in $\theta$. For the enzyme,

$$\mu(x \mid \theta) = \frac{x}{\theta + x}.$$

We write $\mu'(x \mid \theta)$ for $\partial \mu / \partial \theta$. **In this lesson a prime always means a derivative in $\theta$**, never in $x$.

## Why the likelihood is conditional

The data are pairs, so an honest likelihood starts from the density of everything that was seen. Any joint density is
a marginal times a conditional:

$$f(x_1, y_1, \dots, x_n, y_n) = g(x_1, \dots, x_n) \prod_{i=1}^n f(y_i \mid x_i, \theta).$$

Our model says nothing about $g$, the law of the concentrations. A likelihood is used only to compare one $\theta$ with
another, through ratios, so we may throw $g$ away provided that it cancels from those ratios. What is left is the
**conditional likelihood**. From here on, every mean and variance is taken given the $x_i$.
"""

# %% [markdown]
r"""
### When may we ignore the concentrations?

Conditioning drops $g$, the law of the concentrations, from the likelihood. In which of these experiments does that lose nothing about $\theta$? Give all that apply, as a set such as `{"a", "b"}`.

- **(a)** The concentrations are the leftovers of an earlier reaction, and are Exponential with mean $\theta$.
- **(b)** The experimenter writes down six concentrations in advance and uses each twice.
- **(c)** A sloppy pipette makes the concentrations random, with a very skewed law that is the same for any enzyme.
- **(d)** The concentrations are uniform between 0 and $10\,\theta$.
- **(e)** The concentrations are Exponential with an unknown mean $\lambda$, which is unrelated to $\theta$.
"""

# %% exercise="ignorable_concentrations" uses=["curved_mean"]
### BEGIN SOLUTION
ignorable_concentrations = {"b", "c", "e"}
### END SOLUTION

# %% [markdown] solution="ignorable_concentrations"
r"""
The factor $g$ cancels from every comparison of two values of $\theta$ just when it does not hold $\theta$. A quick test is to hide the rates, and ask whether the concentrations alone would tell you anything.

- **(b) loses nothing.** The concentrations were certain, so $g = 1$.
- **(c) loses nothing.** The law is random and ugly, but it is the same for every $\theta$.
- **(e) loses nothing.** The likelihood is a function of $\lambda$ times a function of $\theta$, and each can be studied alone.
- **(a) loses something.** The average concentration is itself an estimate of $\theta$.
- **(d) loses something.** The density is flat in $x$, but its height and its range both hold $\theta$. A concentration of 1 proves that $\theta \ge 0.1$.
"""

# %% [markdown]
r"""
## Score and information

The logarithm turns the product into a sum, one term to a run, and derivatives and variances of independent terms add too.
So we can do all the calculus on a single run.
"""

# %% [markdown]
r"""
### What one run contributes

One run of the enzyme at concentration $x$ gives the relative rate $y$. Write its log-likelihood as a formula in $\theta$, $\sigma^2$,
$x$ and $y$. You may drop any term that does not hold $\theta$, but no factor. The check calls your function with symbols, so
use `sp.log`, `sp.exp` and `sp.sqrt` if you need them.
"""

# %% exercise="enzyme_log_likelihood" uses=["curved_mean"]
def enzyme_log_likelihood(theta, sigma2, x, y):
    """One run's log-likelihood, up to a constant."""
    ### BEGIN SOLUTION
    return -((y - x / (theta + x)) ** 2) / (2 * sigma2)
    ### END SOLUTION

# %% [markdown] solution="enzyme_log_likelihood"
r"""
Write the Normal density with the enzyme's mean in its place, and take the logarithm:

$$\ell(\theta) = -\frac12\log(2\pi\sigma^2) - \frac{1}{2\sigma^2}\left(y - \frac{x}{\theta + x}\right)^2.$$

The first term does not hold $\theta$, and may go: it shifts the whole curve up or down, and changes no comparison. The $2\sigma^2$ must stay, although it is known, because it *multiplies*. It does not move the summit, but it sets how sharp the summit is, and the standard error will come from that.
"""

# %% [markdown]
r"""
As in lesson 04, the **score** is the slope of the log-likelihood, $\ell'(\theta)$. It says which way the data pull on $\theta$, and how hard. Before the
experiment it is a random variable, because it holds $Y$. Its variance, when $\theta$ is the true value, is the **Fisher
information**:

$$I(\theta) = \operatorname{Var}\big(\ell'(\theta)\big).$$

A large variance is good news here: a run that could never pull on $\theta$, whatever its outcome, would
teach us nothing.
"""

# %% [markdown] passage="score" uses=["curved_mean"] extra=true
r"""
**Score and information.** The *score* is the slope $\ell'(\theta)$ of the log-likelihood. The *Fisher information* $I(\theta)$ is the variance of the score, when $\theta$ is the true value.
"""

# %% [markdown]
r"""
### How hard one run pulls

For one run of the enzyme, with concentration $x$ and relative rate $y$, derive the score and the Fisher information. Return the pair `(score, information)`
as formulas.
"""

# %% exercise="enzyme_run_pull" uses=["score"]
def enzyme_run_pull(theta, sigma2, x, y):
    """One run's score and Fisher information."""
    ### BEGIN SOLUTION
    slope = -x / (theta + x) ** 2
    return slope * (y - x / (theta + x)) / sigma2, slope**2 / sigma2
    ### END SOLUTION

# %% [markdown] solution="enzyme_run_pull"
r"""
Up to a constant, $\ell = -(y - \mu)^2/(2\sigma^2)$. By the chain rule $\ell' = \mu'\,(y - \mu)/\sigma^2$, where two minus signs have cancelled. For the enzyme $\mu' = -x/(\theta + x)^2$, so

$$\ell'(\theta) = -\frac{x}{\sigma^2 (\theta + x)^2}\left(y - \frac{x}{\theta + x}\right).$$

The sign makes sense: a rate that is higher than expected pulls the half-speed concentration *down*.

As a random variable, the score is the constant $\mu'/\sigma^2$ times $Y - \mu$, which has variance $\sigma^2$. The constant comes out squared:

$$I(\theta) = \frac{(\mu')^2}{\sigma^4}\,\sigma^2 = \frac{x^2}{\sigma^2 (\theta + x)^4}.$$
"""

# %% [markdown]
r"""
### Any curve, any number of runs

Very little of the calculus depends on the enzyme. For a general mean and $n$ runs, return
the pair `(score, information)` for the **whole sample**, as two numbers.

`x` and `y` are arrays. `mu` and `dmu` are functions: `mu(x, theta)` gives the array of $\mu(x_i \mid \theta)$, and `dmu(x, theta)` the array of
$\mu'(x_i \mid \theta)$. The check will pass in several different curves.
"""

# %% exercise="curve_score_information" uses=["score"]
def curve_score_information(theta, sigma2, x, y, mu, dmu):
    """The score and the Fisher information of the whole sample at theta."""
    ### BEGIN SOLUTION
    slopes = dmu(x, theta)
    return slopes @ (y - mu(x, theta)) / sigma2, slopes @ slopes / sigma2
    ### END SOLUTION

# %% [markdown] solution="curve_score_information"
r"""
The runs are independent, so their log-likelihoods add, and so do their scores. Each run's score is its slope $\mu_i'$ times its residual, over $\sigma^2$. Independence also makes the variances of those scores add. So

$$\ell'(\theta) = \frac{1}{\sigma^2}\sum_i \mu_i'\,(y_i - \mu_i), \qquad I(\theta) = \frac{1}{\sigma^2}\sum_i (\mu_i')^2.$$

Both sums are dot products with the array of slopes. For a check, put $\mu = \theta x$. Then $\mu' = x$, and these become the score and the information of a line through the origin.
"""

# %% [markdown]
r"""
## Climbing to the estimate

At a summit of the likelihood the score is zero. In lesson 02 that equation was linear in $\theta$, and we solved it in a line.
Now it is not, so we must search, as in lesson 10. Newton's method divides the score by the curvature $-\ell''(\theta)$, which is
called the *observed* information. That depends on the outcomes, and far from the summit it may even be negative, which
sends the step downhill. **Fisher scoring** divides by $I(\theta)$ instead, which is never negative. (For a Normal model the
method is also known as Gauss–Newton.)
"""

# %% [markdown] passage="fisher_scoring" uses=["score"] extra=true
r"""
**Fisher scoring** climbs a likelihood by repeatedly adding $\ell'(\theta)/I(\theta)$ to $\theta$. In code, `x` and `y` are arrays, `mu(x, theta)` gives the array of means, and `dmu(x, theta)` the array of their derivatives in $\theta$.
"""

# %% [markdown]
r"""
### Find the summit

Return the maximum likelihood estimate $\hat\theta$, good to at least four significant figures. Begin at `start`, which you may
assume is near enough for Fisher scoring to converge; any other method that reaches the same summit will do as well.
You will find that $\sigma^2$ cancels, so it is not an argument.
"""

# %% exercise="curve_estimate" uses=["fisher_scoring"]
def curve_estimate(start, x, y, mu, dmu):
    """The maximum likelihood estimate of theta, searching from start."""
    ### BEGIN SOLUTION
    theta = start
    for _ in range(100):
        slopes = dmu(x, theta)
        step = slopes @ (y - mu(x, theta)) / (slopes @ slopes)
        theta = theta + step
        if abs(step) <= 1e-9 * abs(theta):
            return theta
    raise RuntimeError("Fisher scoring did not converge in 100 steps.")
    ### END SOLUTION

# %% [markdown] solution="curve_estimate"
r"""
The score and the information both have $\sigma^2$ underneath, so it cancels from the step:

$$\frac{\ell'(\theta)}{I(\theta)} = \frac{\sum_i \mu_i'\,(y_i - \mu_i)}{\sum_i (\mu_i')^2}.$$

That is the slope of a regression through the origin, of the residuals on the $\mu_i'$. We are replacing the curve by its tangent in $\theta$, and fitting the tangent by least squares.

The tangent changes when $\theta$ does, so work out both the means and the slopes inside the loop. Stop when the *size* of the step is tiny. The code compares it with the size of $\theta$, so that the test does not depend on the units, and it caps the number of steps. If it reaches the cap it raises an error, since the last $\theta$ would pass off a failure as an estimate.
"""

# %% [markdown]
r"""
Now for the enzyme. The picture suggests that half speed comes somewhere below 0.1, so start there. A search can stop for bad
reasons, so we also look at the score where it ended.
"""

# %% passage="enzyme_curve"
def saturation(x, theta):
    """The enzyme's mean rate, as a share of its top speed."""
    return x / (theta + x)


def saturation_slope(x, theta):
    """The derivative of that mean in theta."""
    return -x / (theta + x) ** 2

# %%
with once_written:
    runs = puromycin.concentration, relative_rate
    estimate = curve_estimate(0.1, *runs, saturation, saturation_slope)
    score, _ = curve_score_information(estimate, noise_sd**2, *runs, saturation, saturation_slope)
    print(f"estimate {estimate:.5f} ppm, where the score is {score:.3f}")

# %% [markdown]
r"""
## How far off is the estimate

We have no formula for $\hat\theta$, and yet we can find its law. Let $\theta$ be the true value, shorten $\mu(x_i \mid \theta)$ to $\mu_i$, and write
$\varepsilon_i = Y_i - \mu_i$ for the errors. The log-likelihood is a constant minus $\sum_i (Y_i - \mu_i)^2 / 2\sigma^2$, so by the chain rule and
then the product rule,

$$\ell'(\theta) = \frac{1}{\sigma^2} \sum_i \mu_i'\,\varepsilon_i, \qquad
-\ell''(\theta) = \frac{1}{\sigma^2} \sum_i (\mu_i')^2 \;-\; \frac{1}{\sigma^2} \sum_i \mu_i''\,\varepsilon_i.$$

The score is a fixed combination of independent Normal errors, so it is *exactly* Normal, with mean zero.
"""

# %% [markdown]
r"""
### The variance of the score

Type `s_i` for the slope $\mu_i'$. The `Y_i` are independent, with means `mu_i` and variance `sigma^2`. Prove that `Var(sum_i s_i (Y_i - mu_i) / sigma^2)` is `sum_i s_i^2 / sigma^2`.
"""

# %% exercise="curve_information_derivation" uses=["score"] stretch=true
### BEGIN SOLUTION
curve_information_derivation = r"""
Var(sum_i s_i (Y_i - mu_i) / sigma^2)
= sum_i Var(s_i (Y_i - mu_i) / sigma^2)
= sum_i s_i^2 Var(Y_i) / sigma^4
= sum_i s_i^2 / sigma^2
"""
### END SOLUTION

# %% [markdown] solution="curve_information_derivation"
r"""
The variance of a sum is the sum of the variances *and* of all the covariances. Independence removes the covariances, and that is the only place where it is used.

In one term, $\mu_i$ is an added constant, which a variance ignores, and $s_i/\sigma^2$ is a multiplier, which it squares:

$$\operatorname{Var}\left(\frac{s_i\,(Y_i - \mu_i)}{\sigma^2}\right) = \frac{s_i^2}{\sigma^4}\,\sigma^2 = \frac{s_i^2}{\sigma^2}.$$

The variance $\sigma^2$ comes in once in the numerator and twice in the denominator, and so more noise means less information. Normality gave us the form of the score, but this calculation did not need it.
"""

# %% [markdown]
r"""
The score's variance is $I(\theta) = \sum_i (\mu_i')^2/\sigma^2$. The curvature is that same number, less a sum whose mean is zero. So $I(\theta) = E[-\ell''(\theta)]$, which is a second route to the
information. As a design like ours is repeated, the first sum grows like $n$, while the second, whose terms partly cancel, grows only like
$\sqrt n$. The curvature is then close to $I(\theta)$, in ratio.

Now replace the score by its tangent line at the truth, and ask where that is zero:

$$0 = \ell'(\hat\theta) \approx \ell'(\theta) - I(\theta)\,(\hat\theta - \theta)
\qquad\Longrightarrow\qquad \hat\theta - \theta \approx \frac{\ell'(\theta)}{I(\theta)}.$$

The right side is Normal with variance $I/I^2$. Therefore

$$\hat\theta \ \text{ is approximately } \ N\!\left(\theta,\ \frac{1}{I(\theta)}\right).$$

The argument needs the mean to be the right one, or the errors would not average zero. It needs the mean to be smooth, or
there would be no tangent. And it needs enough information to keep $\hat\theta$ so near $\theta$ that the tangent is a good guide. In
practice we do not know $\theta$, so we evaluate the information at $\hat\theta$.
"""

# %% [markdown] passage="wald" uses=["score"] extra=true
r"""
**The law of the estimate.** With plenty of information, the maximum likelihood estimate $\hat\theta$ is approximately $N\big(\theta,\ 1/I(\theta)\big)$. A *Wald interval* goes $z$ standard errors to either side of $\hat\theta$, with the information evaluated at $\hat\theta$.
"""

# %% [markdown]
r"""
### The half-speed concentration

Find an approximate 95% confidence interval for the enzyme's $\theta$, centred on $\hat\theta$ and using the Fisher
information at $\hat\theta$. The data are `puromycin.concentration` and `relative_rate`, the curve and its slope are `saturation` and `saturation_slope`, and $\sigma$ is `noise_sd`. Give the pair
`(low, high)` in ppm, each to at least three significant figures.
"""

# %% exercise="half_speed_interval" uses=["wald", "enzyme_data", "enzyme_curve", "curve_score_information", "curve_estimate"]
### BEGIN SOLUTION
enzyme_model = puromycin.concentration, relative_rate, saturation, saturation_slope
half_speed = curve_estimate(0.1, *enzyme_model)
half_speed_margin = 1.96 / np.sqrt(curve_score_information(half_speed, noise_sd**2, *enzyme_model)[1])
half_speed_interval = (half_speed - half_speed_margin, half_speed + half_speed_margin)
### END SOLUTION

# %% [markdown] solution="half_speed_interval"
r"""
Fisher scoring from 0.1 settles at $\hat\theta = 0.06414$. The information there is about 38,900; remember to pass `noise_sd**2`, since the function wants a variance. The approximate variance of $\hat\theta$ is the reciprocal of that, so the standard error is 0.00507, and the interval is

$$0.06414 \pm 1.96 \times 0.00507 = (0.0542,\ 0.0741) \text{ ppm}.$$

There is no further $\sqrt n$ to divide by. The information is a sum over all twelve runs, and has counted them already.
"""

# %% [markdown] halfway=true
r"""
**A good place to stop.** You have an estimate and its error bar; next we test that bar, and make a forecast. When you return, run the cells above again.
"""

# %% [markdown]
r"""
An estimate, give or take so many standard errors, is called a **Wald interval**. Ours rests on a
tangent line, so let us test it. The picture repeats Treloar's whole experiment 4,000 times, with the fitted $\theta$ as the truth.

**Predict first.** The errors are exactly Normal. If we make them larger, will the estimates merely spread out, or will their law
change shape too? Will the interval miss more often by lying too high, or too low?
"""

# %%
explore.noise_bends_the_law()

# %% [markdown]
r"""
**Now answer.** Is the approximation good at the real noise level? At the largest, which tail of the estimates is long, and on
which side do the intervals miss? To reconcile the two, ask what happens to $I(\hat\theta)$ when $\hat\theta$ comes out small.

<details><summary>Show the answer</summary>

> At the real noise it is good: the interval covers 94.7% of the time. At six times the noise the long tail is on the right, since the curve responds less and less as $\theta$ grows. Yet 8.2% of the intervals lie too *low*, and next to none too high. A small $\hat\theta$ makes the curve look
> sensitive, so $I(\hat\theta)$ is large and the interval is short. A large $\hat\theta$ may be far out, but it comes with a long interval, which reaches back to the truth.

</details>
"""

# %% [markdown]
r"""
Here is a design simple enough to need no search.
"""

# %% [markdown]
r"""
### Measure the real coverage

All $n$ runs of the enzyme use the **same** concentration `x`, a single number. First solve the score equation by hand: $\hat\theta$ turns out to be
a simple function of $\bar y$. (Keep that solution even when noise makes it negative.)

Then simulate `reps` such experiments with true value `theta` and standard deviation `sigma`, drawing from `rng`. In each, build the
Wald interval at confidence `level` (such as 0.95) as an experimenter would, with the information at $\hat\theta$. Return the share
of the intervals that hold the true value. `stats.norm.ppf` gives Normal quantiles; call it once, outside any loop.
"""

# %% exercise="enzyme_wald_coverage" uses=["wald"] stretch=true
def enzyme_wald_coverage(theta, sigma, x, n, level, reps, rng):
    """The share of reps Wald intervals that hold theta, when all n runs are at concentration x."""
    ### BEGIN SOLUTION
    y_bar = rng.normal(x / (theta + x), sigma, (reps, n)).mean(axis=1)
    theta_hat = x / y_bar - x
    information = n * (x / (theta_hat + x) ** 2) ** 2 / sigma**2
    return np.mean(np.abs(theta_hat - theta) <= stats.norm.ppf((1 + level) / 2) / np.sqrt(information))
    ### END SOLUTION

# %% [markdown] solution="enzyme_wald_coverage"
r"""
Every run has the same $\mu$ and $\mu'$, so the score is $n\mu'(\bar y - \mu)/\sigma^2$. It is zero when the fitted mean equals $\bar y$:

$$\frac{x}{\hat\theta + x} = \bar y, \qquad \hat\theta = \frac{x}{\bar y} - x, \qquad I(\hat\theta) = \frac{n\,x^2}{\sigma^2 (\hat\theta + x)^4}.$$

So draw a `(reps, n)` array, and average each row. Every later line then works on all the experiments at once.

Each experiment must use its own $\hat\theta$ in its width as well as in its centre. The true `theta` serves only to draw the data and to be the target. When the mean rate is small beside the noise in $\bar y$, the reciprocal $1/\bar y$ is nothing like its tangent, and the coverage suffers.
"""

# %% [markdown]
r"""
Try four runs at a sensible concentration, and four so dilute that the rate is lost in the noise.
"""

# %%
with once_written:
    for ppm in (0.06, 0.002):
        share = enzyme_wald_coverage(0.064, noise_sd, ppm, 4, 0.95, 2000, np.random.default_rng(12))
        print(f"four runs at {ppm} ppm: the 95% interval covers {share:.1%} of the time")

# %% [markdown]
r"""
The same $n$, the same noise, and one interval keeps its promise while the other does not. A "large sample" is one with
a lot of *information*, and counting rows will not tell you that.

## Forecasting the next run

Tomorrow we shall run the reaction at a new concentration $x_0$ and see $Y_0$, which follows the same model, independently of
the runs so far. Write $\mu_0 = \mu(x_0 \mid \theta)$ for its true mean. Our forecast is the fitted mean, $\hat\mu_0 = \mu(x_0 \mid \hat\theta)$. The
**prediction error** is $Y_0 - \hat\mu_0$, and both of its terms are random.
"""

# %% [markdown] passage="forecast" uses=["curved_mean"] extra=true
r"""
**A forecast.** A new run at $x_0$ will give $Y_0$, which follows the same model, independently of the runs so far. Its true mean is $\mu_0 = \mu(x_0 \mid \theta)$. We forecast it by $\hat\mu_0 = \mu(x_0 \mid \hat\theta)$, where $\hat\theta$ is the maximum likelihood estimate from the runs so far.
"""

# %% [markdown]
r"""
### The mean squared error of a forecast

Let $A = Y_0 - \mu_0$ and $B = \hat\mu_0 - \mu_0$, and take $E[B^2]$ to be finite. Prove that `E[(Y0 - mu_hat)^2]` is `sigma^2 + E[B^2]`. The symbols are `Y0`, `mu0`, `mu_hat`, `sigma`, `A` and `B`.
Do not assume that the forecast is unbiased.
"""

# %% exercise="forecast_error_derivation" uses=["forecast"]
### BEGIN SOLUTION
forecast_error_derivation = r"""
E[(Y0 - mu_hat)^2]
= E[(A - B)^2]
= E[A^2] - 2 E[A B] + E[B^2]
= E[A^2] - 2 E[A] E[B] + E[B^2]
= E[A^2] + E[B^2]
= sigma^2 + E[B^2]
"""
### END SOLUTION

# %% [markdown] solution="forecast_error_derivation"
r"""
Add and subtract the true mean, so that the error is $A - B$, and expand the square. Everything then turns on the cross term, $E[AB]$.

$A$ depends only on the new run and $B$ only on the old ones, so they are independent, and $E[AB] = E[A]\,E[B]$. It is tempting to say that $E[B] = 0$, but with a curved mean the forecast is usually a little biased. We do not need it: the new outcome has mean $\mu_0$, so
$E[A] = 0$, and one zero factor is enough. For the same reason $E[A^2]$ is the variance of $Y_0$, which is $\sigma^2$.

Any bias is still there, inside $E[B^2] = \operatorname{Var}B + (E\,B)^2$.
"""

# %% [markdown]
r"""
### Split the prediction error

Let $A = Y_0 - \mu_0$ and $B = \hat\mu_0 - \mu_0$, and take $E[B^2]$ to be finite. Give the reason for each step, as a list of four letters.

1. $E[(Y_0 - \hat\mu_0)^2] = E[A^2] - 2E[AB] + E[B^2]$.
2. $E[AB] = E[A]\,E[B]$.
3. $E[A]\,E[B] = 0$.
4. Since $A$ has mean zero, $E[A^2] = \sigma^2$; so the mean squared error is $\sigma^2 + E[B^2]$.

The reasons on offer:

- **(a)** The maximum likelihood estimate is unbiased.
- **(b)** The model's mean is right at $x_0$.
- **(c)** The new run is as noisy as the old ones.
- **(d)** Residuals are orthogonal to the slopes $\mu_i'$.
- **(e)** Expectation is linear.
- **(f)** The new outcome is independent of the data that gave $\hat\theta$.
"""

# %% exercise="forecast_error_reasons" uses=["forecast"] extra=true
### BEGIN SOLUTION
forecast_error_reasons = ["e", "f", "b", "c"]
### END SOLUTION

# %% [markdown] solution="forecast_error_reasons"
r"""
1. **(e)** The error is $A - B$. Expand its square, and take expectations term by term.
2. **(f)** $A$ depends only on the new run and $B$ only on the old ones. For independent variables, the mean of a product is the product of the means.
3. **(b)** $E[A] = 0$ says that the new outcome really has mean $\mu_0$. One zero factor is enough.
4. **(c)** With mean zero, $E[A^2]$ is the variance of $Y_0$, which the model takes to be the same $\sigma^2$.

Reason (a) is tempting at step 3, but is false in general: with a curved mean, $\hat\theta$ and $\hat\mu_0$ are usually a little biased. Reason (d) is true of the old runs at $\hat\theta$, but no residual appears here.
"""

# %% [markdown]
r"""
So the error has two independent parts. $A$ is **noise**, which we would suffer even if we knew $\theta$. $B$ is **estimation error**. To
find its law, notice that $\hat\mu_0$ is a smooth function of $\hat\theta$, whose approximate law we know. That is a job for the delta method of
lesson 11.
"""

# %% [markdown]
r"""
### Two intervals at a new concentration

Derive the approximate law of $\hat\mu_0$, and from it that of $Y_0 - \hat\mu_0$. Then return two intervals at confidence `level`, both centred on
$\hat\mu_0$: first for the mean $\mu_0$, then for the new outcome $Y_0$, as `((low, high), (low, high))`.

`mu(x, theta)` gives the mean and `dmu(x, theta)` its slope. `x_new` is the single number $x_0$, and `x` holds the concentrations that gave `theta_hat`. Wherever you need $\theta$, use `theta_hat`.
"""

# %% exercise="curve_forecast" uses=["wald", "forecast"]
def curve_forecast(x_new, theta_hat, sigma2, x, mu, dmu, level):
    """Approximate intervals for the mean at x_new, and for a new outcome there."""
    ### BEGIN SOLUTION
    information = np.sum(dmu(x, theta_hat) ** 2) / sigma2
    estimation = dmu(x_new, theta_hat) ** 2 / information
    centre, ends = mu(x_new, theta_hat), stats.norm.ppf((1 + level) / 2) * np.array([-1, 1])
    return centre + ends * np.sqrt(estimation), centre + ends * np.sqrt(sigma2 + estimation)
    ### END SOLUTION

# %% [markdown] solution="curve_forecast"
r"""
The estimate $\hat\theta$ has approximate variance $1/I$, where $I = \sum_i \mu'(x_i \mid \theta)^2/\sigma^2$ comes from the *old* concentrations. The delta method carries that through the curve, with the slope at the *new* one. So $\hat\mu_0$ is approximately Normal about $\mu_0$, with variance

$$v = \frac{\mu'(x_0 \mid \theta)^2}{I}.$$

The new outcome is Normal about the same $\mu_0$, and is independent of $\hat\mu_0$. So their difference has mean about zero and variance $\sigma^2 + v$. The two intervals are

$$\hat\mu_0 \pm z\sqrt{v} \qquad\text{and}\qquad \hat\mu_0 \pm z\sqrt{\sigma^2 + v}.$$

Add the variances and then take the root. Adding the two margins would treat the errors as if they always pointed the same way.
"""

# %% [markdown]
r"""
**Predict first.** Suppose that Treloar had made a hundred times as many runs at the same six concentrations. By roughly what factor
would each of your two intervals shrink? And at which concentration is the fitted curve least certain? The picture runs
your own `curve_forecast`.
"""

# %%
explore.noise_and_estimation(curve_forecast)

# %% [markdown]
r"""
**Now answer.** From how many runs onwards is estimation less than a tenth of the prediction variance at 0.1 ppm? Why does the inner
band close up at both ends, when the band round a straight line in lesson 08 flared out?

<details><summary>Show the answer</summary>

> From 18 runs: estimation is 12.9% of the variance with 12, and 9.0% with 18. The inner band's width follows the slope in $\theta$, which is $-x/(\theta + x)^2$. At a tiny concentration the mean is near 0, and at a huge one it is near the top speed, *whatever* $\theta$ is, so an error in $\theta$
> does no harm at either end. For a line, an error in the slope does more harm the farther out you go.

</details>
"""

# %% [markdown]
r"""
The tangent line in $\theta$ gives $B \approx \mu'(x_0 \mid \theta)\,(\hat\theta - \theta)$, so $B$ is approximately Normal
with mean zero and variance $\mu'(x_0 \mid \theta)^2 / I(\theta)$, provided that this slope is not zero. $A$ is Normal and independent of $B$,
so their variances add, and

$$Y_0 - \hat\mu_0 \ \text{ is approximately } \ N\Bigg(0,\ \underbrace{\sigma^2}_{\text{noise}} + \underbrace{\frac{\mu'(x_0 \mid \theta)^2}{I(\theta)}}_{\text{estimation}}\Bigg).$$

More runs raise $I(\theta)$ and wear the second part away. Nothing that we do today touches the first.

We can now answer our second question, in the original units. A new run at 0.1 ppm should give a rate of 130, give or
take 22 for 95% coverage. Knowing $\theta$ perfectly would only bring that 22 down to 20.

It is time to pay for our pretence. The inner band closes at high concentrations only because we claimed to know the top speed. If
$V$ is estimated too, a higher $V$ can be traded against a higher $\theta$ with little change in the fit. The method is sound, but an honest report on this enzyme would quote a
larger standard error for $\hat\theta$ than ours.
"""

# %% [markdown] reveals=["half_speed_interval"]
r"""
That standard error is 0.0083. Taking $V$ as known shrank it to 0.0051.
"""

# %% [markdown]
r"""
## More than one summit

For logistic regression the log-likelihood was concave, so any flat point was the top. Nothing promises that here. Take a
different curve, $\mu(x \mid \theta) = \sin(\theta x)$, a wave of unknown frequency, and climb from two starting points.
"""

# %%
explore.two_summits()

# %% [markdown] passage="wave" uses=["wald"] extra=true
r"""
**A wave.** With the mean $\mu(x \mid \theta) = \sin(\theta x)$, the log-likelihood has many summits, and a search climbs whichever is nearest to its start.
"""

# %% [markdown]
r"""
### What the straight line was spared

A colleague's search for the wave's frequency ends on a lesser summit. She says: "The score is zero and the standard error is tiny, so this must be close to the
truth." Say what is wrong with that, and what you would do instead. Then show that for $\mu(x \mid \theta) = \theta x$, with some $x_i \neq 0$,
the trouble cannot arise, and that $\hat\theta \sim N(\theta, 1/I)$ holds exactly. Five or six sentences will do.
"""

# %% [markdown] exercise="summits_explained" uses=["wave"] stretch=true
r"""
### BEGIN SOLUTION
A zero score marks any flat point, and the information measures only how sharply the curve responds to $\theta$ there; neither
compares this summit with distant ones. The Normal law is for the summit near the truth, so I would plot $\ell$ over the whole
plausible range, or climb from many starts, keep the highest summit, and look at its residuals.

For $\mu = \theta x$ we have $\mu' = x$ and $\mu'' = 0$, so $-\ell''(\theta) = \sum_i x_i^2/\sigma^2 = I > 0$ whatever $\theta$ and the outcomes are.
Then $\ell$ is a downward parabola, with one summit. Its score is a straight line, so the tangent is no approximation:
$\hat\theta - \theta = \ell'(\theta)/I$ exactly. The score is exactly $N(0, I)$, and so $\hat\theta$ is exactly $N(\theta, 1/I)$ at every $n$.
### END SOLUTION
"""

# %% [markdown] solution="summits_explained"
r"""
The first half turns on the word *local*. The score and the information are both computed at one value of $\theta$, and know nothing of the likelihood anywhere else. The standard error says how well the summit is located, and not whether it is the right summit.

For the second half, find the one approximate step in the general argument: replacing the score by a straight line of slope $-I$. For $\mu = \theta x$ the score is $\sum_i x_i (y_i - \theta x_i)/\sigma^2$, which *is* that straight line. A good answer draws both conclusions from this: a sloping line has one zero, and
the zero is a linear function of Normal outcomes.
"""

# %% [markdown]
r"""
## A better experiment

The information does not hold the outcomes, so it can be worked out *before* the experiment, and used to plan it. Treloar's two
runs at 1.1 ppm were a sixth of the labour, and gave less than 2% of the information about $\theta$.
"""

# %% [markdown]
r"""
### Spend the runs well

You may make $n$ runs of the enzyme at any positive concentrations that you like, equal or not. Find the design that makes
the approximate standard error of $\hat\theta$ as small as it can be. Return that smallest standard error as a formula in $\theta > 0$, the
standard deviation $\sigma$, and $n$.
"""

# %% exercise="best_design_error" uses=["wald"] stretch=true
def best_design_error(theta, sigma, n):
    """The smallest approximate standard error that n runs can give."""
    ### BEGIN SOLUTION
    return 4 * theta * sigma / sp.sqrt(n)
    ### END SOLUTION

# %% [markdown] solution="best_design_error"
r"""
The standard error is $1/\sqrt{I}$, so we want the greatest information. That is a sum with a term $(\mu')^2/\sigma^2$ for each run, and each term can be made greatest by itself. So maximise $\lvert\mu'\rvert = x/(\theta + x)^2$ over $x$:

$$\frac{d}{dx}\,\frac{x}{(\theta + x)^2} = \frac{\theta - x}{(\theta + x)^3}.$$

This is positive below $x = \theta$ and negative above it. Put every run there, where $\lvert\mu'\rvert = 1/(4\theta)$. Then

$$I = \frac{n}{16\,\theta^2\sigma^2}, \qquad \frac{1}{\sqrt I} = \frac{4\,\theta\,\sigma}{\sqrt n}.$$

The best place to learn the half-speed concentration is at the half-speed concentration.
"""

# %% [markdown]
r"""
With twelve runs that comes to 0.0036, well below ours. But there are two catches. The best design depends on $\theta$, which is
what we set out to learn, so in practice a pilot study comes first. And it could neither find the top speed nor
reveal that the curve has the wrong shape. Treloar had good reason to spread the runs out.

## What to remember
"""

# %% [markdown] reveals=["ignorable_concentrations"]
r"""
- We may condition on the $x_i$, and lose nothing, when their law does not involve $\theta$.
"""

# %% [markdown]
r"""
- For independent $Y_i \sim N(\mu(x_i \mid \theta), \sigma^2)$, the slope $\mu' = \partial\mu/\partial\theta$ plays the part that $x$ played for a line:

| | Any smooth mean | The line $\theta x$ |
|:--|:--|:--|
| Score | $\sum_i \mu_i'\,(y_i - \mu_i)/\sigma^2$ | $\sum_i x_i (y_i - \theta x_i)/\sigma^2$ |
| Information $I$ | $\sum_i (\mu_i')^2/\sigma^2$ | $\sum_i x_i^2/\sigma^2$ |
| Law of $\hat\theta$ | approximately $N(\theta, 1/I)$ | exactly $N(\theta, 1/I)$ |
| Prediction error | approximately $N(0,\ \sigma^2 + (\mu_0')^2/I)$ | exactly $N(0,\ \sigma^2 + x_0^2/I)$ |

- The approximations need a mean that is smooth and right, and plenty of information. The forecast also needs the new
  outcome to be independent of the old. When in doubt, simulate the coverage.
- More data removes estimation error, and leaves the noise.
- A zero score finds *a* flat point. Look at the whole likelihood before calling it the maximum.
"""

# %% [markdown]
r"""
Here the mean bent, but the noise stayed Normal and of one size. Survival times are neither, and they are the subject of
[lesson 13, on exponential regression](13_exponential_regression.ipynb).

*Data: M. A. Treloar (1974), in D. Bates and D. Watts (1988), Nonlinear Regression Analysis and Its Applications; the 12 treated runs.*
"""

# %%
progress()
