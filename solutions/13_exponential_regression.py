# ---
# jupyter:
#   lesson:
#     summary: A regression for survival times, from its density to an interval and that interval's true coverage
#     minutes: 95
#     stretch_minutes: 25
#     needs: ["10", "12"]
#     topics:
#       exponential regression: A model for lifetimes
#       rate and scale: A model for lifetimes
#       score, exponential regression: The likelihood and its slope
#       existence and uniqueness of the MLE: Exactly one summit
#       information, by two routes: Two routes to the information
#       Wald interval: The interval
#       coverage, by simulation: Does it cover
# ---

# %% [markdown]
r"""
# Counting the weeks

In 1965 Polly Feigl and Marvin Zelen published the survival times of patients who had died of acute leukaemia, together with
each one's white blood cell count at diagnosis. Doctors knew that a high count was a bad sign. Feigl and Zelen wanted to say
how bad, and their paper became one of the starting points of regression for survival times.

**If one patient's count is ten times another's, how much shorter is the expected survival?** We shall use the 17 patients whose
cells showed a feature called AG. Some lived for a week and one for three years, and nothing about such numbers is Normal.

The plan is that of lesson 12, but this time you will do more of it alone. By the end you will have derived the likelihood,
proved that it has exactly one summit, found the information in two ways, built the interval, and found a design
in which that interval breaks its promise. Allow about 95 minutes, and 25 more for the stretch exercises. Have paper to hand.
"""

# %%
import numpy as np
import sympy as sp
from scipy import optimize, stats

from reglab import check, data, explore, hint, once_written, progress, solution

leukaemia = data.leukaemia()
patients = leukaemia.where(leukaemia.ag_positive)
patients

# %%
explore.survival_and_count()

# %% [markdown]
r"""
## A model for lifetimes

A straight line with Normal errors would be wrong twice over. It would allow negative lifetimes, and it would give the same
spread to patients who can expect a few months as to those who can expect years.

The simplest law for a waiting time is the **Exponential**. With mean $m$, its density and its tail are

$$f(y) = \frac{1}{m}\,e^{-y/m}, \qquad P(Y > y) = e^{-y/m}, \qquad y > 0.$$

Its standard deviation is also $m$, so the spread grows with the mean. The mean is also called the *scale*, because $Y$ is $m$ times a
standard Exponential, one with mean 1. Many books describe the same law by its *rate*, $1/m$.

A mean lifetime must be positive whatever $\theta$ and $x$ may be, so we put an exponential round the linear predictor. Given all the
$x_i$, the outcomes are independent, and

$$Y_i \mid X_i = x_i \ \text{ is Exponential with mean } \ \mu(x_i) = e^{\theta x_i}.$$

Adding 1 to $x$ *multiplies* the mean by $e^\theta$. As in lesson 12, we suppose that the law of the $x_i$ does not involve $\theta$, and condition on them
throughout.

This model has no intercept: at $x = 0$ the mean is 1. So we choose units to suit. Let $x$ be the base-10 logarithm of the count, less
its average, so that $x = 0$ is a count of about 12,500 and adding 1 multiplies the count by ten. Let $y$ be survival in units of 51.1
weeks, the mean at that count. That figure comes from a fit with an intercept, and we shall treat it as known.
"""

# %% [markdown] passage="lifetime_model" extra=true
r"""
**Exponential regression.** An Exponential lifetime with mean $m$ has standard deviation $m$, and its density and tail are

$$f(y) = \frac{1}{m}\,e^{-y/m}, \qquad P(Y > y) = e^{-y/m}, \qquad y > 0.$$

In our model, patient $i$ has a fixed predictor $x_i$ and an Exponential lifetime $Y_i$ with mean $e^{\theta x_i}$, independently of the other patients. There is no intercept. We write $\ell(\theta)$ for the log-likelihood, and call its derivative $\ell'(\theta)$ the *score*.
"""

# %% [markdown] passage="leukaemia_data" uses=["lifetime_model"] extra=true
r"""
**The patients.** The data are 17 patients with leukaemia. The predictor `log_count` is the base-10 logarithm of the white blood cell count, less its average, and `lifetime` is survival in units of 51.1 weeks.
"""

# %% passage="leukaemia_data"
log_count = np.log10(patients.white_cells) - np.log10(patients.white_cells).mean()
lifetime = patients.weeks / 51.1

