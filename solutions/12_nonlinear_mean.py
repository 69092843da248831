# ---
# jupyter:
#   lesson:
#     summary: From a curved mean to a likelihood, a standard error and a forecast, and how far to trust each
#     minutes: 90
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
information, on to an interval and a forecast, and then find out whether "95%" was true. The same steps work for any
smooth curve. Allow about 90 minutes, and have paper to hand.
"""

# %%
import numpy as np
import sympy as sp
from scipy import optimize, stats

from reglab import check, data, explore, hint, once_written, progress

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

# %%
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

In which of these experiments does dropping $g$ lose nothing about $\theta$? Give all that apply, as a set such as `{"a", "b"}`.

- **(a)** The concentrations are the leftovers of an earlier reaction, and are Exponential with mean $\theta$.
- **(b)** The experimenter writes down six concentrations in advance and uses each twice.
- **(c)** A sloppy pipette makes the concentrations random, with a very skewed law that is the same for any enzyme.
- **(d)** The concentrations are uniform between 0 and $10\,\theta$.
- **(e)** The concentrations are Exponential with an unknown mean $\lambda$, which is unrelated to $\theta$.
"""

# %% exercise="ignorable_concentrations"
### BEGIN SOLUTION
ignorable_concentrations = {"b", "c", "e"}
### END SOLUTION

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

# %% exercise="enzyme_log_likelihood"
def enzyme_log_likelihood(theta, sigma2, x, y):
    """One run's log-likelihood, up to a constant."""
    ### BEGIN SOLUTION
    return -((y - x / (theta + x)) ** 2) / (2 * sigma2)
    ### END SOLUTION

# %% [markdown]
r"""
As in lesson 04, the **score** is the slope of the log-likelihood, $\ell'(\theta)$. It says which way the data pull on $\theta$, and how hard. Before the
experiment it is a random variable, because it holds $Y$. Its variance, when $\theta$ is the true value, is the **Fisher
information**:

$$I(\theta) = \operatorname{Var}\big(\ell'(\theta)\big).$$

It may seem odd that a large variance is good news. But a run that could never pull on $\theta$, whatever its outcome, would
teach us nothing.
"""

# %% [markdown]
r"""
### How hard one run pulls

For that same single run of the enzyme, derive the score and the Fisher information. Return the pair `(score, information)`
as formulas. Neither need use every argument.
"""

# %% exercise="enzyme_run_pull"
def enzyme_run_pull(theta, sigma2, x, y):
    """One run's score and Fisher information."""
    ### BEGIN SOLUTION
    slope = -x / (theta + x) ** 2
    return slope * (y - x / (theta + x)) / sigma2, slope**2 / sigma2
    ### END SOLUTION

# %% [markdown]
r"""
### Any curve, any number of runs

Look back at your working. How little of it depended on the enzyme? Redo it for a general mean and $n$ runs, and return
the pair `(score, information)` for the **whole sample**, as two numbers.

`x` and `y` are arrays. `mu` and `dmu` are functions: `mu(x, theta)` gives the array of $\mu(x_i \mid \theta)$, and `dmu(x, theta)` the array of
$\mu'(x_i \mid \theta)$. The check will pass in several different curves.
"""

# %% exercise="curve_score_information"
def curve_score_information(theta, sigma2, x, y, mu, dmu):
    """The score and the Fisher information of the whole sample at theta."""
    ### BEGIN SOLUTION
    slopes = dmu(x, theta)
    return slopes @ (y - mu(x, theta)) / sigma2, slopes @ slopes / sigma2
    ### END SOLUTION

# %% [markdown]
r"""
## Climbing to the estimate

At a summit of the likelihood the score is zero. In lesson 02 that equation was linear in $\theta$, and we solved it in a line.
Now it is not, so we must search, as in lesson 10. Newton's method divides the score by the curvature $-\ell''(\theta)$, which is
called the *observed* information. That depends on the outcomes, and far from the summit it may even be negative, which
sends the step downhill. **Fisher scoring** divides by $I(\theta)$ instead, which is never negative. (For a Normal model the
method is also known as Gauss–Newton.)
"""

