# ---
# jupyter:
#   lesson:
#     summary: What it costs to estimate the noise from a small sample, and the exact interval that pays for it
#     minutes: 100
#     stretch_minutes: 30
#     needs: ["06", "07", "11"]
#     topics:
#       z interval: If only we knew the noise
#       sufficient statistic: Two numbers hold everything
#       independence of the sample mean and variance: The centre says nothing about the spread
#       chi-squared and t pivots: Two pivots
#       paired data: Two pivots
#       coverage and width of intervals: The price of not knowing
#       t interval for a slope: Back to regression
# ---

# %% [markdown]
r"""
# t versus z

William Gosset was a brewer at Guinness, where an experiment might mean four batches of malt, and the statistics of his day was built for samples of hundreds.
In 1908, writing as "Student", he worked out what to do with a handful. His first example came from a trial of sleeping drugs. Ten patients had each
tried two drugs, and for each drug the doctors recorded how much longer the patient slept than with none.

**How much more sleep does the second drug give than the first, and how sure can ten patients make us?** Until now we have either known the size of the noise, or
acted as if we did. Here the same ten people must tell us the effect *and* how far to trust it.

By the end you will be able to prove that the mean and variance of a Normal sample are independent, build an interval that is exact at every sample size, say what it costs, and carry it back
to regression. Allow about 100 minutes, and 30 more for the stretch exercises. Have paper to hand.
"""

# %%
import numpy as np
import sympy as sp
from scipy import stats

from reglab import check, data, explore, hint, once_written, progress, solution

sleep = data.sleep()
sleep

# %%
explore.ten_sleepers()

# %% [markdown]
r"""
## If only we knew the noise

We start with the smallest regression of all, one with an intercept and nothing else. Let $Y_1, \dots, Y_n$ be independent $N(\mu, \sigma^2)$, with $n \ge 2$. The design matrix is a single column of ones,
so $p = 1$, and lesson 07 gives the estimates:

$$\hat\mu = \bar Y, \qquad \hat U_i = Y_i - \bar Y, \qquad \mathrm{RSS} = \sum_i \hat U_i^2, \qquad \hat\sigma^2 = \frac{\mathrm{RSS}}{n - 1}.$$

A sum of independent Normals is Normal, so $\bar Y \sim N(\mu, \sigma^2/n)$, and

$$Z = \frac{\bar Y - \mu}{\sigma/\sqrt n} \;\sim\; N(0, 1).$$

A quantity like this, built from data and parameters but with a law that depends on *no* unknown, is a **pivot**, as in lesson 13. We can name a range that holds it with any probability we like, and
then turn the inequalities round until $\mu$ stands alone in the middle.
"""

# %% [markdown] passage="normal_sample" extra=true
r"""
**A Normal sample.** Let $Y_1, \dots, Y_n$ be independent $N(\mu, \sigma^2)$, with $n \ge 2$. Their mean is $\bar Y$, the residuals are $\hat U_i = Y_i - \bar Y$, and

$$\mathrm{RSS} = \sum_i \hat U_i^2, \qquad \hat\sigma^2 = \frac{\mathrm{RSS}}{n - 1}, \qquad Z = \frac{\bar Y - \mu}{\sigma/\sqrt n} \sim N(0, 1).$$

A quantity such as $Z$, whose law depends on no unknown, is a *pivot*. The *z interval* is the confidence interval for $\mu$ that comes from $Z$.
"""

# %% [markdown]
r"""
### The z interval

Suppose that the standard deviation `sigma` is known. Turn the pivot $Z$ into an interval that covers $\mu$ with probability `level`, a number such as 0.9, and is equally likely to miss on either side.
Return `(low, high)` for the sample in the array `y`. The standard Normal value with probability `q` below it is `stats.norm.ppf(q)`.
"""

# %% exercise="known_sigma_interval" uses=["normal_sample"]
def known_sigma_interval(y, sigma, level):
    """The exact interval for a Normal mean when sigma is known, as (low, high)."""
    ### BEGIN SOLUTION
    margin = stats.norm.ppf((1 + level) / 2) * sigma / np.sqrt(len(y))
    return np.mean(y) - margin, np.mean(y) + margin
    ### END SOLUTION

# %% [markdown] solution="known_sigma_interval"
r"""
Each tail must hold half of `1 - level`, so take $z$ with probability `(1 + level) / 2` below it. Then $-z \le Z \le z$ has probability `level`. Multiply through by $\sigma/\sqrt n$, and solve each inequality for $\mu$:

$$\bar Y - z\,\frac{\sigma}{\sqrt n} \;\le\; \mu \;\le\; \bar Y + z\,\frac{\sigma}{\sqrt n}.$$

This is the same event written another way, so it has the same probability. Although $\mu$ now stands in the middle, it is still the ends that are random.
"""

# %% [markdown]
r"""
Nobody told Gosset $\sigma$. The custom was to put $\hat\sigma$ in its place and carry on, and lesson 11 explains why that is harmless when $n$ is large. Is it harmless when $n$ is four?
Below are a hundred samples, each with its "95%" interval. For now leave the population Normal; the third recipe is the repair that we are going to derive.

**Predict first.** $\hat\sigma$ is sometimes too small and sometimes too large. Will those errors cancel, leaving about 5 misses in 100? If not, how many do you expect?
"""