# %% [markdown]
r"""
### Simulate the study

Draw `reps` independent repeats of a study whose patients
have the predictors in the array `x`. Return an array of shape `(reps, len(x))`, with one row for each repeat. Use
`rng.exponential`, after finding out whether it wants a rate or a mean, or any other way of drawing from `rng`.
"""

# %% exercise="draw_lifetimes" uses=["lifetime_model"]
def draw_lifetimes(theta, x, reps, rng):
    """Lifetimes from the model: one row for each study, one column for each patient."""
    ### BEGIN SOLUTION
    return rng.exponential(np.exp(theta * x), size=(reps, len(x)))
    ### END SOLUTION

# %% [markdown] solution="draw_lifetimes"
r"""
The means are the array `np.exp(theta * x)`. NumPy's `rng.exponential` takes the *scale*, which is the mean, so they go in as they are. R's `rexp` takes the rate, and that habit would here turn the longest means into the shortest.

With `size=(reps, len(x))`, the array of means is matched to the last axis. So column $i$ is drawn with patient $i$'s mean, and every entry is a fresh, independent draw.

You could also draw standard Exponentials and multiply each column by its mean. That is what it means for the mean to be a scale.
"""

# %% [markdown]
r"""
Here are three imaginary studies of the first eight patients, with $\theta = -1$, in weeks. Read down a column to see how differently
things can go for one and the same count.
"""

# %%
with once_written:
    studies = np.array(draw_lifetimes(-1, log_count[:8], 3, np.random.default_rng(13)))
    print(np.round(51.1 * studies).astype(int))

# %% [markdown]
r"""
## The likelihood and its slope

The patients are independent, so the log-likelihood has one term for each. Begin with one term.
"""

# %% [markdown]
r"""
### One patient, on paper

A patient with predictor $x$ lives for a time $y$. Find the logarithm of the density, $\log f(y \mid x, \theta)$, with nothing dropped, and its
first and second derivatives in $\theta$. Return the three formulas in that order, using `sp.exp` and `sp.log` as needed.
"""

# %% exercise="lifetime_derivatives" uses=["lifetime_model"]
def lifetime_derivatives(theta, x, y):
    """One patient's log density, and its first and second derivatives in theta."""
    ### BEGIN SOLUTION
    ratio = y * sp.exp(-theta * x)
    return -theta * x - ratio, x * (ratio - 1), -(x**2) * ratio
    ### END SOLUTION

# %% [markdown] solution="lifetime_derivatives"
r"""
The logarithm of the density is $-\log m - y/m$. Put $m = e^{\theta x}$ in *both* places:

$$\log f = -\theta x - y\,e^{-\theta x}.$$

Each derivative in $\theta$ brings down a factor of $-x$ from the exponent:

$$\frac{d}{d\theta}\log f = -x + x\,y\,e^{-\theta x} = x\,\big(y\,e^{-\theta x} - 1\big), \qquad \frac{d^2}{d\theta^2}\log f = -x^2\,y\,e^{-\theta x}.$$

The quantity $y\,e^{-\theta x}$ is the lifetime divided by its mean. The first derivative is zero when that ratio is 1, and the second is never positive.
"""

# %% [markdown]
r"""
### The whole study

Code the log-likelihood $\ell(\theta)$ of a whole sample, as one number, with NumPy. `x` and `y` are arrays. You may drop any term
that does not hold $\theta$. Your function must work for any `x`, centred or not, and for a thousand patients.
"""

# %% exercise="expo_log_likelihood" uses=["lifetime_model"]
def expo_log_likelihood(theta, x, y):
    """The log-likelihood of exponential regression, up to a constant."""
    ### BEGIN SOLUTION
    return -theta * np.sum(x) - np.sum(y * np.exp(-theta * x))
    ### END SOLUTION

# %% [markdown] solution="expo_log_likelihood"
r"""
The patients are independent, so their log densities add:

$$\ell(\theta) = -\theta\sum_i x_i - \sum_i y_i\,e^{-\theta x_i}.$$

The first sum holds no outcome, which makes it look like a constant, but it holds $\theta$ and must stay. With a centred $x$ it happens to be zero, so a test on centred data would never notice its loss.

Add the logarithms, and do not take the logarithm of a product. A thousand densities multiplied together can be too small for a floating-point number, and round to zero.
"""