# %% [markdown]
r"""
### Find the summit

Return the maximum likelihood estimate $\hat\theta$, good to at least four significant figures. Begin at `start`, which you may
assume is near enough for Fisher scoring to converge; any other method that reaches the same summit will do as well.
There is no `sigma2` among the arguments. Work out why you do not need it.
"""

# %% exercise="curve_estimate"
def curve_estimate(start, x, y, mu, dmu):
    """The maximum likelihood estimate of theta, searching from start."""
    ### BEGIN SOLUTION
    theta = start
    for _ in range(100):
        slopes = dmu(x, theta)
        step = slopes @ (y - mu(x, theta)) / (slopes @ slopes)
        theta = theta + step
        if abs(step) <= 1e-9 * abs(theta):
            break
    return theta
    ### END SOLUTION

# %% [markdown]
r"""
Now for the enzyme. The picture suggests that half speed comes somewhere below 0.1, so start there. A search can stop for bad
reasons, so we also look at the score where it ended.
"""

# %%
def saturation(x, theta):
    return x / (theta + x)


def saturation_slope(x, theta):
    return -x / (theta + x) ** 2

# %%
with once_written:
    runs = puromycin.concentration, relative_rate
    estimate = np.squeeze(curve_estimate(0.1, *runs, saturation, saturation_slope))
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

The score is a fixed combination of independent Normal errors. So it is *exactly* Normal, with mean zero and variance

$$I(\theta) = \frac{1}{\sigma^4} \sum_i (\mu_i')^2\,\sigma^2 = \frac{1}{\sigma^2} \sum_i (\mu_i')^2.$$

The curvature is that same $I(\theta)$, less a sum whose mean is zero. So $I(\theta) = E[-\ell''(\theta)]$, which is a second route to the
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

# %% [markdown]
r"""
### The half-speed concentration

Turn that law into an approximate 95% confidence interval for the enzyme's $\theta$, centred on $\hat\theta$ and using the Fisher
information at $\hat\theta$. The data are `puromycin.concentration` and `relative_rate`, and $\sigma$ is `noise_sd`. Give the pair
`(low, high)` in ppm, each to at least three significant figures.
"""

# %% exercise="half_speed_interval"
### BEGIN SOLUTION
enzyme_model = puromycin.concentration, relative_rate, saturation, saturation_slope
half_speed = curve_estimate(0.1, *enzyme_model)
half_speed_margin = 1.96 / np.sqrt(curve_score_information(half_speed, noise_sd**2, *enzyme_model)[1])
half_speed_interval = (half_speed - half_speed_margin, half_speed + half_speed_margin)
### END SOLUTION

# %% [markdown]
r"""
An interval of this form, an estimate give or take so many standard errors, is called a **Wald interval**. Ours rests on a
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

That was our simulation. Here is yours, in a design simple enough to need no search.
"""

# %% [markdown]
r"""
### Measure the real coverage

All $n$ runs use the **same** concentration `x`, a single number. First solve the score equation by hand: $\hat\theta$ turns out to be
a simple function of $\bar y$. (Keep that solution even when noise makes it negative.)

Then simulate `reps` such experiments with true value `theta` and standard deviation `sigma`, drawing from `rng`. In each, build the
Wald interval at confidence `level` (such as 0.95) as an experimenter would, with the information at $\hat\theta$. Return the share
of the intervals that hold the true value. `stats.norm.ppf` gives Normal quantiles; call it once, outside any loop.
"""

# %% exercise="enzyme_wald_coverage"
def enzyme_wald_coverage(theta, sigma, x, n, level, reps, rng):
    """The share of reps Wald intervals that hold theta, when all n runs are at concentration x."""
    ### BEGIN SOLUTION
    y_bar = rng.normal(x / (theta + x), sigma, (reps, n)).mean(axis=1)
    theta_hat = x / y_bar - x
    information = n * (x / (theta_hat + x) ** 2) ** 2 / sigma**2
    return np.mean(np.abs(theta_hat - theta) <= stats.norm.ppf((1 + level) / 2) / np.sqrt(information))
    ### END SOLUTION

