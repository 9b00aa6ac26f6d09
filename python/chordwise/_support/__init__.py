"""What every other package needs: errors, checks, arrays, text and pickling."""

from chordwise._native import VERSION
from chordwise._support.arrays import as_array, is_array, listed, missing
from chordwise._support.checks import below_one, integer, non_negative, seed_of
from chordwise._support.errors import (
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
from chordwise._support.extras import extra
from chordwise._support.frozen import Frozen
from chordwise._support.kinds import Kind, foreign_kind, is_a, is_frame, is_sparse, refusal
from chordwise._support.memory import available_bytes, require_cells
from chordwise._support.patching import Patch, Patcher
from chordwise._support.pickling import Versioned, publish
from chordwise._support.text import bytes_text, count_text, html_table, memory_text, printable

__all__ = [
    "VERSION",
    "ChordwiseError",
    "FileError",
    "FormatError",
    "FormatWarning",
    "Frozen",
    "ImpossibleEvidenceError",
    "InputError",
    "InputTypeError",
    "Kind",
    "LimitError",
    "MissingExtraError",
    "MissingFileError",
    "Patch",
    "Patcher",
    "Versioned",
    "as_array",
    "available_bytes",
    "below_one",
    "bytes_text",
    "count_text",
    "extra",
    "foreign_kind",
    "html_table",
    "integer",
    "is_a",
    "is_array",
    "is_frame",
    "is_sparse",
    "listed",
    "memory_text",
    "missing",
    "non_negative",
    "printable",
    "publish",
    "refusal",
    "require_cells",
    "seed_of",
]