# %%
explore.a_hundred_intervals()

# %% [markdown]
r"""
**Now answer.** With $\sigma$ estimated, how do the lengths of the intervals that miss compare with the rest? How large must $n$ be before z with an estimated $\sigma$ covers about 94% of the time?

<details><summary>Show the answer</summary>

> The intervals that miss are mostly short ones. They come from samples whose values happened to lie close together, so that $\hat\sigma$ was too small. The coverage is 85.5% at $n = 4$ and 92% at $n = 10$, and reaches 94% at about $n = 30$.

</details>
"""

# %% [markdown]
r"""
## Two numbers hold everything

To repair the interval we must understand $\bar Y$ and $\hat\sigma^2$ together. But first, why these two? Perhaps the largest value, or the median, could tell us something more. The likelihood will say.
It depends on the data through $\sum_i (y_i - \mu)^2$, so let us take that apart.
"""

# %% [markdown]
r"""
### Split the squares

Find `sum_i (y_i - mu)^2` in terms of `RSS`, `n`, `y_bar` and `mu`. Here `y_bar` is the mean of the `y_i`, and `RSS` is `sum_i (y_i - y_bar)^2`.
"""

# %% exercise="squares_split_derivation" uses=["normal_sample"]
### BEGIN SOLUTION
squares_split_derivation = r"""
sum_i (y_i - mu)^2
= sum_i ((y_i - y_bar) + (y_bar - mu))^2
= sum_i (y_i - y_bar)^2 + 2 (y_bar - mu) sum_i (y_i - y_bar) + n (y_bar - mu)^2
= sum_i (y_i - y_bar)^2 + n (y_bar - mu)^2
= RSS + n (y_bar - mu)^2
"""
### END SOLUTION

# %% [markdown] solution="squares_split_derivation"
r"""
We want $\bar y$ to appear, so add it and take it away: $y_i - \mu = (y_i - \bar y) + (\bar y - \mu)$. Squaring gives three sums.

The first is RSS. In the second, $\bar y - \mu$ does not depend on $i$ and comes outside, leaving the sum of the residuals, which is zero. The third is one square, counted $n$ times. So

$$\sum_i (y_i - \mu)^2 = \mathrm{RSS} + n(\bar y - \mu)^2.$$

This is Pythagoras' theorem. The vector of errors has a part along the column of ones, and a part, the residuals, at right angles to it. It also shows at a glance that $\mu = \bar y$ makes the sum least.
"""

# %% [markdown]
r"""
### A likelihood without the data

By splitting $\sum_i (y_i - \mu)^2$ at $\bar y$, write the log-likelihood $\ell(\mu, \sigma^2)$ of the whole sample in terms of $n$, $\bar y$ and RSS alone.
The argument `sigma2` is the variance. You may drop terms that hold neither parameter. Write `sp.log` for a logarithm.
"""

# %% exercise="summary_log_likelihood" uses=["normal_sample"]
def summary_log_likelihood(mu, sigma2, n, y_bar, RSS):
    """The log-likelihood of a Normal sample, from its mean and residual sum of squares."""
    ### BEGIN SOLUTION
    return -n * sp.log(sigma2) / 2 - (RSS + n * (y_bar - mu) ** 2) / (2 * sigma2)
    ### END SOLUTION

# %% [markdown] solution="summary_log_likelihood"
r"""
The Normal log-likelihood, without its constant, is $-\frac n2\log\sigma^2 - \sum_i (y_i - \mu)^2/(2\sigma^2)$. Split each term of the sum at $\bar y$:

$$\sum_i (y_i - \mu)^2 = \sum_i (y_i - \bar y)^2 + 2(\bar y - \mu)\sum_i (y_i - \bar y) + n(\bar y - \mu)^2.$$

The residuals add up to zero, so the middle term vanishes. The last has a factor $n$ because the same square turns up once for each $i$. Hence

$$\ell(\mu, \sigma^2) = -\frac n2\log\sigma^2 - \frac{\mathrm{RSS} + n(\bar y - \mu)^2}{2\sigma^2}.$$

Neither $\log\sigma^2$ nor $\mathrm{RSS}/\sigma^2$ may be dropped, since $\sigma^2$ is now a parameter.
"""

# %% [markdown]
r"""
So two samples with the same $\bar y$ and the same RSS have the same density at *every* $(\mu, \sigma^2)$. Once you know those two numbers, all the samples that could have produced them are equally likely,
whatever the parameters are, and learning which one occurred tells you nothing more.

A statistic is **sufficient** when the law of the data, given the statistic, does not involve the parameters. The working test is the *factorisation criterion*: a statistic is sufficient exactly when
the likelihood can be found from it alone, apart from a factor that holds no parameter. You have just shown that $(\bar Y, \mathrm{RSS})$ is sufficient for $(\mu, \sigma^2)$.
That is so within the model. To check the model itself you still need the residuals.
"""

