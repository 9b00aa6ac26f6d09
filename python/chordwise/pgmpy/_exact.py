"""The two inference classes.

`patch` copies these methods onto pgmpy's own classes, so they call no `super()` and no helper
method that pgmpy's classes lack.
"""

from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import chain
from typing import Any, TypeAlias

import pgmpy.inference as stock
from pgmpy.models import JunctionTree

from chordwise._support import InputError, Versioned
from chordwise.pgmpy import _beliefs
from chordwise.pgmpy._factors import check, is_bayesian
from chordwise.pgmpy._query import Query

Variables: TypeAlias = Collection[Hashable] | None
Evidence: TypeAlias = Mapping[Any, Any] | None
Likelihoods: TypeAlias = Sequence[Any] | None


def _or_all(variables: Variables) -> Variables:
    return None if variables is None or len(variables) == 0 else variables


def _asked(variables: Variables) -> Variables:
    if _or_all(variables) is None:
        raise InputError("The `variables` argument to query() must contain at least one variable.")
    return variables


class VariableElimination(stock.VariableElimination, Versioned):
    """pgmpy's `VariableElimination` on chordwise's engine. Each query reads the model anew.

    Args:
        model: A discrete Bayesian network, Markov network, factor graph or junction tree.

    Raises:
        InputTypeError: If `model` is not a model.
        ValueError: From pgmpy, if the model fails its `check_model()`.

    Examples:
        >>> from chordwise.pgmpy import VariableElimination
        >>> from pgmpy.factors.discrete import TabularCPD
        >>> from pgmpy.models import DiscreteBayesianNetwork
        >>> model = DiscreteBayesianNetwork([("rain", "wet")])
        >>> model.add_cpds(
        ...     TabularCPD("rain", 2, [[0.8], [0.2]]),
        ...     TabularCPD("wet", 2, [[0.9, 0.2], [0.1, 0.8]], ["rain"], [2]),
        ... )
        >>> inference = VariableElimination(model)
        >>> inference.query(["rain"], {"wet": 1}).values.round(3)
        array([0.333, 0.667])
        >>> inference.map_query(evidence={"wet": 1})
        {'rain': 1}
    """

    def __init__(self, model: Any) -> None:
        check(model)
        self.model = model
        self.variables = set(chain(*model)) if isinstance(model, JunctionTree) else model.nodes()

    def query(
        self,
        variables: Variables,
        evidence: Evidence = None,
        virtual_evidence: Likelihoods = None,
        elimination_order: Any = "greedy",
        joint: bool = True,
        show_progress: bool = True,
    ) -> Any:
        """Computes the posterior of some variables.

        As in pgmpy, it is not normalised for a Markov network or a factor graph.

        Args:
            variables: One or more unobserved variables.
            evidence: The states of the observed variables.
            virtual_evidence: Factors or CPDs of one variable each, that weigh its states.
            elimination_order: A heuristic's name, a list of variables, or None. It is checked, and
                then the engine finds its own order.
            joint: Whether to give one factor over all the variables, or one for each.
            show_progress: Ignored.

        Returns:
            A `DiscreteFactor`, or a dict of them by variable.

        Raises:
            ImpossibleEvidenceError: If the evidence has probability zero.
            InputError: If a variable is both asked for and observed, or the order is wrong.
            LimitError: If the answer does not fit in memory.
            UnknownStateError: If a variable does not have the state that the evidence gives it.
            UnknownVariableError: If a variable is not in the model.
            UnsupportedModelError: If the model is not discrete.
        """
        query = Query(self.model, _asked(variables), evidence, virtual_evidence)
        query.check_order(elimination_order)
        normalised = is_bayesian(self.model) or isinstance(self.model, JunctionTree)
        return query.distribution(joint, normalised)

    def map_query(
        self,
        variables: Variables = None,
        evidence: Evidence = None,
        virtual_evidence: Likelihoods = None,
        elimination_order: Any = "MinFill",
        show_progress: bool = True,
    ) -> dict[Hashable, Any]:
        """Finds the jointly most probable states of some variables, with the others summed out.

        Args:
            variables: The variables; by default all that are not observed.
            evidence: The states of the observed variables.
            virtual_evidence: As in `query`.
            elimination_order: As in `query`.
            show_progress: Ignored.

        Returns:
            Each variable's state.

        Raises:
            InputError: Or a subclass of it, as in `VariableElimination.query`.
        """
        query = Query(self.model, _or_all(variables), evidence, virtual_evidence)
        query.check_order(elimination_order)
        return query.most_probable()

    def max_marginal(
        self,
        variables: Variables = None,
        evidence: Evidence = None,
        elimination_order: Any = "MinFill",
        show_progress: bool = True,
    ) -> Any:
        """Computes the largest entry of a max-marginal, which maximises over the other variables.

        As in pgmpy, the max-marginal is scaled to sum to 1 only where the model is a Bayesian
        network and `variables` are given.

        Args:
            variables: The variables to keep; by default all that are not observed.
            evidence: The states of the observed variables.
            elimination_order: As in `query`.
            show_progress: Ignored.

        Returns:
            That entry.

        Raises:
            InputError: Or a subclass of it, as in `VariableElimination.query`.
        """
        query = Query(self.model, _or_all(variables), evidence)
        query.check_order(elimination_order)
        normalised = is_bayesian(self.model) and _or_all(variables) is not None
        return query.largest_share() if normalised else query.largest_product()


