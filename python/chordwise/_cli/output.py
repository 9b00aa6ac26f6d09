"""What the subcommands share: results on standard output, notes on standard error."""

import argparse
import json
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chordwise._files import STANDARD_OUTPUT, extension, format_of, write_bytes
from chordwise._support import printable

if TYPE_CHECKING:
    from chordwise._drawing import Figure

INTERRUPTED = 130
# Among a command's writers, the one for `--output -`.
STREAM = "-"


def note(message: str) -> None:
    print(f"chordwise: {printable(message)}", file=sys.stderr)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.5 else f"{seconds:.2f} s"


def aligned(rows: Mapping[str, object]) -> str:
    width = max(map(len, rows))
    return "\n".join(f"{name:<{width}}  {printable(value)}" for name, value in rows.items())


def status(line: str) -> None:
    """Shows progress on standard error: in place on a terminal, and else line by line."""
    text = f"\r{line}\x1b[K" if sys.stderr.isatty() else f"{line}\n"
    print(text, end="", file=sys.stderr, flush=True)


def clear_status() -> None:
    if sys.stderr.isatty():
        status("")


def _target(text: str) -> Path:
    return STANDARD_OUTPUT if text == "-" else Path(text)


def add_output_arguments(parser: argparse.ArgumentParser, formats: str, picture: str) -> None:
    add = parser.add_argument
    add("--json", action="store_true", help="print the result as JSON")
    add(
        "-o",
        "--output",
        type=_target,
        metavar="FILE",
        help=f"save the result: {formats}; - is standard output",
    )
    add("--plot", type=Path, metavar="FILE", help=f"draw {picture}: .png, .svg or .pdf")


def check_plot(options: argparse.Namespace) -> None:
    """Fails before the work if the picture could not be made after it."""
    if options.plot is not None:
        _picture_format(options.plot)


def _picture_format(path: Path) -> str:
    from chordwise._drawing import picture_formats

    return format_of(path, None, picture_formats())


def deliver(
    options: argparse.Namespace,
    summary: str,
    record: Callable[[], Mapping[str, Any]],
    writers: Mapping[str, Callable[[Path], None]],
    draw: Callable[[], "Figure"],
) -> None:
    """Prints the summary or the JSON record, and saves the picture and the output file: JSON
    unless its extension has a writer. With `--output -`, that file is all that is printed."""
    if options.output is STANDARD_OUTPUT:
        writer = None if options.json else writers.get(STREAM)
    else:
        # Printing comes first, so that a long search is not lost to a mistyped path.
        print(json.dumps(record()) if options.json else summary, flush=True)
        writer = options.output and writers.get(extension(options.output))
    if writer is not None:
        writer(options.output)
    elif options.output is not None:
        write_bytes(options.output, f"{json.dumps(record())}\n".encode())
    if options.plot is not None:
        from chordwise._drawing import render

        write_bytes(options.plot, render(draw(), _picture_format(options.plot)))