# %% [markdown] passage="sufficiency" uses=["normal_sample"] extra=true
r"""
**Sufficiency.** A statistic is *sufficient* when the likelihood can be found from it alone, apart from a factor that holds no parameter. For a Normal sample, $(\bar Y, \mathrm{RSS})$ is sufficient for $(\mu, \sigma^2)$.
"""

# %% [markdown]
r"""
### What may the brewer keep?

Both parameters are unknown, and $n = 10$. The ten values will be thrown away, and only a summary kept. Which of these are sufficient for $(\mu, \sigma^2)$? Give all that are, as a set such as `{"a", "b"}`.

- **(a)** $\bar Y$
- **(b)** $\big(\sum_i Y_i,\ \sum_i Y_i^2\big)$
- **(c)** the pair (median, RSS)
- **(d)** the ten values, sorted into increasing order
- **(e)** $\big(\bar Y^2,\ \hat\sigma^2\big)$
"""

# %% exercise="sufficient_summaries" uses=["sufficiency"] stretch=true
### BEGIN SOLUTION
sufficient_summaries = {"b", "d"}
### END SOLUTION

# %% [markdown] solution="sufficient_summaries"
r"""
The likelihood is built from $\bar y$ and RSS, and changing either one changes its shape. So ask of each summary whether you could recover both.

- **(b) is sufficient.** The first sum gives $\bar Y$, and then $\mathrm{RSS} = \sum_i Y_i^2 - n\bar Y^2$.
- **(d) is sufficient.** Neither number depends on the order. A sufficient statistic need not be short.
- **(a) is not.** It says nothing of the spread.
- **(c) is not.** Reflect a lopsided sample about its median. The median and RSS stay the same, and the mean moves.
- **(e) is not.** Change the sign of every value. This summary stays the same, and the likelihood's summit moves from $\bar y$ to $-\bar y$.
"""

# %% [markdown]
r"""
## The centre says nothing about the spread

$\hat\sigma^2$ is computed from the same numbers as $\bar Y$, and even has $\bar Y$ in its formula. It seems that the two must be related. For a Normal sample they are *independent*.

The tool is the multivariate Normal of lesson 06. Variables are **jointly Normal** when together they form such a vector, and a linear function of such a vector is again one. Its mean and
covariance matrix fix the Normal law of every weighted sum of its entries, and we take on trust that the laws of all those sums fix the law of the vector.
So if we cut it into two blocks, and every covariance between the blocks is zero, then the blocks are independent: two independent Normal blocks would have that same mean and covariance matrix,
and therefore that same law.
"""

# %% [markdown] passage="joint_normality" uses=["normal_sample"] extra=true
r"""
**Joint Normality.** A linear function of independent Normal variables is *jointly Normal*. If a jointly Normal vector is cut into two blocks, and every covariance between the blocks is zero, then the blocks are independent.
"""

# %% [markdown]
r"""
### Prove the independence

Put steps in order to prove that $\bar Y$ and $\hat\sigma^2$ are independent. Two of the steps are false: leave them out. Answer with a list such as `["a", "b", "c"]`.

- **(a)** Subtracting, $\operatorname{Cov}(\bar Y, \hat U_i) = 0$ for every $i$.
- **(b)** $\bar Y$ is Normal and so is $\hat U_i$, and any two uncorrelated Normal variables are independent.
- **(c)** $\hat\sigma^2$ is a function of that vector alone, so it too is independent of $\bar Y$.
- **(d)** $(\bar Y, \hat U_1, \dots, \hat U_n)$ is a linear function of the independent Normal $Y_i$, so it is jointly Normal.
- **(e)** The residuals are independent of one another, because the $Y_i$ are.
- **(f)** Therefore $\bar Y$ is independent of the whole vector $(\hat U_1, \dots, \hat U_n)$.
- **(g)** Only one term of $\bar Y$ varies with $Y_i$, so $\operatorname{Cov}(\bar Y, Y_i) = \sigma^2/n$, which is also $\operatorname{Cov}(\bar Y, \bar Y)$.
"""

# %% exercise="mean_variance_independence" uses=["joint_normality"]
### BEGIN SOLUTION
mean_variance_independence = ["d", "g", "a", "f", "c"]
### END SOLUTION

# %% [markdown] solution="mean_variance_independence"
r"""
$\hat\sigma^2$ is not linear in the data, so our tool cannot reach it directly. The residuals are linear, and $\hat\sigma^2$ is made from them. So prove that $\bar Y$ is independent of all the residuals together (f), and pass to $\hat\sigma^2$ at the very end (c).

Step (f) needs two separate facts, in either order: joint Normality (d), and zero covariances. Those come from finding two equal covariances (g) and subtracting them (a).

Step (b) leaves out the word *jointly*. A standard Normal, and the same variable with its sign set by a fair coin, are each Normal and are uncorrelated, yet always have the same size. Step (e) is false because the residuals add up to zero, so that any $n - 1$ of them fix the last.
"""

# %% [markdown]
r"""
The zero covariances hold for any population with a variance. The independence does not. In an Exponential population the values are positive, so a small mean squeezes them all together, and the picture shows it.
(In fact the Normal is the *only* population for which the two are independent.)
"""

