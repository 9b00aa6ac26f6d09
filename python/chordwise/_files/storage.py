"""Text to and from disk: gzip, size limits, and writes that appear whole or not at all."""

import gzip
import os
import secrets
import shutil
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from chordwise._errors import (
    FileError,
    FormatError,
    InputError,
    InputTypeError,
    LimitError,
    MissingFileError,
)

FilePath: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 2**29
_CHUNK_BYTES = 2**20


def as_path(path: FilePath) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"expected a file name, not {type(path).__name__}")
    return Path(path)


def _is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def extension(path: Path) -> str:
    """The lower-case extension under any `.gz`, without its dot."""
    return (path.with_suffix("") if _is_gzip(path) else path).suffix.lower().removeprefix(".")


def format_of(path: Path, given: str | None, known: Collection[str]) -> str:
    """The format that is `given`, or else that of the extension."""
    format = extension(path) if given is None else str(given).lower()
    if format not in known:
        raise InputError(f"{path}: unknown format {format!r}; choose from {', '.join(known)}")
    return format


@contextmanager
def _file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FormatError(f"{path}: damaged gzip data: {error}") from error
    except OSError as error:
        kind = MissingFileError if isinstance(error, FileNotFoundError) else FileError
        raise kind(f"{path}: {error.strerror or error}") from error


def read_bytes(path: Path) -> bytearray:
    content = bytearray()
    with _file_errors(path), gzip.open(path) if _is_gzip(path) else path.open("rb") as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            if len(content) + len(chunk) > MAX_FILE_BYTES:
                raise LimitError(f"{path}: its content exceeds the limit of {MAX_FILE_BYTES} bytes")
            content += chunk
    return content


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        raise FormatError(f"{path}: line {line}: not UTF-8 text; save the file as UTF-8") from None


def write_bytes(path: Path, content: bytes) -> None:
    if _is_gzip(path):
        content = gzip.compress(content, mtime=0)
    with _file_errors(path):
        if path.exists() and not path.is_file():
            # A pipe or a device must be written to, never replaced.
            path.write_bytes(content)
            return
        target = path.resolve()
        draft = target.with_name(f".chordwise-{secrets.token_hex(8)}")
        try:
            draft.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, draft)
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
