# ---
# jupyter:
#   lesson:
#     summary: How to model an outcome that is yes or no, and what 23 flights said about launching in the cold
#     minutes: 80
#     stretch_minutes: 20
#     needs: ["02", "07"]
#     topics:
#       binary outcome, why a line fails: Why a line will not do
#       odds, logit and logistic function: Stretching a probability
#       logistic regression, prediction and the 0.5 rule: The model and its predictions
#       log-likelihood, Bernoulli: Scoring a curve
#       odds ratio: What the slope means
#       probit and link functions: Another way to bend the line
#       extrapolation, of a probability: The morning of the launch
# ---

# %% [markdown]
r"""
# Logistic regression

On the evening of 27 January 1986, engineers and managers argued by telephone over whether the space shuttle *Challenger*
should fly the next morning. The forecast was 31 °F, far colder than any launch before. The worry was the rubber O-rings
that sealed the joints of the booster rockets, for rubber stiffens in the cold. The evidence was judged inconclusive, and
the launch went ahead. A seal failed, and the seven people on board died.

Boosters had been recovered and inspected after 23 earlier flights. **What did those flights say about the chance of
damage at 31 °F?** The outcome is no longer a velocity or a mass. It is a yes or a no, and our straight lines are not ready for it.

By the end you will be able to build a regression for a probability, write its likelihood so that a computer can evaluate
it, read its coefficients, and turn its predictions into decisions. Allow about 80 minutes, and 20 more for the stretch exercises.
"""

# %%
import numpy as np
import sympy as sp
from scipy import optimize, stats

from reglab import check, data, explore, hint, once_written, progress, solution

challenger = data.challenger()
challenger

# %% [markdown]
r"""
Let $Y = 1$ if any O-ring on a flight showed *distress*, meaning erosion or soot from hot gas, and $Y = 0$ if none did. Let $x$ be
the temperature at launch. The discussion that night dwelt on the flights that had shown distress. Cover the right-hand panel,
and ask what you would have concluded.
"""

# %%
explore.flights_left_out()

# %% [markdown]
r"""
On the left, trouble comes in warm weather and in cold. But those seven flights were chosen *by their outcome*, so they cannot say
how often trouble comes. The evidence is in the sixteen flights on which nothing happened: every one was launched at 66 °F or above.

## Why a line will not do

Regression is about the conditional mean, and the mean of a 0/1 variable is a probability:

$$\mu(x) = E[Y \mid X = x] = 1 \cdot P(Y = 1 \mid X = x) + 0 \cdot P(Y = 0 \mid X = x) = P(Y = 1 \mid X = x).$$

Call it $\pi(x)$. (We keep $p$ for the number of columns of a design matrix.) Nothing stops us from fitting a line to it by least squares.
"""

# %%
challenger_design = np.column_stack([np.ones(23), challenger.temperature])
line_fit = np.linalg.lstsq(challenger_design, challenger.any_distress)[0]
for degrees in (81, 65, 31):
    print(f"At {degrees} °F the line gives {line_fit @ [1, degrees]:.2f}")

# %% [markdown] passage="flights" extra=true
r"""
**The flights.** Before the space shuttle *Challenger* was lost, on a morning with a forecast of 31 °F, the O-ring seals of 23 flights had been inspected. The array `challenger.any_distress` holds a 1 for each flight whose seals showed *distress*
(erosion or soot) and a 0 for the rest, and `challenger.temperature` holds the temperatures at launch, in °F.
"""

# %% [markdown] passage="binary_mean" extra=true
r"""
**A yes or a no.** When an outcome $Y$ is 0 or 1, its conditional mean is a probability, which we write $\pi(x) = P(Y = 1 \mid X = x)$. One could try to fit a straight line to it by least squares.
"""

# %% [markdown]
r"""
### What is wrong with the line

Suppose that $Y$ is 0 or 1, and that $\pi(x)$ really does change with $x$. Which of these are true? Work out
$\operatorname{Var}(Y \mid X = x)$ before you decide, using $Y^2 = Y$. Give all that are true, as a set such as `{"a", "b"}`.

- **(a)** Least squares cannot be calculated unless the errors are Normal.
- **(b)** A line with any slope but zero leaves $[0, 1]$ if $x$ goes far enough.
- **(c)** Since $Y$ is always 0 or 1, its conditional mean must always be 0 or 1 too.
- **(d)** The conditional variance is fixed by the mean, and in general changes with $x$.
- **(e)** The regression error $U = Y - \pi(X)$ no longer has conditional mean zero.
"""

# %% exercise="line_for_binary_outcome" uses=["binary_mean"]
### BEGIN SOLUTION
line_for_binary_outcome = {"b", "d"}
### END SOLUTION