# %%
explore.centre_against_spread()

# %% [markdown] halfway=true
r"""
**A good place to stop.** We have the independence; next we spend it, on Gosset's interval. When you return, run the cells above again.
"""

# %% [markdown]
r"""
## Two pivots

We still need the law of $\hat\sigma^2$. The sum of the squares of $k$ independent standard Normals is said to be **chi-squared with $k$ degrees of freedom**, $\chi^2_k$; lesson 11 met the case $k = 1$.
RSS is a sum of $n$ squares, but they are tied together, since the residuals add up to zero. We can untie them by turning the axes.
"""

# %% [markdown]
r"""
**A worked example.** Take $n = 2$, and write $\varepsilon_i = Y_i - \mu$. The two residuals are $\pm(Y_1 - Y_2)/2$, so they are really one number. Draw the point $(\varepsilon_1, \varepsilon_2)$, and turn the axes through 45°, so that one of them runs along the diagonal.
In units of $\sigma$, the new coordinates are

$$W_1 = \frac{\varepsilon_1 - \varepsilon_2}{\sigma\sqrt2}, \qquad W_2 = \frac{\varepsilon_1 + \varepsilon_2}{\sigma\sqrt2}.$$

Each has variance $(1 + 1)/2 = 1$, and their covariance is $(1 - 1)/2 = 0$. Being jointly Normal, they are independent standard Normals: a round cloud looks the same from every angle. But now each has a meaning. Along the diagonal, $W_2 = \sqrt2\,(\bar Y - \mu)/\sigma$ is the standardised error of the mean.
Across it, $W_1^2 = (Y_1 - Y_2)^2/(2\sigma^2) = \mathrm{RSS}/\sigma^2$.

With $\mu = 5$, $\sigma = 1$ and the sample $(8, 6)$, the errors $(3, 1)$ become $(\sqrt2,\ 2\sqrt2)$. The squared length is 10 on either pair of axes, and the new ones split it into 2 for RSS and 8 for the mean. So two tied squares have become one free one, and $\mathrm{RSS}/\sigma^2 \sim \chi^2_1$.
"""

# %% [markdown]
r"""
For any $n$, choose perpendicular unit vectors $q_1, \dots, q_n$, with $q_n = (1, \dots, 1)^\top /\sqrt n$, and make them the rows of a matrix $Q$, so that $QQ^\top = I$. In the new axes the scaled errors are
$W = Q\varepsilon/\sigma$, which is multivariate Normal with mean zero and covariance $Q I Q^\top = I$. So the $W_j$ are again independent standard Normals.

The last of them is $W_n = \sqrt n\,(\bar Y - \mu)/\sigma$, our $Z$. Turning the axes changes no lengths, so $\sum_j W_j^2 = \sum_i \varepsilon_i^2/\sigma^2$, and your split of the squares says that this is $\mathrm{RSS}/\sigma^2 + W_n^2$.
Take $W_n^2$ from both sides, and we have the first pivot:

$$\frac{(n - 1)\,\hat\sigma^2}{\sigma^2} = \frac{\mathrm{RSS}}{\sigma^2} = W_1^2 + \dots + W_{n-1}^2 \;\sim\; \chi^2_{n-1}.$$

One direction of the $n$ was spent on the mean. Now for the quantity that Gosset cared about. Divide its top and bottom by $\sigma$:

$$T = \frac{\bar Y - \mu}{\hat\sigma/\sqrt n} = \frac{Z}{\hat\sigma/\sigma} = \frac{Z}{\sqrt{V/(n - 1)}}, \qquad V = \frac{\mathrm{RSS}}{\sigma^2}.$$

The unknown $\sigma$ has cancelled. We know the law of $Z$ and the law of $V$, and *because they are independent* that settles the law of the ratio: $T$ is our second pivot. A standard Normal over the root of an independent $\chi^2_k/k$ is said to have
**Student's t law with $k$ degrees of freedom**, $t_k$. It is symmetric about zero like the Normal, but its tails are heavier, because now and then the denominator is small.
"""

# %% [markdown] passage="t_pivot" uses=["normal_sample"] extra=true
r"""
**Two more pivots.** $\mathrm{RSS}/\sigma^2$ has the chi-squared law $\chi^2_{n-1}$, and is independent of $\bar Y$. A standard Normal over the root of an independent $\chi^2_k/k$ has Student's law $t_k$. So

$$T = \frac{\bar Y - \mu}{\hat\sigma/\sqrt n} = \frac{Z}{\hat\sigma/\sigma}$$

has a t law. The *t interval* is the confidence interval for $\mu$ that comes from $T$.
"""

# %% [markdown]
r"""
### The t interval

Turn the pivot $T$ into an interval for $\mu$ with coverage `level` and equal tails, and return `(low, high)`. The $t_k$ value with probability `q` below it is `stats.t.ppf(q, k)`.
The array `y` holds at least two values.
"""

# %% exercise="t_interval" uses=["t_pivot"]
def t_interval(y, level):
    """The exact interval for a Normal mean when sigma is unknown, as (low, high)."""
    ### BEGIN SOLUTION
    n = len(y)
    margin = stats.t.ppf((1 + level) / 2, n - 1) * np.std(y, ddof=1) / np.sqrt(n)
    return np.mean(y) - margin, np.mean(y) + margin
    ### END SOLUTION

