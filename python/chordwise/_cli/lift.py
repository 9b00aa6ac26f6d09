"""Group the variables and factors that belief propagation cannot tell apart."""

import argparse
import time

from chordwise._cli import inputs, output
from chordwise._symmetry import SlicedLifting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_file_argument(parser, "a model")
    inputs.add_evidence_arguments(parser)
    add = parser.add_argument
    add("--rtol", type=float, default=0.0, help="group tables within this relative tolerance")
    add("--up-to-scale", action="store_true", help="group tables that differ by a positive factor")
    inputs.add_format_arguments(parser)
    output.add_output_arguments(parser, "JSON", "the factor graph coloured by group")


def run(options: argparse.Namespace) -> int:
    model = inputs.read_model(options, "lift")
    evidence = inputs.read_evidence(options, model)
    started = time.perf_counter()
    lifted = SlicedLifting(model, evidence, options.rtol, options.up_to_scale)
    seconds = time.perf_counter() - started
    rows = {"model": options.file.name, **lifted.summary(), "time": output.duration(seconds)}
    output.deliver(
        options,
        output.aligned(rows),
        lambda: {**lifted.record(), "seconds": seconds},
        {},
        lifted.plot,
    )
    return 0