# %% [markdown] solution="line_for_binary_outcome"
r"""
Since $Y^2 = Y$, the conditional variance is $E[Y^2 \mid X = x] - \pi(x)^2 = \pi(x)\,(1 - \pi(x))$.

- **(b) is true.** A sloping line takes every real value, and a probability cannot.
- **(d) is true.** The variance is $1/4$ at even chances and falls to zero at either end, so no single $\sigma^2$ will serve.
- **(a) is false.** Least squares is a criterion, and can be minimised for any numbers. Normality came in only when we wanted exact laws.
- **(c) is false.** A mean need not be a possible value: a fair coin's is $1/2$.
- **(e) is false.** $E[Y - \pi(X) \mid X] = \pi(X) - \pi(X) = 0$. That follows from the definition of a conditional mean, whatever values $Y$ takes.
"""

# %% [markdown]
r"""
## Stretching a probability

We should be sorry to give up the linear predictor, after all that we have learnt about it. So let us keep it, and stretch the
probability until it has room for a line. It takes two pulls.

The **odds** of an event are $\pi / (1 - \pi)$: how many times it happens for each time that it does not. A probability of $3/4$ is odds
of 3. As $\pi$ runs from 0 to 1 the odds run from 0 to $\infty$, which removes the ceiling. A natural logarithm removes the floor,
and gives the **log-odds**, or **logit**:

$$\operatorname{logit}(\pi) = \log \frac{\pi}{1 - \pi}.$$

Even chances have logit 0, and swapping an event for its opposite only changes the sign.
"""

# %% [markdown] passage="odds" extra=true
r"""
**Odds.** An event of probability $\pi$ has *odds* $\pi/(1 - \pi)$. Their natural logarithm is the *log-odds*, $\operatorname{logit}(\pi)$. The function that takes log-odds $\eta$ back to a probability is the *logistic function*.
"""

# %% [markdown]
r"""
### The odds before looking at the thermometer

Ignore temperature, and estimate the probability of distress by the share of the 23 flights that had any. What are the odds of distress, and
what are the log-odds? Give them as a pair in that order, to at least three significant figures.
"""

# %% exercise="overall_distress_odds" uses=["flights", "odds"]
### BEGIN SOLUTION
overall_distress_odds = (7 / 16, np.log(7 / 16))
### END SOLUTION

# %% [markdown] solution="overall_distress_odds"
r"""
Seven of the 23 flights had distress, so the estimated probability is $7/23$. The odds set the event against its opposite, and the 23 cancels:

$$\frac{7/23}{16/23} = \frac{7}{16} = 0.4375, \qquad \log\frac{7}{16} = -0.8267.$$

As a check, an event that is less likely than not must have odds below 1, and so negative log-odds.
"""

# %% [markdown]
r"""
We shall need the way back, from log-odds $\eta$ ("eta") to a probability. It is called the **logistic function**. Before you write it,
here is a fact about computers. A floating-point number cannot exceed about $1.8 \times 10^{308}$. Anything larger *overflows* to infinity,
and some arithmetic with infinity has no answer, which NumPy writes as `nan`, "not a number".
"""

# %%
with np.errstate(all="ignore"):  # NumPy would warn us, and here we mean it.
    huge = np.exp(800.0)
    print("exp(709) =", np.exp(709.0), "   exp(800) =", huge, "   inf / inf =", huge / huge)

# %% [markdown]
r"""
### The way back

Solve $\eta = \operatorname{logit}(\pi)$ for $\pi$ on paper, and code the result. `eta` is an array, perhaps of integers; return an
array of probabilities of the same shape. The result must be right, and never `nan`, for **every** finite input. Log-odds of $\pm 800$
may sound absurd, but a search for the best fit can wander there. (An overflow warning is forgiven if the value is right.)
"""

# %% exercise="logistic" uses=["odds"]
def logistic(eta):
    """The probabilities whose log-odds are eta."""
    ### BEGIN SOLUTION
    small = np.exp(-np.abs(eta))
    return np.where(eta >= 0, 1, small) / (1 + small)
    ### END SOLUTION

# %% [markdown] solution="logistic"
r"""
Exponentiate, to get $\pi/(1 - \pi) = e^\eta$. Multiply out and gather the terms in $\pi$, to get $\pi\,(1 + e^\eta) = e^\eta$. So

$$\pi = \frac{e^\eta}{1 + e^\eta} = \frac{1}{1 + e^{-\eta}}.$$

The two forms are equal on paper and not on a computer. At $\eta = 800$ the first overflows to infinity over infinity, which is `nan`. The second overflows at $\eta = -800$, but one over infinity is 0, which is right; so `1 / (1 + np.exp(-eta))` passes, with a warning.

The code below avoids even the warning. It uses the second form where $\eta \ge 0$ and the first elsewhere, so the only exponential that it needs is $e^{-\lvert\eta\rvert}$, which never exceeds 1.
"""

