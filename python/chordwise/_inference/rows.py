"""Tables of cases, and their answers."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from chordwise._inference.case import indices_among, variable_indices
from chordwise._model import FactorGraph, column_states
from chordwise._support import Frozen, InputError, InputTypeError, is_frame

# Each variable that has a column, with its state in each row.
Columns: TypeAlias = list[tuple[int, NDArray[np.int64]]]


class RowPosteriors(Frozen):
    """The answers of `Engine.infer_rows`.

    Attributes:
        log_evidence: For each row, its `Posterior.log_evidence`, or -inf if it is impossible.

    Examples:
        >>> engine = cw.Engine([("ab", [[0.5, 0], [0.25, 0.25]])])
        >>> np.exp(engine.infer_rows({"a": [0, 0, None], "b": [0, 1, 0]}).log_evidence)
        array([0.5 , 0.  , 0.75])
    """

    log_evidence: NDArray[np.float64]
    _marginals: dict[Hashable, NDArray[np.float64]]

    @classmethod
    def _wrap(
        cls,
        log_evidence: NDArray[np.float64],
        labels: Sequence[Hashable],
        tables: Sequence[NDArray[np.float64]],
    ) -> Self:
        answers = cls.__new__(cls)
        marginals = dict(zip(labels, tables, strict=True))
        answers.__dict__.update(log_evidence=log_evidence, _marginals=marginals)
        return answers

    def marginals(
        self, variables: Iterable[Hashable] | None = None
    ) -> dict[Hashable, NDArray[np.float64]]:
        """Gives the posteriors of the variables that were asked about.

        Args:
            variables: Some of those; by default, all.

        Returns:
            For each variable, an array of rows by states. An impossible row holds NaN.

        Raises:
            InputError: If a variable is not among those that were asked about.

        Examples:
            >>> cw.Engine([("ab", [[1, 0], [3, 0]])]).infer_rows({"b": [0, 1]}, ["a"]).marginals()
            {'a': array([[0.25, 0.75],
                         [ nan,  nan]])}
        """
        if variables is None:
            return dict(self._marginals)
        labels = tuple(self._marginals)
        chosen = map(labels.__getitem__, indices_among(labels, variables))
        return {label: self._marginals[label] for label in chosen}

    def __repr__(self) -> str:
        return f"RowPosteriors({len(self.log_evidence)} rows, {len(self._marginals)} variables)"


def read_rows(model: FactorGraph, rows: Any) -> tuple[Columns, int]:
    """The columns as state indices, and the number of rows."""
    if not is_frame(rows) and not isinstance(rows, Mapping):
        kind = type(rows).__name__
        raise InputTypeError(f"rows must be a DataFrame or a mapping of columns, not a {kind}")
    labels = list(rows.columns if is_frame(rows) else rows)
    indices = variable_indices(model, labels, "rows")
    states = [column_states(label, model.state_names[label], rows[label]) for label in labels]
    lengths = set(map(len, states)) or {len(rows)}
    if len(lengths) > 1:
        raise InputError(f"rows: the columns have {min(lengths)} to {max(lengths)} entries")
    return list(zip(indices, states, strict=True)), lengths.pop()
