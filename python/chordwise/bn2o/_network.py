"""A BN2O network, its three graphs and its rank-one factors."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from chordwise._inference import infer
from chordwise._model import (
    FactorGraph,
    Graph,
    distinct_labels,
    graph_from_indices,
)
from chordwise._support import Frozen, InputError, InputTypeError
from chordwise.bn2o import _inputs
from chordwise.bn2o._factors import Edges, binary_model, diagnosis_model
from chordwise.bn2o._inputs import Floats, Indices, Labels

_UNOBSERVED = -1


class Auxiliary(NamedTuple):
    """The label of the node w that the rank-one decomposition adds for a bottom node.

    Attributes:
        finding: That bottom node.

    Examples:
        >>> from chordwise.bn2o import BN2O, Auxiliary
        >>> BN2O.from_edges([("flu", "fever", 0.8)]).brod_graph().nodes
        ('flu', Auxiliary(finding='fever'))
    """

    finding: Hashable


class BN2O(Frozen):
    """An immutable network of binary top nodes (diseases) and noisy-or bottom nodes (findings).

    A finding is present if its leak or any present disease causes it, and each does so
    independently.

    Args:
        weights: A dense or SciPy sparse matrix, with a row for each disease and a column for each
            finding. An entry is the probability that the disease alone causes the finding; zero
            means no edge.
        priors: The diseases' probabilities, as one number, a sequence or a mapping.
        leaks: The findings' probabilities with no disease, in the same forms.
        top: The diseases' labels; by default "u0", "u1", ...
        bottom: The findings' labels; by default "v0", "v1", ...

    Attributes:
        top: The diseases' labels.
        bottom: The findings' labels.
        priors: An array in the order of `top`.
        leaks: An array in the order of `bottom`.

    Raises:
        InputError: If a probability is outside [0, 1], a length is wrong, or a label is repeated,
            even across the layers.
        InputTypeError: If the probabilities are not real numbers.

    Examples:
        >>> from chordwise.bn2o import BN2O
        >>> network = BN2O([[0.9, 0.2], [0.0, 0.7]], priors=[0.1, 0.2], leaks=0.01)
        >>> network, network.edges[0]
        (BN2O(2 top nodes, 2 bottom nodes, 3 edges), ('u0', 'v0', 0.9))

    References:
        Vomlel and Savicky, "An experimental comparison of triangulation heuristics on transformed
        BN2O networks".
    """

    top: Labels
    bottom: Labels
    priors: Floats
    leaks: Floats
    _auxiliary: Labels
    # One entry for each edge, sorted by top node and then by bottom node.
    _rows: Indices
    _columns: Indices
    _weights: Floats

    def __init__(
        self,
        weights: Any,
        priors: Any = 0.5,
        leaks: Any = 0.0,
        *,
        top: Iterable[Hashable] | None = None,
        bottom: Iterable[Hashable] | None = None,
    ) -> None:
        (height, width), *entries = _inputs.matrix_entries(weights)
        layers = _inputs.layer("top", top, height, "u"), _inputs.layer("bottom", bottom, width, "v")
        self._adopt(layers, entries, priors, leaks)

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[tuple[Hashable, Hashable, float]],
        priors: Any = 0.5,
        leaks: Any = 0.0,
        *,
        top: Iterable[Hashable] | None = None,
        bottom: Iterable[Hashable] | None = None,
    ) -> Self:
        """Builds a network from labelled edges.

        Args:
            edges: (disease, finding, weight) triples.
            priors: As for `BN2O`.
            leaks: As for `BN2O`.
            top: All the diseases, which may include some without edges; by default, those of
                `edges` as they appear.
            bottom: The same for the findings.

        Returns:
            The network.

        Raises:
            InputError: As for `BN2O`, or if an edge is repeated or has an end that is not listed.
            InputTypeError: If the edges are not such triples.

        Examples:
            >>> from chordwise.bn2o import BN2O
            >>> BN2O.from_edges([("flu", "fever", 0.8), ("cold", "fever", 0.3)]).top
            ('flu', 'cold')
        """
        try:
            sources, targets, weights = tuple(zip(*edges, strict=True)) or ((), (), ())
        except (TypeError, ValueError) as error:
            raise InputTypeError("edges must be (top node, bottom node, weight) triples") from error
        rows, top = _inputs.numbered(sources, top)
        columns, bottom = _inputs.numbered(targets, bottom)
        entries = rows, columns, _inputs.probabilities("weights", weights)
        return cls._build((top, bottom), entries, priors, leaks)

    @classmethod
    def _build(cls, layers: tuple[Labels, Labels], entries: Any, priors: Any, leaks: Any) -> Self:
        network = cls.__new__(cls)
        network._adopt(layers, entries, priors, leaks)
        return network

    def _adopt(self, layers: tuple[Labels, Labels], entries: Any, priors: Any, leaks: Any) -> None:
        (top, bottom), (rows, columns, weights) = layers, entries
        auxiliary = tuple(map(Auxiliary, bottom))
        try:
            distinct_labels(top + auxiliary + bottom)
        except InputError as error:
            raise InputError(f"labels must differ across both layers: {error}") from None
        places = rows * len(bottom) + columns
        order = np.argsort(places)
        for edge in order[1:][np.diff(places[order]) == 0]:
            raise InputError(f"the edge {top[rows[edge]], bottom[columns[edge]]} is given twice")
        self.__dict__.update(
            top=top,
            bottom=bottom,
            priors=_inputs.per_node("priors", priors, top),
            leaks=_inputs.per_node("leaks", leaks, bottom),
            _auxiliary=auxiliary,
            _rows=rows[order],
            _columns=columns[order],
            _weights=weights[order],
        )

    @cached_property
    def edges(self) -> tuple[tuple[Hashable, Hashable, float], ...]:
        """The (top node, bottom node, weight) triples."""
        sources = map(self.top.__getitem__, self._rows.tolist())
        targets = map(self.bottom.__getitem__, self._columns.tolist())
        return tuple(zip(sources, targets, self._weights.tolist(), strict=True))

    def _links(self) -> Indices:
        """The edges, with the bottom layer numbered after the top."""
        return np.stack([self._rows, len(self.top) + self._columns], axis=1)

    def brod_graph(self) -> Graph:
        """Builds the base rank-one decomposition (BROD) graph.

        Returns:
            The top nodes and an `Auxiliary` w for each bottom node v, with {u, w} for each (u, v).

        Examples:
            >>> from chordwise.bn2o import BN2O
            >>> BN2O([[0.9], [0.7], [0.2]]).brod_graph()
            Graph(4 nodes, 3 edges)
        """
        return graph_from_indices(self._links(), self.top + self._auxiliary)

    def rod_graph(self) -> Graph:
        """Builds the rank-one decomposition (ROD) graph.

        Returns:
            The BROD graph, with each bottom node joined to its auxiliary node.

        Examples:
            >>> from chordwise.bn2o import BN2O
            >>> BN2O([[0.9], [0.7], [0.2]]).rod_graph()
            Graph(5 nodes, 4 edges)
        """
        auxiliary = len(self.top) + np.arange(len(self.bottom))
        pendants = np.stack([auxiliary, auxiliary + len(self.bottom)], axis=1)
        nodes = self.top + self._auxiliary + self.bottom
        return graph_from_indices(np.concatenate([self._links(), pendants]), nodes)

    def moral_graph(self) -> Graph:
        """Builds the graph of the plain tables.

        Returns:
            Both layers, where each bottom node forms a clique with its parents.

        Examples:
            >>> from chordwise.bn2o import BN2O
            >>> BN2O([[0.9], [0.7], [0.2]]).moral_graph()
            Graph(4 nodes, 6 edges)
        """
        return graph_from_indices(self._links(), self.top + self.bottom, directed=True)

    def factor_graph(
        self, evidence: Mapping[Any, int] | None = None, *, prune: bool = False
    ) -> FactorGraph:
        """Builds the rank-one decomposition, in tables of at most four cells, some negative.

        Summing out the auxiliary nodes gives the joint probability of the other variables and the
        evidence.

        Args:
            evidence: Maps findings, and diseases too, to 0 or 1.
            prune: Whether only positive findings keep an auxiliary node. Negative ones are then
                folded into the priors and unobserved ones dropped, which changes no disease's
                posterior.

        Returns:
            The model. Observed findings are not among its variables.

        Raises:
            InputError: If the evidence has an unknown node, or a value other than 0 or 1.

        Examples:
            >>> from chordwise.bn2o import BN2O
            >>> BN2O([[0.75]], priors=0.5).factor_graph({"v0": 1}).factors[1].table
            array([ 1., -1.])
        """
        diseases, findings = np.split(self._observed(evidence), [len(self.top)])
        priors = self._priors_given(diseases)
        # P(v = 0 | u) is a product over parents, taken at w = 1; P(v = 1 | u) is 1 less that.
        of_findings = np.zeros((len(self.bottom), 2, 2))
        of_findings[:, 1, 0] = 1
        of_findings[:, 0, 1], of_findings[:, 1, 1] = 1 - self.leaks, self.leaks - 1
        of_edges = np.ones((len(self._rows), 2, 2))
        of_edges[:, 1, 1] = 1 - self._weights

        folded = (findings == 0) & prune
        np.multiply.at(priors[:, 1], self._rows, (1 - self._weights) ** folded[self._columns])
        kept = (findings == 1) | (not prune)
        free, seen = kept & (findings == _UNOBSERVED), kept & (findings != _UNOBSERVED)
        linked = kept[self._columns]
        w = len(self.top) + np.cumsum(kept) - 1
        v = len(self.top) + kept.sum() + np.cumsum(free) - 1
        groups = [
            ([np.arange(len(self.top))], priors),
            ([w[seen]], of_findings[seen, findings[seen]]),
            ([v[free], w[free]], of_findings[free]),
            ([self._rows[linked], w[self._columns[linked]]], of_edges[linked]),
        ]
        variables = (*self.top, *compress(self._auxiliary, kept), *compress(self.bottom, free))
        return binary_model(variables, groups, (1 - self.leaks[folded]))

    def posteriors(
        self,
        evidence: Mapping[Any, int] | None = None,
        *,
        memory: int | None = None,
        threads: int | None = None,
        progress: Callable[[float], object] | None = None,
    ) -> dict[Hashable, float]:
        """Computes each disease's probability of being present, to within 1e-9.

        The work grows with the treewidth of the positive findings' rank-one graph, and hardly with
        the negative findings.

        Args:
            evidence: Maps findings, and diseases too, to 0 or 1.
            memory: The most bytes to use, as for `chordwise.infer`.
            threads: The most threads to use; every core by default.
            progress: Called with the share of the work that is done.

        Returns:
            The probabilities, by disease.

        Raises:
            ImpossibleEvidenceError: If the evidence has probability zero.
            InputError: If the evidence has an unknown node, or a value other than 0 or 1.
            LimitError: If the positive findings are too many, or too entangled.

        Examples:
            >>> from chordwise.bn2o import BN2O
            >>> network = BN2O([[0.9, 0.2], [0.0, 0.7]], priors=[0.1, 0.2], leaks=0.01)
            >>> round(network.posteriors({"v0": 1, "v1": 0})["u0"], 3)
            0.889
        """
        diseases, findings = np.split(self._observed(evidence), [len(self.top)])
        edges = Edges(self._rows, self._columns, self._weights)
        labels = *self.top, *compress(self.bottom, findings == 1)
        model = diagnosis_model(labels, edges, self._priors_given(diseases), self.leaks, findings)
        posterior = infer(model, memory=memory, threads=threads, progress=progress)
        marginals = np.reshape(list(posterior.marginals(self.top).values()), (-1, 2))
        return dict(zip(self.top, marginals[:, 1].clip(0, 1).tolist(), strict=True))

    def _priors_given(self, diseases: NDArray[np.int8]) -> Floats:
        priors = np.stack([1 - self.priors, self.priors], axis=1)
        priors[diseases == 1, 0] = priors[diseases == 0, 1] = 0
        return priors

    def _observed(self, evidence: Mapping[Any, int] | None) -> NDArray[np.int8]:
        evidence = {} if evidence is None else evidence
        if not isinstance(evidence, Mapping):
            raise InputTypeError(f"evidence must be a mapping, not {type(evidence).__name__}")
        for node, state in evidence.items():
            if np.ndim(state) or state not in (0, 1):
                raise InputError(f"the evidence on {node!r} must be 0 or 1, not {state!r}")
        states = np.full(len(self.top) + len(self.bottom), _UNOBSERVED, np.int8)
        nodes, _ = _inputs.numbered(tuple(evidence), self.top + self.bottom)
        states[nodes] = list(evidence.values())
        return states

    def _induced(self, tops: slice, bottoms: Indices) -> Self:
        """The network on some of the top nodes and some of the bottom nodes, given ascending."""
        span = slice(*np.searchsorted(self._rows, [tops.start, tops.stop]))
        kept = np.isin(self._columns[span], bottoms)
        entries = (
            self._rows[span][kept] - tops.start,
            np.searchsorted(bottoms, self._columns[span][kept]),
            self._weights[span][kept],
        )
        layers = self.top[tops], tuple(map(self.bottom.__getitem__, bottoms.tolist()))
        return self._build(layers, entries, self.priors[tops], self.leaks[bottoms])

    def __repr__(self) -> str:
        sizes = f"{len(self.top)} top nodes, {len(self.bottom)} bottom nodes"
        return f"BN2O({sizes}, {len(self._rows)} edges)"