# %% [markdown]
r"""
## The model and its predictions

Write $x_i$ for row $i$ of the design matrix $X$, which for us is $(1, \text{temperature}_i)$. **Logistic regression** says that, given
all the predictors, the outcomes are independent, and

$$Y_i \mid x_i \sim \text{Bernoulli}(\pi_i), \qquad \operatorname{logit}(\pi_i) = \eta_i = x_i \theta.$$

There is no "$+\,\varepsilon$" and no $\sigma^2$. The randomness is the toss of a coin whose bias depends on $x_i$, and once the bias is given there is
nothing left to choose. The model is linear on the scale of log-odds. On the scale of probability it is an S-shaped curve, which nears 0 and 1
and never reaches them.

So the prediction at a new row $x$ is a probability, $\operatorname{logistic}(x\theta)$. If we are forced to say yes or no, then saying 1 is wrong with
probability $1 - \pi$, and saying 0 is wrong with probability $\pi$. To be wrong least often, name the more probable outcome. That is the **0.5 rule**.
At exactly $\pi = 1/2$ the two guesses are equally good, so we need a convention: in this course **a tie is called 1**.
"""

# %% [markdown] passage="logistic_model" uses=["odds"] extra=true
r"""
**Logistic regression.** Write $x_i$ for row $i$ of a design matrix $X$. Given all the predictors, the outcomes $Y_i$ are independent, and each is 1 with probability $\pi_i$ and 0 otherwise, where $\operatorname{logit}(\pi_i) = \eta_i = x_i\theta$.
"""

# %% [markdown] passage="half_rule" uses=["logistic_model"] extra=true
r"""
The **0.5 rule** predicts the more probable outcome. At exactly $\pi_i = 1/2$, a tie is called 1.
"""

# %% [markdown]
r"""
### Yes or no

Apply the 0.5 rule to each row of `X`, an $n \times p$ design matrix that already has its column of ones. `theta` has length $p$. Return
$n$ zeros and ones (`False` and `True` will do). Can you manage without computing a single exponential?
"""

# %% exercise="half_rule_classes" uses=["half_rule"]
def half_rule_classes(X, theta):
    """The more probable outcome for each row, with a tie called 1."""
    ### BEGIN SOLUTION
    return (X @ theta >= 0).astype(int)
    ### END SOLUTION

# %% [markdown] solution="half_rule_classes"
r"""
The logit is increasing, and $\operatorname{logit}(1/2) = 0$. So $\pi_i \ge 1/2$ exactly when $\eta_i \ge 0$, and we can decide on the scale of the log-odds without ever leaving it. The product `X @ theta` gives every $\eta_i$ at once. Compare with `>=`, not `>`, so that a tie is called 1.

The boundary between the two predictions is the set where $x\theta = 0$. With one predictor that is a point, and with two it is a straight line, although the probability itself is curved.
"""

# %% [markdown] halfway=true
r"""
**A good place to stop.** The model is built; next we fit it to the flights. When you return, run the cells above again.
"""

# %% [markdown]
r"""
## Scoring a curve

Which $\theta$ should we use? As in lesson 02, the one that makes the observed outcomes most probable, given the predictors. A curve earns $\pi_i$ from a
flight that had distress, and $1 - \pi_i$ from a flight that had none. One expression covers both cases, $\pi_i^{\,y_i} (1 - \pi_i)^{1 - y_i}$, and since the outcomes are independent, the likelihood is the product of these.
"""

# %% [markdown]
r"""
### Tidy the log-likelihood

Write the log-likelihood in terms of the log-odds $\eta_i$, by proving that

$$\ell(\theta) = \log \prod_i \pi_i^{\,y_i} (1 - \pi_i)^{1 - y_i} = \sum_i \big[ y_i \eta_i - \log(1 + e^{\eta_i}) \big].$$

Start from `log(prod_i pi_i^y_i (1 - pi_i)^(1 - y_i))`. The symbols are `y_i`, `pi_i` and `eta_i`. Type a sum as `sum_i (...)`, and use `log` and `exp`.
"""

# %% exercise="bernoulli_likelihood_derivation" uses=["logistic_model"]
### BEGIN SOLUTION
bernoulli_likelihood_derivation = r"""
log(prod_i pi_i^y_i (1 - pi_i)^(1 - y_i))
= sum_i (y_i log(pi_i) + (1 - y_i) log(1 - pi_i))
= sum_i (y_i log(pi_i / (1 - pi_i)) + log(1 - pi_i))
= sum_i (y_i eta_i + log(1 - pi_i))
= sum_i (y_i eta_i - log(1 + exp(eta_i)))
"""
### END SOLUTION