# %% [markdown]
r"""
### The study's score

Code the score $\ell'(\theta)$ of the whole sample, as one number. Before you run the check, try your formula in your head on a study
in which every patient lives exactly as long as the model expects. What ought the score to be?
"""

# %% exercise="expo_score" uses=["lifetime_model"]
def expo_score(theta, x, y):
    """The derivative of the log-likelihood in theta."""
    ### BEGIN SOLUTION
    return np.sum(x * (y * np.exp(-theta * x) - 1))
    ### END SOLUTION

# %% [markdown] solution="expo_score"
r"""
Differentiate $\ell(\theta) = -\theta\sum_i x_i - \sum_i y_i\,e^{-\theta x_i}$ term by term:

$$\ell'(\theta) = \sum_i x_i\,\big(y_i\,e^{-\theta x_i} - 1\big) = \sum_i x_i\,\frac{y_i - \mu_i}{\mu_i}, \qquad \mu_i = e^{\theta x_i}.$$

If every patient lives exactly as long as expected, each bracket is zero, and the data have no reason to pull $\theta$ either way.

The second form is a normal equation, with each residual measured as a share of its own mean. A month's surprise counts for more in a patient who was expected to live for weeks than in one who was expected to live for years.
"""

# %% [markdown]
r"""
A derivative can always be tested against the slope of a short chord. It is a habit worth having, for it catches most slips.
"""

# %%
with once_written:
    for guess in (-2, -1, 0):
        above, below = (expo_log_likelihood(guess + h, log_count, lifetime) for h in (1e-5, -1e-5))
        score = expo_score(guess, log_count, lifetime)
        print(f"at {guess:2}: score {score:8.4f}    chord {(above - below) / 2e-5:8.4f}")

# %% [markdown]
r"""
## Exactly one summit

The score changes sign between $-2$ and $-1$, so there is a summit in between. No algebra will give it to us, since $\theta$ sits in
seventeen exponents at once. Before we send a computer to search, we should know what it may find. Lesson 12 had a
likelihood with many summits, and lesson 10, under separation, had one with none.

Recall that a function whose second derivative is negative everywhere is **strictly concave**: its slope only ever falls.
"""

# %% [markdown]
r"""
### Prove that the search must succeed

Assume that every $y_i > 0$ and that some $x_i \neq 0$. Put steps in order to prove that $\ell$ has exactly one maximiser. Two of the steps
are not valid: leave them out. Answer with a list such as `["a", "b", "c"]`.

- **(a)** A continuous function that falls to $-\infty$ on both sides attains a maximum, so a maximiser exists.
- **(b)** The score is therefore strictly decreasing, and is zero at one point at most.
- **(c)** Every strictly concave function on the real line attains a maximum, so a maximiser exists.
- **(d)** A term of $\ell$ with $x_i \neq 0$ tends to $-\infty$ as $\theta x_i \to +\infty$, through its linear part, and also as $\theta x_i \to -\infty$, where its
  exponential part outgrows the linear one.
- **(e)** The score is zero at any maximiser, so the maximiser that exists is the only one.
- **(f)** No patient adds a positive amount to $\ell''$, and one with $x_i \neq 0$ adds a negative amount, so $\ell'' < 0$ everywhere.
- **(g)** The score has mean zero at the true $\theta$, so in every sample the true $\theta$ is a flat point of $\ell$.
- **(h)** The remaining terms, with $x_i = 0$, are constant, so $\ell(\theta) \to -\infty$ as $\theta \to \pm\infty$.
"""

# %% exercise="one_summit_proof" uses=["lifetime_model"]
### BEGIN SOLUTION
one_summit_proof = ["f", "b", "d", "h", "a", "e"]
### END SOLUTION

# %% [markdown] solution="one_summit_proof"
r"""
"Exactly one" is two claims, with separate proofs that may come in either order.

*At most one* comes from the curvature. Patient $i$ adds $-x_i^2\,y_i\,e^{-\theta x_i}$ to $\ell''$, so the sum is negative (f), and a score that only falls can cross zero once at most (b).

*At least one* comes from the tails. Each term $-\theta x_i - y_i\,e^{-\theta x_i}$ with $x_i \neq 0$ falls away on both sides (d), the other terms cannot make up for it (h), and a continuous function that does so has a top (a). Step (e) ties the two together.

Step (c) tries to get existence from concavity, but $-e^{-\theta}$ is strictly concave and has no maximum. Step (g) confuses zero on average with zero in every sample; if it were true, estimates would have no error.
"""