# %% [markdown] solution="t_interval"
r"""
$T$ is $Z$ over the root of $\hat\sigma^2/\sigma^2$, which is independent of $Z$, and is a $\chi^2_{n-1}$ variable over $n - 1$. So $T \sim t_{n-1}$. Take $t$ with probability `(1 + level) / 2` below it, and solve $-t \le T \le t$ for $\mu$:

$$\bar Y \;\pm\; t\,\frac{\hat\sigma}{\sqrt n}.$$

The number $n - 1$ appears twice, as the degrees of freedom and as the divisor in $\hat\sigma^2$. The $\sqrt n$ stays, since $\bar Y$ is still an average of $n$ values. Unlike R's `sd`, NumPy's `np.std` divides by $n$ unless you give it `ddof=1`.
"""

# %% [markdown] passage="sleep_trial" extra=true
r"""
**The sleep trial.** Ten patients each tried two sleeping drugs. The table `sleep` records how many hours longer each patient slept on each drug than with none.
"""

# %% [markdown]
r"""
### Ten patients

Give a 95% interval for the mean number of hours by which drug 2 beats drug 1, as `(low, high)`, each to at least three significant figures. The data are `sleep.drug1` and `sleep.drug2`.
Before you compute, decide what your *independent* observations are. Take those to be Normal.
"""

# %% exercise="extra_sleep_interval" uses=["t_pivot", "sleep_trial", "t_interval"]
### BEGIN SOLUTION
extra_sleep_interval = t_interval(sleep.drug2 - sleep.drug1, 0.95)
### END SOLUTION

# %% [markdown] solution="extra_sleep_interval"
r"""
The two columns are not independent samples, for a patient who sleeps long on one drug tends to sleep long on the other. It is the *patients* who are independent. So reduce each to one number, drug 2 less drug 1.

The ten differences have mean 1.58 and $\hat\sigma = 1.230$. With 9 degrees of freedom $t = 2.262$, and the interval is

$$1.58 \pm 2.262 \times \frac{1.230}{\sqrt{10}} = (0.700,\ 2.460) \text{ hours}.$$

Subtracting removes whatever a patient brings to both drugs alike. That is the gain from pairing, and it is why ten people were enough.
"""

# %% [markdown]
r"""
### Ninety-five per cent of what?

Granting the model, which one statement about the 95% t interval for the patients' mean gain is true? Answer with a letter in quotes.

- **(a)** The recipe that made it covers the true mean in 95% of such trials.
- **(b)** About 95% of patients would gain an amount of sleep that lies inside it.
- **(c)** The true mean has a probability of 0.95 of lying between those two numbers.
- **(d)** If the trial were repeated, the new sample mean would fall inside it 95% of the time.
"""

# %% exercise="confidence_meaning" uses=["t_pivot", "sleep_trial"]
### BEGIN SOLUTION
confidence_meaning = "a"
### END SOLUTION

# %% [markdown] solution="confidence_meaning"
r"""
**(a)** is right. The probability was worked out before the data were seen, when the ends were still random. It belongs to the recipe.

- **(b)** The interval is for the mean, and shrinks to a point as $n$ grows, while patients stay as different as ever.
- **(c)** In this model $\mu$ is a fixed number, and once the data are in, so are both ends. It lies between them or it does not. To give it a probability you would need a prior law for $\mu$.
- **(d)** A new sample mean has an error of its own, so the gap between the two means has twice the variance of one. In large samples the new mean falls inside only about 83% of the time.
"""

# %% [markdown]
r"""
## The price of not knowing

Ten patients were enough to show that the second drug is the better one. Would the old custom have misled us by much? Let us measure it.
"""

# %% [markdown]
r"""
### What the old custom delivers

Draw `reps` samples, each of `n` values from the Normal law with mean `mu` and standard deviation `sigma`, using `rng`. For each, build the z interval at the given `level`, but with that sample's own $\hat\sigma$
(divisor $n - 1$) in place of $\sigma$. Return the share of the intervals that cover the true mean.

An array of shape `(reps, n)`, with one sample in each row, will be much quicker than a loop.
"""

# %% exercise="plug_in_z_coverage" uses=["normal_sample"]
def plug_in_z_coverage(mu, sigma, n, level, reps, rng):
    """The share of z intervals with an estimated sigma that cover mu."""
    ### BEGIN SOLUTION
    samples = rng.normal(mu, sigma, (reps, n))
    margins = stats.norm.ppf((1 + level) / 2) * samples.std(axis=1, ddof=1) / np.sqrt(n)
    return np.mean(np.abs(samples.mean(axis=1) - mu) <= margins)
    ### END SOLUTION