# %% [markdown] solution="bernoulli_likelihood_derivation"
r"""
The logarithm turns the product into a sum, and each power into a multiple, which leaves $y_i\log\pi_i + (1 - y_i)\log(1 - \pi_i)$ for each outcome. Gather the two terms that hold $y_i$. Their multiplier is $\log\pi_i - \log(1 - \pi_i)$, which is the log-odds. This is why the logit is
the natural link: it was in the Bernoulli likelihood before we chose it.

One $\pi_i$ is left, in $\log(1 - \pi_i)$. To be rid of it, add 1 to the odds:

$$1 + e^{\eta_i} = 1 + \frac{\pi_i}{1 - \pi_i} = \frac{1}{1 - \pi_i}.$$

So $\log(1 - \pi_i) = -\log(1 + e^{\eta_i})$.
"""

# %% [markdown]
r"""
### Why each line follows

Here is the log-likelihood, tidied in five steps. We start from $\ell(\theta) = \log P(Y_1 = y_1, \dots, Y_n = y_n \mid X)$.

1. $\ell(\theta) = \log \prod_i P(Y_i = y_i \mid x_i)$
2. $\phantom{\ell(\theta)} = \log \prod_i \pi_i^{\,y_i} (1 - \pi_i)^{1 - y_i}$
3. $\phantom{\ell(\theta)} = \sum_i \big[ y_i \log \frac{\pi_i}{1 - \pi_i} + \log(1 - \pi_i) \big]$
4. $\phantom{\ell(\theta)} = \sum_i \big[ y_i \eta_i + \log(1 - \pi_i) \big]$
5. $\phantom{\ell(\theta)} = \sum_i \big[ y_i \eta_i - \log(1 + e^{\eta_i}) \big]$

Give the main reason for each step, as a list of five letters such as `["a", "b", "c", "d", "e"]`. Two reasons are not needed.

- **(a)** The model sets the log-odds equal to the linear predictor.
- **(b)** The outcomes all have the same distribution.
- **(c)** Logarithms turn products into sums, and then like terms are collected.
- **(d)** One plus the odds is $1/(1 - \pi_i)$.
- **(e)** Given the predictors, the outcomes are independent.
- **(f)** A term that holds no parameter may be dropped.
- **(g)** An outcome is 0 or 1, and the expression is right in both cases.
"""

# %% exercise="bernoulli_likelihood_reasons" uses=["logistic_model"] extra=true
### BEGIN SOLUTION
bernoulli_likelihood_reasons = ["e", "g", "c", "a", "d"]
### END SOLUTION

# %% [markdown] solution="bernoulli_likelihood_reasons"
r"""
1. **(e)** A joint probability is the product of the separate ones when the outcomes are independent.
2. **(g)** At $y_i = 1$ the factor is $\pi_i$, and at $y_i = 0$ it is $1 - \pi_i$. The exponents are only a switch.
3. **(c)** The logarithm of a factor is $y_i\log\pi_i + (1 - y_i)\log(1 - \pi_i)$. Gather the two terms that hold $y_i$.
4. **(a)** The multiplier of $y_i$ is the log-odds, which the model says is $\eta_i$. No earlier line used the link.
5. **(d)** The odds are $e^{\eta_i}$, so $1 + e^{\eta_i} = 1/(1 - \pi_i)$. Take logarithms.

Reason (b) is false, since each outcome has its own $\pi_i$. Reason (f) is a fair move, but nothing was dropped: every line is an equality.
"""

# %% [markdown]
r"""
That last form is the one to remember. It is not quite the one to type. Take a single outcome $y = 1$ with $\eta = 800$. The model is all but certain and it
is right, so the term should be $\log 1 = 0$, to hundreds of decimal places. Watch.
"""

# %%
with np.errstate(all="ignore"):
    print(1 * 800.0 - np.log(1 + np.exp(800.0)))

# %% [markdown] passage="log_likelihood" uses=["logistic_model"] extra=true
r"""
The log-likelihood of a logistic regression is $\ell(\theta) = \sum_i \big[y_i\eta_i - \log(1 + e^{\eta_i})\big]$. Typed as it stands, it overflows when some $\eta_i$ is large, and gives $-\infty$ for a prediction that was all but perfect.
"""

# %% [markdown]
r"""
### A log-likelihood that survives

Write $\ell(\theta)$, as one number, so that a perfect prediction cannot get the worst possible score. It must stay
finite and right when the model predicts an outcome correctly with log-odds in the thousands, of either sign. `X` has its column of ones, and `y` holds zeros and ones.
Terms free of $\theta$ do not matter.
"""

# %% exercise="logistic_log_likelihood" uses=["log_likelihood"]
def logistic_log_likelihood(X, y, theta):
    """The log-likelihood of a logistic regression, safe from overflow."""
    ### BEGIN SOLUTION
    eta = X @ theta
    return np.sum(y * eta - np.logaddexp(0, eta))
    ### END SOLUTION