# %% [markdown]
r"""
So the score is positive to the left of $\hat\theta$ and negative to its right, in every sample. We shall use that twice.

## Two routes to the information

In lesson 12 the information was both the variance of the score and the expected curvature:

$$I(\theta) = \operatorname{Var}\big(\ell'(\theta)\big) = E\big[-\ell''(\theta)\big].$$

That was no accident of the Normal. Any density integrates to 1, whatever $\theta$ is. Suppose that we may differentiate under the
integral, as we may here, and use $\partial f/\partial\theta = \ell' f$. Differentiating $\int f = 1$ once gives $\int \ell' f = 0$: the score has mean zero, as in lesson 04.
Differentiating again gives $\int \big(\ell'' + (\ell')^2\big) f = 0$, which is the identity.

But notice that the $f$ we averaged over was the model's own. Let us see what each route really takes from the model.
"""

# %% [markdown] passage="information" uses=["lifetime_model"] extra=true
r"""
**Information.** When the model is right, the Fisher information $I$ is both the variance of the score and the expected curvature, $E[-\ell''(\theta)]$. The informations of independent patients add.
"""

# %% [markdown]
r"""
### The first route

Find the variance of the whole sample's score, `Var(ell'(theta))`, in terms of the `x_i` alone. The other symbols are `theta` and `Y_i`. Type a sum as `sum_i (...)`, and use `exp`.
"""

# %% exercise="score_variance_derivation" uses=["information"]
### BEGIN SOLUTION
score_variance_derivation = r"""
Var(ell'(theta))
= Var(sum_i x_i (Y_i exp(-theta x_i) - 1))
= sum_i Var(x_i Y_i exp(-theta x_i))
= sum_i x_i^2 exp(-2 theta x_i) Var(Y_i)
= sum_i x_i^2
"""
### END SOLUTION

# %% [markdown] solution="score_variance_derivation"
r"""
The log-likelihood is $\sum_i (-\theta x_i - Y_i\,e^{-\theta x_i})$, so the score is $\sum_i x_i\,(Y_i\,e^{-\theta x_i} - 1)$. The patients are independent, so the variances of those terms add.

Each term is a straight line in $Y_i$. A variance ignores the constant and squares the multiplier, which gives $x_i^2\,e^{-2\theta x_i}\operatorname{Var}Y_i$. An Exponential's variance is the square of its mean, here $e^{2\theta x_i}$, and the two exponentials cancel.

So $I = \sum_i x_i^2$. We used the model twice: for the independence, and for the variance.
"""

# %% [markdown]
r"""
### The second route

Find the expected curvature, `E[-ell''(theta)]`, in terms of the `x_i` alone. The other symbols are `theta` and `Y_i`, with `sum_i (...)`, `exp` and `d/dtheta`. Which assumptions does the card say that you used?
"""

# %% exercise="expected_curvature_derivation" uses=["information"] stretch=true
### BEGIN SOLUTION
expected_curvature_derivation = r"""
E[-ell''(theta)]
= E[-d/dtheta sum_i x_i (Y_i exp(-theta x_i) - 1)]
= E[sum_i x_i^2 Y_i exp(-theta x_i)]
= sum_i x_i^2 E[Y_i] exp(-theta x_i)
= sum_i x_i^2
"""
### END SOLUTION

# %% [markdown] solution="expected_curvature_derivation"
r"""
While we differentiate, the lifetimes are data and stay as they are. Each derivative of $e^{-\theta x_i}$ brings down $-x_i$, and the linear term is gone after two, so

$$-\ell''(\theta) = \sum_i x_i^2\,Y_i\,e^{-\theta x_i}.$$

Only now take the expectation. The expression is linear in the lifetimes, so each $Y_i$ is replaced by its mean $e^{\theta x_i}$, which leaves $\sum_i x_i^2$.

The order matters. Put in the means first, and you would be differentiating a $\theta$ that belongs to the truth, and not to the likelihood.
"""