# %% [markdown] solution="plug_in_z_coverage"
r"""
Put a sample in each row. Then `axis=1` gives each sample its own mean and its own $\hat\sigma$, and `ddof=1` gives the divisor $n - 1$. An interval covers when its centre is within its own margin of `mu`, and the mean of those booleans is the share.

The true `sigma` must appear only where the data are drawn. Use it in the margin, or pool one spread from all the samples, and you will be simulating the exact z interval.

The interval covers when $\lvert\bar Y - \mu\rvert/(\hat\sigma/\sqrt n) \le z$. That ratio's law holds neither $\mu$ nor $\sigma$, so nor does the answer. Its tails are heavier than the Normal's, so the share falls short of `level`.
"""

# %% [markdown]
r"""
That interval covers exactly when $|T| \le z$, so theory can now predict your simulation, for any $\mu$ and $\sigma$.
"""

# %%
with once_written:
    for size in [2, 4, 10]:
        simulated = plug_in_z_coverage(5, 3, size, 0.95, 3000, np.random.default_rng(1908))
        exact = 2 * stats.t.cdf(1.96, size - 1) - 1
        print(f"n = {size:2}: simulated {simulated:.3f}, from the t law {exact:.3f}")

# %% [markdown]
r"""
With Gosset's four batches, a promise to miss one time in twenty is broken about one time in seven. The errors in $\hat\sigma$ do not cancel, for two reasons: $\hat\sigma$ is too small on average, as in lesson 07,
and a short interval loses more coverage than a long one gains.

The t interval keeps the promise by using a larger multiplier, $t$ in place of $z$. As $n$ grows, $\hat\sigma/\sigma \to 1$ by the law of large numbers, so by Slutsky's theorem the t law tends to the Normal and the two intervals merge.

**Predict first.** You and a colleague have the same five values. She has been told $\sigma$ and uses the z interval; you use the t interval. Is yours always the wider? If not, is it narrower more often with 5 values or with 100?
"""

# %%
explore.t_beside_the_normal()

# %% [markdown]
r"""
**Now answer.** At 95%, how many values do you need to bring the t multiplier below 2.5? Below 2.1? And as $n$ grows, what happens to the shaded share on the right, while the curve itself closes in on 1?

<details><summary>Show the answer</summary>

> Seven values bring it below 2.5, and twenty below 2.1; the rest of the way to 1.96 is slow. The shaded share *rises*, towards one half. The multiplier's excess over $z$ shrinks like $1/n$, but the scatter of $\hat\sigma$ only like $1/\sqrt n$. So in a large sample the two widths are nearly equal, and which is the greater is almost
> the toss of a coin.

</details>
"""

# %% [markdown]
r"""
*On average* the t interval is the wider, at every $n$ and every level. To see why, write $R = \hat\sigma/\sigma$. It is independent of $Z$, so given $R$ the t interval covers with probability $2\Phi(tR) - 1$. That is a strictly concave function of $R > 0$, so by
Adam's law (the tower property) and Jensen's inequality,

$$2\Phi(z) - 1 = \text{level} = E\big[2\Phi(tR) - 1\big] < 2\Phi\big(t\,E[R]\big) - 1.$$

Hence $t\,E[\hat\sigma] > z\sigma$. But an average is not a guarantee.
"""

# %% [markdown]
r"""
### When ignorance looks better

For a Normal sample of size `n`, return the exact probability that the t interval is *narrower* than the z interval with known $\sigma$, both at the given `level`. Do not simulate.
The probability that a $\chi^2_k$ variable is at most `v` is `stats.chi2.cdf(v, k)`.
"""

# %% exercise="chance_t_is_narrower" uses=["t_pivot"] stretch=true
def chance_t_is_narrower(n, level):
    """The probability that the t interval is narrower than the known-sigma z interval."""
    ### BEGIN SOLUTION
    below = (1 + level) / 2
    ratio = stats.norm.ppf(below) / stats.t.ppf(below, n - 1)
    return stats.chi2.cdf((n - 1) * ratio**2, n - 1)
    ### END SOLUTION

# %% [markdown] solution="chance_t_is_narrower"
r"""
The two margins are $t\,\hat\sigma/\sqrt n$ and $z\,\sigma/\sqrt n$. The first is the smaller when $\hat\sigma/\sigma < z/t$, and only $\hat\sigma$ is random.

We know the law of its square, so square both sides and multiply by $n - 1$:

$$P\left(\frac{(n - 1)\,\hat\sigma^2}{\sigma^2} < (n - 1)\,\frac{z^2}{t^2}\right) = P\left(\chi^2_{n-1} < (n - 1)\,\frac{z^2}{t^2}\right).$$

Both quantiles have probability `(1 + level) / 2` below them, and $t$ has $n - 1$ degrees of freedom. The unknown $\sigma$ has gone into the pivot, so the answer depends only on $n$ and the level.
"""