# %% [markdown] solution="logistic_log_likelihood"
r"""
The number that we want, $\log(1 + e^\eta)$, is modest: for large $\eta$ it is almost exactly $\eta$. Only the step on the way to it is huge. So take the larger of the two terms out as a factor before taking the logarithm:

$$\log(1 + e^\eta) = \max(\eta, 0) + \log\big(1 + e^{-\lvert\eta\rvert}\big).$$

Now the exponent is never positive. NumPy's `np.logaddexp(a, b)` computes $\log(e^a + e^b)$ with this care, and $1 = e^0$.

Going by way of the probabilities fails sooner. At $\eta = 40$ the probability already rounds to 1, and the term $(1 - y)\log(1 - \pi)$ becomes $0 \times \log 0$, which is `nan`.
"""

# %% [markdown]
r"""
Now fit the curve by hand. Two numbers place it: the slope $\theta_1$, and the temperature at which the probability is one half, which is $-\theta_0/\theta_1$.
Each upright stick is the probability that the curve gave to the outcome that did *not* happen, so long sticks are costly. Beside the logistic curve is a rival,
the *probit* curve, with the same two coefficients. We shall meet it properly soon.

**Predict first.** The flights below 65 °F all had distress, and most of those above did not. Will the likelihood prefer a sheer cliff at 65 °F, or a gentler slope?
"""

# %%
explore.bend_the_curve()

# %% [markdown]
r"""
**Now answer.** Get each log-likelihood above $-10.2$, one at a time. Do the two curves want the same slope? When they are both at their best, could you tell them apart?
And which single flight protests most as you make a curve steeper?

<details><summary>Show the answer</summary>

> Both want a probability of one half near 65 °F, but the logit wants a slope of about $-0.23$ and the probit about $-0.14$. At their best, the two curves are almost the same, and so are their log-likelihoods. The protest comes from the flight that had
> distress at 75 °F. A steep curve calls that outcome nearly impossible, and the logarithm of a tiny probability outweighs everything gained on the other flights. A sheer cliff would score $-\infty$.

</details>
"""

# %% [markdown]
r"""
A blind search can finish the job, using your function.
"""

# %%
with once_written:
    X, y = challenger_design, challenger.any_distress
    search = optimize.minimize(lambda theta: -logistic_log_likelihood(X, y, theta), [10, -0.15])
    print(f"intercept {search.x[0]:.2f}   slope {search.x[1]:.4f}   maximum {-search.fun:.2f}")

# %% [markdown]
r"""
You should see $\hat\theta = (15.04, -0.2322)$. If you look up the well-known analysis by Dalal, Fowlkes and Hoadley you will find $(5.085, -0.1156)$, and
neither is a slip. They counted how many of a flight's six rings were distressed, so their $\pi$ is the chance for *one ring*. Ours is the chance that a *flight* has any distress.
"""

# %% [markdown]
r"""
## What the slope means

In a linear model the slope is the change in the mean for one unit of $x$. Here it is the change in the *log-odds*. Move $x$ by $d$, hold any other predictors fixed,
and the log-odds move by $\theta_1 d$. Undo the logarithm, and that difference becomes a ratio:

$$\frac{\text{odds at } x + d}{\text{odds at } x} = \frac{e^{\theta_0 + \theta_1 (x + d)}}{e^{\theta_0 + \theta_1 x}} = e^{\theta_1 d}.$$

This is an **odds ratio**. The picture shows the fitted model on all three scales, using your `logistic`.

**Predict first.** The weather turns four degrees colder. Does that add most to the probability of distress on a day of 80 °F, of 67 °F, or of 54 °F?
"""

# %%
explore.one_step_three_scales(logistic)

# %% [markdown]
r"""
**Now answer.** Which numbers in the caption stay put as you slide the temperature? Newspapers often report an odds ratio as "so many times as likely", which
describes a ratio of probabilities, or **risk ratio**. At which end of the scale would they be nearly right, and why?

<details><summary>Show the answer</summary>

> The rise in the log-odds and the factor for the odds stay put. The change in the probability does not: four degrees add 0.04 at 80 °F, 0.23 at 67 °F and 0.04 at 54 °F. The newspapers are nearly right at the warm end, where distress is rare. There $1 - \pi$ is close to 1, so odds and
> probability are almost the same number: from 80 °F the two factors are 2.53 and 2.43. From 54 °F they are 2.53 and 1.05, for a probability of 0.92 has no room to double.

</details>
"""

# %% [markdown]
r"""
### Ten degrees colder

A launch planned for a day of 70 °F takes place at 60 °F instead. Use the logistic fit of distress on temperature, $\hat\theta = (15.04, -0.2322)$. By what factor are the *odds* of distress multiplied, and by what factor is
the *probability* multiplied? Give the pair in that order, to at least three significant figures.
"""