# %% [markdown]
r"""
### Take both routes

Keep the model's formulas for one patient's $\ell'$ and $\ell''$, but suppose at first only that $Y$ has some mean $m$ and some variance $v$. Return three formulas:

1. $\operatorname{Var}(\ell'(\theta))$, in terms of $\theta$, $x$ and $v$;
2. $E[-\ell''(\theta)]$, in terms of $\theta$, $x$ and $m$;
3. the one patient's information, which both must equal when $m$ and $v$ are those of our model. It holds neither $m$ nor $v$.
"""

# %% exercise="information_two_ways" uses=["information"] extra=true
def information_two_ways(theta, x, m, v):
    """The score's variance, the expected curvature, and the information."""
    ### BEGIN SOLUTION
    return x**2 * v * sp.exp(-2 * theta * x), x**2 * m * sp.exp(-theta * x), x**2
    ### END SOLUTION

# %% [markdown] solution="information_two_ways"
r"""
One patient has $\ell' = x\,e^{-\theta x}\,Y - x$ and $-\ell'' = x^2 e^{-\theta x}\,Y$. Both are straight lines in $Y$. A variance ignores the added constant and squares the multiplier, while a mean passes straight through:

$$\operatorname{Var}(\ell') = x^2\,e^{-2\theta x}\,v, \qquad E[-\ell''] = x^2\,e^{-\theta x}\,m.$$

In our model $m = e^{\theta x}$, and an Exponential's variance is the square of its mean, so $v = e^{2\theta x}$. Both routes then give $x^2$.

With the right mean and $x \neq 0$, they agree *only* if $v = m^2$. So comparing them is a way to test the model's claim about the spread.
"""

# %% [markdown]
r"""
The second route needs only the right mean. The first needs independence and the right variance. If real lifetimes were more variable than
Exponential ones, the two would part, and the interval that we are about to build would be too short.
"""

# %% [markdown] halfway=true
r"""
**A good place to stop.** The calculus is done, and it remains to build the interval and put it on trial. When you return, run the cells above again.
"""

# %% [markdown]
r"""
## The interval

The argument of lesson 12 replaced the score by a straight line. That is the same as replacing the log-likelihood by a parabola,

$$\ell(\theta) \approx \ell(\hat\theta) - \tfrac12\,I\,(\theta - \hat\theta)^2,$$

where $I$ is the information of the whole sample. One thing is new. The score is no longer exactly Normal; it is a sum of
independent skewed terms, and we rely on the central limit theorem. With that, $\hat\theta$ is approximately $N(\theta, 1/I)$, as before.

**Predict first.** With a single patient, will the log-likelihood be symmetric about its summit? How many patients will it take before
it looks like the parabola? The picture runs your own `expo_log_likelihood`.
"""

# %%
explore.likelihood_and_parabola(expo_log_likelihood)

# %% [markdown]
r"""
**Now answer.** With one patient, which side falls off a cliff, and which part of your formula is to blame? The parabola narrows a good deal
when patient 2 joins, and hardly at all for patient 6. Where do those two lie?

<details><summary>Show the answer</summary>

> The right side. The first patient has $x < 0$, so as $\theta$ grows the term $-y\,e^{-\theta x}$ plunges exponentially, while on the left only the straight part $-\theta x$ pulls it down. Patient 2 has the lowest count of all, at $x = -1.22$, and patient 6 is almost at the centre, at $x = -0.07$. A patient at $x = 0$ has mean 1
> whatever $\theta$ is, and can tell us nothing about it.

</details>
"""

# %% [markdown] passage="wald" uses=["information"] extra=true
r"""
The maximum likelihood estimate $\hat\theta$ is the one zero of the score, which is positive to its left and negative to its right. It is approximately $N(\theta, 1/I)$, and the *Wald interval* is $\hat\theta \pm z/\sqrt{I}$, where $z$ is a Normal quantile.
"""

# %% [markdown]
r"""
### From data to an interval

Find $\hat\theta$ from the arrays `x` and `y`, and return the Wald interval `(low, high)` at confidence `level` (such as 0.95), using the Fisher
information and not the observed curvature. Each end should be good to four significant figures.

You may assume that $-10 < \hat\theta < 10$. One safe way to search is `optimize.brentq(f, a, b)`, which finds a zero of a function `f` whose
sign differs at `a` and `b`.
"""