class BeliefPropagation(stock.BeliefPropagation, Versioned):
    """pgmpy's `BeliefPropagation`, which is exact, on chordwise's engine.

    A query needs no junction tree. The tree is built when `junction_tree` or `calibrate` first
    needs it, and refused then, with a `LimitError`, if it is too large for memory.

    Args:
        model: A discrete Bayesian network, Markov network, factor graph or junction tree.

    Raises:
        InputTypeError: If `model` is not a model.
        ValueError: From pgmpy, if the model fails its `check_model()`.

    Examples:
        >>> from chordwise.pgmpy import BeliefPropagation
        >>> from pgmpy.factors.discrete import TabularCPD
        >>> from pgmpy.models import DiscreteBayesianNetwork
        >>> model = DiscreteBayesianNetwork([("rain", "wet")])
        >>> model.add_cpds(
        ...     TabularCPD("rain", 2, [[0.8], [0.2]]),
        ...     TabularCPD("wet", 2, [[0.9, 0.2], [0.1, 0.8]], ["rain"], [2]),
        ... )
        >>> inference = BeliefPropagation(model)
        >>> inference.query(["rain"], {"wet": 1}).values.round(3)
        array([0.333, 0.667])
        >>> inference.calibrate()
        >>> [sorted(clique) for clique in inference.get_clique_beliefs()]
        [['rain', 'wet']]
    """

    def __init__(self, model: Any) -> None:
        VariableElimination.__init__(self, model)
        self.__dict__.pop("junction_tree", None)
        self._calibration: str | None = None
        self.clique_beliefs: dict[Any, Any] = {}
        self.sepset_beliefs: dict[Any, Any] = {}

    @property
    def junction_tree(self) -> JunctionTree:
        """The tree, with its potentials. Once it is edited, queries answer from it."""
        return _beliefs.current_tree(self)

    @junction_tree.setter
    def junction_tree(self, tree: JunctionTree) -> None:
        _beliefs.adopt_tree(self, tree, is_the_models=False)

    def _calibrate_junction_tree(self, operation: str) -> None:
        _beliefs.calibrate(self, operation)

    def get_clique_beliefs(self) -> dict[Any, Any]:
        """Gives the cliques' beliefs, calibrating again if the model has been edited.

        Returns:
            A factor for each clique; nothing before `calibrate` or `max_calibrate`.
        """
        _beliefs.refresh_beliefs(self)
        return self.clique_beliefs

    def get_sepset_beliefs(self) -> dict[Any, Any]:
        """Gives the separators' beliefs, as `get_clique_beliefs` does the cliques'.

        Returns:
            A factor for each edge of the tree, by the frozenset of its two cliques.
        """
        _beliefs.refresh_beliefs(self)
        return self.sepset_beliefs

    def query(
        self,
        variables: Variables,
        evidence: Evidence = None,
        virtual_evidence: Likelihoods = None,
        joint: bool = True,
        show_progress: bool = True,
    ) -> Any:
        """Computes the posterior of some variables, normalised for every kind of model.

        Args:
            variables: One or more unobserved variables.
            evidence: The states of the observed variables.
            virtual_evidence: Factors or CPDs of one variable each, that weigh its states.
            joint: Whether to give one factor over all the variables, or one for each.
            show_progress: Ignored.

        Returns:
            A `DiscreteFactor`, or a dict of them by variable.

        Raises:
            InputError: Or a subclass of it, as in `VariableElimination.query`.
        """
        query = Query(_beliefs.source(self), _asked(variables), evidence, virtual_evidence)
        return query.distribution(joint, normalised=True)

    def map_query(
        self,
        variables: Variables = None,
        evidence: Evidence = None,
        virtual_evidence: Likelihoods = None,
        show_progress: bool = True,
    ) -> dict[Hashable, Any]:
        """Finds the jointly most probable states of some variables, with the others summed out.

        Args:
            variables: The variables; by default all that are not observed.
            evidence: The states of the observed variables.
            virtual_evidence: As in `query`.
            show_progress: Ignored.

        Returns:
            Each variable's state.

        Raises:
            InputError: Or a subclass of it, as in `VariableElimination.query`.
        """
        query = Query(_beliefs.source(self), _or_all(variables), evidence, virtual_evidence)
        return query.most_probable()

    def _restore(self, state: dict[str, Any], version: int) -> None:
        self.__dict__.update({key: state[key] for key in state.keys() - {"_plan", "_planned"}})
        if version == 1 and "junction_tree" in state:
            # Release 0.1.0 answered from the tree only where the model was one.
            is_the_models = not isinstance(self.model, JunctionTree)
            _beliefs.adopt_tree(self, state["junction_tree"], is_the_models=is_the_models)