# %% exercise="ten_degrees_colder" uses=["flights", "logistic_model"]
### BEGIN SOLUTION
odds_at_70, odds_at_60 = np.exp(15.04 - 0.2322 * np.array([70, 60]))
risk_at_70, risk_at_60 = odds_at_70 / (1 + odds_at_70), odds_at_60 / (1 + odds_at_60)
ten_degrees_colder = (odds_at_60 / odds_at_70, risk_at_60 / risk_at_70)
### END SOLUTION

# %% [markdown] solution="ten_degrees_colder"
r"""
The log-odds change by $(-0.2322)(-10) = 2.322$, so the odds are multiplied by $e^{2.322} = 10.2$. The intercept and the starting temperature cancel.

For the probability nothing cancels, and we must work out both days.

| | Log-odds | Odds | Probability |
|:--|--:|--:|--:|
| 70 °F | $-1.214$ | 0.297 | 0.229 |
| 60 °F | 1.108 | 3.028 | 0.752 |

The probability is multiplied by $0.752/0.229 = 3.28$. It could not have been multiplied by ten, since it started above one tenth.
"""

# %% [markdown]
r"""
## Another way to bend the line

What did we really need of the logit? It had to be an **increasing bijection** from $(0, 1)$ to the whole real line: increasing, so that a larger $\eta$ means
a likelier event, and a bijection, so that every $\eta$ names exactly one probability and every probability has its $\eta$. Such a function is called a **link**.
Its inverse, which takes the line to $(0, 1)$, is the curve that we draw.

You already know a function with that shape: $\Phi$, the standard Normal distribution function, whose density is $\varphi$. The link $\Phi^{-1}$ is called the **probit**.
"""

# %% [markdown] passage="link" extra=true
r"""
**Links.** A *link* is an increasing bijection from $(0, 1)$ to the whole real line. Write $\Phi$ for the standard Normal distribution function and $\varphi$ for its density. The inverse of $\Phi$ is called the *probit*.
"""

# %% [markdown]
r"""
### Prove that the probit is a link

Put steps in order to prove that $\Phi$ is an increasing bijection from $\mathbb{R}$ to $(0, 1)$, so that its inverse is a link. Two of the steps are false: leave them out.
Answer with a list such as `["a", "b", "c"]`.

- **(a)** Being strictly increasing, $\Phi$ never reaches either of those limits, so all its values lie inside $(0, 1)$.
- **(b)** Every distribution function is strictly increasing, and $\Phi$ is a distribution function.
- **(c)** $\Phi$ is differentiable, and its derivative $\varphi$ is positive everywhere.
- **(d)** So $\Phi$ is increasing, and takes each value in $(0, 1)$ exactly once and no other value, as required.
- **(e)** That derivative makes $\Phi$ strictly increasing, so it takes no value twice.
- **(f)** Like any distribution function, $\Phi$ tends to 0 at $-\infty$ and to 1 at $+\infty$.
- **(g)** Any function whose values all lie between 0 and 1 takes every value in $(0, 1)$.
- **(h)** Having a derivative, $\Phi$ is continuous, so it takes every value strictly between those limits.
"""

# %% exercise="probit_link_proof" uses=["link"] stretch=true
### BEGIN SOLUTION
probit_link_proof = ["c", "e", "f", "h", "a", "d"]
### END SOLUTION

# %% [markdown] solution="probit_link_proof"
r"""
There are three things to show: that $\Phi$ takes no value twice, that it misses none in $(0, 1)$, and that it takes none outside. They come from two facts, which may be stated in either order: the positive derivative (c) and the two limits (f).

The derivative alone gives the first (e). The second is the intermediate value theorem, which needs continuity and both limits (h). The third needs the limits and *strict* increase, for a function that had reached 1 would have to go on and pass it (a). The conclusion (d) waits for all three.

Step (b) fails for the uniform law, whose distribution function is flat outside its interval. Step (g) fails for the constant $1/2$.
"""

# %% [markdown]
r"""
There is a story that leads to this link. Imagine that each flight puts some *strain* on its seals, which we cannot measure, and that the strain follows
an ordinary Normal linear model. All that we see is whether it passed a threshold, which the intercept lets us put at zero:

$$Z_i = x_i \theta + \varepsilon_i, \qquad \varepsilon_i \mid x_i \sim N(0, \sigma^2), \qquad Y_i = 1 \text{ when } Z_i > 0.$$
"""