# %% exercise="expo_interval" uses=["wald"]
def expo_interval(x, y, level):
    """The Wald interval for theta, from the Fisher information."""
    ### BEGIN SOLUTION
    theta_hat = optimize.brentq(lambda theta: x @ (y * np.exp(-theta * x) - 1), -10, 10)
    margin = stats.norm.ppf((1 + level) / 2) / np.sqrt(x @ x)
    return theta_hat - margin, theta_hat + margin
    ### END SOLUTION

# %% [markdown] solution="expo_interval"
r"""
The centre is the zero of the score, $\sum_i x_i\,(y_i\,e^{-\theta x_i} - 1)$. The score only ever falls, and we are told that its zero lies between $-10$ and 10. So its signs there differ, which is all that `brentq` needs.

For the width, the curvature is $\sum_i x_i^2\,Y_i\,e^{-\theta x_i}$, and each $Y_i\,e^{-\theta x_i}$ has mean 1. So $I = \sum_i x_i^2$, and the interval is

$$\hat\theta \;\pm\; \frac{z}{\sqrt{\sum_i x_i^2}},$$

where the probability below $z$ is `(1 + level) / 2`. Do not centre the $x_i$, for the model has no intercept, and do not divide by $\sqrt n$, for the sum has counted the patients already.
"""

# %% [markdown]
r"""
### Ten times the count

A doctor has no use for $\theta$. When the count is ten times higher, mean survival is multiplied by some *factor*. Write that factor as a function of $\theta$, and put both ends of the 95% Wald interval
through it. Give `(low, high)`, to at least three significant figures. The data are `log_count` and `lifetime`.
"""

# %% exercise="tenfold_factor_interval" uses=["wald", "leukaemia_data", "expo_interval"]
### BEGIN SOLUTION
tenfold_factor_interval = np.exp(expo_interval(log_count, lifetime, 0.95))
### END SOLUTION

# %% [markdown] solution="tenfold_factor_interval"
r"""
The predictor is a logarithm to base 10, so ten times the count adds 1 to $x$. That multiplies the mean by

$$\frac{e^{\theta(x + 1)}}{e^{\theta x}} = e^\theta.$$

The interval for $\theta$ is $(-1.893,\ -0.326)$. The exponential is increasing, so $\theta$ lies between those ends exactly when $e^\theta$ lies between their exponentials, $(0.151,\ 0.722)$, and the coverage is unchanged.

The delta method would give an interval that is symmetric about $e^{\hat\theta} = 0.33$. It would add a second approximation, and with fewer patients could even allow a negative factor.
"""

# %% [markdown]
r"""
Our best answer is that ten times the count leaves about a third of the expected survival. Your interval is not symmetric about
that, and it is wide. Seventeen patients settle the direction, and leave the size very uncertain.

Write $R_i = Y_i\,e^{-\theta x_i}$ for a lifetime divided by its mean. At the true $\theta$ the $R_i$ are independent standard Exponentials, which is why the interval's width holds neither $\theta$ nor the outcomes. We could have
known it on the day of diagnosis.
"""

# %% [markdown] reveals=["score_variance_derivation", "expected_curvature_derivation"]
r"""
<details><summary>The algebra, collected</summary>

$$\ell(\theta) = -\theta \sum_i x_i - \sum_i Y_i\,e^{-\theta x_i}, \qquad \ell'(\theta) = \sum_i x_i\,(R_i - 1), \qquad -\ell''(\theta) = \sum_i x_i^2\,R_i.$$

Each $R_i$ has mean 1 and variance 1. So both routes lead to $I = \sum_i x_i^2$, and the 95% interval is

$$\hat\theta \;\pm\; \frac{1.96}{\sqrt{\sum_i x_i^2}}.$$

</details>
"""

# %% [markdown] reveals=["tenfold_factor_interval"]
r"""
A published fit has $\hat\theta = -1.109$ with a standard error of 0.400, as ours does, although it estimates an intercept as well. Unlike in
lesson 12, our pretence cost nothing: with $x$ centred, the scores for the intercept and the slope are uncorrelated. If your software
prints 0.414, it has used the observed curvature. If it prints 0.387, it has fitted a Gamma model and estimated the spread from the data.
"""

# %% [markdown]
r"""
### Spread or distance?

Study A has ten patients, all at $x = 2$. Study B has five at $x = -1$ and five at $x = 1$. A colleague says: "A has no spread in $x$, so it
can tell us nothing about a slope." Compare the two standard errors under our model. Explain how A manages to learn $\theta$, and say
what change to the model would make your colleague right. Three or four sentences will do.
"""