# %% [markdown]
r"""
At 95% it is 0.26 for $n = 5$, 0.34 for $n = 10$ and 0.45 for $n = 100$. Those narrow intervals are no bargain. They come from the samples that understate the noise, and they are the ones most likely to miss.

## Back to regression

Very little of this needed the design to be a column of ones. Take lesson 07's model $Y = X\theta + \varepsilon$, with $X$ fixed and of full column rank, $n > p$, and now $\varepsilon \sim N(0, \sigma^2 I)$. The argument goes through in three steps.

1. **The estimate is Normal.** $\hat\theta - \theta = (X^\top X)^{-1}X^\top \varepsilon$ is linear in the errors, so $\hat\theta \sim N\big(\theta,\ \sigma^2 (X^\top X)^{-1}\big)$.
2. **It is independent of the residuals.** $\hat U = (I - H)\varepsilon$ is linear in them too, so the two are jointly Normal. Their covariances are all zero, as you can prove below.
3. **RSS is chi-squared.** Turn the axes so that the last $p$ of them span the columns of $X$. The matrix $I - H$ removes those components of $\varepsilon$ and keeps the others, so $\mathrm{RSS}/\sigma^2$ is the sum of the remaining $W_j^2$.


"""

# %% [markdown]
r"""
### The estimate says nothing about the residuals

With `X` fixed and `H` its hat matrix, `theta_hat` is `inv(X'X) X' Y` and `U_hat` is `(I - H) Y`. The vector `Y` has covariance matrix `sigma^2 I`. Prove that `Cov(U_hat, theta_hat)`, the matrix of all their covariances, is `0`.
"""

# %% exercise="estimate_residual_derivation" uses=[] stretch=true
### BEGIN SOLUTION
estimate_residual_derivation = r"""
Cov(U_hat, theta_hat)
= Cov((I - H) Y, inv(X'X) X' Y)
= (I - H) Cov(Y) X inv(X'X)
= sigma^2 (I - H) X inv(X'X)
= 0
"""
### END SOLUTION

# %% [markdown] solution="estimate_residual_derivation"
r"""
Both vectors are fixed matrices times $Y$. The rule $\operatorname{Cov}(AY, BY) = A\operatorname{Cov}(Y)B^\top$ gives

$$(I - H)\,\operatorname{Cov}(Y)\,X(X^\top X)^{-1}.$$

Because $\operatorname{Cov}(Y)$ is a multiple of the identity, it moves out of the way, and $I - H$ meets $X$. Their product is zero, since the columns of $X$ are their own fitted values.

That is where equal variances and zero correlations are used. Normality is not used at all. It comes in only afterwards, to turn zero covariance into independence.
"""

# %% [markdown] passage="normal_regression" extra=true
r"""
**The Normal linear model.** Let $Y = X\theta + \varepsilon$, where $X$ is a fixed $n \times p$ matrix of full column rank, $n > p$, and $\varepsilon \sim N(0, \sigma^2 I)$. Least squares then has three properties.

1. $\hat\theta \sim N\big(\theta,\ \sigma^2 (X^\top X)^{-1}\big)$.
2. $\hat\theta$ is independent of the residuals, and so of their sum of squares, RSS.
3. $\mathrm{RSS}/\sigma^2$ is a sum of the squares of independent standard Normals $W_j$, one for each direction that is perpendicular to the columns of $X$.

A sum of $k$ such squares is $\chi^2_k$. A standard Normal over the root of an independent $\chi^2_k/k$ has Student's law $t_k$, whose quantiles are `stats.t.ppf(q, k)`.
"""

# %% [markdown]
r"""
### An exact interval for a slope

Build a t pivot for the single coefficient $\theta_j$, and return its interval with coverage `level` and equal tails, as `(low, high)`. The matrix `X` has shape `(n, p)`, with its column of ones already there.
The index `j` counts from 0, so in a simple regression `j = 1` is the slope.
"""

# %% exercise="coefficient_t_interval" uses=["normal_regression"]
def coefficient_t_interval(X, y, j, level):
    """The exact interval for coefficient j of a Normal linear model, as (low, high)."""
    ### BEGIN SOLUTION
    n, p = X.shape
    weights = np.linalg.pinv(X)  # Row j holds the weights that turn y into coefficient j.
    theta_hat = weights @ y
    residuals = y - X @ theta_hat
    standard_error = np.sqrt(residuals @ residuals / (n - p) * (weights[j] @ weights[j]))
    margin = stats.t.ppf((1 + level) / 2, n - p) * standard_error
    return theta_hat[j] - margin, theta_hat[j] + margin
    ### END SOLUTION

# %% [markdown] solution="coefficient_t_interval"
r"""
Write $c_j$ for diagonal entry $j$ of $(X^\top X)^{-1}$. Then $(\hat\theta_j - \theta_j)/(\sigma\sqrt{c_j})$ is standard Normal. The columns use up $p$ of the $n$ directions, so $\mathrm{RSS}/\sigma^2 \sim \chi^2_{n-p}$, independently. With $\hat\sigma^2 = \mathrm{RSS}/(n - p)$, divide the first by $\hat\sigma/\sigma$, and $\sigma$ cancels:

$$\frac{\hat\theta_j - \theta_j}{\hat\sigma\sqrt{c_j}} \sim t_{n-p}.$$

So the interval is $\hat\theta_j \pm t\,\hat\sigma\sqrt{c_j}$. For a single column of ones $c_0 = 1/n$, and this is the t interval for a mean.

In the code, `np.linalg.pinv(X)` is $(X^\top X)^{-1}X^\top$. That matrix times its own transpose is $(X^\top X)^{-1}$, so $c_j$ is the sum of the squares in its row $j$.
"""

