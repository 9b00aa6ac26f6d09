"""A study's table sizes, the tests on them, and their reports."""

import csv
import io
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chordwise._files import as_text
from chordwise._support import InputError, Versioned, extra, html_table

with extra("study"):
    from scipy import stats

if TYPE_CHECKING:
    from chordwise._drawing import Figure


class SignedRankTest(NamedTuple):
    """Wilcoxon's two-sided test, which ranks the graphs by the magnitude of their log ratios.

    Attributes:
        observations: The number of graphs on which the method and the baseline differ.
        w_plus: The sum of the ranks where the baseline won.
        w_minus: The sum of the ranks where the method won.
        p_value: From `scipy.stats.wilcoxon`; 1 if there are no observations.

    Examples:
        >>> from chordwise.study import Study
        >>> sizes = {"minfill": (10, 20, 30), "mcs": (100, 20, 3000)}
        >>> study = Study(("a", "b", "c"), "minfill", sizes)
        >>> study.tests["mcs"]
        SignedRankTest(observations=2, w_plus=3.0, w_minus=0.0, p_value=0.5)

    References:
        Wilcoxon, "Individual comparisons by ranking methods", Biometrics Bulletin 1 (1945).
    """

    observations: int
    w_plus: float
    w_minus: float
    p_value: float


@dataclass(frozen=True, repr=False)
class Study(Versioned):
    """The total table sizes that `compare` found, with tests and reports. It prints as `table()`.

    Attributes:
        names: The graphs' names.
        baseline: The name of the method that the others are measured against.
        table_sizes: For the baseline and each method, one size for each graph.

    Examples:
        >>> from chordwise.study import Study
        >>> sizes = {"minfill": (10, 20, 30), "mcs": (100, 20, 3000)}
        >>> study = Study(("a", "b", "c"), "minfill", sizes)
        >>> study.log_ratios("mcs").round(3)
        array([1., 0., 2.])
        >>> study
        3 graphs, against minfill
        method  observations  W+  W-    p  mean ratio
        mcs                2   3   0  0.5          10
    """

    names: tuple[str, ...]
    baseline: str
    table_sizes: Mapping[str, tuple[int, ...]]

    @property
    def methods(self) -> tuple[str, ...]:
        """The methods other than the baseline."""
        return tuple(method for method in self.table_sizes if method != self.baseline)

    def log_ratios(self, method: str) -> NDArray[np.float64]:
        """Computes r, log10 of a method's table size less log10 of the baseline's.

        Args:
            method: The method's name.

        Returns:
            One r for each graph. It is positive where the baseline won.

        Raises:
            InputError: If the method is not in the study.
        """
        if method not in self.table_sizes:
            raise InputError(f"{method!r} is not in this study, only {', '.join(self.table_sizes)}")
        sizes = self.table_sizes[method], self.table_sizes[self.baseline]
        return np.fromiter(map(_log_ratio, *sizes), np.float64)

    @cached_property
    def tests(self) -> Mapping[str, SignedRankTest]:
        """Each method's test of r against zero, without the graphs where it ties the baseline."""
        return {method: _signed_rank(self.log_ratios(method)) for method in self.methods}

    def _report(self) -> tuple[str, list[list[str]]]:
        rows = [["method", "observations", "W+", "W-", "p", "mean ratio"]]
        for method, (count, plus, minus, p_value) in self.tests.items():
            ratio = Decimal(10) ** Decimal(self.log_ratios(method).mean())
            cells = f"{count} {plus:.12g} {minus:.12g} {p_value:.2g} {ratio:.3g}".split()
            rows.append([method, *cells])
        return f"{len(self.names):,} graphs, against {self.baseline}", rows

    def table(self) -> str:
        """Reports the tests, with the geometric mean of the ratios of table sizes.

        Returns:
            Aligned text, with a line for each method.
        """
        title, rows = self._report()
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = ("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows)
        return "\n".join([title, *lines])

    def to_dict(self) -> dict[str, Any]:
        """Gives the tests and every table size as plain values.

        Returns:
            A dict of "models" (their number), "baseline", "tests", "names" and "table_sizes".
        """
        return {
            "models": len(self.names),
            "baseline": self.baseline,
            "tests": {method: test._asdict() for method, test in self.tests.items()},
            "names": self.names,
            "table_sizes": dict(self.table_sizes),
        }

    def to_json(self) -> str:
        """Writes `to_dict()` as JSON.

        Returns:
            The text.
        """
        return json.dumps(self.to_dict())

    def to_csv(self) -> str:
        """Writes a row for each graph, with its name, each method's table size, and each r.

        Returns:
            The text, which starts with the columns' titles.
        """
        text = io.StringIO()
        writer = csv.writer(text)
        titles = ["graph", *self.table_sizes, *(f"r_{method}" for method in self.methods)]
        writer.writerow(map(as_text, titles))
        ratios = (self.log_ratios(method).tolist() for method in self.methods)
        columns = map(as_text, self.names), *self.table_sizes.values(), *ratios
        writer.writerows(zip(*columns, strict=True))
        return text.getvalue()

    def plot(self) -> "Figure":
        """Draws, for each method, a histogram of r, and r against the baseline's table size.

        Returns:
            A matplotlib figure.
        """
        from chordwise._drawing import draw_ratios

        ratios = {method: self.log_ratios(method) for method in self.methods}
        return draw_ratios(ratios, self.baseline, self.table_sizes[self.baseline])

    def _repr_html_(self) -> str:
        return html_table(*self._report())

    def __repr__(self) -> str:
        return self.table()


def _log_ratio(size: int, baseline: int) -> float:
    """Equal ratios give equal values, as ranking needs, and only equal sizes give zero."""
    low, high = sorted((size, baseline))
    if high.bit_length() - low.bit_length() > 1000:
        return math.log10(size) - math.log10(baseline)
    magnitude = max(math.log1p((high - low) / low) / math.log(10), math.ulp(0))
    return magnitude * ((size > baseline) - (size < baseline))


def _signed_rank(ratios: NDArray[np.float64]) -> SignedRankTest:
    ratios = ratios[ratios != 0]
    if not len(ratios):
        return SignedRankTest(0, 0.0, 0.0, 1.0)
    ranks = stats.rankdata(np.abs(ratios))
    sums = float(ranks[ratios > 0].sum()), float(ranks[ratios < 0].sum())
    return SignedRankTest(len(ratios), *sums, float(stats.wilcoxon(ratios).pvalue))