# %% [markdown] passage="hidden_strain" extra=true
r"""
**A hidden strain.** Each flight of a space shuttle puts a strain $Z_i$ on its seals. We cannot measure it, and see only whether they were damaged ($Y_i = 1$) or not ($Y_i = 0$). With $x_i$ for row $i$ of a design matrix $X$, the story is that

$$Z_i = x_i \theta + \varepsilon_i, \qquad \varepsilon_i \mid x_i \sim N(0, \sigma^2), \qquad Y_i = 1 \text{ when } Z_i > 0.$$
"""

# %% [markdown]
r"""
### Predict from the hidden strain

Derive $P(Y_i = 1 \mid x_i)$ under this story, and return it for every row of `X`, as an array of length $n$. `sigma` is the *standard deviation* of $\varepsilon_i$.
You will find the Normal distribution's functions in `stats.norm`.
"""

# %% exercise="probit_probabilities" uses=["hidden_strain"]
def probit_probabilities(X, theta, sigma):
    """For each row, the probability that the hidden strain is positive."""
    ### BEGIN SOLUTION
    return stats.norm.cdf(X @ theta / sigma)
    ### END SOLUTION

# %% [markdown] solution="probit_probabilities"
r"""
Turn the event into one about a standard Normal variable. Given $x_i$,

$$P(Y_i = 1) = P(\varepsilon_i > -x_i\theta) = P\left(\frac{\varepsilon_i}{\sigma} > -\frac{x_i\theta}{\sigma}\right) = 1 - \Phi\left(-\frac{x_i\theta}{\sigma}\right) = \Phi\left(\frac{x_i\theta}{\sigma}\right).$$

The last step is the symmetry of the Normal density. In code, the distribution function $\Phi$ is `stats.norm.cdf`.

The parameters appear only as $\theta/\sigma$. So data of this kind can tell us that ratio, and never the two separately.
"""

# %% [markdown]
r"""
Let us act the story out, with 20,000 imaginary flights at 60 °F. Then we break it, with noise of the same standard deviation and another shape.
"""

# %%
with once_written:
    rng = np.random.default_rng(1986)
    row, strain_theta = np.array([[1, 60]]), np.array([17.55, -0.2702])
    print(f"your formula     {probit_probabilities(row, strain_theta, 2.0)[0]:.3f}")
    mean_strain = row @ strain_theta
    print(f"Normal noise     {np.mean(mean_strain + rng.normal(0, 2, 20_000) > 0):.3f}")
    print(f"Laplace noise    {np.mean(mean_strain + rng.laplace(0, 2**0.5, 20_000) > 0):.3f}")

# %% [markdown]
r"""
The shape of the noise *is* the link. Its scale is another matter. Double both $\theta$ and $\sigma$, and every $Z_i$ doubles and keeps its sign, so no
amount of 0/1 data can tell the difference. **Probit regression** therefore fixes $\sigma = 1$. Its likelihood is the same product with the new $\pi_i$ (our tidying was special to the logit), and the 0.5 rule is unchanged, since $\Phi(0) = 1/2$. For our flights its maximum is at $(8.775, -0.1351)$.

That slope is much smaller than the logit's, but it does not describe a weaker effect. The two are in different units. At its centre the logistic curve climbs at the rate $1/4$,
and $\Phi$ at the rate $\varphi(0) = 0.399$, so to draw the same curve there a logit coefficient must be $4\varphi(0) = 1.6$ times the probit's. Over a wider range the best match is
a little larger; here the ratio of slopes is 1.72. Compare two links by their fitted probabilities, never by their coefficients.

## The morning of the launch

We can now answer the question, or at least the models can.
"""

# %%
explore.into_the_cold()

# %% [markdown]
r"""
The logistic fit gives distress a probability of 0.9996 at 31 °F, and the probit fit more still. Do not be impressed by the digits. The dotted curve, which is a logistic curve that stops
rising below 53 °F, has *exactly* the same likelihood, since no flight was there to object. It gives 0.94. Beyond the data it is the assumed shape that speaks.
Remember, too, that distress is not disaster: seven flights had it and came home.
"""

# %% [markdown]
r"""
### A note for the meeting

Three people have read an analysis of the flights, in which logit and probit curves were fitted to temperature.

1. One says: "The flights with distress were launched at anything from 53 to 75 °F, so temperature is irrelevant."
2. Another says: "Each degree colder adds 0.23 to the probability by the logit, and only 0.14 by the probit. The models cannot both be right."
3. The third says: "Two different models both give more than 0.999 at 31 °F, so that figure does not depend on what we assumed."

Reply to each in a sentence or two, and say what the data do support.
"""

