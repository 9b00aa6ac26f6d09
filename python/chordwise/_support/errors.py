"""Every error is a ChordwiseError, and also the built-in exception that a caller expects."""

from chordwise import _native


class ChordwiseError(Exception):
    """The base of every error that chordwise raises.

    Each is also the built-in exception that a caller expects.

    Examples:
        >>> try:
        ...     cw.Graph([("a", "b")], states=0)
        ... except ValueError as error:
        ...     isinstance(error, cw.ChordwiseError)
        True
    """


class InputError(ChordwiseError, ValueError):
    """An argument has a wrong value."""


class InputTypeError(ChordwiseError, TypeError):
    """An argument has a wrong type."""


class FormatError(InputError):
    """A file's content is wrong. The message names the file, the line and the cause."""


class LimitError(InputError):
    """The job is past a stated limit, or past the memory at hand."""


class ImpossibleEvidenceError(InputError):
    """The evidence has probability zero."""


# OSError comes first, so that `__new__` is the one that fits the layout. Dask calls it to unpickle.
class FileError(OSError, InputError):
    """A file cannot be opened, read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or its folder does not exist."""


class FormatWarning(UserWarning):
    """A file is usable, but probably not what its writer meant."""


class MissingExtraError(InputError, ImportError):
    """A feature needs a package that is not installed."""


_native.set_error_classes(
    input=InputError,
    input_type=InputTypeError,
    format=FormatError,
    limit=LimitError,
    impossible=ImpossibleEvidenceError,
)
