"""Sums of slowly falling series, in logs: a head term by term, and the tail as an integral."""

from collections.abc import Callable
from math import exp, inf, lgamma, log, log1p

import numpy as np

from erviz.association.kernel import inner

HEAD = 150
NEGLIGIBLE = -40.0
NODES, WEIGHTS = np.polynomial.legendre.leggauss(10)

Arguments = tuple[float, float, float, float]
Term = Callable[[float, Arguments], float]


@inner
def log_rising(x: float, a: float) -> float:
    """ln Γ(x + a) − ln Γ(x), by Stirling's series where subtracting would lose the digits."""
    if x < 1e4:
        return lgamma(x + a) - lgamma(x)
    return (x - 0.5) * log1p(a / x) + a * (log(x + a) - 1) - a / (12 * x * (x + a))


def _compiled_for(term: Term, function: Term) -> Term:
    """Compile a closure under a name of its own.

    numba tells the closures of one function apart by a running number. When two processes fill
    the cache at once those numbers clash, and one series silently runs in place of another.
    """
    function.__qualname__ += f".{term.__name__}"
    return inner(function)


def peak_of(term: Term) -> Callable[[float, Arguments], float]:
    """Compile a search for the whole number from `first` on at which a unimodal `term` peaks."""

    def peak(first: float, args: Arguments) -> float:
        low, high = first, first
        while high < 1e9 and term(high + 1, args) > term(high, args):
            low, high = high + 1, 2 * high - first + 1
        while low < high:
            middle = np.floor((low + high) / 2)
            if term(middle + 1, args) > term(middle, args):
                low = middle + 1
            else:
                high = middle
        return low

    return _compiled_for(term, peak)


def sum_of(term: Term, far: float) -> Callable[[float, Arguments], float]:
    """Compile ln Σ exp(term(n)) over n from `first` on. Past `far` the terms are a power law."""
    peak = peak_of(term)

    def log_sum(first: float, args: Arguments) -> float:
        top_at = peak(first, args)
        top = term(top_at, args)
        n, total = first, 0.0
        if top_at > first + HEAD and term(first + HEAD, args) < top + NEGLIGIBLE:
            n, step = first + HEAD, (top_at - first - HEAD) / 2
            while step > 1:  # skip the negligible climb
                if term(n + step, args) < top + NEGLIGIBLE:
                    n += step
                step /= 2
        else:
            last = 0.0
            while n < first + HEAD:
                last = term(n, args) - top
                total += exp(last)
                if n > top_at and last + log(n) < NEGLIGIBLE:
                    return top + log(total)
                n += 1
            total += (exp(term(n, args) - top) - exp(last)) / 24  # Euler–Maclaurin
            n -= 0.5

        here, width = term(n, args) - top, HEAD / 2
        while n < top_at or here + log(n) > NEGLIGIBLE:
            if n > far:
                power = (here + top - term(2 * n, args)) / log(2)
                return top + log(total + exp(here) * n / (power - 1))
            there = term(n + width, args) - top
            bend = term(n + width / 2, args) - top - (here + there) / 2
            if width > 1 and not (abs(there - here) < 8 and abs(bend) < 1):
                width /= 2
                continue
            for k in range(len(NODES)):
                x = n + width * (NODES[k] + 1) / 2
                total += WEIGHTS[k] * width / 2 * exp(term(x, args) - top)
            n, here = n + width, there
            width = min(2 * width, n - first)
            if here == -inf:
                break
        return top + log(total)

    return _compiled_for(term, log_sum)
