"""Inference: one exact engine for single cases and for rows of them, and belief propagation."""

from chordwise._inference.engine import Engine, infer
from chordwise._inference.plan import Plan
from chordwise._inference.posterior import Posterior
from chordwise._inference.propagation import Beliefs, belief_propagation
from chordwise._inference.rows import RowPosteriors

__all__ = ["Beliefs", "Engine", "Plan", "Posterior", "RowPosteriors", "belief_propagation", "infer"]