# %% [markdown] exercise="launch_meeting_note" uses=["flights", "logistic_model", "link"] stretch=true
r"""
### BEGIN SOLUTION
1. Those flights were selected by their outcome. A probability needs the flights without distress too, and with them the pattern is plain: all 4 flights below 65 °F had distress,
against 3 of the other 19.
2. Neither slope is a change in probability: each is a change on its own link's scale, and those scales differ by a factor of about 1.7. The fitted probabilities, which are what can be compared, are almost the same.
3. The launch was 22 degrees colder than any flight in the data, and both models assume that the linear predictor carries straight on, so their agreement does not test that assumption.
The data support a risk that rises as it gets colder and is already high in the fifties, with no reason to expect less at 31 °F.
### END SOLUTION
"""

# %% [markdown] solution="launch_meeting_note"
r"""
Each speaker has a true number and draws a false conclusion from it, so a good reply grants the number and finds the missing question.

For the first it is *out of how many?* A risk needs the flights on which nothing happened. For the second it is *in what units?* A slope is a change in $\eta$, and each link has its own scale for $\eta$. For the third it is *could they have disagreed?* Two models that share
an assumption cannot test it by agreeing.

The reply should not end in mere doubt. Inside the range of the data the risk climbs as it gets colder, and nothing suggests that it comes down again.
"""

# %% [markdown]
r"""
One thing remains. The 0.5 rule treats the two kinds of error as equally bad, and nobody would launch on the grounds that damage was slightly less likely than not.
"""

# %% [markdown]
r"""
### When the errors are not equal

Postponing a launch costs `delay`, whatever would have happened. Launching costs `loss` if there is distress, and nothing otherwise, where `loss` > `delay` > 0. The log-odds of
distress at temperature $t$ are $\theta_0 + \theta_1 t$, with $\theta_1 < 0$. You choose the action with the smaller expected cost. Below what temperature do you postpone?

The check passes in symbols, so write `sp.log` and `sp.exp` if you need them.
"""

# %% exercise="postponing_temperature" uses=["flights", "odds"] stretch=true
def postponing_temperature(theta0, theta1, delay, loss):
    """The temperature at which launching and postponing have the same expected cost."""
    ### BEGIN SOLUTION
    return (sp.log(delay / (loss - delay)) - theta0) / theta1
    ### END SOLUTION

# %% [markdown] solution="postponing_temperature"
r"""
Write $d$ for the cost of a delay and $L$ for the loss. Postponing costs $d$ for certain, and launching costs $\pi L$ on average. So postpone when $\pi > d/L$.

The model is linear in the log-odds, so carry that threshold to their scale. A probability of $d/L$ is odds of $d/(L - d)$, and we postpone when

$$\theta_0 + \theta_1 t > \log\frac{d}{L - d}.$$

Dividing by $\theta_1$, which is negative, turns the inequality round:

$$t < \frac{1}{\theta_1}\left(\log\frac{d}{L - d} - \theta_0\right).$$

With $L = 2d$ the logarithm vanishes, and we are back at the 0.5 rule. That is the case in which a needless delay and a bad launch waste the same amount, $d$.
"""

# %% [markdown]
r"""
The 0.5 rule postpones below 64.8 °F. If distress is twenty times as costly as a delay, the same fitted curve postpones below 77.5 °F. The model supplies the probability,
and the threshold must come from what is at stake. Both thresholds lie inside the range of the data, and 31 °F is far on the wrong side of each. The decision never
needed the fourth decimal place.

## What to remember
"""

# %% [markdown] reveals=["line_for_binary_outcome"]
r"""
- For a 0/1 outcome the mean is a probability $\pi(x)$, and the variance is $\pi(x)\,(1 - \pi(x))$. A line leaves $[0, 1]$, and one $\sigma^2$ cannot describe the noise.
"""

# %% [markdown]
r"""
- A **link** is an increasing bijection from $(0, 1)$ to the real line. The logit gives $\pi = 1/(1 + e^{-\eta})$ and the probit $\pi = \Phi(\eta)$, where $\eta = x\theta$. Their
  fitted probabilities are close, and their coefficients are not comparable.
- The logistic log-likelihood is $\sum_i [y_i \eta_i - \log(1 + e^{\eta_i})]$. Right on paper is not enough: keep large numbers out of `exp`.
- $e^{\theta_j}$ is an **odds ratio**. It is not a risk ratio, and $\theta_j$ is not a change in probability.
- The 0.5 rule says 1 when $\eta \ge 0$, ties included. It is the best rule only when both errors cost the same.
- Keep the cases in which nothing happened.
"""

# %% [markdown]
r"""
We let a blind search find $\hat\theta$, and it gave us no idea how far to trust a slope from 23 flights. One algorithm mends both faults, and it turns out to be least
squares in disguise. That is [lesson 10, on Newton's method and IRLS](10_newton_and_irls.ipynb).

*Data: S. Dalal, E. Fowlkes and B. Hoadley (1989), Journal of the American Statistical Association 84, after the report of the Presidential Commission; by way of R's vcd package.*
"""

# %%
progress()
