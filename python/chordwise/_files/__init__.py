"""Reading and writing files."""

from chordwise._files.readers import read, read_evidence

__all__ = ["read", "read_evidence"]
