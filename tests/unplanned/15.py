"""Model-written answers to lesson 15 that its records did not plan for."""

import numpy as np
from scipy import special, stats


def residuals(X, y):
    Q = np.linalg.qr(X)[0]
    return y - Q @ (Q.T @ y)


def rss(X, y):
    return sum(residuals(X, y) ** 2)


def table(variance=lambda e, n, p: e @ e / (n - p), ratio=lambda b, se: b / se):
    def answer(X, y):
        G = np.linalg.inv(X.T @ X)
        b = G @ X.T @ y
        se = np.sqrt(variance(y - X @ b, *X.shape) * G.diagonal())
        return [b, se, ratio(b, se)]

    return answer


def f_test(statistic, tail=stats.f.sf):
    def answer(X_small, X_large, y):
        q, df = X_large.shape[1] - X_small.shape[1], len(y) - X_large.shape[1]
        F = statistic(rss(X_small, y), rss(X_large, y), q, df)
        return F, tail(F, q, df)

    return answer


def summary(
    share=lambda X, y: 1 - rss(X, y) / (len(y) * y.var()), adjust=lambda r, n, p: 1 - (1 - r) * (n - 1) / (n - p)
):
    return lambda X, y: (np.sqrt(rss(X, y) / (len(y) - X.shape[1])), share(X, y), adjust(share(X, y), *X.shape))


def sandwich(filling=lambda X, e: sum(u**2 * np.outer(row, row) for u, row in zip(e, X, strict=True)), both=True):
    def answer(X, y):
        bread = np.linalg.inv(X.T @ X)
        covariance = bread @ filling(X, residuals(X, y))
        return np.sqrt(abs(np.diag(covariance @ bread if both else covariance)))

    return answer


def deviances(measure=lambda y, pi: -2 * stats.bernoulli.logpmf(y, pi).sum(), charge=lambda X: 2 * X.shape[1]):
    def answer(X, y, theta):
        fitted = measure(y, special.expit(X @ theta))
        return measure(y, sum(y) / len(y)), fitted, fitted + charge(X)

    return answer


def paper(multiplier, tail):
    return tuple(2 * tail(gap * multiplier / 2.4) for gap in (2.8, 1.2))


RIGHT = {
    "coefficient_table": [table(), table(variance=lambda e, n, p: np.mean(e**2) * n / (n - p))],
    "two_sided_p_value": [
        lambda t, df: 2 * stats.t.cdf(-abs(t), df),
        lambda t, df: 2 * min(stats.t.cdf(t, df), stats.t.sf(t, df)),
        lambda t, df: stats.f.sf(t**2, 1, df),
    ],
    "p_values_from_interval": [paper(2.228, stats.t(10).sf), list(paper(stats.t.isf(0.025, 10), stats.t(10).sf))],
    "nested_f_test": [
        f_test(lambda small, large, q, df: (small / large - 1) * df / q),
        f_test(lambda small, large, q, df: (small - large) * df / (q * large), lambda *a: 1 - stats.f.cdf(*a)),
    ],
    "fit_summary": [summary(), summary(share=lambda X, y: np.var(y - residuals(X, y)) / np.var(y))],
    "sandwich_standard_errors": [sandwich(), sandwich(lambda X, e: X.T @ np.diag(e**2) @ X)],
    "deviance_summary": [
        deviances(),
        deviances(lambda y, pi: -2 * sum(special.xlogy(y, pi) + special.xlog1py(1 - y, -pi))),
    ],
    "shuttle_ratio_test": [(7.952, 1 - stats.chi2.cdf(7.952, 1)), [7.952, 2 * stats.norm.sf(7.952**0.5)]],
}

WRONG = {
    "coefficient_table": [
        table(variance=lambda e, n, p: e @ e / (n - 2)),
        table(variance=lambda e, n, p: np.sqrt(e @ e / (n - p))),
        table(ratio=lambda b, se: se / b),
        table(ratio=lambda b, se: b / se**2),
    ],
    "two_sided_p_value": [
        lambda t, df: 2 - stats.t.cdf(abs(t), df),
        lambda t, df: 2 * stats.t.sf(abs(t), df + 1),
        lambda t, df: stats.chi2.sf(t**2, df),
    ],
    "p_values_from_interval": [
        paper(2.228, stats.norm.sf),
        paper(1.812, stats.t(10).sf),
        paper(2.228, stats.t(10).sf)[::-1],
    ],
    "nested_f_test": [
        f_test(lambda small, large, q, df: (large - small) / q / (large / df)),
        f_test(lambda small, large, q, df: (small - large) / q / large / df),
        f_test(lambda small, large, q, df: (small / (df + q)) / (large / df)),
        f_test(lambda small, large, q, df: (small / large - 1) * df / q, lambda F, q, df: stats.chi2.sf(F, q)),
    ],
    "fit_summary": [
        summary(share=lambda X, y: rss(X, y) / (len(y) * y.var())),
        summary(share=lambda X, y: 1 - rss(X, y) / y.var()),
        summary(adjust=lambda r, n, p: r * (n - 1) / (n - p)),
    ],
    "sandwich_standard_errors": [
        sandwich(both=False),
        sandwich(lambda X, e: X.T @ np.diag(abs(e)) @ X),
        sandwich(lambda X, e: X.T @ np.diag(e**2) @ X / len(e)),
    ],
    "deviance_summary": [
        deviances(lambda y, pi: -2 * stats.bernoulli.logpmf(y, pi).mean()),
        deviances(lambda y, pi: -2 * stats.bernoulli.logpmf(y, pi).sum() / np.log(10)),
        deviances(charge=lambda X: 2 * len(X)),
        deviances(charge=lambda X: X.shape[1]),
    ],
    "shuttle_ratio_test": [(-7.952, 1.0), (3.976, stats.chi2.sf(3.976, 1)), (7.952, stats.chi2.pdf(7.952, 1))],
}
