"""Habits from R, and what Python has in their place."""

# For each name: what to write in Python, and an expression that acts as R's name does.
R_NAMES = {
    "length": ("len(x)", "len"),
    "nrow": ("X.shape[0]", "len"),
    "ncol": ("X.shape[1]", "(lambda X: X.shape[1])"),
    "dim": ("X.shape", "_np.shape"),
    "t": ("X.T", "_np.transpose"),
    "c": ("np.array([a, b])", "(lambda *items: _np.hstack(items))"),
    "rep": ("np.full(n, value)", "_np.tile"),
    "seq": ("np.arange", "(lambda first, last: _np.arange(first, last + 1))"),
    "numeric": ("np.zeros(n)", "_np.zeros"),
    "cbind": ("np.column_stack([a, b])", "(lambda *items: _np.column_stack(_np.broadcast_arrays(*items)))"),
    "rbind": ("np.vstack([a, b])", "(lambda *items: _np.vstack(items))"),
    "solve": (
        "np.linalg.inv(A)` or `np.linalg.solve(A, b)",
        "(lambda A, b=None: _np.linalg.inv(A) if b is None else _np.linalg.solve(A, b))",
    ),
    "chol": ("np.linalg.cholesky(A).T", "(lambda A: _np.linalg.cholesky(A).T)"),
    "crossprod": ("X.T @ Y", "(lambda X, Y=None: X.T @ (X if Y is None else Y))"),
    "sd": ("np.std(x, ddof=1)", "(lambda x: _np.std(x, ddof=1))"),
    "var": ("np.var(x, ddof=1)", "(lambda x: _np.var(x, ddof=1))"),
    "cov": ("np.cov(x, y)[0, 1]", "(lambda x, y: _np.cov(x, y)[0, 1])"),
    "cor": ("np.corrcoef(x, y)[0, 1]", "(lambda x, y: _np.corrcoef(x, y)[0, 1])"),
    "rowSums": ("X.sum(axis=1)", "(lambda X: X.sum(1))"),
    "colSums": ("X.sum(axis=0)", "(lambda X: X.sum(0))"),
    "rowMeans": ("X.mean(axis=1)", "(lambda X: X.mean(1))"),
    "colMeans": ("X.mean(axis=0)", "(lambda X: X.mean(0))"),
    "ifelse": ("np.where", "_np.where"),
    "qnorm": ("stats.norm.ppf", "_stats.norm.ppf"),
    "pnorm": ("stats.norm.cdf", "_stats.norm.cdf"),
    "dnorm": ("stats.norm.pdf", "_stats.norm.pdf"),
    "qt": ("stats.t.ppf", "_stats.t.ppf"),
    "pt": ("stats.t.cdf", "_stats.t.cdf"),
    "pchisq": ("stats.chi2.cdf", "_stats.chi2.cdf"),
    "plogis": ("scipy.special.expit", "_stats.logistic.cdf"),
    "qlogis": ("scipy.special.logit", "_stats.logistic.ppf"),
    "rnorm": ("rng.normal(mean, sd, size)", "(lambda n, mean=0, sd=1: rng.normal(mean, sd, n))"),
    "rexp": ("rng.exponential(mean, size)", "(lambda n, rate=1: rng.exponential(1 / rate, n))"),
    "rbinom": ("rng.binomial(trials, chance, size)", "(lambda n, size, prob: rng.binomial(size, prob, n))"),
    "TRUE": ("True", "True"),
    "FALSE": ("False", "False"),
}

# A pattern whose one group is R's syntax, and what to say of it.
R_SYNTAX = {
    r"(%\*%)": "That is R's matrix product. Python's is `@`.",
    r"^\w+ *(<-)": "That is R's assignment. Python's is `=`.",
    r"^for .* in (\w+:\w+)": "That is R's sequence. Python's is `range(n)`, which counts from 0.",
    r"^[^\"']*\w(\$)[a-z]": "That is how R picks a column. Here, use a dot.",
    r"(&&|\|\|)": "That is R's logic. Python has `and` and `or`, and for arrays `&` and `|`.",
}
