"""Reading and writing files."""

from chordwise._files.readers import read, read_evidence
from chordwise._files.writers import write

__all__ = ["read", "read_evidence", "write"]
