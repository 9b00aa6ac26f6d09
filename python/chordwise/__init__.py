"""Small junction trees and exchangeable factors for graphical models.

`read` loads a model, `triangulate` finds a small junction tree for it, and `infer` answers
questions exactly. `colour_passing` finds the parts of a model that behave alike.

Every error is a `ChordwiseError`. Besides those that it lists, any call raises `InputTypeError`
for an argument of the wrong type, and `LimitError` for input past a limit or past the memory at
hand. Arguments are never changed. Long calls release the GIL and stop on Ctrl-C.

Examples:
    >>> import chordwise as cw
    >>> model = cw.read("examples/greenhouse.bif")
    >>> cw.triangulate(model).total_table_size
    240
"""

from chordwise._files import read, read_evidence, write
from chordwise._inference import (
    Beliefs,
    Engine,
    Plan,
    Posterior,
    RowPosteriors,
    belief_propagation,
    infer,
)
from chordwise._model import Factor, FactorGraph, Graph, as_factor_graph, as_graph
from chordwise._support import VERSION as __version__
from chordwise._support import (
    ChordwiseError,
    FileError,
    FormatError,
    FormatWarning,
    ImpossibleEvidenceError,
    InputError,
    InputTypeError,
    LimitError,
    MissingExtraError,
    MissingFileError,
)
from chordwise._support import publish as _publish
from chordwise._symmetry import (
    LiftedEdge,
    LiftedFactor,
    LiftedGraph,
    LiftedVariable,
    Rearrangements,
    TableGroups,
    are_exchangeable,
    buckets,
    canonical_form,
    colour_passing,
    commutative_arguments,
    degree_of_freedom,
    find_rearrangement,
    group_exchangeable,
    possible_rearrangements,
)
from chordwise._triangulation import (
    JunctionTree,
    TechniqueRecord,
    Triangulation,
    eliminate,
    is_chordal,
    total_table_size,
    triangulate,
)

__all__ = [
    "Beliefs",
    "ChordwiseError",
    "Engine",
    "Factor",
    "FactorGraph",
    "FileError",
    "FormatError",
    "FormatWarning",
    "Graph",
    "ImpossibleEvidenceError",
    "InputError",
    "InputTypeError",
    "JunctionTree",
    "LiftedEdge",
    "LiftedFactor",
    "LiftedGraph",
    "LiftedVariable",
    "LimitError",
    "MissingExtraError",
    "MissingFileError",
    "Plan",
    "Posterior",
    "Rearrangements",
    "RowPosteriors",
    "TableGroups",
    "TechniqueRecord",
    "Triangulation",
    "__version__",
    "are_exchangeable",
    "as_factor_graph",
    "as_graph",
    "belief_propagation",
    "buckets",
    "canonical_form",
    "colour_passing",
    "commutative_arguments",
    "degree_of_freedom",
    "eliminate",
    "find_rearrangement",
    "group_exchangeable",
    "infer",
    "is_chordal",
    "possible_rearrangements",
    "read",
    "read_evidence",
    "total_table_size",
    "triangulate",
    "write",
]

_publish(__name__)