# %% [markdown]
r"""
Try it on four runs at a sensible concentration, and then on four so dilute that the rate is lost in the noise.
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

# %% exercise="forecast_error_reasons"
### BEGIN SOLUTION
forecast_error_reasons = ["e", "f", "b", "c"]
### END SOLUTION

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

`x_new` is the single number $x_0$, and `x` holds the concentrations that gave `theta_hat`. Wherever you need $\theta$, use `theta_hat`.
"""

# %% exercise="curve_forecast"
def curve_forecast(x_new, theta_hat, sigma2, x, mu, dmu, level):
    """Approximate intervals for the mean at x_new, and for a new outcome there."""
    ### BEGIN SOLUTION
    information = np.sum(dmu(x, theta_hat) ** 2) / sigma2
    estimation = dmu(x_new, theta_hat) ** 2 / information
    centre, ends = mu(x_new, theta_hat), stats.norm.ppf((1 + level) / 2) * np.array([-1, 1])
    return centre + ends * np.sqrt(estimation), centre + ends * np.sqrt(sigma2 + estimation)
    ### END SOLUTION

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

Here is the algebra behind the picture. The tangent line in $\theta$ gives $B \approx \mu'(x_0 \mid \theta)\,(\hat\theta - \theta)$, so $B$ is approximately Normal
with mean zero and variance $\mu'(x_0 \mid \theta)^2 / I(\theta)$, provided that this slope is not zero. $A$ is Normal and independent of $B$,
so their variances add, and

$$Y_0 - \hat\mu_0 \ \text{ is approximately } \ N\Bigg(0,\ \underbrace{\sigma^2}_{\text{noise}} + \underbrace{\frac{\mu'(x_0 \mid \theta)^2}{I(\theta)}}_{\text{estimation}}\Bigg).$$

More runs raise $I(\theta)$ and wear the second part away. Nothing that we do today touches the first.

We can now answer our second question, in the original units. A new run at 0.1 ppm should give a rate of 130, give or
take 22 for 95% coverage. Knowing $\theta$ perfectly would only bring that 22 down to 20.

It is time to pay for our pretence. The inner band closes at high concentrations only because we claimed to know the top speed. If
$V$ is estimated too, a higher $V$ can be traded against a higher $\theta$ with little change in the fit, and the standard error of $\hat\theta$ is
0.0083. Taking $V$ as known shrank it to 0.0051. The method is sound, but an honest report on this enzyme would quote the
larger figure.

## More than one summit

For logistic regression the log-likelihood was concave, so any flat point was the top. Nothing promises that here. Take a
different curve, $\mu(x \mid \theta) = \sin(\theta x)$, a wave of unknown frequency, and climb from two starting points.
"""

# %%
explore.two_summits()

# %% [markdown]
r"""
### What the straight line was spared

A colleague reaches the dotted curve, and says: "The score is zero and the standard error is tiny, so this must be close to the
truth." Say what is wrong with that, and what you would do instead. Then show that for $\mu(x \mid \theta) = \theta x$, with some $x_i \neq 0$,
the trouble cannot arise, and that $\hat\theta \sim N(\theta, 1/I)$ holds exactly. Five or six sentences will do.
"""

# %% [markdown] exercise="summits_explained"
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

# %% exercise="best_design_error"
def best_design_error(theta, sigma, n):
    """The smallest approximate standard error that n runs can give."""
    ### BEGIN SOLUTION
    return 4 * theta * sigma / sp.sqrt(n)
    ### END SOLUTION

# %% [markdown]
r"""
With twelve runs that comes to 0.0036, against our 0.0051. But there are two catches. The best design depends on $\theta$, which is
what we set out to learn, so in practice a pilot study comes first. And it could neither find the top speed nor
reveal that the curve has the wrong shape. Treloar had good reason to spread the runs out.

## What to remember

- We may condition on the $x_i$, and lose nothing, when their law does not involve $\theta$.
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

Here the mean bent, but the noise stayed Normal and of one size. Survival times are neither, and they are the subject of
[lesson 13, on exponential regression](13_exponential_regression.ipynb).

*Data: M. A. Treloar (1974), in D. Bates and D. Watts (1988), Nonlinear Regression Analysis and Its Applications; the 12 treated runs.*
"""

# %%
progress()
