"""Compare triangulation methods on many graphs."""

import argparse

import chordwise as cw
from chordwise._cli import inputs, output
from chordwise._files import write_bytes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        type=inputs.source,
        metavar="FILE",
        help="models or graphs; default: 1,300 random two-layer noisy-or networks",
    )
    inputs.add_format_arguments(parser)
    inputs.add_edge_list_arguments(parser)
    add(
        "--methods", action="append", metavar="A,B", help="those to test (default: minwidth,mcs,h1)"
    )
    add(
        "--baseline",
        default="minfill",
        metavar="METHOD",
        help="what to test them against (default: minfill)",
    )
    add("--runs", type=int, default=10, metavar="K", help="keep the best of K runs (default: 10)")
    add("--seed", type=int, default=0, help="decides the random graphs and runs")
    add("--threads", type=int, metavar="N", help="default: every core")
    output.add_output_arguments(
        parser, "every table size as .csv, or else JSON", "the ratios to the baseline"
    )


def run(options: argparse.Namespace) -> int:
    from chordwise.study import compare

    graphs = {path: cw.as_graph(inputs.read(path, options)) for path in options.files}
    methods = ",".join(options.methods or ["minwidth,mcs,h1"]).split(",")
    study = compare(
        graphs or None,
        map(str.strip, methods),
        options.baseline,
        runs=options.runs,
        seed=options.seed,
        threads=options.threads,
    )
    writers = {"csv": lambda path: write_bytes(path, study.to_csv().encode())}
    output.deliver(options, study.table(), study.to_dict, writers, study.plot)
    return 0
