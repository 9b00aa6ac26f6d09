"""Contraction paths for opt_einsum, cotengra, quimb and numpy.

Up to 14 operands, a path is optimal. Beyond that, it comes from simplifying the network and
annealing the contraction tree by its count of operations, together with any sliced indices.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from chordwise._support import (
    ChordwiseError,
    InputError,
    InputTypeError,
    Versioned,
    extra,
    integer,
    non_negative,
    seed_of,
)
from chordwise._triangulation import check_method, contraction_path

with extra("einsum"):
    import opt_einsum
    from opt_einsum.paths import PathOptimizer

__all__ = ["Optimizer", "einsum_path"]


class Optimizer(PathOptimizer, Versioned):
    """Finds contraction paths. Pass one as `optimize=` to opt_einsum, cotengra or quimb.

    Args:
        method: "auto" searches. Any other method of `chordwise.triangulate` gives the order of the
            indices that annealing starts from.
        max_size: The most cells in any intermediate. `search` slices indices to stay within it.
        seed: Changes the search's random choices.
        restarts: Multiplies the search's work, or the runs of another method.
        time_limit: Seconds to search for. Without a limit, the path is the same on any machine.
        threads: The most threads to use; every core by default.

    Raises:
        InputError: If an argument is out of range, or the method is unknown.

    Examples:
        >>> import opt_einsum
        >>> from chordwise.einsum import Optimizer
        >>> shapes = (2, 9), (9, 9), (9, 1)
        >>> opt_einsum.contract_path("ab,bc,cd->ad", *shapes, shapes=True, optimize=Optimizer())[0]
        [(1, 2), (0, 1)]
    """

    _format_version = 3

    def __init__(
        self,
        method: str = "auto",
        *,
        max_size: float | None = None,
        seed: int | None = None,
        restarts: int = 1,
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> None:
        check_method(method)
        if max_size is not None and non_negative("max_size", max_size) < 1:
            raise InputError(f"max_size must be at least 1, not {max_size!r}")
        self.method = method
        self.max_size = max_size
        self.time_limit = None if time_limit is None else non_negative("time_limit", time_limit)
        self._options: dict[str, Any] = {
            "seed": seed_of(seed),
            "restarts": integer("restarts", restarts, 1),
            "threads": None if threads is None else integer("threads", threads, 1),
        }

    def _restore(self, state: dict[str, Any], version: int) -> None:
        super()._restore(state if version >= 3 else {**state, "max_size": None}, version)

    def __call__(
        self,
        inputs: Iterable[Iterable[Hashable]],
        output: Iterable[Hashable],
        size_dict: Mapping[Any, int],
        memory_limit: float | None = None,
    ) -> list[tuple[int, ...]]:
        """Finds a path that slices nothing, as opt_einsum asks for one.

        Args:
            inputs: The indices of each operand.
            output: The indices of the result.
            size_dict: The length of each index.
            memory_limit: The most cells in any intermediate; `max_size` applies too. If no
                pairwise path fits, some steps take more than two operands.

        Returns:
            The steps. Each lists positions among the operands left, and its result goes last.

        Raises:
            InputError: If an index has no size.
            LimitError: If only a path that would never finish fits. `search` can slice instead.

        Examples:
            >>> from chordwise.einsum import Optimizer
            >>> Optimizer()(["ab", "bc", "cd"], "ad", {"a": 2, "b": 9, "c": 9, "d": 1})
            [(1, 2), (0, 1)]
        """
        most_cells = self.max_size or math.inf
        if memory_limit not in (None, -1):
            most_cells = min(most_cells, non_negative("memory_limit", memory_limit))
        return self._find(inputs, output, size_dict, most_cells, may_slice=False)[0]

    def search(
        self,
        inputs: Sequence[Sequence[Hashable]],
        output: Sequence[Hashable],
        size_dict: Mapping[Any, int],
    ) -> Any:
        """Finds a contraction tree, sliced to fit in `max_size`, as cotengra asks for one.

        To slice an index is to contract once for each of its values, and add the results.

        Args:
            inputs: The indices of each operand, in the order of its axes.
            output: The indices of the result.
            size_dict: The length of each index.

        Returns:
            A `cotengra.ContractionTree`, whose `contract(arrays)` gives the result.

        Raises:
            InputError: If an index has no size.
            MissingExtraError: If cotengra is not installed.

        Examples:
            >>> from chordwise.einsum import Optimizer
            >>> inputs, sizes = ["ab", "ac", "ad", "bc", "bd", "cd"], dict.fromkeys("abcd", 8)
            >>> tree = Optimizer(max_size=64).search(inputs, "", sizes)
            >>> tree.max_size(), tree.nslices
            (64, 8)

        References:
            Gray and Kourtis, "Hyper-optimized tensor network contraction", Quantum 5, 410 (2021).
        """
        with extra("einsum"):
            import cotengra

        most_cells = self.max_size or math.inf
        path, sliced = self._find(inputs, output, size_dict, most_cells, may_slice=True)
        tree = cotengra.ContractionTree.from_path(inputs, output, size_dict, path=path)
        for index in sliced:
            tree.remove_ind_(index)
        return tree

    def _find(
        self, inputs: Any, output: Any, size_dict: Any, most_cells: float, *, may_slice: bool
    ) -> tuple[list[tuple[int, ...]], list[Hashable]]:
        return contraction_path(
            inputs,
            output,
            size_dict,
            most_cells,
            may_slice=may_slice,
            method=self.method,
            time_limit=self.time_limit,
            **self._options,
        )


def einsum_path(
    *operands: Any, optimize: bool | str | Sequence[Any] | None = True, **options: Any
) -> tuple[list[Any], str]:
    """Finds a path for `numpy.einsum`, in place of `numpy.einsum_path`.

    Args:
        *operands: The subscripts and the arrays, in either of numpy's notations.
        optimize: As in numpy. True, "greedy" and "optimal" all run the search, and a name paired
            with a number limits intermediates to that many cells. False makes one step of
            everything. A list that starts with "einsum_path" is taken as the path.
        **options: The arguments of `Optimizer`.

    Returns:
        The path, for `numpy.einsum`'s `optimize=`, and a report on it.

    Raises:
        InputError: If the subscripts do not fit the arrays, or `optimize` is none of those forms.
        LimitError: If only a path that would never finish fits in the limit.

    Examples:
        >>> from chordwise.einsum import einsum_path
        >>> arrays = np.ones((2, 9)), np.ones((9, 9)), np.ones(9)
        >>> path, _ = einsum_path("ab,bc,c->a", *arrays, optimize="greedy")
        >>> np.einsum("ab,bc,c->a", *arrays, optimize=path)
        array([81., 81.])
    """
    optimizer = Optimizer(**options)
    try:
        match optimize:
            case False | None | ["einsum_path", *_]:  # There is nothing to search for.
                return np.einsum_path(*operands, optimize=optimize or False)
        path, report = opt_einsum.contract_path(
            *operands, optimize=optimizer, memory_limit=_memory_limit(optimize)
        )
    except ChordwiseError:
        raise
    except (ValueError, IndexError, RuntimeError) as error:
        raise InputError(str(error)) from None
    return ["einsum_path", *path], str(report)


def _memory_limit(optimize: object) -> int | None:
    """From those forms of numpy's `optimize=` that ask for a search."""
    match optimize:
        case True | "greedy" | "optimal":
            return None
        case ["greedy" | "optimal", cells]:
            return max(int(non_negative("the memory limit", cells)), 1)
        case str(name) | [str(name), _]:
            raise InputError(f"unknown optimize {name!r}; choose from greedy, optimal")
    raise InputTypeError(
        f"optimize must be a Boolean, a name, a name with a limit, or a path, not {optimize!r}"
    )