# %% [markdown]
r"""
Let us try it on Hubble's nebulae from lesson 02, this time allowing his line an intercept.
"""

# %%
with once_written:
    hubble = data.hubble()
    hubble_design = np.column_stack([np.ones(24), hubble.distance])
    hubble_interval = coefficient_t_interval(hubble_design, hubble.velocity, 1, 0.95)
    print("Hubble's constant: from {:.0f} to {:.0f} km/s per Mpc".format(*hubble_interval))

# %% [markdown]
r"""
Today's value is about 70, nowhere near that interval. We called it exact, and so it is, *if the model is right*.

## What no interval can see

In 1879 Albert Michelson measured the speed of light in air 100 times, with great care. The 95% t interval from his runs goes from 299,837 to 299,868 km/s, a margin of one part in 19,000.
The speed in a vacuum is 299,792.458 km/s, and in air light is slower still. Here are his runs in order.
"""

# %%
explore.michelson_runs()

# %% [markdown]
r"""
Neighbouring runs have a correlation of 0.54. Go back to the hundred intervals, choose the t recipe, and try the other two populations: one is skewed, and in the other each value is correlated with the last, about as strongly as Michelson's.
See which of the two faults a larger $n$ cures. (The central limit theorem can help with only one of them.)
"""

# %% [markdown] passage="michelson" uses=["t_pivot"] extra=true
r"""
**Michelson's runs.** In 1879 Albert Michelson measured the speed of light in air 100 times. The 95% t interval from his runs goes from 299,837 to 299,868 km/s. The speed in a vacuum is 299,792.458 km/s, and in air light is slower still. Neighbouring runs have a correlation of 0.54.
"""

# %% [markdown]
r"""
### Precise, and wrong

Which step in the derivation of the t interval do correlated runs break, and in which direction? Suppose that allowing for them would double the margin: does that account for the miss? Finally, say whether 10,000 more runs on the same apparatus
would have put things right, and why. Four or five sentences will do.
"""

# %% [markdown] exercise="michelson_miss_explained" uses=["michelson"] stretch=true
r"""
### BEGIN SOLUTION
We used independence to get $\operatorname{Var}\bar Y = \sigma^2/n$. Positive covariances add to that variance, so $\hat\sigma/\sqrt n$ is too small and the interval covers less often than it claims.
But doubling the margin gives only about 31 km/s, while his mean is 60 km/s above even the speed in a vacuum, so correlation does not account for the miss.
That points to a systematic error shared by all the runs: the interval is for $\mu$, the long-run mean of his apparatus, which need not be the speed of light.
A shared error leaves no trace in the residuals and does not average away, so more runs would only shrink the interval around the wrong value.
### END SOLUTION
"""

# %% [markdown] solution="michelson_miss_explained"
r"""
There are two faults here, and a good answer keeps them apart. Correlation is a fault in the *variance*: $\operatorname{Var}\bar Y$ is $\sigma^2/n$ plus the covariances, and the t interval leaves those out. If the correlation fades with the gap between runs, more runs would still shrink that variance, but it would stay larger than the formula says.

It is tempting to stop there, having found something wrong. The second question asks you to do the arithmetic, and the miss turns out to be about twice even the doubled margin. What remains is a fault in the *mean*. No statistic made from the runs can find it, for adding 60 to every run changes no residual.
"""

# %% [markdown]
r"""
## What to remember

- For a Normal sample, $(\bar Y, \mathrm{RSS})$ is sufficient, and its two parts are independent.
- $\mathrm{RSS}/\sigma^2 \sim \chi^2_{n-p}$, and an estimate's error divided by its estimated standard error is $t_{n-p}$. For a mean, $p = 1$.

| The interval for a mean | Its margin | Its coverage |
|:--|:--|:--|
| z, with $\sigma$ known | $z\,\sigma/\sqrt n$, fixed | exact |
| z, with $\sigma$ estimated | $z\,\hat\sigma/\sqrt n$, random | too low, badly so for small $n$ |
| t | $t\,\hat\sigma/\sqrt n$, random | exact |

- The t interval is wider than the known-$\sigma$ one on average, but not always.
- An interval measures only the noise that the model knows about. It is exact if the model is right, and being narrow is no sign that it is.
"""

# %% [markdown] reveals=["mean_variance_independence", "extra_sleep_interval"]
r"""
- The independence holds because $\bar Y$ and the **whole** residual vector are jointly Normal and uncorrelated.
- Paired measurements are not independent; their differences can be. Student's ten differences put the gain between about 40 minutes and two and a half hours.
"""

# %% [markdown]
r"""
Ask any statistics program for a regression, and it prints a table in which this interval's ingredients stand beside a column of p-values. **Could you now rebuild every number in that table, and say what each one claims?** That is [lesson 15, on reading the printout](15_reading_the_printout.ipynb).

*Data: A. Cushny and A. Peebles (1905), as used by Student (1908), Biometrika 6. A. Michelson (1882), as given by S. Stigler (1977), Annals of Statistics 5. E. Hubble (1929), Proceedings of the National Academy of Sciences 15(3).*
"""

# %%
progress()
