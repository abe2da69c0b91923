"""The command-line arguments."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from .. import __version__
from .parsing.messages import COMBINE_ADVICE, InputError
from .terminal import Progress
lazy from .parsing.table import Source


class ArgumentParser(argparse.ArgumentParser):
    """Reports an invalid argument in one line, like any other invalid input."""

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see --help)")


def split_list(option: str) -> list[str]:
    """Return the items of an `option` such as `A,B`."""
    return [name.strip() for name in option.split(",")]


def validate_path(option: str) -> str:
    """Return `option` unless it is empty, as from an unset shell variable."""
    if not option:
        raise argparse.ArgumentTypeError("the name is empty")
    return option


# An option that takes a list may be given more than once.
LIST_OPTION: dict[str, Any] = {
    "metavar": "A,B",
    "type": split_list,
    "action": "extend",
    "default": [],
}


def attach_missing_values(argv: Sequence[str]) -> list[str]:
    """Join --missing in `argv` to the value -inf, which argparse takes for an option."""
    arguments: list[str] = []
    for argument in argv:
        if arguments[-1:] == ["--missing"] and argument.lower().startswith("-inf"):
            argument = f"{arguments.pop()}={argument}"
        arguments.append(argument)
    return arguments


def build_parser() -> ArgumentParser:
    """Return the parser of all commands."""
    parser = ArgumentParser(
        prog="perceptron",
        description="Train perceptrons. With no command, run the two Iris experiments.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    train = commands.add_parser("train", help="train on a CSV file and test the model")
    predict = commands.add_parser("predict", help="print a label for each row of a file")
    check = commands.add_parser(
        "check", help="decide whether the labels are linearly separable"
    )
    export = commands.add_parser("export", help="write a model as one file of Python or C")

    for command in (predict, export):
        add = command.add_argument
        add(
            "model",
            metavar="MODEL.json",
            type=validate_path,
            help="a model that train has saved",
        )
        add(
            "--features",
            **LIST_OPTION,
            help="the columns to give the model, in the order in which it takes them",
        )
    for command in (train, check):
        add = command.add_argument
        add(
            "--label",
            metavar="COLUMN",
            type=str.strip,
            help="the column to predict, by name or number (default: the last)",
        )
        add(
            "--features",
            **LIST_OPTION,
            help="the feature columns (default: all numbers but ids and timestamps)",
        )
    for command in (train, predict, check, export):
        add = command.add_argument
        add(
            "file",
            metavar="FILE",
            type=validate_path,
            help="a CSV file, or - for standard input",
        )
        add("--ignore", **LIST_OPTION, help="columns to exclude, by name or number")
        add(
            "--missing",
            **LIST_OPTION,
            help="cells that mean a missing value: numbers, which apply to features, add "
            "to the default words, such as NA, and words replace them",
        )
        boolean_action = argparse.BooleanOptionalAction
        add(
            "--header",
            action=boolean_action,
            help="whether the first line names the columns",
        )
        add("--encoding", default="utf-8", help="the encoding of FILE (default: utf-8)")
    add = export.add_argument
    add(
        "--to",
        required=True,
        metavar="NAME.py|NAME.h",
        type=validate_path,
        help="the file to write",
    )
    add(
        "--integers",
        action="store_true",
        help="quantize the model; values must be integers, or have a --scale",
    )
    scale_option = {**LIST_OPTION, "metavar": "F|A=F"}
    add(
        "--scale",
        **scale_option,
        help="the device reads F times the file's value, in all columns or in A",
    )
    add = train.add_argument
    add(
        "--trainer",
        choices=("averaged", "multiclass", "threshold", "sign"),
        help="how to learn (default: averaged for two labels, multiclass for more)",
    )
    add(
        "--epochs",
        type=int,
        metavar="N",
        help="the number of epochs (default: by the file's size); for sign, the limit",
    )
    add(
        "--margin",
        type=float,
        metavar="M",
        help="the functional margin to require, on the standardized rows "
        "(default: features + 1, and 0 for sign)",
    )
    add(
        "--test-fraction",
        type=float,
        default=0.2,
        metavar="F",
        help="the fraction of rows to hold out (default: 0.2); 0 skips the test",
    )
    add(
        "--save",
        metavar="MODEL.json",
        type=validate_path,
        help="write the model to this file",
    )
    plot: dict[str, Any] = {
        "metavar": "DIR",
        "type": validate_path,
        "help": "write SVG charts into DIR",
    }
    parser.add_argument("--plot", **plot)
    add("--plot", **plot, default=argparse.SUPPRESS)
    return parser


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """Return the arguments in `argv`, or raise InputError."""
    parser = build_parser()
    args, extras = parser.parse_known_args(attach_missing_values(argv))
    if args.command in ("train", "check") and extras and not extras[0].startswith("-"):
        raise InputError(
            f"{args.command} reads one file, not also {extras[0]}. {COMBINE_ADVICE}"
        )
    if extras:
        parser.error(f"unrecognized arguments: {' '.join(extras)}")
    return args


def build_source(args: argparse.Namespace, progress: Progress) -> Source:
    """Return the input file in `args`, with the options for parsing it."""
    options = args.encoding, args.header, args.features, args.ignore, args.missing
    return Source(args.file, *options, progress.show_status)
