"""Reading and writing files."""

from chordwise._files.readers import read

__all__ = ["read"]