# %% [markdown] exercise="spread_or_distance_explained" uses=["wald"] stretch=true
r"""
### BEGIN SOLUTION
The information is $\sum_i x_i^2$, which is 40 for A and 10 for B, so A's standard error, 0.158, is half of B's, 0.316. What counts is
distance from zero, not spread: the model already fixes the mean at $x = 0$ to be 1, so A can compare its average lifetime with that
known value, and $\hat\theta = \frac12 \log \bar y$. With an unknown intercept, $\mu(x) = e^{\theta_0 + \theta x}$, study A could estimate only
$\theta_0 + 2\theta$, and the colleague would be right.
### END SOLUTION
"""

# %% [markdown] solution="spread_or_distance_explained"
r"""
Start with the arithmetic, which contradicts the colleague: the information is $\sum_i x_i^2$, and A has four times as much. Then explain it, for the colleague's instinct is sound. A slope does compare two places.

The answer turns on finding A's second place. With no intercept, the model *asserts* that the mean at $x = 0$ is 1, which is as good as an unlimited supply of patients there. So A's precision is borrowed from an assumption, and one that A has no way to check. A good answer says what becomes
of A when that assumption is taken away.
"""

# %% [markdown]
r"""
## Does it cover

We have leaned on a parabola and on the central limit theorem, with seventeen very skewed observations. We had better check.

The plain way is to simulate a study, fit it, see whether the interval holds the truth, and repeat. There is also a quicker way. The interval
$\hat\theta \pm h$ holds $\theta$ just when $\hat\theta$ lies between $\theta - h$ and $\theta + h$. And you proved that the sign of the score at any point tells you on
which side of that point $\hat\theta$ lies. So you can tell whether an interval would cover without ever finding it.
"""

# %% [markdown]
r"""
### Count the hits

Simulate `reps` studies from the model with true value `theta`, keeping the array `x` fixed and drawing from `rng`. Return the share whose
Wald interval at confidence `level` holds `theta`. Fitting every study will pass, but may take a few seconds.
"""

# %% exercise="expo_coverage" uses=["wald"]
def expo_coverage(theta, x, level, reps, rng):
    """The share of reps simulated studies whose Wald interval holds theta."""
    ### BEGIN SOLUTION
    y = rng.exponential(np.exp(theta * x), size=(reps, len(x)))
    h = stats.norm.ppf((1 + level) / 2) / np.sqrt(x @ x)
    left, right = ((y * np.exp(-end * x) - 1) @ x for end in (theta - h, theta + h))
    return np.mean((left >= 0) & (right <= 0))
    ### END SOLUTION

# %% [markdown] solution="expo_coverage"
r"""
The half-width $h = z/\sqrt{\sum_i x_i^2}$ is the same in every study. The interval holds $\theta$ just when $\theta - h \le \hat\theta \le \theta + h$.

The score is positive to the left of $\hat\theta$ and negative to its right. So that event is the same as

$$\ell'(\theta - h) \ge 0 \quad\text{and}\quad \ell'(\theta + h) \le 0.$$

Draw the lifetimes with a study in each row. One matrix product then gives every study's score at the left point, and another at the right, and nothing is ever fitted. A loop that fits each study would count exactly the same hits.

An experimenter could not use this short cut, since it needs the true $\theta$. A simulation can.
"""

# %%
with once_written:
    for truth in (-1.1, 2.0):
        share = expo_coverage(truth, log_count, 0.95, 2000, np.random.default_rng(13))
        print(f"true value {truth:4}: the 95% interval covers {share:.1%} of the time")

# %% [markdown]
r"""
The coverage is a little under 95%, which is not bad for seventeen patients. And with the same random numbers the two lines
agree exactly. Why? Put $Y_i = e^{\theta x_i} R_i$ into the score equation, and it becomes

$$\sum_i x_i \left(R_i\,e^{-(\hat\theta - \theta)\,x_i} - 1\right) = 0.$$

The error $\hat\theta - \theta$ is fixed by the $x_i$ and the standard Exponentials $R_i$, so its law is the same for every $\theta$. A function of the data and the
parameter with that property is called a **pivot**. Here it means that one simulation settles the coverage for all $\theta$ at once. Only
the design matters, so let us try to break the design.

**Predict first.** We move the last patient farther and farther out along $x$, far beyond any real blood count. The information soars, and
the interval shrinks. Will its coverage get closer to 95%, or farther away?
"""

