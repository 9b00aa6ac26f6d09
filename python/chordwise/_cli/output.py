"""What the subcommands share: results on standard output, notes on standard error."""

import argparse
import json
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from chordwise._files.readers import FORMATS
from chordwise._files.storage import extension, write_bytes

INTERRUPTED = 130


def printable(value: object) -> str:
    """`value` on one line, with no character that a terminal would act on."""
    text = str(value)
    return text if text.isprintable() else repr(text)[1:-1]


def note(message: str) -> None:
    print(f"chordwise: {printable(message)}", file=sys.stderr)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.5 else f"{seconds:.2f} s"


def aligned(rows: Mapping[str, object]) -> str:
    width = max(map(len, rows))
    return "\n".join(f"{name:<{width}}  {printable(value)}" for name, value in rows.items())


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a model or graph, gzipped or not")
    parser.add_argument("--format", choices=FORMATS, help="if the extension does not say")


def add_output_arguments(parser: argparse.ArgumentParser, formats: str) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help=f"save the result: {formats}"
    )


def deliver(
    options: argparse.Namespace,
    summary: str,
    record: Callable[[], Mapping[str, Any]],
    writers: Mapping[str, Callable[[Path], None]],
) -> None:
    """Prints the summary or the JSON record, and saves the output file: JSON unless its
    extension has a writer."""
    # Printing comes first, so that a long search is not lost to a mistyped path.
    print(json.dumps(record()) if options.json else summary, flush=True)
    if options.output is None:
        return
    if writer := writers.get(extension(options.output)):
        writer(options.output)
    else:
        write_bytes(options.output, json.dumps(record()).encode() + b"\n")
