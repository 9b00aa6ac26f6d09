"""Changing another library in place, for as long as anyone asks for it."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Self


class Patch:
    """One call of `patch`, which makes it. The library is restored once every patch is undone.

    Examples:
        >>> import chordwise.mbi
        >>> patch = chordwise.mbi.patch()
        >>> patch.undo()
    """

    def __init__(self, patcher: "Patcher") -> None:
        self._patcher = patcher

    def undo(self) -> None:
        """Ends this patch. Calling it again does nothing."""
        self._patcher.end(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.undo()


class Patcher:
    """The patches of one library. `apply` makes the changes, and puts their undoing on a stack."""

    def __init__(self, apply: Callable[[ExitStack], None]) -> None:
        self._apply = apply
        self._active: set[Patch] = set()
        self._originals = ExitStack()

    def start(self) -> Patch:
        """One more patch. If `apply` fails, the library is left as it was."""
        if not self._active:
            with ExitStack() as originals:
                self._apply(originals)
                self._originals = originals.pop_all()
        self._active.add(patch := Patch(self))
        return patch

    def end(self, patch: Patch) -> None:
        self._active.discard(patch)
        if not self._active:
            self.end_all()

    def end_all(self) -> None:
        self._active.clear()
        self._originals.close()