# %%
explore.one_loud_patient()

# %% [markdown]
r"""
**Now answer.** When one patient holds nearly all the information, how many terms of the score really count? What does that leave of
the central limit theorem? On which side does the interval miss?

<details><summary>Show the answer</summary>

> One term counts. The score is then a single shifted Exponential, which is as skewed as ever, and the central limit theorem has nothing to average. The interval misses by lying too low: with the patient at $x = 100$, that happens in 12.8% of studies, and the opposite in 0.1%. A very early death drags
> $\hat\theta$ a long way down, since the estimate follows the *logarithm* of the lifetime.

</details>
"""

# %% [markdown]
r"""
The coverage seems to level off. We can find exactly where, because in the limit the other sixteen might as well not be there.
"""

# %% [markdown]
r"""
### A study of one

There is a single patient, with $x \neq 0$. Solve the score equation by hand, and find the **exact** probability that the interval
$\hat\theta \pm z/\sqrt{I}$ holds $\theta$. Give it as a formula in the multiplier $z > 0$ alone, using `sp.exp`.
"""

# %% exercise="lone_patient_coverage" uses=["wald"] stretch=true
def lone_patient_coverage(z):
    """The exact coverage of the Wald interval with multiplier z, when there is one patient."""
    ### BEGIN SOLUTION
    return sp.exp(-sp.exp(-z)) - sp.exp(-sp.exp(z))
    ### END SOLUTION

# %% [markdown] solution="lone_patient_coverage"
r"""
The score $x\,(Y e^{-\theta x} - 1)$ is zero at $\hat\theta = (\log Y)/x$, and the information is $x^2$. Write $Y = e^{\theta x} R$, where $R$ is a standard Exponential. Then

$$x\,(\hat\theta - \theta) = \log Y - \theta x = \log R.$$

The interval covers when $\lvert\hat\theta - \theta\rvert \le z/\lvert x\rvert$, which is when $\lvert\log R\rvert \le z$. Both $x$ and $\theta$ have gone. Since $P(R > r) = e^{-r}$,

$$P\big(e^{-z} \le R \le e^{z}\big) = \exp(-e^{-z}) - \exp(-e^{z}).$$

At $z = 1.96$ the chance that $R$ is too small is 0.131, and the chance that it is too large is 0.001. The Normal approximation promised 0.025 for each.
"""

# %% [markdown]
r"""
At $z = 1.96$ the formula should give about 0.87, however large $x$ and the information may be. Nearly every miss is a patient who died very early, which an
Exponential does far more readily than a Normal curve would allow. In lesson 12 plenty of information was enough, because the score was Normal already.
Here it is not. A sum is close to Normal when it has many terms *and none of them dominates*, so
the figure to watch is the largest share of the information, $\max_i x_i^2 \big/ \sum_i x_i^2$. In the real study it is 0.24.

## What to remember

- In exponential regression the mean is $e^{\theta x}$, and so is the standard deviation. NumPy and SciPy take that **scale**, not the rate.
- $\ell(\theta) = -\theta \sum_i x_i - \sum_i y_i e^{-\theta x_i}$. The first term holds $\theta$, so it is no constant, though a centred $x$ hides it.
- With some $x_i \neq 0$ there is exactly one maximiser.
- The variance of the score and the expected curvature agree when the model is right. Here both are $\sum_i x_i^2$, which grows
  with distance from zero, not with spread.
- $\hat\theta \pm 1.96 \big/ \sqrt{\sum_i x_i^2}$ covers approximately 95% of the time if no patient dominates. To get an interval for $e^\theta$, transform its ends.
"""

# %% [markdown] reveals=["one_summit_proof"]
r"""
- Strict concavity gives *at most* one maximiser. It takes the fall to $-\infty$ on both sides to give *at least* one.
"""

# %% [markdown]
r"""
A pivot let us find a coverage exactly. If we know a pivot's law, we can go one better, and build an interval whose coverage is exactly
what we ask for. The most famous of all is in [lesson 14, on t against z](14_t_versus_z.ipynb).

*Data: P. Feigl and M. Zelen (1965), Biometrics 21; the 17 AG-positive patients. No survival time is censored.*
"""

# %%
progress()
